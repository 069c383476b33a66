//! Renders documents on a thread of its own, one at a time, so that probes are answered meanwhile.
//!
//! Requests that wait for the same document share one render, which always begins after they came.

use std::io::{self, BufWriter, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::{fmt, iter, thread};

use flate2::Compression;
use flate2::write::GzEncoder;
use itertools::Itertools;
use tokio::sync::oneshot;

use super::allowance::{Allowance, Hangup};
use super::body::{BLOCK, Blocks, SharedBody};
use crate::engine::Engine;
use crate::metrics;
use crate::model::Time;
use crate::report::page::{self, Screen, Watched};

/// Bytes that clients have yet to take.
const MOST_UNSENT: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Document {
    Metrics,
    Page { screen: Screen, query: String },
    Findings { query: String },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RenderError {
    /// What to answer instead: a page to whoever asked for one, and otherwise a line.
    BadQuery(String),
    Failed,
}

pub struct Renderer(mpsc::Sender<RenderJob>);

struct RenderJob {
    document: Document,
    gzip: bool,
    client: Hangup,
    reply: oneshot::Sender<Result<SharedBody, RenderError>>,
}

impl Renderer {
    pub fn of(engine: Arc<Engine>, watched: Watched) -> io::Result<Self> {
        Self::start(move |document, out| {
            let text = match document {
                Document::Metrics => {
                    return metrics::render(&engine, Time::now(), out).map_err(|_| RenderError::Failed);
                }
                Document::Page { screen, query } => page::html(&engine, &watched, Time::now(), *screen, query),
                Document::Findings { query } => page::json(&engine, Time::now(), query),
            };
            fmt::Write::write_str(out, &text.map_err(RenderError::BadQuery)?).map_err(|_| RenderError::Failed)
        })
    }

    fn start(
        write: impl Fn(&Document, &mut RenderBuffer) -> Result<(), RenderError> + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, orders) = mpsc::channel::<RenderJob>();
        let unsent = Allowance::new(MOST_UNSENT);
        thread::Builder::new().name("render".into()).spawn(move || {
            while let Ok(first) = orders.recv() {
                let waiting = iter::once(first).chain(orders.try_iter());
                for ((document, gzip), orders) in
                    waiting.into_group_map_by(|order| (order.document.clone(), order.gzip))
                {
                    if orders.iter().all(|order| order.reply.is_closed()) {
                        continue;
                    }
                    let body = RenderBuffer::capture(gzip, |out| write(&document, out)).map(|blocks| {
                        let clients = orders.iter().map(|order| order.client.clone()).collect();
                        let ticket = unsent.admit(blocks.size(), clients);
                        SharedBody::new(blocks, ticket)
                    });
                    for order in orders {
                        order.reply.send(body.clone()).ok();
                    }
                }
            }
        })?;
        Ok(Self(sender))
    }

    /// The whole document or an error, and never a part of it.
    pub async fn render(&self, document: Document, gzip: bool, client: Hangup) -> Result<SharedBody, RenderError> {
        let (reply, body) = oneshot::channel();
        self.0.send(RenderJob { document, gzip, client, reply }).map_err(|_| RenderError::Failed)?;
        body.await.unwrap_or(Err(RenderError::Failed))
    }
}

/// Compresses as it is written to, so that a gzipped scrape never exists as text.
enum RenderBuffer {
    Plain(Blocks),
    /// Buffered, because each label is a write of its own, and each write to the compressor is costly.
    Gzip(Box<BufWriter<GzEncoder<Blocks>>>),
}

impl RenderBuffer {
    fn capture(gzip: bool, write: impl FnOnce(&mut Self) -> Result<(), RenderError>) -> Result<Blocks, RenderError> {
        let compressor =
            || Box::new(BufWriter::with_capacity(BLOCK, GzEncoder::new(Blocks::default(), Compression::fast())));
        let mut out = if gzip { Self::Gzip(compressor()) } else { Self::Plain(Blocks::default()) };
        catch_unwind(AssertUnwindSafe(|| write(&mut out))).unwrap_or(Err(RenderError::Failed))?;
        match out {
            Self::Plain(blocks) => Ok(blocks),
            Self::Gzip(compressor) => {
                compressor.into_inner().ok().and_then(|gzip| gzip.finish().ok()).ok_or(RenderError::Failed)
            }
        }
    }
}

impl fmt::Write for RenderBuffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match self {
            Self::Plain(blocks) => blocks.write_all(text.as_bytes()),
            Self::Gzip(compressor) => compressor.write_all(text.as_bytes()),
        }
        .map_err(|_| fmt::Error)
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use futures_util::FutureExt;
    use futures_util::future::join_all;

    use super::*;

    fn text(rendered: Result<SharedBody, RenderError>) -> Result<String, RenderError> {
        rendered.map(|body| io::read_to_string(bytes::Buf::reader(body)).unwrap())
    }

    #[tokio::test]
    async fn a_render_that_fails_or_panics_halfway_gives_no_body_and_the_next_one_works() {
        let renderer = Renderer::start(|document, out| {
            out.write_str("half").unwrap();
            match document {
                Document::Metrics => Ok(()),
                Document::Page { .. } => Err(RenderError::Failed),
                Document::Findings { .. } => panic!("a bug"),
            }
        })
        .unwrap();
        let render = |document| renderer.render(document, false, Hangup::default()).map(text);
        assert_eq!(
            render(Document::Page { screen: Screen::Problems, query: String::new() }).await,
            Err(RenderError::Failed)
        );
        assert_eq!(render(Document::Findings { query: String::new() }).await, Err(RenderError::Failed));
        assert_eq!(render(Document::Metrics).await.unwrap(), "half");
    }

    #[tokio::test]
    async fn requests_that_come_during_a_render_share_the_next_one() {
        let ((began, has_begun), (proceed, may_proceed)) = (mpsc::channel(), mpsc::channel::<()>());
        let renders = AtomicUsize::new(0);
        let renderer = Renderer::start(move |_, out| {
            began.send(()).unwrap();
            may_proceed.recv().ok();
            write!(out, "{}", renders.fetch_add(1, Ordering::Relaxed)).map_err(|_| RenderError::Failed)
        })
        .unwrap();
        let ask = || {
            let mut request = Box::pin(renderer.render(Document::Metrics, false, Hangup::default()).map(text));
            assert!(request.as_mut().now_or_never().is_none());
            request
        };

        let first = ask();
        has_begun.recv().unwrap();
        let later: Vec<_> = iter::repeat_with(ask).take(20).collect();
        drop(proceed);
        assert_eq!(first.await.unwrap(), "0");
        assert!(join_all(later).await.into_iter().all(|body| body.unwrap() == "1"));
    }
}
