//! Replays what real kubelets wrote about the workloads in `tests/nodes`, and scrapes after every single change.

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
use crate::model::{CheckId, Reason, Severity, Time};
use crate::source::script::{self, Changes, Player};
use crate::update::Origin;

const RECORDED: Duration = Duration::from_mins(14);
/// By then the slowest has failed three times.
const ESTABLISHED: Duration = Duration::from_mins(4);
/// Between changes, the clock alone must not end a problem.
const SCRAPES: Duration = Duration::from_secs(60);
/// `check` decodes everything afresh, which is too slow to do after each change. This keeps step with no back-off.
const CHECKS: Duration = Duration::from_secs(67);

/// What a command finds at one moment.
struct Look {
    command: &'static str,
    age: Duration,
    finding: Option<Finding>,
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
    let mut last_check = start;
    while now < start.plus(RECORDED) {
        now = recording.play_next(now.plus(SCRAPES), &mut player).unwrap().unwrap_or(now.plus(SCRAPES));
        let age = now.since(start);
        looks.push(Look { command: "serve", age, finding: shortage(&engine, now) });
        if now.since(last_check) >= CHECKS {
            let once = Engine::for_one_shot(config.clone());
            let mut lister = Player::new(&decoder, &once, start);
            lister.serve_builtins();
            let (at, put) = (Some(format!("now+{}s", age.as_secs())), player.objects().cloned().collect());
            lister.play(&Changes { at, put, ..Changes::default() }, Origin::List).unwrap();
            looks.push(Look { command: "check", age, finding: shortage(&once, now) });
            last_check = now;
        }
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
    let date = |look: &Look| look.finding.as_ref()?.since.map(Time::unix);
    let first_date = looks.iter().find(|look| look.age >= ESTABLISHED).and_then(date);
    looks.iter().find_map(|look| {
        let flaw = match &look.finding {
            // Each is a first deploy, however long a pod of it was ready.
            Some(finding) if finding.severity == Severity::Critical => "an outage".to_owned(),
            _ if look.age < ESTABLISHED => return None,
            None => "no finding".to_owned(),
            Some(finding) if finding.reason != reason => format!("the reason {}", finding.reason),
            Some(finding) if !says.lines().all(|words| finding.advice.message().contains(words)) => {
                finding.advice.message()
            }
            Some(_) if date(look).zip(first_date).is_some_and(|(now, first)| now.abs_diff(first) <= 10) => return None,
            Some(finding) => format!("the new date {:?}", finding.since),
        };
        Some(format!("{name}, {} at {:?}: {flaw}", look.command, look.age))
    })
}

#[test]
fn each_is_one_unbroken_problem_on_which_serve_and_check_agree() {
    let staged = staged();
    let flaws = staged.iter().filter_map(|(name, reason, says)| flaw(name, *reason, says)).join("\n");
    assert!(staged.len() >= 30 && flaws.is_empty(), "{flaws}");
}
