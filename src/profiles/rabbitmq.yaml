# RabbitMQ's cluster operator. Its status has no counts, and it refuses every scale-down but the one to zero.
name: rabbitmq
resources:
  - group: rabbitmq.com
    kind: RabbitmqCluster
    plural: rabbitmqclusters
    replicas:
      # It records the generation only once every node has been restarted, however long that takes.
      observedGeneration: >-
        self.status.?conditions.orValue([]).exists(c, c.type == 'AllReplicasReady' && c.status == 'False') ?
        optional.none() : self.status.?observedGeneration
      paused: self.metadata.?labels[?'rabbitmq.com/pauseReconciliation'].orValue('') == 'true'
      error: self.status.?conditions.orValue([]).filter(c, c.type == 'ReconcileSuccess' && c.status == 'False')[?0]
      errorFix: >-
        Set the size back, or resolve the error: until then the operator applies no other change. It never removes
        nodes, since their queues would lose members. To run fewer, move to a new and smaller cluster.
      components:
        - desired: self.?spec.?override.?statefulSet.?spec.?replicas.orValue(self.?spec.?replicas.orValue(1))
          workloads: self.metadata.name + '-server'
    pods:
      labels: >-
        [self.?spec.?override.?statefulSet.?spec.?template.?metadata.?labels.orValue({}),
         {'app.kubernetes.io/name': self.metadata.name, 'app.kubernetes.io/component': 'rabbitmq',
          'app.kubernetes.io/part-of': 'rabbitmq'}]
      count: self.?spec.?override.?statefulSet.?spec.?replicas.orValue(self.?spec.?replicas.orValue(1))
