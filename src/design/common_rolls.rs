//! The rolls that rulebooks ask for, simplest first.

use super::search::Search;
use super::whole_roll::WholeRoll;
use super::words::table;
use crate::answer::{Datum, Design};
use crate::diagnostic::{Fault, Result, Span};
use crate::model::{Context, Die, Keep, Kind, Op, Pool, Roll, Stage, Value};
use crate::prob::OrderedSet;
use crate::settings::MethodChoice;
use crate::sorting::Sorting;

const USUAL_SIDES: [i64; 6] = [4, 6, 8, 10, 12, 20];
const USUAL_MOST: u64 = 3;
const NARROW: &str = "give fewer kinds of dice, or a smaller `most`";
/// The least that it costs to build a roll and list its chances.
const LEAST_COST: u64 = 20_000;

/// A roll, after what orders it: its dice, all their sides, and the sides of its largest die.
type Candidate = ([u64; 3], Value);

struct OwnedDie {
    sides: u64,
    listed: WholeRoll,
}

/// Either argument may be left out.
pub(crate) fn common_rolls(dice: &Value, most: &Value, span: Span, cx: &mut Context) -> Result<Value> {
    let most = most.given().map_or(Ok(USUAL_MOST), |most| most.natural("`most`"))?;
    if most == 0 {
        return Err(Fault::new("`most` is the most dice in a roll, so it must be at least 1"));
    }
    // No throws can show that two rolls have the same chances.
    let method = std::mem::replace(&mut cx.settings.method, MethodChoice::Auto);
    let rolls = distinct(dice, most, span, cx);
    cx.settings.method = method;
    let rolls = rolls?;
    let number = |whole: i64| Datum::Number(whole.into());
    let row = |one: &WholeRoll| vec![one.roll.datum(), number(one.lowest()), number(one.highest())];
    let design = Design::new("common_rolls", table(["Rule", "Lowest", "Highest"], rolls.iter().map(row).collect()));
    Ok(Value::designed(rolls.into_iter().map(|one| one.roll).collect(), design))
}

/// What `common_rolls()` gives, with the chances that it has had to work out.
pub(super) fn usual_rolls(span: Span, cx: &mut Context) -> Result<Vec<WholeRoll>> {
    distinct(&Value::Nothing, USUAL_MOST, span, cx)
}

fn distinct(dice: &Value, most: u64, span: Span, cx: &mut Context) -> Result<Vec<WholeRoll>> {
    let dice = owned(dice, span, cx)?;
    let search = |count| Search { tool: "common_rolls", count, things: "rolls", narrow: NARROW };
    search(how_many(&dice, most)).plan(LEAST_COST, cx)?;
    let mut candidates = Vec::new();
    sums(&dice, most, None, &mut candidates, span, cx)?;
    for (place, die) in dice.iter().enumerate().filter(|_| most > 1) {
        for less in &dice[..=place] {
            let difference = Op::Subtract.apply(die.listed.roll.clone(), less.listed.roll.clone(), span, cx)?;
            candidates.push(([2, die.sides + less.sides, die.sides], difference));
        }
        for count in 2..=most {
            let rolls = of_like_dice(&die.listed, count, span)?;
            candidates.extend(rolls.into_iter().map(|roll| ([count, count * die.sides, die.sides], roll)));
        }
    }
    candidates.order_by_key(|(size, _)| *size);
    let list = |index: u64, cx: &mut Context| WholeRoll::of(&candidates[index as usize].1, "a common roll", span, cx);
    let (mut rolls, mut seen) = (search(candidates.len() as u64).all(cx, list)?, OrderedSet::default());
    rolls.retain(|roll| {
        // The same chance may come from different counts of ways, so its last bits may differ.
        let chances: Vec<u32> = roll.rough.iter().map(|&chance| (chance as f32).to_bits()).collect();
        seen.insert((roll.outcomes.clone(), chances))
    });
    Ok(rolls)
}

/// Fewest sides first.
fn owned(dice: &Value, span: Span, cx: &mut Context) -> Result<Vec<OwnedDie>> {
    let dice = match dice {
        Value::Nothing => USUAL_SIDES.map(|sides| Roll::value(Kind::Die(Die::Sides(sides)), span)).to_vec(),
        Value::Roll(_) => vec![dice.clone()],
        list => list.items("`dice`")?.to_vec(),
    };
    if dice.is_empty() {
        return Err(Fault::new("the list of dice is empty").help("write, for example: dice: [d6, d10]"));
    }
    let mut owned = Vec::new();
    for die in dice.into_iter().collect::<OrderedSet<_>>() {
        let sides = match die.kind() {
            Some(Kind::Die(Die::Sides(sides))) => *sides as u64,
            Some(Kind::Die(Die::Faces(faces, _))) => {
                faces.iter().fold(0u64, |sides, (_, ways)| sides + u64::from(u32::try_from(ways).unwrap_or(u32::MAX)))
            }
            _ => {
                return Err(die
                    .unfit("each of `dice`", "one die")
                    .help("write, for example: dice: [d6, d10], most: 4"));
            }
        };
        owned.push(OwnedDie { sides, listed: WholeRoll::of(&die, "each of `dice`", span, cx)? });
    }
    owned.order_by_key(|die| die.sides);
    Ok(owned)
}

fn how_many(dice: &[OwnedDie], most: u64) -> u64 {
    let (kinds, most) = (dice.len() as f64, most as f64);
    let sums = (1..=dice.len()).map(|kind| (most + kind as f64) / kind as f64).product::<f64>().round() - 1.0;
    let targets: usize = dice.iter().map(|die| die.listed.outcomes.len() - 1).sum();
    (sums + kinds * (kinds + 1.0) / 2.0 + (most - 1.0) * (kinds * most + targets as f64)) as u64
}

/// Every sum of `start` and up to `room` more of these dice, written with the largest first.
fn sums(
    dice: &[OwnedDie],
    room: u64,
    start: Option<&Candidate>,
    found: &mut Vec<Candidate>,
    span: Span,
    cx: &mut Context,
) -> Result<()> {
    for (place, die) in dice.iter().enumerate() {
        for count in 1..=room {
            cx.budget.spend(500)?;
            let (one, sides) = (die.listed.roll.clone(), die.sides.saturating_mul(count));
            let pool = if count == 1 { one } else { Pool::of(Value::Int(count as i64), one, span)? };
            let sum = match start {
                None => ([count, sides, die.sides], pool),
                Some(([dice, all, largest], roll)) => {
                    ([dice + count, all.saturating_add(sides), *largest], Op::Add.apply(roll.clone(), pool, span, cx)?)
                }
            };
            sums(&dice[..place], room - count, Some(&sum), found, span, cx)?;
            found.push(sum);
        }
    }
    Ok(())
}

/// With the highest or the lowest kept, and as buckets.
fn of_like_dice(die: &WholeRoll, count: u64, span: Span) -> Result<Vec<Value>> {
    let pool_of = |die: Value| Pool::of(Value::Int(count as i64), die, span);
    let (pool, mut rolls) = (pool_of(die.roll.clone())?, Vec::new());
    for count in 1..count {
        let kept = |highest| Pool::Kept { pool: pool.clone(), keep: Keep { highest, drop: false, count } }.value(span);
        rolls.extend([true, false].map(kept));
    }
    for &threshold in &die.outcomes[1..] {
        let passes = Kind::Passes(vec![Stage { test: die.target(threshold).thrown(span), save: false }]);
        rolls.push(Roll::value(Kind::Total(pool_of(Roll::value(passes, span))?), span));
    }
    Ok(rolls)
}
