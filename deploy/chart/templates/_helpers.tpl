{{- define "kubegap.name" -}}
{{ .Values.nameOverride | default .Chart.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "kubegap.fullname" -}}
{{- $name := include "kubegap.name" . -}}
{{- $joined := ternary .Release.Name (printf "%s-%s" .Release.Name $name) (contains $name .Release.Name) -}}
{{ .Values.fullnameOverride | default $joined | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "kubegap.serviceAccount" -}}
{{- if and (not .Values.serviceAccount.create) (not .Values.serviceAccount.name) -}}
{{- fail "serviceAccount.name: name the account to use, or every pod of the default one would get kubegap's role" -}}
{{- end -}}
{{ .Values.serviceAccount.name | default (include "kubegap.fullname" .) }}
{{- end }}

{{- define "kubegap.selectorLabels" -}}
app.kubernetes.io/name: {{ include "kubegap.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes (list ROOT EXTRA): the chart's labels, and extra ones that do not replace them. */}}
{{- define "kubegap.labels" -}}
{{- $root := first . -}}
{{- $labels := include "kubegap.selectorLabels" $root | fromYaml -}}
{{- $_ := set $labels "app.kubernetes.io/version" $root.Chart.AppVersion -}}
{{- $_ = set $labels "app.kubernetes.io/managed-by" $root.Release.Service -}}
{{- $_ = set $labels "helm.sh/chart" (printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_") -}}
{{ merge $labels (last . | default dict) | toYaml }}
{{- end }}

{{/* Takes (list ROOT EXTRA_LABELS). */}}
{{- define "kubegap.metadata" -}}
name: {{ include "kubegap.fullname" (first .) | quote }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "kubegap.labels" . | nindent 2 }}
{{- end }}

{{/* Takes (list ROOT KIND ENABLED), and is empty unless that kind of the Prometheus operator is to be installed. */}}
{{- define "kubegap.installs" -}}
{{- $served := (first .).Capabilities.APIVersions.Has (printf "monitoring.coreos.com/v1/%s" (index . 1)) -}}
{{- $enabled := last . | toString -}}
{{- if or (eq $enabled "true") (and (eq $enabled "auto") $served) }}yes{{ end -}}
{{- end }}

{{/* Takes (list TEXT BLANKS), and fills each @@name@@. In one pass, so that what is filled in stays text. */}}
{{- define "kubegap.fill" -}}
{{- $blanks := last . -}}
{{- range $index, $piece := splitList "@@" (first .) -}}
{{- if mod $index 2 }}{{ get $blanks $piece }}{{ else }}{{ $piece }}{{ end -}}
{{- end -}}
{{- end }}
