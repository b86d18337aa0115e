//! Which design tools have something to say of an answer.

use crate::answer::{Answer, Body, Datum};

/// Whether it is a number, or a list, a record, a table or a plot of them, which [`Cell::levers`](super::Cell::levers) takes.
pub fn has_levers(answer: &Answer) -> bool {
    fn is_figures(datum: &Datum) -> bool {
        match datum {
            Datum::List(items) => !items.is_empty() && items.iter().all(is_figures),
            Datum::Record(fields) => !fields.is_empty() && fields.iter().all(|(_, field)| is_figures(field)),
            one => matches!(one, Datum::Number(_)),
        }
    }
    match &answer.body {
        Body::Value(value) => is_figures(value),
        Body::Table(table) | Body::Curves(table) => table.cells.iter().flatten().all(is_figures),
        _ => false,
    }
}

/// Whether it is one roll, which [`Cell::lookup`](super::Cell::lookup) takes.
pub fn has_lookup(answer: &Answer) -> bool {
    matches!(answer.body, Body::Value(Datum::Distribution(_)))
}
