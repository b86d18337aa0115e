//! Values with slots in the places that change from game to game.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::eval::code::{Routine, Throwing};
use crate::model::{Closure, Fingerprint, Key, Op, Record, Tag, Value};
use crate::prob::OrderedMap;

#[derive(Clone)]
pub(super) enum Symbol {
    Known(Value),
    Slot(u32, Sort),
    Made(Arc<Made>),
}

/// What a slot holds. All but the first two are places in [`Words`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    Whole,
    Truth,
    Text,
    Other,
    /// Dice that are one throw.
    Dice,
    /// A rule of several steps.
    Steps,
}

#[derive(Clone)]
pub(super) struct Made {
    pub form: Form,
    pub parts: Vec<Symbol>,
}

/// Each says what its parts are.
#[derive(Clone)]
pub(super) enum Form {
    List,
    /// With the names, and the row of a sheet, of this record.
    Record(Arc<Record>),
    /// What it has captured.
    Function(Arc<Routine>),
    /// A list: whether each item is in it, and the item, by turns.
    Filtered,
    /// The options.
    Choice {
        enemy: bool,
        site: Span,
    },
    /// The plan and the state.
    Mark {
        taken: usize,
        over: bool,
        site: Span,
    },
    /// As a mark, once `until` has let the game go on.
    Step {
        taken: usize,
        site: Span,
    },
    /// What is about to be thrown.
    Throw,
    /// An option that has been taken.
    Taken,
    /// What waits, and then what it waits for, unless it is on the stack.
    Waits(Waiter, Span),
}

/// Each says what the first parts of [`Form::Waits`] are.
#[derive(Clone, Copy)]
pub(super) enum Waiter {
    /// The rest of a block. With no throwing, it takes an option as it is.
    Function(Option<Throwing>),
    /// A list or record, which waits for the part at this place.
    Part(usize, Throwing),
    /// The other operand, which waits for the one at this place.
    Operator(Op, usize),
    /// A plan, the steps taken, and the state for which `until` was asked.
    Until,
    /// A plan, and the steps taken with this one.
    Step,
}

/// The values that slots stand for.
#[derive(Default)]
pub(super) struct Words {
    values: OrderedMap<Key, Value>,
    /// The items in them all.
    pub size: usize,
}

impl Sort {
    pub const ALL: [Self; 6] = [Self::Whole, Self::Truth, Self::Text, Self::Other, Self::Dice, Self::Steps];

    pub fn is_number(self) -> bool {
        matches!(self, Self::Whole | Self::Truth)
    }
}

impl Words {
    #[inline]
    pub fn word(&mut self, value: Value) -> (i64, Sort) {
        let sort = match &value {
            Value::Int(n) => return (*n, Sort::Whole),
            Value::Truth(truth) => return (i64::from(*truth), Sort::Truth),
            Value::Text(_) => Sort::Text,
            _ if !value.has_dice() => Sort::Other,
            Value::Roll(roll) if !roll.meta.contents.steps => Sort::Dice,
            _ => Sort::Steps,
        };
        let entry = self.values.entry(Key::of(&value));
        let place = entry.index();
        entry.or_insert_with(|| {
            self.size += 3 + value.meta().size as usize;
            value
        });
        (place as i64, sort)
    }

    #[inline]
    pub fn value(&self, word: i64, sort: Sort) -> Value {
        match sort {
            Sort::Whole => Value::Int(word),
            Sort::Truth => Value::Truth(word != 0),
            _ => self.values[word as usize].clone(),
        }
    }

    /// What a symbol stands for while its slots hold these. A rule that is under way has no value, and gives Nothing.
    pub fn filled(&self, symbol: &Symbol, slots: &[i64]) -> Value {
        let made = match symbol {
            Symbol::Known(value) => return value.clone(),
            Symbol::Slot(slot, sort) => return self.value(slots[*slot as usize], *sort),
            Symbol::Made(made) => made,
        };
        let parts = made.parts.iter().map(|part| self.filled(part, slots));
        match &made.form {
            Form::List | Form::Record(_) => made.form.holding(parts),
            Form::Function(routine) => Closure::new(routine.clone(), parts.collect()).value(),
            Form::Filtered => {
                let present = made.parts.chunks(2).filter(|pair| self.filled(&pair[0], slots) == Value::Truth(true));
                Value::list(present.map(|pair| self.filled(&pair[1], slots)).collect())
            }
            _ => Value::Nothing,
        }
    }
}

impl Form {
    fn holding(&self, parts: impl Iterator<Item = Value>) -> Value {
        match self {
            Self::Record(like) => Record::row(like.names().zip(parts).collect(), like.origin.clone()),
            _ => Value::list(parts.collect()),
        }
    }

    /// Where there is no slot in a list, a record or a function, it is a plain value.
    pub fn of(self, parts: Vec<Symbol>) -> Symbol {
        let known = parts.iter().filter_map(Symbol::known).cloned();
        match &self {
            _ if parts.iter().any(|part| part.known().is_none()) => {}
            Self::List | Self::Record(_) => return Symbol::Known(self.holding(known)),
            Self::Function(routine) => return Symbol::Known(Closure::new(routine.clone(), known.collect()).value()),
            _ => {}
        }
        Symbol::Made(Arc::new(Made { form: self, parts }))
    }

