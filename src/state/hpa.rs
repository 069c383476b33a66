//! The overrides that the watches have shown. An HPA's next write erases the evidence, so no later look could find them.

mod record;
mod scalers;
mod tally;
mod write;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashMap;

use super::{Change, CopyOnWrite, Tables};
use crate::kinds::authorship::{Ownership, Tool};
use crate::kinds::hpa::Hpa;
use crate::kinds::{Object, ScaleTarget};
use crate::model::{ObjectRef, Text, Time};
use crate::update::Origin;
use record::{Record, Rescale};
pub use scalers::Scalers;
pub use tally::Tally;
use write::UNKNOWN_MANAGER;
pub use write::{Override, ValueSource};

#[derive(Clone, Default)]
pub struct OverrideHistory {
    pub scalers: Scalers,
    /// By scale target.
    records: BTreeMap<ObjectRef, CopyOnWrite<Record>>,
    /// When an HPA's condition last took another reason, which the condition's own time does not show.
    reasons_changed: HashMap<(ObjectRef, &'static str), Time>,
}

/// Until its controller has reported on it, an HPA of this age has made no decision that a write could override.
const NEWBORN: Duration = Duration::from_secs(2);

/// The conditions that keep their status from a harmless reason to a harmful one.
const DATED_CONDITIONS: [&str; 2] = ["ScalingActive", "ScalingLimited"];

impl OverrideHistory {
    /// The overrides of each target that has had one.
    pub fn tallies(&self, now: Time) -> impl Iterator<Item = (&ObjectRef, Cow<'_, Tally>)> {
        let tallies = self.records.iter().map(move |(target, record)| (target, record.tally(now)));
        tallies.filter(|(_, tally)| tally.latest().is_some())
    }

    pub fn reason_changed(&self, hpa: &Object, condition: &'static str) -> Option<Time> {
        self.reasons_changed.get(&(hpa.reference(), condition)).copied()
    }

    pub(super) fn observe(&mut self, change: &Change<'_>, tables: &Tables) {
        let Some(object) = change.new.or(change.old).filter(|object| object.pod().is_none()) else { return };
        // What explains a write may come on another watch, after it.
        if let Some(target) = self.scalers.follow(change)
            && let Some(record) = self.records.get_mut(&target)
        {
            let may_have_missed_reports = change.origin == Origin::List && object.hpa().is_some();
            record.reconsider(change.at, |write| {
                (may_have_missed_reports && write.is_anonymous()) || self.scalers.permits(&target, write, tables)
            });
        }
        match (change.old, change.new) {
            (Some(old), Some(new)) => match (old.hpa(), new.hpa()) {
                (Some(before), Some(after)) => {
                    self.date_reasons(new, before, after, change.at);
                    self.follow_status(new, before, after, change.at, tables);
                }
                _ => self.target_changed(old, new, change, tables),
            },
            (Some(_), None) => self.forget(object.reference()),
            _ => {}
        }
    }

    fn forget(&mut self, object: ObjectRef) {
        self.records.remove(&object);
        for condition in DATED_CONDITIONS {
            self.reasons_changed.remove(&(object.clone(), condition));
        }
    }

    fn date_reasons(&mut self, object: &Object, old: &Hpa, new: &Hpa, at: Time) {
        for name in DATED_CONDITIONS {
            let kind_of_reason = |hpa: &Hpa| {
                // Which metric fails first may change from one minute to the next, and is the same trouble.
                let reason = &hpa.conditions.get(name)?.reason;
                Some(if reason.starts_with("Failed") { Text::EMPTY } else { reason.clone() })
            };
            let status = |hpa: &Hpa| hpa.conditions.get(name).map(|condition| condition.holds);
            if status(old) != status(new) {
                self.reasons_changed.remove(&(object.reference(), name));
            } else if kind_of_reason(old) != kind_of_reason(new) {
                self.reasons_changed.insert((object.reference(), name), at);
            }
        }
    }

