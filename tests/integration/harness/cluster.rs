//! A real control plane, run by `tests/tools/control_plane.py` or `nodes.py`, and one test's access to it.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::seat::Seat;
use super::{Api, Output, Run, kubegap, tool, unique};

/// Never dropped: its launcher ends the servers when this process's end of its stdin closes.
static SHARED: LazyLock<Arc<ControlPlane>> = LazyLock::new(|| Arc::new(ControlPlane::launch("control_plane.py", &[])));

/// Derefs to an administrator's [`Api`] across all namespaces.
pub struct Cluster {
    api: Api,
    plane: Arc<ControlPlane>,
    files: TempDir,
    kubeconfig: PathBuf,
    /// Last, so that it is given up once the servers have ended.
    _seat: Option<Seat>,
}

impl Cluster {
    /// The control plane that most tests share. Keep to your own namespaces, nodes and CRD groups.
    pub fn shared() -> Self {
        Self::on(SHARED.clone(), None)
    }

    /// A control plane for a test that breaks it, or that needs to be alone on it. The flags are the launcher's:
    /// `--controllers=`, `--scheduler`, `--user=`, `--apiserver-flag=` and `--controller-flag=`. It waits while other tests
    /// hold too many.
    pub fn dedicated(flags: &[&str]) -> Self {
        let seat = Seat::take();
        Self::on(Arc::new(ControlPlane::launch("control_plane.py", flags)), Some(seat))
    }

    /// A cluster with real kubelets, `node-1` and `node-2`, which have the image `busybox:1`. Only for tests in the
    /// module `nodes`, which `tests/run` leaves out where they cannot run. The flags are the launcher's: `--nodes=`,
    /// `--apiserver-flag=` and `--controller-flag=`.
    pub fn with_real_nodes(flags: &[&str]) -> Self {
        Self::on(Arc::new(ControlPlane::launch("nodes.py", flags)), None)
    }

    fn on(plane: Arc<ControlPlane>, seat: Option<Seat>) -> Self {
        let Access { server, ca, tokens, .. } = &plane.access;
        let api = Api::new(server, ca, &tokens["admin"]);
        let mut cluster = Self { api, plane, files: TempDir::new().unwrap(), kubeconfig: PathBuf::new(), _seat: seat };
        cluster.kubeconfig = cluster.kubeconfig_for(cluster.token("admin"));
        cluster
    }

    /// `https://127.0.0.1:PORT`.
    pub fn server(&self) -> &str {
        &self.plane.access.server
    }

    /// etcd's `127.0.0.1:PORT`.
    pub fn etcd(&self) -> &str {
        self.plane.access.etcd.as_ref().expect("real nodes keep etcd to themselves").trim_start_matches("http://")
    }

    /// The PEM file that vouches for the API server.
    pub fn ca(&self) -> &Path {
        &self.plane.access.ca
    }

    /// The token of `admin`, or of a user named with `--user=`.
    pub fn token(&self, user: &str) -> &str {
        &self.plane.access.tokens[user]
    }

    /// This test's own kubeconfig, for the administrator.
    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    pub fn kubeconfig_for(&self, token: &str) -> PathBuf {
        let cluster = json!({ "server": self.server(), "certificate-authority": self.ca() });
        self.write_kubeconfig(&cluster, &json!({ "token": token }))
    }

