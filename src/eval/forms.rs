//! What the language's own forms do: dice, ranges, targets, buckets, `in`, `~` and indexing.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;

use super::builtins::{lists, sheets};
use super::faced::die_of;
use crate::diagnostic::{Cause, Fault, Located, Result, Span};
use crate::engine::statistics::common_denominator;
use crate::model::Takes::{Any, Ending, Outcome, Plain, Total};
use crate::model::{
    Call, Context, Die, Fingerprint, Hand, Kind, MOST_ITEMS, Native, Op, Pool, Question, Record, Roll, Stage, Tag,
    Target, Value, values::faces, values::ops,
};
use crate::number::{Number, fraction};
use crate::prob::{Exact, Weight};
use crate::syntax::ast::Ties;

/// `(count)d(sides)`, where the sides may be a list of faces.
pub(super) static DICE: Native = Native::new("d", &[Total, Outcome], |call, cx| {
    let die = match &call.args[1] {
        Value::List(list) => {
            die_of(list.items.iter().map(|face| (face.clone(), UBig::ONE)).collect(), None, call.span, cx)?
        }
        Value::Roll(_) => unreachable!("thrown first"),
        sides => match sides.whole("the number of sides")? {
            sides @ 1.. => Roll::value(Kind::Die(Die::Sides(sides)), call.span),
            sides => return Err(Fault::new(format!("a die needs at least one side, but this one has {sides}"))),
        },
    };
    if call.args[0].is_nothing() { Ok(die) } else { Pool::of(call.args[0].clone(), die, call.span) }
});

/// `d[face: weight, ...]`, with faces and weights in turn.
pub(super) static FACES: Native = Native::new("d[]", &[Total], |call, cx| {
    let weights = call.args.iter().skip(1).step_by(2).map(|weight| {
        let exact = weight
            .to_number()
            .and_then(|number| number.exact().cloned())
            .filter(|exact| exact.numer().sign() == dashu_int::Sign::Positive);
        exact.ok_or_else(|| weight.unfit("a face's weight", "an exact number from 0 up"))
    });
    let weights = weights.collect::<Result<Vec<_>>>()?;
    let unit = common_denominator(&weights, cx)?;
    let whole = weights.iter().map(|weight| (weight.numer() * (&unit / weight.denom())).unsigned_abs());
    die_of(call.args.iter().step_by(2).cloned().zip(whole).collect(), None, call.span, cx)
});

pub(super) static OF: Native =
    Native::new("of", &[Total], |call, _| Pool::of(call.args[0].clone(), call.args[1].clone(), call.span));

pub(super) static RANGE: Native = Native::new("..", &[Plain], |call, cx| {
    let [from, to, by] = call.args else { unreachable!("compiled with three arguments") };
    if let (Value::Target(first), Value::Target(last)) = (from, to)
        && first.at_least == last.at_least
    {
        let numbers = range(&first.threshold, &last.threshold, by, cx)?;
        cx.budget.spend(500 * numbers.len() as u64)?;
        let like = if last.die.is_some() || last.reroll.is_some() { last } else { first };
        return Ok(Value::list(numbers.into_iter().map(|threshold| like.needing(threshold)).collect()));
    }
    range(from, to, by, cx).map(Value::list)
});

fn range(from: &Value, to: &Value, by: &Value, cx: &mut Context) -> Result<Vec<Value>> {
    let end = |end: &Value| {
        end.number("each end of a range")
            .map_err(|fault| fault.help("write 1..6, 2+..6+, or a list such as [d4, d6, d8]"))
    };
    let by = by.given().unwrap_or(&Value::Int(1));
    if by.number("a range's step")?.compare(&0.into())?.is_eq() {
        return Err(Fault::new("a range cannot step by zero"));
    }
    let from = if matches!(from, Value::Truth(_)) { &end(from)?.into() } else { from };
    end(from).and(end(to))?;
    let steps = Op::FloorDivide.plain(&Op::Subtract.plain(to, from, cx)?, by, cx)?.number("it")?.to_f64();
    if steps >= MOST_ITEMS as f64 {
        return Err(Value::too_long());
    }
    let len = (steps + 1.0).max(0.0) as usize;
    cx.budget.spend(60 + 50 * len as u64)?;
    let mut items = Vec::with_capacity(len);
    for _ in 0..len {
        items.push(items.last().map_or_else(|| Ok(from.clone()), |last| Op::Add.plain(last, by, cx))?);
    }
    Ok(items)
}

