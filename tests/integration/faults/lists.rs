//! Lists that are large, slow, or taken at different moments.

use std::path::PathBuf;
use std::thread;

use itertools::Itertools;
use serde_json::{Value, json};

use super::proxy::Proxy;
use super::stage::{add_idle_budget, is_all_live, owner};
use crate::harness::{Cluster, Exporter, Run, deployment, hpa, kubegap, merged, pod, until};

fn through(proxy: &Proxy, cluster: &Cluster, settings: Value) -> PathBuf {
    cluster.write_kubeconfig(
        &merged(json!({ "server": proxy.url }), settings),
        &json!({ "token": cluster.token("admin") }),
    )
}

#[test]
fn large_lists_come_as_gzip_unless_that_is_disabled_and_in_pages_after_a_timeout() {
    let cluster = Cluster::dedicated(&["--controllers="]);
    let (home, proxy) = (cluster.namespace("lists"), Proxy::to(&cluster));
    // The server compresses only an answer of more than 128 KiB. Pods come as protobuf, and budgets as JSON.
    let padding = json!({ "metadata": { "annotations": { "padding": "x".repeat(200 << 10) } } });
    home.create(&merged(pod("large", "large"), padding.clone()));
    add_idle_budget(&home, "idle");
    home.patch("PodDisruptionBudget", "idle", &padding);
    let findings = |settings| {
        let mut check = kubegap(&["check", "--only=pdb-selects-nothing", "-o", "json"]);
        let report = check.env("KUBECONFIG", through(&proxy, &cluster, settings)).run().json();
        report["findings"].as_array().unwrap().iter().map(|finding| finding["name"].clone()).collect_vec()
    };
    assert_eq!((findings(json!({ "disable-compression": true })), proxy.gzipped_answers()), (vec![json!("idle")], 0));
    assert_eq!((findings(json!({})), proxy.gzipped_answers()), (vec![json!("idle")], 2));

    proxy.time_out_whole_lists();
    let exporter = Exporter::with_config(&through(&proxy, &cluster, json!({})), "");
    let scrape = exporter.eventually("every kind to be live", is_all_live);
    assert_eq!(scrape.value("kubegap_errors_total", &[("kind", "Pod"), ("cause", "server")]), Some(1.0));
    assert_eq!(scrape.value("kubegap_objects", &[("kind", "Pod")]), Some(1.0));
    assert_eq!(proxy.gzipped_answers(), 2, "on loopback, serve asks for no gzip");
}

#[test]
fn an_absence_is_reported_only_if_the_server_confirms_it() {
    // No garbage collector, so that a true orphan stays.
    let cluster = Cluster::dedicated(&["--controllers="]);
    let (home, proxy) = (cluster.namespace("moments"), Proxy::to(&cluster));
    let family = |name: &str| {
        let parent = home.create(&deployment(name, 0));
        home.create(&merged(pod(name, name), json!({ "metadata": { "ownerReferences": [owner(&parent)] } })));
        home.create(&hpa(name, 1, 3));
    };
    let kubeconfig = through(&proxy, &cluster, json!({}));
    // The kinds of `early` are listed before the change, and those of `late` after it.
    let findings_around = |early: &[&str], late, change: &dyn Fn()| {
        proxy.hold(late);
        let mut check = kubegap(&["check", "--only=orphaned,hpa-inactive", "-o", "json"]);
        check.env("KUBECONFIG", &kubeconfig);
        let check = thread::spawn(move || check.run().json());
        until("the early lists", || early.iter().all(|plural| proxy.has_listed(plural)));
        change();
        proxy.hold(&[]);
        let report = check.join().unwrap();
        let absences = report["findings"].as_array().unwrap().iter();
        let absences =
            absences.filter(|finding| ["owner-gone", "target-missing"].iter().any(|it| finding["reason"] == *it));
        absences
            .map(|finding| format!("{} {}", finding["kind"], finding["name"]).replace('"', ""))
            .sorted()
            .collect_vec()
    };
    family("lost");
    home.delete("deployments", "lost");
    let lasting = ["HorizontalPodAutoscaler lost", "Pod lost"];
    const DEPENDENTS: &[&str] = &["pods", "horizontalpodautoscalers"];

    assert_eq!(findings_around(&["deployments"], DEPENDENTS, &|| family("brief")), lasting);
    let delete = || ["deployments"].iter().chain(DEPENDENTS).for_each(|plural| home.delete(plural, "brief"));
    assert_eq!(findings_around(DEPENDENTS, &["deployments"], &delete), lasting);
}
