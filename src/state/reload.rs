//! A change of the configuration under a running state. Its history stays, and with it every date.

use std::sync::Arc;

use itertools::Itertools;

use super::State;
use crate::config::Config;
use crate::model::Time;
use crate::update::{Origin, Update};

impl State {
    /// Enough if the new configuration reads as the old one does.
    pub fn reconfigure(&mut self, config: Arc<Config>) {
        self.version += 1;
        self.tables.config = config;
    }

    /// For a new source, which takes the place of one that has stopped. Its lists replace the rows as any relist does.
    pub fn begin_rereading(&mut self, config: Arc<Config>) {
        self.reconfigure(config);
        self.history.hpa.scalers.forget_profiles();
        self.tables.by_kind.values_mut().for_each(|table| table.forget_source());
    }

    /// Whether every kind has had its first list or its first failure, also those that only give evidence.
    pub fn has_settled(&self) -> bool {
        self.tables().any(|table| !table.scopes.is_empty()) && self.syncing().next().is_none()
    }

    /// Drops the kinds and the rows that the new source does not read.
    pub fn end_rereading(&mut self, at: Time) {
        self.version += 1;
        let unread = self.tables().filter(|table| table.scopes.is_empty());
        for kind in unread.map(|table| table.resource.kind.clone()).collect_vec() {
            self.apply(Update::Unserved(kind), at);
        }
        let gone = self.tables.by_kind.values_mut().flat_map(|table| table.sweep_earlier_source()).collect_vec();
        self.forget(gone, Origin::List, at);
    }
}
