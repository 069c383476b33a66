//! Interned strings. Pods repeat their namespace, node, labels and owners, so each is held once.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use arcstr::ArcStr;
use serde::{Serialize, Serializer};

use super::pool::Pool;

/// A string in one word. Equal strings are the same allocation, so comparing and hashing do not read them.
#[derive(Clone, Default, Eq)]
pub struct Text(Option<ArcStr>);

static POOL: Pool<ArcStr> = Pool::new();

impl Text {
    pub const EMPTY: Self = Self(None);

    /// Makes interning these quicker, where they have not been used lately.
    pub fn prefetch<'a>(texts: impl Iterator<Item = &'a str>) {
        POOL.prefetch(texts);
    }

    /// A short identifier that a tenant wrote, such as a finalizer or a field manager.
    pub fn identifier(text: &str) -> Self {
        Self::clipped(text, 100)
    }

    /// The name that one object gives for another, which the API server does not check. No real name is changed.
    pub fn name(text: &str) -> Self {
        Self::clipped(text, 253)
    }

    /// A controller's or an operator's explanation.
    pub fn sentence(text: &str) -> Self {
        Self::clipped(text, 400)
    }

    fn clipped(text: &str, most_chars: usize) -> Self {
        if text.len() <= most_chars && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return text.into();
        }
        match text.char_indices().nth(most_chars) {
            Some((end, _)) => format!("{}...", printable(&text[..end])).into(),
            None => printable(text).as_ref().into(),
        }
    }

    pub fn as_str(&self) -> &str {
        self.0.as_ref().map_or("", |text| text)
    }

    fn address(&self) -> Option<*const u8> {
        self.0.as_ref().map(|text| text.as_ptr())
    }
}

/// Replaces what a terminal would act on: control characters, and the marks that reverse the direction of text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let replace = |c: char| if c.is_whitespace() { ' ' } else { char::REPLACEMENT_CHARACTER };
    text.chars().map(|c| if acts(c) { replace(c) } else { c }).collect()
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self((!text.is_empty()).then(|| POOL.get(text)))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.as_str().cmp(other) }
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

/// A key of an ordered or a hashed map that is looked up by `&str`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub Text);

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_str().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(Text::identifier(&"é".repeat(500)).as_str(), format!("{}...", "é".repeat(100)));
        assert_eq!(Text::identifier(&"é".repeat(100)).as_str(), "é".repeat(100));
    }

    #[test]
    fn nothing_that_a_terminal_acts_on_is_kept() {
        assert_eq!(Text::sentence("a\x1b[2J\nb\u{202e}\u{9b}"), "a\u{fffd}[2J b\u{fffd}\u{fffd}");
    }
}
