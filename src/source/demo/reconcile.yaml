# A certificate that will not renew: it is still Ready, and expires in days. The one beside it is silent.
objects:
  - apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {namespace: shop, name: checkout-tls, uid: checkout-tls, generation: 1, creationTimestamp: now-60d}
    status:
      notAfter: now+6d
      lastFailureTime: now-5h
      conditions:
        - &ready {type: Ready, status: "True", reason: Ready, lastTransitionTime: now-60d}
        - type: Issuing
          status: "False"
          reason: Failed
          message: "The certificate request has failed to complete and will be retried: the CAA record of checkout.shop.example forbids this issuer"
          lastTransitionTime: now-5h
  - apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {namespace: shop, name: web-tls, uid: web-tls, generation: 1, creationTimestamp: now-60d}
    status: {notAfter: now+70d, conditions: [*ready]}
