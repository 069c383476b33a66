//! Small pieces that the screens share.

use std::fmt::Display;

use maud::{Markup, html};

use crate::model::{Time, brief};
use crate::report::layout::in_context;
use crate::report::style::safe;

/// What fits a line on the narrowest screen, with room to spare.
const LONGEST_WORD: usize = 20;

/// Text whose names and flags stay on one line if they can. Browsers would break them at any hyphen. One that is
/// longer than a line breaks after a slash or a dot.
pub fn words(text: impl Display) -> Markup {
    html! {
        @for (index, word) in safe(text).split(' ').enumerate() {
            @if index > 0 { " " }
            @if word.len() > LONGEST_WORD {
                span.word { @for part in parts(word) { (part) wbr; } }
            } @else if word.contains('-') {
                span.word { (word) }
            } @else {
                (word)
            }
        }
    }
}

/// The name of a kind that is itself too long, such as ValidatingWebhookConfiguration, is parted at its capitals.
fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in word.split_inclusive(['/', '.', ':', ',', '=', '_']) {
        let mut start = 0;
        if part.len() > LONGEST_WORD {
            for (capital, _) in part.match_indices(|c: char| c.is_ascii_uppercase()) {
                parts.push(&part[start..capital]);
                start = capital;
            }
        }
        parts.push(&part[start..]);
    }
    parts
}

/// `2027-06-30 09:00:00 UTC`.
pub fn exact(at: Time) -> Markup {
    html! { time datetime=(at) { (at.to_string().replace('T', " ").replace('Z', " UTC")) } }
}

/// `2027-06-30 09:00:00 UTC (12m ago)`.
pub fn past(at: Time, now: Time) -> Markup {
    html! { (exact(at)) " (" (brief(now.since(at))) " ago)" }
}

/// A command, or a snippet of several lines, with a button that copies it.
pub fn command(text: &str, context: Option<&str>) -> Markup {
    html! {
        div.command {
            pre.snippet[text.contains('\n')] {
                @for (index, line) in text.lines().enumerate() {
                    @if index > 0 { "\n" }
                    (words(in_context(line, context)))
                }
            }
            button type="button" { "Copy" }
        }
    }
}

/// On a narrow screen each row is a block, in which every cell has its column's name.
pub fn table<const N: usize>(columns: [&str; N], rows: impl IntoIterator<Item = [Markup; N]>) -> Markup {
    html! {
        table {
            thead { tr { @for column in columns { th { (column) } } } }
            tbody {
                @for row in rows {
                    tr { @for (column, cell) in columns.iter().zip(row) { td data-label=(column) { (cell) } } }
                }
            }
        }
    }
}

/// `?a=b&c=d` without the empty values, or nothing if all are.
pub fn query<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let pairs: Vec<_> = pairs.into_iter().filter(|(_, value)| !value.is_empty()).collect();
    if pairs.is_empty() {
        String::new()
    } else {
        format!("?{}", serde_urlencoded::to_string(pairs).unwrap_or_default())
    }
}
