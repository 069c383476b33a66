# Which pods Karpenter waits for, as it removes a node.
templates:
  - &node {apiVersion: v1, kind: Node, metadata: {name: spot}}
  - &removing {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule, timeAdded: now-2h}]}
  - &pod {apiVersion: v1, kind: Pod, metadata: {namespace: ops, name: agent-x}}
objects:
  - {<<: *node, spec: *removing}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: ops, name: agent}}
  - <<: *pod
    metadata: {namespace: ops, name: agent-x, labels: {app: agent}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]}
    spec: {nodeName: spot}
    status: {phase: Running, startTime: now-3h, conditions: [{type: Ready, status: "True", lastTransitionTime: now-3h}]}
steps:
  - name: a pod that nothing protects is silent
    findings: []
  - name: it waits for a DaemonSet's pod too
    patch: [{<<: *pod, metadata: {namespace: ops, name: agent-x, annotations: {karpenter.sh/do-not-disrupt: "true"}}}]
    findings: [drain-blocked/do-not-disrupt Node spot]
  - name: a duration runs from the pod's start
    patch: [{<<: *pod, metadata: {namespace: ops, name: agent-x, annotations: {karpenter.sh/do-not-disrupt: 3h30m}}}]
    findings: [drain-blocked/do-not-disrupt Node spot]
  - name: and then ends
    at: now+31m
    findings: []
  - name: it holds while the pod has not started
    patch: [{<<: *pod, status: {startTime: null}}]
    findings: [drain-blocked/do-not-disrupt Node spot]
  - name: any other value is no annotation
    patch: [{<<: *pod, metadata: {namespace: ops, name: agent-x, annotations: {karpenter.sh/do-not-disrupt: 2d}}}]
    findings: []
  - name: a budget holds a DaemonSet's pod
    put:
      - apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {namespace: ops, name: agent, annotations: {kubegap/mute: "pdb-never-allows,pdb-exhausted"}}
        spec: {minAvailable: 1, selector: {matchLabels: {app: agent}}}
        status: {observedGeneration: 1, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1, conditions: [{type: DisruptionAllowed, status: "False", lastTransitionTime: now-1d}]}
    findings: ["drain-blocked/pdb Node spot[ops/agent]"]
  - name: a pod that tolerates the taint is never evicted, so nothing waits
    patch: [{<<: *pod, metadata: {namespace: ops, name: agent-x, annotations: {karpenter.sh/do-not-disrupt: "true"}}, spec: {tolerations: [{operator: Exists}]}}]
    findings: []
