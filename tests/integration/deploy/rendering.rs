//! What the chart and the kustomizations render. Helm cannot run kubegap, so its output is held to kubegap's own.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{CHART, Rendered, template};
use crate::alerts::{AWKWARD_RULES, configured, shipped};
use crate::harness::{Run, tool, yaml};

const EVERY_SETTING: &str = "
namespaces: [shop, bank, skipped]
excludeNamespaces: [skipped, pr-*]
resources: [configmaps, cronjobs.batch]
labels: [team, app.kubernetes.io/part-of]
checks:
  replicas-short: {wait: 1h 30m, severity: critical}
  orphaned: {wait: '0'}
  pdb-exhausted: {enabled: false}
  drain-blocked: {wait: 1w2d, enabled: true}
mutes: [{check: orphaned, name: 'no', until: 2027-06-30}]
maxSeriesPerCheck: 2000000
overrideWindow: 90s
policies: [{match: {namespace: dev-*, labels: {tier: batch}}, wait: 2h, severity: info}]
series: problems
alertText: full
rules:
  skipMixinOverlap: true
  selector: ''
  runbookUrl: https://wiki.test/a
  dashboardUrl: https://grafana.test/d/ours?orgId=2
  namespaceLabel: exported_namespace
  absentWait: 45s
profiles:
  - name: widgets
    resources: [{group: example.test, kind: Widget, plural: widgets}]
";

/// Each group, resource and verb of a role, however its rules divide them.
fn grants(role: &Value) -> Vec<String> {
    let rules = role["rules"].as_array().into_iter().flatten();
    let parts = |rule: &Value| ["apiGroups", "resources", "verbs"].map(|key| rule[key].as_array().unwrap().clone());
    let all = rules.flat_map(|rule| parts(rule).into_iter().multi_cartesian_product());
    all.map(|grant| grant.iter().join(" ")).sorted().dedup().collect()
}

#[test]
fn values_give_the_rules_role_and_dashboards_that_kubegap_generates() {
    for config in ["{}", AWKWARD_RULES, EVERY_SETTING] {
        let rbac = json!({ "withoutProfiles": ["hive"], "apiGroups": ["ec2.aws.test", "s3.aws.test"] });
        let chart = Rendered::chart(&json!({ "config": yaml(config)[0], "rbac": rbac }));
        let mounted = chart.data_with("config.yaml")["config.yaml"].as_str().unwrap();
        assert_eq!(yaml(mounted), yaml(config));
        let generate = |what: &[&str]| configured(mounted, &[&["generate"], what].concat()).exits(0).stdout;

        let rules = |file: &Value| {
            let groups = file["groups"].as_array().unwrap().iter();
            groups.flat_map(|group| group["rules"].as_array().unwrap().clone()).collect_vec()
        };
        let (charted, generated) =
            (rules(&chart.one("PrometheusRule")["spec"]), rules(&yaml(&generate(&["rules"]))[0]));
        charted.iter().zip_eq(&generated).for_each(|(charted, generated)| assert_eq!(charted, generated));

        let rbac =
            Rendered(yaml(&generate(&["rbac", "--without-profiles=hive", "--api-groups=ec2.aws.test,s3.aws.test"])));
        for kind in ["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"] {
            let gist = |object: &&Value| {
                json!([object["metadata"]["namespace"], grants(object), object["roleRef"], object["subjects"]])
                    .to_string()
            };
            let [charted, generated] = [&chart, &rbac].map(|all| all.all(kind).iter().map(gist).sorted().collect_vec());
            assert_eq!(charted, generated, "{kind}");
        }

        let folder = TempDir::new().unwrap();
        for path in generate(&["dashboards", "--out", folder.path().to_str().unwrap()]).lines() {
            let name = path.rsplit('/').next().unwrap();
            let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap();
            let charted = parsed(chart.data_with(name)[name].as_str().unwrap());
            assert!(charted == parsed(&fs::read_to_string(path).unwrap()), "{name} differs");
        }
    }
}

