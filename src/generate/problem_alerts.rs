//! The rule for one check's problems. The exporter decides when each is due and what to say, so the rule only compares,
//! and its annotations run no query.

use std::time::Duration;

use itertools::Itertools;

use super::rule::{Rule, Switches, firing};
use super::{alert_name, literal};
use crate::checks::{AfterRestart, Check, MixinOverlap};
use crate::model::metric::{self, Metric};

/// How long a problem must have been seen. A transient state can carry an old date, as while one controller has caught
/// up with a repair and another has not.
const CONFIRMATION: Duration = Duration::from_mins(2);

const OBJECT: &str = "@@scope@@, @@namespace@@, group, kind, name";

const DESCRIPTION: &str = r"{{ $labels.kind }} {{ with $labels.@@namespace@@ }}{{ . }}/{{ end }}{{ $labels.name }}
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
Risk: {{ . }}{{ end }}";

/// `None` if kubernetes-mixin is left to alert on all of it.
pub fn rule(check: &Check, switches: Switches) -> Option<Rule> {
    let overlap = if switches.skip_mixin_overlap { check.alert.mixin_overlap } else { MixinOverlap::None };
    if overlap == MixinOverlap::Whole {
        return None;
    }
    let text = [&["reason", "detail"][..], &metric::PROBLEM_TEXT].concat();
    let rule = Rule::new(alert_name(check.id), expression(check, overlap, &text), &text);
    let summary = format!("{{{{ or $labels.summary {} }}}}", literal(check.summary));
    Some(rule.describe(summary, DESCRIPTION, check.id.into(), switches))
}

/// The problem's age, with its text as labels, for as long as it should alert.
///
/// There is no `for`: a problem carries its own age, which no restart of Prometheus sets back. Once it fires, it goes on
/// while the problem is there at any age, since a restart of kubegap can make it young again, and while no replica is
/// synced, since then its absence proves nothing. An exporter too old to publish text keeps what was firing.
fn expression(check: &Check, overlap: MixinOverlap, text: &[&str]) -> String {
    let select =
        |metric: &Metric, more: &str| format!(r#"{}{{check="{}", {more}@@selector@@}}"#, metric.name, check.id);
    let [since, due, info] =
        [&metric::PROBLEM_SINCE, &metric::PROBLEM_DUE, &metric::PROBLEM_INFO].map(|m| select(m, ""));
    let (alert, text) = (format!("{OBJECT}, component, severity@@copied@@"), text.join(", "));
    let (firing, seconds) = (firing(&alert_name(check.id)), CONFIRMATION.as_secs());

    let (mut lookback, mut exceptions, mut held) = ("@@hold@@", String::new(), String::new());
    if let MixinOverlap::Kinds(kinds) = overlap {
        let group = kinds.iter().map(|kind| kind.kind().group()).unique().join("|");
        let kind = kinds.iter().map(|kind| kind.kind().name()).join("|");
        let left_out = select(&metric::PROBLEM_DUE, &format!(r#"group=~"{group}", kind=~"{kind}", "#));
        exceptions += &format!("\n  unless {left_out}");
    }
    match check.alert.after_restart {
        AfterRestart::Unchanged => {}
        AfterRestart::DatedFromInfo => {
            let [early, begun] =
                [r#"severity="info", "#, r#"severity!="info", "#].map(|is| select(&metric::PROBLEM_SINCE, is));
            // The millisecond is for a wait of 0, which would be no range.
            exceptions += &format!(
                "\n  unless ({begun} and on ({OBJECT}) last_over_time({early}[@@waitSeconds@@s1ms])\n    and on \
                 (@@scope@@, job, instance) time() - process_start_time_seconds{{@@selector@@}} < @@waitSeconds@@)"
            );
        }
        AfterRestart::OverrideForgotten => {
            let latest = format!("{}{{@@selector@@}}", metric::HPA_OVERRIDE_LAST_TIMESTAMP.name);
            lookback = "@@overrideAndHold@@";
            // It ends with its workload. Where healthy workloads have no gauges, only a restart tells forgotten from gone.
            held = format!(
                " and on ({alert}) last_over_time({since}[@@hold@@])\n  or {firing} unless on ({OBJECT}) \
                     {latest}\n    and on ({OBJECT}) last_over_time({latest}[@@overrideSeconds@@s]) > time() - \
                     @@overrideSeconds@@\n    and on ({OBJECT}) (kubegap_replicas_desired{{@@selector@@}} or \
                     last_over_time({latest}[@@overrideSeconds@@s])\n      < on (@@scope@@) group_left () max by \
                     (@@scope@@) (process_start_time_seconds{{@@selector@@}}))"
            );
        }
    }
    format!(
        "@@copyNamespace@@(time() - min by ({alert}) ({since} or on ({alert}) \
         last_over_time({since}[{lookback}]))@@copyNamespaceArguments@@)
* on ({alert}) group_left ({text})
  topk by ({alert}) (1, {info} or on ({alert}) last_over_time({info}[{lookback}]) or on ({alert}) \
         last_over_time({since}[{lookback}]) ^ 0)
and on ({alert}) (
  time() >= {due}
  unless ({due} - {since} >= {seconds}
    unless on ({OBJECT}, component) {since} offset {seconds}s and on (@@scope@@) kubegap_build_info{{@@selector@@}} \
         offset {seconds}s){exceptions}
  or {firing} and on ({alert}) {since}
  or {firing} unless on (@@scope@@) kubegap_synced{{@@selector@@}} == 1{held}
)
"
    )
}
