# Two namespaces hold objects that the API server cannot convert.
objects:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: leases.example.org}
    spec: {group: example.org, scope: Namespaced, names: {kind: Lease, plural: leases}, versions: [{name: v1, served: true, storage: true}]}
  - apiVersion: v1
    kind: Namespace
    metadata: {name: blue, creationTimestamp: now-30d, deletionTimestamp: now-3h}
    spec: {finalizers: [kubernetes]}
    status:
      conditions:
        - type: NamespaceDeletionContentFailure
          status: "True"
          message: >-
            Failed to delete all resource types, 1 remaining: conversion webhook for example.org/v1alpha1, Kind=Lease
            failed: Post "https://convert.leasing.svc:443/convert?timeout=30s": service "convert" not found
  - apiVersion: v1
    kind: Namespace
    metadata: {name: green, creationTimestamp: now-30d, deletionTimestamp: now-3h}
    spec: {finalizers: [kubernetes]}
    status:
      conditions:
        - type: NamespaceDeletionContentFailure
          status: "True"
          message: >-
            Failed to delete all resource types, 1 remaining: conversion webhook for example.org/v1alpha1, Kind=Lease
            failed: Post "https://convert.leasing.svc:443/convert?timeout=30s": service "convert" not found
steps:
  - name: the definition is the root of both
    findings: [deletion-stuck/content Namespace blue, deletion-stuck/content Namespace green]
    problems: [deletion-stuck/content CustomResourceDefinition leases.example.org warning x2]
    leadsWith: Restore the Service that spec.conversion names
