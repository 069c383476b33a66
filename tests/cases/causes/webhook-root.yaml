# One dead webhook under two kinds of workload and a deletion.
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: mesh, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: mesh}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: shop}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: mail, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: mail}}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: buckets.example.org}
    spec: {group: example.org, scope: Namespaced, names: {kind: Bucket, plural: buckets}, versions: [{name: v1, served: true, storage: true}]}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: mesh, creationTimestamp: now-9d}
    webhooks:
      - name: mesh.example.org
        clientConfig: {service: {namespace: mesh, name: injector}}
        namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [mesh]}]}
        rules:
          - {operations: [CREATE], apiGroups: [""], resources: [pods]}
          - {operations: ["*"], apiGroups: [example.org], resources: ["*"]}
  - {apiVersion: v1, kind: Service, metadata: {namespace: mesh, name: injector}, spec: {selector: {app: injector}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2, template: {metadata: {labels: {app: web}}}}
    status:
      observedGeneration: 1
      replicas: 1
      updatedReplicas: 1
      readyReplicas: 1
      conditions:
        - {type: ReplicaFailure, status: "True", reason: FailedCreate, lastTransitionTime: now-2h, message: 'Internal error occurred: failed calling webhook "mesh.example.org": no endpoints available for service "injector"'}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: mail, name: spool, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2, template: {metadata: {labels: {app: spool}}}}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}
  - apiVersion: example.org/v1
    kind: Bucket
    metadata: {namespace: mail, name: old, creationTimestamp: now-9d, deletionTimestamp: now-5h, finalizers: [example.org/empty]}
steps:
  - name: all that it refuses is one problem, under a check that released rules know
    findings:
      - webhook-failing/no-endpoints MutatingWebhookConfiguration mesh critical
      - replicas-short/admission Deployment shop/web
      - replicas-short/admission StatefulSet mail/spool
      - deletion-stuck/finalizer Bucket mail/old
    problems: [replicas-short/admission MutatingWebhookConfiguration mesh critical x4]
    chains: {shop/web: [Deployment shop/web, MutatingWebhookConfiguration mesh]}
    leadsWith: install again what served Service mesh/injector
    neverSays: [restore the operator]
  - name: without the grant, each has its own problem, and says what a grant would add
    coverage: {MutatingWebhookConfiguration: not-granted}
    problems:
      - replicas-short/admission Deployment shop/web warning x1
      - replicas-short/not-created StatefulSet mail/spool warning x1
      - deletion-stuck/finalizer Bucket mail/old warning x1
    says: [A grant of mutatingwebhookconfigurations would let kubegap name]
  - name: if its own workload cannot start, that is the root
    coverage: {MutatingWebhookConfiguration: live}
    put:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {namespace: mesh, name: injector, creationTimestamp: now-9d, generation: 1}
        spec: {replicas: 1, template: {metadata: {labels: {app: injector}}}}
        status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 0}
      - apiVersion: v1
        kind: Pod
        metadata:
          namespace: mesh
          name: injector-0
          creationTimestamp: now-3h
          labels: {app: injector}
          ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: injector, controller: true}]
        spec: {nodeName: one}
        status:
          phase: Pending
          containerStatuses: [{name: app, state: {waiting: {reason: ImagePullBackOff}}}]
    problems: [replicas-short/image-pull StatefulSet mesh/injector critical x5]
    chains: {shop/web: [Deployment shop/web, MutatingWebhookConfiguration mesh, StatefulSet mesh/injector]}
  - name: a webhook that refuses its own pods is the root again
    delete: [{apiVersion: v1, kind: Pod, metadata: {namespace: mesh, name: injector-0}}]
    patch:
      - {apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: mesh, name: injector}, status: {replicas: 0, updatedReplicas: 0}}
      - {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: mesh}, webhooks: [{name: mesh.example.org, clientConfig: {service: {namespace: mesh, name: injector}}, rules: [{operations: ["*"], apiGroups: ["*"], resources: ["*/*"]}]}]}
    problems: [replicas-short/admission MutatingWebhookConfiguration mesh critical x5]
    says: ["set failurePolicy: Ignore until it is back"]
