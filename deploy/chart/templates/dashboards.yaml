{{- /* files/dashboards holds the generated dashboards with blanks. This fills them as dashboards/vocabulary.rs does. */}}
{{- if .Values.dashboards.enabled }}
{{- $rules := .Values.config.rules | default dict }}
{{- $cluster := include "kubegap.clusterLabel" . }}
{{- $copied := list }}
{{- $filters := "" }}
{{- range .Values.config.labels }}
{{- $name := regexReplaceAll "[^A-Za-z0-9]" . "_" }}
{{- $copied = append $copied $name }}
{{- $filters = printf `%s, label_%s=~"$label_%s"` $filters $name $name }}
{{- end }}
{{- $named := list }}
{{- range $rules.clusters }}
{{- $literal := printf "%q" . | replace "$" `\x24\x24` | replace "[" `\x5b` }}
{{- $named = append $named (printf `label_replace(vector(1), "%s", %s, "", "")` $cluster $literal) }}
{{- end }}
{{- $chosen := `label_replace(%s, "__chosen", "1", "%s", "$cluster") and on (__chosen) label_replace(vector(1), "__chosen", "1", "", "") or ` }}
{{- $listed := ternary "" (printf $chosen (join " or " $named) $cluster) (empty $named) }}
{{- $terms := dict "cluster" $cluster "namespace" ($rules.namespaceLabel | default "namespace") }}
{{- range $name, $text := dict "filters" $filters "listed" $listed }}
{{- /* These go inside strings of JSON. */}}
{{- $_ := set $terms $name (toJson $text | trimPrefix `"` | trimSuffix `"`) }}
{{- end }}
{{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
{{- $dashboard := include "kubegap.fill" (list ($.Files.Get $path) $terms) | mustFromJson }}
{{- /* The last variable is the pattern for those of the copied labels. */}}
{{- $variables := initial $dashboard.templating.list }}
{{- range $copied }}
{{- $variables = append $variables (last $dashboard.templating.list | toJson | replace "COPIED" . | mustFromJson) }}
{{- end }}
{{- $_ := set $dashboard.templating "list" $variables }}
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
  {{ base $path }}: | {{- toRawJson $dashboard | nindent 4 }}
{{- end }}
{{- end }}
