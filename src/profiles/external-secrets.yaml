# External Secrets. It follows the conventions, but a store that fails takes every secret that uses it along.
name: external-secrets
resources:
  - group: external-secrets.io
    kind: ExternalSecret
    plural: externalsecrets
    reconcile:
      mirrors: >-
        {'group': 'external-secrets.io', 'kind': self.?spec.?secretStoreRef.?kind.orValue('SecretStore'),
         'name': self.?spec.?secretStoreRef.?name.orValue('')}

  - {group: external-secrets.io, kind: ClusterExternalSecret, plural: clusterexternalsecrets}
  - {group: external-secrets.io, kind: ClusterSecretStore, plural: clustersecretstores}
  - {group: external-secrets.io, kind: PushSecret, plural: pushsecrets}
  - {group: external-secrets.io, kind: SecretStore, plural: secretstores}
