//! Built-ins for rules in which a player decides.

mod in_turn;
mod secret;
mod tactics;

use std::sync::{Arc, OnceLock};

pub(in crate::eval) use in_turn::{Stepper, Turns};

use super::Entry;
use crate::diagnostic::{Fault, Result, Span};
use crate::engine::{self, Endings};
use crate::model::Takes::{Any, Outcome};
use crate::model::{
    Call, Choice, Context, Detail, Kind, Name, Native, Options, Pool, Record, Value, Wording, dice_count,
};

const GROUP: &str = "Best play";
const GAMES: &str = "Whole games";

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "choose",
        group: GROUP,
        signature: "choose(list) or choose(name: option, ...)",
        about: "The option that the player picks, knowing all that was rolled before it and nothing after. An option may be a roll. `best` says how to pick.",
        examples: &["mean(best({ roll r = d6; choose(keep: r, again: d6) }))"],
        params: &["...", "*"],
        run: Some(&Native::new("choose", &[Any], |call, cx| choose(call, false, cx))),
    },
    Entry {
        name: "enemy_chooses",
        group: GROUP,
        signature: "enemy_chooses(list) or enemy_chooses(name: option, ...)",
        about: "As `choose`, picked by an opponent who wants the opposite.",
        examples: &["mean(best({ roll r = d6; enemy_chooses(allow: r, jinx: d6) }))"],
        params: &["...", "*"],
        run: Some(&Native::new("enemy_chooses", &[Any], |call, cx| choose(call, true, cx))),
    },
    Entry {
        name: "in_secret",
        group: GROUP,
        signature: "in_secret(ours, theirs)",
        about: "The list of two picks: the player's from the first list, and the opponent's from the second, neither seeing the other's. `best` plays the mixes that neither side can exploit.",
        examples: &[
            "P(best({ roll picks = in_secret([\"left\", \"right\"], [\"left\", \"right\"]); picks[1] != picks[2] }))",
        ],
        params: &["ours", "theirs"],
        run: Some(&Native::new("in_secret", &[Outcome], secret::in_secret)),
    },
    Entry {
        name: "may_reroll",
        group: GROUP,
        signature: "may_reroll(p, up_to: all, times: 1)",
        about: "The pool is thrown. The player sees it and throws any of its dice again, at most `up_to` of them, and may do so `times` times. Any other roll counts as one die.",
        examples: &["mean(best(may_reroll(3d6, up_to: 1)))", "P(best(largest_set(may_reroll(5d6, times: 2)) == 5))"],
        params: &["p", "up_to?", "times?"],
        run: Some(&MAY_REROLL),
    },
    Entry {
        name: "best",
        group: GROUP,
        signature: "best(rule, by: the outcome, aim: \"high\")",
        about: "An ordinary roll: the rule, with every choice made so that the mean of `by(outcome)` is highest, or lowest with aim: \"low\". Without `by`, a number counts as itself, true and `win` as 1, and false, `draw` and `loss` as 0. `explain best(...)` shows how to play.",
        examples: &["mean(best(choose([2d6, d12])))", "P(best(choose([2d6, d12]), by: damage => damage >= 11) >= 11)"],
        params: &["rule", "by?", "aim?"],
        run: Some(&Native::new("best", &[Any, Outcome], tactics::best)),
    },
    Entry {
        name: "in_turn",
        group: GAMES,
        signature: "in_turn(items, start: s, step: (s, item) => s2, until: s => false)",
        about: "The state after a step for each item in order: turns, phases or activations. A step may throw dice and hold choices, and its result is rolled before the next. `until` is asked before each step.",
        examples: &["mean(in_turn(1..3, start: 10, step: (hp, turn) => hp - d4, until: hp => hp <= 3))"],
        params: &["items", "start", "step", "until?"],
        run: Some(&Native::new("in_turn", &[Outcome, Any], in_turn::in_turn)),
    },
    Entry {
        name: "play",
        group: GAMES,
        signature: "play(rule, ours: \"best\", theirs: \"best\", by: the outcome, aim: \"high\")",
        about: "An ordinary roll: the rule, with each side's choices made by a tactic. That is \"best\", \"random\", \"search\" for a game too large to solve, a habit that scores the state after a step, or `never` or `always`. `explain play(...)` is a playtest report, and `roll play(...)` tells one game.",
        examples: &["mean(play({ roll r = d6; choose(keep: r, again: d6) }, ours: \"random\"))"],
        params: &["rule", "ours?", "theirs?", "by?", "aim?"],
        run: Some(&Native::new("play", &[Any, Outcome], tactics::play)),
    },
    Entry {
        name: "never",
        group: GAMES,
        signature: "never(option, tactic: \"best\")",
        about: "A tactic for `play`: that tactic, with an option or a list of them struck out wherever another is left.",
        examples: &["mean(play({ roll r = d6; choose(keep: r, again: d6) }, ours: never(\"again\")))"],
        params: &["option", "tactic?"],
        run: Some(&Native::new("never", &[Any, Outcome], |call, _| tactics::limited(call, false))),
    },
    Entry {
        name: "always",
        group: GAMES,
        signature: "always(option, tactic: \"best\")",
        about: "A tactic for `play`: that tactic, with an option, or one of a list, taken wherever it is offered.",
        examples: &["mean(play({ roll r = d6; choose(keep: r, again: d8) }, ours: always(\"again\")))"],
        params: &["option", "tactic?"],
        run: Some(&Native::new("always", &[Any, Outcome], |call, _| tactics::limited(call, true))),
    },
    Entry {
        name: "track",
        group: GAMES,
        signature: "track(game, reading)",
        about: "A list of {item, played, value} for each step of the game's outermost `in_turn`: the chance that the step is taken, and the roll of `reading(state)` after it. A game that has ended keeps its last state. It prints as a fan chart.",
        examples: &["[mean(t.value) for t in track(in_turn(1..3, start: 10, step: (hp, turn) => hp - d4), hp => hp)]"],
        params: &["game", "reading"],
        run: Some(&Native::new("track", &[Any, Outcome], tactics::track)),
    },
];

