# Cluster API. A Machine drains its Node, and then waits for its provider to delete the machine itself.
name: cluster-api
resources:
  - group: cluster.x-k8s.io
    kind: Machine
    plural: machines
    when: has(self.metadata.deletionTimestamp)
    let:
      conditions: self.?status.?conditions.orValue([])
      # The stages are the reasons of Deleting in api/core/v1beta2/machine_types.go. v1beta1 has a condition for each.
      draining: >-
        conditions.exists(c,
          (c.type == 'Deleting' && c.?reason.orValue('') in ['DrainingNode', 'WaitingForVolumeDetach', 'DeletingNode']) ||
          (c.type in ['DrainingSucceeded', 'VolumeDetachSucceeded'] && c.status == 'False'))
    deletion:
      waitsFor: >-
        draining && self.?status.?nodeRef.?name.hasValue() ?
        [{'kind': 'Node', 'name': self.status.nodeRef.name}] :
        [self.?spec.?infrastructureRef.orValue({}), self.?spec.?bootstrap.?configRef.orValue({})]
      leaks: the machine itself, which the cloud goes on billing

  - group: cluster.x-k8s.io
    kind: Cluster
    plural: clusters
    when: has(self.metadata.deletionTimestamp)
    deletion:
      waitsFor: "[self.?spec.?controlPlaneRef.orValue({}), self.?spec.?infrastructureRef.orValue({})]"
      leaks: the cluster's machines, networks and load balancers, which the cloud goes on billing

  - {group: cluster.x-k8s.io, kind: MachineDeployment, plural: machinedeployments}
  - {group: cluster.x-k8s.io, kind: MachineHealthCheck, plural: machinehealthchecks}
  - {group: cluster.x-k8s.io, kind: MachinePool, plural: machinepools}
  - {group: cluster.x-k8s.io, kind: MachineSet, plural: machinesets}
  - {group: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, plural: kubeadmcontrolplanes}
  - {group: infrastructure.cluster.x-k8s.io, kind: AWSCluster, plural: awsclusters}
  - {group: infrastructure.cluster.x-k8s.io, kind: AWSMachine, plural: awsmachines}
  - {group: infrastructure.cluster.x-k8s.io, kind: AzureCluster, plural: azureclusters}
  - {group: infrastructure.cluster.x-k8s.io, kind: AzureMachine, plural: azuremachines}
  - {group: infrastructure.cluster.x-k8s.io, kind: GCPCluster, plural: gcpclusters}
  - {group: infrastructure.cluster.x-k8s.io, kind: GCPMachine, plural: gcpmachines}
  - {group: infrastructure.cluster.x-k8s.io, kind: Metal3Cluster, plural: metal3clusters}
  - {group: infrastructure.cluster.x-k8s.io, kind: Metal3Machine, plural: metal3machines}
  - {group: infrastructure.cluster.x-k8s.io, kind: OpenStackCluster, plural: openstackclusters}
  - {group: infrastructure.cluster.x-k8s.io, kind: OpenStackMachine, plural: openstackmachines}
  - {group: infrastructure.cluster.x-k8s.io, kind: VSphereCluster, plural: vsphereclusters}
  - {group: infrastructure.cluster.x-k8s.io, kind: VSphereMachine, plural: vspheremachines}
