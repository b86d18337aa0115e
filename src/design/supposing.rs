//! Figures that can be worked out again with some of what they read changed.

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::Takes::Plain;
use crate::model::{Context, Die, Kind, Name, Native, Roll, Value};

/// A top-level name, or a place in its value.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub name: Name,
    /// A text picks a field or a row, and a number picks an item.
    pub keys: Vec<Value>,
    /// Such as `units["Levy"].shoot`.
    pub written: String,
}

pub(crate) type Change<'a> = (&'a Spot, Value);

pub(crate) struct Figures<'a> {
    /// As they are written: all together, and each item if they are a written list.
    pub written: &'a str,
    pub items: &'a [String],
    /// Works them out as `what_if` would.
    pub given: &'a (dyn Fn(&[Change], &mut Context) -> Result<Value> + Sync),
    pub span: Span,
}

impl Figures<'_> {
    /// Whether working them out with `changes`, which gives `usual`, reads any of these spots.
    ///
    /// Each spot gets a die that cannot be thrown, so whatever uses it fails or is changed.
    pub(super) fn read(&self, spots: &[&Spot], changes: &[Change], usual: &Value, cx: &mut Context) -> Result<bool> {
        static UNTHROWABLE: Native = Native::new("unthrowable", &[Plain], |_, _| Err(Fault::new("this is read")));
        let trap = UNTHROWABLE.on([Roll::value(Kind::Die(Die::Sides(2)), self.span)], self.span, cx)?;
        let trapped: Vec<_> = changes.iter().cloned().chain(spots.iter().map(|spot| (*spot, trap.clone()))).collect();
        Ok(self.unless_wrong(&trapped, cx)?.is_none_or(|figures| figures.id() != usual.id()))
    }

    pub(super) fn never_read(&self, spot: &Spot) -> Fault {
        Fault::new("the figure never reads a place that is to be changed")
            .help(format!("`{}` does not depend on `{}`", self.written, spot.written))
    }

    /// None if the changes lead to an error.
    pub(super) fn unless_wrong(&self, changes: &[Change], cx: &mut Context) -> Result<Option<Value>> {
        match (self.given)(changes, cx) {
            Err(fault) if !must_stop(&fault) => Ok(None),
            other => other.map(Some),
        }
    }

    /// Each single figure in a value of them, with what to call it.
    pub(super) fn each<'v>(&self, value: &'v Value) -> Vec<(String, &'v Value)> {
        fn visit<'v>(name: String, value: &'v Value, found: &mut Vec<(String, &'v Value)>) {
            match value {
                Value::List(list) => {
                    (1..).zip(&list.items).for_each(|(at, it)| visit(format!("{name}[{at}]"), it, found))
                }
                Value::Record(record) => {
                    let joint = if name.is_empty() { "" } else { "." };
                    record.fields.iter().for_each(|(field, it)| visit(format!("{name}{joint}{field}"), it, found));
                }
                one => found.push((name, one)),
            }
        }
        let mut found = Vec::new();
        match value {
            Value::List(list) if list.items.len() == self.items.len() => {
                self.items.iter().zip(&list.items).for_each(|(name, item)| visit(name.clone(), item, &mut found));
            }
            Value::Record(_) => visit(String::new(), value, &mut found),
            Value::List(_) if self.written.len() > 30 => visit("figures".to_owned(), value, &mut found),
            _ => visit(self.written.to_owned(), value, &mut found),
        }
        found
    }
}

/// Whether a fault is about the whole run, and not about what was tried.
pub(crate) fn must_stop(fault: &Fault) -> bool {
    matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork | Cause::Unread)
}
