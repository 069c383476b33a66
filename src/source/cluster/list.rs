//! Reads every object of a target, each as it arrives.

use std::time::Duration;

use tokio::time::Instant;

use super::envelope::ListMeta;
use super::failure::Failure;
use super::framing::Items;
use super::target::Feed;
use super::transport::Answer;
use crate::model::Fault;
use crate::update::{Origin, Update};

const PAGE_SIZE: &str = "1000";
/// The server itself gives up on a list after a minute.
const PATIENCE: Duration = Duration::from_secs(65);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// Whatever the server's cache holds, which costs it least. For a first list, which a watch brings up to date.
    Cached,
    /// For a relist, which must not go back in time, and for a single look.
    Latest,
}

/// Returns the revision to watch from.
pub async fn list(feed: Feed<'_>, freshness: Freshness) -> Result<String, Failure> {
    let _slot = feed.reader.pace.list_slots(&feed.target.resource).acquire().await;
    let (kind, scope) = (&feed.target.resource.kind, &feed.target.scope);
    let begin = || feed.send(Update::ListBegan { kind: kind.clone(), scope: scope.clone() });

    begin();
    // The cache ignores the limit. It is there for a server that has none.
    let revision = if freshness == Freshness::Cached { "0" } else { "" };
    let mut meta = page(feed, &[("limit", PAGE_SIZE), ("resourceVersion", revision)]).await?;
    while !meta.r#continue.is_empty() {
        meta = match page(feed, &[("limit", PAGE_SIZE), ("continue", &meta.r#continue)]).await {
            // Pages that were too slow once would be so again, and one response has no token to expire.
            Err(failure) if failure.fault == Fault::Expired => {
                feed.count(failure.fault);
                begin();
                page(feed, &[]).await?
            }
            Ok(next) if next.r#continue == meta.r#continue => return Err(Failure::malformed("the same page again")),
            next => next?,
        };
    }
    feed.send(Update::ListEnded { kind: kind.clone(), scope: scope.clone() });
    Ok(meta.resource_version)
}

async fn page(feed: Feed<'_>, parameters: &[(&str, &str)]) -> Result<ListMeta, Failure> {
    let path = feed.target.path(parameters);
    let mut answer = Answer::to(&*feed.reader.transport, &path, feed.accept_for_list(), PATIENCE).await?;
    let mut items = Items::new(answer.format);
    while let Some(chunk) = answer.chunk(Instant::now() + PATIENCE).await? {
        items.feed(&chunk, |item| match feed.decode(answer.format.payload(item)) {
            Some(decoded) => feed.send(Update::Put(decoded.object, Origin::List)),
            None => feed.count(Fault::Decode),
        })?;
    }
    items.finish()
}
