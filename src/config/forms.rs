//! The forms that configured text must have. The JSON Schema holds the same patterns, so Helm refuses what kubegap would.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use regex::Regex;
use serde::{Deserialize, Deserializer, de};

use crate::model::Time;

pub struct Form {
    /// Reads the same in Rust, Go and JavaScript.
    pub pattern: &'static str,
    what: &'static str,
}

pub const NAMESPACE: Form = Form { pattern: "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", what: "the name of a namespace" };
pub const NAMESPACE_PATTERN: Form = Form {
    pattern: "^[a-z0-9*]([a-z0-9*-]{0,61}[a-z0-9*])?$",
    what: "the name of a namespace, in which a * may stand for any text",
};
pub const RESOURCE: Form = Form {
    pattern: r"^[a-z0-9-]+(\.[a-z0-9-]+)*$",
    what: "a resource's plural, with its group if it has one, such as configmaps or cronjobs.batch",
};
pub const GROUP: Form =
    Form { pattern: "^[a-z0-9*][a-z0-9.-]*$", what: "an API group without a version, such as keda.sh or *.upbound.io" };
pub const LABEL_KEY: Form = Form {
    pattern: "^([a-z0-9.-]+/)?[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?$",
    what: "the key of a Kubernetes label",
};
pub const LABEL_NAME: Form = Form { pattern: "^[A-Za-z][A-Za-z0-9_]*$", what: "the name of a Prometheus label" };
/// Prometheus's units alone: elsewhere `M` is a month, and a bare number is anybody's guess.
pub const DURATION: Form =
    Form { pattern: "^(0|([0-9]{1,6}[wdhms] ?){1,5})$", what: "a duration such as 90s, 15m, 1h30m or 2d" };
pub const URL: Form = Form {
    pattern: r"^https?://[A-Za-z0-9._~:/?#@!$&()*+,;=%\[\]-]+$",
    what: "an http or https URL; percent-encode its quotes, braces, spaces and other such characters",
};

impl Form {
    pub fn check_all<'a>(&self, key: &str, values: impl IntoIterator<Item = &'a String>) -> anyhow::Result<()> {
        let form = Regex::new(self.pattern)?;
        values.into_iter().try_for_each(|value| self.check(&form, value)).map_err(|error| anyhow!("{key}: {error}"))
    }

    fn check(&self, form: &Regex, value: &str) -> anyhow::Result<()> {
        ensure!(form.is_match(value), "{value:?} is not {}", self.what);
        Ok(())
    }
}

pub fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    parse_duration(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}

pub fn optional_duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    Option::<String>::deserialize(deserializer)?.as_deref().map(parse_duration).transpose().map_err(de::Error::custom)
}

pub fn optional_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Time>, D::Error> {
    let parse = |text: String| text.parse().map_err(|error| de::Error::custom(format!("{text:?}: {error}")));
    Option::<String>::deserialize(deserializer)?.map(parse).transpose()
}

fn parse_duration(text: &str) -> anyhow::Result<Duration> {
    static FORM: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| Regex::new(DURATION.pattern));
    DURATION.check(FORM.as_ref().map_err(Clone::clone)?, text)?;
    Ok(humantime::parse_duration(text)?)
}
