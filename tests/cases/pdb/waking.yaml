config: {checks: {replicas-short: {enabled: false}}}
templates:
  - &pod
    apiVersion: v1
    kind: Pod
    spec: {nodeName: one}
    status: {phase: Running, conditions: [{type: Ready, status: "False"}]}
  - &owned
    namespace: shop
    creationTimestamp: now-20s
    labels: {app: web}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}]
  - &node {apiVersion: v1, kind: Node, metadata: {name: one}}
objects:
  - {<<: *node, status: {conditions: [{type: Ready, status: "True"}]}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d}
    spec: {replicas: 2, template: {metadata: {labels: {app: web}}}}
    status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2}
  - {<<: *pod, metadata: {<<: *owned, name: web-0}}
  - {<<: *pod, metadata: {<<: *owned, name: web-1}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d, generation: 1}
    spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
    status:
      observedGeneration: 1
      expectedPods: 2
      desiredHealthy: 1
      conditions: [{type: DisruptionAllowed, status: "False", reason: InsufficientPods, lastTransitionTime: now-12h}]
steps:
  - name: the hours for which a workload was parked at zero do not count when it wakes
    findings: [pdb-exhausted/unhealthy-pods PodDisruptionBudget shop/web recent]
    since: {web: now-20s}
  - name: a node whose deletion waits for that budget is part of its problem
    at: now+3h
    patch: [{<<: *node, metadata: {name: one, deletionTimestamp: now, finalizers: [karpenter.sh/termination]}, spec: {unschedulable: true}}]
  - at: now+5h
    problems: [pdb-exhausted/unhealthy-pods StatefulSet shop/web warning x2]
    says: ["PodDisruptionBudget shop/web holds web-0, web-1 on it"]
    neverSays: ["/metadata/finalizers"]
