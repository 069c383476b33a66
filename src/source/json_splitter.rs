//! Finds where a JSON value ends, in bytes that arrive in pieces, so that a list can be read one item at a time.
//!
//! It checks nothing: `serde_json` parses each item afterwards. Its own streaming reader cannot pause between the chunks
//! of a response, works a byte at a time, and has no limit on the size of a value.

#[derive(PartialEq)]
pub enum Stop {
    /// The value is whole.
    End,
    /// Before the `[` of a top-level `"items"`. The caller reads that array, or sets `has_items` to have it taken whole.
    Items,
}

/// One value's text so far, and where in it the splitter is.
#[derive(Default)]
pub struct JsonSplitter {
    /// Without indentation, but with every line.
    pub text: Vec<u8>,
    /// About how many scalars, arrays and objects it holds.
    pub values: usize,
    pub deepest: usize,
    pub has_items: bool,
    depth: usize,
    in_string: bool,
    /// The buffer ended on a backslash, so the next one begins with an escaped byte.
    in_escape: bool,
}

impl JsonSplitter {
    /// Takes bytes up to the next stop, or all of them. Gives how many.
    pub fn take(&mut self, buffer: &[u8]) -> (usize, Option<Stop>) {
        let (mut at, mut copied) = (usize::from(self.in_escape), 0);
        let stop = loop {
            let rest = buffer.get(at..).unwrap_or_default();
            let mark = if self.in_string { memchr::memchr2(b'"', b'\\', rest) } else { next_mark(rest) };
            let Some(offset) = mark else { break None };
            at += offset;
            match buffer[at] {
                b'\\' => at += 1,
                b'"' => self.in_string = !self.in_string,
                // Half of what kubectl writes is indentation, so that is dropped. The lines stay, for errors.
                b'\n' => {
                    self.text.extend(&buffer[copied..=at]);
                    at += leading_spaces(&buffer[at + 1..]);
                    copied = at + 1;
                }
                b',' | b']' | b'}' if self.depth == 0 => break Some(Stop::End),
                b',' => self.values += 1,
                b']' | b'}' => {
                    self.depth -= 1;
                    if self.depth == 0 {
                        at += 1;
                        break Some(Stop::End);
                    }
                }
                opening => {
                    if opening == b'[' && self.depth == 1 && !self.has_items {
                        self.text.extend(&buffer[copied..at]);
                        copied = at;
                        if self.ends_with_items_key() {
                            break Some(Stop::Items);
                        }
                    }
                    self.depth += 1;
                    self.values += 1;
                    self.deepest = self.deepest.max(self.depth);
                }
            }
            at += 1;
        };
        self.in_escape = at > buffer.len();
        let taken = if stop.is_some() { at } else { buffer.len() };
        self.text.extend(&buffer[copied..taken]);
        (taken, stop)
    }

    fn ends_with_items_key(&self) -> bool {
        let key = self.text.trim_ascii_end().strip_suffix(b":").map(<[u8]>::trim_ascii_end);
        key.and_then(|key| key.strip_suffix(b"\"items\"")).is_some_and(|before| !before.ends_with(b"\\"))
    }
}

fn next_mark(text: &[u8]) -> Option<usize> {
    text.iter().position(|byte| matches!(byte, b'"' | b',' | b'[' | b']' | b'{' | b'}' | b'\n'))
}

fn leading_spaces(text: &[u8]) -> usize {
    let whole = 4 * text.as_chunks::<4>().0.iter().take_while(|chunk| *chunk == b"    ").count();
    whole + text[whole..].iter().take_while(|byte| **byte == b' ').count()
}
