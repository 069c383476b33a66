//! One write to a scale target's replicas, and where its number came from.

use crate::kinds::authorship::{Authorship, LastApplied, Ownership, Tool};
use crate::kinds::hpa::Hpa;
use crate::model::{Text, Time};

/// Stands for the writer of a field that nobody owns.
pub const UNKNOWN_MANAGER: &str = "unknown";

/// A change to a scale target's replicas that its autoscaler did not make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    pub manager: Text,
    /// `None` if the field was not set.
    pub from: Option<i32>,
    pub to: i32,
    pub at: Time,
    pub source: ValueSource,
    /// The generation of the target that it made, by which a replay is known.
    pub generation: u32,
}

/// Where an override's number came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueSource {
    /// A manifest that sets it.
    Manifest,
    /// A manifest that no longer has the field.
    Default,
    /// A client-side deploy wrote 1, which looks the same either way.
    ManifestOrDefault,
    /// A command or a controller.
    Direct,
}

impl Override {
    pub fn is_anonymous(&self) -> bool {
        self.manager == UNKNOWN_MANAGER
    }

    pub fn is_downward(&self) -> bool {
        self.from.is_some_and(|from| self.to < from)
    }
}

impl Authorship {
    /// Where the number came from, given that the field has just changed to `replicas` and was `before`'s until then.
    pub fn source(&self, replicas: i32, before: &Self) -> ValueSource {
        let is_deploy = match Tool::of_manager(&self.manager) {
            Some(Tool::Kubectl) => self.manager == "kubectl-client-side-apply",
            tool => tool.is_some(),
        };
        // Helm neither writes nor clears the annotation, so beside Helm it is a leftover.
        let last_applied = if self.manager.starts_with("helm") { LastApplied::Unknown } else { self.last_applied };
        match self.ownership {
            Ownership::Apply => ValueSource::Manifest,
            // A Scale leaves a zero out, so a write of 0 to that subresource ends the ownership too.
            Ownership::Unowned if !before.manager.is_empty() && replicas != 0 => ValueSource::Default,
            Ownership::Update if is_deploy => match last_applied {
                LastApplied::Omits if replicas == 1 => ValueSource::Default,
                LastApplied::Unknown if replicas == 1 => ValueSource::ManifestOrDefault,
                _ => ValueSource::Manifest,
            },
            _ => ValueSource::Direct,
        }
    }
}

impl Hpa {
    /// Whether the write brings the count into the bounds, as the controller does without looking at a metric.
    pub fn would_clamp(&self, write: &Override) -> bool {
        let lifts = write.from < Some(self.min_replicas) && write.to == self.min_replicas;
        lifts || (write.from > Some(self.max_replicas) && write.to == self.max_replicas)
    }
}
