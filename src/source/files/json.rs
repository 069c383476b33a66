//! Cuts a file of JSON into its objects, through any Lists and arrays, and counts its lines.

use std::io::{BufRead, Read};

use super::documents::{Documents, OpenList};
use super::error::{BadInput, InputError, newlines, within_limits};
use super::limits::{self, ExpandedSize};
use super::saved_output::SavedOutput;
use crate::source::json_splitter::{JsonSplitter, Stop};

/// YAML in flow style, and a template's `{{`, begin with a brace too, but have no quoted key after it.
pub fn begins(start: &[u8]) -> bool {
    let mut marks = start.iter().filter(|byte| !byte.is_ascii_whitespace()).skip_while(|byte| **byte == b'[');
    marks.next() == Some(&b'{') && marks.next() == Some(&b'"')
}

/// Reads up to the end, or to a comment or a `---`. Gives the line on which it stopped.
pub fn read(input: &mut dyn BufRead, first_line: u32, documents: &mut Documents<'_, '_>) -> Result<u32, InputError> {
    let mut reader = JsonReader { input, documents, line: first_line };
    while let Some(next) = reader.peek()? {
        match next {
            b'{' | b'[' => reader.value(None, 0)?,
            // Files joined with `cat` keep their byte-order marks.
            0xef | 0xbb | 0xbf => reader.input.consume(1),
            b'-' | b'#' => break,
            _ => reader.skip_other_output()?,
        }
    }
    Ok(reader.line)
}

struct JsonReader<'r, 'd, 'o> {
    input: &'r mut dyn BufRead,
    documents: &'r mut Documents<'d, 'o>,
    line: u32,
}

impl JsonReader<'_, '_, '_> {
    /// Skips white space, and gives the byte after it.
    fn peek(&mut self) -> Result<Option<u8>, InputError> {
        loop {
            let buffer = self.input.fill_buf().map_err(|error| BadInput::from(error).at(self.line))?;
            let rest = buffer.trim_ascii_start();
            let (skipped, next) = (buffer.len() - rest.len(), rest.first().copied());
            self.line = self.line.saturating_add(newlines(&buffer[..skipped]));
            self.input.consume(skipped);
            if next.is_some() || skipped == 0 {
                return Ok(next);
            }
        }
    }

    /// Passes over a warning or a container's log.
    fn skip_other_output(&mut self) -> Result<(), InputError> {
        let (mut saved, mut line) = (SavedOutput::default(), Vec::new());
        loop {
            line.clear();
            let read = (&mut *self.input).take(limits::OBJECT_BYTES as u64).read_until(b'\n', &mut line);
            if read.map_err(|error| BadInput::from(error).at(self.line))? == 0 {
                return Err(BadInput::CutOff.at(self.line));
            } else if !saved.is_other_output(&line) {
                return Err(BadInput::Json("there is more after the end of an object".into()).at(self.line));
            }
            self.line = self.line.saturating_add(newlines(&line));
            if !saved.is_within_log() {
                return Ok(());
            }
        }
    }

    fn expect(&mut self) -> Result<u8, InputError> {
        self.peek()?.ok_or(BadInput::CutOff.at(self.line))
    }

    fn value(&mut self, list: Option<&mut OpenList>, depth: usize) -> Result<(), InputError> {
        if depth > limits::DEPTH {
            return Err(BadInput::TooDeep.at(self.line));
        }
        match self.expect()? {
            b'{' => self.object(list, depth),
            b'[' => self.array(list, depth),
            _ => {
                // No object. It is in an array of some other tool's file, or of a custom resource's `items`.
                let (line, mut value) = (self.line, JsonSplitter::default());
                self.copy(&mut value, line)?;
                let parsed = serde_json::from_slice::<serde::de::IgnoredAny>(&value.text);
                parsed.map(drop).map_err(|error| InputError::of_json(&error, line, "an item"))
            }
        }
    }

    fn array(&mut self, mut list: Option<&mut OpenList>, depth: usize) -> Result<(), InputError> {
        self.input.consume(1);
        while self.expect()? != b']' {
            self.value(list.as_deref_mut(), depth + 1)?;
            match self.expect()? {
                b',' => self.input.consume(1),
                b']' => {}
                _ => return Err(BadInput::Json("expected `,` or `]`".into()).at(self.line)),
            }
        }
        self.input.consume(1);
        Ok(())
    }

    fn object(&mut self, parent: Option<&mut OpenList>, depth: usize) -> Result<(), InputError> {
        let (line, mut value, mut own) = (self.line, JsonSplitter::default(), None);
        while self.copy(&mut value, line)? == Stop::Items {
            value.has_items = true;
            own = self.documents.begin_list(&[&value.text, b"[]}".as_slice()].concat(), line)?;
            if own.is_some() {
                self.array(own.as_mut(), depth + 1)?;
                value.text.extend(b"[]");
            }
        }
        match own {
            Some(list) => self.documents.end_list(list, &value.text, line, None),
            None => self.documents.mapping(parent, &value.text, line),
        }
    }

    fn copy(&mut self, value: &mut JsonSplitter, first_line: u32) -> Result<Stop, InputError> {
        loop {
            let buffer = self.input.fill_buf().map_err(|error| BadInput::from(error).at(self.line))?;
            if buffer.is_empty() {
                // A quote or a bracket too few runs to the end as well, and then the parser knows where.
                return Err(match serde_json::from_slice::<serde::de::IgnoredAny>(&value.text) {
                    Err(error) if error.is_syntax() && !value.has_items => InputError::of_json(&error, first_line, ""),
                    _ => BadInput::CutOff.at(self.line),
                });
            }
            let (taken, stop) = value.take(buffer);
            self.line = self.line.saturating_add(newlines(&buffer[..taken]));
            self.input.consume(taken);
            within_limits(ExpandedSize { bytes: value.text.len(), values: value.values, depth: value.deepest })
                .map_err(|cause| cause.at(first_line))?;
            if let Some(stop) = stop {
                return Ok(stop);
            }
        }
    }
}
