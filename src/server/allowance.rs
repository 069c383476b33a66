//! A budget that clients share. When it runs out the oldest holders are dropped, and never the newcomer, so clients
//! that stall can neither use up memory nor lock a scrape out.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

/// Notified when a connection must close.
pub type Hangup = Arc<Notify>;

#[derive(Clone)]
pub struct Allowance {
    budget: usize,
    held: Arc<Mutex<Shares>>,
}

#[derive(Default)]
struct Shares {
    admitted: u64,
    total: usize,
    /// Oldest first.
    shares: BTreeMap<u64, (usize, Vec<Hangup>)>,
}

/// Gives its share back when dropped.
pub struct Ticket {
    number: u64,
    held: Arc<Mutex<Shares>>,
}

impl Allowance {
    pub fn new(budget: usize) -> Self {
        Self { budget, held: Arc::default() }
    }

    pub fn admit(&self, weight: usize, holders: Vec<Hangup>) -> Ticket {
        let mut held = self.held.lock();
        while held.total + weight > self.budget
            && let Some((_, (freed, oldest))) = held.shares.pop_first()
        {
            held.total -= freed;
            oldest.iter().for_each(|holder| holder.notify_one());
        }
        held.admitted += 1;
        held.total += weight;
        let number = held.admitted;
        held.shares.insert(number, (weight, holders));
        Ticket { number, held: self.held.clone() }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut held = self.held.lock();
        held.total -= held.shares.remove(&self.number).map_or(0, |(weight, _)| weight);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn the_oldest_holder_makes_room_and_a_finished_one_needs_none() {
        let allowance = Allowance::new(10);
        let holders: [Hangup; 4] = Default::default();
        let admit = |index: usize, weight| allowance.admit(weight, vec![holders[index].clone()]);
        let evicted = || holders.each_ref().map(|holder| holder.notified().now_or_never().is_some());

        let _first = admit(0, 4);
        drop(admit(1, 6));
        let _third = admit(2, 6);
        assert_eq!(evicted(), [false; 4]);
        let _fourth = admit(3, 4);
        assert_eq!(evicted(), [true, false, false, false]);
        let _larger_than_the_budget = admit(1, 99);
        assert_eq!(evicted(), [false, false, true, true]);
    }
}
