# A machine waits for its node, which waits for its drain.
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: shop}}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: nodeclaims.karpenter.sh}
    spec: {group: karpenter.sh, scope: Cluster, names: {kind: NodeClaim, plural: nodeclaims}, versions: [{name: v1, served: true, storage: true}]}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      {name: pool-1, creationTimestamp: now-9d, deletionTimestamp: now-5h, finalizers: [karpenter.sh/termination]}
    status: {nodeName: one}
  - apiVersion: v1
    kind: Node
    metadata: {name: one, creationTimestamp: now-9d, deletionTimestamp: now-5h, finalizers: [karpenter.sh/termination]}
    spec: {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: db, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 1, template: {metadata: {labels: {app: db}}}}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: db-0
      creationTimestamp: now-9d
      labels: {app: db}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
    spec: {nodeName: one}
    status: {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: now-3h}]}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {namespace: shop, name: db, creationTimestamp: now-9d, generation: 1}
    spec: {maxUnavailable: 0, selector: {matchLabels: {app: db}}}
    status: {observedGeneration: 1, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1}
steps:
  - name: a budget holds the drain, and all of it is one problem
    findings:
      - deletion-stuck/dependents NodeClaim pool-1
      - deletion-stuck/finalizer Node one
      - drain-blocked/pdb Node one[shop/db]
      - pdb-never-allows/max-unavailable-zero PodDisruptionBudget shop/db
    problems: [pdb-never-allows/max-unavailable-zero PodDisruptionBudget shop/db warning x3]
    chains: {NodeClaim: [NodeClaim pool-1, Node one, PodDisruptionBudget shop/db]}
    neverSays: [/metadata/finalizers]
  - name: an evicted pod within its long grace period is no fault
    delete: [{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: shop, name: db}}]
    patch: [{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: db-0, deletionTimestamp: now+6h}}]
    findings: []
  - name: once it is overdue, the machine and the node wait for that pod
    at: now+9h
    patch: [{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: db-0, finalizers: [example.org/backup]}}]
    problems: [deletion-stuck/finalizer Pod shop/db-0 warning x3]
