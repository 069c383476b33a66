//! The overrides of one target, and the writes that may yet prove to be rightful.
//!
//! A counter cannot take anything back. So a write that the autoscaler or an operator could have made is only a
//! suspect, and is counted once the other watches have had time to explain it and have not.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::time::Duration;

use super::tally::Tally;
use super::write::Override;
use crate::model::Time;

/// How long a write waits for another watch to explain it.
const PATIENCE: Duration = Duration::from_secs(10);

/// Where nobody owns the field, every rescale of a healthy HPA is a suspect, so a slow watch must not convict it.
const PATIENCE_WITH_ANONYMOUS: Duration = Duration::from_secs(30);

/// The length of each list here.
const MOST_KEPT: usize = 64;

#[derive(Clone, Default)]
pub struct Record {
    tally: Tally,
    /// Oldest first.
    suspects: VecDeque<Suspect>,
    /// Rescales that the HPA's status has reported, and that no write accounts for yet.
    reported: VecDeque<Rescale>,
    /// Writes of its known manager that its status has yet to report.
    unreported: VecDeque<Rescale>,
}

#[derive(Clone)]
struct Suspect {
    write: Override,
    /// It will not be counted. It stays to use up its report, which would otherwise excuse another write.
    is_excused: bool,
    /// If not, no report explains it: the HPA also reports writing a count that somebody else had just written.
    may_be_rescale: bool,
}

#[derive(Clone, Copy)]
pub struct Rescale {
    /// Not always the count that was replaced: after a conflict, the controller writes again without a new look.
    pub from: Option<i32>,
    pub to: i32,
    pub at: Time,
}

impl Record {
    /// With the suspects whose time is up. A record changes only on an event, and none may follow.
    pub fn tally(&self, now: Time) -> Cow<'_, Tally> {
        if !self.suspects.iter().any(|suspect| !suspect.is_excused && suspect.is_due(now)) {
            return Cow::Borrowed(&self.tally);
        }
        let mut settled = self.clone();
        settled.settle(now);
        Cow::Owned(settled.tally)
    }

    pub fn has_seen(&self, write: &Override) -> bool {
        let is_same =
            |seen: &Override| (seen.generation, seen.to, &seen.manager) == (write.generation, write.to, &write.manager);
        self.tally.recent().chain(self.suspects.iter().map(|suspect| &suspect.write)).any(is_same)
    }

    pub fn count(&mut self, write: Override) {
        self.settle(write.at);
        self.tally.add(write);
    }

    pub fn suspect(&mut self, write: Override, is_excused: bool, may_be_rescale: bool) {
        self.settle(write.at);
        if let Some(report) = self.reported.iter().position(|report| report.is_exactly(&write)) {
            self.reported.remove(report);
            return;
        }
        if self.suspects.len() == MOST_KEPT {
            self.judge(0);
        }
        self.suspects.push_back(Suspect { write, is_excused, may_be_rescale });
    }

    /// Excuses the suspects that have turned out to be rightful.
    pub fn reconsider(&mut self, now: Time, is_rightful: impl Fn(&Override) -> bool) {
        self.settle(now);
        for suspect in self.suspects.iter_mut().filter(|suspect| !suspect.is_excused) {
            suspect.is_excused = is_rightful(&suspect.write);
        }
    }

    /// The HPA's known manager has written the target.
    pub fn rescale_seen(&mut self, write: &Override) {
        self.settle(write.at);
        if !take(&mut self.reported, write.to, write.at) {
            keep(&mut self.unreported, Rescale { from: write.from, to: write.to, at: write.at });
        }
    }

    /// The HPA's status says that it has written the target.
    pub fn rescale_reported(&mut self, report: Rescale) {
        self.settle(report.at);
        if let Some(suspect) = self.suspects.iter().position(|suspect| report.is_exactly(&suspect.write)) {
            self.suspects.remove(suspect);
        } else if !take(&mut self.unreported, report.to, report.at) {
            keep(&mut self.reported, report);
        }
    }

    /// The HPA's status says that it has read this count. Had it written that, it would have said so first.
    pub fn count_read(&mut self, replicas: i32) {
        if self.suspects.front().is_some_and(|oldest| oldest.write.is_anonymous() && oldest.write.to == replicas) {
            self.judge(0);
        }
    }

    fn settle(&mut self, now: Time) {
        while let Some(due) = self.suspects.iter().position(|suspect| suspect.is_due(now)) {
            self.judge(due);
        }
    }

    fn judge(&mut self, index: usize) {
        if let Some(Suspect { write, is_excused, may_be_rescale }) = self.suspects.remove(index)
            && !(may_be_rescale && take(&mut self.reported, write.to, write.at))
            && !is_excused
        {
            self.tally.add(write);
        }
    }
}

impl Suspect {
    fn is_due(&self, now: Time) -> bool {
        now.since(self.write.at) > if self.write.is_anonymous() { PATIENCE_WITH_ANONYMOUS } else { PATIENCE }
    }
}

impl Rescale {
    fn is_about(&self, to: i32, at: Time) -> bool {
        self.to == to && at.since(self.at).max(self.at.since(at)) <= PATIENCE_WITH_ANONYMOUS
    }

    /// Such a pair is matched at once, so that an earlier write of the same count cannot take the report.
    fn is_exactly(&self, write: &Override) -> bool {
        write.is_anonymous() && self.from == write.from && self.is_about(write.to, write.at)
    }
}

/// Removes a rescale to that count at about that time. Each explains one write, and no more.
fn take(rescales: &mut VecDeque<Rescale>, to: i32, at: Time) -> bool {
    let found = rescales.iter().position(|rescale| rescale.is_about(to, at));
    found.and_then(|index| rescales.remove(index)).is_some()
}

fn keep(rescales: &mut VecDeque<Rescale>, rescale: Rescale) {
    // A suspect waits that long, and its report may be as much older again.
    rescales.retain(|kept| rescale.at.since(kept.at) <= 2 * PATIENCE_WITH_ANONYMOUS);
    if rescales.len() < MOST_KEPT {
        rescales.push_back(rescale);
    }
}
