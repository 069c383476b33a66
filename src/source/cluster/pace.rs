//! How eagerly the cluster is read: a few lists at a time, and the events of a busy watch in batches.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::model::Resource;

/// Enough to hide a distant server's round trips, and few enough that hundreds of CRDs do not rush the server.
const LISTS_AT_ONCE: usize = 16;
/// Waking the thread costs ten times as much as decoding an event. So while events come closer than this, it sleeps, and
/// then reads together those that have come meanwhile. This must stay under the 100 ms after which the API server closes
/// a watch whose buffers are full: `maxBudget` in apiserver's pkg/storage/cacher/time_budget.go.
const LONGEST_PAUSE: Duration = Duration::from_millis(90);
/// A pause is cut to the time in which so many events have lately come, so that a lasting storm fills no buffer.
const BATCH: u32 = 100;

pub struct Pace {
    /// Apart for built-in and other kinds, so that CRDs whose lists hang cannot hold up the pods.
    list_slots: [Semaphore; 2],
    events_in_batch: AtomicU32,
    /// When the last batch had been read, and the pause that followed.
    last_batch: Mutex<Option<(Instant, Duration)>>,
}

impl Default for Pace {
    fn default() -> Self {
        let (events_in_batch, last_batch) = Default::default();
        Self { list_slots: [LISTS_AT_ONCE; 2].map(Semaphore::new), events_in_batch, last_batch }
    }
}

impl Pace {
    pub fn list_slots(&self, resource: &Resource) -> &Semaphore {
        &self.list_slots[usize::from(resource.kind.builtin().is_some())]
    }

    pub fn note_event(&self) {
        self.events_in_batch.fetch_add(1, Ordering::Relaxed);
    }

    /// How long the reading thread, which has run out of work, leaves its sockets alone. A list is never kept waiting.
    pub fn take_pause(&self, now: Instant) -> Duration {
        let events = self.events_in_batch.swap(0, Ordering::Relaxed);
        if events == 0 {
            return Duration::ZERO;
        }
        let is_listing = self.list_slots.iter().any(|slots| slots.available_permits() < LISTS_AT_ONCE);
        let mut last_batch = self.last_batch.lock();
        // After a lone event, a pause would only be one more waking.
        let busy = last_batch.filter(|&(read, pause)| now < read + pause + LONGEST_PAUSE && !is_listing);
        let pause = busy.map_or(Duration::ZERO, |(read, _)| ((now - read) * BATCH / events).min(LONGEST_PAUSE));
        *last_batch = Some((now, pause));
        pause
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::Builtin;

    /// In milliseconds, after each batch of so many events at such a time.
    fn pauses<const N: usize>(pace: &Pace, batches: [(u32, u64); N]) -> [u128; N] {
        let start = Instant::now();
        batches.map(|(events, millis)| {
            (0..events).for_each(|_| pace.note_event());
            pace.take_pause(start + Duration::from_millis(millis)).as_millis()
        })
    }

    #[test]
    fn only_events_that_come_close_together_earn_a_pause() {
        let batches = [(1, 0), (1, 100), (1, 110), (20, 205), (0, 296), (1, 500)];
        assert_eq!(pauses(&Pace::default(), batches), [0, 0, 90, 90, 0, 0]);
    }

    #[test]
    fn a_storm_shortens_the_pause_and_a_list_ends_it() {
        let (pace, batches) = (Pace::default(), [(1, 0), (1, 10), (1000, 110), (100, 120)]);
        assert_eq!(pauses(&pace, batches), [0, 90, 10, 10]);
        let _list = pace.list_slots(Builtin::Pod.resource()).try_acquire().unwrap();
        assert_eq!(pauses(&pace, batches), [0; 4]);
    }
}
