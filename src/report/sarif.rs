//! The report as SARIF 2.1.0, which code review tools show beside the file.

use std::fmt::Write;
use std::path::{self, Path};

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::json::LazyList;
use super::summary::{Report, title};
use crate::checks::{self, Check, Runbook};
use crate::finding::Finding;
use crate::model::{ObjectRef, Place, Severity};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub's code scanning refuses a run with more.
const MOST_RESULTS: usize = 25_000;

#[derive(Serialize)]
struct SarifLog<Runs> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: Runs,
}

#[derive(Serialize)]
struct SarifRun<Results> {
    #[serde(flatten)]
    head: Value,
    results: Results,
}

/// One run, however many clusters, unless it takes more to hold the results.
pub fn document(reports: &[Report]) -> impl Serialize {
    let cluster = |report: &Report| report.context.clone().filter(|_| reports.len() > 1);
    let count: usize = reports.iter().map(|report| report.findings().count()).sum();
    let notifications = reports.iter().flat_map(|report| notifications(report, cluster(report))).collect_vec();
    let run = |number: usize| {
        let mut head = json!({
            "tool": {"driver": {
                "name": "kubegap",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": checks::all().map(rule).collect_vec(),
            }},
            "invocations": [{
                "executionSuccessful": !reports.iter().any(Report::is_blind),
                "toolExecutionNotifications": notifications,
            }],
        });
        if number > 0 {
            // Two runs of one tool are refused too, unless their categories differ.
            head["automationDetails"] = json!({"id": format!("kubegap-part-{}/", number + 1)});
        }
        let results = move || {
            let findings = reports.iter().flat_map(|report| report.findings().map(move |finding| (report, finding)));
            let findings = findings.skip(number * MOST_RESULTS).take(MOST_RESULTS);
            findings.map(|(report, finding)| result(finding, report.context.as_deref().filter(|_| reports.len() > 1)))
        };
        SarifRun { head, results: LazyList(results) }
    };
    SarifLog { schema: SCHEMA, version: "2.1.0", runs: (0..count.div_ceil(MOST_RESULTS).max(1)).map(run).collect_vec() }
}

fn notifications(report: &Report, cluster: Option<String>) -> impl Iterator<Item = Value> {
    let failure = report.failure.iter().map(|cause| ("error", cause.clone()));
    let checks = report.not_evaluated.iter().map(|(check, why)| ("note", format!("{check} was not evaluated: {why}")));
    let kinds = report.unread().map(|kind| {
        let level = if kind.coverage.is_awaited() { "error" } else { "note" };
        (level, format!("{} could not be read: {}", kind.name(), kind.coverage))
    });
    let objects = report.unjudged.iter().map(|(object, why)| ("warning", format!("{object} has no verdict: {why}")));
    let place = cluster.map(|cluster| format!("{cluster}: ")).unwrap_or_default();
    let warnings = report.warnings.iter().map(|warning| ("warning", warning.clone()));
    let all = failure.chain(warnings).chain(checks).chain(kinds).chain(objects);
    all.map(move |(level, text)| json!({"level": level, "message": message(&format!("{place}{text}"))}))
}

fn rule(check: &Check) -> Value {
    let Runbook { meaning, impact, diagnosis, mitigation } = check.runbook;
    let help =
        format!("{meaning}\n\n## Impact\n\n{impact}\n\n## Diagnosis\n\n{diagnosis}\n\n## Mitigation\n\n{mitigation}");
    json!({
        "id": check.id,
        "shortDescription": {"text": check.summary},
        "fullDescription": {"text": meaning},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": level(check.severity)},
    })
}

fn result(finding: &Finding, cluster: Option<&str>) -> Value {
    let ObjectRef { namespace, kind, name } = &finding.object;
    let parts = [cluster.unwrap_or_default(), namespace, &kind.to_string(), name, &finding.component];
    let path = parts.iter().filter(|part| !part.is_empty()).join("/");
    // Review tools refuse a result with no file or no line. So an object of a cluster gets a path of its own, and a
    // Helm template, whose line is not known, its first.
    let (address, line) = match finding.place.as_deref() {
        Some(Place { file, line }) => (uri(file), *line.max(&1)),
        None => (uri(&format!("cluster/{path}")), 1),
    };
    let location = json!({
        "physicalLocation": {"artifactLocation": {"uri": address}, "region": {"startLine": line}},
        "logicalLocations": [{"name": name, "fullyQualifiedName": path, "kind": "resource"}],
    });
    let advice = &finding.advice;
    let text = format!("{}: {} {}", title(&finding.object, &finding.component), advice.message(), advice.fix());
    json!({
        "ruleId": finding.check,
        "level": if finding.recent { "note" } else { level(finding.severity) },
        "message": message(&text),
        "locations": [location],
        "partialFingerprints": {"object/v1": format!("{}/{path}", finding.check)},
        "properties": {"reason": finding.reason, "detail": finding.detail, "recent": finding.recent},
    })
}

/// In SARIF, `[text](target)` is a link, and an object's name must not make one.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

/// Relative to the working directory where the file is under it, since that is where CI has the repository.
fn uri(file: &str) -> String {
    let file = Path::new(file);
    let under = |folder: &Path| file.strip_prefix(folder).ok();
    let file =
        std::env::current_dir().ok().and_then(|here| under(&here)).or_else(|| under(Path::new("."))).unwrap_or(file);
    let mut uri = String::from(if file.is_absolute() { "file://" } else { "" });
    for byte in file.to_string_lossy().replace(path::MAIN_SEPARATOR, "/").bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_becomes_a_uri_relative_to_the_working_directory() {
        let here = std::env::current_dir().unwrap().join("k8s/web.yaml");
        assert_eq!(uri(here.to_str().unwrap()), "k8s/web.yaml");
        assert_eq!(uri("./my app/a#1:é.yaml"), "my%20app/a%231%3A%C3%A9.yaml");
        assert_eq!(uri("/elsewhere/web.yaml"), "file:///elsewhere/web.yaml");
    }
}
