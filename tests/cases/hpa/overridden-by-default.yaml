# A field that leaves the manifest falls to 1, unless the HPA owns it by then.
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
templates:
  - &web {apiVersion: apps/v1, kind: Deployment}
  - &id {namespace: shop, name: web, uid: web}
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *id}
  - &range {scaleTargetRef: {<<: *web, name: web}, minReplicas: 1, maxReplicas: 100}
  - &scale {operation: Update, subresource: scale, fieldsV1: {f:spec: {f:replicas: {}}}}
  - &rest {manager: kustomize-controller, operation: Apply, fieldsV1: {f:spec: {f:selector: {}, f:template: {}}}}
  - &all {<<: *rest, fieldsV1: {f:spec: {f:replicas: {}, f:selector: {}, f:template: {}}}}
  - &scaled {<<: *scale, manager: kube-controller-manager}
objects:
  - {<<: *web, metadata: {<<: *id, managedFields: [*all, *scaled]}, spec: {replicas: 6}}
  - {<<: *hpa, spec: *range}
steps:
  - name: the HPA owned the field, so removing it changes nothing
    patch: [{<<: *web, metadata: {<<: *id, managedFields: [*rest, *scaled]}}]
    findings: []
  - name: an applier that alone owns the field pins it
    patch: [{<<: *web, metadata: {<<: *id, managedFields: [*all]}}]
    findings: [hpa-replicas-pinned/manifest Deployment shop/web]
    says: ["replicas: 6", Suspend the Flux Kustomization, drops the workload to 1 once]
  - name: removing it then leaves it to default, with no owner
    patch: [{<<: *web, metadata: {<<: *id, managedFields: [*rest]}, spec: {replicas: 1}}]
    findings: [hpa-overridden/single Deployment shop/web]
    says: [from 6 to 1, Nobody owns the field, probably defaulted, This happens once]
    metrics: {kubegap_hpa_overrides_total manager=unknown direction=down: 1}
  - name: removed from a client-side manifest, it is the tool's
    at: now+2h
    patch:
      - {<<: *web, metadata: {<<: *id, managedFields: [*scaled]}, spec: {replicas: 6}}
      - <<: *web
        metadata:
          <<: *id
          annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"paused":false}}'}
          managedFields: [{manager: kubectl-client-side-apply, operation: Update, fieldsV1: {f:spec: {f:replicas: {}}}}]
        spec: {replicas: 1}
    findings: [hpa-overridden/single Deployment shop/web]
    says: [kubectl-client-side-apply cut the replicas from 6 to 1, no longer has the field, probably defaulted]
