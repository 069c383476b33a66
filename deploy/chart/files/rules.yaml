# Generated. `KUBEGAP_UPDATE=1 cargo test --lib generated_files` writes it.
defaults:
  absentWait: 10m
  clusterLabel: cluster
  holdBeyondBlind: 15m
  overrideWindow: 60m
groups:
- entries:
  - rule:
      alert: KubegapAbsent
      annotations:
        description: "No replica of kubegap{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }} is being scraped. Next: `kubectl get pods -A -l app.kubernetes.io/name=kubegap`. Runbook: `kubegap explain KubegapAbsent`."
        summary: Prometheus is not scraping kubegap, so none of its alerts can be trusted.
      expr: |
        (@@expected@@)
        unless on (@@cluster@@) kubegap_build_info{@@selector@@}
        or
        max by (@@cluster@@) (kubegap_build_info{@@selector@@})
        and on (@@cluster@@) ALERTS{alertname="KubegapAbsent", alertstate="firing"@@added@@}
        unless on (@@cluster@@) ALERTS{alertname="KubegapBlind", alertstate="firing"@@added@@}
        unless on (@@cluster@@) (
          kubegap_resource_state{state="live", @@selector@@}
          unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
        )
      for: "@@absentWait@@"
      labels:
        severity: warning
  - rule:
      alert: KubegapBlind
      annotations:
        description: |-
          No replica of kubegap{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }} sees everything.
          {{- with printf "max by (kind, state) (kubegap_resource_state{state=~%q,@@cluster@@=%q,%s})" "syncing|stale|forbidden" $labels.@@cluster@@ @@quotedSelector@@ | query }}
          {{- range $index, $kind := sortByLabel "kind" . }}{{ if lt $index 5 }} {{ .Labels.kind }} is {{ .Labels.state }}.{{ end }}{{ end }}
          {{- if gt (len .) 5 }} Kinds in all: {{ len . }}.{{ end }}
          {{- else }} It may be restarting.{{ end }} Next: read its log, which names the cause. Runbook: `kubegap explain KubegapBlind`.
        summary: kubegap cannot read a kind that it needs, so some checks give no verdict.
      expr: |
        max by (@@cluster@@) (last_over_time(kubegap_build_info{@@selector@@}[@@absentWait@@]))
        unless on (@@cluster@@) (
          kubegap_resource_state{state="live", @@selector@@}
          unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
        )
      for: "@@blindWait@@"
      labels:
        severity: warning
  - rule:
      alert: KubegapTruncated
      annotations:
        description: |-
          {{ $value | printf "%.0f" }} problems of {{ $labels.check }}
          {{- with $labels.@@cluster@@ }} in {{ . }}{{ end }} have no series. Next: `kubegap check --only {{ $labels.check }}`. Runbook: `kubegap explain KubegapTruncated`.
        summary: A check has more problems than may have series, and the rest cannot alert.
      expr: |
        max by (@@cluster@@, check) (kubegap_problems_truncated{@@selector@@}) > 0
      for: "@@blindWait@@"
      labels:
        severity: warning
  - rule:
      alert: KubegapUnjudged
      annotations:
        description: "Objects of the kind {{ $labels.kind }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }} that get no verdict: {{ $value | printf \"%.0f\" }}. Next: `kubegap check`, which names them. Runbook: `kubegap explain KubegapUnjudged`."
        summary: kubegap cannot make sense of some objects, so they cannot alert.
      expr: |
        max by (@@cluster@@, group, kind) (kubegap_unjudged_objects{@@selector@@})
        or
        max by (@@cluster@@, group, kind) (last_over_time(kubegap_unjudged_objects{@@selector@@}[@@absentWait@@]))
        and on (@@cluster@@, group, kind) ALERTS{alertname="KubegapUnjudged", alertstate="firing"@@added@@}
      for: "@@blindWait@@"
      labels:
        severity: warning
  name: kubegap
