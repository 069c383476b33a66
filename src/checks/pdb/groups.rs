//! Matches one namespace's budgets to its pods and pod templates, without trying each against each.
//!
//! Pods that agree on every label that some budget reads are one group. A selector is tried only on the groups that
//! have its rarest label.

use foldhash::{HashMap, HashMapExt, HashSet};

use crate::kinds::Object;
use crate::model::{Labels, Requirement, Selector, Test, Text};

/// Pods and templates that the same budgets select.
pub struct Group<'s> {
    /// Those of any one member.
    pub labels: &'s Labels,
    pub pods: Vec<&'s Object>,
    /// Workloads and Jobs.
    pub templates: Vec<&'s Object>,
}

pub struct Groups<'s> {
    pub all: Vec<Group<'s>>,
    keys: HashSet<&'s Text>,
    by_labels: HashMap<&'s Labels, usize>,
    by_read_labels: HashMap<Vec<&'s (Text, Text)>, usize>,
    /// Under each key and value that a selector asks for, and under each key that one asks for alone.
    by_label: HashMap<(&'s Text, Option<&'s Text>), Candidates>,
    /// For a selector that asks for no label.
    every: Candidates,
    /// For each group, how many selectors have matched it.
    times_matched: Vec<usize>,
}

/// Once this many budgets select a group, a further one changes nothing that is said of its pods. So each budget finds
/// all the groups that fewer select, and only this many of the rest, and wide selectors do not cost budgets times groups.
const CROWD: usize = 20;

#[derive(Default)]
struct Candidates {
    open: Vec<usize>,
    crowded: Vec<usize>,
}

/// The groups that one selector matches.
#[derive(Default)]
pub struct Matched {
    pub groups: Vec<usize>,
    /// It may match more, each of which a crowd of other budgets selects too.
    pub is_cut: bool,
}

impl<'s> Groups<'s> {
    /// With room for about so many groups.
    pub fn for_selectors(selectors: impl Iterator<Item = &'s Selector>, room: usize) -> Self {
        let mut groups = Self {
            all: Vec::with_capacity(room),
            keys: HashSet::default(),
            by_labels: HashMap::with_capacity(2 * room),
            by_read_labels: HashMap::with_capacity(room),
            by_label: HashMap::with_capacity(room),
            every: Candidates::default(),
            times_matched: Vec::with_capacity(room),
        };
        for requirement in selectors.flat_map(|selector| &selector.0) {
            groups.keys.insert(&requirement.key);
            groups.by_label.extend(asked_for(requirement).map(|entry| (entry, Candidates::default())));
        }
        groups
    }

