//! The parts of a rule that hold no choice. The enumerator lists each, and it becomes one throw of the game.
//!
//! A rule's later steps are code, so only trying tells whether it holds a choice. Once a try has met one, rolls that go
//! on with the same code are followed step by step with no further try, which is right whether they hold one or not.

use std::sync::Arc;

use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::Chances;
use crate::engine::enumerate::for_ever;
use crate::engine::listing::{attempt, fraction_allowance};
use crate::model::{Context, Die, Fingerprint, Kind, Listed, Pool, Roll, Tag, Value};
use crate::prob::game::{Odds, SubHands};
use crate::prob::{Exact, Lookup, Wide};
use crate::settings::MethodChoice;

/// Outcomes that are remembered, past which it starts afresh.
const MOST_REMEMBERED: usize = 500_000;
/// What it is worth to learn whether a rule is endless.
const LOOK: u64 = 30_000_000;
/// Pools with no more hands than these are thrown die by die: to be shown, and to be handed on as pools.
const FEW_TO_SHOW: f64 = 300.0;
const FEW_TO_HAND_ON: f64 = 5000.0;

/// What was found in the first rule that went on with some code.
#[derive(Clone, Copy, PartialEq)]
enum Nature {
    Chooses,
    /// It has no choice and no end to its states, so it must be cut as the enumerator cuts it.
    Endless,
    Ordinary,
}

#[derive(Default)]
pub(super) struct Throws {
    pub odds: Vec<Odds>,
    /// Whether thrown pools are to be shown.
    shown: bool,
    /// The most hands of any pool that `roll` has thrown.
    most_hands: Option<f64>,
    /// None for a roll that holds a choice.
    listed: Lookup<Fingerprint, Option<Arc<Listed>>>,
    remembered: usize,
    numbers: Lookup<Fingerprint, u32>,
    natures: Lookup<Fingerprint, Nature>,
}

impl Throws {
    pub fn new(shown: bool) -> Self {
        Self { shown, ..Self::default() }
    }

    /// For another game, with the odds that this one took. None if a hand in it may have gone stale, or it is large.
    pub fn for_another_game(self, odds: Vec<Odds>) -> Option<Self> {
        (self.most_hands.is_none() && odds.len() < 10_000).then_some(Self { odds, ..self })
    }

    /// The odds of so many edges that are equally likely.
    pub fn even(&mut self, edges: usize, cx: &mut Context) -> Result<u32> {
        let die = Roll::value(Kind::Die(Die::Sides(edges as i64)), Default::default());
        Ok(self.list(&die, cx)?.expect("a die holds no choice").odds)
    }

    /// None if it holds a choice.
    pub fn list(&mut self, roll: &Value, cx: &mut Context) -> Result<Option<Arc<Listed>>> {
        if let Some(known) = self.listed.get(&roll.id()) {
            return Ok(known.clone());
        }
        if let Some(Kind::Hands { pool, site }) = roll.kind() {
            let hands = hands_of(pool);
            self.most_hands = Some(self.most_hands.map_or(hands, |most| most.max(hands)));
            if self.shown
                && hands <= FEW_TO_SHOW
                && !std::mem::replace(&mut cx.views.entry(*site).or_default().whole, true)
            {
                cx.views_changed();
            }
        }
        let listed = match chances(roll, cx) {
            Ok(chances) => {
                let odds = self.number(&chances, cx)?;
                Some(Arc::new(Listed { roll: roll.clone(), outcomes: chances.outcomes().to_vec(), odds }))
            }
            Err(fault) if fault.cause == Cause::Unsettled => {
                roll.as_bind().inspect(|(.., then)| _ = self.natures.insert(then.code(), Nature::Chooses));
                None
            }
            Err(fault) => return Err(fault),
        };
        self.remembered += 4 + listed.as_ref().map_or(0, |listed| listed.outcomes.len());
        if self.remembered > MOST_REMEMBERED {
            (self.listed, self.remembered) = Default::default();
        }
        self.listed.insert(roll.id(), listed.clone());
        Ok(listed)
    }

    /// As [`Self::list`], but None also where it is likely to hold a choice.
    pub fn list_unless_it_may_choose(&mut self, roll: &Value, cx: &mut Context) -> Result<Option<Arc<Listed>>> {
        match if self.may_choose(roll, 6) { Ok(None) } else { self.list(roll, cx) } {
            // It is followed step by step, since the player may be able to keep out of it.
            Err(fault) if fault.message == for_ever().message && !matches!(roll.kind(), Some(Kind::Pool(_))) => {
                Ok(None)
            }
            listed => listed,
        }
    }

    fn may_choose(&self, value: &Value, depth: u32) -> bool {
        let inside = |part: &Value| self.may_choose(part, depth - 1);
        match value.kind() {
            _ if depth == 0 || !value.meta().contents.steps => false,
            Some(Kind::Bind { source, then }) => match source.kind() {
                Some(Kind::Choice(_)) => true,
                Some(Kind::Best(_)) => false,
                _ => self.natures.get(&then.code()) == Some(&Nature::Chooses) || inside(source),
            },
            Some(Kind::Map { args, .. }) => args.iter().any(inside),
            Some(Kind::Total(part) | Kind::Throw(part)) => inside(part),
            _ => value.parts().any(inside),
        }
    }

