//! The `scaling` section of a profile.

use cel::Value;
use cel::objects::Key;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::expression::{Expression, Failure, Scope};
use super::{Profile, SHIPPED, shipped};
use crate::model::facts::{Copied, Fingerprint, Generated, ScalingFacts};
use crate::model::{Kind, Text};

/// How the object's operator takes part in autoscaling.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "ScalingSection")]
pub struct Section {
    /// The object's own replicas field, unknown where it is not set. For manifests that come without their CRD.
    replicas: Option<Expression>,
    /// The object in the same namespace whose replicas the operator writes.
    target: Option<Target>,
    /// The field managers that the operator writes as.
    #[serde(default)]
    managers: Vec<String>,
    /// A list of the counts to which the operator may move the target, and from which it may wake it.
    parks_at: Option<Expression>,
    /// Whether the operator alone decides the target's count, so that none of its writes is an override.
    in_charge: Option<Expression>,
    /// The HPA that the operator keeps for this object.
    autoscaler: Option<Autoscaler>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "ScalingTarget")]
struct Target {
    /// By default `apps/v1`.
    api_version: Option<Expression>,
    /// By default `Deployment`.
    kind: Option<Expression>,
    /// There is no target while this is unknown.
    name: Expression,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "ScalingAutoscaler")]
struct Autoscaler {
    /// Whether the HPA should exist. By default it should.
    when: Option<Expression>,
    name: Expression,
    min_replicas: Option<Expression>,
    max_replicas: Option<Expression>,
    labels: Option<Mirror>,
    annotations: Option<Mirror>,
    /// What the operator says is wrong, to quote when the HPA is missing.
    error: Option<Expression>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ScalingMirror")]
struct Mirror {
    /// The map that the operator copies to the HPA.
    from: Expression,
    /// A list of the keys that are not compared. One that ends in `*` is a prefix.
    except: Option<Expression>,
}

impl super::Section for Section {
    type Facts = ScalingFacts;

    fn facts(&self, _profile: &str, scope: &Scope<'_>) -> Result<ScalingFacts, Failure> {
        let count = |value: &Value| if let Value::Int(count) = value { i32::try_from(*count).ok() } else { None };
        Ok(ScalingFacts {
            replicas: scope.integer(self.replicas.as_ref())?,
            target: self.target.as_ref().map_or(Ok(None), |target| target.read(scope))?,
            managers: self.managers.iter().map(|manager| Text::identifier(manager)).collect(),
            parks_at: list_of(scope, self.parks_at.as_ref(), "a list of whole numbers", count)?,
            in_charge: scope.holds(self.in_charge.as_ref(), false)?,
            autoscaler: self.autoscaler.as_ref().map_or(Ok(None), |autoscaler| autoscaler.read(scope))?.map(Box::new),
        })
    }
}

impl Target {
    fn read(&self, scope: &Scope<'_>) -> Result<Option<(Kind, Text)>, Failure> {
        let Some(name) = word(scope, Some(&self.name))? else { return Ok(None) };
        let (api_version, kind) = (word(scope, self.api_version.as_ref())?, word(scope, self.kind.as_ref())?);
        let (api_version, kind) = (api_version.as_deref(), kind.as_deref());
        Ok(Some((
            Kind::from_api_version(api_version.unwrap_or("apps/v1"), kind.unwrap_or("Deployment")),
            Text::name(&name),
        )))
    }
}

impl Autoscaler {
    fn read(&self, scope: &Scope<'_>) -> Result<Option<Generated>, Failure> {
        if !scope.holds(self.when.as_ref(), true)? {
            return Ok(None);
        }
        let Some(name) = word(scope, Some(&self.name))? else { return Ok(None) };
        Ok(Some(Generated {
            name: Text::name(&name),
            min_replicas: scope.integer(self.min_replicas.as_ref())?,
            max_replicas: scope.integer(self.max_replicas.as_ref())?,
            labels: self.labels.as_ref().map(|mirror| mirror.read(scope)).transpose()?,
            annotations: self.annotations.as_ref().map(|mirror| mirror.read(scope)).transpose()?,
            error: Text::sentence(&scope.string(self.error.as_ref())?.unwrap_or_default()),
        }))
    }
}

impl Mirror {
    fn read(&self, scope: &Scope<'_>) -> Result<Copied, Failure> {
        let fingerprint = |entry: (&Key, &Value)| match entry {
            (Key::String(key), Value::String(value)) => Some(Fingerprint::new(key, value)),
            _ => None,
        };
        let entries = scope.typed(Some(&self.from), "a map of strings", |value| match value {
            Value::Map(entries) => entries.map.iter().map(fingerprint).collect::<Option<Vec<_>>>(),
            _ => None,
        })?;
        let key = |value: &Value| if let Value::String(key) = value { Some(key.as_str().into()) } else { None };
        Ok(Copied {
            entries: entries.into_iter().flatten().sorted_unstable().collect(),
            ignored: list_of(scope, self.except.as_ref(), "a list of strings", key)?,
        })
    }
}

/// Go does not tell an empty string from a missing one, and so neither do operators.
fn word(scope: &Scope<'_>, expression: Option<&Expression>) -> Result<Option<String>, Failure> {
    Ok(scope.string(expression)?.filter(|word| !word.is_empty()))
}

/// Each key of an object is tried against each item, and a tenant may write both.
const MOST_ITEMS: usize = 128;

fn list_of<T>(
    scope: &Scope<'_>,
    expression: Option<&Expression>,
    expected: &str,
    item: impl Fn(&Value) -> Option<T>,
) -> Result<Box<[T]>, Failure> {
    let items = scope.typed(expression, expected, |value| match value {
        Value::List(items) => items.iter().take(MOST_ITEMS).map(item).collect::<Option<Box<[T]>>>(),
        _ => None,
    })?;
    Ok(items.unwrap_or_default())
}

/// A kind whose operator scales other objects. It is known without seeing one, which matters when none can be seen.
pub struct DelegateKind {
    pub kind: Kind,
    pub managers: Vec<String>,
}

/// Reads the shipped profiles without compiling them.
pub fn delegate_kinds(configured: &[Profile]) -> Vec<DelegateKind> {
    #[derive(Deserialize)]
    struct Outline {
        name: String,
        resources: Vec<Subject>,
    }

    #[derive(Deserialize)]
    struct Subject {
        #[serde(default)]
        group: String,
        kind: String,
        scaling: Option<Writers>,
    }

    #[derive(Deserialize)]
    struct Writers {
        #[serde(default)]
        managers: Vec<String>,
    }

    let own = configured.iter().flat_map(|profile| &profile.resources).filter_map(|rule| {
        let managers = rule.scaling.as_ref()?.managers.clone();
        Some(DelegateKind { kind: Kind::new(&rule.group, &rule.kind), managers })
    });
    let outlines = SHIPPED.iter().map(|source| shipped::<Outline>(source));
    let kept = outlines.filter(|outline| configured.iter().all(|profile| profile.name != outline.name));
    let others = kept.flat_map(|outline| outline.resources).filter_map(|subject| {
        Some(DelegateKind { kind: Kind::new(&subject.group, &subject.kind), managers: subject.scaling?.managers })
    });
    own.chain(others).collect()
}
