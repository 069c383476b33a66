//! What is wrong with a file, and where.

use std::io;

use super::limits::{ALIASED_BYTES, DEPTH, ExpandedSize, OBJECT_BYTES, OBJECT_VALUES};
use crate::model::Text;

#[derive(Debug)]
pub struct InputError {
    /// 0 for the file as a whole.
    pub line: u32,
    pub cause: BadInput,
}

#[derive(Debug, thiserror::Error)]
pub enum BadInput {
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("this is not text; unpack it if it is an archive, or save it as UTF-8")]
    NotText,
    #[error(
        "this is a template that has not been rendered; for a chart, try `helm template CHART | kubegap check -f -`"
    )]
    Template,
    #[error("the input ends in the middle of an object or a list, so it was cut off; save it again")]
    CutOff,
    #[error("this is what kubectl prints for people; run `kubectl get` with `-o json` or `-o yaml`")]
    KubectlTable,
    #[error("this is a Markdown fence; remove the lines of backticks")]
    Fenced,
    #[error("this has a no-break space, as text copied from a web page may; make it an ordinary one")]
    NoBreakSpace,
    #[error("there is no Kubernetes object in it")]
    NoObject,
    #[error("this is text, not a Kubernetes object: {0:?}")]
    Prose(Text),
    #[error("this object has no {0}")]
    Lacks(&'static str),
    #[error("this has `items` and no name, so its kind should be `List`, and not {0:?}")]
    NotList(Text),
    #[error("a second `{0}` in one document; a line of `---` must stand between two objects")]
    Joined(String),
    #[error("invalid YAML: {0}")]
    Yaml(String),
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("{0}")]
    Invalid(String),
    #[error("this object is over the limit of {} MiB", OBJECT_BYTES >> 20)]
    TooLarge,
    #[error("this object is over the limit of {OBJECT_VALUES} values, with any aliases expanded")]
    TooManyValues,
    #[error("this is nested deeper than the limit of {DEPTH} levels")]
    TooDeep,
    #[error("the aliases of this file stand for more than the limit of {} MiB", ALIASED_BYTES >> 20)]
    TooManyAliases,
}

impl BadInput {
    pub fn at(self, line: u32) -> InputError {
        InputError { line, cause: self }
    }
}

impl InputError {
    /// `first_line` is the line of the file on which the JSON began, and `subject` what it is known to be.
    pub fn of_json(error: &serde_json::Error, first_line: u32, subject: &str) -> Self {
        let text = error.to_string();
        let text = text.strip_suffix(&format!(" at line {} column {}", error.line(), error.column())).unwrap_or(&text);
        let text = match text.rsplit_once(", expected ") {
            Some((found, "i32" | "i64")) => format!("{found}, expected a whole number"),
            Some((found, wanted)) if wanted.starts_with("struct ") => format!("{found}, expected a mapping"),
            _ => text.to_owned(),
        };
        let text = Text::sentence(&text);
        let cause = match error.is_data() {
            true if text.contains("{{") => BadInput::Template,
            true => BadInput::Invalid(format!("{subject}: {text}")),
            false => BadInput::Json(text.to_string()),
        };
        cause.at(first_line.saturating_add(line_number(error.line().saturating_sub(1))))
    }

    pub fn in_file(self, file: &str) -> anyhow::Error {
        match self.line {
            0 => anyhow::anyhow!("{file}: {}", self.cause),
            line => anyhow::anyhow!("{file}: line {line}: {}", self.cause),
        }
    }
}

pub fn within_limits(size: ExpandedSize) -> Result<(), BadInput> {
    if size.depth > DEPTH {
        Err(BadInput::TooDeep)
    } else if size.values > OBJECT_VALUES {
        Err(BadInput::TooManyValues)
    } else if size.bytes > OBJECT_BYTES {
        Err(BadInput::TooLarge)
    } else {
        Ok(())
    }
}

pub fn line_number(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

pub fn newlines(text: &[u8]) -> u32 {
    line_number(memchr::memchr_iter(b'\n', text).count())
}
