//! Mutes, from the configuration and from the `kubegap/mute` annotation.

use std::fmt;

use super::labels::as_candidate;
use crate::checks::Context;
use crate::finding::Finding;
use crate::kinds::AnnotatedMute;
use crate::model::{ObjectRef, Time};

/// Why a finding is muted, and until when.
#[derive(Clone, Debug)]
pub struct Muting {
    pub by: MutedBy,
    pub reason: Option<String>,
    pub until: Option<Time>,
}

#[derive(Clone, Debug)]
pub enum MutedBy {
    /// Its place in `mutes`.
    Entry(usize),
    Annotation(ObjectRef),
}

impl fmt::Display for MutedBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry(place) => write!(f, "mutes[{place}]"),
            Self::Annotation(holder) => write!(f, "the annotation on {holder}"),
        }
    }
}

pub fn is_muted(finding: &Finding, context: &Context<'_>) -> bool {
    longest(finding, context).is_some()
}

/// Of several mutes, the one that lasts longest.
pub fn mute_of(finding: &Finding, context: &Context<'_>) -> Option<Muting> {
    let (by, until) = longest(finding, context)?;
    let reason = if let MutedBy::Entry(place) = by { context.config.mutes[place].reason.clone() } else { None };
    Some(Muting { by, reason, until })
}

/// A mute on a finding's root covers the whole problem's findings of that check.
fn longest(finding: &Finding, context: &Context<'_>) -> Option<(MutedBy, Option<Time>)> {
    let (config, mut longest) = (context.config, None::<(MutedBy, Option<Time>)>);
    let mut offer = |by: MutedBy, until: Option<Time>| {
        let outlasts = |other: Option<Time>| other.is_some_and(|other| until.is_none_or(|until| until > other));
        if outlasts(Some(context.now)) && longest.as_ref().is_none_or(|(_, other)| outlasts(*other)) {
            longest = Some((by, until));
        }
    };
    for (object, reaches) in finding.object_and_root() {
        as_candidate(object, context, |object| {
            let entries = config.mutes.fitting(object).filter(|(_, mute)| mute.matches.is_about(finding.check));
            let entries = entries.filter(|(_, mute)| reaches || mute.matches.name.is_some());
            entries.for_each(|(place, mute)| offer(MutedBy::Entry(place), mute.until));
        });
        let heeds_annotations = reaches && config.annotation_mutes.allow(finding.check);
        for holder in context.state.mute_holders(object).filter(|_| heeds_annotations) {
            for mute in holder.mutes() {
                if let AnnotatedMute::Valid { check, until } = *mute
                    && check == finding.check
                {
                    offer(MutedBy::Annotation(holder.reference()), until);
                }
            }
        }
    }
    longest
}
