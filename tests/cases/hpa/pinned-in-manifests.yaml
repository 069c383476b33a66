# Rendered manifests, which have no status and may be only part of what is deployed.
partial: true
templates:
  - &web {apiVersion: apps/v1, kind: Deployment}
  - &id {namespace: shop, name: web}
  - &hpa {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: *id}
  - &scaler {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: *id, spec: {scaleTargetRef: {name: web}}}
objects:
  - {<<: *web, metadata: {<<: *id, labels: {heritage: Helm}}, spec: {replicas: 1}}
steps:
  - name: no autoscaler
    findings: []
  - name: a chart that always renders replicas
    put: [{<<: *hpa, spec: {scaleTargetRef: {<<: *web, name: web}, maxReplicas: 100}}]
    findings: [hpa-replicas-pinned/manifest Deployment shop/web]
    says: ["replicas: 1", between 1 and 100, Helm chart, drops the workload to 1 once]
  - name: the same under Flux
    patch: [{<<: *web, metadata: {<<: *id, labels: {helm.toolkit.fluxcd.io/name: web}}}]
    says: [Suspend the Flux]
  - name: the same under Argo CD
    patch: [{<<: *web, metadata: {<<: *id, annotations: {argocd.argoproj.io/tracking-id: web}}}]
    says: [RespectIgnoreDifferences=true, drops the workload to 1 once]
  - name: without the field
    patch: [{<<: *web, metadata: *id, spec: {replicas: null}}]
    findings: []
  - name: a ScaledObject will add a second HPA
    put: [*scaler]
    findings: [hpa-inactive/ambiguous HorizontalPodAutoscaler shop/web]
    says: [ScaledObject web]
  - name: a ScaledObject is an autoscaler before it has an HPA
    delete: [*hpa]
    put: [{<<: *web, metadata: *id, spec: {replicas: 3}}]
    findings: [hpa-replicas-pinned/manifest Deployment shop/web]
    says: [ScaledObject web scales it between 1 and 100, With server-side apply, edit-last-applied]
  - name: a target may be in other files
    delete: [{<<: *web, metadata: *id}, *scaler]
    put: [{<<: *hpa, spec: {scaleTargetRef: {<<: *web, name: web}, maxReplicas: 100}}]
    findings: []
