templates:
  - &cluster {apiVersion: ps.percona.com/v1alpha1, kind: PerconaServerMySQL, metadata: {namespace: db, name: c1}}
  - &haproxy {apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: db, name: c1-haproxy}}
objects:
  - <<: *cluster
    metadata: {namespace: db, name: c1, uid: c1, creationTimestamp: now-30d}
    spec:
      crVersion: 0.6.0
      allowUnsafeConfigurations: false
      mysql: {clusterType: group-replication, size: 3}
      proxy: {haproxy: {enabled: true, size: 2}, router: {enabled: false, size: 3}}
      orchestrator: {enabled: false, size: 3}
    status: {state: ready, mysql: {size: 3, ready: 3}, haproxy: {size: 2, ready: 2}, router: {}, orchestrator: {}}
  - <<: *haproxy
    metadata:
      namespace: db
      name: c1-haproxy
      creationTimestamp: now-30d
      ownerReferences: [{apiVersion: ps.percona.com/v1alpha1, kind: PerconaServerMySQL, name: c1, uid: c1, controller: true}]
    spec: {replicas: 2}
    status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}
steps:
  - name: disabled components have no gap, whatever their size
    findings: []
    metrics:
      kubegap_replicas_gap c1 component=haproxy: 0
      kubegap_replicas_gap c1 component=router: null
      kubegap_replicas_gap c1 component=orchestrator: null
  - name: the operator is given time to apply a size
    patch: [{<<: *cluster, spec: {proxy: {haproxy: {size: 1}}}}]
    findings: ["replicas-ignored/unsafe-size PerconaServerMySQL db/c1[haproxy] recent"]
  - name: 0.6 clamps HAProxy to 2
    at: now+20m
    findings: ["replicas-ignored/unsafe-size PerconaServerMySQL db/c1[haproxy]"]
    since: {haproxy: now}
    says: ["asks for 1 replica, and the operator applies 2", "spec.allowUnsafeConfigurations: true", "single proxy"]
    metrics:
      kubegap_replicas_desired c1 component=haproxy: 1
      kubegap_replicas_current c1 component=haproxy: 2
      kubegap_replicas_gap c1 component=haproxy: -1
      kubegap_replicas_gap c1-haproxy: 0
  - name: 0.8 has a flag for each limit, and reports an error that also holds up MySQL
    at: now+20m
    patch:
      - <<: *cluster
        spec: {crVersion: 0.8.0, allowUnsafeConfigurations: null, mysql: {size: 5}}
        status:
          state: error
          conditions: [{type: error, status: "True", reason: ErrorReconcile, message: too few, lastTransitionTime: now}]
  - name: which is one problem
    at: now+1h
    findings:
      - replicas-ignored/unsafe-size PerconaServerMySQL db/c1[haproxy]
      - replicas-ignored/operator-error PerconaServerMySQL db/c1[mysql]
      - reconcile-failing/failed PerconaServerMySQL db/c1
    problems: ["replicas-ignored/unsafe-size PerconaServerMySQL db/c1[haproxy] warning x1"]
    says: ["spec.unsafeFlags.proxySize: true", 'reports: "too few']
    neverSays: ["spec.allowUnsafeConfigurations"]
  - name: the flag is set and the sizes are applied
    at: now+1h
    patch:
      - <<: *cluster
        spec: {unsafeFlags: {proxySize: true}}
        status: {state: ready, mysql: {size: 5, ready: 5}, haproxy: {size: 1, ready: 1}}
      - {<<: *haproxy, spec: {replicas: 1}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1}}
    findings: []
  - name: from 1.0 the status repeats the spec, so only the StatefulSet shows what is applied
    at: now+1h
    patch:
      - <<: *cluster
        apiVersion: ps.percona.com/v1
        spec: {crVersion: 1.0.0, proxy: {haproxy: {size: 3}}}
        status: {haproxy: {size: 3}}
    findings: ["replicas-ignored/unexplained PerconaServerMySQL db/c1[haproxy] recent"]
    metrics: {kubegap_replicas_gap c1 component=haproxy: 2}
  - name: a paused cluster asks for nothing
    at: now+2h
    patch:
      - {<<: *cluster, spec: {pause: true}, status: {state: paused, mysql: {ready: null}, haproxy: {ready: null}}}
      - {<<: *haproxy, spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, readyReplicas: 0}}
    findings: []
    metrics: {kubegap_replicas_gap c1 component=mysql: 0}
