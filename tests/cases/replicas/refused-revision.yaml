# A quota on ReplicaSets stops the Deployment controller before it records the generation.
templates:
  - &cart {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}}
  - &refused
    type: Progressing
    status: "False"
    reason: ReplicaSetCreateError
    lastUpdateTime: now-1h
    lastTransitionTime: now-1h
    message: 'Failed to create new replica set "cart-2": replicasets.apps "cart-2" is forbidden: exceeded quota: few-sets, requested: count/replicasets.apps=1'
steps:
  - name: a first deploy has no other status
    put: [{<<: *cart, metadata: {namespace: shop, name: cart, generation: 1, creationTimestamp: now-1h}, status: {conditions: [*refused]}}]
    findings: [replicas-short/quota Deployment shop/cart]
    says: [Failed to create new replica set, few-sets]
  - name: a later one leaves the counts of the revision before
    put:
      - <<: *cart
        metadata: &later {namespace: shop, name: cart, generation: 2, creationTimestamp: now-9d}
        status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, conditions: [*refused]}
    findings: [rollout-stalled/quota Deployment shop/cart]
    since: {cart: now-1h}
    says: [has reached 0 of 1 replica, few-sets]
  - name: with no refusal, the controller is behind
    patch: [{<<: *cart, metadata: *later, status: {conditions: []}}]
    findings: [spec-unobserved/generation-lag Deployment shop/cart recent]
