//! A grid as a table: its headings, its rows and their labels.

use super::block::Block;
use super::cell::{self, Cell, Meaning};
use super::dates::is_date;
use super::flaws::Flaw;
use super::grid::{Filled, Grid, Line, MOST_COLUMNS, Stored, letters, too_large};
use super::layout::{heading_line, holds_data, without_totals_and_notes};
use super::numerals::{DecimalMarks, Numeral};
use crate::diagnostic::{Fault, Result};
use crate::sorting::Sorting;

/// Rows times columns.
const MOST_PLACES: usize = 2_000_000;

/// A table of headings and rows.
#[derive(Clone, Debug)]
pub struct Sheet {
    name: String,
    pub(super) heading_row: usize,
    headings: Vec<String>,
    /// The column of the rows' labels.
    pub(crate) label: usize,
    /// A heading that the spreadsheet has turned into a date, which may be the one that a script cannot find.
    pub(super) dated_heading: Option<usize>,
    rows: Vec<Row>,
}

/// A row of a [`Sheet`].
#[derive(Clone, Debug)]
pub struct Row {
    number: usize,
    label: String,
    cells: Vec<Option<Cell>>,
}

impl Row {
    /// As a spreadsheet numbers it, counting any titles and empty rows.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its `Name` column or else its first, by which answers show it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// One for each heading. None is a blank.
    pub fn cells(&self) -> &[Option<Cell>] {
        &self.cells
    }
}

impl Sheet {
    /// What messages call it: the file, with its tab if one was named.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// From the left.
    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// From the top, without empty ones.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// With a `block`, the table is just those cells, and its first row is the headings.
    pub(super) fn of(mut grid: Grid, block: Option<&Block>) -> Result<Self> {
        grid.lines.order_by_key(|line| line.number);
        let top = if let Some(block) = block {
            grid.spread_merges(block.top(), block.left()..=*block.columns.end().min(&(MOST_COLUMNS - 1)))?;
            grid.crop(block);
            0
        } else if grid.lines.is_empty() {
            0
        } else {
            let top = lowest_heading_line(&grid, heading_line(&grid.lines));
            let headers = &grid.lines[top - usize::from(is_below_merged_heading(&grid, top))..=top];
            let headed = || headers.iter().flat_map(|line| &line.cells).map(|cell| cell.column);
            grid.spread_merges(grid.lines[top].number, headed().min().unwrap_or(0)..=headed().max().unwrap_or(0))?;
            top
        };
        let Grid { name, mut lines, separator, .. } = grid;
        if lines.is_empty() {
            let part = if block.is_some() { "that block of " } else { "" };
            return Err(
                Fault::new(format!("{part}{name} is empty")).help("a sheet has a row of headings, and rows below it")
            );
        }
        let mut body = lines.split_off(top + 1);
        let header = &lines[top];
        body.retain(|line| holds_data(line, header));
        if let Some(separator) = separator.filter(|_| block.is_none()) {
            lines.iter().chain(&body).try_for_each(|line| check_fields(&name, line, header, separator))?;
        }
        let columns = columns(&lines, &body);
        let label = columns.iter().position(|column| column.heading.eq_ignore_ascii_case("name")).unwrap_or(0);
        let place = |cell: &Filled| columns.binary_search_by_key(&cell.column, |column| column.number).ok();
        body.retain_mut(|line| {
            line.cells.retain(|cell| place(cell).is_some());
            !line.cells.is_empty()
        });
        let mut body = without_totals_and_notes(body, columns[label].number, columns.len());
        if body.len() * columns.len() > MOST_PLACES {
            return Err(too_large(&name, "2,000,000 cells, counting blank ones"));
        }
        body.iter_mut().for_each(|line| line.cells.retain(|cell| !cell::is_blank(&cell.text)));
        let figures = || body.iter().flat_map(|line| &line.cells).filter(|cell| place(cell) != Some(label));
        let numbers = Numbers::of(figures(), separator);

        let mut rows = Vec::with_capacity(body.len());
        for line in body {
            let mut cells = vec![None; columns.len()];
            for filled in line.cells {
                let Some(at) = place(&filled) else { continue };
                let meaning = match (columns[at].flaw, filled.stored) {
                    (Some(flaw), _) | (_, Stored::Flawed(flaw)) => Meaning::Flawed(flaw),
                    _ if at == label => Meaning::Text,
                    (_, Stored::Number) => cell::read(&filled.text),
                    (_, Stored::Text) => numbers.meaning(&filled),
                };
                cells[at] = Some(Cell { text: filled.text, meaning });
            }
            let label = cells[label].as_ref().map_or_else(|| format!("row {}", line.number), |cell| cell.text.clone());
            rows.push(Row { number: line.number, label, cells });
        }
        for (at, column) in columns.iter().enumerate() {
            let mut cells: Vec<&mut Cell> = rows.iter_mut().filter_map(|row| row.cells[at].as_mut()).collect();
            super::columns::mark_flaws(&column.heading, at == label, &mut cells);
        }
        let dated_heading = columns.iter().position(|it| it.flaw == Some(Flaw::DatedHeading) || is_date(&it.heading));
        let headings = columns.into_iter().map(|column| column.heading).collect();
        Ok(Self { name, heading_row: header.number, headings, label, dated_heading, rows })
    }

