//! Tells a table's lines from what stands round them: titles, notes, banners and totals.

use std::cmp::Reverse;

use super::bands::bands;
use super::cell::{self, Meaning};
use super::flaws::Flaw;
use super::grid::{Filled, Line, MOST_COLUMNS, Stored};

/// Lines with something in them, among which the headings must stand.
const OPENING_LINES: usize = 50;

/// The fullest of the lines of words that stand above the first row with figures, and the first of equals. Titles
/// fill half a row at most. Where the headings are themselves figures, it is the first line of the table.
pub(super) fn heading_line(lines: &[Line]) -> usize {
    let opening = &lines[..lines.len().min(OPENING_LINES)];
    let mut filled = vec![0; MOST_COLUMNS];
    opening.iter().flat_map(|line| &line.cells).for_each(|cell| filled[cell.column] += 1);
    // Notes stand beyond an empty column, or else in a column that few lines reach.
    let columns: Vec<usize> = (0..MOST_COLUMNS).collect();
    let blocks = columns.split(|&column| filled[column] == 0).filter(|block| block.len() > 1);
    let main = blocks.min_by_key(|block| Reverse(block.iter().map(|&column| filled[column]).sum::<usize>()));
    let main = main.unwrap_or(&columns);
    let in_main = |cell: &&Filled| (main[0]..=main[main.len() - 1]).contains(&cell.column);
    let opening: Vec<Vec<&Filled>> = opening.iter().map(|line| line.cells.iter().filter(in_main).collect()).collect();
    let widest = |least: usize| {
        let width = |cells: &Vec<&Filled>| cells.iter().filter(|cell| filled[cell.column] >= least).count();
        opening.iter().map(width).max().unwrap_or(0)
    };
    let most = Some(widest(2)).filter(|&most| most > 1).unwrap_or_else(|| widest(1));

    type Numbered<'a> = (usize, &'a Vec<&'a Filled>);
    let is_words = |(_, cells): &Numbered| {
        cells.iter().all(|cell| matches!(cell::read(&cell.text), Meaning::Text))
            && !matches!(bands(&cells[0].text), Ok(Some(_)))
    };
    let well_filled = opening.iter().enumerate().filter(|(_, cells)| 2 * cells.len() > most);
    // A line such as `Version, 3` above a narrow table is not yet a row.
    let is_detail = |cells: &[&Filled]| most > 2 && cells[0].column == 0 && cells.len() + 1 < most.max(4);
    let mut table = well_filled.skip_while(|line| !is_words(line) && is_detail(line.1));
    let fullest = table.clone().take_while(is_words).min_by_key(|(_, cells)| Reverse(cells.len()));
    fullest.or_else(|| table.next()).map_or(0, |(at, _)| at)
}

/// Not so a row of dashes, the headings again, or the fence that ends a table copied from Markdown.
pub(super) fn holds_data(line: &Line, header: &Line) -> bool {
    let texts = || line.cells.iter().map(|cell| cell.text.as_str());
    !(texts().all(|text| cell::is_blank(text) || text == "```")
        || texts().eq(header.cells.iter().map(|cell| &cell.text)))
}

/// The sum of a column's figures, and how many there are.
#[derive(Clone, Copy, Default)]
struct Sum(f64, usize);

