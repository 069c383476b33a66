//! Parses the items of a large YAML List on several cores, since the parser takes most of the time of reading a dump.
//!
//! The text is cut into batches before the `- ` of an item, and each is parsed as a sequence of its own. A cut in the
//! wrong place, as within quotes, leaves a batch that does not parse. From the first batch that is not plain and whole,
//! and for the end of every file, the streaming reader takes over, so only that reader ever reports a syntax error.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::num::NonZero;
use std::thread;

use memchr::memmem;
use serde_saphyr::granit_parser::{Event, Parser, StrInput};

use super::documents::{Documents, OpenList};
use super::error::{BadInput, InputError, line_number, newlines};
use super::limits::ExpandedSize;
use super::tree::{self, YamlValue};
use super::tree_builder::{TreeBuilder, YamlEvent, YamlEvents, parser_options};
use super::yaml;

/// Small in tests, so that each of them on a List also runs through the batches.
const BATCH_BYTES: usize = if cfg!(test) { 200 } else { 512 << 10 };
const LARGEST_BATCH: usize = 4 << 20;
/// With more, the one thread that decodes their objects falls behind.
const MOST_THREADS: usize = 6;

/// Reads any YAML. `start` is a copy of the first bytes of `input`.
pub fn read(
    start: &[u8],
    input: &mut dyn BufRead,
    first_line: u32,
    documents: &mut Documents<'_, '_>,
) -> Result<(), InputError> {
    let Some((header, item_start, mut list)) = list_header(start, first_line, documents) else {
        return yaml::read(input, first_line, None, documents);
    };
    io::copy(&mut input.take(header.len() as u64), &mut io::sink()).map_err(|error| BadInput::from(error).at(0))?;
    let line = first_line + newlines(header);
    let mut batches = Batches { input, item_start, rest: Vec::new(), line };
    let (unread, line) = read_batches(&mut batches, &mut list, documents)?;
    // The header is given again, as if it stood just before the items that are left.
    let mut rest = header.chain(unread.as_slice()).chain(batches.input);
    yaml::read(&mut rest, line - newlines(header), Some(list), documents)
}

/// The text up to the first item, the bytes that begin an item, and the List, if the file starts with one.
fn list_header<'s>(start: &'s [u8], line: u32, documents: &Documents<'_, '_>) -> Option<(&'s [u8], Vec<u8>, OpenList)> {
    let lines = start.split_inclusive(|byte| *byte == b'\n');
    let items_line = lines.clone().position(|line| matches!(line, b"items:\n" | b"items:\r\n"))?;
    let (header, items) = start.split_at(lines.take(items_line + 1).map(<[u8]>::len).sum());
    let indent = items.iter().take_while(|byte| **byte == b' ').count();
    let dash = items.get(..indent + 2).filter(|dash| dash.ends_with(b"- "))?;
    let envelope = parse(header, line, |tree, event| match tree.node(event, 0).ok()?.value {
        YamlValue::Mapping(entries) if entries.iter().filter(|(key, _)| key == "items").count() == 1 => {
            Some(tree::json(&entries, line))
        }
        _ => None,
    })?;
    Some((header, [b"\n", dash].concat(), documents.begin_list(&envelope, line).ok()??))
}

/// Gives the text that it took from the input and left unread, and its first line.
fn read_batches(
    batches: &mut Batches<'_>,
    list: &mut OpenList,
    documents: &mut Documents<'_, '_>,
) -> Result<(Vec<u8>, u32), InputError> {
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS) + 1;
    let (mut parsing, mut unread, mut unread_from) = (VecDeque::new(), Vec::new(), None);
    loop {
        while unread_from.is_none()
            && parsing.len() < threads
            && let Some((text, line)) = batches.cut()?
        {
            let spawned = thread::Builder::new().spawn(move || (parse_items(&text, line), text, line));
            parsing.push_back(spawned.map_err(|error| BadInput::from(error).at(line))?);
        }
        let Some(parsed) = parsing.pop_front() else { break };
        match parsed.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            (Some(items), ..) if unread_from.is_none() => {
                items.into_iter().try_for_each(|(json, line)| documents.mapping(Some(list), &json, line))?;
            }
            (_, text, line) => {
                unread_from.get_or_insert(line);
                unread.extend(text);
            }
        }
    }
    unread.append(&mut batches.rest);
    Ok((unread, unread_from.unwrap_or(batches.line)))
}

