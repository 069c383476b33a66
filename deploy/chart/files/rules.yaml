# Generated. `KUBEGAP_UPDATE=1 cargo test --lib generated_files` writes it.
defaults:
  absentWait: 10m
  clusterLabel: cluster
  holdBeyondBlind: 15m
  namespaceLabel: namespace
  overrideWindow: 60m
groups:
- dashboard: kubegap-overview
  entries:
  - changes:
      clusters:
        expr: |
          (max by (@@scope@@) (last_over_time(kubegap_build_info{@@selector@@}[1d])) and on (@@cluster@@) (@@clusters@@) or on (@@cluster@@) (@@clusters@@))
          unless on (@@scope@@) kubegap_build_info{@@selector@@}
          or max by (@@scope@@) (kubegap_build_info{@@selector@@}) and on (@@scope@@) ALERTS{alertname="KubegapAbsent", alertstate="firing"@@added@@}
          unless on (@@scope@@) ALERTS{alertname="KubegapBlind", alertstate="firing"@@added@@}
          unless on (@@scope@@) (
            kubegap_resource_state{state="live", @@selector@@}
            unless on (@@scope@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
          )
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} is being scraped.
            Next: `kubectl{{ $context }} get pods -A -l app.kubernetes.io/name=kubegap`.
            Runbook: `kubegap explain KubegapAbsent`.
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    rule:
      alert: KubegapAbsent
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} is being scraped.
          Next: `kubectl{{ $context }} get pods -A -l app.kubernetes.io/name=kubegap`.
          Runbook: `kubegap explain KubegapAbsent`.
        summary: Prometheus is not scraping kubegap, so none of its alerts can be trusted.
      expr: |
        (max by (@@scope@@) (last_over_time(kubegap_build_info{@@selector@@}[1d])) or on () vector(1))
        unless on (@@scope@@) kubegap_build_info{@@selector@@}
        or max by (@@scope@@) (kubegap_build_info{@@selector@@}) and on (@@scope@@) ALERTS{alertname="KubegapAbsent", alertstate="firing"@@added@@}
        unless on (@@scope@@) ALERTS{alertname="KubegapBlind", alertstate="firing"@@added@@}
        unless on (@@scope@@) (
          kubegap_resource_state{state="live", @@selector@@}
          unless on (@@scope@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
        )
      for: "@@absentWait@@"
      labels:
        severity: warning
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} sees everything. {{ or $labels.what `It may be restarting.` }}
            Next: read its log, which names the cause.
            Runbook: `kubegap explain KubegapBlind`.
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    rule:
      alert: KubegapBlind
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} sees everything. {{ or $labels.what `It may be restarting.` }}
          Next: read its log, which names the cause.
          Runbook: `kubegap explain KubegapBlind`.
        summary: kubegap cannot read a kind that it needs, so some checks give no verdict.
      expr: |
        max by (@@scope@@, what) (topk by (@@scope@@) (1,
          kubegap_synced{@@selector@@} or on (@@scope@@) last_over_time(kubegap_build_info{@@selector@@}[@@absentWait@@])
        ))
        unless on (@@scope@@) (
          kubegap_resource_state{state="live", @@selector@@}
          unless on (@@scope@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
        )
      for: "@@blindWait@@"
      labels:
        severity: warning
        what: ""
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ printf `%.0f` $value }} problems of {{ $labels.check }}{{ with $cluster }} in {{ . }}{{ end }} have no series.
            Next: `kubegap check{{ $context }} --only {{ $labels.check }}`.
            Runbook: `kubegap explain KubegapTruncated`.
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    rule:
      alert: KubegapTruncated
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ printf `%.0f` $value }} problems of {{ $labels.check }}{{ with $cluster }} in {{ . }}{{ end }} have no series.
          Next: `kubegap check{{ $context }} --only {{ $labels.check }}`.
          Runbook: `kubegap explain KubegapTruncated`.
        summary: A check has more problems than may have series, and the rest cannot alert.
      expr: |
        max by (@@scope@@, check) (kubegap_problems_truncated{@@selector@@}) > 0
      for: "@@blindWait@@"
      labels:
        severity: warning
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            Objects of the kind {{ $labels.kind }}{{ with $cluster }} in {{ . }}{{ end }} that get no verdict: {{ printf `%.0f` $value }}.
            Next: `kubegap check{{ $context }}`, which names them.
            Runbook: `kubegap explain KubegapUnjudged`.
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    rule:
      alert: KubegapUnjudged
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          Objects of the kind {{ $labels.kind }}{{ with $cluster }} in {{ . }}{{ end }} that get no verdict: {{ printf `%.0f` $value }}.
          Next: `kubegap check{{ $context }}`, which names them.
          Runbook: `kubegap explain KubegapUnjudged`.
        summary: kubegap cannot make sense of some objects, so they cannot alert.
      expr: |
        max by (@@scope@@, group, kind) (kubegap_unjudged_objects{@@selector@@})
        or max by (@@scope@@, group, kind) (last_over_time(kubegap_unjudged_objects{@@selector@@}[@@absentWait@@])) and on (@@scope@@, group, kind) ALERTS{alertname="KubegapUnjudged", alertstate="firing"@@added@@}
      for: "@@blindWait@@"
      labels:
        severity: warning
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            kubegap{{ with $cluster }} in {{ . }}{{ end }} goes on with the settings that it had before.
            Next: correct the file. The log names the mistake.
            Runbook: `kubegap explain KubegapConfigRefused`.
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    rule:
      alert: KubegapConfigRefused
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          kubegap{{ with $cluster }} in {{ . }}{{ end }} goes on with the settings that it had before.
          Next: correct the file. The log names the mistake.
          Runbook: `kubegap explain KubegapConfigRefused`.
        summary: kubegap refuses its changed configuration, and would not start with it.
      expr: |
        min by (@@scope@@) (kubegap_config_last_reload_successful{@@selector@@}) == 0
      for: "@@blindWait@@"
      labels:
        severity: warning
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            The label @@namespace@@ of kubegap's series{{ with $cluster }} in {{ . }}{{ end }} does not hold the namespace of their object.
            Next: scrape with `honor_labels: true`, or set `rules.namespaceLabel` to the label that does.
            Runbook: `kubegap explain KubegapNamespaceMismatch`.
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    rule:
      alert: KubegapNamespaceMismatch
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          The label @@namespace@@ of kubegap's series{{ with $cluster }} in {{ . }}{{ end }} does not hold the namespace of their object.
          Next: scrape with `honor_labels: true`, or set `rules.namespaceLabel` to the label that does.
          Runbook: `kubegap explain KubegapNamespaceMismatch`.
        summary: kubegap's alerts name the wrong namespace, because a scrape renames that label.
      expr: |
        max by (@@scope@@) (kubegap_namespace_probe{@@namespace@@!="_probe", @@selector@@})
      for: "@@blindWait@@"
      labels:
        severity: warning
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} publishes the due times that these rules read.
            Next: upgrade it to the version that generated them.
            Runbook: `kubegap explain KubegapOutdated`.
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    rule:
      alert: KubegapOutdated
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          No replica of kubegap{{ with $cluster }} in {{ . }}{{ end }} publishes the due times that these rules read.
          Next: upgrade it to the version that generated them.
          Runbook: `kubegap explain KubegapOutdated`.
        summary: kubegap is older than its alert rules, so no new problem can alert.
      expr: |
        max by (@@scope@@) (kubegap_check_wait_seconds{@@selector@@})
        unless on (@@scope@@) kubegap_synced{@@selector@@}
      for: "@@blindWait@@"
      labels:
        severity: warning
  name: kubegap
