//! The public names of checks, reasons and severities.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// The name of a check.
// Nearest the cause first: a problem is named after the earliest of its findings' checks.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum CheckId {
    ReplicasIgnored,
    ReplicasShort,
    RolloutStalled,
    SpecUnobserved,
    PdbNeverAllows,
    PdbExhausted,
    PdbBlocksAtMinScale,
    PdbSelectsNothing,
    DrainBlocked,
    HpaOutOfSync,
    HpaOverridden,
    HpaReplicasPinned,
    HpaInactive,
    HpaCapped,
    Orphaned,
    DeletionStuck,
    WebhookFailing,
    ReconcileFailing,
}

impl CheckId {
    /// Whether the rules of the first release alert on it. A new check goes at the end of the list.
    pub fn is_in_first_rules(self) -> bool {
        self <= Self::DeletionStuck
    }
}

/// Why a check holds. Each check's declaration says which of these it gives, and what they mean there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, IntoStaticStr, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Quota,
    Admission,
    Unschedulable,
    ImagePull,
    CrashLoop,
    Config,
    Probe,
    Init,
    Evicted,
    NodeUnavailable,
    NotCreated,
    NotReady,
    UnsafeSize,
    OperatorError,
    Unexplained,
    Paused,
    AbandonedRevision,
    GenerationLag,
    MaxUnavailableZero,
    MinAvailableTooHigh,
    Overlap,
    CannotCompute,
    UnhealthyPods,
    AutoscalerMinimum,
    NoMatch,
    Pdb,
    DoNotDisrupt,
    Single,
    Repeated,
    Manifest,
    TargetMissing,
    ScaledToZero,
    Ambiguous,
    NoMetrics,
    NoRequests,
    MaxReplicas,
    Labels,
    Annotations,
    Bounds,
    HpaMissing,
    Finalizer,
    Dependents,
    Content,
    ApiUnavailable,
    Node,
    OwnerGone,
    ParentGone,
    Detached,
    InvalidOwner,
    ServiceMissing,
    NoEndpoints,
    Volume,
    Gated,
    Failed,
    RunFailed,
}

/// `critical` is a page, `warning` a ticket, and `info` worth knowing.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Info,
    Warning,
    Critical,
}
