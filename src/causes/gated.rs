//! A pod waits behind a scheduling gate, which a queue or a controller has set on purpose.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl, some_of};
use crate::kinds::Object;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let gates = &object.pod()?.spec.scheduling_gates;
    let first = gates.first()?;
    let obstacle = Obstacle::new(Reason::Gated, object, move |_| {
        let what = format!("Pod {} waits behind the scheduling gate {}.", object.name, some_of(gates.iter()));
        let step = Step::new(
            "The controller that set the gate lifts it when the pod's turn comes. If that takes too long, see what \
             its queue waits for.",
        )
        .run(kubectl("describe", &object.reference()))
        .risk("Removing the gate by hand skips the queue, and whatever quota or check it stands for.");
        Advice::new(format!("pods wait behind the gate {first}"), what).then(step)
    });
    Some(Obstacle { is_deliberate: true, ..obstacle }.detail(first))
}
