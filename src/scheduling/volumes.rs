//! Where a bound volume can be reached: the plugins `volumebinding` and `volumezone`.

use super::cohort::{Cohort, Likeness, Mount};
use super::doubt::Doubt;
use super::host::Host;
use super::refusal::Refusal;
use crate::kinds::persistent_volume::{Volume, ZONE_LABELS};
use crate::kinds::{Builtin, Object};
use crate::model::Text;
use crate::state::{Lookup, State};

/// One of a pod's claims, followed to its volume.
pub fn mount<'s>(state: &'s State, pod: &Likeness, claim: &Text) -> Result<Mount<'s>, Doubt> {
    let find = |kind: Builtin, name: &str| -> Result<&'s Object, Doubt> {
        match state.lookup(kind.kind(), &pod.namespace, name) {
            Lookup::Found(object) => Ok(object),
            Lookup::Absent => Err(Doubt::Unbound(claim.clone())),
            Lookup::Unknown => Err(Doubt::Unseen(kind)),
        }
    };
    let object = find(Builtin::Pvc, claim)?;
    let name = &object.claim().ok_or(Doubt::Unseen(Builtin::Pvc))?.volume;
    if name.is_empty() {
        return Err(Doubt::Unbound(claim.clone()));
    }
    let volume = find(Builtin::Pv, name)?.volume().ok_or(Doubt::Unseen(Builtin::Pv))?;
    let is_ephemeral = object.controller().is_some_and(|owner| owner.kind.is(Builtin::Pod));
    Ok(Mount { claim: &object.name, name, volume, attachment: None, is_ephemeral })
}

pub fn refusal(cohort: &Cohort<'_>, host: &Host) -> Option<Refusal> {
    let mount = cohort.mounts.iter().find(|mount| !mount.is_ephemeral && !is_reached(mount.volume, host))?;
    Some(Refusal::Volume { claim: mount.claim.clone(), volume: mount.name.clone() })
}

fn is_reached(volume: &Volume, host: &Host) -> bool {
    let is_in_zone = |(key, zones): &(Text, Text)| {
        let current = || key.replace("failure-domain.beta.", "topology.");
        let zone = host.labels.get(key).or_else(|| host.labels.get(&current()));
        zone.is_some_and(|zone| zones.split("__").any(|listed| zone == listed))
    };
    let has_no_zone = || ZONE_LABELS.iter().all(|key| host.labels.get(key).is_none());
    volume.node_affinity.as_ref().is_none_or(|affinity| affinity.matches(&host.name, &host.labels))
        && (volume.zones.iter().all(is_in_zone) || has_no_zone())
}
