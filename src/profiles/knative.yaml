# Knative Serving. It scales a revision that never became ready to zero, where its Deployment looks healthy.
name: knative
resources:
  - group: serving.knative.dev
    kind: Revision
    plural: revisions
    let:
      conditions: self.?status.?conditions.orValue([])
    reconcile:
      # No route sends it traffic. If it is the latest, its Configuration reports the failure.
      ignore: self.metadata.?labels[?'serving.knative.dev/routingState'].orValue('') == 'reserve'
      # pkg/reconciler/autoscaling/kpa gives up with this reason, and Ready may stay Unknown.
      failed: >-
        conditions.exists(c, c.type == 'Ready' && c.status == 'Unknown') ?
        conditions.filter(c, c.type == 'Active' && c.?reason.orValue('') == 'TimedOut')[?0] : optional.none()

  # It is not Ready whenever it is at zero, and its revision repeats the rest.
  - group: autoscaling.internal.knative.dev
    kind: PodAutoscaler
    plural: podautoscalers
    reconcile: {replace: true}

  - {group: serving.knative.dev, kind: Configuration, plural: configurations}
  - {group: serving.knative.dev, kind: DomainMapping, plural: domainmappings}
  - {group: serving.knative.dev, kind: Route, plural: routes}
  - {group: serving.knative.dev, kind: Service, plural: services}
  - {group: eventing.knative.dev, kind: Broker, plural: brokers}
  - {group: eventing.knative.dev, kind: Trigger, plural: triggers}
