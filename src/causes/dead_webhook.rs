//! A webhook fails closed, and its Service has nothing behind it.

use serde_json::json;

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl, quoted};
use crate::finding::Topic;
use crate::kinds::webhook_configuration::Webhook;
use crate::kinds::{Builtin, Object};
use crate::model::{Labels, ObjectRef, Reason, Resource};
use crate::snapshot::{Outage, Snapshot};

pub const CAUSE: Cause = Cause { reads: &[Builtin::Service], recognise };

const CONFIGURATIONS: [Builtin; 2] = [Builtin::MutatingWebhooks, Builtin::ValidatingWebhooks];

fn recognise<'s>(configuration: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let (webhook, service, outage) = configuration.webhooks().iter().find_map(|webhook| {
        let service = webhook.service.as_ref()?;
        Some((webhook, service, snapshot.outage(service)?))
    })?;
    let obstacle =
        Obstacle::new(outage.reason, configuration, move |_| advice(configuration, webhook, service, outage));
    let obstacle = Obstacle { suspect: outage.workload, ..obstacle }.rooted_at(configuration.reference(), Topic::Pods);
    Some(obstacle.detail(&webhook.name).dated(outage.not_before.max(configuration.created)).lasting())
}

fn advice(configuration: &Object, webhook: &Webhook, service: &ObjectRef, outage: Outage<'_>) -> Advice {
    let (name, own) = (&webhook.name, configuration.reference());
    let is_missing = outage.reason == Reason::ServiceMissing;
    let state = if is_missing { "does not exist" } else { "has no ready endpoint" };
    let what = format!("Webhook {name} of {own} fails closed, and its {service} {state}.");
    let restore = match outage.workload {
        Some(workload) => Step::new(format!("Get a pod of {} ready, which serves it.", workload.reference()))
            .run(kubectl("describe", &workload.reference())),
        None => Step::new(format!("If it is still wanted, install again what served {service}."))
            .run(format!("kubectl get services,pods -n {}", quoted(&service.namespace))),
    };
    let path = format!("/webhooks/{}", webhook.index);
    let ignore = json!([
        {"op": "test", "path": format!("{path}/name"), "value": name},
        {"op": "add", "path": format!("{path}/failurePolicy"), "value": "Ignore"},
    ]);
    let bypass = if is_missing {
        Step::new("If that was uninstalled for good, delete the configuration that it left behind.")
            .run(kubectl("delete", &own))
            .risk("Requests are then admitted without the checks and the changes of any of its webhooks.")
    } else {
        Step::new("If that cannot wait, or its own pods are refused, set failurePolicy: Ignore until it is back.")
            .run(format!("{} --type=json -p {}", kubectl("patch", &own), quoted(&ignore.to_string())))
            .risk("Requests are then admitted without its checks and its changes.")
    };
    Advice::new(format!("webhook {name} has nothing behind it"), what).then([restore, bypass])
}

fn all<'s>(snapshot: &Snapshot<'s>) -> impl Iterator<Item = (&'s Object, &'s Webhook)> + use<'s> {
    let state = snapshot.state;
    let configurations = CONFIGURATIONS.into_iter().flat_map(move |kind| state.all(kind.kind()));
    configurations.flat_map(|object| object.webhooks().iter().map(move |webhook| (object, webhook)))
}

/// The webhook that could not be called, by the words of `ErrCallingWebhook` in `k8s.io/apiserver`.
pub(super) fn name_in(message: &str) -> Option<&str> {
    message.split_once("failed calling webhook \"")?.1.split(['"', '\\']).next()
}

pub(super) fn configuration_of<'s>(name: &str, snapshot: &Snapshot<'s>) -> Option<&'s Object> {
    all(snapshot).find(|(_, webhook)| webhook.name == name).map(|(configuration, _)| configuration)
}

/// A dead webhook that is certain to get such a request, for objects that do not record why theirs fail.
pub(super) fn intercepting<'s>(
    operation: &str,
    resource: &Resource,
    namespace: &str,
    snapshot: &Snapshot<'s>,
) -> Option<(&'s Object, &'s Webhook)> {
    let labels: Option<&Labels> = snapshot.state.last_known_namespace(namespace).map(|namespace| &namespace.labels);
    all(snapshot).find(|(_, webhook)| {
        let takes_every_namespace = namespace.is_empty() || webhook.namespaces.0.is_empty();
        let is_dead = |service| snapshot.outage(service).is_some();
        !webhook.is_conditional
            && webhook.intercepts(operation, resource)
            && (takes_every_namespace || labels.is_some_and(|labels| webhook.namespaces.matches(labels)))
            && webhook.service.as_ref().is_some_and(is_dead)
    })
}

/// The object waits for a webhook that cannot be called. `what` says how, and `message` is the refusal, or empty.
pub(super) fn refusal<'s>(
    object: &'s Object,
    (name, configuration): (&'s str, Option<&'s Object>),
    what: &'static str,
    message: &'s str,
) -> Obstacle<'s> {
    let obstacle = Obstacle::new(Reason::Admission, object, move |_| {
        let list = "kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations";
        let step = Step::new(format!("Restore the service behind webhook {name}."))
            .run(configuration.map_or_else(|| list.to_owned(), |found| kubectl("describe", &found.reference())))
            .risk("Removing it, or setting failurePolicy: Ignore, admits requests without its checks and its changes.");
        Advice::new(format!("webhook {name} cannot be called"), what).quote(object, message).then(step)
    });
    let root = configuration.map(|found| (found.reference().into(), Topic::Pods));
    Obstacle { next: configuration, root, ..obstacle }.detail(name)
}
