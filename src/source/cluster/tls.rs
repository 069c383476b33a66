//! TLS as kubectl speaks it, where the defaults of rustls differ.

use std::error::Error;
use std::io;
use std::sync::Arc;

use tokio_rustls::rustls::crypto::ring::kx_group;
use tokio_rustls::rustls::crypto::{CryptoProvider, KeyProvider, ring};
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::sign::{Signer, SigningKey};
use tokio_rustls::rustls::{self, AlertDescription, SignatureAlgorithm, SignatureScheme};

/// Sets the process's default provider, which kube uses. kubegap's own port names its provider, and so is not affected.
pub fn install_provider() {
    // The order of Go's crypto/tls/defaults.go. rustls leads with P-384, for which Go has no fast code, and every watch
    // costs the API server a handshake.
    let kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    #[allow(deprecated, reason = "kube uses ring, and a second provider would make its choice ambiguous")]
    let provider = CryptoProvider { kx_groups, key_provider: &UncomparedKeys, ..ring::default_provider() };
    // It fails only if it has been done before.
    provider.install_default().ok();
}

/// Words for the alert with which a Go server answers a signature that does not fit the certificate.
pub fn explain(error: &(dyn Error + 'static)) -> Option<&'static str> {
    let tls = error.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref();
    matches!(tls, Some(rustls::Error::AlertReceived(AlertDescription::DecryptError)))
        .then_some("the client certificate and the client key do not belong together")
}

/// rustls parses a client's own certificate only to see that it matches the key, and its parser refuses X.509 version 1,
/// which OpenSSL 3.0 signs when it is given no extensions. kube has no way to leave that step out. But rustls skips it
/// for a key that does not tell its public half, so keys are loaded that way, and the server finds any mismatch.
#[derive(Debug)]
struct UncomparedKeys;

impl KeyProvider for UncomparedKeys {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, rustls::Error> {
        #[allow(deprecated, reason = "as above")]
        let key = ring::default_provider().key_provider.load_private_key(der)?;
        Ok(Arc::new(UncomparedKey(key)))
    }
}

/// Leaves `public_key` at its default of `None`.
#[derive(Debug)]
struct UncomparedKey(Arc<dyn SigningKey>);

impl SigningKey for UncomparedKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        self.0.choose_scheme(offered)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        self.0.algorithm()
    }
}
