//! The words for what holds a deletion, and the steps that release it, safest first.

use itertools::Itertools;

use super::holds::{CLAIM_PROTECTION, CRD_CLEANUP, FOREGROUND, Hold, Pending, VOLUME_PROTECTION};
use super::{finalizers, words};
use crate::advice::{Advice, Step, arguments, kubectl, quoted, some_of};
use crate::kinds::Object;

/// `cause` is what the object itself, or a webhook, shows to be behind it.
pub fn advice(held: &Pending<'_>, cause: Option<Advice>) -> Advice {
    let what = format!("Its deletion has been due since {}, and {}.", held.deletion.due, subject_and(held));
    let advice = Advice::new("is stuck in deletion", what).and(words::status(held.object));
    let complaints = words::complaints(held.object).into_iter().filter(|_| held.waits_for.is_empty());
    let advice = complaints.fold(advice, |advice, complaint| advice.quote(held.object, &complaint.message));
    let apis =
        held.waits_for.iter().filter_map(|api| Some((api, api.api_service()?.conditions.when("Available", false)?)));
    let advice = apis.take(3).fold(advice, |advice, (api, condition)| advice.quote_condition(api, condition));
    match (cause, held.hold) {
        (None, _) => advice.because(Advice::new(headline(held), "").then(steps(held))),
        (Some(cause), Hold::Finalizer(finalizer)) => {
            advice.because(cause).then(finalizers::last_resort(held, finalizer))
        }
        (Some(cause), _) => advice.because(cause),
    }
}

/// The clause, with a subject unless it brings its own.
pub fn subject_and(held: &Pending<'_>) -> String {
    if matches!(held.hold, Hold::LostNode | Hold::Kubelet) { clause(held) } else { format!("it {}", clause(held)) }
}

fn headline(held: &Pending<'_>) -> String {
    match held.hold {
        Hold::Finalizer(_) | Hold::SpecFinalizer(_) => format!("finalizer {} holds it", detail(held)),
        Hold::Nothing => "nothing holds it".into(),
        Hold::LostNode => format!("node {} is down", node(held)),
        Hold::Kubelet => format!("node {} has not stopped it", node(held)),
        Hold::Api => "an API does not answer".into(),
        _ if held.waits_for.is_empty() => "it waits for objects that kubegap does not read".into(),
        _ => format!("it waits for {}", words::how_many(&held.waits_for)),
    }
}

pub fn detail<'s>(held: &Pending<'s>) -> &'s str {
    match held.hold {
        Hold::Finalizer(finalizer) => &finalizer.name,
        Hold::SpecFinalizer(name) => name,
        Hold::Api => held.waits_for.first().map_or("", |api| &api.name),
        Hold::LostNode | Hold::Kubelet => node(held),
        Hold::Content if held.waits_for.is_empty() => unseen_finalizer(held.object).unwrap_or_default(),
        _ => "",
    }
}

fn node<'s>(held: &Pending<'s>) -> &'s str {
    held.object.pod().map_or("", |pod| &pod.node)
}

/// From `Some content in the namespace has finalizers remaining: example.com/hold in 2 resource instances`.
fn unseen_finalizer(object: &Object) -> Option<&str> {
    let remaining = object.as_namespace()?.conditions.when("NamespaceFinalizersRemaining", true)?;
    Some(remaining.message.split_once(": ")?.1.split_once(" in ")?.0)
}

