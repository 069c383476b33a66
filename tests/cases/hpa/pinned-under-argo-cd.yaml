partial: true
templates:
  - &app {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: argocd, name: shop}}
  - &pinned [hpa-replicas-pinned/manifest Deployment shop/web]
objects:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}, spec: {replicas: 2}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {namespace: shop, name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 9}
  - <<: *app
    spec:
      destination: {server: "https://kubernetes.default.svc", namespace: shop}
      ignoreDifferences: [&ignored {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}]
steps:
  - name: a difference that is only ignored is still written by a sync
    findings: *pinned
  - name: one that syncs respect is not
    patch: [{<<: *app, spec: {syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}}}]
    findings: []
  - name: an entry for another workload does not count
    patch: [{<<: *app, spec: {ignoreDifferences: [{<<: *ignored, name: api}]}}]
    findings: *pinned
  - name: nor does an application that lists its resources, and not this one
    patch: [{<<: *app, spec: {ignoreDifferences: [*ignored]}, status: {resources: [{group: apps, kind: Deployment, namespace: shop, name: api}]}}]
    findings: *pinned
  - name: one that lists it does
    patch: [{<<: *app, status: {resources: [{group: apps, kind: Deployment, namespace: shop, name: web}]}}]
    findings: []
