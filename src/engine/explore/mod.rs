//! Follows a rule to every state that it can reach, and gives each its edges: they throw, choose, add or end.
//!
//! A state is what is still to be played, with the stack of what waits for it. Equal ones are one, so a run of `roll`s
//! stays small and a rule that comes back to itself closes a cycle. Chains and games differ only in their [`Purpose`].
//!
//! The first states are values, which the ordinary code takes on. Once a rule proves large, its rewritten code takes
//! over, and hands back any state that it cannot follow. So nothing is ever explored a second time.

pub(super) mod rest;
mod states;

use crate::diagnostic::{Cause, Result};
use crate::engine::fast_forms::{Branch, Guide, Machine};
use crate::model::{Context, Kind, Mark, Name, Phase, Roll, Value};
use crate::prob::Fan;
use crate::prob::game::{State, Step};
use rest::{Next, Rest, Then};
pub(super) use states::Manner;
use states::{Node, States};

/// What a rule of several states costs before it is worth rewriting.
const WORTH_REWRITING: u64 = 60_000;
/// So is one that goes on from a throw of this many outcomes. A state that is found as a value must throw its dice whole.
const MANY_OUTCOMES: usize = 48;

/// What the states are wanted for, which decides how far a value is taken apart and what its steps are called.
pub(super) trait Purpose {
    fn cx(&mut self) -> &mut Context;

    /// What comes first in a value, by the ordinary code.
    fn open(&mut self, state: State, value: &Value, rest: &Rest) -> Result<Opening>;

    /// As [`Guide::branch`].
    fn branch(&mut self, source: &Value) -> Result<Option<Branch>>;

    /// As [`Guide::follows`].
    fn follows(&mut self, rule: &Value) -> Result<bool>;

    /// The step that adds a number to what the rest of a rule gives, if that can be a step.
    fn addition(&mut self, amount: &Value, rest: &Rest) -> Result<Option<Step>>;
}

pub(super) enum Opening {
    End(Step),
    /// The rule goes on with each outcome.
    Bind(Branch, Roll),
    /// Each outcome is more of the rule.
    Onward(Branch),
    /// Each outcome goes to what waits for it.
    Whole(Branch),
    /// This step adds something to what the value gives.
    Add(Step, Value),
    /// The value is played first, and then the rest.
    Inside(Then, Value),
    Instead(Value),
}

pub(super) struct Explorer {
    states: States,
    machine: Option<Box<dyn Machine>>,
    /// The work done when it began.
    began: u64,
    /// Whether it has gone on from [`MANY_OUTCOMES`].
    is_wide: bool,
    /// A throw of one outcome, for a state that only leads to another.
    sure: Option<Step>,
}

impl Explorer {
    /// The rule is state 0.
    pub fn new(rule: &Value, manner: Manner, cx: &mut Context) -> Result<Self> {
        let mut states = States::new(manner);
        states.arrive(Next::Rule(rule.clone()), &None, cx)?;
        Ok(Self { states, machine: None, began: cx.budget.spent(), is_wide: false, sure: None })
    }

    /// How many states have been found.
    pub fn len(&self) -> usize {
        self.states.nodes.len()
    }

    /// Sets numbers aside for the caller's own states, until there are so many in all.
    pub fn spare(&mut self, len: usize) {
        self.states.nodes.resize(len, Node::Done);
    }

    /// The value of a state that has not been expanded, if it is one.
    pub fn waiting(&self, state: State) -> Option<&Value> {
        self.states.value(state).map(|(value, _)| value)
    }

    /// Visits what a state that has not been expanded holds under the author's names.
    pub fn names(&mut self, state: State, visit: &mut dyn FnMut(Name, &Value)) {
        if let (Node::Machine(place), Some(machine)) = (self.states.nodes[state as usize], &mut self.machine) {
            machine.names(place, visit);
        } else if let Some((.., then)) = self.waiting(state).and_then(Value::as_bind) {
            then.names(&mut |name, value| visit(name, value));
        }
    }

    /// As [`Machine::decision`], for a state of the machine's own that nothing waits for.
    pub fn decision(&mut self, state: State, purpose: &mut dyn Purpose) -> Option<(Roll, Vec<(Name, Value)>)> {
        let Node::Machine(place) = self.states.nodes[state as usize] else { return None };
        let is_whole = self.states.has_no_rests();
        self.machine.as_mut().filter(|_| is_whole)?.decision(place, &mut Tour { states: &mut self.states, purpose })
    }

    /// Promises, if it can, that a state just expanded can be expanded again, so that its fan need not be kept.
    pub fn settle(&mut self, state: State) -> bool {
        let Node::Machine(place) = self.states.nodes[state as usize] else { return false };
        self.machine.as_mut().is_some_and(|machine| machine.settle(place))
    }

    /// Fills the fan with a state's edges. It is left empty for a spare number.
    pub fn expand(&mut self, state: State, fan: &mut Fan, purpose: &mut dyn Purpose) -> Result<()> {
        fan.clear();
        let start = match (self.states.nodes[state as usize], &mut self.machine) {
            (Node::Machine(place), Some(machine)) => {
                machine.expand(place, fan, &mut Tour { states: &mut self.states, purpose })?
            }
            (Node::Add(step, to), _) => fan.part(step, [to]),
            _ => match self.states.value(state).cloned() {
                Some((value, rest)) => {
                    let start = self.expand_value(state, value, rest, fan, purpose)?;
                    self.states.release(state);
                    start
                }
                None => return Ok(()),
            },
        };
        if Fan::inner(start).is_none() {
            if self.sure.is_none() {
                self.sure = purpose.branch(&Value::Int(0))?.map(|branch| branch.step);
            }
            fan.clear();
            fan.part(self.sure.expect("a number can be listed"), [start]);
        }
        Ok(())
    }

