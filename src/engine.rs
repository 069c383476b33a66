//! Sources write to the state, and outputs evaluate snapshots of it. The lock is held only to take one, or for an update.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::checks::{Context, Depth};
use crate::config::Config;
use crate::model::Time;
use crate::problems::{Evaluation, Evaluator, FirstSeen};
use crate::state::State;
use crate::update::{Sink, Update};

pub struct Engine {
    state: Mutex<State>,
    first_seen: Option<Mutex<FirstSeen>>,
}

impl Engine {
    /// For a command that reads once. A finding that no timestamp dates has no date.
    pub fn for_one_shot(config: Arc<Config>) -> Self {
        Self { state: Mutex::new(State::new(config)), first_seen: None }
    }

    /// For `serve`. Such a finding dates from the first evaluation that saw it.
    pub fn for_serving(config: Arc<Config>) -> Self {
        Self { first_seen: Some(Mutex::default()), ..Self::for_one_shot(config) }
    }

    /// Updates go on while `read` runs, and it does not see them.
    pub fn read<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        let snapshot = self.state.lock().clone();
        read(&snapshot)
    }

    /// Runs the checks on a snapshot.
    pub fn evaluate<T>(&self, now: Time, depth: Depth, output: impl FnOnce(&Context<'_>, Evaluation) -> T) -> T {
        self.evaluate_in_steps(now, depth, |evaluator| {
            let (context, evaluation) = evaluator.finish();
            output(&context, evaluation)
        })
    }

    /// The same, for an output that reads each family's joins before they are freed.
    pub fn evaluate_in_steps<T>(&self, now: Time, depth: Depth, output: impl FnOnce(Evaluator<'_>) -> T) -> T {
        self.read(|state| output(Evaluator::new(Context::new(state, now), depth, self.first_seen.as_ref())))
    }
}

impl Sink for Engine {
    fn apply(&self, update: Update, at: Time) {
        self.state.lock().apply(update, at);
    }
}
