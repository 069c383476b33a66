# What counts as a drain, and when one begins to count as blocked.
templates:
  - &first {apiVersion: v1, kind: Node, metadata: {name: worker-1, uid: worker-1}}
  - &second {apiVersion: v1, kind: Node, metadata: {name: worker-2, uid: worker-2}}
  - &cordoned {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, timeAdded: now-3h}]}
  - &pod {apiVersion: v1, kind: Pod, status: {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: now-1d}]}}
  - &budget {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: shop, name: db, uid: budget}}
  - &refusing {type: DisruptionAllowed, status: "False", reason: InsufficientPods, lastTransitionTime: now-1d}
objects:
  - *first
  - *second
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: shop, name: db}, spec: {replicas: 3, template: {metadata: {labels: {app: db}}}}}
  - <<: *pod
    metadata: &db {namespace: shop, name: db-0, labels: {app: db}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}
    spec: {nodeName: worker-1}
  - {<<: *pod, metadata: {<<: *db, name: db-1}, spec: {nodeName: worker-2}}
  - <<: *budget
    spec: {maxUnavailable: 0, selector: {matchLabels: {app: db}}}
    status: {observedGeneration: 1, currentHealthy: 2, desiredHealthy: 3, expectedPods: 3, conditions: [*refusing]}
steps:
  - name: one budget is one problem, however many nodes it holds
    patch: [{<<: *first, spec: *cordoned}, {<<: *second, spec: *cordoned}]
    findings:
      - pdb-never-allows/max-unavailable-zero PodDisruptionBudget shop/db
      - drain-blocked/pdb Node worker-1[shop/db]
      - drain-blocked/pdb Node worker-2[shop/db]
    problems: [pdb-never-allows/max-unavailable-zero PodDisruptionBudget shop/db warning x3]
    since: {drain-blocked: now-3h}
  - name: nodes that were cordoned long ahead of their turn date from the budget's last progress
    patch:
      - <<: *budget
        spec: {maxUnavailable: 1}
        status: {desiredHealthy: 2, conditions: [{<<: *refusing, lastTransitionTime: now-2m}]}
    findings:
      - pdb-exhausted/unhealthy-pods PodDisruptionBudget shop/db recent
      - drain-blocked/pdb Node worker-1[shop/db] recent
      - drain-blocked/pdb Node worker-2[shop/db] recent
    since: {drain-blocked: now-2m}
  - name: a cordon alone is silent
    put: [{<<: *pod, metadata: {<<: *db, name: db-2}, spec: {nodeName: worker-3}}]
    patch: [{<<: *budget, status: {currentHealthy: 3, disruptionsAllowed: 1, conditions: []}}]
    findings: []
  - name: kubectl drain heeds no autoscaler's annotation
    patch: [{<<: *pod, metadata: {<<: *db, annotations: {karpenter.sh/do-not-disrupt: "true"}}}]
    findings: []
  - name: Karpenter heeds its own
    put: [{<<: *first, spec: {taints: [{key: karpenter.sh/disrupted}]}}]
    findings: [drain-blocked/do-not-disrupt Node worker-1 recent]
    says: [will not evict shop/db-0]
  - name: and its drain dates from its own taint, not from the cordon before it
    at: now+31m
    findings: [drain-blocked/do-not-disrupt Node worker-1]
    since: {drain-blocked: now}
  - name: the cluster autoscaler does not heed Karpenter's
    put: [{<<: *first, spec: {taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1799990000"}]}}]
    findings: []
  - name: but it heeds safe-to-evict
    patch: [{<<: *pod, metadata: {<<: *db, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}}}]
    findings: [drain-blocked/do-not-disrupt Node worker-1]
  - name: a node that is being deleted is being drained, cordoned or not
    put: [{apiVersion: v1, kind: Node, metadata: {name: worker-1, uid: worker-1, deletionTimestamp: now+30m, finalizers: [example.test/drain]}}, *second]
    patch: [{<<: *budget, metadata: {namespace: shop, name: db, generation: 2}}]
    says: [worker-1 is being deleted]
  - name: without nodes there is no verdict
    coverage: {Node: stale}
    findings: []
