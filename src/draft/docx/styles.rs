//! Tells a heading by its style.

use std::collections::{HashMap, HashSet};

use super::xml::Element;

/// The ids of the styles that headings have.
pub(super) struct Styles(HashSet<String>);

/// Level 9 is that of body text.
fn is_in_outline(styled: Element) -> Option<bool> {
    Some(styled.child("pPr")?.child("outlineLvl")?.value()? != "9")
}

/// A built-in style has its English name in every language, though its id is translated.
fn names_heading(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "title" || name.strip_prefix("heading").is_some_and(|level| level.trim().parse::<u8>().is_ok())
}

impl Styles {
    pub fn of(list: Option<Element>) -> Self {
        /// Styles may be based on one another in a circle.
        const MOST_STEPS: usize = 10;
        let styles = list.into_iter().flat_map(Element::children);
        let by_id: HashMap<_, _> = styles.filter_map(|style| Some((style.attribute("styleId")?, style))).collect();
        let is_heading = |style: Element| {
            let bases =
                std::iter::successors(Some(style), |style| by_id.get(&style.child("basedOn")?.value()?).copied());
            let named = |style: Element| names_heading(&style.child("name")?.value()?).then_some(true);
            bases.take(MOST_STEPS).find_map(|style| is_in_outline(style).or_else(|| named(style))) == Some(true)
        };
        Self(by_id.iter().filter(|(_, style)| is_heading(**style)).map(|(id, _)| id.to_string()).collect())
    }

    pub fn is_heading(&self, paragraph: Element) -> bool {
        let style = || paragraph.property("pPr", "pStyle").and_then(Element::value);
        is_in_outline(paragraph)
            .unwrap_or_else(|| style().is_some_and(|id| self.0.contains(&*id) || names_heading(&id)))
    }
}
