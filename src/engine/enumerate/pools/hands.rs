//! The outcomes of `roll` on a pool whose throw cannot stay open: hands that hold the answers to its view, or all its dice.

use std::sync::Arc;

use super::joint::Source;
use super::plain_pool::{Choices, Dice, PlainPool, faces_of};
use super::swept_readings::{Answers, swept};
use crate::diagnostic::{Cause, Result, Span};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{
    Deck, Die, Fingerprint, Hand, Key, Kind, Known, Origin, Outline, Part, Pick, Pool, Question, Reading, Record,
    Selection, Value, values::faces,
};
use crate::prob::{Dist, Uncertainty, limits};

const FEW_KINDS: usize = 20;

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn hands(&mut self, pool: &Value, site: Fingerprint) -> Result<Outcomes<W>> {
        if matches!(pool, Value::Hand(_)) {
            return Ok(Dist::certain(pool.clone()));
        }
        // One die, or one card of a few kinds, has hardly more hands than a question of it has answers.
        let single = match pool.kind() {
            Some(Kind::Die(_) | Kind::Rerolled { .. }) => Some(self.faces(pool)?),
            Some(Kind::Pool(Pool::Deal { cards, count: 1 })) => {
                // The total of one truth is a number, but for a bare die.
                let has_no_truths =
                    |card: &Shared<W>| !card.outcomes.iter().any(|face| matches!(face, Value::Truth(_)));
                Some(self.card(cards)?).filter(|card| card.len() <= FEW_KINDS && has_no_truths(card))
            }
            _ => None,
        };
        if let Some(die) = single {
            let faces = Value::list(die.outcomes.iter().rev().cloned().collect());
            self.cx.budget.spend(300 * die.len() as u64)?;
            return die.map(|face| Ok(Hand::of_sorted(vec![face.clone()], faces.clone()).thrown_from(pool)));
        }
        let view = self.cx.views.get(&site).cloned().unwrap_or_default();
        let whole = self.cx.whole_hands || view.whole || (view.readings.len() > 3 && has_few_hands(pool));
        let part = |answers, outline| Part {
            known: Known::new(Origin::Site(site), answers),
            dice: Selection::Thrown(0),
            outline,
        };
        if let Some(Kind::Pool(Pool::Deals { cards, counts })) = pool.kind() {
            if whole || !view.readings.is_empty() {
                return self.whole_deals(cards, counts);
            }
            let unread = counts.iter().map(|_| part(Vec::new(), Outline::default()).value());
            return Ok(Dist::certain(Value::list(unread.collect())));
        }
        if !whole {
            match self.joint(&[Source { pool: pool.clone(), deck: None }], &view.readings) {
                // A question that some hands cannot answer may never be put to those hands. Of a rule's records, which
                // may not add up, only one field may be wanted.
                Err(fault)
                    if fault.cause == Cause::Mistake
                        && (pool.meta().contents.steps
                            || view.readings.iter().any(|it| !matches!(it, Reading::One(_, Question::Total)))) => {}
                other => {
                    let (answers, outline) = (other?, self.outline(pool)?);
                    let ids: Vec<_> = view.readings.iter().map(Reading::id).collect();
                    self.cx.budget.spend(400 * answers.len() as u64)?;
                    let known = |answers: &Answers| ids.iter().copied().zip(answers.iter().cloned()).collect();
                    return answers.map(|answers| Ok(part(known(answers), outline.clone()).value()));
                }
            }
        }
        self.listed_hands(pool)
    }

    /// Every hand, with all its dice.
    fn listed_hands(&mut self, pool: &Value) -> Result<Outcomes<W>> {
        let pools = self.plain_pools(pool)?;
        self.then(&pools, |this, pool| {
            let faces = Value::list(faces_of([pool]));
            this.whole_hands(pool)?.map(|dice| Ok(hand_of(dice, &faces))).map(Arc::new)
        })
    }

    /// Each hand as a list, highest first.
    pub(in crate::engine::enumerate) fn whole_hands(&mut self, pool: &PlainPool<W>) -> Result<Outcomes<W>> {
        // A pool has at least as many hands as its most varied dice, which is often reason enough to refuse.
        let least = pool
            .dice
            .iter()
            .filter(|dice| !dice.dealt && pool.dice.len() == 1)
            .map(|dice| hands_of(dice.faces.len(), pool.kept.len()))
            .fold(1.0, f64::max);
        limits::states(least as usize)?;
        limits::steps((least * pool.kept.len() as f64) as usize)?;
        self.swept_plain(pool, &Question::Dice)
    }

    pub(in crate::engine::enumerate) fn swept_plain(
        &mut self,
        pool: &PlainPool<W>,
        question: &Question,
    ) -> Result<Outcomes<W>> {
        let reading = Reading::One(Selection::Thrown(0), question.clone());
        swept(&[(0, pool.clone())], &[], &[reading], self.cx)?.map(|answers| Ok(answers[0].clone()))
    }

    fn whole_deals(&mut self, cards: &Deck, counts: &[u32]) -> Result<Outcomes<W>> {
        let sources = dealt(cards, counts, 0);
        let every = |hand: u32| Reading::One(Selection::Thrown(hand), Question::Dice);
        let hands = self.joint(&sources, &(0..counts.len() as u32).map(every).collect::<Vec<_>>())?;
        self.cx.budget.spend(400 * (hands.len() * counts.len()) as u64)?;
        let faces = faces::all_of(cards.kinds());
        hands.map(|hands| Ok(Value::list(hands.iter().map(|dice| hand_of(dice, &faces)).collect())))
    }

    /// Picked dice are not independent, so as plain pools each hand of them is a choice of its own.
    pub(in crate::engine::enumerate) fn picked_pools(&mut self, pick: &Pick, pools: &[Value]) -> Result<Choices<W>> {
        let hands = pools.iter().map(|pool| self.listed_hands(pool).map(Arc::new)).collect::<Result<Vec<_>>>()?;
        let picked = self.product(&hands, |hands, cx| Hand::picked(pick, &Hand::all(hands).unwrap_or_default(), cx))?;
        self.cx.budget.spend(1000 * picked.len() as u64)?;
        let outcomes = picked.outcomes.iter().map(|hand| self.rolled_pool(hand)).collect::<Result<_>>()?;
        Ok(Dist { outcomes, weights: picked.weights, total: picked.total, uncertainty: picked.uncertainty })
    }

    /// A hand as a plain pool. Faces that no die shows are still visited by `fold_faces`.
    pub(in crate::engine::enumerate) fn rolled_pool(&mut self, hand: &Value) -> Result<PlainPool<W>> {
        let Value::Hand(hand) = hand else { unreachable!("only a hand is rolled") };
        let (dice, faces) = hand.dice(self.cx)?;
        let mut shown = PlainPool::showing(dice);
        let unseen =
            Dist::collect(faces.parts().map(|face| (face.clone(), W::one())), W::one(), Uncertainty::default());
        shown.dice.push(Dice { faces: Arc::new(unseen), count: 0, dealt: false });
        Ok(shown)
    }

    /// As far as it can be told without working out a rule.
    pub(in crate::engine::enumerate) fn outline(&mut self, pool: &Value) -> Result<Outline> {
        let key = Key::of(pool);
        if let Some(known) = self.outlines.get(&key) {
            return Ok(known.clone());
        }
        let mut all = Vec::new();
        let outline = match self.faces_and_size(pool, &mut all) {
            Ok(Some(size)) if Record::padding(all.iter()).is_none() => {
                self.cx.budget.spend(60 * all.len() as u64)?;
                Outline::new(faces::all_of(all.iter()), size)
            }
            Err(fault) if matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork | Cause::Unread) => {
                return Err(fault);
            }
            // If the pool is ever read, the fault will come up then.
            _ => Outline::new(Value::Nothing, None),
        };
        self.outlines.insert(key, outline.clone());
        Ok(outline)
    }

    /// Gathers a pool's faces, and gives its size if that is fixed. None if the faces cannot be told.
    fn faces_and_size(&mut self, pool: &Value, all: &mut Vec<Value>) -> Result<Option<Option<u64>>> {
        let (die, size) = match pool.kind() {
            Some(Kind::Pool(Pool::Dice { die, count })) => (die, count.to_i64().map(|count| count as u64)),
            Some(Kind::Pool(Pool::Exploding { die, .. })) => (die, None),
            Some(Kind::Pool(Pool::Deal { cards, count })) => {
                all.extend(cards.kinds().cloned());
                return Ok(Some(Some((*count).into())));
            }
            Some(Kind::Pool(Pool::Join(parts))) => {
                let sizes =
                    parts.iter().map(|part| self.faces_and_size(part, all)).collect::<Result<Option<Vec<_>>>>()?;
                return Ok(sizes.map(|sizes| sizes.into_iter().sum()));
            }
            Some(Kind::Pool(Pool::SomeRerolled { pool, times: Some(_), .. })) => return self.faces_and_size(pool, all),
            Some(Kind::Pool(_)) | None => return Ok(None),
            Some(_) => (pool, Some(1)),
        };
        // No dice of a rule that calls itself are how that rule ends.
        if die.meta().contents.steps && (size == Some(0) || !self.recursion.is_idle()) {
            return Ok(None);
        }
        let faces = self.faces(die)?;
        all.extend_from_slice(&faces.outcomes);
        // A rule that is still closing in on its own result may yet gain faces.
        Ok((faces.uncertainty.lost == 0.0 || !die.meta().contents.steps).then_some(size))
    }
}

