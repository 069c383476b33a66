//! Each budget's headroom, and the pods that budgets hold in place.

use std::fmt;

use super::bounds::Shown;
use super::exposition::{Exposition, Named};
use crate::checks::Context;
use crate::checks::pdb::Budget;
use crate::model::metric::{self, Metric};

pub fn write<'s>(out: &mut Exposition<'_>, context: &Context<'s>, shown: &Shown<'_>) -> fmt::Result {
    let survey = context.pdb();
    let mut gauge = |metric: &Metric, value: fn(&Budget<'s>) -> Option<u32>| {
        let budgets = survey.budgets.iter().filter(|budget| shown.has(budget.object));
        let series = budgets.filter_map(|budget| Some((budget.object.names(), value(budget)?.into())));
        out.family(metric, series)
    };
    gauge(&metric::PDB_HEADROOM, Budget::headroom)?;
    gauge(&metric::PDB_HEADROOM_WHEN_HEALTHY, Budget::headroom_when_healthy)?;
    gauge(&metric::PDB_HEADROOM_AT_MIN_SCALE, Budget::headroom_at_min_scale)?;
    gauge(&metric::PDB_BLOCKED_PODS, Budget::blocked_pods)?;
    if !matches!(shown, Shown::All) {
        return Ok(());
    }
    let nodes = survey.blocked_pods_by_node();
    out.family(&metric::NODE_BLOCKED_PODS, nodes.iter().map(|(node, &pods)| ([node.as_str()], pods.into())))
}
