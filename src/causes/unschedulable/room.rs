//! A pod that no node has room for: what is short and by how much, and who wrote the request.

use crate::advice::{Advice, Step, kubectl, quoted};
use crate::kinds::quantity::{PODS, Quantity};
use crate::kinds::{Builtin, Object};
use crate::model::Text;
use crate::snapshot::{Reference, Snapshot};

static PODS_ON_NODE: Reference = Reference {
    kind: Builtin::Pod,
    targets: |object| {
        let running = object.pod().filter(|pod| !pod.is_finished() && !pod.node.is_empty());
        running.map(|pod| Builtin::Node.named("", &pod.node)).into_iter().collect()
    },
};

fn amount(all: &[Quantity], resource: &str) -> i64 {
    all.iter().find(|quantity| quantity.resource == resource).map_or(0, |quantity| quantity.value)
}

fn request(pod: &Object, resource: &str) -> i64 {
    if resource == PODS { 1 } else { pod.pod().map_or(0, |pod| amount(&pod.spec.requests, resource)) }
}

/// `None` if the nodes or the pod's requests are not known.
pub fn advice<'s>(object: &'s Object, message: &str, snapshot: &Snapshot<'s>) -> Option<Advice> {
    let spec = &object.pod()?.spec;
    let named = message.split("Insufficient ").skip(1).filter_map(|rest| rest.split([',', ' ']).next());
    let short: Vec<&str> =
        named.map(|name| name.trim_end_matches('.')).chain(message.contains("Too many pods").then_some(PODS)).collect();
    let candidates = snapshot.candidates(spec);
    let capacity = |node: &Object, resource: &str| node.node().map_or(0, |node| amount(&node.allocatable, resource));
    let largest = |resource: &str| candidates.largest(resource);
    let is_too_large = |resource: &&str| largest(resource).is_some_and(|most| most < request(object, resource));
    let resource = short.iter().copied().find(is_too_large).or(short.first().copied())?;
    let quantity = |value: i64| Quantity { resource: Text::identifier(resource), value };
    let needs = Some(request(object, resource)).filter(|needs| *needs > 0).map(quantity)?;
    let most = quantity(largest(resource)?).amount();

    if is_too_large(&resource) {
        let what = format!("It requests {needs}, and the largest node that it may use has {most} in all.");
        let advice = Advice::new(format!("it requests {needs}, more than any node has"), what);
        let lower = Step::new("Lower the request, or add a larger node. More nodes of this size do not help.")
            .run(kubectl("edit", &snapshot.state.top_controller(object).unwrap_or_else(|| object.reference())))
            .risk("A request below what the pod uses risks eviction or throttling.");
        return Some(match rewritten(object, &needs, snapshot) {
            Some(author) => advice.because(author),
            None => advice.then(lower),
        });
    }
    let lacks = if resource == PODS { "a free place for a pod".to_owned() } else { format!("{needs} free") };
    if let Some(only) = spec.only_node() {
        let what = format!("It can run only on node {only}, which does not have {lacks}. More nodes do not help.");
        let room = Step::new("Make room on that node: move another pod off it.")
            .run(kubectl("describe", &Builtin::Node.named("", only)));
        let priority = Step::new(
            "Or give it a higher priority with a priorityClassName, so that the scheduler makes room for it.",
        )
        .run("kubectl get priorityclasses".to_owned())
        .risk("Pods of lower priority are then preempted, and the change restarts every pod of the workload.");
        return Some(Advice::new(format!("its node {only} is full"), what).then([room, priority]));
    }
    let free = |node: &&Object| {
        let pods = snapshot.referrers(&PODS_ON_NODE, &node.reference());
        pods.iter().fold(capacity(node, resource), |free, pod| free.saturating_sub(request(pod, resource)))
    };
    let sees_every_pod = snapshot.state.holds_every(Builtin::Pod.kind());
    let roomiest = candidates.nodes.iter().filter(|_| sees_every_pod).map(|node| (free(node), &node.name)).max();
    let measured = roomiest.filter(|(free, _)| resource != PODS && *free < needs.value).map(|(free, node)| {
        format!("It needs {needs}, and the most that is free is {}, on {node}.", quantity(free.max(0)).amount())
    });
    let step = Step::new(if resource == PODS {
        "Add a node, or raise the kubelets' maxPods."
    } else {
        "Add a node, or lower the request."
    })
    .run("kubectl describe nodes".to_owned())
    .risk(if resource == PODS { "" } else { "A request below what the pod uses risks eviction or throttling." });
    let what = measured.unwrap_or_else(|| format!("No node that it may use has {lacks}."));
    let author = rewritten(object, &needs, snapshot).map(|author| Advice { headline: String::new(), ..author });
    Some(Advice::new(format!("no node has {lacks}"), what).because(author.unwrap_or_default()).then(step))
}

/// Who made the request larger than the template's, since an edit to the template would then change nothing.
fn rewritten(pod: &Object, needs: &Quantity, snapshot: &Snapshot<'_>) -> Option<Advice> {
    let state = snapshot.state;
    let owners: Vec<&Object> =
        std::iter::successors(Some(pod), |child| state.owner(child, child.controller()?).found())
            .skip(1)
            .take(4)
            .collect();
    let template = owners
        .iter()
        .filter_map(|owner| owner.workload())
        .map(|row| amount(&row.spec.requests, &needs.resource))
        .max()?;
    if template >= needs.value || needs.resource == PODS {
        return None;
    }
    let asks = match template {
        0 => format!("Its template requests no {}", needs.resource),
        value => format!("Its template requests only {}", Quantity { value, ..needs.clone() }.amount()),
    };
    let custom = state.tables().filter(|table| table.resource.kind.is_custom());
    let rewrites = |other: &&Object| {
        other.rewrites_requests_of().any(|target| owners.iter().any(|owner| owner.reference() == target))
    };
    Some(match custom.flat_map(|table| table.objects_in(&pod.namespace)).find(rewrites) {
        Some(author) => {
            let author = author.reference();
            let step = Step::new(format!(
                "Cap {author} below the size of a node, with maxAllowed in its resourcePolicy, and then delete the \
                 pod. An edit to the template changes nothing."
            ))
            .run(kubectl("edit", &author))
            .risk(
                "If the pod really needs that much, it is then throttled or runs out of memory: add a larger node \
                 instead.",
            );
            Advice {
                through: vec![author.clone()],
                ..Advice::new("", format!("{asks}: {author} wrote the rest.")).then(step)
            }
        }
        None if template == 0 => {
            let step = Step::new("Set a request in the template, or lower the default of the namespace's LimitRange.")
                .run(format!("kubectl describe limitrange -n {}", quoted(&pod.namespace)))
                .risk("A new default applies to every new pod of the namespace.");
            Advice::new("", format!("{asks}: a LimitRange or an admission webhook wrote it.")).then(step)
        }
        None => {
            let step = Step::new(
                "Find what adds to its requests: an injected container, a LimitRange's default or a runtime's \
                 overhead.",
            )
            .run(kubectl("describe", &pod.reference()));
            Advice::new("", format!("{asks}: admission added the rest.")).then(step)
        }
    })
}
