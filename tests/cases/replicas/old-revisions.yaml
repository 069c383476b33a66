templates:
  - &web {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}}
  - &set {apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 0}, status: {observedGeneration: 1}}
  - &of-web
    namespace: shop
    creationTimestamp: now-9d
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true, blockOwnerDeletion: true}]
objects:
  - {<<: *set, metadata: {<<: *of-web, name: web-1, annotations: {deployment.kubernetes.io/revision: "1"}}}
  - <<: *web
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d, generation: 1, annotations: {deployment.kubernetes.io/revision: "3"}}
    spec: {replicas: 1}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}
  - {<<: *set, metadata: {<<: *of-web, name: web-2, annotations: {deployment.kubernetes.io/revision: "2"}}}
  - apiVersion: v1
    kind: Node
    metadata: {name: worker}
    status: {conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: web-2-a
      creationTimestamp: now-9d
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-2, controller: true}]
    spec: {nodeName: worker}
    status: {phase: Running, conditions: [{type: Ready, status: "False", lastTransitionTime: now-1h}]}
steps:
  - name: old ReplicaSets are counted, and a pod that one still owns is no orphan
    findings: []
    metrics: {kubegap_objects kind=ReplicaSet: 2}
  - name: such a pod can explain its Deployment's gap
    patch:
      - {<<: *web, status: {readyReplicas: 0}}
      - {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: now-1h}]}}
    findings: [replicas-short/node-unavailable Deployment shop/web critical recent]
  - name: they are orphans once their Deployment is gone
    delete: [*web, {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-2-a}}]
    at: now+2h
    findings: [orphaned/owner-gone ReplicaSet shop/web-1, orphaned/owner-gone ReplicaSet shop/web-2]
