# The schema of the chart's values, but for `config`. They are described in deploy/chart/values.yaml.
type: object
additionalProperties: false
properties:
  global: &object {type: object}
  # For a parent chart's `condition`.
  enabled: &switch {type: boolean}
  nameOverride: &text {type: string}
  fullnameOverride: *text
  image:
    type: object
    additionalProperties: false
    properties:
      repository: {type: string, minLength: 1}
      tag: *text
      digest: {type: string, pattern: "^(sha256:[0-9a-f]{64})?$"}
      pullPolicy: {enum: [Always, IfNotPresent, Never]}
  imagePullSecrets: &objects {type: array, items: *object}
  replicas: {type: integer, minimum: 0}
  resources: *object
  extraArgs: &texts {type: array, items: *text}
  env: *objects
  statusPage: *switch
  clusterName: *text
  ipv6: *switch
  tls:
    type: object
    additionalProperties: false
    properties: {secretName: *text, verifyClients: *switch}
  rbac:
    type: object
    additionalProperties: false
    properties:
      create: *switch
      withoutProfiles: *texts
      # With a dot, so never the core group, which has the Secrets.
      apiGroups: {type: array, items: {type: string, pattern: '^[a-z0-9-]+(\.[a-z0-9-]+)+$'}}
      extraRules: *objects
  serviceAccount:
    type: object
    additionalProperties: false
    properties:
      create: *switch
      name: *text
      annotations: &strings {type: object, additionalProperties: *text}
  service:
    type: object
    additionalProperties: false
    properties: {port: {type: integer, minimum: 1, maximum: 65535}, annotations: *strings}
  serviceMonitor:
    type: object
    additionalProperties: false
    properties:
      enabled: &auto {enum: [auto, true, false]}
      labels: *strings
      job: {type: string, pattern: "^[A-Za-z0-9._/-]+$"}
      interval: *text
      scrapeTimeout: *text
      relabelings: *objects
      metricRelabelings: *objects
      tlsConfig: *object
  prometheusRule:
    type: object
    additionalProperties: false
    properties: {enabled: *auto, labels: *strings}
  checkPrometheus: *switch
  dashboards:
    type: object
    additionalProperties: false
    properties: {enabled: *switch, namespace: *text, labels: *strings, annotations: *strings}
  networkPolicy:
    type: object
    additionalProperties: false
    properties: {enabled: *switch, from: *objects}
  podLabels: *strings
  podAnnotations: *strings
  podSecurityContext: *object
  securityContext: *object
  priorityClassName: *text
  nodeSelector: *strings
  tolerations: *objects
  affinity: *object
  topologySpreadConstraints: *objects
