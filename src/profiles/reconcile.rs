//! The `reconcile` section of a profile.

use cel::Value;
use schemars::JsonSchema;
use serde::Deserialize;

use super::expression::{Expression, Failure, Scope};
use super::values::{field, references, text};
use crate::model::facts::Correction;
use crate::model::{Verdict, VerdictKind};

/// Corrects or replaces what the conventions make of the object's status.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "ReconcileSection")]
pub struct Section {
    /// Whether the object is fine, whatever its status says.
    ignore: Option<Expression>,
    /// The error that the operator reports: a string, a condition, or null.
    failed: Option<Expression>,
    /// Why it is not ready though the operator reports no error, in the same forms.
    not_ready: Option<Expression>,
    /// Whether the conventions are left out, so that only this section speaks.
    #[serde(default)]
    replace: bool,
    /// Whether the object is a one-off, such as a backup. By default the conventions decide.
    run: Option<Expression>,
    /// A list of references to objects that it does not own, and whose problems it repeats.
    mirrors: Option<Expression>,
}

impl super::Section for Section {
    type Facts = Box<Correction>;

    fn facts(&self, _profile: &str, scope: &Scope<'_>) -> Result<Self::Facts, Failure> {
        if !scope.has_status() || scope.holds(self.ignore.as_ref(), false)? {
            return Ok(Box::new(Correction { ignore: true, ..Correction::default() }));
        }
        let stated = |expression: &Option<Expression>, trouble| {
            scope.typed(expression.as_ref(), "a string or a condition", |value| verdict(trouble, &value))
        };
        let failed = stated(&self.failed, VerdictKind::Failed)?.flatten();
        Ok(Box::new(Correction {
            ignore: false,
            replaces: self.replace,
            verdict: if failed.is_some() { failed } else { stated(&self.not_ready, VerdictKind::NotReady)?.flatten() },
            is_run: self.run.as_ref().map(|run| scope.holds(Some(run), false)).transpose()?,
            mirrors: references(scope, self.mirrors.as_ref())?,
        }))
    }
}

/// The outer `None` is a value of the wrong type, and the inner one an empty string.
fn verdict(trouble: VerdictKind, value: &Value) -> Option<Option<Verdict>> {
    if !matches!(value, Value::Map(_)) {
        let message = text(value)?;
        return Some((!message.is_empty()).then(|| Verdict::new(trouble, "status", "", message, None)));
    }
    let signal = match (field(value, "type"), field(value, "status")) {
        ("", _) => "status".to_owned(),
        (name, "") => name.to_owned(),
        (name, status) => format!("{name}={status}"),
    };
    let since = field(value, "lastTransitionTime").parse().ok();
    Some(Some(Verdict::new(trouble, &signal, field(value, "reason"), field(value, "message"), since)))
}
