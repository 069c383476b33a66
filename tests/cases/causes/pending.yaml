# The scheduler's message becomes the one thing to change.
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
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: verticalpodautoscalers.autoscaling.k8s.io}
    spec: {group: autoscaling.k8s.io, scope: Namespaced, names: {kind: VerticalPodAutoscaler, plural: verticalpodautoscalers}, versions: [{name: v1, served: true, storage: true}]}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: db, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, resources: {requests: {cpu: 1500m}}}]}}}
    status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 1}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: db-0
      creationTimestamp: now-3h
      labels: {app: db}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
    spec: {nodeName: one, containers: [{name: app, resources: {requests: {cpu: 1500m}}}]}
    status: {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: now-3h}]}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: other}
    spec: {nodeName: two, containers: [{name: app, resources: {requests: {cpu: "1"}}}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: db-1
      creationTimestamp: now-3h
      labels: {app: db}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
    spec: {containers: [{name: app, resources: {requests: {cpu: 1500m}}}]}
    status:
      phase: Pending
      conditions:
        - type: PodScheduled
          status: "False"
          reason: Unschedulable
          message: "0/2 nodes are available: 2 Insufficient cpu. preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling."
steps:
  - name: the nodes are full
    findings: [replicas-short/unschedulable StatefulSet shop/db]
    says: ["It needs 1.5 CPU, and the most that is free is 1.0, on two."]
    neverSays: [reemption]
  - name: admission has added a request that no node could hold
    patch:
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: db-1}
        spec: {containers: [{name: app, resources: {requests: {cpu: 1500m, memory: 16Gi}}}]}
        status:
          phase: Pending
          conditions:
            - type: PodScheduled
              status: "False"
              reason: Unschedulable
              message: "0/2 nodes are available: 2 Insufficient cpu, 2 Insufficient memory. preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling."
    says: ["It requests 16Gi of memory, and the largest node that it may use has 8Gi in all.", LimitRange]
  - name: a VerticalPodAutoscaler wrote it
    put:
      - apiVersion: autoscaling.k8s.io/v1
        kind: VerticalPodAutoscaler
        metadata: {namespace: shop, name: tuner}
        spec: {targetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}}
    leadsWith: Cap VerticalPodAutoscaler shop/tuner
    neverSays: [LimitRange]
  - name: of several objections, that of the node which came nearest counts
    patch:
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: db-1}
        status:
          phase: Pending
          conditions:
            - type: PodScheduled
              status: "False"
              reason: Unschedulable
              message: "0/2 nodes are available: 1 node(s) had untolerated taint {gpu: true}, 1 node(s) didn't match pod anti-affinity rules. preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling."
    leadsWith: make the anti-affinity preferred
  - name: a selector that no node matches is spelt out
    patch:
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: db-1}
        spec: {nodeSelector: {disk: nvme}}
        status:
          phase: Pending
          conditions:
            - type: PodScheduled
              status: "False"
              reason: Unschedulable
              message: "0/2 nodes are available: 2 node(s) didn't match Pod's node affinity/selector. preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling."
    says: [It asks for a node with disk=nvme.]
  - name: a scheduling gate is no fault
    patch:
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: db-1}
        spec: {schedulingGates: [{name: example.org/queue}]}
        status:
          phase: Pending
          conditions:
            - type: PodScheduled
              status: "False"
              reason: SchedulingGated
              message: "Scheduling is blocked due to non-empty scheduling gates"
    findings: [replicas-short/gated StatefulSet shop/db info]
    says: [example.org/queue]
  - name: unless it leaves nothing ready
    delete: [{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: db-0}}]
    patch: [{apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: shop, name: db}, spec: {replicas: 1}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0}}]
    findings: [replicas-short/gated StatefulSet shop/db critical]
