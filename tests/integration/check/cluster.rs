//! On the real control plane: live, as a dump, and with a tenant's rights.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::{fs, thread};

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

use super::{found, not_evaluated, piped};
use crate::alerts::incidents::{Incidents, NO_METRICS_SERVER, PROBLEMS};
use crate::harness::{
    Cluster, Exporter, Namespace, Run, crd, deployment, eventually, isolated, kubegap, merged, pdb, tool, unique, until,
};

/// Runs the manual's own commands for a complete dump, and gives the dump.
fn dump(cluster: &Cluster, folder: &Path, format: &str) -> String {
    let manual = include_str!("../../../docs/input.md");
    let script = manual.split("```sh\n").find(|block| block.starts_with("kinds=")).unwrap();
    let script = script.split_once("\nkubegap check").unwrap().0.replace("-o json ", &format!("-o {format} "));
    let kubectl = tool("kubectl").get_program().to_owned();
    let mut shell = isolated(Path::new("/bin/sh"));
    shell.env("PATH", Path::new(&kubectl).parent().unwrap()).env("KUBECONFIG", cluster.kubeconfig());
    shell.env("HOME", folder).current_dir(folder).args(["-ec", &script]).run().exits(0);
    fs::read_to_string(folder.join("dump.json")).unwrap()
}

fn without_places(mut report: Value) -> Value {
    for finding in report["findings"].as_array_mut().unwrap() {
        finding.as_object_mut().unwrap().retain(|key, _| key != "file" && key != "line");
    }
    report
}

/// As `PROBLEMS` has them. A problem is named after its first finding.
fn problems(report: &Value) -> Vec<[&str; 4]> {
    let findings = report["findings"].as_array().unwrap().iter().unique_by(|finding| &finding["root"]);
    let roots = findings.map(|f| [&f["check"], &f["reason"], &f["root"]["kind"], &f["root"]["name"]]);
    roots.map(|fields| fields.map(|field| field.as_str().unwrap())).sorted().collect()
}

#[test]
fn a_cluster_with_the_five_incidents_and_its_dump_give_the_same_findings() {
    let (cluster, folder) = (Cluster::dedicated(&[]), TempDir::new().unwrap());
    let incidents = Incidents::healthy(&cluster);
    let (mutes, config) = (format!("mutes: [{NO_METRICS_SERVER}]"), folder.path().join("kubegap.yaml"));
    fs::write(&config, &mutes).unwrap();
    let exporter = Exporter::with_config(cluster.kubeconfig(), &mutes);
    incidents.override_the_autoscaler();
    incidents.break_all_but_the_override();
    exporter.eventually("the five incidents", |scrape| {
        PROBLEMS.iter().all(|[check, ..]| !scrape.problems(&[("check", check)]).is_empty())
    });

    // By then no finding is recent. The messages hold ages, so both sides are judged at the same time.
    let later = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(2)).to_string();
    let flags = ["--config", config.to_str().unwrap(), "--now", &later, "-o", "json"];
    let lasting = PROBLEMS.into_iter().filter(|[check, ..]| *check != "hpa-overridden").sorted().collect_vec();
    let look = || cluster.kubegap(&["check"]).args(flags).run().exits(1).json();
    // The HPA controller reports its lack of metrics up to a second after the rest, which moves the count of mutes.
    let (live, dumps) = eventually("the controllers to settle", || {
        let live = look();
        let dumps = ["json", "yaml"].map(|format| (format, dump(&cluster, folder.path(), format)));
        if problems(&live) == lasting && look() == live { Ok((live, dumps)) } else { Err(format!("{live:#}")) }
    });
    for (format, dump) in &dumps {
        let read = piped(dump, &[&flags[..], &["--complete"]].concat()).exits(1);
        assert_eq!(without_places(read.json()), live, "{format}");
        assert_eq!(read.stderr, "");
    }
    let (of_override, rest): (Vec<_>, Vec<_>) =
        exporter.findings(&[]).into_iter().partition(|finding| finding["name"] == "checkout");
    assert_eq!(found(&json!({ "findings": rest })), found(&live));
    assert!(of_override.iter().any(|finding| finding["check"] == "hpa-overridden"), "{of_override:#?}");

    let [(_, whole), _] = dumps;
    let unproven = piped(&whole, &flags).exits(1).json();
    let no_orphans = found(&live).into_iter().filter(|finding| !finding.starts_with("orphaned")).collect_vec();
    assert_eq!(found(&unproven), no_orphans);
    assert!(not_evaluated(&unproven).contains(&"orphaned"));

    // The pool has only just gone, so it takes a later `--now` to fail on its clusters.
    let orphans = ["--complete", "--only", "orphaned", "-o", "json"];
    assert_eq!(piped(&whole, &orphans).exits(0).json()["findings"][0]["recent"], true);
    piped(&whole, &[&orphans[..], &["--now", &later]].concat()).exits(1);

    let careless = piped(cluster.kubectl(&["get", "all", "-A", "-o", "json"]).stdout, &["--complete"]).stderr;
    assert!(careless.contains("not a whole cluster") && careless.contains("--show-managed-fields"), "{careless}");
    let table = piped(cluster.kubectl(&["get", "pods", "-A"]).stdout, &[]).exits(2).stderr;
    assert!(table.contains("stdin: line 1: this is what kubectl prints for people"), "{table}");
}

