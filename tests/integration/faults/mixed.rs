//! A seeded run of random faults among random changes. `KUBEGAP_FAULTS_SECONDS` and `KUBEGAP_FAULTS_SEED` set it.
//!
//! The seed fixes the sequence of rounds. How they interleave with kubegap's retries is up to the machine.

use std::env;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use strum::VariantArray;

use super::proxy::{Fault, POISON};
use super::stage::{CHURN, Stage, custom, is_all_live};
use super::subject::{BUDGET, Subject};
use crate::harness::{Namespace, PodState, crd, deployment, hpa, merged, name_of, pdb};

/// A later relist would mend what an earlier round broke, so equality is checked on the way too.
const ROUNDS_BETWEEN_CHECKS: usize = 8;
const GADGETS: &str = "gadgets.mixed.test";

#[derive(Clone, Copy, Debug)]
enum Round {
    Link(Fault),
    Restart,
    Restore,
    Role,
    Token,
    Crd,
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

#[test]
fn random_faults_among_random_changes_leave_no_trace() {
    let (seed, length) =
        (setting("KUBEGAP_FAULTS_SEED", 1), Duration::from_secs(setting("KUBEGAP_FAULTS_SECONDS", 60)));
    let stage = Stage::set();
    stage.install_crd(&crd("mixed.test/v1", "Gadget"));
    let (subject, churn) = (Subject::start(&stage, ""), stage.namespace(CHURN));
    let _kubelet = churn.kubelet(&[&stage.node]);
    let mut run = Run { subject: &subject, churn: &churn, rng: Rng::with_seed(seed), changes: 0 };

    let links = Fault::VARIANTS.iter().map(|&fault| Round::Link(fault));
    let mut deck: Vec<_> =
        links.chain([Round::Restart, Round::Restore, Round::Role, Round::Token, Round::Crd]).collect();
    let (start, mut rounds) = (Instant::now(), 0);
    while start.elapsed() < length {
        // Dealt like cards, so that a long run has every fault.
        if rounds % deck.len() == 0 {
            run.rng.shuffle(&mut deck);
        }
        let round = deck[rounds % deck.len()];
        let outlasts_the_grace = length >= Duration::from_mins(5) && run.rng.u8(..6) == 0;
        let changes = if outlasts_the_grace { run.rng.u32(280..480) } else { run.rng.u32(4..24) };
        println!("{:>5} s: {round:?} for {changes} changes (seed {seed})", start.elapsed().as_secs());
        run.play(round, changes);
        let calm = run.rng.u32(0..24);
        run.change(calm);
        rounds += 1;
        if rounds % ROUNDS_BETWEEN_CHECKS == 0 {
            stage.assert_like_new([&subject.exporter], "");
        }
    }

    let scrape = subject.wait_for("every kind to be live", is_all_live);
    assert!(scrape.has("kubegap_errors_total", &[]), "no fault reached the exporter");
    stage.assert_like_new([&subject.exporter], "");
    println!("{rounds} faults and {} changes in {} s", run.changes, start.elapsed().as_secs());
}

struct Run<'a> {
    subject: &'a Subject<'a>,
    churn: &'a Namespace,
    rng: Rng,
    changes: u32,
}

impl Run<'_> {
    fn play(&mut self, round: Round, changes: u32) {
        let Subject { stage, proxy, home, .. } = self.subject;
        let label = |value| home.patch(BUDGET, "before", &json!({ "metadata": { "labels": { "a": value } } }));
        match round {
            Round::Link(fault) => {
                proxy.inject(fault);
                label(POISON);
                self.change(changes);
                proxy.heal();
                label("sound");
            }
            Round::Restart => {
                stage.control("stop-apiserver");
                self.change(changes);
                stage.control("start-apiserver");
            }
            Round::Restore => {
                stage.control("snapshot");
                self.change(changes);
                stage.control("restore");
            }
            Round::Role => {
                stage.grant(&home.name, &["pods", "deployments"]);
                self.change_with_new_watches(changes);
                stage.grant(&home.name, &["*"]);
            }
            Round::Token => {
                self.subject.revoke_token();
                self.change_with_new_watches(changes);
                self.subject.renew_token();
            }
            Round::Crd => {
                stage.delete("customresourcedefinitions", GADGETS);
                stage.wait_until_gone("customresourcedefinitions", GADGETS);
                self.change(changes);
                stage.install_crd(&crd("mixed.test/v1", "Gadget"));
            }
        }
    }

    fn change_with_new_watches(&mut self, changes: u32) {
        self.change(changes / 2);
        self.subject.proxy.heal();
        self.change(changes / 2);
    }

    /// Four a second, with a scrape after each.
    fn change(&mut self, changes: u32) {
        for _ in 0..changes {
            let due = Instant::now() + Duration::from_millis(250);
            self.changes += u32::from(change_something(self.churn, &mut self.rng.fork()).is_some());
            self.subject.scrape();
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }
}

