//! The vocabulary that every other module shares: names, times, labels and conditions. No I/O.

mod check;
mod condition;
mod coverage;
pub mod facts;
mod kind;
mod labels;
pub mod metric;
mod pool;
mod reference;
mod shared;
mod text;
mod time;
mod verdict;

pub use check::{CheckId, Reason, Severity};
pub use condition::{Condition, Conditions, Statement};
pub use coverage::{Coverage, Fault};
pub use kind::{Kind, Resource, ScalePaths, split_api_version};
pub use labels::{Labels, Requirement, Selector, Test};
pub use pool::Pool;
pub use reference::{ObjectRef, Owner, Place, Uid};
pub(crate) use shared::pooled;
pub use shared::{Item, Shared};
pub use text::{Key, Text, printable};
pub use time::{Time, brief};
pub use verdict::{Verdict, VerdictKind};
