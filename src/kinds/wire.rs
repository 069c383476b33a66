//! Wire structs: each declares only the fields that are read, once for JSON and protobuf both.
//!
//! The tags are those of the `generated.proto` files of `k8s.io/api`, which never change.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, de};

use super::payload::Error;
use super::protobuf::message;
pub use super::wire_string::Str;
use crate::model::{Condition, Requirement, Selector, Statement, Test, Text, Time};

/// Declares structs as `field: Type = protobuf's tag`. In JSON a field is camelCase, and may be null.
macro_rules! wire {
    ($($(#[$doc:meta])* $vis:vis struct $name:ident $(<$bytes:lifetime>)? {
        $($(#[$attribute:meta])* $field:ident: $type:ty = $tag:literal,)*
    })*) => {$(
        wire!(@declare [$($bytes)?] $(#[$doc])* $vis struct $name $(<$bytes>)? {$(
            $(#[$attribute])*
            #[serde(deserialize_with = "crate::kinds::wire::or_default")]
            $vis $field: $type,
        )*});

        $crate::kinds::protobuf::message!($name $(<$bytes>)? { $($field = $tag),* });
    )*};
    (@declare [] $item:item) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "a mapping")]
        $item
    };
    (@declare [$bytes:lifetime] $item:item) => {
        wire!(@declare [] #[serde(bound = "'de: 'a")] $item);
    };
}
pub(crate) use wire;

pub type Map<'a> = BTreeMap<Str<'a>, Str<'a>>;

/// Go reads null as the zero value, and templates often render one.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct WireTime {
    seconds: i64,
}

impl WireTime {
    /// Go's zero time, which protobuf sends as an empty message, is no time.
    pub fn row(self) -> Option<Time> {
        (self.seconds > 0).then(|| Time::from_unix(self.seconds))
    }
}

message!(WireTime { seconds = 1 });

impl<'de> Deserialize<'de> for WireTime {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        jiff::Timestamp::deserialize(deserializer).map(|time| Self { seconds: time.as_second() })
    }
}

#[derive(Default)]
pub struct IntOrString<'a> {
    pub is_string: bool,
    pub number: i32,
    pub string: Str<'a>,
}

message!(IntOrString<'a> { is_string = 1, number = 2, string = 3 });

impl<'de> Deserialize<'de> for IntOrString<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(string) => Ok(Self { is_string: true, number: 0, string: string.into() }),
            other => {
                i32::deserialize(other).map(|number| Self { number, ..Self::default() }).map_err(de::Error::custom)
            }
        }
    }
}

wire! {
    /// As pods, nodes, namespaces, budgets and APIServices have it.
    pub struct WireCondition<'a> {
        r#type: Str<'a> = 1,
        status: Str<'a> = 2,
        last_transition_time: WireTime = 4,
        reason: Str<'a> = 5,
        message: Str<'a> = 6,
    }

    /// As ReplicaSets and HPAs have it.
    pub struct ControllerCondition<'a> {
        r#type: Str<'a> = 1,
        status: Str<'a> = 2,
        last_transition_time: WireTime = 3,
        reason: Str<'a> = 4,
        message: Str<'a> = 5,
    }

    pub struct LabelSelector<'a> {
        match_labels: Map<'a> = 1,
        match_expressions: Vec<Expression<'a>> = 2,
    }

    pub struct Expression<'a> {
        key: Str<'a> = 1,
        operator: Str<'a> = 2,
        values: Vec<Str<'a>> = 3,
    }
}

impl WireCondition<'_> {
    pub fn holds(&self) -> Option<bool> {
        match self.status.as_str() {
            "True" => Some(true),
            "False" => Some(false),
            _ => None,
        }
    }

    pub fn row(self) -> Condition {
        let statement = Statement {
            name: Text::identifier(&self.r#type),
            holds: self.holds(),
            reason: Text::identifier(&self.reason),
            message: Text::sentence(&self.message),
        };
        Condition::new(statement, self.last_transition_time.row())
    }
}

impl ControllerCondition<'_> {
    pub fn row(self) -> Condition {
        let Self { r#type, status, last_transition_time, reason, message } = self;
        WireCondition { r#type, status, last_transition_time, reason, message }.row()
    }
}

impl LabelSelector<'_> {
    pub fn row(self) -> Result<Selector, Error> {
        let labels = self.match_labels.into_iter();
        let labels =
            labels.map(|(key, value)| Ok(Requirement { key: key.into(), test: Test::In([value.into()].into()) }));
        labels.chain(self.match_expressions.into_iter().map(Expression::row)).try_collect().map(Selector)
    }
}

impl Expression<'_> {
    pub fn row(self) -> Result<Requirement, Error> {
        let values = self.values.into_iter().sorted_unstable().dedup().map(Text::from).collect();
        let test = match self.operator.as_str() {
            "In" => Test::In(values),
            "NotIn" => Test::NotIn(values),
            "Exists" => Test::Exists,
            "DoesNotExist" => Test::DoesNotExist,
            other => {
                let known = "In, NotIn, Exists or DoesNotExist";
                return Err(Error::Invalid(format!("the selector's operator {other:?} is not {known}")));
            }
        };
        Ok(Requirement { key: self.key.into(), test })
    }
}
