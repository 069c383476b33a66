//! The query string of the page and of `/findings`, and the form that writes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Display, Write};
use std::str::FromStr;

use itertools::Itertools;
use maud::{Markup, html};
use strum::VariantArray;

use super::markup::query;
use super::paging::Start;
use crate::finding::{Finding, Root};
use crate::generate::alert_name;
use crate::model::{CheckId, ObjectRef, Severity};
use crate::report::style::safe;
use crate::report::summary::{ReportedProblem, concerns, namespace_of, namespaces, quotations};
use crate::state::State;

/// Each word is looked for in every problem.
const MOST_WORDS: usize = 12;

/// An empty text, as the form sends for "all", filters nothing.
#[derive(Clone, Default)]
pub struct PageFilter {
    pub search: String,
    pub namespace: String,
    pub check: Option<CheckId>,
    pub severity: Option<Severity>,
    /// With the namespace and the check, the address of one problem.
    pub group: String,
    pub kind: String,
    pub name: String,
    pub component: String,
    pub start: Start,
    /// The words of the search, in lower case.
    words: Vec<String>,
    /// The controllers of the objects that the search names. A pod's name thus finds its workload's problem.
    owners: BTreeSet<ObjectRef>,
}

impl PageFilter {
    pub fn parse(query: &str) -> Result<Self, String> {
        let mut filter = Self::default();
        let pairs: Vec<(String, String)> = serde_urlencoded::from_str(query).map_err(|error| error.to_string())?;
        for (key, value) in pairs.into_iter().filter(|(_, value)| !value.is_empty()) {
            match key.as_str() {
                "q" => filter.search = value.trim().into(),
                "namespace" => filter.namespace = value,
                "check" => filter.check = Some(one_of(&key, &value)?),
                "severity" => filter.severity = Some(one_of(&key, &value)?),
                "group" => filter.group = value,
                "kind" => filter.kind = value,
                "name" => filter.name = value,
                "component" => filter.component = value,
                "page" => filter.start = Start::Page(value.parse().map_err(|_| "page must be a number")?),
                "after" => filter.start = Start::After(value),
                _ => {}
            }
        }
        let words = filter.search.split(|c: char| c.is_whitespace() || c == '/').filter(|word| !word.is_empty());
        filter.words = words.map(str::to_lowercase).collect();
        if filter.words.len() > MOST_WORDS {
            return Err(format!("q may have at most {MOST_WORDS} words"));
        }
        Ok(filter)
    }

    pub fn with_owners(mut self, state: &State) -> Self {
        if let Some(name) = self.words.last() {
            self.owners = state.named(name).filter_map(|object| state.top_controller(object)).collect();
        }
        self
    }

    pub fn is_set(&self) -> bool {
        !self.query().is_empty()
    }

    /// The page shows whole problems, so that a card and its address are the same under any filter.
    pub fn takes(&self, problem: &ReportedProblem) -> bool {
        self.takes_but(None, problem) && self.finds(&problem.findings)
    }

    /// Leaves out the search, which is for a problem as a whole.
    pub fn takes_finding(&self, finding: &Finding) -> bool {
        (self.namespace.is_empty() || concerns(finding, &self.namespace))
            && self.check.is_none_or(|check| check == finding.check)
            && self.severity.is_none_or(|severity| severity == finding.severity)
    }

    /// For an entry of a list beside the problems, which says `text`.
    pub fn takes_entry(&self, object: &ObjectRef, text: impl Display) -> bool {
        (self.namespace.is_empty() || self.namespace == namespace_of(object))
            && (self.words.is_empty() || self.owners.contains(object) || self.is_in(&format!("{object} {text}")))
    }

    /// Whether the findings together have every word of the search.
    pub fn finds(&self, findings: &[Finding]) -> bool {
        self.words.is_empty()
            || findings.iter().any(|finding| self.owners.contains(&finding.object))
            || self.is_in(&findings.iter().map(searchable).join(" "))
    }

    /// Whether the address names this object. Without a group or a component, any will do.
    pub fn addresses(&self, object: &ObjectRef, component: &str) -> bool {
        (object.namespace.as_str(), object.name.as_str()) == (&self.namespace, &self.name)
            && (self.component.is_empty() || self.component == component)
            && object.kind.name().eq_ignore_ascii_case(&self.kind)
            && (self.group.is_empty() || self.group == object.kind.group())
    }

