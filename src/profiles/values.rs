//! Reads the values of expressions that several sections take.

use std::sync::Arc;

use cel::Value;
use cel::objects::Key;

use super::expression::{Expression, Failure, Scope};
use crate::model::{Kind, ObjectRef, Text, split_api_version};

/// Whoever may write the object decides how long its lists are.
const MOST_REFERENCES: usize = 64;

pub fn text(value: &Value) -> Option<&str> {
    if let Value::String(text) = value { Some(text) } else { None }
}

/// Empty unless `value` is a map with a string at that key.
pub fn field<'v>(value: &'v Value, key: &str) -> &'v str {
    let Value::Map(fields) = value else { return "" };
    fields.map.get(&Key::String(Arc::new(key.into()))).and_then(text).unwrap_or_default()
}

/// A reference, or a list of them, each in any of the forms that APIs have for one. An empty namespace stands for the
/// object's own. One without a kind is left out.
pub fn references(scope: &Scope<'_>, expression: Option<&Expression>) -> Result<Box<[ObjectRef]>, Failure> {
    let all = scope.typed(expression, "a reference or a list of references", |value| {
        let items = if let Value::List(items) = &value { items.as_slice() } else { std::slice::from_ref(&value) };
        let are_maps = items.iter().all(|item| matches!(item, Value::Map(_)));
        are_maps.then(|| items.iter().take(MOST_REFERENCES).filter_map(reference).collect())
    })?;
    Ok(all.unwrap_or_default())
}

fn reference(value: &Value) -> Option<ObjectRef> {
    let groups = [field(value, "group"), field(value, "apiGroup"), split_api_version(field(value, "apiVersion")).0];
    let group = groups.into_iter().find(|group| !group.is_empty()).unwrap_or_default();
    // These come from free fields, and may become labels. No real name is long enough to be cut.
    let kind = Some(Text::identifier(field(value, "kind"))).filter(|kind| !kind.is_empty())?;
    Some(ObjectRef {
        namespace: Text::identifier(field(value, "namespace")),
        kind: Kind::new(&Text::sentence(group), &kind),
        name: Text::sentence(field(value, "name")),
    })
}
