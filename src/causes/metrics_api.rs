//! An HPA lacks its metric, and the fault is with the one APIService that serves such metrics to every HPA.

use std::time::Duration;

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl};
use crate::finding::Topic;
use crate::kinds::api_service::ApiService;
use crate::kinds::{Builtin, Object};
use crate::model::{Condition, ObjectRef, Reason};
use crate::snapshot::{Reference, Snapshot};
use crate::state::Lookup;

pub const CAUSE: Cause = Cause { reads: &[Builtin::Hpa, Builtin::ApiService, Builtin::Service], recognise };

/// Newest first. The group of a metrics API is served at one or two of them.
const VERSIONS: [&str; 3] = ["v1", "v1beta2", "v1beta1"];

/// One or two workloads can lack metrics for reasons of their own, such as pods that have only just started.
const MANY_UNMEASURED: usize = 3;

/// An HPA that fails within this time of a change to the APIService fails because of it.
const SOON_AFTER: Duration = Duration::from_mins(10);

/// What the aggregator and the metrics clients say when the API itself fails, and not one metric behind it.
const API_FAILURES: [&str; 4] = [
    "could not find the requested resource",
    "unable to handle the request",
    "no known available metric versions",
    "API registered",
];

static FAILING: Reference = Reference { kind: Builtin::Hpa, targets: |hpa| api_used_by(hpa, blames_the_api) };
static UNMEASURED: Reference = Reference { kind: Builtin::Hpa, targets: |hpa| api_used_by(hpa, got_no_metrics) };
static WORKING: Reference =
    Reference { kind: Builtin::Hpa, targets: |hpa| api_used_by(hpa, |active| active.holds == Some(true)) };

/// From the reasons and the messages in `pkg/controller/podautoscaler/horizontal.go`.
fn group_of(active: &Condition) -> Option<&'static str> {
    let says = |words: &str| active.holds == Some(true) && active.message.contains(words);
    match active.reason.as_str() {
        "FailedGetResourceMetric" | "FailedGetContainerResourceMetric" => Some("metrics.k8s.io"),
        "FailedGetPodsMetric" | "FailedGetObjectMetric" => Some("custom.metrics.k8s.io"),
        "FailedGetExternalMetric" => Some("external.metrics.k8s.io"),
        _ if says("external metric") => Some("external.metrics.k8s.io"),
        _ if says(" resource") => Some("metrics.k8s.io"),
        _ => says(" metric ").then_some("custom.metrics.k8s.io"),
    }
}

/// The version is left out of the name.
fn api_used_by(object: &Object, counts: fn(&Condition) -> bool) -> Vec<ObjectRef> {
    let active = object.hpa().and_then(|hpa| hpa.conditions.get("ScalingActive")).filter(|active| counts(active));
    active.and_then(group_of).map(|group| Builtin::ApiService.named("", group)).into_iter().collect()
}

fn blames_the_api(inactive: &Condition) -> bool {
    API_FAILURES.iter().any(|words| inactive.message.contains(words))
}

