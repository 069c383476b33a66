//! The log, on stderr. It has only kubegap's own lines: kube's may quote an object, and repeat with every retry.

use std::io::{self, IsTerminal};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, Registry, fmt};

#[derive(clap::Args)]
#[command(next_help_heading = "Log")]
pub struct Log {
    /// How much to log. At info, a line for each change of state; at debug, for each failed request too
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: Verbosity,
    /// The form of each line
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Verbosity {
    Error,
    Warn,
    Info,
    Debug,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Log {
    pub fn start(&self) {
        let level = match self.log_level {
            Verbosity::Error => Level::ERROR,
            Verbosity::Warn => Level::WARN,
            Verbosity::Info => Level::INFO,
            Verbosity::Debug => Level::DEBUG,
        };
        match self.log_format {
            Format::Text => install(lines(), level),
            Format::Json => install(lines().json().flatten_event(true), level),
        }
    }
}

/// For a command that looks once.
pub fn warnings_only() {
    install(lines().without_time(), Level::WARN);
}

fn lines() -> fmt::Layer<Registry, fmt::format::DefaultFields, fmt::format::Format, fn() -> io::Stderr> {
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    // Reporting a failed write to stderr would panic, on that same closed stderr.
    fmt::layer().with_target(false).with_ansi(has_colour).log_internal_errors(false).with_writer(io::stderr as _)
}

fn install(lines: impl Layer<Registry> + Send + Sync, level: Level) {
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    tracing_subscriber::registry().with(lines).with(ours).try_init().ok();
}
