# KEDA keeps an HPA for each ScaledObject, and itself moves the target between zero and the HPA's range.
name: keda
resources:
  - group: keda.sh
    kind: ScaledObject
    plural: scaledobjects
    let:
      annotations: self.metadata.?annotations.orValue({})
      # A count pauses whatever the switch says. The switch is on unless Go reads it as false.
      paused: >-
        'autoscaling.keda.sh/paused-replicas' in annotations ||
        !(annotations[?'autoscaling.keda.sh/paused'].orValue('false') in ['0', 'f', 'F', 'false', 'False', 'FALSE'])
      customName: self.spec.?advanced.?horizontalPodAutoscalerConfig.?name.orValue('')
      notReady: self.?status.?conditions.orValue([]).filter(c, c.type == 'Ready' && c.status == 'False')
    scaling:
      target:
        apiVersion: self.spec.?scaleTargetRef.?apiVersion
        kind: self.spec.?scaleTargetRef.?kind
        name: self.spec.?scaleTargetRef.?name
      # It sets no field manager, so it writes under the name of its binary.
      managers: [keda, keda-operator]
      parksAt: "[0, self.spec.?idleReplicaCount.orValue(0), self.spec.?fallback.?replicas.orValue(0)]"
      inCharge: paused
      autoscaler:
        # KEDA deletes the HPA for a pause.
        when: "!paused"
        name: "customName == '' ? 'keda-hpa-' + self.metadata.name : customName"
        minReplicas: math.greatest(self.spec.?minReplicaCount.orValue(1), 1)
        maxReplicas: self.spec.?maxReplicaCount.orValue(100)
        labels:
          from: self.metadata.?labels
          # KEDA's own, the deploy tools' bookkeeping, and those that the ScaledObject excludes, which KEDA does not trim.
          except: >-
            ['app.kubernetes.io/name', 'app.kubernetes.io/version', 'app.kubernetes.io/part-of',
             'app.kubernetes.io/managed-by', 'scaledobject.keda.sh/name',
             'app.kubernetes.io/instance', 'applyset.kubernetes.io/*', 'helm.sh/*', 'chart', 'heritage',
             'argocd.argoproj.io/*', 'kustomize.toolkit.fluxcd.io/*', 'helm.toolkit.fluxcd.io/*'] +
            annotations[?'scaledobject.keda.sh/hpa-excluded-labels'].orValue('').split(',').filter(k, !k.endsWith('*'))
        annotations:
          from: annotations
          # These speak to KEDA, to kubegap or to a deploy tool, and mean nothing on the HPA.
          except: >-
            ['autoscaling.keda.sh/*', 'scaledobject.keda.sh/*', 'validations.keda.sh/*', 'kubegap/*',
             'autoscaling.alpha.kubernetes.io/*', 'kubectl.kubernetes.io/*', 'kubernetes.io/change-cause',
             'helm.sh/*', 'meta.helm.sh/*', 'argocd.argoproj.io/*', 'kustomize.toolkit.fluxcd.io/*',
             'helm.toolkit.fluxcd.io/*', 'reconcile.fluxcd.io/*']
        error: "size(notReady) > 0 ? notReady[0].?message.orValue('') : ''"
    reconcile:
      # Its Paused condition is also true while only one direction is held, and the triggers then still matter.
      replace: true
      ignore: paused
      # A trigger that has failed for long enough falls back to a fixed count, and Ready may stay true.
      failed: >-
        self.status.?conditions.orValue([]).filter(c,
          (c.type == 'Ready' && (c.status == 'False' || c.?reason.orValue('') == 'PartialTriggerError')) ||
          (c.type == 'Fallback' && c.status == 'True'))[?0]

  - {group: keda.sh, kind: ScaledJob, plural: scaledjobs}
