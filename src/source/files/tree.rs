//! One YAML object in memory, and its JSON: what kubectl would send for it, on the lines where it stood.

use std::borrow::Cow;
use std::rc::Rc;

use indexmap::IndexMap;

use super::limits::ExpandedSize;

pub struct YamlNode<'t> {
    pub line: u32,
    pub size: ExpandedSize,
    pub value: YamlValue<'t>,
}

pub enum YamlValue<'t> {
    /// Without quotes, so it may be null, a boolean or a number.
    Plain(Cow<'t, str>),
    Text(Cow<'t, str>),
    Sequence(Vec<YamlNode<'t>>),
    Mapping(Vec<YamlEntry<'t>>),
    /// A node with an anchor, or an alias of it.
    Shared(Rc<YamlNode<'t>>),
}

pub type YamlEntry<'t> = (Cow<'t, str>, YamlNode<'t>);

/// Where Kubernetes wants a string, `no`, `1.10` and `12e4567` are the text that was typed.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Any,
    Text,
    /// A mapping or list of strings, in which null is the empty one.
    Texts,
    Element,
}

impl Expected {
    fn under(self, key: &str) -> Self {
        match key {
            _ if self == Self::Texts => Self::Element,
            "labels" | "annotations" | "matchLabels" | "nodeSelector" => Self::Texts,
            "name" | "namespace" | "generateName" | "nodeName" | "uid" | "resourceVersion" | "key" => Self::Text,
            "status" | "reason" | "message" | "manager" => Self::Text,
            _ => Self::Any,
        }
    }
}

impl YamlValue<'_> {
    pub fn size(&self) -> ExpandedSize {
        let mut size = ExpandedSize::of_text("");
        match self {
            Self::Plain(text) | Self::Text(text) => return ExpandedSize::of_text(text),
            Self::Shared(node) => return node.size,
            Self::Sequence(items) => items.iter().for_each(|item| size.add(item.size)),
            Self::Mapping(entries) => {
                entries
                    .iter()
                    .flat_map(|(key, node)| [ExpandedSize::of_text(key), node.size])
                    .for_each(|part| size.add(part));
            }
        }
        ExpandedSize { depth: size.depth + 1, ..size }
    }
}

impl<'t> YamlNode<'t> {
    pub fn resolved(&self) -> &YamlValue<'t> {
        match &self.value {
            YamlValue::Shared(node) => node.resolved(),
            value => value,
        }
    }

    fn entries(&self) -> Option<&[YamlEntry<'t>]> {
        if let YamlValue::Mapping(entries) = self.resolved() { Some(entries) } else { None }
    }

    /// The mappings that this merges as the value of `<<`. Of anything else, that is an ordinary key.
    fn merged(&self) -> Option<Vec<&[YamlEntry<'t>]>> {
        match self.resolved() {
            YamlValue::Sequence(items) => items.iter().map(Self::entries).collect(),
            _ => self.entries().map(|entries| vec![entries]),
        }
    }
}

pub fn json(entries: &[YamlEntry<'_>], first_line: u32) -> Vec<u8> {
    let bytes = entries.iter().map(|(key, node)| key.len() + node.size.bytes).sum();
    let mut writer = JsonWriter { json: Vec::with_capacity(bytes), line: first_line };
    writer.mapping(entries, Expected::Any);
    writer.json
}

struct JsonWriter {
    json: Vec<u8>,
    line: u32,
}

impl JsonWriter {
    fn node(&mut self, node: &YamlNode<'_>, expected: Expected) {
        self.json.extend((self.line..node.line).map(|_| b'\n'));
        self.line = self.line.max(node.line);
        match &node.value {
            YamlValue::Shared(node) => self.node(node, expected),
            YamlValue::Text(text) => self.text(text),
            YamlValue::Plain(text) => self.plain(text, expected),
            YamlValue::Mapping(entries) => self.mapping(entries, expected),
            YamlValue::Sequence(items) => {
                self.json.push(b'[');
                for item in items {
                    self.node(item, if expected == Expected::Texts { Expected::Element } else { Expected::Any });
                    self.json.push(b',');
                }
                self.close(b']');
            }
        }
    }

    fn mapping(&mut self, entries: &[YamlEntry<'_>], expected: Expected) {
        // Only a selector's `values` are strings. A custom resource's may be anything.
        let is_requirement = entries.iter().any(|(key, _)| key == "operator");
        let is_taint = entries.iter().any(|(key, _)| key == "effect");
        self.json.push(b'{');
        let mut member = |key: &str, node: &YamlNode<'_>| {
            self.text(key);
            self.json.push(b':');
            let expected = match key {
                "values" if is_requirement => Expected::Texts,
                "value" if (is_requirement || is_taint) && expected != Expected::Texts => Expected::Text,
                _ => expected.under(key),
            };
            self.node(node, expected);
            self.json.push(b',');
        };
        // Keys as kubectl sorts them hold no duplicate, and need no index.
        if entries.is_sorted_by(|(a, _), (b, _)| a < b) && entries.iter().all(|(key, _)| key != "<<") {
            entries.iter().for_each(|(key, node)| member(key, node));
        } else {
            members(entries).into_iter().for_each(|(key, node)| member(key, node));
        }
        self.close(b'}');
    }

    fn close(&mut self, bracket: u8) {
        self.json.pop_if(|last| *last == b',');
        self.json.push(bracket);
    }

    fn text(&mut self, text: &str) {
        // Writing a string to memory cannot fail.
        let _ = serde_json::to_writer(&mut self.json, text);
    }

    /// kubectl reads YAML 1.1, in which `yes` and `off` are booleans.
    fn plain(&mut self, text: &str, expected: Expected) {
        let is_text = matches!(expected, Expected::Text | Expected::Element);
        match text {
            "" | "~" | "null" | "Null" | "NULL" if expected == Expected::Element => self.text(""),
            "" | "~" | "null" | "Null" | "NULL" => self.json.extend(b"null"),
            _ if is_text => self.text(text),
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "y" | "Y" => {
                self.json.extend(b"true")
            }
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "n" | "N" => {
                self.json.extend(b"false")
            }
            _ => match number(text) {
                Some(number) => self.json.extend(number.bytes()),
                None => self.text(text),
            },
        }
    }
}

/// Of a key written twice the later one counts, as for kubectl and Helm. A merged one counts only if there is no other.
fn members<'e, 't>(entries: &'e [YamlEntry<'t>]) -> IndexMap<&'e str, &'e YamlNode<'t>> {
    let (mut own, mut merged) = (IndexMap::new(), Vec::new());
    for (key, node) in entries {
        match (key == "<<").then(|| node.merged()).flatten() {
            Some(mappings) => merged.extend(mappings),
            None => drop(own.insert(&**key, node)),
        }
    }
    for (key, node) in merged.into_iter().flat_map(members) {
        own.entry(key).or_insert(node);
    }
    own
}

