# Written by `kubegap generate rules`. Change the configuration, not this file.
groups:
- name: kubegap
  rules:
  - alert: KubegapAbsent
    expr: |
      (max by (cluster) (last_over_time(kubegap_build_info{job="kubegap"}[1d])) or on () vector(1))
      unless on (cluster) kubegap_build_info{job="kubegap"}
      or
      max by (cluster) (kubegap_build_info{job="kubegap"})
      and on (cluster) ALERTS{alertname="KubegapAbsent", alertstate="firing"}
      unless on (cluster) ALERTS{alertname="KubegapBlind", alertstate="firing"}
      unless on (cluster) (
        kubegap_resource_state{state="live", job="kubegap"}
        unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
      )
    for: 10m
    labels:
      severity: warning
    annotations:
      description: "No replica of kubegap{{ with $labels.cluster }} in {{ . }}{{ end }} is being scraped. Next: `kubectl get pods -A -l app.kubernetes.io/name=kubegap`. Runbook: `kubegap explain KubegapAbsent`."
      summary: Prometheus is not scraping kubegap, so none of its alerts can be trusted.
  - alert: KubegapBlind
    expr: |
      max by (cluster) (last_over_time(kubegap_build_info{job="kubegap"}[10m]))
      unless on (cluster) (
        kubegap_resource_state{state="live", job="kubegap"}
        unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
      )
    for: 15m
    labels:
      severity: warning
    annotations:
      description: |-
        No replica of kubegap{{ with $labels.cluster }} in {{ . }}{{ end }} sees everything.
        {{- with printf "max by (kind, state) (kubegap_resource_state{state=~%q,cluster=%q,%s})" "syncing|stale|forbidden" $labels.cluster "job=\"kubegap\"" | query }}
        {{- range $index, $kind := sortByLabel "kind" . }}{{ if lt $index 5 }} {{ .Labels.kind }} is {{ .Labels.state }}.{{ end }}{{ end }}
        {{- if gt (len .) 5 }} Kinds in all: {{ len . }}.{{ end }}
        {{- else }} It may be restarting.{{ end }} Next: read its log, which names the cause. Runbook: `kubegap explain KubegapBlind`.
      summary: kubegap cannot read a kind that it needs, so some checks give no verdict.
  - alert: KubegapTruncated
    expr: |
      max by (cluster, check) (kubegap_problems_truncated{job="kubegap"}) > 0
    for: 15m
    labels:
      severity: warning
    annotations:
      description: |-
        {{ $value | printf "%.0f" }} problems of {{ $labels.check }}
        {{- with $labels.cluster }} in {{ . }}{{ end }} have no series. Next: `kubegap check --only {{ $labels.check }}`. Runbook: `kubegap explain KubegapTruncated`.
      summary: A check has more problems than may have series, and the rest cannot alert.
  - alert: KubegapUnjudged
    expr: |
      max by (cluster, group, kind) (kubegap_unjudged_objects{job="kubegap"})
      or
      max by (cluster, group, kind) (last_over_time(kubegap_unjudged_objects{job="kubegap"}[10m]))
      and on (cluster, group, kind) ALERTS{alertname="KubegapUnjudged", alertstate="firing"}
    for: 15m
    labels:
      severity: warning
    annotations:
      description: "Objects of the kind {{ $labels.kind }}{{ with $labels.cluster }} in {{ . }}{{ end }} that get no verdict: {{ $value | printf \"%.0f\" }}. Next: `kubegap check`, which names them. Runbook: `kubegap explain KubegapUnjudged`."
      summary: kubegap cannot make sense of some objects, so they cannot alert.
