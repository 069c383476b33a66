//! The kernel keeps killing a container for the memory that it uses.

use super::pod_words::{OWNERS_AND_EVENTS, crashed_container, edit, logs_of_last_run};
use super::{Cause, Obstacle};
use crate::advice::{Advice, Step};
use crate::kinds::Object;
use crate::model::Reason;
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: OWNERS_AND_EVENTS, recognise };

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let crashes = object.pod()?.crashing(snapshot.now)?;
    let run = crashes.last_run.as_ref().filter(|run| run.reason == "OOMKilled")?;
    let obstacle = Obstacle::new(Reason::CrashLoop, object, move |snapshot| {
        let what = format!(
            "{} keeps running out of memory (OOMKilled, code {}).",
            crashed_container(object, crashes),
            run.exit_code
        );
        let (limit, step) = match crashes.memory_limit.as_str() {
            "" => (
                "It has no limit of its own, so the memory of its pod or its node ran out.".to_owned(),
                Step::new("Request the memory that it needs, so that it gets a node with room.")
                    .risk("If no node has that much free, its pods stay pending."),
            ),
            limit => (
                format!("Its limit is {limit}."),
                Step::new("Raise its memory limit, and its request with it.")
                    .risk("The nodes need room for the request, and a leak only takes longer to reach a higher limit."),
            ),
        };
        Advice::new("out of memory", what)
            .and(limit)
            .quote(object, &run.message)
            .then(step.run(edit(object, snapshot)))
            .then(Step::new("Find what grew, in its last run.").run(logs_of_last_run(object, crashes)))
    });
    Some(obstacle.detail(&run.reason).dated(object.failing_since(snapshot.now)).lasting())
}
