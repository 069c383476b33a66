//! Keeps one target up to date: lists it, watches it, and decides after each failure where to pick up again.

#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::backoff::Backoff;
use super::descriptors::{self, WatchPermit};
use super::etcd_probe;
use super::health::Health;
use super::list::{Freshness, list};
use super::request_error::RequestError;
use super::target::Feed;
use super::watch::OpenWatch;
use crate::model::{Coverage, Fault};

/// A watch counts as working once it has stayed open this long. An expired revision is refused only after the 200.
const SETTLED_AFTER: Duration = Duration::from_secs(2);
/// Only a watch that lasts this long ends the backoff. A list does not, or a failing watch would relist without pause.
const STABLE_AFTER: Duration = Duration::from_secs(20);
/// A watch that is open again this soon after it broke needs no relist: etcd cannot have been restored meanwhile.
const RESUME_WITHIN: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NextRequest {
    List(Freshness),
    Watch,
    /// The server has been out of reach, and may have come back from a backup. It would accept a watch from a revision
    /// that it has never had, and stay silent. So a relist is due, once a watch works and the relist is of use.
    WatchThenList,
}

pub struct Reflector {
    step: NextRequest,
    revision: String,
    /// No watch has worked since the last list. Lists alone do not keep a kind live, since they miss what lies between.
    is_unwatched: bool,
    /// When the watch that is to be resumed failed, or ended early. One that ran its course shows that the server was
    /// up, so a server that is only slow to renew watches is spared a relist each time.
    broke: Option<Instant>,
    health: Health,
    backoff: Backoff,
    /// Kept between watches, so that the built-in kinds, which start first, never lose theirs to custom ones.
    permit: Option<WatchPermit>,
}

impl Reflector {
    pub fn new() -> Self {
        Self {
            step: NextRequest::List(Freshness::Cached),
            revision: String::new(),
            is_unwatched: false,
            broke: None,
            health: Health::new(),
            backoff: Backoff::default(),
            permit: None,
        }
    }

    /// For a kind that is now served in another way. Its rows stay, within the usual grace, until they are relisted.
    pub fn start_over(&mut self) {
        self.step = NextRequest::List(Freshness::Latest);
        self.health.lose_watch();
        self.backoff.reset();
    }

    pub async fn run(&mut self, feed: Feed<'_>) -> Infallible {
        loop {
            let outage = tokio::select! {
                biased;
                outage = feed.reader.etcd.lost() => outage,
                never = self.list_and_watch(feed) => match never {},
            };
            self.health.expire(feed, &outage);
            feed.reader.etcd.recovered().await;
            // It may have come back from a backup.
            (self.step, self.is_unwatched) = (NextRequest::List(Freshness::Latest), false);
        }
    }

    async fn list_and_watch(&mut self, feed: Feed<'_>) -> Infallible {
        loop {
            self.permit = self.permit.take().or_else(descriptors::watch_permit);
            let outcome = match self.step {
                NextRequest::List(freshness) => self.list(feed, freshness).await,
                NextRequest::Watch | NextRequest::WatchThenList => self.watch(feed).await,
            };
            self.health.lose_watch();
            if let Err(failure) = outcome {
                tracing::debug!(kind = %feed.target, cause = failure.cause.as_str(), "request failed");
                self.health.fail(feed, &failure);
                self.permit.take_if(|_| self.health.coverage() == Coverage::NotGranted);
                let pause = self.backoff.after(&failure, self.health.coverage());
                self.broke.get_or_insert_with(Instant::now);
                self.health.during(feed, sleep(pause)).await;
            }
        }
    }

    async fn list(&mut self, feed: Feed<'_>, freshness: Freshness) -> Result<(), RequestError> {
        let listed = self.health.during(feed, list(feed, freshness)).await;
        self.revision = listed.inspect_err(|failure| {
            // The cache answers in one response, which may be more than the server or a proxy delivers in time.
            if matches!(failure.fault, Fault::Timeout | Fault::Server | Fault::Connection) {
                self.step = NextRequest::List(Freshness::Latest);
            }
        })?;
        (self.step, self.broke) = (NextRequest::Watch, None);
        self.permit = self.permit.take().or_else(descriptors::watch_permit);
        if !std::mem::replace(&mut self.is_unwatched, true) && self.permit.is_some() {
            self.health.recover(feed);
        }
        Ok(())
    }

    async fn watch(&mut self, feed: Feed<'_>) -> Result<(), RequestError> {
        if self.permit.is_none() {
            return Err(descriptors::exhausted());
        }
        let opened = self.health.during(feed, OpenWatch::open(feed, &self.revision)).await;
        let watch = opened.inspect_err(|failure| match failure.fault {
            Fault::Expired => self.step = NextRequest::List(Freshness::Latest),
            Fault::Throttled => {}
            _ => self.step = NextRequest::WatchThenList,
        })?;
        if let Some(path) = etcd_probe::path_in(feed.target) {
            feed.reader.etcd.offer_probe_path(path);
        }
        let began = Instant::now();
        // The opening counts too: a server that is starting takes a connection at once, and answers when it is up.
        if self.broke.take().is_some_and(|broke| began - broke > RESUME_WITHIN) {
            self.step = NextRequest::WatchThenList;
        }
        let earliest_end = watch.earliest_end();
        let outcome = self.follow(feed, watch).await;
        self.broke = Some(Instant::now()).filter(|ended| *ended < earliest_end);
        if began.elapsed() >= STABLE_AFTER {
            self.backoff.reset();
        }
        outcome.inspect_err(|failure| match failure.fault {
            Fault::Connection | Fault::Throttled => {}
            Fault::Timeout => self.step = NextRequest::WatchThenList,
            _ => self.step = NextRequest::List(Freshness::Latest),
        })
    }

    async fn follow(&mut self, feed: Feed<'_>, mut watch: OpenWatch<'_>) -> Result<(), RequestError> {
        if let Ok(ended) = self.health.during(feed, timeout(SETTLED_AFTER, watch.run(&mut self.revision))).await {
            return ended.and(Err(RequestError::new(Fault::Connection, "the watch closed at once")));
        }
        self.is_unwatched = false;
        if self.step == NextRequest::WatchThenList {
            self.step = NextRequest::List(Freshness::Latest);
            return Ok(());
        }
        self.health.recover(feed);
        watch.run(&mut self.revision).await
    }
}
