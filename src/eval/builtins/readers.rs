//! Built-ins that read the dice of a pool.

use super::Entry;
use crate::diagnostic::{Fault, Result};
use crate::model::Takes::{Any, Ending};
use crate::model::{Call, Context, Hand, Kind, Native, Op, Pool, Question, Roll, Value, values::faces};

const GROUP: &str = "Reading pools";

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "sum",
        group: GROUP,
        signature: "sum(p)",
        about: "The total of a pool or a list. It is no longer a pool, so it counts as one die.",
        examples: &["mean(sum([d4, d6, d8]))"],
        params: &["p"],
        run: Some(&Native::new("sum", &[Any], sum)),
    },
    Entry {
        name: "count",
        group: GROUP,
        signature: "count(p, faces)",
        about: "How many dice show these faces.",
        examples: &["P(count(5d10, 8+) >= 2)"],
        params: &["p", "faces"],
        run: Some(&Native::new("count", &[Ending, Any], |call, cx| {
            faces::refuse_words(&call.args[0], &call.args[1], call.span)?;
            ask(call, Question::Count(faces::checked(call.args[1].clone(), cx)?), cx)
        })),
    },
    Entry {
        name: "largest_set",
        group: GROUP,
        signature: "largest_set(p)",
        about: "The most dice that show one face.",
        examples: &["P(largest_set(5d6) >= 3)"],
        params: &["p"],
        run: Some(&Native::new("largest_set", &[Ending], |call, cx| ask(call, Question::LargestSet, cx))),
    },
    Entry {
        name: "longest_run",
        group: GROUP,
        signature: "longest_run(p)",
        about: "The most consecutive numbers shown.",
        examples: &["P(longest_run(5d6) >= 4)"],
        params: &["p"],
        run: Some(&Native::new("longest_run", &[Ending], |call, cx| ask(call, Question::LongestRun, cx))),
    },
    Entry {
        name: "dice",
        group: GROUP,
        signature: "dice(p)",
        about: "The dice as a list, highest first. p[1] is the highest die, and p[-1] the lowest.",
        examples: &["P(dice(2d6) == [6, 5])", "mean((3d6)[2])"],
        params: &["p"],
        run: Some(&Native::new("dice", &[Ending], |call, cx| ask(call, Question::Dice, cx))),
    },
    Entry {
        name: "sets",
        group: GROUP,
        signature: "sets(p)",
        about: "The groups of matching dice, as a list of {size, face}: the largest first, then the highest. A lone die is a group of one.",
        examples: &["mean(sets(6d10)[1].face)", "P({ roll s = sets(5d6); len(s) == 2 and s[1].size == 3 })"],
        params: &["p"],
        run: Some(&Native::new("sets", &[Ending], |call, cx| ask(call, Question::Sets, cx))),
    },
    Entry {
        name: "pairs",
        group: GROUP,
        signature: "pairs(a, b)",
        about: "Sorts both pools and pairs them from the top, ignoring spare dice. Gives the counts {win, draw, loss} for a.",
        examples: &["mean(pairs(3d6, 2d6).win)"],
        params: &["a", "b"],
        run: Some(&Native::new("pairs", &[Ending], pairs)),
    },
    Entry {
        name: "fold_faces",
        group: GROUP,
        signature: "fold_faces(p, ..., start: s, step: (s, face, n, ...) => s2)",
        about: "Your own way to read pools. It visits every face, highest first, and hands `step` the state so far, the face, and how many dice of each pool show it.",
        examples: &["mean(fold_faces(5d6, start: 0, step: (doubles, face, n) => doubles + n // 2))"],
        params: &["p", "...", "start", "step"],
        run: Some(&Native::new("fold_faces", &[Any], fold)),
    },
];

/// Reads the first argument as a pool.
#[inline]
pub(super) fn with_pool(
    call: Call,
    cx: &mut Context,
    read: impl FnOnce(&Value, &mut Context) -> Result<Value>,
) -> Result<Value> {
    if matches!(call.args[0], Value::Hand(_)) || call.args[0].is_pool() {
        return read(&call.args[0], cx);
    }
    pool_at(call, 0, cx)?.map_or_else(Ok, |pool| read(&pool, cx))
}

