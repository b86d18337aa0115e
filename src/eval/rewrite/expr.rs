//! The tree that the passes work on, and what they ask of it.

use std::sync::Arc;

use super::operation::Operation;
use super::shape::Variant;
use crate::diagnostic::Span;
use crate::eval::code::Throwing;
use crate::eval::forms;
use crate::model::{Kind, Name, Op, Value};

#[derive(Clone, Debug)]
pub(in crate::eval) struct Expr {
    pub form: Form,
    pub parts: Vec<Expr>,
    pub span: Span,
}

/// Each with its parts. Those from [`Self::Call`] on stand only where their value is that of the whole rule.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::eval) enum Form {
    Constant(Value),
    Var(Var),
    /// On its arguments.
    Apply(Operation),
    /// The value, and the rest. If it is `certain`, a roll in it is a mistake.
    Let {
        var: Var,
        certain: bool,
    },
    /// What is thrown, and the rest. `site` tells one `roll` from another.
    Throw {
        var: Var,
        throwing: Throwing,
        site: i64,
    },
    /// A condition that is not known to hold dice, and two branches.
    If,
    /// The items, a filter, and what is made of each. With `find` it gives the first of those.
    Loop {
        var: Var,
        find: bool,
    },
    /// With the words that it takes.
    Call(Arc<Variant>),
    /// The same where the function is not known until then: it, and its arguments.
    CallValue,
    /// An amount, and the rest of a rule that adds it.
    Add,
    /// The rest of a rule that must end in a truth, as after `or`.
    Truth,
    /// What the [site](super::Sites) with this number holds, and then its code.
    Mark(usize),
    /// The same with no code: the state that is about to throw there.
    Wait(usize),
    /// A roll of lists, and then the ways on. A list has the number of one, and then the values of its variables.
    Exits(Vec<Vec<Var>>),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::eval) struct Var {
    /// Distinct within a function, but for copies of the same code.
    pub id: u32,
    pub name: Option<Name>,
    pub pool: Pool,
}

/// Whether a value is a pool, rolled or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::eval) enum Pool {
    No,
    Perhaps,
    Surely,
}

/// The dice that are plain to see in an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dice {
    None,
    Plain,
    /// They may come with a choice.
    Any,
}

#[derive(Clone, Debug)]
pub(in crate::eval) struct Function {
    /// Each with whether a roll in it is a mistake.
    pub params: Vec<(Var, bool)>,
    pub body: Expr,
    /// How many variables are numbered.
    pub vars: u32,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form && self.parts == other.parts
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Var {
    /// The next of those that `count` numbers.
    pub(super) fn new(count: &mut u32, name: Option<Name>, pool: Pool) -> Self {
        *count += 1;
        Self { id: *count, name, pool }
    }

    /// For a function that has no others.
    pub fn numbered(id: u32) -> Self {
        Self { id, name: None, pool: Pool::No }
    }

    pub fn at(self, span: Span) -> Expr {
        Expr::new(Form::Var(self), [], span)
    }
}

impl Expr {
    pub fn new(form: Form, parts: impl Into<Vec<Self>>, span: Span) -> Self {
        Self { form, parts: parts.into(), span }
    }

    pub(super) fn constant(value: Value, span: Span) -> Self {
        Self::new(Form::Constant(value), [], span)
    }

    pub fn apply(operation: Operation, args: impl Into<Vec<Self>>, span: Span) -> Self {
        Self::new(Form::Apply(operation), args, span)
    }

    /// Takes out a part, to be put back changed.
    pub(super) fn take(&mut self, place: usize) -> Self {
        std::mem::replace(&mut self.parts[place], Self::constant(Value::Nothing, self.span))
    }

    pub fn size(&self) -> usize {
        1 + self.parts.iter().map(Self::size).sum::<usize>()
    }

    /// The variable that it binds for all its parts but the first.
    pub fn binder(&self) -> Option<Var> {
        match self.form {
            Form::Let { var, .. } | Form::Throw { var, .. } | Form::Loop { var, .. } => Some(var),
            _ => None,
        }
    }

