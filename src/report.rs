//! Findings for people and for scripts: a table, JSON, SARIF, mutes and the status page.

pub mod drain;
pub mod json;
pub mod layout;
pub mod mutes;
pub mod page;
pub mod sarif;
pub mod style;
mod summary;
pub mod table;
mod unchecked;
pub mod why;

pub use summary::{Report, concerns};
