//! Finds the cluster and its credentials. What the user names is loaded exactly: a typo never selects another cluster.

use std::env;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{anyhow, bail};
use http::header::{HeaderValue, USER_AGENT};
use itertools::Itertools;
use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig};

use super::request_error::root_cause;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// What kubectl's flags of the same names say.
#[derive(Clone, Default)]
pub struct ClusterOptions {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub as_user: Option<String>,
    pub as_groups: Vec<String>,
    pub request_timeout: Option<Duration>,
}

impl ClusterOptions {
    pub fn context_names(&self) -> anyhow::Result<Vec<String>> {
        Ok(merge(&self.files())?.contexts.into_iter().map(|context| context.name).collect())
    }

    /// Like kubectl, it passes over the missing files of a KUBECONFIG that names several, but not over all of them.
    fn files(&self) -> Vec<PathBuf> {
        if let Some(named) = &self.kubeconfig {
            return vec![named.clone()];
        }
        let named = env::var_os("KUBECONFIG").unwrap_or_default();
        let named = env::split_paths(&named).filter(|path| !path.as_os_str().is_empty());
        match named.partition::<Vec<_>, _>(|path| path.exists()) {
            (found, _) if !found.is_empty() => found,
            (_, missing) if !missing.is_empty() => missing,
            _ => {
                env::home_dir().map(|home| home.join(".kube/config")).filter(|path| path.exists()).into_iter().collect()
            }
        }
    }
}

#[derive(Clone)]
pub struct Access {
    /// Its context is the one that was chosen, or `None` for a pod's service account.
    pub options: ClusterOptions,
    pub config: Config,
}

impl Access {
    pub async fn load(options: &ClusterOptions) -> anyhow::Result<Self> {
        let (mut options, files) = (options.clone(), options.files());
        let mut config = if !files.is_empty() {
            let kubeconfig = merge(&files)?;
            let context = choose_context(&kubeconfig, options.context.as_deref())?;
            let config = configure(kubeconfig, &context).await;
            let config = config.map_err(|error| anyhow!("cannot use the context {context:?}: {error}"))?;
            options.context = Some(context);
            config
        } else if let Some(context) = &options.context {
            bail!("there is no kubeconfig in which to look for the context {context:?}");
        } else if env::var_os("KUBERNETES_SERVICE_HOST").is_some() {
            Config::incluster().map_err(|error| anyhow!("cannot use this pod's service account: {error}"))?
        } else {
            bail!("no cluster is configured: set KUBECONFIG or --kubeconfig, read files with -f, or try --demo");
        };
        if options.as_user.is_some() {
            config.auth_info.impersonate.clone_from(&options.as_user);
        }
        if !options.as_groups.is_empty() {
            config.auth_info.impersonate_groups = Some(options.as_groups.clone());
        }
        // kube's retries would hide a failure for minutes.
        config.default_retry = false;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        config.headers.push((USER_AGENT, HeaderValue::from_static(concat!("kubegap/", env!("CARGO_PKG_VERSION")))));
        Ok(Self { options, config })
    }

    pub fn context(&self) -> Option<&str> {
        self.options.context.as_deref()
    }

    /// Its host and port, without any password that the address has.
    pub fn server(&self) -> &str {
        let authority = self.config.cluster_url.authority().map_or("", |authority| authority.as_str());
        authority.rsplit_once('@').map_or(authority, |(_, host)| host)
    }

    /// Whether kubegap runs in a pod of the cluster, or on the API server's machine.
    pub fn is_beside_server(&self) -> bool {
        let host = self.config.cluster_url.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        self.context().is_none() || (is_loopback && self.config.proxy_url.is_none())
    }
}

fn merge(files: &[PathBuf]) -> anyhow::Result<Kubeconfig> {
    files.iter().try_fold(Kubeconfig::default(), |merged, file| {
        Kubeconfig::read_from(file)
            .and_then(|next| merged.merge(next))
            .map_err(|error| anyhow!("cannot read the kubeconfig {}: {}", file.display(), root_cause(&error)))
    })
}

fn choose_context(kubeconfig: &Kubeconfig, named: Option<&str>) -> anyhow::Result<String> {
    let known = || kubeconfig.contexts.iter().map(|context| context.name.as_str());
    match named.or(kubeconfig.current_context.as_deref()).filter(|name| !name.is_empty()) {
        Some(name) if known().contains(name) => Ok(name.to_owned()),
        None if known().next().is_none() => bail!("no cluster is configured: the kubeconfig is empty; try --demo"),
        None => bail!("the kubeconfig has no current context; choose one with --context: {}", known().join(", ")),
        Some(name) => bail!("the kubeconfig has no context {name:?}; it has [{}]", known().join(", ")),
    }
}

async fn configure(mut kubeconfig: Kubeconfig, context: &str) -> anyhow::Result<Config> {
    let chosen = kubeconfig.contexts.iter_mut().find(|named| named.name == context);
    // A server with no scheme, as `kubectl proxy` prints its own, is plain HTTP, and is sent no credentials:
    // client-go's rest/url_utils.go and tools/clientcmd/client_config.go.
    if let Some(chosen) = chosen.and_then(|named| named.context.as_mut())
        && let Some(named) = kubeconfig.clusters.iter_mut().find(|named| named.name == chosen.cluster)
        && let Some(cluster) = &mut named.cluster
        && let Some(server) = cluster.server.as_mut().filter(|server| !server.contains("://"))
    {
        server.insert_str(0, "http://");
        (chosen.user, cluster.certificate_authority, cluster.certificate_authority_data) = (None, None, None);
    }
    let options = KubeConfigOptions { context: Some(context.into()), ..KubeConfigOptions::default() };
    let config = Config::from_custom_kubeconfig(kubeconfig, &options).await?;
    if !matches!(config.cluster_url.scheme_str(), Some("http" | "https")) {
        bail!("its cluster's server must begin with https:// or http://");
    }
    Ok(config)
}
