# A ScaledObject and its HPA, by the rules on what KEDA copies.
config: {checks: {replicas-short: {enabled: false}, spec-unobserved: {enabled: false}}}
templates:
  - &web {apiVersion: apps/v1, kind: Deployment}
  - &id {namespace: shop, name: web, uid: web}
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *id}
  - &range {scaleTargetRef: {<<: *web, name: web}, minReplicas: 1, maxReplicas: 100}
  - &scaler {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: *id}
  - &child
    namespace: shop
    name: keda-hpa-web
    uid: child
    ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: web, uid: web, controller: true}]
objects:
  - {<<: *web, metadata: *id, spec: {replicas: 2}}
  - {<<: *scaler, metadata: {<<: *id, labels: {team: a}, annotations: {note: first-secret}}, spec: {scaleTargetRef: {name: web}, minReplicaCount: 0}}
  - {<<: *hpa, metadata: {<<: *child, labels: {team: a}, annotations: {note: first-secret}}, spec: *range}
steps:
  - name: the default bounds, with a minimum of 0 as 1
    findings: []
  - name: a chart bump changes only bookkeeping
    patch:
      - <<: *scaler
        metadata:
          <<: *id
          labels: {helm.sh/chart: web-2, app.kubernetes.io/version: "2", app.kubernetes.io/managed-by: Helm, kustomize.toolkit.fluxcd.io/name: a}
          annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}", meta.helm.sh/release-name: web, argocd.argoproj.io/tracking-id: a}
    findings: []
  - name: an edited label and annotation are one problem, which names keys and no values
    patch: [{<<: *scaler, metadata: {<<: *id, labels: {team: b, tier: gold}, annotations: {note: second-secret}}}]
    findings: [hpa-out-of-sync/labels ScaledObject shop/web, hpa-out-of-sync/annotations ScaledObject shop/web]
    problems: [hpa-out-of-sync/labels ScaledObject shop/web warning x1]
    says: ["team (other value), tier (missing)", note (other value), keda-hpa-web]
    neverSays: [secret]
  - name: the HPA follows, and has a key of somebody else's
    patch:
      - <<: *hpa
        metadata:
          <<: *child
          labels: {team: b, tier: gold, audited: "yes"}
          annotations: {note: second-secret}
          managedFields:
            - {manager: keda, operation: Update, fieldsV1: {f:metadata: {f:labels: {f:team: {}, f:tier: {}}}}}
            - {manager: auditor, operation: Update, fieldsV1: {f:metadata: {f:labels: {f:audited: {}}}}}
    findings: []
  - name: KEDA overlooks a removal
    patch: [{<<: *scaler, metadata: {<<: *id, labels: {tier: null}}}]
    findings: [hpa-out-of-sync/labels ScaledObject shop/web]
    says: [tier (left over)]
  - name: KEDA does not trim the list of excluded labels
    patch: [{<<: *scaler, metadata: {<<: *id, labels: {own: x}, annotations: {scaledobject.keda.sh/hpa-excluded-labels: "tier, own"}}}]
    says: ["differ: own (missing)."]
  - name: excluded labels
    patch: [{<<: *scaler, metadata: {<<: *id, annotations: {scaledobject.keda.sh/hpa-excluded-labels: "tier,own"}}}]
    findings: []
  - name: other bounds
    patch: [{<<: *scaler, spec: {maxReplicaCount: 30}}]
    findings: [hpa-out-of-sync/bounds ScaledObject shop/web]
    says: ["between 1 and 100, not 1 and 30"]
  - name: a custom name that no HPA has
    patch:
      - <<: *scaler
        spec: {advanced: {horizontalPodAutoscalerConfig: {name: custom}}}
        status: {conditions: [{type: Ready, status: "False", message: the trigger is wrong}]}
    delete: [{<<: *hpa, metadata: *child}]
    findings: &missing [hpa-out-of-sync/hpa-missing ScaledObject shop/web, reconcile-failing/failed ScaledObject shop/web]
    problems: [hpa-out-of-sync/hpa-missing ScaledObject shop/web warning x1]
    says: ["Its HPA, custom, does not exist", the trigger is wrong]
  - name: a pause removes the HPA, and a value that does not parse pauses
    patch: [{<<: *scaler, metadata: {<<: *id, annotations: {autoscaling.keda.sh/paused: "no"}}}]
    findings: []
  - name: a pause that is switched off, or that is of one direction, keeps it
    patch: [{<<: *scaler, metadata: {<<: *id, annotations: {autoscaling.keda.sh/paused: "F", autoscaling.keda.sh/paused-scale-in: "true"}}}]
    findings: *missing
  - name: without the HPAs there is no verdict
    coverage: {HorizontalPodAutoscaler: forbidden}
    findings: [reconcile-failing/failed ScaledObject shop/web]
  - name: a paused count outranks the switch
    coverage: {HorizontalPodAutoscaler: live}
    patch: [{<<: *scaler, metadata: {<<: *id, annotations: {autoscaling.keda.sh/paused-replicas: "0"}}}]
    findings: []
  - name: the HPA of the custom name
    put: [{<<: *hpa, metadata: {<<: *child, name: custom, labels: {team: b}, annotations: {note: second-secret}}, spec: {<<: *range, maxReplicas: 30}}]
    patch: [{<<: *scaler, metadata: {<<: *id, annotations: {autoscaling.keda.sh/paused-replicas: null}}, status: {conditions: null}}]
    findings: []
  - name: a hand-made HPA shares the target
    put: [{<<: *hpa, spec: *range}]
    problems: [hpa-inactive/ambiguous Deployment shop/web warning x2]
    says: [HPA custom (of ScaledObject web)]
