//! CEL expressions: compiled as they are read, and run with the object bound to `self`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use cel::extractors::This;
use cel::objects::OptionalValue;
use cel::{Context, Env, ExecutionError, Program, Value, extensions};
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};

/// Each item of a list takes a hundred bytes in CEL, however short it is in the object.
const MOST_ITEMS: usize = 50_000;

static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut env = Env::stdlib();
    for extension in [extensions::strings, extensions::lists, extensions::math] {
        env.add_extension(extension).expect("the extensions declare different functions");
    }
    Arc::new(env)
});

#[derive(Clone, Debug)]
pub struct Expression {
    source: Arc<str>,
    program: Arc<Program>,
}

impl Expression {
    fn compile(source: &str) -> Result<Self, String> {
        let program = ENV.compile(source).map_err(|errors| match errors.errors.first() {
            Some(error) => format!("the expression does not compile at {}:{}: {}", error.pos.0, error.pos.1, error.msg),
            None => "the expression does not compile".to_owned(),
        })?;
        if let Some(unknown) = program.references().functions().into_iter().find(|name| !is_function(name)) {
            return Err(format!("the expression calls {unknown}(), which does not exist"));
        }
        Ok(Self { source: source.into(), program: Arc::new(program) })
    }

    fn failure(&self, cause: impl fmt::Display) -> Failure {
        Failure(format!("{cause}, in `{}`", self.source.split_whitespace().collect::<Vec<_>>().join(" ")))
    }
}

/// The library finds a mistyped function only when it is called, but it does refuse to declare a known one again.
fn is_function(name: &str) -> bool {
    let is_operator = !name.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_declared = |name: String| Context::with_env(ENV.clone()).add_function(&name, || true).is_err();
    is_operator
        || matches!(name, "sum" | "or" | "orValue")
        || ["", "optional.", "math.", "strings.", "lists."].iter().any(|prefix| is_declared(format!("{prefix}{name}")))
}

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// An error raised inside a visitor gets the line of its own value.
        struct Source;

        impl de::Visitor<'_> for Source {
            type Value = Expression;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a CEL expression, in quotes if it starts with a bracket or a brace")
            }

            fn visit_str<E: de::Error>(self, source: &str) -> Result<Expression, E> {
                Expression::compile(source).map_err(E::custom)
            }
        }

        deserializer.deserialize_str(Source)
    }
}

impl JsonSchema for Expression {
    fn schema_name() -> Cow<'static, str> {
        "Expression".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"description": "A CEL expression. The object is `self`.", "type": ["string", "integer", "boolean"]})
    }
}

/// Why an expression gave no answer. It names keys and types, and never one of the object's values.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(String);

/// The variables in reach of an expression.
pub struct Scope<'a>(Context<'a, 'static>);

impl Scope<'_> {
    /// An object that is too deep to parse is null, and so is a list that is too long. Expressions that read them fail.
    pub fn of(json: &[u8]) -> Self {
        let mut object: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
        if let Some(metadata) = object.get_mut("metadata").and_then(serde_json::Value::as_object_mut) {
            metadata.remove("managedFields");
        }
        let mut context = Context::with_env(ENV.clone());
        context.add_function("sum", sum).expect("the library has no sum");
        context.add_variable_from_value("self", to_cel(object));
        Self(context)
    }

    pub fn has_status(&self) -> bool {
        static HAS_STATUS: LazyLock<Expression> = LazyLock::new(|| {
            Expression::compile("has(self.status) && size(self.status) > 0").expect("the expression is valid")
        });
        self.holds(Some(&HAS_STATUS), false).unwrap_or(false)
    }

    pub fn with(&self, name: &str, value: Value) -> Scope<'_> {
        let mut inner = self.0.new_inner_scope();
        inner.add_variable_from_value(name, value);
        Scope(inner)
    }

    pub fn with_all(&self, bindings: &IndexMap<String, Expression>) -> Result<Scope<'_>, Failure> {
        let mut inner = Scope(self.0.new_inner_scope());
        for (name, expression) in bindings {
            let value = inner.run(expression)?;
            inner.0.add_variable_from_value(name, value);
        }
        Ok(inner)
    }

    fn run(&self, expression: &Expression) -> Result<Value, Failure> {
        expression.program.execute(&self.0).map_err(|error| match error {
            ExecutionError::NoSuchKey(key) => expression.failure(format_args!("no such key: {key}")),
            ExecutionError::UndeclaredReference(name) => expression.failure(format_args!("no such variable: {name}")),
            ExecutionError::NoSuchOverload(_) | ExecutionError::UnexpectedType { .. } => expression.failure(error),
            _ => expression.failure("a value has the wrong type or is out of range"),
        })
    }

    /// `None` for a missing expression, for null and for an empty optional, all of which mean unknown.
    pub fn value(&self, expression: Option<&Expression>) -> Result<Option<Value>, Failure> {
        let Some(expression) = expression else { return Ok(None) };
        let value = self.run(expression)?;
        let optional = if let Value::Opaque(opaque) = &value { opaque.downcast_ref::<OptionalValue>() } else { None };
        let value = optional.map(|optional| optional.value().cloned()).unwrap_or(Some(value));
        Ok(value.filter(|value| *value != Value::Null))
    }

    /// The value as `convert` reads it. `expected` names the type for the failure if it cannot.
    pub fn typed<T>(
        &self,
        expression: Option<&Expression>,
        expected: &str,
        convert: impl FnOnce(Value) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        let (Some(expression), Some(value)) = (expression, self.value(expression)?) else { return Ok(None) };
        let found = value.type_of();
        convert(value)
            .map(Some)
            .ok_or_else(|| expression.failure(format_args!("expected {expected}, not this {found}")))
    }

    pub fn holds(&self, expression: Option<&Expression>, default: bool) -> Result<bool, Failure> {
        let convert = |value| if let Value::Bool(holds) = value { Some(holds) } else { None };
        Ok(self.typed(expression, "true or false", convert)?.unwrap_or(default))
    }

    pub fn integer<T: TryFrom<i64>>(&self, expression: Option<&Expression>) -> Result<Option<T>, Failure> {
        let convert = |value| if let Value::Int(number) = value { number.try_into().ok() } else { None };
        self.typed(expression, "a whole number in range", convert)
    }

    pub fn string(&self, expression: Option<&Expression>) -> Result<Option<String>, Failure> {
        let convert = |value| if let Value::String(text) = value { Some(Arc::unwrap_or_clone(text)) } else { None };
        self.typed(expression, "a string", convert)
    }

    pub fn list(&self, expression: Option<&Expression>) -> Result<Option<Vec<Value>>, Failure> {
        let convert = |value| if let Value::List(items) = value { Some(Arc::unwrap_or_clone(items)) } else { None };
        self.typed(expression, "a list", convert)
    }
}

