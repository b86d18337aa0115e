//! `explain`: how an expression was read, in plain words.

mod explainer;
mod fights;
mod strategy;
mod words;

use super::statements::Runner;
use crate::answer::{Body, Remark, Strategy};
use crate::diagnostic::Result;
use crate::engine;
use crate::eval::{Scope, builtins, cell};
use crate::model::{Best, Value};
use crate::syntax::ast::{Expr, ExprKind};
use explainer::{Explainer, Told};

impl Runner<'_> {
    pub(super) fn explain(&mut self, expr: &Expr, scope: &Scope) -> Result<Body> {
        let mut told = Told::default();
        let value = self.value(expr, scope)?;
        if let Some(game) = Best::of(&value).filter(|game| game.goal.playtest) {
            return engine::playtest(game, &mut self.session.cx).map(|report| Body::Playtest(Box::new(report)));
        } else if matches!(value, Value::Roll(_) | Value::Target(_) | Value::Unit(_)) {
            self.explainer(&mut told).tell(&value, 0)?;
        } else {
            self.explain_queries(expr, scope, &mut told)?;
        }
        // The solver has this mean already, and listing the outcomes might take a sample that gave another.
        let solved = Best::of(&value).filter(|best| !best.counts_wins()).and_then(Best::mean);
        let result = match solved.filter(|mean| mean.exact().is_none()) {
            Some(mean) => {
                let score = cell::whole(mean.clone().with_percent(false).into(), &mut self.session.cx)?;
                format!("mean {}", words::result(&score))
            }
            None => words::result(&cell::whole(value.clone(), &mut self.session.cx)?),
        };
        let method = words::method(self.session.cx.accuracy.method);
        let Told { mut remarks, plans, mut charts, games } = told;
        let chart = charts.pop().flatten().filter(|_| charts.is_empty());
        remarks
            .extend([format!("Result: {result}."), format!("Method: {method}.")].map(|text| Remark { depth: 0, text }));
        Ok(if games.is_empty() { Body::Explain(remarks) } else { Body::Strategy(Strategy { remarks, plans, chart }) })
    }

    fn explainer<'a>(&'a mut self, told: &'a mut Told) -> Explainer<'a> {
        Explainer { cx: &mut self.session.cx, sources: &self.session.sources, told }
    }

    /// A query has turned its roll into a number by now, so its roll is found in what was written.
    fn explain_queries(&mut self, expr: &Expr, scope: &Scope, told: &mut Told) -> Result<()> {
        let parts: Vec<&Expr> = match &expr.kind {
            ExprKind::Call { callee, args } => {
                let entry = if let ExprKind::Name(name) = &callee.kind {
                    builtins::function(name).filter(|_| !self.session.defines(name))
                } else {
                    None
                };
                if let Some(entry) = entry.filter(|entry| entry.is_query()) {
                    told.remarks.push(Remark { depth: 0, text: format!("{}: {}", entry.signature, entry.about) });
                    for arg in args {
                        let roll = self.value(&arg.value, scope)?;
                        self.explainer(told).tell(&roll, 1)?;
                    }
                    return Ok(());
                }
                args.iter().map(|arg| &arg.value).collect()
            }
            ExprKind::Parenthesised(inner) | ExprKind::Unary(_, inner) => vec![inner],
            ExprKind::Binary(_, a, b) | ExprKind::About { value: a, figure: b, .. } => vec![a, b],
            ExprKind::Compare { first, links } => {
                std::iter::once(&**first).chain(links.iter().map(|(_, operand)| operand)).collect()
            }
            _ => Vec::new(),
        };
        parts.into_iter().try_for_each(|part| self.explain_queries(part, scope, told))
    }
}
