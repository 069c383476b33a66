//! Budgets that select the same pods: which of them to change, and how.

use itertools::Itertools;

use super::budget::Budget;
use super::remedy::{narrow, where_to_edit};
use super::survey::BudgetSurvey;
use crate::advice::{Advice, Step, counted, kubectl, some_of};
use crate::kinds::Object;
use crate::model::{Requirement, Test, Time};
use crate::state::State;

/// The most budgets that one suggested selector steers around.
const MOST_RIVALS: usize = 16;

impl<'s> Budget<'s> {
    /// The other budgets that select some of its pods, by their place in the namespace.
    fn rivals(&self) -> impl Iterator<Item = usize> {
        let selecting = self.shared_selections().flat_map(|selection| &selection.budgets).copied();
        selecting.filter(|&index| index != self.index).unique().take(MOST_RIVALS + 1)
    }

    /// The budget to change, which may be this one.
    pub(super) fn culprit(&self) -> &'s Object {
        let mut leaders = self.shared_selections().map(|selection| selection.budgets[0]);
        leaders.find(|&leader| leader != self.index).map_or(self.object, |i| self.namespace.budgets[i].0)
    }

    /// When a pod first had both this budget and another.
    pub(super) fn overlapping_since(&self) -> Option<Time> {
        let dates = self.shared_selections().map(|selection| {
            let rival = selection.budgets.iter().find(|&&index| index != self.index)?;
            Some(self.object.created?.max(self.namespace.budgets[*rival].0.created?).max(selection.oldest?))
        });
        dates.min().flatten()
    }
}

pub fn advice(state: &State, survey: &BudgetSurvey<'_>, budget: &Budget<'_>) -> Advice {
    let pods = budget.shared_selections().map(|selection| selection.wanted).fold(0, u32::saturating_add);
    let message = format!(
        "{} and {} select the same {}. The API refuses to evict a pod that has more than one budget, whatever \
         they allow.",
        budget.object.name,
        rival_names(budget),
        counted(pods, "pod") + if budget.is_cut() { ", and more" } else { "" },
    );
    let culprit = survey.find(budget.culprit()).unwrap_or(budget);
    Advice::new("can never allow an eviction: another budget has the same pods", message)
        .then(culprit.separation.get_or_init(|| step(state, culprit)).clone())
        .then(where_to_edit(state, culprit.object))
}

fn rival_names(budget: &Budget<'_>) -> String {
    if budget.rivals().count() > MOST_RIVALS {
        return format!("more than {MOST_RIVALS} other budgets");
    }
    some_of(budget.rivals().map(|index| &budget.namespace.budgets[index].0.name))
}

fn step(state: &State, culprit: &Budget<'_>) -> Step {
    let (object, rivals, rule) = (culprit.object, rival_names(culprit), culprit.pdb.rule);
    let name = &object.name;
    if culprit.selections().all(|selection| selection.is_shared() || selection.wanted == 0) {
        let is_deletable = object.is_stored() && object.controller().is_none();
        let text =
            format!("Keep one budget for these pods. Every pod of {name} is also under {rivals}, so {name} can go.");
        return Step::new(text)
            .run(kubectl(if is_deletable { "delete" } else { "describe" }, &object.reference()))
            .risk(format!("Its rule, {rule}, goes with it: carry that over first if it is the one that you want."));
    }
    let exclusions = exclusions(culprit);
    let with = exclusions.as_ref().map(|added| format!(" with {}", added.iter().format(","))).unwrap_or_default();
    Step::new(format!("Narrow the selector of {name}{with}, so that it leaves out the pods of {rivals}."))
        .run(exclusions.map_or_else(|| kubectl("edit", &object.reference()), |added| narrow(state, culprit, &added)))
        .risk(format!("Those pods then lose its rule, {rule}, and keep their own."))
}

/// For each rival, the negation of a label that it selects by and that none of the budget's own pods has.
fn exclusions(budget: &Budget<'_>) -> Option<Vec<Requirement>> {
    let exclusion = |rival: usize| {
        let mut requirements = budget.namespace.budgets[rival].1.selector.iter().flat_map(|selector| &selector.0);
        let Requirement { key, test } =
            requirements.find(|theirs| budget.own_selections().all(|own| !theirs.matches(own.group.labels)))?;
        let test = match test {
            Test::In(values) => Test::NotIn(values.clone()),
            Test::NotIn(values) => Test::In(values.clone()),
            Test::Exists => Test::DoesNotExist,
            Test::DoesNotExist => Test::Exists,
        };
        Some(Requirement { key: key.clone(), test })
    };
    budget.rivals().map(exclusion).collect::<Option<Vec<_>>>().filter(|all| all.len() <= MOST_RIVALS)
}
