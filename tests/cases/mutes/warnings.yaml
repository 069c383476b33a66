# Settings and annotations that load and have no effect, each beside one that works.
config:
  excludeNamespaces: [pr-*, sandbx]
  annotationMutes: [pdb-selects-nothing, replicas-short]
  policies:
    - {match: {namespace: sho*}, wait: 2h}
    - {match: {namespace: dve-*}, wait: 2h}
    - {match: {labels: {tier: btach}}, severity: info}
  mutes:
    - {name: muted, labels: {tier: batch}}
    - {namespace: shop, name: mtued}
    - {name: listed, until: 2027-01-01}
    - {check: orphaned, name: listed}
    - {check: orphaned, namespace: sh*}
  profiles:
    - name: caches
      resources:
        - {group: example.test, kind: cache, plural: caches}
        - {group: example.test/v1, kind: Cache, plural: caches}
        - {group: example.test, kind: Queues, plural: queues}
        - {group: example.test, kind: TOPIC, plural: topics}
        - {group: example.test, kind: Ｔopic, plural: topics}
        - {group: example.test, kind: Queue, plural: queues}
        - {group: elsewhere.test, kind: NotInstalled, plural: notinstalleds}
templates:
  - &budget
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    spec: {minAvailable: 1, selector: {matchLabels: {app: none}}}
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: pr-7}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: queues.example.test}
    spec: {group: example.test, scope: Namespaced, names: {kind: Queue, plural: queues}, versions: [{name: v1, served: true, storage: true}]}
  - {apiVersion: example.test/v1, kind: Topic, metadata: {namespace: shop, name: news}}
  - {<<: *budget, metadata: {namespace: shop, name: muted, labels: {tier: batch}}}
  - {<<: *budget, metadata: {namespace: shop, name: annotated, annotations: {kubegap/mute: pdb-selects-nothing}}}
  - <<: *budget
    metadata:
      namespace: shop
      name: listed
      annotations: {kubegap/mute: "replicas-shrot,hunter2,orphaned,replicas-short@soon,pdb-selects-nothing@2027-01-01"}
steps:
  - name: each is named
    findings: [pdb-selects-nothing/no-match PodDisruptionBudget shop/listed info]
    warnings:
      - "excludeNamespaces: sandbx matches no namespace."
      - "policies[1] (namespace: dve-*) matches no object."
      - "policies[2] (tier=btach) matches no object."
      - "mutes[1] (namespace: shop, name: mtued) matches no object."
      - "mutes[2] (name: listed) expired at 2027-01-01T00:00:00Z."
      - "mutes[3] (check: orphaned, name: listed) matches no finding, and can be removed."
      - &small "The profile caches matches no object: the kind cache should begin with a capital."
      - &version "The profile caches matches no object: the group example.test/v1 has a version in it, and should be example.test."
      - &plural "The profile caches matches no object: queues.example.test are of the kind Queue, not Queues."
      - &capitals "The profile caches matches no object: the kind is spelled Topic, not TOPIC."
      - &wide 'The profile caches matches no object: the kind "Ｔopic" should be a name of ASCII letters and digits.'
      - The annotation kubegap/mute on PodDisruptionBudget shop/listed names replicas-shrot, which is no check; the nearest is replicas-short.
      - The annotation kubegap/mute on PodDisruptionBudget shop/listed has an entry that is not the name of a check.
      - The annotation kubegap/mute on PodDisruptionBudget shop/listed cannot mute orphaned, which annotationMutes does not allow.
      - "The annotation kubegap/mute on PodDisruptionBudget shop/listed does not mute replicas-short: write its date as in replicas-short@2027-06-30."
      - The annotation kubegap/mute on PodDisruptionBudget shop/listed for pdb-selects-nothing expired at 2027-01-01T00:00:00Z.
    metrics: {kubegap_config_warnings: 16}
  - name: while a kind is lost, what matches nothing may match one of those
    coverage: {PodDisruptionBudget: stale}
    warnings:
      - "excludeNamespaces: sandbx matches no namespace."
      - "mutes[2] (name: listed) expired at 2027-01-01T00:00:00Z."
      - *small
      - *version
      - *plural
      - *capitals
      - *wide
