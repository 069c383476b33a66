//! Problems, capped for each check: when each began, when it is due, and what its alert says.

use std::fmt;

use itertools::Itertools;

use super::bounds::{Vocabulary, fair_share};
use super::exposition::{Exposition, Named, count};
use super::{hpa, text};
use crate::checks::Context;
use crate::model::CheckId;
use crate::model::metric::{self, Metric};
use crate::problems::{Evaluation, Problem, news};

/// One problem's labels, but for its text.
struct Labelled<'a> {
    problem: &'a Problem,
    declared: Vec<&'a str>,
    /// The copied labels, and `part_of` if it has that.
    more: Vec<&'a str>,
}

pub fn write(out: &mut Exposition<'_>, context: &Context<'_>, evaluation: &Evaluation) -> fmt::Result {
    let (config, news) = (context.config, news(&evaluation.problems, &evaluation.findings, context));
    let wholes = evaluation.problems.iter().map(|problem| (problem, None));
    let all = wholes.chain(news.iter().map(|(problem, whole)| (problem, Some(*whole))));
    let mut by_check = all.into_group_map_by(|(problem, _)| problem.check);

    let (mut shown, mut truncated) = (Vec::new(), Vec::new());
    for check in evaluation.outcomes.iter().map(|outcome| outcome.check.id) {
        let (all, most) = (by_check.remove(&check).unwrap_or_default(), config.max_series_per_check);
        truncated.push(([check.into()], count(all.len().saturating_sub(most))));
        shown.extend(fair_share(all, most, |(problem, _)| &problem.root.object.namespace));
    }
    let details = shown.iter().map(|(problem, _)| (&*problem.root.object.namespace, &*evaluation.lead(problem).detail));
    let details = Vocabulary::of(details);
    let shown = shown.into_iter().map(|(problem, whole)| labelled(problem, whole, evaluation, &details)).collect_vec();

    let more = [config.label_names(), vec!["part_of".to_owned()]].concat();
    let mut gauge = |metric: &Metric, value: &dyn Fn(&Problem) -> i64| {
        let series = shown.iter().map(|one| ([&one.declared[..], &one.more].concat(), value(one.problem)));
        out.family_with(metric, &more, series)
    };
    gauge(&metric::PROBLEM_SINCE, &|problem| problem.since.unwrap_or(context.now).unix())?;
    gauge(&metric::PROBLEM_DUE, &|problem| problem.due.unix())?;
    gauge(&metric::PROBLEM_OBJECTS, &|problem| count(problem.objects))?;

    let texts = shown.iter().map(|one| text::of(one.problem, &evaluation.findings, config)).collect_vec();
    let infos = shown
        .iter()
        .zip(&texts)
        .map(|(one, text)| ([&one.declared[..], &text.each_ref().map(String::as_str), &one.more].concat(), 1));
    out.family_with(&metric::PROBLEM_INFO, &more, infos)?;
    out.family(&metric::PROBLEMS_TRUNCATED, truncated)?;
    hpa::write_bounds(out, context, shown.iter().map(|one| &one.problem.root.object))
}

fn labelled<'a>(
    problem: &'a Problem,
    part_of: Option<CheckId>,
    evaluation: &'a Evaluation,
    details: &Vocabulary<'a>,
) -> Labelled<'a> {
    let (root, lead) = (&problem.root, evaluation.lead(problem));
    let detail = details.word(&root.object.namespace, &lead.detail);
    let verdict = [problem.check.into(), lead.reason.into(), detail, problem.severity.into()];
    Labelled {
        problem,
        declared: root.object.names_and(&root.component).into_iter().chain(verdict).collect(),
        more: problem.labels.iter().map(|value| value.as_str()).chain(part_of.map(Into::into)).collect(),
    }
}
