# What is set for a webhook's namespace does not quieten the workloads elsewhere that it refuses.
config:
  checks: {replicas-short: {severity: info}}
  policies: [{match: {namespace: dev-*}, severity: info}]
  mutes:
    - {namespace: dev-mesh, check: replicas-short}
    - {namespace: dev-mesh, name: injector, check: deletion-stuck}
objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: mesh, creationTimestamp: now-9d}
    webhooks:
      - name: mesh.example.org
        clientConfig: {service: {namespace: dev-mesh, name: injector}}
        rules: [{operations: ["*"], apiGroups: [""], resources: [pods, services]}]
  - {apiVersion: v1, kind: Service, metadata: {namespace: dev-mesh, name: injector}, spec: {selector: {app: injector}}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: dev-mesh, name: injector, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2, template: {metadata: {labels: {app: injector}}}}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 0}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: dev-mesh
      name: injector-0
      creationTimestamp: now-3h
      labels: {app: injector}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: injector, controller: true}]
    spec: {nodeName: one}
    status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ImagePullBackOff}}}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2, template: {metadata: {labels: {app: web}}}}
    status:
      observedGeneration: 1
      conditions:
        - {type: Available, status: "False", lastTransitionTime: now-2h}
        - {type: ReplicaFailure, status: "True", reason: FailedCreate, lastTransitionTime: now-2h, message: 'failed calling webhook "mesh.example.org": no endpoints available'}
  - apiVersion: v1
    kind: Service
    metadata: {namespace: shop, name: old, creationTimestamp: now-9d, deletionTimestamp: now-5h, finalizers: [example.org/empty]}
steps:
  - name: only the entry that names the root reaches another namespace, and no severity moves the root
    findings:
      - webhook-failing/no-endpoints MutatingWebhookConfiguration mesh info
      - replicas-short/admission Deployment shop/web critical
    problems: [replicas-short/admission StatefulSet dev-mesh/injector critical x2]
