//! Bounds how many tests have a control plane of their own at once, however many threads run tests.

use std::thread::{self, ThreadId};

use itertools::Itertools;
use parking_lot::{Condvar, Mutex};

/// A control plane that has started is mostly idle, so the bound is for memory.
const SEATS: usize = 4;

static HOLDERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());
static FREED: Condvar = Condvar::new();

pub struct Seat(ThreadId);

impl Seat {
    /// A test that already has a seat does not wait, or two tests of two clusters each would wait for one another.
    pub fn take() -> Self {
        let test = thread::current().id();
        let mut holders = HOLDERS.lock();
        FREED.wait_while(&mut holders, |holders| !holders.contains(&test) && holders.iter().unique().count() >= SEATS);
        holders.push(test);
        Self(test)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut holders = HOLDERS.lock();
        if let Some(index) = holders.iter().position(|&test| test == self.0) {
            holders.swap_remove(index);
        }
        FREED.notify_all();
    }
}
