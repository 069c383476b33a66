//! The abbreviations in which dashboards are written, and the parts of them that the configuration decides.
//!
//! | Abbreviation | Stands for |
//! | --- | --- |
//! | `<cluster>`, `<namespace>` | The names of those labels |
//! | `<scope>` | Matchers for the chosen clusters and replicas of kubegap |
//! | `<namespaced>` | Those, and the chosen namespaces |
//! | `<chosen>` | Those, and the chosen name and copied labels, which only a problem's series have |
//! | `<listed>` | The chosen ones of `rules.clusters`, followed by `or`; or nothing |

use itertools::Itertools;
use serde_json::Value;

use crate::config::Config;

pub struct Vocabulary {
    cluster: String,
    namespace: String,
    /// The names of the copied labels.
    pub(super) copied: Vec<String>,
    /// A matcher for each of them, after a comma.
    filters: String,
    listed: String,
}

impl Vocabulary {
    pub fn of(config: &Config) -> Self {
        let (cluster, copied) = (&config.rules.cluster_label, config.label_names());
        Self {
            cluster: cluster.clone(),
            namespace: config.rules.namespace_label.clone(),
            filters: copied.iter().map(|label| format!(r#", {label}=~"${label}""#)).join(""),
            copied,
            listed: listed(cluster, &config.rules.clusters),
        }
    }

    /// Each part as `@@name@@`, which the chart's `dashboards.yaml` fills in.
    #[cfg(test)]
    pub fn blank() -> Self {
        Self {
            cluster: "@@cluster@@".to_owned(),
            namespace: "@@namespace@@".to_owned(),
            copied: vec!["label_COPIED".to_owned()],
            filters: "@@filters@@".to_owned(),
            listed: "@@listed@@".to_owned(),
        }
    }

    pub(super) fn spell_out(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.spelt(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.spell_out(item)),
            Value::Object(fields) => {
                *fields = std::mem::take(fields).into_iter().map(|(key, field)| (self.spelt(&key), field)).collect();
                fields.values_mut().for_each(|field| self.spell_out(field));
            }
            _ => {}
        }
    }

    /// `<listed>` holds the user's text, so it comes last.
    fn spelt(&self, text: &str) -> String {
        text.replace("<chosen>", &format!(r#"<namespaced>, name=~"$name"{}"#, self.filters))
            .replace("<namespaced>", r#"<scope>, <namespace>=~"$namespace""#)
            .replace("<scope>", r#"job=~"$job", instance=~"$instance", <cluster>=~"$cluster""#)
            .replace("<cluster>", &self.cluster)
            .replace("<namespace>", &self.namespace)
            .replace("<listed>", &self.listed)
    }
}

fn listed(label: &str, clusters: &[String]) -> String {
    if clusters.is_empty() {
        return String::new();
    }
    // Grafana would read `$` and `[[` as the start of a variable, and `label_replace` a single `$` as that of a group.
    let literal = |name: &str| Value::from(name).to_string().replace('$', r"\x24\x24").replace('[', r"\x5b");
    let one = |name: &String| format!(r#"label_replace(vector(1), "{label}", {}, "", "")"#, literal(name));
    // No matcher applies to a made-up series, so the chosen ones are marked, and the mark is asked for.
    format!(
        r#"label_replace({}, "__chosen", "1", "{label}", "$cluster") and on (__chosen) label_replace(vector(1), "__chosen", "1", "", "") or "#,
        clusters.iter().map(one).join(" or ")
    )
}
