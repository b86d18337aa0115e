//! Finds the figure that suits a value, in a cell or before a comment, and gives a verdict on it.

use std::mem::discriminant;
use std::ops::Range;

use super::compare::{Agreement, compare_certainty, compare_figure, compare_small, first_figure};
use super::figure::{self, Figure, Form};
use super::verdict::{FigureSite, Unreadable, Verdict};
use super::wording::{judge_dice, judge_words};
use crate::answer::{Datum, Status};
use crate::draft::found::Prose;
use crate::eval::cell::is_die;
use crate::number::Number;

/// The numbers that a value shows in a table, if it shows nothing else.
pub(super) fn numbers(value: &Datum) -> Option<Vec<Number>> {
    match value {
        Datum::Number(number) => Some(vec![number.clone()]),
        Datum::List(items) if !items.is_empty() => items
            .iter()
            .map(|item| if let Datum::Number(number) = item { Some(number.clone()) } else { None })
            .collect(),
        Datum::Distribution(roll) => {
            let mean = || roll.summary.as_ref().map(|summary| summary.mean.clone());
            roll.odds().map(Vec::from).or_else(|| roll.chance_of_true().or_else(mean).map(|number| vec![number]))
        }
        _ => None,
    }
}

fn is_chances(value: &Datum) -> bool {
    matches!(value, Datum::Distribution(roll) if roll.odds().is_some() || roll.chance_of_true().is_some())
}

/// What a new cell says.
pub(super) fn first_text(value: &Datum, digits: Option<u32>) -> String {
    let Some(numbers) = numbers(value) else { return value.cell(None) };
    let figures: Vec<_> = numbers.iter().map(|number| first_figure(number, digits)).collect();
    match value {
        Datum::List(_) => format!("[{}]", figures.join(", ")),
        Datum::Distribution(_) if !is_chances(value) => format!("mean {}", figures.concat()),
        _ => figures.join(" / "),
    }
}

pub(crate) fn judge(prose: &Prose, value: &Datum, site: FigureSite) -> Result<Verdict, Unreadable> {
    match (judge_figure(prose, value, site), value) {
        (Err(why), Datum::Distribution(roll)) => {
            roll.notation.as_ref().and_then(|notation| judge_dice(prose, notation)).ok_or(why)
        }
        // An estimate that is printed with its own error, as `render` prints it, promises no more than is known.
        (Ok(verdict), Datum::Number(number)) if verdict.status != Status::Pass && number.error().is_some() => {
            let as_rendered = prose.text()[..verdict.figure.end].ends_with(&number.cell(None));
            Ok(if as_rendered { Verdict::on(verdict.figure, None) } else { verdict })
        }
        (verdict, _) => verdict,
    }
}

fn judge_figure(prose: &Prose, value: &Datum, site: FigureSite) -> Result<Verdict, Unreadable> {
    let is_roll = matches!(value, Datum::Distribution(_));
    // A die's notation can be claimed, but a number before it is a query that the author forgot.
    let number_for_die = is_die(value) && figure::single(prose.text(), false, false).is_some();
    if (is_roll && !is_chances(value) || number_for_die) && matches!(site, FigureSite::Sentence { .. }) {
        return Err(Unreadable::WholeRoll);
    }
    let Some(mut truths) = numbers(value) else { return judge_words(prose, value, site) };
    if let Some(list) = list_of_another_length(prose.text(), truths.len()).filter(|_| !is_roll) {
        return Ok(Verdict::on(list, Some(first_text(value, None))));
    }
    if let ([truth], Some((term, power, end))) = (&truths[..], figure::with_exponent(prose.text())) {
        return Ok(verdict(term.numeral.range.start..end, [compare_small(&term, power, end, truth)].into_iter()));
    }
    if let Some(verdict) = judge_certainty(prose.text(), value, &truths, site) {
        return Ok(verdict);
    }
    let text = &if truths.len() > 1 { figure::with_dashes_as_zeros(prose.text()) } else { prose.text().to_owned() };
    let mut figures = read(text, &truths, site);
    // Where ties are settled, authors leave the draw out.
    if figures.is_none() && is_roll && truths.get(1).is_some_and(|draw| draw.to_i64() == Some(0)) {
        truths.remove(1);
        figures = read(text, &truths, site);
    }
    let figures = figures.ok_or(match truths.len() {
        1 => Unreadable::NoFigure,
        _ if is_roll => Unreadable::NoOdds,
        count => Unreadable::NoFigures(count),
    })?;
    let mut agreement: Vec<_> = figures.iter().flat_map(|figure| compare_figure(&figure.form, &truths, site)).collect();
    if let Form::Terms(terms) = &figures[0].form {
        let places = terms.iter().map(|term| term.numeral.places).max();
        for ((term, truth), agreement) in terms.iter().zip(&truths).zip(&mut agreement) {
            let range = term.numeral.range.clone();
            if figure::is_dash(&prose.text()[range.clone()]) {
                let figure = first_figure(truth, places).replace('%', if text.contains('%') { "%" } else { "" });
                *agreement = compare_certainty(range, 0, truth, Some(figure));
            }
        }
    }
    let end = figures[figures.len() - 1].range.end;
    let bracket = usize::from(figures.len() > 1 && text[end..].starts_with(')'));
    Ok(verdict(figures[0].range.start..end + bracket, agreement.into_iter()))
}

