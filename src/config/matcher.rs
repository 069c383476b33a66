//! The one way in which mutes, policies and `excludeNamespaces` say what they are about.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Deref;

use foldhash::HashMap;
use itertools::Itertools;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer};

use super::forms;
use crate::model::{CheckId, Kind, Text};

/// Matches what fits every key that is given.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Match {
    pub check: Option<CheckId>,
    /// A `*` stands for any text.
    pub namespace: Option<String>,
    /// Such as `Deployment`, or with its group `Cluster.postgresql.cnpg.io`.
    pub kind: Option<String>,
    /// A `*` stands for any text.
    pub name: Option<String>,
    /// Labels of the object or of its namespace. In a value, a `*` stands for any text.
    #[schemars(extend("propertyNames" = { "pattern": forms::LABEL_KEY.pattern }))]
    pub labels: BTreeMap<String, String>,
}

/// An object, as much as a match needs of it.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub namespace: &'a str,
    pub kind: &'a Kind,
    pub name: &'a str,
    /// The value of a label on its namespace, and on itself.
    pub label: &'a dyn Fn(&str) -> [Option<Text>; 2],
}

impl Match {
    pub fn is_about(&self, check: CheckId) -> bool {
        self.check.is_none_or(|own| own == check)
    }

    /// Whether it names one object, and is no pattern.
    pub fn is_exact(&self) -> bool {
        self.name.is_some() && [&self.name, &self.namespace].into_iter().flatten().all(|text| !text.contains('*'))
    }

    fn fits(&self, object: Candidate<'_>) -> bool {
        let is = |pattern: &Option<String>, text: &str| pattern.as_ref().is_none_or(|pattern| fits(pattern, text));
        is(&self.name, object.name)
            && is(&self.namespace, object.namespace)
            && self.kind.as_ref().is_none_or(|kind| is_kind(kind, object.kind))
            && self
                .labels
                .iter()
                .all(|(key, pattern)| (object.label)(key).iter().flatten().any(|value| fits(pattern, value)))
    }
}

/// As it is written in the file.
impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let check = self.check.map(|check| check.to_string());
        let keys = [("check", &check), ("namespace", &self.namespace), ("kind", &self.kind), ("name", &self.name)];
        let keys = keys.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}", value.as_ref()?)));
        let labels = self.labels.iter().map(|(key, value)| format!("{key}={value}"));
        write!(f, "{}", keys.chain(labels).format(", "))
    }
}

fn is_kind(written: &str, kind: &Kind) -> bool {
    let (name, group) = written.split_once('.').unwrap_or((written, kind.group()));
    name.eq_ignore_ascii_case(kind.name()) && group == kind.group()
}

/// A `*` in the pattern stands for any text.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

/// A list of the configuration, indexed so that a lookup tries only the entries that may fit.
///
/// An entry is filed under the literal part of its namespace and of its name. A lookup cuts the same parts out of the
/// object's, once for each pair of cuts that the list uses, and those are few however long it is.
#[derive(Clone)]
pub struct MatchList<T> {
    entries: Vec<T>,
    cuts: Vec<[Cut; 2]>,
    by_literals: HashMap<u64, Vec<usize>>,
}

/// The part of a text that a pattern spells out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Cut {
    Whole,
    First(usize),
    Last(usize),
}

impl Cut {
    fn of(pattern: &str) -> Self {
        let (Some(first), Some(last)) = (pattern.find('*'), pattern.rfind('*')) else { return Self::Whole };
        let after = pattern.len() - last - 1;
        if after > first { Self::Last(after) } else { Self::First(first) }
    }

    fn from(self, text: &str) -> Option<&str> {
        match self {
            Self::Whole => Some(text),
            Self::First(bytes) => text.get(..bytes),
            Self::Last(bytes) => text.get(text.len().checked_sub(bytes)?..),
        }
    }
}

impl<T> MatchList<T> {
    fn key(&self, cuts: [Cut; 2], [namespace, name]: [&str; 2]) -> Option<u64> {
        Some(self.by_literals.hasher().hash_one((cuts, cuts[0].from(namespace)?, cuts[1].from(name)?)))
    }
}