/// The inner error is the whole call's result, where the argument must be thrown before it can be read.
fn pool_at(call: Call, place: usize, cx: &mut Context) -> Result<Result<Value, Value>> {
    let arg = &call.args[place];
    if let Some(pool) = Pool::read(arg, call.span, cx)? {
        return Ok(Ok(pool));
    }
    match arg.kind() {
        Some(Kind::Bind { .. }) => call.through(place, cx).map(Err),
        // These can give lists.
        Some(
            Kind::Read { question: Question::Dice | Question::Sets, .. }
            | Kind::Fold { .. }
            | Kind::Map { op: Op::Field(_) | Op::Native(_), .. },
        ) => Ok(Err(call.once_thrown(place))),
        _ => {
            let what = if matches!(arg, Value::Roll(_)) {
                format!("{arg} is only a total")
            } else {
                format!("it is given {}", arg.described())
            };
            Err(Fault::new(format!("`{}` reads the dice of a pool, but {what}", call.native.name))
                .help("hand it the dice themselves (3d6, n of x, pool(d8, d6) or a list), and do any arithmetic afterwards; 0d6 is a pool with no dice"))
        }
    }
}

fn ask(call: Call, question: Question, cx: &mut Context) -> Result<Value> {
    with_pool(call, cx, |pool, cx| match pool {
        Value::Hand(hand) => hand.ask(question, cx),
        _ => cx.budget.spend(100).map(|()| Roll::value(Kind::Read { pool: pool.clone(), question }, call.span)),
    })
}

fn sum(call: Call, cx: &mut Context) -> Result<Value> {
    static ENDING: Native = Native::new("sum of ending", &[Ending], |call, cx| match &call.args[0] {
        Value::List(_) => sum(call, cx),
        other => Ok(other.clone()),
    });
    let total = |pool: Value| Roll::value(Kind::Total(pool), call.span);
    if call.args[0].as_bind().is_some() {
        return ENDING.on([call.args[0].clone()], call.span, cx).map(total);
    }
    with_pool(call, cx, |pool, cx| match pool {
        Value::Hand(hand) => {
            hand.total(cx).map(|sum| if let Value::Truth(truth) = sum { Value::Int(truth.into()) } else { sum })
        }
        _ => Ok(total(pool.clone())),
    })
}

/// The inner error is as for [`pool_at`].
pub(super) fn pools(call: Call, count: usize, cx: &mut Context) -> Result<Result<Vec<Value>, Value>> {
    cx.budget.spend(100)?;
    (0..count).map(|place| pool_at(call, place, cx)).collect()
}

fn pairs(call: Call, cx: &mut Context) -> Result<Value> {
    let pools = match pools(call, 2, cx)? {
        Ok(pools) => pools,
        Err(later) => return Ok(later),
    };
    match Hand::all(&pools) {
        Some(hands) => Hand::pairs(hands[0], hands[1], cx),
        None => Ok(Roll::value(Kind::Pairs { a: pools[0].clone(), b: pools[1].clone(), only: None }, call.span)),
    }
}

fn fold(call: Call, cx: &mut Context) -> Result<Value> {
    let [given @ .., start, step] = call.args else { unreachable!("`start` and `step` are required") };
    let Value::Function(step) = step else {
        return Err(step.unfit("`step`", "a function such as (state, face, n) => state + n"));
    };
    let pools = match pools(call, given.len(), cx)? {
        Ok(pools) => pools,
        Err(later) => return Ok(later),
    };
    let start = start.clone().totalled(cx)?;
    match Hand::all(&pools) {
        Some(hands) => Hand::fold(&hands, start, step, call.span, cx),
        None => Ok(Roll::value(Kind::Fold { pools, start, step: step.clone() }, call.span)),
    }
}
