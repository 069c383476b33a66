//! A live cluster. The only module that uses `kube`, and only for its client.
//!
//! The list and watch loop is our own, because kube's watcher cannot say how fresh it is: it hides bookmarks and
//! reconnections, has no deadline on a list, retries a failing list every second, and holds each page whole, as JSON.

mod backoff;
mod catalog;
mod confirm;
mod connection;
mod descriptors;
mod discovery;
mod envelope;
mod etcd;
mod etcd_probe;
mod framing;
mod health;
mod kubeconfig;
mod list;
mod once;
mod pace;
mod reflector;
mod request_error;
mod supervisor;
mod target;
mod tls;
mod transport;
mod watch;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;
use std::{process, thread};

use anyhow::Context;
use serde::Deserialize;
use tokio::runtime::{Builder, Runtime};

use super::following::Following;
use crate::kinds::Decoder;
use crate::update::{Dangling, Sink};
use connection::Connection;
use kubeconfig::Access;
pub use kubeconfig::ClusterOptions;
use pace::Pace;
use supervisor::Supervisor;
use target::Reader;

pub struct Cluster {
    access: Access,
    /// One thread for every kind, so that a task that is told to stop sends no further update.
    runtime: Runtime,
    pace: Arc<Pace>,
}

impl Cluster {
    /// Reads the kubeconfig, or the pod's service account. It does not reach the server.
    pub fn configure(options: &ClusterOptions) -> anyhow::Result<Self> {
        let pace = Arc::new(Pace::default());
        let for_runtime = pace.clone();
        let pause = move || thread::sleep(for_runtime.take_pause(Instant::now()));
        let runtime = Builder::new_current_thread().enable_all().on_thread_park(pause).build()?;
        Ok(Self { access: runtime.block_on(Access::load(options))?, runtime, pace })
    }

    /// The namespace of the kubeconfig's context.
    pub fn default_namespace(&self) -> &str {
        &self.access.config.default_namespace
    }

    /// The kubeconfig's context, or else the API server's address.
    pub fn name(&self) -> &str {
        self.access.context().unwrap_or_else(|| self.access.server())
    }

    pub fn namespace_names(self) -> anyhow::Result<Vec<String>> {
        #[derive(Deserialize)]
        struct NamespaceList {
            items: Vec<WithName>,
        }
        #[derive(Deserialize)]
        struct WithName {
            metadata: OnlyName,
        }
        #[derive(Deserialize)]
        struct OnlyName {
            name: String,
        }
        let connection = self.connect()?;
        let list = self.runtime.block_on(discovery::fetch::<NamespaceList>(&connection, "/api/v1/namespaces"));
        self.runtime.shutdown_background();
        Ok(list?.items.into_iter().map(|namespace| namespace.metadata.name).collect())
    }

    /// Lists every kind once. A kind that cannot be read shows in its coverage.
    ///
    /// `dangling` gives the references to objects that the sink lacks, which are then confirmed with the server.
    pub fn read(
        self,
        decoder: Decoder,
        sink: Arc<dyn Sink>,
        dangling: impl Fn() -> Vec<Dangling>,
    ) -> anyhow::Result<()> {
        let reader = Reader::new(Box::new(self.connect()?), decoder, self.pace.clone());
        let read = self.runtime.block_on(once::read(&reader, &*sink, dangling));
        // A name lookup that hangs would otherwise hold up the exit.
        self.runtime.shutdown_background();
        read.with_context(|| format!("cannot read the cluster at {}", self.access.server()))
    }

    /// Keeps the sink up to date, on a thread of its own.
    pub fn follow(mut self, decoder: Decoder, sink: Arc<dyn Sink>) -> anyhow::Result<Following> {
        // Beside the server, gzip costs both sides CPU and saves hardly any time.
        self.access.config.disable_compression |= self.access.is_beside_server();
        let supervisor = Supervisor::new(Reader::new(Box::new(self.connect()?), decoder, self.pace.clone()), sink);
        tracing::info!(server = %self.access.server(), "watching");
        Following::spawn("cluster", move |stop| {
            let run = async {
                tokio::select! {
                    never = supervisor.run() => match never {},
                    _ = stop => {}
                }
            };
            // After a panic its rows would stay live for good, so the process must go too.
            if catch_unwind(AssertUnwindSafe(|| self.runtime.block_on(run))).is_err() {
                process::exit(2);
            }
            self.runtime.shutdown_background();
        })
    }

    fn connect(&self) -> anyhow::Result<Connection> {
        let _runtime = self.runtime.enter();
        descriptors::raise_limit();
        Connection::open(self.access.clone())
    }
}
