//! One watch request, from its opening to its end.

use std::ops::RangeInclusive;
use std::time::Duration;

use tokio::time::Instant;

use super::envelope::{Bookmark, ErrorStatus, WireFormat};
use super::framing::WatchEvents;
use super::request_error::RequestError;
use super::target::Feed;
use super::transport::{Get, ResponseBody, Verb};
use crate::kinds::wire::Str;
use crate::update::{Origin, Update};

/// The server is asked to end each watch after this many seconds. That end is the one sign of life that every server
/// gives on a quiet kind, so this bounds how long a silent link goes unnoticed.
const SECONDS: RangeInclusive<u64> = 60..=90;
const OVERDUE_AFTER: Duration = Duration::from_secs(10);
const TIMEOUT_TO_OPEN: Duration = Duration::from_secs(30);

pub struct OpenWatch<'a> {
    feed: Feed<'a>,
    body: ResponseBody,
    events: WatchEvents,
    ends: Instant,
}

impl<'a> OpenWatch<'a> {
    pub async fn open(feed: Feed<'a>, revision: &str) -> Result<Self, RequestError> {
        let seconds = fastrand::u64(SECONDS);
        let path = feed.target.path(&[
            ("watch", "true"),
            ("allowWatchBookmarks", "true"),
            ("resourceVersion", revision),
            ("timeoutSeconds", &seconds.to_string()),
        ]);
        let get = Get { verb: Verb::Watch, path: &path, accept: feed.accept_for_watch(), timeout: TIMEOUT_TO_OPEN };
        let body = ResponseBody::open(&*feed.reader.transport, get).await?;
        let ends = Instant::now() + Duration::from_secs(seconds);
        Ok(Self { feed, events: WatchEvents::new(body.format), body, ends })
    }

    /// An end before this is not the one that was asked for: the server may be shutting down.
    pub fn earliest_end(&self) -> Instant {
        self.ends - Duration::from_secs(1)
    }

    /// Delivers events until the server ends the watch, and keeps `revision` at the last one. Safe to cancel.
    pub async fn run(&mut self, revision: &mut String) -> Result<(), RequestError> {
        while let Some(chunk) = self.body.chunk_by(self.ends.max(Instant::now()) + OVERDUE_AFTER).await? {
            self.feed.reader.pace.note_bytes(chunk.len());
            self.events.feed(&chunk, |frame| {
                let reached = deliver(self.feed, self.body.format, frame)?;
                // An empty revision would make the next watch start from now, and skip what lies between.
                if !reached.is_empty() {
                    reached.as_str().clone_into(revision);
                }
                Ok(())
            })?;
        }
        self.events.finish()
    }
}

/// Returns the event's revision. One that names no object fails the watch: it may have been a deletion.
fn deliver<'a>(feed: Feed<'_>, format: WireFormat, frame: &'a [u8]) -> Result<Str<'a>, RequestError> {
    let unreadable = || RequestError::malformed("an event that cannot be read");
    let (change, object) = format.event(frame).ok_or_else(unreadable)?;
    match change {
        b"ADDED" | b"MODIFIED" | b"DELETED" => {
            let decoded = feed.decode(format.payload(object)).ok_or_else(unreadable)?;
            feed.reader.pace.note_event();
            feed.send(match change {
                b"DELETED" => Update::Remove(decoded.object.reference()),
                _ => Update::Put(decoded.object, Origin::Watch),
            });
            Ok(decoded.resource_version)
        }
        b"BOOKMARK" => Ok(format.parse::<Bookmark>(object).ok_or_else(unreadable)?.metadata.resource_version.into()),
        b"ERROR" => Err(format.parse::<ErrorStatus>(object).ok_or_else(unreadable)?.failure()),
        _ => Err(unreadable()),
    }
}
