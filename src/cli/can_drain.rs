//! `kubegap can-drain`: reads a source once, and says what a drain of each chosen node would meet.

pub(super) mod selector;

use anyhow::{bail, ensure};
use itertools::Itertools;

use super::check::columns;
use super::source::Source;
use super::{Exit, print};
use crate::checks::Context;
use crate::checks::pdb::forecast::{Forecast, Outlook, blind_spot, forecasts};
use crate::config::Config;
use crate::kinds::{Builtin, Object};
use crate::model::{Selector, Time};
use crate::report::drain;
use crate::state::State;

const EXAMPLES: &str = "\
Examples:
  kubegap can-drain                    Every node in turn, ahead of an upgrade
  kubegap can-drain worker-3           One node
  kubegap can-drain -l pool=batch      Each node of a pool
  kubectl get nodes,pods,pdb,deploy,rs,sts,ds -A -o json | kubegap can-drain -f -
                                       From a dump

Exit status:
  0  every node drains, at once or after waiting for replacements
  1  some drain would block
  2  bad usage or input, no such node, or nodes, pods or budgets could not be read";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The nodes, each taken alone. By default, all of them
    #[arg(value_name = "NODE")]
    nodes: Vec<String>,
    /// The nodes that have these labels, as kubectl takes them
    #[arg(short = 'l', long, conflicts_with = "nodes", value_parser = selector::parse)]
    selector: Option<Selector>,
    /// The form of the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
    /// Judge ages at this time, such as when a dump was taken: 2027-06-30T09:00:00Z
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Args {
    pub(super) fn run(self, mut config: Config) -> anyhow::Result<Exit> {
        // A drain evicts the pods of every namespace, whichever ones are watched for alerts.
        config.namespaces.clear();
        config.exclude_namespaces.clear();
        let now = self.now.unwrap_or_else(Time::now);
        let (text, worst) = self.source.read(config, None, now)?.read(|state| {
            if let Some(blind_spot) = blind_spot(state) {
                bail!("cannot tell whether a drain would finish: {blind_spot}");
            }
            let forecasts = forecasts(&Context::new(state, now), &self.chosen(state)?);
            let width = columns();
            let text = match self.output {
                Format::Table => drain::table(&forecasts, state.is_partial(), width),
                Format::Json => drain::json(&forecasts, state.is_partial())?,
            };
            Ok((text, forecasts.iter().map(Forecast::outlook).max()))
        })?;
        print(&text)?;
        Ok(match worst {
            Some(Outlook::Drains | Outlook::Waits) => Exit::Clean,
            Some(Outlook::Blocked | Outlook::Never) => Exit::Found,
            Some(Outlook::Unknown) | None => Exit::Blind,
        })
    }

    fn chosen<'s>(&self, state: &'s State) -> anyhow::Result<Vec<&'s Object>> {
        if !self.nodes.is_empty() {
            // `kubectl get nodes -o name` prints the prefix.
            let names = self.nodes.iter().map(|name| name.strip_prefix("node/").unwrap_or(name));
            return names.unique().map(|name| named(state, name)).collect();
        }
        let mut nodes = state.all(Builtin::Node.kind()).collect_vec();
        ensure!(!nodes.is_empty(), "there are no nodes");
        if let Some(selector) = &self.selector {
            nodes.retain(|node| selector.matches(&node.labels));
            ensure!(!nodes.is_empty(), "no node matches {selector}");
        }
        Ok(nodes)
    }
}

fn named<'s>(state: &'s State, name: &str) -> anyhow::Result<&'s Object> {
    if let Some(node) = state.lookup(Builtin::Node.kind(), "", name).found() {
        return Ok(node);
    }
    match state.all(Builtin::Node.kind()).min_by_key(|node| strsim::levenshtein(name, &node.name)) {
        Some(nearest) => bail!("there is no node {name:?}; the nearest name is {}", nearest.name),
        None => bail!("there is no node {name:?}"),
    }
}
