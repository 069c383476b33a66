# `can-drain` stops waiting at the moment when the finding is due, wherever its wait is set.
config:
  checks: {orphaned: {enabled: false}}
  policies:
    - {match: {namespace: longhorn-system, check: drain-blocked}, wait: 2h}
    - {match: {namespace: shop, check: pdb-never-allows}, wait: 1h}
templates:
  - &node {apiVersion: v1, kind: Node, metadata: {name: worker-1}}
  - &pod {apiVersion: v1, kind: Pod, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
  - &budget
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    status:
      observedGeneration: 1
      currentHealthy: 1
      desiredHealthy: 1
      expectedPods: 1
      conditions: [{type: DisruptionAllowed, status: "False", reason: InsufficientPods, lastTransitionTime: now}]
objects:
  - {<<: *node, spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, timeAdded: now}]}}
  - {<<: *node, metadata: {name: worker-2}}
  - <<: *pod
    metadata: {namespace: longhorn-system, name: instance-manager-4f, creationTimestamp: now-2d, labels: &manager {longhorn.io/node: worker-1}}
    spec: {nodeName: worker-1}
  - <<: *budget
    metadata: {namespace: longhorn-system, name: instance-manager-4f}
    spec: {minAvailable: 1, selector: {matchLabels: *manager}}
  # Its owner does not say how many there should be, so a second one may be on its way.
  - <<: *pod
    metadata: {namespace: shop, name: ledger, labels: {app: ledger}, ownerReferences: [{apiVersion: example.test/v1, kind: Ledger, name: ledger, controller: true}]}
    spec: {nodeName: worker-2}
  - <<: *budget
    metadata: {namespace: shop, name: ledger}
    spec: {minAvailable: 1, selector: {matchLabels: {app: ledger}}}
steps:
  - name: both checks' own waits are over, and neither policy's
    at: now+45m
    findings:
      - drain-blocked/pdb Node worker-1[longhorn-system/instance-manager-4f] recent
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/ledger recent
    drains: [worker-1 longhorn-system/instance-manager-4f waits, worker-2 shop/ledger blocked]
  - name: the shorter policy's wait is over
    at: now+61m
    findings:
      - drain-blocked/pdb Node worker-1[longhorn-system/instance-manager-4f] recent
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/ledger
    drains: [worker-1 longhorn-system/instance-manager-4f waits, worker-2 shop/ledger never]
  - name: and the longer one's
    at: now+121m
    findings:
      - drain-blocked/pdb Node worker-1[longhorn-system/instance-manager-4f]
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/ledger
    drains: [worker-1 longhorn-system/instance-manager-4f blocked, worker-2 shop/ledger never]
