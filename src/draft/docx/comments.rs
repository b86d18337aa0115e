//! The comments that are meant for oddsmith.

use std::collections::HashSet;

use super::package::Part;
use super::typing::{as_typed, symbol};
use super::xml::Element;
use crate::draft::found::labelled_code;

#[derive(Clone, Debug)]
pub(super) struct Comment {
    pub id: String,
    /// What follows `odds:`, unless the label is not quite that.
    pub code: Result<String, String>,
}

/// The children of the part with this role.
pub(super) fn listed<'a>(parts: &'a [Part], role: &'a str) -> impl Iterator<Item = Element<'a>> {
    parts.iter().filter(move |part| part.role == role).flat_map(|part| part.xml.root().children())
}

/// The other parts know a comment by the id of its last paragraph.
pub(super) fn paragraph_ids(comment: Element<'_>) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    comment.descendants().filter(|inner| inner.name() == "p").filter_map(|paragraph| paragraph.attribute("paraId"))
}

/// A reply is its author's, whatever it says.
pub(super) fn ours(parts: &[Part]) -> Vec<Comment> {
    let replies = listed(parts, "commentsExtended").filter(|about| about.attribute("paraIdParent").is_some());
    let replies: HashSet<_> = replies.filter_map(|about| about.attribute("paraId")).collect();
    let first_words = listed(parts, "comments").filter(|one| paragraph_ids(*one).all(|id| !replies.contains(&id)));
    let read = |comment: Element| {
        let mut words = String::new();
        collect(comment, &mut words);
        let words = as_typed(words.trim());
        let code = match labelled_code(&words) {
            Some(code) => Ok(code.trim().to_owned()),
            None => Err(is_nearly_ours(&words).then_some(words)?),
        };
        Some(Comment { id: comment.attribute("id")?.into_owned(), code })
    };
    first_words.filter_map(read).collect()
}

fn collect(parent: Element, words: &mut String) {
    for element in parent.children() {
        match element.name() {
            "t" => *words += &element.text(),
            "tab" => words.push(' '),
            "br" | "cr" => words.push('\n'),
            "noBreakHyphen" => words.push('-'),
            "sym" => words.push(symbol(element)),
            "del" | "moveFrom" | "pPr" | "rPr" => {}
            name => {
                collect(element, words);
                words.extend((name == "p").then_some('\n'));
            }
        }
    }
}

/// As `odds P(d6 > 3)` or `odd: P(d6 > 3)`, which would otherwise go unchecked.
fn is_nearly_ours(words: &str) -> bool {
    let (label, rest) = words.split_at(words.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(words.len()));
    let first = rest.trim_start_matches([' ', ':', ';', '-']).split(' ').next().unwrap_or_default();
    let is_call = first.starts_with(char::is_alphabetic) && first.contains('(');
    is_call && ["odds", "odd", "oddsmith"].iter().any(|known| label.eq_ignore_ascii_case(known))
}
