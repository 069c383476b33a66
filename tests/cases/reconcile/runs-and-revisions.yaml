templates:
  - &run {apiVersion: ci.test/v1, kind: PipelineRun}
  - &ofApp [{apiVersion: a.test/v1, kind: App, name: web, uid: app, controller: true}]
  - &revision {apiVersion: a.test/v1, kind: AppRevision, status: {phase: Failed}}
objects:
  - <<: *run
    metadata: {namespace: ci, name: build-1, creationTimestamp: now-5h}
    status: {conditions: [{type: Succeeded, status: "False", reason: Failed, lastTransitionTime: now-5h}]}
  - <<: *run
    metadata: {namespace: ci, name: build-2, creationTimestamp: now-2h}
    status: {conditions: [{type: Succeeded, status: "False", reason: Failed, lastTransitionTime: now-2h}]}
  - <<: *run
    metadata: {namespace: ci, name: build-3, creationTimestamp: now-2h}
    status: {conditions: [{type: Succeeded, status: Unknown, reason: Running, lastTransitionTime: now-2h}]}
  - {apiVersion: a.test/v1, kind: App, metadata: {namespace: shop, name: web, uid: app, creationTimestamp: now-2d}}
  - {<<: *revision, metadata: {namespace: shop, name: web-1, creationTimestamp: now-2d, ownerReferences: *ofApp}}
steps:
  - name: the failed runs of one kind in a namespace are one problem, and only for information
    findings:
      - &first reconcile-failing/run-failed PipelineRun ci/build-1 info
      - &second reconcile-failing/run-failed PipelineRun ci/build-2 info
      - reconcile-failing/failed AppRevision shop/web-1
    problems:
      - reconcile-failing/run-failed PipelineRun ci/build-2 info x2
      - reconcile-failing/failed AppRevision shop/web-1 warning x1
  - name: a revision that a later one has superseded is silent
    put: [{<<: *revision, metadata: {namespace: shop, name: web-2, creationTimestamp: now-1d, ownerReferences: *ofApp}, status: {phase: Ready}}]
    findings: [*first, *second]
