//! A finding: one check that holds on one object. The check says what it sees and what the object waits for, and the
//! resolver in `problems` gives it its root and its date.

use std::ops::Deref;
use std::time::Duration;

use crate::advice::Advice;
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
    /// What about the object is wrong.
    pub topic: Topic,
    /// What the object waits for, or the object itself. The resolver moves it to the end of the chain.
    pub root: Root,
    /// What about the root is wrong. Findings that share it and the root are one problem.
    pub root_topic: Topic,
    /// What the object waits for instead, if that has a finding of its own. `None` takes one of any topic.
    pub suspects: Box<[(ObjectRef, Option<Topic>)]>,
    /// Nothing is wrong with the object itself, so its first step gives way to those of what it waits for.
    pub only_waits: bool,
    /// What timestamps say of when it began or last made progress.
    pub date: Date,
    /// What the resolver makes of `date`. `None` where nothing says.
    pub since: Option<Time>,
    /// How long it lasts before it alerts.
    pub wait: Duration,
    /// Whether healthy systems pass through this state on their way to another.
    pub transient: bool,
    /// A transient state that is younger than its wait.
    pub recent: bool,
    /// Empty where an evaluation only counts.
    pub advice: Explanation,
    /// From its object to its root. Empty where an evaluation only counts.
    pub chain: Box<[Link]>,
    pub place: Option<Box<Place>>,
}

/// The object, or part of one, that somebody must act on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Root {
    pub object: ObjectRef,
    pub component: Text,
}

/// One object can have several unrelated troubles. An edge of the graph says which of them it waits for: a budget
/// waits for its workload's pods, and so goes wherever the finding about those pods points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    /// Shared only with other findings of this check.
    Own(CheckId),
    /// Pods are missing or not ready, or a service that they need is.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Date {
    Exact(Time),
    /// The earliest that it can have begun, so `serve` corrects one that it saw to be too early.
    NotBefore(Time),
    Unknown,
}

/// One object of a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub object: ObjectRef,
    /// The headline of its finding, or empty if it has none.
    pub headline: String,
    pub evidence: Vec<Text>,
}

/// Advice in one word, since a scrape on a bad day holds tens of thousands of findings that have none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation(pub Option<Box<Advice>>);

impl Deref for Explanation {
    type Target = Advice;

    fn deref(&self) -> &Advice {
        static NONE: Advice = Advice {
            headline: String::new(),
            what: String::new(),
            evidence: Vec::new(),
            steps: Vec::new(),
            through: Vec::new(),
        };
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
            topic: Topic::Own(check),
            root: object.reference().into(),
            root_topic: Topic::Own(check),
            suspects: Box::default(),
            only_waits: false,
            date: Date::Unknown,
            since: None,
            wait: Duration::ZERO,
            transient: true,
            recent: false,
            advice: Explanation::default(),
            chain: Box::default(),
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
        Self { date: since.into().map_or(Date::Unknown, Date::Exact), ..self }
    }

    pub fn not_before(self, earliest: Option<Time>) -> Self {
        Self { date: earliest.map_or(Date::Unknown, Date::NotBefore), ..self }
    }

    /// Names the part of the object, and of its root while that is the same object.
    pub fn component(mut self, component: Text) -> Self {
        if self.root.object == self.object {
            self.root.component = component.clone();
        }
        Self { component, ..self }
    }

    /// Sets the topic, and that of the root.
    pub fn about(self, topic: Topic) -> Self {
        Self { topic, root_topic: topic, ..self }
    }

    /// It waits for that object, in the same matter, whether or not that has a finding.
    pub fn rooted_at(self, root: impl Into<Root>) -> Self {
        Self { root: root.into(), ..self }
    }

    /// The same, in another matter.
    pub fn waits_for(self, root: impl Into<Root>, root_topic: Topic) -> Self {
        Self { root: root.into(), root_topic, ..self }
    }

    /// It joins the problem of the first of these that has a finding on the topic which is as due as this one.
    pub fn or_joins(self, objects: impl IntoIterator<Item = ObjectRef>, topic: Option<Topic>) -> Self {
        let suspects = self.suspects.into_iter().chain(objects.into_iter().map(|object| (object, topic))).collect();
        Self { suspects, ..self }
    }

    /// Its object and then its root, each with whether all that is set for it reaches the finding. That is not so for a
    /// root in another namespace on which it only depends, as on a webhook's workload.
    pub fn object_and_root(&self) -> impl Iterator<Item = (&ObjectRef, bool)> {
        let (own, of_root) = (&self.object.namespace, &self.root.object.namespace);
        let reaches = own == of_root || own.is_empty() || of_root.is_empty() || self.root_topic == Topic::Deletion;
        let root = (self.root.object != self.object).then_some((&self.root.object, reaches));
        [(&self.object, true)].into_iter().chain(root)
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
