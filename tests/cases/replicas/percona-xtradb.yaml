templates:
  - &cluster {apiVersion: pxc.percona.com/v1, kind: PerconaXtraDBCluster, metadata: {namespace: db, name: c1}}
objects:
  - <<: *cluster
    metadata: {namespace: db, name: c1, creationTimestamp: now-9d, generation: 1}
    spec: {crVersion: 1.14.0, pxc: {size: 3}, haproxy: {enabled: true, size: 2}, proxysql: {enabled: false, size: 3}}
    status: {state: ready, observedGeneration: 1, size: 5, ready: 5, pxc: {size: 3, ready: 3}, haproxy: {size: 2, ready: 2}, proxysql: {}}
steps:
  - name: healthy
    findings: []
    metrics: {kubegap_replicas_gap c1 component=pxc: 0, kubegap_replicas_gap c1 component=proxysql: null}
  - patch: [{<<: *cluster, spec: {pxc: {size: 2}, unsafeFlags: {pxcSize: true}}}]
  - name: below 1.15 a size is clamped, and only the old flag counts
    at: now+20m
    findings: ["replicas-ignored/unsafe-size PerconaXtraDBCluster db/c1[pxc]"]
    says: ["Set spec.pxc.size to 3 or 5", "spec.allowUnsafeConfigurations: true"]
    metrics: {kubegap_replicas_gap c1 component=pxc: -1}
  - name: from 1.15 it is an error, which also holds the observed generation back
    at: now+20m
    patch:
      - <<: *cluster
        metadata: {namespace: db, name: c1, generation: 2}
        spec: {crVersion: 1.15.0, pxc: {size: 3}, haproxy: {size: 1}}
        status: {state: error, message: ["Error: check safe defaults"]}
  - at: now+40m
    findings: ["replicas-ignored/unsafe-size PerconaXtraDBCluster db/c1[haproxy]"]
    says: ["spec.unsafeFlags.proxySize: true"]
  - name: with the flag set, what is left is the operator's error
    at: now+40m
    patch: [{<<: *cluster, spec: {unsafeFlags: {proxySize: true}}}]
    findings: ["replicas-ignored/operator-error PerconaXtraDBCluster db/c1[haproxy]"]
    says: ['reports: "Error: check safe defaults']
  - name: paused
    at: now+40m
    patch: [{<<: *cluster, spec: {pause: true}, status: {state: paused, observedGeneration: 2, pxc: null, haproxy: null}}]
    findings: []
    metrics: {kubegap_replicas_gap c1 component=pxc: 0}
