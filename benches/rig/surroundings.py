"""What a cluster has around its workloads: Services, volumes, custom resources and Events."""

from __future__ import annotations

from .objects import THEN, App, Json, condition, namespace_name, node_name

GROUP = "bench.example"
DRIVER = f"disks.{GROUP}"


def service(app: App) -> Json:
    selector = app.budget()["spec"]["selector"]["matchLabels"]
    return {
        "metadata": {"name": app.name},
        "spec": {"clusterIP": "None", "selector": selector, "ports": [{"port": 80}]},
    }


def endpoint_slice(app: App, endpoints: int) -> Json:
    ready = {"ready": True, "serving": True, "terminating": False}
    return {
        "metadata": {"name": f"{app.name}-x7k2p", "labels": {"kubernetes.io/service-name": app.name}},
        "addressType": "IPv4",
        "ports": [{"port": 8080}],
        "endpoints": [{"addresses": [f"198.51.100.{n + 1}"], "conditions": ready} for n in range(endpoints)],
    }


def claim(namespace: int, app: App) -> Json:
    size = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "10Gi"}}}
    return {"metadata": {"name": app.name}, "spec": size | {"volumeName": _volume_metadata(namespace, app)["name"]}}


def volume(namespace: int, app: App) -> Json:
    zone = {"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["zone-a"]}
    spec = {
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": "10Gi"},
        "claimRef": {"kind": "PersistentVolumeClaim", "namespace": namespace_name(namespace), "name": app.name},
        "csi": {"driver": DRIVER, "volumeHandle": app.name},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [zone]}]}},
    }
    return {"metadata": _volume_metadata(namespace, app), "spec": spec}


def attachment(namespace: int, app: App, node: int) -> Json:
    metadata = _volume_metadata(namespace, app)
    source = {"persistentVolumeName": metadata["name"]}
    return {"metadata": metadata, "spec": {"attacher": DRIVER, "nodeName": node_name(node), "source": source}}


def _volume_metadata(namespace: int, app: App) -> Json:
    team = namespace_name(namespace)
    return {"name": f"{team}-{app.name}", "labels": {"team": team}}


def definition() -> Json:
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "metadata": {"name": f"certificates.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": "Namespaced",
            "names": {"kind": "Certificate", "plural": "certificates"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def certificate(app: App) -> Json:
    ready = condition("Ready", True, reason="Issued", message="The certificate is up to date.")
    return {
        "apiVersion": f"{GROUP}/v1",
        "kind": "Certificate",
        "metadata": {"name": app.name},
        "spec": {"dnsNames": [f"{app.name}.test"], "secretName": f"{app.name}-tls"},
        "status": {"conditions": [ready], "notAfter": THEN},
    }


def warning(namespace: int, pod: str, serial: str = "first") -> Json:
    """A failed probe, which is one of the Events that kubegap keeps."""
    about = {"apiVersion": "v1", "kind": "Pod", "namespace": namespace_name(namespace), "name": pod}
    return {
        "metadata": {"name": f"{pod}.{serial}"},
        "involvedObject": about | {"fieldPath": "spec.containers{app}"},
        "type": "Warning",
        "reason": "Unhealthy",
        "message": "Readiness probe failed: HTTP probe failed with statuscode: 503",
        "count": 1,
        "lastTimestamp": THEN,
    }
