//! What each kind of answer shows. A new kind is a file here and a line in [`of`]; no format changes.

mod changes;
mod check;
mod design;
mod explain;
mod playtest;
mod plot;
mod roll;
mod strategy;
mod table;
mod throw;
mod track;
mod value;

use super::document::{Block, Document};
use super::json_tree::Object;
use super::rows::Rows;
use crate::answer::{Answer, Body, Datum, Track};

pub(super) trait Kind<'a> {
    /// For readers. `digits` fixes the decimal places.
    fn blocks(&self, answer: &Answer, digits: Option<u32>) -> Vec<Block<'a>>;

    /// For programs. Fields may be added, but never changed.
    fn json(&self, answer: &'a Answer) -> Object<'a>;

    /// For spreadsheets. A kind that writes none has no place in them.
    fn rows(&self, _rows: &mut Rows) {}

    /// In one line, for a preview.
    fn brief(&self, _answer: &Answer, _digits: Option<u32>) -> Option<String> {
        None
    }

    /// Whether it is a table or a chart, which stands apart from its neighbours under a title.
    fn stands_apart(&self) -> bool {
        false
    }
}

pub(super) fn of(answer: &Answer) -> Box<dyn Kind<'_> + '_> {
    match &answer.body {
        Body::Value(Datum::Distribution(roll)) => Box::new(roll),
        Body::Value(steps) if let Some(track) = Track::of(steps) => Box::new(track),
        Body::Value(value) => Box::new(value),
        Body::Table(table) => Box::new(table),
        Body::Bars(rolls) => Box::new(plot::Bars(rolls)),
        Body::Curves(points) => Box::new(plot::Curves(points)),
        Body::Check(check) => Box::new(check),
        Body::Explain(remarks) => Box::new(&remarks[..]),
        Body::Changes(changes) => Box::new(&changes[..]),
        Body::Strategy(strategy) => Box::new(strategy),
        Body::Playtest(report) => Box::new(&**report),
        Body::Throw(throw) => Box::new(throw),
        Body::Design(value, found) => Box::new(design::Found(value, found)),
    }
}

pub(super) fn document(answer: &Answer, digits: Option<u32>) -> Document<'_> {
    Document { answer, blocks: of(answer).blocks(answer, digits) }
}
