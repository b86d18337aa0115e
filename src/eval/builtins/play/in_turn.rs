//! `in_turn`: a step for each item, with the state rolled between steps. `model/games/turn.rs` shows its phases.

use std::sync::{Arc, LazyLock};

use crate::diagnostic::{Fault, Result, Span};
use crate::eval::forms;
use crate::model::{Call, Closure, Code, Context, Detail, Fingerprint, Kind, Mark, Name, Phase, Roll, Value};

pub(super) fn in_turn(call: Call, cx: &mut Context) -> Result<Value> {
    let [items, start, step, until] = call.args else { unreachable!("called with four arguments") };
    let count = items.items("what `in_turn` goes through")?.len();
    if !matches!(step, Value::Function(_)) {
        return Err(step.unfit("`step`", "a function").help("it takes the state and an item: step: (g, turn) => …"));
    } else if !matches!(until, Value::Nothing | Value::Function(_)) {
        return Err(until.unfit("`until`", "a function").help("it takes the state: until: g => g.models == 0"));
    }
    cx.met_choice = true;
    let plan = Value::list(vec![items.clone(), step.clone(), until.clone()]);
    let turns = Turns { plan: &plan, taken: 0, span: call.span };
    if let Value::Roll(_) = start {
        return turns.once_rolled(start.clone(), None, cx);
    } else if start.has_dice() {
        return Err(dice_in_the_state(start));
    }
    // Steps with no dice and no choice give a plain value, as any function does.
    let mut state = start.clone();
    for taken in 0..count {
        let turns = Turns { taken, ..turns };
        state = match turns.asked(&state, cx)? {
            ends if ends.has_dice() => ends,
            ends if ends.truth(UNTIL)? => break,
            _ => turns.stepped(&state, cx)?,
        };
        if state.has_dice() {
            return Ok(Turns { taken: 0, ..turns }.mark(start.clone()));
        }
    }
    Ok(state)
}

const UNTIL: &str = "what `until` gives";

/// An `in_turn` with so many steps taken.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Turns<'a> {
    pub plan: &'a Value,
    pub taken: usize,
    pub span: Span,
}

