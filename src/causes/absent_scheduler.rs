//! A pod asks for a scheduler by name, and none has answered: it has no node, and no condition that says why.

use super::pod_words::{OWNERS_AND_EVENTS, edit};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::kinds::pod::Trouble;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let Trouble::AwaitsScheduler { scheduler } = object.pod()?.trouble.as_deref()? else { return None };
    let obstacle = Obstacle::new(Reason::Unschedulable, object, move |snapshot| {
        let what =
            format!("Pod {} asks for scheduler {scheduler}, which has neither placed nor refused it.", object.name);
        let step = Step::new(format!("Start scheduler {scheduler}, or correct schedulerName in the pod template."))
            .run(edit(object, snapshot))
            .risk("The default scheduler places pods without that one's rules, such as its queues.");
        Advice::new(format!("scheduler {scheduler} does not answer"), what).then(step)
    });
    Some(obstacle.detail(scheduler))
}
