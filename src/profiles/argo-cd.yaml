# Argo CD. An Application has no Ready condition: it lists errors, and copies the health of what it deploys.
# Its fields are in pkg/apis/application/v1alpha1/types.go.
name: argo-cd
resources:
  - group: argoproj.io
    kind: Application
    plural: applications
    let:
      errors: self.?status.?conditions.orValue([]).filter(c, c.type.endsWith('Error'))
      health: self.?status.?health.orValue({})
      operation: self.?status.?operationState.orValue({})
      # The result of the last sync stays until the next, also after the difference has gone.
      syncFailed: >-
        operation.?phase.orValue('') in ['Failed', 'Error'] && self.?status.?sync.?status.orValue('') != 'Synced'
      degraded: health.?status.orValue('') == 'Degraded'
      progressing: health.?status.orValue('') == 'Progressing'
      isLocal: &isLocal >-
        self.?spec.?destination.?server.orValue('').startsWith('https://kubernetes.default.svc') ||
        self.?spec.?destination.?name.orValue('') == 'in-cluster'
      report: >-
        {'type': 'health', 'status': health.?status.orValue(''), 'message': health.?message.orValue(''),
         'lastTransitionTime': health.?lastTransitionTime.orValue('')}
    reconcile:
      # OutOfSync and Missing are normal where somebody syncs by hand.
      replace: true
      ignore: self.metadata.?annotations[?'argocd.argoproj.io/skip-reconcile'].orValue('') == 'true'
      failed: >-
        size(errors) > 0 ? errors[0] :
        syncFailed ? {'type': 'operationState.phase', 'status': operation.phase,
          'message': operation.?message.orValue(''), 'lastTransitionTime': operation.?finishedAt.orValue('')} :
        degraded ? report : null
      notReady: "progressing ? report : null"
      # From 3.0 the health of each resource is not stored, so any of them that has a health may be the one.
      mirrors: >-
        !isLocal || size(errors) > 0 || syncFailed || !(degraded || progressing) ? [] :
        self.status.?resources.orValue([]).filter(r,
          r.?health.?status.orValue(health.status) == health.status &&
          !(r.?group.orValue('') in ['', 'rbac.authorization.k8s.io', 'apiextensions.k8s.io', 'policy']))

  - group: argoproj.io
    kind: Application
    plural: applications
    when: "'RespectIgnoreDifferences=true' in self.?spec.?syncPolicy.?syncOptions.orValue([])"
    let:
      isLocal: *isLocal
      ignored: >-
        self.spec.?ignoreDifferences.orValue([]).filter(d,
          '/spec/replicas' in d.?jsonPointers.orValue([]) || '.spec.replicas' in d.?jqPathExpressions.orValue([]) ||
          'kube-controller-manager' in d.?managedFieldsManagers.orValue([]))
    manages:
      # A manifest lists no resources yet, so there it is all that the entry matches in the destination.
      exceptReplicasOf: >-
        !self.?status.?resources.hasValue() ?
          ignored.map(d, (d.?kind.orValue('') == '*' ? ['Deployment', 'StatefulSet'] : [d.?kind.orValue('')]).map(kind,
            {'group': d.?group.orValue('') == '*' ? 'apps' : d.?group.orValue(''), 'kind': kind,
             'name': d.?name.orValue(''),
             'namespace': d.?namespace.orValue(self.spec.?destination.?namespace.orValue(''))})).flatten() :
        !isLocal ? [] :
          self.status.resources.filter(r, r.?group.orValue('') != '' && ignored.exists(d,
            d.?group.orValue('') in ['*', r.group] && d.?kind.orValue('') in ['*', r.?kind.orValue('')] &&
            d.?name.orValue('') in ['', r.?name.orValue('')] &&
            d.?namespace.orValue('') in ['', r.?namespace.orValue('')]))

  - {group: argoproj.io, kind: ApplicationSet, plural: applicationsets}
  - {group: argoproj.io, kind: AppProject, plural: appprojects}
