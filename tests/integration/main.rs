//! Black-box tests: the built binary against real servers.

mod alerts;
mod check;
mod deletion;
mod deploy;
mod drain;
mod faults;
mod harness;
mod hpa;
mod input;
mod install;
mod nodes;
mod page;
mod pdb;
mod reconcile;
mod release;
mod replicas;
mod server;
mod spine;
mod upgrade;
