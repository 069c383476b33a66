# A rollout whose new pod needs the volume that the old one has.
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
    kind: Deployment
    metadata: {namespace: shop, name: wiki, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 1, template: {metadata: {labels: {app: wiki}}}}
    status: {observedGeneration: 1, replicas: 2, updatedReplicas: 1, readyReplicas: 1}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      namespace: shop
      name: wiki-a
      annotations: {deployment.kubernetes.io/revision: "1"}
      ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: wiki, controller: true}]
    spec: {replicas: 1}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      namespace: shop
      name: wiki-b
      annotations: {deployment.kubernetes.io/revision: "2"}
      ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: wiki, controller: true}]
    spec: {replicas: 1}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: wiki-a-1
      creationTimestamp: now-3h
      labels: {app: wiki-a}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: wiki-a, controller: true}]
    spec: {nodeName: one, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
    status: {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: now-3h}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: wiki-b-1
      creationTimestamp: now-3h
      labels: {app: wiki-b}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: wiki-b, controller: true}]
    spec: {nodeName: two, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
    status:
      phase: Pending
      conditions: [{type: Ready, status: "False", lastTransitionTime: now-3h}]
      containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}, spec: {volumeName: disk, accessModes: [ReadWriteOnce]}, status: {phase: Bound}}
steps:
  - name: the old pod holds it on another node
    findings: [rollout-stalled/volume Deployment shop/wiki]
    says: [which is ReadWriteOnce, pod wiki-a-1 holds it on one]
    leadsWith: Recreate
  - name: two pods on one node can share it
    patch: [{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: wiki-b-1}, spec: {nodeName: one}}]
    findings: [rollout-stalled/not-ready Deployment shop/wiki]
  - name: unless it is for one pod
    patch: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}, spec: {accessModes: [ReadWriteOncePod]}}]
    findings: [rollout-stalled/volume Deployment shop/wiki]
    says: [for one pod at a time]
  - name: the old pod has gone, and the volume does not detach from its node
    delete: [{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: wiki-a-1}}]
    patch:
      - {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: wiki-b-1}, spec: {nodeName: two}}
      - {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: wiki}, status: {replicas: 1, readyReplicas: 0}}
    put:
      - &attachment
        apiVersion: storage.k8s.io/v1
        kind: VolumeAttachment
        metadata: {name: csi-1, deletionTimestamp: now, finalizers: [external-attacher/disks-example-org]}
        spec: {attacher: disks.example.org, nodeName: one, source: {persistentVolumeName: disk}}
        status: {attached: true, detachError: {message: the disk is busy}}
    findings: [replicas-short/volume Deployment shop/wiki critical, deletion-stuck/finalizer VolumeAttachment csi-1 recent]
  - at: now+2h
    problems: [replicas-short/volume VolumeAttachment csi-1 critical x2]
    chains: {wiki: [Deployment shop/wiki, Pod shop/wiki-b-1, PersistentVolumeClaim shop/data, VolumeAttachment csi-1]}
    says: [does not detach from node one, the disk is busy]
    neverSays: [is running]
  - name: it does not attach to the new node
    at: now+2h
    put:
      - <<: *attachment
        metadata: {name: csi-1}
        spec: {attacher: disks.example.org, nodeName: two, source: {persistentVolumeName: disk}}
        status: {attachError: {message: the node has no free slot}}
    problems: [replicas-short/volume VolumeAttachment csi-1 critical x1]
    says: [does not attach to node two, the node has no free slot]
  - name: once it is attached, the volume is not the cause
    at: now+2h
    patch: [{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: csi-1}, status: {attached: true, attachError: null}}]
    problems: [replicas-short/not-ready Deployment shop/wiki critical x1]
