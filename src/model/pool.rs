//! Holds one copy of each string or list. The libraries that free what they intern take two allocations for it, and
//! the second costs every read of a name a cache miss.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;
use std::sync::LazyLock;

use arcstr::ArcStr;
use foldhash::quality::RandomState;
use hashbrown::HashTable;
use parking_lot::Mutex;
use smallvec::SmallVec;
use triomphe::ThinArc;

/// A counted pointer to the contents that are pooled.
pub trait Handle: Clone {
    type Contents: Hash + Eq + ?Sized;

    fn copy_of(contents: &Self::Contents) -> Self;

    fn contents(&self) -> &Self::Contents;

    /// Whether this is the last one.
    fn is_alone(&self) -> bool;
}

pub struct Pool<H>(Mutex<Entries<H>>);

struct Entries<H> {
    table: HashTable<H>,
    added_since_sweep: usize,
}

/// Seeded, since tenants choose the strings.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

impl<H: Handle> Pool<H> {
    pub const fn new() -> Self {
        Self(Mutex::new(Entries { table: HashTable::new(), added_since_sweep: 0 }))
    }

    /// A lookup waits for memory three times, and locks keep lookups in turn. Here the processor can overlap the waits.
    pub fn prefetch<'a>(&self, all: impl Iterator<Item = &'a H::Contents>)
    where
        H: 'a,
    {
        let hashes: SmallVec<[u64; 16]> = all.take(16).map(|contents| HASHER.hash_one(contents)).collect();
        let entries = self.0.lock();
        for hash in hashes {
            black_box(entries.table.find(hash, |_| true).map(H::is_alone));
        }
    }

    /// The one copy of `contents`.
    pub fn get(&self, contents: &H::Contents) -> H {
        let hash = HASHER.hash_one(contents);
        let entries = &mut *self.0.lock();
        if let Some(held) = entries.table.find(hash, |held| held.contents() == contents) {
            return held.clone();
        }
        // So at most about a ninth is unused, and an addition pays for nine looks on average.
        entries.added_since_sweep += 1;
        if entries.added_since_sweep > 64 + entries.table.len() / 9 {
            entries.added_since_sweep = 0;
            entries.table.retain(|held| !held.is_alone());
        }
        entries.table.insert_unique(hash, H::copy_of(contents), |held| HASHER.hash_one(held.contents())).get().clone()
    }
}

impl Handle for ArcStr {
    type Contents = str;

    fn copy_of(contents: &str) -> Self {
        contents.into()
    }

    fn contents(&self) -> &str {
        self
    }

    fn is_alone(&self) -> bool {
        Self::strong_count(self) == Some(1)
    }
}

impl<T: Clone + Hash + Eq> Handle for ThinArc<(), T> {
    type Contents = [T];

    fn copy_of(contents: &[T]) -> Self {
        Self::from_header_and_iter((), contents.iter().cloned())
    }

    fn contents(&self) -> &[T] {
        &self.slice
    }

    fn is_alone(&self) -> bool {
        Self::strong_count(self) == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_held_stays_the_one_copy_and_the_rest_is_freed() {
        let pool = Pool::<ArcStr>::new();
        let held: Vec<ArcStr> = (0..9000).map(|number| pool.get(&format!("held-{number}"))).collect();
        for number in 0..100_000 {
            pool.get(&format!("brief-{number}"));
        }
        assert!(held.iter().all(|text| ArcStr::ptr_eq(text, &pool.get(text))));
        assert!(pool.0.lock().table.len() < 10_300);
    }
}
