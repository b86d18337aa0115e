//! Compiled expressions: names are resolved to slots, and whatever may have to wait for dice is a routine of its own.

use std::sync::Arc;

use super::builtins::{ChoiceCall, Entry, Plan};
use super::places::Place;
use super::shortcut::Shortcut;
use crate::diagnostic::{Fault, Result, Span};
use crate::model::{Context, Fingerprint, Global, Name, Native, Op, Value};
use crate::syntax::ast::{Format, Ties};

/// A place in the frame of the routine that is running.
pub(super) type Slot = usize;

/// The values of the local names, by slot.
pub(super) type Frame = [Value];

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub form: Form,
    pub span: Span,
}

impl Node {
    pub fn constant(value: Value, span: Span) -> Self {
        Self { form: Form::Constant(value), span }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Form::Constant(value) = &self.form { Some(value) } else { None }
    }
}

#[derive(Clone, Debug)]
// A plain tag is quicker to branch on than one packed into a field.
#[repr(u8)]
pub(super) enum Form {
    Constant(Value),
    Local(Slot),
    Global(Box<GlobalName>),
    Binary(Op, Box<[Node; 2]>),
    Versus(Ties, Box<[Node; 2]>),
    Native(&'static Native, Vec<Node>),
    List(Vec<Node>),
    Record(Vec<(Name, Node)>),
    Text(Vec<Piece>),
    Field(Box<Node>, Name),
    Call(Box<Invocation>),
    WhatIf(Box<WhatIf>),
    /// A definition that reads these names, inside a `what_if` that changes them.
    Supposed(Box<(GlobalName, Suppositions)>),
    Lambda(Arc<Routine>),
    /// An argument, or its default if it was left out.
    OrElse(Slot, Box<Node>),
    Let(Box<Binding>),
    /// Runs the routine with the value as its argument: at once if it holds no dice, and otherwise once they are thrown.
    With(Throwing, Box<Node>, Arc<Routine>),
    /// On a truth that is already thrown.
    Choose(Slot, Box<[Node; 2]>),
    Match(Slot, Vec<(Option<Node>, Node)>),
    /// Gives Nothing where a `given` fails, and otherwise a function for the rest of the block.
    Given(Box<Node>),
    Loop(Box<Loop>),
    Shortcut(Box<Shortcut>),
}

#[derive(Clone, Debug)]
pub(super) struct GlobalName {
    pub slot: usize,
    pub name: Name,
    /// What it means while the user has not defined it.
    pub builtin: Option<&'static Entry>,
    /// A local name that it may be a slip for.
    pub near: Option<Name>,
    /// Whether it is written in a bundled library.
    pub bundled: bool,
}

impl GlobalName {
    #[inline]
    pub fn definition<'a>(&self, cx: &'a Context) -> Option<&'a Global> {
        cx.globals.get(self.slot).and_then(Option::as_ref)
    }

    pub fn is_library_function(&self, definition: Option<&Global>) -> bool {
        self.bundled && matches!(definition, Some(Global::Function(_)))
    }
}

#[derive(Clone, Debug)]
pub(super) struct WhatIf {
    /// In case the author comes to define a `what_if` of their own.
    pub callee: Node,
    /// As it was compiled, whatever `outer` holds.
    pub subject: Arc<Node>,
    pub names: Vec<Name>,
    /// For each name, the keys that lead to the place in it. None lead to the whole.
    pub paths: Vec<Vec<Node>>,
    /// One for each name, and then what `tune` wants.
    pub values: Vec<Node>,
    /// Those of the `what_if`s around it.
    pub outer: Suppositions,
    /// None for `what_if` itself.
    pub trial: Option<Arc<Trial>>,
}

/// How a call of `tune` or `levers` is written.
#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub figures: String,
    /// Each figure, if they are a written list.
    pub items: Vec<String>,
    /// The name of each named argument.
    pub places: Vec<String>,
}

/// Places with the values that `what_if` gives them, in order of name and then of change.
#[derive(Clone, Debug, Default)]
pub(super) struct Suppositions {
    pub id: Fingerprint,
    pub values: Arc<[(Place, Value)]>,
}

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Literal(String),
    Value(Node, Option<Format>),
}

#[derive(Clone, Debug)]
pub(super) struct Invocation {
    pub callee: Node,
    pub args: Vec<Node>,
    /// Of the last arguments.
    pub names: Vec<Name>,
    /// How the arguments fit the built-in of that name, if there is one.
    pub plan: Option<Result<Plan>>,
    /// If that built-in makes a choice.
    pub choice: Option<Box<ChoiceCall>>,
}

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub slot: Slot,
    pub value: Node,
    pub guard: Option<Box<Guard>>,
    pub rest: Node,
}

/// What a value is thrown for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Throwing {
    /// A condition: targets are thrown.
    Truth,
    /// A plain value: pools give their totals.
    Plain,
    /// One list, whose own dice stay unthrown.
    Outcome,
    /// `roll`: pools stay pools.
    Hands,
}

/// A comprehension, or `find` if there is no item.
#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub binders: Vec<(Slot, Name, Node)>,
    pub filter: Option<Node>,
    pub item: Option<Node>,
}

/// A rule, a function, or the rest of an expression after a throw.
#[derive(Clone, Debug)]
pub(super) struct Routine {
    /// Distinct within a session.
    pub number: i64,
    pub id: Fingerprint,
    /// Of a top-level definition.
    pub name: Option<Name>,
    pub params: Vec<Parameter>,
    /// The outer slots that it reads, in the order in which a closure holds their values.
    pub captured: Vec<(Slot, Option<Name>)>,
    /// For each of those: what the author calls it, and whether it is written when a roll in it is thrown.
    pub holds: Vec<(Option<Name>, bool)>,
    /// Whether it is the rest of `a < b < c`, after the middle is thrown.
    pub is_chain: bool,
    pub frame: usize,
    pub body: Node,
}

#[derive(Clone, Debug)]
pub(super) struct Parameter {
    /// None for a value that only the compiler can see.
    pub name: Option<Name>,
    pub slot: Slot,
    pub optional: bool,
    pub used: bool,
    /// Whether it is only ever an operand, and not after a later `roll`.
    pub only_totalled: bool,
    pub guard: Option<Box<Guard>>,
}

/// On a name that is used more than once, and does not say whether a roll in it is thrown once or each time.
#[derive(Clone, Debug)]
pub(super) struct Guard {
    pub name: Name,
    pub span: Span,
    pub uses: Vec<Span>,
    pub parameter: bool,
}

impl Guard {
    #[cold]
    pub fn refusal(&self, roll: &Value) -> Fault {
        let name = self.name;
        let tail = if self.parameter { "" } else { " = …" };
        let fault = Fault::new(format!(
            "`{name}` receives a roll ({roll}) and is used more than once: is it thrown once, or at each use?"
        ))
        .at(self.span)
        .label("say which here")
        .help(format!(
            "to throw it once, write: roll {name}{tail}\nto throw it at each use, write: fresh {name}{tail}"
        ));
        let label = if self.uses.len() == 1 { "used here, over and over" } else { "used here" };
        self.uses.iter().take(3).fold(fault, |fault, span| fault.related(*span, label))
    }
}
