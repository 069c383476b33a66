//! What a family adds to the dashboard that every family gets: one file each, and none is needed.

mod deletion;
mod hpa;
mod own;
mod pdb;
mod replicas;

use crate::checks::Family;
use own::OwnPanels;

const ALL: &[OwnPanels] = &[replicas::PANELS, pdb::PANELS, hpa::PANELS, deletion::PANELS];

pub fn own(family: Family) -> Option<&'static OwnPanels> {
    ALL.iter().find(|own| own.family == family)
}