#[test]
fn values_that_would_stop_or_silence_kubegap_are_refused_by_name() {
    let rules = |settings: Value| json!({ "config": { "rules": settings } });
    for (values, name) in [
        (json!({ "replicaCount": 2 }), "replicaCount"),
        (json!({ "config": { "namspaces": ["a"] } }), "namspaces"),
        (json!({ "config": { "checks": { "hpa-caped": {} } } }), "hpa-caped"),
        (json!({ "config": { "checks": { "orphaned": { "wait": "15M" } } } }), "wait"),
        (json!({ "config": { "labels": ["a\"}"] } }), "labels"),
        (json!({ "config": { "mutes": [{ "reason": "noise" }] } }), "mutes"),
        (json!({ "config": { "mutes": [{ "name": "a", "until": "30.6.2027" }] } }), "until"),
        (rules(json!({ "selector": "job=\"a\"} or up{" })), "selector"),
        (rules(json!({ "selector": "job=\"a\", namespace = 'monitoring'" })), "selector"),
        (rules(json!({ "runbookUrl": "https://wiki.test/{{ .X }}" })), "runbookUrl"),
        (rules(json!({ "keepLabels": ["summary"] })), "keepLabels"),
        (json!({ "config": { "policies": [{ "severity": "page" }] } }), "severity"),
        (rules(json!({ "labels": { "severity": "page" } })), "severity"),
        (rules(json!({ "labels": { "cluster": "eu" } })), "config.rules.labels"),
        (json!({ "rbac": { "withoutProfiles": ["hyve"] } }), "rbac.withoutProfiles"),
        (json!({ "rbac": { "apiGroups": ["*"] } }), "apiGroups"),
        (json!({ "serviceAccount": { "create": false } }), "serviceAccount.name"),
        (json!({ "tls": { "verifyClients": true }, "serviceMonitor": { "enabled": false } }), "tls.secretName"),
        (json!({ "tls": { "verifyClients": true, "secretName": "a" } }), "serviceMonitor.tlsConfig"),
    ] {
        let error = template(&values).exits(1).stderr;
        assert!(error.contains(name), "{values}: {error}");
    }
}

#[test]
fn a_policy_changes_the_configmap_and_neither_the_pods_nor_the_rules() {
    let policy = json!({ "config": { "policies": [{ "match": { "namespace": "dev-*" }, "wait": "2h" }] } });
    let (before, after) = (Rendered::chart(&json!({})), Rendered::chart(&policy));
    let changed = before.0.iter().zip_eq(&after.0).filter(|(before, after)| before != after);
    assert_eq!(changed.map(|(object, _)| &object["kind"]).collect_vec(), ["ConfigMap"]);
}

#[test]
fn the_rules_select_the_job_that_the_monitor_sets() {
    let chart = Rendered::chart(&json!({ "serviceMonitor": { "job": "gaps" } }));
    let endpoint = &chart.one("ServiceMonitor")["spec"]["endpoints"][0];
    assert_eq!([&endpoint["relabelings"][0]["replacement"], &endpoint["honorLabels"]], [&json!("gaps"), &json!(true)]);
    let rules = chart.one("PrometheusRule")["spec"].to_string();
    assert!(rules.contains(r#"job=\"gaps\""#) && !rules.contains(r#"job=\"kubegap\""#));
}

#[test]
fn the_plain_manifests_run_the_charts_pod_at_this_version() {
    tool("helm").args(["lint", "--strict", &shipped(CHART)]).run().exits(0);
    let plain = tool("kubectl").args(["kustomize", &shipped("deploy/monitoring")]).run().exits(0);
    let (plain, chart) = (Rendered(yaml(&plain.stdout)), Rendered::chart(&json!({})));
    let pod = |all: &Rendered| {
        let mut pod = all.one("Deployment")["spec"]["template"]["spec"].clone();
        pod["volumes"][0]["configMap"].take();
        pod
    };
    assert_eq!(pod(&plain), pod(&chart));
    assert_eq!(pod(&chart)["containers"][0]["image"], concat!("kubegap:", env!("CARGO_PKG_VERSION")));
    assert_eq!(plain.one("ServiceMonitor")["spec"]["endpoints"], chart.one("ServiceMonitor")["spec"]["endpoints"]);
    assert!(plain.one("PrometheusRule")["spec"] == chart.one("PrometheusRule")["spec"]);
    assert_eq!(plain.all("ConfigMap").len(), chart.all("ConfigMap").len());
}
