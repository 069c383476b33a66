# Crossplane's packages and definitions. Managed and composite resources follow the conventions, in groups of their own.
name: crossplane
resources:
  # An inactive revision keeps the health that it last had.
  - group: pkg.crossplane.io
    kind: ProviderRevision
    plural: providerrevisions
    reconcile: &revision
      ignore: self.?spec.?desiredState.orValue('') == 'Inactive'
  - {group: pkg.crossplane.io, kind: ConfigurationRevision, plural: configurationrevisions, reconcile: *revision}
  - {group: pkg.crossplane.io, kind: FunctionRevision, plural: functionrevisions, reconcile: *revision}

  - {group: pkg.crossplane.io, kind: Provider, plural: providers}
  - {group: pkg.crossplane.io, kind: Configuration, plural: configurations}
  - {group: pkg.crossplane.io, kind: Function, plural: functions}
  - {group: apiextensions.crossplane.io, kind: CompositeResourceDefinition, plural: compositeresourcedefinitions}