/// The verdict on a dash, or on a word such as "never", if that is the figure.
fn judge_certainty(text: &str, value: &Datum, truths: &[Number], site: FigureSite) -> Option<Verdict> {
    let ([truth], text) = (truths, text.trim_end()) else { return None };
    let before = text.trim_end_matches(|c: char| !c.is_whitespace());
    let (range, alone) = (before.len()..text.len(), before.trim().is_empty());
    let word = &text[range.clone()];
    let said = figure::certainty(word).filter(|&said| said == 0 || truth.percent)?;
    // In a sentence a dash is punctuation, and a figure in place of a word would break it.
    if !alone && (figure::is_dash(word) || matches!(site, FigureSite::Cell { .. })) {
        return None;
    }
    let agreement = compare_certainty(range.clone(), said, truth, alone.then(|| first_text(value, None)));
    Some(verdict(range, [agreement].into_iter()))
}

/// Above zero if a cell's bare numbers look like percentages, and below if they look like plain chances.
pub(super) fn percent_votes(prose: &Prose, value: &Datum) -> i64 {
    let truths = numbers(value).filter(|truths| truths.iter().any(|truth| truth.percent)).unwrap_or_default();
    let figures =
        if truths.is_empty() { None } else { read(prose.text(), &truths, FigureSite::Cell { in_percent: false }) };
    let Some([Figure { form: Form::Terms(terms), .. }]) = figures.as_deref() else { return 0 };
    let bare = terms.iter().zip(&truths).filter(|(term, truth)| truth.percent && !term.percent);
    let vote = |figure: f64, truth: f64| i64::from(figure > 1.0) - i64::from(figure <= 1.0 && figure < truth * 10.0);
    bare.filter(|(term, _)| !term.numeral.units.is_zero())
        .map(|(term, p)| vote(term.numeral.to_f64(), p.to_f64()))
        .sum()
}

/// A list of modes grows and shrinks as the rules change.
fn list_of_another_length(text: &str, length: usize) -> Option<Range<usize>> {
    let inside = text.trim_end().strip_suffix(']')?;
    let start = inside.rfind('[')?;
    let items = inside[start..].split(", ").count();
    (items != length && items > 1).then_some(start..inside.len() + 1)
}

/// One figure, or two for `56% (9/16)`.
fn read(text: &str, truths: &[Number], site: FigureSite) -> Option<Vec<Figure>> {
    let chance = truths[0].percent || (0.0..1.0).contains(&truths[0].to_f64());
    let one = |text: &str, percent_follows| match truths.len() {
        1 => figure::single(text, chance, percent_follows),
        count => figure::several(text, count, percent_follows),
    };
    let explicit = |figure: &Figure| !matches!(&figure.form, Form::Terms(terms) if !terms[0].percent);
    let with_twin = |text: &str, last: Figure, in_cell: bool| {
        let first = text[..last.range.start].trim_end().strip_suffix('(').and_then(|before| one(before, false));
        let twin = |first: &Figure| {
            (in_cell || explicit(first)) && explicit(&last) && discriminant(&first.form) != discriminant(&last.form)
        };
        first.filter(twin).into_iter().chain([last.clone()]).collect::<Vec<_>>()
    };
    match site {
        FigureSite::Sentence { percent_follows } => Some(with_twin(text, one(text, percent_follows)?, false)),
        // A cell holds no other number, except in a remark in brackets.
        FigureSite::Cell { .. } => [text, text.split('(').next()?].into_iter().find_map(|text| {
            let figures = with_twin(text, one(figure::without_unit(text, truths[0].percent)?, false)?, true);
            figure::is_preamble(&text[..figures[0].range.start]).then_some(figures)
        }),
    }
}

fn verdict(figure: Range<usize>, agreement: impl Iterator<Item = Agreement>) -> Verdict {
    let (mut edits, mut wrong, mut open, mut mendable) = (Vec::new(), None, None, true);
    for agreement in agreement {
        mendable &= matches!(agreement, Agreement::Right | Agreement::Mendable(_));
        match agreement {
            Agreement::Right => {}
            Agreement::Mendable(more) => {
                wrong.get_or_insert(more[0].range.start..more[more.len() - 1].range.end);
                edits.extend(more);
            }
            Agreement::Wrong(range) => wrong = wrong.or(Some(range)),
            Agreement::Open(range) => open = open.or(Some(range)),
        }
    }
    let (status, at) = match (wrong, open) {
        (Some(at), _) => (Status::Fail, at),
        (None, Some(at)) => (Status::Undecided, at),
        (None, None) => (Status::Pass, figure.clone()),
    };
    let obstacle = (!mendable && status == Status::Fail).then_some("no figure of this form is certainly right");
    Verdict { status, figure, at, edits: if mendable { edits } else { Vec::new() }, obstacle }
}
