# Deletions that an object's own words explain, and an owner that only waits for its child.
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: infra, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: infra}}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: networks.example.org}
    spec: {group: example.org, scope: Namespaced, names: {kind: Network, plural: networks}, versions: [{name: v1, served: true, storage: true}]}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: subnets.example.org}
    spec: {group: example.org, scope: Namespaced, names: {kind: Subnet, plural: subnets}, versions: [{name: v1, served: true, storage: true}]}
  - apiVersion: example.org/v1
    kind: Network
    metadata:
      {namespace: infra, name: edge, creationTimestamp: now-9d, deletionTimestamp: now-5h, finalizers: [example.org/network]}
  - apiVersion: example.org/v1
    kind: Subnet
    metadata:
      {namespace: infra, name: edge-a, creationTimestamp: now-9d, deletionTimestamp: now-5h, finalizers: [example.org/subnet],
       ownerReferences: [{apiVersion: example.org/v1, kind: Network, name: edge, controller: true}]}
steps:
  - name: an owner waits for a child that another finalizer holds
    findings: [deletion-stuck/dependents Network infra/edge, deletion-stuck/finalizer Subnet infra/edge-a]
    problems: [deletion-stuck/finalizer Subnet infra/edge-a warning x2]
    chains: {Network: [Network infra/edge, Subnet infra/edge-a]}
    says: [restore the operator]
  - name: the child's condition is quoted, and its controller is not taken for gone
    patch:
      - apiVersion: example.org/v1
        kind: Subnet
        metadata: {namespace: infra, name: edge-a}
        status: {conditions: [{type: Synced, status: "False", reason: ReconcileError, message: "3 addresses are in use"}]}
    problems: [deletion-stuck/finalizer Subnet infra/edge-a warning x2]
    says: [3 addresses are in use]
    neverSays: [restore the operator]
    leadsWith: Clear what its controller reports
  - name: an owner with an error of its own has a problem of its own
    patch:
      - apiVersion: example.org/v1
        kind: Network
        metadata: {namespace: infra, name: edge}
        status: {conditions: [{type: DeletionError, status: "True", message: the account is locked}]}
    problems:
      - deletion-stuck/finalizer Subnet infra/edge-a warning x1
      - deletion-stuck/finalizer Network infra/edge warning x1
    says: [the account is locked]
  - name: a pod's Job cannot run again once it is gone
    delete: [{apiVersion: example.org/v1, kind: Network, metadata: {namespace: infra, name: edge}}, {apiVersion: example.org/v1, kind: Subnet, metadata: {namespace: infra, name: edge-a}}]
    put:
      - apiVersion: v1
        kind: Pod
        metadata:
          namespace: infra
          name: report-1
          deletionTimestamp: now-5h
          finalizers: [batch.kubernetes.io/job-tracking]
          ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report, controller: true}]
        status: {phase: Succeeded}
    says: [the Job that would count the pod is gone]
    neverSays: [runs the work again]