- entries:
  - besideMixin: |
      time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} unless kubegap_problem_since_timestamp_seconds{check="replicas-short", group="apps", kind=~"Deployment|StatefulSet|DaemonSet", @@selector@@}) >= @@wait@@
      unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
        kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}
        unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} offset 120s
        and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
        and on () vector(@@wait@@) >= 120
      )
      or
      (
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@})
        or
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}[@@hold@@]))
        unless on (@@cluster@@) (
          kubegap_resource_state{state="live", @@selector@@}
          unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
        )
      )
      and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapReplicasShort", alertstate="firing"@@added@@}
    check: replicas-short
    rule:
      alert: KubegapReplicasShort
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "replicas-short" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
          {{- if eq .Labels.reason "quota" }} A ResourceQuota refuses new pods.{{ end }}
          {{- if eq .Labels.reason "admission" }} A webhook or a policy refuses new pods, or the webhook cannot be reached.{{ end }}
          {{- if eq .Labels.reason "image-pull" }} A container's image cannot be pulled.{{ end }}
          {{- if eq .Labels.reason "config" }} A ConfigMap, a Secret or a key is missing, or a security context cannot hold.{{ end }}
          {{- if eq .Labels.reason "crash-loop" }} A container keeps exiting, cannot start, or runs out of memory.{{ end }}
          {{- if eq .Labels.reason "evicted" }} The kubelet evicts or rejects one pod after another.{{ end }}
          {{- if eq .Labels.reason "volume" }} A pod's claim has no volume, or its volume will not attach, mount or come free.{{ end }}
          {{- if eq .Labels.reason "unschedulable" }} No node will take a pod.{{ end }}
          {{- if eq .Labels.reason "node-unavailable" }} Pods are on nodes that are down.{{ end }}
          {{- if eq .Labels.reason "probe" }} A container does not pass its readiness or startup probe, or keeps being killed for a probe.{{ end }}
          {{- if eq .Labels.reason "init" }} An init container runs and does not finish.{{ end }}
          {{- if eq .Labels.reason "not-ready" }} Replicas exist and are not ready, for none of the other reasons.{{ end }}
          {{- if eq .Labels.reason "not-created" }} Replicas do not exist, and no object says why.{{ end }}
          {{- if eq .Labels.reason "gated" }} Pods wait behind a scheduling gate.{{ end }}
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapReplicasShort", alertstate="firing"@@added@@}
    wait: 15m
  - check: replicas-ignored
    rule:
      alert: KubegapReplicasIgnored
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "replicas-ignored" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapReplicasIgnored", alertstate="firing"@@added@@}
    wait: 15m
  - besideMixin: |
      time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} unless kubegap_problem_since_timestamp_seconds{check="rollout-stalled", group="apps", kind=~"Deployment|StatefulSet|DaemonSet", @@selector@@}) >= @@wait@@
      unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
        kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}
        unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} offset 120s
        and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
        and on () vector(@@wait@@) >= 120
      )
      or
      (
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@})
        or
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}[@@hold@@]))
        unless on (@@cluster@@) (
          kubegap_resource_state{state="live", @@selector@@}
          unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
        )
      )
      and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"@@added@@}
    check: rollout-stalled
    rule:
      alert: KubegapRolloutStalled
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "rollout-stalled" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
          {{- if eq .Labels.reason "quota" }} A ResourceQuota refuses new pods.{{ end }}
          {{- if eq .Labels.reason "admission" }} A webhook or a policy refuses new pods, or the webhook cannot be reached.{{ end }}
          {{- if eq .Labels.reason "image-pull" }} A container's image cannot be pulled.{{ end }}
          {{- if eq .Labels.reason "config" }} A ConfigMap, a Secret or a key is missing, or a security context cannot hold.{{ end }}
          {{- if eq .Labels.reason "crash-loop" }} A container keeps exiting, cannot start, or runs out of memory.{{ end }}
          {{- if eq .Labels.reason "evicted" }} The kubelet evicts or rejects one pod after another.{{ end }}
          {{- if eq .Labels.reason "volume" }} A pod's claim has no volume, or its volume will not attach, mount or come free.{{ end }}
          {{- if eq .Labels.reason "unschedulable" }} No node will take a pod.{{ end }}
          {{- if eq .Labels.reason "node-unavailable" }} Pods are on nodes that are down.{{ end }}
          {{- if eq .Labels.reason "probe" }} A container does not pass its readiness or startup probe, or keeps being killed for a probe.{{ end }}
          {{- if eq .Labels.reason "init" }} An init container runs and does not finish.{{ end }}
          {{- if eq .Labels.reason "not-ready" }} Replicas exist and are not ready, for none of the other reasons.{{ end }}
          {{- if eq .Labels.reason "not-created" }} Replicas do not exist, and no object says why.{{ end }}
          {{- if eq .Labels.reason "gated" }} Pods wait behind a scheduling gate.{{ end }}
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"@@added@@}
    wait: 15m
  - besideMixin: |
      time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} unless kubegap_problem_since_timestamp_seconds{check="spec-unobserved", group="apps", kind=~"Deployment|StatefulSet", @@selector@@}) >= @@wait@@
      unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
        kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}
        unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} offset 120s
        and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
        and on () vector(@@wait@@) >= 120
      )
      or
      (
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@})
        or
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}[@@hold@@]))
        unless on (@@cluster@@) (
          kubegap_resource_state{state="live", @@selector@@}
          unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
        )
      )
      and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"@@added@@}
    check: spec-unobserved
    rule:
      alert: KubegapSpecUnobserved
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "spec-unobserved" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"@@added@@}
    wait: 15m
  name: kubegap.replicas
