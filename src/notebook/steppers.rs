//! Definitions that can be turned up and down by hand.

use std::ops::Range;

use crate::design::SIDES;
use crate::diagnostic::Span;
use crate::syntax::ast::{Definition, ExprKind, StmtKind, UnaryOp};
use crate::syntax::parse_each;

/// A definition that is a plain number, target or die.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stepper {
    /// What it defines.
    pub name: String,
    /// The bytes of its value.
    pub range: Range<usize>,
    /// What to write there for the next lower value, if there is one.
    pub down: Option<String>,
    /// And for the next higher.
    pub up: Option<String>,
}

/// The steppers of a script, which may be broken elsewhere.
///
/// A number moves by its last place, a target by one, a lone die to the next size, and several dice by one die.
///
/// ```
/// let steppers = oddsmith::notebook::steppers("armour = 4+; quality = d8; hits = armour + 1");
/// let higher: Vec<_> = steppers.iter().filter_map(|stepper| stepper.up.as_deref()).collect();
/// assert_eq!(higher, ["5+", "d10"]);
/// ```
pub fn steppers(script: &str) -> Vec<Stepper> {
    let statements = parse_each(script, Span::new(Default::default(), 0..script.len()), &mut || Ok(()));
    let stepper = |kind| {
        let StmtKind::Define(Definition { name, params: None, body }) = kind else { return None };
        let (range, written) = (body.span.range(), script.get(body.span.range())?);
        let step = |by| match &body.kind {
            ExprKind::Number(_) | ExprKind::Unary(UnaryOp::Negate | UnaryOp::Plus, _) => number(written, by),
            ExprKind::Target { .. } => target(written, by),
            ExprKind::Dice(_) => dice(written, by),
            _ => None,
        };
        let (down, up) = (step(-1), step(1));
        (down.is_some() || up.is_some()).then_some(Stepper { name: name.name, range, down, up })
    };
    statements.unwrap_or_default().into_iter().filter_map(|statement| stepper(statement.ok()?.kind)).collect()
}

fn number(written: &str, by: i64) -> Option<String> {
    let (figure, unit) = written.split_at(written.trim_end_matches('%').len());
    let (whole, decimals) = figure.split_once('.').unwrap_or((figure, ""));
    let next = format!("{whole}{decimals}").replace('−', "-").parse::<i64>().ok()?.checked_add(by)?;
    let mut digits = format!("{:0width$}", next.unsigned_abs(), width = decimals.len() + 1);
    if !decimals.is_empty() {
        digits.insert(digits.len() - decimals.len(), '.');
    }
    let plus = if written.starts_with('+') { "+" } else { "" };
    Some(format!("{}{digits}{unit}", if next < 0 { "-" } else { plus }))
}

fn target(written: &str, by: i64) -> Option<String> {
    let (threshold, sign) = written.split_at(written.find(|c: char| !c.is_ascii_digit())?);
    let next = threshold.parse::<i64>().ok()?.checked_add(by)?;
    (next >= 1 && sign.chars().count() == 1).then(|| format!("{next}{sign}"))
}

fn dice(written: &str, by: i64) -> Option<String> {
    let (count, die) = written.split_at(written.find(['d', 'D'])?);
    // `d66` is two dice read as digits.
    let sides = die[1..].parse::<i64>().ok().filter(|&sides| sides != 66)?;
    if count.is_empty() {
        let next = if by > 0 { SIDES.iter().find(|&&n| n > sides) } else { SIDES.iter().rfind(|&&n| n < sides) };
        return Some(format!("{}{}", &die[..1], next?));
    }
    let next = count.parse::<i64>().ok()?.checked_add(by)?;
    (next >= 1).then(|| format!("{next}{die}"))
}
