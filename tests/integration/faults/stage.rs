//! A control plane with a scene that never changes, so that any change in its series is kubegap's mistake.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::harness::{
    Api, Cluster, Exporter, Namespace, PodState, Scrape, Series, crd, deployment, eventually_within, merged, name_of,
    pdb,
};

/// A silent link takes two minutes to notice, and nearly as long to get over.
pub const LONG_PATIENCE: Duration = Duration::from_mins(5);
/// Starts the name of a namespace whose workloads change. What an exporter has watched there rightly moves the dates
/// of findings, and the roots and severities of problems. So only its gauges and its findings themselves are compared.
pub const CHURN: &str = "churn";
const CONTROLLERS: &str = "--controllers=deployment,replicaset,disruption,garbagecollector";

/// Values by the name and labels of their series.
pub type Samples = BTreeMap<String, f64>;

pub struct Stage {
    pub node: String,
    scene: Namespace,
    /// The scene as an exporter that has met no fault sees it.
    truth: Scrape,
    cluster: Cluster,
}

impl Stage {
    /// The scene has findings that must not be lost, and healthy objects that a missing row would turn into findings.
    pub fn set() -> Self {
        let cluster = Cluster::dedicated(&[CONTROLLERS]);
        let (scene, node) = (cluster.namespace("scene"), cluster.add_node("scene"));
        cluster.install_crd(&crd("scene.test/v1", "Widget"));
        let widget = scene.create(&custom("scene.test/v1", "Widget", "owner"));
        for name in ["web", "db", "ailing"] {
            scene.create(&merged(deployment(name, 2), json!({ "metadata": { "ownerReferences": [owner(&widget)] } })));
            scene.pods(&format!("app={name}"), 2).iter().for_each(|pod| scene.start_pod(pod, &node, PodState::Ready));
            scene.wait_for("Deployment", name, |deployment| deployment["status"]["availableReplicas"] == 2);
        }
        for (name, allowed) in [("web", 1), ("db", 0)] {
            scene.create(&pdb(name, json!({ "maxUnavailable": allowed })));
            scene.wait_for("PodDisruptionBudget", name, |budget| budget["status"]["currentHealthy"] == 2);
        }
        scene.set_pod(&scene.pods("app=ailing", 2)[0], PodState::Waiting("CrashLoopBackOff"));
        scene.wait_for("Deployment", "ailing", |deployment| deployment["status"]["availableReplicas"] == 1);

        let truth = Exporter::start(&cluster).eventually("the scene's two findings", |scrape| {
            let found = scrape.findings(&[]).into_iter().map(|series| (series.label("check"), series.label("name")));
            found.sorted().eq([("pdb-never-allows", "db"), ("replicas-short", "ailing")])
        });
        Self { node, scene, truth, cluster }
    }

    /// Each check says of the scene either the truth, or that it has no verdict. No gauge is ever wrong.
    #[track_caller]
    pub fn assert_truthful(&self, scrape: &Scrape) {
        let in_scene = ("namespace", self.scene.name.as_str());
        for evaluated in scrape.select("kubegap_check_evaluated", &[]) {
            let check = ("check", evaluated.label("check"));
            let found = |scrape: &Scrape| scrape.findings(&[in_scene, check]).into_iter().map(identity).collect_vec();
            let expected = if evaluated.value == 1.0 { found(&self.truth) } else { Vec::new() };
            assert_eq!(found(scrape), expected, "{evaluated:?}");
            assert_eq!(scrape.has("kubegap_findings", &[check]), evaluated.value == 1.0, "{evaluated:?}");
        }
        let gauges = |scrape: &Scrape| {
            samples(scrape, |series| series.has_labels(&[in_scene]) && !series.labels.contains_key("check"))
        };
        let (seen, truth) = (gauges(scrape), gauges(&self.truth));
        let is_true =
            if is_all_live(scrape) { seen == truth } else { seen.iter().all(|(k, v)| truth.get(k) == Some(v)) };
        assert!(is_true, "the scene's gauges are wrong:\n{}", differences(&seen, &truth));
    }

