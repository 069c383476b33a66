# The one APIService for custom metrics, under two HPAs.
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: shop}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: apm, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: apm}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 1, template: {metadata: {labels: {app: web}}}}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: api, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 1, template: {metadata: {labels: {app: api}}}}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
    status:
      conditions:
        - type: ScalingActive
          status: "False"
          reason: FailedGetPodsMetric
          lastTransitionTime: now-2h
          message: "unable to fetch metrics from custom metrics API: the server could not find the requested resource"
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {namespace: shop, name: api, creationTimestamp: now-9d}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, maxReplicas: 5}
    status:
      conditions:
        - type: ScalingActive
          status: "False"
          reason: FailedGetPodsMetric
          lastTransitionTime: now-2h
          message: "unable to fetch metrics from custom metrics API: the server could not find the requested resource"
  - apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata:
      name: v1beta2.custom.metrics.k8s.io
      managedFields: [{manager: tracer, time: now-2h, fieldsV1: {"f:spec": {"f:service": {"f:name": {}}}}}]
    spec: {group: custom.metrics.k8s.io, service: {namespace: apm, name: tracer}}
    status: {conditions: [{type: Available, status: "True"}]}
steps:
  - name: it is available, and was pointed at an adapter that has nobody's metric
    findings:
      - hpa-inactive/no-metrics HorizontalPodAutoscaler shop/web
      - hpa-inactive/no-metrics HorizontalPodAutoscaler shop/api
    problems: [hpa-inactive/no-metrics APIService v1beta2.custom.metrics.k8s.io warning x2]
    says: [points at Service apm/tracer, tracer pointed it there]
  - name: while it serves one HPA, the other's metric is that one's own fault
    put:
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {namespace: shop, name: api, creationTimestamp: now-9d}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, maxReplicas: 5}
        status:
          conditions:
            - type: ScalingActive
              status: "True"
              reason: ValidMetricFound
              lastTransitionTime: now-2h
              message: "the HPA was able to successfully calculate a replica count from pods metric requests"
    problems: [hpa-inactive/no-metrics HorizontalPodAutoscaler shop/web warning x1]
  - name: it is down because its own workload is, which is then the root
    patch: [{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta2.custom.metrics.k8s.io}, status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}}]
    put:
      - {apiVersion: v1, kind: Service, metadata: {namespace: apm, name: tracer}, spec: {selector: {app: tracer}}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: apm, name: tracer, creationTimestamp: now-9d, generation: 1}
        spec: {replicas: 1, template: {metadata: {labels: {app: tracer}}}}
        status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 0}
    problems: [replicas-short/not-ready Deployment apm/tracer warning x2]
  - name: it has endpoints, which the API server cannot reach
    delete: [{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: apm, name: tracer}}]
    patch:
      - apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata: {name: v1beta2.custom.metrics.k8s.io}
        status: {conditions: [{type: Available, status: "False", reason: FailedDiscoveryCheck, message: i/o timeout}]}
    problems: [hpa-inactive/no-metrics APIService v1beta2.custom.metrics.k8s.io warning x1]
    leadsWith: open the network from the control plane
  - name: the HPAs use an API that nobody has installed
    put:
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {namespace: shop, name: web, creationTimestamp: now-9d}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
        status:
          conditions:
            - type: ScalingActive
              status: "False"
              reason: FailedGetResourceMetric
              lastTransitionTime: now-2h
              message: "unable to fetch metrics from resource metrics API: the server could not find the requested resource"
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {namespace: shop, name: api, creationTimestamp: now-9d}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, maxReplicas: 5}
        status:
          conditions:
            - type: ScalingActive
              status: "False"
              reason: FailedGetResourceMetric
              lastTransitionTime: now-2h
              message: "unable to fetch metrics from resource metrics API: the server could not find the requested resource"
    problems: [hpa-inactive/no-metrics APIService v1beta1.metrics.k8s.io warning x2]
    leadsWith: Install metrics-server
  - name: it is installed, and two HPAs that get nothing from it may each have a reason of their own
    put:
      - apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata: {name: v1beta1.metrics.k8s.io}
        spec: {group: metrics.k8s.io, service: {namespace: apm, name: meter}}
        status: {conditions: [{type: Available, status: "True"}]}
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {namespace: shop, name: web, creationTimestamp: now-9d}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
        status:
          conditions:
            - type: ScalingActive
              status: "False"
              reason: FailedGetResourceMetric
              lastTransitionTime: now-2h
              message: "unable to get metrics for resource cpu: no metrics returned from resource metrics API"
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {namespace: shop, name: api, creationTimestamp: now-9d}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, maxReplicas: 5}
        status:
          conditions:
            - type: ScalingActive
              status: "False"
              reason: FailedGetResourceMetric
              lastTransitionTime: now-2h
              message: "unable to get metrics for resource cpu: no metrics returned from resource metrics API"
    problems:
      - hpa-inactive/no-metrics HorizontalPodAutoscaler shop/web warning x1
      - hpa-inactive/no-metrics HorizontalPodAutoscaler shop/api warning x1
  - name: with a third, and none that works, the fault is the API's
    put:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: shop, name: mail, creationTimestamp: now-9d, generation: 1}
        spec: {replicas: 1, template: {metadata: {labels: {app: mail}}}}
        status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}
      - apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {namespace: shop, name: mail, creationTimestamp: now-9d}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mail}, maxReplicas: 5}
        status:
          conditions:
            - type: ScalingActive
              status: "False"
              reason: FailedGetResourceMetric
              lastTransitionTime: now-2h
              message: "unable to get metrics for resource cpu: no metrics returned from resource metrics API"
    problems: [hpa-inactive/no-metrics APIService v1beta1.metrics.k8s.io warning x3]
    leadsWith: Read the log of the pods behind Service apm/meter
