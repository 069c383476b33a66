//! `kubegap can-drain`: reads a source once, and says what a drain of each chosen node would meet.

mod gates;
pub(super) mod nodes;

use super::{Exit, print};
use crate::config::Config;
use crate::drain::{Forecast, Outlook, forecasts};
use crate::report::drain;
use nodes::{ChosenNodes, DrainFormat};

const EXAMPLES: &str = "\
Each node is taken alone. `kubegap plan-drain` takes them together.

Examples:
  kubegap can-drain                    Every node in turn, ahead of an upgrade
  kubegap can-drain worker-3           One node
  kubegap can-drain -l pool=batch --fail-on stranded,downtime
                                       Each node of a pool, as a gate
  kubectl get nodes,pods,pdb,deploy,rs,sts,ds,pvc,pv,csinodes,ns -A -o json | kubegap can-drain -f -
                                       From a dump

Exit status:
  0  every node drains, at once or after waiting for replacements
  1  some drain would block, or meets --fail-on
  2  bad usage or input, no such node, or nodes, pods or budgets could not be read";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    chosen: ChosenNodes,
}

impl Args {
    pub(super) fn run(self, config: Config) -> anyhow::Result<Exit> {
        let chosen = &self.chosen;
        let (text, exit) = chosen.read(config, |context, nodes| {
            let (forecasts, is_partial) = (forecasts(context, nodes), context.state.is_partial());
            let text = match chosen.output {
                DrainFormat::Table => drain::forecast::table(&forecasts, is_partial, chosen.layout()),
                DrainFormat::Json => drain::forecast::json(&forecasts, is_partial)?,
            };
            let is_stopped = forecasts.iter().any(|node| chosen.fail_on.iter().any(|gate| gate.stops_node(node)));
            let exit = match forecasts.iter().map(Forecast::outlook).max() {
                _ if is_stopped => Exit::Found,
                Some(Outlook::Drains | Outlook::Waits) => Exit::Clean,
                Some(Outlook::Blocked | Outlook::Never) => Exit::Found,
                Some(Outlook::Unknown) | None => Exit::Blind,
            };
            Ok((text, exit))
        })?;
        print(&text).map(|()| exit)
    }
}
