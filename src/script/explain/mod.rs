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
use crate::syntax::ast::{Decimal, Expr, ExprKind};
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
            self.explain_queries(expr, &Expr::clone, scope, &mut told)?;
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

    /// A query has turned its roll into a number by now, so its roll is found in what was written. `in_place` puts
    /// a part of that inside the `what_if`s that stand round it.
    fn explain_queries(
        &mut self,
        expr: &Expr,
        in_place: &dyn Fn(&Expr) -> Expr,
        scope: &Scope,
        told: &mut Told,
    ) -> Result<()> {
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
                        let roll = self.value(&in_place(&arg.value), scope)?;
                        self.explainer(told).tell(&roll, 1)?;
                    }
                    return Ok(());
                } else if let (Some("what_if"), [subject, ..]) = (entry.map(|entry| entry.name), &args[..]) {
                    return self.explain_queries(&subject.value, &|part| in_place(&for_part(expr, part)), scope, told);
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
        parts.into_iter().try_for_each(|part| self.explain_queries(part, in_place, scope, told))
    }
}

/// The same call of `what_if`, for a part of its subject. As `[part, () => subject][1]`, it still reads every name that
/// it changes.
fn for_part(what_if: &Expr, part: &Expr) -> Expr {
    let (mut call, at) = (what_if.clone(), |kind| Expr { kind, span: part.span });
    if let ExprKind::Call { args, .. } = &mut call.kind {
        let unrun = at(ExprKind::Lambda { params: Vec::new(), body: Box::new(args[0].value.clone()) });
        let first = at(ExprKind::Number(Decimal { digits: "1".to_owned(), places: 0, percent: false }));
        let both = at(ExprKind::List(vec![part.clone(), unrun]));
        args[0].value = at(ExprKind::Index { of: Box::new(both), index: Box::new(first) });
    }
    call
}