static MAY_REROLL: Native = Native::new("may_reroll", &[Any, Outcome], may_reroll);

fn choose(call: Call, enemy: bool, cx: &mut Context) -> Result<Value> {
    let name = call.native.name;
    let options = match call.args {
        [Value::Roll(_), Value::Record(named)] if named.fields.is_empty() => return Ok(call.once_thrown(0)),
        [Value::Hand(hand), Value::Record(named)] if named.fields.is_empty() => Value::list(hand.dice(cx)?.0.to_vec()),
        [options @ (Value::List(_) | Value::Record(_)), Value::Record(named)] if named.fields.is_empty() => {
            options.clone()
        }
        [named] => named.clone(),
        [given @ .., Value::Record(named)] => {
            let items =
                Value::list(given.iter().chain(named.fields.iter().map(|(_, option)| option)).cloned().collect());
            return Err(Fault::new(format!("`{name}` takes one list of options, or options that all have names"))
                .help(format!("write {name}({items}), or {name}(keep: …, again: …)")));
        }
        _ => unreachable!("the named arguments come last"),
    };
    let count = options.parts().count();
    if count == 0 {
        return Err(Fault::new(format!("`{name}` has nothing to pick from, since its list of options is empty"))
            .help("give it an option that is always there, or ask first: if len(options) == 0 then … else …"));
    }
    cx.budget.spend(100 + 10 * count as u64)?;
    let has_records = options.parts().any(|option| matches!(option, Value::Record(_)));
    let options = match has_records.then(|| Record::padding(options.parts().collect::<Vec<_>>().into_iter())).flatten()
    {
        Some(names) => options.map_parts(|option| Ok(Record::padded(option, &names)))?,
        None => options,
    };
    Ok(Choice { options: Options::Listed(options), enemy, site: call.span, wording: None }.value())
}

fn may_reroll(call: Call, cx: &mut Context) -> Result<Value> {
    static COUNTED: Native = Native::new("may_reroll ", &[Outcome, Any], |call, cx| {
        let [count, die, up_to, times] = call.args else { unreachable!("called with four arguments") };
        MAY_REROLL.on([Pool::of(count.clone(), die.clone(), call.span)?, up_to.clone(), times.clone()], call.span, cx)
    });
    let [given, up_to, times] = call.args else { unreachable!("called with three arguments") };
    if given.as_bind().is_some() {
        match engine::endings(given, cx)? {
            Endings { hands: true, .. } => return Err(thrown_already()),
            Endings { pools: true, others: true, .. } => {
                return Err(Fault::new("this gives dice on some throws and a plain value on others, so it could count as a pool or as one die")
                    .help("to treat the whole result as one die, write: may_reroll(sum(…))\nto treat its dice one by one, put `may_reroll` inside the branch that has them"));
            }
            Endings { pools: true, .. } => return call.through(0, cx),
            _ => {}
        }
    }
    let pool = match given {
        Value::Roll(_) | Value::Target(_) => given.clone().thrown(call.span),
        other => Pool::read(other, call.span, cx)?.ok_or_else(|| other.unfit("what may be thrown again", "dice"))?,
    };
    if let Some(Kind::Pool(Pool::Dice { die, count: count @ Value::Roll(_) })) = pool.kind() {
        return COUNTED.on([count.clone(), die.clone(), up_to.clone(), times.clone()], call.span, cx);
    }
    let mut dice = Vec::new();
    gather(&pool, &mut dice, cx)?;
    // `up_to: all` names the built-in `all`.
    let up_to = up_to.given().filter(|up_to| !matches!(up_to, Value::Function(_)));
    let all = dice.iter().map(|(_, count)| u64::from(*count)).sum();
    let up_to = up_to.map_or(Ok(all), |up_to| up_to.natural("`up_to`"))?.min(all);
    let times = times.given().map_or(Ok(1), |times| times.natural("`times`"))?;
    if up_to == 0 || times == 0 {
        return if pool.is_pool() { Ok(pool) } else { Pool::of(Value::Int(1), pool, call.span) };
    }
    let options = Options::Rerolls { pool, dice, up_to, times };
    Ok(Choice { options, enemy: false, site: call.span, wording: None }.value())
}

