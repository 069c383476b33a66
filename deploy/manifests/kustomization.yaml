# The exporter. ../monitoring adds what the Prometheus operator and Grafana read.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kubegap
resources: [namespace.yaml, rbac.yaml, kubegap.yaml]
images:
  # Where you pushed the image; see docs/install.md.
  - {name: kubegap, newName: kubegap, newTag: 0.1.0}
configMapGenerator:
  - name: kubegap
    files: [config.yaml]
    # Running pods take up a change, and keep what they have seen.
    options: {disableNameSuffixHash: true}
