//! A rendered document, in blocks of one size. A single buffer would hold twice as much each time that it grew.

use std::io::{self, IoSlice, Write};
use std::sync::Arc;

use bytes::Buf;

use super::allowance::Ticket;

pub const BLOCK: usize = 64 << 10;

/// Every block but the last is full.
#[derive(Default)]
pub struct Blocks(Vec<Vec<u8>>);

impl Blocks {
    pub fn size(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * BLOCK + last.len())
    }
}

impl Write for Blocks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(last) = self.0.last_mut().filter(|last| last.len() < BLOCK) else {
            self.0.push(Vec::with_capacity(BLOCK));
            return self.write(bytes);
        };
        last.write(&bytes[..bytes.len().min(BLOCK - last.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// One client's place in a document. Clones share the blocks, and the last of them gives the ticket back.
#[derive(Clone)]
pub struct SharedBody {
    shared: Arc<(Blocks, Option<Ticket>)>,
    position: usize,
}

impl SharedBody {
    pub fn new(blocks: Blocks, ticket: Ticket) -> Self {
        Self { shared: Arc::new((blocks, Some(ticket))), position: 0 }
    }

    /// For a short text, which needs no share of the budget.
    pub fn line(text: &str) -> Self {
        let blocks = format!("{text}\n").as_bytes().chunks(BLOCK).map(Vec::from).collect();
        Self { shared: Arc::new((Blocks(blocks), None)), position: 0 }
    }

    fn unsent(&self) -> impl Iterator<Item = &[u8]> {
        let mut skipped = self.position % BLOCK;
        let blocks = self.shared.0.0.iter().skip(self.position / BLOCK);
        blocks.map(move |block| &block[std::mem::take(&mut skipped)..]).filter(|rest| !rest.is_empty())
    }
}

impl Buf for SharedBody {
    fn remaining(&self) -> usize {
        self.shared.0.size() - self.position
    }

    fn chunk(&self) -> &[u8] {
        self.unsent().next().unwrap_or_default()
    }

    fn chunks_vectored<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        slices.iter_mut().zip(self.unsent()).map(|(slice, bytes)| *slice = IoSlice::new(bytes)).count()
    }

    fn advance(&mut self, count: usize) {
        self.position += count.min(self.remaining());
    }
}

#[cfg(test)]
mod tests {
    use super::super::allowance::Allowance;
    use super::*;

    #[test]
    fn a_body_is_what_was_written_at_any_length() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in [0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 3 * BLOCK, 3 * BLOCK + 7] {
            let (written, mut blocks) = ((0..length).map(|_| rng.u8(..)).collect::<Vec<_>>(), Blocks::default());
            written.chunks(rng.usize(1..2 * BLOCK)).for_each(|piece| blocks.write_all(piece).unwrap());
            let mut body = SharedBody::new(blocks, Allowance::new(0).admit(0, Vec::new()));
            assert!(body.clone().copy_to_bytes(body.remaining()) == written);

            body.advance(length / 2);
            let mut slices = [IoSlice::new(&[]); 8];
            let filled = body.chunks_vectored(&mut slices);
            assert!(slices[..filled].iter().flat_map(|slice| slice.iter()).eq(&written[length / 2..]));
        }
    }
}
