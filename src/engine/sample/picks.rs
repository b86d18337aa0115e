//! Throws dice that are picked by their faces, and deals cards.

use rand::RngExt;

use super::thrower::Thrower;
use super::thrown_pool::{ThrownPool, counts};
use crate::answer::Fate;
use crate::diagnostic::Result;
use crate::model::{Deck, Hand, Pick, Value, values::faces};
use crate::sorting::Sorting;

impl Thrower {
    /// The dice that are not picked are marked as dropped. A second pool is shown apart.
    pub(super) fn fill_picked(
        &mut self,
        pick: &Pick,
        pools: &[Value],
        thrown_pool: &mut ThrownPool,
        lists: &mut Vec<Value>,
    ) -> Result<()> {
        let start = thrown_pool.len();
        self.fill(&pools[0], thrown_pool, lists)?;
        let other = pools.get(1).map(|other| self.any_hand(other)).transpose()?;
        let mut live: Vec<usize> = (start..thrown_pool.len()).filter(|&i| counts(thrown_pool[i].1)).collect();
        self.cx.budget.spend(30 * live.len() as u64)?;
        live.order_by(|&a, &b| thrown_pool[b].0.cmp(&thrown_pool[a].0));
        let dice: Vec<Value> = live.iter().map(|&i| thrown_pool[i].0.clone()).collect();
        let picked = pick.apply(&dice, other.as_ref().map_or(&[], Hand::shown), &mut self.cx)?;
        let mut picked = picked.iter().peekable();
        for (i, die) in live.into_iter().zip(&dice) {
            if picked.next_if_eq(&die).is_none() {
                thrown_pool[i].1 = Fate::Dropped;
            }
        }
        Ok(())
    }

    /// In the order drawn.
    pub(super) fn deal(&mut self, cards: &Deck, count: u32) -> Result<Vec<Value>> {
        self.cx.budget.spend(50 * cards.size())?;
        let mut deck: Vec<&Value> = cards.cards().collect();
        Ok((0..count).map(|_| deck.swap_remove(self.rng.random_range(0..deck.len() as u32) as usize).clone()).collect())
    }

    /// A list of hands from one deck.
    pub(super) fn deal_hands(&mut self, cards: &Deck, counts: &[u32]) -> Result<Value> {
        let (mut dealt, faces) = (self.deal(cards, counts.iter().sum())?.into_iter(), faces::all_of(cards.kinds()));
        let hand = |(number, &count): (usize, &u32)| {
            let hand: Vec<Value> = dealt.by_ref().take(count as usize).collect();
            if let Some(log) = &mut self.log {
                let shown: ThrownPool = hand.iter().map(|card| (card.clone(), Fate::Kept)).collect();
                log.note(format!("hand {}", number + 1), &shown);
            }
            Hand::whole(hand, faces.clone())
        };
        Ok(Value::list(counts.iter().enumerate().map(hand).collect()))
    }
}
