# One full quota under several workloads.
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: shop}}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {namespace: shop, name: compute}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 3, template: {metadata: {labels: {app: web}}}}
    status:
      observedGeneration: 1
      replicas: 2
      updatedReplicas: 2
      readyReplicas: 2
      conditions:
        - {type: ReplicaFailure, status: "True", reason: FailedCreate, lastTransitionTime: now-2h, message: 'pods "web-1" is forbidden: exceeded quota: compute, requested: pods=1, used: pods=4, limited: pods=4'}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: api, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2, template: {metadata: {labels: {app: api}}}}
    status:
      observedGeneration: 1
      replicas: 1
      updatedReplicas: 1
      readyReplicas: 1
      conditions:
        - {type: ReplicaFailure, status: "True", reason: FailedCreate, lastTransitionTime: now-2h, message: 'pods "api-1" is forbidden: exceeded quota: compute, requested: pods=1, used: pods=4, limited: pods=4'}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: db, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2, template: {metadata: {labels: {app: db}}}}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}
steps:
  - name: the workloads that it refuses are one problem
    findings:
      - replicas-short/quota Deployment shop/web
      - replicas-short/quota Deployment shop/api
      - replicas-short/not-created StatefulSet shop/db
    problems:
      - replicas-short/quota ResourceQuota shop/compute warning x2
      - replicas-short/not-created StatefulSet shop/db warning x1
    says: [ResourceQuota compute has no room, "limited: pods=4"]
  - name: a StatefulSet's refusal is known from its Event
    put:
      - apiVersion: v1
        kind: Event
        metadata: {namespace: shop, name: db.1}
        involvedObject: {apiVersion: apps/v1, kind: StatefulSet, name: db}
        type: Warning
        reason: FailedCreate
        message: 'create Pod db-1 in StatefulSet db failed error: pods "db-1" is forbidden: exceeded quota: compute, requested: pods=1, used: pods=4, limited: pods=4'
        lastTimestamp: now-5m
    problems: [replicas-short/quota ResourceQuota shop/compute warning x3]
  - name: pods that lack the limits which it demands are their own workload's fault
    patch:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: shop, name: api}
        status:
          conditions:
            - {type: ReplicaFailure, status: "True", reason: FailedCreate, lastTransitionTime: now-2h, message: 'pods "api-1" is forbidden: failed quota: compute: must specify limits.cpu for: app'}
    problems:
      - replicas-short/quota ResourceQuota shop/compute warning x2
      - replicas-short/quota Deployment shop/api warning x1
  - name: a quota that is full and refuses nothing is no finding
    delete:
      - {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}}
      - {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: api}}
      - {apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: shop, name: db}}
    findings: []
