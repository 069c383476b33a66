//! The `budget` section of a profile.

use cel::Value;
use schemars::JsonSchema;
use serde::Deserialize;

use super::expression::{Expression, Failure, Scope};
use crate::model::Text;
use crate::model::facts::BudgetFacts;

/// What an operator intends with a PodDisruptionBudget. It stands in a rule for the budget, or for the budget's owner.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "BudgetSection")]
pub struct Section {
    /// The operator refuses evictions with this budget on purpose. False on its owner withdraws that.
    by_design: Option<Expression>,
    /// The operator moves the pod or lifts the budget by itself when a drain begins. Either rule may say so.
    yields_to_drain: Option<Expression>,
    /// The budget may rightly select no pod. By default, the same as `byDesign`.
    may_be_empty: Option<Expression>,
    /// On an owner, the RFC 3339 time at which `byDesign` became false. Null is unknown.
    since: Option<Expression>,
    /// Plain text: what to do when a drain waits on the budget or, on an owner, when `byDesign` is false.
    #[serde(default)]
    fix: String,
}

impl super::Section for Section {
    type Facts = BudgetFacts;

    fn facts(&self, profile: &str, scope: &Scope<'_>) -> Result<BudgetFacts, Failure> {
        let by_design = scope.holds(self.by_design.as_ref(), false)?;
        let time = |value| if let Value::String(text) = value { text.parse().ok() } else { None };
        Ok(BudgetFacts {
            profile: Text::identifier(profile),
            by_design,
            yields_to_drain: scope.holds(self.yields_to_drain.as_ref(), false)?,
            may_be_empty: scope.holds(self.may_be_empty.as_ref(), by_design)?,
            since: scope.typed(self.since.as_ref(), "an RFC 3339 time", time)?,
            fix: Text::sentence(self.fix.trim()),
        })
    }
}