fn got_no_metrics(inactive: &Condition) -> bool {
    inactive.message.contains("no metrics returned from resource metrics API")
}

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let inactive = object.hpa()?.conditions.when("ScalingActive", false)?;
    let group = group_of(inactive)?;
    let count = |users| snapshot.referrers(users, &Builtin::ApiService.named("", group)).len();
    let found =
        VERSIONS.map(|version| snapshot.state.lookup(Builtin::ApiService.kind(), "", &format!("{version}.{group}")));
    if found.iter().all(|api| matches!(api, Lookup::Absent)) {
        return (blames_the_api(inactive) && count(&WORKING) == 0).then(|| not_installed(object, group));
    }
    let served = found.into_iter().filter_map(Lookup::found).filter_map(|api| Some((api, api.api_service()?)));
    let (api, row) = served.min_by_key(|(_, row)| row.conditions.when("Available", false).is_none())?;
    let lag =
        row.pointed.as_ref().zip(inactive.changed).map(|((_, at), failed)| failed.since(*at).max(at.since(failed)));
    let is_repointed = lag.is_some_and(|lag| lag <= SOON_AFTER);
    let obstacle = if let Some(down) = row.conditions.when("Available", false) {
        let outage = row.service.as_ref().and_then(|service| snapshot.outage(service));
        let obstacle = Obstacle::new(Reason::NoMetrics, api, move |_| unavailable(api, row, down));
        Obstacle { suspect: outage.and_then(|outage| outage.workload), ..obstacle }
    } else if count(&WORKING) > 0 {
        return None;
    } else if blames_the_api(inactive) && count(&FAILING) > usize::from(!is_repointed) {
        Obstacle::new(Reason::NoMetrics, api, move |_| wrong_adapter(api, row, is_repointed))
    } else if got_no_metrics(inactive) && count(&UNMEASURED) >= MANY_UNMEASURED {
        Obstacle::new(Reason::NoMetrics, api, move |_| empty(api, row))
    } else {
        return None;
    };
    Some(obstacle.rooted_at(api.reference(), Topic::Pods))
}

fn not_installed<'s>(hpa: &'s Object, group: &'static str) -> Obstacle<'s> {
    let obstacle = Obstacle::new(Reason::NoMetrics, hpa, move |_| {
        let server = if group == "metrics.k8s.io" { "metrics-server" } else { "the adapter that has these metrics" };
        let step = Step::new(format!("Install {server}, which registers that API."))
            .run("kubectl get apiservices".to_owned())
            .risk("The HPAs scale as soon as they have their metrics.");
        Advice::new("no metrics API is installed", format!("No APIService serves {group}.")).then(step)
    });
    obstacle.rooted_at(Builtin::ApiService.named("", &format!("v1beta1.{group}")), Topic::Pods)
}

fn server(row: &ApiService) -> String {
    row.service.as_ref().map_or_else(|| "the API server".to_owned(), ObjectRef::to_string)
}

fn unavailable(api: &Object, row: &ApiService, down: &Condition) -> Advice {
    let (own, server) = (api.reference(), server(row));
    // The aggregator gives this reason only once the Service has an endpoint to call.
    let step = if down.reason == "FailedDiscoveryCheck" {
        format!(
            "{server} has an endpoint, and the API server gets no good answer from it. After a timeout, open the \
             network from the control plane to that port: a firewall, a NetworkPolicy or the pod network may block \
             it. After any other error, read that pod's log."
        )
    } else {
        format!("The metrics API is down: repair what stands behind {server}.")
    };
    Advice::new("the metrics API is down", format!("{own}, which {server} serves, is not available."))
        .quote_condition(api, down)
        .then(Step::new(step).run(kubectl("describe", &own)))
}

fn wrong_adapter(api: &Object, row: &ApiService, is_repointed: bool) -> Advice {
    let own = api.reference();
    let what = format!("{own} is available, and points at {}, which has the metric of no HPA.", server(row));
    let who = row.pointed.as_ref().filter(|_| is_repointed);
    let step = Step::new(
        "A cluster has only one such API. Point it back at the adapter that has these metrics, and stop the other \
         adapter from registering it, or it takes it again.",
    );
    let risk = "HPAs that use the other adapter's metrics lose them, and these start to scale at once.";
    Advice::new("the metrics API points at another adapter", what)
        .and(who.map(|(manager, at)| format!("{manager} pointed it there at {at}.")).unwrap_or_default())
        .then(step.run(kubectl("edit", &own)).risk(risk))
}

fn empty(api: &Object, row: &ApiService) -> Advice {
    let (own, server) = (api.reference(), server(row));
    let step = Step::new(format!(
        "Read the log of the pods behind {server}. Most often they cannot reach the kubelets, or do not trust their \
         certificates."
    ));
    Advice::new("the metrics API returns nothing", format!("{own} is available, and has metrics for no HPA."))
        .then(step.run("kubectl top nodes".to_owned()).risk("The HPAs scale as soon as they have their metrics."))
}
