//! Builds YAML nodes from the parser's events, within the limits on an object and on aliases.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::HashMap;
use serde_saphyr::granit_parser::{Event, Options, ScalarStyle};

use super::error::{BadInput, InputError, within_limits};
use super::limits::{self, ExpandedSize};
use super::tree::{YamlNode, YamlValue};

pub const NO_BREAK_SPACE: char = '\u{a0}';

/// An event and its line.
pub type YamlEvent<'t> = (Event<'t>, u32);

pub trait YamlEvents<'t> {
    fn next(&mut self) -> Result<YamlEvent<'t>, InputError>;

    /// Whether that line looks like one of a template.
    fn has_braces_near(&self, line: u32) -> bool;

    /// The next event in a sequence or a mapping, until that ends.
    fn next_within(&mut self) -> Result<Option<YamlEvent<'t>>, InputError> {
        self.next().map(|event| (!matches!(event.0, Event::SequenceEnd | Event::MappingEnd)).then_some(event))
    }
}

pub fn parser_options() -> Options {
    let mut options = Options::default();
    options.set_emit_comments(false);
    options
}

pub struct TreeBuilder<'t, E> {
    pub events: E,
    /// The object that is being read, so far.
    pub built: ExpandedSize,
    anchors: HashMap<usize, Rc<YamlNode<'t>>>,
    /// What stays in memory until the document ends.
    held: ExpandedSize,
    aliased: usize,
}

impl<'t, E: YamlEvents<'t>> TreeBuilder<'t, E> {
    pub fn new(events: E) -> Self {
        let (built, anchors, held) = Default::default();
        Self { events, built, anchors, held, aliased: 0 }
    }

    pub fn has_anchors(&self) -> bool {
        !self.anchors.is_empty()
    }

    pub fn end_document(&mut self) {
        (self.anchors, self.held) = Default::default();
    }

    pub fn key(&mut self, event: YamlEvent<'t>) -> Result<Cow<'t, str>, InputError> {
        let line = event.1;
        let not_text = || BadInput::Yaml("a key must be text".into());
        if !matches!(event.0, Event::Scalar(..) | Event::Alias(_)) {
            // `{{ .Values.name }}` is a mapping whose key is a mapping.
            return Err(if self.events.has_braces_near(line) { BadInput::Template } else { not_text() }.at(line));
        }
        match self.node(event, 0)? {
            // It looks like indentation, but makes a key that nothing reads.
            YamlNode { value: YamlValue::Plain(key), .. } if key.starts_with(NO_BREAK_SPACE) => {
                Err(BadInput::NoBreakSpace.at(line))
            }
            YamlNode { value: YamlValue::Plain(key) | YamlValue::Text(key), .. } => Ok(key),
            node => match node.resolved() {
                YamlValue::Plain(key) | YamlValue::Text(key) => Ok(key.clone()),
                _ => Err(not_text().at(line)),
            },
        }
    }

    pub fn node(&mut self, (event, line): YamlEvent<'t>, depth: usize) -> Result<YamlNode<'t>, InputError> {
        let own = match &event {
            Event::Alias(anchor) => return self.alias(*anchor, line, depth),
            Event::Scalar(text, ..) => ExpandedSize::of_text(text),
            _ => ExpandedSize { depth: depth + 1, ..ExpandedSize::of_text("") },
        };
        self.grow(own, line)?;
        let anchor = event.anchor_id().unwrap_or(0);
        let value = match event {
            Event::Scalar(text, ScalarStyle::Plain, _, tag)
                if !tag.as_ref().is_some_and(|tag| tag.is_yaml_core_schema_tag("str")) =>
            {
                YamlValue::Plain(text)
            }
            Event::Scalar(text, ..) => YamlValue::Text(text),
            Event::SequenceStart(..) => {
                let mut items = Vec::new();
                while let Some(event) = self.events.next_within()? {
                    items.push(self.node(event, depth + 1)?);
                }
                YamlValue::Sequence(items)
            }
            _ => {
                let mut entries = Vec::new();
                while let Some(event) = self.events.next_within()? {
                    let (key, value) = (self.key(event)?, self.events.next()?);
                    entries.push((key, self.node(value, depth + 1)?));
                }
                YamlValue::Mapping(entries)
            }
        };
        self.finish(value, line, anchor)
    }

    /// Measures a node, and keeps it for its aliases if it has an anchor.
    pub fn finish(&mut self, value: YamlValue<'t>, line: u32, anchor: usize) -> Result<YamlNode<'t>, InputError> {
        let node = YamlNode { line, size: value.size(), value };
        if anchor == 0 {
            return Ok(node);
        }
        self.hold(node.size, line)?;
        let node = Rc::new(node);
        self.anchors.insert(anchor, node.clone());
        Ok(YamlNode { line, size: node.size, value: YamlValue::Shared(node) })
    }

    pub fn hold(&mut self, size: ExpandedSize, line: u32) -> Result<(), InputError> {
        self.held.add(size);
        within_limits(self.held).map_err(|cause| cause.at(line))
    }

    fn alias(&mut self, anchor: usize, line: u32, depth: usize) -> Result<YamlNode<'t>, InputError> {
        let node = self.anchors.get(&anchor).cloned();
        let node = node.ok_or_else(|| BadInput::Yaml("an alias stands for something that holds it".into()).at(line))?;
        self.grow(ExpandedSize { depth: depth + node.size.depth, ..node.size }, line)?;
        self.aliased += node.size.bytes;
        if self.aliased > limits::ALIASED_BYTES {
            return Err(BadInput::TooManyAliases.at(line));
        }
        Ok(YamlNode { line, size: node.size, value: YamlValue::Shared(node) })
    }

    fn grow(&mut self, size: ExpandedSize, line: u32) -> Result<(), InputError> {
        self.built.add(size);
        within_limits(self.built).map_err(|cause| cause.at(line))
    }
}
