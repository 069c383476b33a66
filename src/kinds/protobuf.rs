//! Fills wire structs from protobuf in place. Generated code would copy every string that is declared.

use std::collections::BTreeMap;
use std::convert::identity;

use smallvec::SmallVec;

use super::wire_string::Str;

const VARINT: u64 = 0;
const FIXED_64: u64 = 1;
pub const LENGTH_DELIMITED: u64 = 2;
const FIXED_32: u64 = 5;

#[derive(Debug)]
pub struct Malformed;

#[derive(Clone, Copy)]
pub enum FieldValue<'a> {
    Varint(u64),
    Bytes(&'a [u8]),
    /// No field that is read has a fixed width.
    Fixed,
}

impl<'a> FieldValue<'a> {
    pub fn bytes(self) -> Result<&'a [u8], Malformed> {
        if let Self::Bytes(bytes) = self { Ok(bytes) } else { Err(Malformed) }
    }

    fn number(self) -> Result<u64, Malformed> {
        if let Self::Varint(number) = self { Ok(number) } else { Err(Malformed) }
    }

    fn text(self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.bytes()?).map_err(|_| Malformed)
    }
}

/// Takes a tag and its value off the front. A pod has hundreds, and a call for each was a tenth of an event's cost.
#[inline(always)]
pub fn take_field<'a>(bytes: &mut &'a [u8]) -> Result<(u64, FieldValue<'a>), Malformed> {
    let key = take_varint(bytes)?;
    let (tag, wire_type) = (key >> 3, key & 7);
    // Nearly every field is of the first two types, and a jump table would cost them a missed branch.
    let value = if wire_type == LENGTH_DELIMITED {
        let length = take_varint(bytes)?.try_into().map_err(|_| Malformed)?;
        bytes.split_off(..length).map(FieldValue::Bytes)
    } else if wire_type == VARINT {
        Some(FieldValue::Varint(take_varint(bytes)?))
    } else {
        let width = [(FIXED_32, 4), (FIXED_64, 8)].into_iter().find(|&(fixed, _)| fixed == wire_type);
        width.and_then(|(_, width)| bytes.split_off(..width)).map(|_| FieldValue::Fixed)
    };
    value.filter(|_| tag != 0).map(|value| (tag, value)).ok_or(Malformed)
}

#[inline(always)]
fn take_varint(bytes: &mut &[u8]) -> Result<u64, Malformed> {
    let number;
    (number, *bytes) = match bytes.split_first() {
        Some((&only, rest)) if unsigned_varint::decode::is_last(only) => (only.into(), rest),
        _ => unsigned_varint::decode::u64(bytes).map_err(|_| Malformed)?,
    };
    Ok(number)
}

/// A type that a field may have.
pub trait Field<'a>: Default {
    /// Takes one occurrence. A later scalar replaces an earlier one, and messages and lists add up.
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed>;
}

pub trait Message<'a>: Default {
    fn merge_field(&mut self, tag: u64, value: FieldValue<'a>) -> Result<(), Malformed>;

    fn merge_bytes(&mut self, mut bytes: &'a [u8]) -> Result<(), Malformed> {
        while !bytes.is_empty() {
            let (tag, value) = take_field(&mut bytes)?;
            self.merge_field(tag, value)?;
        }
        Ok(())
    }
}

impl<'a, T: Message<'a>> Field<'a> for T {
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
        self.merge_bytes(value.bytes()?)
    }
}

/// Makes a struct a [`Message`], from `field = tag`.
macro_rules! message {
    ($name:ident $(<$bytes:lifetime>)? { $($field:ident = $tag:literal),* }) => {
        impl<'a> $crate::kinds::protobuf::Message<'a> for $name $(<$bytes>)? {
            #[inline(always)]
            fn merge_field(
                &mut self,
                tag: u64,
                _value: $crate::kinds::protobuf::FieldValue<'a>,
            ) -> Result<(), $crate::kinds::protobuf::Malformed> {
                match tag {
                    $($tag => $crate::kinds::protobuf::Field::merge(&mut self.$field, _value),)*
                    _ => Ok(()),
                }
            }
        }
    };
}
pub(crate) use message;

macro_rules! scalars {
    ($($type:ty = $get:ident, $convert:expr;)*) => {$(
        impl<'a> Field<'a> for $type {
            fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
                value.$get().map(|scalar| *self = $convert(scalar))
            }
        }
    )*};
}

