# An HPA that gets no metric.
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
templates:
  - &web {apiVersion: apps/v1, kind: Deployment}
  - &id {namespace: shop, name: web, uid: web}
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *id}
  - &range {scaleTargetRef: {<<: *web, name: web}, minReplicas: 1, maxReplicas: 100}
  - &failing {type: ScalingActive, status: "False", reason: FailedGetResourceMetric, lastTransitionTime: now-1h}
  - &api {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta1.metrics.k8s.io, uid: metrics}}
objects:
  - {<<: *web, metadata: *id, spec: {replicas: 2}}
  - {<<: *hpa, spec: *range, status: {conditions: [{<<: *failing, lastTransitionTime: now-1m}]}}
steps:
  - name: a metric that has been missing for a minute
    findings: [hpa-inactive/no-metrics HorizontalPodAutoscaler shop/web recent]
  - name: a sidecar has no CPU request
    patch: [{<<: *hpa, status: {conditions: [{<<: *failing, message: missing request for cpu in container proxy}]}}]
    findings: [hpa-inactive/no-requests HorizontalPodAutoscaler shop/web]
    says: [FailedGetResourceMetric, missing request for cpu in container proxy, sidecars too]
  - name: an HPA with one size needs no metric
    patch: [{<<: *hpa, spec: {minReplicas: 2, maxReplicas: 2}}]
    findings: []
  - name: a target wakes from 0, and the condition keeps its old date with a new reason
    patch:
      - {<<: *hpa, spec: *range, status: {conditions: [{<<: *failing, reason: ScalingDisabled}]}}
      - {<<: *hpa, status: {conditions: [*failing]}}
    findings: [hpa-inactive/no-metrics HorizontalPodAutoscaler shop/web recent]
  - name: another metric failing first does not start the wait again
    at: now+20m
    patch: [{<<: *hpa, status: {conditions: [{<<: *failing, reason: FailedGetContainerResourceMetric}]}}]
    findings: [hpa-inactive/no-metrics HorizontalPodAutoscaler shop/web]
  - name: a dead metrics API is one problem
    at: now+20m
    put:
      - <<: *api
        spec: {group: metrics.k8s.io, service: {namespace: kube-system, name: metrics-server}}
        status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}
      - {<<: *web, metadata: &cart {namespace: shop, name: cart, uid: cart}, spec: {replicas: 2}}
      - {<<: *hpa, metadata: *cart, spec: {<<: *range, scaleTargetRef: {<<: *web, name: cart}}, status: {conditions: [*failing]}}
    problems: [hpa-inactive/no-metrics APIService v1beta1.metrics.k8s.io warning x2]
    says: [The metrics API is down]
