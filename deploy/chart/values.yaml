# kubegap's configuration file, as docs/configuration.md describes it. It reaches the exporter, the role, the rules and
# the dashboards, and running pods take up a change of it.
config: {}
#   labels: [team]
#   checks:
#     replicas-short: {wait: 30m}
#   policies:
#     - {match: {namespace: dev-*}, wait: 2h, severity: info}
#   rules:
#     skipMixinOverlap: true

image:
  # Where you pushed the image; see docs/install.md.
  repository: kubegap
  # By default, the chart's appVersion.
  tag: ""
  # Takes the place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One is enough for any cluster. Two keep watching through a drain, and get a PodDisruptionBudget.
replicas: 1

# The request is about twice the peak at 15,000 pods, and the limit about twice that at 150,000.
resources:
  requests: {cpu: 20m, memory: 64Mi}
  limits: {memory: 320Mi}

# More arguments for `kubegap serve`, and its environment.
extraArgs: []
env: []

# Listen on IPv6 as well as IPv4.
ipv6: false

# Serve the status page on the pod's loopback address, port 8081, where only `kubectl port-forward` reaches it.
statusPage: true
# What the page calls this cluster.
clusterName: ""

tls:
  # A Secret with tls.crt, tls.key and ca.crt, as cert-manager writes it. With one, /metrics is HTTPS.
  secretName: ""
  # Demand a client certificate signed by that ca.crt. Prometheus gets its own through serviceMonitor.tlsConfig.
  verifyClients: false

rbac:
  # A ClusterRole, or with config.namespaces a Role in each of those.
  create: true
  # Profiles whose custom resources are left out of the role, such as [hive, rook].
  withoutProfiles: []
  # Operators' API groups to grant whole, such as [ec2.aws.upbound.io]. Some specs hold credentials, which whoever has
  # kubegap's token can then read: `kubegap generate rbac --discover` names the likely ones.
  apiGroups: []
  # kubegap follows every custom resource that it may list and watch.
  extraRules: []

serviceAccount:
  create: true
  name: ""
  annotations: {}

service:
  port: 8080
  annotations: {}

serviceMonitor:
  # auto: where its CRD exists.
  enabled: auto
  # kube-prometheus-stack selects by `release: <its release name>`.
  labels: {}
  # The job label, which the rules select unless config.rules.selector is set.
  job: kubegap
  # By default, those of Prometheus.
  interval: ""
  scrapeTimeout: ""
  relabelings: []
  metricRelabelings: []
  # By default, trust the ca.crt of tls.secretName, for the name SERVICE.NAMESPACE.svc.
  tlsConfig: {}

prometheusRule:
  enabled: auto
  labels: {}

# Say, after an install, if no Prometheus would select the monitor or the rules. It lists Prometheus objects with your
# own rights, so it is left out with config.namespaces.
checkPrometheus: true

dashboards:
  # ConfigMaps for Grafana's sidecar. In a fleet, one cluster's are enough.
  enabled: true
  # By default, the release's.
  namespace: ""
  labels: {grafana_dashboard: "1"}
  annotations: {}

networkPolicy:
  # Admit only the metrics port, from these peers or else from anywhere.
  enabled: false
  from: []

nameOverride: ""
fullnameOverride: ""
podLabels: {}
podAnnotations: {}
# On OpenShift, set runAsUser and runAsGroup to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
priorityClassName: ""
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
# By default, replicas prefer different nodes.
topologySpreadConstraints: []
