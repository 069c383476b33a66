# The Prometheus operator. A Prometheus's scale subresource counts shards, and its status only repeats their number.
name: prometheus-operator
resources:
  - group: monitoring.coreos.com
    kind: Prometheus
    plural: prometheuses
    let:
      reconciled: &reconciled self.?status.?conditions.orValue([]).filter(c, c.type == 'Reconciled')
      shards: math.greatest(self.spec.?shards.orValue(1), 1)
    replicas:
      observedGeneration: reconciled[?0].?observedGeneration
      paused: self.spec.?paused
      error: reconciled.filter(c, c.status == 'False')[?0]
      components:
        - desired: self.spec.?replicas.orValue(1) * shards
          current: self.status.?replicas.orValue(0)
          ready: self.status.?availableReplicas.orValue(0)
          # A retention policy keeps the shards that were removed.
          allowSurplus: has(self.spec.shardRetentionPolicy)
          # Whoever raised this limit expects the write-ahead log to take over 15 minutes to replay.
          startup: 1h
          startupWhen: self.spec.?maximumStartupDurationSeconds.orValue(0) > 900
          workloads: >-
            shards > 256 ? null :
            lists.range(shards).map(n, 'prometheus-' + self.metadata.name + (n == 0 ? '' : '-shard-' + string(n)))
    # The operator lays the labels of makeSelectorLabels over the user's.
    pods:
      labels: >-
        [self.spec.?podMetadata.?labels.orValue({}),
         {'app.kubernetes.io/name': 'prometheus', 'app.kubernetes.io/managed-by': 'prometheus-operator',
          'app.kubernetes.io/instance': self.metadata.name, 'operator.prometheus.io/name': self.metadata.name,
          'prometheus': self.metadata.name}]
      count: self.spec.?replicas.orValue(1) * shards

  - group: monitoring.coreos.com
    kind: Alertmanager
    plural: alertmanagers
    let:
      reconciled: *reconciled
    replicas:
      observedGeneration: reconciled[?0].?observedGeneration
      paused: self.spec.?paused
      error: reconciled.filter(c, c.status == 'False')[?0]
      components:
        - desired: self.spec.?replicas.orValue(1)
          current: self.status.?replicas.orValue(0)
          ready: self.status.?availableReplicas.orValue(0)
          workloads: "'alertmanager-' + self.metadata.name"
    pods:
      labels: >-
        [self.spec.?podMetadata.?labels.orValue({}),
         {'app.kubernetes.io/name': 'alertmanager', 'app.kubernetes.io/managed-by': 'prometheus-operator',
          'app.kubernetes.io/instance': self.metadata.name, 'alertmanager': self.metadata.name}]
      count: self.spec.?replicas.orValue(1)
