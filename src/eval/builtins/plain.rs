//! Functions of numbers, lists, records and targets. Each accepts rolls too.

use dashu_int::IBig;

use super::Entry;
use super::lists::GROUP as LISTS;
use super::queries::share;
use crate::diagnostic::{Fault, Result};
use crate::eval::forms::{as_truth, target};
use crate::eval::places::new_field;
use crate::model::Takes::{Any, Ending, Outcome, Plain};
use crate::model::{Call, Context, Die, Kind, Native, Op, Pick, Pool, Question, Record, Roll, Value};
use crate::number::{Fraction, Number, fraction};
use crate::prob::{Exact, Weight};
use crate::syntax::ast::Comparison;

const DICE: &str = "Dice and targets";
const NUMBERS: &str = "Numbers";

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "chance",
        group: DICE,
        signature: "chance(p)",
        about: "True with that chance.",
        examples: &["mean(bucket 9 chance(22%))"],
        params: &["p"],
        run: Some(&Native::new("chance", &[Outcome], |call, _| {
            share(&call.args[0], "a chance").map(|_| Roll::value(Kind::Chance(call.args[0].clone()), call.span))
        })),
    },
    Entry {
        name: "step",
        group: DICE,
        signature: "step(die, n, ladder: [d4, d6, d8, d10, d12])",
        about: "The die n places along the ladder, stopping at its ends.",
        examples: &["P(step(d8, +1) vs d8)"],
        params: &["die", "n", "ladder?"],
        run: Some(&Native::new("step", &[Ending, Outcome], step)),
    },
    Entry {
        name: "modify",
        group: DICE,
        signature: "modify(target, bonus)",
        about: "The target made easier by a bonus, or harder by a penalty. Its die and its re-roll stay.",
        examples: &["P(modify(4+, -1))"],
        params: &["target", "bonus"],
        run: Some(&Native::new("modify", &[Plain], modify)),
    },
    Entry {
        name: "threshold",
        group: DICE,
        signature: "threshold(target)",
        about: "The number in a target.",
        examples: &["threshold(4+)"],
        params: &["target"],
        run: Some(&Native::new("threshold", &[Plain], |call, _| {
            Ok(target(&call.args[0], "what `threshold` is asked of")?.threshold.clone())
        })),
    },
    Entry {
        name: "min",
        group: NUMBERS,
        signature: "min(a, b, ..., by: the value)",
        about: "The lowest of several values, or of one list. Targets go by their numbers. With `by`, as for `sort`, it gives the first item that is lowest by that.",
        examples: &["mean(min(d6, d8))", "min([-3, 2], by: abs)"],
        params: &["a", "...", "by?"],
        run: Some(&Native::new("min", &[Any], |call, cx| extreme(call, Op::Min, cx))),
    },
    Entry {
        name: "max",
        group: NUMBERS,
        signature: "max(a, b, ..., by: the value)",
        about: "The highest of several values, or of one list. Targets go by their numbers. With `by`, as for `sort`, it gives the first item that is highest by that.",
        examples: &["mean(max(1, d6 - 2))", "max([{hit: 4+}, {hit: 3+}], by: u => P(u.hit))"],
        params: &["a", "...", "by?"],
        run: Some(&Native::new("max", &[Any], |call, cx| extreme(call, Op::Max, cx))),
    },
    Entry {
        name: "clamp",
        group: NUMBERS,
        signature: "clamp(x, low, high)",
        about: "The value held between two ends. A target keeps its die and its re-roll.",
        examples: &["mean(clamp(d6 + 2, 1, 6))", "P(clamp(modify(2+, +2), 2+, 6+))"],
        params: &["x", "low", "high"],
        run: Some(&Native::new("clamp", &[Plain], clamp)),
    },
    Entry {
        name: "abs",
        group: NUMBERS,
        signature: "abs(x)",
        about: "The size of a number, without its sign.",
        examples: &["mean(abs(d10 - d10))"],
        params: &["x"],
        run: Some(&Native::new("abs", &[Plain], abs)),
    },
    Entry {
        name: "floor",
        group: NUMBERS,
        signature: "floor(x)",
        about: "Rounds down.",
        examples: &["mean(floor(d6 / 2))"],
        params: &["x"],
        run: Some(&Native::new("floor", &[Plain], |call, cx| rounded(call, fraction::floor, cx))),
    },
    Entry {
        name: "ceil",
        group: NUMBERS,
        signature: "ceil(x)",
        about: "Rounds up.",
        examples: &["same(ceil(d6 / 2), d3)"],
        params: &["x"],
        run: Some(&Native::new("ceil", &[Plain], |call, cx| rounded(call, |x| -fraction::floor(&-x), cx))),
    },
    Entry {
        name: "round",
        group: NUMBERS,
        signature: "round(x, places: 0)",
        about: "Rounds to the nearest whole number, or to so many decimal places. Halves go away from zero.",
        examples: &["round(5/2)", "round(2/3, 2)"],
        params: &["x", "places?"],
        run: Some(&Native::new("round", &[Plain], round)),
    },
    Entry {
        name: "sqrt",
        group: NUMBERS,
        signature: "sqrt(x)",
        about: "The square root, which is inexact unless it is a fraction.",
        examples: &["sqrt(9/4)", "sqrt(2)"],
        params: &["x"],
        run: Some(&Native::new("sqrt", &[Plain], |call, cx| Ok(costly_number(call, 3000, cx)?.sqrt()?.into()))),
    },
    Entry {
        name: "ln",
        group: NUMBERS,
        signature: "ln(x)",
        about: "The natural logarithm, which is inexact unless x is 1.",
        examples: &["ln(50%) / ln(5/6)"],
        params: &["x"],
        run: Some(&Native::new("ln", &[Plain], |call, cx| Ok(costly_number(call, 3000, cx)?.ln()?.into()))),
    },
    Entry {
        name: "exp",
        group: NUMBERS,
        signature: "exp(x)",
        about: "e to the power x, which is inexact unless x is 0.",
        examples: &["exp(1)"],
        params: &["x"],
        run: Some(&Native::new("exp", &[Plain], |call, cx| Ok(costly_number(call, 3000, cx)?.exp()?.into()))),
    },
    Entry {
        name: "len",
        group: LISTS,
        signature: "len(list)",
        about: "The number of items in a list.",
        examples: &["len(outcomes(d66))"],
        params: &["list"],
        run: Some(&Native::new("len", &[Any], len)),
    },
    Entry {
        name: "all",
        group: LISTS,
        signature: "all(list)",
        about: "Whether every item is true. Targets in the list are thrown.",
        examples: &["all([P(d(n + 2) vs d6) > P(d(n) vs d6) for n in 4..10])"],
        params: &["list"],
        run: Some(&Native::new("all", &[Outcome], |call, cx| quantify(call, true, cx))),
    },
    Entry {
        name: "any",
        group: LISTS,
        signature: "any(list)",
        about: "Whether some item is true. Targets in the list are thrown.",
        examples: &["P(any([6+, 5+, 4+]))"],
        params: &["list"],
        run: Some(&Native::new("any", &[Outcome], |call, cx| quantify(call, false, cx))),
    },
    Entry {
        name: "join",
        group: LISTS,
        signature: "join(a, b, ...)",
        about: "One list of the items of all these lists.",
        examples: &["join(1..3, [10])"],
        params: &["a", "..."],
        run: Some(&Native::new("join", &[Outcome], join)),
    },
    Entry {
        name: "with",
        group: LISTS,
        signature: "with(record, field: value, ...)",
        about: "A copy of a record or a list with some places changed. A place is a field, or a path such as units[i].models, [kind] or [2]. Every value is read before any is written.",
        examples: &[
            "with({shoot: d8, armour: d6}, shoot: d10)",
            "with({units: [{models: 5}, {models: 4}]}, units[2].models: 1)",
        ],
        params: &["record", "*"],
        run: Some(&Native::new("with", &[Outcome, Any], with)),
    },
];

