{{/* The finished rules of files/rbac.yaml that these values choose, and one for each thing that only the values name. */}}
{{- define "kubegap.roleRules" -}}
{{- $file := .Files.Get "files/rbac.yaml" | fromYaml -}}
{{- $config := .Values.config -}}
{{- $rules := concat $file.namespaced (ternary $file.clusterScoped list (empty $config.namespaces)) -}}
{{- $profiles := $file.profiles -}}
{{- range $config.profiles -}}
{{- $own := list -}}
{{- range .resources }}{{ $own = append $own (dict "apiGroups" (list (.group | default "")) "resources" (list .plural) "verbs" $file.verbs) }}{{ end -}}
{{- $_ := set $profiles .name $own -}}
{{- end -}}
{{- range .Values.rbac.withoutProfiles -}}
{{- if not (hasKey $profiles .) }}{{ fail (printf "rbac.withoutProfiles: there is no profile %q; there are %s" . (keys $profiles | sortAlpha | join ", ")) }}{{ end -}}
{{- end -}}
{{- range $name, $own := $profiles }}{{ if not (has $name ($.Values.rbac.withoutProfiles | default list)) }}{{ $rules = concat $rules $own }}{{ end }}{{ end -}}
{{- range $config.resources -}}
{{- $parts := splitList "." . -}}
{{- $rules = append $rules (dict "apiGroups" (list (rest $parts | join ".")) "resources" (list (first $parts)) "verbs" $file.verbs) -}}
{{- end -}}
{{- with .Values.rbac.apiGroups }}{{ $rules = append $rules (dict "apiGroups" . "resources" (list "*") "verbs" $file.verbs) }}{{ end -}}
{{- concat $rules (.Values.rbac.extraRules | default list) | toYaml -}}
{{- end }}
