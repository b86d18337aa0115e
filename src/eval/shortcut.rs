//! Finds the expressions that are only arithmetic on small whole numbers and thrown dice, and compiles them twice.
//!
//! Where the short way gives up, the ordinary code runs from the start.

use super::code::{Form, Invocation, Node, Slot, Throwing};
use super::forms;
use crate::engine::formula::{Dice, Formula, Locals, MOST_NAMES, int};
use crate::model::{Global, Keep, Op, Value};

/// Larger expressions go the ordinary way, which pays the budget as it goes.
const MOST_PARTS: u64 = 60;

/// An expression with both ways to work it out.
#[derive(Clone, Debug)]
pub(super) struct Shortcut {
    formula: Formula,
    gives: Gives,
    /// The top-level names that must still mean their built-ins.
    builtins: Vec<usize>,
    pub parts: u64,
    pub ordinary: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Gives {
    Number,
    Truth,
}

impl Node {
    /// The same node, with a shortcut if there is one.
    pub(super) fn with_shortcut(self) -> Self {
        let mut found = Found::default();
        match found.formula(&self) {
            Some((formula, gives)) if found.parts > 1 => {
                let (span, Found { builtins, parts, .. }) = (self.span, found);
                Self {
                    form: Form::Shortcut(Box::new(Shortcut { formula, gives, builtins, parts, ordinary: self })),
                    span,
                }
            }
            _ => self,
        }
    }

