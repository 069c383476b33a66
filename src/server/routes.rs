//! What each path answers, and to whom.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use http::header::{self, HeaderValue};
use http::request::Parts;
use http::uri::Authority;
use http::{HeaderMap, Method, StatusCode};
use http_body_util::Full;
use itertools::Itertools;

use super::allowance::Hangup;
use super::body::SharedBody;
use super::render::{Document, RenderError, Renderer};
use crate::engine::Engine;
use crate::metrics;
use crate::model::Coverage;
use crate::report::page::{POLICY, Screen, Watched};

const HTML: &str = "text/html; charset=utf-8";

type Answer = http::Response<Full<SharedBody>>;

/// What a port serves, besides the probes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Metrics,
    MetricsAndPage,
    Page,
}

#[derive(Clone)]
pub struct Client {
    pub site: Site,
    /// It has shown a certificate, or needs none.
    pub is_trusted: bool,
    pub hangup: Hangup,
}

pub struct Routes {
    engine: Arc<Engine>,
    metrics: Renderer,
    /// Apart, so that no number of browsers delays a scrape.
    pages: Renderer,
    has_synced: AtomicBool,
}

impl Routes {
    pub fn new(engine: Arc<Engine>, watched: Watched) -> io::Result<Self> {
        let (metrics, pages) = (Renderer::of(engine.clone(), watched.clone())?, Renderer::of(engine.clone(), watched)?);
        Ok(Self { engine, metrics, pages, has_synced: AtomicBool::new(false) })
    }

    pub async fn answer(self: Arc<Self>, request: &Parts, client: Client) -> Answer {
        let query = || request.uri.query().unwrap_or_default().to_owned();
        let path = request.uri.path();
        let page = match Screen::at(path) {
            Some(screen) => Some(Document::Page { screen, query: query() }),
            None => (path == "/findings").then(|| Document::Findings { query: query() }),
        };
        let document = match (path, client.site, page) {
            _ if request.method != Method::GET && request.method != Method::HEAD => {
                let mut response = text(StatusCode::METHOD_NOT_ALLOWED, "only GET and HEAD are served");
                response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
                return response;
            }
            // The kubelet has no client certificate.
            ("/healthz", ..) => return text(StatusCode::OK, "ok"),
            ("/readyz", ..) => return self.readiness().await,
            _ if !client.is_trusted => return text(StatusCode::FORBIDDEN, "a client certificate is required"),
            ("/metrics", Site::Metrics | Site::MetricsAndPage, _) => Document::Metrics,
            (_, Site::Metrics, Some(_)) => {
                return text(
                    StatusCode::NOT_FOUND,
                    "the metrics are at /metrics, and the status page at --page-listen",
                );
            }
            (_, Site::MetricsAndPage, Some(_)) if !names_this_machine(&request.headers) => {
                return text(StatusCode::FORBIDDEN, "open the page as localhost, or serve it with --page-listen");
            }
            (.., Some(page)) => page,
            _ => return text(StatusCode::NOT_FOUND, "not found"),
        };
        self.document(document, accepts_gzip(&request.headers), client.hangup).await
    }

    async fn document(&self, document: Document, gzip: bool, client: Hangup) -> Answer {
        let (renderer, content_type) = match document {
            Document::Metrics => (&self.metrics, metrics::CONTENT_TYPE),
            Document::Page { .. } => (&self.pages, HTML),
            Document::Findings { .. } => (&self.pages, "application/json"),
        };
        match renderer.render(document, gzip, client).await {
            Ok(body) => {
                let mut response = response(StatusCode::OK, content_type, body);
                response.headers_mut().insert(header::VARY, HeaderValue::from_static("Accept-Encoding"));
                if gzip {
                    response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
                }
                response
            }
            Err(RenderError::BadQuery(page)) if content_type == HTML => {
                response(StatusCode::BAD_REQUEST, HTML, SharedBody::line(&page))
            }
            Err(RenderError::BadQuery(cause)) => text(StatusCode::BAD_REQUEST, &cause),
            Err(RenderError::Failed) => {
                tracing::error!("a render failed");
                text(StatusCode::INTERNAL_SERVER_ERROR, "the render failed; see kubegap's log")
            }
        }
    }

    async fn readiness(self: Arc<Self>) -> Answer {
        match self.unreadiness().await {
            None => text(StatusCode::OK, "ok"),
            Some(cause) => text(StatusCode::SERVICE_UNAVAILABLE, &cause),
        }
    }

