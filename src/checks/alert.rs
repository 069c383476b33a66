//! What a check's alert rule needs to know of it, beyond its name and its wait.

use crate::kinds::Builtin;

pub struct AlertTraits {
    pub mixin_overlap: MixinOverlap,
    pub after_restart: AfterRestart,
    /// Whether its findings alert also where they are part of a problem that another check names.
    pub is_news: bool,
}

impl AlertTraits {
    pub const USUAL: Self =
        Self { mixin_overlap: MixinOverlap::None, after_restart: AfterRestart::Unchanged, is_news: false };
}

/// What kubernetes-mixin alerts on too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MixinOverlap {
    None,
    Kinds(&'static [Builtin]),
    Whole,
}

/// What a restarted kubegap no longer knows, and Prometheus still does.
pub enum AfterRestart {
    Unchanged,
    /// The wait begins anew when the problem rises above `info`, and no object records when that was.
    DatedFromInfo,
    /// Only a watch sees an override. Its alert lasts for the rest of `overrideWindow`.
    OverrideForgotten,
}
