# No claimName points at the claim of an ephemeral volume, and its pod uses it all the same.
objects:
  - &pod
    apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: build, creationTimestamp: now-1d}
    spec: {nodeName: one, volumes: [{name: cache, ephemeral: {}}]}
    status: {phase: Running}
  - {apiVersion: v1, kind: Node, metadata: {name: one}}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      namespace: shop
      name: build-cache
      deletionTimestamp: now-3h
      finalizers: [kubernetes.io/pvc-protection]
      ownerReferences: [{apiVersion: v1, kind: Pod, name: build, controller: true}]
steps:
  - name: the claim waits for that pod, and keeps its protection
    findings: [deletion-stuck/dependents PersistentVolumeClaim shop/build-cache]
    problems: [deletion-stuck/dependents Pod shop/build warning x1]
    neverSays: [/metadata/finalizers]
  - name: a pod whose grace period is over no longer uses it
    patch: [{<<: *pod, metadata: {namespace: shop, name: build, deletionTimestamp: now, deletionGracePeriodSeconds: 0}}]
    neverSays: [still mounted]
