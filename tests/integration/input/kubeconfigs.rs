//! Kubeconfigs and flags that kubectl accepts.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Cluster, Namespace, Output, Process, Run, free_port, isolated, kubegap, pdb, tool, until};

fn check(kubeconfig: &Path, home: &Namespace, flags: &[&str]) -> Output {
    let mut check = kubegap(&["-n", &home.name, "check", "--only=pdb-selects-nothing", "--fail-on=info", "-o", "json"]);
    check.args(flags).env("KUBECONFIG", kubeconfig).run()
}

#[track_caller]
fn assert_read_as_by_kubectl(kubeconfig: &Path, home: &Namespace) {
    tool("kubectl").args(["get", "pdb", "idle", "-n", &home.name]).env("KUBECONFIG", kubeconfig).run().exits(0);
    let output = check(kubeconfig, home, &[]);
    assert!(output.code < 2, "{output:#?}");
    assert_eq!(output.json()["findings"][0]["name"], "idle");
}

fn with_idle_budget(cluster: &Cluster) -> Namespace {
    let home = cluster.namespace("kubeconfig");
    home.create(&pdb("idle", json!({ "minAvailable": 1 })));
    home
}

fn direct(cluster: &Cluster) -> Value {
    json!({ "server": cluster.server(), "certificate-authority": cluster.ca() })
}

#[test]
fn a_version_1_client_certificate_is_used_and_a_wrong_key_is_named() {
    let folder = TempDir::new().unwrap();
    let file = |name: &str| folder.path().join(name);
    let openssl = |words: &str| isolated(Path::new("openssl")).current_dir(&folder).args(words.split(' ')).run();
    let request = "req -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
    openssl(&format!("{request} -x509 -subj /CN=ca -keyout ca.key -out ca.crt")).exits(0);
    let user = format!("{request} -subj /O=system:masters/CN=old -keyout user.key");
    let signed = "-CA ca.crt -CAkey ca.key -out user.crt";
    // From 3.2 OpenSSL signs version 1 only on request.
    if openssl(&format!("{user} -x509v1 -config /dev/null {signed}")).code != 0 {
        openssl(&format!("{user} -out user.csr")).exits(0);
        openssl(&format!("x509 -req -in user.csr -set_serial 1 {signed}")).exits(0);
    }
    assert!(openssl("x509 -in user.crt -noout -text").stdout.contains("Version: 1 "));

    let authority = format!("--apiserver-flag=--client-ca-file={}", file("ca.crt").display());
    let cluster = Cluster::dedicated(&["--controllers=", &authority]);
    let home = with_idle_budget(&cluster);
    let with_key = |key| {
        let user = json!({ "client-certificate": file("user.crt"), "client-key": file(key) });
        cluster.write_kubeconfig(&direct(&cluster), &user)
    };
    assert_read_as_by_kubectl(&with_key("user.key"), &home);
    let error = check(&with_key("ca.key"), &home, &[]).exits(2).stderr;
    assert!(error.contains("certificate and the client key do not belong together"), "{error}");
}

#[test]
fn white_space_around_a_token_file_s_token_is_dropped() {
    let (cluster, folder) = (Cluster::shared(), TempDir::new().unwrap());
    let (home, token, file) = (with_idle_budget(&cluster), cluster.token("admin"), folder.path().join("token"));
    let kubeconfig = cluster.write_kubeconfig(&direct(&cluster), &json!({ "tokenFile": file }));
    for text in [format!("{token}\n"), format!(" {token}\r\n\n")] {
        fs::write(&file, text).unwrap();
        assert_read_as_by_kubectl(&kubeconfig, &home);
    }
    for (text, cause) in [("\n".to_owned(), "it is empty"), (format!("{token}\n{token}"), "on one line")] {
        fs::write(&file, text).unwrap();
        let error = check(&kubeconfig, &home, &[]).exits(2).stderr;
        assert!(error.contains(cause) && !error.contains(token), "{error}");
    }
}

#[test]
fn a_server_with_no_scheme_is_plain_http_without_credentials() {
    let (cluster, port) = (Cluster::shared(), free_port());
    let home = with_idle_budget(&cluster);
    let proxy =
        Process::spawn(cluster.tool("kubectl").args(["proxy", "--address=127.0.0.1", &format!("--port={port}")]));
    until("kubectl proxy to listen", || proxy.stdout().contains("Starting to serve"));
    // The proxy would pass this token on, and the server refuse it.
    let user = json!({ "token": "wrong" });
    assert_read_as_by_kubectl(
        &cluster.write_kubeconfig(&json!({ "server": format!("127.0.0.1:{port}") }), &user),
        &home,
    );

    for server in ["", "/api", "ftp://127.0.0.1:1", "https://"] {
        let error = check(&cluster.write_kubeconfig(&json!({ "server": server }), &user), &home, &[]).exits(2).stderr;
        assert!(error.starts_with("kubegap: cannot use the context"), "{server:?}: {error}");
    }
}

#[test]
fn impersonation_gives_the_rights_of_that_user_and_group() {
    let cluster = Cluster::shared();
    let home = with_idle_budget(&cluster);
    let table = check(cluster.kubeconfig(), &home, &["--as", "nobody"]).exits(2).stdout;
    assert!(table.contains("nobody") && table.contains("forbidden"), "{table}");
    let output =
        check(cluster.kubeconfig(), &home, &["--as", "nobody", "--as-group", "a", "--as-group", "system:masters"]);
    assert_eq!(output.json()["findings"][0]["name"], "idle");
}

#[test]
fn a_silent_server_is_given_up_at_the_request_timeout() {
    let (cluster, silent) = (Cluster::shared(), TcpListener::bind("127.0.0.1:0").unwrap());
    let server = json!({ "server": format!("http://{}", silent.local_addr().unwrap()) });
    let (home, kubeconfig) = (with_idle_budget(&cluster), cluster.write_kubeconfig(&server, &json!({})));
    for timeout in ["1", "200ms"] {
        let error = check(&kubeconfig, &home, &["--request-timeout", timeout]).exits(2).stderr;
        assert!(error.contains("longer than --request-timeout"), "{error}");
    }
    assert_eq!(check(cluster.kubeconfig(), &home, &["--request-timeout=0"]).json()["findings"][0]["name"], "idle");
}

#[test]
fn a_live_cluster_cannot_look_back_and_only_check_takes_several() {
    let error = kubegap(&["check", "--now", "2020-01-01T00:00:00Z"]).run().exits(2).stderr;
    assert!(error.contains("--now cannot look back"), "{error}");
    let error = kubegap(&["can-drain", "--context", "a", "--context", "b"]).run().exits(2).stderr;
    assert!(error.contains("give it one --context"), "{error}");
}
