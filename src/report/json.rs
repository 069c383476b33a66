//! The report as JSON or YAML, for `check` and `/findings`. Findings are written one by one, and never all held as text.

use std::io::{self, Write};

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::summary::Report;
use crate::advice::Step;
use crate::finding::{Finding, Link};
use crate::model::{CheckId, ObjectRef, Reason, Severity, Time, printable};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonReport<'a, Findings> {
    findings: Findings,
    not_evaluated: Vec<InCluster<'a, NotEvaluated<'a>>>,
    unread_kinds: Vec<InCluster<'a, UnreadKind<'a>>>,
    unjudged_objects: Vec<InCluster<'a, UnjudgedObject<'a>>>,
    muted: usize,
    warnings: Vec<InCluster<'a, JsonWarning<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clusters: Option<Vec<JsonCluster<'a>>>,
}

/// An entry, with its cluster where there are several.
#[derive(Serialize)]
struct InCluster<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<&'a str>,
    #[serde(flatten)]
    entry: T,
}

#[derive(Serialize)]
struct JsonCluster<'a> {
    name: Option<&'a str>,
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonWarning<'a> {
    message: &'a str,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    check: CheckId,
    reason: Reason,
    detail: &'a str,
    severity: Severity,
    #[serde(flatten)]
    object: JsonObject<'a>,
    root: JsonObject<'a>,
    since: Option<Time>,
    recent: bool,
    message: String,
    fix: String,
    chain: Vec<JsonLink<'a>>,
    steps: Vec<JsonStep<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

#[derive(Serialize)]
struct JsonObject<'a> {
    namespace: &'a str,
    group: &'a str,
    kind: &'a str,
    name: &'a str,
    component: &'a str,
}

#[derive(Serialize)]
struct JsonLink<'a> {
    #[serde(flatten)]
    object: JsonObject<'a>,
    headline: &'a str,
    evidence: String,
}

#[derive(Serialize)]
struct JsonStep<'a> {
    text: &'a str,
    command: Option<&'a str>,
    risk: Option<&'a str>,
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
    object: JsonObject<'a>,
    reason: &'a str,
}

/// Of one cluster or of a fleet, in one shape.
pub fn document(reports: &[Report]) -> impl Serialize {
    let not_evaluated = entries(reports, |report| {
        report.not_evaluated.iter().map(|(check, reason)| NotEvaluated { check: *check, reason })
    });
    let unread = entries(reports, |report| {
        report.unread().map(|unread| UnreadKind {
            namespace: &unread.scope,
            group: unread.resource.kind.group(),
            kind: unread.resource.kind.name(),
            state: unread.coverage.into(),
            reason: &unread.cause,
        })
    });
    let unjudged = entries(reports, |report| {
        report.unjudged.iter().map(|(unjudged, reason)| UnjudgedObject { object: object(unjudged, ""), reason })
    });
    let clusters = reports.iter().map(|r| JsonCluster { name: r.context.as_deref(), error: r.failure.as_deref() });
    JsonReport {
        findings: LazyList(move || entries(reports, |report| report.findings().map(finding))),
        not_evaluated: not_evaluated.collect(),
        unread_kinds: unread.collect(),
        unjudged_objects: unjudged.collect(),
        muted: reports.iter().map(|report| report.muted.len()).sum(),
        warnings: entries(reports, |report| report.warnings.iter().map(|message| JsonWarning { message })).collect(),
        clusters: (reports.len() > 1).then(|| clusters.collect()),
    }
}

fn entries<'a, I: Iterator>(
    reports: &'a [Report],
    of: impl Fn(&'a Report) -> I,
) -> impl Iterator<Item = InCluster<'a, I::Item>> {
    reports.iter().flat_map(move |report| {
        let cluster = report.context.as_deref().filter(|_| reports.len() > 1);
        of(report).map(move |entry| InCluster { cluster, entry })
    })
}

pub fn finding(finding: &Finding) -> impl Serialize {
    let place = finding.place.as_ref();
    JsonFinding {
        check: finding.check,
        reason: finding.reason,
        detail: &finding.detail,
        severity: finding.severity,
        object: object(&finding.object, &finding.component),
        root: object(&finding.root.object, &finding.root.component),
        since: finding.since,
        recent: finding.recent,
        message: finding.advice.message(),
        fix: finding.advice.fix(),
        chain: finding.chain.iter().map(link).collect(),
        steps: finding.advice.steps.iter().map(step).collect(),
        file: place.map(|place| place.file.as_str()),
        line: place.map(|place| place.line).filter(|line| *line > 0),
    }
}

fn object<'a>(object: &'a ObjectRef, component: &'a str) -> JsonObject<'a> {
    let ObjectRef { namespace, kind, name } = object;
    JsonObject { namespace, group: kind.group(), kind: kind.name(), name, component }
}

fn link(link: &Link) -> JsonLink<'_> {
    JsonLink { object: object(&link.object, ""), headline: &link.headline, evidence: link.evidence.iter().join(" ") }
}

fn step(step: &Step) -> JsonStep<'_> {
    JsonStep { text: &step.text, command: step.command.as_deref(), risk: step.risk.as_deref() }
}

/// A list whose items are made as they are written.
pub(super) struct LazyList<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for LazyList<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(out), value)?;
    writeln!(out)
}

pub fn write_yaml(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let yaml = serde_saphyr::to_string(value).map_err(io::Error::other)?;
    Escaping(out).write_all(yaml.as_bytes())
}

pub fn pretty(value: &impl Serialize) -> serde_json::Result<String> {
    serde_json::to_string_pretty(value).map(|json| escaped(&json) + "\n")
}

/// The serializers write whole characters, so each write can be escaped by itself.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            self.0.write_all(bytes)?;
        } else {
            self.0.write_all(escaped(&String::from_utf8_lossy(bytes)).as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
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
        let mut written = Vec::new();
        write(&name, &mut written).unwrap();
        let json = String::from_utf8(written).unwrap();
        assert_eq!(json, "\"a\\u001b\\u007f\\u009b\\u202eé\\n\"\n");
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), name);
    }
}
