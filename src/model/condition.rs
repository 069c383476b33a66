//! Status conditions, in one shape for every kind.

use std::ops::Deref;

use super::{Shared, Text, Time, pooled};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Healthy objects all say the same, so it is held once.
    statement: Shared<Statement>,
    pub changed: Option<Time>,
    /// Only Deployments tell this apart from `changed`.
    pub updated: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    pub name: Text,
    /// `None` is `Unknown`.
    pub holds: Option<bool>,
    pub reason: Text,
    /// Cut in length, and left out where a decoder knows that it says nothing.
    pub message: Text,
}

pooled!(Statement);

impl Condition {
    pub fn new(statement: Statement, changed: Option<Time>) -> Self {
        Self { statement: Shared::one(statement), changed, updated: None }
    }
}

impl Deref for Condition {
    type Target = Statement;

    fn deref(&self) -> &Statement {
        &self.statement[0]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions(pub Box<[Condition]>);

impl Conditions {
    pub fn get(&self, name: &str) -> Option<&Condition> {
        self.0.iter().find(|condition| condition.name == name)
    }

    /// The condition, if it has that status.
    pub fn when(&self, name: &str, holds: bool) -> Option<&Condition> {
        self.get(name).filter(|condition| condition.holds == Some(holds))
    }
}

impl FromIterator<Condition> for Conditions {
    fn from_iter<I: IntoIterator<Item = Condition>>(conditions: I) -> Self {
        // Anyone who may write a status may write thousands of them.
        Self(conditions.into_iter().take(16).collect())
    }
}
