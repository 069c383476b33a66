//! Runs the YAML files under `tests/cases` through decode, state, checks and metrics. `docs/architecture.md` has the form.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;
use strum::VariantArray;

use super::recording::Recording;
use crate::checks::{self, Depth};
use crate::config::Config;
use crate::drain;
use crate::engine::Engine;
use crate::finding::Finding;
use crate::kinds::{Body, Builtin, Decoder, Object};
use crate::metrics;
use crate::model::{Coverage, ObjectRef, Text, Time};
use crate::problems::{self, Evaluation};
use crate::source::script::{self, Changes, Player};
use crate::state::State;
use crate::update::{Origin, Sink, Update};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// A place for anchors.
    #[serde(default, rename = "templates")]
    _templates: Value,
    #[serde(default)]
    config: serde_yaml::Value,
    /// The objects are files that are only part of a cluster.
    #[serde(default)]
    partial: bool,
    /// Each step is a scrape of `serve`, which remembers what it saw before.
    #[serde(default)]
    serving: bool,
    #[serde(default)]
    objects: Vec<Value>,
    /// Files in `tests/recorded`. Each step first plays what they hold up to its time.
    #[serde(default)]
    recorded: Vec<String>,
    /// Their Events are left out.
    #[serde(default, rename = "withoutEvents")]
    without_events: bool,
    steps: Vec<Step>,
}

/// Changes, on top of those of the steps before, and what must hold after them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Step {
    name: String,
    at: Option<String>,
    put: Vec<Value>,
    patch: Vec<Value>,
    delete: Vec<Value>,
    /// Objects that are delivered again, in a form that cannot be decoded.
    corrupt: Vec<Value>,
    /// The changes are found by a relist, and not delivered by a watch.
    relist: bool,
    /// A new state for each of these kinds.
    coverage: BTreeMap<String, String>,
    /// All of them, as [`describe`] writes them. A step without this key only makes its changes.
    findings: Option<Vec<String>>,
    /// All of them, as `CHECK/REASON ROOT SEVERITY xOBJECTS`.
    problems: Option<Vec<String>>,
    /// The date of the finding whose description holds the key.
    since: BTreeMap<String, Option<String>>,
    /// The objects of that finding's chain.
    chains: BTreeMap<String, Vec<String>>,
    /// Text in the first step of the first problem.
    #[serde(rename = "leadsWith")]
    leads_with: Option<String>,
    /// Text in some finding's message, fix or detail.
    says: Vec<String>,
    #[serde(rename = "neverSays")]
    never_says: Vec<String>,
    /// All of the warnings about settings that have no effect.
    warnings: Option<Vec<String>>,
    /// What `can-drain` says of each budget that holds a node, as `NODE NAMESPACE/NAME OUTLOOK`.
    drains: Option<Vec<String>>,
    /// The value of the one series that has the name and all the words, or null for no such series.
    metrics: BTreeMap<String, Option<f64>>,
}

/// `CHECK/REASON KIND NAMESPACE/NAME[COMPONENT]`, then the severity unless it is warning, then `recent`.
fn describe(finding: &Finding) -> String {
    let severity = format!(" {}", finding.severity).replace(" warning", "");
    let recent = if finding.recent { " recent" } else { "" };
    format!("{}/{} {}{severity}{recent}", finding.check, finding.reason, part(&finding.object, &finding.component))
}

fn part(object: &ObjectRef, component: &str) -> String {
    if component.is_empty() { object.to_string() } else { format!("{object}[{component}]") }
}

fn outlooks(state: &State, now: Time) -> Vec<String> {
    let forecasts = drain::forecasts(&checks::Context::new(state, now), &state.all(Builtin::Node.kind()).collect_vec());
    let held = forecasts.iter().flat_map(|forecast| forecast.holds.iter().map(|held| (forecast.node, held)));
    held.filter_map(|(node, held)| {
        let (budget, outlook) = (held.budget?, format!("{:?}", held.outlook).to_lowercase());
        Some(format!("{} {}/{} {outlook}", node.name, budget.namespace, budget.name))
    })
    .collect()
}

