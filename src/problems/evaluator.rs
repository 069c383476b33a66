//! Runs the checks one family after another, and frees each one's joins before it makes the next one's.

use foldhash::HashMap;
use parking_lot::Mutex;
use strum::VariantArray;

use super::dates::FirstSeen;
use super::{Evaluation, Outcome};
use crate::checks::{self, Context, Depth, Family, Findings};
use crate::finding::Finding;
use crate::model::Text;

pub struct Evaluator<'s> {
    context: Context<'s>,
    depth: Depth,
    outcomes: Vec<Outcome>,
    findings: Findings,
    /// Taken from the back: the replicas have the most series, so the least is held while those are written.
    families: std::slice::Iter<'static, Family>,
    first_seen: Option<&'s Mutex<FirstSeen>>,
}

impl<'s> Evaluator<'s> {
    pub fn new(context: Context<'s>, depth: Depth, first_seen: Option<&'s Mutex<FirstSeen>>) -> Self {
        let enabled = checks::all().filter(|check| check.is_enabled(context.config));
        let outcomes = enabled.map(|check| Outcome { check, lack: check.lack(context.state) }).collect();
        let findings = Findings::new(depth, context.config);
        Self { context, depth, outcomes, findings, families: Family::VARIANTS.iter(), first_seen }
    }

    /// Runs the next family's checks. Its joins stay in the context until the next call. The findings are all so far.
    pub fn advance(&mut self) -> Option<(Family, &Context<'s>, &[Finding])> {
        self.context = Context::new(self.context.state, self.context.now);
        let family = *self.families.next_back()?;
        let is_of_family = |outcome: &&Outcome| family.checks().iter().any(|check| check.id == outcome.check.id);
        for outcome in self.outcomes.iter().filter(is_of_family) {
            run(outcome, &self.context, &mut self.findings);
        }
        Some((family, &self.context, &self.findings.found))
    }

    pub fn finish(mut self) -> (Context<'s>, Evaluation) {
        while self.advance().is_some() {}
        let evaluation = Evaluation::of(self.findings.found, self.outcomes, self.depth, &self.context, self.first_seen);
        (self.context, evaluation)
    }
}

fn run(Outcome { check, lack }: &Outcome, context: &Context<'_>, findings: &mut Findings) {
    if check.runs_anywhere(context.state) {
        let declared = check.needs.iter().chain(check.uses).chain(check.consults);
        context.state.reading(declared, || (check.evaluate)(context, findings));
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
