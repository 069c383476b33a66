//! A finding: one check that holds on one object.

use std::ops::Deref;

use crate::kinds::Object;
use crate::model::{CheckId, ObjectRef, Place, Reason, Severity, Text, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub check: CheckId,
    pub reason: Reason,
    /// A short identifier, where there is one: the flag, key, finalizer or manager.
    pub detail: Text,
    pub severity: Severity,
    pub object: ObjectRef,
    pub component: Text,
    pub root: Root,
    pub cause: Cause,
    /// When it began or last made progress. `None` where no timestamp says.
    pub since: Option<Time>,
    /// `since` is only the earliest that it can have begun, so `serve` corrects one that it saw to be too early.
    pub since_is_bound: bool,
    /// Whether healthy systems pass through this state on their way to another.
    pub transient: bool,
    /// A transient state that is younger than its wait.
    pub recent: bool,
    /// Empty in an evaluation that only counts.
    pub advice: Explanation,
    pub place: Option<Box<Place>>,
}

/// The object, or part of one, that somebody must act on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Root {
    pub object: ObjectRef,
    pub component: Text,
}

/// Findings that share a root and a cause are one problem.
///
/// Roots pass along a cause: a finding whose root has a finding of the same cause takes that one's root. So a budget
/// points at its workload, and ends at the cluster if that is where the workload points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// Shared only with other findings of this check.
    Own(CheckId),
    /// Pods are missing or not ready, also because their nodes are down.
    Pods,
    /// A controller or an operator is not applying the spec.
    Controller,
    /// A disruption budget refuses evictions.
    Budget,
    /// An autoscaler is not what it should be.
    Autoscaler,
    /// A deletion has not finished.
    Deletion,
}

/// What is wrong, with its numbers, and what to do about it, with its risks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice {
    pub message: String,
    pub fix: String,
}

/// Advice in one word, since a scrape on a bad day holds tens of thousands of findings that have none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation(Option<Box<Advice>>);

impl From<Advice> for Explanation {
    fn from(advice: Advice) -> Self {
        Self(Some(Box::new(advice)))
    }
}

impl Deref for Explanation {
    type Target = Advice;

    fn deref(&self) -> &Advice {
        static NONE: Advice = Advice { message: String::new(), fix: String::new() };
        self.0.as_deref().unwrap_or(&NONE)
    }
}

impl Finding {
    /// A finding that is its own root. Checks call this through their declaration, which knows the other defaults.
    pub fn new(check: CheckId, reason: Reason, object: &Object) -> Self {
        Self {
            check,
            reason,
            detail: Text::EMPTY,
            severity: Severity::Warning,
            object: object.reference(),
            component: Text::EMPTY,
            root: Root { object: object.reference(), component: Text::EMPTY },
            cause: Cause::Own(check),
            since: None,
            since_is_bound: false,
            transient: true,
            recent: false,
            advice: Explanation::default(),
            place: object.place().cloned().map(Box::new),
        }
    }

    pub fn detail(self, detail: &str) -> Self {
        Self { detail: Text::identifier(detail), ..self }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn since(self, since: impl Into<Option<Time>>) -> Self {
        Self { since: since.into(), ..self }
    }

    pub fn not_before(self, earliest: Option<Time>) -> Self {
        Self { since: earliest, since_is_bound: true, ..self }
    }

    /// Names the part of the object, and of its root while that is the same object.
    pub fn component(mut self, component: Text) -> Self {
        if self.root.object == self.object {
            self.root.component = component.clone();
        }
        Self { component, ..self }
    }

    pub fn rooted_at(self, root: impl Into<Root>) -> Self {
        Self { root: root.into(), ..self }
    }

    pub fn caused_by(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub fn is_own_root(&self) -> bool {
        self.root.object == self.object && self.root.component == self.component
    }
}

impl From<ObjectRef> for Root {
    fn from(object: ObjectRef) -> Self {
        Self { object, component: Text::EMPTY }
    }
}
