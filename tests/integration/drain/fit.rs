//! Seeded random clusters with one pod to move: `strands` must be what the real scheduler then does with it.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{
    bound_claim, cluster_with_scheduler, cordon, in_parallel, is_unschedulable, items, mounting, reachable_from,
    replica_set, requesting, sized_node, trials,
};
use crate::harness::{Run, eventually, merged, name_of, pod};

const GPU: &str = "example.test/gpu";

/// One small cluster. Its name is that of its namespace, and the prefix of its nodes and their topology keys.
struct Draw {
    name: String,
    random: Rng,
    objects: Vec<Value>,
}

impl Draw {
    fn new(seed: u64) -> Self {
        let mut draw = Self { name: format!("c{seed}"), random: Rng::with_seed(seed), objects: Vec::new() };
        for (suffix, team) in [("", "own"), ("-other", "other")] {
            let metadata = json!({ "name": format!("{}{suffix}", draw.name), "labels": { "team": team } });
            draw.objects.push(json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": metadata }));
        }
        let nodes = draw.random.usize(2..=4);
        (0..nodes).for_each(|number| draw.node(number));
        (0..draw.random.usize(1..=2 * nodes)).for_each(|number| draw.bystander(number, nodes));
        draw.mover();
        draw
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// `spec` with some changes, one time in `count`.
    fn sometimes(&mut self, count: u32, spec: Value, changes: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.one_in(count) { merged(spec, changes(self)) } else { spec }
    }

    fn topology_key(&mut self) -> String {
        let key = self.pick(&["host", "zone"]);
        format!("{}/{key}", self.name)
    }

    fn node(&mut self, number: usize) {
        let name = format!("{}-{number}", self.name);
        let mut labels =
            json!({ "cluster": self.name, "disk": self.pick(&["ssd", "hdd"]), "generation": self.pick(&["3", "10"]) });
        labels[format!("{}/host", self.name)] = json!(name);
        if !self.one_in(8) {
            labels[format!("{}/zone", self.name)] = json!(self.pick(&["a", "b", "c"]));
            labels["topology.kubernetes.io/zone"] = json!(self.pick(&["a", "b"]));
        }
        labels["drained"] = json!((number == 0).to_string());
        let room = json!({ "memory": self.pick(&["2Gi", "4Gi"]), "pods": self.pick(&["2", "30", "30", "30"]), GPU: self.pick(&["0", "1", "2"]) });
        let changes = json!({ "metadata": { "labels": labels }, "status": { "capacity": room, "allocatable": room } });
        let mut node = merged(sized_node(&name, self.pick(&[2, 2, 4])), changes);
        if number > 0 {
            node = self.sometimes(5, node, |draw| {
                let effect = draw.pick(&["NoSchedule", "NoExecute", "PreferNoSchedule"]);
                json!({ "spec": { "taints": [{ "key": "dedicated", "value": draw.pick(&["a", "b"]), "effect": effect }] } })
            });
            node = self.sometimes(12, node, |_| cordon(Vec::new()));
        }
        let driver = json!({ "name": "disk.example.test", "nodeID": name, "allocatable": { "count": self.pick(&[0, 1, 1, 5]) } });
        self.objects.push(node);
        self.objects.push(json!({ "apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": { "name": name }, "spec": { "drivers": [driver] } }));
    }

    fn container(&mut self, name: &str) -> Value {
        let requests =
            json!({ "cpu": self.pick(&["100m", "0.5", "1", "1500m"]), "memory": self.pick(&["64Mi", "1G", "1.5Gi"]) });
        let mut container = json!({ "name": name, "image": "app:1", "resources": { self.pick(&["requests", "requests", "limits"]): requests } });
        container = self.sometimes(10, container, |_| json!({ "resources": { "limits": { GPU: "1" } } }));
        self.sometimes(4, container, |draw| {
            let (protocol, address) =
                (draw.pick(&["TCP", "TCP", "UDP"]), draw.pick(&["", "0.0.0.0", "127.0.0.1", "127.0.0.2"]));
            let port = if name == "app" { 80 } else { 81 };
            json!({ "ports": [{ "containerPort": port, "hostPort": port, "protocol": protocol, "hostIP": address }] })
        })
    }

    fn selector(&mut self) -> Value {
        match self.random.u32(..8) {
            0 => json!({}),
            1 => json!({ "matchExpressions": [{ "key": "app", "operator": "NotIn", "values": ["db"] }] }),
            2 => json!({ "matchExpressions": [{ "key": "app", "operator": "In", "values": ["db", "web"] }] }),
            3 => json!({ "matchLabels": { "app": "db" } }),
            _ => json!({ "matchLabels": { "app": "web" } }),
        }
    }

    fn pod_terms(&mut self, kind: &str) -> Value {
        let terms = (0..self.pick(&[1, 1, 2])).map(|_| {
            let term = json!({ "topologyKey": self.topology_key(), "labelSelector": self.selector() });
            let more = match self.random.u32(..10) {
                0 => json!({ "namespaces": [format!("{}-other", self.name)] }),
                1 => json!({ "namespaceSelector": {} }),
                2 => json!({ "namespaceSelector": { "matchLabels": { "team": self.pick(&["own", "other"]) } } }),
                3 => json!({ self.pick(&["matchLabelKeys", "mismatchLabelKeys"]): ["version"] }),
                _ => json!({}),
            };
            merged(term, more)
        });
        json!({ "affinity": { kind: { "requiredDuringSchedulingIgnoredDuringExecution": terms.collect_vec() } } })
    }

    fn claim(&mut self, namespace: &str, name: &str) -> Value {
        let zone = self.pick(&["a", "b"]);
        let reach = self.sometimes(2, json!({}), |draw| reachable_from(&format!("{}/zone", draw.name), zone));
        let [volume, claim] = bound_claim(namespace, name, reach);
        let zones = self.pick(&["a", "a__b"]);
        let volume = self.sometimes(
            4,
            volume,
            |_| json!({ "metadata": { "labels": { "topology.kubernetes.io/zone": zones } } }),
        );
        self.objects.extend([volume, claim]);
        mounting(name)
    }

    fn bystander(&mut self, number: usize, nodes: usize) {
        let (name, namespace) = (
            format!("bystander-{number}"),
            format!("{}{}", self.name, self.random.choice(["", "", "-other"]).unwrap()),
        );
        let node = self.random.usize(1..nodes);
        let mut spec = json!({ "nodeName": format!("{}-{node}", self.name), "containers": [self.container("app")] });
        spec = self.sometimes(2, spec, |_| requesting(json!({ "cpu": "10m" })));
        spec = self.sometimes(8, spec, |draw| draw.pod_terms("podAntiAffinity"));
        spec = self.sometimes(4, spec, |draw| draw.claim(&namespace, &name));
        let metadata = json!({ "namespace": namespace, "labels": { "version": self.pick(&["1", "2"]) } });
        let bystander =
            merged(pod(&name, self.pick(&["web", "web", "db"])), json!({ "metadata": metadata, "spec": spec }));
        self.objects.push(bystander);
    }

    fn node_affinity(&mut self) -> Value {
        let terms = (0..self.pick(&[1, 2])).map(|_| {
            let (key, operator, values) = self.pick(&[
                ("disk", "In", &["ssd"][..]),
                ("disk", "NotIn", &["ssd"]),
                ("generation", "Gt", &["4"]),
                ("generation", "Lt", &["10"]),
                ("topology.kubernetes.io/zone", "Exists", &[]),
                ("topology.kubernetes.io/zone", "DoesNotExist", &[]),
            ]);
            let term = json!({ "matchExpressions": [{ "key": key, "operator": operator, "values": values }] });
            self.sometimes(4, term, |draw| {
                let (operator, node) = (draw.pick(&["In", "NotIn"]), format!("{}-1", draw.name));
                json!({ "matchFields": [{ "key": "metadata.name", "operator": operator, "values": [node] }] })
            })
        });
        let required = json!({ "nodeSelectorTerms": terms.collect_vec() });
        json!({ "affinity": { "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": required } } })
    }

    fn spread(&mut self) -> Value {
        let keys = (0..self.pick(&[1, 1, 2])).map(|_| self.topology_key()).unique().collect_vec();
        let constraints = keys.into_iter().map(|key| {
            let constraint = json!({
                "topologyKey": key, "maxSkew": self.pick(&[1, 1, 1, 2]), "whenUnsatisfiable": "DoNotSchedule", "labelSelector": self.selector(),
                "nodeAffinityPolicy": self.pick(&["Honor", "Ignore"]), "nodeTaintsPolicy": self.pick(&["Honor", "Ignore"]),
            });
            let constraint = self.sometimes(4, constraint, |draw| json!({ "minDomains": draw.pick(&[2, 3]) }));
            self.sometimes(5, constraint, |_| json!({ "matchLabelKeys": ["version"] }))
        });
        json!({ "topologySpreadConstraints": constraints.collect_vec() })
    }

    /// A pod on the first node, and then the ReplicaSet that adopts it.
    fn mover(&mut self) {
        let namespace = self.name.clone();
        let mut spec = json!({ "nodeSelector": { "cluster": self.name } });
        spec = self.sometimes(2, spec, |draw| json!({ "containers": [draw.container("app")] }));
        spec = self.sometimes(5, spec, |draw| {
            let mut containers = [draw.container("first"), merged(draw.container("second"), json!({ "ports": [] }))];
            containers[draw.random.usize(..2)]["restartPolicy"] = json!("Always");
            json!({ "initContainers": containers })
        });
        if spec["containers"].is_null() && spec["initContainers"].is_null() {
            spec = self.sometimes(
                4,
                spec,
                |draw| json!({ "resources": { draw.pick(&["requests", "limits"]): { "cpu": "2" } } }),
            );
        }
        spec = self.sometimes(6, spec, |_| json!({ "runtimeClassName": "sandbox" }));
        spec = self.sometimes(10, spec, |_| json!({ "priorityClassName": "urgent" }));
        spec = self.sometimes(8, spec, |_| json!({ "nodeSelector": { "disk": "ssd" } }));
        spec = self.sometimes(3, spec, |draw| {
            let (operator, value) = draw.pick(&[("Exists", ""), ("Equal", "a")]);
            let effect = draw.pick(&["", "NoSchedule"]);
            json!({ "tolerations": [{ "key": "dedicated", "operator": operator, "value": value, "effect": effect }] })
        });
        spec = self.sometimes(6, spec, Self::node_affinity);
        spec = self.sometimes(5, spec, |draw| draw.pod_terms("podAffinity"));
        spec = self.sometimes(5, spec, |draw| draw.pod_terms("podAntiAffinity"));
        spec = self.sometimes(3, spec, Self::spread);
        spec = self.sometimes(4, spec, |draw| draw.claim(&namespace, "mover"));

        let labels = json!({ "app": "web", "version": "1", "mover": "yes" });
        let changes =
            json!({ "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels } } });
        let set =
            merged(replica_set("web", 1, spec), json!({ "metadata": { "namespace": namespace }, "spec": changes }));
        let mut live = merged(pod("mover", "web"), set["spec"]["template"].clone());
        live = merged(
            live,
            json!({ "metadata": { "namespace": namespace }, "spec": { "nodeName": format!("{namespace}-0") } }),
        );
        // A pod from before the template asked for all that.
        live = self.sometimes(4, live, |_| {
            let older = json!({ "affinity": null, "topologySpreadConstraints": null, "initContainers": null });
            json!({ "spec": older })
        });
        self.objects.extend([live, set]);
    }
}

#[test]
fn a_pod_is_stranded_exactly_where_the_scheduler_finds_no_node_for_it() {
    let cluster = cluster_with_scheduler();
    // It starts again once all is in place, so that it decides on no half-made cluster.
    cluster.control("stop-scheduler");
    cluster.apply_yaml(
        "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: a, overhead: {podFixed: \
         {cpu: 600m}}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 100}",
    );
    let draws = (0..trials(80, 600)).map(Draw::new).collect_vec();
    in_parallel(&draws, |draw| {
        for object in &draw.objects {
            // Admission learns of the two classes a moment after they are stored.
            eventually("an object to be admitted", || cluster.try_create(object).map_err(|refusal| refusal.message));
        }
    });
    let movers = |what: &str, holds: &dyn Fn(&Value) -> bool| {
        eventually(what, || {
            let pods = cluster.list("pods", "mover=yes");
            let done = pods.iter().filter(|pod| holds(pod)).count();
            if (pods.len(), done) == (draws.len(), draws.len()) {
                Ok(pods)
            } else {
                Err(format!("{done} of {}", pods.len()))
            }
        })
    };
    movers("the pods to be adopted", &|pod| pod["metadata"]["ownerReferences"].is_array());

    let forecasts = cluster.kubegap(&["can-drain", "-l", "drained=true", "-o", "json"]).run().exits(0).json();
    in_parallel(&draws, |draw| {
        cluster.patch("nodes", &format!("{}-0", draw.name), &cordon(Vec::new()));
        cluster.within(&draw.name).evict("mover").unwrap();
    });
    movers("the replacements", &|pod| name_of(pod) != "mover");
    cluster.control("start-scheduler");
    let replacements = movers("the scheduler", &|pod| pod["spec"]["nodeName"].is_string() || is_unschedulable(pod));

    let (mut outcomes, mut wrong) = (BTreeMap::<&str, u32>::new(), Vec::new());
    for pod in &replacements {
        let node = format!("{}-0", pod["metadata"]["namespace"].as_str().unwrap());
        let forecast = items(&forecasts["nodes"]).iter().find(|forecast| forecast["name"] == node).unwrap();
        let [stranded, undecided] = ["strands", "undecided"].map(|list| forecast[list][0]["reason"].as_str());
        let preempts = pod["status"]["nominatedNodeName"].is_string();
        if (stranded.is_some(), undecided) != (is_unschedulable(pod) && !preempts, preempts.then_some("preemption")) {
            wrong.push(format!("{forecast}\n{}\n{}", pod["spec"], pod["status"]));
        }
        *outcomes.entry(stranded.or(undecided).unwrap_or("fits")).or_default() += 1;
    }
    println!("{} clusters: {outcomes:?}", draws.len());
    assert!(wrong.is_empty(), "{} of {} differ:\n\n{}", wrong.len(), draws.len(), wrong.join("\n\n"));
    assert!(outcomes.len() >= 7 && outcomes["fits"] as usize > draws.len() / 4, "too few outcomes: {outcomes:?}");
}
