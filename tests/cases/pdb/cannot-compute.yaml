# Rules that need replicas, over pods whose owners have none.
templates:
  - &pod {apiVersion: v1, kind: Pod, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
  - &budget {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: shop, name: work, uid: budget}}
  - &job {ownerReferences: [{apiVersion: batch/v1, kind: Job, name: work, uid: job, controller: true}]}
  - &daemon {ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: work, controller: true}]}
objects:
  - {<<: *pod, metadata: &first {namespace: shop, name: work-1, labels: {app: work}}}
  - {<<: *pod, metadata: &second {<<: *first, name: work-2}}
  - <<: *budget
    spec: {maxUnavailable: 1, selector: {matchLabels: {app: work}}}
    status: {observedGeneration: 1, currentHealthy: 2}
steps:
  - name: ownerless pods under maxUnavailable
    findings: [pdb-never-allows/cannot-compute PodDisruptionBudget shop/work]
    says: ["Set minAvailable: 1", Nothing recreates a pod that has no owner]
    metrics: {kubegap_pdb_headroom work: 0, kubegap_pdb_blocked_pods work: 2}
  - name: that whole number is silent
    patch:
      - <<: *budget
        spec: {maxUnavailable: null, minAvailable: 1}
        status: {disruptionsAllowed: 1, desiredHealthy: 1, expectedPods: 2}
    findings: []
    metrics: {kubegap_pdb_headroom work: 1, kubegap_pdb_blocked_pods work: 0}
  - name: a Job has no scale subresource
    put:
      - {apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: work, uid: job}}
      - {<<: *pod, metadata: {<<: [*first, *job]}}
      - {<<: *pod, metadata: {<<: [*second, *job]}}
      - <<: *budget
        spec: {minAvailable: 50%, selector: {matchLabels: {app: work}}}
        status: {conditions: [{type: DisruptionAllowed, status: "False", reason: SyncFailed, message: no scale}]}
    findings: [pdb-never-allows/cannot-compute PodDisruptionBudget shop/work]
    says: [cannot get them from Job shop/work, 'reports: "no scale', "set minAvailable: 1"]
  - name: over a DaemonSet it holds up no drain
    put:
      - {apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: shop, name: work}}
      - {<<: *pod, metadata: {<<: [*first, *daemon]}}
      - {<<: *pod, metadata: {<<: [*second, *daemon]}}
    findings: [pdb-never-allows/cannot-compute PodDisruptionBudget shop/work info]
