# A webhook that has refused nothing yet, and every look-alike that must stay silent.
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: mesh, creationTimestamp: now-30d, labels: {kubernetes.io/metadata.name: mesh}}}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: mesh, creationTimestamp: now-9d}
    webhooks: [{name: mesh.example.org, clientConfig: {service: {namespace: mesh, name: injector}}, rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]}]
steps:
  - name: its Service is gone
    findings: [webhook-failing/service-missing MutatingWebhookConfiguration mesh]
    says: [mesh.example.org, Service mesh/injector does not exist, kubectl delete mutatingwebhookconfiguration/mesh]
  - name: it fails open
    patch: [{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: mesh}, webhooks: [{name: mesh.example.org, clientConfig: {service: {namespace: mesh, name: injector}}, rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}], failurePolicy: Ignore}]}]
    findings: []
  - name: it has a URL
    patch: [{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: mesh}, webhooks: [{name: mesh.example.org, clientConfig: {url: "https://mesh.example.org"}, rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]}]}]
    findings: []
  - name: its Service is an ExternalName
    patch: [{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: mesh}, webhooks: [{name: mesh.example.org, clientConfig: {service: {namespace: mesh, name: injector}}, rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]}]}]
    put: [{apiVersion: v1, kind: Service, metadata: {namespace: mesh, name: injector}, spec: {type: ExternalName, selector: {app: injector}}}]
    findings: []
  - name: somebody else keeps its Service's endpoints
    put: [{apiVersion: v1, kind: Service, metadata: {namespace: mesh, name: injector}}]
    findings: []
  - name: its Service selects no pod
    put: [{apiVersion: v1, kind: Service, metadata: {namespace: mesh, name: injector}, spec: {selector: {app: injector}}}]
    findings: [webhook-failing/no-endpoints MutatingWebhookConfiguration mesh]
  - name: a slice has an endpoint, as one does for pods that are published before they are ready
    put:
      - &slice
        apiVersion: discovery.k8s.io/v1
        kind: EndpointSlice
        metadata: {namespace: mesh, name: injector-1, labels: {kubernetes.io/service-name: injector}}
        endpoints: [{conditions: {ready: true}}]
    findings: []
  - name: it lost its last endpoint a moment ago
    patch:
      - <<: *slice
        metadata: {namespace: mesh, name: injector-1, annotations: {endpoints.kubernetes.io/last-change-trigger-time: now-20s}}
        endpoints: [{conditions: {ready: false}}]
    findings: [webhook-failing/no-endpoints MutatingWebhookConfiguration mesh recent]
  - name: Services cannot be read
    coverage: {Service: stale}
    findings: []
