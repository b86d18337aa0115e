//! Mistakes in a definition that show only once the names in it have their meanings.

use std::sync::Arc;

use super::Compiler;
use crate::diagnostic::{Result, Span};
use crate::eval::code::Node;
use crate::eval::reads::{Read, search};
use crate::model::Name;
use crate::syntax::ast::Ident;

#[derive(Clone, Debug)]
pub(super) enum Doubt {
    /// The uses of top-level names in two parts of one condition, and the rules that are thrown once around it.
    TwoThrows { uses: [Vec<(usize, Span)>; 2], settled: Vec<Name>, whole: Span },
    /// A `what_if`: the slot of that word, what it is asked of, and one name that it changes.
    Unread { callee: usize, subject: Arc<Node>, name: Ident },
}

impl Compiler<'_> {
    /// Keeps a doubt about the current definition, for when a question uses it.
    pub(super) fn put_off(&mut self, doubt: Doubt) {
        if let Some(owner) = self.defining.filter(|_| !self.scope.bundled) {
            self.linker.doubts.entry(owner).or_default().push(doubt);
        }
    }

    /// Refuses a question that uses a definition with a mistake in it.
    pub(super) fn settle_doubts(&mut self, question: &Node) -> Result<()> {
        for owner in self.linker.doubts.keys().copied().collect::<Vec<_>>() {
            self.cx.budget.spend(100)?;
            let name = Name::new(self.linker.name(owner));
            if !matches!(search(question, None, name, &|_, _| true, self.cx)?, Read::At(_)) {
                continue;
            }
            for doubt in self.linker.doubts[&owner].clone() {
                match doubt {
                    Doubt::TwoThrows { uses, settled, whole } => {
                        self.refuse_shared_rule(&uses[0], &uses[1], &settled, whole).map(drop)?
                    }
                    Doubt::Unread { callee, .. } if matches!(self.cx.globals.get(callee), Some(Some(_))) => {}
                    Doubt::Unread { subject, name, .. } => self.refuse_unread_name(&subject, &name)?,
                }
            }
            self.linker.doubts.swap_remove(&owner);
        }
        Ok(())
    }
}
