# cert-manager. A Certificate stays Ready while its renewal fails, until the day that it expires.
name: cert-manager
resources:
  - group: cert-manager.io
    kind: Certificate
    plural: certificates
    let:
      issuing: self.?status.?conditions.orValue([]).filter(c, c.type == 'Issuing')
    reconcile:
      # pkg/controller/certificates/issuing sets lastFailureTime, and clears it only when an issuance succeeds.
      failed: "has(self.status.lastFailureTime) ? issuing[?0] : optional.none()"
      notReady: issuing.filter(c, c.status == 'True')[?0]

  # Each of these is one attempt. A failed one stays as a record, also after a later one has succeeded.
  - group: cert-manager.io
    kind: CertificateRequest
    plural: certificaterequests
    reconcile:
      run: >-
        self.status.?conditions.orValue([]).exists(c,
          c.?reason.orValue('') in ['Failed', 'Denied'] || (c.type in ['Denied', 'InvalidRequest'] && c.status == 'True'))

  - group: acme.cert-manager.io
    kind: Order
    plural: orders
    reconcile: &attempt
      run: self.status.?state.orValue('') in ['invalid', 'errored', 'expired']

  - group: acme.cert-manager.io
    kind: Challenge
    plural: challenges
    reconcile: *attempt

  - {group: cert-manager.io, kind: Issuer, plural: issuers}
  - {group: cert-manager.io, kind: ClusterIssuer, plural: clusterissuers}
