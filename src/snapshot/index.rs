//! Objects by the objects that they point at.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::RandomState;

use crate::kinds::Object;
use crate::model::{Kind, Text};

/// A kind, a namespace and a name.
type Target<'s> = (&'s Kind, &'s Text, &'s Text);

pub struct Index<'s> {
    hasher: RandomState,
    objects: Vec<&'s Object>,
    /// A hash that stands for a target, as one does for a UID, with a run of the objects that point at it. Sorted.
    runs: Vec<(u64, Range<u32>)>,
}

impl<'s> Index<'s> {
    /// Neighbours that are `alike` have the same targets, so only the first of them is asked.
    pub fn of<T: Iterator<Item = Target<'s>>>(
        mut objects: Vec<&'s Object>,
        alike: impl Fn(&Object, &Object) -> bool,
        targets: impl Fn(&'s Object) -> T,
    ) -> Self {
        objects.shrink_to_fit();
        let (hasher, mut runs, mut start) = (RandomState::default(), Vec::new(), 0);
        for run in objects.chunk_by(|a, b| alike(a, b)) {
            let end = start + run.len() as u32;
            runs.extend(targets(run[0]).map(|target| (hasher.hash_one(target), start..end)));
            start = end;
        }
        runs.sort_unstable_by_key(|(target, run)| (*target, run.start));
        runs.dedup();
        Self { hasher, objects, runs }
    }

    /// In the order in which they were given.
    pub fn at(&self, target: &Object) -> impl Iterator<Item = &'s Object> + use<'_, 's> {
        let wanted = self.hasher.hash_one((&target.kind, &target.namespace, &target.name));
        let first = self.runs.partition_point(|(target, _)| *target < wanted);
        let runs = self.runs[first..].iter().take_while(move |(target, _)| *target == wanted);
        runs.flat_map(|(_, run)| &self.objects[run.start as usize..run.end as usize]).copied()
    }
}
