//! A container keeps exiting.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl, quoted};
use crate::kinds::Object;
use crate::kinds::pod::CRASH_LOOP;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[], recognise };

fn recognise<'s>(object: &'s Object, _: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let trouble = object.pod()?.trouble.as_ref()?;
    if !matches!(trouble.reason.as_str(), CRASH_LOOP | "RunContainerError") {
        return None;
    }
    let how = trouble.exit.as_ref().map_or("", |(how, _)| how);
    let obstacle = Obstacle::new(Reason::CrashLoop, object, move |_| {
        let exit = trouble.exit.as_ref().map(|(how, code)| format!(" ({how}, code {code})")).unwrap_or_default();
        let what = format!("Container {} of pod {} keeps exiting{exit}.", trouble.container, object.name);
        let logs = format!("{} -c {}", kubectl("logs --previous", &object.reference()), quoted(&trouble.container));
        let (headline, then) = if how == "OOMKilled" {
            ("out of memory", "It ran out of memory: raise its limit, if the nodes have room, or find what grew.")
        } else {
            (
                "a container keeps exiting",
                "If a change began it, roll that back, unless the new version has migrated data.",
            )
        };
        let steps = [Step::new("Read its last run.").run(logs), Step::new(then)];
        Advice::new(headline, what).quote(object, &trouble.message).then(steps)
    });
    Some(obstacle.detail(how).lasting())
}
