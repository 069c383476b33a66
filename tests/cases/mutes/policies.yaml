# Waits and severities by namespace, label, kind and name, and the labels that a budget or an HPA takes from its workload.
config:
  labels: [team]
  excludeNamespaces: [pr-*]
  policies:
    - {match: {namespace: dev-*}, wait: 2h, severity: info}
    - {match: {namespace: dev-*, labels: {tier: sha*}}, severity: warning}
    - {match: {kind: PodDisruptionBudget, name: ledger, check: pdb-never-allows}, wait: 1m, severity: critical}
    - {match: {name: ledger, check: orphaned}, severity: info}
templates:
  - &down
    apiVersion: apps/v1
    kind: Deployment
    spec: {replicas: 1, selector: {matchLabels: {app: down}}}
    status:
      observedGeneration: 1
      conditions: [{type: Available, status: "False", lastTransitionTime: now-1h}]
  - &strict
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    spec: {maxUnavailable: 0, selector: {matchLabels: {app: ledger}}}
    status:
      {observedGeneration: 1, expectedPods: 1, currentHealthy: 1, desiredHealthy: 1, disruptionsAllowed: 0,
       conditions: [{type: DisruptionAllowed, status: "False", reason: InsufficientPods, lastTransitionTime: now-1h}]}
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: dev-shared, labels: {tier: shared}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: pr-7}}
  - {<<: *down, metadata: {uid: a, creationTimestamp: now-9d, namespace: shop, name: web, generation: 1}}
  - {<<: *down, metadata: {uid: b, creationTimestamp: now-9d, namespace: pr-7, name: web, generation: 1}}
  - {<<: *down, metadata: {uid: c, creationTimestamp: now-9d, namespace: dev-a, name: web, generation: 1}}
  - {<<: *down, metadata: {uid: d, creationTimestamp: now-9d, namespace: dev-a, name: login, generation: 1, labels: {tier: shared}}}
  - {<<: *down, metadata: {uid: e, creationTimestamp: now-9d, namespace: dev-shared, name: web, generation: 1}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: bank, name: ledger, uid: ledger, generation: 1, labels: {team: books}}
    spec: {replicas: 1, selector: {matchLabels: {app: ledger}}}
    status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: bank
      name: ledger-0
      labels: {app: ledger}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ledger, uid: ledger, controller: true}]
    status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
  - {<<: *strict, metadata: {namespace: bank, name: ledger, generation: 1}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {namespace: bank, name: scaler}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: ledger}, minReplicas: 1, maxReplicas: 3}
    status:
      conditions: [{type: ScalingActive, status: "False", reason: FailedGetExternalMetric, message: private words, lastTransitionTime: now-1h}]
steps:
  - name: every policy that matches applies, a later one wins, and a graver case is no exception
    findings:
      - replicas-short/not-created Deployment shop/web critical
      - replicas-short/not-created Deployment dev-a/web info recent
      - replicas-short/not-created Deployment dev-a/login recent
      - replicas-short/not-created Deployment dev-shared/web recent
      - pdb-never-allows/max-unavailable-zero PodDisruptionBudget bank/ledger critical
      - hpa-inactive/no-metrics HorizontalPodAutoscaler bank/scaler
    warnings: []
    metrics:
      kubegap_problem_due_timestamp_seconds namespace=shop: 1799997300
      kubegap_problem_due_timestamp_seconds namespace=dev-shared: 1800003600
      kubegap_problem_due_timestamp_seconds ledger label_team=books: 1799996460
      kubegap_problem_info scaler label_team=books evidence=: 1
  - name: a budget's own label goes before its workload's
    put: [{<<: *strict, metadata: {namespace: bank, name: ledger, generation: 1, labels: {team: audit}}}]
    metrics: {kubegap_problem_objects ledger label_team=audit: 1}
