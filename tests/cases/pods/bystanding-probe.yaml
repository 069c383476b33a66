# A container that is slow to start fails its liveness probe once in each run, and later exits by itself.
objects:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: db, creationTimestamp: now-10m}
    spec: {replicas: 1}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: db-0
      creationTimestamp: now-10m
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
    spec: {containers: [{name: db, livenessProbe: {httpGet: {path: "/live?token=hunter2", port: 80}}}]}
    status:
      containerStatuses:
        - name: db
          restartCount: 5
          state: {waiting: {reason: CrashLoopBackOff, message: back-off 2m40s restarting failed container=db}}
          lastState: {terminated: {reason: Error, exitCode: 2, startedAt: now-2m, finishedAt: now-1m}}
  - &event
    apiVersion: v1
    kind: Event
    metadata: {namespace: shop, name: db-0.1}
    involvedObject: {apiVersion: v1, kind: Pod, name: db-0, fieldPath: "spec.containers{db}"}
    type: Warning
    reason: Unhealthy
    message: "Liveness probe failed: connection refused"
    count: 6
    lastTimestamp: now-2m
steps:
  - findings: [replicas-short/crash-loop StatefulSet shop/db recent]
    neverSays: [liveness]
  - name: three failures for each restart are kills, whatever the exit code
    patch: [{<<: *event, count: 18}]
    findings: &killed [replicas-short/probe StatefulSet shop/db recent]
    says: [GET /live on port 80]
    neverSays: [hunter2]
  - name: the cause stays when the Event expires
    delete: [*event]
    findings: *killed
