# Argo Rollouts. A release may run two full sets of pods for as long as its steps say.
name: argo-rollouts
resources:
  - group: argoproj.io
    kind: Rollout
    plural: rollouts
    let:
      # It is a string, and a hash before Argo Rollouts 0.10.
      observed: string(self.?status.?observedGeneration.orValue(''))
    replicas:
      observedGeneration: "observed.matches('^[0-9]{1,8}$') ? int(observed) : null"
      error: self.status.?conditions.orValue([]).filter(c, c.type == 'InvalidSpec' && c.status == 'True')[?0]
      components:
        - desired: self.?spec.?replicas.orValue(1)
          current: self.status.?replicas.orValue(0)
          ready: self.status.?readyReplicas.orValue(0)
          allowSurplus: true
    scaling:
      replicas: self.?spec.?replicas
      # The Deployment that lends its template is left at zero.
      target:
        apiVersion: self.?spec.?workloadRef.?apiVersion
        kind: self.?spec.?workloadRef.?kind
        name: self.?spec.?workloadRef.?name
      managers: [rollouts-controller, argo-rollouts]
      parksAt: "[0]"
      inCharge: self.?spec.?workloadRef.?scaleDown.orValue('') == 'progressively'
    pods:
      labels: self.?spec.?template.?metadata.?labels.or(self.?spec.?selector.?matchLabels)
      count: self.?spec.?replicas.orValue(1)
