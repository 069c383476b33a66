//! How eagerly the cluster is read: a few lists at a time, and the events of a busy watch in batches.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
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
/// A socket may take no more than 64 KiB during a pause, however much the server has waiting. So a batch of this size
/// does not show how fast events come, and never lengthens the pause.
const LARGE_BATCH_BYTES: usize = 48 * 1024;
/// After so many large batches in a row there is no pause, until a small one shows that the server has no more waiting.
const LARGE_BATCHES_IN_A_ROW: u32 = 5;
/// The server writes a list 4 KiB at a time. A reader that keeps up costs both sides a packet and a waking for each.
const LIST_PAUSE: Duration = Duration::from_millis(1);

pub struct Pace {
    /// Apart for built-in and other kinds, so that CRDs whose lists hang cannot hold up the pods.
    list_slots: [Semaphore; 2],
    list_bytes_in_batch: AtomicUsize,
    events_in_batch: AtomicU32,
    bytes_in_batch: AtomicUsize,
    last_batch: Mutex<Option<Batch>>,
}

#[derive(Clone, Copy)]
struct Batch {
    read: Instant,
    pause_after: Duration,
    large_in_a_row: u32,
}

impl Default for Pace {
    fn default() -> Self {
        let (list_bytes_in_batch, events_in_batch, bytes_in_batch, last_batch) = Default::default();
        Self {
            list_slots: [LISTS_AT_ONCE; 2].map(Semaphore::new),
            list_bytes_in_batch,
            events_in_batch,
            bytes_in_batch,
            last_batch,
        }
    }
}

impl Pace {
    pub fn list_slots(&self, resource: &Resource) -> &Semaphore {
        &self.list_slots[usize::from(resource.kind.builtin().is_some())]
    }

    pub fn note_list_bytes(&self, bytes: usize) {
        self.list_bytes_in_batch.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn note_event(&self) {
        self.events_in_batch.fetch_add(1, Ordering::Relaxed);
    }

    pub fn note_bytes(&self, bytes: usize) {
        self.bytes_in_batch.fetch_add(bytes, Ordering::Relaxed);
    }

    /// How long the reading thread, which has run out of work, leaves its sockets alone.
    pub fn take_pause(&self, now: Instant) -> Duration {
        let for_events = self.take_pause_for_events(now);
        match self.list_bytes_in_batch.swap(0, Ordering::Relaxed) {
            0 => for_events,
            1..LARGE_BATCH_BYTES => LIST_PAUSE,
            _ => Duration::ZERO,
        }
    }

    /// None while a list is under way.
    fn take_pause_for_events(&self, now: Instant) -> Duration {
        let events = self.events_in_batch.swap(0, Ordering::Relaxed);
        if events == 0 {
            return Duration::ZERO;
        }
        let is_large = self.bytes_in_batch.swap(0, Ordering::Relaxed) >= LARGE_BATCH_BYTES;
        let is_listing = self.list_slots.iter().any(|slots| slots.available_permits() < LISTS_AT_ONCE);
        let mut last_batch = self.last_batch.lock();
        // After a lone event, a pause would only be one more waking.
        let busy = last_batch.filter(|last| now < last.read + last.pause_after + LONGEST_PAUSE && !is_listing);
        let large_in_a_row = if is_large { busy.map_or(0, |last| last.large_in_a_row).saturating_add(1) } else { 0 };
        let pause = busy.filter(|_| large_in_a_row < LARGE_BATCHES_IN_A_ROW).map_or(Duration::ZERO, |last| {
            let longest = if is_large { last.pause_after } else { LONGEST_PAUSE };
            ((now - last.read) * BATCH / events).min(longest)
        });
        *last_batch = Some(Batch { read: now, pause_after: pause, large_in_a_row });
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

    #[test]
    fn a_list_gathers_for_a_millisecond_after_a_small_part_and_never_after_a_full_socket() {
        let (pace, start) = (Pace::default(), Instant::now());
        for (millis, bytes, pause) in [(0, 4096, 1), (5, 64_000, 0), (10, 64_000, 0), (20, 4096, 1)] {
            pace.note_event();
            pace.note_list_bytes(bytes);
            assert_eq!(pace.take_pause(start + Duration::from_millis(millis)).as_millis(), pause);
        }
        let _list = pace.list_slots(Builtin::Pod.resource()).try_acquire().unwrap();
        assert_eq!(pace.take_pause(start + Duration::from_millis(30)), Duration::ZERO);
    }

    /// The sum of the pauses while a backlog of 15 MB comes through a socket that takes `socket_bytes` at a time.
    fn paused_during_backlog(pace: &Pace, mut now: Instant, socket_bytes: usize, event_bytes: usize) -> Duration {
        let mut paused = Duration::ZERO;
        for read in (0..15_000_000).step_by(socket_bytes) {
            pace.note_bytes(socket_bytes);
            (read / event_bytes..(read + socket_bytes) / event_bytes).for_each(|_| pace.note_event());
            let pause = pace.take_pause(now);
            paused += pause;
            now += pause + Duration::from_millis(1);
        }
        paused
    }

    #[test]
    fn a_backlog_is_not_read_one_full_socket_for_each_pause() {
        for socket_bytes in [64_000, 128_000, 512_000] {
            for event_bytes in [500, 5_000, 40_000, 1_000_000] {
                let (pace, start) = (Pace::default(), Instant::now());
                assert_eq!(paused_during_backlog(&pace, start, socket_bytes, event_bytes), Duration::ZERO);

                let busy = start + Duration::from_secs(60);
                let mut pause = Duration::ZERO;
                for millis in [0, 10] {
                    pace.note_event();
                    pause = pace.take_pause(busy + Duration::from_millis(millis));
                }
                assert_eq!(pause, LONGEST_PAUSE);
                let paused = paused_during_backlog(&pace, busy + pause, socket_bytes, event_bytes);
                assert!(paused <= Duration::from_millis(360), "{paused:?} for {socket_bytes} and {event_bytes} bytes");
            }
        }
    }

    #[test]
    fn the_pause_comes_back_once_a_small_batch_shows_that_nothing_is_waiting() {
        let (pace, start) = (Pace::default(), Instant::now());
        let batches = [(1, 0), (1, 10), (20, 100), (20, 190), (20, 280), (20, 370), (20, 460), (1, 465), (20, 555)];
        let pauses = batches.map(|(events, millis)| {
            pace.note_bytes(events * 5_000);
            (0..events).for_each(|_| pace.note_event());
            pace.take_pause(start + Duration::from_millis(millis)).as_millis()
        });
        assert_eq!(pauses, [0, 90, 90, 90, 90, 90, 0, 90, 90]);
    }
}
