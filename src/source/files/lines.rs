//! Feeds the YAML parser line by line, and remembers what the parser does not: Helm's comments, and what errors need.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{BufRead, Read};

use serde_saphyr::granit_parser::ErrorKind;

use super::error::{BadInput, InputError, line_number};
use super::limits::OBJECT_BYTES;
use super::saved_output::SavedOutput;

#[derive(Default)]
pub struct LineHistory {
    /// The lines of the file that came before the YAML.
    skipped: u32,
    line: u32,
    /// Since the last object ended.
    pub bytes: usize,
    /// The first line that is neither empty nor a comment.
    pub first: Option<String>,
    /// The latest lines with a `{{`. The parser reads a little ahead of the error that it reports.
    braces: VecDeque<u32>,
    /// The `# Source:` comments that no object has reached yet, with their lines.
    templates: VecDeque<(u32, String)>,
    pub ended: bool,
    /// Why the text stopped early.
    pub error: Option<InputError>,
}

impl LineHistory {
    pub fn starting_at(line: u32) -> Self {
        Self { skipped: line - 1, line: line - 1, ..Self::default() }
    }

    pub fn in_file(&self, line_of_parser: usize) -> u32 {
        self.skipped.saturating_add(line_number(line_of_parser))
    }

    pub fn has_braces_near(&self, line: u32) -> bool {
        self.braces.iter().any(|braces| (line.saturating_sub(1)..=line).contains(braces))
    }

    pub fn last_line(&self) -> u32 {
        self.line
    }

    /// The Helm template that was named last before this line, once.
    pub fn template_before(&mut self, line: u32) -> Option<String> {
        std::iter::from_fn(|| self.templates.pop_front_if(|(at, _)| *at <= line)).last().map(|(_, name)| name)
    }

    fn note(&mut self, line: &str) -> Result<(), BadInput> {
        self.line = self.line.saturating_add(1);
        self.bytes += line.len();
        if line.contains('\0') {
            return Err(BadInput::NotText);
        } else if self.bytes > OBJECT_BYTES {
            return Err(BadInput::TooLarge);
        }
        if let Some(template) = line.strip_prefix("# Source: ") {
            keep(&mut self.templates, (self.line, template.trim().into()));
        } else if self.first.is_none() && !line.trim().is_empty() && !line.starts_with('#') {
            self.first = Some(line.chars().take(100).collect());
        }
        if line.contains("{{") {
            keep(&mut self.braces, self.line);
        }
        Ok(())
    }
}

fn keep<T>(latest: &mut VecDeque<T>, item: T) {
    if latest.len() == 64 {
        latest.pop_front();
    }
    latest.push_back(item);
}

pub struct LineFeeder<'a> {
    input: &'a mut dyn BufRead,
    history: &'a RefCell<LineHistory>,
    saved: SavedOutput,
    line: String,
    at: usize,
}

impl<'a> LineFeeder<'a> {
    pub fn new(input: &'a mut dyn BufRead, history: &'a RefCell<LineHistory>) -> Self {
        Self { input, history, saved: SavedOutput::default(), line: String::new(), at: 0 }
    }

    fn read_line(&mut self) -> Result<(), BadInput> {
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        self.at = 0;
        (&mut *self.input).take(OBJECT_BYTES as u64 + 1).read_until(b'\n', &mut bytes)?;
        let mut history = self.history.borrow_mut();
        if bytes.is_empty() {
            history.ended = true;
            return if self.saved.is_within_log() { Err(BadInput::CutOff) } else { Ok(()) };
        } else if bytes.len() > OBJECT_BYTES {
            history.line = history.line.saturating_add(1);
            return Err(BadInput::TooLarge);
        } else if self.saved.is_other_output(&bytes) {
            bytes = b"\n".into();
        }
        self.line = String::from_utf8(bytes).map_err(|_| BadInput::NotText)?;
        // Files joined with `cat` keep their byte-order marks.
        self.at = if self.line.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        history.note(&self.line[self.at..])
    }
}

impl Iterator for LineFeeder<'_> {
    type Item = Result<char, ErrorKind>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.at == self.line.len()
            && let Err(cause) = self.read_line()
        {
            let mut history = self.history.borrow_mut();
            history.error = Some(cause.at(history.line));
            return Some(Err(ErrorKind::Custom(String::new())));
        }
        let next = self.line[self.at..].chars().next()?;
        self.at += next.len_utf8();
        Some(Ok(next))
    }
}
