//! The sums behind a budget's refusal, and the smallest edits that end it.

use itertools::Itertools;
use serde_json::{Value, json};

use super::budget::Budget;
use super::size::Size;
use crate::checks::advice::{arguments, counted, edit_the_owner, quoted};
use crate::kinds::Object;
use crate::kinds::pdb::{Amount, Rule};
use crate::model::{Requirement, Test};
use crate::state::State;

/// `minAvailable: 80% of 4 rounds up to 4`, and what that leaves.
pub fn sum(rule: Rule, size: Size) -> String {
    let desired = rule.counts(size.healthy, size.scale).desired;
    let has = counted(size.healthy, "pod");
    match rule {
        Rule::MinAvailable(Amount::Percent(percent)) => {
            let is_whole = (u64::from(percent) * u64::from(size.scale)).is_multiple_of(100);
            let gives = if is_whole { "is" } else { "rounds up to" };
            format!("{rule} of {} {gives} {desired}, and it has {has}", size.scale)
        }
        Rule::MaxUnavailable(_) => format!("{rule} of {} leaves {desired} to stay ready, and it has {has}", size.scale),
        _ => format!("{rule} needs {desired} to stay ready, and it has {has}"),
    }
}

/// The tightest whole `minAvailable` that lets one pod go. It works whatever owns the pods.
pub fn all_but_one(pods: u32) -> Rule {
    Rule::MinAvailable(Amount::Pods(pods.saturating_sub(1)))
}

pub const ONE_AT_A_TIME: Rule = Rule::MaxUnavailable(Amount::Pods(1));

/// What it costs to let one of that many pods go.
pub fn risk(pods: u32) -> String {
    match pods {
        0 | 1 => "Each drain then stops its only pod until the replacement is ready.".into(),
        _ => format!("A drain then leaves {} of {pods} ready until the replacement starts.", pods - 1),
    }
}

/// How to give the budget another rule, as a clause to follow "Set".
pub fn set_rule(state: &State, budget: &Budget<'_>, rule: Rule) -> String {
    let value = |amount| match amount {
        Amount::Pods(pods) => json!(pods),
        Amount::Percent(_) => json!(amount.to_string()),
    };
    let (least, most) = match rule {
        Rule::MinAvailable(amount) => (value(amount), Value::Null),
        Rule::MaxUnavailable(amount) => (Value::Null, value(amount)),
        Rule::Neither => (Value::Null, Value::Null),
    };
    format!("{rule}{}", patch(state, budget.object, &json!({ "minAvailable": least, "maxUnavailable": most })))
}

/// The command that adds these requirements to the budget's selector, as [`patch`] gives it.
pub fn narrow(state: &State, budget: &Budget<'_>, added: &[Requirement]) -> String {
    let expression = |Requirement { key, test }: &Requirement| match test {
        Test::In(values) => json!({ "key": key, "operator": "In", "values": values }),
        Test::NotIn(values) => json!({ "key": key, "operator": "NotIn", "values": values }),
        Test::Exists => json!({ "key": key, "operator": "Exists" }),
        Test::DoesNotExist => json!({ "key": key, "operator": "DoesNotExist" }),
    };
    // A merge patch replaces the list, and a row does not say which requirements stood in it, so all are restated.
    let kept = budget.pdb.selector.iter().flat_map(|selector| &selector.0);
    let expressions: Value = kept.chain(added).map(expression).collect();
    patch(state, budget.object, &json!({ "selector": { "matchExpressions": expressions } }))
}

/// The command that patches a spec, in brackets. Empty for a manifest, and where an owner would undo it.
pub fn patch(state: &State, object: &Object, spec: &Value) -> String {
    if !object.is_stored() || state.top_controller(object).is_some() {
        return String::new();
    }
    let body = json!({ "spec": spec }).to_string();
    // Single quotes keep JSON readable, and label keys and values cannot hold one.
    let body = if body.contains('\'') { quoted(&body) } else { format!("'{body}'") };
    format!(" (`kubectl patch {} --type=merge -p {body}`)", arguments(&object.reference()))
}

/// How to reach `pods` from `size`, as a clause: through the autoscaler, if the budget's one workload has one.
pub fn grow(state: &State, budget: &Budget<'_>, size: Size, pods: u32) -> String {
    let workload = budget.controllers().exactly_one().ok().filter(|only| only.wants.is_some() && size.is_exact);
    let Some((controller, workload)) = workload.and_then(|only| Some((only, only.object?))) else {
        return format!("run at least {pods} pods under it");
    };
    let (object, field, spec) = match controller.autoscaler {
        Some((autoscaler, _)) => {
            let most = autoscaler.hpa().map_or(0, |hpa| i64::from(hpa.max_replicas)).max(pods.into());
            (autoscaler, "minimum", json!({ "minReplicas": pods, "maxReplicas": most }))
        }
        None => (workload, "replicas", json!({ "replicas": pods })),
    };
    let command = if object.kind.builtin().is_some() { patch(state, object, &spec) } else { String::new() };
    let place = state.top_controller(object).unwrap_or_else(|| object.reference());
    format!("raise the {field} of {place} to {pods}{command}")
}

/// Where an edit to the budget lasts, as a sentence with a space before it.
pub fn where_to_edit(state: &State, budget: &Object) -> String {
    if budget.controller().is_none() && budget.is_stored() {
        " Change its chart or manifest too, or the next deploy undoes that.".into()
    } else {
        edit_the_owner(state, budget)
    }
}
