//! Notices an API server that is cut off from etcd.
//!
//! Such a server goes on answering watches from its cache, which no longer changes, so it looks like a quiet cluster. A
//! list with no resourceVersion must be current, and so cannot be answered without etcd: see `GetList` in apiserver's
//! pkg/storage/cacher/delegator.go. Unlike `/readyz`, that needs no further right, and fails for no other reason.

use std::convert::Infallible;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::health::GRACE;
use super::request_error::RequestError;
use super::target::{Reader, WatchTarget};
use super::transport::{Get, ResponseBody, Verb};
use crate::kinds::Need;
use crate::model::Fault;

const INTERVAL: Duration = Duration::from_secs(20);
const TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_ANSWER: usize = 8 << 20;

/// A list of one name in one namespace, which costs the server one key. `None` for a kind that may have an etcd of
/// its own, as Events often do.
pub fn path_in(target: &WatchTarget) -> Option<String> {
    let WatchTarget { resource, scope, .. } = target;
    (resource.namespaced && resource.kind.need() == Some(Need::Required)).then(|| {
        let scope = if scope.is_empty() { "default".into() } else { scope.clone() };
        let timeout = format!("{}s", TIMEOUT.as_secs());
        WatchTarget { scope, ..target.clone() }
            .path(&[("fieldSelector", "metadata.name=kubegap-probe"), ("timeout", &timeout)])
    })
}

pub async fn run(reader: &Reader) -> Infallible {
    let (mut failing_since, mut pause) = (None, INTERVAL);
    loop {
        sleep(pause).await;
        let Some(path) = reader.etcd.probe_path() else { continue };
        let began = Instant::now();
        let failure = probe(reader, &path).await.err().filter(may_be_etcd);
        failing_since = failure.as_ref().and(failing_since.or(Some(began)));
        pause = failure.as_ref().map_or(INTERVAL, |failure| failure.retry_after.clamp(INTERVAL, GRACE));
        let lasting = failure.filter(|_| failing_since.is_some_and(|since: Instant| since.elapsed() >= GRACE));
        reader.etcd.set_outage(lasting.map(|RequestError { fault, cause, .. }| {
            RequestError::new(
                fault,
                format!("for a minute the API server has answered no read that needs etcd: {cause}"),
            )
        }));
    }
}

async fn probe(reader: &Reader, path: &str) -> Result<(), RequestError> {
    let get = Get { verb: Verb::Get, path, accept: "application/json", timeout: TIMEOUT };
    // The status is the answer. The body is read only so that the connection can be used again.
    ResponseBody::open(&*reader.transport, get).await?.whole(LARGEST_ANSWER).await.ok();
    Ok(())
}

/// Requests that hang on etcd fill the server's queues, so it may throttle the rest. Any other failure, such as a
/// refusal or no connection, says nothing of etcd, and is left for the watches to meet and to report.
fn may_be_etcd(failure: &RequestError) -> bool {
    matches!(failure.fault, Fault::Timeout | Fault::Server | Fault::Expired | Fault::Throttled)
}