    /// Takes a value apart until what comes first is a throw, a choice or an addition.
    fn expand_value(
        &mut self,
        state: State,
        mut value: Value,
        mut rest: Rest,
        fan: &mut Fan,
        purpose: &mut dyn Purpose,
    ) -> Result<State> {
        let (Branch { step, outcomes }, next, rule): (_, fn(Value) -> Next, _) = loop {
            if let Some(start) = self.by_machine(state, &value, &rest, fan, purpose)? {
                return Ok(start);
            }
            match purpose.open(state, &value, &rest)? {
                Opening::End(step) => return Ok(fan.part(step, [])),
                Opening::Bind(branch, rule) => break (branch, Next::Rule, Some(rule)),
                Opening::Onward(branch) => break (branch, Next::Rule, None),
                Opening::Whole(branch) => break (branch, Next::Outcome, None),
                Opening::Add(step, part) => break (Branch { step, outcomes: vec![part] }, Next::Rule, None),
                Opening::Inside(then, part) => (rest, value) = (rest::push(rest, then, &value, purpose.cx())?, part),
                Opening::Instead(other) => value = other,
            }
        };
        let onward = |outcome: Value, cx: &mut Context| match rule.as_ref().map(|rule| (rule, &rule.kind)) {
            Some((rule, Kind::Bind { then, .. })) => then.call(&[outcome], rule.span, cx).map_err(|it| rule.blame(it)),
            _ => Ok(outcome),
        };
        let may_rewrite = purpose.cx().settings.caches && !matches!(self.states.manner, Manner::ShownGame);
        if may_rewrite && self.machine.is_none() && outcomes.len() >= MANY_OUTCOMES {
            let (before, mut goes_on) = (purpose.cx().budget.spent(), false);
            for place in [0, outcomes.len() / 2, outcomes.len() - 1] {
                match onward(outcomes[place].clone(), purpose.cx()) {
                    // The first mistake is the one to tell.
                    Err(fault) if fault.cause == Cause::Mistake => {}
                    other => goes_on |= other?.as_bind().is_some(),
                }
            }
            // Where each outcome costs much, the limit on rolls should be met before a machine has stored its own.
            self.is_wide |= goes_on && purpose.cx().budget.spent() - before < WORTH_REWRITING;
            if let Some(start) = self.by_machine(state, &value, &rest, fan, purpose)? {
                return Ok(start);
            }
        }
        let (begun, cx) = (fan.begin(), purpose.cx());
        for outcome in outcomes {
            fan.push(self.states.arrive(next(onward(outcome, cx)?), &rest, cx)?);
        }
        Ok(fan.close(step, begun))
    }

    fn by_machine(
        &mut self,
        state: State,
        value: &Value,
        rest: &Rest,
        fan: &mut Fan,
        purpose: &mut dyn Purpose,
    ) -> Result<Option<State>> {
        let Some((_, source, then)) = value.as_bind() else { return Ok(None) };
        // An `in_turn` is taken over only at a mark, and a bare choice has no code of the author's.
        let (is_mark, is_choice) = (Mark::of(value).is_some(), matches!(source.kind(), Some(Kind::Choice(_))));
        if !is_mark && (is_choice || Phase::first_code(then).is_none() || Phase::of(then).is_some()) {
            return Ok(None);
        }
        let cx = purpose.cx();
        if self.machine.is_none() && cx.settings.caches {
            let is_costly = state > 2 && cx.budget.spent() - self.began > WORTH_REWRITING;
            let is_large = is_costly || self.is_wide;
            self.machine = match self.states.manner {
                Manner::Chain(_) => cx.fast_forms().machine(then, false, is_large, cx),
                Manner::Game => cx.fast_forms().machine(then, true, is_large, cx),
                Manner::LargeGame => cx.fast_forms().machine(then, true, true, cx),
                Manner::ShownGame => None,
            };
            self.states.hands_over = self.machine.is_some() && !is_mark;
        }
        let Some(machine) = &mut self.machine else { return Ok(None) };
        let rest = self.states.number_rest(rest);
        let start = machine.enter(value, rest, fan, &mut Tour { states: &mut self.states, purpose })?;
        if start.is_none() {
            fan.clear();
        }
        Ok(start)
    }
}

/// The explorer while its machine is at work.
struct Tour<'a> {
    states: &'a mut States,
    purpose: &'a mut dyn Purpose,
}

impl Guide for Tour<'_> {
    fn cx(&mut self) -> &mut Context {
        self.purpose.cx()
    }

    fn branch(&mut self, source: &Value) -> Result<Option<Branch>> {
        self.purpose.branch(source)
    }

    fn follows(&mut self, rule: &Value) -> Result<bool> {
        self.purpose.follows(rule)
    }

    fn arrive(&mut self, value: Value, rest: u32) -> Result<State> {
        let rest = self.states.rest(rest);
        self.states.arrive(Next::Rule(value), &rest, self.purpose.cx())
    }

    fn add(&mut self, amount: i64, to: State, rest: u32) -> Result<Option<State>> {
        if let Some(&known) = self.states.additions.get(&(amount, to, rest)) {
            return Ok(Some(known));
        }
        self.purpose.cx().budget.spend(60)?;
        let Some(step) = self.purpose.addition(&Value::Int(amount), &self.states.rest(rest))? else { return Ok(None) };
        let state = self.states.number(Node::Add(step, to));
        self.states.additions.insert((amount, to, rest), state);
        Ok(Some(state))
    }

    fn number(&mut self, place: u32) -> State {
        self.states.number(Node::Machine(place))
    }
}
