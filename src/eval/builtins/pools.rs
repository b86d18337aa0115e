//! Built-ins that make pools, or keep some of their dice.

use super::Entry;
use super::readers::with_pool;
use crate::diagnostic::{Fault, Result};
use crate::engine::{self, Endings};
use crate::eval::forms::target;
use crate::model::Takes::{Any, Ending, Outcome};
use crate::model::{Call, Context, Die, Hand, Keep, Kind, Native, Pool, Reroll, Roll, Value, values::faces};

pub(super) const GROUP: &str = "Building pools";

pub(in crate::eval) static REROLL: Native = Native::new("reroll", &[Any, Any, Outcome, Outcome], reroll);
pub(in crate::eval) static WITHOUT: Native =
    Native::new("without", &[Any, Any], |call, cx| reroll_each(call, None, cx));
pub(in crate::eval) static EXPLODE: Native = Native::new("explode", &[Any, Any, Outcome], explode);
pub(in crate::eval) static COMPOUND: Native = Native::new("!!", &[Any], |call, cx| {
    rebuild(
        call,
        cx,
        &|die, count| {
            Pool::of(
                count,
                Pool::Exploding { die, count: Value::Int(1), faces: None, times: None }.value(call.span),
                call.span,
            )
        },
        &|_| Err(already(call, "re-rolled up to a limit").help("for dice that add others, write: explode(…)")),
    )
});
/// By whether the dice are dropped, then by whether they are the highest.
pub(in crate::eval) static KEEP: [[Native; 2]; 2] = [
    [
        Native::new("lowest", &[Ending, Outcome], keep::<false, false>),
        Native::new("highest", &[Ending, Outcome], keep::<false, true>),
    ],
    [
        Native::new("dl", &[Ending, Outcome], keep::<true, false>),
        Native::new("dh", &[Ending, Outcome], keep::<true, true>),
    ],
];

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "pool",
        group: GROUP,
        signature: "pool(a, b, ...)",
        about: "One pool of all these dice. Any other roll counts as one die.",
        examples: &["mean(highest(pool(d12, 2d8)))"],
        params: &["..."],
        run: Some(&Native::new("pool", &[Ending], join)),
    },
    Entry {
        name: "deal",
        group: GROUP,
        signature: "deal(list, n)",
        about: "A pool of n items, drawn without putting any back. The deck may be given by counts, as {ace: 4, other: 48}, whose cards are those names as texts. With a list for n, it gives a list of hands from one deck.",
        examples: &[
            "P(count(deal(1..13, 5), 11+) >= 1)",
            "P({ roll hands = deal({ace: 4, other: 48}, [5, 5]); count(hands[1], \"ace\") > count(hands[2], \"ace\") })",
        ],
        params: &["list", "n"],
        run: Some(&super::picks::DEAL),
    },
    Entry {
        name: "reroll",
        group: GROUP,
        signature: "reroll(p, faces, times: 1, up_to: all)",
        about: "Re-rolls the dice that show these faces: at most `up_to` of them, in the order of `faces`, and of dice that show the same face, the one least likely to show these faces again. A target takes its own re-roll: 3+ reroll 1, or 3+ reroll fails.",
        examples: &["mean(reroll(2d6, 2-))", "mean(reroll(sum(2d6), 6-))", "P(3+ reroll fails)"],
        params: &["p", "faces", "times?", "up_to?"],
        run: Some(&REROLL),
    },
    Entry {
        name: "without",
        group: GROUP,
        signature: "without(p, faces)",
        about: "Re-rolls each die until it does not show these faces.",
        examples: &["mean(without(2d6, 1))"],
        params: &["p", "faces"],
        run: Some(&WITHOUT),
    },
    Entry {
        name: "explode",
        group: GROUP,
        signature: "explode(p, faces: the top face, times: no limit)",
        about: "Each die that shows these faces adds another die to the pool, at most `times` in a row.",
        examples: &["mean(explode(d6, times: 2))", "mean(count(explode(4d10, 9+), 8+))"],
        params: &["p", "faces?", "times?"],
        run: Some(&EXPLODE),
    },
    Entry {
        name: "highest",
        group: GROUP,
        signature: "highest(p, n: 1)",
        about: "A pool of the n highest dice, or of all of them if there are fewer.",
        examples: &["mean(highest(4d6, 3))"],
        params: &["p", "n?"],
        run: Some(&KEEP[0][1]),
    },
    Entry {
        name: "lowest",
        group: GROUP,
        signature: "lowest(p, n: 1)",
        about: "A pool of the n lowest dice, or of all of them if there are fewer.",
        examples: &["mean(lowest(2d20))"],
        params: &["p", "n?"],
        run: Some(&KEEP[0][0]),
    },
];

fn join(call: Call, cx: &mut Context) -> Result<Value> {
    cx.budget.spend(150 * call.args.len() as u64)?;
    let mut parts = Vec::new();
    for arg in call.args {
        parts.push(match Pool::read(arg, call.span, cx)? {
            Some(pool) => pool,
            None if arg.has_dice() || matches!(arg, Value::Target(_)) => {
                Pool::of(Value::Int(1), arg.clone(), call.span)?
            }
            None => Hand::whole(vec![arg.clone().totalled(cx)?], Value::Nothing),
        });
    }
    match Hand::all(&parts) {
        Some(hands) => Hand::join(&hands, cx),
        None => Ok(Pool::Join(parts).value(call.span)),
    }
}

