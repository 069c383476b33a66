templates:
  - &prometheus {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {namespace: ops, name: main}}
  - &alertmanager {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, metadata: {namespace: ops, name: pager}}
  - &owned {namespace: ops, creationTimestamp: now-9d, ownerReferences: [{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: main, controller: true}]}
  - &shard {apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 2}, status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}}
objects:
  - <<: *prometheus
    metadata: {namespace: ops, name: main, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2, shards: 2}
    status: {shards: 2, replicas: 4, availableReplicas: 4, conditions: &fine [{type: Reconciled, status: "True", observedGeneration: 1}]}
  - {<<: *shard, metadata: {<<: *owned, name: prometheus-main}}
  - {<<: *shard, metadata: {<<: *owned, name: prometheus-main-shard-1}}
  - <<: *alertmanager
    metadata: {namespace: ops, name: pager, creationTimestamp: now-9d, generation: 1}
    spec: {}
    status: {replicas: 1, availableReplicas: 1, conditions: *fine}
steps:
  - name: the size is replicas times shards
    findings: []
    metrics: {kubegap_replicas_desired main: 4, kubegap_replicas_gap main: 0, kubegap_replicas_desired pager: 1}
  - patch:
      - <<: *prometheus
        spec: {replicas: 3}
        status: {conditions: [{type: Reconciled, status: "False", reason: ReconciliationFailed, message: no such secret, observedGeneration: 1}]}
      - {<<: *alertmanager, metadata: {namespace: ops, name: pager, generation: 2}}
  - name: the operator fails on one, and has not seen the other
    at: now+20m
    problems:
      - replicas-ignored/operator-error Prometheus ops/main warning x1
      - spec-unobserved/generation-lag Alertmanager ops/pager warning x1
    says: ["asks for 6 replicas, and the operator applies 4.", 'reports: "no such secret"']
  - name: paused, both are left alone
    at: now+20m
    patch: [{<<: *prometheus, spec: {paused: true}}, {<<: *alertmanager, spec: {paused: true}}]
    findings: []
