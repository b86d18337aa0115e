//! Plays symbols on from one halt of a game to the next, as the sampler's walk does with values.

use super::symbol::{Form, Made, Sort, Symbol, Waiter};
use super::tape::{Tape, unusual};
use crate::diagnostic::{Result, Span};
use crate::engine;
use crate::eval::code::Throwing;
use crate::model::{Key, Kind, Mark, Name, Options, Value};
use crate::prob::Lookup;

/// What waits, outermost first, and last what the game has halted at.
pub(super) type Stack = Vec<Symbol>;

/// Which parts of an `in_turn`'s state have been seen to change. The others take no slot, and cost nothing.
#[derive(Default)]
pub(super) enum Changes {
    #[default]
    Unseen,
    Never(Value),
    Parts(Vec<Changes>),
    Whole,
}

pub(super) struct Player<'a, 'b> {
    pub tape: &'a mut Tape<'b>,
    pub stack: Stack,
    /// By where the `in_turn` is written.
    pub changes: &'a mut Lookup<Span, Changes>,
}

/// What happens next.
enum Next {
    /// More of the rule, or its end.
    Rule(Symbol),
    /// An outcome, in which rolled pools stay pools.
    Outcome(Symbol),
    Halt(Symbol),
}

pub(super) fn made(symbol: &Symbol) -> &Made {
    let Symbol::Made(made) = symbol else { unreachable!("all that is on a stack is made") };
    made
}

fn whole(count: usize) -> Symbol {
    Symbol::Known(Value::count(count))
}

/// The items, the step and `until`.
fn parts_of(plan: &Symbol) -> Result<(Vec<Symbol>, Symbol, Symbol)> {
    let Some([items, step, until]) = plan.opened().and_then(|(_, parts)| <[Symbol; 3]>::try_from(parts).ok()) else {
        return Err(unusual());
    };
    Ok((items.opened().ok_or_else(unusual)?.1, step, until))
}

fn mark(plan: Symbol, taken: usize, state: Symbol, site: Span) -> Result<Symbol> {
    Ok(Form::Mark { taken, over: taken == parts_of(&plan)?.0.len(), site }.of(vec![plan, state]))
}

impl Tape<'_> {
    /// As the built-in does, it gives a plain value where no step has dice.
    pub fn in_turn(&mut self, by_place: &[Symbol], names: &[Name], named: &[Symbol], span: Span) -> Result<Symbol> {
        let arg = |(place, name): (usize, &str)| {
            let arg = by_place.get(place).or_else(|| Some(&named[names.iter().position(|own| own.as_str() == name)?]));
            arg.cloned().unwrap_or(Symbol::Known(Value::Nothing))
        };
        let [items, start, step, until] = [(0, "items"), (1, "start"), (2, "step"), (3, "until")].map(arg);
        let items = self.items(&items)?;
        if start.has_dice() || self.guessing.is_some() {
            return Err(unusual());
        }
        let mut state = start.clone();
        for item in &items {
            state = match self.asked(&until, &state, span)? {
                ends if ends.has_dice() => ends,
                ends if self.holds(&ends)? => break,
                _ => self.stepped(&step, state, item, span)?,
            };
            if state.has_dice() {
                return mark(Form::List.of(vec![Form::List.of(items), step, until]), 0, start, span);
            }
        }
        Ok(state)
    }

    fn asked(&mut self, until: &Symbol, state: &Symbol, span: Span) -> Result<Symbol> {
        if let Symbol::Known(Value::Nothing) = until {
            return Ok(Symbol::Known(Value::Truth(false)));
        }
        let ends = self.call(until, vec![state.clone()], &[], span)?;
        if ends.has_dice() { Ok(ends) } else { self.prepared(ends, Throwing::Truth, span) }
    }

    fn stepped(&mut self, step: &Symbol, state: Symbol, item: &Symbol, span: Span) -> Result<Symbol> {
        let next = self.call(step, vec![state, item.clone()], &[], span)?;
        if next.has_dice() { Ok(next) } else { self.prepared(next, Throwing::Hands, span) }
    }

    /// With a slot for each part that has ever changed.
    fn widened(&mut self, state: Symbol, changes: &mut Changes, is_whole: bool) -> Result<Symbol> {
        match (&*changes, &state) {
            (Changes::Unseen, Symbol::Known(value)) => {
                *changes = Changes::Never(value.clone());
                return Ok(state);
            }
            (Changes::Never(own), Symbol::Known(value)) if Key::of(own) == Key::of(value) => return Ok(state),
            _ => {}
        }
        if let Some((form, parts)) = state.opened() {
            match changes {
                Changes::Unseen => *changes = Changes::Parts(parts.iter().map(|_| Changes::Unseen).collect()),
                Changes::Never(own) => *changes = Changes::Parts(own.parts().cloned().map(Changes::Never).collect()),
                _ => {}
            }
            if let Changes::Parts(inner) = changes
                && inner.len() == parts.len()
            {
                let parts = parts.into_iter().zip(inner).map(|(part, changes)| self.widened(part, changes, false));
                return Ok(form.of(parts.collect::<Result<_>>()?));
            }
        }
        // With all of a state in one slot, every part of every step would be left to the ordinary code.
        if is_whole && matches!(self.words.filled(&state, &self.slots), Value::List(_) | Value::Record(_)) {
            return Err(unusual());
        }
        *changes = Changes::Whole;
        self.in_a_slot(state)
    }
}

