//! kubegap's alerts on itself, each beside its runbook.

use std::time::Duration;

use strum::VariantArray;

use super::blanks;
use super::rule::{Rule, Switches, firing};
use crate::checks::Runbook;
use crate::config::Config;
use crate::model::Severity;
use crate::model::metric::PROBE_NAMESPACE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum OwnAlert {
    Absent,
    Blind,
    Truncated,
    Unjudged,
    ConfigRefused,
    NamespaceMismatch,
    Outdated,
}

pub const SEVERITY: Severity = Severity::Warning;

const RUNNING: &str = "kubegap_build_info{@@selector@@}";
const SEEN: &str = "max by (@@scope@@) (last_over_time(kubegap_build_info{@@selector@@}[1d]))";

/// The replicas for which `kubegap_synced` is 1, in a form that exporters of every version answer.
const SYNCED: &str = r#"(
  kubegap_resource_state{state="live", @@selector@@}
  unless on (@@scope@@, instance) kubegap_resource_state{state=~"syncing|stale|forbidden", @@selector@@}
)"#;

impl OwnAlert {
    pub fn name(self) -> String {
        format!("Kubegap{self:?}")
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Absent => "Prometheus is not scraping kubegap, so none of its alerts can be trusted.",
            Self::Blind => "kubegap cannot read a kind that it needs, so some checks give no verdict.",
            Self::Truncated => "A check has more problems than may have series, and the rest cannot alert.",
            Self::Unjudged => "kubegap cannot make sense of some objects, so they cannot alert.",
            Self::ConfigRefused => "kubegap refuses its changed configuration, and would not start with it.",
            Self::NamespaceMismatch => {
                "kubegap's alerts name the wrong namespace, because a scrape renames that label."
            }
            Self::Outdated => "kubegap is older than its alert rules, so no new problem can alert.",
        }
    }

    pub fn wait(self, config: &Config) -> Duration {
        if self == Self::Absent { config.rules.absent_wait } else { blanks::blind_wait(config) }
    }

    pub fn rule(self, switches: Switches) -> Rule {
        let text: &[&str] = if self == Self::Blind { &["what"] } else { &[] };
        let mut rule = Rule::new(self.name(), self.expression(switches) + "\n", text);
        rule.pending = Some(if self == Self::Absent { "@@absentWait@@" } else { "@@blindWait@@" }.into());
        rule.labels.insert("severity".into(), SEVERITY.to_string());
        let description = self.description().replace("<in>", "{{ with $cluster }} in {{ . }}{{ end }}");
        rule.describe(self.summary().into(), &description, &self.name(), switches)
    }

    fn expression(self, switches: Switches) -> String {
        let firing_before = firing(&self.name());
        match self {
            // An exporter that comes back blind is no recovery: this alert stays until the other takes over.
            Self::Absent => {
                let expected = if switches.clusters {
                    format!("{SEEN} and on (@@cluster@@) (@@clusters@@) or on (@@cluster@@) (@@clusters@@)")
                } else {
                    format!("{SEEN} or on () vector(1)")
                };
                format!(
                    "({expected})\nunless on (@@scope@@) {RUNNING}\nor max by (@@scope@@) ({RUNNING}) and on \
                     (@@scope@@) {firing_before}\nunless on (@@scope@@) {}\nunless on (@@scope@@) {SYNCED}",
                    firing(&Self::Blind.name()),
                )
            }
            // Looking back bridges the gaps of a crash loop, in which neither alert would otherwise last its wait.
            Self::Blind => format!(
                "max by (@@scope@@, what) (topk by (@@scope@@) (1,\n  kubegap_synced{{@@selector@@}} or on \
                 (@@scope@@) last_over_time({RUNNING}[@@absentWait@@])\n))\nunless on (@@scope@@) {SYNCED}"
            ),
            Self::Truncated => "max by (@@scope@@, check) (kubegap_problems_truncated{@@selector@@}) > 0".into(),
            // Once it fires, looking back holds it through a restart.
            Self::Unjudged => {
                let (kind, objects) = ("@@scope@@, group, kind", "kubegap_unjudged_objects{@@selector@@}");
                format!(
                    "max by ({kind}) ({objects})\nor max by ({kind}) (last_over_time({objects}[@@absentWait@@])) and \
                     on ({kind}) {firing_before}"
                )
            }
            Self::ConfigRefused => {
                "min by (@@scope@@) (kubegap_config_last_reload_successful{@@selector@@}) == 0".into()
            }
            Self::NamespaceMismatch => format!(
                "max by (@@scope@@) (kubegap_namespace_probe{{@@namespace@@!=\"{PROBE_NAMESPACE}\", @@selector@@}})"
            ),
            Self::Outdated => "max by (@@scope@@) (kubegap_check_wait_seconds{@@selector@@})\nunless on (@@scope@@) \
                               kubegap_synced{@@selector@@}"
                .into(),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Absent => {
                "No replica of kubegap<in> is being scraped.\nNext: `kubectl{{ $context }} get pods -A -l \
                 app.kubernetes.io/name=kubegap`."
            }
            Self::Blind => {
                "No replica of kubegap<in> sees everything. {{ or $labels.what `It may be restarting.` }}\nNext: read \
                 its log, which names the cause."
            }
            Self::Truncated => {
                "{{ printf `%.0f` $value }} problems of {{ $labels.check }}<in> have no series.\nNext: `kubegap \
                 check{{ $context }} --only {{ $labels.check }}`."
            }
            Self::Unjudged => {
                "Objects of the kind {{ $labels.kind }}<in> that get no verdict: {{ printf `%.0f` $value }}.\nNext: \
                 `kubegap check{{ $context }}`, which names them."
            }
            Self::ConfigRefused => {
                "kubegap<in> goes on with the settings that it had before.\nNext: correct the file. The log names the \
                 mistake."
            }
            Self::NamespaceMismatch => {
                "The label @@namespace@@ of kubegap's series<in> does not hold the namespace of their object.\nNext: \
                 scrape with `honor_labels: true`, or set `rules.namespaceLabel` to the label that does."
            }
            Self::Outdated => {
                "No replica of kubegap<in> publishes the due times that these rules read.\nNext: upgrade it to the \
                 version that generated them."
            }
        }
    }

    pub fn runbook(self) -> &'static Runbook {
        match self {
            Self::Absent => &ABSENT,
            Self::Blind => &BLIND,
            Self::Truncated => &TRUNCATED,
            Self::Unjudged => &UNJUDGED,
            Self::ConfigRefused => &CONFIG_REFUSED,
            Self::NamespaceMismatch => &NAMESPACE_MISMATCH,
            Self::Outdated => &OUTDATED,
        }
    }
}

