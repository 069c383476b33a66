//! Runs the checks one family after another, and frees each one's joins before it makes the next one's.

use foldhash::HashMap;
use parking_lot::Mutex;
use strum::VariantArray;

use super::evaluation::Outcome;
use super::{Context, Depth, Evaluation, Family, Findings, FirstSeen};
use crate::model::Text;

/// Deletions go before budgets, whose joins they may have made already. Replicas go last, having the most series.
const ORDER: [Family; Family::VARIANTS.len()] = [Family::Deletion, Family::Pdb, Family::Hpa, Family::Replicas];

pub struct Evaluator<'s> {
    context: Context<'s>,
    outcomes: Vec<Outcome>,
    findings: Findings,
    families: std::slice::Iter<'static, Family>,
    /// Dates the findings that have no timestamp. A command that looks only once has none.
    first_seen: Option<&'s Mutex<FirstSeen>>,
}

impl<'s> Evaluator<'s> {
    pub fn new(context: Context<'s>, depth: Depth, first_seen: Option<&'s Mutex<FirstSeen>>) -> Self {
        let enabled = super::all().filter(|check| check.is_enabled(context.config));
        let outcomes = enabled.map(|check| Outcome { check, lack: check.lack(context.state) }).collect();
        let findings = Findings { depth, found: Vec::new() };
        Self { context, outcomes, findings, families: ORDER.iter(), first_seen }
    }

    /// Runs the next family's checks. Its joins stay in the context until the next call.
    pub fn advance(&mut self) -> Option<(Family, &Context<'s>)> {
        let family = self.families.next().copied();
        self.context.free_joins_before(family);
        let checks = family?.checks();
        for outcome in self.outcomes.iter().filter(|outcome| checks.iter().any(|check| check.id == outcome.check.id)) {
            run(outcome, &self.context, &mut self.findings);
        }
        Some((family?, &self.context))
    }

    pub fn finish(mut self) -> (Context<'s>, Evaluation) {
        while self.advance().is_some() {}
        let evaluation = Evaluation::of(self.findings.found, self.outcomes, &self.context, self.first_seen);
        (self.context, evaluation)
    }
}

fn run(Outcome { check, lack }: &Outcome, context: &Context<'_>, findings: &mut Findings) {
    if check.runs_anywhere(context.state) {
        (check.evaluate)(context, findings);
    }
    if lack.is_some() {
        let mut trusted = HashMap::<Text, bool>::default();
        findings.found.retain(|finding| {
            let namespace = &finding.object.namespace;
            let runs = || check.runs_in(context.state, namespace);
            finding.check != check.id || *trusted.entry(namespace.clone()).or_insert_with(runs)
        });
    }
}
