//! What real kubelets and controllers wrote about one workload. `tests/tools/record_pods.py` saves it.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use anyhow::Context;
use itertools::Itertools;

use crate::model::Time;
use crate::source::script::{Changes, Player};
use crate::update::Origin;

pub struct Recording(VecDeque<Changes>);

impl Recording {
    pub fn named(name: &str) -> anyhow::Result<Self> {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/recorded/{name}.jsonl"));
        let lines = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        Ok(Self(lines.lines().map(serde_json::from_str).try_collect()?))
    }

    pub fn drop_events(&mut self) {
        self.0.retain(|changes| changes.put.iter().chain(&changes.patch).all(|object| object["kind"] != "Event"));
    }

    /// Delivers the next change, unless it is later than `until`. Gives its time.
    pub fn play_next(&mut self, until: Time, player: &mut Player<'_>) -> anyhow::Result<Option<Time>> {
        let Some(next) = self.0.front() else { return Ok(None) };
        let at = player.time(next.at.as_deref().unwrap_or("now"))?;
        if at > until {
            return Ok(None);
        }
        player.play(next, Origin::Watch)?;
        self.0.pop_front();
        Ok(Some(at))
    }

    pub fn play_until(&mut self, until: Time, player: &mut Player<'_>) -> anyhow::Result<()> {
        while self.play_next(until, player)?.is_some() {}
        Ok(())
    }
}
