templates:
  - &meta {namespace: shop, creationTimestamp: now-2h}
  - &certificate {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {namespace: shop, name: web}}
  - &ready {type: Ready, status: "True", reason: Ready, lastTransitionTime: now-60d}
  - &ofCertificate [{apiVersion: cert-manager.io/v1, kind: Certificate, name: web, controller: true}]
objects:
  - {<<: *certificate, metadata: {<<: *meta, name: web}, status: {conditions: [*ready]}}
  - &request
    apiVersion: cert-manager.io/v1
    kind: CertificateRequest
    metadata: {<<: *meta, name: web-1, ownerReferences: *ofCertificate}
    status: {conditions: [{type: Ready, status: "False", reason: Failed, message: rate limited, lastTransitionTime: now-2h}]}
steps:
  - name: an attempt that failed is only a record
    findings: [reconcile-failing/run-failed CertificateRequest shop/web-1 info]
  - name: a renewal that fails is reported while the certificate is still Ready
    patch:
      - <<: *certificate
        status:
          lastFailureTime: now-2h
          conditions: [*ready, {type: Issuing, status: "False", reason: Failed, message: the request has failed, lastTransitionTime: now-2h}]
    problems: [reconcile-failing/failed Certificate shop/web warning x2]
    says: [the request has failed]
  - name: a renewal that hangs is one problem, at the challenge that says why
    delete: [*certificate]
  - put:
      - <<: *certificate
        metadata: {<<: *meta, name: web}
        status: {conditions: [*ready, {type: Issuing, status: "True", reason: Renewing, lastTransitionTime: now-2h}]}
      - {<<: *request, status: {conditions: [{type: Ready, status: "False", reason: Pending, message: Waiting on the order, lastTransitionTime: now-90m}]}}
      - apiVersion: acme.cert-manager.io/v1
        kind: Order
        metadata: {<<: *meta, name: web-1-7, ownerReferences: [{apiVersion: cert-manager.io/v1, kind: CertificateRequest, name: web-1}]}
        status: {state: pending}
      - apiVersion: acme.cert-manager.io/v1
        kind: Challenge
        metadata: {<<: *meta, name: web-1-7-3, ownerReferences: [{apiVersion: acme.cert-manager.io/v1, kind: Order, name: web-1-7}]}
        status: {state: pending, reason: "Waiting for HTTP-01 challenge propagation: wrong status code '404'"}
    problems: [reconcile-failing/not-ready Challenge shop/web-1-7-3 warning x4]
    says: [wrong status code]
