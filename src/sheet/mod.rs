//! A designer's spreadsheet, from the bytes of a CSV, TSV, xlsx or ods file to a table of cells with their meanings.
//!
//! Scripts read one with `sheet("units.csv")`. This module lets a front end show the same table:
//!
//! ```
//! use oddsmith::sheet::{CellKind, Sheet};
//!
//! let sheet = Sheet::read("units.csv", b"My army\nName;Save;Points\nLevy;6+;4,5\n", None)?;
//! assert_eq!(sheet.headings(), ["Name", "Save", "Points"]);
//! let levy = &sheet.rows()[0];
//! assert_eq!((levy.number(), levy.label()), (3, "Levy"));
//! assert_eq!(levy.cells()[1].as_ref().map(|cell| cell.kind()), Some(CellKind::Target));
//! # Ok::<(), oddsmith::Diagnostic>(())
//! ```

mod bands;
mod block;
mod cell;
mod columns;
mod dates;
mod delimited;
mod flaws;
mod grid;
mod keywords;
mod layout;
mod numerals;
mod ods;
mod origin;
mod table;
mod unpacking;
mod workbook;

pub(crate) use bands::{Band, bands, spells_no_numbers};
pub use cell::{Cell, CellKind};
pub(crate) use cell::{Meaning, Term, read};
pub(crate) use dates::{is_date, may_become_a_date};
pub(crate) use keywords::{Keyword, keywords, numbers};
pub(crate) use origin::{Origin, folded};
pub use table::{Row, Sheet};

use crate::diagnostic::{Diagnostic, Fault, Result, Severity, Sources};

/// The largest file that is read as a sheet. A host need read no more than one byte past it.
pub const MOST_BYTES: usize = 20 << 20;

impl Sheet {
    /// `name` is what messages call the file. `tab` picks a workbook's sheet, and is needed where several hold data.
    pub fn read(name: &str, bytes: &[u8], tab: Option<&str>) -> Result<Self, Diagnostic> {
        Self::load(name, bytes, tab, None).map_err(reported)
    }

    /// The error that a script gets when it reads this cell, if the cell is [`CellKind::Unreadable`].
    pub fn problem(&self, row: &Row, column: usize) -> Option<Diagnostic> {
        self.fault(row, column).map(reported)
    }

    /// The visible sheets of a workbook that hold data. A text file has none.
    pub fn tabs(name: &str, bytes: &[u8]) -> Result<Vec<String>, Diagnostic> {
        let tabs = || if is_workbook(name, bytes)? { workbook::open(name, bytes)?.tabs() } else { Ok(Vec::new()) };
        tabs().map_err(reported)
    }

    pub(crate) fn load(name: &str, bytes: &[u8], tab: Option<&str>, cells: Option<&str>) -> Result<Self> {
        let block = cells.map(block::Block::named).transpose()?;
        let grid = match (is_workbook(name, bytes)?, tab) {
            (true, _) => workbook::open(name, bytes)?.grid(tab)?,
            (false, None) => delimited::grid(name, bytes)?,
            (false, Some(_)) => {
                return Err(Fault::new(format!("{name} is not a workbook, so it has no tabs")).help("leave out `tab`"));
            }
        };
        Self::of(grid, block.as_ref())
    }
}

fn reported(fault: Fault) -> Diagnostic {
    Sources::default().report(&fault, Severity::Error)
}

fn is_workbook(name: &str, bytes: &[u8]) -> Result<bool> {
    match bytes {
        _ if bytes.len() > MOST_BYTES => Err(grid::too_large(name, "20 MB")),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => Err(Fault::new(format!("{name} is an old .xls workbook, or has a password"))
            .help("save it as xlsx, ods or CSV, with no password")),
        _ => Ok(bytes.starts_with(b"PK\x03\x04")),
    }
}
