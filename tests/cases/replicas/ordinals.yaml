# A partition counts pods from `ordinals.start`. It is not compared with the number in a pod's name.
templates:
  - &set {apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: shop, name: db, creationTimestamp: now-9d}}
  - &of {namespace: shop, creationTimestamp: now-2h, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}
  - &pod {apiVersion: v1, kind: Pod, status: {conditions: [{type: Ready, status: "True", lastTransitionTime: now-2h}]}}
objects:
  - <<: *set
    spec: {replicas: 2, ordinals: {start: 10}, updateStrategy: {rollingUpdate: {partition: 1}}}
    status: {observedGeneration: 1, replicas: 2, readyReplicas: 2, updatedReplicas: 1, currentRevision: old, updateRevision: new}
  - {<<: *pod, metadata: {<<: *of, name: db-10, labels: {controller-revision-hash: old}}}
  - {<<: *pod, metadata: {<<: *of, name: db-11, labels: {controller-revision-hash: new}}}
steps:
  - name: the first pod is held back by choice
    findings: []
  - name: with no partition it is overdue
    patch: [{<<: *set, spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}]
    findings: [rollout-stalled/not-created StatefulSet shop/db recent]
