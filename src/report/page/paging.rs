//! Long lists, a page at a time. The next page begins after the last entry shown, and not at a count, so that nothing
//! is skipped when entries go in the meantime.

use itertools::Itertools;
use maud::{Markup, html};

use super::markup::query;

/// With this, a page stays small however bad the day is.
pub const PER_PAGE: usize = 100;

#[derive(Clone, Default)]
pub enum Start {
    #[default]
    Top,
    /// From 1. One past the end is the last.
    Page(usize),
    /// The key of an entry, which need not exist any more.
    After(String),
}

pub struct Paged<T> {
    pub entries: Vec<T>,
    /// Empty if the list is all there.
    pub pager: Markup,
}

/// `key` orders the entries, and tells each from the others. `address` is the list's own, with its query.
pub fn page<T>(
    entries: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> String,
    start: &Start,
    address: &str,
) -> Paged<T> {
    let all = entries.into_iter().map(|entry| (key(&entry), entry)).sorted_by(|a, b| a.0.cmp(&b.0)).collect_vec();
    let last_page = all.len().saturating_sub(1) / PER_PAGE * PER_PAGE;
    let first = match start {
        Start::Top => 0,
        Start::Page(number) => number.saturating_sub(1).saturating_mul(PER_PAGE).min(last_page),
        Start::After(key) => {
            Some(all.partition_point(|(own, _)| own <= key)).filter(|first| *first < all.len()).unwrap_or(last_page)
        }
    };
    let end = all.len().min(first + PER_PAGE);
    let from = |index: usize| {
        let after = query(index.checked_sub(1).map(|before| ("after", all[before].0.as_str())));
        format!("{address}{}", if address.contains('?') { after.replacen('?', "&", 1) } else { after })
    };
    let pager = html! {
        @if end - first < all.len() {
            nav.pager aria-label="Pages" {
                span { (first + 1) " to " (end) " of " (all.len()) }
                @if first > 0 { a rel="prev" href=(from(first.saturating_sub(PER_PAGE))) { "Previous" } }
                @if end < all.len() { a rel="next" href=(from(end)) { "Next" } }
            }
        }
    };
    Paged { entries: all.into_iter().skip(first).take(PER_PAGE).map(|(_, entry)| entry).collect(), pager }
}
