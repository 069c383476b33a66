//! Requests, the number of pods and attach limits: the plugins `noderesources` and `nodevolumelimits`.

use super::cohort::Cohort;
use super::host::Host;
use super::refusal::Refusal;
use crate::kinds::quantity::Quantity;
use crate::model::Text;

/// The room of a node that states no limit.
pub const UNLIMITED: i64 = 1 << 60;

/// Something of which a node has a limited amount.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Resource(Text),
    /// The volumes of one CSI driver.
    Attachments(Text),
}

pub fn refusal(cohort: &Cohort<'_>, host: &Host, dimensions: &[Dimension]) -> Option<Refusal> {
    lacking(cohort, host, dimensions).map(|(dimension, value)| match &dimensions[dimension] {
        Dimension::Resource(name) => {
            Refusal::Short { wanted: Quantity { resource: name.clone(), value }, free: host.free[dimension].max(0) }
        }
        Dimension::Attachments(driver) => Refusal::AttachLimit { driver: driver.clone() },
    })
}

/// The first request for which the node has no room.
pub fn lacking(cohort: &Cohort<'_>, host: &Host, dimensions: &[Dimension]) -> Option<(usize, i64)> {
    let to_attach = |dimension| {
        let mounts = cohort.mounts.iter().filter(|mount| mount.attachment == Some(dimension));
        mounts.filter(|mount| mount.is_ephemeral || !host.attached.contains(mount.name)).count() as i64
    };
    cohort.requests.iter().copied().find(|&(dimension, value)| {
        let free = host.free[dimension].max(0);
        value > free && (matches!(dimensions[dimension], Dimension::Resource(_)) || to_attach(dimension) > free)
    })
}
