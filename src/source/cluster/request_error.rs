//! Why a request gave no usable answer.

use std::error::Error;
use std::time::Duration;

use http::StatusCode;

use crate::model::{Fault, Text};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct RequestError {
    pub fault: Fault,
    /// Fit for the log: it never quotes an object.
    pub cause: Text,
    /// What the server asked for, or zero.
    pub retry_after: Duration,
}

impl RequestError {
    pub fn new(fault: Fault, cause: impl AsRef<str>) -> Self {
        Self { fault, cause: Text::sentence(cause.as_ref()), retry_after: Duration::ZERO }
    }

    pub fn malformed(what: &str) -> Self {
        Self::new(Fault::Decode, format!("the server sent {what}"))
    }

    pub fn silence() -> Self {
        Self::new(Fault::Timeout, "the server has gone silent")
    }

    pub fn past_request_timeout() -> Self {
        Self::new(Fault::Timeout, "the request took longer than --request-timeout")
    }

    pub fn cut_short() -> Self {
        Self::new(Fault::Connection, "the answer was cut short")
    }

    /// An error status, of a response or inside a watch. `message` may be empty.
    pub fn refusal(code: u16, message: &str, retry_after: Duration) -> Self {
        let fault = match code {
            401 => Fault::Unauthorized,
            403 => Fault::Forbidden,
            404 => Fault::NotFound,
            410 => Fault::Expired,
            504 if message.contains("Too large resource version") => Fault::Expired,
            429 => Fault::Throttled,
            _ => Fault::Server,
        };
        let usual = StatusCode::from_u16(code).ok().and_then(|status| status.canonical_reason()).unwrap_or_default();
        let message = if message.is_empty() { usual } else { message };
        Self { retry_after, ..Self::new(fault, format!("{code} {message}")) }
    }
}

/// Only its first line: a YAML error goes on to quote the file, tokens included.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let root = causes(error).last().unwrap_or(error).to_string();
    root.lines().next().unwrap_or_default().to_owned()
}

pub fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}
