//! Lays a table out as the judge takes one: a header, and then rows that each start with a label. Headings of several
//! rows or columns are folded into one, and a merged cell stands in every place that it covers.

use std::collections::HashSet;
use std::ops::Range;

use super::text::{Table, TableCell, TableRow};
use crate::draft::found::{Cell, Prose, Row};
use crate::render::words::single_spaced;

/// Word allows 63.
const MOST_COLUMNS: usize = 256;

struct Layout<'a> {
    words: &'a str,
    rows: Vec<&'a TableRow>,
    /// The words of the cell that covers each place.
    places: Vec<Vec<Range<usize>>>,
}

/// `is_claimed` tells whether a cell has a claim of its own. There are no rows if the table has been deleted.
pub(super) fn rows(table: &Table, words: &str, is_claimed: &dyn Fn(&Range<usize>) -> bool) -> Vec<Row> {
    let Some(layout) = Layout::of(table, words) else { return Vec::new() };
    let (top, width) = (layout.heading_rows(), layout.places[0].len());
    let side = layout.label_columns(top);
    let label = |(range, label)| Cell { range, label, prose: None };
    let headings = (side..width).map(|column| layout.places[..top].iter().map(|row| &row[column]).collect());
    let header = [(layout.places[0][0].clone(), String::new())].into_iter().chain(layout.labels(headings.collect()));
    let body = &layout.places[top..];
    let labels = layout.labels(body.iter().map(|row| row[..side].iter().collect()).collect());
    let figure = |range: &Range<usize>| Cell {
        range: range.clone(),
        label: String::new(),
        prose: (!is_claimed(range)).then(|| Prose::plain(words, range.clone())),
    };
    let body = body.iter().zip(labels).zip(&layout.rows[top..]).map(|((places, own), row)| Row {
        range: row.range.clone(),
        cells: [label(own)].into_iter().chain(places[side..].iter().map(figure)).collect(),
    });
    [Row { range: layout.rows[0].range.clone(), cells: header.map(label).collect() }].into_iter().chain(body).collect()
}

impl<'a> Layout<'a> {
    fn of(table: &'a Table, words: &'a str) -> Option<Self> {
        let widest = &table.rows.iter().max_by_key(|row| row.cells.len())?.cells;
        // A row of one cell is a title, a note or the name of a group, and a blank one is a gap.
        let counts = |(at, row): &(usize, &TableRow)| {
            (row.cells.len() > 1 || widest.len() == 1) && (*at == 0 || !words[row.range.clone()].trim().is_empty())
        };
        let rows: Vec<_> = table.rows.iter().enumerate().filter(counts).map(|(_, row)| row).collect();
        let mut places: Vec<Vec<Range<usize>>> = Vec::new();
        for row in &rows {
            let place = |(at, column): (usize, &TableCell)| {
                // Rows whose borders do not quite line up have more columns in the grid than a reader sees.
                let own = row.cells.get(at).filter(|_| row.cells.len() == widest.len());
                let middle = (column.columns.start + column.columns.end - 1) / 2;
                match (own.or_else(|| row.cells.iter().find(|cell| cell.columns.contains(&middle))), places.last()) {
                    (Some(cell), Some(above)) if cell.continues => above[at].clone(),
                    (Some(cell), _) => cell.range.clone(),
                    (None, _) => row.range.start..row.range.start,
                }
            };
            places.push(widest.iter().take(MOST_COLUMNS).enumerate().map(place).collect());
        }
        (!rows.is_empty()).then_some(Self { words, rows, places })
    }

    fn said(&self, place: &Range<usize>) -> &str {
        self.words[place.clone()].trim()
    }

    fn heading_rows(&self) -> usize {
        let are_marked = !self.rows.iter().all(|row| row.is_header);
        let goes_on = |&below: &usize| {
            let (above, row) = (&self.places[below - 1], &self.places[below]);
            let is_figure = |text: &str| text.contains(char::is_numeric) && text.contains(['%', '.', '/']);
            let spans = above[1..].windows(2).any(|pair| pair[0] == pair[1] || self.said(&pair[1]).is_empty());
            are_marked && self.rows[below].is_header
                || row[0] == above[0]
                || self.said(&row[0]).is_empty() && row.iter().all(|place| !is_figure(self.said(place)))
                || spans && row[1..].iter().all(|place| !self.said(place).is_empty() && !is_figure(self.said(place)))
        };
        1 + (1..self.places.len().saturating_sub(1)).take_while(goes_on).count()
    }

    /// Two where the first names groups of rows, or what all of them are.
    fn label_columns(&self, top: usize) -> usize {
        let corner = &self.places[top - 1];
        let has_groups = self.places[top..].windows(2).any(|pair| pair[0][0] == pair[1][0]);
        1 + usize::from(corner.len() > 2 && (corner[0] == corner[1] || has_groups))
    }

    /// From the cells that head each line. One that heads several lines counts only if they need it to be told apart.
    fn labels(&self, lines: Vec<Vec<&Range<usize>>>) -> Vec<(Range<usize>, String)> {
        let joined = |all: bool| {
            let label = |(at, cells): (usize, &Vec<&Range<usize>>)| {
                let neighbours = [at.wrapping_sub(1), at + 1].map(|line| lines.get(line));
                let is_own = |cell: &&Range<usize>| all || neighbours.iter().flatten().all(|line| !line.contains(cell));
                let mut own: Vec<_> = cells.iter().copied().filter(is_own).collect();
                own.dedup();
                let said: Vec<_> = own.into_iter().map(|cell| self.said(cell)).collect();
                (cells[cells.len() - 1].clone(), single_spaced(&said.join(" ")))
            };
            lines.iter().enumerate().map(label).collect::<Vec<_>>()
        };
        let own = joined(false);
        let different: HashSet<_> = own.iter().map(|(_, label)| label).collect();
        if different.len() == own.len() { own } else { joined(true) }
    }
}
