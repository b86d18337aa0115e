//! The states of `may_reroll`.

use std::sync::Arc;

use super::builder::{Builder, Layout};
use super::order;
use crate::diagnostic::Result;
use crate::engine::explore::rest::Rest;
use crate::engine::fast_forms::Branch;
use crate::model::{Closure, Hand, Kind, Move, Options, Record, Rerolls, Roll, Value};
use crate::prob::game::{DiceKind, State, Step, SubHands};
use crate::sorting::Sorting;

impl Builder<'_> {
    /// The hands in which a `may_reroll` can end. [`Self::place_rerolls`] puts in the states on the way to them.
    pub(super) fn rerolls(&mut self, state: State, choice: &Roll, then: &Closure, rest: &Rest) -> Result<Branch> {
        let Kind::Choice(asked) = &choice.kind else { unreachable!("called for a choice") };
        let Options::Rerolls { pool, dice, up_to, times } = &asked.options else { unreachable!("called for re-rolls") };
        self.has_picks = true;
        let key = (pool.id(), *up_to);
        if !self.layouts.contains_key(&key) {
            let layout = self.layout(dice, *up_to, *times).map_err(|fault| choice.blame(fault))?;
            self.layouts.insert(key, Arc::new(layout));
        }
        let layout = self.layouts[&key].clone();
        let (states, edges) = layout.hands.round_size();
        let all = |each: usize| each as f64 * *times as f64;
        self.room
            .plan(&self.graph, layout.pools.len() as f64, all(states), all(edges))
            .map_err(|fault| choice.blame(fault))?;
        self.cx.budget.spend((10.0 * all(states + edges)) as u64)?;
        self.note(state, |this| {
            let (hands, faces) = (layout.hands.clone(), layout.faces.clone());
            Move::Rerolls(this.decision(choice, then, rest), Rerolls { hands, faces, first: 0, times: *times as u32 })
        });
        let branch = Branch { step: Step::Throw(layout.first_throw), outcomes: layout.pools.clone() };
        self.rerolling = Some((layout, *times as u32));
        Ok(branch)
    }

    pub(super) fn place_rerolls(&mut self, state: State, layout: &Layout, times: u32, ends: &[State]) {
        let first = layout.hands.add_to(&mut self.graph, times, ends);
        self.graph.set(state, Step::Throw(layout.first_throw), first..first + ends.len() as State);
        if let Some(Move::Rerolls(_, rerolls)) = self.moves.as_mut().and_then(|moves| moves.get_mut(&state)) {
            rerolls.first = first;
        }
    }

    fn layout(&mut self, dice: &[(Value, u32)], up_to: u64, times: u64) -> Result<Layout> {
        let mut listed = Vec::new();
        for (die, _) in dice {
            listed.push(self.throws.list(die, self.cx)?.ok_or_else(|| order::many("in the dice of `may_reroll`"))?);
        }
        let shape = dice.iter().zip(&listed).map(|((_, count), die)| (*count, die.outcomes.len()));
        let (hands, states) = SubHands::size(shape.clone(), up_to);
        // Each part of a hand lists its dice, so very many dice count as steps too.
        let each = shape.map(|(count, faces)| f64::from(count) + faces as f64).sum::<f64>() / 4.0;
        self.room.plan(&self.graph, hands, states * times as f64, (states - hands) * each + hands)?;

        let names = Record::padding(listed.iter().flat_map(|die| &die.outcomes)).unwrap_or_default();
        let padded = |face: &Value| if names.is_empty() { face.clone() } else { Record::padded(face, &names) };
        let mut faces: Vec<(Value, usize, usize)> = Vec::new();
        for (kind, die) in listed.iter().enumerate() {
            faces.extend(die.outcomes.iter().enumerate().map(|(edge, face)| (padded(face), kind, edge)));
        }
        faces.order();
        let kind = |((_, count), die): (&(Value, u32), &Arc<crate::model::Listed>)| DiceKind {
            count: *count,
            odds: die.odds,
            faces: vec![0; die.outcomes.len()],
        };
        let mut kinds: Vec<DiceKind> = dice.iter().zip(&listed).map(kind).collect();
        (0..).zip(&faces).for_each(|(number, (_, kind, edge))| kinds[*kind].faces[*edge] = number);
        let faces: Arc<[Value]> = faces.into_iter().map(|(face, ..)| face).collect();

        let hands = SubHands::new(kinds, up_to, self.player(false), &mut self.cx.budget)?;
        let first_throw = hands.first_throw(&self.throws.odds, &mut self.cx.budget)?;
        let mut possible: Vec<Value> = faces.iter().rev().cloned().collect();
        possible.dedup();
        let possible = Value::list(possible);
        let pool = |hand: &[u32]| {
            Hand::whole(hand.iter().map(|&face| faces[face as usize].clone()).collect(), possible.clone())
        };
        let pools = hands.hands().map(pool).collect();
        Ok(Layout { hands: Arc::new(hands), faces, pools, first_throw: self.throws.add(first_throw) })
    }
}
