//! Units, fights and casualties.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Entry;
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::Takes::{Any, Outcome, Total};
use crate::model::{
    Call, Clash, Context, Fight, HitGroup, Kind, Meta, Native, Op, Rank, Roll, Unit, Value, Volley, dice_count,
};
use crate::number::Number;
use crate::prob::sums::damage::Defenders;

const GROUP: &str = "Fights";
const MOST_UNITS: usize = 1000;

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "unit",
        group: GROUP,
        signature: "unit(models, attack: hits, damage: 1, spill: false, wounds: 1, morale: none, initiative: 0, save: none)",
        about: "Like models in a fight. `attack` is the hits that one model scores in a turn; in its place, `volley` is a function from the models left to the whole unit's hits. `save` stops each hit on this unit on that roll. `morale` is (left, lost) => whether it holds.",
        examples: &["P(fight(unit(5, attack: 4+), unit(2, attack: bucket 3 4+, wounds: 2)).result)"],
        params: &["models", "attack?", "volley?", "damage?", "spill?", "wounds?", "morale?", "initiative?", "save?"],
        run: Some(&Native::new("unit", &[Total], unit)),
    },
    Entry {
        name: "fight",
        group: GROUP,
        signature: "fight(a, b, first: by initiative, rounds: no limit, clash: none)",
        about: "Two sides strike until one is beaten. It is a roll of {result, a, b}: win, draw or loss for a, and the models that each side has left. A side may be a list of units, in the order in which they take hits, which adds `a_units` and `b_units`. `first` is \"a\" or \"b\". `clash` is (a_left, b_left) => {a: hits, b: hits}, in place of their attacks.",
        examples: &[
            "odds(fight(unit(6, attack: 5+), unit(4, attack: 3+), first: \"a\").result)",
            "mean(fight(unit(6, attack: 5+), unit(4, attack: 3+), rounds: 1).b)",
            "P(fight([unit(5, attack: 5+), unit(1, attack: 2+, save: 4+)], unit(4, attack: 4+)).a_units[2] == 1)",
            "P(fight(unit(3), unit(4), clash: (ours, theirs) => if d8 > d6 then {a: 1} else {b: 1}).result)",
        ],
        params: &["a", "b", "first?", "rounds?", "clash?"],
        run: Some(&Native::new("fight", &[Outcome], |call, _| fight(call, false))),
    },
    Entry {
        name: "fight_rounds",
        group: GROUP,
        signature: "fight_rounds(a, b, first: by initiative, rounds: no limit, clash: none)",
        about: "The number of rounds begun in that fight.",
        examples: &["mean(fight_rounds(unit(6, attack: 5+), unit(4, attack: 3+)))"],
        params: &["a", "b", "first?", "rounds?", "clash?"],
        run: Some(&Native::new("fight_rounds", &[Outcome], |call, _| fight(call, true))),
    },
    Entry {
        name: "casualties",
        group: GROUP,
        signature: "casualties(hits, models: no limit, damage: 1, wounds: 1, spill: false)",
        about: "The models that one volley removes. Damage is rolled for each hit, and what a model cannot take is lost unless it spills. For mixed weapons, `hits` is a list of {hits, damage, spill}.",
        examples: &["mean(casualties(bucket 10 4+, models: 3, damage: d3, wounds: 2))"],
        params: &["hits", "models?", "damage?", "wounds?", "spill?"],
        run: Some(&Native::new("casualties", &[Any, Outcome, Total], |call, cx| {
            let (lost, wounds) = wounds_lost(call, cx)?;
            Op::FloorDivide.apply(lost, Value::count(wounds), call.span, cx)
        })),
    },
    Entry {
        name: "wounds_lost",
        group: GROUP,
        signature: "wounds_lost(hits, models: no limit, damage: 1, wounds: 1, spill: false)",
        about: "As `casualties`, but the wounds that the volley takes off, with those of a model that is left hurt.",
        examples: &["mean(wounds_lost(bucket 10 4+, models: 3, damage: d3, wounds: 2))"],
        params: &["hits", "models?", "damage?", "wounds?", "spill?"],
        run: Some(&Native::new("wounds_lost", &[Any, Outcome, Total], |call, cx| Ok(wounds_lost(call, cx)?.0))),
    },
];

