//! Gives each top-level name of each scope a slot, so that running code looks nothing up by its spelling.

use super::doubts::Doubt;
use crate::eval::builtins;
use crate::model::{Name, Value};
use crate::prob::{Lookup, OrderedMap, OrderedSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(u32);

/// Where a statement stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub file: ScopeId,
    /// Whether that file is a bundled library.
    pub bundled: bool,
    /// The `for` bodies around it, outermost first, each with the names that it defines.
    pub bodies: Vec<(ScopeId, Vec<String>)>,
    /// Loop variables and `ans`, whose values are known before the statement is compiled. Later ones hide earlier ones.
    pub constants: Vec<(String, Value)>,
}

impl Scope {
    /// The scope that a definition of this name belongs to.
    pub fn owner(&self, name: &str) -> ScopeId {
        self.bodies.iter().rfind(|(_, names)| names.iter().any(|own| own == name)).map_or(self.file, |(id, _)| *id)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Linker {
    slots: OrderedSet<(ScopeId, &'static str)>,
    /// For each rule, the top-level names that it uses outside queries.
    reach: Lookup<usize, Vec<usize>>,
    fields: OrderedSet<&'static str>,
    /// The names that some `what_if` gives a value, which then need no definition.
    pub supposed: OrderedSet<&'static str>,
    /// By the slot of the definition that they are about.
    pub(super) doubts: OrderedMap<usize, Vec<Doubt>>,
    scopes: u32,
    routines: i64,
}

impl Linker {
    pub fn new_scope(&mut self) -> ScopeId {
        self.scopes += 1;
        ScopeId(self.scopes)
    }

    pub fn slot(&mut self, scope: ScopeId, name: &str) -> usize {
        self.slots.insert_full((scope, Name::new(name).as_str())).0
    }

    /// The field names that records have been written with.
    pub fn fields(&self) -> impl Iterator<Item = &'static str> {
        self.fields.iter().copied()
    }

    pub(super) fn field(&mut self, name: &str) -> Name {
        let name = Name::new(name);
        self.fields.insert(name.as_str());
        name
    }

    pub(super) fn name(&self, slot: usize) -> &'static str {
        self.slots[slot].1
    }

    pub(super) fn is_built_in(&self, slot: usize) -> bool {
        builtins::function(self.name(slot)).is_some()
    }

    pub(super) fn next_routine(&mut self) -> i64 {
        self.routines += 1;
        self.routines
    }

    pub(super) fn set_reach(&mut self, slot: usize, reach: Vec<usize>) {
        self.reach.insert(slot, reach);
    }

    /// The first few rules that a rule uses, directly or not, itself included. None at all if it comes back to itself.
    pub(super) fn reach(&self, slot: usize) -> OrderedSet<usize> {
        let mut reached = OrderedSet::from_iter([slot]);
        let mut next = 0;
        while let Some(uses) = reached.get_index(next).filter(|_| next < 32).map(|rule| self.reach.get(rule)) {
            if uses.is_some_and(|uses| uses.contains(&slot)) {
                return OrderedSet::default();
            }
            reached.extend(uses.into_iter().flatten().take(32));
            next += 1;
        }
        reached
    }
}