fn run(path: &Path) -> anyhow::Result<()> {
    let case: Case = script::parse(&fs::read_to_string(path)?)?;
    ensure!(case.steps.iter().any(|step| step.findings.is_some()), "no step says which findings it expects");
    let config = Arc::new(Config::parse(&serde_yaml::to_string(&case.config)?)?);
    let engine = if case.serving { Engine::for_serving } else { Engine::for_one_shot };
    let (decoder, engine) = (Decoder::new(config.clone()), Arc::new(engine(config)));
    let start = Time::from_unix(1_800_000_000);
    let mut player = Player::new(&decoder, &*engine, start);
    if case.partial {
        engine.apply(Update::Partial, start);
    } else {
        player.serve_builtins();
    }
    player.play(&Changes { at: Some("now-1d".into()), put: case.objects, ..Changes::default() }, Origin::List)?;
    let mut recordings: Vec<_> = case.recorded.iter().map(|name| Recording::named(name)).try_collect()?;
    recordings.iter_mut().filter(|_| case.without_events).for_each(Recording::drop_events);
    case.steps.iter().try_for_each(|step| {
        let now = player.time(step.at.as_deref().unwrap_or("now"))?;
        recordings.iter_mut().try_for_each(|recording| recording.play_until(now, &mut player))?;
        step.run(&mut player, &engine).with_context(|| format!("step {:?}", step.name))
    })
}

impl Step {
    fn run(&self, player: &mut Player<'_>, engine: &Arc<Engine>) -> anyhow::Result<()> {
        let now = player.time(self.at.as_deref().unwrap_or("now"))?;
        let (put, patch, delete) = (self.put.clone(), self.patch.clone(), self.delete.clone());
        player.play(
            &Changes { at: self.at.clone(), put, patch, delete },
            if self.relist { Origin::List } else { Origin::Watch },
        )?;
        for object in &self.corrupt {
            let reference = script::reference(object)?;
            let row = engine.read(|state| state.get(&reference).cloned()).context("no such object")?;
            engine.apply(Update::Put(Object { body: Body::Unreadable, extra: None, ..row }, Origin::Watch), now);
        }
        for (name, coverage) in &self.coverage {
            let kind =
                engine.read(|state| state.tables().map(|t| t.resource.kind.clone()).find(|kind| kind.name() == name));
            let coverage =
                *Coverage::VARIANTS.iter().find(|state| state.to_string() == *coverage).context("no such state")?;
            let kind = kind.context("no such kind")?;
            engine.apply(Update::Coverage { kind, scope: Text::EMPTY, coverage, cause: Text::EMPTY }, now);
        }
        let evaluation = engine.evaluate(now, Depth::Explained, |_, evaluation| evaluation);
        let warnings = engine.read(|state| problems::warnings(&checks::Context::new(state, now), &evaluation));
        same("warnings", self.warnings.as_deref(), warnings.into_iter())?;
        if self.drains.is_some() {
            same("drains", self.drains.as_deref(), engine.read(|state| outlooks(state, now)).into_iter())?;
        }
        let shown = evaluation
            .findings
            .iter()
            .map(|f| format!("{}\n  {}\n  {}", describe(f), f.advice.message(), f.advice.fix()));
        let failures = engine.read(|state| state.objects().filter_map(|o| o.facts().failure.clone()).collect_vec());
        let shown = format!("found:\n{}\nprofile failures: {failures:?}", shown.format("\n"));
        self.check_findings(&evaluation, player).map_err(|error| anyhow::anyhow!("{error}\n{shown}"))?;
        let mut scrape = String::new();
        metrics::render(engine, now, &mut scrape)?;
        self.check_metrics(&scrape)
    }

