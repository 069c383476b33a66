//! kubegap is never green while blind. Each fault shows in the metrics, makes no false finding, and leaves no trace.
//!
//! A kind takes a minute or two to go stale, so the faults of one test run side by side, each with its own exporter.

mod descriptors;
mod etcd;
mod hostile;
mod kinds;
mod link;
mod lists;
mod mixed;
mod namespaced;
mod outage;
mod proxy;
mod relay;
mod stage;
mod subject;
