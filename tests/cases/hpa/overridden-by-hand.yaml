# kubectl writes the same subresource as the HPA.
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
templates:
  - &web {apiVersion: apps/v1, kind: Deployment}
  - &id {namespace: shop, name: web, uid: web}
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *id}
  - &range {scaleTargetRef: {<<: *web, name: web}, minReplicas: 1, maxReplicas: 100}
  - &scale {operation: Update, subresource: scale, fieldsV1: {f:spec: {f:replicas: {}}}}
  - &by-kubectl {<<: *id, managedFields: [{<<: *scale, manager: kubectl}]}
objects:
  - {<<: *web, metadata: *by-kubectl, spec: {replicas: 6}}
  - {<<: *hpa, spec: *range}
steps:
  - name: one override upward is only info
    patch: [{<<: *web, metadata: *by-kubectl, spec: {replicas: 9}}]
    findings: [hpa-overridden/single Deployment shop/web info]
    says: [kubectl raised the replicas from 6 to 9, change the HPA's minReplicas]
    metrics: {kubegap_hpa_overrides_total manager=kubectl direction=up: 1}
  - name: a cut to 0 and the HPA that it stops are one problem
    at: now+2h
    patch: [{<<: *web, metadata: *by-kubectl, spec: {replicas: 0}}]
    findings:
      - hpa-overridden/single Deployment shop/web
      - hpa-inactive/scaled-to-zero HorizontalPodAutoscaler shop/web info
    problems: [hpa-overridden/single Deployment shop/web warning x2]
  - name: history ends with its object
    at: now+3h
    delete: [{<<: *web, metadata: *id}]
    findings: [hpa-inactive/target-missing HorizontalPodAutoscaler shop/web]
    metrics: {kubegap_hpa_overrides_total: null}
