//! Objects that the API server accepts from any tenant, and that are made to hurt.

use std::thread;

use itertools::Itertools;
use serde_json::{Value, json};

use super::stage::{add_idle_budget, custom, is_all_live, owner};
use crate::harness::{Cluster, Exporter, Namespace, PodState, Run, crd, deployment, hpa, merged, name_of, pdb, pod};

const VERSION: &str = "hostile.test/v1";
const KIND: &str = "Link.hostile.test";
const CAP: usize = 1000;

#[test]
fn hostile_objects_leave_series_and_memory_bounded_and_other_namespaces_their_share() {
    // No controller, so that nothing corrects a status or collects a cycle.
    let cluster = Cluster::dedicated(&["--controllers="]);
    cluster.install_crd(&crd(VERSION, "Link"));
    let (exporter, node) = (Exporter::start(&cluster), cluster.add_node("hostile"));

    large_bodies_are_not_kept(&cluster.namespace("large"), &exporter);
    let tangled = cluster.namespace("tangled");
    chains_and_cycles_end(&tangled, &exporter);
    finalizers_have_few_series(&cluster.namespace("held"), &exporter);
    extreme_values_are_exact(&cluster.namespace("extreme"), &exporter, &node);
    for command in [&["check"][..], &["can-drain", &node], &["why", "link/cycle-0", "-n", &tangled.name]] {
        let output = cluster.kubegap(command).run();
        assert!(output.code < 2 && !output.stdout.is_empty(), "{command:?}: {output:#?}");
    }
    one_namespace_cannot_take_the_whole_cap(&cluster, &exporter);

    let scrape = exporter.scrape();
    assert!(is_all_live(&scrape) && !scrape.has("kubegap_errors_total", &[("cause", "decode")]));
    assert!(scrape.series.iter().map(|series| (&series.name, &series.labels)).all_unique());
    for series in &scrape.series {
        let most = if series.name == "kubegap_problem_info" { 1000 } else { 253 };
        assert!(series.labels.values().all(|value| value.len() <= most), "{series:?}");
    }
    assert_eq!(["/", "/findings"].map(|path| exporter.get(path).status), [200, 200]);
}

fn link(name: &str, metadata: Value) -> Value {
    merged(custom(VERSION, "Link", name), json!({ "metadata": metadata }))
}

/// The server takes at most 256 KiB of annotations, so the mebibyte is in a spec.
fn large_bodies_are_not_kept(namespace: &Namespace, exporter: &Exporter) {
    let add = |numbers: std::ops::Range<u32>| {
        for number in numbers.clone() {
            let text = |kibibytes: usize| format!("{number:04}").repeat(kibibytes << 8);
            let mut pod = pod(&format!("large-{number}"), "large");
            pod["metadata"]["annotations"] = json!({ "large": text(255) });
            pod["spec"]["containers"][0]["args"] = json!([text(1024)]);
            namespace.create(&pod);
        }
        let scrape = exporter.wait_for_value("kubegap_objects", &[("kind", "Pod")], numbers.end.into());
        scrape.value("process_resident_memory_bytes", &[]).unwrap() / f64::from(1 << 20)
    };
    let (before, after) = (add(0..5), add(5..85));
    assert!(after - before < 10.0, "100 MiB of pods, 20 of it annotations, took it from {before} to {after} MiB");
}

fn chains_and_cycles_end(namespace: &Namespace, exporter: &Exporter) {
    let chain = |prefix: &str, length: usize| {
        let mut links: Vec<Value> = Vec::new();
        for depth in 0..length {
            let metadata = json!({ "finalizers": ["hostile.test/hold"], "ownerReferences": owned_by(links.last()) });
            links.push(namespace.create(&link(&format!("{prefix}-{depth}"), metadata)));
        }
        links
    };
    let (deep, cycle, own) = (chain("deep", 64), chain("cycle", 64), chain("own", 1));
    for ring in [&cycle, &own] {
        let metadata = json!({ "ownerReferences": owned_by(ring.last()) });
        namespace.patch(KIND, &name_of(&ring[0]), &json!({ "metadata": metadata }));
    }
    let top = &deep[deep.len() - 1];
    namespace
        .create(&merged(deployment("owned", 1), json!({ "metadata": { "ownerReferences": owned_by(Some(top)) } })));
    for link in [deep, cycle, own].concat() {
        namespace.delete(KIND, &format!("{}?propagationPolicy=Foreground", name_of(&link)));
    }

    let stuck = [("namespace", &*namespace.name), ("check", "deletion-stuck")];
    let scrape = exporter.eventually("every link to be stuck", |scrape| scrape.findings(&stuck).len() == 129);
    assert!(!scrape.problems(&stuck).is_empty());
}

fn owned_by(parent: Option<&Value>) -> Vec<Value> {
    let blocking = |parent| merged(owner(parent), json!({ "controller": true, "blockOwnerDeletion": true }));
    parent.map(blocking).into_iter().collect()
}

