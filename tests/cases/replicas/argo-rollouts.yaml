templates:
  - &rollout {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {namespace: shop, name: web}}
objects:
  - <<: *rollout
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d, generation: 4}
    spec: {replicas: 3, strategy: {canary: {}}}
    status: {phase: Paused, observedGeneration: "4", replicas: 6, readyReplicas: 6}
steps:
  - name: a release that waits with two sets of pods is silent
    findings: []
    metrics: {kubegap_replicas_gap web: -3}
  - patch: [{<<: *rollout, status: {phase: Progressing, replicas: 3, readyReplicas: 1}}]
  - name: too few are ready
    at: now+20m
    findings: [replicas-short/not-ready Rollout shop/web]
  - at: now+20m
    patch: [{<<: *rollout, metadata: {namespace: shop, name: web, generation: 5}, status: {readyReplicas: 3}}]
  - name: its observed generation is a string
    at: now+40m
    findings: [spec-unobserved/generation-lag Rollout shop/web]
