# At zero, a workload looks healthy whether or not anything could wake it.
templates:
  - &meta {namespace: shop, creationTimestamp: now-6h}
  - &scaled {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {namespace: shop, name: mail}}
  - &revision {apiVersion: serving.knative.dev/v1, kind: Revision, metadata: {namespace: shop, name: web-1}}
  - &service {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {namespace: shop, name: web}}
  - &ofService [{apiVersion: serving.knative.dev/v1, kind: Service, name: web, controller: true}]
  - &ready {type: Ready, status: "True"}
  - &unknown {type: Ready, status: Unknown, reason: Deploying, lastTransitionTime: now-6h}
  - &inactive {type: Active, status: "False", reason: NoTraffic, severity: Info, lastTransitionTime: now-5h}
objects:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {<<: *meta, name: mail, generation: 1}, spec: {replicas: 0}, status: {observedGeneration: 1}}
  - <<: *scaled
    metadata: {<<: *meta, name: mail}
    spec: {scaleTargetRef: {name: mail}}
    status: {conditions: [*ready, {type: Active, status: "False", reason: ScalerNotActive}, {type: Paused, status: Unknown}]}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {<<: *meta, name: keda-hpa-mail, ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: mail, controller: true}]}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mail}, minReplicas: 1, maxReplicas: 100}
  - {<<: *service, metadata: {<<: *meta, name: web}, status: {conditions: [*ready]}}
  - {<<: *revision, metadata: {<<: *meta, name: web-1, ownerReferences: *ofService}, status: {conditions: [*ready, *inactive]}}
  - apiVersion: autoscaling.internal.knative.dev/v1alpha1
    kind: PodAutoscaler
    metadata: {<<: *meta, name: web-1, ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Revision, name: web-1, controller: true}]}
    status: {conditions: [{type: Ready, status: "False", reason: TimedOut, lastTransitionTime: now-5h}]}
steps:
  - name: idle on purpose is silent
    findings: []
  - name: a trigger that has broken, and a revision that never became ready
    patch:
      - {<<: *scaled, status: {conditions: [{type: Ready, status: "False", reason: TriggerError}, {type: Paused, status: "True"}]}}
      - {<<: *service, status: {conditions: [*unknown]}}
      - {<<: *revision, status: {conditions: [*unknown, {<<: *inactive, reason: TimedOut, message: The target could not be activated.}]}}
    problems:
      - reconcile-failing/failed ScaledObject shop/mail warning x1
      - reconcile-failing/failed Revision shop/web-1 warning x2
    says: [TriggerError, could not be activated]
  - name: a fallback is a trigger that has broken too
    patch: [{<<: *scaled, status: {conditions: [*ready, {type: Fallback, status: "True", reason: FallbackExists}]}}]
    says: [FallbackExists]
  - name: a pause, and a revision that gets no traffic any more, are silent
    patch:
      - {<<: *scaled, metadata: {namespace: shop, name: mail, annotations: {autoscaling.keda.sh/paused: "true"}}}
      - {<<: *service, status: {conditions: [*ready]}}
      - {<<: *revision, metadata: {namespace: shop, name: web-1, labels: {serving.knative.dev/routingState: reserve}}}
    findings: []
