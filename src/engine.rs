//! Sources write to the state, and outputs evaluate snapshots of it. The lock is held only to take one, or for an update.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::checks::{Context, Depth};
use crate::config::Config;
use crate::model::Time;
use crate::problems::{Evaluation, Evaluator, FirstSeen, Journal, Resolved};
use crate::state::State;
use crate::update::{Sink, Update};

pub struct Engine {
    state: Mutex<State>,
    /// What readers get instead, while a new source lists the cluster again.
    stand_in: Mutex<Option<State>>,
    first_seen: Option<Mutex<FirstSeen>>,
    journal: Mutex<Journal>,
    reload_error: Mutex<Option<String>>,
}

impl Engine {
    /// For a command that reads once. A finding that no timestamp dates has no date.
    pub fn for_one_shot(config: Arc<Config>) -> Self {
        let (stand_in, journal, reload_error) = Default::default();
        Self { state: Mutex::new(State::new(config)), stand_in, first_seen: None, journal, reload_error }
    }

    /// For `serve`. Such a finding dates from the first evaluation that saw it.
    pub fn for_serving(config: Arc<Config>) -> Self {
        Self { first_seen: Some(Mutex::default()), ..Self::for_one_shot(config) }
    }

    /// Updates go on while `read` runs, and it does not see them.
    pub fn read<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        let snapshot = {
            let stand_in = self.stand_in.lock();
            stand_in.clone().unwrap_or_else(|| self.state.lock().clone())
        };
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

/// What only `serve` needs.
impl Engine {
    /// Logs what has changed since the evaluation before, and returns how many warnings there are.
    pub fn record(&self, context: &Context<'_>, evaluation: &Evaluation) -> usize {
        let mut journal = self.journal.lock();
        journal.record(context, evaluation);
        journal.warning_count
    }

    /// Keeps the log going while nothing scrapes.
    pub fn record_if_unscraped(&self, now: Time) {
        if self.read(|state| state.is_ready() && self.journal.lock().is_behind(state.config().digest, now)) {
            self.evaluate(now, Depth::Counted, |context, evaluation| self.record(context, &evaluation));
        }
    }

    /// Newest first.
    pub fn resolved(&self) -> Vec<Resolved> {
        self.journal.lock().resolved(Time::now())
    }

    /// For a configuration that reads as the present one does.
    pub fn reconfigure(&self, config: Arc<Config>) {
        self.state.lock().reconfigure(config);
    }

    /// For one that needs a new source, once the old one has stopped. Readers see the state as it is now until `relist`
    /// returns, so that none meets a kind that is syncing. `relist` can ask whether every list is in.
    pub fn reread(&self, config: Arc<Config>, relist: impl FnOnce(&dyn Fn() -> bool)) {
        let before = self.state.lock().clone();
        *self.stand_in.lock() = Some(before);
        self.state.lock().begin_rereading(config);
        relist(&|| self.state.lock().has_settled());
        self.state.lock().end_rereading(Time::now());
        // Freeing the earlier rows takes a while, and readers need not wait for it.
        let _before = self.stand_in.lock().take();
    }

    pub fn note_reload(&self, error: Option<String>) {
        *self.reload_error.lock() = error;
    }

    /// Why the configuration file, as it is now, does not apply.
    pub fn reload_error(&self) -> Option<String> {
        self.reload_error.lock().clone()
    }
}

impl Sink for Engine {
    fn apply(&self, update: Update, at: Time) {
        self.state.lock().apply(update, at);
    }
}