/// Leaves out totals and subtotals, and the notes below the last row. `label` is the column of the rows' labels.
pub(super) fn without_totals_and_notes(body: Vec<Line>, label: usize, width: usize) -> Vec<Line> {
    // By column: since the last total, and since the top.
    let mut sums = vec![[Sum::default(); 2]; MOST_COLUMNS];
    let (mut rows, mut last_total, mut summed) = (Vec::new(), None, Vec::new());
    for line in body {
        if is_total(&line, label, &sums) {
            summed.drain(..).for_each(|column: usize| sums[column][0] = Sum::default());
            last_total = Some(rows.len());
            continue;
        }
        for (column, figure) in figures(&line) {
            summed.extend((sums[column][0].1 == 0).then_some(column));
            sums[column] = sums[column].map(|Sum(sum, count)| Sum(sum + figure, count + 1));
        }
        rows.push(line);
    }
    let is_lone = |line: &Line| width > 1 && line.cells.len() == 1;
    let is_reckoning = |line: &Line| {
        const WORDS: [&str; 7] = ["budget", "limit", "remaining", "left", "spare", "difference", "note"];
        line.cells.len() == 2 && (2 * line.cells.len() < width || words(&line.cells[0]).any(|it| WORDS.contains(&&*it)))
    };
    if let Some(end) = last_total.filter(|&end| rows[end..].iter().all(|line| is_lone(line) || is_reckoning(line))) {
        rows.truncate(end);
    }
    // With no total above it, a note is a phrase by itself that an empty row sets apart.
    let notes = rows.iter().rev().take_while(|line| is_lone(line)).count();
    let is_apart = |&at: &usize| rows[at].number > rows[at - 1].number + 1;
    let are_phrases = |&at: &usize| rows[at..].iter().any(|line| line.cells[0].text.contains([' ', '*', ':']));
    if let Some(end) =
        (rows.len() - notes..rows.len()).filter(|_| notes < rows.len()).find(is_apart).filter(are_phrases)
    {
        rows.truncate(end);
    }
    rows
}

fn figure(cell: &Filled) -> Option<f64> {
    match cell::read(&cell.text) {
        Meaning::Whole(whole) => Some(whole as f64),
        Meaning::Number(number) => Some(number.to_f64()),
        Meaning::Flawed(Flaw::Thousands) => cell.text.replace(',', "").parse().ok(),
        _ => None,
    }
}

fn figures(line: &Line) -> impl Iterator<Item = (usize, f64)> {
    line.cells.iter().filter_map(|cell| Some((cell.column, figure(cell)?)))
}

fn words(cell: &Filled) -> impl Iterator<Item = String> {
    cell.text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// `Total` and `Subtotal` say so. Anything less, such as `Infantry total` or no label at all, must also add up.
fn is_total(line: &Line, label: usize, sums: &[[Sum; 2]]) -> bool {
    const PLAIN: [&str; 6] = ["total", "totals", "subtotal", "subtotals", "grandtotal", "totalpoints"];
    const OTHERS: [&str; 9] =
        ["sum", "summe", "gesamt", "zwischensumme", "gesamtsumme", "totale", "totaal", "somme", "suma"];
    let adds_up = |least: usize, (column, figure): (usize, f64)| {
        let is_it = |Sum(sum, count): &Sum| *count >= least && (sum - figure).abs() <= 1e-9 * figure.abs();
        figure != 0.0 && sums[column].iter().any(is_it)
    };
    let is_word = |cell: &&Filled| {
        !cell::is_blank(&cell.text) && cell.stored != Stored::Flawed(Flaw::Uncalculated) && figure(cell).is_none()
    };
    let has_label = |cell: &Filled| cell.column == label;
    let Some(first) = line.cells.iter().find(is_word) else {
        return !line.cells.iter().any(has_label)
            && figures(line).count() > 0
            && figures(line).all(|it| adds_up(2, it));
    };
    // In `12, Total`, it is a result.
    if line.cells.iter().any(|cell| has_label(cell) && cell.column < first.column && !cell::is_blank(&cell.text)) {
        return false;
    }
    let words: Vec<String> = words(first).collect();
    let (whole, is_alone) = (words.concat(), line.cells.iter().filter(is_word).count() == 1);
    let says = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    (is_alone && (PLAIN.contains(&whole.as_str()) || whole == "sum" || says(&["subtotal"])))
        || (says(&PLAIN) || says(&OTHERS)) && figures(line).any(|it| adds_up(if is_alone { 1 } else { 2 }, it))
}