    /// Waits until each exporter publishes what one that starts now does.
    #[track_caller]
    pub fn assert_like_new<'a>(&self, exporters: impl IntoIterator<Item = &'a Exporter>, config: &str) {
        let started = jiff::Timestamp::now().as_second() as f64;
        let fresh = Exporter::with_config(self.kubeconfig(), config);
        for exporter in exporters {
            eventually_within(LONG_PATIENCE, "the metrics of a fresh exporter", || {
                let (scrape, fresh) = (exporter.scrape(), fresh.scrape());
                self.assert_truthful(&scrape);
                let (seen, mut expected) = (samples(&scrape, is_present_state), samples(&fresh, is_present_state));
                // Where no object dates a finding, each exporter gives the time at which it first saw it.
                let is_own_date = |(name, value): &(&String, &f64)| {
                    name.contains("_since_timestamp_seconds{") && (**value >= started || name.contains(CHURN))
                };
                let dates = expected.iter().filter(is_own_date).map(|(name, _)| name.clone()).collect_vec();
                for name in dates.into_iter().flat_map(|since| [since.replace("problem_since", "problem_due"), since]) {
                    if let Some(&value) = seen.get(&name) {
                        expected.insert(name, value);
                    }
                }
                if is_all_live(&fresh) && seen == expected { Ok(()) } else { Err(differences(&seen, &expected)) }
            });
        }
    }

    /// Lets every service account of a namespace read these kinds, in place of those that they could.
    pub fn grant(&self, namespace: &str, resources: &[&str]) {
        let (version, metadata) = ("rbac.authorization.k8s.io/v1", json!({ "name": namespace }));
        let rules = json!([{ "apiGroups": ["*"], "resources": resources, "verbs": ["get", "list", "watch"] }]);
        self.apply(&json!({ "apiVersion": version, "kind": "ClusterRole", "metadata": metadata, "rules": rules }));
        self.apply(&json!({
            "apiVersion": version,
            "kind": "ClusterRoleBinding",
            "metadata": metadata,
            "roleRef": { "kind": "ClusterRole", "name": namespace },
            "subjects": [{ "kind": "Group", "name": format!("system:serviceaccounts:{namespace}") }],
        }));
    }
}

impl Deref for Stage {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        &self.cluster
    }
}

pub fn is_all_live(scrape: &Scrape) -> bool {
    scrape.select("kubegap_resource_state", &[]).iter().all(|series| series.label("state") == "live")
}

/// Not a counter, nor what only a watch could have seen.
fn is_present_state(series: &Series) -> bool {
    let is_history = series.name.starts_with("kubegap_hpa_override")
        || series.label("check") == "hpa-overridden"
        || series.name.contains("_problem_") && series.label("namespace").starts_with(CHURN);
    series.name.starts_with("kubegap_") && !series.name.ends_with("_total") && !is_history
}

fn identity(series: &Series) -> String {
    format!("{}{:?}", series.name, series.labels)
}

fn samples(scrape: &Scrape, wanted: impl Fn(&Series) -> bool) -> Samples {
    scrape.series.iter().filter(|series| wanted(series)).map(|series| (identity(series), series.value)).collect()
}

fn differences(seen: &Samples, expected: &Samples) -> String {
    let names = seen.keys().chain(expected.keys()).unique().filter(|name| seen.get(*name) != expected.get(*name));
    names.map(|name| format!("{name} is {:?}, not {:?}", seen.get(name), expected.get(name))).join("\n")
}

pub fn custom(api_version: &str, kind: &str, name: &str) -> Value {
    json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": name } })
}

pub fn owner(object: &Value) -> Value {
    let (version, kind, uid) = (&object["apiVersion"], &object["kind"], &object["metadata"]["uid"]);
    json!({ "apiVersion": version, "kind": kind, "name": name_of(object), "uid": uid })
}

/// A budget that is a finding as soon as it is seen.
pub fn add_idle_budget(api: &Api, name: &str) {
    api.create(&pdb(name, json!({ "minAvailable": 1 })));
}
