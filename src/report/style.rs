//! Colours and safe text for the terminal. `cli::print` drops the colours for pipes and for `NO_COLOR`.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::model::{Severity, printable};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTE: Style = AnsiColor::Cyan.on_default().bold();
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

pub fn of_severity(severity: Severity) -> Style {
    match severity {
        Severity::Critical => BAD,
        Severity::Warning => WARN,
        Severity::Info => NOTE,
    }
}

/// The text in a style, on one line, without anything of its own that a terminal would act on.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

/// As [`paint`], in no style.
pub fn safe(text: impl Display) -> String {
    paint(PLAIN, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_style_reaches_the_terminal() {
        assert_eq!(paint(BOLD, "a\x1b[2J\nb"), "\x1b[1ma\u{fffd}[2J b\x1b[0m");
        assert_eq!(safe("a\tb"), "a b");
    }
}
