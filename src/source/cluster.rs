//! A live cluster. The only module that uses `kube`, and only for its client.
//!
//! The list and watch loop is our own, because kube's watcher cannot say how fresh it is: it hides bookmarks and
//! reconnections, has no deadline on a list, retries a failing list every second, and holds each page whole, as JSON.

mod access;
mod backoff;
mod catalog;
mod discovery;
mod envelope;
mod failure;
mod fleet;
mod framing;
mod health;
mod list;
mod once;
mod pace;
mod reflector;
mod target;
mod transport;
mod watch;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::{process, thread};

use anyhow::Context;
use tokio::runtime::{Builder, Runtime};

use crate::kinds::Decoder;
use crate::update::Sink;
use access::Access;
use fleet::Fleet;
use pace::Pace;
use target::Reader;

pub struct Cluster {
    access: Access,
    /// One thread for every kind, so that a task that is told to stop sends no further update.
    runtime: Runtime,
    pace: Arc<Pace>,
}

impl Cluster {
    /// Reads the kubeconfig, or the pod's service account. It does not reach the server.
    pub fn configure(kubeconfig: Option<&Path>, context: Option<&str>) -> anyhow::Result<Self> {
        let pace = Arc::new(Pace::default());
        let resting = pace.clone();
        let rest = move || thread::sleep(resting.take_rest());
        let runtime = Builder::new_current_thread().enable_all().on_thread_park(rest).build()?;
        Ok(Self { access: runtime.block_on(Access::load(kubeconfig, context))?, runtime, pace })
    }

    /// The namespace of the kubeconfig's context.
    pub fn default_namespace(&self) -> &str {
        self.access.default_namespace()
    }

    /// Lists every kind once. A kind that cannot be read shows in its coverage.
    pub fn read(self, decoder: Decoder, sink: Arc<dyn Sink>) -> anyhow::Result<()> {
        let reader = self.reader(decoder)?;
        let read = self.runtime.block_on(once::read(&reader, &*sink));
        // A name lookup that hangs would otherwise hold up the exit.
        self.runtime.shutdown_background();
        read.with_context(|| format!("cannot read the cluster at {}", self.access.server()))
    }

    /// Keeps the sink up to date, on a thread of its own, for as long as the process lives.
    pub fn follow(self, decoder: Decoder, sink: Arc<dyn Sink>) -> anyhow::Result<()> {
        let fleet = Fleet::new(self.reader(decoder)?, sink);
        tracing::info!(server = %self.access.server(), "watching");
        thread::Builder::new().name("cluster".into()).spawn(move || {
            // Only a panic ends it. Its rows would stay live for good, so the process must go too.
            let Err(_) = catch_unwind(AssertUnwindSafe(|| self.runtime.block_on(fleet.run())));
            process::exit(2);
        })?;
        Ok(())
    }

    fn reader(&self, decoder: Decoder) -> anyhow::Result<Reader> {
        let _runtime = self.runtime.enter();
        Ok(Reader { transport: Box::new(self.access.connect()?), decoder, pace: self.pace.clone() })
    }
}