    /// `?q=web&namespace=shop`, or nothing. A problem's address is no filter.
    pub fn query(&self) -> String {
        let menus = MENUS.map(|menu| (menu.name(), self.chosen(menu)));
        if self.name.is_empty() { query([("q", self.search.as_str())].into_iter().chain(menus)) } else { String::new() }
    }

    /// Each option counts the cards that choosing it would show, under the search and the other menus.
    pub fn form(&self, problems: &[ReportedProblem]) -> Markup {
        let found = problems.iter().filter(|problem| self.finds(&problem.findings)).collect_vec();
        html! {
            form #filter role="search" action="./" {
                input type="search" name="q" value=(safe(&self.search)) aria-label="Search" placeholder="Search by any name";
                @for menu in MENUS { (self.menu(menu, &found)) }
                button { "Search" }
                @if self.is_set() { a href="./" { "Clear" } }
            }
        }
    }

    fn menu(&self, menu: Menu, found: &[&ReportedProblem]) -> Markup {
        let offered = found.iter().filter(|problem| self.takes_but(Some(menu), problem));
        let mut counts = BTreeMap::from_iter(offered.flat_map(|problem| menu.values(problem)).counts());
        let chosen = self.chosen(menu);
        if !chosen.is_empty() {
            counts.entry(chosen).or_default();
        }
        html! {
            select name=(menu.name()) aria-label=(menu.name()) {
                option value="" { "Any " (menu.name()) }
                @for (value, count) in counts {
                    option value=(safe(value)) selected[chosen == value] { (safe(value)) " (" (count) ")" }
                }
            }
        }
    }

    fn takes_but(&self, ignored: Option<Menu>, problem: &ReportedProblem) -> bool {
        let mut menus = MENUS.into_iter().filter(|menu| Some(*menu) != ignored && !self.chosen(*menu).is_empty());
        menus.all(|menu| menu.values(problem).contains(self.chosen(menu)))
    }

    fn chosen(&self, menu: Menu) -> &str {
        match menu {
            Menu::Namespace => &self.namespace,
            Menu::Check => self.check.map_or("", Into::into),
            Menu::Severity => self.severity.map_or("", Into::into),
        }
    }

    fn is_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.words.iter().all(|word| text.contains(word))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Menu {
    Namespace,
    Check,
    Severity,
}

const MENUS: [Menu; 3] = [Menu::Namespace, Menu::Check, Menu::Severity];

impl Menu {
    fn name(self) -> &'static str {
        match self {
            Self::Namespace => "namespace",
            Self::Check => "check",
            Self::Severity => "severity",
        }
    }

    /// The options under which the problem shows.
    fn values(self, problem: &ReportedProblem) -> BTreeSet<&str> {
        match self {
            Self::Namespace => problem.findings.iter().flat_map(namespaces).collect(),
            Self::Check => problem.findings.iter().map(|finding| finding.check.into()).collect(),
            Self::Severity => [problem.severity.into()].into(),
        }
    }
}

/// The address of a problem's own screen. It is made of the labels of its alert.
pub fn address(Root { object, component }: &Root, check: CheckId) -> String {
    let ObjectRef { namespace, kind, name } = object;
    let group = if kind.builtin().is_some() { "" } else { kind.group() };
    let values = [check.into(), namespace.as_str(), group, kind.name(), name, component];
    format!("problem{}", query(["check", "namespace", "group", "kind", "name", "component"].into_iter().zip(values)))
}

/// Every name that somebody may come with: from kubectl, from an alert, or from the card.
fn searchable(finding: &Finding) -> String {
    let Finding { check, reason, detail, component, advice, .. } = finding;
    let alert = alert_name(*check);
    let mut text = format!("{check} {alert} {reason} {detail} {component} {} {}", advice.headline, advice.what);
    for object in [&finding.object, &finding.root.object].into_iter().chain(finding.chain.iter().map(|l| &l.object)) {
        let _ = write!(text, " {} {} {}", object.kind, object.namespace, object.name);
    }
    for (object, texts) in quotations(&[finding]) {
        let _ = write!(text, " {} {}", object.name, texts.iter().format(" "));
    }
    text
}

fn one_of<T: FromStr + VariantArray + Display>(key: &str, value: &str) -> Result<T, String> {
    value.parse().map_err(|_| format!("{key} must be one of {}", T::VARIANTS.iter().join(", ")))
}
