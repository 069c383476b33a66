//! The failures of `tests/nodes/`, side by side on real kubelets: their causes, their advice and their alerts.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{IDLE, LONG_PATIENCE, busybox, length, running, wait_for_rollout};
use crate::alerts::on_call::OnCall;
use crate::alerts::shipped;
use crate::harness::{Cluster, Namespace, Run, eventually, eventually_within, isolated, name_of, tool};

/// Those that look well for most of the time.
const FLICKERING: [&str; 5] =
    ["exits-slowly", "memory-slowly", "liveness-obeyed", "liveness-ignored", "evicted-quietly"];
/// Longer than the kubelet's first back-offs, before a loop is known, also where a busy machine is slow to restart a
/// container. A finding that came and went would alert in each of the long ones.
const CONFIG: &str = "checks: {replicas-short: {wait: 100s}}";

/// By the name of their object.
type Findings = BTreeMap<String, Value>;

#[test]
fn each_failure_has_its_cause_and_commands_that_run_and_alerts_once() {
    let cluster = Cluster::with_real_nodes(&[]);
    let start = Instant::now();
    let (failing, recovering) = (stage(&cluster, "failures.yaml"), stage(&cluster, "twins.yaml"));
    let identical = cluster.namespace("identical");
    (0..10).for_each(|index| drop(identical.create(&running(&format!("copy-{index}"), 1, busybox("exit 1")))));
    // On a busy machine a first start can outlast the shortened wait, and would rightly alert by itself.
    eventually_within(LONG_PATIENCE, "the flickering pods to start", || {
        let has_started = |pod: &Value| ["Running", "Failed"].iter().any(|phase| pod["status"]["phase"] == *phase);
        let waiting =
            FLICKERING.iter().find(|name| !failing.list("pods", &format!("app={name}")).iter().any(has_started));
        waiting.map_or(Ok(()), |name| Err(name.to_string()))
    });
    let on_call = OnCall::start(&cluster, CONFIG);

    // A run takes minutes, so it goes on after a fault and reports them all.
    let mut faults = settle(|| wrong_causes(&failing, &check(&cluster, &failing)));
    faults.extend(settle(|| {
        let silent = FLICKERING.iter().filter(|name| notifications(&on_call, name).is_empty());
        silent.map(|name| format!("{name} has raised no alert")).collect()
    }));
    while start.elapsed() < length(Duration::from_mins(5), Duration::from_mins(15)) {
        sleep(Duration::from_secs(5));
        let findings = check(&cluster, &failing);
        let gone = FLICKERING.iter().filter(|name| !findings.contains_key(**name));
        faults.extend(gone.map(|name| format!("check no longer reports {name}")));
    }
    for name in FLICKERING.iter().filter(|name| notifications(&on_call, name) != ["firing"]) {
        faults.push(format!("before its repair, {name} notified {:?}", notifications(&on_call, name)));
    }

    faults.extend(settle(|| disagreements(&cluster, &on_call, &failing)));
    faults.extend(settle(|| disagreements(&cluster, &on_call, &identical)));
    let severities = check(&cluster, &identical).into_values().map(|finding| finding["severity"].to_string()).counts();
    if severities.values().ne([&10]) {
        faults.push(format!("ten identical failures have the severities {severities:?}"));
    }
    faults.extend(settle(|| check(&cluster, &recovering).values().map(|twin| format!("reported: {twin}")).collect()));

    let findings = check(&cluster, &failing);
    println!("{:#}\n{:#?}", json!(findings), on_call.pages());
    faults.extend(failing_commands(&cluster, &findings));

    let repair = json!({ "spec": { "template": { "spec": { "containers": [busybox(IDLE)] } } } });
    FLICKERING.iter().for_each(|name| drop(failing.patch("Deployment", name, &repair)));
    FLICKERING.iter().for_each(|name| wait_for_rollout(&failing, "Deployment", name));
    faults.extend(settle(|| {
        let wrong = FLICKERING.iter().filter(|name| notifications(&on_call, name) != ["firing", "resolved"]);
        wrong.map(|name| format!("after its repair, {name} has notified {:?}", notifications(&on_call, name))).collect()
    }));
    assert!(faults.is_empty(), "{}", faults.iter().unique().join("\n"));
}

#[test]
fn pods_that_the_kubelet_rejects_are_a_cause() {
    let cluster = Cluster::with_real_nodes(&["--nodes=1"]);
    let namespace = stage(&cluster, "rejected.yaml");
    let findings = eventually("its cause", || {
        let findings = check(&cluster, &namespace);
        let faults = wrong_causes(&namespace, &findings);
        if faults.is_empty() { Ok(findings) } else { Err(faults.join("\n")) }
    });
    assert_eq!(failing_commands(&cluster, &findings), [""; 0]);
}

