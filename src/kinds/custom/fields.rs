//! Judges the fields of a status that are not conditions: phases, flags and errors.

use serde_json::Value;

use super::conditions::{text, time};
use super::words::{Tone, Words};
use crate::model::{Text, Verdict, VerdictKind};

/// The most fields, and the most parts, that are looked at on one level.
pub const MOST: usize = 64;

pub const END_TIMES: [&str; 6] =
    ["completionTime", "completionTimestamp", "completedAt", "finishedAt", "endTime", "stoppedAt"];

/// A field that starts so is about another time than now, or is a wish.
const NOT_PRESENT: &str = "deprecated desired expected history last next prev previous target";
const UNREADY: &str = "creating deploying disconnected down initializing installing notready offline pending \
    provisioning starting unavailable unready";

pub struct StatusFields<'a> {
    status: &'a Value,
    all: Vec<StatusField<'a>>,
}

struct StatusField<'a> {
    key: &'a str,
    words: Words,
    value: &'a Value,
}

impl StatusField<'_> {
    fn phase(&self) -> Option<Words> {
        let is_phase = self.words.ends("health phase result state status");
        self.value.as_str().filter(|phase| is_phase && !phase.is_empty()).map(Words::of)
    }

    /// It is about the whole object, as `backupStatus` is not.
    fn is_main(&self) -> bool {
        self.words.count() == 1 || self.words.starts("cluster current display lifecycle overall power printable")
    }

    fn error(&self) -> Option<&str> {
        let is_error = self.words.ends("err error errors")
            || (self.words.starts("err error failure") && self.words.ends("description message msg reason"));
        let first = self.value.as_array().map_or(Some(self.value), |errors| errors.first()).filter(|_| is_error)?;
        Some(first.as_str().unwrap_or_else(|| text(first, "message"))).filter(|error| !error.is_empty())
    }
}

impl<'a> StatusFields<'a> {
    pub fn of(status: &'a Value) -> Self {
        let field = |(key, value): (&'a String, &'a Value)| StatusField { key, words: Words::of(key), value };
        let all = status.as_object().into_iter().flatten().take(MOST).map(field);
        Self { status, all: all.filter(|field| !field.words.starts(NOT_PRESENT)).collect() }
    }

    /// The fields that hold others, each with its key.
    pub fn parts(&self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let is_part = |field: &&StatusField<'_>| field.key != "conditions" && !field.words.ends("history");
        self.all.iter().filter(is_part).map(|field| (field.key, field.value))
    }

    fn main_phases(&self) -> impl Iterator<Item = Words> {
        self.all.iter().filter(|field| field.is_main()).filter_map(StatusField::phase)
    }

    pub fn has_phase(&self) -> bool {
        self.main_phases().next().is_some()
    }

    pub fn say_idle(&self) -> bool {
        self.main_phases().any(|phase| phase.tone() == Tone::Idle)
    }

    pub fn say_finished(&self) -> bool {
        self.main_phases().any(|phase| phase.is_finished())
    }

    pub fn say_good(&self) -> bool {
        self.main_phases().any(|phase| phase.tone() == Tone::Good) || self.flag("healthy ready", true).is_some()
    }

    fn flag(&self, names: &str, holds: bool) -> Option<&StatusField<'a>> {
        let read = |value: &Value| value.as_bool().or_else(|| value.as_str()?.to_ascii_lowercase().parse().ok());
        self.all.iter().find(|field| field.words.is(names) && read(field.value) == Some(holds))
    }

    pub fn failure(&self) -> Option<Verdict> {
        let is_good = self.say_good();
        let counts = |field: &&StatusField<'_>| field.is_main() || !is_good;
        let phases = self.all.iter().filter(counts).filter(|it| it.phase().is_some_and(|p| p.tone() == Tone::Failure));
        let flag = || self.flag("error failed", true).or_else(|| self.flag("valid", false));
        if let Some(field) = phases.min_by_key(|field| !field.is_main()).or_else(flag) {
            return Some(self.verdict(VerdictKind::Failed, field));
        }
        let field = self.all.iter().filter(|_| !is_good).find(|field| field.error().is_some())?;
        Some(Verdict { signal: Text::identifier(field.key), ..self.verdict(VerdictKind::Failed, field) })
    }

    /// A part's own health, such as `ceph.health`, which the phase of the whole does not sum up.
    pub fn ill_health(&self) -> Option<Verdict> {
        let field = self.all.iter().find(|field| field.words.is("health"))?;
        (field.phase()?.tone() == Tone::Failure).then(|| self.verdict(VerdictKind::Failed, field))
    }

    /// Accepted in part, or working with less than it should have.
    pub fn warning(&self) -> Option<Verdict> {
        let warns =
            |field: &&StatusField<'_>| field.is_main() && field.phase().is_some_and(|it| it.ends("warn warning"));
        Some(self.verdict(VerdictKind::NotReady, self.all.iter().find(warns)?))
    }

    pub fn unreadiness(&self) -> Option<Verdict> {
        let waits = |field: &&StatusField<'_>| field.is_main() && field.phase().is_some_and(|phase| phase.is(UNREADY));
        let flag = || self.flag("available healthy ready readytouse", false).filter(|_| !self.say_good());
        let field = self.all.iter().find(waits).or_else(flag);
        field.map(|field| self.verdict(VerdictKind::NotReady, field)).or_else(|| self.warning())
    }

    fn verdict(&self, trouble: VerdictKind, field: &StatusField<'_>) -> Verdict {
        let value = field.value.as_str().map_or_else(|| field.value.as_bool().unwrap_or(true).to_string(), Into::into);
        // A reason is a word in some APIs, and a sentence in others.
        let reason = text(self.status, "reason");
        let (word, sentence) = if reason.contains(' ') { ("", reason) } else { (reason, "") };
        let said = ["message", "statusMessage", "lastError"].map(|key| text(self.status, key));
        let mut messages = self.all.iter().filter_map(StatusField::error).chain(said).chain([sentence]);
        let message = messages.find(|message| !message.is_empty()).unwrap_or_default();
        let since = time(self.status, &["lastTransitionTime"]).or_else(|| time(self.status, &END_TIMES));
        Verdict::new(trouble, &format!("{}={value}", field.key), word, message, since)
    }
}
