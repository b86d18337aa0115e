//! What is left to do once the part of a rule that holds a choice has ended: a stack that states share.

use std::rc::Rc;

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Args, Context, Fingerprint, Kind, Op, Roll, Tag, Value, Verdict, values::ops};
use crate::syntax::ast::Ties;

const MOST_DEPTH: u32 = 5000;

pub(in crate::engine) type Rest = Option<Rc<Frame>>;

pub(in crate::engine) struct Frame {
    pub then: Then,
    pub below: Rest,
    /// Of the whole stack, less the parts that are being played.
    pub id: Fingerprint,
    /// Whether nothing on the stack changes a number.
    pub passes_numbers: bool,
    /// The value that was taken apart, and the frame that was on top then. They tell how play came here.
    whole: Value,
    before: Rest,
    depth: u32,
}

#[derive(Clone)]
pub(in crate::engine) enum Then {
    /// The rest of a block or a branch.
    Bind(Roll),
    /// An operation or an opposed roll, which waits for the argument at this place.
    Operation(Roll, usize),
    /// Several additions in a row are one, so that equal totals meet.
    Add(Value, Span),
    /// A list or record, which waits for the part at this place.
    Part(Value, usize),
    Total,
    Throw(Span),
}

/// What a step of a rule gives.
pub(in crate::engine) enum Next {
    /// More of the rule, or its end. A rolled pool in it is a total to whatever waits.
    Rule(Value),
    /// An outcome, in which rolled pools stay pools.
    Outcome(Value),
}

/// The pool, if this is only `roll` on dice that are thrown already.
pub(in crate::engine) fn already_rolled(value: &Value) -> Option<&Value> {
    if let Some(Kind::Hands { pool: hand @ Value::Hand(_), .. }) = value.kind() { Some(hand) } else { None }
}

impl Then {
    pub fn id(&self) -> Fingerprint {
        let others = |parts: &mut dyn Iterator<Item = &Value>, place: usize, start: Fingerprint| {
            parts.enumerate().filter(|(own, _)| *own != place).fold(start, |id, (_, part)| id.then(part.id()))
        };
        let start = |kind: u8, name: &str, place: usize| Fingerprint::of(Tag::Frame, (kind, name, place));
        match self {
            Self::Bind(roll) | Self::Operation(roll, _) => match (&roll.kind, self) {
                (Kind::Bind { then, .. }, _) => then.id(),
                (Kind::Map { op, args }, Self::Operation(_, place)) => {
                    let kind = u8::from(matches!(op, Op::Field(_)));
                    others(&mut args.iter(), *place, start(kind, op.symbol(), *place))
                }
                _ => roll.meta.id,
            },
            Self::Add(added, _) => start(2, "", 0).then(added.id()),
            Self::Part(holder, place) => {
                let names = if let Value::Record(record) = holder { record.names().collect() } else { Vec::new() };
                others(&mut holder.parts(), *place, start(3, "", *place).then_all(names.iter().map(|name| name.id())))
            }
            Self::Total => start(4, "", 0),
            Self::Throw(_) => start(5, "", 0),
        }
    }

    /// The rest of a block with a plain outcome, as a rule that is still to be played.
    pub fn put_off(&self, outcome: &Value) -> Option<Value> {
        let Self::Bind(roll) = self else { return None };
        let Kind::Bind { then, .. } = &roll.kind else { return None };
        let is_plain = !(outcome.has_dice() || outcome.meta().contents.hands || matches!(outcome, Value::Target(_)));
        (is_plain && then.script().is_some() && !then.is_chain())
            .then(|| Roll::value(Kind::Bind { source: outcome.clone(), then: then.clone() }, roll.span))
    }

    /// Goes on with the outcome that it waited for.
    pub fn apply(&self, outcome: Value, cx: &mut Context) -> Result<Next> {
        Ok(Next::Rule(match self {
            Self::Bind(roll) => {
                let Kind::Bind { then, .. } = &roll.kind else { unreachable!("made from a bind") };
                then.call(&[outcome], roll.span, cx).map_err(|fault| roll.blame(fault))?
            }
            Self::Operation(roll, place) => operate(roll, *place, outcome, cx).map_err(|fault| roll.blame(fault))?,
            Self::Add(added, span) => Op::Add.apply(added.clone(), outcome, *span, cx)?,
            Self::Part(holder, place) => {
                let mut places = 0..;
                let part = |part: &Value| match already_rolled(part) {
                    _ if places.next() == Some(*place) => Ok(outcome.clone()),
                    Some(hand) => Ok(hand.clone()),
                    None => part.clone().totalled(cx),
                };
                return holder.map_parts(part).map(Next::Outcome);
            }
            Self::Total => outcome.totalled(cx)?,
            Self::Throw(span) if matches!(outcome, Value::Target(_)) => outcome.thrown(*span),
            Self::Throw(_) => return Ok(Next::Outcome(outcome)),
        }))
    }
}