    fn check_findings(&self, evaluation: &Evaluation, player: &Player<'_>) -> anyhow::Result<()> {
        let findings = &evaluation.findings;
        same("findings", self.findings.as_deref(), findings.iter().map(describe))?;
        let problems = evaluation.problems.iter().map(|problem| {
            let root = part(&problem.root.object, &problem.root.component);
            format!(
                "{}/{} {root} {} x{}",
                problem.check,
                evaluation.lead(problem).reason,
                problem.severity,
                problem.objects
            )
        });
        same("problems", self.problems.as_deref(), problems)?;
        for (key, expected) in &self.since {
            let expected = expected.as_deref().map(|time| player.time(time)).transpose()?;
            let dates = findings.iter().filter(|f| describe(f).contains(key)).map(|f| f.since).unique().collect_vec();
            ensure!(dates == [expected], "{key} should date from {expected:?}, not {dates:?}");
        }
        for (key, expected) in &self.chains {
            let chain = findings.iter().find(|f| describe(f).contains(key)).into_iter().flat_map(|f| &f.chain);
            let chain = chain.map(|link| link.object.to_string()).collect_vec();
            ensure!(chain == *expected, "the chain of {key} should be {expected:?}, not {chain:?}");
        }
        if let Some(text) = &self.leads_with {
            let first = evaluation.problems.first().and_then(|problem| evaluation.lead(problem).advice.steps.first());
            ensure!(format!("{first:?}").contains(text), "the first step should have {text:?}, and is {first:?}");
        }
        let has_its_ends = |f: &Finding| {
            f.chain.iter().any(|link| link.object == f.object)
                && f.chain.last().is_some_and(|link| link.object == f.root.object)
        };
        ensure!(findings.iter().all(has_its_ends), "a chain does not lead from its finding to its root");
        ensure!(
            findings
                .iter()
                .all(|f| !f.advice.headline.is_empty() && f.advice.steps.iter().any(|step| step.command.is_some())),
            "a headline or a command is missing"
        );
        ensure!(
            findings.iter().all(|f| !f.advice.message().is_empty() && !f.advice.fix().is_empty()),
            "advice is missing"
        );
        let said =
            findings.iter().map(|f| format!("{} {} {}", f.advice.message(), f.advice.fix(), f.detail)).join("\n");
        for text in &self.says {
            ensure!(said.contains(text), "nothing says {text:?}");
        }
        for text in &self.never_says {
            ensure!(!said.contains(text), "something says {text:?}");
        }
        Ok(())
    }

    fn check_metrics(&self, scrape: &str) -> anyhow::Result<()> {
        let series =
            scrape.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.rsplit_once(' ')).collect_vec();
        ensure!(series.iter().map(|(labelled, _)| labelled).all_unique(), "a series is repeated:\n{scrape}");
        for (query, expected) in &self.metrics {
            let (name, words) = query.split_once(' ').unwrap_or((query, ""));
            let named = series.iter().filter(|(labelled, _)| labelled.split('{').next() == Some(name)).collect_vec();
            let has = |labelled: &str, word: &str| {
                let (label, value) = word.split_once('=').unwrap_or(("name", word));
                ['{', ','].iter().any(|before| labelled.contains(&format!("{before}{label}=\"{value}\"")))
            };
            let matching =
                named.iter().filter(|(labelled, _)| words.split_whitespace().all(|word| has(labelled, word)));
            let values: Vec<f64> = matching.map(|(_, value)| value.parse()).try_collect()?;
            ensure!(values == expected.as_slice(), "{query} should be {expected:?}, not {values:?}, among {named:#?}");
        }
        Ok(())
    }
}

fn same(what: &str, expected: Option<&[String]>, actual: impl Iterator<Item = String>) -> anyhow::Result<()> {
    let Some(expected) = expected else { return Ok(()) };
    let (expected, actual) = (expected.iter().cloned().sorted().collect_vec(), actual.sorted().collect_vec());
    ensure!(expected == actual, "{what} should be {expected:#?}, not {actual:#?}");
    Ok(())
}

/// `KUBEGAP_CASES` narrows them to the paths that hold some text.
#[test]
fn every_case_holds() {
    let wanted = std::env::var("KUBEGAP_CASES").unwrap_or_default();
    let all = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).sort_by_file_name();
    let paths = all.into_iter().map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| path.is_file() && path.to_string_lossy().contains(&wanted)).collect_vec();
    assert!(!files.is_empty());
    let failures =
        files.iter().filter_map(|path| Some(format!("{}: {:#}", path.display(), run(path).err()?))).join("\n\n");
    assert!(failures.is_empty(), "{failures}");
}
