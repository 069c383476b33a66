//! One request to the API server, with a deadline on every wait.

use std::io::Write;
use std::pin::Pin;
use std::time::Duration;

use bytes::{Buf, Bytes};
use flate2::write::MultiGzDecoder;
use futures_util::future::BoxFuture;
use http::header::{CONTENT_ENCODING, CONTENT_TYPE, RETRY_AFTER};
use http_body_util::BodyExt;
use http_body_util::combinators::UnsyncBoxBody;
use tokio::time::{Instant, Sleep, sleep};

use super::envelope::{ErrorStatus, WireFormat};
use super::request_error::RequestError;

const LARGEST_STATUS: usize = 64 << 10;

pub type ApiResponse = http::Response<UnsyncBoxBody<Bytes, RequestError>>;

/// The only sort of request that kubegap can make.
#[derive(Clone, Copy)]
pub struct Get<'a> {
    pub verb: Verb,
    pub path: &'a str,
    pub accept: &'static str,
    /// How long the server may stay silent.
    pub timeout: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Get,
    List,
    Watch,
}

pub trait Transport: Send + Sync {
    fn send<'a>(&'a self, get: Get<'a>) -> BoxFuture<'a, Result<ApiResponse, RequestError>>;

    /// The user's limit on a whole request. It replaces the usual timeout of everything but a watch.
    fn request_timeout(&self) -> Option<Duration> {
        None
    }
}

/// The body of a successful response, which is still to come.
pub struct ResponseBody {
    pub format: WireFormat,
    body: UnsyncBoxBody<Bytes, RequestError>,
    gzip: Option<Gunzip>,
    timeout: Duration,
    /// Set by `--request-timeout`.
    deadline: Option<Instant>,
    /// One for the whole body, since a watch waits for each of its events with the same deadline.
    timer: Pin<Box<Sleep>>,
}

impl ResponseBody {
    pub async fn open(transport: &dyn Transport, get: Get<'_>) -> Result<Self, RequestError> {
        let limit = transport.request_timeout().filter(|_| get.verb != Verb::Watch);
        let deadline = limit.map(|limit| Instant::now() + limit);
        let mut timer = Box::pin(sleep(get.timeout));
        let response = within(timer.as_mut(), deadline, Instant::now() + get.timeout, transport.send(get)).await??;
        let (head, body) = response.into_parts();
        let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let format = WireFormat::of(header(CONTENT_TYPE));
        let gzip = header(CONTENT_ENCODING).eq_ignore_ascii_case("gzip").then(Gunzip::new);
        let body = Self { format, body, gzip, timeout: get.timeout, deadline, timer };
        if head.status.is_success() {
            return Ok(body);
        }
        let body = body.whole(LARGEST_STATUS).await.unwrap_or_default();
        let status = format.unwrap(&body).and_then(|bare| format.parse::<ErrorStatus>(bare)).unwrap_or_default();
        let retry_after = header(RETRY_AFTER).parse().map_or_else(|_| status.retry_after(), Duration::from_secs);
        Err(RequestError::refusal(head.status.as_u16(), &status.message, retry_after))
    }

    /// The next part of the body, or `None` at its proper end. Safe to cancel.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, RequestError> {
        self.chunk_by(Instant::now() + self.timeout).await
    }

    pub async fn chunk_by(&mut self, silent_at: Instant) -> Result<Option<Bytes>, RequestError> {
        if let Some(gzip) = self.gzip.as_mut().filter(|gzip| !gzip.input.is_empty()) {
            return gzip.inflate().map(Some);
        }
        let frame = within(self.timer.as_mut(), self.deadline, silent_at, self.body.frame()).await?;
        let data = frame.transpose()?.map(|frame| frame.into_data().unwrap_or_default());
        match (data, self.gzip.as_mut()) {
            (Some(data), Some(gzip)) if !data.is_empty() => {
                gzip.input = data;
                gzip.inflate().map(Some)
            }
            (None, Some(_)) => self.gzip.take().map(Gunzip::finish).transpose(),
            (data, _) => Ok(data),
        }
    }

    pub async fn whole(mut self, limit: usize) -> Result<Vec<u8>, RequestError> {
        let (mut body, silent_at) = (Vec::new(), Instant::now() + self.timeout);
        while let Some(chunk) = self.chunk_by(silent_at).await? {
            body.extend_from_slice(&chunk);
            if body.len() > limit {
                return Err(RequestError::malformed("an answer that is too long"));
            }
        }
        Ok(body)
    }
}