const ABSENT: Runbook = Runbook {
    meaning: "No series of kubegap match the rules' selector, in a cluster that is listed in `rules.clusters` or that \
              had some within the last day, or in any cluster at all.",
    impact: "No new problem can alert. Alerts that were firing are held for a while, and then resolve whether or not \
             their problem is gone.",
    diagnosis: "Run `kubectl get pods -A -l app.kubernetes.io/name=kubegap`, and read the log of a pod that is not \
                ready. A bad configuration stops kubegap with one line that names the key. If the pods are ready, \
                look for the target in Prometheus: no target means that it does not select the ServiceMonitor, and a \
                target that is up means that its labels do not match `rules.selector`.",
    mitigation: "Raise the memory limit of a pod that was OOMKilled. Give the ServiceMonitor the label that your \
                 Prometheus selects, often `release`. If the cluster was retired, take it out of `rules.clusters`; \
                 without that list, silence the alert for a day.",
};

const BLIND: Runbook = Runbook {
    meaning: "kubegap runs, but each of its replicas has a kind that is `syncing`, `stale` or `forbidden`, or it \
              restarts before it has read them all. A custom kind that its role never included is `not-granted`, \
              which is normal and does not count.",
    impact: "The checks that need that kind give no verdict, so their silence means nothing. Alerts that were firing \
             are held for a while, and then resolve whether or not their problem is gone.",
    diagnosis: "The query `kubegap_resource_state{state!~\"live|not-granted\"}` lists the kinds, and \
                `kubegap_check_evaluated == 0` the checks. The log has one line for each change of state, with its \
                cause.",
    mitigation: "For `forbidden`, restore the role: `kubegap generate rbac` prints it. For `stale`, repair the API \
                 server, the network path to it, or that kind's conversion webhook. kubegap recovers by itself. If \
                 you took a custom kind out of its role on purpose, restart it.",
};