fn step(call: Call, cx: &mut Context) -> Result<Value> {
    let usual =
        || Value::list([4, 6, 8, 10, 12].map(|sides| Roll::value(Kind::Die(Die::Sides(sides)), call.span)).into());
    let ladder = call.args[2].given().cloned().unwrap_or_else(usual);
    let rungs = ladder.known()?.items("a ladder")?;
    cx.budget.spend(400 + 5 * rungs.len() as u64)?;
    let die = &call.args[0];
    let Some(place) = rungs.iter().position(|rung| rung == die) else {
        return Err(Fault::new(format!("{die} is not on the ladder {ladder}"))
            .help(format!("name a ladder that has it: step({die}, +1, ladder: […, {die}, …])")));
    };
    let place = (place as i64).saturating_add(call.args[1].whole("the number of steps")?);
    Ok(rungs[place.clamp(0, rungs.len() as i64 - 1) as usize].clone())
}

fn modify(call: Call, cx: &mut Context) -> Result<Value> {
    let target = target(&call.args[0], "what is modified")?;
    call.args[1].number("a bonus")?;
    Ok(target.needing(if target.at_least { Op::Subtract } else { Op::Add }.plain(
        &target.threshold,
        &call.args[1],
        cx,
    )?))
}

fn extreme(call: Call, op: Op, cx: &mut Context) -> Result<Value> {
    let items = match call.args {
        [Value::Int(a), Value::Int(b)] => return Ok(op.on_whole(*a, *b).unwrap_or_default()),
        [one] if one.is_pool() || matches!(one, Value::Hand(_)) => {
            let (name, keep) = (call.native.name, if matches!(op, Op::Max) { "highest" } else { "lowest" });
            let pool = if one.is_pool() { one.to_string() } else { "…".to_owned() };
            return Err(Fault::new(format!(
                "`{name}` of one pool could mean its {keep} die, or its {keep} possible total"
            ))
            .help(format!(
                "for the die, write: {keep}({pool})\nfor the possible total, write: {name}(outcomes({pool}))"
            )));
        }
        [Value::Roll(_)] => return Ok(call.once_thrown(0)),
        [one] => one.items("a lone argument")?,
        several => several,
    };
    cx.budget.spend(15 * items.len() as u64)?;
    let (first, rest) =
        items.split_first().ok_or_else(|| Fault::new(format!("an empty list has no `{}`", call.native.name)))?;
    rest.iter().try_fold(first.clone().totalled(cx)?, |best, item| {
        op.apply(best, item.clone(), call.span, cx).and_then(|best| best.within_limits().map(|()| best))
    })
}

