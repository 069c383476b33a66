# A pod that has run for a month has restarts of every age.
templates:
  - &ready [{type: Ready, status: "True", lastTransitionTime: now-20s}]
  - &pod
    apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: db-0
      creationTimestamp: now-30d
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
  - &db {name: db, ready: true, restartCount: 200, state: {running: {startedAt: now-20s}}}
objects:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: db, creationTimestamp: now-30d}
    spec: {replicas: 1}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}
steps:
  - name: a crash every few hours is no loop
    put:
      - <<: *pod
        status:
          conditions: *ready
          containerStatuses: [{<<: *db, lastState: {terminated: {exitCode: 1, startedAt: now-3h, finishedAt: now-21s}}}]
    findings: []
  - name: nor is one false start after it
    patch:
      - <<: *pod
        status: {containerStatuses: [{<<: *db, lastState: {terminated: {exitCode: 1, startedAt: now-40s, finishedAt: now-33s}}}]}
    findings: []
  - name: a pause of 80 s follows the fifth short run in a row, and what had worked is now out
    patch:
      - <<: *pod
        status: {containerStatuses: [{<<: *db, lastState: {terminated: {exitCode: 1, startedAt: now-340s, finishedAt: now-100s}}}]}
    findings: [replicas-short/crash-loop StatefulSet shop/db critical]
    since: {db: now-1130s}
  - name: twice as long as its last run is not clearly longer
    at: now+8m
    findings: [replicas-short/crash-loop StatefulSet shop/db critical]
  - name: ten minutes always are
    at: now+10m
    findings: []
  - name: one crash of another container does not hide a loop
    at: now+1m
    patch:
      - <<: *pod
        status:
          conditions: [{type: Ready, status: "False", lastTransitionTime: now+1m}]
          containerStatuses:
            - {<<: *db, lastState: {terminated: {exitCode: 1, startedAt: now-340s, finishedAt: now-100s}}}
            - {name: backup, restartCount: 0, state: {terminated: {exitCode: 3, startedAt: now, finishedAt: now+1m}}}
    findings: [replicas-short/crash-loop StatefulSet shop/db critical]
    says: [Container db of pod db-0]