/// `threshold+` if the second argument is true, and `threshold-` if not.
pub(super) static TARGET: Native = Native::new("target", &[Plain], |call, _| {
    call.args[0].number("the number in a target")?;
    Ok(Target::plain(call.args[0].clone(), call.args[1] == Value::Truth(true)).value())
});

pub(super) fn target<'a>(value: &'a Value, what: &str) -> Result<&'a Target> {
    match value {
        Value::Target(target) => Ok(target),
        _ if value.is_numeric() => Err(value
            .unfit(what, "a target")
            .help(format!("write {value}+ for at least {value}, or {value}- for at most"))),
        _ => Err(value.unfit(what, "a target such as 4+")),
    }
}

pub(super) static ON: Native = Native::new("on", &[Outcome, Total], |call, _| {
    let mut target = target(&call.args[0], "what stands before `on`")?.clone();
    let die = &call.args[1];
    if !matches!(die, Value::Roll(_)) && !die.is_numeric() {
        return Err(die.unfit("what follows `on`", "a die"));
    }
    target.die = Some(die.clone());
    Ok(target.value())
});

/// The count, then each stage with whether it is a save.
pub(super) static BUCKET: Native = Native::new("bucket", &[Total], |call, cx| {
    let stage = |pair: &[Value]| {
        let test = pair[0].clone().thrown(call.span);
        match &test {
            Value::Roll(_) | Value::Truth(_) => Ok(Stage { test, save: pair[1] == Value::Truth(true) }),
            _ if test.is_numeric() => Err(test
                .unfit("a bucket's stage", "a target")
                .help(format!("put `+` after the number or its name for {test} or more, as in `{test}+` or `skill+`,\nor write `chance(…)` for a chance"))),
            _ => Err(test.unfit("a bucket's stage", "a target, or a roll of true or false")),
        }
    };
    cx.budget.spend(100 * call.args.len() as u64)?;
    let die = Roll::value(Kind::Passes(call.args[1..].chunks(2).map(stage).collect::<Result<_>>()?), call.span);
    Ok(Roll::value(Kind::Total(Pool::of(call.args[0].clone(), die, call.span)?), call.span))
});

/// True or false, or a roll of them. It looks through a rule, so that a call at its end stays the last thing done.
pub(crate) fn as_truth(value: Value, span: Span, cx: &mut Context) -> Result<Value> {
    TRUTH.on([value], span, cx)
}

pub(super) static TRUTH: Native = Native {
    once_is_enough: true,
    ..Native::new("as truth", &[Ending], |call, cx| {
        static CHECKED: Native = Native::new("truth", &[Plain], |call, _| call.args[0].truth("this").map(Value::Truth));
        let value = call.args[0].clone().totalled(cx)?.thrown(call.span);
        match value.kind() {
            Some(Kind::Map { op: Op::Compare(_), .. } | Kind::Throw(Value::Target(_)) | Kind::Chance(_)) => Ok(value),
            _ => CHECKED.on([value], call.span, cx),
        }
    })
};

pub(super) static NOT: Native = Native::new("not", &[Total], |call, cx| {
    static FLIPPED: Native =
        Native::new("not ", &[Plain], |call, _| Ok(Value::Truth(!call.args[0].truth("what follows `not`")?)));
    FLIPPED.on([call.args[0].clone().thrown(call.span)], call.span, cx)
});

pub(super) static IN: Native = Native::new("in faces", &[Any], |call, cx| {
    static FITS: Native =
        Native::new("in", &[Plain], |call, cx| faces::is_in(&call.args[0], &call.args[1], cx).map(Value::Truth));
    faces::refuse_words(&call.args[0], &call.args[1], call.span)?;
    FITS.on([call.args[0].clone(), faces::checked(call.args[1].clone(), cx)?], call.span, cx)
});

