//! `kubegap check`: reads a source once, and prints its problems.

use std::io;
use std::time::Duration;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use strum::VariantArray;
use terminal_size::{Width, terminal_size_of};

use super::source::Source;
use super::{Exit, print};
use crate::checks::Depth;
use crate::config::Config;
use crate::model::{CheckId, Severity, Time};
use crate::report::{self, Report, json, mutes, sarif, table};

const EXAMPLES: &str = "\
Examples:
  kubegap check                                   The cluster of your kubeconfig
  kubegap check -n shop                           One namespace, with only that namespace's rights
  helm template . | kubegap check -f -            A chart, before it ships
  kubegap check -f deploy/ -o sarif               Manifests, for code review
  kubegap check -f dump.json --complete --now 2027-06-30T09:00:00Z
                                                  A whole cluster, as it was then
  kubegap check -o mutes > kubegap.yaml           Mute today's backlog for 30 days

Exit status:
  0  nothing at or above --fail-on
  1  findings at or above --fail-on, other than recent ones
  2  bad usage or input, or no such finding but a required kind could not be read or no check could run";

/// Longer lines are hard to read, however wide the terminal.
const MOST_COLUMNS: u16 = 120;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only this namespace. Objects in files that name none are put in it
    #[arg(short, long, value_parser = NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// The form of the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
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
enum Format {
    Table,
    Json,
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

/// `None` for a pipe or a file.
pub fn columns() -> Option<usize> {
    terminal_size_of(io::stdout()).map(|(Width(columns), _)| columns.min(MOST_COLUMNS).into())
}

impl Args {
    pub(super) fn run(self, config: Config) -> anyhow::Result<Exit> {
        let now = || self.now.unwrap_or_else(Time::now);
        let engine = self.source.read(self.narrowed(config), self.namespace.as_deref(), now())?;
        if let Some(absent) = engine.read(|state| state.absent_namespaces().next().cloned()) {
            anyhow::bail!("namespace {absent:?} does not exist");
        }
        let mut report = engine.evaluate(now(), Depth::Explained, Report::new);
        if !self.source.replays_changes() {
            for check in crate::checks::all().filter(|check| check.on_files == crate::checks::OnFiles::Changes) {
                report.withdraw(check.id, "only the watch of kubegap serve sees an override");
            }
        }
        if let Some(namespace) = &self.namespace {
            report.retain(|finding| report::concerns(finding, namespace));
        }
        print(&match self.output {
            Format::Table => table::render(&report, columns()),
            Format::Json => json::render(&report)?,
            Format::Sarif => sarif::render(&report)?,
            Format::Mutes => mutes::render(&report, report.now.plus(self.mute_for)),
        })?;
        // The process ends next, which frees the rows far sooner than dropping them one by one.
        std::mem::forget(engine);
        Ok(match (report.fails(self.fail_on), report.is_blind() || report.evaluated.is_empty()) {
            (true, _) => Exit::Found,
            (false, true) => Exit::Blind,
            (false, false) => Exit::Clean,
        })
    }

    /// What is asked for by a flag is checked, also where the configuration leaves it out.
    fn narrowed(&self, mut config: Config) -> Config {
        if let Some(namespace) = &self.namespace {
            config.namespaces = vec![namespace.clone()];
            config.exclude_namespaces.clear();
        }
        if !self.only.is_empty() {
            for check in CheckId::VARIANTS {
                config.checks.entry(*check).or_default().enabled = Some(self.only.contains(check));
            }
        }
        config
    }
}
