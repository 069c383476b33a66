# CloudNativePG guards the primary with a budget that allows nothing, and switches over when the primary's node is
# drained. Without a ready standby it cannot, and the budget is then a fault like any other.
name: cloudnative-pg
resources:
  - group: postgresql.cnpg.io
    kind: Cluster
    plural: clusters
    let:
      annotations: self.metadata.?annotations.orValue({})
      hibernated: annotations[?'cnpg.io/hibernation'].orValue('') == 'on'
      instances: self.?spec.?instances.orValue(1)
      ready: self.?status.?readyInstances.orValue(0)
      phase: self.?status.?phase.orValue('')
      # It waits so for any Pending instance, such as one that clones in an init container. An outage gets no grace.
      building: >-
        phase in ['Setting up primary', 'Creating a new replica', 'Upgrading Postgres major version'] ||
        (phase == 'Waiting for the instances to become active' && (ready > 0 || !has(self.status.currentPrimary)))
    replicas:
      paused: >-
        hibernated || annotations[?'cnpg.io/reconciliationLoop'].orValue('') == 'disabled' ||
        !(annotations[?'cnpg.io/fencedInstances'].orValue('') in ['', '[]'])
      components:
        - desired: "hibernated ? 0 : instances"
          # The operator counts volume claims, which outlive hibernation.
          current: "hibernated ? ready : self.status.?instances.orValue(0)"
          ready: ready
          # Restoring, cloning or upgrading a database takes long. Any other shortage gets no such grace.
          startup: 1h
          startupWhen: building
    pods:
      labels: >-
        [self.?spec.?inheritedMetadata.?labels.orValue({}),
         {'cnpg.io/cluster': self.metadata.name, 'cnpg.io/podRole': 'instance'}]
      count: "hibernated ? 0 : instances"
    budget:
      byDesign: ready > 1 || (building && instances > 1)
      # It waits for an instance that is not ready, unless that one's pod has failed.
      yieldsToDrain: ready > 1 && (ready >= instances || 'failed' in self.?status.?instancesStatus.orValue({}))
      since: >-
        instances == 1 ? optional.none() :
        self.?status.?conditions.orValue([]).filter(c, c.type == 'Ready' && c.status == 'False')[?0].?lastTransitionTime
      fix: >-
        The primary has no ready standby to switch over to. Repair the standby, or raise spec.instances of the Cluster
        to 2, which doubles its storage. If the database may be down during each drain, set spec.enablePDB: false
        there instead.

  - group: policy
    kind: PodDisruptionBudget
    plural: poddisruptionbudgets
    when: >-
      self.metadata.?ownerReferences.orValue([]).exists(owner,
      owner.?kind.orValue('') == 'Cluster' && owner.?apiVersion.orValue('').startsWith('postgresql.cnpg.io/'))
    budget:
      # Its other budget lets one standby go at a time.
      byDesign: self.metadata.ownerReferences.exists(owner, self.metadata.name == owner.name + '-primary')
      mayBeEmpty: "true"
      fix: >-
        CloudNativePG switches over once its standbys are ready, and one is on another node. Check them with
        `kubectl cnpg status`, and promote one if it does not. Deleting the primary's pod instead forces a failover,
        which can lose the latest writes.