    /// Whether a rule, which goes on with `code`, is like one whose states have no end.
    pub fn is_endless(&mut self, rule: &Value, code: Fingerprint, cx: &mut Context) -> Result<bool> {
        if let Some(nature) = self.natures.get(&code) {
            return Ok(*nature == Nature::Endless);
        }
        let nature = match attempt::<Wide>(rule, LOOK, u64::MAX, cx) {
            Ok(chances) if chances.lost() > 0.0 => Nature::Endless,
            Err(fault) if fault.cause == Cause::Unsettled => Nature::Chooses,
            Err(fault) if matches!(fault.cause, Cause::Unread | Cause::Interrupted | Cause::OutOfWork) => {
                return Err(fault);
            }
            _ => Nature::Ordinary,
        };
        self.natures.insert(code, nature);
        Ok(nature == Nature::Endless)
    }

    /// Whether a rolled pool that the rule ends in can be asked for its dice at little cost.
    pub fn hands_are_few(&self) -> bool {
        self.most_hands.is_some_and(|hands| hands <= FEW_TO_HAND_ON)
    }

    pub fn add(&mut self, odds: Odds) -> u32 {
        self.odds.push(odds);
        self.odds.len() as u32 - 1
    }

    /// Throws with the same weights share their odds.
    fn number(&mut self, chances: &Chances, cx: &mut Context) -> Result<u32> {
        cx.budget.spend(200 + 60 * chances.outcomes().len() as u64)?;
        let (odds, key) = match chances {
            Chances::Exact(dist) => {
                let weights = dist.weights.iter().map(|weight| Fingerprint::of_natural(&weight.to_big()));
                let key = Fingerprint::of(Tag::Odds, None::<u64>).then_all(weights);
                if let Some(number) = self.numbers.get(&key) {
                    return Ok(*number);
                }
                (Odds::exact(&dist.weights, &dist.total), key)
            }
            Chances::Float(dist) => {
                let odds = Odds::float(&dist.weights, &dist.total, dist.uncertainty.lost);
                let parts = odds.shares.iter().chain([&odds.error]).map(|x| x.to_bits()).collect::<Vec<_>>();
                let parts = parts.into_iter().map(|bits| Fingerprint::small(Tag::Digits, bits));
                let key = Fingerprint::of(Tag::Odds, Some(odds.lost.to_bits())).then_all(parts);
                (odds, key)
            }
        };
        let number = self.numbers.get(&key).copied().unwrap_or_else(|| self.add(odds));
        self.numbers.insert(key, number);
        Ok(number)
    }
}

/// Every outcome of a roll, in fractions if they are allowed and affordable, and never from throws.
pub(super) fn chances(roll: &Value, cx: &mut Context) -> Result<Chances> {
    let chances = match cx.settings.method {
        MethodChoice::Float => attempt::<Wide>(roll, u64::MAX, u64::MAX, cx),
        // Fractions refuse the game later, if they come to need these chances.
        _ => match attempt::<Exact>(roll, u64::MAX, fraction_allowance(cx), cx) {
            Err(fault) if fault.cause == Cause::NotExact => attempt::<Wide>(roll, u64::MAX, u64::MAX, cx),
            other => other,
        },
    };
    match chances {
        Ok(chances) if chances.method().throws().is_finite() => Err(sampled()),
        Err(fault) if fault.cause == Cause::Limit && fault.help.as_ref().is_some_and(|help| help.contains("sample")) => {
            Err(fault.help("best play needs every outcome, so ask about less at once: smaller numbers, or a count in place of a whole hand"))
        }
        other => other,
    }
}

pub(super) fn sampled() -> Fault {
    Fault::new("best play is never guessed from samples, and this rule rests on one")
        .help("use the roll itself in place of `sample`, or write its chances out: chance(22%)")
}

/// How many hands a pool can show. Infinite, unless it is plain dice.
fn hands_of(pool: &Value) -> f64 {
    let faces = |die: &Value| match die.kind() {
        Some(Kind::Die(Die::Sides(sides))) => usize::try_from(*sides).ok(),
        Some(Kind::Die(Die::Faces(faces, _))) if !faces.iter().any(|(face, _)| face.has_dice()) => Some(faces.len()),
        _ => None,
    };
    match pool.kind() {
        Some(Kind::Pool(Pool::Dice { die, count: Value::Int(count) })) if let Some(faces) = faces(die) => {
            SubHands::size([(*count as u32, faces)].into_iter(), 0).0
        }
        Some(Kind::Pool(Pool::Kept { pool, .. })) => hands_of(pool),
        Some(Kind::Pool(Pool::Join(parts))) => parts.iter().map(hands_of).product(),
        Some(Kind::Pool(_)) => f64::INFINITY,
        _ => faces(pool).map_or(1.0, |faces| faces as f64),
    }
}
