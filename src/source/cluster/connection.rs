//! kube's client, with credentials that follow their files.

#[cfg(test)]
mod tests;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use futures_util::future::BoxFuture;
use http::header::{ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, CONNECTION, HeaderValue};
use http::{Request, StatusCode};
use http_body_util::BodyExt;
use kube::client::{AuthError, Body};
use kube::{Client, Config};
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::time::Instant;

use super::kubeconfig::Access;
use super::request_error::{RequestError, causes, root_cause};
use super::tls;
use super::transport::{ApiResponse, Get, Transport, Verb};
use crate::model::Fault;

const RELOAD_AT_MOST_EVERY: Duration = Duration::from_secs(10);

pub struct Connection {
    access: Access,
    client: Arc<Mutex<Authenticated>>,
    /// Locked during a reload, so that a credential plugin that hangs is not started again and again.
    reloaded: Arc<tokio::sync::Mutex<Instant>>,
}

impl Connection {
    /// Runs the credential plugin, if there is one. Needs a runtime.
    pub fn open(access: Access) -> anyhow::Result<Self> {
        let client = Authenticated::new(access.config.clone()).context("cannot use the cluster's credentials")?;
        Ok(Self { access, client: Arc::new(client.into()), reloaded: Arc::new(Instant::now().into()) })
    }

    /// kube never refreshes an inline token or a client certificate.
    fn reload_credentials(&self) {
        let Ok(mut reloaded) = self.reloaded.clone().try_lock_owned() else { return };
        if reloaded.elapsed() < RELOAD_AT_MOST_EVERY {
            return;
        }
        let (access, current) = (self.access.clone(), self.client.clone());
        // A plugin blocks. On this thread it would stop every deadline, and so leave every kind live.
        tokio::task::spawn_blocking(move || {
            // A context that now names another server must not mix that cluster's objects with these.
            if let Ok(Access { config, .. }) = Handle::current().block_on(Access::load(&access.options))
                && config.cluster_url == access.config.cluster_url
                && let Ok(client) = Authenticated::new(config)
            {
                *current.lock() = client;
            }
            *reloaded = Instant::now();
        });
    }
}

impl Transport for Connection {
    fn send<'a>(&'a self, get: Get<'a>) -> BoxFuture<'a, Result<ApiResponse, RequestError>> {
        Box::pin(async move {
            let mut request = Request::get(get.path).header(ACCEPT, get.accept);
            if get.verb == Verb::List && !self.access.config.disable_compression {
                request = request.header(ACCEPT_ENCODING, "gzip");
            }
            // A load balancer drops a server that has lost etcd, but leaves its connections open. A watch that reused
            // one would stay on that server for good, while the probe of etcd reached a healthy one, and so would the
            // retries of a list. And a list grows its connection's read buffer, which the next watch would hold on to.
            if get.verb != Verb::Get {
                request = request.header(CONNECTION, "close");
            }
            let (client, token) = self.client.lock().current();
            if let Some(token) = token {
                request = request.header(AUTHORIZATION, token);
            }
            let request = request.body(Body::empty());
            let request =
                request.map_err(|error| RequestError::new(Fault::NotFound, format!("{}: {error}", get.path)))?;
            let response = client.send(request).await.map_err(failure)?;
            if response.status() == StatusCode::UNAUTHORIZED {
                self.reload_credentials();
            }
            Ok(response.map(|body| body.map_err(failure).boxed_unsync()))
        })
    }

    fn request_timeout(&self) -> Option<Duration> {
        self.access.options.request_timeout
    }
}

struct Authenticated {
    client: Client,
    /// With the last header that it gave. It is read here, since kube would send the newline at its end too.
    token_file: Option<(PathBuf, HeaderValue)>,
}

impl Authenticated {
    fn new(mut config: Config) -> anyhow::Result<Self> {
        let user = &mut config.auth_info;
        let is_outranked = user.token.is_some() || user.auth_provider.is_some() || user.password.is_some();
        let mut token_file = None;
        if let Some(path) = user.token_file.take().filter(|_| !is_outranked).map(PathBuf::from) {
            let header = bearer(&path).with_context(|| format!("cannot read the token file {}", path.display()))?;
            (token_file, user.exec) = (Some((path, header)), None);
        }
        tls::install_provider();
        Ok(Self { client: Client::try_from(config).map_err(|error| anyhow!(describe(&error)))?, token_file })
    }

    /// While the file cannot be read, its last token stays in use, as in client-go's transport/token_source.go.
    fn current(&mut self) -> (Client, Option<HeaderValue>) {
        if let Some((path, header)) = &mut self.token_file
            && let Ok(fresh) = bearer(path)
        {
            *header = fresh;
        }
        (self.client.clone(), self.token_file.as_ref().map(|(_, header)| header.clone()))
    }
}

fn bearer(token_file: &std::path::Path) -> anyhow::Result<HeaderValue> {
    let text = fs::read_to_string(token_file)?;
    anyhow::ensure!(!text.trim().is_empty(), "it is empty");
    let header = HeaderValue::try_from(format!("Bearer {}", text.trim()));
    let mut header = header.map_err(|_| anyhow!("it must hold one token, on one line"))?;
    header.set_sensitive(true);
    Ok(header)
}

fn failure(error: kube::Error) -> RequestError {
    let fault = if matches!(error, kube::Error::Auth(_)) { Fault::Unauthorized } else { Fault::Connection };
    RequestError::new(fault, describe(&error))
}

/// kube's own message for a failed plugin holds its standard output, and so perhaps a token.
fn describe(error: &kube::Error) -> String {
    let known = causes(error).find_map(|error| match error.downcast_ref() {
        Some(AuthError::AuthExecRun { cmd, out }) => {
            Some(format!("{cmd} failed ({}) {}", out.status, String::from_utf8_lossy(&out.stderr).trim()))
        }
        Some(AuthError::AuthExecStart(cause)) => Some(format!("the credential plugin cannot be started: {cause}")),
        _ => tls::explain(error).map(String::from),
    });
    known.unwrap_or_else(|| root_cause(error))
}
