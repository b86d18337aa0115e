//! The flaws that show only beside the other cells of a column.

use super::bands::bands;
use super::cell::{Cell, Meaning};
use super::dates::is_date;
use super::flaws::Flaw;

pub(super) fn mark_flaws(heading: &str, is_label: bool, cells: &mut [&mut Cell]) {
    let is_dated = |cell: &Cell| matches!(cell.meaning, Meaning::Text) && is_date(&cell.text);
    let is_range = |cell: &Cell| matches!(cell.meaning, Meaning::Text) && matches!(bands(&cell.text), Ok(Some(_)));
    // A text file does not say which cells were dates. They are meant under a heading that says so, or among names.
    if cells.iter().any(|cell| is_dated(cell)) {
        let has_figures = cells.iter().any(|cell| !matches!(cell.meaning, Meaning::Text) || is_range(cell));
        let among_names = is_label && cells.iter().any(|cell| !cell.text.contains(|c: char| c.is_ascii_digit()));
        if has_figures || !(among_names || is_of_dates(heading)) {
            cells.iter_mut().filter(|cell| is_dated(cell)).for_each(|cell| cell.meaning = Meaning::Flawed(Flaw::Date));
        }
    }
    let is_code = |cell: &Cell| matches!(cell.text.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'5' | b'r' | b'e']);
    let is_dice = |cell: &Cell| matches!(cell.meaning, Meaning::Roll(_));
    if cells.iter().any(|cell| is_code(cell) && (!is_dice(cell) || cell.text == "D1"))
        && cells.iter().all(|cell| !is_dice(cell) || is_code(cell))
    {
        let dice = cells.iter_mut().filter(|cell| is_dice(cell));
        dice.for_each(|cell| cell.meaning = Meaning::Flawed(Flaw::ResultOrDie));
    }
    let is_pair = |cell: &Cell| {
        let pair = cell.text.split_once(',').and_then(|(a, b)| a.parse::<u32>().ok().zip(b.parse::<u32>().ok()));
        matches!(cell.meaning, Meaning::Number(_)) && pair.is_some_and(|(a, b)| a < b)
    };
    if cells.iter().any(|cell| is_pair(cell)) && cells.iter().any(|cell| is_range(cell)) {
        cells.iter_mut().filter(|cell| is_pair(cell)).for_each(|cell| cell.meaning = Meaning::Flawed(Flaw::Listed));
    }
}

fn is_of_dates(heading: &str) -> bool {
    const WORDS: [&str; 10] =
        ["date", "time", "changed", "updated", "modified", "created", "added", "released", "played", "datum"];
    heading.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| WORDS.contains(&word))
}