fn clamp(call: Call, cx: &mut Context) -> Result<Value> {
    let [value, low, high] = call.args else { unreachable!("it has three parameters") };
    let number = |end: &Value| if let Value::Target(end) = end { end.threshold.clone() } else { end.clone() };
    if Op::Compare(Comparison::Greater).plain(&number(low), &number(high), cx)? == Value::Truth(true) {
        return Err(Fault::new(format!("the ends of this `clamp` are the wrong way round: {low} is above {high}"))
            .help(format!("write: clamp(…, {high}, {low})")));
    }
    let raised = Op::Max.plain(value, low, cx)?;
    Op::Min.plain(&raised, high, cx)
}

fn costly_number(call: Call, cost: u64, cx: &mut Context) -> Result<Number> {
    let number = call.args[0].number(&format!("what `{}` is given", call.native.name))?;
    cx.budget.spend(cost + 8 * Exact::cost(number.words(), number.words()))?;
    Ok(number)
}

fn abs(call: Call, cx: &mut Context) -> Result<Value> {
    match call.args[0] {
        Value::Int(n) if n != i64::MIN => Ok(Value::Int(n.abs())),
        _ => Ok(costly_number(call, 150, cx)?.abs().into()),
    }
}

fn rounded(call: Call, rounding: fn(&Fraction) -> IBig, cx: &mut Context) -> Result<Value> {
    match &call.args[0] {
        Value::Int(n) => Ok(Value::Int(*n)),
        _ => Ok(Number::from(fraction::whole(costly_number(call, 250, cx)?.rounded(rounding)?)).into()),
    }
}

