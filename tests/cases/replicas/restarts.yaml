templates:
  - &db {apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: shop, name: db}}
  - &pod
    apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: db-0
      creationTimestamp: now-30d
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
  - &longest {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=db}}
objects:
  - <<: *db
    metadata: {namespace: shop, name: db, creationTimestamp: now-30d}
    spec: {replicas: 1}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1}
steps:
  - name: an init container that runs again after a reboot is no crash loop
    relist: true
    put:
      - <<: *pod
        status:
          phase: Running
          conditions: [{type: Ready, status: "False", lastTransitionTime: now-1m}]
          initContainerStatuses:
            - name: init
              restartCount: 1
              state: {running: {startedAt: now-30s}}
              lastState: {terminated: {reason: Completed, startedAt: now-29d, finishedAt: now-29d}}
    findings: [replicas-short/init StatefulSet shop/db critical recent]
  - name: the restarts of a long life do not age a new crash loop
    relist: true
    put:
      - <<: *pod
        status:
          phase: Running
          conditions: [{type: Ready, status: "False", lastTransitionTime: now-6m}]
          containerStatuses:
            - {name: db, restartCount: 30, state: *longest, lastState: {terminated: {startedAt: now-20s, finishedAt: now-10s}}}
    findings: [replicas-short/crash-loop StatefulSet shop/db critical recent]
    since: {db: now-6m}
  - name: nor once it is ready for a moment before each crash
    at: now+5m
    patch:
      - <<: *pod
        status:
          conditions: [{type: Ready, status: "False", lastTransitionTime: now+5m}]
          containerStatuses:
            - {name: db, restartCount: 31, state: *longest, lastState: {terminated: {startedAt: now+290s, finishedAt: now+5m}}}
    findings: [replicas-short/crash-loop StatefulSet shop/db critical recent]
    since: {db: now-6m}
  - name: one crash after a good day is not that loop again
    at: now+1d
    patch:
      - <<: *pod
        status:
          conditions: [{type: Ready, status: "False", lastTransitionTime: now+1d}]
          containerStatuses:
            - name: db
              restartCount: 32
              state: {terminated: {startedAt: now+10m, finishedAt: now+1d}}
              lastState: {terminated: {startedAt: now+290s, finishedAt: now+5m}}
    findings: [replicas-short/not-ready StatefulSet shop/db critical recent]
