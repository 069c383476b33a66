//! Replica gaps and their causes, through the real controllers.

mod custom;
mod evidence;
mod percona;
mod workloads;
