# An HPA that may go to 0 comes back from there only if it went there itself.
templates:
  - &mailer {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: jobs, name: mailer, uid: mailer}}
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {namespace: jobs, name: mailer, uid: hpa}}
  - &dated {lastTransitionTime: now-5h}
objects:
  - {<<: *mailer, spec: {replicas: 0}, status: {observedGeneration: 1}}
  - <<: *hpa
    spec: {minReplicas: 0, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mailer}}
    status:
      conditions:
        - {<<: *dated, type: ScalingActive, status: "True", reason: ValidMetricFound}
        - {<<: *dated, type: ScaledToZero, status: "True", reason: ScaledToZero}
steps:
  - name: it scaled its target to 0 itself
    findings: []
  - name: somebody else did
    patch: [{<<: *hpa, status: {conditions: [{<<: *dated, type: ScalingActive, status: "False", reason: ScalingDisabled}]}}]
    findings: [hpa-inactive/scaled-to-zero HorizontalPodAutoscaler jobs/mailer info]
    says: [--replicas=1]
