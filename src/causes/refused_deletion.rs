//! A deletion cannot finish, because a webhook that is asked about it cannot be called.

use super::{Cause, Obstacle, dead_webhook};
use crate::kinds::{Builtin, Object};
use crate::snapshot::Snapshot;

pub const CAUSE: Cause =
    Cause { reads: &[Builtin::Service, Builtin::ValidatingWebhooks, Builtin::MutatingWebhooks], recognise };

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let failure = object.as_namespace().and_then(|own| own.conditions.when("NamespaceDeletionContentFailure", true));
    let said = failure.map(|failure| &failure.message).or(object.teardown().map(|verdict| &verdict.message));
    if let Some((message, name)) = said.and_then(|message| Some((message, dead_webhook::name_in(message)?))) {
        let webhook = (name, dead_webhook::configuration_of(name, snapshot));
        return Some(dead_webhook::refusal(object, webhook, "The API server refuses what that takes.", message));
    }
    // A controller removes its finalizer with an update, and few of them record that it was refused.
    object.deletion()?.finalizers.first().filter(|_| object.as_namespace().is_none())?;
    let resource = snapshot.state.resource(&object.kind)?;
    let (configuration, webhook) = dead_webhook::intercepting("UPDATE", resource, &object.namespace, snapshot)?;
    let what = "The API server refuses every update to it, so no finalizer can be removed.";
    Some(dead_webhook::refusal(object, (&webhook.name, Some(configuration)), what, ""))
}
