//! How far the rows of a kind can be trusted, and what went wrong where they cannot.

use strum::{Display, IntoStaticStr, VariantArray};

/// Only live rows are shown to checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Coverage {
    /// Its first list has neither finished nor failed.
    Syncing,
    Live,
    /// It cannot be listed or watched.
    Stale,
    /// A required kind, or one that was live, is refused.
    Forbidden,
    /// An optional kind has never been readable, which is normal.
    NotGranted,
    /// A kind that only gives evidence is not live, and was not refused from the start. That is no blindness.
    Unavailable,
}

impl Coverage {
    pub fn is_blind(self) -> bool {
        matches!(self, Self::Stale | Self::Forbidden)
    }

    /// Whether the kind should be live, and is not, or not yet.
    pub fn is_awaited(self) -> bool {
        self == Self::Syncing || self.is_blind()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    /// The server could not be reached, or an answer was cut short.
    Connection,
    Timeout,
    Unauthorized,
    Forbidden,
    NotFound,
    /// The server no longer has, or does not yet have, the revision asked for.
    Expired,
    Throttled,
    Server,
    /// An object or an answer could not be decoded.
    Decode,
}
