//! Finds the numbers, truths, targets and dice that definitions write out, and the next value either way.

use std::sync::Arc;

use super::supposing::Spot;
use super::words::name_of;
use crate::diagnostic::{Result, Span};
use crate::model::{Context, Die, Kind, Name, Pool, Record, Roll, Value};
use crate::number::{Number, fraction};
use crate::prob::OrderedSet;
use crate::sorting::Sorting;
use crate::syntax::ast::{self, Dice, Expr, ExprKind, UnaryOp};
use crate::syntax::parse_formatted;

/// The dice that can be bought.
pub(crate) const SIDES: [i64; 9] = [2, 3, 4, 6, 8, 10, 12, 20, 100];
const MOST_PLACES: u32 = 8;

/// A top-level name that is no function.
pub(crate) struct Definition {
    pub name: Name,
    pub value: Value,
    /// What follows its `=`.
    pub text: String,
    /// Whether that names no other definition but functions, so that all of its value is its own.
    pub stands_alone: bool,
}

/// A value that can be turned down and up.
pub(super) struct Steps {
    pub spot: Spot,
    pub now: Value,
    pub down: Option<Value>,
    pub up: Option<Value>,
}

/// How a value is written, as far as that decides its steps.
#[derive(Clone, Copy, Default)]
struct Spelling {
    /// Of a decimal. None for as few as it needs.
    places: Option<u32>,
    /// Whether a die has a number before it, as `1d6` has.
    is_counted: bool,
}

/// Where a value comes from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Written(&'a Expr),
    /// A function made it from what its definition writes out.
    Made,
    /// It is worked out from other definitions, which have steps of their own.
    Derived,
}

struct Finder<'a> {
    found: Vec<Steps>,
    /// The rows of sheets so far. Other definitions that hold one only pass it on.
    rows: OrderedSet<(usize, usize)>,
    /// For what the current definition does not write out.
    otherwise: Source<'static>,
    span: Span,
    cx: &'a mut Context,
}

/// In the order of the definitions, and then of their fields.
pub(super) fn steps(definitions: &[Definition], span: Span, cx: &mut Context) -> Result<Vec<Steps>> {
    let mut finder = Finder { found: Vec::new(), rows: OrderedSet::default(), otherwise: Source::Derived, span, cx };
    for Definition { name, value, text, stands_alone } in definitions {
        finder.cx.budget.spend(500 * text.len() as u64)?;
        let written = parse_formatted(text, Span::new(Default::default(), 0..text.len())).ok();
        finder.otherwise = if *stands_alone { Source::Made } else { Source::Derived };
        let source = written.as_ref().map_or(finder.otherwise, |(expr, _)| Source::Written(expr));
        finder.visit(Spot { name: *name, keys: Vec::new(), written: name.to_string() }, value, source)?;
    }
    Ok(finder.found)
}

impl Finder<'_> {
    fn visit(&mut self, spot: Spot, value: &Value, source: Source) -> Result<()> {
        self.cx.budget.spend(500)?;
        match (value, source) {
            (_, Source::Written(Expr { kind: ExprKind::Parenthesised(inner), .. })) => {
                self.visit(spot, value, Source::Written(inner))
            }
            (Value::List(list), _) => self.items(&spot, &list.items, source),
            (Value::Record(record), _) => self.fields(&spot, record, source),
            (_, Source::Written(expr)) => spelling(expr).map_or(Ok(()), |spelling| self.add(spot, value, spelling)),
            (_, Source::Made) if !spot.keys.is_empty() => self.add(spot, value, Spelling::default()),
            _ => Ok(()),
        }
    }

    /// What a call or a block is given does not say what is in its result.
    fn inside(&self, source: Source) -> Source<'static> {
        if matches!(source, Source::Derived) { Source::Derived } else { self.otherwise }
    }

    fn items(&mut self, spot: &Spot, items: &[Value], source: Source) -> Result<()> {
        let mut names: Vec<_> = items.iter().filter_map(name_of).collect();
        names.order();
        let is_unique = |name: &&str| names.get(names.partition_point(|other| other < name) + 1) != Some(name);
        for (place, item) in items.iter().enumerate().filter(|(_, item)| item.parts().next().is_some()) {
            let key = Value::count(place + 1);
            let shown = name_of(item).filter(is_unique).map_or_else(|| key.clone(), |name| Value::text(name, 0));
            let source = match source {
                Source::Written(Expr { kind: ExprKind::List(written), .. }) if written.len() == items.len() => {
                    Source::Written(&written[place])
                }
                other => self.inside(other),
            };
            self.visit(spot.within(key, &format!("[{shown}]")), item, source)?;
        }
        Ok(())
    }

    fn fields(&mut self, spot: &Spot, record: &Record, source: Source) -> Result<()> {
        let origin = record.origin.as_ref();
        let new_row = origin.filter(|origin| self.rows.insert((Arc::as_ptr(&origin.sheet).addr(), origin.place)));
        for (name, field) in &record.fields {
            let (name, key) = (name.as_str(), Value::text(name.as_str(), 0));
            let is_word =
                name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            let spot = spot.within(key.clone(), &if is_word { format!(".{name}") } else { format!("[{key}]") });
            match (written_field(source, name), new_row) {
                (Some(written), _) => self.visit(spot, field, Source::Written(written))?,
                (None, Some(row)) => {
                    let cell = row.sheet.column(name).ok().and_then(|column| row.row().cells()[column].as_ref());
                    self.add(spot, field, cell.map(|cell| typed(cell.text(), field)).unwrap_or_default())?;
                }
                (None, None) if origin.is_some() => {}
                (None, None) => self.visit(spot, field, self.inside(source))?,
            }
        }
        Ok(())
    }

    fn add(&mut self, spot: Spot, value: &Value, spelling: Spelling) -> Result<()> {
        self.cx.budget.spend(2000)?;
        let [down, up] = [-1, 1].map(|by| step(value, spelling, by, self.span));
        if down.is_some() || up.is_some() {
            self.found.push(Steps { spot, now: value.clone(), down, up });
        }
        Ok(())
    }
}

