//! The metrics APIs, by which the real HPA controller scales within its bounds as it does in production.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::harness::{Cluster, hpa, merged};

const API: &str = "external.metrics.k8s.io/v1beta1";
const RESOURCE_API: &str = "metrics.k8s.io/v1beta1";

/// The replicas that each autoscaler's metric asks for, by the autoscaler's name.
#[derive(Clone, Default)]
pub struct Demand(Arc<Mutex<HashMap<String, u32>>>);

impl Demand {
    /// The cluster must be a dedicated one, since an APIService affects everybody's discovery.
    pub fn serve(cluster: &Cluster) -> Self {
        Self::serve_group(cluster, "external.metrics.k8s.io")
    }

    /// Has the usage of one pod that does not exist, which takes the controller as far as the pods' requests.
    pub fn serve_resources(cluster: &Cluster) {
        Self::serve_group(cluster, "metrics.k8s.io");
    }

    fn serve_group(cluster: &Cluster, group: &str) -> Self {
        let (demand, tls) = (Self::default(), Arc::new(tls()));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let served = demand.clone();
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (demand, session) = (served.clone(), ServerConnection::new(tls.clone()).unwrap());
                thread::spawn(move || demand.converse(StreamOwned::new(session, socket)));
            }
        });
        cluster.apply_yaml(&format!(
            "
apiVersion: v1
kind: Service
metadata: {{namespace: kube-system, name: demand}}
spec: {{type: ExternalName, externalName: 127.0.0.1}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {{name: v1beta1.{group}}}
spec:
  group: {group}
  version: v1beta1
  service: {{namespace: kube-system, name: demand, port: {port}}}
  insecureSkipTLSVerify: true
  groupPriorityMinimum: 100
  versionPriority: 100
"
        ));
        let is_available = |service: &Value| service["status"]["conditions"][0]["status"] == "True";
        cluster.wait_for("APIService", &format!("v1beta1.{group}"), is_available);
        demand
    }

    pub fn set(&self, autoscaler: &str, replicas: u32) {
        self.0.lock().unwrap().insert(autoscaler.to_owned(), replicas);
    }

    /// An autoscaler between 1 and 100 that follows its demand at once.
    pub fn autoscaler(name: &str) -> Value {
        let metric = json!({ "metric": { "name": name }, "target": { "type": "AverageValue", "averageValue": "1" } });
        let policy = json!({ "type": "Pods", "value": 1000, "periodSeconds": 1 });
        let at_once = json!({ "stabilizationWindowSeconds": 0, "policies": [policy] });
        let spec = json!({
            "metrics": [{ "type": "External", "external": metric }],
            "behavior": { "scaleUp": at_once, "scaleDown": at_once },
        });
        merged(hpa(name, 1, 100), json!({ "spec": spec }))
    }

    fn converse(&self, stream: StreamOwned<ServerConnection, TcpStream>) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let head: Vec<String> = (&mut stream).lines().map_while(Result::ok).take_while(|l| !l.is_empty()).collect();
            let Some(path) = head.first().and_then(|request| request.split([' ', '?']).nth(1)) else { return Ok(()) };
            let (status, body) = self.answer(path).map_or((404, String::new()), |body| (200, body.to_string()));
            let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
            stream.get_mut().write_all(format!("HTTP/1.1 {status} \r\n{headers}\r\n\r\n{body}").as_bytes())?;
        }
    }

    fn answer(&self, path: &str) -> Option<Value> {
        if let Some(rest) = path.strip_prefix("/apis/")?.strip_prefix(RESOURCE_API) {
            return Some(resource_metrics(rest));
        }
        let Some((_, name)) = path.strip_prefix("/apis/")?.strip_prefix(API)?.rsplit_once('/') else {
            let metrics =
                json!({ "name": "demand", "namespaced": true, "kind": "ExternalMetricValueList", "verbs": ["get"] });
            return Some(
                json!({ "apiVersion": "v1", "kind": "APIResourceList", "groupVersion": API, "resources": [metrics] }),
            );
        };
        let value = json!({ "metricName": name, "value": self.0.lock().unwrap().get(name)?.to_string() });
        Some(json!({ "apiVersion": API, "kind": "ExternalMetricValueList", "items": [value] }))
    }
}

fn resource_metrics(path: &str) -> Value {
    if path.is_empty() {
        let pods = json!({ "name": "pods", "namespaced": true, "kind": "PodMetrics", "verbs": ["get"] });
        return json!({ "apiVersion": "v1", "kind": "APIResourceList", "groupVersion": RESOURCE_API, "resources": [pods] });
    }
    let containers = ["app", "proxy"].map(|name| json!({ "name": name, "usage": { "cpu": "1", "memory": "1" } }));
    let pod = json!({ "metadata": { "name": "other" }, "window": "30s", "containers": containers });
    json!({ "apiVersion": RESOURCE_API, "kind": "PodMetricsList", "items": [pod] })
}

fn tls() -> ServerConfig {
    let own = rcgen::generate_simple_self_signed(["demand".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(own.signing_key.serialize_der().into());
    #[expect(deprecated, reason = "for lacking post-quantum algorithms; it is the provider that kube builds")]
    let builder = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    builder.with_single_cert(vec![own.cert.der().clone()], key).unwrap()
}