/// What holds it, as a clause with the object as its subject.
fn clause(held: &Pending<'_>) -> String {
    let objects = || {
        // A claimed child among many is the one that will not go by itself.
        let staying_first = held.waits_for.iter().sorted_by_key(|object| object.deletion().is_some()).take(3);
        let shown = staying_first.map(|object| words::remarked(object)).join(", ");
        let more = held.waits_for.len().checked_sub(3).filter(|more| *more > 0);
        shown + &more.map(|more| format!(" and {more} more")).unwrap_or_default()
    };
    let count = words::how_many(&held.waits_for);
    match (held.hold, held.waits_for.is_empty()) {
        (Hold::Finalizer(finalizer), _) => {
            let others =
                held.deletion.finalizers.iter().map(|other| &other.name).filter(|name| **name != finalizer.name);
            let others = Some(some_of(others)).filter(|others| !others.is_empty());
            let also = others.map(|others| format!(", and also by {others}")).unwrap_or_default();
            format!("is held by {}{also}", finalizers::named(finalizer))
        }
        (Hold::SpecFinalizer(name), _) => format!("is held by {name} in its spec.finalizers"),
        (Hold::Nothing, _) => "has no finalizer left".into(),
        (Hold::LostNode, _) => format!("its node {} is down or gone, so nothing confirms that it stopped", node(held)),
        (Hold::Kubelet, _) => format!("the kubelet of {} has not confirmed that it stopped", node(held)),
        (Hold::Api, true) => "cannot be emptied while an API does not answer".into(),
        (Hold::Api, false) => {
            let dead =
                |api: &&Object| format!("{} is {}", api.reference(), words::unavailability(api).unwrap_or_default());
            format!("cannot be emptied while {}", some_of(held.waits_for.iter().map(dead)))
        }
        (Hold::Children, true) => "waits for dependents, of which kubegap sees none in the kinds that it reads".into(),
        (_, true) => "waits for its content, of which kubegap sees none in the kinds that it reads".into(),
        (Hold::Children, false) if held.in_cycle => format!("waits for {count} in a cycle of owners: {}", objects()),
        (Hold::Children | Hold::Predecessors | Hold::Instances, false) => format!("waits for {count}: {}", objects()),
        (Hold::Mounts, false) => format!("is still mounted by {count}: {}", objects()),
        (Hold::Claim, false) => format!("is still bound to {}", objects()),
        (Hold::Content, false) => format!("still holds {count}: {}", objects()),
    }
}

const KEEP_FINALIZERS: &str = "Clearing the namespace's own finalizers leaks what is in it into etcd, with whatever \
                               that stands for, and it comes back if the name is used again.";

