//! Reads the configuration file, and says what is wrong with it in one line.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;

use super::{Config, Mute, forms};

/// As much as a ConfigMap can hold, several times over.
const MOST_BYTES: u64 = 8 << 20;

impl Config {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let decode =
            |file| io::read_to_string(DecodeReaderBytesBuilder::new().strip_bom(true).build(file).take(MOST_BYTES + 1));
        let text = File::open(path).and_then(decode).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(text.len() as u64 <= MOST_BYTES, "{}: a configuration is at most 8 MiB", path.display());
        Self::parse(&text).with_context(|| path.display().to_string())
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let config = deserialize(text).map_err(|error| anyhow!(explain(&error, text)))?.unwrap_or_default();
        config.validate()?;
        Ok(config)
    }

    fn validate(&self) -> anyhow::Result<()> {
        forms::NAMESPACE.check_all("namespaces", &self.namespaces)?;
        forms::NAMESPACE.check_all("excludeNamespaces", &self.exclude_namespaces)?;
        forms::GROUP.check_all("excludeGroups", &self.exclude_groups)?;
        forms::RESOURCE.check_all("resources", &self.resources)?;
        forms::LABEL_KEY.check_all("labels", &self.labels)?;
        if let Some(name) = self.namespaces.iter().duplicates().next() {
            bail!("namespaces: {name} is there twice");
        }
        if !self.namespaces.is_empty() && !self.namespaces.iter().any(|name| self.covers(name)) {
            bail!("excludeNamespaces: it excludes every one of `namespaces`, so nothing would be watched");
        }
        if let Some(name) = self.label_names().into_iter().duplicates().next() {
            bail!("labels: two of them would both be copied as {name}");
        }
        if let Some(name) = self.profiles.iter().map(|profile| &profile.name).duplicates().next() {
            bail!("profiles: two of them are named {name}");
        }
        let matches_all = |mute: &Mute| mute.check.is_none() && [&mute.namespace, &mute.kind, &mute.name] == [&None; 3];
        if let Some(index) = self.mutes.iter().position(matches_all) {
            bail!("mutes[{index}]: it has no check, namespace, kind or name, and would mute everything");
        }
        ensure!(self.max_series_per_check > 0, "maxSeriesPerCheck: with 0, nothing could alert");
        ensure!(!self.override_window.is_zero(), "overrideWindow: it must be longer than 0s");
        self.rules.validate(&self.label_names())
    }
}

/// The tree refuses a key that is there twice, and resolves `<<`. Only the text gives errors their lines.
fn deserialize(text: &str) -> serde_yaml::Result<Option<Config>> {
    let written: serde_yaml::Value = serde_yaml::from_str(text)?;
    let mut merged = written.clone();
    merged.apply_merge()?;
    if merged == written { serde_yaml::from_str(text) } else { serde_yaml::from_value(merged) }
}

/// Adds to serde's message the profile that it is in, and the nearest valid name to an unknown one.
fn explain(error: &serde_yaml::Error, text: &str) -> String {
    let message = error.to_string();
    let profile = profile_name(&message, text).map(|name| format!("profile {name}: ")).unwrap_or_default();
    let line = error.location().map(|location| location.line());
    let pasted = line.and_then(|line| pasted_mistake(text, line)).unwrap_or_default();
    format!("{profile}{}{pasted}", with_nearest(&message, line).unwrap_or(message))
}

/// What a copy from a web page or a chat leaves in a line, and an editor does not show.
fn pasted_mistake(text: &str, number: usize) -> Option<String> {
    let mistake = match text.lines().nth(number.checked_sub(1)?)? {
        line if line.contains('\u{a0}') => "has a no-break space, which YAML does not take for a space",
        line if line.trim_start_matches(' ').starts_with('\t') => "is indented with a tab, and YAML needs spaces",
        line if line.starts_with("```") => "is a Markdown fence",
        _ => return None,
    };
    Some(format!("; line {number} {mistake}"))
}

fn profile_name(message: &str, text: &str) -> Option<String> {
    let index: usize = message.strip_prefix("profiles[")?.split_once(']')?.0.parse().ok()?;
    let file: serde_yaml::Value = serde_yaml::from_str(text).ok()?;
    file["profiles"][index]["name"].as_str().map(str::to_owned)
}

