templates:
  - &kafka {apiVersion: kafka.strimzi.io/v1, kind: Kafka, metadata: {namespace: mq, name: events}}
  - &pool {apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {namespace: mq, name: brokers}}
  - &pods {apiVersion: core.strimzi.io/v1, kind: StrimziPodSet, metadata: {namespace: mq, name: events-brokers}}
objects:
  - {<<: *kafka, status: {conditions: [{type: Ready, status: "True"}]}}
  - <<: *pool
    metadata: {namespace: mq, name: brokers, creationTimestamp: now-9d, labels: {strimzi.io/cluster: events}}
    spec: {replicas: 3}
    status: {replicas: 3}
  - <<: *pods
    metadata:
      namespace: mq
      name: events-brokers
      creationTimestamp: now-9d
      ownerReferences: [{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, name: brokers, controller: false}]
    spec: {pods: [{}, {}, {}]}
    status: {pods: 3, readyPods: 3}
steps:
  - name: a pool's ready count comes from its pod set
    findings: []
    metrics: {kubegap_replicas_ready brokers: 3, kubegap_replicas_gap events-brokers: 0}
  - patch: [{<<: *pods, status: {readyPods: 2}}]
  - name: a broker that is down is one problem, on the pool
    at: now+20m
    findings: [replicas-short/not-ready KafkaNodePool mq/brokers, replicas-short/not-ready StrimziPodSet mq/events-brokers]
    problems: [replicas-short/not-ready KafkaNodePool mq/brokers warning x2]
  - at: now+20m
    patch:
      - {<<: *pods, status: {readyPods: 3}}
      - {<<: *pool, spec: {replicas: 2}}
      - {<<: *kafka, status: {conditions: [{type: Warning, status: "True", reason: ScaleDownPreventionCheck, message: broker 2 is in use}]}}
  - name: a scale-down is reverted, and only the Kafka resource says why
    at: now+40m
    findings: [replicas-ignored/operator-error KafkaNodePool mq/brokers]
    says: ['reports: "broker 2 is in use', remove-brokers]
  - name: unless the operator is moving the partitions itself
    at: now+40m
    patch: [{<<: *kafka, status: {autoRebalance: {state: RebalanceOnScaleDown}}}]
    findings: []
  - name: which it may still be doing while the Kafka cannot be read
    at: now+2h
    coverage: {Kafka: stale}
    findings: []
  - name: and the hours that this takes do not count against it afterwards
    at: now+3h
    patch: [{<<: *kafka, status: {autoRebalance: {state: Idle}}}]
    coverage: {Kafka: live}
    findings: [replicas-ignored/operator-error KafkaNodePool mq/brokers recent]
    since: {replicas-ignored: now+3h}
  - at: now+3h
    put:
      - {<<: *kafka, metadata: {namespace: mq, name: events, annotations: {strimzi.io/pause-reconciliation: "true"}}}
    patch: [{<<: *pool, metadata: {namespace: mq, name: brokers, generation: 2}, spec: {replicas: 3}, status: {observedGeneration: 1}}]
  - name: a pool is paused with its Kafka
    at: now+4h
    findings: []
  - name: and has its whole wait when that ends
    at: now+4h
    put: [*kafka]
    findings: [spec-unobserved/generation-lag KafkaNodePool mq/brokers recent]