scalars! {
    bool = number, |number| number != 0;
    i32 = number, |number| number as i32;
    u32 = number, |number| number as u32;
    i64 = number, u64::cast_signed;
    &'a [u8] = bytes, identity;
    String = text, String::from;
    Str<'a> = text, Str::from;
}

impl<'a, T: Field<'a>> Field<'a> for Option<T> {
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
        self.get_or_insert_default().merge(value)
    }
}

/// Kubernetes does not pack lists of numbers.
impl<'a, T: Field<'a>> Field<'a> for Vec<T> {
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
        if self.is_empty() {
            // Enough for a pod's conditions, and no room to spare for what is as large as a container.
            self.reserve_exact((640 / size_of::<T>().max(1)).clamp(1, 8));
        }
        self.push_mut(T::default()).merge(value)
    }
}

/// For the short lists that every object has.
impl<'a, T: Field<'a>, const N: usize> Field<'a> for SmallVec<[T; N]> {
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
        let mut item = T::default();
        item.merge(value).map(|()| self.push(item))
    }
}

impl<'a, K: Field<'a> + Ord, V: Field<'a>> Field<'a> for BTreeMap<K, V> {
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
        let mut entry = <(K, V)>::default();
        entry.merge(value)?;
        self.insert(entry.0, entry.1);
        Ok(())
    }
}

/// An entry of a map.
impl<'a, K: Field<'a>, V: Field<'a>> Message<'a> for (K, V) {
    fn merge_field(&mut self, tag: u64, value: FieldValue<'a>) -> Result<(), Malformed> {
        match tag {
            1 => self.0.merge(value),
            2 => self.1.merge(value),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::kinds::Payload;
    use crate::kinds::wire::{Map, Str, wire};

    wire! {
        struct Sample<'a> {
            number: i32 = 1,
            optional: Option<i64> = 2,
            names: Vec<Str<'a>> = 3,
            labels: Map<'a> = 4,
        }
    }

    #[test]
    fn a_later_scalar_replaces_while_lists_and_maps_add_up_and_unknown_fields_are_skipped() {
        let (minus_one, unknown) =
            (b"\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", b"\x2d1234\x3112345678\x3a\x01\xff");
        let lists = b"\x1a\x01a\x1a\x00\x22\x06\x0a\x01k\x12\x01v\x22\x03\x0a\x01l";
        let bytes = [&b"\x08\x07\x10\x00"[..], unknown, minus_one, lists].concat();
        let sample: Sample = Payload::Protobuf(&bytes).parse().unwrap();
        assert_eq!((sample.number, sample.optional), (-1, Some(0)));
        assert!(sample.names == ["a", ""]);
        assert!(sample.labels.iter().map(|(key, value)| (&**key, &**value)).eq([("k", "v"), ("l", "")]));
    }

    #[test]
    fn a_field_that_is_cut_short_or_of_another_type_or_not_text_is_an_error() {
        for bytes in [&b"\x08"[..], b"\x1a\x02a", b"\x0a\x00", b"\x18\x01", b"\x1a\x01\xff", b"\x22\x01\x0a", b"\0\0"] {
            assert!(Payload::Protobuf(bytes).parse::<Sample>().is_err(), "{bytes:?}");
        }
    }

    #[test]
    fn an_unknown_field_must_be_whole_too_and_of_a_type_that_kubernetes_sends() {
        let cut_short =
            [&b"\x2d123"[..], b"\x311234567", b"\x3a\x80", b"\x80", b"\x3a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"];
        let (too_long, groups) =
            (b"\x38\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", [&b"\x3b\x3c"[..], b"\x3e", b"\x3f"]);
        for bytes in cut_short.into_iter().chain(groups).chain([&too_long[..]]) {
            assert!(Payload::Protobuf(bytes).parse::<Sample>().is_err(), "{bytes:?}");
        }
    }

    #[test]
    fn tags_lengths_and_numbers_may_take_several_bytes() {
        let bytes = [&b"\x80\x01\x05\x08\x80\x01\x1a\x80\x01"[..], &[b'a'; 128], b"\x10\x7f"].concat();
        let sample: Sample = Payload::Protobuf(&bytes).parse().unwrap();
        assert_eq!((sample.number, sample.names[0].len(), sample.optional), (128, 128, Some(127)));
    }
}
