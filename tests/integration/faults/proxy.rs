//! A proxy in front of the real API server that fails on demand. It takes plain HTTP on loopback.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;
use tokio_rustls::TlsConnector;

use crate::harness::Cluster;
use crate::server::tls_client;

pub const RETRY_AFTER: Duration = Duration::from_secs(7);
/// [`Fault::Corrupt`] overwrites this word with something that is not text.
pub const POISON: &str = "poison";
/// Small, so that every relist has pages.
const PAGE_SIZE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum Fault {
    /// 429 with `Retry-After`.
    Throttled,
    /// 500, 502, 503 and 504 in turn, with the HTML body of a load balancer.
    ServerError,
    /// A watch is accepted, and its first event is a 410.
    ExpiredEvent,
    /// A watch is refused with a 410.
    ExpiredStatus,
    /// A relist is forced, and its continue token gets a 410.
    ExpiredToken,
    /// A relist is forced, and its connection breaks halfway.
    ListCut,
    /// The same, but HTTP ends properly, so that only the body shows that half of it is missing.
    ListTruncated,
    /// A relist is forced, and halfway its connection goes silent for good.
    ListSilent,
    /// The connection of a watch breaks in the middle of its first event.
    EventCut,
    WatchClosed,
    /// Every connection that is in use goes silent for good.
    Silence,
    Corrupt,
}

pub struct Proxy {
    pub url: String,
    shared: Arc<Shared>,
    _runtime: Runtime,
}

struct Shared {
    upstream: String,
    tls: TlsConnector,
    page_size: Regex,
    fault: watch::Sender<Option<Fault>>,
    /// The collections that have been listed since the fault began.
    listed: Mutex<HashSet<String>>,
    /// The time and collection of each request since the fault began.
    requests: Mutex<Vec<(Instant, String)>>,
    /// The collections whose lists wait.
    held: watch::Sender<&'static [&'static str]>,
    whole_lists_time_out: AtomicBool,
    gzipped_answers: AtomicUsize,
}

impl Proxy {
    pub fn to(cluster: &Cluster) -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let shared = Arc::new(Shared {
            upstream: cluster.server().trim_start_matches("https://").to_owned(),
            tls: tls_client(&std::fs::read_to_string(cluster.ca()).unwrap(), None).into(),
            page_size: Regex::new(r"limit=\d+").unwrap(),
            fault: watch::Sender::new(None),
            listed: Mutex::default(),
            requests: Mutex::default(),
            held: watch::Sender::new(&[]),
            whole_lists_time_out: false.into(),
            gzipped_answers: 0.into(),
        });
        let served = shared.clone();
        runtime.spawn(async move {
            loop {
                tokio::spawn(served.clone().serve(listener.accept().await.unwrap().0));
            }
        });
        Self { url, shared, _runtime: runtime }
    }

    /// Open watches end, as at their timeout, so that the fault takes effect at once.
    pub fn inject(&self, fault: Fault) {
        self.shared.listed.lock().clear();
        self.shared.requests.lock().clear();
        self.shared.fault.send_replace(Some(fault));
    }

    /// Open watches end here too. A connection that has gone silent stays so.
    pub fn heal(&self) {
        self.shared.fault.send_replace(None);
    }

    /// Lists of these collections wait until a later call leaves them out.
    pub fn hold(&self, plurals: &'static [&'static str]) {
        self.shared.listed.lock().clear();
        self.shared.held.send_replace(plurals);
    }

    /// Since the latest fault or hold began.
    pub fn has_listed(&self, plural: &str) -> bool {
        self.shared.listed.lock().iter().any(|path| collection(path) == plural)
    }

    /// A list from the cache, which comes in one response, gets a 504 from now on.
    pub fn time_out_whole_lists(&self) {
        self.shared.whole_lists_time_out.store(true, Ordering::Relaxed);
    }

    pub fn gzipped_answers(&self) -> usize {
        self.shared.gzipped_answers.load(Ordering::Relaxed)
    }

    /// When each list or watch of a collection came, since the latest fault began.
    pub fn requests_for(&self, plural: &str) -> Vec<Instant> {
        let requests = self.shared.requests.lock();
        requests.iter().filter(|(_, path)| collection(path) == plural).map(|(at, _)| *at).collect()
    }
}

impl Shared {
    /// An error breaks the connection.
    async fn serve(self: Arc<Self>, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut client = Client(BufReader::new(stream));
        loop {
            let head = read_head(&mut client.0).await?;
            self.answer(&mut client, &head).await?;
        }
    }

