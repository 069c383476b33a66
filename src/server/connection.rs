//! Accepts connections. Each carries one request, within a deadline.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::allowance::{Allowance, Hangup};
use super::routes::{Client, Routes, Site};
use super::tls::Tls;

/// Well within the usual limit of 1,024 open files, which the watches share.
const MOST_CONNECTIONS: usize = 256;
const TIME_TO_ASK: Duration = Duration::from_secs(10);
const TIME_TO_FINISH: Duration = Duration::from_mins(1);
const LARGEST_REQUEST: usize = 32 << 10;

pub struct Port {
    listener: TcpListener,
    site: Site,
    routes: Arc<Routes>,
    tls: Option<Arc<Tls>>,
    connections: Allowance,
}

impl Port {
    pub fn new(
        bound: std::net::TcpListener,
        site: Site,
        routes: Arc<Routes>,
        tls: Option<Arc<Tls>>,
    ) -> io::Result<Self> {
        bound.set_nonblocking(true)?;
        Ok(Self {
            listener: TcpListener::from_std(bound)?,
            site,
            routes,
            tls,
            connections: Allowance::new(MOST_CONNECTIONS),
        })
    }

    pub async fn accept(&self, graceful: &GracefulShutdown) -> Infallible {
        loop {
            let Ok((stream, _)) = self.listener.accept().await else {
                // Out of descriptors, most likely. Deadlines will free some.
                sleep(Duration::from_millis(100)).await;
                continue;
            };
            let hangup = Hangup::default();
            let ticket = self.connections.admit(1, vec![hangup.clone()]);
            let client = Client { site: self.site, is_trusted: true, hangup: hangup.clone() };
            let served = secure(stream, self.tls.clone(), client, self.routes.clone(), graceful.watcher());
            tokio::spawn(async move {
                let _ticket = ticket;
                tokio::select! {
                    outcome = served => outcome.unwrap_or_else(|cause| tracing::debug!(%cause, "connection failed")),
                    () = sleep(TIME_TO_FINISH) => tracing::debug!("dropped a slow client"),
                    () = hangup.notified() => tracing::debug!("dropped the oldest client to make room"),
                }
            });
        }
    }
}

async fn secure(
    stream: TcpStream,
    tls: Option<Arc<Tls>>,
    client: Client,
    routes: Arc<Routes>,
    shutdown: Watcher,
) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    let Some(tls) = tls else { return answer(stream, client, routes, shutdown).await };
    let stream = timeout(TIME_TO_ASK, tls.acceptor().accept(stream)).await??;
    let is_trusted = !tls.verifies_clients() || stream.get_ref().1.peer_certificates().is_some();
    answer(stream, Client { is_trusted, ..client }, routes, shutdown).await
}

async fn answer(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    client: Client,
    routes: Arc<Routes>,
    shutdown: Watcher,
) -> anyhow::Result<()> {
    let service = service_fn(move |request: http::Request<_>| {
        let (routes, client, (head, _)) = (routes.clone(), client.clone(), request.into_parts());
        async move { Ok::<_, Infallible>(routes.answer(&head, client).await) }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(TIME_TO_ASK)
        .max_buf_size(LARGEST_REQUEST)
        .keep_alive(false)
        .half_close(true)
        // Otherwise hyper copies the body, which then escapes the budget for bodies.
        .writev(true)
        .serve_connection(TokioIo::new(stream), service);
    Ok(shutdown.watch(connection).await?)
}
