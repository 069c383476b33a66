//! The drain commands on dumps: what each list says, and what each gate stops at.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{apart_by, bound_claim, items, mounting, replica_set, requesting, sized_node};
use crate::harness::{Output, Run, kubegap, merged, pdb, pod};

/// A ReplicaSet with a ready pod on each of these nodes.
fn app(name: &str, nodes: &[&str], spec: Value) -> Vec<Value> {
    let set = replica_set(name, nodes.len(), spec);
    let owner = json!({ "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "controller": true });
    let pods = nodes.iter().zip(1..).map(|(node, number)| {
        let status = json!({ "phase": "Running", "conditions": [{ "type": "Ready", "status": "True" }] });
        let changes =
            json!({ "metadata": { "ownerReferences": [owner] }, "spec": { "nodeName": node }, "status": status });
        merged(merged(pod(&format!("{name}-{number}"), name), set["spec"]["template"].clone()), changes)
    });
    [set.clone()].into_iter().chain(pods).collect()
}

fn cpus(amount: &str) -> Value {
    requesting(json!({ "cpu": amount }))
}

fn one_at_a_time(name: &str, pods: u32) -> Vec<Value> {
    let status =
        json!({ "observedGeneration": 1, "disruptionsAllowed": 1, "currentHealthy": pods, "desiredHealthy": pods - 1 });
    vec![merged(pdb(name, json!({ "maxUnavailable": 1 })), json!({ "status": status }))]
}

/// Of two CPUs each.
fn nodes(names: &[&str]) -> Vec<Value> {
    names.iter().map(|name| sized_node(name, 2)).collect()
}

fn run(command: &str, objects: &[Vec<Value>]) -> Output {
    let stored = |object| merged(object, json!({ "metadata": { "creationTimestamp": "2020-01-01T00:00:00Z" } }));
    let list =
        json!({ "apiVersion": "v1", "kind": "List", "items": objects.concat().into_iter().map(stored).collect_vec() });
    kubegap(&command.split(' ').collect_vec()).args(["-f", "-"]).run_with_stdin(list.to_string())
}

/// Of node `a`: `LIST NAME REASON` for each entry, and all their messages.
fn remarks(objects: &[Vec<Value>], flags: &str) -> (Vec<String>, String) {
    let forecast = run(&format!("can-drain a -o json{flags}"), objects).json()["nodes"][0].take();
    let entries = ["strands", "undecided"]
        .into_iter()
        .flat_map(|list| items(&forecast[list]).iter().map(move |entry| (list, entry)));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let (lines, messages): (_, Vec<_>) = entries
        .map(|(list, entry)| {
            (format!("{list} {} {}", text(&entry["name"]), text(&entry["reason"])), text(&entry["message"]))
        })
        .unzip();
    (lines, messages.join(" "))
}

#[track_caller]
fn assert_remarks(objects: &[Vec<Value>], expected: &[&str], words: &str) {
    let (lines, messages) = remarks(objects, " --complete");
    assert_eq!(lines, expected, "{messages}");
    assert!(messages.contains(words), "{messages}");
}

#[test]
fn pods_compete_for_the_same_room() {
    let other = |amount| app("other", &["b"], cpus(amount));
    let two = || app("web", &["a", "a"], cpus("750m"));
    assert_remarks(&[nodes(&["a", "b"]), two(), other("500m")], &[], "");
    let words = "needs 0.75 CPU, and the most that is free is 0.25, on b, once the node's other pods have been placed";
    assert_remarks(&[nodes(&["a", "b"]), two(), other("1")], &["strands web-2 resources"], words);

    let spread_thin =
        [nodes(&["a", "b", "c"]), app("small", &["a", "a"], cpus("500m")), app("large", &["a"], cpus("1"))];
    let half_full = app("other", &["b", "c"], cpus("1"));
    assert_remarks(&[&spread_thin[..], &[half_full]].concat(), &["undecided large-1 competition"], "right places");
}

#[test]
fn the_stricter_of_a_pod_and_its_template_counts() {
    let with = |object: usize, changes: Value| {
        let mut web = app("web", &["a"], cpus("500m"));
        let path = if object == 0 {
            json!({ "spec": { "template": { "spec": changes } } })
        } else {
            json!({ "spec": changes })
        };
        web[object] = merged(web[object].take(), path);
        [nodes(&["a", "b"]), web, app("other", &["b"], cpus("1"))]
    };
    assert_remarks(&with(0, json!({})), &[], "");
    for object in [0, 1] {
        assert_remarks(
            &with(object, cpus("1.5")),
            &["strands web-1 resources"],
            "needs 1.5 CPU, and the most that is free is 1.0, on b",
        );
        assert_remarks(
            &with(object, apart_by("kubernetes.io/hostname", "other")),
            &["strands web-1 anti-affinity"],
            "rules out b",
        );
    }
    let mut sandboxed = with(0, cpus("750m"));
    sandboxed[1][1]["spec"]["overhead"] = json!({ "cpu": "500m" });
    assert_remarks(&sandboxed, &["strands web-1 resources"], "needs 1.25 CPU");
    let mut moving = with(0, json!({ "nodeSelector": { "kubernetes.io/hostname": "b" } }));
    moving[1][1]["spec"]["nodeSelector"] = json!({ "kubernetes.io/hostname": "a" });
    assert_remarks(&moving, &[], "");
}

#[test]
fn what_the_filter_does_not_decide_is_undecided() {
    let full = |changes: Value| {
        vec![nodes(&["a", "b"]), app("web", &["a"], merged(cpus("2"), changes)), app("other", &["b"], cpus("1"))]
    };
    assert_remarks(&full(json!({ "schedulerName": "volcano" })), &["undecided web-1 other-scheduler"], "volcano");
    assert_remarks(&full(json!({ "resourceClaims": [{ "name": "gpu" }] })), &["undecided web-1 resource-claim"], "");
    assert_remarks(&full(json!({ "priority": 5 })), &["undecided web-1 preemption"], "as on b");
    assert_remarks(&full(json!({ "priority": 5, "preemptionPolicy": "Never" })), &["strands web-1 resources"], "");

    let with_karpenter = |changes| {
        let mut objects = full(changes);
        objects[0][0]["metadata"]["labels"]["karpenter.sh/nodepool"] = json!("default");
        objects
    };
    assert_remarks(
        &with_karpenter(json!({})),
        &["undecided web-1 needs-new-node"],
        "which Karpenter may add: it needs 2.0 CPU",
    );
    let tied = json!({ "nodeSelector": { "kubernetes.io/hostname": "a" } });
    assert_remarks(&with_karpenter(tied), &["strands web-1 node-affinity"], "");
    let autoscaler = app("cluster-autoscaler", &["b"], json!({}));
    assert_remarks(
        &[full(json!({})), vec![autoscaler]].concat(),
        &["undecided web-1 needs-new-node"],
        "the cluster autoscaler",
    );
}

#[test]
fn a_dump_that_lacks_a_kind_names_it() {
    let [volume, claim] = bound_claim("default", "data", json!({}));
    let csi_node = json!({ "apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": { "name": "b" } });
    let mut objects = vec![nodes(&["a", "b"]), app("db", &["a"], mounting("data")), one_at_a_time("db", 1)];
    for (kind, object) in [("persistentvolumeclaims", claim), ("persistentvolumes", volume), ("csinodes", csi_node)] {
        let (lines, message) = remarks(&objects, "");
        assert!(lines == ["undecided db-1 missing-input"] && message.contains(&format!("on {kind},")), "{message}");
        objects.push(vec![object]);
    }
    assert_eq!(remarks(&objects, "").0, [""; 0]);
}

#[test]
fn each_gate_stops_only_at_its_own_harm() {
    let annotated = |mut objects: Vec<Value>| {
        objects[1]["metadata"]["annotations"] = json!({ "karpenter.sh/do-not-disrupt": "true" });
        objects
    };
    let harms = [
        ("stranded", app("web", &["a", "b"], cpus("1.5"))),
        ("undecided", app("web", &["a", "b"], json!({ "schedulerName": "volcano" }))),
        ("downtime", app("web", &["a", "a"], json!({}))),
        ("flags", app("web", &["a", "b"], json!({ "volumes": [{ "name": "tmp", "emptyDir": {} }] }))),
        ("autoscaler", annotated(app("web", &["a", "b"], json!({})))),
    ];
    for (gate, objects) in &harms {
        let objects = [nodes(&["a", "b"]), objects.clone()];
        let others = harms.iter().map(|(other, _)| other).filter(|other| *other != gate).join(",");
        for command in ["can-drain", "plan-drain"] {
            run(&format!("{command} a --complete --fail-on {gate}"), &objects).exits(1);
            run(&format!("{command} a --complete --fail-on {others}"), &objects).exits(0);
        }
    }
    let guarded = [nodes(&["a", "b"]), app("web", &["a", "a"], json!({})), one_at_a_time("web", 2)];
    run("can-drain --complete --fail-on downtime", &guarded).exits(0);
}

#[test]
fn blocked_nodes_come_first_and_what_holds_for_all_is_said_once() {
    let scratch = json!({ "volumes": [{ "name": "tmp", "emptyDir": {} }] });
    let objects = [
        nodes(&["a", "b", "c"]),
        app("cache", &["a", "b", "c"], scratch),
        app("slow", &["b"], merged(cpus("1.5"), json!({ "terminationGracePeriodSeconds": 3600 }))),
        app("web", &["c", "c"], merged(cpus("1"), json!({ "nodeSelector": { "kubernetes.io/hostname": "c" } }))),
        one_at_a_time("web", 2),
    ];
    let table = run("can-drain --complete", &objects).exits(1).stdout;
    let headings =
        table.lines().filter_map(|line| line.split_once("  ")).map(|(node, _)| node).filter(|node| !node.is_empty());
    assert_eq!(headings.collect_vec(), ["c", "b", "a"], "{table}");
    assert_eq!(table.matches("--delete-emptydir-data").count(), 1, "{table}");
    assert!(table.contains("The drain may take 1h, which is the grace period of default/slow-1."), "{table}");
    let forecast = run("can-drain b --complete -o json", &objects).json()["nodes"][0].take();
    assert_eq!((&forecast["graceSeconds"], &forecast["downtime"][0]["reason"]), (&json!(3600), &json!("sole-replica")));
}

#[test]
fn a_batch_stays_within_every_budget_and_within_max_unavailable() {
    let objects = [
        nodes(&["a", "b", "c", "d", "e", "f"]),
        [app("web", &["a", "b", "c"], cpus("100m")), one_at_a_time("web", 3)].concat(),
        [app("api", &["d", "e", "f"], cpus("100m")), one_at_a_time("api", 3)].concat(),
    ];
    let batches = |flags: &str| {
        let plan = run(&format!("plan-drain --complete -o json{flags}"), &objects).exits(0).json();
        items(&plan["batches"])
            .iter()
            .map(|batch| items(&batch["nodes"]).iter().map(|n| n.as_str().unwrap()).join(""))
            .collect_vec()
    };
    assert_eq!(batches(""), ["ad", "be", "cf"]);
    assert_eq!(batches(" --max-unavailable 1").len(), 6);
    run("plan-drain --max-unavailable 0", &objects).exits(2);
}

#[test]
fn only_kubernetes_own_daemon_sets_are_left_in_place() {
    let owned_by = |api_version: &str| {
        let owner = json!({ "apiVersion": api_version, "kind": "DaemonSet", "name": "agent", "controller": true });
        let mut objects = app("agent", &["a"], json!({}));
        objects[0] = merged(objects[0].take(), json!({ "apiVersion": api_version, "kind": "DaemonSet" }));
        objects[1]["metadata"]["ownerReferences"] = json!([owner]);
        objects[1]["metadata"]["annotations"] = json!({ "karpenter.sh/do-not-disrupt": "true" });
        let status =
            json!({ "observedGeneration": 1, "disruptionsAllowed": 0, "currentHealthy": 1, "desiredHealthy": 1 });
        objects.push(merged(pdb("agent", json!({ "minAvailable": 1 })), json!({ "status": status })));
        run("can-drain a --complete -o json", &[nodes(&["a", "b"]), objects])
    };
    let own = owned_by("apps/v1").exits(0).json()["nodes"][0].take();
    assert_eq!((&own["evicts"], &own["autoscalerWillNotMove"][0]["pods"][0]["name"]), (&json!(0), &json!("agent-1")));
    let foreign = owned_by("apps.example.test/v1").exits(1).json()["nodes"][0].take();
    assert_eq!((&foreign["holds"][0]["budget"]["name"], &foreign["strands"]), (&json!("agent"), &json!([])));
}
