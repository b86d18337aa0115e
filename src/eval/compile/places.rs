//! Paths as the names of arguments and fields.

use std::sync::Arc;

use super::warnings::terms;
use super::{Compiler, Use};
use crate::diagnostic::{Fault, Result, Span};
use crate::eval::code::{Form, GlobalName, Node};
use crate::eval::places;
use crate::model::{Global, Name, Value};
use crate::syntax::ast::{Arg, Expr, Ident, Key};

impl Compiler<'_> {
    pub(super) fn key(&mut self, key: &Key) -> Result<Node> {
        match key {
            Key::Field(name) => Ok(spelling(name)),
            Key::Value(value) => self.expr(value),
        }
    }

    pub(super) fn keyed_record(&mut self, fields: &[(Key, Expr)]) -> Result<Form> {
        let mut args = fields.iter().map(|(key, _)| self.key(key)).collect::<Result<Vec<_>>>()?;
        for (_, value) in fields {
            args.push(self.expr(value)?);
        }
        Ok(Form::Native(&places::RECORD, args))
    }

    /// A call of `with` in which some change is named by a path. Every one of `changes` has a name.
    pub(super) fn with_paths(&mut self, of: &Expr, changes: &[Arg], span: Span) -> Result<Form> {
        let of = self.expr(of)?;
        let mut copy = self.guarded_against_names_by_value(of, changes);
        for (name, Arg { path, value, .. }) in changes.iter().filter_map(|arg| Some((arg.name.as_ref()?, arg))) {
            let mut args = vec![copy, self.expr(value)?];
            args.extend(path.is_empty().then(|| spelling(name)));
            for key in path {
                args.push(self.key(key)?);
            }
            copy = self.folded(Form::Native(&places::PUT, args), span);
        }
        Ok(copy.form)
    }

    /// For `with(bag, t: 0)`, where `t` may turn out to be a text that names a field.
    pub(super) fn guarded_against_names_by_value(&mut self, mut of: Node, changes: &[Arg]) -> Node {
        for (name, value) in changes.iter().filter_map(|arg| Some((arg.name.as_ref()?, &arg.value))) {
            // In `hp: hp - 1` the two are plainly one thing.
            let mut operands = Vec::new();
            terms(value, 0, &mut operands);
            if operands.iter().all(|operand| self.sources.text(*operand) != name.name)
                && let Some(held) = self.possible_text(name).filter(|_| !self.scope.bundled)
            {
                let form = Form::Native(&places::UNLESS_NAMED_BY_VALUE, vec![of, spelling(name), held]);
                of = Node { form, span: name.span };
            }
        }
        of
    }

    /// What this name holds, unless that is plainly no text. Reading it is not counted as a use.
    fn possible_text(&mut self, Ident { name, span }: &Ident) -> Option<Node> {
        if let Some(slot) = self.locals.iter().rposition(|local| *local == Some(Name::new(name))) {
            self.uses.push(Use { slot, span: *span, counts: 0, totalled: false });
            return Some(Node { form: Form::Local(slot), span: *span });
        }
        let held = match self.scope.constants.iter().rfind(|(own, _)| own == name) {
            Some((_, value)) => value,
            None => self.definition_of(name)?.routine()?.body.as_constant()?,
        };
        matches!(held, Value::Text(_)).then(|| Node::constant(held.clone(), *span))
    }

    pub(super) fn refuse_paths(&self, args: &[Arg]) -> Result<()> {
        match args.iter().filter(|arg| !arg.path.is_empty()).find_map(|arg| arg.name.as_ref()) {
            Some(path) => Err(Fault::new(format!("`{}` is a place, and this call takes only plain names", path.name))
                .at(path.span)
                .help("a place can be changed with `with(value, place: …)` or `what_if(expr, place: …)`")),
            None => Ok(()),
        }
    }

    /// The rule in the slot `written`, with a place changed. The rule in `change` lists the new value and the keys.
    pub fn with_place_set(&mut self, [written, change]: [usize; 2], span: Span) -> Result<Global> {
        let [written, change] = [written, change].map(|slot| {
            let name = Name::new(self.linker.name(slot));
            GlobalName { slot, name, builtin: None, near: None, bundled: false }
        });
        let routine = self.routine(Some(written.name), |_| {
            let parts = [written, change].map(|name| Node { form: Form::Global(Box::new(name)), span });
            Ok((Vec::new(), Node { form: Form::Native(&places::REPLACE_LISTED, parts.into()), span }))
        })?;
        Ok(Global::Rule(Arc::new(routine.close(&[]))))
    }
}

fn spelling(name: &Ident) -> Node {
    Node::constant(Value::text(&name.name, name.span.start), name.span)
}
