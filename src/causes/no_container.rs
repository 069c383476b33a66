//! A pod has a node, and the kubelet has not got as far as running one of its containers. No other cause says why.

use super::pod_words::describe;
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl, some_of};
use crate::kinds::event::WarningReason;
use crate::kinds::pod::{Mounted, Trouble};
use crate::kinds::{Builtin, Object};
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[Builtin::Event], recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    match object.pod()?.trouble.as_deref()? {
        Trouble::Waiting { container, reason, message, .. } => {
            let is_config = reason == "CreateContainerConfigError";
            let obstacle =
                Obstacle::new(if is_config { Reason::Config } else { Reason::NotReady }, object, move |_| {
                    let what = format!("The kubelet cannot create container {container} of pod {}.", object.name);
                    let step = Step::new("Correct what the kubelet names, in the pod template or on the node.");
                    Advice::new(format!("container {container} cannot be created"), what)
                        .quote(object, message)
                        .then(step.run(describe(object)))
                });
            Some(obstacle.detail(reason))
        }
        Trouble::Creating { has_sandbox, mounted } => Some(Obstacle::new(Reason::NotReady, object, move |snapshot| {
            creating(object, *has_sandbox, mounted, snapshot)
        })),
        _ => None,
    }
}

fn creating(pod: &Object, has_sandbox: Option<bool>, mounted: &[Mounted], snapshot: &Snapshot<'_>) -> Advice {
    let warning = |reason| snapshot.state.warnings.latest(pod, reason).filter(|_| has_sandbox != Some(true));
    let node = pod.pod().map_or("", |pod| &pod.node);
    if let Some(failure) = warning(WarningReason::FailedCreatePodSandBox) {
        let step = Step::new("Check the node's network plugin, its free addresses and its container runtime.");
        return Advice::new(
            "its sandbox cannot be made",
            format!("Node {node} cannot make a sandbox for pod {}.", pod.name),
        )
        .quote(pod, &failure.message)
        .then(step.run(kubectl("describe", &Builtin::Node.named("", node))));
    }
    let needs = some_of(mounted.iter().map(|mounted| format!("{} {}", mounted.kind, mounted.name)));
    let stage = match has_sandbox {
        Some(true) => "Its sandbox is ready, so the kubelet is pulling an image or starting a container.".to_owned(),
        _ if mounted.is_empty() => "It waits for its volumes, its network or its image.".to_owned(),
        _ => format!("It waits for its volumes, its network or its image, and cannot start without {needs}."),
    };
    Advice::new("its containers are not created", format!("Pod {} has no container yet.", pod.name))
        .and(stage)
        .quote(pod, warning(WarningReason::FailedMount).map_or("", |failure| &failure.message))
        .then(Step::new("See what the kubelet is at, in the pod's events.").run(describe(pod)))
}
