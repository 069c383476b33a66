//! Interned lists.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use smallvec::SmallVec;
use triomphe::ThinArc;

use super::Text;
use super::pool::Pool;

/// A list in one word. Equal lists are the same allocation, so comparing and hashing do not read the items.
#[derive(Clone, Eq)]
pub struct Shared<T: Item>(Option<ThinArc<(), T>>);

/// A static cannot be generic, so each type of item names its pool.
pub trait Item: Clone + Eq + Hash + 'static {
    fn pool() -> &'static Pool<ThinArc<(), Self>>;
}

/// Lets lists of these types be [`Shared`].
macro_rules! pooled {
    ($($item:ty),*) => {$(
        impl $crate::model::Item for $item {
            fn pool() -> &'static $crate::model::Pool<triomphe::ThinArc<(), Self>> {
                static POOL: $crate::model::Pool<triomphe::ThinArc<(), $item>> = $crate::model::Pool::new();
                &POOL
            }
        }
    )*};
}
pub(crate) use pooled;

pooled!(Text, (Text, Text));

impl<T: Item> Shared<T> {
    pub const EMPTY: Self = Self(None);

    pub fn one(item: T) -> Self {
        Self(Some(T::pool().get(&[item])))
    }

    fn address(&self) -> Option<*const std::ffi::c_void> {
        self.0.as_ref().map(ThinArc::heap_ptr)
    }
}

impl<T: Item> Default for Shared<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Item> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl<T: Item> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl<T: Item> FromIterator<T> for Shared<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items: SmallVec<[T; 8]> = items.into_iter().collect();
        Self((!items.is_empty()).then(|| T::pool().get(&items)))
    }
}

impl<T: Item> Deref for Shared<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |items| &items.slice)
    }
}

impl<T: Item + fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
