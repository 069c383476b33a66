//! A source that keeps sending updates, and the means to stop it.

use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

/// Dropping it stops the source, and returns once no more updates can come. The default is a source that has finished.
#[derive(Default)]
#[must_use = "dropping it stops the source"]
pub struct Following(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Following {
    /// Runs `source` on a thread of that name. It must return once its argument resolves.
    pub(super) fn spawn(
        name: &str,
        source: impl FnOnce(oneshot::Receiver<()>) + Send + 'static,
    ) -> anyhow::Result<Self> {
        let (stop, stopped) = oneshot::channel();
        Ok(Self(Some((stop, thread::Builder::new().name(name.into()).spawn(move || source(stopped))?))))
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
