//! The report as JSON, for `check -o json` and `/findings`.

use serde::Serialize;

use super::Report;
use crate::advice::Step;
use crate::finding::Finding;
use crate::model::{CheckId, ObjectRef, Reason, Severity, Time, printable};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    findings: Vec<JsonFinding<'a>>,
    not_evaluated: Vec<NotEvaluated<'a>>,
    unread_kinds: Vec<UnreadKind<'a>>,
    unjudged_objects: Vec<UnjudgedObject<'a>>,
    muted: usize,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    check: CheckId,
    reason: Reason,
    detail: &'a str,
    severity: Severity,
    #[serde(flatten)]
    subject: Subject<'a>,
    root: Subject<'a>,
    since: Option<Time>,
    recent: bool,
    message: String,
    fix: String,
    steps: Vec<JsonStep<'a>>,
    chain: Vec<JsonLink<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

#[derive(Serialize)]
struct Subject<'a> {
    namespace: &'a str,
    group: &'a str,
    kind: &'a str,
    name: &'a str,
    component: &'a str,
}

#[derive(Serialize)]
struct JsonStep<'a> {
    text: &'a str,
    command: Option<&'a str>,
    risk: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonLink<'a> {
    #[serde(flatten)]
    subject: Subject<'a>,
    headline: &'a str,
    evidence: String,
}

#[derive(Serialize)]
struct NotEvaluated<'a> {
    check: CheckId,
    reason: &'a str,
}

#[derive(Serialize)]
struct UnreadKind<'a> {
    namespace: &'a str,
    group: &'a str,
    kind: &'a str,
    state: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
struct UnjudgedObject<'a> {
    #[serde(flatten)]
    subject: Subject<'a>,
    reason: &'a str,
}

pub fn render(report: &Report) -> serde_json::Result<String> {
    let unread = report.unread().map(|unread| UnreadKind {
        namespace: &unread.scope,
        group: unread.resource.kind.group(),
        kind: unread.resource.kind.name(),
        state: unread.coverage.into(),
        reason: &unread.cause,
    });
    let unjudged =
        report.unjudged.iter().map(|(object, reason)| UnjudgedObject { subject: subject(object, ""), reason });
    pretty(&Document {
        findings: report.findings().map(finding).collect(),
        not_evaluated: report
            .not_evaluated
            .iter()
            .map(|(check, reason)| NotEvaluated { check: *check, reason })
            .collect(),
        unread_kinds: unread.collect(),
        unjudged_objects: unjudged.collect(),
        muted: report.muted.len(),
    })
}

fn finding(finding: &Finding) -> JsonFinding<'_> {
    let place = finding.place.as_ref();
    JsonFinding {
        check: finding.check,
        reason: finding.reason,
        detail: &finding.detail,
        severity: finding.severity,
        subject: subject(&finding.object, &finding.component),
        root: subject(&finding.root.object, &finding.root.component),
        since: finding.since,
        recent: finding.recent,
        message: finding.advice.message(),
        fix: finding.advice.fix(),
        steps: finding
            .advice
            .steps
            .iter()
            .map(|Step { text, command, risk }| JsonStep { text, command: command.as_deref(), risk: risk.as_deref() })
            .collect(),
        chain: finding
            .chain
            .iter()
            .map(|link| JsonLink {
                subject: subject(&link.object, ""),
                headline: &link.headline,
                evidence: itertools::join(&link.evidence, " "),
            })
            .collect(),
        file: place.map(|place| place.file.as_str()),
        line: place.map(|place| place.line).filter(|line| *line > 0),
    }
}

fn subject<'a>(object: &'a ObjectRef, component: &'a str) -> Subject<'a> {
    let ObjectRef { namespace, kind, name } = object;
    Subject { namespace, group: kind.group(), kind: kind.name(), name, component }
}

pub(super) fn pretty(value: &impl Serialize) -> serde_json::Result<String> {
    serde_json::to_string_pretty(value).map(|json| escaped(&json) + "\n")
}

/// A JSON string, which is a YAML string too: `no` and `1e3` stay text in it.
pub(super) fn quoted(text: &str) -> String {
    escaped(&serde_json::Value::from(text).to_string())
}

/// JSON may hold DEL, C1 controls and direction marks as they are, but a terminal acts on them.
fn escaped(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        let mut buffer = [0; 4];
        let text: &str = c.encode_utf8(&mut buffer);
        if c < '\x7f' || (printable(text) == text && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')) {
            safe.push(c);
        } else {
            safe += &format!("\\u{:04x}", u32::from(c));
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_survives_exactly_and_no_control_character_is_written() {
        let name = "a\x1b\x7f\u{9b}\u{202e}é\n";
        let json = pretty(&name).unwrap();
        assert_eq!(json, "\"a\\u001b\\u007f\\u009b\\u202eé\\n\"\n");
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), name);
    }
}
