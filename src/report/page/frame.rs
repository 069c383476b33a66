//! What every screen has around it: the head, the cluster's name, the menu, and the policy that lets it load.

use std::fmt;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use ring::digest::{SHA256, digest};

use super::filter::PageFilter;
use super::markup::{exact, words};
use crate::model::Time;
use crate::report::style::safe;

const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("script.js");

/// The content security policy. Only these very bytes of style and script may run.
pub static POLICY: LazyLock<String> = LazyLock::new(|| {
    let [style, script] = [STYLE, SCRIPT].map(|text| BASE64_STANDARD.encode(digest(&SHA256, text.as_bytes())));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
});

/// What the page is of.
#[derive(Clone, Debug)]
pub enum Watched {
    /// `context` is the kubeconfig's context, if the user named it.
    Cluster {
        name: String,
        context: Option<String>,
    },
    Files(String),
    Demo,
}

impl Watched {
    pub(super) fn context(&self) -> Option<&str> {
        if let Self::Cluster { context, .. } = self { context.as_deref() } else { None }
    }
}

impl fmt::Display for Watched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cluster { name, .. } => f.write_str(name),
            Self::Files(names) => write!(f, "{names} (files, not a live cluster)"),
            Self::Demo => f.write_str("the demo, not a real cluster"),
        }
    }
}

/// A screen that refreshes itself.
pub fn live(watched: &Watched, title: &str, now: Time, filter: &PageFilter, main: &Markup) -> String {
    frame(watched, title, Some(now), &filter.query(), main)
}

pub fn still(watched: &Watched, title: &str, main: &Markup) -> String {
    frame(watched, title, None, "", main)
}

fn frame(watched: &Watched, title: &str, now: Option<Time>, query: &str, main: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (safe(title)) " · " (safe(watched)) " · kubegap" }
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
                @if now.is_some() { noscript { meta http-equiv="refresh" content="60"; } }
            }
            body {
                header {
                    h1 { a href="./" { "kubegap" } " " span #cluster { (words(watched)) } }
                    @if let Some(now) = now {
                        p.faint { span #as-of { "As of " (exact(now)) } " " button #pause hidden { "Pause" } }
                    }
                    nav {
                        a href={ "./" (query) } { "Problems" }
                        a href={ "resolved" (query) } { "Resolved" }
                        a href={ "muted" (query) } { "Muted" }
                        a href={ "overrides" (query) } { "Overrides" }
                        a href={ "./" (query) "#coverage" } { "Coverage" }
                        a href="runbooks" { "Runbooks" }
                        a href={ "findings" (query) } { "JSON" }
                    }
                }
                p #silent .banner.critical hidden {
                    "kubegap does not answer, so this page is out of date. It will refresh when kubegap is back."
                }
                main { (main) }
                footer.faint { "kubegap " (env!("CARGO_PKG_VERSION")) }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}
