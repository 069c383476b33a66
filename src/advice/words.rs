//! Commands and phrases that advice shares.

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;

use crate::model::{ObjectRef, printable};

/// One word of a shell command, safe to paste whatever it holds.
pub fn quoted(word: &str) -> String {
    let word = printable(word);
    shlex::try_quote(&word).map(Cow::into_owned).unwrap_or_default()
}

/// An object as kubectl and `kubegap why` take it: `deployment/web -n shop`.
pub fn arguments(object: &ObjectRef) -> String {
    let named = quoted(&format!("{}/{}", object.kind.to_string().to_lowercase(), object.name));
    if object.namespace.is_empty() { named } else { format!("{named} -n {}", quoted(&object.namespace)) }
}

/// `kubectl describe deployment/web -n shop`.
pub fn kubectl(verb: &str, object: &ObjectRef) -> String {
    format!("kubectl {verb} {}", arguments(object))
}

/// The command that merges `spec` into the object's.
pub fn patch(object: &ObjectRef, spec: &serde_json::Value) -> String {
    let body = serde_json::json!({ "spec": spec }).to_string();
    // Single quotes keep JSON readable.
    let body = if body.contains('\'') { quoted(&body) } else { format!("'{}'", printable(&body)) };
    format!("{} --type=merge -p {body}", kubectl("patch", object))
}

/// `1 pod`, `3 pods`.
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}

/// `a, b, c and 7 more`: a message stays short however many there are.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(3).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Kind;

    #[test]
    fn a_suggested_command_keeps_a_name_as_one_word() {
        let object =
            ObjectRef { namespace: "shop".into(), kind: Kind::new("a.test", "Widget"), name: "x'; $(id) \"".into() };
        let words = shlex::split(&kubectl("get", &object)).unwrap();
        assert_eq!(words, ["kubectl", "get", "widget.a.test/x'; $(id) \"", "-n", "shop"]);
    }
}
