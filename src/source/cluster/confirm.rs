//! Confirms an absence before a one-shot command reports it.
//!
//! Kinds are listed at different moments. An owner that was created after its own list looks gone, and so does one that
//! was deleted, with its dependents, after theirs. So both ends of each dangling reference are read again.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use futures_util::future::join_all;
use itertools::Itertools;
use tokio::time::sleep;

use super::backoff::with_retries;
use super::list;
use super::request_error::RequestError;
use super::target::{Feed, Reader, WatchTarget};
use crate::model::{Kind, ObjectRef, Text};
use crate::update::{Dangling, Origin, Sink, Update};

/// The garbage collector deletes a dependent some moments after its owner.
const PAUSE: Duration = Duration::from_secs(2);
/// A reference is believed once it has dangled through this many rounds.
const READINGS: usize = 2;
/// What a round reads may have dangling references of its own.
const MOST_ROUNDS: usize = 4;

/// `targets` are those that were listed.
pub async fn absences(reader: &Reader, sink: &dyn Sink, targets: &[WatchTarget], dangling: impl Fn() -> Vec<Dangling>) {
    let targets = targets.iter().into_group_map_by(|target| &target.resource.kind);
    let mut readings = BTreeMap::<Dangling, usize>::new();
    for _ in 0..MOST_ROUNDS {
        let mut doubted = dangling();
        doubted.retain(|reference| readings.get(reference).is_none_or(|&count| count < READINGS));
        if doubted.is_empty() {
            return;
        } else if doubted.iter().any(|reference| readings.contains_key(reference)) {
            sleep(PAUSE).await;
        }
        // In this order, an object that is still there has outlived what it refers to.
        for objects in [by_place(doubted.iter().map(|it| &it.to)), by_place(doubted.iter().map(|it| &it.from))] {
            let reads = objects.iter().filter_map(|(&(kind, namespace), names)| {
                let target = targets.get(kind)?.iter().find(|it| it.scope.is_empty() || it.scope == *namespace)?;
                Some(read_again(Feed { reader, target, sink }, namespace, names))
            });
            join_all(reads).await;
        }
        doubted.into_iter().unique().for_each(|reference| *readings.entry(reference).or_default() += 1);
    }
}

/// Names by kind and namespace, so that a thousand orphans in one namespace cost one list.
fn by_place<'a>(objects: impl Iterator<Item = &'a ObjectRef>) -> BTreeMap<(&'a Kind, &'a Text), BTreeSet<&'a Text>> {
    let mut places = BTreeMap::<_, BTreeSet<_>>::new();
    for object in objects {
        places.entry((&object.kind, &object.namespace)).or_default().insert(&object.name);
    }
    places
}

async fn read_again(listed: Feed<'_>, namespace: &Text, names: &BTreeSet<&Text>) {
    let target = &WatchTarget { scope: namespace.clone(), ..listed.target.clone() };
    if let Err(RequestError { fault, cause, .. }) =
        with_retries(|| replace_rows(Feed { target, ..listed }, names)).await
    {
        listed.send(listed.target.coverage(listed.target.coverage_if_never_read(fault), cause));
    }
}

async fn replace_rows(feed: Feed<'_>, names: &BTreeSet<&Text>) -> Result<(), RequestError> {
    // A reference may hold any text as its name, and a server refuses a very long address.
    let only = names.iter().exactly_one().ok().map(|name| name.as_str()).filter(|name| is_path_segment(name));
    let mut missing = names.clone();
    list::for_each(feed, only, |object| {
        if missing.remove(&object.name) {
            feed.send(Update::Put(object, Origin::List));
        }
    })
    .await?;
    let WatchTarget { resource, scope, .. } = feed.target;
    for name in missing {
        feed.send(Update::Remove(ObjectRef {
            kind: resource.kind.clone(),
            namespace: scope.clone(),
            name: name.clone(),
        }));
    }
    Ok(())
}

fn is_path_segment(name: &str) -> bool {
    name.len() <= 253 && !name.contains(['/', '%']) && !matches!(name, "" | "." | "..")
}
