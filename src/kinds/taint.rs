//! A node's taints, and a pod's tolerations.

use std::fmt;

use super::wire::{WireTime, wire};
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
    pub struct WireTaint {
        key: String = (string, tag = 1),
        value: String = (string, tag = 2),
        effect: String = (string, tag = 3),
        time_added: WireTime = (message, required, tag = 4),
    }

    pub struct WireToleration {
        key: String = (string, tag = 1),
        operator: String = (string, tag = 2),
        value: String = (string, tag = 3),
        effect: String = (string, tag = 4),
    }
}

impl WireTaint {
    /// `None` for a taint that keeps no pod away.
    pub fn row(&self) -> Option<Taint> {
        let effect = self.effect.parse().ok().filter(|&effect| effect != Effect::PreferNoSchedule)?;
        Some(Taint { key: Text::sentence(&self.key), value: Text::identifier(&self.value), effect })
    }
}

impl WireToleration {
    pub fn row(&self) -> Toleration {
        Toleration {
            key: (!self.key.is_empty()).then(|| Text::sentence(&self.key)),
            value: (self.operator != "Exists").then(|| Text::identifier(&self.value)),
            effect: self.effect.parse().ok(),
        }
    }
}
