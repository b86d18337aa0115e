//! Claims whose figure is a text, a truth or a die.

use std::ops::Range;

use super::figure::CLOSERS;
use super::verdict::{FigureSite, Unreadable, Verdict};
use crate::answer::{Datum, Status};
use crate::draft::found::{Edit, Prose};
use crate::render::words::{single_spaced, visible};

const QUOTES: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('“', '”'), ('„', '“'), ('‘', '’'), ('«', '»')];

/// Letter case and spacing are the author's to choose, as in `D8` or at the start of a sentence.
pub(super) fn judge_words(prose: &Prose, value: &Datum, site: FigureSite) -> Result<Verdict, Unreadable> {
    let text = prose.text().trim_end();
    let mut truth = visible(&single_spaced(&value.cell(None))).into_owned();
    let marked = match site {
        FigureSite::Cell { .. } => Some(text.len() - text.trim_start().len()..text.len()),
        FigureSite::Sentence { .. } => marked_end(prose, &truth),
    };
    let figure = marked.clone().or_else(|| last_words(text, &truth)).ok_or(Unreadable::NoFigure)?;
    let printed = &text[figure.clone()];
    if let (Datum::Truth(holds), "yes" | "no") = (value, printed.to_lowercase().as_str()) {
        truth = if *holds { "yes" } else { "no" }.to_owned();
    }
    let mut verdict = Verdict::on(figure, None);
    if !same(printed, &truth) {
        verdict.status = Status::Fail;
        if marked.is_none() && (truth.contains(' ') || truth.is_empty()) {
            verdict.obstacle = Some("put the words in bold, italics or quotes, to show where they start");
        } else {
            verdict.edits.push(Edit { range: verdict.figure.clone(), text: capitalised_like(printed, &truth) });
        }
    }
    Ok(verdict)
}

fn same(printed: &str, truth: &str) -> bool {
    as_typed(printed) == as_typed(truth)
}

/// Without what Pandoc and word processors make of quotes, dots and dashes.
fn as_typed(text: &str) -> String {
    let text = visible(&single_spaced(text)).to_lowercase().replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    text.replace('…', "...").replace('—', "---").replace('–', "--")
}

/// Whether a text is written in dice, such as `2D6 + 1`. A book may have a `letter` of its own for them.
pub(super) fn is_dice(text: &str, letter: Option<&str>) -> bool {
    let text = letter.filter(|letter| !letter.is_empty()).map_or(text.to_owned(), |letter| text.replace(letter, "d"));
    let is_die = |(at, _): (usize, &str)| {
        !text[..at].ends_with(char::is_alphabetic)
            && text[at + 1..].starts_with(|c: char| c.is_ascii_digit() || "%F".contains(c))
    };
    text.match_indices(['d', 'D']).any(is_die)
        && text.split_whitespace().all(|word| word.len() < 4 || word.contains(char::is_numeric))
}

/// The verdict on the dice with which the prose ends, if it ends in any. Spaces in them mean nothing.
pub(super) fn judge_dice(prose: &Prose, notation: &str) -> Option<Verdict> {
    const SIGNS: [char; 6] = ['+', '-', '−', '–', '*', '×'];
    let text = unpunctuated(prose.text().trim_end(), notation);
    let before_word = |text: &str| text.trim_end_matches(|c: char| !c.is_whitespace() && !"([\"“".contains(c)).len();
    let mut start = before_word(text);
    while let Some(before) = text[..start].trim_end().strip_suffix(SIGNS).map(str::trim_end)
        && before[before_word(before)..].contains(char::is_numeric)
    {
        start = before_word(before);
    }
    let (printed, compact) = (&text[start..], |text: &str| text.replace(char::is_whitespace, "").to_lowercase());
    let spelt = compact(printed).replace(['−', '–'], "-").replace('×', "*");
    let right = spelt.strip_prefix('1').filter(|rest| rest.starts_with('d')).unwrap_or(&spelt) == compact(notation);
    let wanted = if printed.contains('D') { notation.replace('d', "D") } else { notation.to_owned() };
    is_dice(printed, None).then(|| Verdict::on(start..text.len(), (!right).then_some(wanted)))
}

fn capitalised_like(printed: &str, truth: &str) -> String {
    let mut letters = truth.chars();
    match letters.next().filter(|_| printed.starts_with(char::is_uppercase)) {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => truth.to_owned(),
    }
}

/// Without the sentence's own punctuation, unless the true text ends in it too.
fn unpunctuated<'a>(text: &'a str, truth: &str) -> &'a str {
    let bare = text.trim_end_matches(CLOSERS);
    let own = as_typed(&truth[truth.trim_end_matches(CLOSERS).len()..]);
    let mut ends = (bare.len()..=text.len()).take(16).filter(|&end| text.is_char_boundary(end));
    ends.find(|&end| as_typed(&text[bare.len()..end]) == own).map_or(bare, |end| &text[..end])
}

/// The words in emphasis or in quotes with which the prose ends.
fn marked_end(prose: &Prose, truth: &str) -> Option<Range<usize>> {
    let text = prose.text().trim_end();
    let emphasis = prose.emphasis();
    if !emphasis.is_empty() && text.get(emphasis.end..).is_none_or(|rest| rest.chars().all(|c| CLOSERS.contains(&c))) {
        let words = unpunctuated(text.get(emphasis.start..emphasis.end.min(text.len()))?, truth);
        return Some(emphasis.start..emphasis.start + words.len()).filter(|range| !range.is_empty());
    }
    QUOTES.into_iter().filter(|(_, close)| !as_typed(truth).ends_with(&as_typed(&close.to_string()))).find_map(
        |(open, close)| {
            let inside = text.trim_end_matches(['.', ',']).strip_suffix(close)?;
            // An apostrophe opens nothing.
            let opens = |&(at, _): &(usize, &str)| open != '\'' || !inside[..at].ends_with(char::is_alphanumeric);
            let start = inside.rmatch_indices(open).find(opens)?.0 + open.len_utf8();
            Some(start..start + unpunctuated(&inside[start..], truth).len()).filter(|range| !range.is_empty())
        },
    )
}

/// As many words as the true text has.
fn last_words(text: &str, truth: &str) -> Option<Range<usize>> {
    let text = unpunctuated(text, truth);
    let mut before = text;
    for _ in truth.split(' ') {
        before = before.trim_end().trim_end_matches(|c: char| !c.is_whitespace());
    }
    let words = text[before.len()..].trim_start_matches(|c: char| "([—".contains(c) && !truth.starts_with(c));
    Some(text.len() - words.len()..text.len()).filter(|range| !range.is_empty())
}