pub fn steps(held: &Pending<'_>) -> Vec<Step> {
    let object = held.object.reference();
    let first = held.waits_for.first().map_or_else(|| object.clone(), |first| first.reference());
    let removing = |finalizer: &str| format!("Removing {finalizer} {}.", finalizers::risk(held, finalizer));
    let trace = || format!("kubegap why {}", arguments(if held.root == object { &first } else { &held.root }));
    match held.hold {
        Hold::Finalizer(finalizer) => {
            vec![finalizers::find_the_controller(held, finalizer), finalizers::last_resort(held, finalizer)]
        }
        Hold::SpecFinalizer(name) => vec![
            Step::new(format!("First restore the controller behind {name}, and let it finish."))
                .run(kubectl("describe", &object))
                .risk(format!(
                    "Removing it, through the namespace's finalize subresource, {}.",
                    finalizers::risk(held, name)
                )),
        ],
        Hold::Nothing => vec![
            Step::new(
                "The last step of its deletion was interrupted or refused. Ask again, which risks nothing new and \
                 shows any refusal.",
            )
            .run(kubectl("delete", &object)),
        ],
        Hold::Children if held.in_cycle => vec![
            Step::new("Break the cycle by removing one of its ownerReferences.")
                .run(kubectl("edit", &object))
                .risk("Every object in it is then deleted."),
        ],
        Hold::Children if held.waits_for.is_empty() => vec![
            Step::new(
                "Look for an object whose ownerReference blocks it, among the kinds that kubegap does not read, and \
                 see that kube-controller-manager is running.",
            )
            .run(kubectl("describe", &object))
            .risk(removing(FOREGROUND)),
        ],
        Hold::Children | Hold::Predecessors => {
            let is_kept = |child: &&Object| child.facts().deletion.known().is_some_and(|facts| !facts.kept.is_empty());
            let kept = held.waits_for.iter().copied().find(|child| child.deletion().is_none() && is_kept(child));
            let kept = kept.map(|child| {
                Step::new(format!("{} may be in use, and stays until its user releases it.", words::remarked(child)))
            });
            let own = held.deletion.finalizers.first().map_or("", |finalizer| &finalizer.name);
            let risk = format!("Removing its own finalizer {}.", finalizers::risk(held, own));
            [Step::new("Start with what it waits for.").run(trace())]
                .into_iter()
                .chain(kept)
                .chain(Step::new("It goes once that has.").risk(risk))
                .collect()
        }
        Hold::Mounts => {
            let all_finished = held.waits_for.iter().all(|pod| pod.pod().is_some_and(|pod| pod.is_finished()));
            let cost = if all_finished {
                "have finished, so that loses only their logs"
            } else {
                "may be at work, and that stops them"
            };
            vec![
                Step::new(
                    "Copy out any data that is still wanted, since the claim goes with its last pod. Then delete the \
                     pods.",
                )
                .run(kubectl("delete", &first))
                .risk(format!("They {cost}. {}", removing(CLAIM_PROTECTION))),
            ]
        }
        Hold::Claim => vec![
            Step::new(
                "If the data is still wanted, copy it or set the reclaim policy to Retain. Then delete the claim.",
            )
            .run(kubectl("delete", &first))
            .risk(format!("The volume goes with its claim. {}", removing(VOLUME_PROTECTION))),
        ],
        Hold::Content if held.waits_for.iter().any(|left| left.deletion().is_some()) => vec![
            Step::new(format!("Start with {}.", held.root)).run(trace()),
            Step::new("The namespace goes once it is empty.").risk(KEEP_FINALIZERS),
        ],
        Hold::Content => vec![
            Step::new(
                "Its conditions name what is left, and what refused to go. If they are empty, see that \
                 kube-controller-manager is running.",
            )
            .run(kubectl("describe", &object)),
            Step::new("Find the objects.")
                .run(format!(
                    "kubectl api-resources --verbs=list --namespaced -o name | xargs -n 1 kubectl get --show-kind \
                     --ignore-not-found -n {}",
                    quoted(&object.name)
                ))
                .risk(KEEP_FINALIZERS),
        ],
        Hold::Instances => vec![
            Step::new(
                "The CRD goes with its last instance, so start with those. Their operator must be running to release \
                 them.",
            )
            .run(format!("kubectl get {} --all-namespaces", quoted(&object.name)))
            .risk(removing(CRD_CLEANUP)),
        ],
        Hold::Api if held.waits_for.is_empty() => vec![
            Step::new(
                "Find the API that is not available, and repair what serves it. If all are, the namespace controller \
                 has yet to try again.",
            )
            .run("kubectl get apiservices".to_owned())
            .risk(KEEP_FINALIZERS),
        ],
        Hold::Api => vec![
            Step::new("First repair what serves the API.").run(kubectl("describe", &first)),
            Step::new("Only if that was uninstalled for good, delete the APIService.")
                .run(kubectl("delete", &first))
                .risk(format!("That may leak the objects that it stored. {KEEP_FINALIZERS}")),
        ],
        Hold::LostNode | Hold::Kubelet => {
            let first = if held.hold == Hold::LostNode {
                "First bring the node back. If its machine is off for good, delete the Node, and its pods are \
                 collected."
            } else {
                "First read the kubelet's log on that node, for a volume that will not unmount or a container that \
                 will not die."
            };
            vec![
                Step::new(first).run(held.node().map(|node| kubectl("describe", &node))),
                Step::new("Force the deletion only once the pod's containers are known to have stopped.")
                    .run(format!("{} --grace-period=0 --force", kubectl("delete", &object)))
                    .risk("Otherwise two copies may run and corrupt a shared volume."),
            ]
        }
    }
}
