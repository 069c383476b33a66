//! An alert's description: a Prometheus template that tells the object, the cause, the numbers and the next command.
//!
//! The reason and the numbers are not labels of the alert, or each change of them would be a new alert. So the template
//! asks for them with `query`.

use itertools::Itertools;

use super::terms::Terms;
use super::verbatim;
use crate::checks::Check;
use crate::model::CheckId;
use crate::model::metric::{self, Metric};

const DESCRIPTION: &str = r#"{{- $object := printf "<cluster>=%q,namespace=%q,group=%q,kind=%q,name=%q,%s" $labels.<cluster> $labels.namespace $labels.group $labels.kind $labels.name <selector> -}}
{{- $part := printf "component=%q,%s" $labels.component $object -}}
{{- $problem := printf "kubegap_problem_objects{check=%q,severity=%q,%s}" "<check>" $labels.severity $part -}}
{{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }}
{{- with $labels.component }} ({{ . }}){{ end }}{{ with $labels.<cluster> }} in {{ . }}{{ end }}, for {{ $value | humanizeDuration }}.
{{- with printf "%s or on () last_over_time(%s[<hold>])" $problem $problem | query }}{{ with first . }} Cause: {{ .Labels.reason }}{{ with .Labels.detail }} ({{ . }}){{ end }}.
<reasons>
{{- if gt .Value 1.0 }} Objects affected: {{ .Value | printf "%.0f" }}.{{ end }}
{{- end }}{{ end }}
<numbers>
{{- $target := printf "%s.%s" (toLower $labels.kind) $labels.group | reReplaceAll "[.]$" "" }}
{{- $target = printf "%s/%s -n %s" $target $labels.name $labels.namespace | reReplaceAll " -n $" "" }} Next:
{{- if and (match "^[a-z][a-z0-9.-]*/[A-Za-z0-9.:_-]+( -n [a-z0-9-]+)?$" $target) (ne $target "cluster/cluster") }} `<next> {{ $target }}`
{{- else }} `kubegap check --only <check>`{{ end }}. Runbook: `kubegap explain <check>`."#;

const NUMBER: &str =
    r#"{{- with printf "<metric>{%s}" <of> | query }} <caption>: {{ first . | value | printf "%.0f" }}.{{ end }}"#;

/// Of the latest override, also after the exporter that saw it has gone.
const OVERRIDE: &str = r#"{{- $latest := printf "and on (instance, manager) topk(1, last_over_time(kubegap_hpa_override_last_timestamp_seconds{%s}[<window>s]))" $object }}
{{- with printf "last_over_time(kubegap_hpa_override_last_from_replicas{%s}[<window>s]) %s" $object $latest | query }} Replicas went from {{ first . | value | printf "%.0f" }}
{{- with printf "last_over_time(kubegap_hpa_override_last_to_replicas{%s}[<window>s]) %s" $object $latest | query }} to {{ first . | value | printf "%.0f" }}
{{- with first . | label "manager" }}, by {{ . }}{{ end }}{{ end }}.{{ end }}"#;

pub fn of(check: &Check, terms: &Terms) -> String {
    let reason = |(reason, meaning): &(_, &str)| {
        // What follows the first sentence is about the check, and belongs in the runbook.
        let meaning = meaning.split(". ").next().unwrap_or(meaning);
        format!(r#"{{{{- if eq .Labels.reason "{reason}" }}}} {}{{{{ end }}}}"#, verbatim(&sentence(meaning)))
    };
    let mut numbers = numbers(check.id).iter().map(number).collect_vec();
    let mut next = "kubegap why";
    if check.id == CheckId::HpaOverridden {
        // A command that looks once cannot see an override. The object's events still show the scaling.
        next = "kubectl describe";
        numbers.insert(0, OVERRIDE.replace("<window>", &terms.override_window));
    }
    // The selector is the user's text, so it goes in last, and nothing is replaced inside it.
    DESCRIPTION
        .replace("<cluster>", &terms.cluster)
        .replace("<check>", check.id.into())
        .replace("<next>", next)
        .replace("<hold>", &terms.hold)
        .replace("<numbers>\n", &numbers.iter().map(|line| format!("{line}\n")).join(""))
        .replace("<reasons>", &check.reasons.iter().map(reason).join("\n"))
        .replacen("<selector>", &terms.quoted_selector, 1)
}

/// The gauges of a problem's root that bear on the check. One that the root does not have is left out.
fn numbers(check: CheckId) -> &'static [(&'static str, &'static Metric)] {
    use CheckId::*;
    match check {
        ReplicasIgnored | ReplicasShort | RolloutStalled | SpecUnobserved | HpaOverridden | HpaReplicasPinned => &[
            ("Desired", &metric::REPLICAS_DESIRED),
            ("Current", &metric::REPLICAS_CURRENT),
            ("Ready", &metric::REPLICAS_READY),
        ],
        PdbNeverAllows | PdbExhausted | DrainBlocked => &[
            ("Evictions allowed now", &metric::PDB_HEADROOM),
            ("With every pod ready", &metric::PDB_HEADROOM_WHEN_HEALTHY),
            ("Pods blocked", &metric::PDB_BLOCKED_PODS),
        ],
        PdbBlocksAtMinScale => &[
            ("Evictions allowed now", &metric::PDB_HEADROOM),
            ("At the autoscaler's minimum", &metric::PDB_HEADROOM_AT_MIN_SCALE),
        ],
        Orphaned | DeletionStuck => &[("Dependents remaining", &metric::DEPENDENTS_REMAINING)],
        HpaInactive | HpaCapped => &[
            ("Replicas", &metric::HPA_PROBLEM_CURRENT),
            ("Minimum", &metric::HPA_PROBLEM_MIN),
            ("Maximum", &metric::HPA_PROBLEM_MAX),
        ],
        _ => &[],
    }
}

fn number((caption, metric): &(&str, &Metric)) -> String {
    let of = if metric.labels.contains(&"component") { "$part" } else { "$object" };
    NUMBER.replace("<metric>", metric.name).replace("<of>", of).replace("<caption>", caption)
}

/// With a capital letter and a full stop, on one line.
pub fn sentence(text: &str) -> String {
    let text = text.split_whitespace().join(" ");
    let mut letters = text.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