    pub(super) fn ordinary(&self) -> &Self {
        if let Form::Shortcut(shortcut) = &self.form { &shortcut.ordinary } else { self }
    }
}

#[derive(Default)]
struct Found {
    builtins: Vec<usize>,
    parts: u64,
    /// The names that the expression itself has bound so far.
    named: Vec<(Slot, Gives)>,
}

impl Found {
    fn formula(&mut self, node: &Node) -> Option<(Formula, Gives)> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return None;
        }
        let number = match &node.ordinary().form {
            Form::Constant(Value::Int(n)) => Formula::Constant(*n),
            Form::Constant(Value::Truth(truth)) => return Some((Formula::Constant((*truth).into()), Gives::Truth)),
            Form::Local(slot) => match self.depth_of(*slot) {
                Some(depth) => return Some((Formula::Named(depth), self.named[depth].1)),
                None => Formula::Total(*slot),
            },
            Form::Global(name) => Formula::Global(name.slot),
            Form::Field(of, name) => Formula::Field(self.outer(of)?, *name),
            Form::Binary(op, sides) => {
                let formula = Formula::Binary(*op, Box::new([self.formula(&sides[0])?.0, self.formula(&sides[1])?.0]));
                return Some((formula, if matches!(op, Op::Compare(_)) { Gives::Truth } else { Gives::Number }));
            }
            Form::With(Throwing::Truth, condition, then) if let Form::Choose(_, branches) = &then.body.form => {
                let condition = self.giving(Gives::Truth, condition)?;
                let ((yes, gives), (no, also)) = (self.passed_on(&branches[0])?, self.passed_on(&branches[1])?);
                return (gives == also).then(|| (Formula::If(Box::new([condition, yes, no])), gives));
            }
            Form::Let(binding) if self.named.len() < MOST_NAMES => {
                let (value, gives) = self.passed_on(&binding.value)?;
                self.named.push((binding.slot, gives));
                let (rest, gives) = self.passed_on(&binding.rest)?;
                self.named.pop();
                return Some((Formula::Let(self.named.len(), Box::new([value, rest])), gives));
            }
            Form::Native(native, args) if std::ptr::eq(*native, &forms::TRUTH) => {
                return Some((self.giving(Gives::Truth, &args[0])?, Gives::Truth));
            }
            Form::Native(native, args) if std::ptr::eq(*native, &forms::NOT) => {
                let parts = [self.giving(Gives::Truth, &args[0])?, Formula::Constant(0), Formula::Constant(1)];
                return Some((Formula::If(Box::new(parts)), Gives::Truth));
            }
            Form::Native(native, args) if std::ptr::eq(*native, &forms::INDEX) => {
                Formula::Nth(self.dice(&args[0])?, self.number(&args[1])?)
            }
            Form::Call(call) => match (self.builtin(call)?, &call.args[..]) {
                ("min", [a, b]) => Formula::Binary(Op::Min, Box::new([*self.number(a)?, *self.number(b)?])),
                ("max", [a, b]) => Formula::Binary(Op::Max, Box::new([*self.number(a)?, *self.number(b)?])),
                ("sum", [pool]) => Formula::Sum(self.dice(pool)?),
                ("count", [pool, faces]) => match faces.as_constant().and_then(between) {
                    Some((low, high)) => Formula::CountBetween(self.dice(pool)?, low, high),
                    None => Formula::Count(self.dice(pool)?, self.number(faces)?),
                },
                _ => return None,
            },
            _ => return None,
        };
        Some((number, Gives::Number))
    }

    /// For a value that is handed on as it is, and not totalled.
    fn passed_on(&mut self, node: &Node) -> Option<(Formula, Gives)> {
        self.formula(node).map(|(formula, gives)| match formula {
            Formula::Total(slot) => (Formula::Number(slot), gives),
            _ => (formula, gives),
        })
    }

    fn giving(&mut self, wanted: Gives, node: &Node) -> Option<Formula> {
        self.formula(node).filter(|(_, gives)| *gives == wanted).map(|(formula, _)| formula)
    }

    fn number(&mut self, node: &Node) -> Option<Box<Formula>> {
        self.giving(Gives::Number, node).map(Box::new)
    }

    fn depth_of(&self, slot: Slot) -> Option<usize> {
        self.named.iter().rposition(|(named, _)| *named == slot)
    }

    /// The slot of a name from outside the expression.
    fn outer(&self, node: &Node) -> Option<Slot> {
        let Form::Local(slot) = node.form else { return None };
        self.depth_of(slot).is_none().then_some(slot)
    }

    fn dice(&mut self, node: &Node) -> Option<Dice> {
        // Reading the dice costs as much as several operators.
        self.parts += 4;
        let Form::Call(call) = &node.form else { return Some(Dice { slot: self.outer(node)?, keep: None }) };
        let (name @ ("highest" | "lowest"), [pool, count @ ..]) = (self.builtin(call)?, &call.args[..]) else {
            return None;
        };
        let count = match count {
            [] => 1,
            [Node { form: Form::Constant(Value::Int(count @ 0..)), .. }] => *count as u64,
            _ => return None,
        };
        Some(Dice { slot: self.outer(pool)?, keep: Some(Keep { highest: name == "highest", drop: false, count }) })
    }

    fn builtin(&mut self, call: &Invocation) -> Option<&'static str> {
        let Form::Global(name) = &call.callee.form else { return None };
        self.builtins.push(name.slot);
        name.builtin.filter(|_| call.names.is_empty()).map(|entry| entry.name)
    }
}

/// The lowest and highest of some faces, if every whole number between them is one too.
fn between(faces: &Value) -> Option<(i64, i64)> {
    match faces {
        Value::List(list) if list.unbroken => list.items[0].to_i64().zip(list.items[list.items.len() - 1].to_i64()),
        Value::Target(target) if target.die.is_none() && target.reroll.is_none() => {
            int(&target.threshold).map(|n| if target.at_least { (n, i64::MAX) } else { (i64::MIN, n) })
        }
        _ => None,
    }
}

impl Shortcut {
    #[inline]
    fn is_hidden(&self, globals: &[Option<Global>]) -> bool {
        self.builtins.iter().any(|&slot| matches!(globals.get(slot), Some(Some(_))))
    }

    #[inline]
    pub fn run(&self, locals: &(impl Locals + ?Sized), globals: &[Option<Global>]) -> Option<Value> {
        if self.is_hidden(globals) {
            return None;
        }
        let n = self.formula.run(locals, globals)?;
        Some(if self.gives == Gives::Truth { Value::Truth(n != 0) } else { Value::Int(n) })
    }

    /// Its formula, and whether that gives a truth.
    pub fn formula(&self, globals: &[Option<Global>]) -> Option<(Formula, bool)> {
        (!self.is_hidden(globals)).then(|| (self.formula.clone(), self.gives == Gives::Truth))
    }
}
