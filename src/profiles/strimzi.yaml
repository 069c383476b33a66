# Strimzi. It keeps brokers that still hold partitions, whatever their pool asks for, and says so on the Kafka resource.
name: strimzi
resources:
  - group: kafka.strimzi.io
    kind: Kafka
    plural: kafkas
    replicas:
      # While it moves the partitions itself, the pools keep their size. Their pod sets still report broken brokers.
      paused: >-
        self.?status.?autoRebalance.?state.orValue('') == 'RebalanceOnScaleDown' ||
        self.metadata.?annotations[?'strimzi.io/pause-reconciliation'].orValue('') == 'true'
      error: >-
        self.status.?conditions.orValue([]).filter(c, c.?reason.orValue('') == 'ScaleDownPreventionCheck')[?0]
      errorFix: >-
        Move the partitions off the brokers that are to go, with a KafkaRebalance in `remove-brokers` mode, or set the
        size back. Skipping the operator's check removes brokers with their data.
    reconcile:
      # It times out when a broker is down, and does not own the pools or their pod sets.
      mirrors: >-
        self.status.?kafkaNodePools.orValue([]).map(pool, [
          {'group': 'kafka.strimzi.io', 'kind': 'KafkaNodePool', 'name': pool.name},
          {'group': 'core.strimzi.io', 'kind': 'StrimziPodSet', 'name': self.metadata.name + '-' + pool.name}]).flatten()

  - group: kafka.strimzi.io
    kind: KafkaNodePool
    plural: kafkanodepools
    let:
      kafka: self.metadata.?labels[?'strimzi.io/cluster'].orValue('')
    replicas:
      observedGeneration: self.status.?observedGeneration
      errorFrom: {group: kafka.strimzi.io, kind: Kafka, name: kafka}
      components:
        - desired: self.spec.?replicas
          # This counts node ids and not pods.
          applied: self.status.?replicas
          workloads: kafka + '-' + self.metadata.name
    pods:
      labels: >-
        [self.?spec.?template.?pod.?metadata.?labels.orValue({}),
         {'strimzi.io/cluster': kafka, 'strimzi.io/kind': 'Kafka', 'strimzi.io/name': kafka + '-kafka',
          'strimzi.io/pool-name': self.metadata.name}]
      count: self.?spec.?replicas

  - group: core.strimzi.io
    kind: StrimziPodSet
    plural: strimzipodsets
    replicas:
      observedGeneration: self.status.?observedGeneration
      components:
        - desired: size(self.spec.?pods.orValue([]))
          current: self.status.?pods.orValue(0)
          ready: self.status.?readyPods.orValue(0)