fn keep<const DROP: bool, const HIGHEST: bool>(call: Call, cx: &mut Context) -> Result<Value> {
    let count = call.args[1].given().map_or(Ok(1), |count| count.natural("the number of dice to keep or drop"))?;
    let keep = Keep { highest: HIGHEST, drop: DROP, count };
    with_pool(call, cx, |pool, cx| match pool {
        Value::Hand(hand) => cx.budget.spend(40 + 2 * hand.shown().len() as u64).map(|()| hand.keep(keep)),
        _ => Ok(Pool::Kept { pool: pool.clone(), keep }.value(call.span)),
    })
}

fn reroll(call: Call, cx: &mut Context) -> Result<Value> {
    let times = call.args[2].given().map_or(Ok(1), |times| times.natural("`times`"))?;
    // `up_to: all` names the built-in `all`.
    let Some(up_to) = call.args[3].given().filter(|up_to| times > 0 && !matches!(up_to, Value::Function(_))) else {
        return reroll_each(call, Some(times), cx);
    };
    faces::refuse_words(&call.args[0], &call.args[1], call.span)?;
    let (faces, up_to) = (faces::checked(call.args[1].clone(), cx)?, up_to.natural("`up_to`")?);
    let pool = match dice_of(call, cx)? {
        Err(rule) => return Ok(rule),
        Ok(pool) if matches!(pool.kind(), Some(Kind::Pool(Pool::SomeRerolled { .. }))) => pool,
        Ok(pool) => {
            each(&pool, call, cx, &|die, count| Pool::of(count, die, call.span), &|_| Err(joined_too_soon(call)))?
        }
    };
    let order = engine::reroll_order(&pool, &faces, cx)?;
    Ok(Pool::SomeRerolled { pool, faces, times: Some(times), up_to, order }.value(call.span))
}

fn joined_too_soon(call: Call) -> Fault {
    already(call, "re-rolled up to a limit in only part of the pool")
        .help("join the dice first: reroll(reroll(pool(a, b), …, up_to: 1), …, up_to: 1)")
}

fn reroll_each(call: Call, times: Option<u64>, cx: &mut Context) -> Result<Value> {
    faces::refuse_words(&call.args[0], &call.args[1], call.span)?;
    let faces = faces::checked(call.args[1].clone(), cx)?;
    rebuild(
        call,
        cx,
        &|die, count| {
            let die = Roll::value(Kind::Rerolled { die, faces: faces.clone(), times }, call.span);
            if count == Value::Int(1) { Ok(die) } else { Pool::of(count, die, call.span) }
        },
        &|pool| {
            if times == Some(0) {
                return Ok(pool.clone());
            }
            let order = (0..Pool::like_dice(pool).len()).collect();
            Ok(Pool::SomeRerolled { pool: pool.clone(), faces: faces.clone(), times, up_to: u64::MAX, order }
                .value(call.span))
        },
    )
}

fn explode(call: Call, cx: &mut Context) -> Result<Value> {
    faces::refuse_words(&call.args[0], &call.args[1], call.span)?;
    let faces = call.args[1].given().map(|faces| faces::checked(faces.clone(), cx)).transpose()?;
    let times = call.args[2].given().map(|times| times.natural("`times`")).transpose()?;
    rebuild(
        call,
        cx,
        &|die, count| Ok(Pool::Exploding { die, count, faces: faces.clone(), times }.value(call.span)),
        &|pool| {
            Ok(if times == Some(0) {
                pool.clone()
            } else {
                Pool::ThenExploded { pool: pool.clone(), faces: faces.clone(), times }.value(call.span)
            })
        },
    )
}

/// Checks each ending of a rule against the reading that a first look chose: as pools if the second argument is true.
/// The third is the name of the call.
static READ_AS: Native = Native {
    once_is_enough: true,
    ..Native::new("read as", &[Ending, Any], |call, cx| {
        let pools = call.args[1] == Value::Truth(true);
        let mut endings = Endings { pools, others: !pools, ..Endings::default() };
        endings.note(&call.args[0], cx)?;
        one_reading(endings, &call.args[2].datum().to_string()).map(|()| call.args[0].clone())
    })
};

fn one_reading(endings: Endings, name: &str) -> Result<()> {
    match endings {
Endings { hands: true, .. } => Err(Fault::new(format!("`{name}` cannot throw dice that are already rolled")).help("for the total, write sum(…) round it")),
Endings { pools: true, others: true, .. } => Err(Fault::new("this gives dice on some throws and a plain value on others, so it could count as a pool or as one die")
.help(format!("to treat the whole result as one die, write: {name}(sum(…), …)\nto treat its dice one by one, put `{name}` inside the branch that has them"))),
_ => Ok(()),
}
}

