//! `kubegap generate`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::source::Source;
use super::{Exit, print};
use crate::config::Config;
use crate::generate::{self, dashboards, rbac, rules, runbooks};
use crate::kinds::{Builtin, Object};
use crate::model::{Resource, Time};
use crate::state::State;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Print the alert rules
    Rules {
        #[arg(long, value_enum, default_value = "prometheus")]
        format: rules::Format,
    },
    /// Write the Grafana dashboards
    Dashboards {
        /// The folder for them. It is created if need be, and its other files stay
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Print the role that kubegap needs, and its binding
    Rbac {
        #[command(flatten)]
        grant: rbac::Grant,
        /// Also grant the kind of every CRD in the cluster, or in the files
        #[arg(long)]
        discover: bool,
        #[command(flatten)]
        source: Box<Source>,
    },
    /// Print every alert's runbook, as one Markdown page
    Runbooks,
    /// Print the configuration's JSON Schema
    Schema,
}

impl Args {
    pub(super) fn run(self, config: Config) -> anyhow::Result<Exit> {
        match self.what {
            What::Rules { format } => print(&rules::render(&config, format)?)?,
            What::Dashboards { out } => write_dashboards(&config, &out)?,
            What::Rbac { grant, discover, source } => {
                let installed = if discover { installed_kinds(&source, &config)? } else { Vec::new() };
                print(&rbac::render(&config, &grant, &installed)?)?;
                rbac::warning(&installed).inspect(|warning| eprintln!("warning: {warning}"));
            }
            What::Runbooks => print(&runbooks::render(&config))?,
            What::Schema => print(&generate::json(&generate::schema())?)?,
        }
        Ok(Exit::Clean)
    }
}

/// Reads no custom resource, since even a list makes the API server keep a cache of its kind.
fn installed_kinds(source: &Source, config: &Config) -> anyhow::Result<Vec<Resource>> {
    let engine = source.read(Config { exclude_groups: vec!["*".into()], ..Config::default() }, None, Time::now())?;
    engine.read(|state| served_kinds(state, config))
}

fn served_kinds(state: &State, config: &Config) -> anyhow::Result<Vec<Resource>> {
    let crds = Builtin::Crd.kind();
    ensure!(state.sees(crds, ""), "--discover needs the CustomResourceDefinitions, and could read none");
    let served = state.all(crds).filter_map(Object::crd).filter(|crd| crd.served).map(|crd| &crd.resource);
    // A Role cannot grant a cluster-scoped kind.
    let can_be_granted = |resource: &Resource| resource.namespaced || config.namespaces.is_empty();
    let is_wanted = |resource: &&Resource| resource.kind.is_custom() && config.covers_group(resource.kind.group());
    Ok(served.filter(is_wanted).filter(|resource| can_be_granted(resource)).cloned().collect())
}

fn write_dashboards(config: &Config, folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {}", folder.display()))?;
    for (name, dashboard) in dashboards::all(&dashboards::Vocabulary::of(config)) {
        let path = folder.join(name);
        fs::write(&path, generate::json(&dashboard)?).with_context(|| format!("cannot write {}", path.display()))?;
        print(&format!("{}\n", path.display()))?;
    }
    Ok(())
}
