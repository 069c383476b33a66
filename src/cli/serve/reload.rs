//! Takes up a changed configuration file, as when a kubelet swaps a ConfigMap's, and on SIGHUP.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use parking_lot::Mutex;

use crate::cli::source::Source;
use crate::config::Config;
use crate::engine::Engine;
use crate::kinds::Decoder;
use crate::model::{Time, printable};
use crate::source::following::Following;
use crate::update::{Sink, Update};

/// Polling sees through a ConfigMap's symbolic links and every editor's way of saving, which file events do not.
const POLL: Duration = Duration::from_secs(2);
/// An editor that saves in place leaves the file empty for a moment, and an empty file is a valid configuration.
const SETTLE: Duration = Duration::from_millis(200);
/// How long the rows from before may stand in while the cluster is read again.
const LONGEST_REREAD: Duration = Duration::from_mins(2);

pub struct Reloader {
    path: Option<PathBuf>,
    /// The digest of the file's text as it was last tried, or why it could not be read.
    tried: Result<u64, String>,
    config: Arc<Config>,
    source: Source,
    following: Following,
    engine: Arc<Engine>,
}

impl Reloader {
    /// Starts the source, and keeps the engine up with it and with the file for as long as the process lives.
    pub fn start(path: Option<PathBuf>, config: Config, source: Source) -> anyhow::Result<Arc<Engine>> {
        let mut hangups = hangups().context("cannot listen for SIGHUP")?;
        let config = Arc::new(config);
        let engine = Arc::new(Engine::for_serving(config.clone()));
        let following = source.feed(Decoder::new(config.clone()), engine.clone())?;
        let mut reloader = Self { path, tried: Ok(config.digest), config, source, following, engine: engine.clone() };
        thread::Builder::new().name("reload".into()).spawn(move || {
            loop {
                reloader.engine.record_if_unscraped(Time::now());
                reloader.poll(hangups(POLL));
            }
        })?;
        Ok(engine)
    }

    fn poll(&mut self, is_asked: bool) {
        let Some(path) = self.path.clone().filter(|path| path.is_file() || !path.exists()) else {
            if is_asked {
                tracing::info!("SIGHUP, and there is no configuration file to read again");
            }
            return;
        };
        let read = || Config::read(&path).map_err(|error| format!("{error:#}"));
        let mut text = read();
        let digest = |text: &Result<String, String>| text.as_deref().map(Config::digest_of).map_err(Clone::clone);
        if digest(&text) == self.tried && !is_asked {
            return;
        }
        loop {
            thread::sleep(SETTLE);
            let earlier = std::mem::replace(&mut text, read());
            if earlier == text {
                break;
            }
        }
        let outcome = text.clone().and_then(|text| {
            let applied = Config::parse(&text).and_then(|config| self.apply(Arc::new(config)));
            applied.map_err(|error| format!("{}: {error:#}", path.display()))
        });
        let refusal = outcome.err().map(|error| printable(&error).into_owned());
        self.engine.note_reload(refusal.clone());
        match refusal {
            None => tracing::info!("configuration reloaded"),
            Some(error) => tracing::error!(%error, "configuration refused; the earlier one still applies"),
        }
        self.tried = digest(&text);
    }

    fn apply(&mut self, config: Arc<Config>) -> anyhow::Result<()> {
        if config.reads_as(&self.config) {
            self.engine.reconfigure(config.clone());
        } else {
            self.read_again(config.clone())?;
        }
        self.config = config;
        Ok(())
    }

    /// The new source starts before the old one stops, so that one which cannot start changes nothing.
    fn read_again(&mut self, config: Arc<Config>) -> anyhow::Result<()> {
        ensure!(self.source.can_be_read_again(), "this change needs the input again, and a pipe can be read only once");
        let sink = Arc::new(Deferred { engine: self.engine.clone(), waiting: Mutex::new(Some(Vec::new())) });
        self.following = self.source.feed(Decoder::new(config.clone()), sink.clone())?;
        self.engine.reread(config, |has_settled| {
            sink.release();
            let began = Instant::now();
            while !has_settled() && began.elapsed() < LONGEST_REREAD {
                thread::sleep(SETTLE);
            }
        });
        Ok(())
    }
}

/// Keeps a source's updates until it is that source's turn.
struct Deferred {
    engine: Arc<Engine>,
    waiting: Mutex<Option<Vec<(Update, Time)>>>,
}

impl Deferred {
    fn release(&self) {
        let mut waiting = self.waiting.lock();
        waiting.take().into_iter().flatten().for_each(|(update, at)| self.engine.apply(update, at));
    }
}

impl Sink for Deferred {
    fn apply(&self, update: Update, at: Time) {
        match &mut *self.waiting.lock() {
            Some(waiting) => waiting.push((update, at)),
            None => self.engine.apply(update, at),
        }
    }
}

/// From here on SIGHUP no longer ends the process. The result waits for one, for at most the time that it is given.
#[cfg(unix)]
fn hangups() -> std::io::Result<impl FnMut(Duration) -> bool> {
    use tokio::signal::unix::{SignalKind, signal};
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut hangups = runtime.block_on(async { signal(SignalKind::hangup()) })?;
    Ok(move |longest| runtime.block_on(async { tokio::time::timeout(longest, hangups.recv()).await.is_ok() }))
}

#[cfg(not(unix))]
fn hangups() -> std::io::Result<impl FnMut(Duration) -> bool> {
    Ok(|longest| {
        thread::sleep(longest);
        false
    })
}
