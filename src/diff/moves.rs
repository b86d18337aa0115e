//! Finds the figures that differ between two answers to one question.

use super::questions::Outcome;
use crate::answer::{Answer, Body, Companion, Datum, Difference, Distribution, Move, Overlay, Table};
use crate::number::Number;
use crate::prob::{Lookup, OrderedMap};
use crate::render::{self, Format, Style};
use crate::sorting::Sorting;

/// None if nothing moved.
pub(super) fn between(old: &Outcome, new: &Outcome, threshold: f64) -> Option<Difference> {
    let status = |outcome: &Outcome| match outcome {
        Outcome::Answer(answer) => answer.status(),
        Outcome::Claim(status) => Some(*status),
    };
    if let Some((before, after)) = status(old).zip(status(new)) {
        return (before != after).then_some(Difference::Verdict(before, after));
    }
    let (Outcome::Answer(old), Outcome::Answer(new)) = (old, new) else { return None };
    let mut search = Search { threshold, part: Vec::new(), in_table: false, moves: Vec::new(), overlays: Vec::new() };
    search.answers(old, new);
    search.moves.order_by(|a, b| b.size().total_cmp(&a.size()));
    (!search.moves.is_empty()).then_some(Difference::Figures(search.moves, search.overlays))
}

struct Search {
    threshold: f64,
    part: Vec<String>,
    /// A table's rolls are too many to draw.
    in_table: bool,
    moves: Vec<Move>,
    overlays: Vec<Overlay>,
}

impl Search {
    fn answers(&mut self, old: &Answer, new: &Answer) {
        match (&old.body, &new.body) {
            (Body::Value(old), Body::Value(new)) => self.data(Some(old), Some(new)),
            (Body::Table(old) | Body::Curves(old), Body::Table(new) | Body::Curves(new)) => self.tables(old, new),
            (Body::Playtest(old), Body::Playtest(new)) => self.fields(&old.figures(), &new.figures()),
            (Body::Design(before, old), Body::Design(after, new)) => match (&old.companion, &new.companion) {
                (Companion::Results(old), Companion::Results(new)) => {
                    self.data(Some(before), Some(after));
                    self.tables(old, new);
                }
                _ => self.tables(&old.table, &new.table),
            },
            (Body::Bars(old), Body::Bars(new)) => {
                let named = |rolls: &[(String, Distribution)]| {
                    rolls
                        .iter()
                        .map(|(name, roll)| (name.clone(), Datum::Distribution(roll.clone())))
                        .collect::<Vec<_>>()
                };
                let (old, new) = (named(old), named(new));
                // A list of rolls names each by its dice, which are just what a change of rule alters.
                if old.len() == new.len() {
                    old.iter().zip(&new).for_each(|(old, new)| self.inside(&new.0, Some(&old.1), Some(&new.1)));
                } else {
                    self.fields(&old, &new);
                }
            }
            bodies => {
                if let (Body::Strategy(old), Body::Strategy(new)) = bodies {
                    self.fields(&old.shares(), &new.shares());
                }
                let style = Style { width: usize::MAX / 2, ..Style::default() };
                let [old, new] =
                    [old, new].map(|answer| render::answer(answer, Format::Text, &style).unwrap_or_default());
                let line =
                    |text: &str, index| text.lines().nth(index).map(|line| Datum::Notation(line.trim().to_owned()));
                if old != new {
                    let first = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
                    self.note(line(&old, first), line(&new, first), None);
                }
            }
        }
    }

    /// Cells are matched by their labels.
    fn tables(&mut self, old: &Table, new: &Table) {
        self.in_table = true;
        let columns = match (&old.column_name, &old.columns[..], &new.columns[..]) {
            // The one column is named for the expression, however that is spaced.
            (None, [_], [_]) => vec![(String::new(), Some(0), Some(0))],
            _ => lined_up(&old.columns, &new.columns),
        };
        for (row, old_row, new_row) in lined_up(&old.rows, &new.rows) {
            for (column, old_column, new_column) in &columns {
                let label = match &new.column_name {
                    Some(name) => format!("{} = {row}, {name} = {column}", new.row_name),
                    None if column.is_empty() => format!("{} = {row}", new.row_name),
                    None => format!("{} = {row}, {column}", new.row_name),
                };
                let before = old_row.zip(*old_column).map(|(row, column)| &old.cells[row][column]);
                self.inside(&label, before, new_row.zip(*new_column).map(|(row, column)| &new.cells[row][column]));
            }
        }
    }

    fn fields(&mut self, old: &[(String, Datum)], new: &[(String, Datum)]) {
        for (name, before, after) in aligned(old.iter().map(|one| one.0.clone()), new.iter().map(|one| one.0.clone())) {
            self.inside(&name, before.map(|index| &old[index].1), after.map(|index| &new[index].1));
        }
    }

    fn inside(&mut self, part: &str, old: Option<&Datum>, new: Option<&Datum>) {
        self.part.push(part.to_owned());
        self.data(old, new);
        self.part.pop();
    }

