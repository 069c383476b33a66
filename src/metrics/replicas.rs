//! The replicas family's series.

use std::fmt;

use super::bounds::Shown;
use super::exposition::{Exposition, Named};
use crate::checks::Context;
use crate::model::facts::Counts;
use crate::model::metric::{Metric, REPLICAS_CURRENT, REPLICAS_DESIRED, REPLICAS_GAP, REPLICAS_READY};

pub fn write(out: &mut Exposition<'_>, context: &Context<'_>, shown: &Shown<'_>) -> fmt::Result {
    let mut gauge = |metric: &Metric, value: fn(&Counts) -> Option<i64>| {
        let subjects = context.replicas().subjects.iter().filter(|one| shown.has(one.object));
        out.family(metric, subjects.filter_map(|one| Some((one.object.names_and(one.name()), value(&one.counts)?))))
    };
    gauge(&REPLICAS_DESIRED, |counts| counts.desired.map(i64::from))?;
    gauge(&REPLICAS_CURRENT, |counts| counts.current.map(i64::from))?;
    gauge(&REPLICAS_READY, |counts| counts.ready.map(i64::from))?;
    gauge(&REPLICAS_GAP, Counts::gap)
}
