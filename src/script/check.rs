//! `check`: whether a claim is certainly true, and if not, what its two sides came to.

use super::statements::Runner;
use crate::answer::{Answer, Body, Check, Datum, Status};
use crate::diagnostic::{Cause, Fault, Located, Result};
use crate::engine;
use crate::eval::{Scope, as_truth, cell};
use crate::model::Value;
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, UnaryOp};

const UNDECIDED_SIDES: u64 = 500_000_000;

impl Runner<'_> {
    pub(super) fn check(&mut self, label: Option<&Expr>, claim: &Expr, scope: &Scope) -> Result<Answer> {
        let label = label.map(|label| self.value(label, scope).map(|text| text.datum().to_string())).transpose()?;
        let (status, note) = match self.settled(|this| this.verdict(claim, scope)).at(claim.span) {
            Ok(verdict) => verdict,
            Err(fault) if fault.cause == Cause::Undecided => {
                let why = fault.message.trim_start_matches("undecided: ");
                (Status::Undecided, Some(format!("{why}; {}", fault.help.as_deref().unwrap_or_default())))
            }
            Err(fault) => return Err(fault),
        };
        let accuracy = self.session.cx.accuracy;
        // The note of an undecided check has its figure already.
        let budget = &mut self.session.cx.budget;
        let allowance = if status == Status::Undecided { budget.scaled(UNDECIDED_SIDES) } else { u64::MAX };
        let outer = budget.begin(allowance, u64::MAX);
        let mut sides = if status == Status::Pass { Vec::new() } else { self.sides(claim, scope) };
        // A smaller sample would seem to contradict that figure.
        let is_rougher =
            |side: &Datum| matches!(side, Datum::Number(n) if n.method().throws() < accuracy.method.throws());
        sides.retain(|(_, side)| status != Status::Undecided || !is_rougher(side));
        self.session.cx.budget.end(outer);
        self.session.cx.accuracy = accuracy;
        Ok(self.answered(claim.span, Body::Check(Check { status, label, sides, note })))
    }

    fn verdict(&mut self, claim: &Expr, scope: &Scope) -> Result<(Status, Option<String>)> {
        let value = self.value(claim, scope)?;
        let cx = &mut self.session.cx;
        if !matches!(value, Value::Truth(_) | Value::Roll(_) | Value::Target(_)) {
            let help = if matches!(value, Value::List(_)) {
                "to check every item, write: check all([…])"
            } else {
                "compare it with what you expect: check … ~ 56%, or check … == 3"
            };
            return Err(value.unfit("a check's claim", "true or false").help(help));
        }
        let roll = match as_truth(value, claim.span, cx)? {
            Value::Truth(holds) => return Ok((if holds { Status::Pass } else { Status::Fail }, None)),
            roll => roll,
        };
        let chances = engine::chances(&roll, cx)?;
        if chances.outcomes().contains(&Value::Truth(false)) {
            let chance = chances.chance_that(|outcome| *outcome == Value::Truth(true), cx)?;
            return Ok((
                Status::Fail,
                Some(format!(
                    "it depends on the dice, and holds {chance} of the time; to check that chance, put P(…) round it"
                )),
            ));
        }
        if chances.lost() > 0.0 || matches!(chances.method(), crate::number::Method::Sample { .. }) {
            let fault = Fault::because(
                Cause::Undecided,
                "undecided: it held in every case looked at, but not every case can be",
            );
            return Err(fault.help("check its chance instead: P(…) ~ 100% within 0.01%"));
        }
        Ok((Status::Pass, None))
    }

    /// The operands of the comparison that keeps a claim from passing. What cannot be worked out is left out.
    fn sides(&mut self, claim: &Expr, scope: &Scope) -> Vec<(String, Datum)> {
        let operands: Vec<&Expr> = match &claim.kind {
            ExprKind::Parenthesised(inner) | ExprKind::Unary(UnaryOp::Not, inner) => return self.sides(inner, scope),
            ExprKind::Binary(BinaryOp::And, first, second) => {
                let first_holds = matches!(self.verdict(first, scope), Ok((Status::Pass, _)));
                return self.sides(if first_holds { second } else { first }, scope);
            }
            ExprKind::Binary(BinaryOp::Or, first, second) => {
                return [self.sides(first, scope), self.sides(second, scope)].concat();
            }
            ExprKind::Compare { first, links } => {
                std::iter::once(&**first).chain(links.iter().map(|(_, operand)| operand)).collect()
            }
            ExprKind::About { value: a, figure: b, .. } | ExprKind::Binary(BinaryOp::In, a, b) => vec![a, b],
            ExprKind::Call { callee, args } if matches!(&callee.kind, ExprKind::Name(name) if ["same", "all", "any"].contains(&name.to_lowercase().as_str())) => {
                args.iter().map(|arg| &arg.value).collect()
            }
            _ => Vec::new(),
        };
        let mut side = |operand: &Expr| {
            let shown = |this: &mut Self, must_be_proved: bool| {
                let value = this.value(operand, scope)?;
                value.to_number().filter(|_| must_be_proved).map_or(Ok(()), |number| number.proved())?;
                cell::cell(value, &mut this.session.cx)
            };
            // The verdict may have needed a second try, which a figure with no bound would seem to contradict.
            let value = self.settled(|this| shown(this, true)).or_else(|_| shown(self, false)).ok()?;
            Some((self.session.sources.text(operand.span).to_owned(), value))
        };
        operands.into_iter().filter_map(&mut side).collect()
    }
}
