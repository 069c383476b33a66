//! Which custom kinds tend to hold credentials in their specs. kubegap keeps none of a spec, but its token can read it.

use crate::model::Kind;

/// Anywhere in a kind's name.
const WORDS: [&str; 7] = ["accesskey", "apikey", "credential", "encryptionkey", "password", "secret", "token"];

/// Kinds that take values, parameters, manifests or connection settings inline.
const KINDS: &str = "Application ApplicationSet ClusterOutput HelmChart HelmChartConfig HelmRelease KafkaConnector \
    GrafanaDatasource KongClusterPlugin KongPlugin KubeadmConfig KubeadmControlPlane MachineConfig Object Output \
    PipelineRun Release Stack TaskRun Terraform Workflow Workspace";

/// These only say where a secret is, or hold it encrypted.
const POINTERS: [&str; 4] = ["ExternalSecret", "PushSecret", "SealedSecret", "SecretStore"];

pub fn tend_to_be_in(kind: &Kind) -> bool {
    let (name, lower) = (kind.name(), kind.name().to_lowercase());
    let is_pointer = POINTERS.iter().any(|pointer| name.ends_with(pointer));
    KINDS.split(' ').any(|listed| listed == name) || (WORDS.iter().any(|word| lower.contains(word)) && !is_pointer)
}
