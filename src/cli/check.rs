//! `kubegap check`: reads a source once, and prints its problems.

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use parking_lot::Mutex;
use strum::VariantArray;

use super::source::Source;
use super::{Exit, columns, print, print_with, selector};
use crate::checks::{self, Context, Depth, OnFiles};
use crate::config::Config;
use crate::finding::Finding;
use crate::model::{CheckId, Selector, Severity, Time};
use crate::problems::Evaluation;
use crate::report::table::{self, Detail};
use crate::report::{self, Report, json, mutes, sarif};

const EXAMPLES: &str = "\
Examples:
  kubegap check                                   The cluster of your kubeconfig
  kubegap check -n shop                           One namespace, with only that namespace's rights
  kubegap check -n shop -n bank -l app=web        Two namespaces, and only what has this label
  kubegap check --all-contexts                    Every cluster of your kubeconfig, at once
  helm template . | kubegap check -f -            A chart, before it ships
  kubegap check -f deploy/ -o sarif               Manifests, for code review
  kubegap check -f dump.json --complete --now 2027-06-30T09:00:00Z
                                                  A whole cluster, as it was then
  kubegap check -o mutes > backlog.yaml           Mute today's backlog for 30 days

Exit status:
  0  nothing at or above --fail-on
  1  findings at or above --fail-on, other than recent ones
  2  bad usage or input, or no such finding but a cluster or a required kind could not be read or no check could run";

/// Each cluster that is being read takes its memory and its connections.
const MOST_AT_ONCE: usize = 8;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct CheckArgs {
    /// Only this namespace. Repeatable. Objects in files that name none are put in the first
    #[arg(short, long = "namespace", value_name = "NAMESPACE", value_delimiter = ',', value_parser = NonEmptyStringValueParser::new())]
    namespaces: Vec<String>,
    /// Every namespace, which is the default. As with kubectl, it outranks -n
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Only findings whose object, or an object on the way to their root, has these labels
    #[arg(short = 'l', long, value_parser = selector::parse)]
    selector: Option<Selector>,
    /// The form of the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: CheckFormat,
    /// Run only these checks, which `kubegap explain` lists
    #[arg(long, value_name = "CHECK,...", value_delimiter = ',', value_parser = one_of::<CheckId>(), hide_possible_values = true)]
    only: Vec<CheckId>,
    /// The least severity that gives exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "warning", value_parser = one_of::<Severity>())]
    fail_on: Severity,
    /// Judge ages at this time, such as when a dump was taken: 2027-06-30T09:00:00Z
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    /// How long the mutes of `-o mutes` last
    #[arg(long, value_name = "DURATION", default_value = "30d", value_parser = humantime::parse_duration)]
    mute_for: Duration,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CheckFormat {
    Table,
    Wide,
    Json,
    Yaml,
    Sarif,
    Mutes,
}

/// Gives clap the names, so that it suggests the nearest and shells complete them.
fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Into<&'static str> + std::str::FromStr<Err = strum::ParseError> + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&variant| variant.into())).try_map(|name| name.parse::<T>())
}

impl CheckArgs {
    pub(super) fn run(self, config: Config) -> anyhow::Result<Exit> {
        let (config, sources) = (self.narrowed(config), self.source.each()?);
        let reports = match &sources[..] {
            [only] => vec![self.report(only, &config, true)?],
            fleet => {
                ensure!(!matches!(self.output, CheckFormat::Mutes), "mutes are for one cluster; name one --context");
                self.fleet(fleet, &config)
            }
        };
        match self.output {
            CheckFormat::Table => print(&table::render(&reports, columns(), Detail::Usual)),
            CheckFormat::Wide => print(&table::render(&reports, columns(), Detail::Wide)),
            CheckFormat::Json => print_with(|out| json::write(&json::document(&reports), out)),
            CheckFormat::Yaml => print_with(|out| json::write_yaml(&json::document(&reports), out)),
            CheckFormat::Sarif => print_with(|out| json::write(&sarif::document(&reports), out)),
            CheckFormat::Mutes => print(&mutes::render(&reports[0], reports[0].now.plus(self.mute_for))),
        }?;
        Ok(if reports.iter().any(|report| report.fails(self.fail_on)) {
            Exit::Found
        } else if reports.iter().any(|report| report.is_blind() || report.evaluated.is_empty()) {
            Exit::Blind
        } else {
            Exit::Clean
        })
    }