    /// Whether it is of a form that stands only where its value is that of the whole rule.
    pub fn ends_the_rule(&self) -> bool {
        use Form::{Add, Call, CallValue, Exits, Mark, Truth, Wait};
        matches!(self.form, Call(_) | CallValue | Add | Truth | Mark(_) | Wait(_) | Exits(_))
    }

    /// The parts that are run. What a mark holds is read only if the rule waits there.
    pub(super) fn run_parts(&self) -> &[Self] {
        &self.parts[if let Form::Mark(_) = self.form { self.parts.len() - 1 } else { 0 }..]
    }

    pub(super) fn reads(&self, vars: &[Var]) -> bool {
        match &self.form {
            Form::Var(var) => vars.contains(var),
            _ => self.run_parts().iter().any(|part| part.reads(vars)),
        }
    }

    /// The variables that it reads and does not bind, in the order of their first use.
    pub fn free(&self) -> Vec<Var> {
        fn gather(expr: &Expr, bound: &mut Vec<Var>, free: &mut Vec<Var>) {
            if let Form::Var(var) = expr.form {
                free.extend((!bound.contains(&var) && !free.contains(&var)).then_some(var));
            }
            let outer = bound.len();
            for (place, part) in expr.parts.iter().enumerate() {
                bound.extend(expr.binder().filter(|_| place == 1));
                gather(part, bound, free);
            }
            bound.truncate(outer);
        }
        let mut free = Vec::new();
        gather(self, &mut Vec::new(), &mut free);
        free
    }

    pub(super) fn dice(&self) -> Dice {
        let parts = || self.run_parts().iter().map(Self::dice).max().unwrap_or(Dice::None);
        match &self.form {
            Form::Constant(value) => Dice::of(value),
            Form::Apply(operation) => {
                self.entries(Value::has_dice).into_iter().map(Dice::of).fold(operation.dice(parts()), Dice::max)
            }
            Form::Throw { .. } if self.throws_a_target() => parts().max(Dice::Plain),
            _ => parts(),
        }
    }

    /// What it may be that `holds` something, if it is looked up in a table that is always the same. Of a long one, these
    /// are only the first.
    pub(super) fn entries(&self, holds: fn(&Value) -> bool) -> Vec<&Value> {
        let tables = || self.parts[0].entries(holds).into_iter();
        let mut entries = match &self.form {
            Form::Constant(value) if holds(value) => vec![value],
            Form::Apply(Operation::Field(name)) => {
                tables().filter_map(|row| if let Value::Record(row) = row { row.get(*name) } else { None }).collect()
            }
            Form::Apply(operation) if operation.is(&forms::INDEX) => {
                tables().flat_map(Value::parts).take(100).collect()
            }
            _ => Vec::new(),
        };
        entries.retain(|entry| holds(entry));
        entries
    }

    fn throws_a_target(&self) -> bool {
        matches!(self.form, Form::Throw { throwing: Throwing::Truth | Throwing::Hands, .. })
            && self.parts[0].is_target()
    }

    /// Whether it is a throw that is plain to see.
    pub fn throws(&self) -> bool {
        matches!(self.form, Form::Throw { .. }) && (self.throws_a_target() || self.parts[0].dice() != Dice::None)
    }

    pub(super) fn is_target(&self) -> bool {
        match &self.form {
            Form::Constant(value) => matches!(value, Value::Target(_)),
            Form::Apply(operation) if operation.is(&forms::TRUTH) => self.parts[0].is_target(),
            Form::Apply(operation) => operation.gives_target(),
            _ => false,
        }
    }

    pub(super) fn pool(&self) -> Pool {
        match &self.form {
            Form::Constant(value) => Pool::of(value),
            Form::Var(var) => var.pool,
            Form::Apply(operation) => operation.pool(&self.parts),
            Form::Let { .. } | Form::Throw { .. } => self.parts[1].pool(),
            Form::If if self.parts[1].pool() == self.parts[2].pool() => self.parts[1].pool(),
            Form::Loop { .. } if self.parts[2].pool() == Pool::No => Pool::No,
            _ => Pool::Perhaps,
        }
    }

    /// Whether a rolled pool at this place among its parts gives only its total.
    pub(super) fn totals(&self, place: usize) -> bool {
        match &self.form {
            Form::Apply(operation) => operation.totals(place),
            Form::Throw { throwing, .. } => place == 0 && matches!(throwing, Throwing::Truth | Throwing::Plain),
            Form::If | Form::Add => place == 0,
            _ => false,
        }
    }