- dashboard: kubegap-replicas
  entries:
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
      skipMixinOverlap:
        expr: |
          @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
          * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
            topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="replicas-short", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="replicas-short", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}[@@hold@@]) ^ 0)
          and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
            time() >= kubegap_problem_due_timestamp_seconds{check="replicas-short", @@selector@@}
            unless (kubegap_problem_due_timestamp_seconds{check="replicas-short", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} >= 120
              unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
            unless kubegap_problem_due_timestamp_seconds{check="replicas-short", group=~"apps", kind=~"Deployment|StatefulSet|DaemonSet", @@selector@@}
            or ALERTS{alertname="KubegapReplicasShort", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}
            or ALERTS{alertname="KubegapReplicasShort", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
          )
    check: replicas-short
    rule:
      alert: KubegapReplicasShort
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="replicas-short", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="replicas-short", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="replicas-short", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="replicas-short", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapReplicasShort", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="replicas-short", @@selector@@}
          or ALERTS{alertname="KubegapReplicasShort", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: replicas-ignored
    rule:
      alert: KubegapReplicasIgnored
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="replicas-ignored", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="replicas-ignored", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="replicas-ignored", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="replicas-ignored", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapReplicasIgnored", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="replicas-ignored", @@selector@@}
          or ALERTS{alertname="KubegapReplicasIgnored", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
      skipMixinOverlap:
        expr: |
          @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
          * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
            topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="rollout-stalled", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="rollout-stalled", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}[@@hold@@]) ^ 0)
          and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
            time() >= kubegap_problem_due_timestamp_seconds{check="rollout-stalled", @@selector@@}
            unless (kubegap_problem_due_timestamp_seconds{check="rollout-stalled", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} >= 120
              unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
            unless kubegap_problem_due_timestamp_seconds{check="rollout-stalled", group=~"apps", kind=~"Deployment|StatefulSet|DaemonSet", @@selector@@}
            or ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}
            or ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
          )
    check: rollout-stalled
    rule:
      alert: KubegapRolloutStalled
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="rollout-stalled", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="rollout-stalled", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="rollout-stalled", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="rollout-stalled", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="rollout-stalled", @@selector@@}
          or ALERTS{alertname="KubegapRolloutStalled", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
      skipMixinOverlap:
        expr: |
          @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
          * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
            topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="spec-unobserved", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="spec-unobserved", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}[@@hold@@]) ^ 0)
          and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
            time() >= kubegap_problem_due_timestamp_seconds{check="spec-unobserved", @@selector@@}
            unless (kubegap_problem_due_timestamp_seconds{check="spec-unobserved", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} >= 120
              unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
            unless kubegap_problem_due_timestamp_seconds{check="spec-unobserved", group=~"apps", kind=~"Deployment|StatefulSet", @@selector@@}
            or ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}
            or ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
          )
    check: spec-unobserved
    rule:
      alert: KubegapSpecUnobserved
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="spec-unobserved", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="spec-unobserved", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="spec-unobserved", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="spec-unobserved", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="spec-unobserved", @@selector@@}
          or ALERTS{alertname="KubegapSpecUnobserved", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  name: kubegap.replicas
- dashboard: kubegap-pdb
  entries:
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: pdb-never-allows
    rule:
      alert: KubegapPdbNeverAllows
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="pdb-never-allows", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="pdb-never-allows", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="pdb-never-allows", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="pdb-never-allows", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapPdbNeverAllows", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="pdb-never-allows", @@selector@@}
          or ALERTS{alertname="KubegapPdbNeverAllows", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: pdb-exhausted
    rule:
      alert: KubegapPdbExhausted
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="pdb-exhausted", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="pdb-exhausted", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="pdb-exhausted", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="pdb-exhausted", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapPdbExhausted", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="pdb-exhausted", @@selector@@}
          or ALERTS{alertname="KubegapPdbExhausted", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 60m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: pdb-blocks-at-min-scale
    rule:
      alert: KubegapPdbBlocksAtMinScale
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="pdb-blocks-at-min-scale", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="pdb-blocks-at-min-scale", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapPdbBlocksAtMinScale", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="pdb-blocks-at-min-scale", @@selector@@}
          or ALERTS{alertname="KubegapPdbBlocksAtMinScale", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 60m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: pdb-selects-nothing
    rule:
      alert: KubegapPdbSelectsNothing
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="pdb-selects-nothing", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="pdb-selects-nothing", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="pdb-selects-nothing", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="pdb-selects-nothing", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapPdbSelectsNothing", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="pdb-selects-nothing", @@selector@@}
          or ALERTS{alertname="KubegapPdbSelectsNothing", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 60m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: drain-blocked
    rule:
      alert: KubegapDrainBlocked
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="drain-blocked", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="drain-blocked", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="drain-blocked", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="drain-blocked", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          unless (kubegap_problem_since_timestamp_seconds{check="drain-blocked", severity!="info", @@selector@@} and on (@@scope@@, @@namespace@@, group, kind, name) last_over_time(kubegap_problem_since_timestamp_seconds{check="drain-blocked", severity="info", @@selector@@}[@@waitSeconds@@s1ms])
            and on (@@scope@@, job, instance) time() - process_start_time_seconds{@@selector@@} < @@waitSeconds@@)
          or ALERTS{alertname="KubegapDrainBlocked", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="drain-blocked", @@selector@@}
          or ALERTS{alertname="KubegapDrainBlocked", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 30m
  name: kubegap.pdb
- dashboard: kubegap-hpa
  entries:
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: hpa-overridden
    rule:
      alert: KubegapHpaOverridden
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@}[@@overrideAndHold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="hpa-overridden", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="hpa-overridden", @@selector@@}[@@overrideAndHold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@}[@@overrideAndHold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-overridden", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-overridden", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapHpaOverridden", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@}
          or ALERTS{alertname="KubegapHpaOverridden", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1 and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-overridden", @@selector@@}[@@hold@@])
          or ALERTS{alertname="KubegapHpaOverridden", alertstate="firing"@@added@@} unless on (@@scope@@, @@namespace@@, group, kind, name) kubegap_hpa_override_last_timestamp_seconds{@@selector@@}
            and on (@@scope@@, @@namespace@@, group, kind, name) last_over_time(kubegap_hpa_override_last_timestamp_seconds{@@selector@@}[@@overrideSeconds@@s]) > time() - @@overrideSeconds@@
            and on (@@scope@@, @@namespace@@, group, kind, name) (kubegap_replicas_desired{@@selector@@} or last_over_time(kubegap_hpa_override_last_timestamp_seconds{@@selector@@}[@@overrideSeconds@@s])
              < on (@@scope@@) group_left () max by (@@scope@@) (process_start_time_seconds{@@selector@@}))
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
    wait: 0m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: hpa-replicas-pinned
    rule:
      alert: KubegapHpaReplicasPinned
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="hpa-replicas-pinned", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="hpa-replicas-pinned", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapHpaReplicasPinned", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="hpa-replicas-pinned", @@selector@@}
          or ALERTS{alertname="KubegapHpaReplicasPinned", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: hpa-inactive
    rule:
      alert: KubegapHpaInactive
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="hpa-inactive", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="hpa-inactive", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-inactive", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-inactive", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapHpaInactive", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="hpa-inactive", @@selector@@}
          or ALERTS{alertname="KubegapHpaInactive", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
      skipMixinOverlap:
        omit: true
    check: hpa-capped
    rule:
      alert: KubegapHpaCapped
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="hpa-capped", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="hpa-capped", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-capped", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-capped", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapHpaCapped", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="hpa-capped", @@selector@@}
          or ALERTS{alertname="KubegapHpaCapped", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: hpa-out-of-sync
    rule:
      alert: KubegapHpaOutOfSync
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="hpa-out-of-sync", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="hpa-out-of-sync", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="hpa-out-of-sync", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="hpa-out-of-sync", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapHpaOutOfSync", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="hpa-out-of-sync", @@selector@@}
          or ALERTS{alertname="KubegapHpaOutOfSync", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  name: kubegap.hpa
- dashboard: kubegap-deletion
  entries:
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: deletion-stuck
    rule:
      alert: KubegapDeletionStuck
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="deletion-stuck", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="deletion-stuck", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="deletion-stuck", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="deletion-stuck", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapDeletionStuck", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="deletion-stuck", @@selector@@}
          or ALERTS{alertname="KubegapDeletionStuck", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 60m
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: orphaned
    rule:
      alert: KubegapOrphaned
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="orphaned", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="orphaned", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="orphaned", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="orphaned", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapOrphaned", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="orphaned", @@selector@@}
          or ALERTS{alertname="KubegapOrphaned", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 60m
  name: kubegap.deletion
- dashboard: kubegap-reconcile
  entries:
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: reconcile-failing
    rule:
      alert: KubegapReconcileFailing
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="reconcile-failing", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="reconcile-failing", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="reconcile-failing", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="reconcile-failing", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="reconcile-failing", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="reconcile-failing", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="reconcile-failing", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="reconcile-failing", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="reconcile-failing", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapReconcileFailing", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="reconcile-failing", @@selector@@}
          or ALERTS{alertname="KubegapReconcileFailing", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  name: kubegap.reconcile
- dashboard: kubegap-webhook
  entries:
  - changes:
      dashboardUrl:
        annotations:
          dashboard_url: "@@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}"
          description: |-
            {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
            {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
            {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
            Dashboard: @@dashboardUrl@@{{ with or $labels.@@cluster@@ $externalLabels.@@cluster@@ }}var-cluster={{ urlquery . }}&{{ end }}{{ with $labels.@@namespace@@ }}var-namespace={{ urlquery . }}&{{ end }}{{ with $labels.name }}var-name={{ urlquery . }}{{ end }}
      runbookUrl:
        annotations:
          runbook_url: "@@runbookUrl@@"
    check: webhook-failing
    rule:
      alert: KubegapWebhookFailing
      annotations:
        description: |-
          {{- $cluster := or $labels.@@cluster@@ $externalLabels.@@cluster@@ "" }}{{ $context := "" }}
          {{- if match `^\w[\w.:/@-]*$` $cluster }}{{ $context = print " --context " $cluster }}{{ end -}}
          {{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
      expr: |
        @@copyNamespace@@(time() - min by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@}[@@hold@@]))@@copyNamespaceArguments@@)
        * on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) group_left (reason, detail, summary, what, step, command, risk, evidence)
          topk by (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (1, kubegap_problem_info{check="webhook-failing", @@selector@@} or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_info{check="webhook-failing", @@selector@@}[@@hold@@]) or on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) last_over_time(kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@}[@@hold@@]) ^ 0)
        and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) (
          time() >= kubegap_problem_due_timestamp_seconds{check="webhook-failing", @@selector@@}
          unless (kubegap_problem_due_timestamp_seconds{check="webhook-failing", @@selector@@} - kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@} >= 120
            unless on (@@scope@@, @@namespace@@, group, kind, name, component) kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@} offset 120s and on (@@scope@@) kubegap_build_info{@@selector@@} offset 120s)
          or ALERTS{alertname="KubegapWebhookFailing", alertstate="firing"@@added@@} and on (@@scope@@, @@namespace@@, group, kind, name, component, severity@@copied@@) kubegap_problem_since_timestamp_seconds{check="webhook-failing", @@selector@@}
          or ALERTS{alertname="KubegapWebhookFailing", alertstate="firing"@@added@@} unless on (@@scope@@) kubegap_synced{@@selector@@} == 1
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
    wait: 15m
  name: kubegap.webhook
