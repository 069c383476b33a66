//! Settings and annotations that load, and then have no effect.

use itertools::Itertools;

use super::Evaluation;
use super::labels::as_candidate;
use crate::checks::Context;
use crate::config::{Match, MatchList, fits};
use crate::finding::Finding;
use crate::kinds::{AnnotatedMute, Builtin, Object};
use crate::model::{Kind, Time, printable};
use crate::profiles::Subject;

/// A backlog of mutes expires all at once.
const MOST_SHOWN: usize = 20;

/// Whole sentences. The last may say how many more there are.
pub fn warnings(context: &Context<'_>, evaluation: &Evaluation) -> Vec<String> {
    shortened(&every_warning(context, evaluation))
}

pub(super) fn shortened(all: &[String]) -> Vec<String> {
    let shown = all.iter().take(MOST_SHOWN).map(|warning| printable(warning).into_owned());
    let more = all.len().checked_sub(MOST_SHOWN).filter(|more| *more > 0);
    shown.chain(more.map(|more| format!("Other settings that have no effect: {more}."))).collect()
}

pub(super) fn every_warning(context: &Context<'_>, evaluation: &Evaluation) -> Vec<String> {
    let (config, mut warnings) = (context.config, Vec::new());
    for profile in config.profiles.iter().map(|profile| profile.outline()) {
        let flaws = profile.resources.iter().filter_map(|subject| flaw_of(subject, context)).unique();
        warnings.extend(flaws.map(|flaw| format!("The profile {} matches no object: {flaw}.", profile.name)));
    }
    for object in context.state.objects_with_mutes() {
        let flaws = object.mutes().iter().filter_map(|mute| flaw_of_annotation(mute, context)).unique();
        warnings.extend(flaws.map(|flaw| format!("The annotation kubegap/mute on {} {flaw}.", object.reference())));
    }
    warnings.extend(unmatched_exclusions(context));

    let among = if context.state.is_partial() { " in these files" } else { "" };
    for (place, reach) in reaches(&config.policies, context, evaluation).into_iter().enumerate() {
        if reach == Reach::Nothing {
            warnings.push(format!("policies[{place}] ({}) matches no object{among}.", config.policies[place].matches));
        }
    }
    for (place, reach) in reaches(&config.mutes, context, evaluation).into_iter().enumerate() {
        let mute = &config.mutes[place];
        let flaw = match (expired(mute.until, context), reach) {
            (Some(until), _) => format!("expired at {until}"),
            (None, Reach::Nothing) => format!("matches no object{among}"),
            // A pattern may well wait for what is yet to come.
            (None, Reach::Object) if mute.matches.is_exact() => "matches no finding, and can be removed".into(),
            _ => continue,
        };
        warnings.push(format!("mutes[{place}] ({}) {flaw}.", mute.matches));
    }
    warnings
}

fn expired(until: Option<Time>, context: &Context<'_>) -> Option<Time> {
    until.filter(|until| *until <= context.now)
}

/// The most that an entry matches.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Nothing,
    Object,
    Finding,
    /// What it is about is not all read, or not checked.
    Unknown,
}

fn reaches<T: AsRef<Match>>(list: &MatchList<T>, context: &Context<'_>, evaluation: &Evaluation) -> Vec<Reach> {
    let (state, config) = (context.state, context.config);
    let is_synced = state.is_synced();
    let is_judged = |entry: &Match| {
        let ran = |check| evaluation.outcomes.iter().any(|outcome| outcome.check.id == check && outcome.lack.is_none());
        // A command that is asked about one namespace reads no other.
        let is_read = config.namespaces.is_empty()
            || entry.namespace.as_ref().is_some_and(|pattern| config.namespaces.iter().any(|name| fits(pattern, name)));
        is_synced && is_read && entry.check.is_none_or(ran)
    };
    let start = |entry: &T| if is_judged(entry.as_ref()) { Reach::Nothing } else { Reach::Unknown };
    let mut reaches = list.iter().map(start).collect_vec();
    let mut unmatched = reaches.iter().filter(|reach| **reach == Reach::Nothing).count();

    let findings = evaluation.findings.iter().chain(&evaluation.muted);
    let of_findings = findings.flat_map(|Finding { object, root, check, .. }| {
        [object, &root.object].into_iter().dedup().map(|object| (object.clone(), Some(*check)))
    });
    for (object, check) in of_findings.chain(state.objects().map(|object| (object.reference(), None))) {
        if unmatched == 0 {
            break;
        }
        as_candidate(&object, context, |object| {
            for (place, entry) in list.fitting(object) {
                if reaches[place] == Reach::Nothing && check.is_none_or(|check| entry.as_ref().is_about(check)) {
                    reaches[place] = if check.is_some() { Reach::Finding } else { Reach::Object };
                    unmatched -= 1;
                }
            }
        });
    }
    reaches
}

fn unmatched_exclusions(context: &Context<'_>) -> Vec<String> {
    let state = context.state;
    if state.is_partial() || !context.config.namespaces.is_empty() || !state.sees(Builtin::Namespace.kind(), "") {
        return Vec::new();
    }
    let unmatched = context.config.exclude_namespaces.iter().filter(|pattern| !state.exclusions.contains(*pattern));
    unmatched.map(|pattern| format!("excludeNamespaces: {pattern} matches no namespace.")).collect()
}

fn flaw_of_annotation(mute: &AnnotatedMute, context: &Context<'_>) -> Option<String> {
    Some(match mute {
        AnnotatedMute::Valid { check, .. } if !context.config.annotation_mutes.allow(*check) => {
            format!("cannot mute {check}, which annotationMutes does not allow")
        }
        AnnotatedMute::Valid { check, until } => format!("for {check} expired at {}", expired(*until, context)?),
        AnnotatedMute::UnreadableDate(check) => {
            format!("does not mute {check}: write its date as in {check}@2027-06-30")
        }
        AnnotatedMute::Misspelled { name, nearest } => {
            format!("names {name}, which is no check; the nearest is {nearest}")
        }
        AnnotatedMute::Unknown => "has an entry that is not the name of a check".into(),
    })
}

/// An operator that is not installed is no flaw: one configuration may serve a whole fleet.
fn flaw_of(Subject { group, kind, plural }: &Subject, context: &Context<'_>) -> Option<String> {
    if let Some((bare, _)) = group.split_once('/') {
        return Some(format!("the group {group} has a version in it, and should be {bare}"));
    }
    if kind.is_empty() || !kind.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') {
        return Some(format!("the kind {kind:?} should be a name of ASCII letters and digits"));
    }
    let served = || context.state.all(Builtin::Crd.kind()).filter_map(Object::crd).map(|crd| &crd.resource);
    let own = Kind::new(group, kind);
    if context.state.resource(&own).is_some() || served().any(|resource| resource.kind == own) {
        return None;
    }
    match served().find(|resource| resource.kind.group() == group && resource.plural == plural.as_str()) {
        Some(resource) => Some(format!("{plural}.{group} are of the kind {}, not {kind}", resource.kind.name())),
        None if kind.starts_with(char::is_lowercase) => Some(format!("the kind {kind} should begin with a capital")),
        None => (context.state.tables().map(|table| &table.resource.kind))
            .find(|read| read.group() == group && read.name().eq_ignore_ascii_case(kind))
            .map(|read| format!("the kind is spelled {}, not {kind}", read.name())),
    }
}
