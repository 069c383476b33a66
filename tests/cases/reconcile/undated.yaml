# A phase has no time of its own.
templates:
  - &queue {apiVersion: mq.test/v1, kind: Queue, status: {phase: Failed, message: no broker}}
objects:
  - {<<: *queue, metadata: {namespace: shop, name: new, creationTimestamp: now-2m}}
  - {<<: *queue, metadata: {namespace: shop, name: old, creationTimestamp: now-2d}}
  - <<: *queue
    metadata:
      namespace: shop
      name: just-written
      creationTimestamp: now-2d
      managedFields: [{manager: operator, subresource: status, time: now-1m}]
  - {<<: *queue, metadata: {namespace: shop, name: manifest}}
steps:
  - name: it is recent if the object or its status is, and a manifest's status means nothing
    findings:
      - reconcile-failing/failed Queue shop/new recent
      - reconcile-failing/failed Queue shop/old
      - reconcile-failing/failed Queue shop/just-written recent
    since: {shop/old: null}
    says: ["phase=Failed: no broker"]
