//! The coverage of one target: when it changes, and the log's one line for each change.

use std::pin::pin;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::request_error::RequestError;
use super::target::Feed;
use crate::model::{Coverage, Fault, Text};

/// How long rows are trusted without a watch.
pub const GRACE: Duration = Duration::from_mins(1);
/// For a timeout, which has itself taken as long as the grace. And for a 403, which is believed sooner than an outage,
/// but not at once: a server that is starting refuses everybody until it has read its roles.
const SHORT_GRACE: Duration = Duration::from_secs(10);

pub struct Health {
    coverage: Coverage,
    cause: Text,
    has_been_live: bool,
    /// What it becomes, and when, unless it recovers first.
    lapse: Option<Lapse>,
}

struct Lapse {
    at: Instant,
    coverage: Coverage,
    cause: Text,
}

impl Health {
    pub fn new() -> Self {
        Self { coverage: Coverage::Syncing, cause: Text::EMPTY, has_been_live: false, lapse: None }
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    pub fn recover(&mut self, feed: Feed<'_>) {
        self.publish(feed, Coverage::Live, Text::EMPTY);
        (self.has_been_live, self.lapse) = (true, None);
    }

    /// Starts the grace: no watch is open.
    pub fn lose_watch(&mut self) {
        if self.coverage == Coverage::Live && self.lapse.is_none() {
            let cause = "no watch has been open for a minute".into();
            self.lapse = Some(Lapse { at: Instant::now() + GRACE, coverage: Coverage::Stale, cause });
        }
    }

    pub fn fail(&mut self, feed: Feed<'_>, failure: &RequestError) {
        let coverage = match failure.fault {
            _ if self.coverage == Coverage::NotGranted => return,
            fault if !self.has_been_live => feed.target.coverage_if_never_read(fault),
            Fault::Forbidden => Coverage::Forbidden,
            _ => Coverage::Stale,
        };
        if coverage != Coverage::NotGranted {
            feed.count(failure.fault);
        }
        let grace = match (self.coverage, failure.fault) {
            (Coverage::Live, Fault::Forbidden | Fault::Timeout) => SHORT_GRACE,
            (Coverage::Live, _) => GRACE,
            // A new CRD answers so for its first moments.
            (Coverage::Syncing, Fault::NotFound | Fault::Throttled) => SHORT_GRACE,
            _ => {
                self.lapse = None;
                return self.publish(feed, coverage, failure.cause.clone());
            }
        };
        let at = Instant::now() + grace;
        let at = self.lapse.as_ref().map_or(at, |earlier| earlier.at.min(at));
        self.lapse = Some(Lapse { at, coverage, cause: failure.cause.clone() });
    }

    /// For a failure that has already lasted through the grace.
    pub fn expire(&mut self, feed: Feed<'_>, failure: &RequestError) {
        if matches!(self.coverage, Coverage::Live | Coverage::Syncing) {
            feed.count(failure.fault);
            self.lapse = None;
            self.publish(feed, Coverage::Stale, failure.cause.clone());
        }
    }

    /// Waits for `work`, and lets the grace run out meanwhile, so that no hanging request keeps a kind live.
    pub async fn during<T>(&mut self, feed: Feed<'_>, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        if let Some(Lapse { at, coverage, cause }) = &self.lapse {
            if let Ok(done) = timeout_at(*at, &mut work).await {
                return done;
            }
            self.publish(feed, *coverage, cause.clone());
            self.lapse = None;
        }
        work.await
    }

    fn publish(&mut self, feed: Feed<'_>, coverage: Coverage, cause: Text) {
        let kind = tracing::field::display(feed.target);
        match coverage {
            _ if coverage == self.coverage && cause == self.cause => return,
            _ if coverage == self.coverage => {}
            Coverage::Stale | Coverage::Forbidden => {
                tracing::warn!(kind, state = %coverage, cause = cause.as_str(), "cannot follow a kind");
            }
            Coverage::Live if self.coverage != Coverage::Syncing => {
                tracing::info!(kind, state = %coverage, "recovered")
            }
            _ => tracing::debug!(kind, state = %coverage, cause = cause.as_str(), "first answer"),
        }
        (self.coverage, self.cause) = (coverage, cause.clone());
        feed.send(feed.target.coverage(coverage, cause));
    }
}
