templates:
  - &cluster {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {namespace: mq, name: bus}}
objects:
  - <<: *cluster
    metadata: {namespace: mq, name: bus, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 5}
    status: {observedGeneration: 1, conditions: [{type: ReconcileSuccess, status: "True"}]}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      namespace: mq
      name: bus-server
      creationTimestamp: now-9d
      ownerReferences: [{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, name: bus, controller: true}]
    spec: {replicas: 5}
    status: {observedGeneration: 1, replicas: 5, updatedReplicas: 5, readyReplicas: 5}
steps:
  - name: the counts come from the StatefulSet
    findings: []
    metrics: {kubegap_replicas_ready bus: 5, kubegap_replicas_gap bus: 0}
  - patch:
      - <<: *cluster
        metadata: {namespace: mq, name: bus, generation: 2}
        spec: {replicas: 3}
        status:
          conditions: [{type: ReconcileSuccess, status: "False", reason: UnsupportedOperation, message: cannot go from 5 nodes to 3}]
  - name: a scale-down is refused
    at: now+20m
    findings: [replicas-ignored/operator-error RabbitmqCluster mq/bus]
    says: ['reports: "cannot go from 5 nodes to 3', UnsupportedOperation, "a new and smaller cluster"]
    neverSays: [StatefulSet, kubectl scale]
    metrics: {kubegap_replicas_gap bus: -2}
  - name: the operator was told to leave it alone
    at: now+20m
    patch: [{<<: *cluster, metadata: {namespace: mq, name: bus, labels: {rabbitmq.com/pauseReconciliation: "true"}}}]
    findings: []
  - at: now+30m
    put:
      - <<: *cluster
        metadata: {namespace: mq, name: bus, creationTimestamp: now-9d, generation: 3}
        spec: {replicas: 5}
        status: {observedGeneration: 3}
  - name: a node that restarts days after that is a new shortage
    at: now+3d
    patch: [{apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: mq, name: bus-server}, status: {readyReplicas: 4}}]
    put:
      - apiVersion: v1
        kind: Pod
        metadata:
          namespace: mq
          name: bus-server-0
          creationTimestamp: now+3d
          ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: bus-server, controller: true}]
    since: {replicas-short: now+3d}
