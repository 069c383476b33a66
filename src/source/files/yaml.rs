//! Cuts a stream of YAML into its objects. A dump is one document, so the items of a List are built one at a time.
//!
//! It takes the parser's events directly: serde cannot stream both a List and many documents, and gives no lines.

use std::cell::RefCell;
use std::io::BufRead;

use serde_saphyr::granit_parser::{ErrorKind, Event, FallibleBufferedInput, Parser, ScanError};

use super::documents::{Documents, OpenList};
use super::error::{BadInput, InputError};
use super::limits::{self, ExpandedSize};
use super::lines::{LineFeeder, LineHistory};
use super::tree::{self, YamlEntry, YamlValue};
use super::tree_builder::{NO_BREAK_SPACE, TreeBuilder, YamlEvent, YamlEvents, parser_options};

/// `first_line` is the line of the file at which the input stands. `begun` is the List with which the input starts, if
/// some of its items have already been read.
pub fn read(
    input: &mut dyn BufRead,
    first_line: u32,
    begun: Option<OpenList>,
    documents: &mut Documents<'_, '_>,
) -> Result<(), InputError> {
    let history = &RefCell::new(LineHistory::starting_at(first_line));
    let parser = Parser::new_from_fallible_iter_with_options(LineFeeder::new(input, history), parser_options());
    let tree = TreeBuilder::new(StreamEvents { parser, history, open_lists: 0 });
    let read = YamlReader { tree, history, documents, begun }.stream();
    // Text that is no manifest fails in many ways, or is even valid YAML, so it is recognised by its first line.
    let cause = history.borrow().first.as_deref().and_then(|first| match first {
        _ if ["NAME ", "NAMESPACE ", "Name:  "].iter().any(|start| first.starts_with(start)) => {
            Some(BadInput::KubectlTable)
        }
        _ if first.starts_with("```") => Some(BadInput::Fenced),
        _ if first.contains(NO_BREAK_SPACE) => Some(BadInput::NoBreakSpace),
        _ => None,
    });
    cause.filter(|_| read.is_err() || documents.is_empty()).map_or(read, |cause| Err(cause.at(1)))
}

struct StreamEvents<'r> {
    parser: Parser<'static, FallibleBufferedInput<LineFeeder<'r>>>,
    history: &'r RefCell<LineHistory>,
    open_lists: usize,
}

impl YamlEvents<'static> for StreamEvents<'_> {
    fn next(&mut self) -> Result<YamlEvent<'static>, InputError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.history.borrow().in_file(span.start.line()))),
            Some(Err(error)) => Err(self.explain(&error)),
            None => Err(BadInput::CutOff.at(self.history.borrow().last_line())),
        }
    }

    fn has_braces_near(&self, line: u32) -> bool {
        self.history.borrow().has_braces_near(line)
    }
}

impl StreamEvents<'_> {
    fn explain(&self, error: &ScanError) -> InputError {
        let mut history = self.history.borrow_mut();
        let line = history.in_file(error.marker().line());
        let is_at_end =
            history.ended && (line >= history.last_line() || *error.kind() == ErrorKind::UnclosedQuotedScalar);
        history.error.take().unwrap_or_else(|| match error.kind() {
            ErrorKind::RecursionLimitExceeded => BadInput::TooDeep.at(line),
            _ if is_at_end && self.open_lists > 0 => BadInput::CutOff.at(history.last_line()),
            _ if history.has_braces_near(line) => BadInput::Template.at(line),
            _ => BadInput::Yaml(error.info()).at(line),
        })
    }
}

struct YamlReader<'r, 'd, 'o> {
    tree: TreeBuilder<'static, StreamEvents<'r>>,
    history: &'r RefCell<LineHistory>,
    documents: &'r mut Documents<'d, 'o>,
    begun: Option<OpenList>,
}

impl YamlReader<'_, '_, '_> {
    fn stream(mut self) -> Result<(), InputError> {
        loop {
            match self.tree.events.next()? {
                (Event::StreamEnd, _) => return Ok(()),
                (Event::DocumentEnd, _) => self.tree.end_document(),
                event if event.0.is_node() => self.document_or_item(event, None, 0)?,
                _ => {}
            }
        }
    }

    fn document_or_item(
        &mut self,
        event: YamlEvent<'static>,
        list: Option<&mut OpenList>,
        depth: usize,
    ) -> Result<(), InputError> {
        let line = event.1;
        (self.tree.built, self.history.borrow_mut().bytes) = (ExpandedSize::default(), 0);
        if depth > limits::DEPTH {
            return Err(BadInput::TooDeep.at(line));
        }
        if let Some(template) = self.history.borrow_mut().template_before(line) {
            self.documents.rendered_from(&template);
        }
        let node = match event.0 {
            Event::SequenceStart(..) => return self.items(list, depth),
            Event::MappingStart(_, anchor, _) => match self.object(line, depth)? {
                Some(entries) => self.tree.finish(YamlValue::Mapping(entries), line, anchor)?,
                None => return Ok(()),
            },
            _ => self.tree.node(event, 0)?,
        };
        match node.resolved() {
            YamlValue::Mapping(entries) => self.documents.mapping(list, &tree::json(entries, line), line),
            YamlValue::Plain(text) | YamlValue::Text(text) if depth == 0 => self.documents.scalar(text, line),
            _ => Ok(()),
        }
    }

    fn items(&mut self, mut list: Option<&mut OpenList>, depth: usize) -> Result<(), InputError> {
        while let Some(event) = self.tree.events.next_within()? {
            self.document_or_item(event, list.as_deref_mut(), depth + 1)?;
        }
        Ok(())
    }

    /// The entries of a top-level mapping. `None` for a List, whose items have then been passed on.
    fn object(&mut self, line: u32, depth: usize) -> Result<Option<Vec<YamlEntry<'static>>>, InputError> {
        let (mut entries, mut list) = (Vec::<YamlEntry<'_>>::new(), None);
        while let Some(event) = self.tree.events.next_within()? {
            let key_line = event.1;
            let (key, value) = (self.tree.key(event)?, self.tree.events.next()?);
            if matches!(&*key, "apiVersion" | "kind") && entries.iter().any(|(earlier, _)| *earlier == key) {
                return Err(BadInput::Joined(key.into()).at(key_line));
            }
            if key == "items" && list.is_none() && matches!(value.0, Event::SequenceStart(..)) {
                list = self.begun.take().or(self.documents.begin_list(&tree::json(&entries, line), line)?);
                if list.is_some() {
                    self.items_of_list(list.as_mut(), depth)?;
                    continue;
                }
            }
            entries.push((key, self.tree.node(value, 1)?));
        }
        let Some(list) = list else { return Ok(Some(entries)) };
        let last_line = self.history.borrow().last_line();
        self.documents.end_list(list, &tree::json(&entries, line), line, Some(last_line)).map(|()| None)
    }

    fn items_of_list(&mut self, list: Option<&mut OpenList>, depth: usize) -> Result<(), InputError> {
        let envelope = self.tree.built;
        self.tree.hold(envelope, 0)?;
        self.tree.events.open_lists += 1;
        self.items(list, depth + 1)?;
        self.tree.events.open_lists -= 1;
        self.tree.built = envelope;
        Ok(())
    }
}
