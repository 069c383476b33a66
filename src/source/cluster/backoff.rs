//! How long to wait before trying again.

use std::time::Duration;

use tokio::time::sleep;

use super::request_error::RequestError;
use crate::model::{Coverage, Fault};

/// The first wait, and the longest. Each is then cut by up to half, at random, so that kinds and replicas spread out.
const USUAL: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(30));
/// A cluster may have hundreds of CRDs outside the role, and each refusal is a line in its audit log.
const NOT_GRANTED: (Duration, Duration) = (Duration::from_secs(10), Duration::from_mins(10));
const LONGEST_RETRY_AFTER: Duration = Duration::from_mins(5);
const ONE_SHOT_ATTEMPTS: usize = 4;
/// Somebody is waiting for the result.
const LONGEST_ONE_SHOT_PAUSE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    pub fn after(&mut self, failure: &RequestError, coverage: Coverage) -> Duration {
        let (first, longest) = if coverage == Coverage::NotGranted { NOT_GRANTED } else { USUAL };
        let ceiling = first.saturating_mul(2_u32.saturating_pow(self.failures)).min(longest);
        self.failures = self.failures.saturating_add(1);
        let floor = (ceiling / 2).max(failure.retry_after.min(LONGEST_RETRY_AFTER));
        floor + (ceiling / 2).mul_f64(fastrand::f64())
    }

    pub fn reset(&mut self) {
        self.failures = 0;
    }
}

/// For a one-shot command: repeats a request a few times, if it failed in a way that may not last.
pub async fn with_retries<T, F: Future<Output = Result<T, RequestError>>>(
    request: impl Fn() -> F,
) -> Result<T, RequestError> {
    let mut backoff = Backoff::default();
    for _ in 1..ONE_SHOT_ATTEMPTS {
        match request().await {
            Err(failure) if matches!(failure.fault, Fault::Connection | Fault::Throttled | Fault::Server) => {
                sleep(backoff.after(&failure, Coverage::Syncing).min(LONGEST_ONE_SHOT_PAUSE)).await;
            }
            outcome => return outcome,
        }
    }
    request().await
}
