//! Judges any custom resource by the conventions that operators share, as corrected by its profile.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::conditions::{Generations, StatusConditions, time};
use super::fields::{END_TIMES, MOST, StatusFields};
use super::words::Words;
use crate::kinds::meta::{ManagedFields, Meta};
use crate::model::facts::Correction;
use crate::model::{Kind, Text, Time, Verdict, VerdictKind};

const SWITCHES: &str = "disabled halt halted hibernate hibernated pause paused shutdown stop stopped suspend suspended";
const RUNS: &str =
    "analysis backup build evaluation execution experiment job migration restore run snapshot task workflow";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Halves<'a> {
    /// Most of an object, and only its top level is read.
    #[serde(borrow)]
    spec: Option<&'a RawValue>,
    status: Value,
}

struct TopOfSpec<'a>(BTreeMap<String, &'a RawValue>);

/// `None` if all is well, or if nothing says otherwise. Of an object that is being deleted, why it is still there.
pub fn judge(json: &[u8], meta: &Meta, kind: &Kind, correction: Correction) -> Option<Verdict> {
    let Halves { spec, status } = serde_json::from_slice(json).ok()?;
    if !status.is_object() {
        return None;
    }
    if meta.deletion_timestamp.row().is_some() {
        return StatusConditions::of(&status, Generations::default())
            .teardown()
            .or_else(|| StatusFields::of(&status).failure());
    }
    if correction.ignore {
        return None;
    }
    let generations = generations(meta, &status);
    let (conditions, fields) = (StatusConditions::of(&status, generations), StatusFields::of(&status));
    let conventional = || by_conventions(&status, &conditions, &fields, generations);
    let mut verdict = match correction.verdict {
        Some(stated) if stated.is_failure() || correction.replaces => stated,
        None if correction.replaces => return None,
        stated => conventional().filter(|it| it.is_failure() || stated.is_none()).or(stated)?,
    };
    let spec = TopOfSpec(spec.and_then(|spec| serde_json::from_str(spec.get()).ok()).unwrap_or_default());
    if !correction.replaces && (spec.says_idle() || is_paused(meta) || conditions.say_idle() || fields.say_idle()) {
        return None;
    }
    if correction.is_run.unwrap_or_else(|| is_run(kind, &spec, &status, &conditions)) {
        // A run may wait in a queue, or take all night.
        verdict.kind = verdict.is_failure().then_some(VerdictKind::RunFailed)?;
    }
    Some(Verdict { since: verdict.since.or_else(|| status_written(meta)), mirrors: correction.mirrors, ..verdict })
}

fn by_conventions(
    status: &Value,
    conditions: &StatusConditions<'_>,
    fields: &StatusFields<'_>,
    generations: Generations,
) -> Option<Verdict> {
    let failure = conditions.failure(fields.say_good());
    if failure.is_some() || conditions.all_clear().is_some() {
        return failure;
    }
    let unreadiness = conditions.unreadiness(fields.say_good()).filter(|_| !fields.say_finished());
    let is_summed_up = fields.has_phase() || conditions.summary().is_some_and(|summary| summary.is_true());
    if generations.is_stale(status) {
        return in_nested_conditions(fields, generations).filter(|_| !is_summed_up).or(unreadiness);
    }
    if let Some(failure) = fields.failure() {
        // The phase says that it failed, and the condition why and when.
        let explained = unreadiness.filter(|condition| failure.message.is_empty() && !condition.message.is_empty());
        return Some(explained.map_or(failure, |condition| Verdict { kind: VerdictKind::Failed, ..condition }));
    }
    let nested = match is_summed_up {
        true => in_parts(fields, 1, &|part| part.ill_health()),
        false => in_nested_conditions(fields, generations).or_else(|| in_parts(fields, 2, &|part| part.failure())),
    };
    let by_fields = || {
        let warning = || in_parts(fields, 2, &|part| part.warning()).filter(|_| !is_summed_up);
        fields.unreadiness().or_else(warning).filter(|_| conditions.summary().is_none())
    };
    nested.or(unreadiness).or_else(by_fields)
}

/// As the Gateway API has them, for each listener of a gateway and each parent of a route.
fn in_nested_conditions(fields: &StatusFields<'_>, generations: Generations) -> Option<Verdict> {
    fields.parts().find_map(|(key, part)| {
        let items = part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice);
        let failure =
            items.iter().take(MOST).find_map(|item| StatusConditions::of(item, generations).failure(false))?;
        Some(under(key, failure))
    })
}

/// Lists are left out: their items are mostly the steps or the attempts of the past.
fn in_parts(
    fields: &StatusFields<'_>,
    depth: u8,
    judge: &dyn Fn(&StatusFields<'_>) -> Option<Verdict>,
) -> Option<Verdict> {
    fields.parts().filter(|(_, part)| depth > 0 && part.is_object()).find_map(|(key, part)| {
        let part = StatusFields::of(part);
        let deeper = || in_parts(&part, if part.has_phase() { 0 } else { depth - 1 }, judge);
        Some(under(key, judge(&part).or_else(deeper)?))
    })
}

fn under(key: &str, verdict: Verdict) -> Verdict {
    Verdict { signal: Text::identifier(&format!("{key}.{}", verdict.signal)), ..verdict }
}

fn status_writers<'a>(meta: &Meta<'a>) -> impl Iterator<Item = ManagedFields<'a>> {
    meta.writers().filter(|entry| entry.subresource == "status" || entry.fields_v1.contains(&["status"]))
}

/// What the status says has held at least since then.
fn status_written(meta: &Meta) -> Option<Time> {
    status_writers(meta).filter_map(|entry| entry.time.row()).max()
}

fn generations(meta: &Meta, status: &Value) -> Generations {
    let observed = status["observedGeneration"].as_i64().unwrap_or(0);
    // Without a status subresource, writing the status raises the generation, so the status is always behind.
    let is_always_behind = || status_writers(meta).map(|entry| entry.subresource.is_empty()).min() == Some(true);
    if observed != meta.generation && is_always_behind() {
        return Generations::default();
    }
    Generations { spec: meta.generation, observed }
}

impl TopOfSpec<'_> {
    fn says_idle(&self) -> bool {
        self.0.iter().take(MOST).any(|(key, value)| {
            let (key, value) = (Words::of(key), value.get());
            match value {
                "true" => key.is(SWITCHES),
                "false" => key.is("active enable enabled running"),
                "0" => key.is("replicas"),
                _ => key.ends("phase state strategy") && value.starts_with('"') && Words::of(value).is_idle(),
            }
        })
    }
}

/// By an annotation such as `example.com/paused` or `example.com/pause-reconciliation`.
fn is_paused(meta: &Meta) -> bool {
    meta.annotations.iter().any(|(key, value)| {
        let name = Words::of(key.rsplit('/').next().unwrap_or_default());
        let is_whole = name.count() == 1 || (name.count() == 2 && name.has("reconcile reconciliation"));
        is_whole && (name.has(SWITCHES) || name.has("hibernation")) && !Words::of(value).is("0 disabled false no off")
    })
}

/// Whether it happens once. What has a schedule only makes such things, and is judged like any other resource.
fn is_run(kind: &Kind, spec: &TopOfSpec<'_>, status: &Value, conditions: &StatusConditions<'_>) -> bool {
    let name = Words::of(kind.name());
    let recurs = name.has("cron periodic recurring scaled scheduled") || spec.0.contains_key("schedule");
    !recurs && (name.ends(RUNS) || conditions.are_of_a_run() || time(status, &END_TIMES).is_some())
}

#[cfg(test)]
mod tests;
