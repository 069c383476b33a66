//! A resource of any kind that is not built in.

mod conditions;
mod conventions;
mod fields;
mod words;

use serde_json::Value;

use super::authorship::{Authorship, authorship};
use super::meta::{Bare, Meta};
use super::{Body, Error, Object, Payload, metadata_only};
use crate::model::facts::{Correction, Counts, Fact, Facts};
use crate::model::{Kind, ObjectRef, Resource, ScalePaths, Text, Time, Verdict};
use words::Words;

/// Kubernetes' own groups that have a dot, less `.k8s.io`. Others under that domain, such as the Gateway API, are CRDs.
const OWN_GROUPS: &str = "admissionregistration apiextensions apiregistration authentication authorization certificates \
    coordination discovery events flowcontrol.apiserver internal.apiserver metrics networking node rbac.authorization \
    resource scheduling storage storagemigration";

impl Kind {
    /// Whether an operator serves it, and not Kubernetes.
    pub fn is_custom(&self) -> bool {
        let is_own = |name| words::is_among(name, OWN_GROUPS);
        self.group().contains('.') && !self.group().strip_suffix(".k8s.io").is_some_and(is_own)
    }
}

/// `None` is unknown.
#[derive(Clone, Debug, PartialEq)]
pub struct ScaleSubresource {
    pub desired: Option<i32>,
    pub current: Option<i32>,
    pub ready: Option<i32>,
    pub updated: Option<i32>,
    pub observed_generation: Option<i64>,
    pub has_status: bool,
    pub paths: ScalePaths,
    pub authorship: Authorship,
}

impl ScaleSubresource {
    pub(super) fn counts(&self) -> Counts {
        let Self { desired, current, ready, updated, .. } = *self;
        Counts { desired, applied: None, current, ready, updated }
    }
}

impl Object {
    pub fn scale(&self) -> Option<&ScaleSubresource> {
        self.row()
    }

    /// What its controller says is wrong. An object that is being deleted has a [`Self::teardown`] instead.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.extra.as_ref()?.verdict.as_deref().filter(|_| self.deletion().is_none())
    }

    /// Carries over what its last row said, unless that was of another object of the same name.
    pub fn follow_verdict_of(&mut self, earlier: &Self, now: Time) {
        let said = earlier.verdict().filter(|_| earlier.uid.may_be(self.uid));
        if let Some((verdict, said)) = self.extra.as_mut().and_then(|extra| extra.verdict.as_mut()).zip(said) {
            verdict.follow(said, earlier.generation == self.generation, now);
        }
    }

    /// What its controller says of a deletion that has not finished.
    pub fn teardown(&self) -> Option<&Verdict> {
        self.deletion().and(self.extra.as_ref()?.verdict.as_deref())
    }

    /// What its profile says that its deletion waits for, in order.
    pub fn waits_for(&self) -> impl Iterator<Item = ObjectRef> {
        self.facts().deletion.known().into_iter().flat_map(|facts| self.resolved(&facts.waits_for))
    }

    /// The workloads whose pods get their requests from this object, and not from their template.
    pub fn rewrites_requests_of(&self) -> impl Iterator<Item = ObjectRef> {
        self.facts().manages.known().into_iter().flat_map(|managed| self.resolved(&managed.requests_of))
    }

    /// A reference that names no namespace is to the object's own.
    pub fn resolved<'a>(&'a self, references: &'a [ObjectRef]) -> impl Iterator<Item = ObjectRef> {
        references.iter().map(|reference| {
            let namespace = match reference.kind.builtin() {
                Some(builtin) if !builtin.resource().namespaced => &Text::EMPTY,
                _ if reference.namespace.is_empty() => &self.namespace,
                _ => &reference.namespace,
            };
            ObjectRef { namespace: namespace.clone(), ..reference.clone() }
        })
    }
}

impl Verdict {
    /// Whether it says more than that the object is waiting.
    pub fn gives_a_cause(&self) -> bool {
        let waits = [&self.reason, &self.message].into_iter().any(|text| Words::of(text).is_only_waiting());
        self.is_failure() || (!self.message.is_empty() && !waits)
    }
}

/// The verdict on a custom resource. It takes the profile's correction out of `facts`.
pub fn judge(json: &[u8], meta: &Meta, kind: &Kind, facts: &mut Facts) -> Option<Verdict> {
    let mut correction = match std::mem::take(&mut facts.reconcile) {
        Fact::None => Correction::default(),
        Fact::Failed => {
            facts.reconcile = Fact::Failed;
            Correction { ignore: true, ..Correction::default() }
        }
        Fact::Known(correction) => *correction,
    };
    let replicas = facts.replicas.known();
    correction.ignore |= replicas.is_some_and(|replicas| replicas.paused);
    // A profile that counts replicas knows how long they may take, which a bare "not ready" does not.
    let is_counted = replicas.is_some_and(|replicas| !replicas.components.is_empty());
    let is_terminating = meta.deletion_timestamp.row().is_some();
    let verdict = kind.is_custom().then(|| conventions::judge(json, meta, kind, correction))?;
    verdict.filter(|verdict| is_terminating || !is_counted || verdict.is_failure())
}

pub fn decode<'a>(payload: Payload<'a>, resource: &Resource) -> Result<(Meta<'a>, Body), Error> {
    match &resource.scale {
        Some(paths) => scale(payload, paths),
        None => metadata_only(payload, resource),
    }
}

fn scale<'a>(payload: Payload<'a>, paths: &ScalePaths) -> Result<(Meta<'a>, Body), Error> {
    let Bare { metadata } = payload.parse()?;
    let object: Value = serde_json::from_slice(payload.json()?)?;
    let number = |path: &str| object.pointer(&path.replace('.', "/"))?.as_i64().filter(|number| *number >= 0);
    let count = |path: &str| number(path)?.try_into().ok();
    let (parent, field) = paths.status.rsplit_once('.').unwrap_or_default();
    let beside = |adjective: &str| count(&format!("{parent}.{adjective}{}", counted_noun(field)));
    let spec_path: Vec<&str> = paths.spec.split('.').skip(1).collect();
    let authorship = authorship(&metadata, &spec_path);
    let scale = ScaleSubresource {
        desired: count(&paths.spec),
        current: count(&paths.status),
        ready: beside("ready").or_else(|| beside("available")),
        updated: beside("updated").or_else(|| beside("upToDate")),
        observed_generation: number(".status.observedGeneration")
            .filter(|observed| *observed > 0 && paths.has_status_subresource),
        has_status: object["status"].is_object(),
        paths: paths.clone(),
        authorship,
    };
    Ok((metadata, Body::of(scale)))
}

/// `Instances` for `instances`, and `Replicas` for `currentReplicas`. Only a count named after the same noun is of the
/// same thing: `readyReplicas` beside `shards` is not, and nor need a bare `ready` be.
fn counted_noun(field: &str) -> String {
    let noun = &field[field.rfind(|c: char| c.is_ascii_uppercase()).unwrap_or(0)..];
    let mut letters = noun.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
