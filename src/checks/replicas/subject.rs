//! A workload, a custom resource or one of its components, joined with the workloads that it owns.

use std::time::Duration;

use crate::checks::{Check, Context};
use crate::finding::{Finding, Root};
use crate::kinds::{Builtin, Object};
use crate::model::facts::{Component, Counts, OperatorError, ReplicaFacts};
use crate::model::{Reason, Text, Time};
use crate::state::replicas::ComponentHistory;

pub struct Replicated<'s> {
    pub object: &'s Object,
    pub counts: Counts,
    pub(super) component: Option<&'s Component>,
    /// The objects with replicas of their own that stand behind a custom resource's.
    pub(super) workloads: Vec<&'s Object>,
    /// The object on which its operator reports for it, and can be paused.
    reporter: Option<&'s Object>,
    /// That object's kind is not known for now.
    awaits_reporter: bool,
}

pub fn all<'s>(context: &Context<'s>) -> Vec<Replicated<'s>> {
    let mut subjects = Vec::with_capacity(context.state.count(Builtin::Deployment.kind()));
    for table in context.state.tables() {
        let kind = table.resource.kind.builtin();
        if kind.is_some_and(|kind| !Builtin::WORKLOADS.contains(&kind)) {
            continue;
        }
        // An owned ReplicaSet is one revision of its owner, and there are ten times as many.
        let objects = table.objects().filter(|object| kind != Some(Builtin::ReplicaSet) || object.owners.is_empty());
        objects.for_each(|object| {
            subjects.extend(object.replica_counts().map(|(component, counts)| {
                let subject = Replicated {
                    object,
                    counts,
                    component,
                    workloads: Vec::new(),
                    reporter: None,
                    awaits_reporter: false,
                };
                if kind.is_some() { subject } else { subject.joined(context) }
            }));
        });
    }
    subjects
}

impl<'s> Replicated<'s> {
    /// The component's, or empty.
    pub fn name(&self) -> &'s str {
        self.component.map_or("", |component| &component.name)
    }

    pub(super) fn root(&self) -> Root {
        Root { object: self.object.reference(), component: self.name().into() }
    }

    pub(super) fn finding(&self, check: &Check, reason: Reason) -> Finding {
        check.finding(reason, self.object).component(Text::from(self.name()))
    }

    /// A manifest has no replicas yet, and what is paused or being deleted is short on purpose.
    pub(super) fn is_judged(&self) -> bool {
        let may_be_paused = self.awaits_reporter || self.facts().any(|facts| facts.paused);
        self.object.is_stored() && self.object.deletion().is_none() && !may_be_paused
    }

    /// The time for which it was paused does not count.
    pub(super) fn dated(&self, since: Option<Time>, context: &Context<'_>) -> Option<Time> {
        let resumed = self.with_reporter().filter_map(|object| context.state.history.replicas.resumed(object));
        since.map(|since| resumed.fold(since, Time::max))
    }

    pub(super) fn memory(&self, context: &Context<'_>) -> ComponentHistory {
        context.state.history.replicas.of(self.object, self.name())
    }

    /// When a watch last saw it, or a workload of it, be resized or make progress.
    pub(super) fn moved(&self, context: &Context<'_>) -> Option<Time> {
        let below = self.workloads.iter().map(|workload| context.state.history.replicas.of(workload, "").moved);
        below.max().flatten().max(self.memory(context).moved)
    }

    pub(super) fn error(&self) -> Option<&'s OperatorError> {
        self.facts().find_map(|facts| facts.error.as_ref())
    }

    /// How long a healthy replica may yet take, while some exist and are not ready.
    pub(super) fn startup(&self) -> Duration {
        let component = self.component.filter(|_| self.counts.current > self.counts.ready);
        component.map_or(Duration::ZERO, |component| component.startup)
    }

    /// The size that its operator applies, where that is not the desired one.
    pub(super) fn applied_instead(&self) -> Option<i32> {
        if self.object.workload().is_some() {
            return None;
        }
        let desired = self.counts.desired?;
        let applied = self.counts.applied.or_else(|| self.evident_size())?;
        let is_allowed = applied > desired && self.component.is_some_and(|component| component.allows_surplus);
        // Operators report 0 for what they have yet to create.
        let is_pending = applied == 0 && self.error().is_none();
        (applied != desired && !is_allowed && !is_pending).then_some(applied)
    }

    /// Where the operator does not say what it aims for, the size at which it has come to rest does.
    fn evident_size(&self) -> Option<i32> {
        let (desired, current) = (self.counts.desired?, self.counts.current?);
        let mut active = self.workloads.iter().filter_map(|workload| sole_counts(workload));
        if current <= desired {
            let sole = active.next().filter(|_| self.workloads.len() == 1)?;
            return (sole.desired == Some(current)).then_some(current);
        }
        let revisions = self.workloads.iter().filter(|workload| workload.kind.is(Builtin::ReplicaSet));
        let is_surging = self.counts.outdated() > 0
            || (self.counts.updated.is_none() && self.counts.ready.is_some_and(|ready| ready <= desired))
            || revisions.filter(|revision| revision.desired_replicas() > Some(0)).count() > 1
            || active.any(|counts| counts.outdated() > 0 || counts.current > counts.desired);
        (!is_surging).then_some(current)
    }

    fn with_reporter(&self) -> impl Iterator<Item = &'s Object> + use<'s> {
        [self.object].into_iter().chain(self.reporter)
    }

    fn facts(&self) -> impl Iterator<Item = &'s ReplicaFacts> + use<'s> {
        self.with_reporter().filter_map(|object| object.facts().replicas.known())
    }

    fn joined(mut self, context: &Context<'s>) -> Self {
        let own = self.object.facts().replicas.known();
        if let Some((kind, name)) = own.and_then(|facts| facts.error_from.as_ref()) {
            let (state, namespace) = (context.state, &self.object.namespace);
            self.reporter = state.lookup(kind, namespace, name).found();
            self.awaits_reporter = state.awaits(kind, namespace);
        }
        self.counts = self.memory(context).with_zeroes(self.object, self.counts);
        let named = self.component.map_or(&[][..], |component| &component.workloads);
        let is_whole = named.is_empty() && self.name().is_empty();
        let belongs = |child: &&Object| sole_counts(child).is_some() && (is_whole || named.contains(&child.name));
        self.workloads = context.children(self.object).filter(belongs).collect();
        if named.is_empty() || self.workloads.len() != named.len() {
            return self;
        }
        let sum = |count: fn(Counts) -> Option<i32>| {
            self.workloads.iter().try_fold(0_i32, |sum, workload| sum.checked_add(count(sole_counts(workload)?)?))
        };
        let (applied, current, ready) = (sum(|c| c.desired), sum(|c| c.current), sum(|c| c.ready));
        // An operator that is failing leaves its status as it was. One that is busy may count no pods, or only new ones.
        let is_stale = own.is_some_and(|facts| facts.error.is_some())
            || self.counts.current == Some(0)
            || sum(|counts| Some(counts.outdated())) > Some(0);
        self.counts.applied = applied.or(self.counts.applied);
        self.counts.current = current.or(self.counts.current);
        self.counts.ready = if is_stale { ready.or(self.counts.ready) } else { self.counts.ready.or(ready) };
        self
    }
}

/// The counts of an object that is all one thing.
fn sole_counts(object: &Object) -> Option<Counts> {
    let (component, counts) = object.replica_counts().next()?;
    component.is_none_or(|component| component.name.is_empty()).then_some(counts)
}
