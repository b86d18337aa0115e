//! The phrases of an explanation.

use std::fmt::Display;

use crate::answer::{Datum, Distribution};
use crate::diagnostic::{Sources, Span};
use crate::eval::builtins;
use crate::model::{Die, Kind, Op, Pick, Pool, Question, Reroll, Target, Value};
use crate::number::{Method, Number};
use crate::syntax::ast::{BinaryOp, Comparison, ExprKind, Ties};
use crate::syntax::parse_formatted;

pub(super) fn counted(count: impl Display, one: &str, several: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { several })
}

pub(super) fn method(method: Method) -> String {
    match method {
        Method::Exact => "exact, in fractions".to_owned(),
        Method::Float => "float, which works through the outcomes in decimals instead of fractions".to_owned(),
        Method::Sample { samples, seed } => format!("sample, from {samples} throws with seed {seed}"),
    }
}

pub(super) fn result(result: &Datum) -> String {
    match result {
        Datum::Distribution(roll) => roll_words(roll),
        Datum::Number(number) => with_fraction(number),
        other => other.to_string(),
    }
}

fn roll_words(roll: &Distribution) -> String {
    if let Some([win, draw, loss]) = roll.odds() {
        return format!("win {win}, draw {draw}, loss {loss}");
    }
    if let Some(chance) = roll.chance_of_true() {
        return format!("a chance of {}", with_fraction(&chance));
    }
    if roll.fields.is_empty() {
        return Datum::Distribution(roll.clone()).to_string();
    }
    let field = |(name, field): &(String, Distribution)| match name.as_str() {
        "result" => roll_words(field),
        _ => format!("{name}: {}", roll_words(field)),
    };
    roll.fields.iter().map(field).collect::<Vec<_>>().join("; ")
}

pub(super) fn with_fraction(chance: &Number) -> String {
    chance.readable_fraction().map_or_else(|| chance.to_string(), |fraction| format!("{chance} ({fraction})"))
}

pub(super) fn limit(times: Option<u64>) -> String {
    match times {
        None => String::new(),
        Some(1) => ", but only once".to_owned(),
        Some(times) => format!(", at most {times} times"),
    }
}

pub(super) fn target(target: &Target) -> String {
    let die = target.die.as_ref().map_or("a d6".to_owned(), Value::to_string);
    let reroll = match &target.reroll {
        None => String::new(),
        Some(Reroll::Fails) => ", with one re-roll of a failure".to_owned(),
        Some(Reroll::Faces(faces)) => format!(", with one re-roll of {faces}"),
    };
    format!("{} or {} on {die}{reroll}", target.threshold, if target.at_least { "more" } else { "less" })
}

pub(super) fn tie_rule(ties: Ties) -> &'static str {
    match ties {
        Ties::Draw => "A tie is a draw",
        Ties::Reroll => "On a tie, both sides are thrown again",
        Ties::Win => "A tie counts as a win",
        Ties::Lose => "A tie counts as a loss",
        Ties::Split => "A tie is settled by the toss of a coin",
    }
}

pub(super) fn pool<'a>(pool: &'a Pool, name: &dyn Fn(&Value) -> String) -> (String, Vec<&'a Value>) {
    match pool {
        Pool::Dice { die, count: count @ Value::Roll(_) } => {
            (format!("first throw {}, and then throw {} that many times", name(count), name(die)), vec![count, die])
        }
        Pool::Dice { die, count } if matches!(die.kind(), Some(Kind::Throw(Value::Target(_)))) => {
            (format!("how many of {} pass", counted(count, "throw", "separate throws")), vec![die])
        }
        Pool::Dice { die, count } => {
            let throws = counted(count, "throw", "separate throws");
            (format!("{throws} of {}, added up where one number is needed", name(die)), vec![die])
        }
        Pool::Exploding { die, count, faces, times } => {
            let faces = faces.as_ref().map_or("its top face".to_owned(), Value::to_string);
            (format!("each {} that shows {faces} adds another die{}", name(die), limit(*times)), vec![count, die])
        }
        Pool::Join(parts) => ("all these dice as one pool".into(), parts.iter().collect()),
        Pool::Picked { pick, pools } => {
            let (first, second) = (name(&pools[0]), pools.get(1).map(name).unwrap_or_default());
            let words = match pick {
                Pick::Showing(faces) => format!("throw {first}, and keep the dice that show {faces}"),
                Pick::Unique => format!("throw {first}, and keep one die for each face shown"),
                Pick::Cancel => {
                    format!("throw both, and each die of {second} takes away one of {first} with the same face")
                }
                Pick::Common => {
                    format!("throw both, and keep each die of {first} that a die of {second} matches, one for one")
                }
            };
            (words, pools.iter().collect())
        }
        Pool::Deals { cards, counts } => {
            let hands = counted(counts.len(), "hand", "hands");
            (format!("{hands} from one deck of {} items, drawn without putting any back", cards.size()), vec![])
        }
        Pool::Deal { cards, count } => {
            (format!("{count} of {} items, drawn without putting any back", cards.size()), vec![])
        }
        Pool::SomeRerolled { pool, faces, up_to: u64::MAX, .. } => {
            (format!("the dice that show {faces} are thrown again"), vec![pool])
        }
        Pool::ThenExploded { pool, faces, .. } => {
            let faces = faces.as_ref().map_or("its top face".to_owned(), Value::to_string);
            (format!("each die that then shows {faces} adds another"), vec![pool])
        }
        Pool::SomeRerolled { pool, faces, up_to, .. } => {
            (format!("at most {up_to} of the dice that show {faces} are thrown again"), vec![pool])
        }
        Pool::Kept { pool, keep } => {
            let (verb, end) =
                (if keep.drop { "drop" } else { "keep" }, if keep.highest { "highest" } else { "lowest" });
            (format!("throw {}, and {verb} the {end} {}", name(pool), keep.count), vec![pool])
        }
    }
}

