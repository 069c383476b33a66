//! Whether the API server still reaches etcd. The probe finds that out, and every reflector heeds it.

use parking_lot::Mutex;
use tokio::sync::watch;

use super::request_error::RequestError;

#[derive(Default)]
pub struct EtcdStatus {
    outage: watch::Sender<Option<RequestError>>,
    /// A request for the probe to make, in a kind that the role could read a moment ago.
    probe_path: Mutex<Option<String>>,
}

impl EtcdStatus {
    pub fn offer_probe_path(&self, path: String) {
        *self.probe_path.lock() = Some(path);
    }

    pub fn probe_path(&self) -> Option<String> {
        self.probe_path.lock().clone()
    }

    pub fn set_outage(&self, outage: Option<RequestError>) {
        self.outage.send_if_modified(|known| {
            let is_news = known.is_some() != outage.is_some();
            *known = outage;
            is_news
        });
    }

    /// Resolves at once during an outage.
    pub async fn lost(&self) -> RequestError {
        let mut outage = self.outage.subscribe();
        loop {
            if let Some(failure) = outage.borrow_and_update().clone() {
                return failure;
            }
            outage.changed().await.ok();
        }
    }

    pub async fn recovered(&self) {
        self.outage.subscribe().wait_for(Option::is_none).await.ok();
    }
}
