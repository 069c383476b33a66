templates:
  - &cluster {apiVersion: psmdb.percona.com/v1, kind: PerconaServerMongoDB, metadata: {namespace: db, name: c1}}
objects:
  - <<: *cluster
    metadata: {namespace: db, name: c1, creationTimestamp: now-9d}
    spec:
      crVersion: 1.15.0
      replsets:
        - {name: rs0, size: 3, arbiter: {enabled: false, size: 1}, nonvoting: {enabled: true, size: 2}}
      sharding: {enabled: false, configsvrReplSet: {size: 3}, mongos: {size: 1}}
    status: {state: ready, replsets: {rs0: {size: 5, ready: 5}}}
steps:
  - name: enabled members add up, and disabled components have no gap
    findings: []
    metrics:
      kubegap_replicas_desired c1 component=rs0: 5
      kubegap_replicas_gap c1 component=rs0: 0
      kubegap_replicas_gap c1 component=cfg: null
      kubegap_replicas_gap c1 component=mongos: null
  - patch: [{<<: *cluster, spec: {replsets: [{name: rs0, size: 2}]}, status: {replsets: {rs0: {size: 3, ready: 3}}}}]
  - name: a replica set asks for 2 and gets 3
    at: now+20m
    findings: ["replicas-ignored/unsafe-size PerconaServerMongoDB db/c1[rs0]"]
    says: ["asks for 2 replicas, and the operator applies 3", "spec.allowUnsafeConfigurations: true", "no primary"]
  - name: from 1.16 the limit has a flag of its own
    at: now+20m
    patch: [{<<: *cluster, spec: {crVersion: 1.16.0}}]
    findings: ["replicas-ignored/unsafe-size PerconaServerMongoDB db/c1[rs0]"]
    says: ["spec.unsafeFlags.replsetSize: true"]
  - name: sharding is turned on with one router
    at: now+20m
    patch:
      - <<: *cluster
        spec: {crVersion: 1.15.0, replsets: [{name: rs0, size: 3}], sharding: {enabled: true}}
        status: {replsets: {cfg: {size: 3, ready: 3}}, mongos: {size: 2, ready: 2}}
  - name: which is raised to two
    at: now+40m
    findings: ["replicas-ignored/unsafe-size PerconaServerMongoDB db/c1[mongos]"]
    metrics: {kubegap_replicas_gap c1 component=cfg: 0, kubegap_replicas_gap c1 component=mongos: -1}
  - name: a paused cluster is silent
    at: now+40m
    patch: [{<<: *cluster, spec: {pause: true}, status: {state: paused, replsets: null, mongos: null}}]
    findings: []
    metrics: {kubegap_replicas_gap c1 component=rs0: 0}
