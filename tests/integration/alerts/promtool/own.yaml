# kubegap's alerts on itself. A value is a minute, `_` is no sample, and `stale` is a scrape that lacked the series.
tests:
  - name: kubegap was never scraped
    interval: 1m
    input_series: []
    alert_rule_test:
      - {alertname: KubegapAbsent, eval_time: 9m}
      - alertname: KubegapAbsent
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: &absent Prometheus is not scraping kubegap, so none of its alerts can be trusted.
              description: |-
                No replica of kubegap is being scraped.
                Next: `kubectl get pods -A -l app.kubernetes.io/name=kubegap`.
                Runbook: `kubegap explain KubegapAbsent`.

  - name: one cluster of a fleet loses kubegap, and another loses one of two replicas
    interval: 1m
    input_series:
      - {series: 'kubegap_build_info{job="kubegap", cluster="eu", instance="a"}', values: 1x4 stale}
      - {series: 'kubegap_resource_state{job="kubegap", cluster="eu", instance="a", state="live"}', values: 1x4 stale}
      - {series: 'kubegap_build_info{job="kubegap", cluster="us", instance="a"}', values: 1x4 stale}
      - {series: 'kubegap_build_info{job="kubegap", cluster="us", instance="b"}', values: 1x60}
      - {series: 'kubegap_resource_state{job="kubegap", cluster="us", instance="b", state="live"}', values: 1x60}
    alert_rule_test:
      - {alertname: KubegapAbsent, eval_time: 14m}
      - alertname: KubegapAbsent
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: eu}
            exp_annotations:
              summary: *absent
              description: |-
                No replica of kubegap in eu is being scraped.
                Next: `kubectl --context eu get pods -A -l app.kubernetes.io/name=kubegap`.
                Runbook: `kubegap explain KubegapAbsent`.
    promql_expr_test:
      - expr: &ever_fired 'group by (alertname, cluster) (last_over_time(ALERTS{alertstate="firing"}[2h]))'
        eval_time: 60m
        exp_samples: [{labels: '{alertname="KubegapAbsent", cluster="eu"}', value: 1}]

  - name: a kind is lost
    interval: 1m
    input_series:
      - &running {series: 'kubegap_build_info{job="kubegap", instance="a"}', values: 1x60}
      - &pods {series: 'kubegap_resource_state{job="kubegap", instance="a", kind="Pod", state="live"}', values: 1x60}
      - &nodes_lost
        series: 'kubegap_resource_state{job="kubegap", instance="a", kind="Node", state="forbidden"}'
        values: _x5 1x24 stale
      - {series: 'kubegap_synced{job="kubegap", instance="a", what="Node is stale."}', values: _x5 0x9 stale}
      - {series: 'kubegap_synced{job="kubegap", instance="a", what="Node is forbidden."}', values: _x15 0x14 stale}
    alert_rule_test:
      - {alertname: KubegapBlind, eval_time: 19m}
      - alertname: KubegapBlind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: kubegap cannot read a kind that it needs, so some checks give no verdict.
              description: |-
                No replica of kubegap sees everything. Node is forbidden.
                Next: read its log, which names the cause.
                Runbook: `kubegap explain KubegapBlind`.
      - {alertname: KubegapBlind, eval_time: 30m}

  - name: a replica is blind beside one that sees everything but a CRD outside its role
    interval: 1m
    input_series:
      - *running
      - *pods
      - *nodes_lost
      - {series: 'kubegap_build_info{job="kubegap", instance="b"}', values: 1x60}
      - {series: 'kubegap_resource_state{job="kubegap", instance="b", kind="Pod", state="live"}', values: 1x60}
      - {series: 'kubegap_resource_state{job="kubegap", instance="b", kind="Widget", state="not-granted"}', values: 1x60}
    promql_expr_test:
      - {expr: *ever_fired, eval_time: 60m, exp_samples: []}

  - name: it is killed again and again before it has read the cluster
    interval: 1m
    input_series:
      - {series: 'kubegap_build_info{job="kubegap", instance="a"}', values: &crashing 1 stale _x4 1 stale _x4 1 stale _x4 1 stale}
      - {series: 'kubegap_resource_state{job="kubegap", instance="a", kind="Pod", state="syncing"}', values: *crashing}
    promql_expr_test:
      - {expr: *ever_fired, eval_time: 22m, exp_samples: [{labels: '{alertname="KubegapBlind"}', value: 1}]}

  - name: it comes back blind, and one of the two alerts fires in every minute
    interval: 1m
    input_series:
      - {series: 'kubegap_build_info{job="kubegap", instance="a"}', values: _x20 1x40}
      - {series: 'kubegap_resource_state{job="kubegap", instance="a", kind="Pod", state="stale"}', values: _x20 1x40}
    promql_expr_test:
      - expr: 'count_over_time(count(ALERTS{alertstate="firing"})[49m30s:1m])'
        eval_time: 60m
        exp_samples: [{labels: '{}', value: 50}]
      - expr: 'group by (alertname) (ALERTS)'
        eval_time: 60m
        exp_samples: [{labels: '{alertname="KubegapBlind"}', value: 1}]

  - name: a check is beyond the cap
    interval: 1m
    input_series:
      - {series: 'kubegap_problems_truncated{job="kubegap", instance="a", check="orphaned"}', values: 0x4 40x20 0}
      - {series: 'kubegap_problems_truncated{job="kubegap", instance="b", check="orphaned"}', values: 0x4 40x20 0}
      - {series: 'kubegap_problems_truncated{job="kubegap", instance="a", check="hpa-capped"}', values: "0x30"}
    alert_rule_test:
      - {alertname: KubegapTruncated, eval_time: 19m}
      - alertname: KubegapTruncated
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, check: orphaned}
            exp_annotations:
              summary: A check has more problems than may have series, and the rest cannot alert.
              description: |-
                40 problems of orphaned have no series.
                Next: `kubegap check --only orphaned`.
                Runbook: `kubegap explain KubegapTruncated`.
      - {alertname: KubegapTruncated, eval_time: 26m}

  - name: a profile fails on a kind through a restart, and on another for less than the wait
    interval: 1m
    input_series:
      - {series: 'kubegap_unjudged_objects{job="kubegap", instance="a", group="a.test", kind="Widget"}', values: _x5 3x20 stale}
      - {series: 'kubegap_unjudged_objects{job="kubegap", instance="b", group="a.test", kind="Widget"}', values: _x28 3x10 stale}
      - {series: 'kubegap_unjudged_objects{job="kubegap", instance="a", group="a.test", kind="Gadget"}', values: _x5 1x12 stale}
    alert_rule_test:
      - {alertname: KubegapUnjudged, eval_time: 19m}
      - alertname: KubegapUnjudged
        eval_time: 20m
        exp_alerts: &unjudged
          - exp_labels: {severity: warning, group: a.test, kind: Widget}
            exp_annotations:
              summary: kubegap cannot make sense of some objects, so they cannot alert.
              description: |-
                Objects of the kind Widget that get no verdict: 3.
                Next: `kubegap check`, which names them.
                Runbook: `kubegap explain KubegapUnjudged`.
      - {alertname: KubegapUnjudged, eval_time: 29m, exp_alerts: *unjudged}
      - {alertname: KubegapUnjudged, eval_time: 50m}

  - name: one replica refuses a changed configuration, and another's mistake is soon corrected
    interval: 1m
    input_series:
      - {series: 'kubegap_config_last_reload_successful{job="kubegap", cluster="eu", instance="a"}', values: 1x4 0x20 1}
      - {series: 'kubegap_config_last_reload_successful{job="kubegap", cluster="eu", instance="b"}', values: 1x30}
      - {series: 'kubegap_config_last_reload_successful{job="kubegap", cluster="us"}', values: 1x4 0x9 1x20}
    alert_rule_test:
      - {alertname: KubegapConfigRefused, eval_time: 19m}
      - alertname: KubegapConfigRefused
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: eu}
            exp_annotations:
              summary: kubegap refuses its changed configuration, and would not start with it.
              description: |-
                kubegap in eu goes on with the settings that it had before.
                Next: correct the file. The log names the mistake.
                Runbook: `kubegap explain KubegapConfigRefused`.
      - {alertname: KubegapConfigRefused, eval_time: 26m}

  - name: one cluster is scraped without honor_labels
    interval: 1m
    input_series:
      - {series: 'kubegap_namespace_probe{job="kubegap", cluster="eu", namespace="monitoring", exported_namespace="_probe"}', values: 1x20}
      - {series: 'kubegap_namespace_probe{job="kubegap", cluster="us", namespace="_probe"}', values: 1x20}
    promql_expr_test:
      - expr: &in_clusters 'group by (alertname, cluster) (ALERTS{alertstate="firing", cluster!=""})'
        eval_time: 15m
        exp_samples: [{labels: '{alertname="KubegapNamespaceMismatch", cluster="eu"}', value: 1}]

  - name: one cluster has not been upgraded, and another is in the middle of it
    interval: 1m
    input_series:
      - {series: 'kubegap_check_wait_seconds{job="kubegap", cluster="eu"}', values: 900x20}
      - {series: 'kubegap_check_wait_seconds{job="kubegap", cluster="us", instance="a"}', values: 900x20}
      - {series: 'kubegap_check_wait_seconds{job="kubegap", cluster="us", instance="b"}', values: 900x20}
      - {series: 'kubegap_synced{job="kubegap", cluster="us", instance="b"}', values: 1x20}
      - {series: 'kubegap_resource_state{job="kubegap", cluster="us", instance="b", state="live"}', values: 1x20}
    promql_expr_test:
      - {expr: *in_clusters, eval_time: 15m, exp_samples: [{labels: '{alertname="KubegapOutdated", cluster="eu"}', value: 1}]}
