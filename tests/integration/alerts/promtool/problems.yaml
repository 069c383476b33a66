# One problem is one alert. Most cases count the minutes in which each alert fired, so that a gap shows.
# A value is a minute, `_` is no sample, and `stale` is a scrape that lacked the series.
# rules.rs adds each problem's due time, and kubegap_synced.
tests:
  - name: two replicas, one of which saw it later, and a change of reason
    interval: 1m
    input_series:
      - &running {series: 'kubegap_build_info{job="kubegap", instance="a"}', values: 1x90}
      - &synced {series: 'kubegap_resource_state{job="kubegap", instance="a", state="live"}', values: 1x90}
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="a", check="replicas-short", name="web", severity="warning", reason="image-pull"}'
        values: 0x19 stale
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="a", check="replicas-short", name="web", severity="warning", reason="crash-loop"}'
        values: _x20 1200x9 stale
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="b", check="replicas-short", name="web", severity="warning", reason="image-pull"}'
        values: _x5 300x15 stale
    promql_expr_test:
      - expr: &minutes 'sum without (alertstate) (count_over_time(ALERTS{alertstate="firing"}[2h]))'
        eval_time: 50m
        exp_samples: [{labels: &short '{alertname="KubegapReplicasShort", name="web", severity="warning"}', value: 15}]

  - name: an escalation is a new alert
    interval: 1m
    input_series:
      - *running
      - *synced
      - series: &web 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="a", check="replicas-short", name="web", severity="warning"}'
        values: 0x19 stale
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="a", check="replicas-short", name="web", severity="critical"}'
        values: _x20 0x9 stale
    promql_expr_test:
      - expr: *minutes
        eval_time: 50m
        exp_samples:
          - {labels: *short, value: 5}
          - {labels: '{alertname="KubegapReplicasShort", name="web", severity="critical"}', value: 10}

  - name: a slow rollout that makes progress, and another job's series
    interval: 1m
    input_series:
      - *running
      - *synced
      - {series: *web, values: 0x13 840x13 1680x13 stale}
      - {series: 'kubegap_problem_since_timestamp_seconds{job="staging", check="replicas-short", name="web"}', values: "0x50"}
    promql_expr_test:
      - {expr: *minutes, eval_time: 50m, exp_samples: []}

  - name: two clusters stay apart, and one that is blind holds only its own alert
    interval: 1m
    input_series:
      - {series: 'kubegap_build_info{job="kubegap", cluster="eu"}', values: 1x30}
      - {series: 'kubegap_build_info{job="kubegap", cluster="us"}', values: 1x30}
      - {series: 'kubegap_resource_state{job="kubegap", cluster="eu", state="live"}', values: 1x30}
      - {series: 'kubegap_resource_state{job="kubegap", cluster="us", state="live"}', values: 1x19 stale}
      - {series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", cluster="eu", check="hpa-capped", name="web"}', values: 0x19 stale}
      - {series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", cluster="us", check="hpa-capped", name="web"}', values: 0x19 stale}
    promql_expr_test:
      - expr: *minutes
        eval_time: 29m
        exp_samples:
          - {labels: '{alertname="KubegapHpaCapped", cluster="eu", name="web"}', value: 5}
          - {labels: '{alertname="KubegapHpaCapped", cluster="us", name="web"}', value: 15}

  - name: kubegap restarts as another pod, for which the problem is young
    interval: 1m
    input_series:
      - {series: 'kubegap_build_info{job="kubegap", instance="a"}', values: 1x19 stale}
      - {series: 'kubegap_resource_state{job="kubegap", instance="a", state="live"}', values: 1x19 stale}
      - {series: *web, values: 0x19 stale}
      - {series: 'kubegap_build_info{job="kubegap", instance="b"}', values: _x23 1x30}
      - {series: 'kubegap_resource_state{job="kubegap", instance="b", state="live"}', values: _x25 1x30}
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="b", check="replicas-short", name="web", severity="warning"}'
        values: _x25 1500x19 stale
    promql_expr_test:
      - {expr: *minutes, eval_time: 50m, exp_samples: [{labels: *short, value: 30}]}

  - name: a long outage raises KubegapBlind a quarter of an hour before the alert resolves, and a young problem never fires
    interval: 1m
    input_series:
      - *running
      - {series: 'kubegap_resource_state{job="kubegap", instance="a", state="live"}', values: 1x19 stale}
      - {series: 'kubegap_resource_state{job="kubegap", instance="a", state="stale"}', values: _x20 1x70}
      - {series: *web, values: 0x19 stale}
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="a", check="replicas-short", name="young"}'
        values: _x18 1080x1 stale
    promql_expr_test:
      - expr: &firing 'group by (alertname, name) (ALERTS{alertstate="firing"})'
        eval_time: 34m
        exp_samples: [&held {labels: '{alertname="KubegapReplicasShort", name="web"}', value: 1}]
      - {expr: *firing, eval_time: 35m, exp_samples: [*held, &blind {labels: '{alertname="KubegapBlind"}', value: 1}]}
      - {expr: *firing, eval_time: 48m, exp_samples: [*held, *blind]}
      - {expr: *firing, eval_time: 51m, exp_samples: [*blind]}

  - name: the first override alerts, though its counter is born at 1, and a restart of kubegap does not cut its hour short
    interval: 1m
    input_series:
      - *running
      - *synced
      - {series: 'kubegap_replicas_desired{job="kubegap", name="web"}', values: 50x90}
      - {series: 'process_start_time_seconds{job="kubegap"}', values: 0x14 900x75}
      - {series: 'kubegap_hpa_overrides_total{job="kubegap", name="web", manager="helm"}', values: _x5 1x9 stale}
      - &latest {series: 'kubegap_hpa_override_last_timestamp_seconds{job="kubegap", name="web", manager="helm"}', values: _x5 300x9 stale}
      - &overridden {series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", check="hpa-overridden", name="web"}', values: _x5 300x9 stale}
    promql_expr_test:
      - {expr: *minutes, eval_time: 80m, exp_samples: [{labels: &override '{alertname="KubegapHpaOverridden", name="web"}', value: 60}]}

  - name: the one replica that saw an override goes away
    interval: 1m
    input_series:
      - *running
      - *synced
      - {series: 'kubegap_replicas_desired{job="kubegap", name="web"}', values: 50x90}
      - {series: 'process_start_time_seconds{job="kubegap"}', values: "0x90"}
      - *latest
      - *overridden
    promql_expr_test:
      - {expr: *minutes, eval_time: 80m, exp_samples: [{labels: *override, value: 60}]}

  - name: an override ends with its workload
    interval: 1m
    input_series:
      - *running
      - *synced
      - {series: 'kubegap_replicas_desired{job="kubegap", name="web"}', values: 50x14 stale}
      - {series: 'process_start_time_seconds{job="kubegap"}', values: "0x90"}
      - *latest
      - *overridden
    promql_expr_test:
      - {expr: *minutes, eval_time: 80m, exp_samples: [{labels: *override, value: 10}]}

  - name: a drain waits anew after an old cordon, though a restarted kubegap dates it from that cordon
    interval: 1m
    input_series:
      - *running
      - *synced
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="a", check="drain-blocked", name="guard", severity="info"}'
        values: 0x39 stale
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="a", check="drain-blocked", name="guard", severity="warning"}'
        values: _x40 0x39 stale
      - {series: 'process_start_time_seconds{job="kubegap", instance="a"}', values: 0x39 2400x50}
      # One that was not restarted has waited by itself.
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="b", check="drain-blocked", name="known", severity="info"}'
        values: 0x39 stale
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="b", check="drain-blocked", name="known", severity="warning"}'
        values: _x40 600x39 stale
      - {series: 'process_start_time_seconds{job="kubegap", instance="b"}', values: "0x90"}
    promql_expr_test:
      - expr: *minutes
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="KubegapDrainBlocked", name="guard", severity="info"}', value: 10}
          - {labels: '{alertname="KubegapDrainBlocked", name="guard", severity="warning"}', value: 10}
          - {labels: '{alertname="KubegapDrainBlocked", name="known", severity="info"}', value: 10}
          - {labels: '{alertname="KubegapDrainBlocked", name="known", severity="warning"}', value: 40}

  - name: a problem that appears with an old date must last two minutes, unless kubegap is as new as it
    interval: 1m
    input_series:
      - *running
      - *synced
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", instance="a", check="replicas-short", name="passing", severity="warning"}'
        values: _x30 0x1 stale
      - {series: *web, values: _x30 0x9 stale}
      - {series: 'kubegap_build_info{job="kubegap", cluster="new"}', values: _x30 1x20}
      - {series: 'kubegap_resource_state{job="kubegap", cluster="new", state="live"}', values: _x30 1x20}
      - series: 'kubegap_problem_since_timestamp_seconds{job="kubegap", cluster="new", check="replicas-short"}'
        values: _x30 0x9 stale
    promql_expr_test:
      - expr: *minutes
        eval_time: 50m
        exp_samples: [{labels: *short, value: 8}, {labels: '{alertname="KubegapReplicasShort", cluster="new"}', value: 10}]
