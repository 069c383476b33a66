# Written by `kubegap generate rules`. Change the configuration, not this file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubegap
  labels:
    app.kubernetes.io/name: kubegap
spec:
  groups:
  - name: kubegap
    rules:
    - alert: KubegapAbsent
      expr: |
        (max by (cluster) (last_over_time(kubegap_build_info{job="kubegap"}[1d])) or on () vector(1))
        unless on (cluster) kubegap_build_info{job="kubegap"}
        or max by (cluster) (kubegap_build_info{job="kubegap"}) and on (cluster) ALERTS{alertname="KubegapAbsent", alertstate="firing"}
        unless on (cluster) ALERTS{alertname="KubegapBlind", alertstate="firing"}
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      for: 10m
      labels:
        severity: warning
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} is being scraped.
          Next: `kubectl{{ $context }} get pods -A -l app.kubernetes.io/name=kubegap`.
          Runbook: `kubegap explain KubegapAbsent`.
        summary: Prometheus is not scraping kubegap, so none of its alerts can be trusted.
    - alert: KubegapBlind
      expr: |
        max by (cluster, what) (topk by (cluster) (1,
          kubegap_synced{job="kubegap"} or on (cluster) last_over_time(kubegap_build_info{job="kubegap"}[10m])
        ))
        unless on (cluster) (
          kubegap_resource_state{state="live", job="kubegap"}
          unless on (cluster, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", job="kubegap"}
        )
      for: 15m
      labels:
        severity: warning
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} sees everything. {{ or $labels.what `It may be restarting.` }}
          Next: read its log, which names the cause.
          Runbook: `kubegap explain KubegapBlind`.
        summary: kubegap cannot read a kind that it needs, so some checks give no verdict.
    - alert: KubegapTruncated
      expr: |
        max by (cluster, check) (kubegap_problems_truncated{job="kubegap"}) > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ printf `%.0f` $value }} problems of {{ $labels.check }}{{ with $cluster }} in {{ . }}{{ end }} have no series.
          Next: `kubegap check{{ $context }} --only {{ $labels.check }}`.
          Runbook: `kubegap explain KubegapTruncated`.
        summary: A check has more problems than may have series, and the rest cannot alert.
    - alert: KubegapUnjudged
      expr: |
        max by (cluster, group, kind) (kubegap_unjudged_objects{job="kubegap"})
        or max by (cluster, group, kind) (last_over_time(kubegap_unjudged_objects{job="kubegap"}[10m])) and on (cluster, group, kind) ALERTS{alertname="KubegapUnjudged", alertstate="firing"}
      for: 15m
      labels:
        severity: warning
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          Objects of the kind {{ $labels.kind }}{{ with $cluster }} in {{ . }}{{ end }} that get no verdict: {{ printf `%.0f` $value }}.
          Next: `kubegap check{{ $context }}`, which names them.
          Runbook: `kubegap explain KubegapUnjudged`.
        summary: kubegap cannot make sense of some objects, so they cannot alert.
    - alert: KubegapConfigRefused
      expr: |
        min by (cluster) (kubegap_config_last_reload_successful{job="kubegap"}) == 0
      for: 15m
      labels:
        severity: warning
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          kubegap{{ with $cluster }} in {{ . }}{{ end }} goes on with the settings that it had before.
          Next: correct the file. The log names the mistake.
          Runbook: `kubegap explain KubegapConfigRefused`.
        summary: kubegap refuses its changed configuration, and would not start with it.
    - alert: KubegapNamespaceMismatch
      expr: |
        max by (cluster) (kubegap_namespace_probe{namespace!="_probe", job="kubegap"})
      for: 15m
      labels:
        severity: warning
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          The label namespace of kubegap's series{{ with $cluster }} in {{ . }}{{ end }} does not hold the namespace of their object.
          Next: scrape with `honor_labels: true`, or set `rules.namespaceLabel` to the label that does.
          Runbook: `kubegap explain KubegapNamespaceMismatch`.
        summary: kubegap's alerts name the wrong namespace, because a scrape renames that label.
    - alert: KubegapOutdated
      expr: |
        max by (cluster) (kubegap_check_wait_seconds{job="kubegap"})
        unless on (cluster) kubegap_synced{job="kubegap"}
      for: 15m
      labels:
        severity: warning
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} publishes the due times that these rules read.
          Next: upgrade it to the version that generated them.
          Runbook: `kubegap explain KubegapOutdated`.
        summary: kubegap is older than its alert rules, so no new problem can alert.
  - name: kubegap.replicas
    rules:
    - alert: KubegapReplicasShort
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="replicas-short", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="replicas-short", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="replicas-short", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="replicas-short", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapReplicasShort", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="replicas-short", job="kubegap"}
          or ALERTS{alertname="KubegapReplicasShort", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain replicas-short`.
        summary: "{{ or $labels.summary \"Fewer replicas are ready than desired.\" }}"
    - alert: KubegapReplicasIgnored
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="replicas-ignored", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="replicas-ignored", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="replicas-ignored", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="replicas-ignored", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapReplicasIgnored", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="replicas-ignored", job="kubegap"}
          or ALERTS{alertname="KubegapReplicasIgnored", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain replicas-ignored`.
        summary: "{{ or $labels.summary \"An operator applies another size than its resource asks for.\" }}"
    - alert: KubegapRolloutStalled
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="rollout-stalled", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="rollout-stalled", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="rollout-stalled", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="rollout-stalled", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", job="kubegap"}
          or ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain rollout-stalled`.
        summary: "{{ or $labels.summary \"A change to a workload is not reaching its pods.\" }}"
    - alert: KubegapSpecUnobserved
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="spec-unobserved", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="spec-unobserved", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="spec-unobserved", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="spec-unobserved", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", job="kubegap"}
          or ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain spec-unobserved`.
        summary: "{{ or $labels.summary \"A controller has not acted on the latest spec.\" }}"
  - name: kubegap.pdb
    rules:
    - alert: KubegapPdbNeverAllows
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="pdb-never-allows", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="pdb-never-allows", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="pdb-never-allows", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="pdb-never-allows", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapPdbNeverAllows", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", job="kubegap"}
          or ALERTS{alertname="KubegapPdbNeverAllows", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain pdb-never-allows`.
        summary: "{{ or $labels.summary \"A disruption budget refuses evictions even when all its pods are ready.\" }}"
    - alert: KubegapPdbExhausted
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="pdb-exhausted", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="pdb-exhausted", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="pdb-exhausted", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="pdb-exhausted", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapPdbExhausted", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", job="kubegap"}
          or ALERTS{alertname="KubegapPdbExhausted", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain pdb-exhausted`.
        summary: "{{ or $labels.summary \"A disruption budget refuses evictions until its pods recover.\" }}"
    - alert: KubegapPdbBlocksAtMinScale
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="pdb-blocks-at-min-scale", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="pdb-blocks-at-min-scale", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapPdbBlocksAtMinScale", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", job="kubegap"}
          or ALERTS{alertname="KubegapPdbBlocksAtMinScale", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain pdb-blocks-at-min-scale`.
        summary: "{{ or $labels.summary \"A disruption budget will refuse every eviction once its workload scales in.\" }}"
    - alert: KubegapPdbSelectsNothing
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="pdb-selects-nothing", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="pdb-selects-nothing", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapPdbSelectsNothing", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", job="kubegap"}
          or ALERTS{alertname="KubegapPdbSelectsNothing", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain pdb-selects-nothing`.
        summary: "{{ or $labels.summary \"A disruption budget protects nothing: its selector matches no pod.\" }}"
    - alert: KubegapDrainBlocked
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="drain-blocked", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="drain-blocked", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="drain-blocked", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="drain-blocked", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          unless (kubegap_problem_since_timestamp_seconds{check="drain-blocked", severity!="info", job="kubegap"} and on (cluster, namespace, group, kind, name) last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", severity="info", job="kubegap"}[1800s1ms])
            and on (cluster, job, instance) time() - process_start_time_seconds{job="kubegap"} < 1800)
          or ALERTS{alertname="KubegapDrainBlocked", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="drain-blocked", job="kubegap"}
          or ALERTS{alertname="KubegapDrainBlocked", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain drain-blocked`.
        summary: "{{ or $labels.summary \"A node that is being drained holds pods that cannot be evicted.\" }}"
  - name: kubegap.hpa
    rules:
    - alert: KubegapHpaOverridden
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"}[90m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="hpa-overridden", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="hpa-overridden", job="kubegap"}[90m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"}[90m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-overridden", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-overridden", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapHpaOverridden", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"}
          or ALERTS{alertname="KubegapHpaOverridden", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1 and on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", job="kubegap"}[30m])
          or ALERTS{alertname="KubegapHpaOverridden", alertstate="firing"} unless on (cluster, namespace, group, kind, name) kubegap_hpa_override_last_timestamp_seconds{job="kubegap"}
            and on (cluster, namespace, group, kind, name) last_over_time(kubegap_hpa_override_last_timestamp_seconds{job="kubegap"}[3600s]) > time() - 3600
            and on (cluster, namespace, group, kind, name) (kubegap_replicas_desired{job="kubegap"} or last_over_time(kubegap_hpa_override_last_timestamp_seconds{job="kubegap"}[3600s])
              < on (cluster) group_left () max by (cluster) (process_start_time_seconds{job="kubegap"}))
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain hpa-overridden`.
        summary: "{{ or $labels.summary \"Something other than its autoscaler wrote a workload's replicas.\" }}"
    - alert: KubegapHpaReplicasPinned
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="hpa-replicas-pinned", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="hpa-replicas-pinned", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapHpaReplicasPinned", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", job="kubegap"}
          or ALERTS{alertname="KubegapHpaReplicasPinned", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain hpa-replicas-pinned`.
        summary: "{{ or $labels.summary \"A manifest sets the replicas of an autoscaled workload, so the next deploy will write them.\" }}"
    - alert: KubegapHpaInactive
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="hpa-inactive", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="hpa-inactive", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-inactive", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-inactive", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapHpaInactive", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="hpa-inactive", job="kubegap"}
          or ALERTS{alertname="KubegapHpaInactive", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain hpa-inactive`.
        summary: "{{ or $labels.summary \"An autoscaler cannot scale its target.\" }}"
    - alert: KubegapHpaCapped
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="hpa-capped", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="hpa-capped", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-capped", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-capped", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapHpaCapped", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="hpa-capped", job="kubegap"}
          or ALERTS{alertname="KubegapHpaCapped", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain hpa-capped`.
        summary: "{{ or $labels.summary \"An autoscaler wants more replicas than its maximum allows.\" }}"
    - alert: KubegapHpaOutOfSync
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="hpa-out-of-sync", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="hpa-out-of-sync", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapHpaOutOfSync", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", job="kubegap"}
          or ALERTS{alertname="KubegapHpaOutOfSync", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain hpa-out-of-sync`.
        summary: "{{ or $labels.summary \"An HPA does not reflect the ScaledObject that it was made from.\" }}"
  - name: kubegap.deletion
    rules:
    - alert: KubegapDeletionStuck
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="deletion-stuck", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="deletion-stuck", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="deletion-stuck", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="deletion-stuck", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapDeletionStuck", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="deletion-stuck", job="kubegap"}
          or ALERTS{alertname="KubegapDeletionStuck", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain deletion-stuck`.
        summary: "{{ or $labels.summary \"A deletion is overdue and is making no progress.\" }}"
    - alert: KubegapOrphaned
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="orphaned", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="orphaned", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="orphaned", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="orphaned", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapOrphaned", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="orphaned", job="kubegap"}
          or ALERTS{alertname="KubegapOrphaned", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain orphaned`.
        summary: "{{ or $labels.summary \"Objects have outlived what they belong to.\" }}"
  - name: kubegap.reconcile
    rules:
    - alert: KubegapReconcileFailing
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="reconcile-failing", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="reconcile-failing", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="reconcile-failing", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="reconcile-failing", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="reconcile-failing", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="reconcile-failing", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="reconcile-failing", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="reconcile-failing", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="reconcile-failing", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapReconcileFailing", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="reconcile-failing", job="kubegap"}
          or ALERTS{alertname="KubegapReconcileFailing", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain reconcile-failing`.
        summary: "{{ or $labels.summary \"An operator reports that it cannot deliver what a custom resource asks for.\" }}"
  - name: kubegap.webhook
    rules:
    - alert: KubegapWebhookFailing
      expr: |
        (time() - min by (cluster, namespace, group, kind, name, component, severity) (kubegap_problem_since_timestamp_seconds{check="webhook-failing", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="webhook-failing", job="kubegap"}[30m])))
        * on (cluster, namespace, group, kind, name, component, severity) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (cluster, namespace, group, kind, name, component, severity) (1, kubegap_problem_info{check="webhook-failing", job="kubegap"} or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_info{check="webhook-failing", job="kubegap"}[30m]) or on (cluster, namespace, group, kind, name, component, severity) last_over_time(kubegap_problem_since_timestamp_seconds{check="webhook-failing", job="kubegap"}[30m]) ^ 0)
        and on (cluster, namespace, group, kind, name, component, severity) (
          time() >= kubegap_problem_due_timestamp_seconds{check="webhook-failing", job="kubegap"}
          unless (kubegap_problem_due_timestamp_seconds{check="webhook-failing", job="kubegap"} - kubegap_problem_since_timestamp_seconds{check="webhook-failing", job="kubegap"} >= 120
            unless on (cluster, namespace, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="webhook-failing", job="kubegap"} offset 120s and on (cluster) kubegap_build_info{job="kubegap"} offset 120s)
          or ALERTS{alertname="KubegapWebhookFailing", alertstate="firing"} and on (cluster, namespace, group, kind, name, component, severity) kubegap_problem_since_timestamp_seconds{check="webhook-failing", job="kubegap"}
          or ALERTS{alertname="KubegapWebhookFailing", alertstate="firing"} unless on (cluster) kubegap_synced{job="kubegap"} == 1
        )
      labels:
        command: ""
        detail: ""
        evidence: ""
        reason: ""
        risk: ""
        step: ""
        summary: ""
        what: ""
      annotations:
        description: |-
          {{- $cluster := or $labels.cluster $externalLabels.cluster "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
          {{- with $labels.component }} ({{ . }}){{ end }}{{ with $cluster }} in {{ . }}{{ end }}, for {{ humanizeDuration $value }}.
          {{- with $labels.reason }} Cause: {{ . }}{{ with $labels.detail }} ({{ . }}){{ end }}.{{ end }}
          {{- with $labels.what }}
          {{ . }}{{ end }}
          {{- with $labels.evidence }}
          Evidence: {{ . }}{{ end }}
          {{- with $labels.step }}
          Next: {{ . }}{{ end }}
          {{- with $labels.command }}
          `{{ reReplaceAll `(^|[|;&(] ?)(kubectl|kubegap (?:why|check|\w+-drain)) ` (print `${1}${2}` $context ` `) . }}`{{ end }}
          {{- with $labels.risk }}
          Risk: {{ . }}{{ end }}
          Runbook: `kubegap explain webhook-failing`.
        summary: "{{ or $labels.summary \"A webhook that fails closed has nothing behind it.\" }}"
