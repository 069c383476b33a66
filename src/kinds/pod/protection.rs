//! Karpenter's `do-not-disrupt` annotation, as its `pkg/utils/pod/scheduling.go` reads it.

use std::time::Duration;

use crate::kinds::meta::Meta;
use crate::model::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    Lasting,
    /// For a time from the pod's start. It has no end while the pod has not started.
    Until(Option<Time>),
}

impl Protection {
    pub(super) fn of(metadata: &Meta, started: Option<Time>) -> Option<Self> {
        match metadata.annotation("karpenter.sh/do-not-disrupt")? {
            "true" => Some(Self::Lasting),
            value => go_duration(value).map(|duration| Self::Until(started.map(|started| started.plus(duration)))),
        }
    }

    pub fn holds(self, now: Time) -> bool {
        !matches!(self, Self::Until(Some(end)) if end <= now)
    }
}

/// A positive duration as Go's `time.ParseDuration` takes it, which knows no days and no spaces.
fn go_duration(text: &str) -> Option<Duration> {
    let is_number = |c: char| c.is_ascii_digit() || c == '.';
    let (mut rest, mut seconds) = (text.strip_prefix('+').unwrap_or(text), 0.0);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !is_number(c))?);
        let (unit, after) = after.split_at(after.find(is_number).unwrap_or(after.len()));
        let unit = match unit {
            "ns" => 1e-9,
            "us" | "µs" | "μs" => 1e-6,
            "ms" => 1e-3,
            "s" => 1.0,
            "m" => 60.0,
            "h" => 3600.0,
            _ => return None,
        };
        seconds += number.parse::<f64>().ok()? * unit;
        rest = after;
    }
    (1e-9..i64::MAX as f64 / 1e9).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_positive_go_duration_protects() {
        for (text, seconds) in [("1h45m", 6300), ("1.5h", 5400), ("+90s", 90), (".5m", 30), ("2000ms", 2)] {
            assert_eq!(go_duration(text), Some(Duration::from_secs(seconds)), "{text}");
        }
        for text in ["", "0", "0s", "-1h", "2d", "1h 5m", "30", "h", "1..h", "false", "True", "9999999h"] {
            assert_eq!(go_duration(text), None, "{text}");
        }
    }
}