/// Makes a budget that allows no eviction, and gives its finding.
pub fn zero_budget(namespace: &Namespace) -> String {
    namespace.create(&deployment("web", 2));
    namespace.create(&pdb("web", json!({ "maxUnavailable": 0 })));
    namespace.wait_for("PodDisruptionBudget", "web", |budget| budget["status"]["expectedPods"] == 2);
    format!("pdb-never-allows max-unavailable-zero PodDisruptionBudget {}/web", namespace.name)
}

#[test]
fn a_role_alone_gives_the_answers_of_its_namespace() {
    let cluster = Cluster::shared();
    let (own, other) = (cluster.namespace("tenant"), cluster.namespace("neighbour"));
    let (budget, _) = (zero_budget(&own), zero_budget(&other));
    let group = format!("{}.test", unique("tenant"));
    cluster.install_crd(&crd(&format!("{group}/v1"), "Widget"));
    let metadata = json!({ "name": "held", "finalizers": ["tenant.test/hold"] });
    own.create(&json!({ "apiVersion": format!("{group}/v1"), "kind": "Widget", "metadata": metadata }));
    own.delete(&format!("Widget.{group}"), "held");

    let kubeconfig = cluster.kubeconfig_for(&cluster.service_account_token(&own.name, "tenant"));
    let grant = |groups: &[&str]| {
        let rbac = json!({ "apiVersion": "rbac.authorization.k8s.io/v1", "metadata": { "name": "tenant" } });
        let rules = json!([{ "apiGroups": groups, "resources": ["*"], "verbs": ["list"] }]);
        own.apply(&merged(rbac.clone(), json!({ "kind": "Role", "rules": rules })));
        let subjects = json!([{ "kind": "ServiceAccount", "name": "tenant" }]);
        let role = json!({ "kind": "Role", "name": "tenant" });
        own.apply(&merged(rbac, json!({ "kind": "RoleBinding", "roleRef": role, "subjects": subjects })));
    };
    let check = |flags: &[&str]| kubegap(&["check", "--kubeconfig"]).arg(&kubeconfig).args(flags).run();
    // A Role cannot list CRDs, so a kind that no profile knows has to be named.
    let config = NamedTempFile::new().unwrap();
    fs::write(&config, format!("resources: [widgets.{group}]")).unwrap();
    let only = "--only=pdb-never-allows,deletion-stuck";

    grant(&["", "apps", "batch", "policy", "autoscaling", &group]);
    let expected = [format!("deletion-stuck finalizer Widget {}/held", own.name), budget];
    eventually("the Role's findings", || {
        let output = check(&["-n", &own.name, only, "--config", config.path().to_str().unwrap(), "-o", "json"]);
        if output.code == 1 && found(&output.json()) == expected { Ok(()) } else { Err(format!("{output:#?}")) }
    });
    own.delete("PodDisruptionBudget", "web");
    let table = check(&["-n", &own.name]).exits(0).stdout;
    assert!(table.split_once("Not evaluated").unwrap().1.contains("nodes"), "{table}");

    for flags in [&[][..], &["-n", &other.name]] {
        let table = check(flags).exits(2).stdout;
        assert!(table.starts_with("No verdict") && table.contains("forbidden"), "{table}");
    }
    grant(&["", "apps", "batch", "autoscaling"]);
    until("the lost right to show", || check(&["-n", &own.name]).code == 2);
    assert!(not_evaluated(&check(&["-n", &own.name, "-o", "json"]).json()).contains(&"pdb-never-allows"));
}

/// An HTTP proxy that tunnels to `server`, whatever it is asked for. Gives its URL.
fn proxy_to(server: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let pump = |mut from: TcpStream, mut to: TcpStream| {
        thread::spawn(move || io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Write)))
    };
    thread::spawn(move || {
        for mut client in listener.incoming().map(Result::unwrap) {
            BufReader::new(&client).lines().find(|line| line.as_ref().unwrap().is_empty());
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let upstream = TcpStream::connect(&server).unwrap();
            pump(client.try_clone().unwrap(), upstream.try_clone().unwrap());
            pump(upstream, client);
        }
    });
    url
}

#[test]
fn a_context_with_a_credential_plugin_and_a_proxy_is_used() {
    let cluster = Cluster::shared();
    let namespace = cluster.namespace("context");
    let budget = zero_budget(&namespace);

    // The server's address is a port that answers nobody, so only the proxy leads to it.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = json!({
        "server": format!("https://{}", silent.local_addr().unwrap()),
        "certificate-authority": cluster.ca(),
        "proxy-url": proxy_to(cluster.server().replace("https://", "")),
    });
    let version = "client.authentication.k8s.io/v1";
    let credential =
        json!({ "apiVersion": version, "kind": "ExecCredential", "status": { "token": cluster.token("admin") } });
    let plugin = json!({ "apiVersion": version, "command": "echo", "args": [credential.to_string()], "interactiveMode": "Never" });
    let kubeconfig = cluster.write_kubeconfig(&server, &json!({ "exec": plugin }));
    let text = fs::read_to_string(&kubeconfig).unwrap();
    fs::write(&kubeconfig, text.replace(r#""current-context":"test""#, r#""current-context":"retired""#)).unwrap();

    let mut check = kubegap(&["check", "-n", &namespace.name, "--only", "pdb-never-allows", "-o", "json"]);
    let error = check.env("KUBECONFIG", &kubeconfig).run().exits(2).stderr;
    assert!(error.contains("no context \"retired\""), "{error}");
    assert_eq!(found(&check.args(["--context", "test"]).run().exits(1).json()), [budget]);
}