struct Batches<'i> {
    input: &'i mut dyn BufRead,
    /// A newline, the items' indentation, and `- `.
    item_start: Vec<u8>,
    /// Read, and in no batch yet. It begins with an item.
    rest: Vec<u8>,
    line: u32,
}

impl Batches<'_> {
    /// The next batch and its first line. `None` near the end of the input, or at an item that is too large for one.
    fn cut(&mut self) -> Result<Option<(Vec<u8>, u32)>, InputError> {
        while self.rest.len() < LARGEST_BATCH {
            self.rest.reserve(BATCH_BYTES);
            let read = (&mut *self.input).take(BATCH_BYTES as u64).read_to_end(&mut self.rest);
            if read.map_err(|error| BadInput::from(error).at(self.line))? < BATCH_BYTES {
                break;
            } else if let Some(newline) = memmem::rfind(&self.rest, &self.item_start) {
                let rest = self.rest.split_off(newline + 1);
                let (text, line) = (std::mem::replace(&mut self.rest, rest), self.line);
                self.line = line.saturating_add(newlines(&text));
                return Ok(Some((text, line)));
            }
        }
        Ok(None)
    }
}

/// Each item's JSON and line.
fn parse_items(text: &[u8], first_line: u32) -> Option<Vec<(Vec<u8>, u32)>> {
    parse(text, first_line, |tree, event| {
        let Event::SequenceStart(..) = event.0 else { return None };
        let mut items = Vec::new();
        while let Some(event) = tree.events.next_within().ok()? {
            tree.built = ExpandedSize::default();
            let item = tree.node(event, 0).ok()?;
            let YamlValue::Mapping(entries) = &item.value else { return None };
            // A List within the List, and two objects run together, are for the streaming reader.
            let count = |wanted| entries.iter().filter(|(key, _)| key == wanted).count();
            if count("items") > 0 || count("apiVersion") > 1 || count("kind") > 1 {
                return None;
            }
            items.push((tree::json(entries, item.line), item.line));
        }
        Some(items)
    })
}

/// Builds something from the one document that `text` must be. It may have no anchor, which later text could refer to.
fn parse<'t, T>(
    text: &'t [u8],
    first_line: u32,
    build: impl FnOnce(&mut TreeBuilder<'t, BatchEvents<'t>>, YamlEvent<'t>) -> Option<T>,
) -> Option<T> {
    let text = str::from_utf8(text).ok().filter(|_| !needs_streaming(text))?;
    let parser = Parser::new_from_str_with_options(text, parser_options());
    let mut tree = TreeBuilder::new(BatchEvents { parser, lines_before: first_line - 1 });
    let first = std::iter::from_fn(|| tree.events.next().ok()).find(|event| event.0.is_node())?;
    let built = build(&mut tree, first)?;
    let end = [tree.events.next().ok()?.0, tree.events.next().ok()?.0];
    (matches!(end, [Event::DocumentEnd, Event::StreamEnd]) && !tree.has_anchors()).then_some(built)
}

/// Whether it holds something that the parser takes for an end or for a line, or a comment that says where it came from.
fn needs_streaming(text: &[u8]) -> bool {
    ["\0", "\n...", "# Source: "].iter().any(|mark| memmem::find(text, mark.as_bytes()).is_some())
        || memchr::memchr_iter(b'\r', text).any(|at| text.get(at + 1) != Some(&b'\n'))
}

struct BatchEvents<'t> {
    parser: Parser<'t, StrInput<'t>>,
    lines_before: u32,
}

impl<'t> YamlEvents<'t> for BatchEvents<'t> {
    fn next(&mut self) -> Result<YamlEvent<'t>, InputError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.lines_before.saturating_add(line_number(span.start.line())))),
            _ => Err(BadInput::CutOff.at(self.lines_before)),
        }
    }

    fn has_braces_near(&self, _: u32) -> bool {
        false
    }
}
