//! The `pods` and `manages` sections of a profile: the pods that a resource makes, and what it does to others'.

use cel::Value;
use cel::objects::Key;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Section;
use super::expression::{Expression, Failure, Scope};
use super::values::{references, text};
use crate::model::Labels;
use crate::model::facts::{Managed, PodTemplate};

/// The pods that the resource will make, so that a budget can be judged from manifests alone.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PodsSection {
    /// A map, or a list of maps of which a later one wins.
    labels: Expression,
    count: Expression,
}

/// What the operator does to workloads that the object does not own. Each is a reference, or a list of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ManagesSection {
    /// It rewrites the resource requests of their pods.
    requests_of: Option<Expression>,
    /// It deploys them, and leaves their replicas as it finds them. A reference without a name is to all of its kind.
    except_replicas_of: Option<Expression>,
}

impl Section for PodsSection {
    type Facts = Box<PodTemplate>;

    fn facts(&self, _profile: &str, scope: &Scope<'_>) -> Result<Self::Facts, Failure> {
        let labels = scope.typed(Some(&self.labels), "a map of strings, or a list of them", labels)?;
        Ok(Box::new(PodTemplate { labels: labels.unwrap_or_default(), count: scope.integer(Some(&self.count))? }))
    }
}

fn labels(value: Value) -> Option<Labels> {
    let mut merged = std::collections::BTreeMap::new();
    for map in if let Value::List(maps) = &value { maps.as_slice() } else { std::slice::from_ref(&value) } {
        let Value::Map(entries) = map else { return None };
        for (key, value) in entries.map.iter() {
            let Key::String(key) = key else { return None };
            merged.insert(key.to_string(), text(value)?.to_owned());
        }
    }
    Some(merged.into_iter().collect())
}

impl Section for ManagesSection {
    type Facts = Box<Managed>;

    fn facts(&self, _profile: &str, scope: &Scope<'_>) -> Result<Self::Facts, Failure> {
        Ok(Box::new(Managed {
            requests_of: references(scope, self.requests_of.as_ref())?,
            except_replicas_of: references(scope, self.except_replicas_of.as_ref())?,
        }))
    }
}
