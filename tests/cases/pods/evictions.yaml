# Each one's only pod is evicted every minute. The StatefulSet deletes its ended pods, so only a watch sees them.
recorded: [evicted-loudly, evicted-set]
objects: [{apiVersion: v1, kind: Node, metadata: {name: node1}}, {apiVersion: v1, kind: Node, metadata: {name: node2}}]
steps:
  - name: twice is not yet again and again
    at: now+140s
    findings: []
  - name: three times is, although the counts look well
    at: now+200s
    findings: &both
      - replicas-short/evicted Deployment failing/evicted-loudly recent
      - replicas-short/evicted StatefulSet failing/evicted-set recent
    says: [emptyDir volume files outgrows its limit of 2Mi, kubectl edit statefulset/evicted-set -n failing]
    metrics: {kubegap_replicas_gap evicted-loudly: 0}
  - name: the date stays that of the first pod
    at: now+8m
    findings: *both
    since: {evicted-set: now+0s}
  - name: it is over when a pod outlives the others, whatever they have left behind
    at: now+20m
    findings: []
