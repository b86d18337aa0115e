//! What a design tool found, as a designer reads it.

use std::sync::Arc;

use super::{Answer, Body, Datum, Look, Table};
use crate::number::Number;
use crate::syntax::ast::Format;

#[derive(Clone, Debug)]
pub(crate) struct Design {
    /// The built-in that found it.
    pub tool: &'static str,
    /// What to write in the rulebook.
    pub headline: Option<String>,
    pub table: Table,
    /// One for each column, or none, for figures whose later digits would only distract.
    pub formats: Vec<Option<Format>>,
    pub companion: Companion,
    /// Sentences, with no capital and no full stop.
    pub notes: Vec<String>,
    /// For each row that a script can take over, how.
    pub offers: Vec<Offer>,
}

/// What goes with the table.
#[derive(Clone, Debug)]
pub(crate) enum Companion {
    Nothing,
    /// The table that players read, with a row for each result of the dice.
    Results(Table),
    /// How often each unit beats each other at equal points.
    Pairings(Table),
    Tornado(Tornado),
}

#[derive(Clone, Debug)]
pub(crate) struct Tornado {
    /// Whether there are several figures, so that an arm shows how far they move on average, and not which way.
    pub several: bool,
    /// Widest first.
    pub levers: Vec<Lever>,
}

#[derive(Clone, Debug)]
pub(crate) struct Lever {
    pub label: String,
    pub down: Option<Arm>,
    pub up: Option<Arm>,
}

#[derive(Clone, Debug)]
pub(crate) struct Arm {
    /// The lever's value.
    pub setting: String,
    pub figure: Number,
    /// How far it reaches from the middle of the chart.
    pub shift: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Offer {
    /// The row in words.
    pub label: String,
    pub values: Vec<Setting>,
}

/// A value for a top-level name, or for a place in it.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// Where the script has no such name, a suggestion.
    pub name: String,
    pub is_new: bool,
    /// Texts and numbers.
    pub keys: Vec<Datum>,
    /// As a script would write it. None for a value that has no notation, such as a function.
    pub written: Option<String>,
}

impl Design {
    pub fn new(tool: &'static str, table: Table) -> Self {
        let (headline, formats, notes, offers) = Default::default();
        Self { tool, headline, table, formats, companion: Companion::Nothing, notes, offers }
    }
}

impl Answer {
    /// As the `table` statement that a draft's table is held to. None if it gives no table.
    pub(crate) fn into_table(self) -> Option<Self> {
        let Body::Design(_, design) = &self.body else { return matches!(self.body, Body::Table(_)).then_some(self) };
        let (table, look) = match &design.companion {
            Companion::Results(results) => (results, Look { join: true, ..Look::clone(&self.look) }),
            _ => (&design.table, Look { formats: design.formats.clone(), ..Look::clone(&self.look) }),
        };
        let body = Body::Table(Some(table).filter(|table| !table.rows.is_empty())?.clone());
        Some(Self { body, look: Arc::new(look), ..self })
    }
}
