//! Reads the cluster once, for the commands that print a result and end.

use std::time::Duration;

use futures_util::future::join_all;
use indicatif::{HumanCount, ProgressBar, ProgressFinish};
use parking_lot::Mutex;
use serde::de::IgnoredAny;

use super::backoff::with_retries;
use super::catalog::Catalog;
use super::confirm;
use super::discovery::{Discovery, fetch};
use super::list::{Freshness, list};
use super::request_error::RequestError;
use super::target::{Feed, Reader, WatchTarget};
use crate::kinds::Builtin;
use crate::model::{Coverage, Fault, Resource, Text, Time};
use crate::update::{Dangling, Sink, Update};

/// Fails only if the server cannot be reached, or does not accept the credentials.
pub async fn read(reader: &Reader, sink: &dyn Sink, dangling: impl Fn() -> Vec<Dangling>) -> Result<(), RequestError> {
    let once = OneShot { reader, sink, catalog: Mutex::default(), listed: Mutex::default(), progress: spinner() };
    if let Err(failure) = fetch::<IgnoredAny>(&*reader.transport, "/version").await
        && matches!(failure.fault, Fault::Connection | Fault::Timeout | Fault::Unauthorized | Fault::Decode)
    {
        return Err(failure);
    }
    let plain = Builtin::ALL.iter().filter(|builtin| **builtin != Builtin::Crd);
    tokio::join!(join_all(plain.map(|builtin| once.read(builtin.resource()))), once.read_other_kinds());
    let listed = std::mem::take(&mut *once.listed.lock());
    confirm::absences(reader, sink, &listed, dangling).await;
    Ok(())
}

/// Drawn on stderr, and only if that is a terminal.
fn spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message("Reading the cluster").with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

struct OneShot<'a> {
    reader: &'a Reader,
    sink: &'a dyn Sink,
    catalog: Mutex<Catalog>,
    listed: Mutex<Vec<WatchTarget>>,
    progress: ProgressBar,
}

impl OneShot<'_> {
    async fn read_other_kinds(&self) {
        let mut discovery = Discovery::new(&self.reader.decoder);
        tokio::join!(self.read(Builtin::Crd.resource()), discovery.refresh(self.reader, self.sink));
        let resources: Vec<Resource> = {
            let mut catalog = self.catalog.lock();
            catalog.discover(discovery.resources());
            catalog.resources().into_values().cloned().collect()
        };
        join_all(resources.iter().map(|resource| self.read(resource))).await;
    }

    async fn read(&self, resource: &Resource) {
        self.sink.apply(Update::Served(resource.clone()), Time::now());
        let targets = WatchTarget::all_of(resource, self.reader.decoder.config());
        join_all(targets.iter().map(async |target| {
            let feed = Feed { reader: self.reader, target, sink: self };
            feed.send(match with_retries(|| list(feed, Freshness::Latest)).await {
                Ok(_) => target.coverage(Coverage::Live, Text::EMPTY),
                Err(failure) => target.coverage(target.coverage_if_never_read(failure.fault), failure.cause),
            });
        }))
        .await;
        self.listed.lock().extend(targets);
    }
}

impl Sink for OneShot<'_> {
    fn apply(&self, update: Update, at: Time) {
        let kind = match &update {
            Update::Put(object, _) => {
                self.progress.inc(1);
                if self.progress.position().is_multiple_of(500) {
                    let objects = HumanCount(self.progress.position());
                    self.progress.set_message(format!("Reading the cluster: {objects} objects"));
                }
                Some(&object.kind)
            }
            Update::ListBegan { kind, .. } | Update::ListEnded { kind, .. } => Some(kind),
            _ => None,
        };
        if kind.is_some_and(|kind| kind.is(Builtin::Crd)) {
            self.catalog.lock().observe(&update);
        }
        self.sink.apply(update, at);
    }
}
