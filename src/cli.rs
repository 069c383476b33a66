//! The command line: parsing, wiring and exit status. Results go to stdout, and all else to stderr.

mod can_drain;
mod check;
mod completions;
mod explain;
mod flag_order;
mod generate;
mod log;
mod plan_drain;
mod selector;
mod serve;
mod source;
mod why;

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use terminal_size::{Width, terminal_size_of};

use crate::config::Config;
use crate::model::printable;
use crate::report::page::Watched;

const EXAMPLES: &str = "\
Examples:
  kubegap check --demo                   See what it finds, with no cluster
  kubegap check                          Check the cluster of your kubeconfig, once
  helm template . | kubegap check -f -   Check a chart before it ships
  kubegap can-drain worker-3             Would a drain of this node finish?
  kubegap plan-drain -l pool=batch       In which order can this pool be upgraded?
  kubegap why ns/old-team                What is holding this deletion up?
  kubegap serve                          Serve /metrics for Prometheus

Exit status:
  0  nothing to act on
  1  findings at or above --fail-on, or a drain that would block
  2  bad usage or input, or a required kind could not be read";

/// Finds the gaps between what Kubernetes was asked for and what it does, each with its cause. It only reads.
#[derive(Parser)]
#[command(name = "kubegap", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    /// The configuration file
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Watch, and serve metrics and a status page
    Serve(serve::Args),
    /// Look once, and print the problems
    Check(check::CheckArgs),
    /// Say whether nodes can be drained, and what would block
    CanDrain(can_drain::Args),
    /// Put nodes into batches that are each safe to drain at once
    PlanDrain(plan_drain::Args),
    /// Trace an object to the root of its trouble
    Why(why::Args),
    /// Print a check's runbook, or list the checks
    Explain(explain::Args),
    /// Write alert rules, dashboards, RBAC or the configuration's schema
    Generate(generate::Args),
    /// Print a shell's completion script
    Completions(completions::CompletionsArgs),
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    /// Findings at or above `--fail-on`, or a drain that would block.
    Found = 1,
    /// It found nothing, but could not see all that it needs.
    Blind = 2,
}

/// Runs the `kubegap` command with this process's arguments.
pub fn run() -> ExitCode {
    match Cli::parse_from(flag_order::subcommand_first(env::args_os().collect(), &Cli::command())).run() {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            // A closed stderr leaves nobody to tell.
            let _ = writeln!(io::stderr(), "kubegap: {}", printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

impl Cli {
    fn run(self) -> anyhow::Result<Exit> {
        let config = self.config.as_deref().map(Config::load).transpose()?.unwrap_or_default();
        match self.command {
            Command::Serve(args) => args.run(config, self.config),
            Command::Check(args) => args.run(config),
            Command::CanDrain(args) => args.run(config),
            Command::PlanDrain(args) => args.run(config),
            Command::Why(args) => args.run(config),
            Command::Explain(args) => args.run(config),
            Command::Generate(args) => args.run(config),
            Command::Completions(args) => args.run(Self::command()),
        }
    }
}

/// What the status page says that it shows.
fn watched(source: &source::Source, cluster_name: Option<String>) -> Watched {
    let name = cluster_name.filter(|name| !name.is_empty()).unwrap_or_else(|| source.name());
    match (source.is_demo(), source.is_cluster()) {
        (true, _) => Watched::Demo,
        (_, true) => Watched::Cluster { name, context: source.named_context().map(Into::into) },
        _ => Watched::Files(name),
    }
}

/// Writes a result, without its colours where they are not wanted.
fn print(text: &str) -> anyhow::Result<()> {
    print_with(|out| out.write_all(text.as_bytes()))
}

/// A reader that stops early, as `head` does, is no error.
fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut stdout = io::BufWriter::with_capacity(64 << 10, anstream::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::anyhow!("cannot write the result: {error}"))
        }
        _ => Ok(()),
    }
}

/// The terminal's width. `None` for a pipe or a file.
fn columns() -> Option<usize> {
    terminal_size_of(io::stdout()).map(|(Width(columns), _)| columns.into())
}
