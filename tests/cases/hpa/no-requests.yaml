# An HPA that scales on the utilization of a resource which a container does not request.
templates:
  - &web {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}}
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {namespace: shop, name: web}}
  - &app {name: app, resources: {requests: {cpu: 100m}}}
  - &share {type: Utilization, averageUtilization: 80}
  - &cpu {type: Resource, resource: {name: cpu, target: *share}}
  - &range {apiVersion: v1, kind: LimitRange, metadata: {namespace: shop, name: defaults}}
objects:
  - {<<: *web, spec: {template: {spec: {containers: [*app, {name: proxy}]}}}}
  - {<<: *hpa, spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
steps:
  - name: with no metrics it scales on CPU, which one container lacks
    findings: &broken [hpa-inactive/no-requests HorizontalPodAutoscaler shop/web]
    says: [proxy, cannot scale]
  - name: a LimitRange may supply the request
    put: [*range]
    findings: [hpa-inactive/no-requests HorizontalPodAutoscaler shop/web info]
    says: [LimitRange]
  - name: a limit implies a request
    delete: [*range]
    patch: [{<<: *web, spec: {template: {spec: {containers: [*app, {name: proxy, resources: {limits: {cpu: 1}}}]}}}}]
    findings: []
  - name: an init container does not count
    patch: [{<<: *web, spec: {template: {spec: {containers: [*app], initContainers: [{name: proxy}]}}}}]
    findings: []
  - name: unless it is a sidecar
    patch: [{<<: *web, spec: {template: {spec: {initContainers: [{name: proxy, restartPolicy: Always}]}}}}]
    findings: *broken
  - name: a metric of one container needs only that one's request
    patch: [{<<: *hpa, spec: {metrics: [{type: ContainerResource, containerResource: {name: cpu, container: app, target: *share}}]}}]
    findings: []
  - name: but it needs that
    patch: [{<<: *hpa, spec: {metrics: [{type: ContainerResource, containerResource: {name: memory, container: proxy, target: *share}}]}}]
    findings: *broken
    says: [memory]
  - name: an average value needs no request, whatever the target's type says
    patch: [{<<: *hpa, spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageValue: 1}}}]}}]
    findings: []
  - name: another metric can still scale it up
    patch: [{<<: *hpa, spec: {metrics: [{type: External}, *cpu]}}]
    findings: *broken
    says: [cannot scale down]
  - name: an HPA with one size needs no metric
    patch: [{<<: *hpa, spec: {minReplicas: 5}}]
    findings: []
  - name: the pod's own request stands for its containers'
    patch: [{<<: *hpa, spec: {minReplicas: 1}}, {<<: *web, spec: {template: {spec: {resources: {requests: {cpu: 1}}}}}}]
    findings: []
  - name: the controller has the last word, since admission may add requests
    patch:
      - {<<: *web, spec: {template: {spec: {resources: null}}}}
      - {<<: *hpa, status: {conditions: [{type: ScalingActive, status: "True", reason: ValidMetricFound}]}}
    findings: []
  - name: and a LimitRange is no excuse once it has found a request missing
    put: [*range]
    patch:
      - <<: *hpa
        status:
          conditions:
            - type: ScalingActive
              status: "False"
              reason: FailedGetResourceMetric
              message: "failed to get cpu utilization: missing request for cpu in container proxy of Pod web-1"
              lastTransitionTime: now-1h
    findings: *broken
    says: [missing request for cpu in container proxy]
