//! The HTTP server: metrics, probes and the status page. No client can hold it up, or make its memory grow.

mod address;
mod allowance;
mod body;
mod connection;
mod render;
mod routes;
mod tls;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use hyper_util::server::graceful::GracefulShutdown;
use tokio::time::{sleep, timeout};

use crate::engine::Engine;
use crate::report::page::Watched;
pub use address::Address;
use connection::Port;
use routes::{Routes, Site};
pub use tls::{Tls, TlsFiles};

/// How long answers under way get to finish after a signal.
const DRAIN: Duration = Duration::from_secs(3);

pub struct Server {
    listeners: Vec<(TcpListener, Site)>,
    tls: Option<Arc<Tls>>,
}

impl Server {
    /// The page shows every tenant's messages. So it is beside the metrics only where those cannot leave this machine.
    pub fn bind(listen: &Address, page_listen: Option<&Address>, tls: Option<Tls>) -> anyhow::Result<Self> {
        let bind = |address: &Address| address.bind().with_context(|| format!("cannot listen on {address}"));
        let main = bind(listen)?;
        let is_loopback = main.local_addr()?.ip().to_canonical().is_loopback();
        let site = if is_loopback && page_listen.is_none() { Site::MetricsAndPage } else { Site::Metrics };
        let page = page_listen.map(bind).transpose()?.map(|listener| (listener, Site::Page));
        Ok(Self { listeners: [(main, site)].into_iter().chain(page).collect(), tls: tls.map(Arc::new) })
    }

    /// Serves until SIGTERM or SIGINT.
    pub fn run(self, engine: Arc<Engine>, watched: Watched) -> anyhow::Result<()> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(self.serve(engine, watched))
    }

    async fn serve(self, engine: Arc<Engine>, watched: Watched) -> anyhow::Result<()> {
        let stop = stop_signal()?;
        let routes = Arc::new(Routes::new(engine, watched)?);
        let graceful = GracefulShutdown::new();
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        let mut ports = Vec::new();
        for (listener, site) in self.listeners {
            let address = listener.local_addr()?;
            if site != Site::Page {
                tracing::info!(%address, "listening");
            }
            if site != Site::Metrics {
                tracing::info!(url = %format_args!("{scheme}://{address}/"), "status page");
            }
            ports.push(Port::new(listener, site, routes.clone(), self.tls.clone())?);
        }
        // Readiness is logged and latched by whoever first sees it, and there may be no probe to do so.
        let announce = async {
            while routes.clone().unreadiness().await.is_some() {
                sleep(Duration::from_secs(1)).await;
            }
            std::future::pending::<()>().await;
        };
        tokio::select! {
            _ = futures_util::future::join_all(ports.iter().map(|port| port.accept(&graceful))) => {}
            () = announce => {}
            () = stop => tracing::info!("stopping"),
        }
        drop(ports);
        timeout(DRAIN, graceful.shutdown()).await.ok();
        Ok(())
    }
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { tokio::signal::ctrl_c().await.unwrap_or_default() })
}