impl Turns<'_> {
    /// The items, the step and `until`.
    pub fn arguments(&self) -> &[Value; 3] {
        let Value::List(plan) = self.plan else { unreachable!("the plan is a list") };
        plan.items[..].try_into().expect("a plan has three parts")
    }

    fn parts(&self) -> (&[Value], &Closure, &Value) {
        let [Value::List(items), Value::Function(step), until] = self.arguments() else {
            unreachable!("it is checked")
        };
        (&items.items, step, until)
    }

    /// Of the `roll` between two steps. None of the author's has a negative number.
    pub fn site(&self) -> i64 {
        -10 - i64::from(self.span.start)
    }

    fn waiting(&self, source: Value, phase: Phase, state: Value) -> Value {
        static CODES: LazyLock<[Arc<dyn Code>; 4]> =
            LazyLock::new(|| Phase::ALL.map(|phase| Arc::new(Stepper { phase, names: None }) as _));
        let held = [self.plan.clone(), Value::count(self.taken), state];
        let then = Closure::new(CODES[phase as usize].clone(), held.into());
        Roll::value(Kind::Bind { source, then }, self.span)
    }

    fn mark(&self, state: Value) -> Value {
        self.waiting(Mark::SOURCE, if self.taken == self.parts().0.len() { Phase::Over } else { Phase::Ready }, state)
    }

    /// A truth, or a roll of one.
    fn asked(&self, state: &Value, cx: &mut Context) -> Result<Value> {
        let Value::Function(until) = self.parts().2 else { return Ok(Value::Truth(false)) };
        Ok(until.call(std::slice::from_ref(state), self.span, cx)?.totalled(cx)?.thrown(self.span))
    }

    fn stepped(&self, state: &Value, cx: &mut Context) -> Result<Value> {
        let (items, step, _) = self.parts();
        cx.budget.spend(100)?;
        let next = step.call(&[state.clone(), items[self.taken].clone()], self.span, cx)?;
        Ok(self.as_state(next))
    }

    /// A target that a step gives is thrown.
    fn as_state(&self, next: Value) -> Value {
        if let Value::Target(_) = next { next.thrown(self.span) } else { next }
    }

    /// Goes on from a mark.
    pub fn ready(&self, state: &Value, cx: &mut Context) -> Result<Value> {
        match self.asked(state, cx)? {
            ends if ends.has_dice() => Ok(self.waiting(ends, Phase::Asked, state.clone())),
            ends => self.unless(&ends, state, cx),
        }
    }

    /// Goes on from what `until` said.
    fn unless(&self, ends: &Value, state: &Value, cx: &mut Context) -> Result<Value> {
        if ends.truth(UNTIL)? {
            return Ok(self.waiting(Mark::SOURCE, Phase::Over, state.clone()));
        }
        let next = self.stepped(state, cx)?;
        Self { taken: self.taken + 1, ..*self }.once_rolled(next, Some(state), cx)
    }

    /// Comes to a mark once `next` is rolled. `before` is the state that it was worked out from.
    pub fn once_rolled(&self, next: Value, before: Option<&Value>, cx: &mut Context) -> Result<Value> {
        let next = self.as_state(next);
        if !next.has_dice() {
            return Ok(self.mark(next));
        }
        let source = forms::as_hands(next, self.site(), self.span, cx)?;
        let told = before.filter(|_| cx.detail == Detail::Strategy).and_then(|it| Some((it, Mark::names(self.plan)?)));
        let Some((before, names)) = told else { return Ok(self.waiting(source, Phase::Stepped, Value::Nothing)) };
        // Advice may speak of the state and the item.
        let held = [self.plan, &Value::count(self.taken), before, &self.parts().0[self.taken - 1]].map(Value::clone);
        let code = Stepper { phase: Phase::Stepped, names: Some(names.map(|name| Name::new(&name))) };
        let then = Closure::new(Arc::new(code), held.into_iter().collect());
        Ok(Roll::value(Kind::Bind { source, then }, self.span))
    }
}

#[derive(Debug)]
pub(in crate::eval) struct Stepper {
    phase: Phase,
    /// Of the state and the item, if it holds them for advice.
    names: Option<[Name; 2]>,
}

impl Code for Stepper {
    fn id(&self) -> Fingerprint {
        self.phase.id()
    }

    fn signature(&self) -> String {
        "in_turn(…)".to_owned()
    }

    fn call(&self, held: &[Value], args: &[Value], _: &[Name], span: Span, cx: &mut Context) -> Result<Value> {
        let [plan, Value::Int(taken), state, ..] = held else { unreachable!("built by `waiting`") };
        let turns = Turns { plan, taken: *taken as usize, span };
        cx.budget.spend(100)?;
        match self.phase {
            Phase::Ready if let Some(last) = args[0].parts().next() => Ok(last.clone()),
            Phase::Ready => turns.ready(state, cx),
            Phase::Asked => turns.unless(&args[0], state, cx),
            Phase::Stepped => Ok(turns.mark(args[0].clone())),
            Phase::Over => Ok(state.clone()),
        }
    }

    fn captured_name(&self, place: usize) -> Option<(Name, bool)> {
        Some((*self.names?.get(place.checked_sub(2)?)?, true))
    }
}

/// The state is rolled after each step, so a weapon's die in it would be thrown once and then stay a number.
#[cold]
fn dice_in_the_state(start: &Value) -> Fault {
    let mut die = start;
    while let Some(part) = die.parts().find(|part| part.has_dice()) {
        die = part;
    }
    Fault::new(format!("`start` holds dice ({die}): are they thrown once before the game, or at each use?")).help(
        "to throw them once, write: { roll first = …; in_turn(…, start: first, …) }\nto throw them at each use, keep only what changes in the state, and read the dice from where they are defined: units[u].Damage",
    )
}
