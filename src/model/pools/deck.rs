//! The cards that are dealt from.

use crate::model::{Meta, Value};

/// Each card with its copies, none of them 0, in the author's order. A card may stand in several places.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Deck(Vec<(Value, u32)>);

impl Deck {
    pub fn new(stacks: impl IntoIterator<Item = (Value, u32)>) -> Self {
        Self(stacks.into_iter().filter(|(_, copies)| *copies > 0).collect())
    }

    /// A deck is often written with like cards together, which then cost as one.
    pub fn of(cards: &[Value]) -> Self {
        let alike = |a: &Value, b: &Value| matches!(a, Value::Int(_) | Value::Text(_)) && a == b;
        Self(cards.chunk_by(alike).map(|stack| (stack[0].clone(), stack.len() as u32)).collect())
    }

    pub fn stacks(&self) -> &[(Value, u32)] {
        &self.0
    }

    /// One card from each stack.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = &Value> + Clone {
        self.0.iter().map(|(card, _)| card)
    }

    pub fn cards(&self) -> impl Iterator<Item = &Value> + Clone {
        self.0.iter().flat_map(|(card, copies)| std::iter::repeat_n(card, *copies as usize))
    }

    pub fn size(&self) -> u64 {
        self.0.iter().map(|(_, copies)| u64::from(*copies)).sum()
    }

    /// As a list.
    pub fn value(&self) -> Value {
        Value::list(self.cards().cloned().collect())
    }

    /// None if it has no such card.
    pub fn without(mut self, card: &Value) -> Option<Self> {
        self.0.iter_mut().find(|(own, _)| own == card)?.1 -= 1;
        Some(Self::new(self.0))
    }

    pub(super) fn meta(&self, start: Meta) -> Meta {
        start.with_all(self.kinds()).with_ids(self.0.iter().map(|(_, copies)| Value::Int((*copies).into()).id()))
    }
}
