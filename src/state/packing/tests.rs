use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::json;

use crate::config::Config;
use crate::kinds::{Builtin, Decoder, Object, Payload};
use crate::model::{Coverage, ObjectRef, Text, Time};
use crate::state::State;
use crate::update::{Origin, Update};

const NOW: &str = "2027-01-01T00:00:00Z";

/// Of a few names, so that they meet. `web-a` is both a Deployment and a ReplicaSet of `web`.
fn random_object(random: &mut Rng, decoder: &Decoder) -> Object {
    let (deployment, uid) = (random.choice(["web", "web-a"]).unwrap(), format!("uid-{}", random.u32(..8) / 7));
    let mut metadata = json!({
        "namespace": random.choice(["shop", "bank"]),
        "name": deployment,
        "uid": uid,
        "generation": random.u32(1..4),
        "creationTimestamp": Time::from_unix(random.i64(1..100)),
        "deletionTimestamp": (random.u32(..8) == 0).then_some(NOW),
        "annotations": { "deployment.kubernetes.io/revision": random.u32(..5).to_string() },
    });
    let kind = random.choice([Builtin::Deployment, Builtin::ReplicaSet, Builtin::ReplicaSet]).unwrap();
    if kind == Builtin::ReplicaSet {
        let hash = random.choice(["a", "5d78c9869d", "5d78c9869", "longer5d78c9869d", "é", ""]).unwrap();
        metadata["name"] = json!(format!("{deployment}-{hash}"));
        metadata["ownerReferences"] = json!([{ "apiVersion": "apps/v1", "kind": "Deployment", "name": deployment, "uid": uid, "controller": true }]);
    }
    let object = json!({ "metadata": metadata, "spec": { "replicas": random.u32(..6) / 5 } });
    decoder.decode(kind.resource(), Payload::Json(object.to_string().as_bytes())).unwrap().object
}

#[test]
fn packing_changes_no_lookup_or_count_and_hides_only_what_a_staying_deployment_has_replaced() {
    let config = Arc::new(Config::default());
    let (decoder, now, mut packed) = (Decoder::new(config.clone()), NOW.parse().unwrap(), 0);
    let (deployments, sets) = (Builtin::Deployment.kind(), Builtin::ReplicaSet.kind());
    for seed in 0..40 {
        let (mut random, mut state) = (Rng::with_seed(seed), State::new(config.clone()));
        let mut expected = BTreeMap::<ObjectRef, Object>::new();
        for kind in [deployments.clone(), sets.clone()] {
            state.apply(
                Update::Coverage { kind, scope: Text::EMPTY, coverage: Coverage::Live, cause: Text::EMPTY },
                now,
            );
        }
        for _ in 0..150 {
            let (object, snapshot, before) = (random_object(&mut random, &decoder), state.clone(), expected.clone());
            let (reference, kind) = (object.reference(), object.kind.clone());
            match random.u32(..20) {
                0 => {
                    expected.retain(|held, _| held.kind != kind || random.u32(..4) > 0);
                    state.apply(Update::ListBegan { kind: kind.clone(), scope: Text::EMPTY }, now);
                    for listed in expected.values().filter(|held| held.kind == kind) {
                        state.apply(Update::Put(listed.clone(), Origin::List), now);
                    }
                    state.apply(Update::ListEnded { kind, scope: Text::EMPTY }, now);
                }
                1..4 => {
                    expected.remove(&reference);
                    state.apply(Update::Remove(reference.clone()), now);
                }
                _ => {
                    expected.insert(reference.clone(), object.clone());
                    state.apply(Update::Put(object, Origin::Watch), now);
                }
            }

            assert_eq!(snapshot.get(&reference), before.get(&reference), "seed {seed}");
            assert_eq!(state.get(&reference), expected.get(&reference), "seed {seed}");
            assert_eq!(state.count(deployments) + state.count(sets), expected.len(), "seed {seed}");
            for (reference, object) in &expected {
                assert_eq!(state.get(reference), Some(object), "seed {seed}");
                if !state.objects().any(|row| row == object) {
                    let owner = state.owner(object, &object.owners[0]).found().unwrap();
                    assert!(owner.deletion().is_none() && owner.revision() > object.revision(), "seed {seed}");
                    assert!(object.deletion().is_none() && object.workload().is_none(), "seed {seed}");
                    packed += 1;
                }
            }
        }
    }
    assert!(packed > 1000, "only {packed} rows were ever packed");
}
