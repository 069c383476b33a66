# An HPA at its maximum.
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
templates:
  - &web {apiVersion: apps/v1, kind: Deployment}
  - &id {namespace: shop, name: web, uid: web}
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *id}
  - &range {scaleTargetRef: {<<: *web, name: web}, minReplicas: 1, maxReplicas: 100}
  - &limited {type: ScalingLimited, status: "True", reason: TooManyReplicas, message: more than the maximum, lastTransitionTime: now-1h}
objects:
  - {<<: *web, metadata: *id, spec: {replicas: 100}}
  - {<<: *hpa, spec: *range, status: {desiredReplicas: 100, lastScaleTime: now-40m, conditions: [*limited]}}
steps:
  - name: it wants more
    findings: [hpa-capped/max-replicas HorizontalPodAutoscaler shop/web]
    since: {hpa-capped: now-40m}
    says: [maximum of 100, more than the maximum, The quota]
    metrics:
      kubegap_hpa_problem_min_replicas web: 1
      kubegap_hpa_problem_max_replicas web: 100
      kubegap_hpa_problem_current_replicas web: 100
  - name: its minimum equals its maximum
    patch: [{<<: *hpa, spec: {minReplicas: 100}}]
    findings: []
    metrics: {kubegap_hpa_problem_max_replicas: null}
  - name: the maximum has just been raised
    patch: [{<<: *hpa, spec: {minReplicas: 1, maxReplicas: 200}}]
    findings: []
  - name: the condition is left over from before the metrics failed
    patch:
      - <<: *hpa
        spec: *range
        status: {conditions: [*limited, {type: ScalingActive, status: "False", reason: FailedGetResourceMetric, lastTransitionTime: now-30m}]}
    findings: [hpa-inactive/no-metrics HorizontalPodAutoscaler shop/web]
  - name: it wants no more
    patch: [{<<: *hpa, status: {conditions: [{<<: *limited, status: "False", reason: DesiredWithinRange}]}}]
    findings: []
  - name: it has rested at its minimum for days
    patch: [{<<: *hpa, status: {conditions: [{<<: *limited, reason: TooFewReplicas, lastTransitionTime: now-9d}]}}]
    findings: []
  - name: a burst takes it to the maximum, and the condition keeps its old date
    patch: [{<<: *hpa, status: {conditions: [{<<: *limited, lastTransitionTime: now-9d}]}}]
    findings: [hpa-capped/max-replicas HorizontalPodAutoscaler shop/web recent]
  - name: a dump in autoscaling/v1 has the conditions in an annotation
    put:
      - <<: *hpa
        apiVersion: autoscaling/v1
        metadata:
          <<: *id
          uid: old-style
          annotations:
            autoscaling.alpha.kubernetes.io/conditions: '[{"type":"ScalingLimited","status":"True","reason":"TooManyReplicas"}]'
        spec: *range
        status: {desiredReplicas: 100}
    findings: [hpa-capped/max-replicas HorizontalPodAutoscaler shop/web]
