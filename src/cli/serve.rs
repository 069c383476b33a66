//! `kubegap serve`.

mod reload;

use std::path::PathBuf;

use super::source::Source;
use super::{Exit, log};
use crate::config::Config;
use crate::server::{Address, Server, Tls, TlsFiles};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Where to serve /metrics, /healthz and /readyz, and on a loopback address the status page too
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: Address,
    /// Serve the status page here instead. It shows the messages of every namespace, and has no login
    #[arg(long, value_name = "ADDRESS")]
    page_listen: Option<Address>,
    /// What the status page calls the cluster, instead of the kubeconfig's context or the API server's address
    #[arg(long, value_name = "NAME")]
    cluster_name: Option<String>,
    /// Serve HTTPS with this PEM certificate chain. The TLS files are re-read when they change
    #[arg(long, value_name = "FILE", requires = "tls_key_file", help_heading = "TLS")]
    tls_cert_file: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert_file", help_heading = "TLS")]
    tls_key_file: Option<PathBuf>,
    /// Require a client certificate from one of these authorities, except for /healthz and /readyz
    #[arg(long, value_name = "FILE", requires = "tls_cert_file", help_heading = "TLS")]
    tls_client_ca_file: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    log: log::Log,
}

impl Args {
    pub(super) fn run(self, config: Config, config_file: Option<PathBuf>) -> anyhow::Result<Exit> {
        self.log.start();
        let client_ca = self.tls_client_ca_file;
        let files = self.tls_cert_file.zip(self.tls_key_file);
        let tls = files.map(|(certificate, key)| Tls::load(TlsFiles { certificate, key, client_ca })).transpose()?;
        let server = Server::bind(&self.listen, self.page_listen.as_ref(), tls)?;
        let watched = super::watched(&self.source, self.cluster_name);
        server.run(reload::Reloader::start(config_file, config, self.source)?, watched)?;
        Ok(Exit::Clean)
    }
}
