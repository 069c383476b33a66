//! Judges a list of status conditions, whichever way round each is meant.

use itertools::Itertools;
use serde_json::Value;

use super::words::{Tone, Words};
use crate::model::{Time, Verdict, VerdictKind};

/// Anyone who may write a status may write thousands of them.
const MOST: usize = 64;

/// These sum up the others, the first that is present for the rest.
const SUMMARIES: [&str; 4] = ["ready", "available", "healthy", "succeeded"];
/// False, these say that the controller has looked at the spec and will not, or cannot, apply it.
const REFUSALS: &str = "accepted admitted reconciled reconcilesuccess resolvedrefs synced valid validated";
/// A type that ends in one of these is true when all is well.
const GOALS: &str =
    "applied available deployed established healthy installed programmed ready reconciled synced synchronized";

pub struct StatusCondition<'a> {
    name: &'a str,
    words: Words,
    /// `None` is `Unknown`.
    holds: Option<bool>,
    reason: &'a str,
    message: &'a str,
    severity: &'a str,
    changed: Option<Time>,
    /// It describes an earlier spec.
    is_stale: bool,
}

/// The generation of the spec, and the one that the status as a whole describes. 0 is unknown.
#[derive(Clone, Copy, Default)]
pub struct Generations {
    pub spec: i64,
    pub observed: i64,
}

impl Generations {
    /// A part that names its own generation is believed over the whole, which some controllers record only on success.
    pub fn is_stale(self, part: &Value) -> bool {
        let observed = part["observedGeneration"].as_i64().filter(|own| *own > 0).unwrap_or(self.observed);
        (1..self.spec).contains(&observed)
    }
}

pub fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

/// The first of these keys that holds a time. The epoch is what a CRD's default has in place of one.
pub fn time(value: &Value, keys: &[&str]) -> Option<Time> {
    let seconds = |key: &&str| text(value, key).parse().ok().map(jiff::Timestamp::as_second);
    keys.iter().filter_map(seconds).find(|seconds| *seconds > 0).map(Time::from_unix)
}

impl<'a> StatusCondition<'a> {
    fn read(value: &'a Value, generations: Generations) -> Option<Self> {
        let holds = match &value["status"] {
            Value::Bool(holds) => Some(*holds),
            Value::String(status) => status.to_ascii_lowercase().parse().ok(),
            // Some controllers have no status on theirs, and list only those that hold.
            _ => Some(true),
        };
        let name = value["type"].as_str()?;
        Some(Self {
            name,
            words: Words::of(name),
            holds,
            reason: text(value, "reason"),
            message: text(value, "message"),
            severity: text(value, "severity"),
            changed: time(value, &["lastTransitionTime", "lastUpdateTime"]),
            is_stale: generations.is_stale(value),
        })
    }

    pub fn verdict(&self, trouble: VerdictKind) -> Verdict {
        let status = self.holds.map_or("Unknown", |holds| if holds { "True" } else { "False" });
        Verdict::new(trouble, &format!("{}={status}", self.name), self.reason, self.message, self.changed)
    }

    pub fn is_true(&self) -> bool {
        self.holds == Some(true)
    }

    fn tone(&self) -> Tone {
        Words::of(self.reason).tone()
    }

    fn is_about_unreadiness(&self) -> bool {
        self.words.is("notready unavailable unready")
    }

    /// Its reason, or failing that its message, speaks of an error.
    fn cites_error(&self) -> bool {
        match self.tone() {
            _ if self.severity == "Error" => true,
            Tone::Other if self.holds.is_some() => Words::of(self.message).tone() == Tone::Failure,
            tone => tone == Tone::Failure,
        }
    }

    /// `UpdateAvailable` is news, and not a goal.
    fn is_goal(&self) -> bool {
        (self.words.ends(GOALS) && !self.words.has("new update updates upgrade upgrades")) || self.words.is(REFUSALS)
    }

    fn is_fault(&self) -> bool {
        self.is_true() && self.words.names_a_fault()
    }

    fn is_refusal(&self) -> bool {
        self.holds == Some(false) && self.words.is(REFUSALS) && !matches!(self.tone(), Tone::Waiting | Tone::Idle)
    }

    fn is_failure(&self) -> bool {
        if self.is_stale || self.severity == "Info" {
            false
        } else if self.words.names_a_fault() {
            self.is_true()
        } else if self.is_about_unreadiness() {
            self.is_true() && self.cites_error()
        } else if self.is_true() || self.words.is_idle() {
            false
        } else if self.words.is("succeeded") {
            self.holds.is_some() && self.tone() != Tone::Idle
        } else if self.is_goal() {
            self.is_refusal() || self.cites_error()
        } else {
            self.tone() == Tone::Failure
        }
    }

    /// What it lacks is another object's to report.
    fn only_awaits_dependency(&self) -> bool {
        Words::of(self.reason).has("dependency dependencies") && !self.cites_error()
    }

