//! The flags that choose a source, and the wiring from it to an engine.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};
use itertools::Itertools;

use crate::config::Config;
use crate::engine::Engine;
use crate::kinds::Decoder;
use crate::model::Time;
use crate::source::cluster::{Cluster, ClusterOptions};
use crate::source::demo;
use crate::source::files::Files;
use crate::source::following::Following;
use crate::update::{Sink, Update};

/// How far in the past `--now` may be on a live cluster, as when a script took the time a moment ago.
const ALMOST_NOW: Duration = Duration::from_mins(1);
/// A shell's completion must not hang.
const COMPLETION_TIMEOUT: Duration = Duration::from_secs(2);
const LONGEST_REQUEST_TIMEOUT: Duration = Duration::from_hours(24);

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Source (by default, the cluster of your kubeconfig or of this pod)")]
pub struct Source {
    /// The kubeconfig file, instead of KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE", conflicts_with_all = ["files", "demo"])]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context. `check` takes several
    #[arg(long, value_name = "CONTEXT", conflicts_with_all = ["files", "demo"])]
    context: Vec<String>,
    /// Every context of the kubeconfig, for `check`
    #[arg(long, conflicts_with_all = ["context", "files", "demo"])]
    all_contexts: bool,
    /// Impersonate this user, or a service account as system:serviceaccount:NAMESPACE:NAME
    #[arg(long = "as", value_name = "USER", conflicts_with_all = ["files", "demo"])]
    as_user: Option<String>,
    /// Impersonate this group too. Repeatable
    #[arg(long = "as-group", value_name = "GROUP", requires = "as_user")]
    as_groups: Vec<String>,
    /// Give up on a request, other than a watch, after this long, such as 10s. With 0, only on one that goes silent
    #[arg(long, value_name = "DURATION", value_parser = request_timeout, conflicts_with_all = ["files", "demo"])]
    request_timeout: Option<Duration>,
    /// Manifests or dumps: a file, a directory, or - for stdin. Repeatable
    #[arg(short = 'f', long = "filename", value_name = "FILE", conflicts_with = "demo")]
    files: Vec<PathBuf>,
    /// The files are the whole cluster, so what is not in them does not exist
    #[arg(long, requires = "files")]
    complete: bool,
    /// A small built-in cluster with seven problems
    #[arg(long)]
    demo: bool,
}

/// As for kubectl, a bare number is seconds.
fn request_timeout(text: &str) -> Result<Duration, humantime::DurationError> {
    let duration = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))?;
    Ok(duration.min(LONGEST_REQUEST_TIMEOUT))
}

/// Whether an object is new is judged when it is seen. So a later `--now` moves that moment too, as it does for files.
struct SeenNoEarlier {
    engine: Arc<Engine>,
    now: Time,
}

impl Sink for SeenNoEarlier {
    fn apply(&self, update: Update, at: Time) {
        self.engine.apply(update, at.max(self.now));
    }
}

impl Source {
    /// Reads the source once. `namespace` is for objects in files that name none.
    pub fn read(&self, config: Config, namespace: Option<&str>, now: Time) -> anyhow::Result<Arc<Engine>> {
        let config = Arc::new(config);
        let (decoder, engine) = (Decoder::new(config.clone()), Arc::new(Engine::for_one_shot(config)));
        if self.demo {
            demo::read(&decoder, &*engine, now)?;
        } else if !self.files.is_empty() {
            self.files(namespace, now).read(&decoder, &*engine)?;
        } else if Time::now().since(now) > ALMOST_NOW {
            bail!(
                "a live cluster shows only its present state, so --now cannot look back; check a dump from that time \
                 with -f"
            );
        } else {
            super::log::warnings_only();
            let sink = Arc::new(SeenNoEarlier { engine: engine.clone(), now });
            self.cluster()?.read(decoder, sink, || engine.read(|state| state.dangling_references()))?;
        }
        Ok(engine)
    }

    /// Keeps the sink up to date until the result is dropped. Files are read once, before it returns.
    pub fn feed(&self, decoder: Decoder, sink: Arc<dyn Sink>) -> anyhow::Result<Following> {
        if self.demo {
            demo::follow(decoder, sink)
        } else if self.files.is_empty() {
            self.cluster()?.follow(decoder, sink)
        } else {
            self.files(None, Time::now()).read(&decoder, &*sink).map(|()| Following::default())
        }
    }

    /// False for a pipe.
    pub fn can_be_read_again(&self) -> bool {
        self.files.iter().all(|path| path.as_os_str() != "-" && (path.is_file() || path.is_dir()))
    }

    /// One source for each context that was asked for, or else this one.
    pub fn each(&self) -> anyhow::Result<Vec<Self>> {
        let contexts = if self.all_contexts { self.context_names()? } else { self.context.clone() };
        ensure!(!self.all_contexts || !contexts.is_empty(), "--all-contexts needs a kubeconfig that has contexts");
        let of_context = |context| Self { context: vec![context], all_contexts: false, ..self.clone() };
        Ok(if contexts.is_empty() {
            vec![self.clone()]
        } else {
            contexts.into_iter().unique().map(of_context).collect()
        })
    }

    /// The context, if the user named one.
    pub fn named_context(&self) -> Option<&str> {
        self.context.first().map(String::as_str)
    }

    /// The context in use, or else the API server's address, or the files.
    pub fn name(&self) -> String {
        if self.demo {
            "the demo".into()
        } else if self.files.is_empty() {
            self.cluster().map(|cluster| cluster.name().to_owned()).unwrap_or_default()
        } else {
            self.files
                .iter()
                .map(|path| if path.as_os_str() == "-" { "stdin".into() } else { path.to_string_lossy() })
                .join(", ")
        }
    }

    pub fn context_names(&self) -> anyhow::Result<Vec<String>> {
        self.cluster_options().context_names()
    }

    pub fn namespace_names(&self) -> anyhow::Result<Vec<String>> {
        let options = ClusterOptions { request_timeout: Some(COMPLETION_TIMEOUT), ..self.cluster_options() };
        Cluster::configure(&options)?.namespace_names()
    }

    /// The namespace that kubectl would use without `-n`.
    pub fn default_namespace(&self) -> anyhow::Result<String> {
        Ok(if self.is_cluster() { self.cluster()?.default_namespace().to_owned() } else { "default".to_owned() })
    }

    /// Whether reading it once also delivers changes, as otherwise only a watch does.
    pub fn replays_changes(&self) -> bool {
        self.is_demo()
    }

    pub fn is_demo(&self) -> bool {
        self.demo
    }

    pub fn is_cluster(&self) -> bool {
        !self.demo && self.files.is_empty()
    }

    fn cluster(&self) -> anyhow::Result<Cluster> {
        ensure!(
            !self.all_contexts && self.context.iter().all_equal(),
            "this command reads one cluster, so give it one --context; only `kubegap check` takes several"
        );
        Cluster::configure(&self.cluster_options())
    }

    fn cluster_options(&self) -> ClusterOptions {
        ClusterOptions {
            kubeconfig: self.kubeconfig.clone(),
            context: self.named_context().map(String::from),
            as_user: self.as_user.clone(),
            as_groups: self.as_groups.clone(),
            request_timeout: self.request_timeout.filter(|timeout| !timeout.is_zero()),
        }
    }

    fn files<'a>(&'a self, namespace: Option<&'a str>, now: Time) -> Files<'a> {
        Files { paths: &self.files, complete: self.complete, namespace: namespace.unwrap_or("default"), now }
    }
}