/// Each kind of die in a pool, with how many there are.
fn gather(pool: &Value, dice: &mut Vec<(Value, u32)>, cx: &mut Context) -> Result<()> {
    cx.budget.spend(100 + 5 * dice.len() as u64)?;
    let (die, count) = match pool.kind() {
        Some(Kind::Pool(Pool::Join(parts))) => return parts.iter().try_for_each(|part| gather(part, dice, cx)),
        Some(Kind::Pool(Pool::Dice { count: Value::Roll(_), .. })) => {
            return Err(Fault::new("`may_reroll` needs to know how many dice of each kind there are")
                .help("throw the number first: { roll n = d3; may_reroll(pool((n)d6, d8)) }"));
        }
        Some(Kind::Pool(Pool::Dice { die, count })) => (die, dice_count(count)?),
        Some(Kind::Pool(_)) => {
            return Err(Fault::new("`may_reroll` cannot throw dice that are already kept, dealt, exploded or picked out").help(format!(
                "put it round the plain dice, as in highest(may_reroll(4d6), 3); or for the total, write: may_reroll(sum({pool}))"
            )));
        }
        Some(_) => (pool, 1),
        None => return Err(thrown_already()),
    };
    match dice.iter_mut().find(|(other, _)| other == die) {
        Some((_, known)) => *known = dice_count(&Value::Int(i64::from(*known) + i64::from(count)))?,
        None => dice.extend((count > 0).then(|| (die.clone(), count))),
    }
    Ok(())
}

fn thrown_already() -> Fault {
    Fault::new("`may_reroll` cannot throw dice that are already rolled")
        .help("put it where the dice are thrown: roll r = may_reroll(3d6)\nfor a second chance, write: may_reroll(3d6, times: 2)")
}

/// What the compiler knows of a call that makes a choice.
#[derive(Clone, Debug)]
pub(in crate::eval) struct ChoiceCall {
    /// The names in sight, by slot.
    pub names: Vec<(usize, Name)>,
    pub labels: Option<Arc<[String]>>,
    /// Its result, where its options are constants. A large game makes the same choice millions of times.
    pub constant: Option<OnceLock<Value>>,
}

impl Entry {
    pub(in crate::eval) fn makes_a_choice(&self) -> bool {
        self.group == GROUP && self.name != "best"
    }
}

impl ChoiceCall {
    /// What `call` gives, with the author's words for it if it is to be shown.
    pub fn made(
        &self,
        frame: &mut [Value],
        span: Span,
        cx: &mut Context,
        call: impl FnOnce(&mut [Value], &mut Context) -> Result<Value>,
    ) -> Result<Value> {
        cx.met_choice = true;
        let made = match self.constant.as_ref().and_then(OnceLock::get) {
            Some(made) => made.clone(),
            None => call(frame, cx)?,
        };
        self.constant.iter().for_each(|constant| _ = constant.get_or_init(|| made.clone()));
        let Some(choice) =
            Choice::at_start_of(&made).filter(|choice| cx.detail != Detail::Chances && choice.site == span)
        else {
            return Ok(made);
        };
        let known = self.names.iter().filter(|_| cx.detail == Detail::Strategy);
        let known = known.filter_map(|(slot, name)| Some((*name, frame.get(*slot)?.given()?.clone()))).collect();
        Ok(Choice { wording: Some(Box::new(Wording { labels: self.labels.clone(), known })), ..choice.clone() }.value())
    }
}