impl Player<'_, '_> {
    /// Goes on from the halt on top of the stack, and leaves the next there. What it is given is in the slot `with`.
    pub fn go_on(&mut self, with: u32) -> Result<()> {
        let halt = self.stack.pop().ok_or_else(unusual)?;
        let next = match (&made(&halt).form, &made(&halt).parts[..]) {
            (Form::Throw, _) => Next::Outcome(self.tape.sorted(with)?),
            (Form::Taken, [option]) => Next::Rule(option.clone()),
            (Form::Choice { .. }, [options]) => {
                let place = self.tape.branch_on(with)? as usize;
                Next::Halt(Form::Taken.of(vec![options.opened().ok_or_else(unusual)?.1[place].clone()]))
            }
            (Form::Mark { over: true, .. }, [_, state]) => Next::Rule(state.clone()),
            (&Form::Mark { taken, site, .. }, [plan, state]) => {
                let ends = self.tape.asked(&parts_of(plan)?.2, state, site)?;
                self.stack.push(Form::Waits(Waiter::Until, site).of(vec![plan.clone(), whole(taken), state.clone()]));
                Next::Rule(ends)
            }
            (&Form::Step { taken, site }, [plan, state]) => {
                let (items, step, _) = parts_of(plan)?;
                let next = self.tape.stepped(&step, state.clone(), &items[taken], site)?;
                // Every turn can then share the traces of the steps inside it.
                let is_outer = matches!(&next, Symbol::Made(made) if matches!(made.form, Form::Mark { .. }));
                let taken = if is_outer { self.tape.in_a_slot(whole(taken + 1))? } else { whole(taken + 1) };
                self.stack.push(Form::Waits(Waiter::Step, site).of(vec![plan.clone(), taken]));
                Next::Rule(next)
            }
            _ => return Err(unusual()),
        };
        self.play(next)
    }

    pub fn enter(&mut self, mark: &Mark) -> Result<()> {
        let parts = [&mark.plan, &mark.state].map(|part| Symbol::Known(part.clone()));
        self.play(Next::Rule(Form::Mark { taken: mark.taken, over: mark.over, site: mark.site }.of(parts.into())))
    }

    fn play(&mut self, mut next: Next) -> Result<()> {
        const MOST_DEPTH: usize = 40;
        while self.stack.len() < MOST_DEPTH {
            self.tape.cx.budget.spend(60)?;
            next = match next {
                Next::Rule(value) => self.open(value)?,
                Next::Outcome(outcome) => self.hand_up(outcome)?,
                Next::Halt(halt) => {
                    self.stack.push(halt);
                    return Ok(());
                }
            };
        }
        Err(unusual())
    }

