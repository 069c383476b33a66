//! An object that is being deleted says what holds it, so its controller is at work and need not be looked for.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl};
use crate::kinds::Object;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let verdict = object.teardown()?;
    Some(Obstacle::new(Reason::Finalizer, object, move |_| {
        let (headline, text) = if verdict.is_failure() {
            (
                "its controller reports an error",
                "Clear what its controller reports, and it finishes the deletion by itself.",
            )
        } else {
            (
                "its controller is waiting",
                "Start with what its controller says that it waits for. If that is done, read the controller's log.",
            )
        };
        let step = Step::new(text).run(kubectl("describe", &object.reference()));
        Advice::new(headline, "").quote(object, &verdict.quote()).then(step)
    }))
}
