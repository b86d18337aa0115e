//! What a design tool found.

use super::{Kind, table};
use crate::answer::{Answer, Companion, Datum, Design, Look, Table};
use crate::number::{Number, fraction};
use crate::render::document::Block;
use crate::render::heat_map::HeatMap;
use crate::render::json_tree::{Node, Object};
use crate::render::rows::Rows;

/// The ordinary value, and how it is shown.
pub(super) struct Found<'a>(pub &'a Datum, pub &'a Design);

impl<'a> Kind<'a> for Found<'a> {
    fn blocks(&self, answer: &Answer, digits: Option<u32>) -> Vec<Block<'a>> {
        let Design { headline, table, formats, companion, notes, .. } = self.1;
        // A rulebook gets the table that players read, and none of the working.
        if let (true, Companion::Results(results)) = (answer.look.for_readers, companion) {
            return vec![Block::Table(table::grid(results, &Look { join: true, ..Look::default() }, true, digits))];
        }
        let look = Look { formats: if digits.is_none() { formats.clone() } else { Vec::new() }, ..Look::default() };
        let grid = table::grid(table, &look, true, digits);
        let mut blocks: Vec<_> = headline.iter().cloned().map(Block::Heading).collect();
        match companion {
            Companion::Tornado(tornado) => blocks.push(Block::Tornado(tornado, grid)),
            _ if table.rows.is_empty() => {}
            _ => blocks.push(Block::Table(grid)),
        }
        blocks.extend(notes.iter().cloned().map(Block::Summary));
        if let Companion::Pairings(pairings) = companion {
            let headings = ["Unit", "against", "Chance to win at equal points"].map(str::to_owned).to_vec();
            // On a narrower scale, a fair roster would look as lopsided as any.
            let lines = vec![Number::from(fraction::decimal(25.into(), 2))];
            let (look, pairings) = (Look { headings, lines, ..Look::default() }, &without_blank_units(pairings));
            blocks.push(Block::Heading("At equal points, with a draw as half a win".to_owned()));
            blocks.push(Block::HeatMap(
                HeatMap::new(pairings, &look, digits).into(),
                table::grid(pairings, &look, false, digits),
            ));
        }
        blocks
    }

    fn json(&self, answer: &'a Answer) -> Object<'a> {
        let Self(value, Design { tool, headline, table, companion, notes, .. }) = *self;
        let object = Object::reached("design", answer).with("tool", *tool).maybe("headline", headline.as_deref());
        let mut object =
            table::fields(object.valued(value, false), table, &Look::default()).with("notes", notes.clone());
        if let Companion::Pairings(pairings) = companion {
            object =
                object.node("pairings", Node::Object(table::fields(Object::default(), pairings, &Look::default())));
        }
        object.closed(answer)
    }

    fn rows(&self, rows: &mut Rows) {
        let Companion::Pairings(pairings) = &self.1.companion else { return Kind::rows(&&self.1.table, rows) };
        let mut all: Table = self.1.table.clone();
        all.columns.extend(pairings.columns.iter().map(|unit| Datum::Text(format!("Against {unit}"))));
        all.cells.iter_mut().zip(&pairings.cells).for_each(|(row, chances)| row.extend_from_slice(chances));
        Kind::rows(&&all, rows);
    }

    fn brief(&self, _: &Answer, _: Option<u32>) -> Option<String> {
        self.1.offers.first().and(self.1.headline.clone())
    }

    fn stands_apart(&self) -> bool {
        true
    }
}

fn without_blank_units(pairings: &Table) -> Table {
    let is_figure = |row: usize, column: usize| matches!(pairings.cells[row][column], Datum::Number(_));
    let all = || 0..pairings.rows.len();
    let kept: Vec<_> =
        all().filter(|&unit| all().any(|other| is_figure(unit, other) || is_figure(other, unit))).collect();
    let of_kept = |line: &[Datum]| kept.iter().map(|&unit| line[unit].clone()).collect::<Vec<_>>();
    let cells = kept.iter().map(|&unit| of_kept(&pairings.cells[unit])).collect();
    Table { rows: of_kept(&pairings.rows), columns: of_kept(&pairings.columns), cells, ..pairings.clone() }
}