fn with_nearest(message: &str, line: Option<usize>) -> Option<String> {
    let (unknown, expected) = message.split_once("`, expected ")?;
    let (_, typed) = unknown.split_once('`')?;
    let distance = |valid: &&str| strsim::damerau_levenshtein(&valid.to_lowercase(), &typed.to_lowercase());
    let nearest = expected.split('`').skip(1).step_by(2).min_by_key(distance)?;
    let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
    let unknown = unknown.replace("unknown field", "unknown key").replace("unknown variant", "unknown name");
    Some(format!("{line}{unknown}`; the nearest valid one is `{nearest}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        Config::parse(text).unwrap_err().to_string()
    }

    #[test]
    fn an_unknown_key_is_named_with_its_line_and_the_nearest_one() {
        let nearest = "line 2: unknown key `namspaces`; the nearest valid one is `namespaces`";
        assert_eq!(error("labels: []\nnamspaces: [a]"), nearest);
        let nearest = "line 3: checks: unknown name `hpa-caped`; the nearest valid one is `hpa-capped`";
        assert_eq!(error("checks:\n  orphaned: {}\n  hpa-caped: {wait: 5m}"), nearest);
    }

    #[test]
    fn a_broken_expression_is_named_with_its_profile_and_position() {
        let text =
            "profiles:\n- name: widgets\n  resources:\n  - kind: Widget\n    plural: widgets\n    when: self.a +";
        let error = error(text);
        assert!(error.starts_with("profile widgets: profiles[0].resources[0].when: "), "{error}");
        assert!(error.contains("at 1:9") && error.contains("line 6"), "{error}");
    }

    #[test]
    fn a_value_that_would_silently_do_the_wrong_thing_is_refused_by_name() {
        for (text, expected) in [
            ("namespaces: ['team-*']", "namespaces: \"team-*\" is not the name of a namespace"),
            ("namespaces: [a, a]", "namespaces: a is there twice"),
            ("{namespaces: [a], excludeNamespaces: [a]}", "nothing would be watched"),
            ("resources: ['*']", "resources: \"*\" is not a resource's plural"),
            ("labels: ['a\"}']", "labels: \"a\\\"}\" is not the key of a Kubernetes label"),
            ("mutes: [{check: orphaned}, {reason: noise}]", "mutes[1]: it has no check"),
            ("mutes: [{name: a, until: 30.6.2027}]", "\"30.6.2027\": expected a time"),
            ("checks: {orphaned: {wait: 15M}}", "\"15M\" is not a duration"),
            ("checks: {orphaned: {wait: 900}}", "\"900\" is not a duration"),
            ("maxSeriesPerCheck: 0", "nothing could alert"),
            ("checks: {orphaned: {wait: 2h}, orphaned: {severity: info}}", "duplicate entry with key \"orphaned\""),
        ] {
            assert!(error(text).contains(expected), "{text}: {}", error(text));
        }
    }

    #[test]
    fn a_mistake_that_an_editor_does_not_show_is_named() {
        for (text, expected) in [
            ("rules:\n\tclusterLabel: region", "line 2 is indented with a tab"),
            ("rules:\n  clusterLabel:\u{a0}region", "line 2 has a no-break space"),
            ("rules:\n\u{a0}\u{a0}clusterLabel: region", "line 2 has a no-break space"),
            ("```yaml\nlabels: [team]\n```", "line 1 is a Markdown fence"),
        ] {
            assert!(error(text).contains(expected), "{}", error(text));
        }
    }

    #[test]
    fn merge_keys_read_as_they_do_in_helms_values() {
        let config = Config::parse("mutes: [&a {name: a, until: 2027-06-30}, {<<: *a, name: b}]").unwrap();
        assert_eq!((config.mutes[1].name.as_deref(), config.mutes[1].until), (Some("b"), "2027-06-30".parse().ok()));
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let text = "\u{feff}labels: [team]\r\nchecks:\r\n  orphaned: {wait: 1h 30m}\r\n";
        let expected = Config::parse("{labels: [team], checks: {orphaned: {wait: 90m}}}").unwrap();
        for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(format!("{:?}", Config::load(file.path()).unwrap()), format!("{expected:?}"));
        }
    }

    #[test]
    fn a_file_of_comments_and_empty_keys_is_the_default() {
        for text in ["", "# nothing yet\n", "---\n", "mutes:\nchecks:\nrules:\n"] {
            assert_eq!(format!("{:?}", Config::parse(text).unwrap()), format!("{:?}", Config::default()), "{text:?}");
        }
    }
}
