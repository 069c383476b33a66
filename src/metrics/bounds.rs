//! Limits on what tenants can make the exposition hold. One namespace's excess never costs another its series.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::exposition::Named;
use crate::config::{Config, Series};
use crate::finding::Finding;

/// The most values of one tenant-written label that a namespace gets.
const MOST_VALUES: usize = 32;

/// The values of a tenant-written label that keep their own series: in each namespace, the first in sort order.
pub struct Vocabulary<'a>(BTreeMap<&'a str, BTreeSet<&'a str>>);

impl<'a> Vocabulary<'a> {
    /// Takes each use of the label, as its namespace and its value.
    pub fn of(uses: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut namespaces = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (namespace, value) in uses {
            let values = namespaces.entry(namespace).or_default();
            values.insert(value);
            if values.len() > MOST_VALUES {
                values.pop_last();
            }
        }
        Self(namespaces)
    }

    /// The value, or `other`.
    pub fn word(&self, namespace: &str, value: &'a str) -> &'a str {
        if self.0.get(namespace).is_some_and(|values| values.contains(value)) { value } else { "other" }
    }
}

/// The objects that get gauges of their own.
pub enum Shown<'a> {
    All,
    /// Those that have a finding, or are the root of one.
    Troubled(HashSet<[&'a str; 4]>),
}

impl<'a> Shown<'a> {
    pub fn of(config: &Config, findings: &'a [Finding]) -> Self {
        let names = |finding: &'a Finding| [finding.object.names(), finding.root.object.names()];
        match config.series {
            Series::All => Self::All,
            Series::Problems => Self::Troubled(findings.iter().flat_map(names).collect()),
        }
    }

    pub fn has(&self, object: &'a impl Named) -> bool {
        match self {
            Self::All => true,
            Self::Troubled(names) => names.contains(&object.names()),
        }
    }
}

/// Keeps at most `most` items, taking one from each namespace in turn. Earlier items go first in their namespace.
pub fn fair_share<'a, T>(items: impl IntoIterator<Item = T>, most: usize, namespace: impl Fn(&T) -> &'a str) -> Vec<T> {
    let mut taken = foldhash::HashMap::<&str, usize>::default();
    let turn = |item: T| {
        let turn = taken.entry(namespace(&item)).or_default();
        *turn += 1;
        (*turn, item)
    };
    let mut turns: Vec<(usize, T)> = items.into_iter().map(turn).collect();
    if turns.len() > most {
        turns.sort_by_key(|(turn, _)| *turn);
        turns.truncate(most);
    }
    turns.into_iter().map(|(_, item)| item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_noisy_namespace_does_not_push_out_a_quiet_one() {
        let items = (0..10_000).map(|n| ("noisy", n)).chain([("quiet", 0), ("quiet", 1)]);
        let kept = fair_share(items, 5, |item| item.0);
        assert_eq!(kept, [("noisy", 0), ("quiet", 0), ("noisy", 1), ("quiet", 1), ("noisy", 2)]);
    }

    #[test]
    fn values_beyond_the_limit_are_other_in_their_own_namespace_only() {
        let values: Vec<String> = (0..1000).map(|n| format!("{n:04}")).collect();
        let vocabulary =
            Vocabulary::of(values.iter().map(|value| ("noisy", value.as_str())).chain([("quiet", "0999")]));
        assert_eq!([vocabulary.word("noisy", "0031"), vocabulary.word("noisy", "0032")], ["0031", "other"]);
        assert_eq!(vocabulary.word("quiet", "0999"), "0999");
    }
}
