//! A small made-up cluster with seven problems among healthy workloads. It holds only Kubernetes objects and changes:
//! every finding comes from the same decode, state and checks as in a real cluster.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use tokio::time::timeout;

use super::following::Following;
use super::script::{self, Changes, Player};
use crate::kinds::Decoder;
use crate::model::Time;
use crate::update::{Origin, Sink};

const FILES: &[&str] = &[
    include_str!("demo/cluster.yaml"),
    include_str!("demo/replicas.yaml"),
    include_str!("demo/pdb.yaml"),
    include_str!("demo/hpa.yaml"),
    include_str!("demo/deletion.yaml"),
    include_str!("demo/webhook.yaml"),
    include_str!("demo/reconcile.yaml"),
];

/// An override is a finding for an hour, so the demo starts again before its one is that old.
const RESTART_AFTER: Duration = Duration::from_mins(45);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DemoFile {
    objects: Vec<Value>,
    #[serde(default)]
    changes: Vec<Changes>,
}

pub fn read(decoder: &Decoder, sink: &dyn Sink, now: Time) -> anyhow::Result<()> {
    play(decoder, sink, now).map(drop)
}

/// Returns once the demo has been played, and keeps it fresh from a thread of its own.
pub fn follow(decoder: Decoder, sink: Arc<dyn Sink>) -> anyhow::Result<Following> {
    let timer = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (played, first_play) = mpsc::channel();
    let following = Following::spawn("demo", move |mut stop| {
        loop {
            match play(&decoder, &*sink, Time::now()) {
                Ok(player) => {
                    played.send(()).ok();
                    if timer.block_on(async { timeout(RESTART_AFTER, &mut stop).await }).is_ok() {
                        return;
                    }
                    player.end();
                }
                Err(error) => return tracing::error!("the demo is broken: {error:#}"),
            }
        }
    });
    first_play.recv().ok();
    following
}

fn play<'a>(decoder: &'a Decoder, sink: &'a dyn Sink, now: Time) -> anyhow::Result<Player<'a>> {
    let mut player = Player::new(decoder, sink, now);
    player.serve_builtins();
    for file in FILES {
        let DemoFile { objects, changes } = script::parse(file)?;
        player.play(&Changes { at: Some("now-1d".into()), put: objects, ..Changes::default() }, Origin::List)?;
        changes.iter().try_for_each(|changes| player.play(changes, Origin::Watch))?;
    }
    Ok(player)
}
