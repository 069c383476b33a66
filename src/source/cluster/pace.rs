//! How eagerly the cluster is read: a few lists at a time, and the events of a busy watch in batches.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::model::Resource;

/// Enough for every built-in kind at once, and few enough that hundreds of CRDs do not rush the server.
const LISTS_AT_ONCE: usize = 16;
/// Waking the thread costs several times as much as decoding an event. So after an event it sleeps this long, and then
/// reads together those that have come meanwhile. It must stay under the 100 ms after which the API server closes a
/// watch whose buffers are full: `maxBudget` in apiserver's pkg/storage/cacher/time_budget.go.
const GATHER: Duration = Duration::from_millis(50);

pub struct Pace {
    /// Apart for built-in and other kinds, so that CRDs whose lists hang cannot hold up the pods.
    list_slots: [Semaphore; 2],
    has_had_event: AtomicBool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { list_slots: [LISTS_AT_ONCE; 2].map(Semaphore::new), has_had_event: false.into() }
    }
}

impl Pace {
    pub fn list_slots(&self, resource: &Resource) -> &Semaphore {
        &self.list_slots[usize::from(resource.kind.builtin().is_some())]
    }

    pub fn note_event(&self) {
        self.has_had_event.store(true, Ordering::Relaxed);
    }

    /// How long the reading thread, which has run out of work, leaves its sockets alone. A list is never kept waiting.
    pub fn take_pause(&self) -> Duration {
        let is_listing = self.list_slots.iter().any(|slots| slots.available_permits() < LISTS_AT_ONCE);
        if self.has_had_event.swap(false, Ordering::Relaxed) && !is_listing { GATHER } else { Duration::ZERO }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::Builtin;

    #[test]
    fn only_an_event_earns_a_pause_and_not_while_a_list_is_read() {
        let pace = Pace::default();
        assert_eq!(pace.take_pause(), Duration::ZERO);
        pace.note_event();
        assert_eq!([pace.take_pause(), pace.take_pause()], [GATHER, Duration::ZERO]);

        let _list = pace.list_slots(Builtin::Pod.resource()).try_acquire().unwrap();
        pace.note_event();
        assert_eq!(pace.take_pause(), Duration::ZERO);
    }
}
