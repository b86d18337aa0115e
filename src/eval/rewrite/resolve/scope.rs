//! What the slots of a routine stand for, while it is resolved.

use crate::diagnostic::Span;
use crate::eval::code::Slot;
use crate::eval::rewrite::expr::Expr;
use crate::model::{Fingerprint, Name};

#[derive(Clone)]
pub(super) struct Scope {
    pub slots: Vec<Option<Expr>>,
    pub names: Vec<Option<Name>>,
    pub owner: Fingerprint,
    pub frame: usize,
}

impl Scope {
    pub fn new(owner: Fingerprint, frame: usize) -> Self {
        Self { slots: Vec::new(), names: Vec::new(), owner, frame }
    }

    /// Slots are taken in order, so this ends the life of any later ones.
    pub fn with(&self, slot: Slot, name: Option<Name>, value: Expr) -> Self {
        let mut inner = self.clone();
        inner.set(slot, name, value);
        inner
    }

    pub fn set(&mut self, slot: Slot, name: Option<Name>, value: Expr) {
        self.slots.resize(slot, None);
        self.slots.push(Some(value));
        self.names.resize(slot, None);
        self.names.push(name);
    }

    pub fn get(&self, slot: Slot, span: Span) -> Option<Expr> {
        self.slots.get(slot)?.clone().map(|value| if value.parts.is_empty() { Expr { span, ..value } } else { value })
    }
}