/// `value ~ figure`, with the scale at which the figure was written. Each may be a list.
pub(super) static ROUNDS_TO: Native = Native::new("~", &[Plain], |call, cx| {
    item_by_item([&call.args[0], &call.args[1], &call.args[2]], cx, &|value, figure, scale| {
        let scale = scale.best().to_integer();
        let (low, high) = value.bounds();
        let [low, high, wanted] = [low, high, figure.best()].map(|x| fraction::round_scaled(&x, &scale));
        if low == high || wanted < low || high < wanted {
            return Ok(low == wanted);
        }
        value.proved()?;
        Err(value.method().undecided(format!(
            "{} may or may not round to {}",
            value.with_error(),
            figure.as_written(&scale)
        )))
    })
});

pub(super) static WITHIN: Native = Native::new("~ within", &[Plain], |call, cx| {
    item_by_item([&call.args[0], &call.args[1], &call.args[2]], cx, &|value, figure, tolerance| {
        value.minus(figure)?.abs().decide(tolerance, |order| order.is_le())
    })
});

fn item_by_item(
    [value, figure, detail]: [&Value; 3],
    cx: &mut Context,
    test: &dyn Fn(&Number, &Number, &Number) -> Result<bool>,
) -> Result<Value> {
    let (Value::List(values), Value::List(figures)) = (value, figure) else {
        if matches!(figure, Value::List(_)) {
            return Err(value
                .unfit("what is held to a list of figures", "a list")
                .help("for win, draw and loss, write: odds(a vs b) ~ […]"));
        }
        let (value, figure) = (value.number("what stands before `~`")?, figure.number("what follows `~`")?);
        cx.budget.spend(
            2000 + Exact::factor_cost(figure.words().min(value.words()))
                + 10 * Exact::cost(value.words(), figure.words()),
        )?;
        return test(&value, &figure, &detail.number("a tolerance")?).map(Value::Truth);
    };
    if values.items.len() != figures.items.len() {
        return Err(Fault::new(format!(
            "`~` needs lists of one length, but these have {} and {} items",
            values.items.len(),
            figures.items.len()
        )));
    }
    let mut verdict = Ok(Value::Truth(true));
    for (i, (value, figure)) in values.items.iter().zip(&figures.items).enumerate() {
        let detail = if let Value::List(details) = detail { details.items.get(i).unwrap_or(detail) } else { detail };
        match item_by_item([value, figure, detail], cx, test) {
            Ok(Value::Truth(true)) => {}
            // A sure difference further on still settles it.
            Err(fault) if fault.cause == Cause::Undecided => verdict = verdict.and(Err(fault)),
            settled => return settled,
        }
    }
    verdict
}