/// Go's numbers: `1_000`, `0x1f`, `0755`, and `1e+06`, which Helm renders for a million and which is a whole number.
fn number(text: &str) -> Option<String> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) {
        return None;
    }
    let text = text.replace('_', "");
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)];
    let whole = prefixes.iter().find_map(|(prefix, radix)| {
        let digits = digits.strip_prefix(prefix).filter(|digits| !digits.starts_with(['+', '-']))?;
        i64::from_str_radix(&format!("{sign}{digits}"), *radix).ok()
    });
    let fraction = || {
        text.parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .map(|number| if number.abs() < 1e21 { number.to_string() } else { format!("{number:e}") })
    };
    whole.map(|number| number.to_string()).or_else(fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_kubectl_reads_them() {
        let read =
            ["0", "-3", "+3", "1_000", "0x1f", "0755", "09", "2.0", "1e+06", ".5", "1e300"].map(|n| number(n).unwrap());
        assert_eq!(read, ["0", "-3", "3", "1000", "31", "493", "9", "2", "1000000", "0.5", "1e300"]);
        for text in ["12e4567", "10.0.0.1", "25%", "2027-06-30", "-", "+inf", "-nan", "0-1", "500m", "1:30"] {
            assert_eq!(number(text), None, "{text}");
        }
    }
}
