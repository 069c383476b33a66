//! Mutes, from the configuration and from the `kubegap/mute` annotation.

use itertools::Itertools;

use crate::checks::Context;
use crate::config::{AllOrNone, AnnotationMutes, Mute};
use crate::finding::Finding;
use crate::model::{Kind, ObjectRef, Time};

/// A mute on a finding's root covers the whole problem's findings of that check.
pub fn is_muted(finding: &Finding, context: &Context<'_>) -> bool {
    let lasts = |until: Option<Time>| until.is_none_or(|until| context.now < until);
    let annotations_count = match &context.config.annotation_mutes {
        AnnotationMutes::Every(which) => *which == AllOrNone::All,
        AnnotationMutes::Only(checks) => checks.contains(&finding.check),
    };
    [&finding.object, &finding.root.object].into_iter().dedup().any(|object| {
        let mut annotated = context.state.annotated_mutes(object);
        context.config.mutes.iter().any(|mute| matches(mute, finding, object) && lasts(mute.until))
            || (annotations_count && annotated.any(|mute| mute.check == finding.check && lasts(mute.until)))
    })
}

fn matches(mute: &Mute, finding: &Finding, object: &ObjectRef) -> bool {
    let is = |pattern: &Option<String>, text: &str| pattern.as_ref().is_none_or(|pattern| fits(pattern, text));
    mute.check.is_none_or(|check| check == finding.check)
        && is(&mute.name, &object.name)
        && is(&mute.namespace, &object.namespace)
        && mute.kind.as_ref().is_none_or(|kind| is_kind(kind, &object.kind))
}

fn is_kind(written: &str, kind: &Kind) -> bool {
    let (name, group) = written.split_once('.').unwrap_or((written, kind.group()));
    name.eq_ignore_ascii_case(kind.name()) && group == kind.group()
}

/// A `*` in the pattern stands for any text.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text_and_nothing_else_does() {
        for pattern in ["ci-42-web", "*", "ci-*", "*-web", "ci-*-web", "c*4*w*", "ci-42-web*", "**"] {
            assert!(fits(pattern, "ci-42-web"), "{pattern}");
        }
        for pattern in ["", "ci", "ci-..-web", "*-db", "ci-42-*-web", "c*w*4*"] {
            assert!(!fits(pattern, "ci-42-web"), "{pattern}");
        }
    }
}
