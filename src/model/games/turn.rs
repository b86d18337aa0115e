//! Where an `in_turn` stands, as the engines see it.
//!
//! ```text
//! Ready(0) ─until?─▶ step ─▶ Stepped ─▶ Ready(1) ─until?─▶ … ─▶ Over(n) ─▶ the state
//! ```
//!
//! `Ready` and `Over` are *marks*: rules that throw nothing and hold the state. Every way to one state meets there
//! before the next step is worked out, and whoever follows a game sees each step begin and end.

use crate::diagnostic::{Result, Span};
use crate::model::{Closure, Code, Context, Fingerprint, Layer, Tag, Value};

/// What the closure of an `in_turn` waits for. Each holds the plan (`[items, step, until]`), the number of steps taken,
/// and the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Nothing. It asks `until`, and takes the next step.
    Ready,
    /// The dice of `until`.
    Asked,
    /// The result of a step. It lets go of the earlier state, so that equal futures are equal.
    Stepped,
    /// Nothing. It gives the state.
    Over,
}

/// A game between two steps.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub plan: Value,
    pub taken: usize,
    pub state: Value,
    pub over: bool,
    /// Where its `in_turn` is written.
    pub site: Span,
}

/// Where a mark stands in a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    /// How many steps of other `in_turn`s it is inside.
    pub depth: usize,
    pub taken: usize,
    pub over: bool,
}

impl Phase {
    pub const ALL: [Self; 4] = [Self::Ready, Self::Asked, Self::Stepped, Self::Over];

    pub const fn id(self) -> Fingerprint {
        Fingerprint::small(Tag::Turn, self as u64)
    }

    /// With what it holds, if the first thing that the closure does is part of an `in_turn`.
    pub fn of(closure: &Closure) -> Option<(Self, &[Value])> {
        let (code, held) = Self::first_code(closure)?;
        Some((Self::ALL.into_iter().find(|phase| phase.id() == code.id())?, held))
    }

    /// The code that a closure runs first, with what that holds.
    pub fn first_code(closure: &Closure) -> Option<(&dyn Code, &[Value])> {
        let mut first = None;
        closure.layers(&mut |layer| _ = first.get_or_insert(layer));
        if let Layer::Script(code, held) = first? { Some((code, held)) } else { None }
    }
}

impl Mark {
    /// What a mark throws.
    pub const SOURCE: Value = Value::Int(0);

    #[inline]
    pub fn of(rule: &Value) -> Option<Self> {
        let (roll, Value::Int(_), then) = rule.as_bind()? else { return None };
        let (phase @ (Phase::Ready | Phase::Over), [plan, Value::Int(taken), state]) = Phase::of(then)? else {
            return None;
        };
        let (plan, state) = (plan.clone(), state.clone());
        Some(Self { plan, taken: *taken as usize, state, over: phase == Phase::Over, site: roll.span })
    }

    /// What a mark is given in place of its throw, to end at once in this state.
    pub fn skipping_to(state: Value) -> Value {
        Value::list(vec![state])
    }

    /// The list that it goes through.
    pub fn items(&self) -> &Value {
        self.plan.parts().next().expect("a plan starts with its items")
    }

    /// What the author's step calls an item.
    pub fn item_name(&self) -> String {
        Self::names(&self.plan).map(|[_, item]| item).unwrap_or_default()
    }

    /// What a function makes of its state.
    pub fn read(&self, reading: &Value, cx: &mut Context) -> Result<Value> {
        let Value::Function(reading) = reading else { unreachable!("`track` has checked it") };
        Ok(reading.call(std::slice::from_ref(&self.state), self.site, cx)?.totalled(cx)?.thrown(self.site))
    }

    /// What the author's step calls the state and the item.
    pub fn names(plan: &Value) -> Option<[String; 2]> {
        let Value::Function(step) = plan.parts().nth(1)? else { return None };
        let signature = step.signature();
        let mut names = signature.split_once('(')?.1.split_once(')')?.0.split(", ").map(str::to_owned);
        Some([names.next()?, names.next()?])
    }
}
