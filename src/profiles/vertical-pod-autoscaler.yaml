# The VerticalPodAutoscaler. In every mode but Off, its webhook rewrites the requests of its target's new pods.
name: vertical-pod-autoscaler
resources:
  - group: autoscaling.k8s.io
    kind: VerticalPodAutoscaler
    plural: verticalpodautoscalers
    when: self.?spec.?updatePolicy.?updateMode.orValue('') != 'Off'
    manages:
      requestsOf: self.?spec.?targetRef
