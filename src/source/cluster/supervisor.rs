//! Runs a reflector for every target, and starts and stops them as kinds come and go.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::sleep;

use super::catalog::Catalog;
use super::discovery::Discovery;
use super::etcd_probe;
use super::reflector::Reflector;
use super::target::{Feed, Reader, WatchTarget};
use crate::kinds::{Builtin, Need};
use crate::model::{Coverage, Kind, Resource, Text, Time};
use crate::update::{Sink, Update};

const REDISCOVER_AFTER: Duration = Duration::from_mins(1);
const REDISCOVER_AFTER_FAILURE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Supervisor {
    reader: Arc<Reader>,
    sink: Arc<dyn Sink>,
    custom: Arc<Mutex<CustomKinds>>,
}

/// The kinds that are not built in.
#[derive(Default)]
struct CustomKinds {
    catalog: Catalog,
    running: BTreeMap<Kind, Control>,
}

/// Tells a kind's reflectors how it is now served. Dropping it stops them.
type Control = watch::Sender<Resource>;

impl Supervisor {
    /// Announces every built-in kind as syncing, so that not even the first scrape looks healthy.
    pub fn new(reader: Reader, sink: Arc<dyn Sink>) -> Self {
        let supervisor = Self { reader: Arc::new(reader), sink, custom: Arc::default() };
        Builtin::ALL.iter().for_each(|builtin| supervisor.announce(builtin.resource()));
        supervisor
    }

    pub async fn run(self) -> Infallible {
        tokio::select! {
            never = self.run_reflectors() => never,
            never = etcd_probe::run(&self.reader) => never,
        }
    }

    async fn run_reflectors(&self) -> Infallible {
        // Discovery goes first. Otherwise `/readyz` could pass on the built-in kinds, before the others are announced.
        let mut discovery = Discovery::new(&self.reader.decoder);
        let mut pause = self.discover(&mut discovery).await;
        // Where file descriptors are short, the kinds that start first get them.
        let builtins = Builtin::ALL.iter().sorted_by_key(|builtin| builtin.kind().need() != Some(Need::Required));
        let _builtins: Vec<Control> = builtins.map(|builtin| self.start(builtin.resource())).collect();
        loop {
            sleep(pause).await;
            pause = self.discover(&mut discovery).await;
        }
    }

    async fn discover(&self, discovery: &mut Discovery) -> Duration {
        let is_complete = discovery.refresh(&self.reader, &*self.sink).await;
        let mut custom = self.custom.lock();
        custom.catalog.discover(discovery.resources());
        self.reconcile(&mut custom);
        if is_complete { REDISCOVER_AFTER } else { REDISCOVER_AFTER_FAILURE }
    }

    fn reconcile(&self, CustomKinds { catalog, running }: &mut CustomKinds) {
        let wanted = catalog.resources();
        running.retain(|kind, control| {
            let stays = wanted.get(kind).is_some_and(|resource| resource.namespaced == control.borrow().namespaced);
            if !stays {
                tracing::debug!(%kind, "no longer served");
                self.send(Update::Unserved(kind.clone()));
            }
            stays
        });
        for (kind, resource) in wanted {
            match running.get(kind) {
                Some(control) if *control.borrow() == *resource => {}
                Some(control) => {
                    self.send(Update::Served(resource.clone()));
                    control.send_replace(resource.clone());
                }
                None => {
                    self.announce(resource);
                    running.insert(kind.clone(), self.start(resource));
                }
            }
        }
    }

    fn announce(&self, resource: &Resource) {
        self.send(Update::Served(resource.clone()));
        for target in WatchTarget::all_of(resource, self.reader.decoder.config()) {
            self.send(target.coverage(Coverage::Syncing, Text::EMPTY));
        }
    }

    fn start(&self, resource: &Resource) -> Control {
        let control = Control::new(resource.clone());
        let sink = if resource.kind.is(Builtin::Crd) { Arc::new(self.clone()) } else { self.sink.clone() };
        for target in WatchTarget::all_of(resource, self.reader.decoder.config()) {
            tokio::spawn(supervise(self.reader.clone(), target, sink.clone(), control.subscribe()));
        }
        control
    }

    fn send(&self, update: Update) {
        self.sink.apply(update, Time::now());
    }
}

/// The updates about CRDs pass through here. Their kinds are thus announced before the CRDs themselves are live.
impl Sink for Supervisor {
    fn apply(&self, update: Update, at: Time) {
        let mut custom = self.custom.lock();
        if custom.catalog.observe(&update) {
            self.reconcile(&mut custom);
        }
        self.sink.apply(update, at);
    }
}

async fn supervise(reader: Arc<Reader>, target: WatchTarget, sink: Arc<dyn Sink>, served: watch::Receiver<Resource>) {
    let run = tokio::spawn(reflect(reader, target.clone(), sink.clone(), served));
    // A panic is a bug, but it must not leave rows that look live and that nothing updates.
    if run.await.is_err_and(|error| error.is_panic()) {
        sink.apply(target.coverage(Coverage::Stale, "kubegap failed; see its log, and restart it".into()), Time::now());
    }
}

async fn reflect(
    reader: Arc<Reader>,
    mut target: WatchTarget,
    sink: Arc<dyn Sink>,
    mut served: watch::Receiver<Resource>,
) {
    let mut reflector = Reflector::new();
    loop {
        tokio::select! {
            biased;
            changed = served.changed() => if changed.is_err() { return },
            never = reflector.run(Feed { reader: &reader, target: &target, sink: &*sink }) => match never {},
        }
        target.resource = served.borrow().clone();
        reflector.start_over();
    }
}
