//! The report as SARIF 2.1.0, which code review tools show beside the file.

use std::fmt::Write;
use std::path::{self, Path};

use itertools::Itertools;
use serde_json::{Value, json};

use super::Report;
use super::summary::title;
use crate::checks::{self, Check, Runbook};
use crate::finding::Finding;
use crate::model::{Coverage, ObjectRef, Place, Severity};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn render(report: &Report) -> serde_json::Result<String> {
    let checks = report.not_evaluated.iter().map(|(check, why)| ("note", format!("{check} was not evaluated: {why}")));
    let kinds = report.unread().map(|kind| {
        let level = if kind.coverage == Coverage::NotGranted { "note" } else { "error" };
        (level, format!("{} could not be read: {}", kind.name(), kind.coverage))
    });
    let objects = report.unjudged.iter().map(|(object, why)| ("warning", format!("{object} has no verdict: {why}")));
    let notifications =
        checks.chain(kinds).chain(objects).map(|(level, text)| json!({"level": level, "message": message(&text)}));
    super::json::pretty(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "kubegap",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": checks::all().map(rule).collect_vec(),
            }},
            "invocations": [{
                "executionSuccessful": !report.is_blind(),
                "toolExecutionNotifications": notifications.collect_vec(),
            }],
            "results": report.findings().map(result).collect_vec(),
        }],
    }))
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

fn result(finding: &Finding) -> Value {
    let ObjectRef { namespace, kind, name } = &finding.object;
    let path =
        [namespace.as_str(), &kind.to_string(), name, &finding.component].iter().filter(|p| !p.is_empty()).join("/");
    let mut location = json!({"logicalLocations": [{"name": name, "fullyQualifiedName": path, "kind": "resource"}]});
    if let Some(Place { file, line }) = finding.place.as_deref() {
        // Review tools drop a result with no line. Helm names the template but not the line, so that is its first.
        location["physicalLocation"] =
            json!({"artifactLocation": {"uri": uri(file)}, "region": {"startLine": line.max(&1)}});
    }
    let text = format!(
        "{}: {} {}",
        title(&finding.object, &finding.component),
        finding.advice.message(),
        finding.advice.fix()
    );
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
