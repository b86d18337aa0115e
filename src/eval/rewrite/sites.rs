//! The places at which a rule can wait for dice. A state is one of them with the values that it holds, and the code as
//! written can always take over from there.

use std::sync::Arc;

use super::expr::Pool;
use super::turns::{TURNS, recursion};
use crate::diagnostic::{Result, Span};
use crate::eval::code::{Form, Node, Routine, Slot, Throwing};
use crate::model::{Closure, Context, Fingerprint, Key, Mark, Name, Value};
use crate::prob::{Lookup, OrderedMap};
use crate::sorting::Sorting;

/// Each is rewritten anew, so an `in_turn` whose step differs from state to state is not worth it.
const MOST_PLANS: usize = 16;

pub(in crate::eval) struct Site {
    /// All that is left of the rule.
    pub node: Node,
    /// The slots that it reads, each with its name.
    pub slots: Vec<(Slot, Option<Name>)>,
    /// The routine in which it is written.
    pub owner: Fingerprint,
    pub(super) frame: usize,
    /// What the last slot holds, where that is a roll that the ordinary code has made ready to throw.
    pub(super) thrown: Option<Pool>,
    /// False where it is given an outcome, and only goes on to the next site.
    pub throws_first: bool,
}

/// Numbered as they are found.
#[derive(Default)]
pub(in crate::eval) struct Sites {
    all: OrderedMap<(Fingerprint, Span, u8), Arc<Site>>,
    /// By the plan of an `in_turn`.
    recursions: Lookup<Key, Arc<Closure>>,
}

impl Sites {
    pub fn get(&self, number: usize) -> &Arc<Site> {
        &self.all[number]
    }

    /// For an `in_turn` that has steps left. It holds the steps taken, and the state.
    pub fn turns(&mut self, mark: &Mark) -> Option<usize> {
        let (plan, span) = (Key::of(&mark.plan), mark.site);
        // The recursion would throw a target, where a start stays as it is.
        let suits = !mark.over && !matches!(mark.state, Value::Target(_));
        if !suits || (self.recursions.len() >= MOST_PLANS && !self.recursions.contains_key(&plan)) {
            return None;
        }
        let owner = self.recursions.entry(plan).or_insert_with(|| Arc::new(recursion(&mark.plan, span))).id();
        let entry = self.all.entry((owner, span, 4));
        let number = entry.index();
        entry.or_insert_with(|| {
            let args =
                [Form::Constant(mark.plan.clone()), Form::Local(0), Form::Local(1)].map(|form| Node { form, span });
            let (node, slots) = (Node { form: Form::Native(&TURNS, args.into()), span }, vec![(0, None), (1, None)]);
            Arc::new(Site { node, slots, owner, frame: 2, thrown: None, throws_first: false })
        });
        Some(number)
    }

    pub(super) fn recursion(&self, plan: &Value) -> Option<Arc<Closure>> {
        self.recursions.get(&Key::of(plan)).cloned()
    }

    /// For a node of `owner`, in which the first slots have these names.
    pub(super) fn at(&mut self, node: &Node, owner: Fingerprint, frame: usize, names: &[Option<Name>]) -> usize {
        // A block and its first step may be written in the same place.
        let key = match &node.form {
            Form::With(.., then) => (then.id, node.span, 0),
            _ => (owner, node.span, 1),
        };
        let entry = self.all.entry(key);
        let number = entry.index();
        let named = |slot| match &node.form {
            Form::With(.., then) => then.captured.iter().find(|(own, _)| *own == slot)?.1,
            _ => None,
        };
        entry.or_insert_with(|| {
            let slots = slots_read(node, names.len())
                .into_iter()
                .map(|slot| (slot, names[slot].or_else(|| named(slot))))
                .collect();
            Arc::new(Site { node: node.clone(), slots, owner, frame, thrown: None, throws_first: true })
        });
        number
    }

    /// For "throw `source`, then go on". It holds what `then` has captured, and last the source.
    pub fn entry(&mut self, source: &Value, then: &Routine, span: Span) -> usize {
        // One whose dice are thrown already may well be followed where the others cannot.
        let entry = self.all.entry((then.id, Span::default(), 2 + u8::from(source.has_dice())));
        let number = entry.index();
        entry.or_insert_with(|| {
            let thrown = Box::new(Node { form: Form::Local(then.frame), span });
            let node = Node { form: Form::With(Throwing::Plain, thrown, Arc::new(then.clone())), span };
            let slots = then.captured.iter().copied().chain([(then.frame, None)]).collect();
            let (frame, thrown) = (then.frame + 1, Some(Pool::of(source)));
            Arc::new(Site { node, slots, owner: then.id, frame, thrown, throws_first: source.has_dice() })
        });
        number
    }
}

impl Site {
    /// Whether its last slot holds what it throws first.
    pub fn holds_its_dice(&self) -> bool {
        self.thrown.is_some()
    }

    /// What the code as written makes of it.
    pub fn run(&self, held: Vec<Value>, cx: &mut Context) -> Result<Value> {
        let mut frame = vec![Value::Nothing; self.frame];
        self.slots.iter().zip(held).for_each(|((slot, _), value)| frame[*slot] = value);
        self.node.run(&mut frame, cx)
    }
}

/// Those below `live`, in order.
pub(super) fn slots_read(node: &Node, live: usize) -> Vec<Slot> {
    let (mut slots, mut next) = (Vec::new(), vec![node]);
    while let Some(node) = next.pop() {
        if let Form::Local(slot) | Form::Choose(slot, _) | Form::Match(slot, _) | Form::OrElse(slot, _) = node.form {
            slots.push(slot);
        }
        match &node.form {
            Form::With(_, thrown, then) => {
                next.push(thrown);
                slots.extend(then.captured.iter().map(|(slot, _)| *slot));
            }
            Form::Lambda(routine) => slots.extend(routine.captured.iter().map(|(slot, _)| *slot)),
            _ => node.parts(&mut |part| next.push(part)),
        }
    }
    slots.retain(|slot| *slot < live);
    slots.order();
    slots.dedup();
    slots
}