- name: kubegap.replicas
  rules:
  - alert: KubegapReplicasShort
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapReplicasShort", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "replicas-short" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "quota" }} A ResourceQuota refuses new pods.{{ end }}
        {{- if eq .Labels.reason "admission" }} A webhook or a policy refuses new pods, or the webhook cannot be reached.{{ end }}
        {{- if eq .Labels.reason "image-pull" }} A container's image cannot be pulled.{{ end }}
        {{- if eq .Labels.reason "crash-loop" }} A container keeps exiting.{{ end }}
        {{- if eq .Labels.reason "unschedulable" }} No node will take a pod.{{ end }}
        {{- if eq .Labels.reason "node-unavailable" }} Pods are on nodes that are down.{{ end }}
        {{- if eq .Labels.reason "not-ready" }} Replicas exist and are not ready, for none of the other reasons.{{ end }}
        {{- if eq .Labels.reason "not-created" }} Replicas do not exist, and no object says why.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_replicas_desired{%s}" $part | query }} Desired: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_current{%s}" $part | query }} Current: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_ready{%s}" $part | query }} Ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only replicas-short`{{ end }}. Runbook: `kubegap explain replicas-short`.
      summary: Fewer replicas are ready than desired.
  - alert: KubegapReplicasIgnored
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapReplicasIgnored", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "replicas-ignored" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "unsafe-size" }} The operator refuses this size as unsafe.{{ end }}
        {{- if eq .Labels.reason "operator-error" }} The operator reports an error, and has left the size as it was.{{ end }}
        {{- if eq .Labels.reason "unexplained" }} The sizes differ, and nothing says why.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_replicas_desired{%s}" $part | query }} Desired: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_current{%s}" $part | query }} Current: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_ready{%s}" $part | query }} Ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only replicas-ignored`{{ end }}. Runbook: `kubegap explain replicas-ignored`.
      summary: An operator applies another size than its resource asks for.
  - alert: KubegapRolloutStalled
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "rollout-stalled" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "quota" }} A ResourceQuota refuses new pods.{{ end }}
        {{- if eq .Labels.reason "admission" }} A webhook or a policy refuses new pods, or the webhook cannot be reached.{{ end }}
        {{- if eq .Labels.reason "image-pull" }} A container's image cannot be pulled.{{ end }}
        {{- if eq .Labels.reason "crash-loop" }} A container keeps exiting.{{ end }}
        {{- if eq .Labels.reason "unschedulable" }} No node will take a pod.{{ end }}
        {{- if eq .Labels.reason "node-unavailable" }} Pods are on nodes that are down.{{ end }}
        {{- if eq .Labels.reason "not-ready" }} Replicas exist and are not ready, for none of the other reasons.{{ end }}
        {{- if eq .Labels.reason "not-created" }} Replicas do not exist, and no object says why.{{ end }}
        {{- if eq .Labels.reason "paused" }} The Deployment is paused with a change pending.{{ end }}
        {{- if eq .Labels.reason "abandoned-revision" }} A StatefulSet waits for a broken pod whose revision it no longer wants.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_replicas_desired{%s}" $part | query }} Desired: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_current{%s}" $part | query }} Current: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_ready{%s}" $part | query }} Ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only rollout-stalled`{{ end }}. Runbook: `kubegap explain rollout-stalled`.
      summary: A change to a workload is not reaching its pods.
  - alert: KubegapSpecUnobserved
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "spec-unobserved" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "generation-lag" }} The observed generation in the status is behind `metadata.generation`.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_replicas_desired{%s}" $part | query }} Desired: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_current{%s}" $part | query }} Current: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_ready{%s}" $part | query }} Ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only spec-unobserved`{{ end }}. Runbook: `kubegap explain spec-unobserved`.
      summary: A controller has not acted on the latest spec.
- name: kubegap.pdb
  rules:
  - alert: KubegapPdbNeverAllows
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapPdbNeverAllows", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "pdb-never-allows" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "max-unavailable-zero" }} `maxUnavailable` is 0 or 0%.{{ end }}
        {{- if eq .Labels.reason "min-available-too-high" }} `minAvailable`, rounded up, is all of its pods or more.{{ end }}
        {{- if eq .Labels.reason "overlap" }} Another budget selects some of the same pods, and the API will not choose between them.{{ end }}
        {{- if eq .Labels.reason "cannot-compute" }} It has no rule, or one that needs replicas which its pods' owners cannot give.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_pdb_headroom{%s}" $object | query }} Evictions allowed now: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_pdb_headroom_when_healthy{%s}" $object | query }} With every pod ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_pdb_blocked_pods{%s}" $object | query }} Pods blocked: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only pdb-never-allows`{{ end }}. Runbook: `kubegap explain pdb-never-allows`.
      summary: A disruption budget refuses evictions even when all its pods are ready.
  - alert: KubegapPdbExhausted
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"}) >= 3600
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(3600) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapPdbExhausted", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "pdb-exhausted" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "unhealthy-pods" }} Pods that are missing or not ready have used up what it allows.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_pdb_headroom{%s}" $object | query }} Evictions allowed now: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_pdb_headroom_when_healthy{%s}" $object | query }} With every pod ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_pdb_blocked_pods{%s}" $object | query }} Pods blocked: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only pdb-exhausted`{{ end }}. Runbook: `kubegap explain pdb-exhausted`.
      summary: A disruption budget refuses evictions until its pods recover.
  - alert: KubegapPdbBlocksAtMinScale
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"}) >= 3600
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(3600) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapPdbBlocksAtMinScale", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "pdb-blocks-at-min-scale" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "autoscaler-minimum" }} At the autoscaler's `minReplicas`, the budget needs every pod.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_pdb_headroom{%s}" $object | query }} Evictions allowed now: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_pdb_headroom_at_min_scale{%s}" $object | query }} At the autoscaler's minimum: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only pdb-blocks-at-min-scale`{{ end }}. Runbook: `kubegap explain pdb-blocks-at-min-scale`.
      summary: A disruption budget will refuse every eviction once its workload scales in.
  - alert: KubegapPdbSelectsNothing
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"}) >= 3600
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(3600) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapPdbSelectsNothing", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "pdb-selects-nothing" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "no-match" }} No pod, and no template of a workload or a Job, has the labels that it asks for.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only pdb-selects-nothing`{{ end }}. Runbook: `kubegap explain pdb-selects-nothing`.
      summary: "A disruption budget protects nothing: its selector matches no pod."
  - alert: KubegapDrainBlocked
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"}) >= 1800
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(1800) >= 120
      )
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="drain-blocked", severity!="info", job="kubegap"}
        and on (cluster, namespace, kind, name) last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", severity="info", job="kubegap"}[1800s1ms])
        and on (cluster, job, instance) time() - process_start_time_seconds{job="kubegap"} < 1800
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapDrainBlocked", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "drain-blocked" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "pdb" }} A disruption budget refuses their eviction.{{ end }}
        {{- if eq .Labels.reason "do-not-disrupt" }} An annotation tells the autoscaler that is removing the node to leave them alone.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_pdb_headroom{%s}" $object | query }} Evictions allowed now: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_pdb_headroom_when_healthy{%s}" $object | query }} With every pod ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_pdb_blocked_pods{%s}" $object | query }} Pods blocked: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only drain-blocked`{{ end }}. Runbook: `kubegap explain drain-blocked`.
      summary: A node that is being drained holds pods that cannot be evicted.
