//! A label selector as kubectl's `-l` takes it.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::model::{Requirement, Selector, Test, Text};

/// One requirement, and the comma that parts it from the next.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^\s* (?:
            ! \s* (?<absent> [[:word:]./-]+ )
          | (?<key> [[:word:]./-]+ ) (?:
                \s* (?<sign> ==? | != ) \s* (?<value> [[:word:].-]* )
              | \s+ (?<word> in | notin ) \s* \( (?<values> [[:word:].,\s-]* ) \)
            )?
        ) \s* (?: $ | , (?<rest> .+ ) $ )";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn parse(text: &str) -> Result<Selector, String> {
    let (mut requirements, mut rest) = (Vec::new(), Some(text));
    while let Some(text) = rest {
        let parts = REQUIREMENT.captures(text).ok_or_else(|| {
            format!("expected key=value, key!=value, key in (a,b), key notin (a,b), key or !key, not {text:?}")
        })?;
        let part = |name| parts.name(name).map(|part| part.as_str());
        let listed = part("value").or(part("values")).unwrap_or_default();
        let values = listed.split(',').map(|value| Text::from(value.trim())).sorted().collect();
        let test = match part("sign").or(part("word")) {
            Some("!=" | "notin") => Test::NotIn(values),
            Some(_) => Test::In(values),
            None if part("absent").is_some() => Test::DoesNotExist,
            None => Test::Exists,
        };
        requirements.push(Requirement { key: part("key").or(part("absent")).unwrap_or_default().into(), test });
        rest = part("rest");
    }
    Ok(Selector(requirements.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equalities_sets_and_bare_keys_are_read() {
        let selector = parse("a.io/b=c, d == e,f!=g,h in (j, i),k notin(l),m,! n,o=").unwrap();
        assert_eq!(selector.to_string(), "a.io/b=c,d=e,f notin (g),h in (i,j),k notin (l),m,!n,o=");
    }

    #[test]
    fn a_mistyped_selector_is_refused_and_does_not_choose_every_node() {
        for text in ["", " ", "a=b,", ",a", "a b", "a in (b", "!a=b", "a=b=c", "a: b", "a>1"] {
            assert!(parse(text).is_err(), "{text:?}");
        }
    }
}
