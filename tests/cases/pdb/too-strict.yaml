# Rules that need every pod, judged from manifests alone.
partial: true
templates:
  - &web {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}}
  - &budget {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: shop, name: web}}
objects:
  - {<<: *web, spec: {replicas: 3, template: {metadata: {labels: {app: web}}}}}
  - {<<: *budget, spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}}
steps:
  - name: minAvailable equal to the replicas has two ways out
    findings: [pdb-never-allows/min-available-too-high PodDisruptionBudget shop/web]
    says: [raise the replicas of Deployment shop/web to 4, "Or set maxUnavailable: 1", leaves 2 of 3 ready]
    neverSays: [kubectl patch]
    metrics: {kubegap_pdb_headroom_when_healthy web: 0}
  - name: one more replica is silent
    patch: [{<<: *web, spec: {replicas: 4}}]
    findings: []
    metrics: {kubegap_pdb_headroom_when_healthy web: 1}
  - name: 80% of 4 rounds up
    patch: [{<<: *budget, spec: {minAvailable: 80%}}]
    findings: [pdb-never-allows/min-available-too-high PodDisruptionBudget shop/web]
    says: [80% of 4 rounds up to 4, 5 is the smallest drainable size]
  - name: 80% of 5 is silent
    patch: [{<<: *web, spec: {replicas: 5}}]
    findings: []
  - name: no size helps 100%
    patch: [{<<: *budget, spec: {minAvailable: 100%}}]
    findings: [pdb-never-allows/min-available-too-high PodDisruptionBudget shop/web]
    neverSays: [smallest drainable]
  - name: maxUnavailable of 0%
    patch: [{<<: *budget, spec: {minAvailable: null, maxUnavailable: 0%}}]
    findings: [pdb-never-allows/max-unavailable-zero PodDisruptionBudget shop/web]
  - name: maxUnavailable of 1% rounds up to one pod
    patch: [{<<: *budget, spec: {maxUnavailable: 1%}}]
    findings: []
  - name: a single replica is told what a drain will cost it
    patch: [{<<: *web, spec: {replicas: 1}}, {<<: *budget, spec: {maxUnavailable: 0}}]
    findings: [pdb-never-allows/max-unavailable-zero PodDisruptionBudget shop/web]
    says: [Run a second replica, stops its only pod]
  - name: a workload at zero has nothing to hold
    patch: [{<<: *web, spec: {replicas: 0}}]
    findings: []
  - name: a budget with neither field
    patch: [{<<: *web, spec: {replicas: 2}}, {<<: *budget, spec: {maxUnavailable: null}}]
    findings: [pdb-never-allows/cannot-compute PodDisruptionBudget shop/web]
    says: [neither minAvailable nor maxUnavailable]
  - name: two workloads under one budget add up
    put:
      - {<<: *web, metadata: {namespace: shop, name: canary}, spec: {replicas: 1, template: {metadata: {labels: {app: web}}}}}
    patch: [{<<: *budget, spec: {minAvailable: 2}}]
    findings: []
    metrics: {kubegap_pdb_headroom_when_healthy web: 1}
  - name: with its workload in other files, minAvailable cannot be judged
    delete: [*web, {<<: *web, metadata: {namespace: shop, name: canary}}]
    findings: []
  - name: but maxUnavailable 0 refuses at any size
    patch: [{<<: *budget, spec: {minAvailable: null, maxUnavailable: 0}}]
    findings: [pdb-never-allows/max-unavailable-zero PodDisruptionBudget shop/web]
    says: [however many pods are ready]
