//! Takes oddsmith's comments out, for the players' copy.

use std::collections::HashSet;

use super::comments::{Comment, listed, paragraph_ids};
use super::package::Part;
use super::xml::Element;
use crate::draft::found::{Edit, spliced};

/// Each part that changes, by name, with its new text. A reply stays, as a comment of its own.
pub(super) fn without(comments: &[Comment], parts: &[Part]) -> Vec<(String, String)> {
    let has =
        |set: &HashSet<String>, element: Element, name| element.attribute(name).is_some_and(|id| set.contains(&*id));
    let ids: HashSet<_> = comments.iter().map(|comment| comment.id.clone()).collect();
    let paragraphs = listed(parts, "comments").filter(|one| has(&ids, *one, "id")).flat_map(paragraph_ids);
    let paragraphs: HashSet<_> = paragraphs.map(String::from).collect();
    let lasting = listed(parts, "commentsIds").filter(|one| has(&paragraphs, *one, "paraId"));
    let lasting: HashSet<_> = lasting.filter_map(|one| one.attribute("durableId")).map(String::from).collect();

    let removal = |element: Element| Edit { range: element.range(), text: String::new() };
    let edit = |role: &str, element: Element| match (role, element.name()) {
        (_, "comment") => has(&ids, element, "id").then(|| removal(element)),
        (_, "commentRangeStart" | "commentRangeEnd" | "commentReference") => {
            has(&ids, element, "id").then(|| removal(with_its_wrapping(element)))
        }
        ("commentsExtended" | "commentsIds", _) if has(&paragraphs, element, "paraId") => Some(removal(element)),
        ("commentsExtended", _) if has(&paragraphs, element, "paraIdParent") => {
            let start = element.range().start;
            Some(Edit {
                range: start..start + element.opening_tag().len(),
                text: element.opening_tag_with("paraIdParent", None),
            })
        }
        ("commentsExtensible", _) => has(&lasting, element, "durableId").then(|| removal(element)),
        _ => None,
    };
    let changed = |Part { name, role, xml }: &Part| {
        let edits: Vec<_> = xml.root().descendants().filter_map(|element| edit(role, element)).collect();
        (!edits.is_empty()).then(|| (name.clone(), spliced(&xml.text, &edits)))
    };
    parts.iter().filter_map(changed).collect()
}

/// With the run, the revision or Google's content control that holds nothing else.
fn with_its_wrapping(mark: Element) -> Element {
    let parent = mark.parent();
    let mut siblings = parent.children().filter(|child| child.index != mark.index);
    match parent.name() {
        "r" | "ins" | "sdtContent" | "sdt"
            if siblings.all(|one| matches!(one.name(), "rPr" | "sdtPr" | "sdtEndPr")) =>
        {
            with_its_wrapping(parent)
        }
        _ => mark,
    }
}
