//! Faults between kubegap and a healthy API server.

use itertools::Itertools;
use serde_json::json;
use strum::VariantArray;

use super::proxy::{Fault, POISON, RETRY_AFTER};
use super::stage::{Stage, is_all_live};
use super::subject::{BUDGET, Story, Subject, side_by_side, state_of};
use crate::harness::{Scrape, deployment, merged, until};

#[test]
fn every_fault_of_the_link_shows_makes_no_false_finding_and_leaves_no_trace() {
    let story =
        |&fault: &Fault| (format!("{fault:?}"), Box::new(move |subject: &Subject| tell(subject, fault)) as Story);
    side_by_side(&Stage::set(), "", Fault::VARIANTS.iter().map(story).collect());
}

fn tell(subject: &Subject, fault: Fault) {
    subject.proxy.inject(fault);
    subject.change();
    match fault {
        Fault::ExpiredEvent | Fault::ExpiredStatus => is_routine(subject, 1.0),
        Fault::ExpiredToken => is_routine(subject, 2.0),
        Fault::Corrupt => costs_one_object(subject),
        Fault::Throttled => blinds(subject, fault, "throttled"),
        Fault::ServerError => blinds(subject, fault, "server"),
        Fault::ListSilent | Fault::Silence => blinds(subject, fault, "timeout"),
        Fault::ListCut | Fault::ListTruncated | Fault::EventCut | Fault::WatchClosed => {
            blinds(subject, fault, "connection");
        }
    }
}

fn blinds(subject: &Subject, fault: Fault, cause: &str) {
    subject.wait_for_error(&[("kind", BUDGET), ("cause", cause)]);
    subject.wait_until_blind("stale");

    // A retry of a second or less, which is kube's, would have made sixty.
    let requests = subject.proxy.requests_for("poddisruptionbudgets");
    let first_minute = requests.iter().filter(|at| (**at - requests[0]).as_secs() < 60).count();
    assert!(first_minute <= 12, "{first_minute} requests in the first minute");
    if fault == Fault::Throttled {
        let shortest = requests.iter().tuple_windows().map(|(earlier, later)| *later - *earlier).min();
        assert!(shortest.unwrap() >= RETRY_AFTER, "retried after {shortest:?}");
    }

    subject.proxy.heal();
    subject.wait_until_caught_up();
    // Nothing happens to most kinds, and they must recover too.
    subject.wait_for("every kind to be live", is_all_live);
    let log = subject.log_of(BUDGET);
    assert!(log.len() == 2 && log[0].contains("state=stale") && log[1].contains("state=live"), "{log:#?}");
}

/// It costs a relist, during which the kind stays live. `Subject::scrape` sees to it that no hole opens.
fn is_routine(subject: &Subject, expiries: f64) {
    subject.wait_for("a relist", |scrape| {
        let expired = scrape.value("kubegap_errors_total", &[("kind", "Pod"), ("cause", "expired")]);
        expired >= Some(expiries) && scrape.value("kubegap_lists_total", &[("kind", "Pod")]) >= Some(2.0)
    });
    subject.wait_until_caught_up();
    assert!(!subject.exporter.stderr().contains("WARN"), "{}", subject.exporter.stderr());
}

/// Budgets come as JSON, and Deployments as protobuf.
fn costs_one_object(subject: &Subject) {
    subject.wait_until_caught_up();
    subject.home.create(&merged(deployment("parked", 0), json!({ "metadata": { "name": "during" } })));
    for (kind, metric) in
        [(BUDGET, "kubegap_finding_since_timestamp_seconds"), ("Deployment", "kubegap_replicas_desired")]
    {
        let shows = |scrape: &Scrape| scrape.has(metric, &[("namespace", &subject.home.name), ("kind", kind)]);
        let label = |value| subject.home.patch(kind, "during", &json!({ "metadata": { "labels": { "a": value } } }));
        subject.wait_for("the object", shows);
        let lists = |scrape: &Scrape| scrape.value("kubegap_lists_total", &[("kind", kind)]).unwrap();
        // The fault ended the watch. If that was slow to reopen, one relist follows, and may fall into a round.
        until("a round without a relist", || {
            let lists_before = lists(&subject.scrape());
            label(POISON);
            let is_unjudged =
                |scrape: &Scrape| scrape.value("kubegap_unjudged_objects", &[("kind", kind)]) == Some(1.0);
            let scrape = subject.wait_for("the unjudged object", is_unjudged);
            assert!(!shows(&scrape) && state_of(&scrape, kind) == Some("live"));
            subject.wait_for_error(&[("kind", kind), ("cause", "decode")]);

            label("sound");
            let mended = subject.wait_for("the mended object", shows);
            assert!(!mended.has("kubegap_unjudged_objects", &[]));
            lists(&mended) == lists_before
        });
    }
}
