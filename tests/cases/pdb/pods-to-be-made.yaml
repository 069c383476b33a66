# In manifests, the pods that an operator will make, and the size that it will give a workload.
partial: true
templates:
  - &budget {apiVersion: policy/v1, kind: PodDisruptionBudget}
  - &rollout {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {namespace: shop, name: web}}
  - &scaled {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {namespace: shop, name: ingress}}
  - &prometheus {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {namespace: shop, name: main}}
  - &rabbit {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {namespace: shop, name: mq}}
  - &postgres {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {namespace: shop, name: pg}}
  - &pool {apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {namespace: shop, name: a, labels: {strimzi.io/cluster: events}}}
objects:
  - {<<: *rollout, spec: {template: {metadata: {labels: {app: web}}}}}
  - {<<: *budget, metadata: {namespace: shop, name: web}, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}
  - {<<: *prometheus, spec: {}}
  - <<: *budget
    metadata: {namespace: shop, name: main}
    spec: {minAvailable: 1, selector: {matchLabels: {app.kubernetes.io/name: prometheus, operator.prometheus.io/name: main}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: ingress}, spec: {template: {metadata: {labels: {app: ingress}}}}}
  - {<<: *scaled, spec: {scaleTargetRef: {name: ingress}, minReplicaCount: 1}}
  - {<<: *budget, metadata: {namespace: shop, name: ingress}, spec: {minAvailable: 1, selector: {matchLabels: {app: ingress}}}}
  - {<<: *rabbit, spec: {}}
  - {<<: *budget, metadata: {namespace: shop, name: mq}, spec: {minAvailable: 1, selector: {matchLabels: {app.kubernetes.io/name: mq}}}}
  - {<<: *postgres, spec: {instances: 1}}
  - {<<: *budget, metadata: {namespace: shop, name: pg}, spec: {minAvailable: 1, selector: {matchLabels: {cnpg.io/cluster: pg}}}}
  - {<<: *pool, spec: {replicas: 1}}
  - {<<: *budget, metadata: {namespace: shop, name: events}, spec: {minAvailable: 1, selector: {matchLabels: {strimzi.io/cluster: events}}}}
steps:
  - name: one pod under a budget that needs one can never be evicted
    findings:
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/web
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/main
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/ingress
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/mq
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/pg
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/events
    says: [minimum of ScaledObject shop/ingress]
  - name: with more they are silent
    patch:
      - {<<: *rollout, spec: {replicas: 2}}
      - {<<: *prometheus, spec: {shards: 2}}
      - {<<: *scaled, spec: {minReplicaCount: 3}}
      - {<<: *rabbit, spec: {replicas: 3}}
      - {<<: *postgres, spec: {instances: 3}}
      - {<<: *pool, spec: {replicas: 3}}
    findings: []
