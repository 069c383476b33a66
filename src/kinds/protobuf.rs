//! Fills wire structs from protobuf in place. Generated code would copy every string that is declared.

use std::collections::BTreeMap;

pub use protozero::Error as Malformed;
pub use protozero::field::FieldValue;

use super::wire_string::Str;

/// A type that a field may have.
pub trait Field<'a>: Default {
    /// Takes one occurrence. A later scalar replaces an earlier one, and messages and lists add up.
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed>;
}

pub trait Message<'a>: Default {
    fn merge_field(&mut self, tag: u64, value: FieldValue<'a>) -> Result<(), Malformed>;

    fn merge_bytes(&mut self, bytes: &'a [u8]) -> Result<(), Malformed> {
        let mut fields = protozero::Message::new(bytes).fields();
        fields.try_for_each(|field| field.and_then(|field| self.merge_field(field.number, field.value)))
    }
}

impl<'a, T: Message<'a>> Field<'a> for T {
    fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
        self.merge_bytes(value.get_bytes()?)
    }
}

/// Makes a struct a [`Message`], from `field = tag`.
macro_rules! message {
    ($name:ident $(<$bytes:lifetime>)? { $($field:ident = $tag:literal),* }) => {
        impl<'a> $crate::kinds::protobuf::Message<'a> for $name $(<$bytes>)? {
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
    ($($type:ty = $get:ident,)*) => {$(
        impl<'a> Field<'a> for $type {
            fn merge(&mut self, value: FieldValue<'a>) -> Result<(), Malformed> {
                value.$get().map(|scalar| *self = scalar.into())
            }
        }
    )*};
}

scalars! {
    bool = get_bool,
    i32 = get_int32,
    u32 = get_uint32,
    i64 = get_int64,
    &'a [u8] = get_bytes,
    String = get_string,
    Str<'a> = get_string,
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
}