    fn open(&mut self, value: Symbol) -> Result<Next> {
        let top = self.stack.last().map(|top| made(top).form.clone());
        if let Some(Form::Waits(Waiter::Function(None), _)) = top
            && !matches!(&value, Symbol::Made(made) if matches!(made.form, Form::Choice { .. }))
        {
            return Ok(Next::Outcome(value));
        }
        match &value {
            Symbol::Made(made) if value.is_rule() => match (&made.form, &made.parts[..]) {
                (Form::Waits(..), [waiter, source]) => {
                    self.stack.push(made.form.clone().of(vec![waiter.clone()]));
                    return Ok(Next::Rule(source.clone()));
                }
                (Form::Mark { site, .. }, [plan, state]) => {
                    let state = self.tape.widened(state.clone(), self.changes.entry(*site).or_default(), true)?;
                    return Ok(Next::Halt(made.form.clone().of(vec![plan.clone(), state])));
                }
                _ => return Ok(Next::Halt(value)),
            },
            Symbol::Known(rule @ Value::Roll(_)) if value.has_steps() && !engine::is_one_throw(rule) => {
                return self.open_known(rule);
            }
            _ => {}
        }
        let Some(Form::Waits(waiter, span)) = top else { return Err(unusual()) };
        let how = match waiter {
            Waiter::Function(Some(how @ (Throwing::Truth | Throwing::Hands))) | Waiter::Part(_, how) => how,
            Waiter::Until => Throwing::Truth,
            Waiter::Step => Throwing::Hands,
            _ => Throwing::Plain,
        };
        let value = self.tape.prepared(value, how, span)?;
        if value.is_roll() {
            return Ok(Next::Halt(Form::Throw.of(vec![value])));
        } else if !value.has_dice() {
            return Ok(Next::Outcome(value));
        }
        // Where several parts have dice and one has steps, their order may be in doubt.
        let (_, parts) = value.opened().ok_or_else(unusual)?;
        if value.has_steps() && parts.iter().filter(|part| part.has_dice()).count() > 1 {
            return Err(unusual());
        }
        self.next_part(value, 0, if how == Throwing::Hands { how } else { Throwing::Plain }, span)
    }

    /// A rule that the ordinary code has made.
    fn open_known(&mut self, rule: &Value) -> Result<Next> {
        let (roll, source, then) = rule.as_bind().ok_or_else(unusual)?;
        if Mark::of(rule).is_some() || !engine::has_plain_order(source, then) {
            return Err(unusual());
        }
        let (how, source) = match source.kind() {
            Some(Kind::Choice(choice)) => {
                let Options::Listed(options) = &choice.options else { return Err(unusual()) };
                (None, Form::Choice { enemy: choice.enemy, site: choice.site }.of(vec![Symbol::Known(options.clone())]))
            }
            _ => (Some(Throwing::Plain), Symbol::Known(source.clone())),
        };
        self.stack.push(Form::Waits(Waiter::Function(how), roll.span).of(vec![Symbol::Known(then.clone().value())]));
        Ok(if how.is_none() { Next::Halt(source) } else { Next::Rule(source) })
    }

    /// Throws the next part of a list or record that has dice, from this place on.
    fn next_part(&mut self, holder: Symbol, from: usize, how: Throwing, span: Span) -> Result<Next> {
        let (_, parts) = holder.opened().ok_or_else(unusual)?;
        let Some(place) = (from..parts.len()).find(|place| parts[*place].has_dice()) else {
            return Ok(Next::Outcome(holder));
        };
        self.stack.push(Form::Waits(Waiter::Part(place, how), span).of(vec![holder]));
        Ok(Next::Rule(parts[place].clone()))
    }

    fn hand_up(&mut self, outcome: Symbol) -> Result<Next> {
        let top = self.stack.pop().ok_or_else(unusual)?;
        let Made { form: Form::Waits(waiter, span), parts } = made(&top) else { return Err(unusual()) };
        let span = *span;
        Ok(match (*waiter, &parts[..]) {
            (Waiter::Function(_), [function]) => Next::Rule(self.tape.call(function, vec![outcome], &[], span)?),
            (Waiter::Operator(op, 0), [other]) => Next::Rule(self.tape.binary(op, outcome, other.clone(), span)?),
            (Waiter::Operator(op, _), [other]) => Next::Rule(self.tape.binary(op, other.clone(), outcome, span)?),
            (Waiter::Part(place, how), [holder]) => {
                let (form, mut parts) = holder.opened().ok_or_else(unusual)?;
                parts[place] = outcome;
                self.next_part(form.of(parts), place + 1, how, span)?
            }
            (Waiter::Step, [plan, taken]) => {
                let taken = self.tape.pin(taken)?.natural("a count")? as usize;
                Next::Rule(mark(plan.clone(), taken, outcome, span)?)
            }
            (Waiter::Until, [plan, Symbol::Known(Value::Int(taken)), state])
                if outcome.simple() == Some(Sort::Truth) =>
            {
                let (taken, site, parts) = (*taken as usize, span, vec![plan.clone(), state.clone()]);
                Next::Halt(
                    if self.tape.holds(&outcome)? {
                        Form::Mark { taken, over: true, site }
                    } else {
                        Form::Step { taken, site }
                    }
                    .of(parts),
                )
            }
            _ => return Err(unusual()),
        })
    }
}
