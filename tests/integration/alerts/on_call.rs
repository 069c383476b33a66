//! What stands between a cluster and a pager: two exporters, Prometheus with the generated rules, and Alertmanager.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value, json};

use super::rules_for;
use crate::harness::{Alertmanager, Cluster, Exporter, Prometheus, eventually, free_port, kubegap};

pub struct OnCall {
    pub prometheus: Prometheus,
    pub exporters: Vec<Exporter>,
    alertmanager: Alertmanager,
    addresses: [String; 2],
    kubeconfig: PathBuf,
    config: String,
}

impl OnCall {
    /// The exporters and the rules get the same configuration.
    pub fn start(cluster: &Cluster, config: &str) -> Self {
        Self::with_rules(cluster, config, &rules_for(config))
    }

    pub fn with_rules(cluster: &Cluster, config: &str, rules: &str) -> Self {
        let addresses = [(); 2].map(|()| format!("127.0.0.1:{}", free_port()));
        let kubeconfig = cluster.kubeconfig().to_owned();
        let exporters = addresses.iter().map(|address| exporter(&kubeconfig, address, config)).collect();
        let alertmanager = Alertmanager::start();
        // As the Prometheus operator labels a target: no alert may take on kubegap's own namespace.
        let target = |address| json!({ "targets": [address], "labels": { "namespace": "monitoring", "pod": address } });
        let job = Prometheus::job(addresses.iter().map(target).collect());
        let prometheus =
            Prometheus::start(json!({ "scrape_configs": [job], "alerting": alertmanager.alerting() }), rules);
        let on_call = Self { prometheus, exporters, alertmanager, addresses, kubeconfig, config: config.to_owned() };
        on_call.settle();
        on_call
    }

    /// Ends both before either starts again, and lets the rules see that.
    pub fn restart_exporters(&mut self) {
        self.exporters.clear();
        self.prometheus.wait_for("sum(up) == 0");
        self.prometheus.evaluate();
        let start = |address: &String| exporter(&self.kubeconfig, address, &self.config);
        self.exporters = self.addresses.iter().map(start).collect();
        self.settle();
    }

    /// Waits until Prometheus has both exporters' verdicts on every check, and has run its rules on them.
    pub fn settle(&self) {
        self.prometheus.wait_for("sum(min by (instance) (kubegap_check_evaluated)) == 2");
        self.prometheus.evaluate();
    }

    /// Each notification so far, as `STATUS ALERT NAME SEVERITY`.
    pub fn pages(&self) -> Vec<String> {
        let line = |alert: &Value| {
            let labels = &alert["labels"];
            let words = [&alert["status"], &labels["alertname"], &labels["name"], &labels["severity"]];
            words.iter().filter_map(|word| word.as_str()).join(" ")
        };
        self.alertmanager.notifications().iter().map(line).collect()
    }

    /// Waits until the notifications after the first `skipped` are these, in any order, and fails at any other.
    #[track_caller]
    pub fn expect_pages(&self, skipped: usize, expected: &[impl AsRef<str>]) {
        let expected = expected.iter().map(|page| page.as_ref().to_owned()).sorted().collect_vec();
        eventually(&format!("{expected:#?}"), || {
            let pages = self.pages().into_iter().skip(skipped).sorted().collect_vec();
            let as_expected = pages.iter().all_unique() && pages.iter().all(|page| expected.contains(page));
            assert!(as_expected, "expected {expected:#?}, but got {:#?}", self.alertmanager.notifications());
            if pages == expected { Ok(()) } else { Err(format!("{pages:#?}")) }
        });
    }

    /// The one notification whose line in [`Self::pages`] starts so.
    #[track_caller]
    pub fn notification(&self, start: &str) -> Value {
        let index = self.pages().iter().positions(|page| page.starts_with(start)).exactly_one().unwrap();
        self.alertmanager.notifications().swap_remove(index)
    }

    #[track_caller]
    pub fn assert_description(&self, alert: &str, phrases: &[&str]) {
        let notification = self.notification(&format!("firing {alert}"));
        let description = notification["annotations"]["description"].as_str().unwrap();
        for phrase in phrases {
            assert!(description.contains(phrase), "{phrase:?} is not in {description:?}");
        }
    }
}

fn exporter(kubeconfig: &Path, address: &str, config: &str) -> Exporter {
    Exporter::spawn(kubegap(&["serve", "--listen", address, "--kubeconfig"]).arg(kubeconfig), config).ready()
}