- entries:
  - check: pdb-never-allows
    rule:
      alert: KubegapPdbNeverAllows
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "pdb-never-allows" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapPdbNeverAllows", alertstate="firing"@@added@@}
    wait: 15m
  - check: pdb-exhausted
    rule:
      alert: KubegapPdbExhausted
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "pdb-exhausted" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapPdbExhausted", alertstate="firing"@@added@@}
    wait: 60m
  - check: pdb-blocks-at-min-scale
    rule:
      alert: KubegapPdbBlocksAtMinScale
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "pdb-blocks-at-min-scale" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapPdbBlocksAtMinScale", alertstate="firing"@@added@@}
    wait: 60m
  - check: pdb-selects-nothing
    rule:
      alert: KubegapPdbSelectsNothing
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "pdb-selects-nothing" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
          {{- if eq .Labels.reason "no-match" }} No pod, and no template of a workload or a Job, has the labels that it asks for.{{ end }}
          {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
          {{- end }}{{ end }}
          {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
          {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
          {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
          {{- else }} `kubegap check --only pdb-selects-nothing`{{ end }}. Runbook: `kubegap explain pdb-selects-nothing`.
        summary: "A disruption budget protects nothing: its selector matches no pod."
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapPdbSelectsNothing", alertstate="firing"@@added@@}
    wait: 60m
  - check: drain-blocked
    rule:
      alert: KubegapDrainBlocked
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "drain-blocked" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="drain-blocked", severity!="info", @@selector@@}
          and on (@@cluster@@, namespace, kind, name) last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", severity="info", @@selector@@}[@@wait@@s1ms])
          and on (@@cluster@@, job, instance) time() - process_start_time_seconds{@@selector@@} < @@wait@@
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapDrainBlocked", alertstate="firing"@@added@@}
    wait: 30m
  name: kubegap.pdb
- entries:
  - check: hpa-overridden
    rule:
      alert: KubegapHpaOverridden
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-overridden" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
          {{- if eq .Labels.reason "single" }} It happened once within the override window, by default an hour.{{ end }}
          {{- if eq .Labels.reason "repeated" }} It happened more than once within that window, as when GitOps and the HPA fight.{{ end }}
          {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
          {{- end }}{{ end }}
          {{- $latest := printf "and on (instance, manager) topk(1, last_over_time(kubegap_hpa_override_last_timestamp_seconds{%s}[@@overrideWindow@@s]))" $object }}
          {{- with printf "last_over_time(kubegap_hpa_override_last_from_replicas{%s}[@@overrideWindow@@s]) %s" $object $latest | query }} Replicas went from {{ first . | value | printf "%.0f" }}
          {{- with printf "last_over_time(kubegap_hpa_override_last_to_replicas{%s}[@@overrideWindow@@s]) %s" $object $latest | query }} to {{ first . | value | printf "%.0f" }}
          {{- with first . | label "manager" }}, by {{ . }}{{ end }}{{ end }}.{{ end }}
          {{- with printf "kubegap_replicas_desired{%s}" $part | query }} Desired: {{ first . | value | printf "%.0f" }}.{{ end }}
          {{- with printf "kubegap_replicas_current{%s}" $part | query }} Current: {{ first . | value | printf "%.0f" }}.{{ end }}
          {{- with printf "kubegap_replicas_ready{%s}" $part | query }} Ready: {{ first . | value | printf "%.0f" }}.{{ end }}
          {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
          {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
          {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubectl describe {{ $target }}`
          {{- else }} `kubegap check --only hpa-overridden`{{ end }}. Runbook: `kubegap explain hpa-overridden`.
        summary: Something other than its autoscaler wrote a workload's replicas.
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@}[@@overrideWindow@@s]))
          and on (@@cluster@@, namespace, group, kind, name) time() - last_over_time(kubegap_hpa_override_last_timestamp_seconds{@@selector@@}[@@overrideWindow@@s]) < @@overrideWindow@@
          and on (@@cluster@@, namespace, group, kind, name) kubegap_replicas_desired{@@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name) kubegap_hpa_override_last_timestamp_seconds{@@selector@@}
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapHpaOverridden", alertstate="firing"@@added@@}
    wait: 0m
  - check: hpa-replicas-pinned
    rule:
      alert: KubegapHpaReplicasPinned
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-replicas-pinned" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapHpaReplicasPinned", alertstate="firing"@@added@@}
    wait: 15m
  - check: hpa-inactive
    rule:
      alert: KubegapHpaInactive
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-inactive" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
          {{- if eq .Labels.reason "target-missing" }} The target does not exist, or the controller cannot read or write its scale.{{ end }}
          {{- if eq .Labels.reason "scaled-to-zero" }} The target is at 0, which switches the HPA off.{{ end }}
          {{- if eq .Labels.reason "ambiguous" }} Several autoscalers share the target or its pods, so all of them stop.{{ end }}
          {{- if eq .Labels.reason "no-metrics" }} The controller cannot get a metric.{{ end }}
          {{- if eq .Labels.reason "no-requests" }} It scales on the utilization of a resource that a container does not request.{{ end }}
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapHpaInactive", alertstate="firing"@@added@@}
    wait: 15m
  - besideMixin: ""
    check: hpa-capped
    rule:
      alert: KubegapHpaCapped
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-capped" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapHpaCapped", alertstate="firing"@@added@@}
    wait: 15m
  - check: hpa-out-of-sync
    rule:
      alert: KubegapHpaOutOfSync
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "hpa-out-of-sync" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapHpaOutOfSync", alertstate="firing"@@added@@}
    wait: 15m
  name: kubegap.hpa
- entries:
  - check: deletion-stuck
    rule:
      alert: KubegapDeletionStuck
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "deletion-stuck" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapDeletionStuck", alertstate="firing"@@added@@}
    wait: 60m
  - check: orphaned
    rule:
      alert: KubegapOrphaned
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "orphaned" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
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
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapOrphaned", alertstate="firing"@@added@@}
    wait: 60m
  name: kubegap.deletion
- entries:
  - check: webhook-failing
    rule:
      alert: KubegapWebhookFailing
      annotations:
        description: |-
          {{- $object := printf "@@cluster@@=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.@@cluster@@ $labels.namespace $labels.group $labels.kind $labels.name @@quotedSelector@@ -}}
          {{- $part := printf "component=%q,%s" $labels.component $object -}}
          {{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "webhook-failing" $labels.severity $part -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.@@cluster@@ }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
          {{- with printf "%s or on () last_over_time(%s[@@hold@@])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
          {{- if eq .Labels.reason "service-missing" }} The Service that it names does not exist.{{ end }}
          {{- if eq .Labels.reason "no-endpoints" }} The Service that it names has no ready endpoint.{{ end }}
          {{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
          {{- end }}{{ end }}
          {{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
          {{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
          {{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `kubegap why {{ $target }}`
          {{- else }} `kubegap check --only webhook-failing`{{ end }}. Runbook: `kubegap explain webhook-failing`.
        summary: A webhook that fails closed has nothing behind it.
      expr: |
        time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@}) >= @@wait@@
        unless on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (
          kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@}
          unless on (@@cluster@@, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@} offset 120s
          and on (@@cluster@@) kubegap_build_info{@@selector@@} offset 120s
          and on () vector(@@wait@@) >= 120
        )
        or
        (
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@})
          or
          time() - min by (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) (last_over_time(kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@}[@@hold@@]))
          unless on (@@cluster@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@cluster@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
        )
        and on (@@cluster@@, namespace, group, kind, name, component, severity@@copied@@) ALERTS{alertname="KubegapWebhookFailing", alertstate="firing"@@added@@}
    wait: 15m
  name: kubegap.webhook