    /// Whether that holds for the items too, of a list that is written there.
    pub(super) fn totals_items(&self) -> bool {
        matches!(self.form, Form::Apply(Operation::BuiltIn("sum" | "min" | "max", _)))
            && matches!(&self.parts[..], [Self { form: Form::Apply(Operation::List), .. }])
    }

    /// Whether it takes little work and throws nothing, so that it may be worked out before it is needed.
    pub(super) fn is_cheap(&self) -> bool {
        let own = match &self.form {
            Form::Constant(value) => !matches!(value, Value::Roll(_)),
            Form::Var(_) | Form::If | Form::Let { .. } => true,
            Form::Throw { .. } => !self.throws_a_target(),
            Form::Apply(operation) => operation.is_cheap(),
            _ => false,
        };
        own && self.parts.iter().all(Self::is_cheap)
    }

    /// Whether it gives a list or record with its parts in it, so that no two of their outcomes merge.
    pub(super) fn is_holder(&self) -> bool {
        matches!(&self.form, Form::Apply(operation) if operation.holds_its_arguments())
    }

    /// Whether its parts pass into its value one for one, so that it has as many values as the widest of them.
    pub(super) fn spreads(&self) -> bool {
        match &self.form {
            Form::Apply(Operation::Binary(op)) => !matches!(op, Op::Compare(_)),
            Form::Apply(operation) => operation.holds_its_arguments() || self.totals_items(),
            _ => false,
        }
    }

    /// All that it reads of these variables: the largest cheap pieces that read nothing else.
    pub fn pieces(&self, outer: &[Var], pieces: &mut Vec<Self>) {
        if !self.reads(outer) {
        } else if self.is_cheap() && self.free().iter().all(|var| outer.contains(var)) {
            pieces.extend((!pieces.contains(self)).then(|| self.clone()));
        } else {
            self.run_parts().iter().for_each(|part| part.pieces(outer, pieces));
        }
    }

    /// Whether it spreads, and is no limit or quotient that may give one value for many.
    pub fn carries(&self) -> bool {
        self.spreads()
            && !matches!(self.form, Form::Apply(Operation::Binary(op)) if !matches!(op, Op::Add | Op::Subtract))
    }

    pub(super) fn is_wide(&self, wide: &[Self]) -> bool {
        wide.contains(self) || (self.carries() && self.parts.iter().any(|part| part.is_wide(wide)))
    }

    /// Whether any piece that it reads is wide, leaving aside these variables.
    pub(super) fn reads_wide(&self, aside: &[Var], wide: &[Self]) -> bool {
        let (others, mut pieces): (Vec<_>, _) =
            (self.free().into_iter().filter(|var| !aside.contains(var)).collect(), Vec::new());
        self.pieces(&others, &mut pieces);
        pieces.iter().any(|piece| piece.is_wide(wide))
    }

    /// Whether it calls code that is not inlined, or holds a list or record with dice in it.
    pub(super) fn is_opaque(&self) -> bool {
        match &self.form {
            Form::Apply(Operation::Call(_) | Operation::Written(_)) => true,
            Form::Constant(value) => value.has_dice(),
            _ => self.parts.iter().any(Self::is_opaque),
        }
    }
}

impl Dice {
    fn of(value: &Value) -> Self {
        match value {
            Value::Roll(roll) if roll.meta.contents.steps => Self::Any,
            Value::Roll(_) => Self::Plain,
            _ => Self::None,
        }
    }
}

impl Pool {
    /// Also of what a `roll` has made ready to throw.
    pub(super) fn of(value: &Value) -> Self {
        match value.kind() {
            Some(Kind::Hands { pool, .. }) => Self::of(pool),
            Some(Kind::Pool(crate::model::Pool::Deals { .. }) | Kind::Bind { .. }) => Self::Perhaps,
            Some(_) if value.is_pool() => Self::Surely,
            None if value.meta().contents.hands => Self::Perhaps,
            None if value.has_dice() && value.parts().any(|part| Self::of(part) != Self::No) => Self::Perhaps,
            _ => Self::No,
        }
    }
}
