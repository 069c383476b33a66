//! The generated files that are kept in the repository, and the test that keeps them current.

use std::path::Path;
use std::{env, fs};

use itertools::Itertools;

use super::rbac::{self, Grant};
use super::rules::{self, Format};
use super::{chart, dashboards, json, runbooks, schema};
use crate::config::Config;
use crate::model::metric::{self, Metric};

fn files() -> anyhow::Result<Vec<(String, String)>> {
    let config = Config::default();
    let grant = Grant {
        name: "kubegap".into(),
        namespace: "kubegap".into(),
        without_profiles: Vec::new(),
        api_groups: Vec::new(),
    };
    let single = [
        ("alerts/kubegap.rules.yaml", rules::render(&config, Format::Prometheus)?),
        ("alerts/prometheusrule.yaml", rules::render(&config, Format::Operator)?),
        ("deploy/manifests/rbac.yaml", rbac::render(&config, &grant, &[])?),
        ("docs/config.schema.json", json(&schema())?),
        ("docs/runbooks.md", runbooks::render(&config)),
        ("docs/metrics.md", metrics_reference()),
    ];
    let mut files = single.map(|(path, text)| (path.to_owned(), text)).to_vec();
    let dashboards = dashboards::all(&dashboards::Vocabulary::of(&config));
    files.push(("dashboards/kustomization.yaml".to_owned(), kustomization(dashboards.iter().map(|(name, _)| name))));
    for (name, dashboard) in dashboards {
        files.push((format!("dashboards/{name}"), json(&dashboard)?));
    }
    files.extend(chart::files()?.into_iter().map(|(path, text)| (format!("deploy/chart/{path}"), text)));
    Ok(files)
}

fn kustomization<'a>(dashboards: impl Iterator<Item = &'a String>) -> String {
    let entry = |file: &String| format!("  - {{name: {}, files: [{file}]}}\n", file.trim_end_matches(".json"));
    format!(
        "# Generated. ConfigMaps for Grafana's sidecar.\napiVersion: kustomize.config.k8s.io/v1beta1\nkind: \
         Kustomization\ngeneratorOptions:\n  disableNameSuffixHash: true\n  labels: {{grafana_dashboard: \
         \"1\"}}\nconfigMapGenerator:\n{}",
        dashboards.map(entry).join("")
    )
}

fn metrics_reference() -> String {
    let row = |metric: &&Metric| {
        let labels = metric.labels.iter().map(|label| format!("`{label}`")).join(", ");
        let labels = labels.replace("`namespace`, `group`, `kind`, `name`", "object");
        let kind = if metric.is_counter() { "counter" } else { "gauge" };
        format!("| `{}` | {kind} | {labels} | {} |\n", metric.name, metric.help.replace('*', r"\*"))
    };
    include_str!("metrics_reference.md").replace("<rows>\n", &metric::ALL.iter().map(row).join(""))
}

#[test]
fn generated_files_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let is_stale = |(path, text): &(String, String)| fs::read_to_string(root.join(path)).ok().as_ref() != Some(text);
    let stale = files().unwrap().into_iter().filter(is_stale).collect_vec();
    if env::var_os("KUBEGAP_UPDATE").is_none() {
        let paths = stale.iter().map(|(path, _)| path).join("\n");
        assert!(stale.is_empty(), "out of date:\n{paths}\nrun KUBEGAP_UPDATE=1 cargo test --lib generated_files");
    }
    for (path, text) in stale {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}
