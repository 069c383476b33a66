//! TLS from files. They are read for each connection, so a rotation needs no restart and no file watcher.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use parking_lot::Mutex;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

pub struct TlsFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
    pub client_ca: Option<PathBuf>,
}

#[derive(PartialEq, Eq)]
struct TlsContents {
    certificate: Vec<u8>,
    key: Vec<u8>,
    client_ca: Option<Vec<u8>>,
}

pub struct Tls {
    files: TlsFiles,
    current: Mutex<Current>,
}

struct Current {
    /// As last read, usable or not. `None` if they could not be read.
    contents: Option<TlsContents>,
    /// From the last contents that were usable.
    acceptor: TlsAcceptor,
}

impl Tls {
    pub fn load(files: TlsFiles) -> anyhow::Result<Self> {
        let contents = files.read()?;
        let current = Current { acceptor: files.acceptor(&contents)?, contents: Some(contents) };
        Ok(Self { files, current: Mutex::new(current) })
    }

    pub(super) fn verifies_clients(&self) -> bool {
        self.files.client_ca.is_some()
    }

    /// Halfway through a rotation the key does not match the certificate. The last good pair then stays in use.
    pub(super) fn acceptor(&self) -> TlsAcceptor {
        let (read, mut current) = (self.files.read(), self.current.lock());
        if read.as_ref().ok() != current.contents.as_ref() {
            current.contents = None;
            match read.and_then(|contents| self.files.acceptor(current.contents.insert(contents))) {
                Ok(acceptor) => {
                    tracing::info!("loaded new TLS files");
                    current.acceptor = acceptor;
                }
                Err(error) => tracing::warn!(cause = format!("{error:#}"), "keeping the previous TLS files"),
            }
        }
        current.acceptor.clone()
    }
}

impl TlsFiles {
    fn read(&self) -> anyhow::Result<TlsContents> {
        let read = |path: &PathBuf| {
            let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            anyhow::Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).to_vec())
        };
        let client_ca = self.client_ca.as_ref().map(read).transpose()?;
        Ok(TlsContents { certificate: read(&self.certificate)?, key: read(&self.key)?, client_ca })
    }

    fn acceptor(&self, contents: &TlsContents) -> anyhow::Result<TlsAcceptor> {
        #[allow(deprecated, reason = "kube uses ring, and a second provider would make its choice ambiguous")]
        let provider = Arc::new(ring::default_provider());
        let clients = match self.client_ca.as_ref().zip(contents.client_ca.as_ref()) {
            Some((path, pem)) => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(certificates(path, pem)?);
                // The probes need no certificate, so the routes refuse a client that has none. A bad one fails here.
                let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
                verifier.allow_unauthenticated().build().with_context(|| format!("cannot use {}", path.display()))?
            }
            None => WebPkiClientVerifier::no_client_auth(),
        };
        let chain = certificates(&self.certificate, &contents.certificate)?;
        let key = PrivateKeyDer::from_pem_slice(&contents.key)
            .map_err(|_| anyhow!("{} holds no unencrypted private key in PEM form", self.key.display()))?;
        let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let config = config.with_client_cert_verifier(clients).with_single_cert(chain, key);
        let (certificate, key) = (self.certificate.display(), self.key.display());
        Ok(Arc::new(config.with_context(|| format!("cannot use {certificate} with the key {key}"))?).into())
    }
}

fn certificates(path: &Path, pem: &[u8]) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let all: Vec<_> = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>().unwrap_or_default();
    ensure!(!all.is_empty(), "{} holds no certificate in PEM form", path.display());
    Ok(all)
}