/// As in Kubernetes' own CEL, for lists of whole numbers.
fn sum(This(items): This<Arc<Vec<Value>>>) -> Result<i64, ExecutionError> {
    let add = |total: i64, item: &Value| if let Value::Int(number) = item { total.checked_add(*number) } else { None };
    items.iter().try_fold(0, add).ok_or_else(|| ExecutionError::function_error("sum", "not whole numbers"))
}

/// Whole numbers become `int`, as in Kubernetes. The library's own conversion gives `uint`, which cannot be added to one.
fn to_cel(json: serde_json::Value) -> Value {
    use serde_json::Value as Json;
    match json {
        Json::Null => Value::Null,
        Json::Bool(holds) => Value::Bool(holds),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::Int),
        Json::String(text) => text.into(),
        Json::Array(items) if items.len() > MOST_ITEMS => Value::Null,
        Json::Array(items) => Value::List(Arc::new(items.into_iter().map(to_cel).collect())),
        // A key that a template left empty is absent, as it would be once the API server had stored the object.
        Json::Object(fields) => (fields.into_iter().filter(|(_, value)| !value.is_null()))
            .map(|(key, value)| (key, to_cel(value)))
            .collect::<HashMap<_, _>>()
            .into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn integer(source: &str) -> Result<Option<i32>, String> {
        let object =
            br#"{"metadata": {"annotations": {"key": "secret"}}, "spec": {"size": 2, "sets": [1, 2], "off": null}}"#;
        Scope::of(object).integer(Some(&Expression::compile(source)?)).map_err(|failure| failure.to_string())
    }

    #[test]
    fn numbers_add_up_as_in_kubernetes() {
        assert_eq!(integer("self.spec.size + self.spec.sets.sum() + size('a,b'.split(','))"), Ok(Some(7)));
        assert_eq!(integer("math.greatest(self.spec.?off.orValue(3), 1)"), Ok(Some(3)));
    }

    #[test]
    fn null_and_an_empty_optional_are_unknown() {
        assert_eq!(integer("self.?status.?size"), Ok(None));
        assert_eq!(integer("self.?spec.?size.or(optional.none())"), Ok(Some(2)));
        assert_eq!(integer("null"), Ok(None));
    }

    #[test]
    fn a_list_past_the_limit_fails_only_the_expressions_that_read_it() {
        let run = |items: usize, source: &str| {
            let object = serde_json::json!({ "list": vec![0; items], "size": 2 }).to_string();
            Scope::of(object.as_bytes()).integer::<usize>(Some(&Expression::compile(source).unwrap()))
        };
        assert_eq!(run(MOST_ITEMS, "size(self.list)").unwrap(), Some(MOST_ITEMS));
        assert_eq!(run(MOST_ITEMS + 1, "self.size").unwrap(), Some(2));
        run(MOST_ITEMS + 1, "size(self.?list.orValue([]))").unwrap_err();
    }

    #[test]
    fn mistakes_are_found_before_any_object_arrives() {
        assert!(integer("self.spec.size +").unwrap_err().contains("does not compile at 1:17"));
        assert!(integer("false ? sise(self) : 1").unwrap_err().contains("sise()"));
    }

    #[test]
    fn a_failure_names_the_key_and_never_a_value() {
        assert_eq!(integer("self.status.size").unwrap_err(), "no such key: status, in `self.status.size`");
        for source in
            ["self.metadata.annotations.key", "int(self.metadata.annotations.key)", "self.metadata.annotations.key + 1"]
        {
            assert!(!integer(source).unwrap_err().contains("secret"), "{source}");
        }
    }
}