    pub fn of(&mut self, labels: &'s Labels) -> &mut Group<'s> {
        let index = *self.by_labels.entry(labels).or_insert_with(|| {
            let read = labels.iter().filter(|(key, _)| self.keys.contains(key)).collect();
            *self.by_read_labels.entry(read).or_insert_with_key(|read| {
                let index = self.all.len();
                for (key, value) in read {
                    for entry in [(key, Some(value)), (key, None)] {
                        self.by_label.get_mut(&entry).into_iter().for_each(|groups| groups.open.push(index));
                    }
                }
                self.every.open.push(index);
                self.times_matched.push(0);
                self.all.push(Group { labels, pods: Vec::new(), templates: Vec::new() });
                index
            })
        });
        &mut self.all[index]
    }

    /// The selector must be one of those that the groups were made for.
    pub fn matching(&mut self, selector: &'s Selector) -> Matched {
        let narrowing = selector.0.iter().filter(|requirement| matches!(requirement.test, Test::In(_) | Test::Exists));
        let rarest = narrowing.min_by_key(|requirement| {
            let lists = asked_for(requirement).filter_map(|entry| self.by_label.get(&entry));
            lists.map(|list| list.open.len() + list.crowded.len()).sum::<usize>()
        });
        let (all, times_matched, mut matched, mut room) = (&self.all, &self.times_matched, Matched::default(), CROWD);
        let mut scan = |Candidates { open, crowded }: &mut Candidates| {
            crowded.extend(open.extract_if(.., |group| times_matched[*group] >= CROWD));
            let matches = |group: &&usize| selector.matches(all[**group].labels);
            matched.groups.extend(open.iter().filter(matches));
            matched.groups.extend(crowded.iter().filter(matches).take(room).inspect(|_| room -= 1));
        };
        match rarest {
            Some(requirement) => {
                asked_for(requirement).for_each(|entry| self.by_label.get_mut(&entry).into_iter().for_each(&mut scan))
            }
            None => scan(&mut self.every),
        }
        matched.is_cut = room == 0;
        matched.groups.sort_unstable();
        matched.groups.dedup();
        matched.groups.iter().for_each(|&group| self.times_matched[group] += 1);
        matched
    }
}

/// The labels of which a pod must have one. `None` is any value.
fn asked_for(Requirement { key, test }: &Requirement) -> impl Iterator<Item = (&Text, Option<&Text>)> {
    let values = if let Test::In(values) = test { &values[..] } else { &[] };
    values.iter().map(Some).chain((*test == Test::Exists).then_some(None)).map(move |value| (key, value))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn word(rng: &mut Rng) -> Text {
        ["a", "b", "c", ""][rng.usize(..4)].into()
    }

    fn requirement(rng: &mut Rng) -> Requirement {
        let mut values: Box<[Text]> = (0..rng.usize(1..4)).map(|_| word(rng)).collect();
        values.sort();
        let tests = [Test::In(values.clone()), Test::NotIn(values), Test::Exists, Test::DoesNotExist];
        Requirement { key: format!("k{}", rng.usize(..4)).into(), test: rng.choice(tests).unwrap() }
    }

    #[test]
    fn wide_selectors_cost_their_number_and_still_overlap_a_narrow_one() {
        let label_sets: Vec<Labels> = (0..500).map(|app| [("app", app.to_string())].into_iter().collect()).collect();
        let on_app = |test| Selector([Requirement { key: "app".into(), test }].into());
        let wide = (0..500).map(|app: u32| on_app(Test::NotIn([app.to_string().into()].into())));
        let selectors: Vec<_> = wide.chain([on_app(Test::In(["499".into()].into()))]).collect();
        let mut groups = Groups::for_selectors(selectors.iter(), 0);
        label_sets.iter().for_each(|labels| _ = groups.of(labels));
        let matched: Vec<Matched> = selectors.iter().map(|selector| groups.matching(selector)).collect();
        assert!(matched.iter().map(|one| one.groups.len()).sum::<usize>() < 3 * CROWD * 500);
        assert!(!matched[0].is_cut && matched[499].is_cut);
        assert_eq!((&matched[500].groups[..], matched[500].is_cut), (&[499][..], false));
    }

    #[test]
    fn the_index_agrees_with_trying_every_selector_on_every_label_set() {
        let rng = &mut Rng::with_seed(4);
        for _ in 0..200 {
            let selectors: Vec<_> =
                (0..3).map(|_| Selector((0..rng.usize(..3)).map(|_| requirement(rng)).collect())).collect();
            let label_sets: Vec<Labels> = (0..30)
                .map(|_| (0..4).filter_map(|key| Some((format!("k{key}"), word(rng))).filter(|_| rng.bool())).collect())
                .collect();
            let mut groups = Groups::for_selectors(selectors.iter(), 0);
            let representatives: Vec<_> = label_sets.iter().map(|labels| groups.of(labels).labels).collect();
            for selector in &selectors {
                let matched: Vec<_> =
                    groups.matching(selector).groups.iter().map(|&index| groups.all[index].labels).collect();
                for (labels, representative) in label_sets.iter().zip(&representatives) {
                    let times = matched.iter().filter(|matched| *matched == representative).count();
                    assert_eq!(times, usize::from(selector.matches(labels)), "{selector} on {labels:?}");
                }
            }
        }
    }
}
