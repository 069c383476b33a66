//! The generated rules and dashboards, on promtool, a real Prometheus and a real Alertmanager.

mod configuration;
mod dashboards;
mod fleets;
pub mod incidents;
mod notifications;
pub mod on_call;
mod operators;
mod reload;
mod rules;
mod text;
mod vmalert;

use std::fs;

use tempfile::NamedTempFile;

use crate::harness::{Output, Run, kubegap};

/// Runs kubegap with a configuration file that holds these bytes.
pub fn configured(config: impl AsRef<[u8]>, args: &[&str]) -> Output {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, config).unwrap();
    kubegap(args).arg("--config").arg(file.path()).run()
}

pub fn rules_for(config: &str) -> String {
    configured(config, &["generate", "rules"]).exits(0).stdout
}

/// What version 0.1.0 generated for the defaults. Users upgrade the image before the rules.
pub const RELEASED_RULES: &str = include_str!("alerts/released/rules.yaml");

/// A path in the repository.
pub fn shipped(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Settings whose text is syntax in PromQL, in a template of Prometheus or Helm, or in YAML.
pub const AWKWARD_RULES: &str = r#"
rules:
  selector: '{job="kubegap", site!="a\"}}{{ b @@hold@@ %s", site!~''x\\.y|z'',}'
  clusterLabel: region
  clusters: ["eu", "a\"} $1 {{ .X }}\nb"]
  labels: {note: "{{ .Labels }} \"a\" 'b' \\ `c` @@wait@@\nd: e #f", flag: "on", count: "010", brace: "}} é"}
  runbookUrl: https://wiki.test/a%20b?page=%s&x=$1
  dashboardUrl: https://grafana.test/a%20b/
  keepLabels: [site]
  absentWait: 20s
"#;
