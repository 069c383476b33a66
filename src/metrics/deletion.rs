//! The deletion family's series. They count objects by kind, so a healthy cluster has next to none.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use super::bounds::{Vocabulary, fair_share};
use super::exposition::{Exposition, Named, count};
use crate::checks::Context;
use crate::checks::deletion::Pending;
use crate::kinds::{Builtin, Object};
use crate::model::metric;

pub fn write(out: &mut Exposition<'_>, context: &Context<'_>) -> fmt::Result {
    let survey = context.deletion();
    let orphans = survey.orphans.iter().map(|orphan| labels(orphan.object, orphan.loss.reason().into()));
    out.family(&metric::ORPHANED_OBJECTS, tally(orphans))?;

    let uses = survey.pending.iter().flat_map(|held| finalizers(held).map(|name| (&*held.object.namespace, name)));
    let vocabulary = Vocabulary::of(uses);
    let terminating = survey.pending.iter().flat_map(|held| {
        let words = finalizers(held).map(|name| vocabulary.word(&held.object.namespace, name));
        words.unique().pad_using(1, |_| "").map(|word| labels(held.object, word))
    });
    out.family(&metric::TERMINATING_OBJECTS, tally(terminating))?;

    // A namespace and a CRD are parents of all that is in them, which no ownerReference says.
    let containers =
        survey.pending.iter().filter_map(|held| Some((held.object.names(), content(held.object, context)?)));
    let parents = survey.teardowns.iter().map(|(parent, teardown)| (parent.names(), teardown.children.len()));
    let remaining: BTreeMap<_, _> = parents.chain(containers.filter(|(_, left)| *left > 0)).collect();
    let largest_first = remaining.into_iter().sorted_by_key(|(_, left)| std::cmp::Reverse(*left));
    let shown = fair_share(largest_first, context.config.max_series_per_check, |([namespace, ..], _)| namespace);
    out.family(&metric::DEPENDENTS_REMAINING, shown.into_iter().map(|(names, left)| (names, count(left))))
}

fn labels<'a>(object: &'a Object, last: &'a str) -> [&'a str; 4] {
    [&object.namespace, object.kind.group(), object.kind.name(), last]
}

fn tally<'a>(series: impl Iterator<Item = [&'a str; 4]>) -> BTreeMap<[&'a str; 4], i64> {
    let mut counts = BTreeMap::new();
    series.for_each(|labels| *counts.entry(labels).or_default() += 1);
    counts
}

/// A namespace has a second list of them, in its spec.
fn finalizers<'s>(held: &Pending<'s>) -> impl Iterator<Item = &'s str> + use<'s> {
    let in_spec = held.object.as_namespace().into_iter().flat_map(|namespace| &namespace.finalizers);
    held.deletion.finalizers.iter().map(|finalizer| &finalizer.name).chain(in_spec).map(|name| name.as_str())
}

fn content(object: &Object, context: &Context<'_>) -> Option<usize> {
    let state = context.state;
    if object.kind.is(Builtin::Namespace) {
        return Some(state.tables().map(|table| table.count_in(&object.name)).sum());
    }
    Some(state.all(&object.crd()?.resource.kind).count())
}
