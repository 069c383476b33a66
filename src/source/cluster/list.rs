//! Reads every object of a target, each as it arrives.

use std::time::Duration;

use super::envelope::ListMeta;
use super::framing::ListItems;
use super::request_error::RequestError;
use super::target::Feed;
use super::transport::{Get, ResponseBody, Verb};
use crate::kinds::Object;
use crate::model::Fault;
use crate::update::{Origin, Update};

const PAGE_SIZE: &str = "1000";
/// The server itself gives up on a list after a minute.
const TIMEOUT: Duration = Duration::from_secs(65);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// Whatever the server's cache holds, in one response, which costs it least. A watch then brings it up to date.
    Cached,
    /// In pages. For a relist, which must not go back in time, and for a one-shot command.
    Latest,
}

/// Replaces the target's rows. Returns the resourceVersion to watch from.
pub async fn list(feed: Feed<'_>, freshness: Freshness) -> Result<String, RequestError> {
    let _slot = feed.reader.pace.list_slots(&feed.target.resource).acquire().await;
    let (kind, scope) = (&feed.target.resource.kind, &feed.target.scope);
    let begin = || feed.send(Update::ListBegan { kind: kind.clone(), scope: scope.clone() });
    let mut put = |object| feed.send(Update::Put(object, Origin::List));

    begin();
    // The cache ignores the limit. It is there for a server that has no cache.
    let revision = if freshness == Freshness::Cached { "0" } else { "" };
    let revision = match pages(feed, ("resourceVersion", revision), &mut put).await {
        // The continue token has expired. Pages that were too slow once would be so again, and one response needs none.
        Err(failure) if failure.fault == Fault::Expired => {
            feed.count(failure.fault);
            begin();
            page(feed, &[], &mut put).await?.resource_version
        }
        revision => revision?,
    };
    feed.send(Update::ListEnded { kind: kind.clone(), scope: scope.clone() });
    Ok(revision)
}

/// Reads the latest objects, or only the one of that name, and leaves the rows as they are.
pub async fn for_each(feed: Feed<'_>, name: Option<&str>, mut each: impl FnMut(Object)) -> Result<(), RequestError> {
    let _slot = feed.reader.pace.list_slots(&feed.target.resource).acquire().await;
    match name {
        // A list, because the role need not allow `get`. The escapes are those of apimachinery's pkg/fields/selector.go.
        Some(name) => {
            let selector =
                format!("metadata.name={}", name.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\="));
            page(feed, &[("fieldSelector", &selector)], &mut each).await.map(drop)
        }
        None => pages(feed, ("resourceVersion", ""), &mut each).await.map(drop),
    }
}

async fn pages(feed: Feed<'_>, first: (&str, &str), each: &mut impl FnMut(Object)) -> Result<String, RequestError> {
    let mut meta = page(feed, &[("limit", PAGE_SIZE), first], each).await?;
    while !meta.r#continue.is_empty() {
        let next = page(feed, &[("limit", PAGE_SIZE), ("continue", &meta.r#continue)], each).await?;
        if next.r#continue == meta.r#continue {
            return Err(RequestError::malformed("the same page again"));
        }
        meta = next;
    }
    Ok(meta.resource_version)
}

async fn page(
    feed: Feed<'_>,
    parameters: &[(&str, &str)],
    each: &mut impl FnMut(Object),
) -> Result<ListMeta, RequestError> {
    let path = feed.target.path(parameters);
    let get = Get { verb: Verb::List, path: &path, accept: feed.accept_for_list(), timeout: TIMEOUT };
    let mut body = ResponseBody::open(&*feed.reader.transport, get).await?;
    let mut items = ListItems::new(body.format);
    while let Some(chunk) = body.chunk().await? {
        feed.reader.pace.note_list_bytes(chunk.len());
        items.feed(&chunk, |item| match feed.decode(body.format.payload(item)) {
            Some(decoded) => each(decoded.object),
            None => feed.count(Fault::Decode),
        })?;
    }
    items.finish()
}
