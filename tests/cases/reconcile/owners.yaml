# One failure that is repeated up a chain of owners, or by the workload below, is one problem.
templates:
  - &failed {conditions: [{type: Ready, status: "False", reason: PartFailed, lastTransitionTime: now-2h}]}
  - &ofStack [{apiVersion: a.test/v1, kind: Stack, name: shop, uid: stack, controller: true}]
  - &ofLayer [{apiVersion: a.test/v1, kind: Layer, name: data, uid: layer, controller: true}]
  - &meta {namespace: shop, creationTimestamp: now-1d}
objects:
  - {apiVersion: a.test/v1, kind: Stack, metadata: {<<: *meta, name: shop, uid: stack}, status: *failed}
  - {apiVersion: a.test/v1, kind: Layer, metadata: {<<: *meta, name: data, uid: layer, ownerReferences: *ofStack}}
  - &bucket
    apiVersion: a.test/v1
    kind: Bucket
    metadata: {<<: *meta, name: images, ownerReferences: *ofLayer}
    status: {conditions: [{type: Ready, status: "False", reason: AccessDenied, message: the key has expired, lastTransitionTime: now-2h}]}
  - apiVersion: a.test/v1
    kind: Link
    metadata: {<<: *meta, name: cdn, ownerReferences: *ofLayer}
    status: {conditions: [{type: Ready, status: "False", reason: Waiting, lastTransitionTime: now-3h}]}
  - {apiVersion: a.test/v1, kind: Stack, metadata: {<<: *meta, name: bank, uid: bank}, status: *failed}
steps:
  - name: the root is the deepest object that gives a cause, also below an owner that says nothing
    findings:
      - reconcile-failing/failed Stack shop/shop
      - reconcile-failing/failed Bucket shop/images
      - reconcile-failing/not-ready Link shop/cdn
      - reconcile-failing/failed Stack shop/bank
    problems:
      - reconcile-failing/failed Bucket shop/images warning x3
      - &bank reconcile-failing/failed Stack shop/bank warning x1
  - name: a part that only waits is not the root
    delete: [*bucket]
    problems: [reconcile-failing/failed Stack shop/shop warning x2, *bank]
  - name: a workload below that is short keeps its own alert, and the owners join it
    put:
      - &web
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {<<: *meta, name: web, generation: 1, ownerReferences: *ofLayer}
        spec: {replicas: 1}
        status: {observedGeneration: 1, replicas: 0}
    relist: true
    problems: [replicas-short/not-created StatefulSet shop/web warning x3, *bank]
  - name: owners that form a cycle are one problem still
    delete: [*web]
    patch: [{apiVersion: a.test/v1, kind: Stack, metadata: {namespace: shop, name: shop, ownerReferences: *ofLayer}}]
    problems: [reconcile-failing/failed Stack shop/shop warning x2, *bank]