async fn within<T>(
    mut timer: Pin<&mut Sleep>,
    deadline: Option<Instant>,
    silent_at: Instant,
    work: impl Future<Output = T>,
) -> Result<T, RequestError> {
    timer.as_mut().reset(deadline.unwrap_or(silent_at));
    tokio::select! {
        biased;
        done = work => Ok(done),
        () = timer => Err(if deadline.is_some() { RequestError::past_request_timeout() } else { RequestError::silence() }),
    }
}

/// Inflates one buffer at a time, since a list's text is tens of times the size of its gzip.
struct Gunzip {
    input: Bytes,
    decoder: Box<MultiGzDecoder<Vec<u8>>>,
}

impl Gunzip {
    fn new() -> Self {
        Self { input: Bytes::new(), decoder: Box::new(MultiGzDecoder::new(Vec::new())) }
    }

    fn inflate(&mut self) -> Result<Bytes, RequestError> {
        let taken = self.decoder.write(&self.input).ok().filter(|&taken| taken > 0);
        self.input.advance(taken.ok_or_else(|| RequestError::malformed("broken gzip"))?);
        Ok(std::mem::take(self.decoder.get_mut()).into())
    }

    fn finish(self) -> Result<Bytes, RequestError> {
        self.decoder.finish().map(Bytes::from).map_err(|_| RequestError::cut_short())
    }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::write::GzEncoder;
    use http_body_util::StreamBody;
    use hyper::body::Frame;

    use super::*;

    /// Sends these bytes as gzip, in pieces of that size.
    struct Gzipped(Vec<u8>, usize);

    impl Transport for Gzipped {
        fn send<'a>(&'a self, _: Get<'a>) -> BoxFuture<'a, Result<ApiResponse, RequestError>> {
            let frames = self.0.chunks(self.1).map(|piece| Ok(Frame::data(Bytes::copy_from_slice(piece))));
            let body = StreamBody::new(futures_util::stream::iter(frames.collect::<Vec<_>>())).boxed_unsync();
            Box::pin(async { Ok(http::Response::builder().header(CONTENT_ENCODING, "gzip").body(body).unwrap()) })
        }
    }

    async fn chunks(server: Gzipped) -> Result<Vec<Bytes>, RequestError> {
        let get = Get { verb: Verb::List, path: "/", accept: "", timeout: Duration::from_mins(1) };
        let (mut body, mut chunks) = (ResponseBody::open(&server, get).await?, Vec::new());
        while let Some(chunk) = body.chunk().await? {
            chunks.push(chunk);
        }
        Ok(chunks)
    }

    #[tokio::test]
    async fn gzip_of_several_members_is_inflated_a_little_at_a_time_and_must_be_whole() {
        let text = "a pod, and another. ".repeat(50_000);
        let mut member = GzEncoder::new(Vec::new(), Compression::fast());
        member.write_all(text.as_bytes()).unwrap();
        let gzip = member.finish().unwrap().repeat(2);
        for size in [1, 7, gzip.len()] {
            let chunks = chunks(Gzipped(gzip.clone(), size)).await.unwrap();
            assert!(chunks.concat() == text.repeat(2).as_bytes(), "in pieces of {size}");
            assert!(chunks.iter().all(|chunk| chunk.len() <= 256 << 10), "in pieces of {size}");
        }
        for broken in [&gzip[..gzip.len() - 3], &gzip[..100], text.as_bytes()] {
            chunks(Gzipped(broken.to_vec(), 1000)).await.unwrap_err();
        }
    }
}
