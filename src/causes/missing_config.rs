//! A pod needs a ConfigMap, a Secret or a key that does not exist. Neither kind is read: the kubelet's words name it.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, quoted};
use crate::kinds::event::WarningReason;
use crate::kinds::pod::{ConfigKind, Mounted, Trouble};
use crate::kinds::{Builtin, Object};
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[Builtin::Event], recognise };

#[derive(Clone, Copy, Debug, PartialEq)]
struct Missing<'s> {
    kind: ConfigKind,
    name: &'s str,
    /// `None` if the whole object is missing.
    key: Option<&'s str>,
}

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let (missing, message, container) = match object.pod()?.trouble.as_deref()? {
        Trouble::Waiting { container, reason, message, .. } if reason == "CreateContainerConfigError" => {
            (absent_object(message).or_else(|| key_of_variable(message))?, message, Some(container))
        }
        // Volumes are mounted before the sandbox is made.
        Trouble::Creating { has_sandbox: None | Some(false), mounted } => {
            let message = &snapshot.state.warnings.latest(object, WarningReason::FailedMount)?.message;
            (absent_object(message).or_else(|| key_of_volume(message, mounted))?, message, None)
        }
        _ => return None,
    };
    let obstacle = Obstacle::new(Reason::Config, object, move |_| {
        let what = match container {
            Some(container) => format!("Container {container} of pod {} takes its environment from", object.name),
            None => format!("Pod {} mounts", object.name),
        };
        advice(missing, &what, &object.namespace).quote(object, message)
    });
    Some(obstacle.detail(missing.name).lasting())
}

fn advice(Missing { kind, name, key }: Missing<'_>, user: &str, namespace: &str) -> Advice {
    let (resource, namespace) = (kind.to_string().to_lowercase(), quoted(namespace));
    let (lack, step) = match key {
        None => (
            "does not exist".to_owned(),
            Step::new(format!("Create {kind} {name}, or correct its name in the pod template. See which there are."))
                .run(format!("kubectl get {resource}s -n {namespace}")),
        ),
        Some(key) => (
            format!("has no key {key}"),
            Step::new(format!("Add {key} to {kind} {name}, or correct the key in the pod template. See which it has."))
                .run(format!("kubectl describe {} -n {namespace}", quoted(&format!("{resource}/{name}")))),
        ),
    };
    let step = step.risk("If you delete the running pods, their replacements lack it too.");
    Advice::new(format!("{kind} {name} {lack}"), format!("{user} {kind} {name}, which {lack}.")).then(step)
}

/// Ends in `configmap "tuning" not found`. A projected volume gives a list of those.
fn absent_object(message: &str) -> Option<Missing<'_>> {
    let (before, name) = message.split_once("\" not found")?.0.rsplit_once(" \"")?;
    let kind = match before.rsplit([' ', '[']).next()? {
        "configmap" | "configmaps" => ConfigKind::ConfigMap,
        "secret" | "secrets" => ConfigKind::Secret,
        _ => return None,
    };
    Some(Missing { kind, name, key: None })
}

/// `couldn't find key dark in ConfigMap shop/palette`, from Kubernetes' pkg/kubelet/kubelet_pods.go.
fn key_of_variable(message: &str) -> Option<Missing<'_>> {
    let (key, holder) = message.split_once("find key ")?.1.split_once(" in ")?;
    let (kind, path) = holder.split_once(' ')?;
    Some(Missing { kind: kind.parse().ok()?, name: path.rsplit('/').next()?, key: Some(key) })
}

/// `... for volume "files" : configmap references non-existent config key: dark`. Only the spec says whose key it is.
fn key_of_volume<'s>(message: &'s str, mounted: &'s [Mounted]) -> Option<Missing<'s>> {
    let (volume, rest) = message.split_once("for volume \"")?.1.split_once('"')?;
    let key = rest.split_once("references non-existent ")?.1.split_once(" key: ")?.1;
    let Mounted { kind, name, .. } = mounted.iter().find(|mounted| mounted.volume == volume)?;
    Some(Missing { kind: *kind, name, key: Some(key) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_config_map_or_a_secret_is_taken_for_missing() {
        let projected =
            r#"MountVolume.SetUp failed for volume "all" : [secret "a" not found, configmap "b" not found]"#;
        assert_eq!(absent_object(projected), Some(Missing { kind: ConfigKind::Secret, name: "a", key: None }));
        assert_eq!(absent_object(r#"failed to fetch token: serviceaccounts "secret" not found"#), None);
    }
}
