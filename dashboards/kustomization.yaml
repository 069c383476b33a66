# Generated. ConfigMaps for Grafana's sidecar.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
generatorOptions:
  disableNameSuffixHash: true
  labels: {grafana_dashboard: "1"}
configMapGenerator:
  - {name: kubegap-overview, files: [kubegap-overview.json]}
  - {name: kubegap-replicas, files: [kubegap-replicas.json]}
  - {name: kubegap-pdb, files: [kubegap-pdb.json]}
  - {name: kubegap-hpa, files: [kubegap-hpa.json]}
  - {name: kubegap-deletion, files: [kubegap-deletion.json]}
  - {name: kubegap-reconcile, files: [kubegap-reconcile.json]}
  - {name: kubegap-webhook, files: [kubegap-webhook.json]}