/// `None` if the server is away, or refuses because the object is not there.
fn change_something(api: &Namespace, rng: &mut Rng) -> Option<Value> {
    let name = format!("app-{}", rng.u8(..6));
    let path = |group: &str, plural: &str| format!("{group}/namespaces/{}/{plural}/{name}", api.name);
    let (path, object) = match rng.u8(..9) {
        0 | 1 => (path("/apis/apps/v1", "deployments"), deployment(&name, rng.u32(..4))),
        2 => (path("/apis/policy/v1", "poddisruptionbudgets"), pdb(&name, json!({ "maxUnavailable": rng.u8(..3) }))),
        3 => (path("/apis/autoscaling/v2", "horizontalpodautoscalers"), hpa(&name, rng.u32(1..3), 4)),
        7 | 8 => optional_object(&name, &api.name, rng),
        6 => (path("/api/v1", "events"), warning(&name, &api.name, rng)),
        4 if rng.bool() => (path("/apis/mixed.test/v1", "gadgets"), custom("mixed.test/v1", "Gadget", &name)),
        4 => {
            let held = json!({ "metadata": { "finalizers": rng.bool().then_some(["mixed.test/hold"]) } });
            (path("/apis/scene.test/v1", "widgets"), merged(custom("scene.test/v1", "Widget", &name), held))
        }
        _ => return change_a_pod(api, rng),
    };
    match rng.u8(..10) {
        0 | 1 => api.request("DELETE", &path, &Value::Null).ok(),
        2 => api.request("DELETE", &format!("{path}?propagationPolicy=Orphan"), &Value::Null).ok(),
        _ => api.send("PATCH", &format!("{path}?force=true"), "application/apply-patch+yaml", &object).ok(),
    }
}

fn warning(name: &str, namespace: &str, rng: &mut Rng) -> Value {
    let about = json!({ "apiVersion": "apps/v1", "kind": "Deployment", "namespace": namespace, "name": name });
    let event = json!({ "type": "Warning", "reason": "FailedCreate", "count": rng.u8(1..), "involvedObject": about });
    merged(custom("v1", "Event", name), event)
}

/// One of the kinds that the role need not grant, and its path.
fn optional_object(name: &str, namespace: &str, rng: &mut Rng) -> (String, Value) {
    let rules =
        json!([{ "apiGroups": ["unused.test"], "apiVersions": ["v1"], "resources": ["*"], "operations": ["CREATE"] }]);
    let webhooks = json!({ "webhooks": [{
        "name": "hook.mixed.test",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "failurePolicy": rng.choice(["Fail", "Ignore"]),
        "clientConfig": { "service": { "namespace": namespace, "name": name } },
        "rules": rules,
    }] });
    let slice = json!({
        "metadata": { "labels": { "kubernetes.io/service-name": name } },
        "addressType": "IPv4",
        "endpoints": [{ "addresses": ["192.0.2.1"], "conditions": { "ready": rng.bool() } }],
    });
    let attachment = json!({ "attacher": "mixed.test", "nodeName": name, "source": { "persistentVolumeName": name } });
    let (admission, storage) = ("admissionregistration.k8s.io/v1", "storage.k8s.io/v1");
    let kinds = [
        ("v1", "ResourceQuota", "resourcequotas", json!({ "spec": { "hard": { "secrets": rng.u8(..).to_string() } } })),
        ("v1", "Service", "services", json!({ "spec": { "ports": [{ "port": 443 }] } })),
        ("discovery.k8s.io/v1", "EndpointSlice", "endpointslices", slice),
        (admission, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", webhooks.clone()),
        (admission, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", webhooks),
        (storage, "StorageClass", "storageclasses", json!({ "provisioner": "mixed.test" })),
        (storage, "VolumeAttachment", "volumeattachments", json!({ "spec": attachment })),
        (storage, "CSINode", "csinodes", json!({ "spec": { "drivers": [] } })),
    ];
    let (version, kind, plural, body) = rng.choice(kinds).unwrap();
    let root = if version == "v1" { "/api" } else { "/apis" };
    let (scope, name) = match [admission, storage].contains(&version) {
        true => (String::new(), format!("{CHURN}-{name}")),
        false => (format!("/namespaces/{namespace}"), name.to_owned()),
    };
    (format!("{root}/{version}{scope}/{plural}/{name}"), merged(custom(version, kind, &name), body))
}

fn change_a_pod(api: &Namespace, rng: &mut Rng) -> Option<Value> {
    let pods = api.request("GET", &api.path("pods", ""), &Value::Null).ok()?;
    let pod = rng.choice(pods["items"].as_array()?)?;
    match rng.choice([
        Some(PodState::Ready),
        Some(PodState::Unready),
        Some(PodState::Waiting("CrashLoopBackOff")),
        None,
    ])? {
        Some(state) => api.report(pod, state).ok(),
        None => api.request("DELETE", &api.path("pods", &name_of(pod)), &Value::Null).ok(),
    }
}
