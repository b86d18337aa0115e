//! The operations of rewritten code. This is the one place that knows built-ins by their names, for the passes.

use std::sync::Arc;

use super::expr::{Dice, Expr, Function, Pool};
use crate::diagnostic::Fault;
use crate::eval::code::{Invocation, Routine};
use crate::eval::{forms, places};
use crate::model::Takes::{Any, Outcome, Plain, Total};
use crate::model::{Choice, Key, Name, Native, Op, Value, values::faces};
use crate::syntax::ast::Ties;

/// All its arguments are worked out first.
#[derive(Clone, Debug)]
pub(in crate::eval) enum Operation {
    Binary(Op),
    Versus(Ties),
    Native(&'static Native),
    List,
    Record(Arc<[Name]>),
    Field(Name),
    /// By its name, with a call of it that has no arguments.
    BuiltIn(&'static str, Arc<Invocation>),
    /// Of the first argument, with the names of the last ones.
    Call(Arc<[Name]>),
    /// Code that stays as it is written.
    Written(Arc<Routine>),
    Lifted(Arc<Function>),
}

/// The total of a rolled pool. Anything else stays as it is.
pub(in crate::eval) static TOTAL: Native = Native::new("total", &[Total], |call, _| Ok(call.args[0].clone()));

/// Whether an argument was left out.
pub(in crate::eval) static LEFT_OUT: Native =
    Native::new("left out", &[Any], |call, _| Ok(Value::Truth(call.args[0].is_nothing())));

/// Whether an outcome takes an arm of a `match`.
pub(in crate::eval) static FITS: Native = Native::new("fits", &[Total, Any], |call, cx| {
    let wanted = faces::checked(call.args[1].clone(), cx)?;
    faces::fits(&call.args[0], &wanted, cx).map(Value::Truth)
});

/// A number, as it is. Anything else fails.
pub(in crate::eval) static NUMBER: Native = Native::new("number", &[Total], |call, _| {
    Some(call.args[0].clone()).filter(Value::is_numeric).ok_or_else(|| Fault::new("this term cannot be passed over"))
});

/// Whether two values are one and the same.
pub(in crate::eval) static SAME: Native =
    Native::new("is", &[Any], |call, _| Ok(Value::Truth(Key::of(&call.args[0]) == Key::of(&call.args[1]))));

/// A [stand-in](Choice::stand_in) for each item of a list.
pub(in crate::eval) static STAND_INS: Native = Native::new("stand-ins", &[Any], |call, _| {
    Ok(Value::list((1..=call.args[0].parts().count()).map(|place| Value::Int(Choice::stand_in(place))).collect()))
});

/// The code of the first argument, with the others as what it has captured.
pub(super) static CLOSURE: Native = Native::new("closure", &[Any], |call, _| match call.args {
    [Value::Function(blank), captured @ ..] => Ok(blank.capturing(captured.iter().cloned()).value()),
    _ => unreachable!("the function comes first"),
});

/// Its argument, which the author rolls, and so is taken to hold dice although none are plain to see.
pub(super) static UNSEEN: Native = Native::new("unseen", &[Any], |call, _| Ok(call.args[0].clone()));

/// Stands for a mistake that only the code as written can word.
pub(super) static FAIL: Native =
    Native::new("fail", &[Any], |_, _| Err(Fault::new("no arm of this `match` covers an outcome")));

/// The list that a lifted function ends in. Dice in it would be thrown, and a rolled pool would lose its dice.
pub(super) static EXIT: Native = Native::new("exit", &[Any], |call, cx| {
    cx.budget.spend(60 + 30 * call.args.len() as u64)?;
    let list = Value::list(call.args.to_vec());
    let contents = list.meta().contents;
    if contents.dice || contents.hands || contents.unread != 0 {
        return Err(Fault::new("this holds dice that are still to be read"));
    }
    Ok(list)
});

/// The built-ins that give a pool, if they are given one.
const GIVING_POOLS: [&str; 10] =
    ["pool", "reroll", "without", "explode", "highest", "lowest", "keep", "unique", "cancel", "common"];
const NEVER_POOLS: [&str; 15] = [
    "sum",
    "count",
    "largest_set",
    "longest_run",
    "dice",
    "sets",
    "pairs",
    "len",
    "all",
    "any",
    "min",
    "max",
    "chance",
    "fight",
    "casualties",
];

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Binary(a), Self::Binary(b)) => a == b,
            (Self::Versus(a), Self::Versus(b)) => a == b,
            (Self::Native(a), Self::Native(b)) => std::ptr::eq(*a, *b),
            (Self::List, Self::List) => true,
            (Self::Record(a), Self::Record(b)) | (Self::Call(a), Self::Call(b)) => a == b,
            (Self::Field(a), Self::Field(b)) => a == b,
            (Self::BuiltIn(a, call), Self::BuiltIn(b, other)) => a == b && call.names == other.names,
            (Self::Written(a), Self::Written(b)) => a.id == b.id,
            (Self::Lifted(a), Self::Lifted(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Operation {
    pub fn is(&self, native: &'static Native) -> bool {
        matches!(self, Self::Native(own) if std::ptr::eq(*own, native))
    }

    /// Given those of its arguments.
    pub(super) fn dice(&self, given: Dice) -> Dice {
        match self {
            Self::BuiltIn(_, call) if call.choice.is_some() => Dice::Any,
            Self::BuiltIn(_, call) if call.entry().is_some_and(|entry| entry.is_query()) => Dice::None,
            Self::BuiltIn("deal" | "chance" | "explode" | "fight" | "casualties" | "wounds_lost", _)
            | Self::Lifted(_) => given.max(Dice::Plain),
            Self::BuiltIn("unit", _) => Dice::None,
            _ if self.is(&forms::ON) || self.is(&CLOSURE) => Dice::None,
            _ if [&forms::DICE, &forms::FACES, &forms::OF, &forms::BUCKET, &UNSEEN]
                .into_iter()
                .any(|own| self.is(own)) =>
            {
                given.max(Dice::Plain)
            }
            _ => given,
        }
    }

    pub(super) fn gives_target(&self) -> bool {
        self.is(&forms::TARGET) || self.is(&forms::ON) || matches!(self, Self::BuiltIn("modify", _))
    }

    pub(super) fn pool(&self, args: &[Expr]) -> Pool {
        let any = || if args.iter().all(|arg| arg.pool() == Pool::No) { Pool::No } else { Pool::Perhaps };
        match self {
            Self::Binary(_) | Self::Versus(_) => Pool::No,
            Self::BuiltIn(name, _) if NEVER_POOLS.contains(name) => Pool::No,
            Self::BuiltIn(name, _)
                if GIVING_POOLS.contains(name) && args.first().map(Expr::pool) == Some(Pool::Surely) =>
            {
                Pool::Surely
            }
            _ if self.is(&forms::DICE) || self.is(&forms::OF) => Pool::Surely,
            _ if self.is(&UNSEEN) => args[0].pool(),
            _ if (self.is(&forms::INDEX) || matches!(self, Self::Field(_))) && args[0].pool() == Pool::Surely => {
                Pool::No
            }
            _ if self.is(&forms::INDEX) || matches!(self, Self::Field(_)) || self.holds_its_arguments() => any(),
            _ if [&forms::BUCKET, &forms::IN, &forms::TRUTH, &forms::NOT, &FITS, &TOTAL, &NUMBER, &SAME, &CLOSURE]
                .into_iter()
                .any(|own| self.is(own)) =>
            {
                Pool::No
            }
            _ if self.native().is_some_and(|native| native.takes == [Plain]) => Pool::No,
            _ => Pool::Perhaps,
        }
    }

    /// The one that takes its arguments as they are written.
    fn native(&self) -> Option<&'static Native> {
        match self {
            Self::Native(native) => Some(native),
            Self::BuiltIn(_, call) => call.plan.as_ref()?.as_ref().ok()?.direct(),
            _ => None,
        }
    }

    /// Whether a rolled pool at this place gives only its total.
    pub(super) fn totals(&self, place: usize) -> bool {
        match self {
            Self::Binary(_) | Self::Versus(_) => true,
            _ if self.is(&forms::IN) || self.is(&forms::TRUTH) => true,
            _ if self.is(&forms::OF) || self.is(&forms::BUCKET) => true,
            _ => self
                .native()
                .is_some_and(|own| matches!(own.takes[place.min(own.takes.len() - 1)], Total | Outcome | Plain)),
        }
    }

    /// Whether it gives a list or record with its arguments in it.
    pub(super) fn holds_its_arguments(&self) -> bool {
        matches!(self, Self::List | Self::Record(_) | Self::BuiltIn("with", _)) || self.is(&places::PUT)
    }

    pub(super) fn is_cheap(&self) -> bool {
        let natives = [&forms::INDEX, &forms::IN, &forms::TRUTH, &forms::NOT, &places::UNLESS_NAMED_BY_VALUE];
        match self {
            Self::Binary(op) => *op != Op::Power,
            Self::Field(_) | Self::Versus(Ties::Draw) => true,
            Self::BuiltIn("abs" | "floor" | "ceil" | "clamp" | "len" | "sum" | "min" | "max", call) => {
                call.names.is_empty()
            }
            _ => {
                self.holds_its_arguments()
                    || natives.into_iter().chain([&FITS, &TOTAL, &NUMBER, &SAME, &LEFT_OUT]).any(|own| self.is(own))
            }
        }
    }
}

impl Invocation {
    /// The built-in that its name would mean.
    fn entry(&self) -> Option<&'static crate::eval::builtins::Entry> {
        if let crate::eval::code::Form::Global(name) = &self.callee.form { name.builtin } else { None }
    }
}