    fn id(&self) -> Fingerprint {
        let of =
            |kind: u8, count: usize, flag: bool, span: Span| Fingerprint::of(Tag::Trace, (kind, count, flag, span));
        let plain = |kind: u64| Fingerprint::small(Tag::Trace, kind);
        match *self {
            Self::List => plain(0),
            Self::Record(ref like) => {
                let origin = like.origin.as_ref().map_or(0, |origin| Arc::as_ptr(origin) as usize as u64);
                Fingerprint::small(Tag::Layout, origin).then_all(like.fields.iter().map(|(name, _)| name.id()))
            }
            Self::Function(ref routine) => routine.id,
            Self::Filtered => plain(1),
            Self::Throw => plain(2),
            Self::Taken => plain(3),
            Self::Choice { enemy, site } => of(0, 0, enemy, site),
            Self::Mark { taken, over, site } => of(1, taken, over, site),
            Self::Step { taken, site } => of(2, taken, false, site),
            Self::Waits(Waiter::Function(how), span) => of(3, how.map_or(9, |how| how as usize), false, span),
            Self::Waits(Waiter::Part(place, how), span) => of(4, place, how == Throwing::Hands, span),
            Self::Waits(Waiter::Operator(op, place), span) => {
                of(5, place, false, span).then(Fingerprint::of(Tag::Name, op.symbol()))
            }
            Self::Waits(Waiter::Until, span) => of(6, 0, false, span),
            Self::Waits(Waiter::Step, span) => of(7, 0, false, span),
        }
    }
}

impl Symbol {
    pub fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// Its sort, if it is a whole number, a truth or a text.
    pub fn simple(&self) -> Option<Sort> {
        match self {
            Self::Known(Value::Int(_)) => Some(Sort::Whole),
            Self::Known(Value::Truth(_)) => Some(Sort::Truth),
            Self::Known(Value::Text(_)) => Some(Sort::Text),
            Self::Slot(_, sort @ (Sort::Whole | Sort::Truth | Sort::Text)) => Some(*sort),
            _ => None,
        }
    }

    /// Of a list or a record.
    pub fn opened(&self) -> Option<(Form, Vec<Self>)> {
        let known = |value: &Value| value.parts().cloned().map(Self::Known).collect();
        match self {
            Self::Known(list @ Value::List(_)) => Some((Form::List, known(list))),
            Self::Known(value @ Value::Record(record)) => Some((Form::Record(record.clone()), known(value))),
            Self::Made(made) if matches!(made.form, Form::List | Form::Record(_)) => {
                Some((made.form.clone(), made.parts.clone()))
            }
            _ => None,
        }
    }

    /// Whether it is a rule that is under way.
    pub fn is_rule(&self) -> bool {
        matches!(self, Self::Made(made) if matches!(made.form, Form::Choice { .. } | Form::Mark { .. } | Form::Waits(..)))
    }

    /// Whether there is such a rule anywhere in it, so that it cannot be made a value.
    pub fn holds_a_rule(&self) -> bool {
        self.is_rule() || matches!(self, Self::Made(made) if made.parts.iter().any(Self::holds_a_rule))
    }

    pub fn is_roll(&self) -> bool {
        self.is_rule() || matches!(self, Self::Known(Value::Roll(_)) | Self::Slot(_, Sort::Dice))
    }

    /// As [`Value::has_dice`].
    pub fn has_dice(&self) -> bool {
        match self {
            Self::Known(value) => value.has_dice(),
            Self::Made(made) if matches!(made.form, Form::List | Form::Record(_) | Form::Filtered) => {
                made.parts.iter().any(Self::has_dice)
            }
            _ => self.is_roll(),
        }
    }

    /// Whether it holds dice that are more than one throw.
    pub fn has_steps(&self) -> bool {
        match self {
            Self::Known(value) => value.has_dice() && value.meta().contents.steps,
            Self::Made(made) => self.is_rule() || (self.has_dice() && made.parts.iter().any(Self::has_steps)),
            Self::Slot(..) => false,
        }
    }

    /// Adds the slots that it reads to `slots`, each once.
    pub fn reads(&self, slots: &mut Vec<u32>) {
        match self {
            Self::Slot(slot, _) if !slots.contains(slot) => slots.push(*slot),
            Self::Made(made) => made.parts.iter().for_each(|part| part.reads(slots)),
            _ => {}
        }
    }

    /// With each slot numbered by its place in `slots`.
    pub fn renumbered(&self, slots: &[u32]) -> Self {
        match self {
            Self::Known(_) => self.clone(),
            Self::Slot(slot, sort) => Self::Slot(slots.iter().position(|own| own == slot).unwrap_or(0) as u32, *sort),
            Self::Made(made) => {
                let parts = made.parts.iter().map(|part| part.renumbered(slots)).collect();
                Self::Made(Arc::new(Made { form: made.form.clone(), parts }))
            }
        }
    }

    /// That of [`Self::renumbered`].
    pub fn id(&self, slots: &[u32]) -> Fingerprint {
        match self {
            Self::Known(value) if value.meta().layout == 0 => value.id(),
            Self::Known(value) => Fingerprint::small(Tag::Layout, value.meta().layout.into()).then(value.id()),
            Self::Slot(slot, sort) => {
                let place = slots.iter().position(|own| own == slot).unwrap_or(0) as u64;
                Fingerprint::small(Tag::Trace, (place + 1) << 8 | *sort as u64)
            }
            Self::Made(made) => made.form.id().then_all(made.parts.iter().map(|part| part.id(slots))),
        }
    }

    /// How many symbols it is made of.
    pub fn size(&self) -> usize {
        if let Self::Made(made) = self { 1 + made.parts.iter().map(Self::size).sum::<usize>() } else { 1 }
    }
}