fn round(call: Call, cx: &mut Context) -> Result<Value> {
    let to_whole = |x: &Fraction| fraction::round_scaled(x, &IBig::ONE);
    let Some(places) = call.args[1].given() else { return rounded(call, to_whole, cx) };
    let step = Number::from(10).power(places.whole("the number of places")?.saturating_neg())?;
    let number = costly_number(call, 1000 + 4 * Exact::factor_cost(step.words()), cx)?;
    let scaled = number.rounded(|x| to_whole(&(x / &step.best())))?;
    Ok(Number::from(fraction::whole(scaled)).times(&step)?.with_percent(number.percent).into())
}

fn len(call: Call, _: &mut Context) -> Result<Value> {
    match &call.args[0] {
        pool if pool.is_pool() || matches!(pool, Value::Hand(_)) => {
            Err(pool.unfit("what `len` is given", "a list").help("for the number of dice, write: len(dice(…))"))
        }
        list if let Some(Kind::Read { pool, question: listed @ (Question::Dice | Question::Sets) }) = list.kind() => {
            let unique = || Pool::Picked { pick: Pick::Unique, pools: vec![pool.clone()] }.value(call.span);
            let pool = if *listed == Question::Sets { unique() } else { pool.clone() };
            Ok(Roll::value(Kind::Read { pool, question: Question::Size }, call.span))
        }
        Value::Roll(_) => Ok(call.once_thrown(0)),
        list => Ok(Value::count(list.items("what `len` is given")?.len())),
    }
}

/// `all` if `every`, and otherwise `any`.
fn quantify(call: Call, every: bool, cx: &mut Context) -> Result<Value> {
    let items = call.args[0].items(if every { "what `all` is given" } else { "what `any` is given" })?;
    let mut rolls = Vec::new();
    let mut settled = false;
    for item in items {
        cx.budget.spend(60)?;
        match as_truth(item.clone(), call.span, cx)? {
            Value::Truth(truth) => settled |= truth != every,
            roll => rolls.push(roll),
        }
    }
    if settled || rolls.is_empty() {
        return Ok(Value::Truth(settled != every));
    }
    let needed = Value::count(if every { rolls.len() } else { 1 });
    Op::Compare(Comparison::AtLeast).apply(Pool::of_each(rolls, call.span)?, needed, call.span, cx)
}

fn join(call: Call, cx: &mut Context) -> Result<Value> {
    let size: u64 = call.args.iter().map(|list| u64::from(list.meta().size)).sum();
    if size > (crate::model::MOST_ITEMS + call.args.len()) as u64 {
        return Err(Value::too_long());
    }
    let lists = call.args.iter().map(|list| list.items("what is joined")).collect::<Result<Vec<_>>>()?;
    cx.budget.spend(60 + 50 * lists.iter().map(|list| list.len() as u64).sum::<u64>())?;
    Ok(Value::list(lists.concat()))
}

fn with(call: Call, cx: &mut Context) -> Result<Value> {
    let [Value::Record(record), Value::Record(changes)] = call.args else {
        let fault = call.args[0].unfit("what `with` changes", "a record");
        return Err(if matches!(call.args[0], Value::List(_)) {
            fault.help("for an item, write: with(list, [2]: …)")
        } else {
            fault
        });
    };
    cx.budget.spend(100 + (record.fields.len() * (20 + changes.fields.len())) as u64)?;
    let mut fields = record.fields.clone();
    for (name, value) in &changes.fields {
        match record.place_of(name.as_str())? {
            Some(place) => fields[place].1 = value.clone(),
            None => fields.push((new_field(record, name.as_str(), value, cx)?, value.clone())),
        }
    }
    let changed = Record::row(fields, record.origin.clone());
    changed.within_limits().map(|()| changed)
}
