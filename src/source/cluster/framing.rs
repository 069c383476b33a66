//! Cuts a body into objects as it arrives, so that no more than one of them is ever held.

#[cfg(test)]
mod fuzz;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::envelope::{FieldHead, ListMeta, MAGIC, RAW, WireFormat};
use super::request_error::RequestError;
use crate::source::json_splitter::{JsonSplitter, Stop};

/// etcd stores at most 1.5 MiB by default, so anything near this is no object.
const LARGEST_FRAME: usize = 32 << 20;
/// One huge object does not leave a huge buffer behind.
const IDLE_CAPACITY: usize = 32 << 10;

/// The start of a frame whose end has not come yet.
#[derive(Default)]
struct PartialFrame(Vec<u8>);

impl PartialFrame {
    /// Offers `step` the unused bytes until it takes none. It returns how many it took.
    fn feed(
        &mut self,
        chunk: &[u8],
        mut step: impl FnMut(&[u8]) -> Result<usize, RequestError>,
    ) -> Result<(), RequestError> {
        let mut take_all = |bytes: &[u8]| {
            let mut used = 0;
            while used < bytes.len() {
                match step(&bytes[used..])? {
                    0 => break,
                    taken => used += taken,
                }
            }
            Ok::<_, RequestError>(used)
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

    fn finish(&self) -> Result<(), RequestError> {
        if self.0.is_empty() { Ok(()) } else { Err(RequestError::cut_short()) }
    }
}

fn within_limit(length: usize) -> Result<(), RequestError> {
    if length <= LARGEST_FRAME { Ok(()) } else { Err(RequestError::malformed("an object of more than 32 MiB")) }
}

/// The events of a watch: lines of JSON, or protobuf with the length in front.
pub struct WatchEvents {
    format: WireFormat,
    partial: PartialFrame,
}

impl WatchEvents {
    pub fn new(format: WireFormat) -> Self {
        Self { format, partial: PartialFrame::default() }
    }

    pub fn feed(
        &mut self,
        chunk: &[u8],
        mut event: impl FnMut(&[u8]) -> Result<(), RequestError>,
    ) -> Result<(), RequestError> {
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

    pub fn finish(&self) -> Result<(), RequestError> {
        self.partial.finish()
    }
}

/// The items of one page of a list.
pub struct ListItems {
    partial: PartialFrame,
    list: PartialList,
}

enum PartialList {
    Json(JsonList),
    Protobuf(ProtobufList),
}

impl ListItems {
    pub fn new(format: WireFormat) -> Self {
        let list = match format {
            WireFormat::Json => PartialList::Json(JsonList::default()),
            WireFormat::Protobuf => PartialList::Protobuf(ProtobufList::default()),
        };
        Self { partial: PartialFrame::default(), list }
    }

    pub fn feed(&mut self, chunk: &[u8], mut item: impl FnMut(&[u8])) -> Result<(), RequestError> {
        self.partial.feed(chunk, |bytes| match &mut self.list {
            PartialList::Json(list) => list.step(bytes, &mut item),
            PartialList::Protobuf(list) => list.step(bytes, &mut item),
        })
    }

    /// Fails unless the body was a whole list, since whatever a list leaves out is taken for deleted.
    pub fn finish(self) -> Result<ListMeta, RequestError> {
        self.partial.finish()?;
        let meta = match self.list {
            PartialList::Json(list) if !matches!(list.position, JsonPosition::Before | JsonPosition::After) => {
                return Err(RequestError::cut_short());
            }
            PartialList::Protobuf(list) if list.remaining > 0 => return Err(RequestError::cut_short()),
            PartialList::Json(list) => {
                serde_json::from_slice::<ListOutline>(&list.outline.text).ok().map(|list| list.metadata)
            }
            PartialList::Protobuf(list) => list.meta,
        };
        meta.filter(|meta| !meta.resource_version.is_empty()).ok_or_else(not_a_list)
    }
}

fn not_a_list() -> RequestError {
    RequestError::malformed("something that is not a Kubernetes list")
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
    fn step(&mut self, bytes: &[u8], item: &mut impl FnMut(&[u8])) -> Result<usize, RequestError> {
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

#[derive(Default)]
struct JsonList {
    /// The list without its items.
    outline: JsonSplitter,
    item: JsonSplitter,
    position: JsonPosition,
}

#[derive(Default, PartialEq)]
enum JsonPosition {
    #[default]
    Before,
    InOutline,
    BetweenItems,
    InItem,
    After,
}

#[derive(Deserialize)]
struct ListOutline {
    metadata: ListMeta,
    /// It may be null, but an answer without it is some other object, and not an empty list.
    #[serde(rename = "items", deserialize_with = "Option::deserialize")]
    _items: Option<[IgnoredAny; 0]>,
}

impl JsonList {
    fn step(&mut self, bytes: &[u8], item: &mut impl FnMut(&[u8])) -> Result<usize, RequestError> {
        use JsonPosition::{After, Before, BetweenItems, InItem, InOutline};
        let (taken, position) = match (&self.position, bytes[0]) {
            (InOutline, _) | (Before, b'{') => match self.outline.take(bytes) {
                (taken, None) => (taken, InOutline),
                (taken, Some(Stop::End)) => (taken, After),
                (taken, Some(Stop::Items)) => {
                    self.outline.has_items = true;
                    self.outline.text.extend(b"[]");
                    (taken + 1, BetweenItems)
                }
            },
            (InItem, _) | (BetweenItems, b'{') => {
                self.item.has_items = true;
                let (taken, stop) = self.item.take(bytes);
                within_limit(self.item.text.len())?;
                if stop.is_some() {
                    item(&self.item.text);
                    self.item.text.clear();
                }
                (taken, if stop.is_some() { BetweenItems } else { InItem })
            }
            (BetweenItems, b']') => (1, InOutline),
            (BetweenItems, b',') | (_, b' ' | b'\n' | b'\r' | b'\t') => return Ok(1),
            _ => return Err(not_a_list()),
        };
        self.position = position;
        within_limit(self.outline.text.len()).map(|()| taken)
    }
}
