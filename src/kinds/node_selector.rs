//! The required node affinity of a pod or a volume, as in component-helpers' `nodeaffinity.go`.

use std::cmp::Ordering;
use std::fmt;

use itertools::Itertools;

use super::wire::{Expression, wire};
use crate::model::{Labels, Requirement, Shared, Text, pooled};

/// A node must meet one of its terms, so with none it matches no node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeSelector(Shared<NodeTerm>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeTerm(Box<[NodeTest]>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum NodeTest {
    Label(Requirement),
    /// `Gt` and `Lt`.
    Number {
        key: Text,
        order: Ordering,
        than: i64,
    },
    Name {
        name: Text,
        is_wanted: bool,
    },
}

pooled!(NodeTerm, NodeSelector);

impl NodeSelector {
    pub fn matches(&self, name: &Text, labels: &Labels) -> bool {
        self.0.iter().any(|term| term.0.iter().all(|test| test.matches(name, labels)))
    }
}

impl NodeTest {
    fn matches(&self, node: &Text, labels: &Labels) -> bool {
        match self {
            Self::Label(requirement) => requirement.matches(labels),
            Self::Number { key, order, than } => {
                labels.get(key).and_then(|value| value.parse::<i64>().ok()).is_some_and(|n| n.cmp(than) == *order)
            }
            Self::Name { name, is_wanted } => (name == node) == *is_wanted,
        }
    }
}

impl fmt::Display for NodeSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().map(|term| term.0.iter().format(",")).format(" or "))
    }
}

impl fmt::Display for NodeTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Label(requirement) => write!(f, "{requirement}"),
            Self::Number { key, order, than } => write!(f, "{key}{}{than}", if order.is_gt() { '>' } else { '<' }),
            Self::Name { name, is_wanted } => write!(f, "metadata.name{}{name}", if *is_wanted { "=" } else { "!=" }),
        }
    }
}

wire! {
    pub struct WireNodeSelector<'a> {
        node_selector_terms: Vec<WireNodeTerm<'a>> = 1,
    }

    pub struct WireNodeTerm<'a> {
        match_expressions: Vec<Expression<'a>> = 1,
        match_fields: Vec<Expression<'a>> = 2,
    }
}

impl WireNodeSelector<'_> {
    /// The one node that every term names, which is how the DaemonSet controller aims a pod.
    pub fn only_node(&self) -> Option<&str> {
        let named = self.node_selector_terms.iter().map(|term| match term.match_fields.as_slice() {
            [Expression { operator, values, .. }] if operator == "In" && values.len() == 1 => Some(values[0].as_str()),
            _ => None,
        });
        named.into_iter().all_equal_value().ok().flatten()
    }

    /// A term that is empty or malformed matches no node, and is left out.
    pub fn row(self, keeps_names: bool) -> NodeSelector {
        let term = |WireNodeTerm { match_expressions, match_fields }| {
            let is_empty = match_expressions.is_empty() && match_fields.is_empty();
            let names = match_fields.into_iter().filter(|_| keeps_names).map(name_test);
            let tests = match_expressions.into_iter().map(label_test).chain(names).collect::<Option<_>>();
            tests.filter(|_| !is_empty).map(NodeTerm)
        };
        NodeSelector(self.node_selector_terms.into_iter().filter_map(term).collect())
    }
}

fn label_test(expression: Expression) -> Option<NodeTest> {
    let order = match expression.operator.as_str() {
        "Gt" => Ordering::Greater,
        "Lt" => Ordering::Less,
        _ => return expression.row().ok().map(NodeTest::Label),
    };
    let than = expression.values.iter().exactly_one().ok()?.parse().ok()?;
    Some(NodeTest::Number { key: expression.key.into(), order, than })
}

fn name_test(expression: Expression) -> Option<NodeTest> {
    let name = expression.values.into_iter().exactly_one().ok()?.into();
    Some(NodeTest::Name { name, is_wanted: expression.operator == "In" })
}