impl Spot {
    fn within(&self, key: Value, written: &str) -> Self {
        Self { name: self.name, keys: [&self.keys[..], &[key]].concat(), written: format!("{}{written}", self.written) }
    }
}

/// A field of a written record, or the argument of that name in a call such as `with`.
fn written_field<'a>(source: Source<'a>, name: &str) -> Option<&'a Expr> {
    match source {
        Source::Written(Expr { kind: ExprKind::Record(fields), .. }) => {
            fields.iter().find(|(field, _)| field.name == name).map(|(_, written)| written)
        }
        Source::Written(Expr { kind: ExprKind::Call { args, .. }, .. }) => {
            let is_named = |arg: &&ast::Arg| arg.name.as_ref().is_some_and(|own| own.name.eq_ignore_ascii_case(name));
            args.iter().find(is_named).map(|arg| &arg.value)
        }
        _ => None,
    }
}

/// None unless it is a plain number, truth, target or die.
fn spelling(expr: &Expr) -> Option<Spelling> {
    let is_number = |expr: &Expr| matches!(expr.kind, ExprKind::Number(_));
    match &expr.kind {
        ExprKind::Number(decimal) => Some(Spelling { places: Some(decimal.places), is_counted: false }),
        ExprKind::Unary(UnaryOp::Negate | UnaryOp::Plus, number) if is_number(number) => spelling(number),
        ExprKind::Truth(_) => Some(Spelling::default()),
        ExprKind::Target { threshold: inner, .. } | ExprKind::On { target: inner, .. } => spelling(inner),
        ExprKind::Reroll { target, .. } => spelling(target),
        ExprKind::Dice(dice) => {
            let Dice { count, die: ast::Die::Sides(sides), suffixes } = &**dice else { return None };
            let is_plain = suffixes.is_empty() && count.iter().chain([sides]).all(is_number);
            is_plain.then_some(Spelling { places: None, is_counted: count.is_some() })
        }
        _ => None,
    }
}

/// The same for a cell, in which a comma may be a decimal mark or may part thousands.
fn typed(text: &str, value: &Value) -> Spelling {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let size = value.to_number().map_or(0.0, |number| number.to_f64().abs() * if number.percent { 100.0 } else { 1.0 });
    let is_decimal = |(whole, _): &(&str, &str)| size < digits(whole).parse::<f64>().unwrap_or(0.0) + 1.0;
    Spelling {
        places: text.rsplit_once(['.', ',']).filter(is_decimal).map(|(_, decimals)| digits(decimals).len() as u32),
        is_counted: text.starts_with(|c: char| c.is_ascii_digit()),
    }
}

/// The fewest decimal places that write a number out, as a percentage if it is one.
pub(super) fn places(number: &Number) -> Option<u32> {
    let (exact, extra) = (number.exact()?, if number.percent { 2 } else { 0 });
    (0..=MOST_PLACES).find(|places| (fraction::ten_to(places + extra) % exact.denom()).is_zero())
}

/// A number moves by its last place, a target by one, a lone die to the next size, and several dice by one die.
fn step(value: &Value, spelling: Spelling, by: i64, span: Span) -> Option<Value> {
    let more = |count: i64| count.checked_add(by).filter(|&next| next >= 1).map(Value::Int);
    match (value, value.kind()) {
        (Value::Truth(_), _) => Some(Value::Truth(by > 0)),
        (Value::Int(_) | Value::Number(_), _) => {
            let number = value.to_number()?;
            let places = spelling.places.max(places(&number))? + if number.percent { 2 } else { 0 };
            let next = number.plus(&fraction::decimal(by.into(), places).into()).ok()?;
            Some(next.with_percent(number.percent).into())
        }
        (Value::Target(target), _) => Some(target.needing(more(target.threshold.to_i64()?)?)),
        (_, Some(Kind::Die(Die::Sides(_)))) if spelling.is_counted => Pool::of(more(1)?, value.clone(), span).ok(),
        (_, Some(Kind::Die(Die::Sides(sides)))) => {
            let next = if by > 0 { SIDES.iter().find(|n| *n > sides) } else { SIDES.iter().rfind(|n| *n < sides) };
            Some(Roll::value(Kind::Die(Die::Sides(*next?)), span))
        }
        (_, Some(Kind::Pool(Pool::Dice { die, count: Value::Int(count) }))) => {
            let Some(Kind::Die(Die::Sides(_))) = die.kind() else { return None };
            Pool::of(more(*count)?, die.clone(), span).ok()
        }
        _ => None,
    }
}
