//! What is known of a value before the code runs. A site or a function is rewritten once for each set of shapes, so a
//! rule or a die that is handed in is seen as if it were written there.
//!
//! ```text
//! go(a, d6, x => x + b)     →     go<_, d6, x => x + _>(a, b)
//! ```

use std::sync::Arc;

use super::expr::{Expr, Form};
use super::operation::{CLOSURE, Operation};
use crate::diagnostic::Span;
use crate::model::{Closure, Key, Name, Value};

/// Of functions that hold functions. A rule can nest them without end.
const MOST_DEPTH: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::eval) enum Shape {
    /// Nothing is known, and it takes a word.
    Word,
    /// Dice, a target, or a function that holds nothing. The key tells apart equal values that are laid out differently.
    Fixed(Key, Value),
    /// A function of the author's, as it is with nothing captured, and what it captures.
    Closure(Value, Vec<Shape>),
}

/// A function for arguments of these shapes, which are followed by those of what it has captured.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::eval) struct Variant {
    blank: Value,
    pub(super) shapes: Vec<Shape>,
}

/// The same code with nothing captured.
pub(super) fn blank(function: &Arc<Closure>) -> Value {
    match function.routine() {
        Some((_, captured @ [_, ..])) => function.capturing(captured.iter().map(|_| Value::Nothing)).value(),
        _ => Value::Function(function.clone()),
    }
}

impl Expr {
    /// The function that it plainly is, whose own captured values may be blank.
    pub(super) fn function(&self) -> Option<&Arc<Closure>> {
        match &self.form {
            Form::Constant(Value::Function(function)) => Some(function),
            Form::Apply(operation) if operation.is(&CLOSURE) => self.parts[0].function(),
            _ => None,
        }
    }

    /// What that function has captured.
    pub(super) fn captured(&self) -> Vec<Self> {
        match (self.function().and_then(|function| function.routine()), &self.parts[..]) {
            (_, [_, captured @ ..]) => captured.to_vec(),
            (Some((_, captured)), _) => captured.iter().map(|value| Self::constant(value.clone(), self.span)).collect(),
            _ => Vec::new(),
        }
    }
}

impl Shape {
    /// Adds to `words` the parts of it that stay unknown. Dice are among them, unless it `fixes_dice`.
    pub(super) fn of(expr: Expr, fixes_dice: bool, words: &mut Vec<Expr>) -> Self {
        Self::at_depth(expr, 0, fixes_dice, words)
    }

    fn at_depth(expr: Expr, depth: usize, fixes_dice: bool, words: &mut Vec<Expr>) -> Self {
        let captured = expr.function().map_or_else(Vec::new, |_| expr.captured());
        match (&expr.form, expr.function()) {
            // It may hold a choice, which the machine must see to refuse.
            (Form::Constant(value), _) if value.meta().contents.steps => {}
            (Form::Constant(value @ (Value::Roll(_) | Value::Target(_))), _) if fixes_dice => {
                return Self::Fixed(Key::of(value), value.clone());
            }
            (Form::Constant(value), Some(_)) if captured.is_empty() => {
                return Self::Fixed(Key::of(value), value.clone());
            }
            (_, Some(function)) if depth < MOST_DEPTH => {
                let parts = captured.into_iter().map(|part| Self::at_depth(part, depth + 1, fixes_dice, words));
                return Self::Closure(blank(function), parts.collect());
            }
            _ => {}
        }
        words.push(expr);
        Self::Word
    }

    /// How many words it takes.
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Word => 1,
            Self::Fixed(..) => 0,
            Self::Closure(_, parts) => parts.iter().map(Self::width).sum(),
        }
    }

    /// With each word as `word` gives it, from the author's name for it.
    pub(super) fn expr(&self, name: Option<Name>, span: Span, word: &mut dyn FnMut(Option<Name>) -> Expr) -> Expr {
        match self {
            Self::Word => word(name),
            Self::Fixed(_, value) => Expr::constant(value.clone(), span),
            Self::Closure(blank, parts) => {
                let names = function(blank).routine().into_iter().flat_map(|(routine, _)| &routine.captured);
                let parts = parts.iter().zip(names).map(|(part, (_, name))| part.expr(*name, span, word));
                let parts: Vec<_> = std::iter::once(Expr::constant(blank.clone(), span)).chain(parts).collect();
                Expr::apply(Operation::Native(&CLOSURE), parts, span)
            }
        }
    }

    /// Visits the parts of a value of this shape that take a word.
    pub(super) fn words(&self, value: &Value, visit: &mut dyn FnMut(&Value) -> Option<()>) -> Option<()> {
        match self {
            Self::Word => visit(value),
            Self::Fixed(..) => Some(()),
            Self::Closure(_, parts) => {
                parts.iter().zip(function(value).routine()?.1).try_for_each(|(part, held)| part.words(held, visit))
            }
        }
    }

    /// With the values of its words taken from these.
    pub(super) fn value(&self, words: &mut dyn Iterator<Item = Value>) -> Value {
        match self {
            Self::Word => words.next().expect("a state holds all its words"),
            Self::Fixed(_, value) => value.clone(),
            Self::Closure(blank, parts) => {
                function(blank).capturing(parts.iter().map(|part| part.value(words))).value()
            }
        }
    }
}

fn function(value: &Value) -> &Arc<Closure> {
    if let Value::Function(function) = value { function } else { unreachable!("its shape is that of a function") }
}

impl Variant {
    /// The call that ends a rule. `args` has one for each parameter, and then what the function has captured.
    pub(super) fn call(function: &Arc<Closure>, args: Vec<Expr>, span: Span) -> Expr {
        let mut words = Vec::new();
        let shapes = args.into_iter().map(|arg| Shape::of(arg, true, &mut words)).collect();
        Expr::new(Form::Call(Arc::new(Self { blank: blank(function), shapes })), words, span)
    }

    /// For so many words, of which nothing is known.
    pub fn general(function: &Arc<Closure>, words: usize) -> Self {
        Self { blank: blank(function), shapes: vec![Shape::Word; words] }
    }

    pub(super) fn function(&self) -> &Closure {
        function(&self.blank)
    }

    pub fn width(&self) -> usize {
        self.shapes.iter().map(Shape::width).sum()
    }

    /// The places, among its words, of the parameters that are thrown before anything else is done, up to any that has
    /// no word.
    pub(super) fn rolled(&self) -> Vec<usize> {
        let (routine, _) = self.function().routine().expect("only the author's functions are called");
        let places = routine.rolled_params().into_iter().map_while(|slot| {
            let place = routine.params.iter().position(|param| param.slot == slot)?;
            (self.shapes[place] == Shape::Word).then(|| self.shapes[..place].iter().map(Shape::width).sum())
        });
        places.collect()
    }
}
