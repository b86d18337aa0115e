//! An expression that stands alone.

use std::sync::Arc;

use super::Session;
use super::statements::Runner;
use crate::answer::{Answer, Body, Look};
use crate::design;
use crate::diagnostic::{Located, Result};
use crate::eval::{Picked, Scope, cell};
use crate::model::Value;
use crate::syntax::ast::Expr;

impl Runner<'_> {
    pub(super) fn print(&mut self, expr: &Expr, scope: &Scope) -> Result<Answer> {
        let mut picked = None;
        let answer = self.answer(expr.span, |this| {
            let question = this.function(&[], expr, scope)?;
            let Session { cx, sources, last_answer, .. } = &mut *this.session;
            let value = question.call(&[], expr.span, cx).at(expr.span)?;
            let is_roll = matches!(value, Value::Roll(_));
            let body = match design::of(&value, cx)? {
                Some(design) if is_roll => Body::Design(cell::whole(value.clone(), cx)?, design),
                Some(design) => Body::Design(value.labelled().datum(), design),
                None => {
                    let search = if value.has_dice() { Picked::by(&question, sources, cx)? } else { None };
                    picked = search.as_ref().filter(|_| is_roll).map(|search| search.name(&value));
                    let named = search.filter(|_| !is_roll).map(|search| search.named(&value));
                    Body::Value(cell::whole(named.unwrap_or_else(|| value.clone()), cx)?)
                }
            };
            last_answer.iter_mut().for_each(|last| *last = value.clone());
            Ok(body)
        })?;
        Ok(Answer { look: Arc::new(Look { picked, ..Look::default() }), ..answer })
    }
}
