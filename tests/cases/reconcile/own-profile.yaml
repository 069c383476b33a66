config:
  profiles:
    - name: tunnels
      resources:
        - group: net.test
          kind: Tunnel
          plural: tunnels
          reconcile:
            ignore: self.spec.?standby
            failed: "self.status.code >= 500 ? 'the far end answers ' + string(self.status.code) : ''"
        - {group: net.test, kind: Probe, plural: probes, reconcile: {replace: true, notReady: self.status.?lag}}
templates:
  - &tunnel {apiVersion: net.test/v1, kind: Tunnel, spec: {}}
  - &meta {namespace: shop, creationTimestamp: now-1d}
objects:
  - {<<: *tunnel, metadata: {<<: *meta, name: by-profile}, status: {code: 502}}
  - {<<: *tunnel, metadata: {<<: *meta, name: by-convention}, status: {code: 200, phase: Failed}}
  - {<<: *tunnel, metadata: {<<: *meta, name: standby}, spec: {standby: true}, status: {code: 502, phase: Failed}}
  - {<<: *tunnel, metadata: {<<: *meta, name: unjudged}, status: {phase: Failed}}
  - {apiVersion: net.test/v1, kind: Probe, metadata: {<<: *meta, name: replaced}, status: {phase: Failed}}
  - {apiVersion: net.test/v1, kind: Probe, metadata: {<<: *meta, name: slow}, status: {lag: an hour behind}}
steps:
  - name: a profile adds to the conventions, overrules them or replaces them, and one that fails gives no verdict
    findings:
      - reconcile-failing/failed Tunnel shop/by-profile
      - reconcile-failing/failed Tunnel shop/by-convention
      - reconcile-failing/not-ready Probe shop/slow
    says: [the far end answers 502, an hour behind]
    metrics: {kubegap_profile_errors_total profile=tunnels: 1}
