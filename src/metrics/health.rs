//! What kubegap can see, and how the process is doing.

use std::fmt;

use itertools::Itertools;

use super::exposition::{Exposition, count};
use crate::config::Series;
use crate::model::{Coverage, Resource, metric};
use crate::state::State;

/// Enough to tell one lost kind from a lost API server.
const MOST_KINDS_NAMED: usize = 5;

pub fn write_configuration(out: &mut Exposition<'_>, is_in_force: bool, warnings: usize) -> fmt::Result {
    out.family(&metric::CONFIG_RELOADED, [([], is_in_force.into())])?;
    out.family(&metric::CONFIG_WARNINGS, [([], count(warnings))])
}

pub fn write(out: &mut Exposition<'_>, state: &State) -> fmt::Result {
    let has_all_series = state.config().series == Series::All;
    let watches = state.watches().filter(|watch| has_all_series || watch.coverage != Coverage::NotGranted);
    let states = watches.map(|watch| {
        let [group, kind] = names(watch.resource);
        ([watch.scope.as_str(), group, kind, watch.coverage.into()], 1)
    });
    out.family(&metric::RESOURCE_STATE, states)?;
    out.family(&metric::SYNCED, [([awaited_kinds(state).as_str()], state.is_synced().into())])?;
    let unjudged = state.tables().map(|table| (names(&table.resource), count(table.unjudged().count())));
    out.family(&metric::UNJUDGED_OBJECTS, unjudged.filter(|(_, objects)| *objects > 0))?;

    if has_all_series {
        out.family(&metric::OBJECTS, state.tables().filter_map(|t| Some((names(&t.resource), count(t.count()?)))))?;
        // Most CRDs of a cluster are outside the role, and their counters would never move.
        let read = || state.tables().filter(|table| table.counters.lists > 0);
        out.family(&metric::WATCH_EVENTS, read().map(|table| (names(&table.resource), count(table.counters.events))))?;
        out.family(&metric::LISTS, read().map(|table| (names(&table.resource), count(table.counters.lists))))?;
    }
    let faults = state.tables().flat_map(|table| {
        let [group, kind] = names(&table.resource);
        table.counters.faults.iter().map(move |(fault, seen)| ([group, kind, fault.into()], count(*seen)))
    });
    out.family(&metric::ERRORS, faults)?;
    let failures = state.profile_errors.iter().map(|(profile, seen)| ([profile.as_str()], count(*seen)));
    out.family(&metric::PROFILE_ERRORS, failures)?;
    out.family(&metric::NAMESPACE_PROBE, [([metric::PROBE_NAMESPACE], 1)])?;
    out.family(&metric::BUILD_INFO, [([env!("CARGO_PKG_VERSION")], 1)])?;

    let process = [metric::PROCESS_CPU, metric::PROCESS_MEMORY, metric::PROCESS_START, metric::PROCESS_OPEN_FDS];
    let values = process_values();
    process.iter().enumerate().try_for_each(|(index, metric)| out.single(metric, values.map(|values| values[index])))
}

/// `Node is forbidden. Pod is stale.`
fn awaited_kinds(state: &State) -> String {
    let awaited = state.watches().filter(|watch| watch.coverage.is_awaited());
    let kinds = awaited.map(|watch| (watch.resource.kind.name(), watch.coverage)).sorted().dedup().collect_vec();
    let named = kinds.iter().take(MOST_KINDS_NAMED).map(|(kind, coverage)| format!("{kind} is {coverage}."));
    named.chain((kinds.len() > MOST_KINDS_NAMED).then(|| format!("Kinds in all: {}.", kinds.len()))).join(" ")
}

fn names(resource: &Resource) -> [&str; 2] {
    [resource.kind.group(), resource.kind.name()]
}

/// CPU seconds, resident bytes, start time and open descriptors.
#[cfg(target_os = "linux")]
fn process_values() -> Option<[f64; 4]> {
    let process = procfs::process::Process::myself().ok()?;
    let stat = process.stat().ok()?;
    let seconds = |ticks: u64| ticks as f64 / procfs::ticks_per_second() as f64;
    Some([
        seconds(stat.utime + stat.stime),
        (stat.rss * procfs::page_size()) as f64,
        procfs::boot_time_secs().ok()? as f64 + seconds(stat.starttime),
        process.fd_count().ok()? as f64,
    ])
}

#[cfg(not(target_os = "linux"))]
fn process_values() -> Option<[f64; 4]> {
    None
}
