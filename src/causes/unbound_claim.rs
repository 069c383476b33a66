//! A pod waits for a claim that does not exist, is being deleted, or has no volume.

use super::{Cause, Obstacle, claims, unschedulable};
use crate::advice::{Advice, Step, kubectl, quoted};
use crate::kinds::event::WarningReason;
use crate::kinds::persistent_volume_claim::Claim;
use crate::kinds::{Builtin, Object};
use crate::model::Reason;
use crate::snapshot::Snapshot;
use crate::state::Lookup;

pub const CAUSE: Cause = Cause { reads: &[Builtin::Pvc, Builtin::StorageClass], recognise };

fn recognise<'s>(pod: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    // A claim that waits for its first consumer is unbound because of whatever else keeps the pod from a node.
    let names_volumes = |message: &str| {
        ["olumeclaim", "olumeClaim", "persistent volumes", "binding volumes", "VolumeBinding"]
            .iter()
            .any(|words| message.contains(words))
    };
    if !unschedulable::objections(pod).is_none_or(names_volumes) {
        return None;
    }
    claims::awaited(pod).iter().find_map(|name| {
        let claim = match snapshot.state.lookup(Builtin::Pvc.kind(), &pod.namespace, name) {
            Lookup::Found(claim) if claim.deletion().is_some() || claim.claim()?.phase != "Bound" => Some(claim),
            Lookup::Absent => None,
            _ => return None,
        };
        let obstacle = Obstacle::new(Reason::Volume, pod, move |snapshot| {
            let named = Builtin::Pvc.named(&pod.namespace, name);
            let cause = claim.and_then(|claim| Some(of_claim(claim, claim.claim()?, snapshot))).unwrap_or_else(|| {
                let step = Step::new("Create the claim, or correct claimName in the pod's template.")
                    .run(format!("kubectl get persistentvolumeclaims -n {}", quoted(&pod.namespace)))
                    .risk("A new claim starts empty.");
                Advice::new(format!("claim {name} does not exist"), "That claim does not exist.").then(step)
            });
            Advice { through: vec![named], ..Advice::new("", format!("Pod {} waits for its claim {name}.", pod.name)) }
                .because(cause)
        });
        Some(obstacle.detail(name))
    })
}

fn of_claim(object: &Object, claim: &Claim, snapshot: &Snapshot<'_>) -> Advice {
    let (name, describe) = (&object.name, kubectl("describe", &object.reference()));
    let unbound = |what: String, step: Step| Advice::new(format!("claim {name} has no volume"), what).then(step);
    let classes = || "kubectl get storageclasses".to_owned();
    if object.deletion().is_some() {
        let step =
            Step::new("Let its deletion finish, and create it again.").run(describe).risk("A new claim starts empty.");
        return Advice::new(format!("claim {name} is being deleted"), "That claim is being deleted.").then(step);
    }
    if !claim.volume.is_empty() {
        let what = format!("The claim names the volume {}, which is missing or does not match it.", claim.volume);
        return unbound(
            what,
            Step::new("Create that PersistentVolume again, or make it match the claim.").run(describe),
        );
    }
    let by_hand = |what: String| {
        let step =
            Step::new("Create a PersistentVolume of that size, access mode and class, on a node that the pod may use.");
        unbound(what, step.run("kubectl get persistentvolumes".to_owned()))
    };
    let class_name = match &claim.storage_class {
        Some(class) if class.is_empty() => {
            return by_hand("The claim asks for no StorageClass, and no volume matches it.".into());
        }
        Some(class) => class,
        None => {
            let step =
                Step::new("Mark a StorageClass as the default, or create the claim again with a storageClassName.");
            let step = step.run(classes()).risk("A default applies to every claim in the cluster that names no class.");
            return unbound("The claim names no StorageClass, and none is the default.".into(), step);
        }
    };
    let lookup = snapshot.state.lookup(Builtin::StorageClass.kind(), "", class_name);
    let advice = match (lookup, lookup.found().and_then(Object::storage_class).map(|class| &class.provisioner)) {
        (Lookup::Absent, _) => {
            let step = Step::new(
                "Create that StorageClass. Or create the claim again with one that exists, since its class cannot be \
                 edited.",
            );
            let what = format!("The claim's StorageClass, {class_name}, does not exist.");
            Advice::new(format!("StorageClass {class_name} does not exist"), what).then(step.run(classes()))
        }
        (_, Some(None)) => {
            by_hand(format!("StorageClass {class_name} has no provisioner, and no free volume matches the claim."))
        }
        (_, provisioner) => {
            let who = provisioner.and_then(Option::as_ref).map_or("Its provisioner", |name| name);
            let step =
                Step::new("See that the provisioner is running, and clear what it reports in the claim's events.");
            unbound(format!("{who} has made no volume of StorageClass {class_name} for it."), step.run(describe))
        }
    };
    let failure = snapshot.state.warnings.latest(object, WarningReason::ProvisioningFailed);
    advice.quote(object, failure.map_or("", |warning| &warning.message))
}
