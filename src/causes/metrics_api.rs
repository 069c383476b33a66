//! An HPA lacks its metric, and the fault is with the one APIService that serves such metrics to every HPA.

use std::time::Duration;

use super::{Cause, Obstacle};
use crate::advice::{Advice, Step, kubectl};
use crate::finding::Topic;
use crate::kinds::{Builtin, Object};
use crate::model::{Condition, ObjectRef, Reason};
use crate::snapshot::{Reference, Snapshot};

pub const CAUSE: Cause = Cause { reads: &[Builtin::Hpa, Builtin::ApiService, Builtin::Service], recognise };

/// An HPA that fails within this time of a change to the APIService fails because of it.
const SOON_AFTER: Duration = Duration::from_mins(10);

/// What the aggregator and the metrics clients say when the API itself fails, and not one metric behind it.
const API_FAILURES: [&str; 4] = [
    "could not find the requested resource",
    "unable to handle the request",
    "no known available metric versions",
    "API registered",
];

static FAILING: Reference = Reference { kind: Builtin::Hpa, targets: |hpa| api_used_by(hpa, false) };
static WORKING: Reference = Reference { kind: Builtin::Hpa, targets: |hpa| api_used_by(hpa, true) };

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
fn api_used_by(object: &Object, is_working: bool) -> Vec<ObjectRef> {
    let active = object.hpa().and_then(|hpa| hpa.conditions.when("ScalingActive", is_working));
    let counts = |active: &&Condition| is_working || blames_the_api(active);
    active.filter(counts).and_then(group_of).map(|group| Builtin::ApiService.named("", group)).into_iter().collect()
}

fn blames_the_api(inactive: &Condition) -> bool {
    API_FAILURES.iter().any(|words| inactive.message.contains(words))
}

fn recognise<'s>(object: &'s Object, snapshot: &Snapshot<'s>) -> Option<Obstacle<'s>> {
    let inactive = object.hpa()?.conditions.when("ScalingActive", false)?;
    let group = group_of(inactive)?;
    let named = |version| snapshot.state.lookup(Builtin::ApiService.kind(), "", &format!("{version}.{group}")).found();
    let served =
        ["v1", "v1beta2", "v1beta1"].into_iter().filter_map(named).filter_map(|api| Some((api, api.api_service()?)));
    let (api, row) = served.min_by_key(|(_, row)| row.conditions.when("Available", false).is_none())?;
    let down = row.conditions.when("Available", false);
    let lag =
        row.pointed.as_ref().zip(inactive.changed).map(|((_, at), failed)| failed.since(*at).max(at.since(failed)));
    let repointed = row.pointed.as_ref().filter(|_| lag.is_some_and(|lag| lag <= SOON_AFTER));
    let count = |users| snapshot.referrers(users, &Builtin::ApiService.named("", group)).len();
    let is_wrong = || count(&WORKING) == 0 && count(&FAILING) > usize::from(repointed.is_none());
    if down.is_none() && !(blames_the_api(inactive) && is_wrong()) {
        return None;
    }
    let obstacle = Obstacle::new(Reason::NoMetrics, api, move |_| {
        let own = api.reference();
        let by = row.service.as_ref().map_or_else(|| "the API server".to_owned(), ObjectRef::to_string);
        if let Some(down) = down {
            let step = Step::new(format!("The metrics API is down: repair what stands behind {by}."))
                .run(kubectl("describe", &own));
            let what = format!("{own}, which {by} serves, is not available.");
            return Advice::new("the metrics API is down", what).quote_condition(api, down).then(step);
        }
        let what = format!("{own} is available, and points at {by}, which has the metric of no HPA.");
        let who = repointed.map(|(manager, at)| format!("{manager} pointed it there at {at}.")).unwrap_or_default();
        let step = Step::new(
            "A cluster has only one such API. Point it back at the adapter that has these metrics, and stop the other \
             adapter from registering it, or it takes it again.",
        );
        let risk = "HPAs that use the other adapter's metrics lose them, and these start to scale at once.";
        Advice::new("the metrics API points at another adapter", what)
            .and(who)
            .then(step.run(kubectl("edit", &own)).risk(risk))
    });
    let outage = |service| snapshot.outage(service);
    let suspect = row.service.as_ref().filter(|_| down.is_some()).and_then(outage).and_then(|outage| outage.workload);
    Some(Obstacle { suspect, ..obstacle }.rooted_at(api.reference(), Topic::Pods))
}