fn operate(roll: &Roll, place: usize, outcome: Value, cx: &mut Context) -> Result<Value> {
    match &roll.kind {
        Kind::Map { op, args } => {
            let mut args: Args = args.iter().cloned().collect();
            args[place] = outcome;
            op.run(&args, roll.span, cx)
        }
        Kind::Versus { a, b, ties } => {
            let verdict = if place == 0 { ops::opposed(&outcome, b) } else { ops::opposed(a, &outcome) }?;
            Ok(match (verdict, ties) {
                (Verdict::Draw, Ties::Reroll) => Value::Roll(roll.clone()),
                (Verdict::Draw, Ties::Win) => Verdict::Win.value(),
                (Verdict::Draw, Ties::Lose) => Verdict::Loss.value(),
                (Verdict::Draw, Ties::Split) => {
                    let sides = [Verdict::Win, Verdict::Loss].map(|side| (side.value(), 1u8.into()));
                    Roll::value(Kind::Die(crate::model::Die::Faces(sides.into(), None)), roll.span)
                }
                _ => verdict.value(),
            })
        }
        _ => unreachable!("made from an operation"),
    }
}

/// Puts what `whole` has left to do on the stack, while a part of it is played.
pub(in crate::engine) fn push(rest: Rest, then: Then, whole: &Value, cx: &mut Context) -> Result<Rest> {
    let depth = rest.as_ref().map_or(0, |top| top.depth) + 1;
    cx.budget.spend(80 + 4 * u64::from(depth))?;
    let mut open = std::iter::successors(rest.as_deref(), |frame| frame.before.as_deref());
    if depth > MOST_DEPTH || open.any(|frame| frame.whole.id() == whole.id()) {
        return Err(endless(whole, depth > MOST_DEPTH, matches!(then, Then::Add(..))));
    }
    let (then, below) = match (then, rest.as_deref()) {
        (Then::Add(more, span), Some(Frame { then: Then::Add(added, _), below, .. })) => {
            (Then::Add(Op::Add.apply(added.clone(), more, span, cx)?, span), below.clone())
        }
        // Twice is no different from once, and a rule that comes back to itself through these must look the same.
        (Then::Total, Some(Frame { then: Then::Total, .. }))
        | (Then::Throw(_), Some(Frame { then: Then::Throw(_), .. })) => {
            return Ok(rest);
        }
        (then, _) => (then, rest.clone()),
    };
    let id = below.as_ref().map_or(then.id(), |below| then.id().then(below.id));
    let passes_numbers = matches!(then, Then::Total | Then::Throw(_)) && passes_numbers(&below);
    Ok(Some(Rc::new(Frame { then, below, id, passes_numbers, whole: whole.clone(), before: rest, depth })))
}

pub(in crate::engine) fn passes_numbers(rest: &Rest) -> bool {
    rest.as_ref().is_none_or(|top| top.passes_numbers)
}

#[cold]
fn endless(whole: &Value, too_deep: bool, adds: bool) -> Fault {
    let fault = if too_deep {
        Fault::because(
            Cause::Limit,
            "this rule with choices goes deeper than the limit of 5,000 calls, and may go on for ever",
        )
    } else {
        Fault::new("this rule comes back to itself through a choice with work left to do, so it could go on for ever")
    };
    let tail = "make the call the last thing that the rule does, and carry what it needs in an argument that has a limit:\nplay(roll total) = if total >= 50 then total else … play(total + 1)";
    let fault = if adds {
        fault.help(format!("a running total can be endless only where it is itself the score, with no `by` and nothing round it inside `best`;\notherwise {tail}"))
    } else {
        fault.help(tail)
    };
    if let Value::Roll(roll) = whole { roll.blame(fault) } else { fault }
}

/// For a choice among these parts, of which more than one holds dice.
#[cold]
pub(in crate::engine) fn beside(parts: &[&Value]) -> Fault {
    let mut thrown = parts.iter().filter(|part| part.has_dice()).map(|part| {
        Some(part.to_string()).filter(|text| text.len() <= 40 && !text.contains("a rule")).unwrap_or("…".to_owned())
    });
    let [a, b] = [(); 2].map(|()| thrown.next().unwrap_or("…".to_owned()));
    Fault::new("a choice stands beside other dice or another choice, so it is not written which comes first")
        .label("does the player know the one when choosing the other?")
        .help(format!(
            "a player knows only what comes before the choice, so write the order:\nfor the left one first: {{ roll a = {a}; roll b = {b}; … }}\nfor the right one first: {{ roll b = {b}; roll a = {a}; … }}"
        ))
}