pub(super) static INDEX: Native = Native::new("[]", &[Ending, Outcome], |call: Call, cx| {
    let [of, index] = call.args else { unreachable!("compiled with two arguments") };
    let place = || index.whole("a place in a list or pool");
    let holds_lists = |faces: &[(Value, UBig)]| faces.iter().all(|(face, _)| matches!(face, Value::List(_)));
    match (of, index) {
        (_, Value::List(_)) => lists::PLACES.on([of.clone(), index.clone()], call.span, cx),
        (Value::List(_), Value::Text(label)) => sheets::row_labelled(of, &label.text, cx),
        (Value::List(list), _) => {
            Ok(list.items[Question::index(place()?, list.items.len(), "this list", "items")?].clone())
        }
        (Value::Record(record), Value::Text(name)) => record.field(&name.text).cloned(),
        (Value::Record(_), _) => {
            Err(index.unfit("what picks a record's field", "a text").help("write r.name, or r[\"name\"]"))
        }
        (Value::Hand(_) | Value::Roll(_), Value::Text(name))
            if let Some(total) = Record::total(of, &name.text, call.span, cx)? =>
        {
            Ok(total)
        }
        (Value::Hand(hand), _) => match &**hand {
            Hand::Whole { dice, is_a_list: true, .. } => INDEX.on([dice[0].clone(), index.clone()], call.span, cx),
            _ if matches!(index, Value::Text(_)) => INDEX.on([hand.total(cx)?, index.clone()], call.span, cx),
            _ => hand.ask(Question::Nth(place()?), cx),
        },
        (Value::Roll(roll), Value::Int(place))
            if let Kind::Read { pool, question } = &roll.kind
                && let Some(question) = question.item(*place) =>
        {
            Ok(Roll::value(Kind::Read { pool: pool.clone(), question }, call.span))
        }
        (Value::Roll(_), Value::Text(_)) => Ok(call.once_thrown(0)),
        (Value::Roll(roll), _)
            if matches!(&roll.kind, Kind::Die(Die::Faces(faces, _)) if holds_lists(faces)) || !of.is_pool() =>
        {
            Ok(call.once_thrown(0))
        }
        (Value::Roll(_), _) => {
            Ok(Roll::value(Kind::Read { pool: of.clone(), question: Question::Nth(place()?) }, call.span))
        }
        _ => Err(of.unfit("what stands before `[`", "a list, a record or a pool")),
    }
});

pub(super) fn versus(a: Value, b: Value, ties: Ties, span: Span, cx: &mut Context) -> Result<Value> {
    let (a, b) = (a.totalled(cx)?, b.totalled(cx)?);
    if let Some(side) = [&a, &b].into_iter().find(|side| !matches!(side, Value::Roll(_)) && !side.is_numeric()) {
        let fault = side.unfit("each side of an opposed roll", "a number or a roll");
        return Err(match side {
            Value::Unit(_) => fault.help("for two units, write: fight(a, b)"),
            Value::Target(_) => fault.help(format!("to count its successes, write: bucket 1 {side}")),
            _ => fault,
        });
    }
    if ties == Ties::Draw && a.is_numeric() && b.is_numeric() {
        return ops::opposed(&a, &b).map(|verdict| verdict.value());
    }
    Ok(Roll::value(Kind::Versus { a, b, ties }, span))
}

/// What `roll` throws: the same value, with each pool in it giving hands. `site` tells one `roll` from another.
pub(super) fn as_hands(value: Value, site: i64, span: Span, cx: &mut Context) -> Result<Value> {
    static HANDS: Native = Native::new("as hands", &[Ending, Any], |call, cx| {
        let [value, site] = call.args else { unreachable!("called with two arguments") };
        cx.budget.spend(80)?;
        if value.is_pool() || matches!(value, Value::Hand(_)) {
            return Ok(Roll::value(
                Kind::Hands { pool: value.clone(), site: Fingerprint::of(Tag::Site, site.to_i64()) },
                call.span,
            ));
        }
        match value {
            Value::List(_) | Value::Record(_) if value.has_dice() || value.meta().contents.hands => {
                value.map_parts(|part| match part {
                    Value::Target(_) => Ok(part.clone()),
                    _ => HANDS.on([part.clone(), site.clone()], call.span, cx),
                })
            }
            _ => Ok(value.clone().thrown(call.span)),
        }
    });
    if !value.has_dice() {
        return Ok(value.thrown(span));
    }
    HANDS.on([value, Value::Int(site)], span, cx)
}

/// Goes on with the rest of a block, from what its steps up to the last `given` gave.
pub(super) fn given(steps: Value, span: Span, cx: &mut Context) -> Result<Value> {
    static REST: Native = Native::new("after given", &[Outcome], |call, cx| match &call.args[0] {
        Value::Function(rest) => rest.call(&[], call.span, cx),
        _ => Err(Fault::new("this `given` never holds, and its block has no dice to throw again")
            .help("`given` throws only the dice of its own block again")),
    });
    let rest = if matches!(steps, Value::Roll(_)) { Roll::value(Kind::Given(steps), span) } else { steps };
    REST.on([rest], span, cx).at(span)
}
