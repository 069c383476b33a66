//! Where objects come from. Each source decodes them in the same way, and sends the same updates.

pub mod cluster;
pub mod demo;
pub mod files;
pub mod following;
mod json_splitter;
pub mod script;