    /// Why it is not ready. Once every kind has had its first answer, a new CRD that is syncing no longer counts.
    pub async fn unreadiness(self: Arc<Self>) -> Option<String> {
        // The state's lock can wait for a render, and this thread must go on answering /healthz.
        let look = tokio::task::spawn_blocking(move || {
            self.engine.read(|state| {
                let having = |coverage| state.watches().filter(move |watch| watch.coverage == coverage);
                if state.is_ready() && !self.has_synced.swap(true, Ordering::Relaxed) {
                    let (live, not_granted) = (having(Coverage::Live).count(), having(Coverage::NotGranted).count());
                    tracing::info!(live, not_granted, "ready");
                    for namespace in state.absent_namespaces() {
                        tracing::warn!(namespace, "a configured namespace does not exist");
                    }
                }
                let syncing = state.syncing().take(20).join(", ");
                if !self.has_synced.load(Ordering::Relaxed) && !syncing.is_empty() {
                    Some(format!("syncing {syncing}"))
                } else {
                    having(Coverage::Live).next().is_none().then(|| "no kind can be read; see kubegap's log".into())
                }
            })
        });
        look.await.unwrap_or_else(|_| Some("stopping".into()))
    }
}

fn text(status: StatusCode, line: &str) -> Answer {
    response(status, "text/plain; charset=utf-8", SharedBody::line(line))
}

fn response(status: StatusCode, content_type: &'static str, body: SharedBody) -> Answer {
    let mut response = Answer::new(Full::new(body));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, POLICY.as_str()),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn accepts_gzip(headers: &HeaderMap) -> bool {
    let values = headers.get_all(header::ACCEPT_ENCODING).into_iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).any(|offer| {
        let (coding, weight) = offer.split_once(';').unwrap_or((offer, ""));
        let is_refused = weight.trim().strip_prefix("q=").is_some_and(|weight| weight.parse() == Ok(0.0));
        coding.trim().eq_ignore_ascii_case("gzip") && !is_refused
    })
}

/// A web site can point its own name at 127.0.0.1, and so have a visitor's browser read the page for it.
fn names_this_machine(headers: &HeaderMap) -> bool {
    headers.get(header::HOST).is_none_or(|host| {
        Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
            let host = authority.host();
            host.eq_ignore_ascii_case("localhost") || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::Builtin;
    use crate::model::{Text, Time};
    use crate::update::{Sink, Update};

    fn with(name: header::HeaderName, value: &'static str) -> HeaderMap {
        HeaderMap::from_iter([(name, HeaderValue::from_static(value))])
    }

    #[tokio::test]
    async fn readiness_waits_for_the_first_answer_of_a_kind_that_only_gives_evidence() {
        let engine = Arc::new(Engine::for_serving(Arc::default()));
        let routes = Arc::new(Routes::new(engine.clone(), Watched::Demo).unwrap());
        let cover = |builtin: Builtin, coverage| {
            let (kind, scope, cause) = (builtin.kind().clone(), Text::EMPTY, Text::EMPTY);
            engine.apply(Update::Coverage { kind, scope, coverage, cause }, Time::now());
        };
        cover(Builtin::Pod, Coverage::Live);
        cover(Builtin::Event, Coverage::Syncing);
        assert_eq!(routes.clone().unreadiness().await.as_deref(), Some("syncing Event"));
        cover(Builtin::Event, Coverage::Stale);
        assert_eq!(routes.unreadiness().await, None);
    }

    #[test]
    fn gzip_is_sent_only_to_those_who_accept_it() {
        let accepts = |value| accepts_gzip(&with(header::ACCEPT_ENCODING, value));
        assert_eq!(["gzip", "br, GZIP;q=0.5", "deflate ,gzip "].map(accepts), [true; 3]);
        assert_eq!(["", "identity", "gzip;q=0", "gzip; q=0.000", "x-gzipped"].map(accepts), [false; 5]);
    }

    #[test]
    fn only_localhost_and_addresses_name_this_machine() {
        let names = |value| names_this_machine(&with(header::HOST, value));
        assert_eq!(["localhost:8080", "LOCALHOST", "127.0.0.1:8080", "[::1]:8080"].map(names), [true; 4]);
        assert_eq!(["a.test", "localhost.a.test:8080", "127.0.0.1.a.test", ""].map(names), [false; 4]);
    }
}
