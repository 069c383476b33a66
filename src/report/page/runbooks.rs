//! Every runbook on one screen, under the anchors of `docs/runbooks.md`, so that alerts can link here too.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::markup::{command, words};
use crate::config::Config;
use crate::generate::{alert_name, runbooks};
use crate::model::CheckId;

pub fn address(check: CheckId) -> String {
    format!("runbooks#{}", alert_name(check).to_lowercase())
}

pub fn all(config: &Config) -> Markup {
    let pages = runbooks::pages(config);
    html! {
        h2 { "Runbooks" }
        ul { @for page in &pages { li { a href={ "#" (page.alert.to_lowercase()) } { (page.topic) } ": " (page.summary) } } }
        @for page in &pages { section id=(page.alert.to_lowercase()) { (from_markdown(&page.markdown())) } }
    }
}

/// A placeholder such as `<name>` stays text, and a block of code gets its button.
fn from_markdown(markdown: &str) -> Markup {
    let mut code = None::<String>;
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match (event, &mut code) {
        (Event::Start(Tag::CodeBlock(_)), _) => {
            code = Some(String::new());
            None
        }
        (Event::End(TagEnd::CodeBlock), _) => Some(Event::Html(command(&code.take()?, None).into_string().into())),
        (Event::Text(text), Some(code)) => {
            code.push_str(&text);
            None
        }
        (Event::Code(text), _) => Some(Event::Html(html! { code { (words(text)) } }.into_string().into())),
        (Event::Html(text) | Event::InlineHtml(text), _) => Some(Event::Text(text)),
        (event, _) => Some(event),
    });
    let mut written = String::new();
    pulldown_cmark::html::push_html(&mut written, events);
    PreEscaped(written)
}
