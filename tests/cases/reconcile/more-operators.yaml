templates:
  - &meta {namespace: ops, creationTimestamp: now-9d}
  - &unhealthy {conditions: [{type: Healthy, status: "False", reason: UnhealthyPackageRevision}]}
objects:
  - {apiVersion: velero.io/v1, kind: BackupStorageLocation, metadata: {<<: *meta, name: s3}, status: {phase: Unavailable, message: no such bucket}}
  - {apiVersion: velero.io/v1, kind: BackupStorageLocation, metadata: {<<: *meta, name: gcs}, status: {phase: Available}}
  - {apiVersion: velero.io/v1, kind: Backup, metadata: {<<: *meta, name: nightly-1}, status: {phase: PartiallyFailed, errors: 2}}
  - {apiVersion: velero.io/v1, kind: Backup, metadata: {<<: *meta, name: nightly-2}, status: {phase: InProgress}}
  - {apiVersion: velero.io/v1, kind: Schedule, metadata: {<<: *meta, name: weekly}, status: {phase: FailedValidation, validationErrors: [invalid schedule]}}
  - {apiVersion: pkg.crossplane.io/v1, kind: ProviderRevision, metadata: {name: aws-1, creationTimestamp: now-9d}, spec: {desiredState: Inactive}, status: *unhealthy}
  - {apiVersion: pkg.crossplane.io/v1, kind: ProviderRevision, metadata: {name: aws-2, creationTimestamp: now-2d}, spec: {desiredState: Active}, status: *unhealthy}
  - apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: {<<: *meta, name: web}
    status: {parents: [{conditions: [{type: Accepted, status: "False", reason: NoMatchingListenerHostname}]}]}
  - apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {namespace: ops, name: new, creationTimestamp: now-1m}
    status: {conditions: [{type: Accepted, status: Unknown, reason: Pending, lastTransitionTime: "1970-01-01T00:00:00Z"}]}
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineSet
    metadata: {<<: *meta, name: workers}
    status: {conditions: [{type: MachinesReady, status: "True"}, {type: ScalingUp, status: "False", reason: NotScalingUp}, {type: Paused, status: "False"}]}
  - {apiVersion: gloo.solo.io/v1, kind: Upstream, metadata: {<<: *meta, name: bad}, status: {statuses: {gloo: {state: 2, reason: no such port}}}}
  - {apiVersion: gloo.solo.io/v1, kind: Upstream, metadata: {<<: *meta, name: good}, status: {state: 1}}
steps:
  - name: each is read as its operator means it
    findings:
      - reconcile-failing/failed BackupStorageLocation ops/s3
      - reconcile-failing/run-failed Backup ops/nightly-1 info
      - reconcile-failing/failed Schedule ops/weekly
      - reconcile-failing/failed ProviderRevision aws-2
      - reconcile-failing/failed HTTPRoute ops/web
      - reconcile-failing/not-ready Gateway ops/new recent
      - reconcile-failing/failed Upstream ops/bad
    says: [no such bucket, invalid schedule, parents.Accepted=False, no such port]
