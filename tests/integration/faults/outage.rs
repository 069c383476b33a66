//! The API server itself goes away.

use serde_json::json;

use super::stage::{Stage, add_idle_budget, is_all_live};
use super::subject::{BUDGET, Subject};
use crate::harness::{Exporter, Scrape};

fn is_all_stale(scrape: &Scrape) -> bool {
    scrape
        .select("kubegap_resource_state", &[])
        .iter()
        .all(|series| matches!(series.label("state"), "stale" | "unavailable"))
}

#[test]
fn a_restored_etcd_and_a_killed_server_leave_no_trace() {
    let stage = Stage::set();
    let (subject, direct) = (Subject::start(&stage, ""), Exporter::start(&stage));
    stage.control("snapshot");
    subject.change();
    // The restored server must not soon reach the revision that the watches are at.
    for turn in 0..200 {
        subject.home.patch(BUDGET, "during", &json!({ "metadata": { "labels": { "turn": turn.to_string() } } }));
    }
    subject.wait_until_caught_up();
    direct.wait_for_finding(&[("name", "during")]);

    stage.control("restore");
    add_idle_budget(&subject.home, "after");
    subject.wait_for("the restored objects", |scrape| {
        ["before", "during", "after"].map(|name| subject.has_finding(scrape, name)) == [true, false, true]
    });
    stage.assert_like_new([&subject.exporter, &direct], "");

    stage.control("stop-apiserver");
    let born_blind = Exporter::spawn(&mut stage.kubegap(&["serve"]), "");
    subject.wait_for_error(&[("kind", BUDGET), ("cause", "connection")]);
    subject.wait_until_blind("stale");
    for exporter in [&subject.exporter, &direct, &born_blind] {
        let scrape = exporter.eventually("every kind to be stale", is_all_stale);
        let verdicts = scrape.select("kubegap_check_evaluated", &[]);
        assert!(!verdicts.is_empty() && verdicts.iter().all(|series| series.value == 0.0), "{verdicts:#?}");
        assert!(!scrape.has("kubegap_replicas_gap", &[]) && scrape.problems(&[]).is_empty());
        assert_eq!([exporter.get("/healthz").status, exporter.get("/readyz").status], [200, 503]);
    }

    stage.control("start-apiserver");
    subject.change();
    subject.wait_until_caught_up();
    subject.wait_for("every kind to be live", is_all_live);
    stage.assert_like_new([&subject.exporter, &direct, &born_blind], "");
    assert_eq!(born_blind.get("/readyz").status, 200);
}
