# One deploy drops `replicas` and then adds the first HPA, whose watch happens to deliver first.
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
templates:
  - &web {apiVersion: apps/v1, kind: Deployment}
  - &id {namespace: shop, name: web, uid: web}
  - &by-helm {<<: *id, managedFields: [{manager: helm, operation: Update, fieldsV1: {f:spec: {f:replicas: {}}}}]}
objects:
  - {<<: *web, metadata: *by-helm, spec: {replicas: 5}}
steps:
  - name: the write came before there was an HPA to override
    put:
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {<<: *id, creationTimestamp: now}
        spec: {scaleTargetRef: {<<: *web, name: web}, minReplicas: 1, maxReplicas: 100}
    patch: [{<<: *web, metadata: *by-helm, spec: {replicas: 1}}]
    findings: []
    metrics: {kubegap_hpa_overrides_total: null}
  - name: a later deploy counts
    at: now+1m
    patch: [{<<: *web, metadata: *by-helm, spec: {replicas: 3}}]
    metrics: {kubegap_hpa_overrides_total web manager=helm direction=up: 1}
  - name: nor does kubectl scale just before kubectl autoscale count
    at: now+2m
    put:
      - {<<: *web, metadata: &api {namespace: shop, name: api, uid: api}, spec: {replicas: 5}}
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {<<: *api, creationTimestamp: now+2m}
        spec: {scaleTargetRef: {<<: *web, name: api}, minReplicas: 1, maxReplicas: 100}
    patch:
      - <<: *web
        metadata: {<<: *api, managedFields: [{manager: kubectl, operation: Update, subresource: scale, fieldsV1: {f:spec: {f:replicas: {}}}}]}
        spec: {replicas: 2}
    metrics: {kubegap_hpa_overrides_total api: null}
