//! Numbers states in the order in which they are found.

use super::rest::{self, Next, Rest, Then, already_rolled};
use crate::diagnostic::Result;
use crate::model::{Context, Fingerprint, Key, Kind, LiveRolls, Value};
use crate::prob::game::{State, Step};
use crate::prob::{Lookup, OrderedMap, limits};

/// How a rule is explored.
#[derive(Clone, Copy)]
pub(in crate::engine) enum Manner {
    /// It has no choices, and a rolled pool that it ends in gives its total. Rolls are counted against their limit.
    Chain(LiveRolls),
    Game,
    /// One that is known to be worth rewriting.
    LargeGame,
    /// A game whose every throw and choice is to be shown as it is written.
    ShownGame,
}

#[derive(Clone, Copy)]
pub(super) enum Node {
    /// By its place in [`States::values`].
    Value(u32),
    Machine(u32),
    Add(Step, State),
    /// A value that has been expanded, of which only the key is kept, or a spare number.
    Done,
}

pub(super) struct States {
    pub manner: Manner,
    pub nodes: Vec<Node>,
    /// Whether the rest of a block becomes a state once its outcome is known, so that a machine can take it from there.
    pub hands_over: bool,
    /// By the amount, the state that follows, and the number of what waits for the sum.
    pub additions: Lookup<(i64, State, u32), State>,
    known: Lookup<(Key, Fingerprint), State>,
    values: Vec<(Value, Rest)>,
    /// The places in `values` that can be used again.
    free: Vec<u32>,
    /// Those that a machine has been told of.
    rests: OrderedMap<Fingerprint, Rest>,
}

fn id(rest: &Rest) -> Fingerprint {
    rest.as_ref().map(|top| top.id).unwrap_or_default()
}

impl States {
    pub fn new(manner: Manner) -> Self {
        let (nodes, additions, known, values, free, rests) = Default::default();
        Self { manner, nodes, hands_over: false, additions, known, values, free, rests }
    }

    pub fn number(&mut self, node: Node) -> State {
        self.nodes.push(node);
        self.nodes.len() as State - 1
    }

    pub fn value(&self, state: State) -> Option<&(Value, Rest)> {
        if let Node::Value(place) = self.nodes[state as usize] { Some(&self.values[place as usize]) } else { None }
    }

    /// Lets go of a value that has been expanded. It keeps its number.
    pub fn release(&mut self, state: State) {
        if let Node::Value(place) = std::mem::replace(&mut self.nodes[state as usize], Node::Done) {
            self.values[place as usize] = Default::default();
            self.free.push(place);
        }
    }

    pub fn number_rest(&mut self, rest: &Rest) -> u32 {
        self.rests.insert_full(id(rest), rest.clone()).0 as u32
    }

    pub fn has_no_rests(&self) -> bool {
        self.rests.values().all(Option::is_none)
    }

    pub fn rest(&self, number: u32) -> Rest {
        self.rests[number as usize].clone()
    }

    /// The state in which play next has something to throw or choose, or ends.
    pub fn arrive(&mut self, mut next: Next, mut rest: &Rest, cx: &mut Context) -> Result<State> {
        let value = loop {
            let (Next::Rule(value) | Next::Outcome(value)) = &next;
            let Some(top) = rest else {
                break if let Manner::Chain(_) = self.manner { value.clone().totalled(cx)? } else { value.clone() };
            };
            let outcome = match (&next, already_rolled(value)) {
                (_, Some(hand)) => hand.clone(),
                _ if value.has_dice() => break value.clone(),
                (Next::Rule(_), _) => value.clone().totalled(cx)?,
                (Next::Outcome(_), _) => value.clone(),
            };
            if let Some(waiting) = self.hands_over.then(|| top.then.put_off(&outcome)).flatten() {
                rest = &top.below;
                break waiting;
            }
            next = top.then.apply(outcome, cx)?;
            if let (Then::Bind(chain), Next::Rule(value)) = (&top.then, &next)
                && value.has_dice()
                && matches!(&chain.kind, Kind::Bind { then, .. } if then.is_chain())
            {
                return Err(chain.blame(rest::beside(&[])));
            }
            rest = &top.below;
        };
        cx.budget.spend(60)?;
        let new = self.nodes.len() as State;
        let state = *self.known.entry((Key::of(&value), id(rest))).or_insert(new);
        if state == new {
            // Paying for what is kept bounds the memory too.
            cx.budget.spend(120 + 20 * u64::from(value.meta().size))?;
            let place = self.free.pop().unwrap_or(self.values.len() as u32);
            self.values.resize(self.values.len().max(place as usize + 1), Default::default());
            self.values[place as usize] = (value, rest.clone());
            self.number(Node::Value(place));
            if let Manner::Chain(live_rolls) = self.manner {
                limits::rolls(live_rolls.growth())?;
                limits::states(self.nodes.len())?;
            }
        }
        Ok(state)
    }
}