/// The first argument as dice. The inner error is the whole call's result, where that is a rule that ends in pools.
fn dice_of(call: Call, cx: &mut Context) -> Result<Result<Value, Value>> {
    let rule = match &call.args[0] {
        Value::Target(_) => {
            return Err(call.args[0]
                .unfit("what is thrown again", "dice")
                .help(format!("a target takes its own re-roll: {} reroll fails", call.args[0])));
        }
        rule if rule.as_bind().is_some() => rule,
        roll @ Value::Roll(_) => return Ok(Ok(roll.clone())),
        other => {
            return Pool::read(other, call.span, cx)?
                .map(Ok)
                .ok_or_else(|| other.unfit("what is thrown again", "dice"));
        }
    };
    let endings = engine::endings(rule, cx)?;
    one_reading(endings, call.native.name)?;
    let mut args = call.args.to_vec();
    if !endings.complete {
        args[0] =
            READ_AS.on([rule.clone(), Value::Truth(endings.pools), Value::text(call.native.name, 0)], call.span, cx)?;
    }
    if endings.pools { Call { args: &args, ..call }.through(0, cx).map(Err) } else { Ok(Ok(args.swap_remove(0))) }
}

/// Makes a group of like dice anew from its die and its count.
type LikeDice<'a> = &'a dyn Fn(Value, Value) -> Result<Value>;
/// Makes anew a pool that has had a limited re-roll.
type Limited<'a> = &'a dyn Fn(&Value) -> Result<Value>;

/// The first argument's pool, with each of its parts made anew.
fn rebuild(call: Call, cx: &mut Context, group: LikeDice, limited: Limited) -> Result<Value> {
    dice_of(call, cx)?.map_or_else(Ok, |pool| each(&pool, call, cx, group, limited))
}

fn each(pool: &Value, call: Call, cx: &mut Context, group: LikeDice, limited: Limited) -> Result<Value> {
    cx.budget.spend(300)?;
    match pool.kind() {
        Some(Kind::Pool(Pool::Dice { die, count })) => group(die.clone(), count.clone()),
        Some(Kind::Pool(Pool::Join(parts))) => {
            Ok(Pool::Join(parts.iter().map(|part| each(part, call, cx, group, limited)).collect::<Result<_>>()?)
                .value(call.span))
        }
        Some(Kind::Pool(Pool::SomeRerolled { .. })) => limited(pool),
        Some(Kind::Pool(kind)) => {
            let done = match kind {
                Pool::Kept { .. } | Pool::Picked { .. } => "kept or dropped",
                Pool::Deal { .. } => "dealt",
                _ => "exploded",
            };
            Err(already(call, done).help(format!(
                "re-roll first, then explode, then keep; or for the total, write: {}(sum({pool}), …)",
                call.native.name
            )))
        }
        Some(_) => group(pool.clone(), Value::Int(1)),
        None => {
            Err(already(call, "rolled")
                .help(format!("put it where the dice are thrown: roll r = {}(…)", call.native.name)))
        }
    }
}

fn already(call: Call, done: &str) -> Fault {
    Fault::new(format!("`{}` cannot throw dice that are already {done}", call.native.name))
}

/// The faces are Nothing for `reroll fails`.
pub(in crate::eval) static TARGET_REROLL: Native = Native::new("target reroll", &[Any], |call, cx| {
    let [before, again] = call.args else { unreachable!("compiled with two arguments") };
    if before.is_pool() && !matches!(before.kind(), Some(Kind::Die(Die::Faces(..)))) {
        let faces = again.given().map_or("1".to_owned(), Value::to_string);
        return Err(before
            .unfit("what stands before `reroll`", "a target")
            .help(format!("to re-roll dice, write: reroll({before}, {faces})")));
    } else if matches!(before, Value::Roll(_)) {
        return Ok(call.once_thrown(0));
    }
    let before = before.clone().totalled(cx)?;
    let mut target = target(&before, "what stands before `reroll`")?.clone();
    if target.reroll.is_some() {
        return Err(Fault::new(format!("`{before}` already has a re-roll, and a target has only one"))
            .help("name all the faces at once: 3+ reroll [1, 2]"));
    }
    let simple = |die: &Value| !matches!(die.kind(), Some(Kind::Pool(pool)) if !matches!(pool, Pool::Dice { .. }));
    if let Some(die) = target.die.as_ref().filter(|die| !again.is_nothing() && !simple(die)) {
        return Err(Fault::new(format!("`reroll {again}` could mean the dice of {die}, or their total"))
            .help(format!("for the total, write: on sum({die}) reroll {again}\nfor the dice, put the re-roll before keeping or exploding, as in 3d6ro1kh2")));
    }
    // The die that was chosen is thrown again, and not chosen again.
    if let Some(chosen) = target.die.take_if(|die| die.as_bind().is_some() && !again.is_nothing()) {
        target.die = Some(REROLL.on([chosen, again.clone(), Value::Nothing, Value::Nothing], call.span, cx)?);
        return Ok(target.value());
    }
    target.reroll =
        Some(if again.is_nothing() { Reroll::Fails } else { Reroll::Faces(faces::checked(again.clone(), cx)?) });
    Ok(target.value())
});
