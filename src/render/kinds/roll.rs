//! A roll's outcomes and their chances.

use super::Kind;
use crate::answer::{Answer, Datum, Distribution};
use crate::number::Method;
use crate::render::document::{Block, Chances, Layout};
use crate::render::json_tree::Object;
use crate::render::phrases::{Worst, brief, full};
use crate::render::rows::Rows;
use crate::render::words::shortened;

/// An endless roll is cut where the chances are far below this.
const NEGLIGIBLE: f64 = 1e-9;

impl<'a> Kind<'a> for &'a Distribution {
    fn blocks(&self, answer: &Answer, digits: Option<u32>) -> Vec<Block<'a>> {
        let parts = parts(self);
        let among_others = parts.len() > 1;
        let blocks = |(field, roll): (Option<String>, &'a Distribution)| {
            let layout = if field.is_some() { Layout::Field { among_others } } else { Layout::Whole };
            let name = field.or_else(|| answer.look.picked.clone()).unwrap_or_else(|| answer.place.text().to_owned());
            let rolls = vec![(name, roll)];
            [Block::Chances(Chances { rolls, layout })].into_iter().chain(summary(roll, digits).map(Block::Summary))
        };
        answer.look.picked.iter().cloned().map(Block::Heading).chain(parts.into_iter().flat_map(blocks)).collect()
    }

    fn json(&self, answer: &'a Answer) -> Object<'a> {
        let object = Object::reached("distribution", answer).maybe("picked", answer.look.picked.as_deref());
        object.distribution(self, answer.method == Method::Exact).closed(answer)
    }

    fn rows(&self, rows: &mut Rows) {
        let fields: Vec<_> = self.fields.iter().map(|(name, _)| name.as_str()).collect();
        let outcome = if fields.is_empty() { vec!["outcome"] } else { fields.clone() };
        let at_least = self.summary.as_ref().map(|_| self.scale.at_least());
        rows.headings(outcome.into_iter().chain(["chance"]).chain(at_least.as_ref().map(|_| "at least")));
        for (index, (outcome, chance)) in self.iter().enumerate() {
            let mut row = match outcome {
                Datum::Record(items) if !fields.is_empty() => {
                    let field = |name: &&str| items.iter().find(|(other, _)| other == name);
                    fields.iter().map(|name| field(name).map(|(_, item)| rows.cell(item)).unwrap_or_default()).collect()
                }
                _ => vec![rows.cell(outcome)],
            };
            let mut worst = Worst::default();
            for figure in [&chance].into_iter().chain(at_least.as_ref().map(|all| &all[index])) {
                worst.see(figure);
                row.push(rows.number(figure));
            }
            rows.row(row, &worst);
        }
    }

    fn brief(&self, answer: &Answer, digits: Option<u32>) -> Option<String> {
        let line =
            in_one_line(self, answer.method, digits).or_else(|| answer.value().map(|value| value.cell(digits)))?;
        Some(answer.look.picked.iter().map(|name| format!("{name}: ")).chain([line]).collect())
    }

    fn stands_apart(&self) -> bool {
        true
    }
}

/// `mean 7, spread 2.42, mode 7`, for a roll of numbers.
pub(super) fn summary(roll: &Distribution, digits: Option<u32>) -> Option<String> {
    const MOST_MODES: usize = 4;
    let summary = roll.summary.as_ref()?;
    let exact = summary.mean.exact().is_some();
    let spread = if exact { summary.spread.figure(digits) } else { brief(&summary.spread, digits) };
    let name = |&index: &usize| shortened(&roll.outcomes[index].cell(digits), 24);
    // A sample cannot show that outcomes tie, only that it cannot tell them apart.
    let sampled = matches!(summary.mean.method(), Method::Sample { .. });
    let several = if sampled { "mode among" } else { "modes" };
    let modes = match summary.modes.as_slice() {
        [only] => format!("mode {}", name(only)),
        all if all.len() == roll.outcomes.len() && sampled => "no clear mode".to_owned(),
        all if all.len() == roll.outcomes.len() => "no single mode".to_owned(),
        [first, .., last] if summary.modes.len() > 2 && last - first + 1 == summary.modes.len() => {
            format!("{several} {} to {}", name(first), name(last))
        }
        many => {
            let mut names: Vec<_> = many.iter().take(MOST_MODES).map(name).collect();
            let more = (many.len() > MOST_MODES).then(|| format!("{} more", many.len() - MOST_MODES));
            let last = more.or_else(|| names.pop()).unwrap_or_default();
            format!("{several} {} and {last}", names.join(", "))
        }
    };
    Some(format!("mean {}, spread {spread}, {modes}", full(&summary.mean, digits)))
}

/// Each field of a roll of records under its name, or else the roll itself.
pub(super) fn parts(roll: &Distribution) -> Vec<(Option<String>, &Distribution)> {
    if roll.fields.is_empty() {
        return vec![(None, roll)];
    }
    let mut all = Vec::new();
    for (name, field) in &roll.fields {
        let path = |inner: Option<String>| Some(inner.map_or(name.clone(), |inner| format!("{name}.{inner}")));
        all.extend(parts(field).into_iter().map(|(inner, part)| (path(inner), part)));
    }
    all
}

fn in_one_line(roll: &Distribution, method: Method, digits: Option<u32>) -> Option<String> {
    if let Some([win, draw, loss]) = roll.odds().map(|odds| odds.map(|chance| chance.cell(digits))) {
        return Some(format!("win {win}, draw {draw}, loss {loss}"));
    }
    if let Some(chance) = roll.chance_of_true() {
        return Some(format!("true {}", chance.cell(digits)));
    }
    if !roll.fields.is_empty() {
        let field = |(name, field): &(String, Distribution)| {
            let text = in_one_line(field, method, digits);
            format!("{name}: {}", text.unwrap_or_else(|| Datum::Distribution(field.clone()).cell(digits)))
        };
        return Some(roll.fields.iter().map(field).collect::<Vec<_>>().join("; "));
    }
    let mean = roll.summary.as_ref()?.mean.cell(digits);
    Some(range(roll, method).map_or_else(|| format!("mean {mean}"), |range| format!("{range}, mean {mean}")))
}

/// Neither the end of a sample nor the place of a cut may pass for the end of the roll.
fn range(roll: &Distribution, method: Method) -> Option<String> {
    let (low, high) = (roll.outcomes.first()?, roll.outcomes.last()?);
    let is_real_end = |index: usize| roll.unlisted == 0.0 || roll.chance(index..index + 1).to_f64() > NEGLIGIBLE;
    match (is_real_end(0), is_real_end(roll.outcomes.len() - 1)) {
        _ if matches!(method, Method::Sample { .. }) => Some(format!("{low} to {high} seen")),
        (true, true) if roll.unlisted == 0.0 => Some(format!("{low} to {high}")),
        (true, false) => Some(format!("{low} and up")),
        (false, true) => Some(format!("up to {high}")),
        _ => None,
    }
}