impl<T: AsRef<Match>> MatchList<T> {
    /// The entries that fit the object, whatever their check, each with its place in the list. In no order.
    pub fn fitting<'l>(&'l self, object: Candidate<'_>) -> impl Iterator<Item = (usize, &'l T)> {
        let keys = self.cuts.iter().filter_map(move |&cuts| self.key(cuts, [object.namespace, object.name]));
        let places = keys.filter_map(|key| self.by_literals.get(&key)).flatten();
        places.map(|&place| (place, &self.entries[place])).filter(move |(_, entry)| entry.as_ref().fits(object))
    }
}

impl<T: AsRef<Match>> From<Vec<T>> for MatchList<T> {
    fn from(entries: Vec<T>) -> Self {
        let (mut list, mut used) = (Self::default(), BTreeSet::new());
        for (place, entry) in entries.iter().enumerate() {
            let Match { namespace, name, .. } = entry.as_ref();
            let patterns = [namespace, name].map(|pattern| pattern.as_deref().unwrap_or("*"));
            let cuts = patterns.map(Cut::of);
            if let Some(key) = list.key(cuts, patterns) {
                list.by_literals.entry(key).or_default().push(place);
                used.insert(cuts);
            }
        }
        Self { entries, cuts: used.into_iter().collect(), ..list }
    }
}

impl<T> Default for MatchList<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), cuts: Vec::new(), by_literals: HashMap::default() }
    }
}

impl<T> Deref for MatchList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries
    }
}

impl<T: fmt::Debug> fmt::Debug for MatchList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.fmt(f)
    }
}

impl<'de, T: Deserialize<'de> + AsRef<Match>> Deserialize<'de> for MatchList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}

impl<T: JsonSchema> JsonSchema for MatchList<T> {
    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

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

    /// Counts how often a lookup tries it.
    struct Counted<'a>(Match, &'a Cell<usize>);

    impl AsRef<Match> for Counted<'_> {
        fn as_ref(&self) -> &Match {
            self.1.set(self.1.get() + 1);
            &self.0
        }
    }

    fn candidate<'a>(kind: &'a Kind, namespace: &'a str, name: &'a str) -> Candidate<'a> {
        Candidate { namespace, kind, name, label: &|_| [None, None] }
    }

    #[test]
    fn the_index_finds_what_trying_every_entry_finds() {
        let (mut random, tries, kind) = (fastrand::Rng::with_seed(19), Cell::new(0), Kind::new("apps", "Deployment"));
        let mut text = |letters: &[char]| (0..random.usize(..4)).filter_map(|_| random.choice(letters)).collect();
        let mut pattern = || Some(text(&['a', 'é', '*', '?'])).filter(|text: &String| !text.contains('?'));
        let entries = (0..500).map(|_| Match { namespace: pattern(), name: pattern(), ..Match::default() });
        let list = MatchList::from(entries.map(|entry| Counted(entry, &tries)).collect_vec());
        for _ in 0..200 {
            let [namespace, name]: [String; 2] = [text(&['a', 'é']), text(&['a', 'é'])];
            let object = candidate(&kind, &namespace, &name);
            let found = list.fitting(object).map(|(place, _)| place).sorted().collect_vec();
            assert_eq!(found, list.iter().positions(|entry| entry.0.fits(object)).collect_vec());
        }
    }

    #[test]
    fn a_lookup_among_20000_entries_tries_one() {
        let (tries, kind) = (Cell::new(0), Kind::new("apps", "Deployment"));
        let entry = |n: usize| {
            let names = [format!("web-{n}-a"), format!("web-{n}-*"), format!("*-{n}-a")];
            Match { namespace: Some("shop".into()), name: Some(names[n % 3].clone()), ..Match::default() }
        };
        let list = MatchList::from((0..20_000).map(|n| Counted(entry(n), &tries)).collect_vec());
        for n in [9000, 9001, 9002] {
            tries.set(0);
            let found = list.fitting(candidate(&kind, "shop", &format!("web-{n}-a"))).map(|hit| hit.0).collect_vec();
            assert_eq!((found, tries.get()), (vec![n], 1));
        }
    }
}
