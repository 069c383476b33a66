//! Percona's resources, on small CRDs and on the operators' own. The test plays the operator.

use serde_json::{Value, json};

use crate::harness::{Api, Cluster, Exporter, Namespace, crd, deployment, merged, name_of, upstream};

const MYSQL: &str = "PerconaServerMySQL.ps.percona.com";
const MYSQL_CRD: &str = "perconaservermysqls.ps.percona.com";

/// One test, since both versions of the MySQL CRD have the same name.
#[test]
fn a_clamped_proxy_is_found_and_healthy_samples_are_silent() {
    let cluster = Cluster::shared();
    let sample = json!({
        "apiVersion": "ps.percona.com/v1alpha1", "kind": "PerconaServerMySQL", "metadata": { "name": "orders" },
        "spec": {
            "crVersion": "0.6.0", "allowUnsafeConfigurations": false, "mysql": { "size": 3 },
            "proxy": { "haproxy": { "enabled": true, "size": 3 }, "router": { "enabled": false, "size": 3 } },
        },
    });
    let own = (crd("ps.percona.com/v1alpha1", "PerconaServerMySQL"), sample);
    let theirs = upstream("ps-v0.6.0/ps.percona.com_perconaservermysqls.yaml").zip(upstream("ps-v0.6.0/cr.yaml"));
    for (definition, sample) in [own].into_iter().chain(theirs) {
        cluster.install_crd(&definition);
        replay_the_incident(&cluster, &sample);
        cluster.delete("CustomResourceDefinition", MYSQL_CRD);
        cluster.wait_until_gone("CustomResourceDefinition", MYSQL_CRD);
    }

    let three = json!({ "size": 3, "ready": 3 });
    let seen = json!({ "state": "ready", "observedGeneration": 1, "size": 6, "ready": 6 });
    for (definition, sample, status, components) in [
        ("ps.percona.com_perconaservermysqls", "ps", json!({ "mysql": three, "haproxy": three }), 2),
        ("pxc.percona.com_perconaxtradbclusters", "pxc", json!({ "pxc": three, "haproxy": three }), 2),
        (
            "psmdb.percona.com_perconaservermongodbs",
            "psmdb",
            json!({ "replsets": { "rs0": three, "cfg": three }, "mongos": three }),
            3,
        ),
    ] {
        let files = upstream(&format!("{definition}.yaml")).zip(upstream(&format!("samples/{sample}-cr.yaml")));
        if let Some((definition, sample)) = files {
            cluster.install_crd(&definition);
            let (namespace, exporter, _) = install(&cluster, &sample);
            let kind =
                format!("{}.{}", sample["kind"].as_str().unwrap(), definition["spec"]["group"].as_str().unwrap());
            namespace.patch_status(&kind, &name_of(&sample), &merged(seen.clone(), status));
            assert_healthy(&exporter, components);
        }
    }
}

fn install(cluster: &Cluster, sample: &Value) -> (Namespace, Exporter, Value) {
    let namespace = cluster.namespace("percona");
    let exporter = Exporter::with_config(cluster.kubeconfig(), &format!("namespaces: [{}]", namespace.name));
    let created = namespace.create(&merged(sample.clone(), json!({ "metadata": { "finalizers": null } })));
    (namespace, exporter, created)
}

fn assert_healthy(exporter: &Exporter, gaps: usize) {
    exporter.eventually("every component to be whole, and no finding", |scrape| {
        let all = scrape.select("kubegap_replicas_gap", &[]);
        all.len() == gaps && all.iter().all(|gap| gap.value == 0.0) && scrape.findings(&[]).is_empty()
    });
}

fn replay_the_incident(cluster: &Cluster, sample: &Value) {
    let (namespace, exporter, database) = install(cluster, sample);
    let _kubelet = namespace.kubelet(&[&cluster.add_node("percona")]);
    let name = name_of(&database);
    run_proxies(&namespace, &database, 3);
    assert_healthy(&exporter, 3);

    namespace.patch(MYSQL, &name, &json!({ "spec": { "proxy": { "haproxy": { "size": 1 } } } }));
    run_proxies(&namespace, &database, 2);
    exporter.eventually("a surplus of one, and one finding", |scrape| {
        scrape.value("kubegap_replicas_gap", &[("component", "haproxy")]) == Some(-1.0)
            && scrape.findings(&[]).len() == 1
            && scrape.findings(&[("check", "replicas-ignored"), ("reason", "unsafe-size")]).len() == 1
    });
    let fix = exporter.findings(&[("check", "replicas-ignored")])[0]["fix"].to_string();
    assert!(fix.contains("set spec.allowUnsafeConfigurations: true") && fix.contains("cuts every client off"), "{fix}");

    namespace.patch(MYSQL, &name, &json!({ "spec": { "allowUnsafeConfigurations": true } }));
    run_proxies(&namespace, &database, 1);
    assert_healthy(&exporter, 3);
}

fn run_proxies(api: &Api, database: &Value, size: u32) {
    let name = name_of(database);
    let owner = json!({
        "apiVersion": database["apiVersion"], "kind": database["kind"], "name": name,
        "uid": database["metadata"]["uid"], "controller": true,
    });
    let set =
        json!({ "kind": "StatefulSet", "metadata": { "ownerReferences": [owner] }, "spec": { "serviceName": "db" } });
    api.apply(&merged(deployment(&format!("{name}-haproxy"), size), set));
    let ready = |size: u32| json!({ "size": size, "ready": size, "state": "ready" });
    api.patch_status(MYSQL, &name, &json!({ "state": "ready", "mysql": ready(3), "haproxy": ready(size) }));
}
