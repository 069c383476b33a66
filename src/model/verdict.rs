//! What a custom resource's controller says is wrong with it. A healthy resource has no verdict.

use super::{ObjectRef, Text, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub kind: VerdictKind,
    /// Where the status says so, such as `Ready=False` or `phase=Failed`.
    pub signal: Text,
    pub reason: Text,
    pub message: Text,
    /// When it began or, where the status has no time, when the status was last written.
    pub since: Option<Time>,
    /// Objects that it does not own, and whose problems it may only be repeating.
    pub mirrors: Box<[ObjectRef]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerdictKind {
    /// The controller reports an error.
    Failed,
    /// It is not ready, and the controller reports no error.
    NotReady,
    /// The controller is at work, and does not yet know whether it will be ready.
    Undecided,
    /// A one-off has ended in failure.
    RunFailed,
}

impl Verdict {
    pub fn new(kind: VerdictKind, signal: &str, reason: &str, message: &str, since: Option<Time>) -> Self {
        let (signal, reason) = (Text::identifier(signal), Text::identifier(reason));
        Self { kind, signal, reason, message: Text::sentence(message.trim()), since, mirrors: Box::default() }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self.kind, VerdictKind::Failed | VerdictKind::RunFailed)
    }

    /// `Synced=False (ReconcileError): cannot reach the API`. These are the controller's words, and so evidence.
    pub fn quote(&self) -> String {
        let reason = if self.reason.is_empty() { String::new() } else { format!(" ({})", self.reason) };
        let colon = if self.message.is_empty() { "" } else { ": " };
        format!("{}{reason}{colon}{}", self.signal, self.message)
    }

    /// Takes the place of the verdict of a moment ago. Many controllers stamp a new time on each retry,
    /// and some say `Unknown` while it runs, so a lasting failure would otherwise never outlast its wait.
    pub fn follow(&mut self, earlier: &Self, is_same_spec: bool, now: Time) {
        match (earlier.is_failure(), self.kind) {
            (true, VerdictKind::Undecided) if is_same_spec => *self = earlier.clone(),
            (was_failure, _) if was_failure == self.is_failure() => self.since = earlier.since.min(self.since),
            // A condition's time does not move when only its reason does.
            _ if self.since == earlier.since => self.since = Some(now),
            _ => {}
        }
    }
}
