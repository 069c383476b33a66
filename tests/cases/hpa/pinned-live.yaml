# In a cluster, only firm evidence of a pin counts.
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
templates:
  - &web {apiVersion: apps/v1, kind: Deployment}
  - &id {namespace: shop, name: web, uid: web}
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *id}
  - &range {scaleTargetRef: {<<: *web, name: web}, minReplicas: 1, maxReplicas: 100}
  - &scale {operation: Update, subresource: scale, fieldsV1: {f:spec: {f:replicas: {}}}}
  - &scaled {<<: *scale, manager: kube-controller-manager}
  - &applied {manager: helm, operation: Apply, fieldsV1: {f:spec: {f:replicas: {}, f:template: {}}}}
objects:
  - <<: *web
    metadata:
      <<: *id
      annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"template":{}}}'}
      managedFields: [{manager: kubectl-client-side-apply, operation: Update, fieldsV1: {f:spec: {f:replicas: {}}}}]
    spec: {replicas: 1}
  - {<<: *hpa, spec: *range}
steps:
  - name: a client-side create owns the field that the server defaulted
    findings: []
  - name: the last applied manifest has the field, though the HPA owns it now
    patch:
      - <<: *web
        metadata:
          <<: *id
          annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":2}}'}
          managedFields: [*scaled]
        spec: {replicas: 9}
    findings: [hpa-replicas-pinned/manifest Deployment shop/web]
    says: ["replicas: 2", kubectl apply edit-last-applied deployment/web -n shop, drops the workload to 1 once]
  - name: Argo CD applies the live count when it is told to ignore the field
    patch: [{<<: *web, metadata: {<<: *id, annotations: {argocd.argoproj.io/tracking-id: shop}}}]
    findings: []
  - name: the annotation is a leftover once Helm has taken over
    patch: [{<<: *web, metadata: {<<: *id, annotations: {argocd.argoproj.io/tracking-id: null, meta.helm.sh/release-name: web}}}]
    findings: []
  - name: a chart that renders the live count shares the field with the HPA
    patch: [{<<: *web, metadata: {<<: *id, managedFields: [*applied, *scaled]}}]
    findings: []
  - name: applying the field alone hands it over to the HPA
    patch: [{<<: *web, metadata: {<<: *id, managedFields: [{manager: handover, operation: Apply, fieldsV1: {f:spec: {f:replicas: {}}}}]}}]
    findings: []
  - name: a server-side applier alone owns it
    patch: [{<<: *web, metadata: {<<: *id, managedFields: [*applied]}}]
    findings: [hpa-replicas-pinned/manifest Deployment shop/web]
    says: [Helm chart]
  - name: an HPA that is fixed at that count loses nothing
    patch: [{<<: *hpa, spec: {minReplicas: 9, maxReplicas: 9}}]
    findings: []
