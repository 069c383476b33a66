//! How eagerly the cluster is read: a few lists at a time, and the events of a busy watch in batches.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::model::Resource;

/// Enough for every built-in kind at once, and few enough that hundreds of CRDs do not rush the server.
const LISTS_AT_ONCE: usize = 16;
/// Waking the thread costs several times as much as decoding an event. So after an event it sleeps, and then reads
/// together those that have come meanwhile.
const PAUSE_MILLISECONDS: RangeInclusive<u32> = 25..=200;
/// In a storm the pause shrinks to gather about so many. The API server closes a watch whose buffers stay full:
/// `dispatchEvent` in apiserver's pkg/storage/cacher/cacher.go.
const EVENTS_IN_A_PAUSE: u32 = 200;

pub struct Pace {
    /// Apart for built-in and other kinds, so that CRDs whose lists hang cannot hold up the pods.
    list_slots: [Semaphore; 2],
    events_since_pause: AtomicU32,
    last_pause_milliseconds: AtomicU32,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            list_slots: [LISTS_AT_ONCE; 2].map(Semaphore::new),
            events_since_pause: 0.into(),
            last_pause_milliseconds: (*PAUSE_MILLISECONDS.end()).into(),
        }
    }
}

impl Pace {
    pub fn list_slots(&self, resource: &Resource) -> &Semaphore {
        &self.list_slots[usize::from(resource.kind.builtin().is_some())]
    }

    pub fn note_event(&self) {
        self.events_since_pause.fetch_add(1, Ordering::Relaxed);
    }

    /// How long the reading thread, which has run out of work, leaves its sockets alone. A list is never kept waiting.
    pub fn take_pause(&self) -> Duration {
        let is_listing = self.list_slots.iter().any(|slots| slots.available_permits() < LISTS_AT_ONCE);
        let events = self.events_since_pause.swap(0, Ordering::Relaxed);
        if events == 0 || is_listing {
            return Duration::ZERO;
        }
        let wanted = self.last_pause_milliseconds.load(Ordering::Relaxed) * EVENTS_IN_A_PAUSE / events;
        let pause = wanted.clamp(*PAUSE_MILLISECONDS.start(), *PAUSE_MILLISECONDS.end());
        self.last_pause_milliseconds.store(pause, Ordering::Relaxed);
        Duration::from_millis(pause.into())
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
        assert_eq!([pace.take_pause(), pace.take_pause()], [Duration::from_millis(200), Duration::ZERO]);

        let _list = pace.list_slots(Builtin::Pod.resource()).try_acquire().unwrap();
        pace.note_event();
        assert_eq!(pace.take_pause(), Duration::ZERO);
    }

    #[test]
    fn a_storm_shortens_the_pause_until_it_is_over() {
        let pace = Pace::default();
        let after = |events: u32| {
            (0..events).for_each(|_| pace.note_event());
            pace.take_pause().as_millis()
        };
        assert_eq!([800, 200, 5000, 1].map(after), [50, 50, 25, 200]);
    }
}
