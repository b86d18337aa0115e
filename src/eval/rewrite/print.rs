//! Rewritten code as text, in something like the language itself. A variable is its name, if it has one, and its number.

use std::fmt::{self, Display, Formatter};

use super::expr::{Expr, Form, Function, Var};
use super::operation::Operation;
use crate::eval::code::Throwing;
use crate::model::{Op, Value};

fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// On lines of its own, one step further in.
fn indented(expr: &Expr) -> String {
    format!("\n{expr}").replace('\n', "\n    ")
}

impl Expr {
    /// Adds the pieces that settle its value, each as the author might have written it. A record that is changed goes by
    /// its own name, with nothing in the fields that change. None where some piece has no such name of its own.
    pub fn spell_out(&self, pieces: &mut Vec<(String, Self)>) -> Option<()> {
        let (name, piece, inner) = match &self.form {
            _ if self.free().is_empty() => return Some(()),
            Form::Apply(Operation::Record(_)) => return self.parts.iter().try_for_each(|part| part.spell_out(pieces)),
            Form::Apply(Operation::BuiltIn("with", call)) if call.names.len() + 1 == self.parts.len() => {
                let mut unchanged = self.clone();
                unchanged.parts[1..].fill(Self::constant(Value::Nothing, self.span));
                (self.parts[0].spelled()?, unchanged, &self.parts[1..])
            }
            _ => (self.spelled()?, self.clone(), &[][..]),
        };
        match pieces.iter().find(|(other, _)| *other == name) {
            Some((_, other)) if *other != piece => return None,
            Some(_) => {}
            None => pieces.push((name, piece)),
        }
        inner.iter().try_for_each(|part| part.spell_out(pieces))
    }

    /// If it is arithmetic on the author's own names.
    fn spelled(&self) -> Option<String> {
        let parts = self.parts.iter().map(Self::spelled).collect::<Option<Vec<_>>>()?;
        let side = |place: usize| match self.parts[place].form {
            Form::Apply(Operation::Binary(Op::Add | Op::Subtract)) if place == 0 && self.is_sum() => parts[0].clone(),
            Form::Apply(Operation::Binary(op)) if !matches!(op, Op::Min | Op::Max) => format!("({})", parts[place]),
            _ => parts[place].clone(),
        };
        Some(match &self.form {
            Form::Constant(Value::Int(n)) => n.to_string(),
            Form::Var(var) => var.name?.to_string(),
            Form::Apply(Operation::Binary(op @ (Op::Min | Op::Max))) => format!("{}({})", op.symbol(), listed(&parts)),
            Form::Apply(Operation::Binary(op)) => format!("{} {} {}", side(0), op.symbol(), side(1)),
            Form::Apply(Operation::Field(name)) => format!("{}.{name}", parts[0]),
            Form::Apply(Operation::List) => format!("[{}]", listed(&parts)),
            Form::Apply(Operation::BuiltIn(name, call)) if call.names.is_empty() => {
                format!("{name}({})", listed(&parts))
            }
            _ => return None,
        })
    }

    fn is_sum(&self) -> bool {
        matches!(self.form, Form::Apply(Operation::Binary(Op::Add | Op::Subtract | Op::Compare(_))))
    }
}

impl Display for Var {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name.map_or("_", |name| name.as_str()), self.id)
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({}) =>{}", listed(self.params.iter().map(|(param, _)| param)), indented(&self.body))
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (parts, all) = (&self.parts, || listed(&self.parts));
        match &self.form {
            Form::Constant(value) if value.is_nothing() => write!(f, "nothing"),
            Form::Constant(value) => write!(f, "{value}"),
            Form::Var(var) => write!(f, "{var}"),
            Form::Apply(Operation::Binary(op @ (Op::Min | Op::Max))) => write!(f, "{}({})", op.symbol(), all()),
            Form::Apply(Operation::Binary(op)) => write!(f, "({} {} {})", parts[0], op.symbol(), parts[1]),
            Form::Apply(Operation::Versus(_)) => write!(f, "({} vs {})", parts[0], parts[1]),
            Form::Apply(Operation::Native(native)) => write!(f, "{}({})", native.name, all()),
            Form::Apply(Operation::List) => write!(f, "[{}]", all()),
            Form::Apply(Operation::Record(names)) => {
                write!(f, "{{{}}}", listed(names.iter().zip(parts).map(|(name, part)| format!("{name}: {part}"))))
            }
            Form::Apply(Operation::Field(name)) => write!(f, "{}.{name}", parts[0]),
            Form::Apply(Operation::BuiltIn(name, _)) => write!(f, "{name}({})", all()),
            Form::Apply(Operation::Call(_)) | Form::CallValue => write!(f, "call({})", all()),
            Form::Apply(Operation::Written(_)) => write!(f, "as written({})", all()),
            Form::Apply(Operation::Lifted(function)) => write!(f, "{function}\non ({})", all()),
            Form::Let { var, .. } => write!(f, "{var} = {}\n{}", parts[0], parts[1]),
            Form::Throw { var, throwing, .. } => {
                let verb = if *throwing == Throwing::Hands { "roll" } else { "throw" };
                write!(f, "{verb} {var} = {}\n{}", parts[0], parts[1])
            }
            Form::If => write!(f, "if {} then{}\nelse{}", parts[0], indented(&parts[1]), indented(&parts[2])),
            Form::Loop { var, find: false } => write!(f, "[{} for {var} in {} if {}]", parts[2], parts[0], parts[1]),
            Form::Loop { var, .. } => write!(f, "find {var} in {} where {}", parts[0], parts[1]),
            Form::Call(variant) => {
                let name = variant.function().routine().and_then(|(routine, _)| routine.name);
                write!(f, "{}({})", name.map_or("call", |name| name.as_str()), all())
            }
            Form::Add => write!(f, "add {}\n{}", parts[0], parts[1]),
            Form::Truth => write!(f, "as truth{}", indented(&parts[0])),
            Form::Mark(site) => {
                write!(f, "mark {site}({})\n{}", listed(&parts[..parts.len() - 1]), self.run_parts()[0])
            }
            Form::Wait(site) => write!(f, "wait {site}({})", all()),
            Form::Exits(exits) => {
                write!(f, "exits {}", parts[0])?;
                let mut ways = exits.iter().zip(&parts[1..]).enumerate();
                ways.try_for_each(|(number, (vars, arm))| {
                    write!(f, "\nexit {number}({}):{}", listed(vars), indented(arm))
                })
            }
        }
    }
}
