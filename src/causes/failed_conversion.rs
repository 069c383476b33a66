//! A deletion cannot finish, because the conversion webhook of a CustomResourceDefinition cannot be called.

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl};
use crate::finding::Topic;
use crate::kinds::{Builtin, Object};
use crate::model::{Kind, Reason};
use crate::snapshot::Snapshot;

pub const CAUSE: Cause = Cause { reads: &[Builtin::Crd], recognise };

/// By the words of `pkg/apiserver/conversion/webhook_converter.go` in `k8s.io/apiextensions-apiserver`.
fn kind_in(message: &str) -> Option<Kind> {
    let (version, rest) = message.split_once("conversion webhook for ")?.1.split_once(", Kind=")?;
    Some(Kind::new(version.split_once('/')?.0, rest.split_once(' ')?.0))
}

fn recognise<'s>(namespace: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let failure = namespace.as_namespace()?.conditions.when("NamespaceDeletionContentFailure", true)?;
    let kind = kind_in(&failure.message)?;
    let name = format!("{}.{}", snapshot.state.resource(&kind)?.plural, kind.group());
    let definition = snapshot.state.lookup(Builtin::Crd.kind(), "", &name).found()?;
    let obstacle = Obstacle::new(Reason::Admission, namespace, move |_| {
        let own = definition.reference();
        let what = format!("The conversion webhook of {own} fails, so its objects can be neither read nor deleted.");
        let restore = Step::new("Restore the Service that spec.conversion names, if only until the deletion is done.")
            .run(kubectl("describe", &own));
        let bypass = Step::new("If that was uninstalled for good, turn the conversion off.")
            .run(format!(
                r#"{} --type=merge -p '{{"spec":{{"conversion":{{"strategy":"None","webhook":null}}}}}}'"#,
                kubectl("patch", &own)
            ))
            .risk("In every namespace, objects stored at another version then lose the fields that differ.");
        Advice::new("a conversion webhook fails", what).quote(namespace, &failure.message).then([restore, bypass])
    });
    Some(obstacle.rooted_at(definition.reference(), Topic::Pods))
}
