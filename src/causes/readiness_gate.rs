//! A pod's containers are ready, and the controller behind one of its readiness gates has not let it through.

use super::pod_words::{OWNERS_AND_EVENTS, describe, edit};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::pod::Trouble;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Trouble::AwaitsGate { gate, is_set, message } = object.pod()?.trouble.as_deref()? else { return None };
    let obstacle = Obstacle::new(Reason::NotReady, object, move |snapshot| {
        let (state, first) = if *is_set {
            ("is not true", "Mend what the gate's controller checks, such as a load balancer's health check.")
        } else {
            ("has never been set", "Check that the controller that sets the gate is running, and knows of this pod.")
        };
        let what = format!("The containers of pod {} are ready, but its readiness gate {gate} {state}.", object.name);
        let remove = Step::new("If that controller is gone for good, remove the gate, or the webhook that adds it.")
            .run(edit(object, snapshot))
            .risk("A rollout then ends old pods without waiting for what the gate stands for.");
        Advice::new(format!("it waits for readiness gate {gate}"), what)
            .quote(object, message)
            .then([Step::new(first).run(describe(object)), remove])
    });
    Some(obstacle.detail(gate))
}
