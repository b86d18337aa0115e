//! The places at which a rule can wait for dice. A state is one of them with the values that it holds, and the code as
//! written can always take over from there.

use std::sync::Arc;

use super::expr::{Expr, Pool};
use super::shape::Shape;
use super::turns::{TURNS, recursion};
use crate::diagnostic::{Result, Span};
use crate::eval::code::{Form, Node, Routine, Slot, Throwing};
use crate::model::{Closure, Context, Fingerprint, Key, Mark, Name, Value};
use crate::prob::{Lookup, OrderedMap, OrderedSet};
use crate::sorting::Sorting;

/// Each is rewritten anew, so an `in_turn` whose step differs from state to state is not worth it.
const MOST_PLANS: usize = 16;
/// Likewise for the dice that states come with, in any one slot.
const MOST_DICE: usize = 3;

pub(in crate::eval) struct Site {
    /// All that is left of the rule.
    pub node: Node,
    /// The slots that it reads, each with its name.
    pub slots: Vec<(Slot, Option<Name>)>,
    /// For each of those.
    pub(super) shapes: Vec<Shape>,
    /// How many words a state holds.
    pub width: usize,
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
    all: OrderedMap<(Fingerprint, Span, u8, Vec<Shape>), Arc<Site>>,
    /// By routine and place: the rules and dice that states have come with.
    met: Lookup<(Fingerprint, usize), OrderedSet<Key>>,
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
        Some(self.numbered((owner, span, 4), vec![Shape::Word; 2], |shapes, width| {
            let args =
                [Form::Constant(mark.plan.clone()), Form::Local(0), Form::Local(1)].map(|form| Node { form, span });
            let (node, slots) = (Node { form: Form::Native(&TURNS, args.into()), span }, vec![(0, None), (1, None)]);
            Site { node, slots, shapes, width, owner, frame: 2, thrown: None, throws_first: false }
        }))
    }

    /// `site` is given the shapes and their width.
    fn numbered(
        &mut self,
        (owner, span, kind): (Fingerprint, Span, u8),
        shapes: Vec<Shape>,
        site: impl FnOnce(Vec<Shape>, usize) -> Site,
    ) -> usize {
        let entry = self.all.entry((owner, span, kind, shapes));
        let number = entry.index();
        entry.or_insert_with_key(|(.., shapes)| Arc::new(site(shapes.clone(), shapes.iter().map(Shape::width).sum())));
        number
    }

    pub(super) fn recursion(&self, plan: &Value) -> Option<Arc<Closure>> {
        self.recursions.get(&Key::of(plan)).cloned()
    }

    /// For a node of `owner`, in which the first slots have these names, and those that it reads have these shapes.
    pub(super) fn at(
        &mut self,
        node: &Node,
        owner: Fingerprint,
        frame: usize,
        names: &[Option<Name>],
        shapes: Vec<Shape>,
    ) -> usize {
        // A block and its first step may be written in the same place.
        let key = match &node.form {
            Form::With(.., then) => (then.id, node.span, 0),
            _ => (owner, node.span, 1),
        };
        let named = |slot| match &node.form {
            Form::With(.., then) => then.captured.iter().find(|(own, _)| *own == slot)?.1,
            _ => None,
        };
        self.numbered(key, shapes, |shapes, width| {
            let slots = slots_read(node, names.len())
                .into_iter()
                .map(|slot| (slot, names[slot].or_else(|| named(slot))))
                .collect();
            Site { node: node.clone(), slots, shapes, width, owner, frame, thrown: None, throws_first: true }
        })
    }

    /// For "throw `source`, then go on". It holds what `then` has captured, and last the source.
    pub fn entry(&mut self, source: &Value, then: &Routine, captured: &[Value], span: Span) -> usize {
        let mut shapes = vec![Shape::Word; captured.len() + 1];
        for (place, value) in captured.iter().enumerate() {
            if let Value::Roll(_) | Value::Target(_) | Value::Function(_) = value {
                let (met, key) = (self.met.entry((then.id, place)).or_default(), Key::of(value));
                let fixes_dice = met.contains(&key) || (met.len() < MOST_DICE && met.insert(key));
                shapes[place] = Shape::of(Expr::constant(value.clone(), span), fixes_dice, &mut Vec::new());
            }
        }
        // One whose dice are thrown already may well be followed where the others cannot.
        self.numbered((then.id, Span::default(), 2 + u8::from(source.has_dice())), shapes, |shapes, width| {
            let thrown = Box::new(Node { form: Form::Local(then.frame), span });
            let node = Node { form: Form::With(Throwing::Plain, thrown, Arc::new(then.clone())), span };
            let slots = then.captured.iter().copied().chain([(then.frame, None)]).collect();
            let (frame, thrown) = (then.frame + 1, Some(Pool::of(source)));
            Site { node, slots, shapes, width, owner: then.id, frame, thrown, throws_first: source.has_dice() }
        })
    }
}

impl Site {
    /// Whether its last slot holds what it throws first.
    pub fn holds_its_dice(&self) -> bool {
        self.thrown.is_some()
    }

    /// Whether each slot is one word.
    pub fn is_general(&self) -> bool {
        self.shapes.iter().all(|shape| *shape == Shape::Word)
    }

    /// Visits the values of a state's words, from what each slot holds, for as long as that gives something.
    pub fn words<'v>(
        &self,
        slots: impl Iterator<Item = &'v Value>,
        visit: &mut dyn FnMut(&Value) -> Option<()>,
    ) -> Option<()> {
        self.shapes.iter().zip(slots).try_for_each(|(shape, value)| shape.words(value, visit))
    }

    /// What each slot holds, from the values of a state's words.
    pub fn values(&self, held: Vec<Value>) -> impl Iterator<Item = Value> {
        let mut held = held.into_iter();
        self.shapes.iter().map(move |shape| shape.value(&mut held))
    }

    /// What the code as written makes of it.
    pub fn run(&self, held: Vec<Value>, cx: &mut Context) -> Result<Value> {
        let mut frame = vec![Value::Nothing; self.frame];
        self.slots.iter().zip(self.values(held)).for_each(|((slot, _), value)| frame[*slot] = value);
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
