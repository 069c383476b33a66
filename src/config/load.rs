//! Reads the configuration file, and says what is wrong with it in one line.

use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;
use serde_saphyr::granit_parser::{ErrorKind, Parser};

use super::{Config, Match, forms};

/// As much as a ConfigMap can hold, several times over.
const MOST_BYTES: u64 = 8 << 20;
const MOST_OPEN_BRACKETS: usize = 5000;

impl Config {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        Self::parse(&Self::read(path)?).with_context(|| path.display().to_string())
    }

    /// The file's text, in whichever encoding it was saved.
    pub fn read(path: &Path) -> anyhow::Result<String> {
        let decode =
            |file| io::read_to_string(DecodeReaderBytesBuilder::new().strip_bom(true).build(file).take(MOST_BYTES + 1));
        let text = File::open(path).and_then(decode).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(text.len() as u64 <= MOST_BYTES, "{}: a configuration is at most 8 MiB", path.display());
        Ok(text)
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        if let Some(line) = line_nested_too_deep(text) {
            bail!("line {line}: lists and mappings are nested too deep");
        }
        let config = deserialize(text).map_err(|error| anyhow!(explain(&error, text)))?;
        config.validate()?;
        Ok(Self { digest: Self::digest_of(text), ..config })
    }

    pub fn digest_of(text: &str) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
    }

    fn validate(&self) -> anyhow::Result<()> {
        forms::NAMESPACE.check_all("namespaces", &self.namespaces)?;
        forms::NAMESPACE_PATTERN.check_all("excludeNamespaces", &self.exclude_namespaces)?;
        forms::GROUP.check_all("excludeGroups", &self.exclude_groups)?;
        forms::RESOURCE.check_all("resources", &self.resources)?;
        forms::LABEL_KEY.check_all("labels", &self.labels)?;
        let policies = self.policies.iter();
        forms::LABEL_KEY.check_all("policies", policies.flat_map(|policy| policy.matches.labels.keys()))?;
        forms::LABEL_KEY.check_all("mutes", self.mutes.iter().flat_map(|mute| mute.matches.labels.keys()))?;
        if let Some(pattern) = self.exclude_namespaces.iter().find(|pattern| pattern.bytes().all(|byte| byte == b'*')) {
            bail!("excludeNamespaces: {pattern} excludes every namespace");
        }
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
        if let Some(index) = self.mutes.iter().position(|mute| mute.matches == Match::default()) {
            bail!("mutes[{index}]: it has no check, namespace, kind, name or labels, and would mute everything");
        }
        if let Some(index) = self.policies.iter().position(|policy| policy.wait.is_none() && policy.severity.is_none())
        {
            bail!("policies[{index}]: it sets neither wait nor severity");
        }
        ensure!(self.max_series_per_check > 0, "maxSeriesPerCheck: with 0, nothing could alert");
        ensure!(!self.override_window.is_zero(), "overrideWindow: it must be longer than 0s");
        self.rules.validate(&self.label_names())
    }
}

/// serde_yaml refuses such a file too, but only after a scan whose time grows with the square of the depth.
fn line_nested_too_deep(text: &str) -> Option<usize> {
    let error = Parser::new_from_str(text).find_map(Result::err)?;
    let is_too_deep = *error.kind() == ErrorKind::RecursionLimitExceeded;
    // This parser is the stricter one. Beyond a flaw that only it minds, brackets are counted, in quotes or not.
    let mut depths = text.bytes().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(b"[{".contains(&byte))).saturating_sub(b"]}".contains(&byte).into());
        Some(*depth)
    });
    (is_too_deep || depths.any(|depth| depth > MOST_OPEN_BRACKETS)).then(|| error.marker().line())
}

/// The tree refuses a key that is there twice, and resolves `<<`. Only the text gives errors their lines.
fn deserialize(text: &str) -> serde_yaml::Result<Config> {
    let written: serde_yaml::Value = serde_yaml::from_str(text)?;
    let mut merged = written.clone();
    merged.apply_merge()?;
    let written_profiles = merged["profiles"].clone();
    let config: Option<Config> =
        if merged == written { serde_yaml::from_str(text) } else { serde_yaml::from_value(merged) }?;
    Ok(Config { written_profiles, ..config.unwrap_or_default() })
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

    fn settings(config: Config) -> String {
        format!("{:?}", Config { digest: 0, ..config })
    }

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
            ("excludeNamespaces: ['pr-.*']", "\"pr-.*\" is not the name of a namespace, in which a * may"),
            ("excludeNamespaces: ['*']", "* excludes every namespace"),
            ("policies: [{match: {name: a}}]", "policies[0]: it sets neither wait nor severity"),
            ("policies: [{match: {namespaces: a}, wait: 1h}]", "the nearest valid one is `namespace`"),
            ("policies: [{match: {labels: {'a=b': c}}, wait: 1h}]", "is not the key of a Kubernetes label"),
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
    fn deep_nesting_is_refused_before_the_slow_parser_sees_it() {
        for (before, level) in [("", "["), ("", "{a: "), ("", "[']', "), ("", "- "), ("a: 'b\nc'\n", "[")] {
            let text = format!("{before}labels:\n  {}", level.repeat(100_000));
            assert!(error(&text).ends_with("nested too deep"), "{level}: {}", error(&text));
        }
    }

    #[test]
    fn only_a_change_of_what_rows_hold_needs_them_read_again() {
        let profile = "profiles: [{name: a, resources: [{kind: A, plural: as, when: self.a}]}]";
        let reads_alike = |a: &str, b: &str| Config::parse(a).unwrap().reads_as(&Config::parse(b).unwrap());
        assert!(reads_alike(profile, &format!("{profile}\npolicies: [{{wait: 1h}}]\nseries: problems")));
        assert!(!reads_alike(profile, &profile.replace("self.a", "self.b")));
        for changed in ["labels: [a]", "mutes: [{labels: {a: b}}]", "excludeNamespaces: [a]", "resources: [secrets]"] {
            assert!(!reads_alike("", changed), "{changed}");
        }
    }

    #[test]
    fn merge_keys_read_as_they_do_in_helms_values() {
        let config = Config::parse("mutes: [&a {name: a, until: 2027-06-30}, {<<: *a, name: b}]").unwrap();
        assert_eq!(
            (config.mutes[1].matches.name.as_deref(), config.mutes[1].until),
            (Some("b"), "2027-06-30".parse().ok())
        );
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let text = "\u{feff}labels: [team]\r\nchecks:\r\n  orphaned: {wait: 1h 30m}\r\n";
        let expected = Config::parse("{labels: [team], checks: {orphaned: {wait: 90m}}}").unwrap();
        for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(settings(Config::load(file.path()).unwrap()), settings(expected.clone()));
        }
    }

    #[test]
    fn a_file_of_comments_and_empty_keys_is_the_default() {
        for text in ["", "# nothing yet\n", "---\n", "policies:\nmutes:\nchecks:\nrules:\n"] {
            assert_eq!(settings(Config::parse(text).unwrap()), settings(Config::default()), "{text:?}");
        }
    }
}
