//! The flags that choose a source, and the wiring from it to an engine.

use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Config;
use crate::engine::Engine;
use crate::kinds::Decoder;
use crate::model::Time;
use crate::source::cluster::Cluster;
use crate::source::demo;
use crate::source::files::Files;

#[derive(clap::Args)]
#[command(next_help_heading = "Source (by default, the cluster of your kubeconfig or of this pod)")]
pub struct Source {
    /// The kubeconfig file, instead of KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE", conflicts_with_all = ["files", "demo"])]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context
    #[arg(long, value_name = "NAME", conflicts_with_all = ["files", "demo"])]
    context: Option<String>,
    /// Manifests or dumps: a file, a directory, or - for stdin. Repeatable
    #[arg(short = 'f', long = "filename", value_name = "FILE", conflicts_with = "demo")]
    files: Vec<PathBuf>,
    /// The files are the whole cluster, so what is not in them does not exist
    #[arg(long, requires = "files")]
    complete: bool,
    /// A small built-in cluster with five incidents
    #[arg(long)]
    demo: bool,
}

impl Source {
    /// Reads the source once. `namespace` is for objects in files that name none.
    pub fn read(&self, config: Config, namespace: Option<&str>, now: Time) -> anyhow::Result<Arc<Engine>> {
        let config = Arc::new(config);
        let (decoder, engine) = (Decoder::new(config.clone()), Arc::new(Engine::for_one_shot(config)));
        if self.demo {
            demo::read(&decoder, &*engine, now)?;
        } else if self.files.is_empty() {
            super::serve::log::warnings_only();
            self.cluster()?.read(decoder, engine.clone())?;
        } else {
            self.files(namespace).read(&decoder, &*engine)?;
        }
        Ok(engine)
    }

    /// Returns at once with an engine that the source keeps up to date. Files are read once.
    pub fn follow(&self, config: Config) -> anyhow::Result<Arc<Engine>> {
        let config = Arc::new(config);
        let (decoder, engine) = (Decoder::new(config.clone()), Arc::new(Engine::for_serving(config)));
        if self.demo {
            demo::follow(decoder, engine.clone());
        } else if self.files.is_empty() {
            self.cluster()?.follow(decoder, engine.clone())?;
        } else {
            self.files(None).read(&decoder, &*engine)?;
        }
        Ok(engine)
    }

    /// The namespace that kubectl would use without `-n`.
    pub fn default_namespace(&self) -> anyhow::Result<String> {
        Ok(if self.is_cluster() { self.cluster()?.default_namespace().to_owned() } else { "default".to_owned() })
    }

    /// Whether one look at it shows events too.
    pub fn replays_changes(&self) -> bool {
        self.demo
    }

    pub fn is_cluster(&self) -> bool {
        !self.demo && self.files.is_empty()
    }

    fn cluster(&self) -> anyhow::Result<Cluster> {
        Cluster::configure(self.kubeconfig.as_deref(), self.context.as_deref())
    }

    fn files<'a>(&'a self, namespace: Option<&'a str>) -> Files<'a> {
        Files { paths: &self.files, complete: self.complete, namespace: namespace.unwrap_or("default") }
    }
}
