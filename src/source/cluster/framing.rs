//! Cuts a body into objects as it arrives, so that no more than one of them is ever held.

#[cfg(test)]
mod fuzz;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::envelope::{FieldHead, ListMeta, MAGIC, RAW, WireFormat};
use super::failure::Failure;

/// etcd stores at most 1.5 MiB by default, so anything near this is no object.
const LARGEST_FRAME: usize = 32 << 20;
/// One huge object does not leave a huge buffer behind.
const IDLE_CAPACITY: usize = 32 << 10;

/// The start of a frame whose end has not come yet.
#[derive(Default)]
struct Partial(Vec<u8>);

impl Partial {
    /// Offers `step` the unused bytes until it takes none. It returns how many it took.
    fn feed(&mut self, chunk: &[u8], mut step: impl FnMut(&[u8]) -> Result<usize, Failure>) -> Result<(), Failure> {
        let mut take_all = |bytes: &[u8]| {
            let mut used = 0;
            while used < bytes.len() {
                match step(&bytes[used..])? {
                    0 => break,
                    taken => used += taken,
                }
            }
            Ok::<_, Failure>(used)
        };
        if self.0.is_empty() {
            self.0.extend_from_slice(&chunk[take_all(chunk)?..]);
        } else {
            self.0.extend_from_slice(chunk);
            let used = take_all(&self.0)?;
            self.0.drain(..used);
        }
        if self.0.is_empty() {
            self.0.shrink_to(IDLE_CAPACITY);
        }
        within_limit(self.0.len())
    }

    fn finish(&self) -> Result<(), Failure> {
        if self.0.is_empty() { Ok(()) } else { Err(Failure::cut_short()) }
    }
}

fn within_limit(length: usize) -> Result<(), Failure> {
    if length <= LARGEST_FRAME { Ok(()) } else { Err(Failure::malformed("an object of more than 32 MiB")) }
}

/// The events of a watch: lines of JSON, or protobuf with the length in front.
pub struct WatchEvents {
    format: WireFormat,
    partial: Partial,
}

impl WatchEvents {
    pub fn new(format: WireFormat) -> Self {
        Self { format, partial: Partial::default() }
    }

    pub fn feed(&mut self, chunk: &[u8], mut event: impl FnMut(&[u8]) -> Result<(), Failure>) -> Result<(), Failure> {
        self.partial.feed(chunk, |bytes| match self.format {
            WireFormat::Json => match memchr::memchr(b'\n', bytes) {
                Some(end) if bytes[..end].trim_ascii().is_empty() => Ok(end + 1),
                Some(end) => event(&bytes[..end]).map(|()| end + 1),
                None => Ok(0),
            },
            WireFormat::Protobuf => {
                let Some((prefix, rest)) = bytes.split_first_chunk() else { return Ok(0) };
                let length = u32::from_be_bytes(*prefix) as usize;
                within_limit(length)?;
                rest.get(..length).map_or(Ok(0), |frame| event(frame).map(|()| prefix.len() + length))
            }
        })
    }

    pub fn finish(&self) -> Result<(), Failure> {
        self.partial.finish()
    }
}

/// The items of one page of a list.
pub struct ListItems {
    partial: Partial,
    list: List,
}

enum List {
    Json(JsonList),
    Protobuf(ProtobufList),
}

impl ListItems {
    pub fn new(format: WireFormat) -> Self {
        let list = match format {
            WireFormat::Json => List::Json(JsonList::default()),
            WireFormat::Protobuf => List::Protobuf(ProtobufList::default()),
        };
        Self { partial: Partial::default(), list }
    }

    pub fn feed(&mut self, chunk: &[u8], mut item: impl FnMut(&[u8])) -> Result<(), Failure> {
        self.partial.feed(chunk, |bytes| match &mut self.list {
            List::Json(list) => list.step(bytes, &mut item),
            List::Protobuf(list) => list.step(bytes, &mut item),
        })
    }

