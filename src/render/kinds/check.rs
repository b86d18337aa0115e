//! How a check went.

use super::Kind;
use crate::answer::{Answer, Check, Datum, Status};
use crate::number::Method;
use crate::render::Paint;
use crate::render::document::{Block, Report};
use crate::render::json_tree::{Node, Object};
use crate::render::phrases::{self, Worst};
use crate::render::words::{one_line, shortened};

/// A claim or a value may be of any length.
const LONGEST: usize = 1000;

impl<'a> Kind<'a> for &'a Check {
    /// With its place, both sides' values and the loop variables.
    fn blocks(&self, answer: &Answer, digits: Option<u32>) -> Vec<Block<'a>> {
        let (verdict, paint) = match self.status {
            Status::Pass => ("check passed", Paint::Good),
            Status::Fail => ("check failed", Paint::Bad),
            Status::Undecided => ("check undecided", Paint::Doubtful),
        };
        let (place, mut lines) = (&answer.place, Vec::new());
        let mut add = |line: &str, depth, paint| lines.push((depth, (shortened(line, LONGEST), paint)));

        add(place.text(), 1, Paint::Bold);
        let digits = digits.or_else(|| telling_digits(&self.sides));
        for (written, datum) in &self.sides {
            // A side that is a plain figure already stands in the claim.
            let needs_decimals = digits.is_some() && written.contains('/');
            let plain = *written == datum.cell(None) || *written == datum.literal() && !needs_decimals;
            if !plain || self.sides.len() == 1 {
                add(&format!("{} is {}", shortened(written, LONGEST / 4), side(datum, digits)), 2, Paint::Plain);
            }
        }
        if !answer.variables.is_empty() {
            let variables = answer.variables.iter().map(|(name, datum)| format!("{name} = {}", datum.literal()));
            add(&format!("when {}", variables.collect::<Vec<_>>().join(", ")), 1, Paint::Plain);
        }
        let method = phrases::method(answer, &Worst::of(self.sides.iter().map(|(_, datum)| datum)));
        method.iter().for_each(|note| add(note, 1, Paint::Dim));
        self.note.iter().flat_map(|note| note.lines()).for_each(|line| add(line, 1, Paint::Plain));
        vec![Block::Report(Report {
            place: one_line(&place.roughly()),
            verdict: (verdict.to_owned(), paint),
            label: self.label.as_deref().map(one_line),
            lines,
            quiet: self.status == Status::Pass,
        })]
    }

    fn json(&self, answer: &'a Answer) -> Object<'a> {
        let sides =
            self.sides.iter().map(|(source, datum)| Object::default().with("source", &**source).valued(datum, true));
        let object = Object::start("check", answer).with("status", self.status.name()).at(&answer.place);
        let object = object.with("method", answer.method.name()).maybe("label", self.label.as_deref());
        let object = object.any("sides", sides).maybe("note", self.note.as_deref());
        if answer.variables.is_empty() { object } else { object.node("variables", Node::record(&answer.variables)) }
            .closed(answer)
    }

    fn brief(&self, _: &Answer, _: Option<u32>) -> Option<String> {
        let word = match self.status {
            Status::Pass => "passes",
            Status::Fail => "fails",
            Status::Undecided => "undecided",
        };
        Some(word.to_owned())
    }
}

fn side(datum: &Datum, digits: Option<u32>) -> String {
    match datum {
        Datum::Number(number) if number.method() == Method::Exact && number.fraction() == Some(number.cell(None)) => {
            number.cell(None)
        }
        Datum::Number(number) => phrases::full(number, digits),
        Datum::Text(_) => datum.literal(),
        Datum::Distribution(_) => format!("a roll ({})", datum.cell(digits)),
        _ => datum.cell(digits),
    }
}

/// More places than usual, where the author wrote many, or the usual ones would make unequal sides look alike.
fn telling_digits(sides: &[(String, Datum)]) -> Option<u32> {
    let decimals = |written: &str| {
        written.split('.').skip(1).map(|after| after.bytes().take_while(u8::is_ascii_digit).count() as u32).max()
    };
    let written = sides.iter().filter_map(|(written, _)| decimals(written)).max();
    let least = written.filter(|&places| places >= 2).map(|places| places.min(30) + 1);
    let [(_, left), (_, right)] = sides else { return least };
    let tries = [least].into_iter().chain([4, 6, 9, 12, 20, 30].map(Some).into_iter().filter(|&more| more > least));
    tries.into_iter().find(|&digits| left.cell(digits) != right.cell(digits)).unwrap_or(least)
}
