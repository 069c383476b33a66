# The silent twins of repeated evictions. A rig cannot power a node off, so these are written from the kubelet's source.
templates:
  - &up {conditions: [{type: Ready, status: "True", lastTransitionTime: now-9d}]}
  - &node {apiVersion: v1, kind: Node, metadata: {name: one}, status: *up}
  - &of {namespace: shop, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}
  - &pod {apiVersion: v1, kind: Pod, spec: {nodeName: one}}
  - &a {<<: *pod, metadata: {<<: *of, name: a, creationTimestamp: now-7m}}
  - &b {<<: *pod, metadata: {<<: *of, name: b, creationTimestamp: now-5m}}
  - &c {<<: *pod, metadata: {<<: *of, name: c, creationTimestamp: now-3m}}
  - &evicted {phase: Failed, reason: Evicted, message: "The node was low on resource: memory. Threshold quantity: 100Mi"}
  - &shutdown {reason: Terminated, message: Pod was terminated in response to imminent node shutdown.}
  - &at5 {<<: *evicted, conditions: [{type: Ready, status: "False", lastTransitionTime: now-5m}]}
  - &at3 {<<: *evicted, conditions: [{type: Ready, status: "False", lastTransitionTime: now-3m}]}
  - &at1 {<<: *evicted, conditions: [{type: Ready, status: "False", lastTransitionTime: now-1m}]}
objects:
  - *node
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d}
    spec: {replicas: 1}
    status: {observedGeneration: 1, replicas: 1, readyReplicas: 1}
  - apiVersion: v1
    kind: Pod
    metadata: {<<: *of, name: d, creationTimestamp: now-1m}
    spec: {nodeName: two}
    status: {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: now-1m}]}
steps:
  - name: one after another on a ready node, and it had worked for days
    relist: true
    put: &repeated [{<<: *a, status: *at5}, {<<: *b, status: *at3}, {<<: *c, status: *at1}]
    findings: [replicas-short/evicted ReplicaSet shop/web critical recent]
    since: {web: now-7m}
    says: [node one is low on memory]
  - name: the same, an hour later
    at: now+1h
    findings: []
  - name: the node is down
    patch: [{<<: *node, status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: now-30s}]}}]
    findings: []
  - name: it has come back
    patch: [{<<: *node, status: {conditions: [{type: Ready, status: "True", lastTransitionTime: now-10s}]}}]
    findings: []
  - name: it was a spot machine, and is gone
    delete: [*node]
    findings: []
  - name: it shut down, and the node does not show it yet
    relist: true
    put:
      - *node
      - {<<: *a, status: {<<: [*shutdown, *at5]}}
      - {<<: *b, status: {<<: [*shutdown, *at3]}}
      - {<<: *c, status: {<<: [*shutdown, *at1]}}
    findings: []
  - name: three that were evicted side by side, once
    relist: true
    put: [{<<: *a, status: *at1}, {<<: *b, status: *at1}, {<<: *c, status: *at1}]
    findings: []
  - name: three that were rejected minutes apart, each with a replacement that ran
    relist: true
    put:
      - {<<: *a, status: &rejected {phase: Failed, reason: OutOfcpu}}
      - {<<: *b, status: *rejected}
      - {<<: *c, metadata: {<<: *of, name: c, creationTimestamp: now-1m}, status: *rejected}
    findings: []
