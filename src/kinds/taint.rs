//! A node's taints, and a pod's tolerations.

use std::fmt;

use super::wire::{Str, WireTime, wire};
use crate::model::{Text, pooled};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Taint {
    pub key: Text,
    pub value: Text,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

/// A part that is `None` stands for any.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Toleration {
    pub key: Option<Text>,
    value: Option<Text>,
    effect: Option<Effect>,
}

pooled!(Taint, Toleration);

impl Taint {
    pub fn no_schedule(key: &str) -> Self {
        Self { key: key.into(), value: Text::EMPTY, effect: Effect::NoSchedule }
    }
}

impl Toleration {
    /// As `ToleratesTaint` in `k8s.io/api/core/v1/toleration.go`.
    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.effect.is_none_or(|effect| effect == taint.effect)
            && self.key.as_ref().is_none_or(|key| *key == taint.key)
            && self.value.as_ref().is_none_or(|value| *value == taint.value)
    }
}

/// As `kubectl taint` spells it.
impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{sign}{}:{}", self.key, self.value, self.effect)
    }
}

wire! {
    pub struct WireTaint<'a> {
        key: Str<'a> = 1,
        value: Str<'a> = 2,
        effect: Str<'a> = 3,
        time_added: WireTime = 4,
    }

    pub struct WireToleration<'a> {
        key: Str<'a> = 1,
        operator: Str<'a> = 2,
        value: Str<'a> = 3,
        effect: Str<'a> = 4,
    }
}

impl WireTaint<'_> {
    /// `None` for a taint that keeps no pod away.
    pub fn row(&self) -> Option<Taint> {
        let effect = self.effect.parse().ok().filter(|&effect| effect != Effect::PreferNoSchedule)?;
        Some(Taint { key: Text::sentence(&self.key), value: Text::identifier(&self.value), effect })
    }
}

impl WireToleration<'_> {
    pub fn row(&self) -> Toleration {
        Toleration {
            key: (!self.key.is_empty()).then(|| Text::sentence(&self.key)),
            value: (self.operator != "Exists").then(|| Text::identifier(&self.value)),
            effect: self.effect.parse().ok(),
        }
    }
}
