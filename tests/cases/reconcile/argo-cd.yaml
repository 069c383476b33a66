templates:
  - &app {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: argocd, name: shop}}
  - &web {apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: shop, name: web}}
objects:
  - <<: *app
    metadata: {namespace: argocd, name: shop, creationTimestamp: now-9d}
    spec: {destination: {server: "https://kubernetes.default.svc", namespace: shop}}
    status:
      health: {status: Missing}
      sync: {status: OutOfSync}
      conditions: [{type: OrphanedResourceWarning, message: one orphan}]
      resources: [{kind: Service, namespace: shop, name: web}, {group: apps, kind: StatefulSet, namespace: shop, name: web}]
steps:
  - name: an application that waits for somebody to sync it is silent
    findings: []
  - name: one that only mirrors a workload joins its problem
    relist: true
    put:
      - <<: *web
        metadata: {namespace: shop, name: web, generation: 1, creationTimestamp: now-9d}
        spec: {replicas: 1}
        status: {observedGeneration: 1, replicas: 0}
    patch: [{<<: *app, status: {health: {status: Degraded, lastTransitionTime: now-1h}}}]
    problems: [replicas-short/not-created StatefulSet shop/web warning x2]
  - name: a workload of that name is another's if the application deploys to another cluster
    patch: [{<<: *app, spec: {destination: {server: "https://far.test"}}}]
    problems: &both
      - replicas-short/not-created StatefulSet shop/web warning x1
      - reconcile-failing/failed Application argocd/shop warning x1
  - name: an error of its own is a problem of its own
    patch:
      - <<: *app
        spec: {destination: {server: "https://kubernetes.default.svc"}}
        status: {conditions: [{type: ComparisonError, message: no such path, lastTransitionTime: now-1h}]}
    problems: *both
    says: [no such path]
  - name: a sync that failed is reported
    delete: [*web]
    patch: [{<<: *app, status: {conditions: null, health: {status: Healthy}, operationState: {phase: Failed, message: a hook failed, finishedAt: now-1h}}}]
    findings: [reconcile-failing/failed Application argocd/shop]
    says: [a hook failed]
  - name: until the difference has gone
    patch: [{<<: *app, status: {sync: {status: Synced}}}]
    findings: []