pub(super) fn question(question: &Question) -> String {
    match question {
        Question::Total => "the total of the dice".into(),
        Question::Count(faces) => format!("how many dice show {faces}"),
        Question::LargestSet => "the most dice that show one face".into(),
        Question::LongestRun => "the most consecutive numbers shown".into(),
        Question::Nth(place) => format!(
            "die number {}, counting from the {}",
            place.unsigned_abs(),
            if *place > 0 { "highest" } else { "lowest" }
        ),
        Question::Dice => "the dice as a list, highest first".into(),
        Question::Size => "how many dice there are".into(),
        Question::Sets => "the groups of matching dice as a list, the largest first, then the highest".into(),
        Question::NthSet(place) => format!("group number {place} of matching dice, counting from the largest"),
    }
}

pub(super) fn die(die: &Die) -> String {
    match die {
        Die::Sides(sides) => format!("one die, with the numbers 1 to {sides} equally likely"),
        Die::Faces(_, Some("d66")) => "one d6 for the tens and another for the units, from 11 to 66".to_owned(),
        Die::Faces(_, Some("dF")) => "one die, with -1, 0 and +1 equally likely".to_owned(),
        Die::Faces(faces, _) => format!("one die with {}", counted(faces.len(), "listed face", "listed faces")),
    }
}

pub(super) fn damage(damage: &Value, spill: bool) -> String {
    let surplus = match damage {
        Value::Int(1) => "",
        _ if spill => ", and surplus damage carries over",
        _ => ", and surplus damage is lost",
    };
    format!("does {damage} damage{surplus}")
}

/// What a rule does with its first throw. The graph has only code for that, so it is read from what was written.
pub(super) fn what_follows(sources: &Sources, rule: Span) -> String {
    match parse_formatted(sources.text(rule), rule).map(|(expr, _)| expr.kind) {
        Ok(ExprKind::Match { .. }) => "The first arm that fits it gives the result.".to_owned(),
        Ok(ExprKind::If { condition, then, otherwise }) => {
            let [condition, then, otherwise] = [condition, then, otherwise].map(|part| sources.text(part.span));
            format!("If `{condition}` holds the result is `{then}`, and otherwise `{otherwise}`.")
        }
        Ok(ExprKind::Binary(BinaryOp::And, a, b)) => {
            format!("Both `{}` and `{}` must hold.", sources.text(a.span), sources.text(b.span))
        }
        Ok(ExprKind::Binary(BinaryOp::Or, a, b)) => {
            format!("Either `{}` or `{}` must hold.", sources.text(a.span), sources.text(b.span))
        }
        _ => "The rest of the rule sees that one result, however often it looks.".to_owned(),
    }
}

pub(super) fn operation(op: Op, args: &[Value]) -> String {
    let separately = if args.iter().filter(|arg| arg.has_dice()).count() > 1 { ", each thrown separately" } else { "" };
    let words = match (op, &args.iter().map(operand).collect::<Vec<_>>()[..]) {
        (Op::Compare(comparison), [a, b]) => format!("true if {a} is {}{b}", relation(comparison)),
        (Op::Multiply, [a, b]) => format!("{a} times {b}"),
        (Op::Add, [a, b]) => format!("{a} plus {b}"),
        (Op::Subtract, [a, b]) if a == "0" => format!("{b}, with its sign changed"),
        (Op::Subtract, [a, b]) => format!("{a} minus {b}"),
        (Op::Divide, [a, b]) => format!("{a} divided by {b}, with no rounding"),
        (Op::FloorDivide, [a, b]) => format!("{a} divided by {b}, rounded down"),
        (Op::Modulo, [a, b]) => format!("the remainder of {a} divided by {b}"),
        (Op::Power, [a, b]) => format!("{a} to the power of {b}"),
        (Op::Max, [a, b]) => format!("the higher of {a} and {b}"),
        (Op::Min, [a, b]) => format!("the lower of {a} and {b}"),
        (Op::Field(name), _) => format!("the field `{name}` of each outcome"),
        (_, [a, faces]) if op.symbol() == "in" => format!("true if {a} fits {faces}"),
        (_, [_]) if op.symbol().trim() == "not" => "true if the roll below fails".to_owned(),
        _ if builtins::function(op.symbol()).is_some() => format!("`{}` of the results", op.symbol()),
        _ => "worked out from the dice in it".to_owned(),
    };
    words + separately
}

fn operand(value: &Value) -> String {
    const LONGEST: usize = 40;
    match (value.kind(), value.to_string()) {
        (None, written) => written,
        (Some(_), written) if written.len() > LONGEST || value.meta().contents.steps => "the roll below".to_owned(),
        (Some(Kind::Pool(_)), written) => format!("the total of {written}"),
        (Some(Kind::Die(_)), written) => format!("one {written}"),
        (Some(_), written) => format!("the result of {written}"),
    }
}

fn relation(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "",
        Comparison::NotEqual => "not ",
        Comparison::Less => "less than ",
        Comparison::AtMost => "at most ",
        Comparison::Greater => "more than ",
        Comparison::AtLeast => "at least ",
    }
}
