//! The `replicas` section of a profile.

use std::time::Duration;

use cel::Value;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::expression::{Expression, Failure, Scope};
use super::values::{field, text};
use crate::model::facts::{self as row, Counts, OperatorError, ReplicaFacts};
use crate::model::{Kind, Text};

/// Each component is four series, and whoever may write the object decides how long its lists are.
const MOST_COMPONENTS: usize = 256;

/// How many replicas the resource asks for and has. It replaces what a scale subresource says.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "ReplicasSection")]
pub struct Section {
    /// The generation that the operator has acted on.
    observed_generation: Option<Expression>,
    /// Whether the operator has been told to stop the resource or to leave it alone. It then has no findings.
    paused: Option<Expression>,
    /// Why the operator is not applying the spec: a string, a condition, or null.
    error: Option<Expression>,
    /// What to do about `error`, in plain text.
    error_fix: Option<String>,
    /// The object in the same namespace whose `error` and `paused` count for this one too.
    error_from: Option<Reporter>,
    #[serde(default)]
    components: Vec<Component>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ReplicasErrorFrom")]
struct Reporter {
    #[serde(default)]
    group: String,
    kind: String,
    name: Expression,
}

/// A part of the resource that has a size of its own.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "ReplicasComponent")]
struct Component {
    /// The `component` label, in plain text. Leave it out where the resource is all one thing.
    #[serde(default)]
    name: String,
    /// A list. There is one component for each element, which is bound to `item`.
    each: Option<Expression>,
    /// The name as an expression, for use with `each`.
    name_from: Option<Expression>,
    /// Whether the component exists. By default it does.
    when: Option<Expression>,
    /// The size in the spec.
    desired: Expression,
    /// The path of that size, such as `spec.proxy.size`, which advice names and patches.
    field: Option<Expression>,
    /// The size that the operator says that it aims for.
    applied: Option<Expression>,
    current: Option<Expression>,
    ready: Option<Expression>,
    /// The name, or the names, of the owned workloads whose replicas add up to this component's.
    workloads: Option<Expression>,
    /// Whether more replicas than desired are normal.
    allow_surplus: Option<Expression>,
    /// How long a healthy replica may take to become ready, such as `1h`. The check's wait starts after it.
    #[serde(default, deserialize_with = "duration")]
    #[schemars(with = "Option<String>")]
    startup: Duration,
    /// Whether `startup` applies now. By default it does.
    startup_when: Option<Expression>,
    unsafe_size: Option<UnsafeSize>,
}

/// Sizes that the operator refuses.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ReplicasUnsafeSize")]
struct UnsafeSize {
    /// Whether it refuses this one, which is bound to `desired`.
    when: Expression,
    /// The sizes that it accepts, in plain text, such as `at least 2`.
    safe: String,
    /// The path of the field that lifts the limit.
    flag: Option<Expression>,
    /// What the refused size risks, as a sentence in plain text.
    risk: String,
}

impl super::Section for Section {
    type Facts = ReplicaFacts;

    fn facts(&self, _profile: &str, scope: &Scope<'_>) -> Result<ReplicaFacts, Failure> {
        let has_status = scope.has_status();
        let mut components = Vec::new();
        for component in &self.components {
            if component.each.is_none() {
                components.extend(component.row(scope, has_status)?);
            }
            for item in scope.list(component.each.as_ref())?.into_iter().flatten().take(MOST_COMPONENTS) {
                components.extend(component.row(&scope.with("item", item), has_status)?);
            }
        }
        let error = self.error.as_ref().filter(|_| has_status);
        let error = scope.typed(error, "a string or a condition", operator_error)?;
        let fix = self.error_fix.as_deref().unwrap_or_default();
        Ok(ReplicaFacts {
            observed_generation: scope.integer(self.observed_generation.as_ref().filter(|_| has_status))?,
            paused: scope.holds(self.paused.as_ref(), false)?,
            error: error
                .filter(|error| !error.message.is_empty() || !error.reason.is_empty())
                .map(|error| OperatorError { fix: fix.into(), ..error }),
            error_from: self.error_from.as_ref().map(|reporter| reporter.row(scope)).transpose()?.flatten(),
            // Two of one name would be one series twice, and Prometheus would refuse it.
            components: components.into_iter().unique_by(|component| component.name.clone()).collect(),
        })
    }
}

impl Reporter {
    fn row(&self, scope: &Scope<'_>) -> Result<Option<(Kind, Text)>, Failure> {
        Ok(scope.string(Some(&self.name))?.map(|name| (Kind::new(&self.group, &self.kind), Text::name(&name))))
    }
}

impl Component {
    fn row(&self, scope: &Scope<'_>, has_status: bool) -> Result<Option<row::Component>, Failure> {
        if !scope.holds(self.when.as_ref(), true)? {
            return Ok(None);
        }
        let count = |expression: Option<&Expression>| scope.typed(expression, "a count", count);
        let reported = |expression: &Option<Expression>| count(expression.as_ref().filter(|_| has_status));
        let counts = Counts {
            desired: count(Some(&self.desired))?,
            applied: reported(&self.applied)?,
            current: reported(&self.current)?,
            ready: reported(&self.ready)?,
            updated: None,
        };
        let limit = self.unsafe_size.as_ref().zip(counts.desired);
        Ok(Some(row::Component {
            name: Text::identifier(scope.string(self.name_from.as_ref())?.as_ref().unwrap_or(&self.name)),
            counts,
            field: Text::identifier(&scope.string(self.field.as_ref())?.unwrap_or_default()),
            workloads: scope.typed(self.workloads.as_ref(), "a name or a list of names", names)?.unwrap_or_default(),
            allows_surplus: scope.holds(self.allow_surplus.as_ref(), false)?,
            startup: if scope.holds(self.startup_when.as_ref(), true)? { self.startup } else { Duration::ZERO },
            unsafe_size: limit.map(|(limit, desired)| limit.row(scope, desired)).transpose()?.flatten(),
        }))
    }
}

impl UnsafeSize {
    fn row(&self, scope: &Scope<'_>, desired: i32) -> Result<Option<row::UnsafeSize>, Failure> {
        let scope = scope.with("desired", Value::Int(desired.into()));
        if !scope.holds(Some(&self.when), false)? {
            return Ok(None);
        }
        let flag = Text::identifier(&scope.string(self.flag.as_ref())?.unwrap_or_default());
        Ok(Some(row::UnsafeSize { safe: self.safe.as_str().into(), flag, risk: self.risk.as_str().into() }))
    }
}

fn count(value: Value) -> Option<i32> {
    if let Value::Int(number @ 0..) = value { number.try_into().ok() } else { None }
}

fn names(value: Value) -> Option<Box<[Text]>> {
    let items = if let Value::List(items) = &value { items.as_slice() } else { std::slice::from_ref(&value) };
    items.iter().take(MOST_COMPONENTS).map(|item| text(item).map(Text::name)).collect()
}

fn operator_error(value: Value) -> Option<OperatorError> {
    if !matches!(value, Value::Map(_)) {
        return Some(OperatorError { message: Text::sentence(text(&value)?), ..OperatorError::default() });
    }
    let field = |name| field(&value, name);
    Some(OperatorError {
        reason: Text::identifier(field("reason")),
        message: Text::sentence(field("message")),
        since: field("lastTransitionTime").parse().ok(),
        fix: Text::EMPTY,
    })
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    humantime::parse_duration(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}
