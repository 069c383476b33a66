# The same findings with the same dates, and what the pods' own status and spec can tell.
recorded: [liveness-obeyed, hook-fails, volume-without-map, evicted-quietly]
withoutEvents: true
objects: [{apiVersion: v1, kind: Node, metadata: {name: node1}}, {apiVersion: v1, kind: Node, metadata: {name: node2}}]
steps:
  - at: now+200s
    findings:
      - replicas-short/crash-loop Deployment failing/liveness-obeyed recent
      - replicas-short/crash-loop Deployment failing/hook-fails recent
      - replicas-short/evicted Deployment failing/evicted-quietly recent
      - replicas-short/not-ready Deployment failing/volume-without-map recent
    since: {liveness-obeyed: now+1s, volume-without-map: now+0s}
    says:
      - may be stopping it, for failing its liveness probe (a connection to port 9000)
      - may be stopping it, for failing its postStart hook
      - cannot start without ConfigMap tuning
      - kubectl events -n failing
