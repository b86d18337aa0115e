//! What code can end in, whatever it is given.

use super::code::{Form, Node};
use crate::model::{Context, Global, Op, Value};
use crate::prob::OrderedSet;

impl Node {
    /// Constants between which every result lies, if each way through it ends in a constant, a comparison or a `clamp`.
    pub(super) fn extreme_endings(&self, cx: &Context) -> Option<Vec<Value>> {
        let (mut open, mut followed, mut ends) = (vec![self], OrderedSet::default(), Vec::new());
        while let Some(node) = open.pop() {
            match &node.form {
                Form::Constant(value) => ends.push(value.clone()),
                Form::Binary(Op::Compare(_), _) => ends.extend([false, true].map(Value::Truth)),
                Form::Shortcut(shortcut) => open.push(&shortcut.ordinary),
                Form::Let(binding) => open.push(&binding.rest),
                Form::With(_, _, then) => open.push(&then.body),
                Form::Choose(_, branches) => open.extend(branches.iter()),
                Form::Match(_, arms) => open.extend(arms.iter().map(|(_, value)| value)),
                Form::Call(call) if let Form::Global(name) = &call.callee.form => match name.definition(cx) {
                    Some(function @ Global::Function(_)) => {
                        open.extend(followed.insert(name.slot).then_some(&function.routine()?.body));
                    }
                    None if name.builtin?.name == "clamp" && call.names.is_empty() => {
                        for end in call.args.get(1..3)? {
                            ends.push(end.as_constant().filter(|end| end.is_numeric())?.clone());
                        }
                    }
                    _ => return None,
                },
                _ => return None,
            }
        }
        Some(ends)
    }
}
