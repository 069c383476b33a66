//! Findings, capped for each check, and the exact totals beside them.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;
use strum::VariantArray;

use super::bounds::fair_share;
use super::exposition::{Exposition, Named, count};
use crate::checks::{Check, Context};
use crate::finding::Finding;
use crate::model::{CheckId, Time, metric};
use crate::problems::Evaluation;

pub fn write(out: &mut Exposition<'_>, context: &Context<'_>, evaluation: &Evaluation) -> fmt::Result {
    let most = context.config.max_series_per_check;
    let seconds = |since: Option<Time>| since.unwrap_or(context.now).unix();
    let checks = || evaluation.outcomes.iter().map(|outcome| outcome.check.id);

    let [found, muted] = [&evaluation.findings, &evaluation.muted].map(|all| by_check(all, |finding| finding.check));

    let findings = checks().flat_map(|check| {
        let gravest_first = found[check as usize].iter().sorted_by_cached_key(|f| (Reverse(f.severity), f.since));
        fair_share(gravest_first, most, |finding| &finding.object.namespace)
    });
    out.family(&metric::FINDING_SINCE, findings.map(|finding| (finding_labels(finding), seconds(finding.since))))?;

    // A check that could not look everywhere has no total: a partial count would read as good news.
    let evaluated =
        || evaluation.outcomes.iter().filter(|outcome| outcome.lack.is_none()).map(|outcome| outcome.check.id);
    for (total, findings) in [(metric::FINDINGS, &found), (metric::FINDINGS_MUTED, &muted)] {
        out.family(&total, evaluated().map(|check| ([check.into()], count(findings[check as usize].len()))))?;
    }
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
