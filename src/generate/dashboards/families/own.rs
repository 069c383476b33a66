//! The declaration in each family's file.

use serde_json::Value;

use crate::checks::Family;
use crate::generate::dashboards::panels::Panel;

pub struct OwnPanels {
    pub family: Family,
    pub title: &'static str,
    pub panels: fn() -> Vec<Panel>,
    /// A query for markers on the graphs.
    pub annotation: Option<fn() -> Value>,
}
