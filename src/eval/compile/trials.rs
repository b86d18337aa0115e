//! A call of `tune` or `levers`: a `what_if` whose figures are worked out many times.

use std::sync::Arc;

use super::Compiler;
use crate::diagnostic::Result;
use crate::eval::code::{Node, Trial, WhatIf};
use crate::syntax::ast::{Arg, Expr, ExprKind};

/// The parts of such a call.
pub(super) struct TrialCall<'a> {
    figures: &'a Expr,
    /// Only `tune` has it.
    wanted: Option<&'a Arg>,
    changes: &'a [Arg],
}

impl<'a> TrialCall<'a> {
    /// None for another built-in, or a call of the wrong shape.
    pub fn of(builtin: &str, args: &'a [Arg]) -> Option<Self> {
        let fits = |arg: &Arg, name: &str| arg.name.as_ref().is_none_or(|given| given.name == name);
        let (figures, wanted, changes) = match (builtin, args) {
            ("levers", [figure, changes @ ..]) if fits(figure, "figure") => (figure, None, changes),
            ("tune", [figures, wanted, changes @ ..]) if fits(figures, "figures") && fits(wanted, "wanted") => {
                (figures, Some(wanted), Some(changes).filter(|changes| !changes.is_empty())?)
            }
            _ => return None,
        };
        changes.iter().all(|change| change.name.is_some()).then_some(Self { figures: &figures.value, wanted, changes })
    }
}

impl Compiler<'_> {
    pub(super) fn trial(&mut self, callee: Node, TrialCall { figures, wanted, changes }: TrialCall) -> Result<WhatIf> {
        let mut call = self.in_query(|this| this.what_if(callee, figures, changes))?;
        call.values.extend(wanted.map(|wanted| self.in_query(|this| this.expr(&wanted.value))).transpose()?);
        let items = if let ExprKind::List(items) = &figures.kind { &items[..] } else { &[] };
        call.trial = Some(Arc::new(Trial {
            figures: self.quoted(figures.span),
            items: items.iter().map(|item| self.quoted(item.span)).collect(),
            places: changes.iter().filter_map(|change| Some(change.name.as_ref()?.name.clone())).collect(),
        }));
        Ok(call)
    }
}
