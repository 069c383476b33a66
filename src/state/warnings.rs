//! The latest warning of each reason for each object. It outlives its Event, and goes with its object or for room.

use foldhash::fast::RandomState;
use itertools::Itertools;

use super::{CopyOnWrite, Tables};
use crate::kinds::Object;
use crate::kinds::event::{Event, Warning, WarningReason};
use crate::model::{ObjectRef, Text};

const MOST_OBJECTS: usize = 4_000;
const MOST_FOR_ONE_OBJECT: usize = 4;

#[derive(Clone, Default)]
pub struct Warnings(CopyOnWrite<hashbrown::HashMap<ObjectRef, Vec<Warning>, RandomState>>);

impl Warnings {
    /// It may be from an earlier trouble: compare its `last_seen` with the dates that the object has.
    pub fn latest(&self, object: &Object, reason: WarningReason) -> Option<&Warning> {
        self.of(object).filter(|warning| warning.reason == reason).max_by_key(|warning| warning.last_seen)
    }

    pub fn of_container(&self, pod: &Object, container: &Text, reason: WarningReason) -> Option<&Warning> {
        self.of(pod).find(|warning| warning.reason == reason && warning.container == *container)
    }

    fn of<'a>(&'a self, object: &Object) -> impl Iterator<Item = &'a Warning> + use<'a> {
        let uid = object.uid;
        self.0.get(&object.key()).into_iter().flatten().filter(move |warning| warning.uid.may_be(uid))
    }

    /// An Event may arrive before its object does, or before the object shows any trouble.
    pub(super) fn record(&mut self, event: &Object, tables: &Tables) {
        let Some(Event { kind, name, warning }) = event.row() else { return };
        let about = ObjectRef { namespace: event.namespace.clone(), kind: kind.clone(), name: name.clone() };
        if self.0.len() >= MOST_OBJECTS && !self.0.contains_key(&about) {
            self.make_room(tables);
        }
        let held = self.0.entry(about).or_insert_with(|| Vec::with_capacity(1));
        let same = held.iter().position(|old| (old.reason, &old.container) == (warning.reason, &warning.container));
        let oldest = || held.iter().position_min_by_key(|old| old.last_seen);
        match same.or_else(|| oldest().filter(|_| held.len() == MOST_FOR_ONE_OBJECT)) {
            Some(index) if held[index].last_seen <= warning.last_seen => held[index] = warning.clone(),
            Some(_) => {}
            None => held.push(warning.clone()),
        }
    }

    pub(super) fn forget(&mut self, gone: &Object) {
        // A StatefulSet uses the name again, and the new pod's Events may be here already.
        if self.of(gone).next().is_some()
            && let Some(held) = self.0.get_mut(&gone.key())
        {
            held.retain(|warning| !warning.uid.may_be(gone.uid));
            if held.is_empty() {
                self.0.remove(&gone.key());
            }
        }
    }

    /// Drops a quarter at once, so that a storm pays for it seldom. Objects in trouble go last, and then by age.
    fn make_room(&mut self, tables: &Tables) {
        let worth = |about: &ObjectRef, held: &[Warning]| {
            let object = tables.held(&about.kind, &about.namespace, &about.name);
            let is_troubled = object
                .is_some_and(|object| object.pod().is_none_or(|pod| pod.trouble.is_some() || pod.crashes.is_some()));
            (is_troubled, held.iter().map(|warning| warning.last_seen).max())
        };
        let ranked = self.0.iter().map(|(about, held)| (worth(about, held), about));
        let dropped = ranked.k_smallest_by_key(MOST_OBJECTS / 4, |(worth, _)| *worth);
        for about in dropped.map(|(_, about)| about.clone()).collect_vec() {
            self.0.remove(&about);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::{Value, json};

    use super::*;
    use crate::config::Config;
    use crate::kinds::{Builtin, Decoder, Payload};
    use crate::model::Time;
    use crate::state::State;
    use crate::update::{Origin, Update};

    struct Scene {
        decoder: Decoder,
        state: State,
    }

    impl Scene {
        fn new() -> Self {
            let config = Arc::new(Config::parse("{}").unwrap());
            Self { decoder: Decoder::new(config.clone()), state: State::new(config) }
        }

        fn put(&mut self, kind: Builtin, object: &Value) -> Object {
            let row =
                self.decoder.decode(kind.resource(), Payload::Json(object.to_string().as_bytes())).unwrap().object;
            self.state.apply(Update::Put(row.clone(), Origin::Watch), Time::from_unix(1));
            row
        }

        fn unscheduled_pod(&mut self, name: &str, uid: &str) -> Object {
            let status = json!({ "conditions": [{ "type": "PodScheduled", "status": "False" }] });
            let metadata = json!({ "namespace": "shop", "name": name, "uid": uid });
            self.put(Builtin::Pod, &json!({ "metadata": metadata, "status": status }))
        }

        fn warn(&mut self, pod: &str, uid: &str, at: i64, message: &str) -> Object {
            let event = json!({
                "metadata": { "namespace": "shop", "name": format!("{pod}.{at}") },
                "involvedObject": { "apiVersion": "v1", "kind": "Pod", "name": pod, "uid": uid },
                "type": "Warning", "reason": "FailedMount", "message": message, "lastTimestamp": Time::from_unix(at),
            });
            self.put(Builtin::Event, &event)
        }

        fn said(&self, pod: &Object) -> Option<&str> {
            self.state.warnings.latest(pod, WarningReason::FailedMount).map(|warning| warning.message.as_str())
        }

        fn remove(&mut self, object: &Object) {
            self.state.apply(Update::Remove(object.reference()), Time::from_unix(1));
        }
    }

    #[test]
    fn the_latest_warning_outlives_its_event_and_not_its_object() {
        let mut scene = Scene::new();
        let event = scene.warn("web", "a", 20, "later");
        scene.warn("web", "a", 10, "earlier");
        let pod = scene.unscheduled_pod("web", "a");
        scene.remove(&event);
        assert_eq!(scene.said(&pod), Some("later"));
        scene.remove(&pod);
        assert!(scene.state.warnings.0.is_empty());
    }

    #[test]
    fn a_warning_is_not_about_another_pod_of_that_name() {
        let mut scene = Scene::new();
        let first = scene.unscheduled_pod("db-0", "a");
        scene.warn("db-0", "b", 10, "of the second");
        assert_eq!(scene.said(&first), None);
        let second = scene.unscheduled_pod("db-0", "b");
        assert_eq!(scene.said(&second), Some("of the second"));
    }

    #[test]
    fn a_storm_stays_bounded_and_spares_the_evidence_of_a_troubled_pod() {
        let mut scene = Scene::new();
        let pod = scene.unscheduled_pod("web", "a");
        scene.warn("web", "a", 10, "the cause");
        for index in 0..3 * MOST_OBJECTS {
            scene.warn(&format!("other-{index}"), "b", 20, "noise");
            assert!(scene.state.warnings.0.len() <= MOST_OBJECTS);
        }
        assert_eq!(scene.said(&pod), Some("the cause"));
        assert_eq!(scene.state.all_held().count(), 1);
    }
}