    /// A cluster that is down costs only its own report, and holds up only its own thread.
    fn fleet(&self, sources: &[Source], config: &Config) -> Vec<Report> {
        let (waiting, reports) = (Mutex::new(sources.iter().enumerate()), Mutex::new(BTreeMap::new()));
        let next = || waiting.lock().next();
        let work = || {
            while let Some((index, source)) = next() {
                let report = self.report(source, config, false);
                let report = report.unwrap_or_else(|error| Report::failed(format!("{error:#}"), self.now()));
                reports.lock().insert(index, Report { context: source.named_context().map(Into::into), ..report });
            }
        };
        thread::scope(|scope| (0..MOST_AT_ONCE.min(sources.len())).for_each(|_| drop(scope.spawn(work))));
        reports.into_inner().into_values().collect()
    }

    fn report(&self, source: &Source, config: &Config, is_last: bool) -> anyhow::Result<Report> {
        let engine = source.read(config.clone(), self.namespaces.first().map(String::as_str), self.now())?;
        if let Some(absent) = engine.read(|state| state.absent_namespaces().next().cloned()) {
            bail!("namespace {absent:?} does not exist");
        }
        let mut report = engine.evaluate(self.now(), Depth::Explained, |context, all| self.asked_for(context, all));
        if !source.replays_changes() {
            for check in checks::all().filter(|check| check.on_files == OnFiles::Changes) {
                report.withdraw(check.id, "only the watch of kubegap serve sees an override");
            }
        }
        if is_last {
            // The process ends next, which frees the rows far sooner than dropping them one by one.
            std::mem::forget(engine);
        }
        Ok(Report { context: source.named_context().map(Into::into), ..report })
    }

    fn asked_for(&self, context: &Context<'_>, evaluation: Evaluation) -> Report {
        let mut report = Report::new(context, evaluation);
        if !self.namespaces().is_empty() {
            report.retain(|finding| self.namespaces().iter().any(|namespace| report::concerns(finding, namespace)));
        }
        if let Some(selector) = &self.selector {
            report.retain(|finding: &Finding| {
                let chain = finding.chain.iter().map(|link| &link.object);
                let objects = [&finding.object, &finding.root.object].into_iter().chain(chain);
                objects.filter_map(|object| context.state.get(object)).any(|object| selector.matches(&object.labels))
            });
            if !context.state.objects().any(|object| selector.matches(&object.labels)) {
                for check in report.evaluated.clone() {
                    report.withdraw(check, &format!("no object has the labels {selector}"));
                }
            }
        }
        report
    }

    fn namespaces(&self) -> &[String] {
        if self.all_namespaces { &[] } else { &self.namespaces }
    }

    fn now(&self) -> Time {
        self.now.unwrap_or_else(Time::now)
    }

    /// What is asked for by a flag is checked, also where the configuration leaves it out.
    fn narrowed(&self, mut config: Config) -> Config {
        if !self.namespaces().is_empty() {
            config.namespaces = self.namespaces().iter().unique().cloned().collect();
            config.exclude_namespaces.clear();
        }
        // Rows keep only the labels that the configuration copies.
        let keys = self.selector.iter().flat_map(|selector| &selector.0).map(|requirement| requirement.key.to_string());
        config.labels = config.labels.into_iter().chain(keys).unique().collect();
        if !self.only.is_empty() {
            for check in CheckId::VARIANTS {
                config.checks.entry(*check).or_default().enabled = Some(self.only.contains(check));
            }
        }
        config
    }
}
