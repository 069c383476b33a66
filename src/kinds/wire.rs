//! Wire structs: each declares only the fields that are read, once for JSON and protobuf both.
//!
//! The tags are those of the `generated.proto` files of `k8s.io/api`, which never change.

use std::collections::BTreeMap;

use itertools::Itertools;
use prost::Message;
use serde::{Deserialize, Deserializer, de};

use super::payload::Error;
use crate::model::{Condition, Requirement, Selector, Statement, Test, Text, Time};

/// Declares structs as `field: Type = (what prost needs to know)`. In JSON a field is camelCase, and may be null.
macro_rules! wire {
    ($($(#[$doc:meta])* $vis:vis struct $name:ident {
        $($(#[$attribute:meta])* $field:ident: $type:ty = ($($protobuf:tt)*),)*
    })*) => {$(
        $(#[$doc])*
        #[derive(prost::Message, serde::Deserialize)]
        #[prost(skip_debug)]
        #[serde(default, rename_all = "camelCase", expecting = "a mapping")]
        $vis struct $name {
            $(
                $(#[$attribute])*
                #[prost($($protobuf)*)]
                #[serde(deserialize_with = "crate::kinds::wire::or_default")]
                $vis $field: $type,
            )*
        }
    )*};
}
pub(super) use wire;

pub type Map = BTreeMap<String, String>;

/// Go reads null as the zero value, and templates often render one.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct WireTime {
    #[prost(int64, tag = 1)]
    seconds: i64,
}

impl WireTime {
    /// Go's zero time, which protobuf sends as an empty message, is no time.
    pub fn row(self) -> Option<Time> {
        (self.seconds > 0).then(|| Time::from_unix(self.seconds))
    }
}

impl<'de> Deserialize<'de> for WireTime {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        jiff::Timestamp::deserialize(deserializer).map(|time| Self { seconds: time.as_second() })
    }
}

#[derive(Message)]
pub struct IntOrString {
    #[prost(bool, tag = 1)]
    pub is_string: bool,
    #[prost(int32, tag = 2)]
    pub number: i32,
    #[prost(string, tag = 3)]
    pub string: String,
}

impl<'de> Deserialize<'de> for IntOrString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(string) => Ok(Self { is_string: true, number: 0, string }),
            other => {
                i32::deserialize(other).map(|number| Self { number, ..Self::default() }).map_err(de::Error::custom)
            }
        }
    }
}

wire! {
    /// As pods, nodes, namespaces, budgets and APIServices have it.
    pub struct WireCondition {
        r#type: String = (string, tag = 1),
        status: String = (string, tag = 2),
        last_transition_time: WireTime = (message, required, tag = 4),
        reason: String = (string, tag = 5),
        message: String = (string, tag = 6),
    }

    /// As ReplicaSets and HPAs have it.
    pub struct ControllerCondition {
        r#type: String = (string, tag = 1),
        status: String = (string, tag = 2),
        last_transition_time: WireTime = (message, required, tag = 3),
        reason: String = (string, tag = 4),
        message: String = (string, tag = 5),
    }

    pub struct LabelSelector {
        match_labels: Map = (btree_map = "string, string", tag = 1),
        match_expressions: Vec<Expression> = (message, repeated, tag = 2),
    }

    pub struct Expression {
        key: String = (string, tag = 1),
        operator: String = (string, tag = 2),
        values: Vec<String> = (string, repeated, tag = 3),
    }
}

impl WireCondition {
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

impl ControllerCondition {
    pub fn row(self) -> Condition {
        let Self { r#type, status, last_transition_time, reason, message } = self;
        WireCondition { r#type, status, last_transition_time, reason, message }.row()
    }
}

impl LabelSelector {
    pub fn row(self) -> Result<Selector, Error> {
        let labels = self.match_labels.into_iter();
        let labels =
            labels.map(|(key, value)| Ok(Requirement { key: key.into(), test: Test::In([value.into()].into()) }));
        labels.chain(self.match_expressions.into_iter().map(Expression::row)).try_collect().map(Selector)
    }
}

impl Expression {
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
