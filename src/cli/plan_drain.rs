//! `kubegap plan-drain`: reads a source once, and says in which batches the chosen nodes can be drained.

use super::can_drain::nodes::{ChosenNodes, DrainFormat};
use super::{Exit, print};
use crate::config::Config;
use crate::drain::{Plan, Upgrade};
use crate::report::drain;

const EXAMPLES: &str = "\
Each drained node is taken to come back empty before the next batch, as in an upgrade.

Examples:
  kubegap plan-drain -l pool=batch              The order in which to upgrade a pool
  kubegap plan-drain -l pool=batch --surge 2    With two more nodes added first
  kubegap plan-drain -l pool=old --remove       Can the other nodes take all of its pods?

Exit status:
  0  every node is in a batch
  1  some node is blocked, some pod would stay Pending, or a batch meets --fail-on
  2  bad usage or input, no such node, or nodes, pods or budgets could not be read";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// First add this many empty nodes like the chosen ones
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=5000))]
    surge: u16,
    /// The most nodes in a batch
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    max_unavailable: Option<u16>,
    /// The drained nodes do not come back
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    chosen: ChosenNodes,
}

impl Args {
    pub(super) fn run(self, config: Config) -> anyhow::Result<Exit> {
        let (chosen, max_unavailable) = (&self.chosen, self.max_unavailable.map_or(usize::MAX, usize::from));
        let upgrade = Upgrade { surge: self.surge.into(), max_unavailable, removes: self.remove };
        let (text, exit) = chosen.read(config, |context, nodes| {
            let (plan, is_partial) = (Plan::new(context, nodes, upgrade), context.state.is_partial());
            let text = match chosen.output {
                DrainFormat::Table => drain::plan::table(&plan, is_partial, chosen.layout()),
                DrainFormat::Json => drain::plan::json(&plan, is_partial)?,
            };
            let is_stopped = plan.batches.iter().any(|batch| chosen.fail_on.iter().any(|gate| gate.stops_batch(batch)));
            Ok((text, if is_stopped || !plan.blocked.is_empty() { Exit::Found } else { Exit::Clean }))
        })?;
        print(&text).map(|()| exit)
    }
}
