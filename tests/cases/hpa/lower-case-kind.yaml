# The controller finds a target whose kind is all in lower case, and none that is spelt in another way.
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
templates:
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler}
  - &pickers {<<: *hpa, metadata: {namespace: shop, name: pickers, uid: pickers, creationTimestamp: now-1d}}
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      namespace: shop
      name: web
      uid: web
      annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":2}}'}
    spec: {replicas: 4}
  - <<: *hpa
    metadata: {namespace: shop, name: web, uid: hpa}
    spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: deployment, name: web}}
  - {<<: *pickers, spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: example.test/v1, kind: workerpool, name: pickers}}}
steps:
  - name: a built-in target is found, and a kind that nothing serves is not
    findings:
      - hpa-replicas-pinned/manifest Deployment shop/web
      - hpa-inactive/target-missing HorizontalPodAutoscaler shop/pickers
  - name: the custom kind is served after its HPA was read
    put:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: workerpools.example.test}
        spec:
          group: example.test
          scope: Namespaced
          names: {kind: WorkerPool, plural: workerpools}
          versions: [{name: v1, served: true, storage: true}]
      - {apiVersion: example.test/v1, kind: WorkerPool, metadata: {namespace: shop, name: pickers, uid: pool}}
    findings: [hpa-replicas-pinned/manifest Deployment shop/web]
  - name: mixed case names no kind
    patch: [{<<: *pickers, spec: {scaleTargetRef: {kind: workerPool}}}]
    findings:
      - hpa-replicas-pinned/manifest Deployment shop/web
      - hpa-inactive/target-missing HorizontalPodAutoscaler shop/pickers