fn wounds(value: &Value) -> Result<usize> {
    match value.given().map_or(Ok(1), |wounds| wounds.natural("`wounds`"))? {
        0 => Err(Fault::new("each model needs at least 1 wound")),
        wounds @ ..=1_000_000_000 => Ok(wounds as usize),
        _ => Err(Fault::because(Cause::Limit, "this model would pass the limit of 1,000,000,000 wounds")
            .help("use fewer wounds")),
    }
}

/// A whole number from 0 up, a truth, a target, or a roll that is checked when it is thrown.
fn amount(value: &Value, what: &str) -> Result<Value> {
    if !matches!(value, Value::Roll(_) | Value::Target(_)) {
        value.natural(what)?;
    }
    Ok(value.clone())
}

fn unit(call: Call, cx: &mut Context) -> Result<Value> {
    let [models, attack, volley, damage, spill, toughness, morale, initiative, save] = call.args else {
        unreachable!("it has nine parameters")
    };
    cx.budget.spend(300)?;
    let attack = match (attack, volley) {
        (Value::Nothing, Value::Nothing | Value::Function(_)) => volley.clone(),
        (Value::Nothing, _) => {
            return Err(volley
                .unfit("`volley`", "a function of the models left")
                .help("write, for example: volley: left => bucket left 4+"));
        }
        (Value::Function(_), Value::Nothing) => {
            return Err(attack
                .unfit("`attack`", "one model's hits")
                .help("a function of the models left is written as `volley:`"));
        }
        (_, Value::Nothing) => amount(attack, "`attack`")?,
        _ => return Err(Fault::new("a unit has an `attack` or a `volley`, not both")),
    };
    let morale = match morale {
        Value::Nothing => None,
        Value::Function(test) => Some(test.clone()),
        other => {
            return Err(other.unfit("`morale`", "a function").help(format!("write: morale: (left, lost) => {other}")));
        }
    };
    if !matches!(save, Value::Nothing | Value::Target(_) | Value::Roll(_) | Value::Truth(_)) {
        let fault = save.unfit("`save`", "a target, or a roll of true or false");
        return Err(if save.is_numeric() { fault.help(format!("write: save: {save}+")) } else { fault });
    }
    let initiative = initiative.given().cloned().unwrap_or(Value::Int(0));
    initiative.number("`initiative`")?;
    Ok(Unit {
        models: amount(models, "the number of models")?.thrown(call.span),
        attack,
        damage: damage.given().map_or(Ok(Value::Int(1)), |damage| amount(damage, "`damage`"))?,
        spill: spill.given().map_or(Ok(false), |spill| spill.truth("`spill`"))?,
        wounds: wounds(toughness)?,
        save: save.clone().thrown(call.span),
        morale,
        initiative,
        span: call.span,
        meta: Meta::default(),
    }
    .value())
}

