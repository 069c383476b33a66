"""How many objects a cluster has, and which belong together.

An object's number is that of the first pod that it is for. ReplicaSets may outnumber pods, and are counted apart.
"""

from __future__ import annotations

from dataclasses import dataclass

from .objects import REPLICAS, namespace_name
from .surroundings import GROUP


@dataclass(frozen=True)
class Kind:
    api_version: str
    name: str

    @property
    def plural(self) -> str:
        return self.name.lower() + ("es" if self.name.endswith("s") else "s")

    def path(self, namespace: int | None = None) -> str:
        root = "/apis" if "/" in self.api_version else "/api"
        scope = "" if namespace is None or self in CLUSTER_SCOPED else f"/namespaces/{namespace_name(namespace)}"
        return f"{root}/{self.api_version}{scope}/{self.plural}"


NAMESPACE = Kind("v1", "Namespace")
NODE = Kind("v1", "Node")
POD = Kind("v1", "Pod")
DEPLOYMENT = Kind("apps/v1", "Deployment")
REPLICA_SET = Kind("apps/v1", "ReplicaSet")
BUDGET = Kind("policy/v1", "PodDisruptionBudget")
AUTOSCALER = Kind("autoscaling/v2", "HorizontalPodAutoscaler")
SERVICE = Kind("v1", "Service")
CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
SLICE = Kind("discovery.k8s.io/v1", "EndpointSlice")
CLAIM = Kind("v1", "PersistentVolumeClaim")
VOLUME = Kind("v1", "PersistentVolume")
ATTACHMENT = Kind("storage.k8s.io/v1", "VolumeAttachment")
CERTIFICATE = Kind(f"{GROUP}/v1", "Certificate")
EVENT = Kind("v1", "Event")

WORKLOADS = [NAMESPACE, NODE, DEPLOYMENT, REPLICA_SET, POD, BUDGET, AUTOSCALER]
# The pods for each object. Each is a multiple of REPLICAS.
SURROUNDINGS = {SERVICE: 5, SLICE: 5, CLAIM: 25, VOLUME: 25, ATTACHMENT: 25, CERTIFICATE: 10, EVENT: 50}
FILLED = [*WORKLOADS, *SURROUNDINGS]
OTHER_WORKLOADS = [Kind("apps/v1", "StatefulSet"), Kind("apps/v1", "DaemonSet"), Kind("batch/v1", "Job")]
# What kubegap also watches. These do not grow with the cluster here.
FIXED = [
    *OTHER_WORKLOADS,
    CRD,
    Kind("apiregistration.k8s.io/v1", "APIService"),
    Kind("v1", "ResourceQuota"),
    Kind("storage.k8s.io/v1", "StorageClass"),
    Kind("storage.k8s.io/v1", "CSINode"),
    Kind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"),
    Kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"),
]
CLUSTER_SCOPED = [NAMESPACE, NODE, VOLUME, ATTACHMENT]

# With this, 150,000 pods come with the 5,000 nodes of the largest supported cluster.
PODS_PER_NODE = 30


@dataclass(frozen=True)
class Shape:
    pods: int
    pods_per_namespace: int = 150
    # A Deployment that has a budget has an autoscaler too.
    pods_per_budget: int = 2 * REPLICAS
    # One pod in so many crash-loops. It is a multiple of REPLICAS, or 0 for none.
    pods_per_failure: int = 0
    # The empty ReplicaSets that each Deployment keeps.
    old_revisions: int = 0
    has_surroundings: bool = False

    def pods_per(self, kind: Kind) -> int:
        shares = {NAMESPACE: self.pods_per_namespace, NODE: PODS_PER_NODE, POD: 1}
        shares |= {BUDGET: self.pods_per_budget, AUTOSCALER: self.pods_per_budget}
        return (shares | SURROUNDINGS).get(kind, REPLICAS)

    def count(self, kind: Kind) -> int:
        return len(self.objects(kind, range(self.pods)))

    def objects(self, kind: Kind, pods: range) -> range:
        if kind is REPLICA_SET:
            revisions = 1 + self.old_revisions
            return range(pods.start // REPLICAS * revisions, pods.stop // REPLICAS * revisions)
        if kind in SURROUNDINGS and not self.has_surroundings:
            return range(0)
        return pods[:: self.pods_per(kind)]

    def first_pod(self, kind: Kind, number: int) -> int:
        return number // (1 + self.old_revisions) * REPLICAS if kind is REPLICA_SET else number

    def is_old(self, kind: Kind, number: int) -> bool:
        return kind is REPLICA_SET and number % (1 + self.old_revisions) > 0

    def namespace_of(self, pod: int) -> int:
        return pod // self.pods_per_namespace

    def node_of(self, pod: int) -> int:
        return pod % (self.pods // PODS_PER_NODE)

    def is_autoscaled(self, pod: int) -> bool:
        return pod % self.pods_per_budget < REPLICAS

    def is_failing(self, pod: int) -> bool:
        return self.pods_per_failure > 0 and pod % self.pods_per_failure == 0


def lived_in(pods: int, pods_per_namespace: int = 150, pods_per_failure: int = 0) -> Shape:
    """A cluster that has been in use: ten is the default `revisionHistoryLimit`."""
    return Shape(pods, pods_per_namespace, pods_per_failure=pods_per_failure, old_revisions=10, has_surroundings=True)
