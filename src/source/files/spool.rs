//! Objects that cannot be decoded until more has been read. They wait compressed, since they may be most of a dump.

use std::io::{self, BufReader, Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::error::BadInput;

pub struct Spool<T> {
    /// Made on first use: a compressor is large, and most spools stay empty.
    texts: Option<DeflateEncoder<Vec<u8>>>,
    entries: Vec<(T, usize)>,
}

impl<T> Default for Spool<T> {
    fn default() -> Self {
        Self { texts: None, entries: Vec::new() }
    }
}

impl<T> Spool<T> {
    pub fn push(&mut self, label: T, json: &[u8]) -> Result<(), BadInput> {
        self.entries.push((label, json.len()));
        Ok(self.texts.get_or_insert_with(|| DeflateEncoder::new(Vec::new(), Compression::fast())).write_all(json)?)
    }

    pub fn drain(self) -> io::Result<impl Iterator<Item = io::Result<(T, Vec<u8>)>>> {
        let compressed = self.texts.map(DeflateEncoder::finish).transpose()?.unwrap_or_default();
        let mut texts = BufReader::new(DeflateDecoder::new(io::Cursor::new(compressed)));
        Ok(self.entries.into_iter().map(move |(label, length)| {
            let mut json = vec![0; length];
            texts.read_exact(&mut json).map(|()| (label, json))
        }))
    }
}