    /// Fails unless the body was a whole list, since whatever a list leaves out is taken for deleted.
    pub fn finish(self) -> Result<ListMeta, Failure> {
        self.partial.finish()?;
        let meta = match self.list {
            List::Json(list) if list.depth > 0 => return Err(Failure::cut_short()),
            List::Protobuf(list) if list.remaining > 0 => return Err(Failure::cut_short()),
            List::Json(list) => serde_json::from_slice::<Outline>(&list.outline).ok().map(|list| list.metadata),
            List::Protobuf(list) => list.meta,
        };
        meta.filter(|meta| !meta.resource_version.is_empty()).ok_or_else(not_a_list)
    }
}

fn not_a_list() -> Failure {
    Failure::malformed("something that is not a Kubernetes list")
}

/// The magic bytes, then a message whose field 2 is the list, whose field 1 is its metadata and field 2 its items.
#[derive(Default)]
struct ProtobufList {
    began: bool,
    /// Bytes of the list still to come, while inside it.
    remaining: usize,
    meta: Option<ListMeta>,
}

impl ProtobufList {
    fn step(&mut self, bytes: &[u8], item: &mut impl FnMut(&[u8])) -> Result<usize, Failure> {
        if !self.began {
            let Some(start) = bytes.get(..MAGIC.len()) else { return Ok(0) };
            self.began = true;
            return if start == MAGIC { Ok(MAGIC.len()) } else { Err(not_a_list()) };
        }
        let Some(head) = FieldHead::read(bytes)? else { return Ok(0) };
        if self.remaining == 0 && head.number == RAW {
            self.remaining = head.body_length;
            return Ok(head.head_length);
        }
        within_limit(head.body_length)?;
        let Some((body, _)) = head.split(bytes) else { return Ok(0) };
        let length = head.head_length + body.len();
        if self.remaining > 0 {
            self.remaining = self.remaining.checked_sub(length).ok_or_else(not_a_list)?;
            match head.number {
                1 => self.meta = WireFormat::Protobuf.parse(body),
                2 => item(body),
                _ => {}
            }
        }
        Ok(length)
    }
}

/// serde_json cannot pause between chunks, so this finds where each item ends, and leaves the parsing to it.
#[derive(Default)]
struct JsonList {
    /// The list without its items.
    outline: Vec<u8>,
    depth: usize,
    in_items: bool,
    in_string: bool,
    escaped: bool,
    /// How much of an unfinished item has been scanned.
    scanned: usize,
}

#[derive(Deserialize)]
struct Outline {
    metadata: ListMeta,
    /// It may be null, but an answer without it is some other object, and not an empty list.
    #[serde(rename = "items", deserialize_with = "Option::deserialize")]
    _items: Option<[IgnoredAny; 0]>,
}

impl JsonList {
    /// The depth between items: inside the list, and inside its array of items.
    const BETWEEN_ITEMS: usize = 2;

    fn step(&mut self, bytes: &[u8], item: &mut impl FnMut(&[u8])) -> Result<usize, Failure> {
        if self.in_items && (self.scanned > 0 || bytes[0] == b'{') {
            while let Some(&byte) = bytes.get(self.scanned) {
                self.scan(byte)?;
                self.scanned += 1;
                if self.depth == Self::BETWEEN_ITEMS {
                    item(&bytes[..self.scanned]);
                    return Ok(std::mem::take(&mut self.scanned));
                }
            }
            return Ok(0);
        }
        let byte = bytes[0];
        match byte {
            b']' if self.in_items => self.in_items = false,
            b',' | b' ' | b'\n' | b'\r' | b'\t' if self.in_items => return Ok(1),
            _ if self.in_items => return Err(not_a_list()),
            b'[' => self.in_items = self.depth == 1 && !self.in_string && self.is_at_items(),
            _ => {}
        }
        self.scan(byte)?;
        self.outline.push(byte);
        within_limit(self.outline.len()).map(|()| 1)
    }

    fn is_at_items(&self) -> bool {
        let key = self.outline.trim_ascii_end().strip_suffix(b":");
        key.is_some_and(|key| key.trim_ascii_end().ends_with(br#""items""#))
    }

    fn scan(&mut self, byte: u8) -> Result<(), Failure> {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.checked_sub(1).ok_or_else(not_a_list)?,
            _ => {}
        }
        Ok(())
    }
}
