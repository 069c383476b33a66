//! Every metric's name, labels and meaning. The exposition, the rules, the dashboards and the reference read these.

pub struct Metric {
    /// A counter's ends in `_total`.
    pub name: &'static str,
    pub labels: &'static [&'static str],
    pub help: &'static str,
}

impl Metric {
    pub fn is_counter(&self) -> bool {
        self.name.ends_with("_total")
    }
}

macro_rules! metrics {
    ($($constant:ident = $name:literal $labels:expr, $help:literal;)*) => {
        $(pub const $constant: Metric = Metric { name: $name, labels: $labels, help: $help };)*
        #[cfg(test)]
        pub const ALL: &[&Metric] = &[$(&$constant),*];
    };
}

/// The labels that name an object, and then others.
macro_rules! object {
    ($($label:literal),*) => { &["namespace", "group", "kind", "name", $($label),*] };
}

/// The labels of `kubegap_problem_info` that hold text.
pub const PROBLEM_TEXT: [&str; 6] = ["summary", "what", "step", "command", "risk", "evidence"];

/// The namespace of `kubegap_namespace_probe`, which no real one can be.
pub const PROBE_NAMESPACE: &str = "_probe";

metrics! {
    REPLICAS_DESIRED = "kubegap_replicas_desired" object!["component"], "Replicas asked for.";
    REPLICAS_CURRENT = "kubegap_replicas_current" object!["component"], "Replicas that exist. Absent where unknown.";
    REPLICAS_READY = "kubegap_replicas_ready" object!["component"], "Replicas that are ready. Absent where unknown.";
    REPLICAS_GAP = "kubegap_replicas_gap" object!["component"],
        "Desired minus ready, or minus current where ready is unknown. Negative is a surplus.";

    PDB_HEADROOM = "kubegap_pdb_headroom" object![],
        "Ready pods that the API would evict now. Absent if the budget selects no pod.";
    PDB_HEADROOM_WHEN_HEALTHY = "kubegap_pdb_headroom_when_healthy" object![], "Headroom with every pod ready.";
    PDB_HEADROOM_AT_MIN_SCALE = "kubegap_pdb_headroom_at_min_scale" object![],
        "Headroom with every pod ready at the autoscaler's minimum, where there is one.";
    PDB_BLOCKED_PODS = "kubegap_pdb_blocked_pods" object![],
        "Pods of the budget whose eviction would be refused now, each tried alone.";
    NODE_BLOCKED_PODS = "kubegap_node_blocked_pods" &["node"],
        "Pods on the node whose eviction would be refused now, where above 0.";

    HPA_OVERRIDES = "kubegap_hpa_overrides_total" object!["manager", "direction"],
        "Changes to an autoscaled object's replicas that its autoscaler did not make.";
    HPA_OVERRIDE_LAST_TIMESTAMP = "kubegap_hpa_override_last_timestamp_seconds" object!["manager"],
        "When the latest override was seen.";
    HPA_OVERRIDE_LAST_FROM = "kubegap_hpa_override_last_from_replicas" object!["manager"],
        "Replicas before the latest override.";
    HPA_OVERRIDE_LAST_TO = "kubegap_hpa_override_last_to_replicas" object!["manager"],
        "Replicas after the latest override.";
    HPA_PROBLEM_MIN = "kubegap_hpa_problem_min_replicas" object![], "The minimum of an HPA that is a problem's root.";
    HPA_PROBLEM_MAX = "kubegap_hpa_problem_max_replicas" object![], "Its maximum.";
    HPA_PROBLEM_CURRENT = "kubegap_hpa_problem_current_replicas" object![],
        "The replicas that its target is set to. Absent where unknown.";

    ORPHANED_OBJECTS = "kubegap_orphaned_objects" &["namespace", "group", "kind", "reason"],
        "Objects whose owner or parent is gone.";
    TERMINATING_OBJECTS = "kubegap_terminating_objects" &["namespace", "group", "kind", "finalizer"],
        "Objects whose deletion is pending: once for each finalizer, or under an empty one.";
    DEPENDENTS_REMAINING = "kubegap_deletion_dependents_remaining" object![],
        "Children left of a parent that is terminating or gone.";

    FINDING_SINCE = "kubegap_finding_since_timestamp_seconds" object!["component", "check", "reason"],
        "When a finding began or last made progress.";
    PROBLEM_SINCE = "kubegap_problem_since_timestamp_seconds"
        object!["component", "check", "reason", "detail", "severity"],
        "When a problem began or last made progress. Named by its root, with the copied labels as label_*.";
    PROBLEM_OBJECTS = "kubegap_problem_objects" object!["component", "check", "reason", "detail", "severity"],
        "Objects that a problem affects. Named by its root, with the copied labels as label_*.";
    PROBLEM_DUE = "kubegap_problem_due_timestamp_seconds"
        object!["component", "check", "reason", "detail", "severity"],
        "When a problem should alert, after its own wait. With the copied labels as label_*.";
    PROBLEM_INFO = "kubegap_problem_info"
        object![
            "component", "check", "reason", "detail", "severity", "summary", "what", "step", "command", "risk", "evidence"
        ],
        "Always 1. A problem's text and first step, with the copied labels as label_*.";
    FINDINGS = "kubegap_findings" &["check"], "Findings that are not muted, beyond the cap too. Absent if unknown.";
    FINDINGS_MUTED = "kubegap_findings_muted" &["check"], "Findings that are muted. Absent if unknown.";
    PROBLEMS_TRUNCATED = "kubegap_problems_truncated" &["check"],
        "Problems beyond maxSeriesPerCheck, which have no series and so no alert.";
    CHECK_WAIT = "kubegap_check_wait_seconds" &["check"], "How long a problem of the check lasts before it alerts.";
    CHECK_EVALUATED = "kubegap_check_evaluated" &["check"], "1, or 0 when the check lacks a kind that it needs.";

    RESOURCE_STATE = "kubegap_resource_state" &["namespace", "group", "kind", "state"],
        "1 for the present state of a kind: syncing, live, stale, forbidden or not-granted.";
    SYNCED = "kubegap_synced" &["what"],
        "1 while some kind is live and none is syncing, stale or forbidden. At 0, the label names those kinds.";
    OBJECTS = "kubegap_objects" &["group", "kind"], "Objects held of a kind that is live.";
    UNJUDGED_OBJECTS = "kubegap_unjudged_objects" &["group", "kind"],
        "Objects that could not be decoded, or on which a profile fails, where above 0.";
    WATCH_EVENTS = "kubegap_watch_events_total" &["group", "kind"], "Changes that watches have delivered.";
    LISTS = "kubegap_lists_total" &["group", "kind"], "Lists read to their end.";
    ERRORS = "kubegap_errors_total" &["group", "kind", "cause"],
        "Failed requests to the API server, and objects that could not be decoded.";
    PROFILE_ERRORS = "kubegap_profile_errors_total" &["profile"], "Objects on which a profile's expression failed.";
    CONFIG_RELOADED = "kubegap_config_last_reload_successful" &[],
        "1, or 0 while the configuration file is refused and earlier settings apply.";
    CONFIG_WARNINGS = "kubegap_config_warnings" &[], "Settings and mute annotations that have no effect.";
    NAMESPACE_PROBE = "kubegap_namespace_probe" &["namespace"],
        "Always 1, with the namespace _probe. It shows under which label a scrape has put the objects' namespaces.";
    BUILD_INFO = "kubegap_build_info" &["version"], "Always 1.";
    PROCESS_CPU = "process_cpu_seconds_total" &[], "User and system CPU time spent.";
    PROCESS_MEMORY = "process_resident_memory_bytes" &[], "Resident memory.";
    PROCESS_START = "process_start_time_seconds" &[], "When the process started.";
    PROCESS_OPEN_FDS = "process_open_fds" &[], "Open file descriptors.";
}