    /// An HPA's status tells its own writes from others' where `managedFields` do not.
    fn follow_status(&mut self, object: &Object, old: &Hpa, new: &Hpa, at: Time, tables: &Tables) {
        let target = new.target(&object.namespace);
        // A delegate's operator may be the writer, and that is explained on yet another watch.
        if new.current_replicas != old.current_replicas
            && self.scalers.delegates(&target, tables).next().is_none()
            && let Some(record) = self.records.get_mut(&target)
        {
            record.count_read(new.current_replicas);
        }
        // The time is to the second, which two rescales may share.
        let has_other_counts =
            (new.current_replicas, new.desired_replicas) != (old.current_replicas, old.desired_replicas);
        let has_rescaled = new.last_scaled > old.last_scaled
            || (has_other_counts && new.reason("AbleToScale", true) == Some("SucceededRescale"));
        if has_rescaled && tables.held(&target.kind, &target.namespace, &target.name).is_some() {
            let report = Rescale { from: Some(new.current_replicas), to: new.desired_replicas, at };
            self.records.entry(target).or_default().rescale_reported(report);
        }
    }

    fn target_changed(&mut self, old: &Object, new: &Object, change: &Change<'_>, tables: &Tables) {
        let Some(write) = write_between(old, new, change) else { return };
        let target = new.reference();
        // One deploy may write the target and then create its HPA, and the two watches deliver in either order.
        let is_first_by_hand = Tool::of_manager(&write.manager).is_some() && !self.records.contains_key(&target);
        let is_newborn = |(object, hpa): (&Object, &Hpa)| {
            (write.source != ValueSource::Direct || is_first_by_hand)
                && hpa.conditions.0.is_empty()
                && object.created.is_some_and(|created| change.at.since(created) <= NEWBORN)
        };
        if self.scalers.autoscalers(&target, tables).all(is_newborn) {
            return;
        }
        let ownership = ScaleTarget::of(new).map(|field| field.authorship.ownership);
        let is_plainly_foreign = match ownership {
            Some(Ownership::Scale) => Tool::of_manager(&write.manager).is_some(),
            Some(Ownership::Unowned) => write.source == ValueSource::Default,
            Some(Ownership::Apply | Ownership::Update) => !self.scalers.is_operator(&write.manager, tables),
            Some(Ownership::Untracked) | None => false,
        };
        let record = self.records.entry(target.clone()).or_default();
        if new.generation > old.generation && record.has_seen(&write) {
            return;
        }
        if is_plainly_foreign {
            record.count(write);
        } else if self.scalers.is_autoscaler(&target, &write.manager, tables) {
            record.rescale_seen(&write);
        } else {
            let is_excused = self.scalers.permits(&target, &write, tables);
            // The controller writes the target under the name under which it writes the HPA's status.
            let is_nameless = |(_, hpa): (_, &Hpa)| hpa.controllers.is_empty();
            let may_be_rescale = write.is_anonymous() || self.scalers.autoscalers(&target, tables).any(is_nameless);
            record.suspect(write, is_excused, may_be_rescale);
        }
    }
}

/// The change of replicas between two rows of one object, whoever made it.
fn write_between(old: &Object, new: &Object, change: &Change<'_>) -> Option<Override> {
    let (before, after) = (ScaleTarget::of(old)?, ScaleTarget::of(new)?);
    let to = after.replicas.filter(|to| before.replicas != Some(*to))?;
    let author = after.authorship;
    if !new.counts_as(old) {
        return None;
    }
    // Files are not a sequence of events, and a server that goes back in time is not a writer.
    if !new.is_stored() || new.place().is_some() || new.generation < old.generation || new.deletion().is_some() {
        return None;
    }
    // A list may have skipped any number of writes, so only an owner of the field is evidence.
    if change.origin == Origin::List && author.manager.is_empty() {
        return None;
    }
    let from = before.replicas.or(old.scale().and_then(|scale| scale.current).filter(|current| *current > 0));
    let is_first_default = from.is_none() && author.ownership == Ownership::Update;
    (from != Some(to) && !is_first_default).then(|| Override {
        manager: if author.manager.is_empty() { UNKNOWN_MANAGER.into() } else { author.manager.clone() },
        from,
        to,
        at: change.at,
        source: if from.is_some() { author.source(to, before.authorship) } else { ValueSource::Direct },
        generation: new.generation,
    })
}