    fn unmet(&self) -> Option<Verdict> {
        let is_excused = self.tone() == Tone::Idle || Words::of(self.reason).is_finished();
        let trouble = if self.holds.is_none() { VerdictKind::Undecided } else { VerdictKind::NotReady };
        (!self.is_stale && !is_excused && !self.only_awaits_dependency()).then(|| self.verdict(trouble))
    }
}

pub struct StatusConditions<'a>(Vec<StatusCondition<'a>>);

impl<'a> StatusConditions<'a> {
    /// Those of a status, or of a part of one. Where they are a log, the last of each type counts.
    pub fn of(status: &'a Value, generations: Generations) -> Self {
        let listed = status["conditions"].as_array().into_iter().flatten().rev().take(MOST);
        let read = listed.filter_map(|value| StatusCondition::read(value, generations));
        let mut latest = read.unique_by(|condition| condition.name).collect_vec();
        latest.reverse();
        Self(latest)
    }

    fn named(&self, name: &str) -> Option<&StatusCondition<'a>> {
        self.0.iter().find(|condition| condition.words.is(name))
    }

    pub fn summary(&self) -> Option<&StatusCondition<'a>> {
        SUMMARIES.iter().find_map(|name| self.named(name))
    }

    /// `Ready` or, of a run, `Succeeded`, if it is true. It outranks most of what else a status says.
    pub fn all_clear(&self) -> Option<&StatusCondition<'a>> {
        self.summary().filter(|summary| summary.is_true() && summary.words.is("ready succeeded"))
    }

    /// Knative's libraries give what runs once a `Succeeded` in place of a `Ready`.
    pub fn are_of_a_run(&self) -> bool {
        self.summary().is_some_and(|summary| summary.words.is("succeeded"))
    }

    pub fn say_idle(&self) -> bool {
        let is_whole = |words: &Words| words.count() == 1 || words.starts("reconcile reconciliation");
        self.0.iter().any(|condition| condition.is_true() && condition.words.is_idle() && is_whole(&condition.words))
            || self.summary().is_some_and(|summary| !summary.is_true() && summary.tone() == Tone::Idle)
    }

    pub fn failure(&self, phase_is_good: bool) -> Option<Verdict> {
        // Some controllers add a condition for each phase that they enter, and never take one back.
        let is_past = |condition: &StatusCondition<'_>| phase_is_good && condition.words.is("error failed failure");
        let failures = self.0.iter().filter(|condition| condition.is_failure() && !is_past(condition));
        // What was delivered can be ready while a change to it fails. An older fault is only a record.
        let stands = |condition: &&StatusCondition<'_>| match self.all_clear() {
            None => true,
            Some(ready) if condition.is_fault() => {
                condition.words.is("degraded stalled") || condition.changed.is_none_or(|at| Some(at) >= ready.changed)
            }
            Some(_) => condition.is_refusal() && condition.cites_error(),
        };
        let is_summary = |condition: &StatusCondition<'_>| self.summary().is_some_and(|it| it.name == condition.name);
        let best = failures.filter(stands).min_by_key(|it| (it.message.is_empty(), !is_summary(it)));
        best.map(|condition| condition.verdict(VerdictKind::Failed))
    }

    /// Without a summary, a condition that should be true stands in for one. A good phase outranks those that are not
    /// about health.
    pub fn unreadiness(&self, phase_is_good: bool) -> Option<Verdict> {
        let negative = || self.0.iter().find(|condition| condition.is_true() && condition.is_about_unreadiness());
        let counts = |it: &&StatusCondition<'_>| it.severity != "Info" && (!phase_is_good || it.words.ends("healthy"));
        let goal = || self.0.iter().filter(counts).find(|condition| condition.is_goal() && !condition.is_true());
        match self.summary() {
            Some(summary) if summary.is_true() => None,
            Some(summary) => summary.unmet(),
            None => negative().or_else(goal)?.unmet(),
        }
    }

    /// Of an object that is being deleted, the condition that best says why it is still there.
    pub fn teardown(&self) -> Option<Verdict> {
        const DELETION: &str = "cleanup delete deleting deletion deprovision deprovisioning destroy draining \
            finalize finalizer finalizing terminate terminating termination uninstall";
        let ranked = self.0.iter().filter_map(|condition| {
            let is_named = condition.words.has(DELETION);
            let is_explained = !condition.is_true()
                && (Words::of(condition.reason).has(DELETION) || Words::of(condition.message).has(DELETION));
            let is_about_it = if is_named { condition.is_true() } else { is_explained };
            let is_failure = condition.is_failure();
            let rank = (!is_failure, !is_about_it, condition.message.is_empty(), !is_named);
            (is_failure || is_about_it).then_some((rank, is_failure, condition))
        });
        let (_, is_failure, condition) = ranked.min_by_key(|(rank, ..)| *rank)?;
        Some(condition.verdict(if is_failure { VerdictKind::Failed } else { VerdictKind::NotReady }))
    }
}
