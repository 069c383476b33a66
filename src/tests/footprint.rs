//! Fails when the bytes held for a row, or the allocations for an event, move by a tenth. Counts need no quiet machine.

use std::process::Command;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::config::Config;
use crate::engine::Engine;
use crate::kinds::recorded::Recorded;
use crate::kinds::{Builtin, Decoder, Payload};
use crate::model::{Resource, Text, Time};
use crate::update::{Origin, Sink, Update};

const BYTES_PER_POD: f64 = 228.0;
const BYTES_PER_OLD_REPLICA_SET: f64 = 52.0;
const ALLOCATIONS_PER_EVENT: f64 = 10.0;

const OBJECTS: usize = 15_000;
const PODS_PER_TEMPLATE: usize = 5;
/// The default `revisionHistoryLimit`.
const REVISIONS: usize = 10;
const REVISION: &str = "deployment.kubernetes.io/revision";

/// The recorded pod, under other names of the same length, so that the message stays valid.
fn pod(recorded: &Recorded, number: usize) -> Vec<u8> {
    let template = format!("{:010}", number / PODS_PER_TEMPLATE);
    let mut pod = recorded.protobuf.clone();
    for (old, new) in [("7d4b9c8f6d-ready", format!("{template}-{number:05}")), ("7d4b9c8f6d", template)] {
        while let Some(at) = memchr::memmem::find(&pod, old.as_bytes()) {
            pod[at..at + old.len()].copy_from_slice(new.as_bytes());
        }
    }
    pod
}

fn deployment(number: usize) -> Vec<u8> {
    let (name, annotations) = (format!("web-{number}"), json!({ REVISION: "11" }));
    json!({ "metadata": { "namespace": "shop", "name": name, "annotations": annotations } }).to_string().into_bytes()
}

/// The recorded ReplicaSet, as one of a Deployment's old revisions.
fn revision(recorded: &Recorded, number: usize) -> Vec<u8> {
    let json = String::from_utf8_lossy(&recorded.json).replace("7d4b9c8f6d", &format!("{number:010}"));
    let (mut set, owner): (Value, _) = (serde_json::from_str(&json).unwrap(), format!("web-{}", number / REVISIONS));
    (set["spec"]["replicas"], set["status"]) = (json!(0), json!({}));
    set["metadata"]["name"] = json!(format!("{owner}-{number:010}"));
    set["metadata"]["annotations"] = json!({ REVISION: (1 + number % REVISIONS).to_string() });
    set["metadata"]["ownerReferences"] =
        json!([{ "apiVersion": "apps/v1", "kind": "Deployment", "name": owner, "uid": owner, "controller": true }]);
    set.to_string().into_bytes()
}

fn assert_near(name: &str, declared: f64, total: f64) {
    let measured = total / OBJECTS as f64;
    println!("{name}: {measured:.1}");
    assert!((measured / declared - 1.0).abs() < 0.1, "{name} is {declared}, and {measured:.1} was measured");
}

#[test]
fn rows_and_events_cost_what_is_declared() {
    // The table of interned strings belongs to the process, so other tests' strings would be counted too.
    if std::env::var_os("KUBEGAP_TEST_ALONE").is_none() {
        let mut alone = Command::new(std::env::current_exe().unwrap());
        let ended = alone.args(["--exact", std::thread::current().name().unwrap()]).env("KUBEGAP_TEST_ALONE", "1");
        let printed = String::from_utf8(ended.output().unwrap().stdout).unwrap();
        return assert!(printed.contains("ok. 1 passed"), "{printed}");
    }
    let config = Arc::new(Config::default());
    let (decoder, engine) = (Decoder::new(config.clone()), Engine::for_serving(config));
    let now = Time::from_unix(1_800_000_000);
    let deliver = |resource: &Resource, objects: &[Payload<'_>], origin: Origin| {
        allocation_counter::measure(|| {
            for &object in objects {
                engine.apply(Update::Put(decoder.decode(resource, object).unwrap().object, origin), now);
            }
            if origin == Origin::List {
                engine.apply(Update::ListEnded { kind: resource.kind.clone(), scope: Text::EMPTY }, now);
            }
        })
    };

    let recorded = Recorded::named("pod-web-7d4b9c8f6d-ready");
    let pods = (0..OBJECTS).map(|number| pod(&recorded, number)).collect_vec();
    let pods = pods.iter().map(|pod| Payload::Protobuf(pod)).collect_vec();
    let [listed, watched] = [Origin::List, Origin::Watch].map(|origin| deliver(&recorded.resource, &pods, origin));
    assert_near("BYTES_PER_POD", BYTES_PER_POD, listed.bytes_current as f64);
    assert_near("ALLOCATIONS_PER_EVENT", ALLOCATIONS_PER_EVENT, watched.count_total as f64);
    assert!(watched.bytes_current < listed.bytes_current / 100, "events left {} bytes behind", watched.bytes_current);

    let owners = (0..OBJECTS / REVISIONS).map(deployment).collect_vec();
    deliver(Builtin::Deployment.resource(), &owners.iter().map(|one| Payload::Json(one)).collect_vec(), Origin::List);
    let recorded = Recorded::named("replicaset-web-7d4b9c8f6d");
    let sets = (0..OBJECTS).map(|number| revision(&recorded, number)).collect_vec();
    let listed = deliver(&recorded.resource, &sets.iter().map(|set| Payload::Json(set)).collect_vec(), Origin::List);
    assert_near("BYTES_PER_OLD_REPLICA_SET", BYTES_PER_OLD_REPLICA_SET, listed.bytes_current as f64);
}
