//! The sums behind a budget's refusal, and the smallest edits that end it.

use itertools::Itertools;
use serde_json::{Value, json};

use super::budget::Budget;
use super::size::Size;
use crate::advice::{Step, counted, kubectl, patch};
use crate::kinds::Object;
use crate::kinds::pdb::{Amount, Rule};
use crate::model::{ObjectRef, Requirement, Test};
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
        Rule::MaxUnavailable(amount) if amount.of(size.scale) == 0 && size.healthy == 1 => {
            format!("{rule} does not let its only pod go")
        }
        Rule::MaxUnavailable(amount) if amount.of(size.scale) == 0 => format!("{rule} lets none of its {has} go"),
        Rule::MaxUnavailable(_) => {
            format!("{rule} needs {desired} of {} to stay ready, and it selects only {has}", size.scale)
        }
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

/// The step that gives the budget another rule. `lead` is what comes before "set", such as `Or`.
pub fn set_rule(lead: &str, state: &State, budget: &Budget<'_>, rule: Rule) -> Step {
    let value = |amount| match amount {
        Amount::Pods(pods) => json!(pods),
        Amount::Percent(_) => json!(amount.to_string()),
    };
    let (least, most) = match rule {
        Rule::MinAvailable(amount) => (value(amount), Value::Null),
        Rule::MaxUnavailable(amount) => (Value::Null, value(amount)),
        Rule::Neither => (Value::Null, Value::Null),
    };
    let text = if lead.is_empty() { format!("Set {rule}.") } else { format!("{lead} set {rule}.") };
    Step::new(text).run(change(state, budget.object, &json!({ "minAvailable": least, "maxUnavailable": most })))
}

/// The command that adds these requirements to the budget's selector, as [`change`] gives it.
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
    change(state, budget.object, &json!({ "selector": { "matchExpressions": expressions } }))
}

/// The command that patches a spec. For a manifest, and where an owner would undo that, the fields as a snippet.
pub fn change(state: &State, object: &Object, spec: &Value) -> String {
    if object.is_stored() && state.top_controller(object).is_none() {
        return patch(&object.reference(), spec);
    }
    let fields = spec.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    fields.map(|(key, value)| format!("{key}: {value}")).join("\n")
}

/// How to reach `pods` from `size`: through the autoscaler, if the budget's one workload has one.
pub fn grow(state: &State, budget: &Budget<'_>, size: Size, pods: u32) -> Step {
    let smallest = format!("{pods} is the smallest drainable size");
    let workload = budget.controllers().exactly_one().ok().filter(|only| only.wants.is_some() && size.is_exact);
    let Some((controller, workload)) = workload.and_then(|only| Some((only, only.object?))) else {
        return Step::new(format!("{smallest}: run at least {pods} pods under it."));
    };
    let (object, field, spec) = match controller.autoscaler {
        Some((autoscaler, _)) => {
            let most = autoscaler.hpa().map_or(0, |hpa| i64::from(hpa.max_replicas)).max(pods.into());
            (autoscaler, "minimum", json!({ "minReplicas": pods, "maxReplicas": most }))
        }
        None => (workload, "replicas", json!({ "replicas": pods })),
    };
    let command = object.kind.builtin().map(|_| change(state, object, &spec));
    let place = state.top_controller(object).unwrap_or_else(|| object.reference());
    Step::new(format!("{smallest}: raise the {field} of {place} to {pods}.")).run(command)
}

/// Where an edit to the budget lasts.
pub fn where_to_edit(state: &State, budget: &Object) -> Option<Step> {
    if budget.controller().is_none() && budget.is_stored() {
        Some(Step::new("Change its chart or manifest too, or the next deploy undoes that."))
    } else {
        Step::edit_the_owner(state, budget)
    }
}

/// A profile's own advice, with the command that shows what the operator says.
pub fn operators_step(text: &str, budget: &Budget<'_>) -> Step {
    let object = budget.object;
    let owner = object.controller().map(|owner| ObjectRef {
        kind: owner.kind.clone(),
        name: owner.name.clone(),
        ..object.reference()
    });
    Step::new(text).run(kubectl("describe", &owner.unwrap_or_else(|| object.reference())))
}
