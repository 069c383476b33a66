//! What the cluster with real nodes promises to the machine that it runs on.

use std::net::TcpStream;

use super::{IDLE, busybox, running};
use crate::harness::{Cluster, eventually, http_get, name_of};

#[test]
fn a_pod_is_unprivileged_has_no_route_out_and_ends_with_its_cluster() {
    let cluster = Cluster::with_real_nodes(&["--nodes=1"]);
    let namespace = cluster.namespace("walls");
    let script = format!("cat /proc/self/uid_map; ip route; echo hello > /tmp/index.html; httpd -h /tmp; {IDLE}");
    let mut web = running("web", 1, busybox(&script));
    web["spec"]["template"]["spec"]["hostNetwork"] = true.into();
    namespace.create(&web);
    namespace.wait_for("Deployment", "web", |web| web["status"]["readyReplicas"] == 1);

    let pod = namespace.list("Pod", "app=web").remove(0);
    let address = cluster.forward(&pod, 80);
    assert_eq!(eventually("the pod to answer", || http_get(&format!("http://{address}/"))).body, "hello\n");
    let log = cluster.kubectl(&["logs", "--namespace", &namespace.name, &name_of(&pod)]).stdout;
    assert_eq!(log.split_whitespace().take(3).collect::<Vec<_>>(), ["0", "1000000", "65536"], "{log}");
    assert!(log.contains("10.96.0.1 via") && !log.contains("default"), "{log}");

    let files = cluster.ca().parent().unwrap().to_owned();
    drop(cluster);
    assert!(TcpStream::connect(address).is_err() && !files.exists());
}
