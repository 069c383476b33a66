//! The query string of the page and of `/findings`, and the form that writes it.

use std::collections::BTreeMap;
use std::str::FromStr;

use itertools::Itertools;
use maud::{Markup, html};
use strum::VariantArray;

use crate::finding::Finding;
use crate::model::{CheckId, Severity};
use crate::report::style::safe;
use crate::report::{Report, concerns};

#[derive(Default)]
pub struct Filter {
    namespace: Option<String>,
    check: Option<CheckId>,
    severity: Option<Severity>,
    /// From 1.
    pub page: usize,
}

impl Filter {
    /// An empty value, as the form sends for "all", filters nothing.
    pub fn parse(query: &str) -> Result<Self, String> {
        let mut filter = Self { page: 1, ..Self::default() };
        let pairs: Vec<(String, String)> = serde_urlencoded::from_str(query).map_err(|error| error.to_string())?;
        for (key, value) in pairs.into_iter().filter(|(_, value)| !value.is_empty()) {
            match key.as_str() {
                "namespace" => filter.namespace = Some(value),
                "check" => filter.check = Some(one_of(&key, &value)?),
                "severity" => filter.severity = Some(one_of(&key, &value)?),
                "page" => filter.page = value.parse().map_err(|_| "page must be a number")?,
                _ => {}
            }
        }
        Ok(filter)
    }

    pub fn is_set(&self) -> bool {
        self.namespace.is_some() || self.check.is_some() || self.severity.is_some()
    }

    pub fn takes(&self, finding: &Finding) -> bool {
        self.namespace.as_ref().is_none_or(|namespace| concerns(finding, namespace))
            && self.check.is_none_or(|check| check == finding.check)
            && self.severity.is_none_or(|severity| severity == finding.severity)
    }

    pub fn takes_namespace(&self, namespace: &str) -> bool {
        self.namespace.as_ref().is_none_or(|wanted| wanted == namespace)
    }

    /// `?namespace=shop&page=2`, or nothing for the first page of everything.
    pub fn query(&self, page: usize) -> String {
        let pairs = self.chosen().into_iter().chain([("page", (page > 1).then(|| page.to_string()))]);
        let query = serde_urlencoded::to_string(pairs.collect_vec()).unwrap_or_default();
        if query.is_empty() { query } else { format!("?{query}") }
    }

    fn chosen(&self) -> [(&'static str, Option<String>); 3] {
        [
            ("namespace", self.namespace.clone()),
            ("check", self.check.map(|check| check.to_string())),
            ("severity", self.severity.map(|severity| severity.to_string())),
        ]
    }

    /// Offers the values that the unfiltered report has.
    pub fn form(&self, report: &Report) -> Markup {
        let [namespace, check, severity] = self.chosen();
        let namespaces =
            report.findings().flat_map(|f| [f.object.namespace.as_str(), &f.root.object.namespace].into_iter().dedup());
        html! {
            form method="get" {
                (choice(namespace, namespaces))
                (choice(check, report.findings().map(|finding| finding.check.into())))
                (choice(severity, report.findings().map(|finding| finding.severity.into())))
                button { "Filter" }
                @if self.is_set() { a href="?" { "Clear" } }
            }
        }
    }
}

fn choice<'a>((name, chosen): (&str, Option<String>), values: impl Iterator<Item = &'a str>) -> Markup {
    let mut counts: BTreeMap<&str, usize> = values.filter(|value| !value.is_empty()).counts().into_iter().collect();
    if let Some(chosen) = &chosen {
        counts.entry(chosen).or_default();
    }
    html! {
        label {
            span { (name) }
            select name=(name) {
                option value="" { "all" }
                @for (value, count) in counts {
                    option value=(value) selected[chosen.as_deref() == Some(value)] { (safe(value)) " (" (count) ")" }
                }
            }
        }
    }
}

fn one_of<T: FromStr + VariantArray + std::fmt::Display>(key: &str, value: &str) -> Result<T, String> {
    value.parse().map_err(|_| format!("{key} must be one of {}", T::VARIANTS.iter().join(", ")))
}
