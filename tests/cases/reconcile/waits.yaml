# An error alerts after 15 minutes, and a bare "not ready" after an hour.
templates:
  - &db {apiVersion: db.test/v1, kind: Database, metadata: {namespace: shop, name: orders}}
objects:
  - <<: *db
    metadata: {namespace: shop, name: orders, uid: orders, generation: 1, creationTimestamp: now-40m}
    status: {conditions: [{type: Ready, status: "False", reason: Creating, lastTransitionTime: now-40m}]}
steps:
  - name: a database that takes 40 minutes to create is only recent
    findings: [reconcile-failing/not-ready Database shop/orders recent]
  - name: after an hour it is not
    at: now+21m
    findings: [reconcile-failing/not-ready Database shop/orders]
  - name: an error has its own wait, though the condition's time has not moved
    at: now+22m
    patch: [{<<: *db, status: {conditions: [{type: Ready, status: "False", reason: QuotaExceeded, lastTransitionTime: now-40m}]}}]
    findings: [reconcile-failing/failed Database shop/orders recent]
    since: {orders: now+22m}
  - name: once it is ready it has no finding and no series
    at: now+30m
    patch: [{<<: *db, status: {conditions: [{type: Ready, status: "True", lastTransitionTime: now+30m}]}}]
    findings: []
    metrics: {kubegap_problem_since_timestamp_seconds orders: null}
  - name: one failed poll is only recent
    at: now+41m
    patch:
      - <<: *db
        status:
          conditions:
            - &ready {type: Ready, status: "True", lastTransitionTime: now+30m}
            - &poll {type: Synced, status: "False", reason: ReconcileError, message: access denied, lastTransitionTime: now+40m}
    findings: [reconcile-failing/failed Database shop/orders recent]
  - name: a retry that is under way does not end the failure
    at: now+50m
    patch: [{<<: *db, status: {conditions: [{type: Ready, status: Unknown, reason: Progressing, lastTransitionTime: now+50m}]}}]
    findings: [reconcile-failing/failed Database shop/orders recent]
  - name: nor does a new time on the condition start the wait again
    at: now+56m
    patch: [{<<: *db, status: {conditions: [*ready, {<<: *poll, lastTransitionTime: now+55m}]}}]
    findings: [reconcile-failing/failed Database shop/orders]
    since: {orders: now+40m}
    says: ["Synced=False (ReconcileError): access denied"]
  - name: without its kind there is no verdict
    at: now+56m
    coverage: {Database: stale}
    findings: []
  - name: its deletion is not this check's to report
    at: now+57m
    coverage: {Database: live}
    patch: [{<<: *db, metadata: {namespace: shop, name: orders, deletionTimestamp: now+57m, finalizers: [db.test/keep]}}]
    findings: [deletion-stuck/finalizer Database shop/orders recent]
