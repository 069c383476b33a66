//! The arguments that `can-drain` and `plan-drain` share: which nodes, from which source, and in which form.

use anyhow::{bail, ensure};
use itertools::Itertools;

use super::gates::Gate;
use crate::checks::Context;
use crate::cli::source::Source;
use crate::cli::{columns, selector};
use crate::config::Config;
use crate::drain::blind_spot;
use crate::kinds::{Builtin, Object};
use crate::model::{Selector, Time};
use crate::report::layout::Layout;
use crate::state::State;

#[derive(clap::Args)]
pub struct ChosenNodes {
    /// The nodes. By default, all of them
    #[arg(value_name = "NODE")]
    nodes: Vec<String>,
    /// The nodes that have these labels, as kubectl takes them
    #[arg(short = 'l', long, conflicts_with = "nodes", value_parser = selector::parse)]
    selector: Option<Selector>,
    /// Also exit 1 for these
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub fail_on: Vec<Gate>,
    /// The form of the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    pub output: DrainFormat,
    /// Judge ages at this time, such as when a dump was taken: 2027-06-30T09:00:00Z
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum DrainFormat {
    Table,
    Json,
}

impl ChosenNodes {
    /// Reads the source once. There is no answer unless every node, pod and budget can be read.
    pub fn read<T>(
        &self,
        mut config: Config,
        look: impl for<'s> FnOnce(&Context<'s>, &[&'s Object]) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        // A drain evicts the pods of every namespace, whichever ones are watched for alerts.
        config.namespaces.clear();
        config.exclude_namespaces.clear();
        let now = self.now.unwrap_or_else(Time::now);
        self.source.read(config, None, now)?.read(|state| {
            if let Some(blind_spot) = blind_spot(state) {
                bail!("cannot tell whether a drain would finish: {blind_spot}");
            }
            look(&Context::new(state, now), &self.among(state)?)
        })
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout { width: columns(), context: self.source.named_context() }
    }

    fn among<'s>(&self, state: &'s State) -> anyhow::Result<Vec<&'s Object>> {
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
