# Flux, External Secrets and Karpenter repeat the failure of an object that they only refer to.
templates:
  - &meta {namespace: shop, creationTimestamp: now-9d}
  - &failed {type: Ready, status: "False", lastTransitionTime: now-1h}
  - &secret
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    status: {conditions: [{<<: *failed, reason: SecretSyncedError}]}
  - &release {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease}
  - &kustomization {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization}
objects:
  - apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {<<: *meta, name: deploy}
    status: {conditions: [{<<: *failed, reason: GitOperationFailed}]}
  - <<: *kustomization
    metadata: {<<: *meta, name: base}
    spec: {sourceRef: {kind: GitRepository, name: deploy}}
    status: {conditions: [{<<: *failed, reason: ArtifactFailed}]}
  - apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmChart
    metadata: {<<: *meta, name: shop-cache}
    spec: {sourceRef: {kind: GitRepository, name: deploy}}
    status: {conditions: [{<<: *failed, reason: NoSourceArtifact}]}
  - {<<: *release, metadata: {<<: *meta, name: cache}, status: {helmChart: shop/shop-cache, conditions: [{<<: *failed, reason: SourceNotReady}]}}
  - {<<: *kustomization, metadata: {<<: *meta, name: apps}, status: {conditions: [{<<: *failed, reason: DependencyNotReady}]}}

  - {<<: *release, metadata: {<<: *meta, name: web}, status: {conditions: [{<<: *failed, reason: UpgradeFailed}]}}
  - <<: *kustomization
    metadata: {<<: *meta, name: releases}
    status:
      conditions: [{<<: *failed, reason: HealthCheckFailed}]
      inventory: {entries: [{id: _shop__Namespace}, {id: shop_web_helm.toolkit.fluxcd.io_HelmRelease}]}
  - {<<: *release, metadata: {<<: *meta, name: held}, spec: {suspend: true}, status: {conditions: [{<<: *failed, reason: UpgradeFailed}]}}

  - apiVersion: external-secrets.io/v1
    kind: ClusterSecretStore
    metadata: {name: vault, creationTimestamp: now-9d}
    status: {conditions: [{<<: *failed, reason: InvalidProviderConfig}]}
  - {<<: *secret, metadata: {<<: *meta, name: a}, spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}}}
  - {<<: *secret, metadata: {<<: *meta, name: b}, spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}}}
  - {<<: *secret, metadata: {<<: *meta, name: alone}, spec: {secretStoreRef: {name: vault}}}

  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: general, creationTimestamp: now-9d}
    spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}}}}
    status: {conditions: [{type: Ready, status: "True"}, {<<: *failed, type: NodeRegistrationHealthy, reason: RegistrationFailed}]}
steps:
  - name: each failure is one problem, at the object that has it
    problems:
      - reconcile-failing/failed GitRepository shop/deploy warning x4
      - reconcile-failing/failed HelmRelease shop/web warning x2
      - reconcile-failing/failed ClusterSecretStore vault warning x3
      - reconcile-failing/failed ExternalSecret shop/alone warning x1
      - reconcile-failing/failed NodePool general warning x1
  - name: none of them is left when their kinds cannot be read
    coverage: {GitRepository: stale, HelmChart: stale, HelmRelease: stale, Kustomization: stale, ClusterSecretStore: stale, ExternalSecret: stale, NodePool: stale}
    findings: []
