//! The `deletion` section of a profile.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::expression::{Expression, Failure, Scope};
use super::values::references;
use crate::model::facts::DeletionFacts;
use crate::model::{Kind, ObjectRef, Text};

/// What the object belongs to, and what its deletion involves.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "DeletionSection")]
pub struct Section {
    /// Links to parents that are not ownerReferences.
    #[serde(default)]
    parents: Vec<Parent>,
    /// A list of references to what must go, or be drained, before the object can.
    waits_for: Option<Expression>,
    /// Why the object is not deleted with its parent, such as "claimed by ci-42". Empty or null if it is.
    kept: Option<Expression>,
    /// The operator's own word on the teardown, which messages quote.
    status: Option<Expression>,
    /// Plain text: what is left behind if the object's finalizer is removed by hand.
    #[serde(default)]
    leaks: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Parent {
    /// The parent's API group, without a version.
    #[serde(default)]
    group: String,
    kind: String,
    /// Empty or null if the object has no such parent.
    name: Expression,
    /// By default, the object's own. It is ignored for a cluster-scoped parent.
    namespace: Option<Expression>,
}

impl super::Section for Section {
    type Facts = DeletionFacts;

    fn facts(&self, _profile: &str, scope: &Scope<'_>) -> Result<DeletionFacts, Failure> {
        let sentence = |expression: &Option<Expression>| {
            scope.string(expression.as_ref()).map(|text| Text::sentence(&text.unwrap_or_default()))
        };
        Ok(DeletionFacts {
            parents: self.parents.iter().map(|parent| parent.reference(scope)).flatten_ok().try_collect()?,
            waits_for: references(scope, self.waits_for.as_ref())?,
            kept: sentence(&self.kept)?,
            status: sentence(&self.status)?,
            leaks: Text::sentence(&self.leaks),
        })
    }
}

impl Parent {
    /// An empty namespace stands for the object's own.
    fn reference(&self, scope: &Scope<'_>) -> Result<Option<ObjectRef>, Failure> {
        let Some(name) = scope.string(Some(&self.name))?.filter(|name| !name.is_empty()) else { return Ok(None) };
        let namespace = scope.string(self.namespace.as_ref())?.unwrap_or_default();
        // These come from a free field, and become labels. No real name is long enough to be cut.
        let (namespace, name) = (Text::identifier(&namespace), Text::name(&name));
        Ok(Some(ObjectRef { namespace, kind: Kind::new(&self.group, &self.kind), name }))
    }
}