fn fight(call: Call, counts_rounds: bool) -> Result<Value> {
    let [a, b, first, rounds, clash] = call.args else { unreachable!("it has five parameters") };
    let is_chosen_by_dice = |side: &Value| side.parts().any(|unit| matches!(unit, Value::Roll(_)));
    if let Some(place) = [a, b].into_iter().position(is_chosen_by_dice) {
        return Ok(call.once_thrown(place));
    }
    let sides = [side(a)?, side(b)?];
    let clash = match clash {
        Value::Nothing => None,
        Value::Function(rule) => Some(Clash { rule: rule.clone(), span: call.span }),
        other => {
            return Err(other
                .unfit("`clash`", "a function of the models left on each side")
                .help("write, for example: clash: (ours, theirs) => {a: bucket ours 4+, b: bucket theirs 5+}"));
        }
    };
    if let Some(unarmed) = sides.iter().flatten().find(|unit| unit.attack.is_nothing() && clash.is_none()) {
        return Err(Fault::new("a unit needs an `attack` or a `volley`, unless the fight has a `clash`")
            .help("write, for example: unit(10, attack: bucket 1 4+ 4+), or attack: 0 for one that never strikes")
            .at(unarmed.span));
    }
    let by_side = |turns: [usize; 2]| [0, 1].map(|side| vec![turns[side]; sides[side].len()]);
    let turns = match first {
        Value::Nothing if clash.is_some() => by_side([0, 0]),
        Value::Nothing => turns_by_initiative(&sides)?,
        _ if clash.is_some() => {
            return Err(Fault::new("in a `clash` both sides strike at once, so neither can be `first`")
                .help("leave out `first`, and give that side its advantage inside the clash"));
        }
        Value::Text(side) if side.text == "a" => by_side([0, 1]),
        Value::Text(side) if side.text == "b" => by_side([1, 0]),
        other => {
            return Err(other
                .unfit("`first`", "\"a\" or \"b\"")
                .help("write first: \"a\" for the first unit named, or first: \"b\" for the second"));
        }
    };
    let rounds = rounds.given().map(|rounds| rounds.natural("`rounds`")).transpose()?;
    let listed = [a, b].iter().any(|side| matches!(side, Value::List(_)));
    let fight = Fight { sides, turns, listed, clash, rounds, counts_rounds, only: None };
    Ok(Roll::value(Kind::Fight(Box::new(fight)), call.span))
}

fn side(side: &Value) -> Result<Vec<Arc<Unit>>> {
    let unit = |value: &Value, what: &str, wanted: &str| match value {
        Value::Unit(unit) => Ok(Arc::clone(unit)),
        other => Err(other.unfit(what, wanted).help("write, for example: unit(10, attack: 4+)")),
    };
    let Value::List(list) = side else {
        return Ok(vec![unit(side, "each side of a fight", "a unit or a list of units")?]);
    };
    match list.items.len() {
        0 => Err(Fault::new("a side of this fight is an empty list").help("for no models, write: unit(0, attack: 0)")),
        1..=MOST_UNITS => list.items.iter().map(|item| unit(item, "each item in a side", "a unit")).collect(),
        _ => Err(Fault::because(Cause::Limit, "this side would pass the limit of 1,000 units")
            .help("put like models in one unit")),
    }
}

/// The highest initiative has turn 0, and equal ones share a turn.
fn turns_by_initiative(sides: &[Vec<Arc<Unit>>; 2]) -> Result<[Vec<usize>; 2]> {
    let mut levels: Vec<Number> = Vec::new();
    let mut turn = |unit: &Arc<Unit>| {
        let initiative = unit.initiative.number("`initiative`")?;
        let (mut low, mut high) = (0, levels.len());
        while low < high {
            let middle = low.midpoint(high);
            match levels[middle].compare(&initiative)? {
                Ordering::Greater => low = middle + 1,
                Ordering::Equal => return Ok(middle),
                Ordering::Less => high = middle,
            }
        }
        levels.insert(low, initiative);
        Ok(low)
    };
    // A turn's number is known only once every level has its place.
    sides.iter().flatten().try_for_each(|unit| turn(unit).map(drop))?;
    let [a, b] = sides.each_ref().map(|units| units.iter().map(&mut turn).collect::<Result<_>>());
    Ok([a?, b?])
}

/// The roll of them, and the wounds of one model.
fn wounds_lost(call: Call, cx: &mut Context) -> Result<(Value, usize)> {
    let [hits, models, damage, toughness, spill] = call.args else { unreachable!("it has five parameters") };
    let wounds = wounds(toughness)?;
    let models =
        models.given().map_or(Ok(u32::MAX), |models| models.natural("`models`").and_then(|_| dice_count(models)))?;
    let damage = damage.given().map_or(Ok(Value::Int(1)), |damage| amount(damage, "`damage`"))?;
    let hit_group = HitGroup {
        hits: hits.clone(),
        damage,
        spill: spill.given().map_or(Ok(false), |spill| spill.truth("`spill`"))?,
    };
    let lost = Volley::roll(
        hit_group,
        &[Rank {
            defenders: Defenders { wounds, capacity: wounds.saturating_mul(models as usize) },
            save: Value::Nothing,
        }],
        0,
        call.span,
        cx,
    )?;
    Ok((lost, wounds))
}
