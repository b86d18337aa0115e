//! What the design tools add to a statement's row.

use oddsmith::{Answer, notebook};
use oddsmith_protocol::places::Fix;
use oddsmith_protocol::script::{AsideKind, Offer};

use crate::places::Places;

/// What can be asked of a statement with these answers.
pub fn aside_kinds(answers: &[Answer]) -> Vec<AsideKind> {
    let is = |test: fn(&Answer) -> bool| matches!(answers, [only] if test(only));
    let kinds = [
        (AsideKind::Explanation, !answers.is_empty()),
        (AsideKind::Levers, is(notebook::has_levers)),
        (AsideKind::Throw, !answers.is_empty()),
        (AsideKind::Lookup, is(notebook::has_lookup)),
    ];
    kinds.into_iter().filter_map(|(kind, applies)| applies.then_some(kind)).collect()
}

pub fn offers(answers: &[Answer], places: &Places) -> Vec<Offer> {
    let [answer] = answers else { return Vec::new() };
    let offer = |offer: notebook::Offer| {
        let edits = offer.edits.iter().map(|(range, text)| places.edit(answer.place().source(), range, text));
        let fix = Fix { label: format!("Use {}", offer.label), edits: edits.collect::<Option<_>>()? };
        Some(Offer { row: offer.row, fix })
    };
    notebook::offers(answer).into_iter().filter_map(offer).collect()
}
