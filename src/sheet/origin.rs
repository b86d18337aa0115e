//! Where a record came from, for its label and for errors that name its cells.

use std::sync::Arc;

use super::dates::may_become_a_date;
use super::flaws::Flaw;
use super::{Row, Sheet};
use crate::diagnostic::{Fault, nearest};

#[derive(Debug)]
pub(crate) struct Origin {
    pub sheet: Arc<Sheet>,
    /// Among the sheet's rows.
    pub place: usize,
}

/// A field's name without regard to letter case, and with `_` for a space or a hyphen.
pub(crate) fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase).map(|letter| if matches!(letter, ' ' | '-') { '_' } else { letter })
}

impl Sheet {
    /// The column that a script means by this name.
    pub(crate) fn column(&self, name: &str) -> Result<usize, Fault> {
        let headings = || self.headings().iter().map(String::as_str);
        let exact = headings().position(|heading| heading == name);
        exact.or_else(|| headings().position(|heading| folded(heading).eq(folded(name)))).ok_or_else(|| {
            if let Some(column) = self.dated_heading.filter(|_| may_become_a_date(name)) {
                return Flaw::DatedHeading.fault(&self.place(self.heading_row, column), "");
            }
            let fault = Fault::new(format!("{} has no column `{name}`", self.name()));
            match nearest(name, headings()) {
                Some(near) => fault.misspelt(name, &near.replace(' ', if name.contains(' ') { " " } else { "_" })),
                None => fault.help(format!(
                    "its headings, in row {}, are {}",
                    self.heading_row,
                    headings().take(40).collect::<Vec<_>>().join(", ")
                )),
            }
        })
    }
}

impl Origin {
    pub fn row(&self) -> &Row {
        &self.sheet.rows()[self.place]
    }

    /// Such as `units.csv, row 4`.
    pub fn place(&self) -> String {
        format!("{}, row {}", self.sheet.name(), self.row().number())
    }

    /// Why the row has no field of this name.
    pub fn lacks(&self, name: &str) -> Fault {
        let column = match self.sheet.column(name) {
            Ok(column) => column,
            Err(unknown) => return unknown,
        };
        let (place, heading) = (self.sheet.place(self.row().number(), column), &self.sheet.headings()[column]);
        let field = if heading.chars().all(char::is_alphabetic) { heading.clone() } else { format!("\"{heading}\"") };
        Fault::new(format!("{place}: this cell of {} is blank", self.row().label()))
            .help(format!("fill it in, give `sheet` defaults: {{{field}: …}}, or ask first: has(row, \"{heading}\")"))
    }
}
