# A pod with a nodeName that does not fit: the kubelet rejects several in a second.
recorded: [rejected]
objects: [{apiVersion: v1, kind: Node, metadata: {name: node1}}, {apiVersion: v1, kind: Node, metadata: {name: node2}}]
steps:
  - at: now+2s
    findings: [replicas-short/evicted Deployment failing/rejected recent]
    since: {rejected: now+0s}
    says: ["Node node1 keeps rejecting its pods, since it has too little cpu", removing nodeName]
  - name: scaled to zero, it asks for nothing
    at: now+30s
    findings: []
