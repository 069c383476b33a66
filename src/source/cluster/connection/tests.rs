//! The handshakes that a server sees. A real API server does not tell which key exchange it was asked for.

use std::convert::Infallible;

use http::Response;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::rustls::crypto::ring::{self, kx_group};
use tokio_rustls::rustls::crypto::{CryptoProvider, SupportedKxGroup};
use tokio_rustls::rustls::server::Acceptor;
use tokio_rustls::rustls::{NamedGroup, ServerConfig};

use super::super::kubeconfig::ClusterOptions;
use super::super::transport::ResponseBody;
use super::*;

/// Sends the requests in turn to a server that has these key exchanges. Returns the one offered first in each handshake.
async fn handshakes(groups: &[&'static dyn SupportedKxGroup], verbs: &[Verb]) -> Vec<NamedGroup> {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    #[allow(deprecated, reason = "the provider that kube uses")]
    let provider = CryptoProvider { kx_groups: groups.to_vec(), ..ring::default_provider() };
    let server = ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions().unwrap();
    let chain = vec![identity.cert.der().clone()];
    let server = server.with_no_client_auth().with_single_cert(chain, identity.signing_key.into()).unwrap();
    let (server, listener) = (Arc::new(server), TcpListener::bind("127.0.0.1:0").await.unwrap());

    let mut config = Config::new(format!("https://{}", listener.local_addr().unwrap()).parse().unwrap());
    config.root_cert = Some(vec![identity.cert.der().to_vec()]);
    let connection = Connection::open(Access { options: ClusterOptions::default(), config }).unwrap();

    let mut seen = Vec::new();
    let serve = async {
        loop {
            let begun = LazyConfigAcceptor::new(Acceptor::default(), listener.accept().await.unwrap().0).await.unwrap();
            seen.push(begun.client_hello().named_groups().unwrap()[0]);
            let stream = begun.into_stream(server.clone()).await.unwrap();
            let answer = service_fn(async |_| Ok::<_, Infallible>(Response::new("{}".to_owned())));
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), answer));
        }
    };
    let ask = async {
        for &verb in verbs {
            let get = Get { verb, path: "/", accept: "application/json", timeout: Duration::from_mins(1) };
            assert_eq!(ResponseBody::open(&connection, get).await.unwrap().whole(100).await.unwrap(), b"{}");
            // The connection's own task returns it to the pool.
            tokio::task::yield_now().await;
        }
    };
    tokio::select! {
        () = serve => {}
        () = ask => {}
    }
    seen
}

#[tokio::test]
async fn x25519_is_offered_first_and_a_server_without_it_is_still_reached() {
    // In FIPS mode a server has only the NIST curves.
    for only in [kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1] {
        assert_eq!(handshakes(&[only], &[Verb::Get]).await, [NamedGroup::X25519]);
    }
}

#[tokio::test]
async fn no_request_follows_a_list_or_a_watch_on_its_connection() {
    for (verb, expected) in [(Verb::Get, 1), (Verb::List, 3), (Verb::Watch, 3)] {
        assert_eq!(handshakes(ring::ALL_KX_GROUPS, &[verb; 3]).await.len(), expected);
    }
}
