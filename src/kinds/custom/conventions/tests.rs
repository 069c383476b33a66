use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::kinds::{Decoder, Object, Payload};
use crate::model::Resource;

fn decode(mut object: Value) -> Object {
    object["metadata"]["name"] = "one".into();
    object["metadata"]["generation"] = 2.into();
    let (api_version, kind) = (object["apiVersion"].as_str(), object["kind"].as_str());
    let resource = Resource::named_by_object(api_version.unwrap_or("a.test/v1"), kind.unwrap_or("Widget"), true);
    let json = object.to_string();
    Decoder::new(Arc::default()).decode(&resource, Payload::Json(json.as_bytes())).unwrap().object
}

#[test]
fn each_convention_gives_its_verdict_and_a_silent_object_keeps_nothing() {
    let examples: BTreeMap<String, BTreeMap<String, Value>> =
        serde_yaml::from_str(include_str!("examples.yaml")).unwrap();
    let mut wrong = Vec::new();
    for (expected, examples) in examples {
        for (name, example) in examples {
            let object = decode(example);
            let found = object.verdict().map_or("silent".into(), |verdict| format!("{:?}", verdict.kind));
            if found != expected || (found == "silent" && object.extra.is_some()) {
                wrong.push(format!("{name}: {expected}, not {:?}", object.extra));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.iter().format("\n"));
}

#[test]
fn an_object_that_is_being_deleted_keeps_what_holds_it_and_has_no_verdict() {
    let held_by = |conditions: Value| {
        let metadata = json!({ "deletionTimestamp": "2025-01-01T00:00:00Z" });
        let object =
            decode(json!({ "metadata": metadata, "status": { "observedGeneration": 1, "conditions": conditions } }));
        assert_eq!(object.verdict(), None);
        object.teardown().map(|verdict| (verdict.is_failure(), verdict.quote()))
    };
    let going = json!({ "type": "Ready", "status": "False", "reason": "Deleting" });
    let refused = json!({ "type": "Synced", "status": "False", "reason": "ReconcileError", "message": "in use" });
    assert_eq!(held_by(json!([going, refused])), Some((true, "Synced=False (ReconcileError): in use".into())));
    let errors = json!([{ "type": "SpecError", "message": "a" }, { "type": "DeletionError", "message": "b" }]);
    assert_eq!(held_by(errors), Some((true, "DeletionError=True: b".into())));
    let stage = json!({ "type": "Deleting", "status": "True", "reason": "WaitingForDisk", "message": "c" });
    assert_eq!(held_by(json!([going, stage])), Some((false, "Deleting=True (WaitingForDisk): c".into())));
    assert_eq!(
        held_by(json!([{ "type": "Ready", "status": "True" }, { "type": "Deleting", "status": "False" }])),
        None
    );
}