fn stage(cluster: &Cluster, file: &str) -> Namespace {
    let namespace = cluster.namespace(file.trim_end_matches(".yaml"));
    cluster.kubectl(&["apply", "--namespace", &namespace.name, "-f", &shipped(&format!("tests/nodes/{file}"))]);
    namespace
}

/// Polls until there is no fault, or else gives those that remain.
fn settle(mut faults: impl FnMut() -> Vec<String>) -> Vec<String> {
    let start = Instant::now();
    eventually_within(Duration::MAX, "", || {
        let faults = faults();
        if faults.is_empty() || start.elapsed() > LONG_PATIENCE / 2 {
            return Ok(faults);
        }
        // Each look at the cluster takes a core from the kubelets.
        sleep(Duration::from_secs(3));
        Err(String::new())
    })
}

fn by_name(findings: impl IntoIterator<Item = Value>) -> Findings {
    let short = findings.into_iter().filter(|finding| finding["check"] == "replicas-short");
    short.map(|finding| (finding["name"].as_str().unwrap().to_owned(), finding)).collect()
}

fn check(cluster: &Cluster, namespace: &Namespace) -> Findings {
    let report = cluster.kubegap(&["check", "--output=json"]).run().json();
    let findings = report["findings"].as_array().unwrap().iter();
    by_name(findings.filter(|finding| finding["namespace"] == namespace.name.as_str()).cloned())
}

/// Compares each workload's finding with its annotations.
fn wrong_causes(namespace: &Namespace, findings: &Findings) -> Vec<String> {
    let workloads = ["Deployment", "StatefulSet", "DaemonSet"].map(|kind| namespace.list(kind, "")).concat();
    assert!(!workloads.is_empty());
    let fault = |workload: &Value| {
        let (name, expected) = (name_of(workload), &workload["metadata"]["annotations"]);
        let (reason, phrases) = (&expected["expect/reason"], expected["expect/says"].as_str().unwrap());
        let Some(finding) = findings.get(&name) else { return Some(format!("{name} has no finding")) };
        let message = finding["message"].as_str().unwrap();
        let is_right = finding["reason"] == *reason && phrases.lines().all(|phrase| message.contains(phrase));
        (!is_right).then(|| format!("{name} should be {reason} and say {phrases:?}: {} {message}", finding["reason"]))
    };
    workloads.iter().filter_map(fault).collect()
}

/// Between `check`, which has just started, and `serve`, which has seen it all happen.
fn disagreements(cluster: &Cluster, on_call: &OnCall, namespace: &Namespace) -> Vec<String> {
    let once = check(cluster, namespace);
    let served = by_name(on_call.exporters[0].findings(&[("namespace", &namespace.name)]));
    let verdict =
        |findings: &Findings, name| findings.get(name).map(|it| format!("{} {}", it["reason"], it["severity"]));
    let verdicts = once.keys().chain(served.keys()).map(|name| (name, verdict(&once, name), verdict(&served, name)));
    let differing = verdicts.filter(|(_, once, served)| once != served);
    differing.map(|(name, once, served)| format!("{name} is {once:?} to check and {served:?} to serve")).collect()
}

/// The status of each notification about an object.
fn notifications(on_call: &OnCall, name: &str) -> Vec<String> {
    let about = on_call.pages().into_iter().filter(|page| page.split(' ').nth(2) == Some(name));
    about.map(|page| page.split(' ').next().unwrap().to_owned()).collect()
}

/// Types each suggested command into a shell. Those with a risk change the cluster, and so come last.
fn failing_commands(cluster: &Cluster, findings: &Findings) -> Vec<String> {
    let steps = findings.values().flat_map(|finding| finding["steps"].as_array().into_iter().flatten());
    let steps = steps.sorted_by_key(|step| step["risk"].is_string());
    let commands = steps.filter_map(|step| step["command"].as_str()).unique().collect_vec();
    if commands.is_empty() {
        return vec!["no finding suggests a command".to_owned()];
    }
    let programs = [tool("kubectl"), cluster.kubegap(&[])];
    let folders = programs.iter().map(|program| Path::new(program.get_program()).parent().unwrap());
    let path = env::join_paths(folders.chain(["/usr/bin", "/bin"].map(Path::new))).unwrap();
    let fault = |command: &&str| {
        let mut shell = isolated(Path::new("/bin/sh"));
        shell.env("PATH", &path).env("KUBECONFIG", cluster.kubeconfig()).env("EDITOR", "true");
        let output = shell.args(["-c", command]).run();
        // kubegap's own status 1 says that it found the trouble.
        let ran = output.code == 0 || (output.code == 1 && command.starts_with("kubegap "));
        (!ran).then(|| format!("`{command}` exits with {}: {}", output.code, output.stderr))
    };
    println!("{} suggested commands", commands.len());
    // A container's log may be missing for a moment while the kubelet replaces the container, so a command gets two tries.
    let again = |command| {
        sleep(Duration::from_secs(5));
        fault(command)
    };
    commands.iter().filter_map(|command| fault(command).and_then(|_| again(command))).collect()
}