    async fn answer(&self, client: &mut Client, head: &str) -> io::Result<()> {
        use Fault::*;
        let target = head.split(' ').nth(1).unwrap();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let (is_watch, is_next_page) = (query.contains("watch=true"), query.contains("continue="));
        let mut faults = self.fault.subscribe();
        let fault = *faults.borrow_and_update();
        if !query.contains("kubegap-probe") {
            self.requests.lock().push((Instant::now(), path.to_owned()));
        }
        self.held.subscribe().wait_for(|held| !held.contains(&collection(path))).await.unwrap();
        if query.ends_with("resourceVersion=0") && self.whole_lists_time_out.load(Ordering::Relaxed) {
            return client.reply(504, "", "<html>Gateway timeout</html>").await;
        }
        let turn = self.requests.lock().len();
        let must_relist = is_watch && !self.listed.lock().contains(path);
        let gone = json!({ "kind": "Status", "status": "Failure", "reason": "Expired", "code": 410 });
        match fault {
            Some(Silence) => client.go_silent().await,
            Some(Throttled) => {
                let header = format!("Retry-After: {}\r\n", RETRY_AFTER.as_secs());
                client.reply(429, &header, "Too many requests").await
            }
            Some(ServerError) => client.reply([500, 502, 503, 504][turn % 4], "", "<html>No upstream</html>").await,
            Some(WatchClosed) if is_watch => client.reply(200, "", "").await,
            Some(ExpiredToken) if is_next_page => client.reply_json(410, &gone).await,
            Some(ExpiredStatus) if must_relist => client.reply_json(410, &gone).await,
            Some(ExpiredEvent | ExpiredToken | ListCut | ListTruncated | ListSilent) if must_relist => {
                client.reply_json(200, &json!({ "type": "ERROR", "object": gone })).await
            }
            _ => {
                let hits = |fault: &Fault| match fault {
                    ListCut | ListTruncated | ListSilent => !is_watch,
                    EventCut => is_watch,
                    other => *other == Corrupt,
                };
                let upstream = self.forward(client, head).await?;
                relay(upstream, client, fault.filter(hits), !head.contains("protobuf"), is_watch.then_some(faults))
                    .await?;
                if !is_watch {
                    self.listed.lock().insert(path.to_owned());
                }
                Ok(())
            }
        }
    }

    /// Passes on the head of the answer, and returns its body. HTTP/1.0 has no chunks, so that is the bare bytes.
    async fn forward(&self, client: &mut Client, head: &str) -> io::Result<impl AsyncBufRead + Unpin + use<>> {
        let stream = TcpStream::connect(&self.upstream).await?;
        stream.set_nodelay(true)?;
        let mut upstream = BufReader::new(self.tls.connect("127.0.0.1".try_into().unwrap(), stream).await?);
        let request = self.page_size.replace(head, format!("limit={PAGE_SIZE}")).replacen("HTTP/1.1", "HTTP/1.0", 1);
        upstream.write_all(request.as_bytes()).await?;
        upstream.flush().await?;
        let answer = read_head(&mut upstream).await?;
        let is_kept = |line: &&str| {
            ["Content-Type:", "Content-Encoding:", "Retry-After:"].iter().any(|name| line.starts_with(name))
        };
        self.gzipped_answers.fetch_add(answer.contains("Content-Encoding: gzip").into(), Ordering::Relaxed);
        let headers: String = answer.split_inclusive('\n').filter(is_kept).collect();
        client.begin(answer.split(' ').nth(1).unwrap().parse().unwrap(), &headers).await?;
        Ok(upstream)
    }
}

fn collection(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

async fn relay(
    mut upstream: impl AsyncBufRead + Unpin,
    client: &mut Client,
    fault: Option<Fault>,
    is_json: bool,
    mut ends_at: Option<watch::Receiver<Option<Fault>>>,
) -> io::Result<()> {
    let mut bytes = Vec::new();
    loop {
        let next_fault = async {
            let faults = ends_at.as_mut()?;
            faults.changed().await.ok().map(|()| *faults.borrow())
        };
        bytes.reserve(64 << 10);
        let read = tokio::select! {
            biased;
            Some(next) = next_fault => if next == Some(Fault::Silence) { return client.go_silent().await } else { 0 },
            read = upstream.read_buf(&mut bytes) => read?,
        };
        match fault {
            _ if read == 0 => return client.end().await,
            None => client.send(&std::mem::take(&mut bytes)).await?,
            Some(Fault::Corrupt) => client.send(&take_corrupted(&mut bytes, is_json)).await?,
            Some(cut) => {
                client.send(&bytes[..bytes.len() / 2]).await?;
                return match cut {
                    Fault::ListTruncated => client.end().await,
                    Fault::ListSilent => client.go_silent().await,
                    _ => Err(io::ErrorKind::ConnectionAborted.into()),
                };
            }
        }
    }
}

/// Leaves an end that may be the start of the word.
fn take_corrupted(bytes: &mut Vec<u8>, is_json: bool) -> Vec<u8> {
    while let Some(start) = memchr::memmem::find(bytes, POISON.as_bytes()) {
        bytes[start..][..POISON.len()].copy_from_slice(if is_json { br"\ud800" } else { &[0xff; 6] });
    }
    let undecided = (0..POISON.len()).rfind(|&length| bytes.ends_with(&POISON.as_bytes()[..length])).unwrap();
    bytes.drain(..bytes.len() - undecided).collect()
}

async fn read_head(stream: &mut (impl AsyncBufRead + Unpin)) -> io::Result<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if stream.read_line(&mut head).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

struct Client(BufReader<TcpStream>);

impl Client {
    async fn begin(&mut self, code: u16, headers: &str) -> io::Result<()> {
        let head = format!("HTTP/1.1 {code} Proxied\r\n{headers}Transfer-Encoding: chunked\r\n\r\n");
        self.0.write_all(head.as_bytes()).await
    }

    async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        self.0.write_all(&[format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat()).await
    }

    async fn end(&mut self) -> io::Result<()> {
        self.0.write_all(b"0\r\n\r\n").await
    }

    async fn reply(&mut self, code: u16, headers: &str, body: &str) -> io::Result<()> {
        self.begin(code, headers).await?;
        self.send(body.as_bytes()).await?;
        self.end().await
    }

    async fn reply_json(&mut self, code: u16, body: &Value) -> io::Result<()> {
        self.reply(code, "Content-Type: application/json\r\n", &format!("{body}\n")).await
    }

    /// Until the client gives up.
    async fn go_silent(&mut self) -> io::Result<()> {
        copy(&mut self.0, &mut sink()).await?;
        Err(io::ErrorKind::TimedOut.into())
    }
}