    /// A kubeconfig of any `cluster` and `user` entry, such as a proxy's address or a `tokenFile`.
    pub fn write_kubeconfig(&self, cluster: &Value, user: &Value) -> PathBuf {
        let path = self.files.path().join(unique("kubeconfig"));
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [{ "name": "test", "cluster": cluster }],
            "users": [{ "name": "test", "user": user }],
            "contexts": [{ "name": "test", "context": { "cluster": "test", "user": "test" } }],
        });
        fs::write(&path, kubeconfig.to_string()).unwrap();
        path
    }

    /// A token of the service account, which is created if need be.
    pub fn service_account_token(&self, namespace: &str, name: &str) -> String {
        let api = self.within(namespace);
        api.apply(&json!({ "apiVersion": "v1", "kind": "ServiceAccount", "metadata": { "name": name } }));
        let request = json!({ "apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {} });
        let answer = api.request("POST", &api.path("serviceaccounts", &format!("{name}/token")), &request).unwrap();
        answer["status"]["token"].as_str().unwrap().to_owned()
    }

    /// Creates a namespace whose name starts with `prefix`.
    pub fn namespace(&self, prefix: &str) -> Namespace {
        let name = unique(prefix);
        self.create(&json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } }));
        Namespace { api: self.within(&name), name }
    }

    pub fn kubegap(&self, args: &[&str]) -> Command {
        let mut command = kubegap(args);
        command.env("KUBECONFIG", self.kubeconfig());
        command
    }

    /// kubectl or Helm, set up for this cluster.
    pub fn tool(&self, name: &str) -> Command {
        let mut command = tool(name);
        command.env("KUBECONFIG", self.kubeconfig()).env("HOME", self.files.path());
        command
    }

    /// Runs kubectl, which must succeed.
    #[track_caller]
    pub fn kubectl(&self, args: &[&str]) -> Output {
        self.tool("kubectl").args(args).run().exits(0)
    }

    /// Runs Helm, which must succeed.
    #[track_caller]
    pub fn helm(&self, args: &[&str]) -> Output {
        self.tool("helm").args(args).run().exits(0)
    }

    /// Tells the launcher to `stop-apiserver` (SIGKILL), `start-apiserver`, `stop-controllers`, `start-controllers`,
    /// `stop-scheduler`, `start-scheduler`, `snapshot` etcd or `restore` that snapshot, and waits until it is done. With
    /// real nodes, the commands are `stop-kubelet NODE`, `start-kubelet NODE` and `import OCI-ARCHIVE`.
    pub fn control(&self, command: &str) {
        assert_eq!(self.ask(command), "ok");
    }

    /// An address on 127.0.0.1 that leads to this port of a pod on a real node.
    pub fn forward(&self, pod: &Value, port: u16) -> String {
        self.ask(&format!("forward {}:{port}", pod["status"]["podIP"].as_str().expect("the pod has an address")))
    }

    fn ask(&self, command: &str) -> String {
        let mut launcher = self.plane.launcher.lock().unwrap();
        assert!(Arc::strong_count(&self.plane) == 1, "only a dedicated cluster may be told to {command}");
        writeln!(launcher.child.stdin.as_ref().unwrap(), "{command}").unwrap();
        launcher.answer()
    }
}

impl Deref for Cluster {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

/// Derefs to an [`Api`] for the objects in it.
pub struct Namespace {
    pub name: String,
    api: Api,
}

impl Deref for Namespace {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

impl Drop for Namespace {
    /// Deleting a whole namespace is slow. Only its autoscalers, which run every second, would burden later tests.
    fn drop(&mut self) {
        let path = format!("/apis/autoscaling/v2/namespaces/{}/horizontalpodautoscalers", self.name);
        self.request("DELETE", &path, &Value::Null).ok();
    }
}

struct ControlPlane {
    access: Access,
    launcher: Mutex<Launcher>,
}

#[derive(Deserialize)]
struct Access {
    server: String,
    ca: PathBuf,
    etcd: Option<String>,
    tokens: HashMap<String, String>,
}

impl ControlPlane {
    fn launch(script: &str, flags: &[&str]) -> Self {
        // It gets this process's environment, which says where the tools are. The servers that it starts get none.
        let mut child = Command::new(tool("python").get_program())
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tools").join(script))
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut launcher = Launcher { answers: BufReader::new(child.stdout.take().unwrap()), child };
        Self { access: serde_json::from_str(&launcher.answer()).unwrap(), launcher: Mutex::new(launcher) }
    }
}

struct Launcher {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Launcher {
    fn answer(&mut self) -> String {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        assert!(!line.is_empty(), "the control plane ended, and gave its reason on stderr");
        line.trim_end().to_owned()
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // Waiting closes its stdin first, which is its signal to clean up.
        self.child.wait().ok();
    }
}
