//! Refuses a condition that throws one top-level roll twice, since it reads as though there were one throw.

use super::Compiler;
use super::doubts::Doubt;
use super::warnings::terms;
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Global, Name, Value};
use crate::prob::{Lookup, OrderedSet};
use crate::syntax::ast::Expr;

/// Of the different names on each side of a condition.
const MOST_NAMES: usize = 32;

/// A top-level name's slot, and where it is written.
type Used = (usize, Span);

impl Compiler<'_> {
    /// For the two parts of one expression whose uses of top-level names start at these marks.
    pub(super) fn refuse_two_throws(&mut self, start: usize, middle: usize, whole: Span) -> Result<()> {
        let [first, second] = [&self.reached[start..middle], &self.reached[middle..]].map(|uses| {
            let mut seen = OrderedSet::default();
            uses.iter().take(8 * MOST_NAMES).filter(|(slot, _)| seen.insert(*slot)).take(MOST_NAMES).copied().collect()
        });
        self.refuse_or_put_off([first, second], whole)
    }

    /// For arithmetic that is compared, whose uses of top-level names start at this mark.
    pub(super) fn refuse_two_terms(&mut self, side: &Expr, start: usize, whole: Span) -> Result<()> {
        let mut names = Vec::new();
        terms(side, 0, &mut names);
        let uses: Vec<_> =
            self.reached[start..].iter().take(30).filter(|(_, span)| names.contains(span)).copied().collect();
        (1..uses.len()).try_for_each(|place| self.refuse_or_put_off([uses[..place].to_vec(), vec![uses[place]]], whole))
    }

    fn refuse_or_put_off(&mut self, uses: [Vec<Used>; 2], whole: Span) -> Result<()> {
        // As in `{ roll attack = attack; what_if(hit and crit, attack: attack) }`.
        let settled: Vec<_> =
            self.supposed.iter().filter(|name| self.locals.contains(&Some(**name))).copied().collect();
        if uses.iter().all(|uses| !uses.is_empty()) && !self.refuse_shared_rule(&uses[0], &uses[1], &settled, whole)? {
            self.put_off(Doubt::TwoThrows { uses, settled, whole });
        }
        Ok(())
    }

    /// False if a name that has no definition yet leaves it open.
    pub(super) fn refuse_shared_rule(
        &mut self,
        first: &[Used],
        second: &[Used],
        settled: &[Name],
        whole: Span,
    ) -> Result<bool> {
        let [first, second] = [first, second].map(|uses| {
            let reach = |(slot, span): &Used| {
                let span = *span;
                self.linker.reach(*slot).into_iter().map(move |rule| (rule, span))
            };
            uses.iter().flat_map(reach).collect::<Vec<_>>()
        });
        self.cx.budget.spend(50 * (first.len() + second.len()) as u64)?;
        let is_known = |(slot, _): &Used| {
            matches!(self.cx.globals.get(*slot), Some(Some(_)))
                || self.linker.is_built_in(*slot)
                || Some(*slot) == self.defining
        };
        let mut is_clear = first.iter().chain(&second).all(is_known);
        let first: Lookup<usize, Span> = first.into_iter().collect();
        for (slot, again) in second {
            let (Some(earlier), Some(Some(Global::Rule(rule)))) =
                (first.get(&slot), self.cx.globals.get(slot).cloned())
            else {
                continue;
            };
            let name = self.linker.name(slot);
            if settled.iter().any(|own| own.as_str() == name) || self.reads_only_settled(slot, settled) {
                continue;
            }
            match self.cx.tracing(|cx| rule.call(&[], again, cx)).0 {
                Ok(Value::Roll(_)) => return Err(self.thrown_twice(name, whole, [*earlier, again])),
                Err(fault) if fault.cause == Cause::UnknownName => is_clear = false,
                _ => {}
            }
        }
        Ok(is_clear)
    }

    /// Whether a rule that is thrown once around this place leads to the one in `slot`.
    fn reads_only_settled(&mut self, slot: usize, settled: &[Name]) -> bool {
        settled.iter().any(|name| {
            let own = self.linker.slot(self.scope.owner(name.as_str()), name.as_str());
            self.linker.reach(own).contains(&slot)
        })
    }

    /// `uses` are the names in `whole` that lead to the rule. Another rule may stand between.
    fn thrown_twice(&self, rule: &str, whole: Span, uses: [Span; 2]) -> Fault {
        let mut names = Vec::from(uses.map(|span| self.sources.text(span)));
        names.dedup();
        let spellings = |condition: &str| {
            let afresh: String = names.iter().map(|name| format!("fresh {name} = {name}; ")).collect();
            let once =
                if names == [rule] { condition.to_owned() } else { format!("what_if({condition}, {rule}: {rule})") };
            [format!("{{ roll {rule} = {rule}; {once} }}"), format!("{{ {afresh}{condition} }}")]
        };
        let ([once, twice], [one, two]) = (spellings(&self.quoted(whole)), spellings(self.sources.text(whole)));
        Fault::new(format!("`{rule}` is thrown twice here, and the two throws may differ"))
            .at(uses[1])
            .label("thrown afresh here")
            .related(uses[0], "thrown here")
            .help(format!("write `{once}` for one throw,\nor `{twice}` for two"))
            .fix_for(whole, one, "for one throw")
            .fix_for(whole, two, "for two throws")
    }
}