/// Hands from one deck, as pools numbered from `first`.
pub(in crate::engine::enumerate) fn dealt(cards: &Deck, counts: &[u32], first: u32) -> Vec<Source> {
    let hand = |&count: &u32| Pool::Deal { cards: cards.clone(), count }.value(Span::default());
    counts.iter().map(|count| Source { pool: hand(count), deck: Some(first) }).collect()
}

fn hand_of(dice: &Value, faces: &Value) -> Value {
    Hand::of_sorted(dice.parts().cloned().collect(), faces.clone()).value()
}

/// How many different hands like dice with so many `kinds` of face can show, or a huge number.
pub(in crate::engine::enumerate) fn hands_of(kinds: usize, count: usize) -> f64 {
    (1..kinds.min(count + 1).min(60)).fold(1.0, |ways, i| ways * (count.max(kinds - 1) + i) as f64 / i as f64)
}

/// Whether listing the hands is cheaper than starting over for question after question.
fn has_few_hands(pool: &Value) -> bool {
    let Some(Kind::Pool(Pool::Dice { die, count: Value::Int(count) })) = pool.kind() else { return false };
    matches!(die.kind(), Some(Kind::Die(Die::Sides(sides))) if hands_of(*sides as usize, *count as usize) < 100_000.0)
}
