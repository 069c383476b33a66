//! Each watch holds a connection, and so a file descriptor. They may never take those that the metrics port needs.

use std::sync::LazyLock;

use tokio::sync::{Semaphore, SemaphorePermit};

use super::request_error::RequestError;
use crate::model::Fault;

/// For the port's clients, the lists that run at once, idle connections and files.
const RESERVED: usize = 192;
/// The usual ceiling on Linux, and then that on macOS, which refuses more even where its hard limit is unlimited.
#[cfg(unix)]
const WANTED: [u64; 2] = [1 << 20, 10_240];

static LIMIT: LazyLock<usize> = LazyLock::new(raised_limit);
static WATCHES: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(*LIMIT - RESERVED.min(*LIMIT / 2)));

/// The right to keep one watch open.
pub type WatchPermit = SemaphorePermit<'static>;

/// Raises the soft limit on open files to the hard one, as every Go program does.
pub fn raise_limit() {
    LazyLock::force(&LIMIT);
}

pub fn watch_permit() -> Option<WatchPermit> {
    WATCHES.try_acquire().ok()
}

pub fn exhausted() -> RequestError {
    let cause = format!(
        "the limit of {} open files leaves none to watch this kind; raise it (ulimit -Hn), or watch fewer namespaces \
         or kinds",
        *LIMIT
    );
    RequestError::new(Fault::Connection, cause)
}

#[cfg(unix)]
fn raised_limit() -> usize {
    use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};

    let Rlimit { current, maximum } = getrlimit(Nofile);
    let current = current.unwrap_or(u64::MAX).min(WANTED[0]);
    let mut higher = WANTED.iter().map(|&wanted| wanted.min(maximum.unwrap_or(u64::MAX))).filter(|&n| n > current);
    let raised = higher.find(|&limit| setrlimit(Nofile, Rlimit { current: Some(limit), maximum }).is_ok());
    raised.unwrap_or(current) as usize
}

#[cfg(not(unix))]
fn raised_limit() -> usize {
    Semaphore::MAX_PERMITS
}
