# How the exporter's due time and text reach an alert. A value is a minute, and `_` is no sample.
tests:
  - name: the text changes, stays text, and outlasts the exporter, all in one alert
    interval: 1m
    external_labels: {cluster: eu}
    input_series:
      - {series: 'kubegap_synced{job="kubegap"}', values: 1x29 stale}
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", check="replicas-short", kind="Deployment", name="web"}'
        values: 0x29 stale
      - series: 'kubegap_problem_due_timestamp_seconds{job="kubegap", check="replicas-short", kind="Deployment", name="web"}'
        values: 60x29 stale
      - series: 'kubegap_problem_info{job="kubegap", check="replicas-short", kind="Deployment", name="web", summary="first"}'
        values: 1x4 stale
      - series: >-
          kubegap_problem_info{job="kubegap", check="replicas-short", kind="Deployment", name="web", summary="{{ $value }}",
          evidence="$1 {{ .X }}", step="Look.", command="kubectl get ns/kubectl -n kubectl && kubegap why ns/a"}
        values: _x5 1x24 stale
    alert_rule_test:
      - alertname: KubegapReplicasShort
        eval_time: 10m
        exp_alerts:
          - exp_labels: {kind: Deployment, name: web}
            exp_annotations:
              summary: "{{ $value }}"
              description: |-
                Deployment web in eu, for 10m 0s.
                Evidence: $1 {{ .X }}
                Next: Look.
                `kubectl --context eu get ns/kubectl -n kubectl && kubegap why --context eu ns/a`
                Runbook: `kubegap explain replicas-short`.
    promql_expr_test:
      - expr: &minutes 'count_over_time(ALERTS{alertname="KubegapReplicasShort"}[2h])'
        eval_time: 45m
        exp_samples: [{labels: '{alertname="KubegapReplicasShort", alertstate="firing", kind="Deployment", name="web"}', value: 45}]

  - name: a policy's wait is the exporter's to say, and a cluster's name that a shell would read stays out of the command
    interval: 1m
    input_series:
      - {series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", cluster="a; b", check="replicas-short", kind="Deployment", name="web"}', values: "0x130"}
      - {series: 'kubegap_problem_due_timestamp_seconds{job="kubegap", cluster="a; b", check="replicas-short", kind="Deployment", name="web"}', values: 7200x130}
      - {series: 'kubegap_problem_info{job="kubegap", cluster="a; b", check="replicas-short", kind="Deployment", name="web", summary="s", command="kubectl get pods"}', values: 1x130}
    alert_rule_test:
      - {alertname: KubegapReplicasShort, eval_time: 119m}
      - alertname: KubegapReplicasShort
        eval_time: 120m
        exp_alerts:
          - exp_labels: {cluster: a; b, kind: Deployment, name: web}
            exp_annotations:
              summary: s
              description: |-
                Deployment web in a; b, for 2h 0m 0s.
                `kubectl get pods`
                Runbook: `kubegap explain replicas-short`.

  - name: the rules are upgraded before the exporter, and what was firing goes on
    interval: 1m
    input_series:
      - {series: 'ALERTS{alertname="KubegapReplicasShort", alertstate="firing", kind="Deployment", name="web"}', values: "1"}
      - {series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", check="replicas-short", kind="Deployment", name="web"}', values: "0x20"}
    promql_expr_test:
      - expr: *minutes
        eval_time: 9m
        exp_samples: [{labels: '{alertname="KubegapReplicasShort", alertstate="firing", kind="Deployment", name="web"}', value: 10}]

  - name: with only the series of problems, a restart of kubegap does not cut an override's hour short
    interval: 1m
    input_series:
      - {series: 'kubegap_synced{job="kubegap"}', values: 1x90}
      - {series: 'process_start_time_seconds{job="kubegap"}', values: 0x14 900x75}
      - {series: 'kubegap_hpa_override_last_timestamp_seconds{job="kubegap", name="web"}', values: &seen _x5 300x9 stale}
      - {series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", check="hpa-overridden", name="web"}', values: *seen}
      - {series: 'kubegap_problem_due_timestamp_seconds{job="kubegap", check="hpa-overridden", name="web"}', values: *seen}
    promql_expr_test:
      - expr: 'sum(count_over_time(ALERTS{alertname="KubegapHpaOverridden"}[2h]))'
        eval_time: 80m
        exp_samples: [{labels: '{}', value: 60}]
