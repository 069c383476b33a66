//! One runbook for each alert, as Markdown that reads well in a terminal too.

use std::time::Duration;

use itertools::Itertools;
use strum::VariantArray;

use super::alert_name;
use super::own_alerts::{self, OwnAlert};
use crate::checks::{self, Check, OnFiles, Runbook};
use crate::config::Config;
use crate::model::{Severity, brief};

pub struct Page {
    /// What `kubegap explain` lists it as: the check, or the name of one of kubegap's own alerts.
    pub topic: String,
    pub alert: String,
    pub summary: &'static str,
    /// `None` if the configuration disables the check.
    pub severity: Option<Severity>,
    pub wait: Duration,
    check: Option<&'static Check>,
    runbook: &'static Runbook,
}

pub fn pages(config: &Config) -> Vec<Page> {
    let own = OwnAlert::VARIANTS.iter().map(|alert| Page {
        topic: alert.name(),
        alert: alert.name(),
        summary: alert.summary(),
        severity: Some(own_alerts::SEVERITY),
        wait: alert.wait(config),
        check: None,
        runbook: alert.runbook(),
    });
    checks::all().map(|check| Page::of(check, config)).chain(own).collect()
}

/// Every runbook on one page, each under an anchor that `runbook_url` points at.
pub fn render(config: &Config) -> String {
    let pages = pages(config);
    let row = |page: &Page| {
        let Page { alert, summary, .. } = page;
        let (anchor, wait) = (alert.to_lowercase(), brief(page.wait));
        format!("| [{alert}](#{anchor}) | {} | {wait} | {summary} |", page.usual_severity())
    };
    format!(
        "<!-- Written by `kubegap generate runbooks`, from the checks' declarations. -->\n\n# Runbooks\n\n\
         `kubegap explain CHECK` prints each of these.\n\n\
         | Alert | Usual severity | Wait | Meaning |\n| --- | --- | --- | --- |\n{}\n\n{}",
        pages.iter().map(row).join("\n"),
        pages.iter().map(Page::markdown).join("\n"),
    )
}

impl Page {
    pub(super) fn of(check: &'static Check, config: &Config) -> Self {
        Self {
            topic: check.id.to_string(),
            alert: alert_name(check.id),
            summary: check.summary,
            severity: check.is_enabled(config).then(|| check.configured_severity(config)),
            wait: check.configured_wait(config),
            check: Some(check),
            runbook: &check.runbook,
        }
    }

    pub fn usual_severity(&self) -> String {
        self.severity.map_or_else(|| "disabled".to_owned(), |severity| severity.to_string())
    }

    pub fn markdown(&self) -> String {
        format!("## {}\n\n{}\n\n{}\n\n{}", self.alert, self.summary, self.facts().join("\n"), self.sections())
    }

    /// The part that no configuration changes.
    pub(super) fn sections(&self) -> String {
        let Runbook { meaning, impact, diagnosis, mitigation } = self.runbook;
        let reasons = self.check.iter().flat_map(|check| check.reasons);
        let reasons = reasons.map(|(reason, meaning)| format!("- `{reason}`: {}", sentence(meaning))).join("\n");
        let meaning = format!("{}\n\n{reasons}", meaning.trim());
        let sections =
            [("Meaning", &*meaning), ("Impact", impact), ("Diagnosis", diagnosis), ("Mitigation", mitigation)];
        sections.map(|(title, text)| format!("### {title}\n\n{}\n", text.trim())).join("\n")
    }

    fn facts(&self) -> Vec<String> {
        let timing = format!("- Usual severity: {}. Wait: {}.", self.usual_severity(), brief(self.wait));
        let Some(check) = self.check else { return vec![timing] };
        let files = match check.on_files {
            OnFiles::Spec => "manifests are enough",
            OnFiles::Status(_) => "it needs a dump of a running cluster",
            OnFiles::Complete => "it needs `--complete`",
            OnFiles::Changes => "it cannot run, since only a watch shows a change",
        };
        let needs = check.needs.iter().map(|kind| &kind.resource().plural).join(", ");
        let needs = (!needs.is_empty()).then(|| format!("- Needs: {needs}."));
        [format!("- Check: `{}`. On files, {files}.", check.id), timing].into_iter().chain(needs).collect()
    }
}

/// With a capital letter and a full stop, on one line.
fn sentence(text: &str) -> String {
    let text = text.split_whitespace().join(" ");
    let mut letters = text.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