- name: kubegap.hpa
  rules:
  - alert: KubegapHpaOverridden
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"}) >= 0
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(0) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"}[3600s]))
        and on (cluster, namespace, group, kind, name) time() - last_over_time(kubegap_hpa_override_last_timestamp_seconds{job="kubegap"}[3600s]) < 3600
        and on (cluster, namespace, group, kind, name) kubegap_replicas_desired{job="kubegap"}
        unless on (cluster, namespace, group, kind, name) kubegap_hpa_override_last_timestamp_seconds{job="kubegap"}
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapHpaOverridden", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-overridden" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "single" }} It happened once within the override window, by default an hour.{{ end }}
        {{- if eq .Labels.reason "repeated" }} It happened more than once within that window, as when GitOps and the HPA fight.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- $latest := printf "and on (instance, manager) topk(1, last_over_time(kubegap_hpa_override_last_timestamp_seconds{%s}[3600s]))" $object }}
        {{- with printf "last_over_time(kubegap_hpa_override_last_from_replicas{%s}[3600s]) %s" $object $latest | query }} Replicas went from {{ first . | value | printf "%.0f" }}
        {{- with printf "last_over_time(kubegap_hpa_override_last_to_replicas{%s}[3600s]) %s" $object $latest | query }} to {{ first . | value | printf "%.0f" }}
        {{- with first . | label "manager" }}, by {{ . }}{{ end }}{{ end }}.{{ end }}
        {{- with printf "kubegap_replicas_desired{%s}" $part | query }} Desired: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_current{%s}" $part | query }} Current: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_ready{%s}" $part | query }} Ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubectl describe {{ $target }}`
        {{- else }} `kubegap check --only hpa-overridden`{{ end }}. Runbook: `kubegap explain hpa-overridden`.
      summary: Something other than its autoscaler wrote a workload's replicas.
  - alert: KubegapHpaReplicasPinned
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapHpaReplicasPinned", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-replicas-pinned" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "manifest" }} The manifest has a `replicas` field, and an autoscaler targets the workload.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_replicas_desired{%s}" $part | query }} Desired: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_current{%s}" $part | query }} Current: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_replicas_ready{%s}" $part | query }} Ready: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only hpa-replicas-pinned`{{ end }}. Runbook: `kubegap explain hpa-replicas-pinned`.
      summary: >-
        A manifest sets the replicas of an autoscaled workload, so the next deploy will
        write them.
  - alert: KubegapHpaInactive
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapHpaInactive", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-inactive" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "target-missing" }} The target does not exist, or the controller cannot read or write its scale.{{ end }}
        {{- if eq .Labels.reason "scaled-to-zero" }} The target is at 0, which switches the HPA off.{{ end }}
        {{- if eq .Labels.reason "ambiguous" }} Several autoscalers share the target or its pods, so all of them stop.{{ end }}
        {{- if eq .Labels.reason "no-metrics" }} The controller cannot get a metric.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_hpa_problem_current_replicas{%s}" $object | query }} Replicas: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_hpa_problem_min_replicas{%s}" $object | query }} Minimum: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_hpa_problem_max_replicas{%s}" $object | query }} Maximum: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only hpa-inactive`{{ end }}. Runbook: `kubegap explain hpa-inactive`.
      summary: An autoscaler cannot scale its target.
  - alert: KubegapHpaCapped
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapHpaCapped", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-capped" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "max-replicas" }} It is at `maxReplicas`, and its metrics ask for more.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_hpa_problem_current_replicas{%s}" $object | query }} Replicas: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_hpa_problem_min_replicas{%s}" $object | query }} Minimum: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- with printf "kubegap_hpa_problem_max_replicas{%s}" $object | query }} Maximum: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only hpa-capped`{{ end }}. Runbook: `kubegap explain hpa-capped`.
      summary: An autoscaler wants more replicas than its maximum allows.
  - alert: KubegapHpaOutOfSync
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"}) >= 900
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(900) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapHpaOutOfSync", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-out-of-sync" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "labels" }} A label has not reached the HPA, or lingers on it.{{ end }}
        {{- if eq .Labels.reason "annotations" }} An annotation has not reached the HPA, or lingers on it.{{ end }}
        {{- if eq .Labels.reason "bounds" }} The HPA has another minimum or maximum.{{ end }}
        {{- if eq .Labels.reason "hpa-missing" }} The ScaledObject is not paused, and has no HPA.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only hpa-out-of-sync`{{ end }}. Runbook: `kubegap explain hpa-out-of-sync`.
      summary: An HPA does not reflect the ScaledObject that it was made from.