    /// The same, with these headings for those columns.
    pub(crate) fn with_headings(&self, headings: Vec<(usize, String)>) -> Self {
        let mut sheet = self.clone();
        headings.into_iter().for_each(|(column, heading)| sheet.headings[column] = heading);
        sheet
    }

    /// Such as `units.csv, row 4, column Save`.
    pub(crate) fn place(&self, row: usize, column: usize) -> String {
        format!("{}, row {row}, column {}", self.name, self.headings[column])
    }

    /// Why a cell cannot be read, if it cannot.
    pub(crate) fn fault(&self, row: &Row, column: usize) -> Option<Fault> {
        let Cell { text, meaning: Meaning::Flawed(flaw) } = row.cells.get(column)?.as_ref()? else { return None };
        Some(flaw.fault(&self.place(row.number, column), text))
    }
}

/// Whether a heading in the line above is merged down into this one.
fn is_below_merged_heading(grid: &Grid, at: usize) -> bool {
    let Some(above) = at.checked_sub(1).map(|above| &grid.lines[above]) else { return false };
    let is_heading = |merge: &Block| above.cells.iter().take(1).any(|cell| cell.column == merge.left());
    let mut merges = grid.merges.iter().filter(|merge| merge.top() == above.number && is_heading(merge));
    merges.any(|merge| merge.rows.contains(&grid.lines[at].number))
}

/// Headings may take two rows, with the first column's merged over both.
fn lowest_heading_line(grid: &Grid, at: usize) -> usize {
    at + usize::from(at + 1 < grid.lines.len() && is_below_merged_heading(grid, at + 1))
}

struct Column {
    /// From 0.
    number: usize,
    heading: String,
    flaw: Option<Flaw>,
}

