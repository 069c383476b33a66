//! Manifests and dumps, from files, directories and standard input.
//!
//! ```text
//! bytes ─> text ─┬─> json ──────────┬─> documents ─> objects ─> decode
//!                └─> yaml ─> tree ──┘
//! ```
//!
//! A file is never held whole, not even a List. Each object reaches `documents` as JSON whose lines are those of
//! the file, so an error in any later step can name its line.

mod documents;
mod error;
mod found;
mod json;
mod limits;
mod lines;
mod notes;
mod objects;
mod saved_output;
mod spool;
#[cfg(test)]
mod tests;
mod tree;
mod tree_builder;
mod type_meta;
mod yaml;
mod yaml_dump;

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use walkdir::{DirEntry, WalkDir};

use crate::kinds::Decoder;
use crate::model::{Time, printable};
use crate::update::Sink;
use documents::{Documents, FileOrigin};
use error::{BadInput, InputError, newlines};
use objects::Objects;
use saved_output::leading_warnings;

/// What stands for standard input in messages and findings.
const STDIN: &str = "stdin";

pub struct Files<'a> {
    pub paths: &'a [PathBuf],
    /// They are the whole cluster.
    pub complete: bool,
    /// For objects that name none.
    pub namespace: &'a str,
    /// When the objects count as seen.
    pub now: Time,
}

impl Files<'_> {
    pub fn read(&self, decoder: &Decoder, sink: &dyn Sink) -> anyhow::Result<()> {
        let mut objects = Objects::new(decoder, sink, self.namespace, self.complete, self.now);
        let progress = progress()?;
        for path in self.paths {
            if path.as_os_str() == "-" {
                if io::stdin().is_terminal() {
                    bail!("-f - reads a pipe, and there is none; try `helm template . | kubegap check -f -`");
                }
                read_stream(progress.wrap_read(io::stdin().lock()), STDIN, FileOrigin::Piped, &mut objects)?;
            } else if path.is_dir() {
                read_directory(path, &progress, &mut objects)?;
            } else {
                read_stream(progress.wrap_read(open(path)?), &path.to_string_lossy(), FileOrigin::Named, &mut objects)?;
            }
        }
        drop(progress);
        for note in objects.finish()? {
            // A closed stderr leaves nobody to tell.
            let _ = writeln!(io::stderr(), "kubegap: note: {}", printable(&note));
        }
        Ok(())
    }
}

/// Drawn on stderr, and only if that is a terminal.
fn progress() -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{spinner} Reading files: {decimal_bytes}")?;
    Ok(ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear))
}

fn open(path: &Path) -> anyhow::Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

fn text(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(bytes)
}

fn read_directory(directory: &Path, progress: &ProgressBar, objects: &mut Objects<'_>) -> anyhow::Result<()> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let before = objects.count();
    for entry in WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = match entry {
            Ok(entry) => entry,
            // A link that leads in a circle or nowhere hides no manifest, unless it is named like one.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !has_manifest_name(path)) => continue,
            Err(error) => bail!("cannot read {}: {error}", directory.display()),
        };
        let path = entry.path();
        if entry.file_type().is_file() && has_manifest_name(path) {
            match read_stream(
                progress.wrap_read(open(path)?),
                &path.to_string_lossy(),
                FileOrigin::InDirectory,
                objects,
            ) {
                Err(error) if may_hold_objects(path)? => return Err(error),
                _ => {}
            }
        }
    }
    if objects.count() == before {
        bail!("{}: no .yaml, .yml or .json file under it holds a Kubernetes object", directory.display());
    }
    Ok(())
}

fn has_manifest_name(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Tells a broken manifest, which is an error, from some other tool's file that is not quite YAML or JSON.
fn may_hold_objects(path: &Path) -> anyhow::Result<bool> {
    let mut start = Vec::new();
    text(open(path)?).take(limits::OBJECT_BYTES as u64).read_to_end(&mut start)?;
    start.retain(|byte| *byte != 0);
    Ok(memchr::memmem::find(&start, b"apiVersion").is_some())
}

fn read_stream(bytes: impl Read, name: &str, origin: FileOrigin, objects: &mut Objects<'_>) -> anyhow::Result<()> {
    let mut documents = Documents::new(objects, name, origin);
    let read = split(text(bytes), &mut documents).and_then(|()| documents.finish());
    read.map_err(|error| error.in_file(name))
}

fn split(mut text: impl Read, documents: &mut Documents<'_, '_>) -> Result<(), InputError> {
    let mut start = Vec::new();
    text.by_ref().take(4096).read_to_end(&mut start).map_err(|error| BadInput::from(error).at(0))?;
    let (warnings, start) = start.split_at(leading_warnings(&start));
    let input: &mut dyn BufRead = &mut BufReader::with_capacity(1 << 16, start.chain(text));
    let line = 1 + newlines(warnings);
    if json::begins(start) {
        // JSON is YAML too, so more documents of either may follow it.
        let line = json::read(input, line, documents)?;
        yaml::read(input, line, None, documents)
    } else {
        yaml_dump::read(start, input, line, documents)
    }
}
