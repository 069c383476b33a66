//! The overrides of one target that have been counted.

use std::collections::{BTreeMap, VecDeque};

use super::write::Override;
use crate::model::Text;

/// How many overrides are kept with their details.
const MOST_KEPT: usize = 32;

/// Managers beyond these are counted together.
const MOST_MANAGERS: usize = 8;
const OTHER_MANAGERS: &str = "other";

#[derive(Clone, Default)]
pub struct Tally {
    /// By manager: upward, then downward.
    counts: BTreeMap<Text, [u64; 2]>,
    /// In the order of their writes.
    recent: VecDeque<Override>,
}

impl Tally {
    /// Each manager's overrides upward and downward.
    pub fn counts(&self) -> impl Iterator<Item = (&Text, [u64; 2])> {
        self.counts.iter().map(|(manager, counts)| (manager, *counts))
    }

    /// The name under which a manager's overrides are counted.
    pub fn label<'a>(&self, manager: &'a Text) -> &'a str {
        if self.counts.contains_key(manager) { manager } else { OTHER_MANAGERS }
    }

    pub fn latest(&self) -> Option<&Override> {
        self.recent.back()
    }

    /// The latest few, newest first.
    pub fn recent(&self) -> impl Iterator<Item = &Override> {
        self.recent.iter().rev()
    }

    /// Whether older ones may have been dropped from [`Self::recent`] after that many.
    pub fn is_cut_at(count: usize) -> bool {
        count >= MOST_KEPT
    }

    pub(super) fn add(&mut self, write: Override) {
        let has_room = self.counts.len() < MOST_MANAGERS || self.counts.contains_key(&write.manager);
        let manager = if has_room { write.manager.clone() } else { OTHER_MANAGERS.into() };
        self.counts.entry(manager).or_default()[usize::from(write.is_downward())] += 1;
        // A suspect is counted after later writes that needed no wait.
        let place = self.recent.partition_point(|kept| (kept.at, kept.generation) <= (write.at, write.generation));
        self.recent.insert(place, write);
        if self.recent.len() > MOST_KEPT {
            self.recent.pop_front();
        }
    }
}
