//! The HPA that an operator keeps for an object, such as KEDA for a ScaledObject, does not reflect that object.

use std::time::Duration;

use itertools::{EitherOrBoth, Itertools};

use crate::advice::{Advice, Step, kubectl, some_of};
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::Topic;
use crate::kinds::hpa::Hpa;
use crate::kinds::{Builtin, Object};
use crate::model::facts::{Copied, Fingerprint, Generated, ScalingFacts};
use crate::model::{CheckId, Reason, Severity, Text};
use crate::state::Lookup;

pub const CHECK: Check = Check {
    id: CheckId::HpaOutOfSync,
    summary: "An HPA does not reflect the ScaledObject that it was made from.",
    reasons: &[
        (Reason::Labels, "A label has not reached the HPA, or lingers on it. The detail is the first such key."),
        (Reason::Annotations, "An annotation has not reached the HPA, or lingers on it."),
        (Reason::Bounds, "The HPA has another minimum or maximum."),
        (Reason::HpaMissing, "The ScaledObject is not paused, and has no HPA."),
    ],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: &[Builtin::Hpa],
    uses: &[],
    consults: super::SURVEYED,
    on_files: OnFiles::Status(&[Builtin::Hpa]),
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "KEDA copies a ScaledObject's bounds, labels and annotations to an HPA. An edit to the labels or \
            annotations alone does not make it look again, and it overlooks removed keys even when it does. KEDA's own \
            labels and the deploy tools' bookkeeping are not compared. A profile can describe other such operators.",
        impact: "With other bounds or no HPA, the workload does not scale as it was asked to. With stale labels or \
            annotations, whatever reads them from the HPA acts on old values: alert routing, cost reports, policies.",
        diagnosis: "Compare the two objects with `kubectl get -o yaml`. For bounds or a missing HPA, read the \
            ScaledObject's `Ready` condition, its events and the operator's log.",
        mitigation: "For labels and annotations, edit or remove the same keys on the HPA; the operator then agrees \
            with it. For bounds or a missing HPA, repair what the operator reports. Deleting the HPA makes a healthy \
            operator rebuild it, but nothing scales meanwhile, and an operator that is failing will not.",
    },
    evaluate,
};

/// One way in which the two differ.
struct Difference {
    reason: Reason,
    /// The keys, each with how it differs. Values are never known.
    keys: Vec<(Text, &'static str)>,
}

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    for &(object, facts) in context.hpa().delegates.iter().filter(|(object, _)| object.is_stored()) {
        let Some(wanted) = &facts.autoscaler else { continue };
        match generated_hpa(object, wanted, context) {
            Lookup::Absent => findings.add(CHECK.finding(Reason::HpaMissing, object), || {
                Advice::new("has no HPA", format!("Its HPA, {}, does not exist.", wanted.name))
                    .quote(object, &wanted.error)
                    .then(ask_the_operator(object, context))
            }),
            Lookup::Found(child) => compare(object, facts, wanted, child, context, findings),
            Lookup::Unknown => {}
        }
    }
}

pub(super) fn has_other_bounds(object: &Object, facts: &ScalingFacts, context: &Context<'_>) -> bool {
    facts.autoscaler.as_ref().is_some_and(|wanted| {
        let hpa = generated_hpa(object, wanted, context).found().and_then(Object::hpa);
        hpa.is_some_and(|hpa| !bounds(wanted, hpa).is_empty())
    })
}

fn generated_hpa<'s>(object: &Object, wanted: &Generated, context: &Context<'s>) -> Lookup<'s> {
    context.state.lookup(Builtin::Hpa.kind(), &object.namespace, &wanted.name)
}

fn compare(
    object: &Object,
    facts: &ScalingFacts,
    wanted: &Generated,
    child: &Object,
    context: &Context<'_>,
    findings: &mut Findings,
) {
    let Some(hpa) = child.hpa() else { return };
    let differences = [
        Difference { reason: Reason::Bounds, keys: bounds(wanted, hpa) },
        Difference { reason: Reason::Labels, keys: keys(wanted.labels.as_ref(), &hpa.labels, facts) },
        Difference { reason: Reason::Annotations, keys: keys(wanted.annotations.as_ref(), &hpa.annotations, facts) },
    ];
    let found = || differences.iter().filter(|difference| !difference.keys.is_empty());
    // The findings are one problem, which shows the advice of only one of them. So each tells the whole story.
    let advice = || {
        let sentence = |difference: &Difference| match difference.reason {
            Reason::Bounds => format!(
                "It scales between {} and {}, not {} and {}.",
                hpa.min_replicas,
                hpa.max_replicas,
                wanted.min_replicas.unwrap_or(hpa.min_replicas),
                wanted.max_replicas.unwrap_or(hpa.max_replicas)
            ),
            reason => {
                let keys = some_of(difference.keys.iter().map(|(key, how)| format!("{key} ({how})")));
                format!("Its {reason} differ: {keys}.")
            }
        };
        let sentences = found().map(sentence).join(" ");
        let advice = Advice::new(
            "has an HPA that has not followed it",
            format!("HPA {} has not followed it. {sentences}", child.name),
        )
        .quote(object, &wanted.error);
        if differences[0].keys.is_empty() {
            let edit = Step::new("Make the same change to the HPA.").run(kubectl("edit", &child.reference()));
            let delete = Step::new("Or, if the operator is healthy, delete the HPA, so that it makes a new one.")
                .run(kubectl("delete", &child.reference()))
                .risk("Nothing scales until it is back.");
            advice.then([edit, delete])
        } else {
            advice
                .then(ask_the_operator(object, context))
                .then(Step::new("If something else writes the HPA, stop that."))
        }
    };
    for difference in found() {
        let finding = CHECK.finding(difference.reason, object).detail(&difference.keys[0].0);
        findings.add(finding.about(Topic::Autoscaler), advice);
    }
}

fn bounds(wanted: &Generated, hpa: &Hpa) -> Vec<(Text, &'static str)> {
    [("minReplicas", wanted.min_replicas, hpa.min_replicas), ("maxReplicas", wanted.max_replicas, hpa.max_replicas)]
        .into_iter()
        .filter(|(_, wanted, held)| wanted.is_some_and(|wanted| wanted != *held))
        .map(|(field, ..)| (field.into(), "other value"))
        .collect()
}

fn keys(wanted: Option<&Copied>, held: &[(Fingerprint, Text)], facts: &ScalingFacts) -> Vec<(Text, &'static str)> {
    let Some(wanted) = wanted else { return Vec::new() };
    let pairs = wanted.entries.iter().merge_join_by(held, |wanted, (held, _)| wanted.key.cmp(&held.key));
    let differing = pairs.filter_map(|pair| match pair {
        EitherOrBoth::Left(wanted) => Some((&wanted.key, "missing")),
        EitherOrBoth::Both(wanted, (held, _)) => (wanted != held).then_some((&wanted.key, "other value")),
        // A key that somebody else put on the HPA is theirs to keep.
        EitherOrBoth::Right((held, owner)) => facts.managers.contains(owner).then_some((&held.key, "left over")),
    });
    differing.filter(|(key, _)| !wanted.ignores(key)).map(|(key, how)| (Text::identifier(key), how)).collect()
}

fn ask_the_operator(object: &Object, context: &Context<'_>) -> impl Iterator<Item = Step> {
    Step::new("See why the operator is not applying it, in the object's events and in the operator's log.")
        .run(kubectl("describe", &object.reference()))
        .risk("The workload moves into the new bounds as soon as it does.")
        .into_iter()
        .chain(Step::edit_the_owner(context.state, object))
}
