# Why a pod's claim gives it no volume.
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: shop}}}
  - apiVersion: v1
    kind: Node
    metadata: {name: one, creationTimestamp: now-30d, labels: {kubernetes.io/hostname: one}}
    status:
      allocatable: {cpu: "2", memory: 8Gi, pods: "110"}
      conditions: [{type: Ready, status: "True", lastTransitionTime: now-30d}]
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: db, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 1, template: {metadata: {labels: {app: db}}}}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 0}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: db-0
      creationTimestamp: now-3h
      labels: {app: db}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
    spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
    status:
      phase: Pending
      conditions:
        - type: PodScheduled
          status: "False"
          reason: Unschedulable
          message: "0/1 nodes are available: persistentvolumeclaim \"data\" not found."
steps:
  - name: the claim does not exist
    findings: [replicas-short/volume StatefulSet shop/db]
    says: [waits for its claim data, That claim does not exist]
  - name: its class does not exist
    put: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}, spec: {storageClassName: fast}, status: {phase: Pending}}]
    patch:
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: db-0}
        status:
          phase: Pending
          conditions:
            - type: PodScheduled
              status: "False"
              reason: Unschedulable
              message: "0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims. preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling."
    says: ["The claim's StorageClass, fast, does not exist."]
  - name: without a grant, the class is not called missing
    coverage: {StorageClass: not-granted}
    says: [A grant of storageclasses]
    neverSays: [does not exist]
  - name: its provisioner fails
    coverage: {StorageClass: live}
    put:
      - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: disks.example.org}
      - apiVersion: v1
        kind: Event
        metadata: {namespace: shop, name: data.1}
        involvedObject: {apiVersion: v1, kind: PersistentVolumeClaim, name: data}
        type: Warning
        reason: ProvisioningFailed
        message: the pool is full
    says: [disks.example.org has made no volume, the pool is full]
  - name: a claim that waits for its first consumer is not why the pod has no node
    patch:
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: db-0}
        status:
          phase: Pending
          conditions:
            - type: PodScheduled
              status: "False"
              reason: Unschedulable
              message: "0/1 nodes are available: 1 node(s) had untolerated taint {gpu: true}."
    findings: [replicas-short/unschedulable StatefulSet shop/db]
  - name: its local volume is on a node that is gone
    put:
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}, spec: {volumeName: disk}, status: {phase: Bound}}
      - apiVersion: v1
        kind: PersistentVolume
        metadata: {name: disk}
        spec:
          nodeAffinity:
            required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [two]}]}]}
    findings: [replicas-short/volume StatefulSet shop/db]
    says: ["kubernetes.io/hostname=two, and no such node exists", the data of that volume is lost]
  - name: that node is there, and down
    put:
      - apiVersion: v1
        kind: Node
        metadata: {name: two, labels: {kubernetes.io/hostname: two}}
        status: {conditions: [{type: Ready, status: Unknown}]}
    says: [node two is down]
  - name: while that node is up, nobody is told to give up the data
    patch: [{apiVersion: v1, kind: Node, metadata: {name: two}, status: {conditions: [{type: Ready, status: "True"}]}}]
    findings: [replicas-short/unschedulable StatefulSet shop/db]
    neverSays: [kubectl delete]
  - name: a zone that has no node left keeps its disks
    put:
      - apiVersion: v1
        kind: PersistentVolume
        metadata: {name: disk}
        spec:
          nodeAffinity:
            required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [north]}]}]}
    findings: [replicas-short/volume StatefulSet shop/db]
    leadsWith: Add a node with topology.kubernetes.io/zone=north
    neverSays: [kubectl delete]
  - name: the zone is named when its nodes are full
    patch:
      - {apiVersion: v1, kind: Node, metadata: {name: two, labels: {topology.kubernetes.io/zone: north}}}
      - apiVersion: v1
        kind: Pod
        metadata: {namespace: shop, name: db-0}
        status:
          conditions:
            - type: PodScheduled
              status: "False"
              reason: Unschedulable
              message: "0/2 nodes are available: 1 Insufficient memory, 1 node(s) had volume node affinity conflict."
    findings: [replicas-short/unschedulable StatefulSet shop/db]
    says: [Its volumes need a node with topology.kubernetes.io/zone=north]
