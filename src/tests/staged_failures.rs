//! Replays what real kubelets wrote about the workloads in `tests/nodes`, and looks after every single change.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use super::recording::Recording;
use crate::checks::Depth;
use crate::config::Config;
use crate::engine::Engine;
use crate::finding::Finding;
use crate::kinds::Decoder;
use crate::model::{CheckId, Reason, Time};
use crate::source::script::{self, Changes, Player};
use crate::update::Origin;

const RECORDED: Duration = Duration::from_mins(14);
/// By then the slowest has failed three times.
const ESTABLISHED: Duration = Duration::from_mins(4);
/// Between changes, the clock alone must not end a problem.
const SCRAPES: Duration = Duration::from_secs(30);

/// What `serve` and `check` find at one moment.
struct Look {
    age: Duration,
    served: Option<Finding>,
    checked: Option<Finding>,
}

fn shortage(engine: &Engine, now: Time) -> Option<Finding> {
    let findings = engine.evaluate(now, Depth::Explained, |_, evaluation| evaluation.findings);
    findings.into_iter().find(|finding| finding.check == CheckId::ReplicasShort)
}

fn replay(name: &str) -> Vec<Look> {
    let (config, start) = (Arc::new(Config::default()), Time::from_unix(1_800_000_000));
    let (decoder, engine) = (Decoder::new(config.clone()), Engine::for_serving(config.clone()));
    let mut player = Player::new(&decoder, &engine, start);
    player.serve_builtins();
    let node = |name| json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": name } });
    player.play(&Changes { put: ["node1", "node2"].map(node).into(), ..Changes::default() }, Origin::List).unwrap();

    let (mut recording, mut now, mut looks) = (Recording::named(name).unwrap(), start, Vec::new());
    while now < start.plus(RECORDED) {
        now = recording.play_next(now.plus(SCRAPES), &mut player).unwrap().unwrap_or(now.plus(SCRAPES));
        let once = Engine::for_one_shot(config.clone());
        let mut lister = Player::new(&decoder, &once, start);
        lister.serve_builtins();
        let at = Some(format!("now+{}s", now.since(start).as_secs()));
        lister
            .play(&Changes { at, put: player.objects().cloned().collect(), ..Changes::default() }, Origin::List)
            .unwrap();
        looks.push(Look { age: now.since(start), served: shortage(&engine, now), checked: shortage(&once, now) });
    }
    looks
}

/// Each one's name, its reason, and the words that must be said. Those that lack a node or a claim are explained by
/// objects that a recording does not hold.
fn staged() -> Vec<(String, Reason, String)> {
    let list: Value = script::parse(include_str!("../../tests/nodes/failures.yaml")).unwrap();
    let expected = |item: &Value| {
        let text = |pointer: &str| Some(item.pointer(pointer)?.as_str()?.to_owned());
        let reason = text("/metadata/annotations/expect~1reason")?;
        let (reason, _) = crate::causes::REASONS.iter().find(|(known, _)| known.to_string() == reason)?;
        let name = text("/metadata/name").filter(|name| !name.starts_with("needs-") && !name.contains("claim"))?;
        Some((name, *reason, text("/metadata/annotations/expect~1says")?))
    };
    list["items"].as_array().unwrap().iter().filter_map(expected).collect()
}

fn flaw(name: &str, reason: Reason, says: &str) -> Option<String> {
    let looks = replay(name);
    let settled = looks.iter().filter(|look| look.age >= ESTABLISHED).collect_vec();
    let Some(first) = &settled[0].served else { return Some(format!("{name}: no finding")) };
    settled.iter().find_map(|Look { age, served, checked }| {
        [("serve", served), ("check", checked)].into_iter().find_map(|(command, finding)| {
            let fault = |what: String| Some(format!("{name}, {command} at {age:?}: {what}"));
            let Some(finding) = finding else { return fault("no finding".into()) };
            let message = finding.advice.message();
            if finding.reason != reason || !says.lines().all(|words| message.contains(words)) {
                return fault(format!("{}: {message}", finding.reason));
            }
            let [seen, wanted] = [finding, first].map(|finding| (finding.severity, finding.since));
            let drift = seen.1.zip(wanted.1).map(|(a, b)| a.unix().abs_diff(b.unix()));
            (seen.0 != wanted.0 || drift.is_none_or(|drift| drift > 10))
                .then(|| fault(format!("{seen:?}, not {wanted:?}")))?
        })
    })
}

#[test]
fn each_is_one_unbroken_problem_on_which_serve_and_check_agree() {
    let staged = staged();
    let flaws = staged.iter().filter_map(|(name, reason, says)| flaw(name, *reason, says)).join("\n");
    assert!(staged.len() >= 30 && flaws.is_empty(), "{flaws}");
}

#[test]
fn a_first_deploy_that_crashes_is_never_an_outage() {
    for name in
        ["exits-at-once", "exits-slowly", "exits-in-a-set", "memory-at-once", "liveness-obeyed", "sidecar-exits"]
    {
        for Look { age, served, checked } in replay(name) {
            let severities = served.iter().chain(&checked).map(|finding| finding.severity.to_string()).collect_vec();
            assert!(severities.iter().all(|severity| severity == "warning"), "{name} at {age:?}: {severities:?}");
        }
    }
}