- name: kubegap.deletion
  rules:
  - alert: KubegapDeletionStuck
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"}) >= 3600
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(3600) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapDeletionStuck", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "deletion-stuck" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "finalizer" }} A controller has not removed its finalizer.{{ end }}
        {{- if eq .Labels.reason "dependents" }} It waits for other objects: its children, the pods that mount a claim, or the claim of a volume.{{ end }}
        {{- if eq .Labels.reason "content" }} A namespace still holds objects, or a CRD still has instances.{{ end }}
        {{- if eq .Labels.reason "api-unavailable" }} A namespace cannot be emptied while an APIService does not answer.{{ end }}
        {{- if eq .Labels.reason "node" }} A pod is past its grace period, and its node is down or has not confirmed that it stopped.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_deletion_dependents_remaining{%s}" $object | query }} Dependents remaining: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only deletion-stuck`{{ end }}. Runbook: `kubegap explain deletion-stuck`.
      summary: A deletion is overdue and is making no progress.
  - alert: KubegapOrphaned
    expr: |
      time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"}) >= 3600
      unless on (cluster, namespace, group, kind, name, component, severity) (
        kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"}
        unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"} offset 120s
        and on (cluster) kubegap_build_info{job="kubegap"} offset 120s
        and on () vector(3600) >= 120
      )
      or
      (
        time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"})
        or
        time() - min by (cluster, namespace, group, kind, name, component, severity) (last_over_time(kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"}[30m]))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      )
      and on (cluster, namespace, group, kind, name, component, severity) ALERTS{alertname="KubegapOrphaned", alertstate="firing"}
    annotations:
      description: |-
        {{- $object := printf "cluster=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name "job=\"kubegap\"" -}}
        {{- $part := printf "component=%q,%s" $labels.component $object -}}
        {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "orphaned" $labels.severity $part -}}
        {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
        {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.cluster }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
        {{- with printf "%s or on () last_over_time(%s[30m])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
        {{- if eq .Labels.reason "owner-gone" }} No owner that its ownerReferences name exists, by UID.{{ end }}
        {{- if eq .Labels.reason "parent-gone" }} The parent that a profile links it to is gone, or it is a released volume whose reclaim policy is Delete.{{ end }}
        {{- if eq .Labels.reason "detached" }} A controller made it, and it no longer has an owner, as after `--cascade=orphan`.{{ end }}
        {{- if eq .Labels.reason "invalid-owner" }} It can never be collected: its owner's kind is not served, or is namespaced while it is cluster-scoped.{{ end }}
        {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
        {{- end }}{{ end }}
        {{- with printf "kubegap_deletion_dependents_remaining{%s}" $object | query }} Dependents remaining: {{ first . | value | printf "%.0f" }}.{{ end }}
        {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
        {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
        {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
        {{- else }} `kubegap check --only orphaned`{{ end }}. Runbook: `kubegap explain orphaned`.
      summary: Objects have outlived what they belong to.
