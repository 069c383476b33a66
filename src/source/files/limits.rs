//! Limits on input. The API server stores no object above 1.5 MiB, so real ones stay far below them all.

/// Of one object's text. Indentation can make that five times what the API server stores.
pub const OBJECT_BYTES: usize = 8 << 20;
/// The scalars, lists and mappings of one object.
pub const OBJECT_VALUES: usize = 250_000;
pub const DEPTH: usize = 100;
/// Of all that the aliases of one file stand for.
pub const ALIASED_BYTES: usize = 16 << 20;

/// What a value comes to once its aliases are expanded.
#[derive(Clone, Copy, Default)]
pub struct ExpandedSize {
    pub bytes: usize,
    pub values: usize,
    pub depth: usize,
}

impl ExpandedSize {
    /// One value, with the punctuation that JSON puts around it.
    pub fn of_text(text: &str) -> Self {
        Self { bytes: text.len() + 4, values: 1, depth: 0 }
    }

    pub fn add(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.values += other.values;
        self.depth = self.depth.max(other.depth);
    }
}