/// The columns that count. The last of `top` is the line of headings.
fn columns(top: &[Line], body: &[Line]) -> Vec<Column> {
    let column = |cell: &Filled| Column {
        number: cell.column,
        heading: cell.text.split_whitespace().collect::<Vec<_>>().join(" "),
        flaw: (cell.stored == Stored::Flawed(Flaw::Date)).then_some(Flaw::DatedHeading),
    };
    let (header, above) = (&top[top.len() - 1], top.iter().nth_back(1));
    let mut found: Vec<Column> = header.cells.iter().map(column).collect();
    let mut unheaded = vec![false; MOST_COLUMNS];
    body.iter().flat_map(|line| &line.cells).for_each(|cell| unheaded[cell.column] = true);
    header.cells.iter().for_each(|cell| unheaded[cell.column] = false);
    // A heading that is merged over two rows is stored in the upper one.
    for cell in above.iter().filter(|line| line.number + 1 == header.number).flat_map(|line| &line.cells) {
        found.extend(std::mem::take(&mut unheaded[cell.column]).then(|| column(cell)));
    }
    // The corner of a table is often left empty above its labels.
    if let Some(corner) = header.cells[0].column.checked_sub(1)
        && unheaded[corner]
        && !found.iter().any(|column| column.heading.eq_ignore_ascii_case("name"))
    {
        found.push(Column { number: corner, heading: "Name".to_owned(), flaw: None });
    }
    found.order_by_key(|column| column.number);
    for at in 0..found.len() {
        if found.iter().filter(|other| other.heading == found[at].heading).count() > 1 {
            found[at].flaw = Some(Flaw::RepeatedHeading);
        }
    }
    found
}

/// A stray separator or quote mark would otherwise move cells to other columns, or swallow rows, with no sign of it.
fn check_fields(name: &str, line: &Line, header: &Line, separator: char) -> Result<()> {
    let width = header.cells[header.cells.len() - 1].column + 1;
    let holds_a_row =
        |text: &str| width > 1 && text.lines().skip(1).any(|rest| rest.matches(separator).count() + 1 >= width);
    if let Some(cell) = line.cells.iter().find(|cell| holds_a_row(&cell.text)) {
        let place = format!("{name}, row {}, column {}", line.number, letters(cell.column));
        return Err(Fault::new(format!("{place}: a quote mark opens here and takes in the rows below"))
            .help("close it; inside quote marks, an inch mark is written twice: \"24\"\"\""));
    }
    if line.number > header.number && line.fields > header.fields && line.cells.iter().any(|it| it.column >= width) {
        return Err(Fault::new(format!("{name}, row {}: there are more cells than headings", line.number)).help(
            format!(
                "put a cell with {separator:?} in it between quote marks, with no space before them, or add a heading"
            ),
        ));
    }
    Ok(())
}

/// What a file shows of how its numbers are written.
struct Numbers {
    marks: DecimalMarks,
    /// Spreadsheets write those where the comma is decimal, and the point parts thousands.
    has_semicolons: bool,
    has_commas: bool,
    /// By column, whether it holds a whole number of three digits or more.
    has_hundreds: Vec<bool>,
}

impl Numbers {
    fn of<'a>(cells: impl Iterator<Item = &'a Filled>, separator: Option<char>) -> Self {
        let (mut marks, mut has_hundreds) = (DecimalMarks::default(), vec![false; MOST_COLUMNS]);
        for cell in cells {
            has_hundreds[cell.column] |= cell.text.parse::<u32>().is_ok_and(|whole| whole >= 100);
            if cell.stored == Stored::Text
                && cell.text.contains(['.', ','])
                && let Some(numeral) = Numeral::of(cell::without_inches(&cell.text))
            {
                let evidence = numeral.evidence();
                marks = DecimalMarks { point: marks.point | evidence.point, comma: marks.comma | evidence.comma };
            }
        }
        Self { marks, has_semicolons: separator == Some(';'), has_commas: separator == Some(','), has_hundreds }
    }

    /// A point is decimal, unless the file says otherwise or gives cause for doubt.
    fn meaning(&self, cell: &Filled) -> Meaning {
        let is_doubtful =
            self.has_semicolons || (self.has_hundreds[cell.column] && (cell.text.ends_with('0') || !self.has_commas));
        let numeral = || Numeral::of(cell::without_inches(&cell.text));
        if is_doubtful && numeral().is_some_and(|numeral| numeral.is_ambiguous(self.marks)) {
            return Meaning::Flawed(Flaw::Thousands);
        }
        cell::meaning(&cell.text, self.marks)
    }
}
