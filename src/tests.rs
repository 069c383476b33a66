//! Tests that run through several modules, with no server.

mod cases;
mod footprint;
mod imports;
mod recording;
mod staged_failures;
