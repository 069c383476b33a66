# A node is ready again before its pods are.
serving: true
templates:
  - &up {conditions: [{type: Ready, status: "True", lastTransitionTime: now-9d}]}
  - &down {conditions: [{type: Ready, status: Unknown, lastTransitionTime: now-2h}]}
  - &own {namespace: shop, creationTimestamp: now-9d, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: one}, status: *up}
  - {apiVersion: v1, kind: Node, metadata: {name: two}, status: *down}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d}
    spec: {replicas: 2}
    status: {observedGeneration: 1, replicas: 2, readyReplicas: 1}
  - {apiVersion: v1, kind: Pod, spec: {nodeName: one}, metadata: {<<: *own, name: web-a}, status: {<<: *up, phase: Running}}
  - {apiVersion: v1, kind: Pod, spec: {nodeName: two}, metadata: {<<: *own, name: web-b}, status: {<<: *down, phase: Running}}
steps:
  - name: the node is down
    findings: [replicas-short/node-unavailable ReplicaSet shop/web]
  - name: its return is progress, and raises no alert on the workload
    at: now+1m
    patch:
      - {apiVersion: v1, kind: Node, metadata: {name: two}, status: {conditions: [{type: Ready, status: "True", lastTransitionTime: now+1m}]}}
    findings: [replicas-short/not-ready ReplicaSet shop/web recent]
  - name: a pod that then stays unready does
    at: now+30m
    findings: [replicas-short/not-ready ReplicaSet shop/web]
    since: {replicas-short: now+1m}
  - name: a DaemonSet had no finding while the node was down, and dates from its return too
    at: now+31m
    delete: [{apiVersion: apps/v1, kind: ReplicaSet, metadata: {namespace: shop, name: web}}, {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-a}}, {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-b}}]
    put:
      - {apiVersion: v1, kind: Node, metadata: {name: three}, status: {conditions: [{type: Ready, status: "True", lastTransitionTime: now+31m}]}}
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {namespace: shop, name: agent, creationTimestamp: now-9d, generation: 1}
        status: {observedGeneration: 1, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 1}
      - apiVersion: v1
        kind: Pod
        metadata: {<<: *own, name: agent-a, ownerReferences: &agent [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]}
        spec: {nodeName: one}
        status: {<<: *up, phase: Running}
      - apiVersion: v1
        kind: Pod
        metadata: {<<: *own, name: agent-b, ownerReferences: *agent}
        spec: {nodeName: three}
        status: {<<: *down, phase: Running}
    findings: [replicas-short/not-ready DaemonSet shop/agent recent]
