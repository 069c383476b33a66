{{/* files/rules.yaml holds the generated rules with blanks. This fills them as src/generate/blanks.rs does. */}}

{{- define "kubegap.seconds" -}}
{{- $units := dict "s" 1 "m" 60 "h" 3600 "d" 86400 "w" 604800 -}}
{{- $seconds := 0 -}}
{{- range regexFindAll "[0-9]+[smhdw]" . -1 -}}
{{- $seconds = add $seconds (mul (regexFind "[0-9]+" . | atoi) (get $units (trunc -1 .))) -}}
{{- end -}}
{{- $seconds -}}
{{- end }}

{{- define "kubegap.span" -}}
{{- if mod . 60 }}{{ . }}s{{ else }}{{ div . 60 }}m{{ end -}}
{{- end }}

{{- define "kubegap.clusterLabel" -}}
{{ (.Values.config.rules).clusterLabel | default (.Files.Get "files/rules.yaml" | fromYaml).defaults.clusterLabel }}
{{- end }}

{{/* Takes (list ROOT SETTINGS), and gives the value of each blank, as JSON. */}}
{{- define "kubegap.blanks" -}}
{{- $config := (first .).Values.config -}}
{{- $settings := last . -}}
{{- $selector := dig "selector" (printf "job=%q" (first .).Values.serviceMonitor.job) $settings -}}
{{- $copied := "" -}}
{{- range $config.labels }}{{ $copied = print $copied ", label_" (regexReplaceAll "[^A-Za-z0-9]" . "_") }}{{ end -}}
{{- $added := "" -}}
{{- range $name, $value := $settings.labels -}}
{{- if eq $name $settings.clusterLabel }}{{ fail (print "config.rules.labels: alerts already have the label " $name) }}{{ end -}}
{{- $added = printf "%s, %s=%q" $added $name $value -}}
{{- end -}}
{{- $clusters := list -}}
{{- range $settings.clusters -}}
{{- $clusters = append $clusters (printf `label_replace(vector(1), "%s", %q, "", "")` $settings.clusterLabel (replace "$" "$$" .)) -}}
{{- end -}}
{{- $absent := include "kubegap.seconds" $settings.absentWait | atoi -}}
{{- $blind := div (mul $absent 3) 2 -}}
{{- $hold := add $blind (include "kubegap.seconds" $settings.holdBeyondBlind) -}}
{{- $override := include "kubegap.seconds" ($config.overrideWindow | default $settings.overrideWindow) -}}
{{- $isRenamed := ne $settings.namespaceLabel "namespace" -}}
{{- dict
  "selector" ($selector | trim | trimPrefix "{" | trimSuffix "}" | trim)
  "cluster" $settings.clusterLabel
  "scope" (prepend ($settings.keepLabels | default list) $settings.clusterLabel | join ", ")
  "namespace" $settings.namespaceLabel
  "copyNamespace" (ternary "label_replace" "" $isRenamed)
  "copyNamespaceArguments" (ternary (printf `, "namespace", "$1", %q, "(.*)"` $settings.namespaceLabel) "" $isRenamed)
  "copied" $copied
  "added" $added
  "clusters" (join " or " $clusters)
  "absentWait" (include "kubegap.span" $absent)
  "blindWait" (include "kubegap.span" $blind)
  "hold" (include "kubegap.span" $hold)
  "overrideSeconds" $override
  "overrideAndHold" (include "kubegap.span" (add $override $hold))
  | toJson -}}
{{- end }}

{{- define "kubegap.ruleGroups" -}}
{{- $file := .Files.Get "files/rules.yaml" | fromYaml -}}
{{- $settings := merge (.Values.config.rules | default dict | deepCopy) $file.defaults -}}
{{- $blanks := include "kubegap.blanks" (list . $settings) | fromJson -}}
{{- $runbook := $settings.runbookUrl | default "" -}}
{{- if not (regexMatch "%s|#" $runbook) }}{{ $runbook = print $runbook "#%s" }}{{ end -}}
{{- $groups := list -}}
{{- range $file.groups -}}
{{- $rules := list -}}
{{- $dashboard := $settings.dashboardUrl | default "" -}}
{{- if not (contains "/d/" $dashboard) }}{{ $dashboard = print (trimAll "/" $dashboard) "/d/" .dashboard }}{{ end -}}
{{- $_ := set $blanks "dashboardUrl" (print $dashboard (ternary "&" "?" (contains "?" $dashboard))) -}}
{{- range .entries -}}
{{- $rule := .rule -}}
{{- $check := get ($.Values.config.checks | default dict) (.check | default "") | default dict -}}
{{- range $key, $change := .changes }}{{ if get $settings $key }}{{ $rule = mergeOverwrite $rule $change }}{{ end }}{{ end -}}
{{- $_ := set $blanks "waitSeconds" (include "kubegap.seconds" ($check.wait | default .wait | default "0s")) -}}
{{- $_ = set $blanks "runbookUrl" (replace "%s" (lower $rule.alert) $runbook) -}}
{{- range $part := list $rule $rule.annotations }}{{ range $key, $text := $part }}{{ if kindIs "string" $text -}}
{{- $_ = set $part $key (include "kubegap.fill" (list $text $blanks)) -}}
{{- end }}{{ end }}{{ end -}}
{{- range $name, $value := $settings.labels -}}
{{- $_ = set $rule.labels $name (ternary (printf "{{ %q }}" $value) $value (contains "{{" $value)) -}}
{{- end -}}
{{- if not (or $rule.omit (eq (toString $check.enabled) "false")) }}{{ $rules = append $rules $rule }}{{ end -}}
{{- end -}}
{{- if $rules }}{{ $groups = append $groups (dict "name" .name "rules" $rules) }}{{ end -}}
{{- end -}}
{{- toYaml $groups -}}
{{- end }}
