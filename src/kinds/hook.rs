//! Hooks of Helm and Argo CD, which are rendered with a release and are not part of it.

use super::meta::{Bare, Meta};
use super::{Builtin, Payload};
use crate::model::Kind;

/// Whether a manifest is a hook that does not stay: it runs to an end, only for a test or a removal, or is deleted once
/// it has succeeded. Any other is only applied earlier or later than the rest, as a budget or a CRD may be.
pub fn is_transient_hook(kind: &Kind, json: &[u8]) -> bool {
    memchr::memmem::find(json, b"hook").is_some()
        && Payload::Json(json).parse::<Bare>().is_ok_and(|Bare { metadata }| {
            let runs_to_an_end = kind.is(Builtin::Pod) || kind.is(Builtin::Job);
            TOOLS.iter().any(|tool| tool.does_not_keep(&metadata, runs_to_an_end))
        })
}

struct HookAnnotations {
    events: &'static str,
    /// The events that are part of installing or upgrading.
    deploying: &'static [&'static str],
    delete_policy: &'static str,
    after_success: &'static str,
}

const TOOLS: [HookAnnotations; 2] = [
    HookAnnotations {
        events: "helm.sh/hook",
        deploying: &["pre-install", "post-install", "pre-upgrade", "post-upgrade", "crd-install"],
        delete_policy: "helm.sh/hook-delete-policy",
        after_success: "hook-succeeded",
    },
    HookAnnotations {
        events: "argocd.argoproj.io/hook",
        deploying: &["PreSync", "Sync", "PostSync"],
        delete_policy: "argocd.argoproj.io/hook-delete-policy",
        after_success: "HookSucceeded",
    },
];

impl HookAnnotations {
    fn does_not_keep(&self, meta: &Meta, runs_to_an_end: bool) -> bool {
        let lists = |key: &str, word: &str| {
            meta.annotation(key).is_some_and(|list| list.split(',').any(|item| item.trim().eq_ignore_ascii_case(word)))
        };
        let is_hook = meta.annotation(self.events).is_some_and(|events| !events.trim().is_empty());
        let is_deployed = self.deploying.iter().any(|event| lists(self.events, event));
        is_hook && (runs_to_an_end || !is_deployed || lists(self.delete_policy, self.after_success))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_hook_that_does_not_stay_is_left_out() {
        let (helm, argo) = ("helm.sh/hook", "argocd.argoproj.io/hook");
        for (kind, key, events, policy, is_transient) in [
            (Builtin::Pod, helm, "test", "", true),
            (Builtin::Job, helm, "pre-install,pre-upgrade", "", true),
            (Builtin::Job, argo, "PreSync", "", true),
            (Builtin::Deployment, helm, "test-success", "", true),
            (Builtin::Deployment, argo, "Skip", "", true),
            (Builtin::Deployment, helm, "pre-install", "before-hook-creation, hook-succeeded", true),
            (Builtin::Deployment, argo, "PostSync", "HookSucceeded", true),
            (Builtin::Pdb, helm, "test, post-install", "before-hook-creation", false),
            (Builtin::Pdb, argo, "Sync", "", false),
            (Builtin::Pod, helm, "", "", false),
            (Builtin::Pod, "example.test/hook", "test", "", false),
        ] {
            let object =
                json!({ "metadata": { "annotations": { key: events, format!("{key}-delete-policy"): policy } } });
            assert_eq!(
                is_transient_hook(kind.kind(), object.to_string().as_bytes()),
                is_transient,
                "{kind:?} {object}"
            );
        }
    }
}