    fn data(&mut self, old: Option<&Datum>, new: Option<&Datum>) {
        match (old, new) {
            (Some(Datum::Number(old)), Some(Datum::Number(new))) => self.numbers(old, new),
            (Some(Datum::Distribution(old)), Some(Datum::Distribution(new))) => self.rolls(old, new),
            (Some(Datum::Record(old)), Some(Datum::Record(new))) => self.fields(old, new),
            (Some(Datum::List(old)), Some(Datum::List(new))) => {
                for index in 0..old.len().max(new.len()) {
                    self.inside(&format!("item {}", index + 1), old.get(index), new.get(index));
                }
            }
            _ if old.map(Datum::expression) == new.map(Datum::expression) => {}
            _ => self.note(old.cloned(), new.cloned(), None),
        }
    }

    fn numbers(&mut self, old: &Number, new: &Number) {
        let (lowest, highest) = old.orderings(new);
        if lowest != highest || lowest.is_eq() {
            return;
        }
        let by = new.minus(old).ok().map(|by| by.with_percent(old.percent && new.percent));
        if by.as_ref().is_none_or(|by| by.to_f64().abs() >= self.threshold) {
            self.note(Some(Datum::Number(old.clone())), Some(Datum::Number(new.clone())), by);
        }
    }

    /// The figures that sum a roll up; or, if none of those moved, the one chance that moved most.
    fn rolls(&mut self, old: &Distribution, new: &Distribution) {
        let found = self.moves.len();
        let figure = |search: &mut Self, name: &str, old: &Number, new: &Number| {
            search.inside(name, Some(&Datum::Number(old.clone())), Some(&Datum::Number(new.clone())));
        };
        if !old.fields.is_empty() && !new.fields.is_empty() {
            let fields = |roll: &Distribution| {
                roll.fields
                    .iter()
                    .map(|(name, field)| (name.clone(), Datum::Distribution(field.clone())))
                    .collect::<Vec<_>>()
            };
            self.fields(&fields(old), &fields(new));
        } else if let Some((old, new)) = old.odds().zip(new.odds()) {
            ["win", "draw", "loss"].into_iter().enumerate().for_each(|(i, name)| figure(self, name, &old[i], &new[i]));
        } else if let Some((old, new)) = old.chance_of_true().zip(new.chance_of_true()) {
            figure(self, "true", &old, &new);
        } else if let Some((old, new)) = old.summary.as_ref().zip(new.summary.as_ref()) {
            figure(self, "mean", &old.mean, &new.mean);
        }
        if self.moves.len() == found {
            let names = |roll: &Distribution| roll.outcomes.iter().map(Datum::expression).collect::<Vec<_>>();
            for (_, before, after) in aligned(names(old).into_iter(), names(new).into_iter()) {
                let Some(outcome) = after.map(|i| &new.outcomes[i]).or(before.map(|i| &old.outcomes[i])) else {
                    continue;
                };
                let chance = |roll: &Distribution, index: Option<usize>| roll.chance(index.map_or(0..0, |i| i..i + 1));
                figure(self, &format!("chance of {outcome}"), &chance(old, before), &chance(new, after));
            }
            let largest = self.moves.drain(found..).reduce(|a, b| if b.size() > a.size() { b } else { a });
            self.moves.extend(largest);
        }
        if self.moves.len() > found && !self.in_table && old.fields.is_empty() && new.fields.is_empty() {
            self.overlays.push(Overlay { part: self.part.clone(), before: old.clone(), after: new.clone() });
        }
    }

    fn note(&mut self, before: Option<Datum>, after: Option<Datum>, by: Option<Number>) {
        self.moves.push(Move { part: self.part.clone(), before, after, by });
    }
}

/// A table's rows or columns, by their labels; or by their places, where that pairs as many equal labels. So a row
/// that was stepped from `d8` to `d10` is still itself.
fn lined_up(old: &[Datum], new: &[Datum]) -> Vec<(String, Option<usize>, Option<usize>)> {
    let [old, new] = [old, new].map(|labels| labels.iter().map(Datum::to_string).collect::<Vec<_>>());
    let by_label = aligned(old.iter().cloned(), new.iter().cloned());
    let paired = by_label.iter().filter(|(_, before, after)| before.is_some() && after.is_some()).count();
    if old.len() != new.len() || old.iter().zip(&new).filter(|(old, new)| old == new).count() < paired {
        return by_label;
    }
    let label = |(old, new): (&String, String)| if *old == new { new } else { format!("{new} (was {old})") };
    old.iter().zip(new).map(label).enumerate().map(|(index, label)| (label, Some(index), Some(index))).collect()
}

/// Each label of either side, with its index on each. A label that repeats is matched in order.
fn aligned(
    old: impl Iterator<Item = String>,
    new: impl Iterator<Item = String>,
) -> Vec<(String, Option<usize>, Option<usize>)> {
    let mut all: OrderedMap<(String, usize), [Option<usize>; 2]> = OrderedMap::default();
    for (side, labels) in [new.collect::<Vec<_>>(), old.collect()].into_iter().enumerate() {
        let mut seen = Lookup::default();
        for (index, label) in labels.into_iter().enumerate() {
            let repeat = *seen.entry(label.clone()).and_modify(|count| *count += 1).or_insert(0);
            all.entry((label, repeat)).or_default()[side] = Some(index);
        }
    }
    all.into_iter().map(|((label, _), [new, old])| (label, old, new)).collect()
}
