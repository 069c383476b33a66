//! What well-known finalizers are for, and advice on one that does not clear, safest first.

use serde_json::json;

use super::holds::{CLAIM_PROTECTION, CRD_CLEANUP, FOREGROUND, Pending, VOLUME_PROTECTION};
use crate::advice::{Step, kubectl, quoted};
use crate::kinds::Finalizer;

const JOB_TRACKING: &str = "batch.kubernetes.io/job-tracking";

struct Known {
    /// A name, or the start of one if it ends in `*`.
    names: &'static [&'static str],
    controller: &'static str,
    /// Follows "removing it".
    risk: &'static str,
}

const KNOWN: &[Known] = &[
    Known {
        names: &[
            "service.kubernetes.io/load-balancer-cleanup",
            "service.k8s.aws/resources",
            "ingress.k8s.aws/resources",
            "group.ingress.k8s.aws/*",
            "gke.networking.io/l4-*",
            "networking.gke.io/ingress-finalizer*",
        ],
        controller: "the cloud's load balancer controller",
        risk: "may leak a billed resource: the cloud load balancer, with its address and firewall rules",
    },
    Known {
        names: &["external-provisioner.volume.kubernetes.io/finalizer", "kubernetes.io/pv-controller"],
        controller: "the volume's provisioner",
        risk: "may leak a billed resource: the disk, with its data",
    },
    Known {
        names: &["external-attacher/*"],
        controller: "the CSI driver's attacher",
        risk: "may leave the disk attached to a node, where nothing else can use or delete it",
    },
    Known {
        names: &["snapshot.storage.kubernetes.io/*"],
        controller: "the snapshot controller",
        risk: "may spoil a snapshot that is being taken or restored, or leak a billed one",
    },
    Known {
        names: &[CLAIM_PROTECTION, VOLUME_PROTECTION],
        controller: "kube-controller-manager",
        risk: "may lose data that a pod is still writing",
    },
    Known {
        names: &[FOREGROUND],
        controller: "the garbage collector in kube-controller-manager",
        risk: "lets the object go before its dependents, and whatever waits on it will take them for gone",
    },
    Known {
        names: &["orphan"],
        controller: "the garbage collector in kube-controller-manager",
        risk: "gets the dependents deleted, which this deletion was meant to keep",
    },
    Known {
        names: &[JOB_TRACKING],
        controller: "the Job controller in kube-controller-manager",
        risk: "may leave the pod uncounted, so that its Job runs the work again",
    },
    Known {
        names: &[CRD_CLEANUP],
        controller: "the API server",
        risk: "leaks the remaining objects into etcd, and they come back if the CRD does",
    },
    Known {
        names: &["karpenter.sh/termination"],
        controller: "Karpenter",
        risk: "may leak a billed resource: the machine, with its pods undrained",
    },
    Known {
        names: &["resources-finalizer.argocd.argoproj.io*"],
        controller: "Argo CD's application controller",
        risk: "leaks every resource that the application deployed",
    },
    Known {
        names: &["finalizer.managedresource.crossplane.io"],
        controller: "the Crossplane provider",
        risk: "may leak a billed resource: the external one that this object stands for",
    },
];

fn known(name: &str) -> Option<&'static Known> {
    let matches = |pattern: &&str| pattern.strip_suffix('*').map_or(name == *pattern, |start| name.starts_with(start));
    KNOWN.iter().find(|known| known.names.iter().any(matches))
}

/// `finalizer example.com/hold, added by widget-operator`.
pub fn named(finalizer: &Finalizer) -> String {
    match finalizer.manager.as_str() {
        "" => format!("finalizer {}", finalizer.name),
        manager => format!("finalizer {}, added by {manager}", finalizer.name),
    }
}

/// What removing the finalizer by hand does.
pub fn risk(held: &Pending<'_>, name: &str) -> String {
    let leaks = held.object.facts().deletion.known().map(|facts| &facts.leaks).filter(|leaks| !leaks.is_empty());
    match (known(name), leaks) {
        _ if name == JOB_TRACKING && held.has_lost_its_job => {
            "loses nothing, since the Job that would count the pod is gone".into()
        }
        (Some(known), _) => known.risk.to_owned(),
        (None, Some(leaks)) => format!("may leak {leaks}"),
        (None, None) => {
            "skips the cleanup, and may leak whatever the controller made for it, outside the cluster too".into()
        }
    }
}

pub fn find_the_controller(held: &Pending<'_>, finalizer: &Finalizer) -> Step {
    let text = match known(&finalizer.name) {
        Some(known) => {
            format!("First see that {} is running, and read its log and the object's events.", known.controller)
        }
        None => "First see that the controller behind this finalizer is running, and read its log and the object's \
                 events. If it was uninstalled, restore the operator first and let it finish."
            .to_owned(),
    };
    Step::new(text).run(kubectl("describe", &held.object.reference()))
}

pub fn last_resort(held: &Pending<'_>, finalizer: &Finalizer) -> Step {
    Step::new("Remove the finalizer only as a last resort, after cleaning up by hand.")
        .run(removal(held, finalizer))
        .risk(format!("That {}.", risk(held, &finalizer.name)))
}

/// Removes this one finalizer, and fails if the list has changed meanwhile.
fn removal(held: &Pending<'_>, finalizer: &Finalizer) -> String {
    let object = held.object.reference();
    let index = held.deletion.finalizers.iter().position(|other| other == finalizer).filter(|_| finalizer.verbatim);
    let Some(index) = index else { return kubectl("edit", &object) };
    let path = format!("/metadata/finalizers/{index}");
    let patch = json!([{"op": "test", "path": path, "value": finalizer.name}, {"op": "remove", "path": path}]);
    format!("{} --type=json -p {}", kubectl("patch", &object), quoted(&patch.to_string()))
}
