//! The volumes in a pod's spec.

use crate::kinds::wire::{Str, wire};
use crate::model::Text;

wire! {
    /// Protobuf nests the source that JSON writes in place, so the last two tags are never sent.
    pub struct PodVolume<'a> {
        volume_source: VolumeSource<'a> = 2,
        empty_dir: Option<Present> = 1002,
        persistent_volume_claim: Option<ClaimSource<'a>> = 1010,
    }

    pub struct VolumeSource<'a> {
        empty_dir: Option<Present> = 2,
        persistent_volume_claim: Option<ClaimSource<'a>> = 10,
    }

    pub struct Present {}

    pub struct ClaimSource<'a> {
        claim_name: Str<'a> = 1,
    }
}

impl PodVolume<'_> {
    pub fn is_empty_dir(&self) -> bool {
        self.empty_dir.is_some() || self.volume_source.empty_dir.is_some()
    }

    pub fn claim(&self) -> Option<Text> {
        let claim = self.persistent_volume_claim.as_ref().or(self.volume_source.persistent_volume_claim.as_ref());
        claim.map(|claim| Text::name(&claim.claim_name))
    }
}
