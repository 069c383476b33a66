{{- if .Values.dashboards.enabled }}
{{- $blanks := dict "cluster" (include "kubegap.clusterLabel" .) }}
{{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kubegap.fullname" $ }}-{{ base $path | trimPrefix "kubegap-" | trimSuffix ".json" }}
  namespace: {{ $.Values.dashboards.namespace | default $.Release.Namespace | quote }}
  labels: {{- include "kubegap.labels" (list $ $.Values.dashboards.labels) | nindent 4 }}
  {{- with $.Values.dashboards.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ base $path }}: | {{- include "kubegap.fill" (list ($.Files.Get $path) $blanks) | trim | nindent 4 }}
{{- end }}
{{- end }}