fn finalizers_have_few_series(namespace: &Namespace, exporter: &Exporter) {
    for name in ["one", "two"] {
        let finalizers = (0..1000).map(|n| format!("{name}.{}.test/{n:060}", ["long"; 45].join("."))).collect_vec();
        namespace.create(&link(name, json!({ "finalizers": finalizers })));
        namespace.delete(KIND, name);
    }
    let here = [("namespace", &*namespace.name)];
    let scrape = exporter.eventually("both to be stuck", |scrape| scrape.findings(&here).len() == 2);
    let series = scrape.select("kubegap_terminating_objects", &here).len();
    assert!((1..=33).contains(&series), "{series} series");
}

fn extreme_values_are_exact(namespace: &Namespace, exporter: &Exporter, node: &str) {
    let (most, far) = (i32::MAX as u32, "9999-12-31T23:59:59Z");
    let condition = |name| json!({ "type": name, "status": "False", "lastTransitionTime": far, "lastUpdateTime": far });
    let limits = json!({ "progressDeadlineSeconds": most, "minReadySeconds": most - 1 });
    namespace.create(&merged(deployment("huge", most), json!({ "spec": limits })));
    let conditions = ["Available", "Progressing"].map(condition);
    let status = json!({ "observedGeneration": i64::MAX, "replicas": most, "conditions": conditions });
    namespace.patch_status("deployments", "huge", &status);
    namespace.create(&hpa("huge", most, most));
    let conditions = [json!({ "type": "ScalingActive", "status": "False", "lastTransitionTime": far })];
    let status = json!({ "currentReplicas": most, "desiredReplicas": most, "conditions": conditions });
    namespace.patch_status("horizontalpodautoscalers", "huge", &status);

    for (name, grace) in [("ready", 30), ("leaving", i64::MAX), ("lingering", 200_000_000_000)] {
        namespace.create(&merged(pod(name, "app-999"), json!({ "spec": { "terminationGracePeriodSeconds": grace } })));
        namespace.start_pod(name, node, PodState::Ready);
        if name != "ready" {
            namespace.delete("pods", name);
        }
    }
    let values = (0..1000).map(|number| format!("app-{number}")).collect_vec();
    let selector =
        json!({ "matchLabels": null, "matchExpressions": [{ "key": "app", "operator": "In", "values": values }] });
    let budget = merged(pdb("wide", json!({ "minAvailable": most })), json!({ "spec": { "selector": selector } }));
    namespace.create(&budget);

    let of = |name| [("namespace", &*namespace.name), ("name", name)];
    exporter.wait_for_value("kubegap_replicas_gap", &of("huge"), most.into());
    exporter.wait_for_value("kubegap_pdb_headroom", &of("wide"), 0.0);
    exporter.wait_for_finding(&[of("wide").as_slice(), &[("check", "pdb-never-allows")]].concat());
    let scrape = exporter.wait_for_finding(&[of("huge").as_slice(), &[("check", "replicas-short")]].concat());
    // A date in the future would keep a problem from ever alerting.
    let now = jiff::Timestamp::now().as_second() as f64;
    let dated = scrape.series.iter().filter(|series| series.name.ends_with("_since_timestamp_seconds"));
    let ahead = dated.filter(|series| series.value > now).collect_vec();
    assert!(ahead.is_empty(), "{ahead:#?}");
}

fn one_namespace_cannot_take_the_whole_cap(cluster: &Cluster, exporter: &Exporter) {
    // The quiet ones come later, and sort on either side.
    let (noisy, quiet) = (cluster.namespace("noisy"), ["a-quiet", "z-quiet"].map(|name| cluster.namespace(name)));
    let check = ("check", "pdb-selects-nothing");
    let before = exporter.scrape().series.len();
    thread::scope(|scope| {
        for writer in 0..4 {
            let noisy = &noisy;
            scope.spawn(move || (0..2500).for_each(|number| add_idle_budget(noisy, &format!("b-{writer}-{number}"))));
        }
    });
    quiet.iter().for_each(|namespace| add_idle_budget(namespace, "only"));

    let scrape = exporter.wait_for_value("kubegap_findings", &[check], 10_002.0);
    assert_eq!([scrape.findings(&[check]).len(), scrape.problems(&[check]).len()], [CAP, CAP]);
    assert_eq!(scrape.value("kubegap_problems_truncated", &[check]), Some((10_002 - CAP) as f64));
    for namespace in &quiet {
        let theirs = [check, ("namespace", &*namespace.name)];
        assert_eq!([scrape.findings(&theirs).len(), scrape.problems(&theirs).len()], [1, 1]);
    }
    // One for each finding, and four for each problem.
    assert!(scrape.series.len() <= before + 5 * CAP, "from {before} to {} series", scrape.series.len());
}
