//! A workbook's tabs. `calamine` reads xlsx.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::block::Block;
use super::flaws::Flaw;
use super::grid::{Grid, Stored};
use super::ods;
use super::unpacking::{Format, checked_format, damaged};
use crate::diagnostic::{Fault, Result, nearest};

enum Book<'a> {
    Xlsx { book: Box<Xlsx<Cursor<&'a [u8]>>>, uncalculated: bool },
    Ods { bytes: &'a [u8], tabs: Vec<ods::Tab> },
}

pub(super) struct Workbook<'a> {
    name: &'a str,
    book: Book<'a>,
}

pub(super) fn open<'a>(name: &'a str, bytes: &'a [u8]) -> Result<Workbook<'a>> {
    let book = match checked_format(name, bytes)? {
        Format::Xlsx { uncalculated } => {
            let book = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
            Book::Xlsx { book: Box::new(book), uncalculated }
        }
        Format::Ods => Book::Ods { bytes, tabs: ods::read(name, bytes, None)? },
    };
    Ok(Workbook { name, book })
}

impl Workbook<'_> {
    /// Each with whether it is visible.
    fn all_tabs(&self) -> Vec<(String, bool)> {
        match &self.book {
            Book::Xlsx { book, .. } => {
                let tabs = book.sheets_metadata().iter().filter(|tab| tab.typ == SheetType::WorkSheet);
                tabs.map(|tab| (tab.name.clone(), tab.visible == SheetVisible::Visible)).collect()
            }
            Book::Ods { tabs, .. } => tabs.iter().map(|tab| (tab.name.clone(), tab.visible)).collect(),
        }
    }

    /// The visible ones that hold data.
    pub fn tabs(&mut self) -> Result<Vec<String>> {
        let mut tabs = self.all_tabs();
        if tabs.len() > 1000 {
            return Err(super::grid::too_large(self.name, "1,000 tabs"));
        }
        tabs.retain(|(_, visible)| *visible);
        let mut holding_data = Vec::new();
        for (tab, _) in tabs {
            let holds_data = match &mut self.book {
                Book::Xlsx { book, .. } => {
                    let mut grid = Grid::new(self.name.to_owned(), None);
                    fill(book, &tab, false, &mut grid, 1).map(|()| !grid.lines.is_empty())?
                }
                Book::Ods { tabs, .. } => tabs.iter().any(|it| it.name == tab && it.holds_data),
            };
            holding_data.extend(holds_data.then_some(tab));
        }
        Ok(holding_data)
    }

    pub fn grid(&mut self, wanted: Option<&str>) -> Result<Grid> {
        let (name, all) = (self.name, self.all_tabs());
        let listed = |tabs: &[&str]| tabs.iter().map(|tab| format!("\"{tab}\"")).collect::<Vec<_>>().join(", ");
        let names: Vec<&str> = all.iter().map(|(tab, _)| tab.as_str()).collect();
        let tab = match (wanted, &names[..]) {
            (None, [only]) => (*only).to_owned(),
            (None, _) => match &self.tabs()?[..] {
                [] => return Ok(Grid::new(name.to_owned(), None)),
                [only] => only.clone(),
                several => {
                    let tabs = listed(&several.iter().map(String::as_str).collect::<Vec<_>>());
                    return Err(Fault::new(format!("{name} has several tabs with data: {tabs}"))
                        .help(format!("say which: sheet(\"{name}\", tab: \"{}\")", several[0])));
                }
            },
            (Some(wanted), _) => {
                let plain = |tab: &str| tab.trim().to_lowercase();
                let found = names.iter().find(|tab| **tab == wanted);
                let found = found.or_else(|| names.iter().find(|tab| plain(tab) == plain(wanted)));
                let missing = || {
                    Fault::new(format!("{name} has no tab \"{wanted}\"")).help(match nearest(wanted, names.clone()) {
                        Some(near) => format!("did you mean \"{near}\"?"),
                        None => format!("its tabs are {}", listed(&names)),
                    })
                };
                (*found.ok_or_else(missing)?).to_owned()
            }
        };
        let mut grid = Grid::new(if wanted.is_some() { format!("{name}, tab {tab}") } else { name.to_owned() }, None);
        match &mut self.book {
            Book::Xlsx { book, uncalculated } => {
                fill(book, &tab, *uncalculated, &mut grid, usize::MAX)?;
                let merges = book.merge_cells_by_sheet_name(&tab).map_err(|error| damaged(name, error))?;
                grid.merges.extend(merges.iter().map(|merge| Block {
                    rows: (merge.start.0 as usize).saturating_add(1)..=(merge.end.0 as usize).saturating_add(1),
                    columns: merge.start.1 as usize..=merge.end.1 as usize,
                }));
            }
            Book::Ods { bytes, .. } => drop(ods::read(name, bytes, Some((&tab, &mut grid)))?),
        }
        Ok(grid)
    }
}

/// Stops once `grid` has `enough` lines.
fn fill(book: &mut Xlsx<Cursor<&[u8]>>, tab: &str, uncalculated: bool, grid: &mut Grid, enough: usize) -> Result<()> {
    let mut cells = book.worksheet_cells_reader(tab).map_err(|error| damaged(&grid.name, error))?;
    while grid.lines.len() < enough
        && let Some(cell) = cells.next_cell_with_formula_metadata().map_err(|error| damaged(&grid.name, error))?
    {
        let (row, column) = ((cell.pos.0 as usize).saturating_add(1), cell.pos.1 as usize);
        let is_placeholder = match cell.value {
            DataRef::Empty => true,
            DataRef::Int(0) | DataRef::Float(0.0) => uncalculated,
            _ => false,
        };
        match cell.value {
            _ if is_placeholder && cell.formula.is_some() => {
                grid.add(row, column, "=", Stored::Flawed(Flaw::Uncalculated))?;
            }
            DataRef::SharedString(text) => grid.add(row, column, text, Stored::Text)?,
            value => add(grid, row, column, &value.into())?,
        }
    }
    Ok(())
}

fn add(grid: &mut Grid, row: usize, column: usize, value: &Data) -> Result<()> {
    let (text, stored) = match value {
        Data::Empty => return Ok(()),
        Data::String(text) => return grid.add(row, column, text, Stored::Text),
        Data::Int(whole) => (whole.to_string(), Stored::Number),
        Data::Float(float) => Stored::float(*float),
        Data::Bool(truth) => (truth.to_string().to_uppercase(), Stored::Text),
        Data::Error(error) => (error.to_string(), Stored::Flawed(Flaw::Failed)),
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
            let is_time = date.is_duration() || date.as_f64() < 1.0;
            (
                if is_time { format!("{hour}:{minute:02}") } else { format!("{year}-{month:02}-{day:02}") },
                Stored::Flawed(Flaw::Date),
            )
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => (text.clone(), Stored::Flawed(Flaw::Date)),
    };
    grid.add(row, column, &text, stored)
}
