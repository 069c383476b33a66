# Flux. It follows the conventions, but repeats the failure of a source, or of a workload whose health it checks.
name: flux
resources:
  - group: kustomize.toolkit.fluxcd.io
    kind: Kustomization
    plural: kustomizations
    let:
      reason: &reason self.?status.?conditions.orValue([]).filter(c, c.type == 'Ready')[?0].?reason.orValue('')
    reconcile:
      # An entry of the inventory is NAMESPACE_NAME_GROUP_KIND.
      mirrors: >-
        reason == 'ArtifactFailed' ?
          [{'group': 'source.toolkit.fluxcd.io', 'kind': self.?spec.?sourceRef.?kind.orValue(''),
            'name': self.?spec.?sourceRef.?name.orValue(''), 'namespace': self.?spec.?sourceRef.?namespace.orValue('')}] :
        reason == 'HealthCheckFailed' ?
          self.status.?inventory.?entries.orValue([]).map(e, e.id.split('_'))
            .filter(id, size(id) == 4 && !(id[2] in ['', 'rbac.authorization.k8s.io', 'apiextensions.k8s.io', 'policy']))
            .map(id, {'namespace': id[0], 'name': id[1], 'group': id[2], 'kind': id[3]}) :
        []

  - group: helm.toolkit.fluxcd.io
    kind: HelmRelease
    plural: helmreleases
    let:
      reason: *reason
      chart: self.?status.?helmChart.orValue('').split('/')
    reconcile:
      mirrors: >-
        !(reason in ['SourceNotReady', 'ArtifactFailed']) ? [] :
        size(chart) == 2 ?
          [{'group': 'source.toolkit.fluxcd.io', 'kind': 'HelmChart', 'namespace': chart[0], 'name': chart[1]}] :
          [{'group': 'source.toolkit.fluxcd.io', 'kind': self.?spec.?chartRef.?kind.orValue(''),
            'name': self.?spec.?chartRef.?name.orValue(''), 'namespace': self.?spec.?chartRef.?namespace.orValue('')}]

  - group: source.toolkit.fluxcd.io
    kind: HelmChart
    plural: helmcharts
    reconcile:
      mirrors: >-
        {'group': 'source.toolkit.fluxcd.io', 'kind': self.?spec.?sourceRef.?kind.orValue(''),
         'name': self.?spec.?sourceRef.?name.orValue('')}

  - {group: source.toolkit.fluxcd.io, kind: Bucket, plural: buckets}
  - {group: source.toolkit.fluxcd.io, kind: GitRepository, plural: gitrepositories}
  - {group: source.toolkit.fluxcd.io, kind: HelmRepository, plural: helmrepositories}
  - {group: source.toolkit.fluxcd.io, kind: OCIRepository, plural: ocirepositories}
  - {group: image.toolkit.fluxcd.io, kind: ImagePolicy, plural: imagepolicies}
  - {group: image.toolkit.fluxcd.io, kind: ImageRepository, plural: imagerepositories}
  - {group: image.toolkit.fluxcd.io, kind: ImageUpdateAutomation, plural: imageupdateautomations}
