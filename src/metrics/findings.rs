//! Findings and problems, capped for each check, and the exact totals beside them.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;
use strum::VariantArray;

use super::bounds::{Vocabulary, fair_share};
use super::exposition::{Exposition, Named, count};
use super::hpa;
use crate::checks::{Check, Context};
use crate::finding::Finding;
use crate::model::{CheckId, Time, metric};
use crate::problems::{Evaluation, Problem};

pub fn write(out: &mut Exposition<'_>, context: &Context<'_>, evaluation: &Evaluation) -> fmt::Result {
    let most = context.config.max_series_per_check;
    let seconds = |since: Option<Time>| since.unwrap_or(context.now).unix();
    let checks = || evaluation.outcomes.iter().map(|outcome| outcome.check.id);

    let [found, muted] = [&evaluation.findings, &evaluation.muted].map(|all| by_check(all, |finding| finding.check));
    let all_problems = by_check(&evaluation.problems, |problem| problem.check);

    let findings = checks().flat_map(|check| {
        let gravest_first = found[check as usize].iter().sorted_by_cached_key(|f| (Reverse(f.severity), f.since));
        fair_share(gravest_first, most, |finding| &finding.object.namespace)
    });
    out.family(&metric::FINDING_SINCE, findings.map(|finding| (finding_labels(finding), seconds(finding.since))))?;

    let problems_of = |check: CheckId| all_problems[check as usize].iter().copied();
    let problems: Vec<&Problem> = checks()
        .flat_map(|check| fair_share(problems_of(check), most, |problem| &problem.root.object.namespace))
        .collect();
    let details = problems.iter().map(|problem| (&*problem.root.object.namespace, &*evaluation.lead(problem).detail));
    let details = Vocabulary::of(details);
    let labelled =
        problems.iter().map(|&problem| (problem_labels(problem, evaluation.lead(problem), &details), problem));
    let labelled: Vec<(Vec<&str>, &Problem)> = labelled.collect();
    let copied = context.config.label_names();
    out.family_with(&metric::PROBLEM_SINCE, &copied, labelled.iter().map(|(labels, p)| (labels, seconds(p.since))))?;
    out.family_with(&metric::PROBLEM_OBJECTS, &copied, labelled.iter().map(|(labels, p)| (labels, count(p.objects))))?;
    hpa::write_bounds(out, context, problems.iter().map(|problem| &problem.root.object))?;

    // A check that could not look everywhere has no total: a partial count would read as good news.
    let evaluated =
        || evaluation.outcomes.iter().filter(|outcome| outcome.lack.is_none()).map(|outcome| outcome.check.id);
    for (total, findings) in [(metric::FINDINGS, &found), (metric::FINDINGS_MUTED, &muted)] {
        out.family(&total, evaluated().map(|check| ([check.into()], count(findings[check as usize].len()))))?;
    }
    let truncated = |check: CheckId| ([check.into()], count(problems_of(check).len().saturating_sub(most)));
    out.family(&metric::PROBLEMS_TRUNCATED, checks().map(truncated))?;
    let wait = |check: &Check| ([check.id.into()], count(check.configured_wait(context.config).as_secs()));
    out.family(&metric::CHECK_WAIT, evaluation.outcomes.iter().map(|outcome| wait(outcome.check)))?;
    let outcomes = evaluation.outcomes.iter().map(|outcome| ([outcome.check.id.into()], outcome.lack.is_none().into()));
    out.family(&metric::CHECK_EVALUATED, outcomes)
}

/// Indexed by the check's number.
fn by_check<T>(items: &[T], check: impl Fn(&T) -> CheckId) -> Vec<Vec<&T>> {
    let mut lists = vec![Vec::new(); CheckId::VARIANTS.len()];
    items.iter().for_each(|item| lists[check(item) as usize].push(item));
    lists
}

fn finding_labels(finding: &Finding) -> Vec<&str> {
    [&finding.object.names_and(&finding.component)[..], &[finding.check.into(), finding.reason.into()]].concat()
}

fn problem_labels<'a>(problem: &'a Problem, lead: &'a Finding, details: &Vocabulary<'a>) -> Vec<&'a str> {
    let root = &problem.root;
    let detail = details.word(&root.object.namespace, &lead.detail);
    let verdict = [problem.check.into(), lead.reason.into(), detail, problem.severity.into()];
    let copied = problem.labels.iter().map(|value| value.as_str());
    root.object.names_and(&root.component).into_iter().chain(verdict).chain(copied).collect()
}