const TRUNCATED: Runbook = Runbook {
    meaning: "One check has more problems than `maxSeriesPerCheck`. Namespaces take turns at the series that there \
              are, and in each the gravest and oldest go first.",
    impact: "The problems beyond the cap have no series, and so no alert and no row on a dashboard. \
             `kubegap_findings` still counts them.",
    diagnosis: "`kubegap check --only CHECK` lists them all. So many usually share one cause, such as an operator \
                that was removed or a namespace that mass-produces objects.",
    mitigation: "Fix the common cause, or mute what you accept. Raising `maxSeriesPerCheck` costs Prometheus five \
                 series for each further problem, and may send as many alerts.",
};

const UNJUDGED: Runbook = Runbook {
    meaning: "Objects of one kind cannot be decoded, or an expression of their profile fails on them. The kind itself \
              can be read.",
    impact: "Those objects get no verdict from the checks concerned, and alerts that were firing for them have \
             resolved. Other objects are judged as usual.",
    diagnosis: "`kubegap check`, with the same configuration, ends with each such object and the cause, such as a key \
                that an expression did not find. If it is every object of the kind, an upgrade of their operator has \
                probably moved a field.",
    mitigation: "Correct the object if it is malformed. Otherwise correct the profile: one under `profiles` replaces \
                 the shipped one of its name. With `resources: []` it switches that one off, and what it knew of the \
                 operator is lost.",
};

const CONFIG_REFUSED: Runbook = Runbook {
    meaning: "The configuration file has changed, and kubegap cannot read it or finds a mistake in it.",
    impact: "The change has no effect, and the earlier settings still apply. A replica that restarts, as in the next \
             drain, stops at the same mistake.",
    diagnosis: "The log has one line that names the key and the mistake. `kubegap generate rules --config FILE` \
                prints the same for a copy of the file.",
    mitigation: "Correct the file, or put the earlier one back. kubegap takes it up by itself.",
};

const NAMESPACE_MISMATCH: Runbook = Runbook {
    meaning: "The rules take an object's namespace from the label that `rules.namespaceLabel` names, and the series \
              have it elsewhere. A scrape that sets `namespace` on its target and lacks `honor_labels` moves \
              kubegap's own to `exported_namespace`.",
    impact: "Alerts name kubegap's own namespace, or none, so routes by namespace go wrong. Objects of one name in \
             different namespaces share one alert.",
    diagnosis: "Query `kubegap_namespace_probe`. The label whose value is `_probe` is the one that holds the \
                namespaces.",
    mitigation: "Scrape with `honor_labels: true`. Where the collector has no such setting, set \
                 `rules.namespaceLabel` to that label, and generate the rules again.",
};

const OUTDATED: Runbook = Runbook {
    meaning: "The rules compare the time with `kubegap_problem_due_timestamp_seconds`, and every replica in this \
              cluster is from before that metric.",
    impact: "No new problem in this cluster can alert. Alerts that were firing go on without their text, and resolve \
             late.",
    diagnosis: "`kubegap_build_info` has each replica's version. If that is the rules' own, see whether relabelling \
                drops `kubegap_synced`.",
    mitigation: "Upgrade kubegap there. In a fleet, upgrade every cluster before the rules that they share: older \
                 rules work with a newer kubegap.",
};
