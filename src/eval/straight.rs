//! Finds the blocks that throw the same dice whatever comes up, and then only do arithmetic. A sampler throws them in bulk.

use super::code::{Form, Node, Routine, Throwing};
use super::run::prepare;
use crate::engine::formula::StraightLine;
use crate::model::{Context, Value};

impl Routine {
    /// As [`crate::engine::FastForms::straight_line`].
    pub(super) fn as_straight_line(&self, captured: &[Value], cx: &mut Context) -> Option<StraightLine> {
        let ([param], None) = (&self.params[..], self.name) else { return None };
        let mut frame = vec![Value::Nothing; self.frame];
        self.captured.iter().zip(captured).for_each(|((slot, _), value)| frame[*slot] = value.clone());
        let (mut node, mut later) = (&self.body, Vec::new());
        loop {
            match &node.form {
                Form::Shortcut(shortcut) => {
                    let (formula, gives_truth) = shortcut.formula(&cx.globals)?;
                    return Some(StraightLine { slot: param.slot, later, frame, formula, gives_truth });
                }
                Form::With(Throwing::Hands, thrown, then) if thrown.reads_only_below(param.slot) => {
                    let value = thrown.run(&mut frame, cx).ok()?;
                    later.push((
                        then.params[0].slot,
                        prepare(value, Throwing::Hands, then.number, thrown.span, cx).ok()?.0,
                    ));
                    node = &then.body;
                }
                _ => return None,
            }
        }
    }
}

impl Node {
    /// Whether it is sure to read no local from this slot up.
    fn reads_only_below(&self, first: usize) -> bool {
        let all = |nodes: &[Self]| nodes.iter().all(|node| node.reads_only_below(first));
        match &self.form {
            Form::Constant(_) | Form::Global(_) | Form::Supposed(_) => true,
            Form::Local(slot) => *slot < first,
            Form::Binary(_, sides) => all(&sides[..]),
            Form::Native(_, parts) | Form::List(parts) => all(parts),
            Form::Field(of, _) => of.reads_only_below(first),
            Form::Call(call) => call.callee.reads_only_below(first) && all(&call.args),
            Form::Shortcut(shortcut) => shortcut.ordinary.reads_only_below(first),
            _ => false,
        }
    }
}
