templates:
  - &cluster {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: &pg {namespace: shop, name: pg, uid: pg}}
  - &owned {namespace: shop, ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: pg, uid: pg, controller: true}]}
  - &pod {apiVersion: v1, kind: Pod, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
  - &primary {<<: *pod, metadata: {<<: *owned, name: pg-1, labels: {cnpg.io/instanceRole: primary}}}
  - &standby {<<: *pod, metadata: {<<: *owned, name: pg-2, labels: {cnpg.io/instanceRole: replica}}}
objects:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: clusters.postgresql.cnpg.io}
    spec:
      group: postgresql.cnpg.io
      names: {kind: Cluster, plural: clusters}
      versions:
        - name: v1
          served: true
          subresources: {status: {}, scale: {specReplicasPath: .spec.instances, statusReplicasPath: .status.instances}}
  - {<<: *cluster, spec: {instances: 1}, status: {instances: 1, readyInstances: 1}}
  - *primary
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {<<: *owned, name: pg-primary}
    spec: {minAvailable: 1, selector: {matchLabels: {cnpg.io/instanceRole: primary}}}
    status:
      observedGeneration: 1
      currentHealthy: 1
      desiredHealthy: 1
      expectedPods: 1
      conditions: [{type: DisruptionAllowed, status: "False", reason: InsufficientPods, lastTransitionTime: now-9d}]
steps:
  - name: a primary with no standby can never be drained
    findings: [pdb-never-allows/min-available-too-high PodDisruptionBudget shop/pg-primary]
    says: [raise spec.instances, enablePDB]
    neverSays: [kubectl patch]
  - name: with a ready standby it is silent
    put: [*standby]
    patch: [{<<: *cluster, spec: {instances: 2}, status: {instances: 2, readyInstances: 2}}]
    findings: []
    metrics: {kubegap_replicas_desired pg: 2, kubegap_replicas_gap pg: 0, kubegap_pdb_headroom pg-primary: 0}
  - name: a standby that is not ready is one problem with the budget that it holds shut
    patch:
      - {<<: *standby, status: {conditions: [{type: Ready, status: "False", lastTransitionTime: now-2h}]}}
      - {<<: *cluster, status: {readyInstances: 1, conditions: [{type: Ready, status: "False", lastTransitionTime: now-2h}]}}
    at: now-2h
  - name: two hours later
    findings:
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/pg-primary
      - replicas-short/not-ready Cluster shop/pg
    problems: [replicas-short/not-ready Cluster shop/pg warning x2]
    since: {pdb-never-allows: now-2h}
  - name: a fenced instance is short on purpose
    patch: [{<<: *cluster, metadata: {<<: *pg, annotations: {cnpg.io/fencedInstances: '["pg-2"]'}}}]
    findings: [pdb-never-allows/min-available-too-high PodDisruptionBudget shop/pg-primary]
  - name: and has its whole wait when the fence is lifted
    patch: [{<<: *cluster, metadata: {<<: *pg, annotations: {cnpg.io/fencedInstances: "[]"}}}]
    findings:
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/pg-primary recent
      - replicas-short/not-ready Cluster shop/pg recent
  - name: a hibernated cluster wants no pod, and its budget may be empty
    put: [{<<: *cluster, metadata: {<<: *pg, annotations: {cnpg.io/hibernation: "on"}}, spec: {instances: 2}, status: {instances: 2}}]
    delete: [*primary, *standby]
    findings: []
    metrics: {kubegap_replicas_desired pg: 0, kubegap_replicas_current pg: 0, kubegap_replicas_gap pg: 0}
  - name: where the Cluster may not be read, the budget is taken to be intended
    put: [*primary]
    coverage: {Cluster: not-granted}
    findings: []
  - at: now+1h
    coverage: {Cluster: live}
    put:
      - <<: *cluster
        spec: {instances: 2}
        status:
          phase: Creating a new replica
          instances: 2
          readyInstances: 1
          conditions: [{type: Ready, status: "False", lastTransitionTime: now+1h}]
  - name: a first standby may take long to clone
    at: now+110m
    findings: [replicas-short/not-ready Cluster shop/pg recent]
  - name: also in an init container, where its pod is Pending
    at: now+110m
    put: [{<<: *standby, status: {phase: Pending}}]
    patch: [{<<: *cluster, status: {phase: Waiting for the instances to become active}}]
    findings: [replicas-short/not-ready Cluster shop/pg recent]
  - name: and then has the whole wait to start
    at: now+110m
    patch: [{<<: *cluster, status: {phase: Cluster in healthy state}}]
    findings:
      - pdb-never-allows/min-available-too-high PodDisruptionBudget shop/pg-primary recent
      - replicas-short/not-ready Cluster shop/pg recent
  - name: nor is it an old fault while a restart has taken the standby's pod away
    at: now+111m
    delete: [*standby]
    findings:
      - pdb-exhausted/unhealthy-pods PodDisruptionBudget shop/pg-primary recent
      - replicas-short/not-ready Cluster shop/pg recent
  - name: a major upgrade stops every instance
    at: now+2h
    delete: [*primary]
    patch: [{<<: *cluster, status: {phase: Upgrading Postgres major version, readyInstances: 0}}]
  - at: now+150m
    findings: [replicas-short/not-ready Cluster shop/pg critical recent]
