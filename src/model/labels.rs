//! Label sets, and the selectors that match them.

use std::fmt;

use itertools::Itertools;

use super::{Shared, Text};

/// Sorted by key. Pods of one template share one set, so a selector need only be tried once for them all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Labels(Shared<(Text, Text)>);

impl Labels {
    pub fn get(&self, key: &str) -> Option<&Text> {
        self.0.binary_search_by(|(held, _)| held.as_str().cmp(key)).ok().map(|index| &self.0[index].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Text, Text)> {
        self.0.iter()
    }
}

impl<K: Into<Text>, V: Into<Text>> FromIterator<(K, V)> for Labels {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.into(), value.into())).sorted_unstable().collect())
    }
}

/// Matches the label sets that meet every requirement. With none, it matches them all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selector(pub Box<[Requirement]>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requirement {
    pub key: Text,
    pub test: Test,
}

/// The values are sorted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    In(Box<[Text]>),
    NotIn(Box<[Text]>),
    Exists,
    DoesNotExist,
}

impl Selector {
    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|requirement| requirement.matches(labels))
    }
}

impl Requirement {
    pub fn matches(&self, labels: &Labels) -> bool {
        let value = labels.get(&self.key);
        let among = |values: &[Text]| value.is_some_and(|value| values.binary_search(value).is_ok());
        match &self.test {
            Test::In(values) => among(values),
            Test::NotIn(values) => !among(values),
            Test::Exists => value.is_some(),
            Test::DoesNotExist => value.is_none(),
        }
    }
}

/// As kubectl's `-l` spells it.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().format(","))
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = &self.key;
        match &self.test {
            Test::In(values) if values.len() == 1 => write!(f, "{key}={}", values[0]),
            Test::In(values) => write!(f, "{key} in ({})", values.iter().format(",")),
            Test::NotIn(values) => write!(f, "{key} notin ({})", values.iter().format(",")),
            Test::Exists => write!(f, "{key}"),
            Test::DoesNotExist => write!(f, "!{key}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_label_meets_only_the_negative_tests() {
        let labels: Labels = [("tier", "web"), ("app", "shop")].into_iter().collect();
        let tests =
            || [Test::In(["web".into()].into()), Test::NotIn(["web".into()].into()), Test::Exists, Test::DoesNotExist];
        let results = |key: &str| tests().map(|test| Requirement { key: key.into(), test }.matches(&labels));
        assert_eq!(results("tier"), [true, false, true, false]);
        assert_eq!(results("app"), [false, true, true, false]);
        assert_eq!(results("zone"), [false, true, false, true]);
    }
}
