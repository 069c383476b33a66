# A DaemonSet's pod has one node, which may be full, down, or stopped on purpose.
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: shop}}}
  - apiVersion: v1
    kind: Node
    metadata: {name: one, creationTimestamp: now-30d, labels: {kubernetes.io/hostname: one}}
    status:
      allocatable: {cpu: "2", memory: 8Gi, pods: "110"}
      conditions: [{type: Ready, status: "True", lastTransitionTime: now-30d}]
  - apiVersion: v1
    kind: Node
    metadata: {name: two, creationTimestamp: now-30d, labels: {kubernetes.io/hostname: two}}
    status:
      allocatable: {cpu: "2", memory: 8Gi, pods: "110"}
      conditions: [{type: Ready, status: "True", lastTransitionTime: now-30d}]
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {namespace: shop, name: agent, creationTimestamp: now-9d, generation: 1}
    spec: {template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, resources: {requests: {memory: 1Gi}}}]}}}
    status: {observedGeneration: 1, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 1}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: agent-1
      creationTimestamp: now-3h
      labels: {app: agent}
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
    spec: {nodeName: one}
    status: {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: now-3h}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: agent-2
      creationTimestamp: now-3h
      labels: {app: agent}
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
    spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [two]}]}]}}},
           containers: [{name: app, resources: {requests: {memory: 1Gi}}}]}
    status:
      phase: Pending
      conditions:
        - type: PodScheduled
          status: "False"
          reason: Unschedulable
          message: "0/2 nodes are available: 1 Insufficient memory, 1 node(s) didn't satisfy plugin(s) [NodeAffinity]."
steps:
  - name: its node has no memory left
    findings: [replicas-short/unschedulable DaemonSet shop/agent]
    says: ["only on node two, which does not have 1Gi of memory free. More nodes do not help.", priorityClassName]
  - name: its node has all the pods that it may
    patch:
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: agent-2}
        status:
          phase: Pending
          conditions:
            - type: PodScheduled
              status: "False"
              reason: Unschedulable
              message: "0/2 nodes are available: 1 Too many pods, 1 node(s) didn't satisfy plugin(s) [NodeAffinity]."
    says: ["only on node two, which does not have a free place for a pod"]
  - name: its node is down
    patch:
      - {apiVersion: v1, kind: Node, metadata: {name: two}, status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: now-2h}]}}
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: agent-2}
        spec: {nodeName: two}
        status: {phase: Running, conditions: [{type: Ready, status: "False", lastTransitionTime: now-2h}]}
    findings: [replicas-short/node-unavailable DaemonSet shop/agent]
    says: ["on node two, which is down"]
  - name: the cloud has stopped that node
    patch: [{apiVersion: v1, kind: Node, metadata: {name: two}, spec: {taints: [{key: node.cloudprovider.kubernetes.io/shutdown, effect: NoSchedule}]}}]
    findings: [replicas-short/node-unavailable DaemonSet shop/agent info]
  - name: a pod that was evicted from it and has been replaced is no fault either
    put: [{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-1, deletionTimestamp: now-2h}, spec: {nodeName: two}}]
    findings: [replicas-short/node-unavailable DaemonSet shop/agent info, deletion-stuck/node Pod shop/web-1 info]
