//! The volumes in a pod's spec.

use crate::kinds::wire::wire;
use crate::model::Text;

wire! {
    /// Protobuf nests the source that JSON writes in place, so the last two tags are never sent.
    pub struct PodVolume {
        volume_source: VolumeSource = (message, required, tag = 2),
        empty_dir: Option<Present> = (message, optional, tag = 1002),
        persistent_volume_claim: Option<ClaimSource> = (message, optional, tag = 1010),
    }

    pub struct VolumeSource {
        empty_dir: Option<Present> = (message, optional, tag = 2),
        persistent_volume_claim: Option<ClaimSource> = (message, optional, tag = 10),
    }

    pub struct Present {}

    pub struct ClaimSource {
        claim_name: String = (string, tag = 1),
    }
}

impl PodVolume {
    pub fn is_empty_dir(&self) -> bool {
        self.empty_dir.is_some() || self.volume_source.empty_dir.is_some()
    }

    pub fn claim(&self) -> Option<Text> {
        let claim = self.persistent_volume_claim.as_ref().or(self.volume_source.persistent_volume_claim.as_ref());
        claim.map(|claim| Text::name(&claim.claim_name))
    }
}
