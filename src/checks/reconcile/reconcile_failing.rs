//! `reconcile-failing`: a custom resource's controller says that it cannot deliver the spec.

use std::time::Duration;

use itertools::Itertools;

use super::chains::{self, Chain, Troubled};
use crate::advice::{Advice, Step, kubectl};
use crate::checks::{AlertTraits, Check, Context, Findings, OnFiles, Runbook};
use crate::finding::{Finding, Topic};
use crate::kinds::{Builtin, Object};
use crate::model::{CheckId, Reason, Severity, Verdict, VerdictKind};

/// A managed database can take most of this to create.
const NOT_READY_WAIT: Duration = Duration::from_hours(1);

pub const CHECK: Check = Check {
    id: CheckId::ReconcileFailing,
    summary: "An operator reports that it cannot deliver what a custom resource asks for.",
    reasons: &[
        (Reason::Failed, "Its status reports an error. The detail is the controller's own reason."),
        (Reason::NotReady, "Its status says that it is not ready, and reports no error. This waits an hour."),
        (Reason::RunFailed, "A one-off, such as a backup or a pipeline run, has ended in failure. This is info."),
    ],
    severity: Severity::Warning,
    wait: Duration::from_mins(15),
    transient: true,
    needs: &[],
    uses: &[Builtin::Crd],
    consults: &[Builtin::Deployment, Builtin::StatefulSet, Builtin::DaemonSet, Builtin::Hpa],
    on_files: OnFiles::Status(&[]),
    alert: AlertTraits::USUAL,
    runbook: Runbook {
        meaning: "The status of a custom resource says, in a condition or a phase, that its controller has failed or \
                  that it is not ready. What is paused, idle or being deleted is not reported, and nor is a status \
                  that describes an older spec. Owners that repeat the failure are part of the same problem.",
        impact: "What the resource stands for is missing or out of date: a certificate is not renewed, a release is \
                 not rolled out, a secret is not refreshed. What was delivered before may go on working, which hides \
                 this.",
        diagnosis: "The finding quotes the controller's reason and message, from the deepest object that gives one. \
                    If those do not say enough, read the object's events and the operator's log. If many objects of \
                    one operator fail together, suspect its credentials or the service behind it.",
        mitigation: "Correct what the message names, where the object is defined: an owner or a deploy tool undoes \
                     any other edit. Most operators then retry by themselves. Do not delete the object to force a \
                     retry, since its operator may then delete what it stands for. If kubegap misreads this kind, \
                     correct that in a profile.",
    },
    evaluate,
};

fn evaluate(context: &Context<'_>, findings: &mut Findings) {
    let chains = chains::all(context, CHECK.configured_wait(context.config));
    let runs = chains.iter().map(|chain| chain.root).filter(Troubled::is_run);
    let latest_runs =
        runs.into_grouping_map_by(|run| (&run.object.namespace, &run.object.kind)).max_by_key(|_, run| run.began());
    for chain in &chains {
        let root = chain.root.object;
        for member in &chain.members {
            let finding = finding(member, context);
            let finding = if !std::ptr::eq(member.object, root) {
                Finding { only_waits: true, ..finding.rooted_at(root.reference()) }
            } else if member.is_run() {
                finding.rooted_at(latest_runs[&(&root.namespace, &root.kind)].object.reference())
            } else {
                joining_what_it_repeats(finding, chain, context)
            };
            findings.add(finding, || advice(member, context));
        }
    }
}

fn finding(Troubled { object, verdict, .. }: &Troubled<'_>, context: &Context<'_>) -> Finding {
    let finding = match verdict.kind {
        VerdictKind::Failed => CHECK.finding(Reason::Failed, object),
        VerdictKind::RunFailed => CHECK.finding(Reason::RunFailed, object).severity(Severity::Info),
        VerdictKind::NotReady | VerdictKind::Undecided => {
            Finding { wait: NOT_READY_WAIT, ..CHECK.finding(Reason::NotReady, object) }
        }
    };
    let finding = finding.detail(code(verdict));
    // An old object's age says nothing of when its trouble began.
    let is_new = object.created.filter(|created| context.now.since(*created) < finding.wait);
    if verdict.since.is_some() { finding.since(verdict.since) } else { finding.not_before(is_new) }
}

/// The problems that this one may only be repeating: those of the replicas and autoscalers below it, and of its mirrors.
fn joining_what_it_repeats<'s>(finding: Finding, chain: &Chain<'s>, context: &Context<'s>) -> Finding {
    let (state, tree) = (context.state, chain.tree(context));
    let mirrors = chain.root.object.resolved(&chain.root.verdict.mirrors);
    let mirrors = mirrors.filter(|mirror| state.may_read(&mirror.kind)).filter_map(|mirror| state.get(&mirror));
    let mirrors = mirrors.collect_vec();
    let those = |wanted: &dyn Fn(&Object) -> bool| {
        tree.iter().chain(&mirrors).filter(|object| wanted(object)).map(|object| object.reference()).collect_vec()
    };
    let replicated = those(&|object| object.replica_counts().next().is_some());
    let autoscalers = those(&|object| object.hpa().is_some());
    (finding.or_joins(replicated.clone(), Some(Topic::Controller)).or_joins(replicated, Some(Topic::Pods)))
        .or_joins([chain.root.object.reference()], Some(Topic::Own(CheckId::HpaOutOfSync)))
        .or_joins(autoscalers.clone(), Some(Topic::Own(CheckId::HpaInactive)))
        .or_joins(autoscalers, Some(Topic::Pods))
        .or_joins(mirrors.iter().map(|mirror| mirror.reference()), Some(Topic::Own(CHECK.id)))
}

/// The controller's reason, or else the field that says so. It becomes a label, so a sentence in either is left out.
fn code(verdict: &Verdict) -> &str {
    let is_word = |text: &&str| {
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '=' | '.' | '_' | '-'))
    };
    let says_nothing = matches!(verdict.reason.as_str(), "Failed" | "Failure" | "Error");
    [if says_nothing { "" } else { &verdict.reason }, &verdict.signal, &verdict.reason]
        .into_iter()
        .find(is_word)
        .unwrap_or_default()
}

fn advice(Troubled { object, verdict, .. }: &Troubled<'_>, context: &Context<'_>) -> Advice {
    let code = code(verdict);
    let (colon, named) = if code.is_empty() { ("", String::new()) } else { (": ", format!(" ({code})")) };
    let (headline, what, step) = match verdict.kind {
        VerdictKind::Failed => (
            "is failing",
            "Its controller reports that it cannot deliver the spec",
            "Correct what the controller reports. If that does not say enough, read the object's events and the \
             operator's log.",
        ),
        VerdictKind::NotReady | VerdictKind::Undecided => (
            "is not ready",
            "Its controller reports that it is not ready, and no error",
            "Find what it waits for in the object's conditions and events, and check that its operator is running.",
        ),
        VerdictKind::RunFailed => (
            "has ended in failure",
            "This run has failed, and its controller will not try it again",
            "Read why it failed, and start another run if none has succeeded since.",
        ),
    };
    let mut step = Step::new(step).run(kubectl("describe", &object.reference()));
    let mut owner = None;
    if verdict.kind != VerdictKind::RunFailed {
        step = step.risk("Deleting the object to force a retry may make its operator delete what it stands for.");
        owner = context.state.reading(Builtin::ALL, || Step::edit_the_owner(context.state, object));
    }
    Advice::new(format!("{headline}{colon}{code}"), format!("{what}{named}."))
        .quote(object, &verdict.quote())
        .then(step)
        .then(owner)
}
