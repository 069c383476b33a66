templates:
  - &up {conditions: [{type: Ready, status: "True", lastTransitionTime: now-9d}]}
  - &down {conditions: [{type: Ready, status: Unknown, lastTransitionTime: now-30m}]}
  - &node {apiVersion: v1, kind: Node, status: *up}
  - &own {namespace: shop, creationTimestamp: now-9d, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}
  - &pod {apiVersion: v1, kind: Pod, status: {<<: *up, phase: Running}}
  - &third {<<: *pod, spec: {nodeName: three}, metadata: {<<: *own, name: web-c}}
  - &web {apiVersion: apps/v1, kind: ReplicaSet, metadata: {namespace: shop, name: web, creationTimestamp: now-9d}, spec: {replicas: 3}}
objects:
  - {<<: *node, metadata: {name: one}}
  - {<<: *node, metadata: {name: two}, status: *down}
  - {<<: *node, metadata: {name: three}}
  - {<<: *web, status: {observedGeneration: 1, replicas: 3, readyReplicas: 2}}
  - {<<: *pod, spec: {nodeName: one}, metadata: {<<: *own, name: web-a}}
  - {<<: *pod, spec: {nodeName: two}, metadata: {<<: *own, name: web-b, deletionTimestamp: now-24m}, status: {<<: *down, phase: Running}}
  - *third
  - <<: *pod
    metadata: {<<: *own, name: web-d, creationTimestamp: now-25m}
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, lastTransitionTime: now-25m}]}
steps:
  - name: a pod was evicted from a lost node, and its replacement has no room
    findings: [replicas-short/node-unavailable ReplicaSet shop/web, deletion-stuck/node Pod shop/web-b recent]
  - name: the nodes are still the cause when a second goes, before its pod is evicted
    patch:
      - {<<: *node, metadata: {name: three}, status: &second {conditions: [{type: Ready, status: Unknown, lastTransitionTime: now}]}}
      - {<<: *third, status: *second}
      - {<<: *web, status: {readyReplicas: 1}}
    findings: [replicas-short/node-unavailable ReplicaSet shop/web, deletion-stuck/node Pod shop/web-b recent]
