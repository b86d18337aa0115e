//! Runs one statement.

use super::{Session, Thoroughness};
use crate::answer::{Answer, Body, Datum, Event};
use crate::diagnostic::{Cause, Fault, Located, Result, Severity, Span};
use crate::engine;
use crate::eval::{Compiler, Scope, cell};
use crate::model::{Accuracy, Closure, Detail, Value};
use crate::number::Method;
use crate::prob::OrderedSet;
use crate::settings::MethodChoice;
use crate::syntax::ast::{Binder, Expr, Ident, Stmt, StmtKind};

/// Work that has cost more has met the limits of enumeration already, and more throws would gain little.
const WORTH_A_SECOND_TRY: u64 = 2_000_000_000;
const SECOND_TRY: u64 = 3_500_000_000;

pub(super) struct Runner<'a> {
    pub session: &'a mut Session,
    sink: &'a mut dyn FnMut(Event),
    /// So that a loop warns of each place once.
    warned: OrderedSet<(Option<Span>, String)>,
    /// What the values of the loop variables rest on.
    accuracy: Accuracy,
    /// How much of best play the current statement shows.
    detail: Detail,
}

impl<'a> Runner<'a> {
    pub fn new(session: &'a mut Session, sink: &'a mut dyn FnMut(Event)) -> Self {
        Self { session, sink, warned: OrderedSet::default(), accuracy: Accuracy::default(), detail: Detail::Chances }
    }

    pub fn statement(&mut self, statement: &Stmt, scope: &Scope) -> Result<()> {
        let span = statement.span;
        self.session.cx.budget.spend(3000).at(span)?;
        self.detail = match statement.kind {
            StmtKind::Explain(_) => Detail::Strategy,
            StmtKind::Roll(_) => Detail::Moves,
            _ => Detail::Chances,
        };
        let answer = match &statement.kind {
            StmtKind::Define(definition) => return self.define(definition, span, scope).at(span),
            StmtKind::UseFile(path) => return self.use_file(path, span, scope).at(span),
            StmtKind::UseLibrary(name) => return self.use_library(name, span, scope).at(span),
            StmtKind::For { binders, body } => return self.repeat(binders, body, scope).at(span),
            StmtKind::Print(expr) => self.print(expr, scope),
            StmtKind::Table { rows, columns, cell, options } => {
                let variables = [Some(rows), columns.as_ref()];
                self.shown(span, variables, options, scope, |this| {
                    this.table(rows, columns.as_ref(), cell, scope).map(Body::Table)
                })
            }
            StmtKind::Curve { axis, series, point, options } => {
                let variables = [Some(axis), series.as_ref()];
                self.shown(span, variables, options, scope, |this| {
                    this.curves(axis, series.as_ref(), point, scope).map(Body::Curves)
                })
            }
            StmtKind::Plot(rolls, options) => {
                self.shown(span, [None, None], options, scope, |this| this.bars(rolls, scope).map(Body::Bars))
            }
            StmtKind::Check { label, claim } => self.check(label.as_ref(), claim, scope),
            StmtKind::Explain(expr) => self.answer(expr.span, |this| this.explain(expr, scope)),
            StmtKind::Roll(expr) => self.answer(expr.span, |this| {
                let (roll, session) = (this.value(expr, scope)?.thrown(expr.span), &mut *this.session);
                session.throws.1 += 1;
                engine::throw(
                    &roll,
                    session.throws.0.unwrap_or(session.cx.settings.seed),
                    session.throws.1,
                    &mut session.cx,
                )
                .map(Body::Throw)
            }),
        }?;
        (self.sink)(Event::Answer(Answer { variables: Self::variables(scope), ..answer }));
        Ok(())
    }

    pub fn cell(&mut self, expr: &Expr, scope: &Scope) -> Result<Answer> {
        self.answer(expr.span, |this| cell::cell(this.value(expr, scope)?, &mut this.session.cx).map(Body::Value))
    }

    pub fn answer(&mut self, span: Span, work: impl FnMut(&mut Self) -> Result<Body>) -> Result<Answer> {
        let body = self.settled(work).at(span)?;
        Ok(self.answered(span, body))
    }

    pub fn answered(&self, span: Span, body: Body) -> Answer {
        let Accuracy { method, error, search } = self.session.cx.accuracy;
        Answer {
            place: self.session.sources.place(span),
            variables: Vec::new(),
            method,
            error: (method != Method::Exact).then_some(error),
            search,
            body,
            look: Default::default(),
        }
    }

    /// Does some work, and does it again with a better method or more throws if it is left undecided.
    pub fn settled<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        self.session.cx.accuracy = self.accuracy;
        self.session.cx.set_detail(self.detail);
        let start = self.session.cx.budget.spent();
        let first = work(self).map_err(|fault| self.traced(fault, &mut work));
        let cx = &mut self.session.cx;
        let can_do_more = match cx.settings.method {
            MethodChoice::Auto => true,
            MethodChoice::Sample => cx.settings.samples.is_none(),
            _ => false,
        };
        if !(first.as_ref().is_err_and(|fault| fault.cause == Cause::Undecided)
            && cx.thoroughness == Thoroughness::Usual
            && can_do_more
            && cx.budget.spent() - start < cx.budget.scaled(WORTH_A_SECOND_TRY))
        {
            return first;
        }
        let accuracy = std::mem::replace(&mut cx.accuracy, self.accuracy);
        cx.set_thoroughness(Thoroughness::Utmost);
        let allowance = cx.budget.scaled(SECOND_TRY);
        let outer = cx.budget.begin(allowance, u64::MAX);
        let second = work(self);
        self.session.cx.budget.end(outer);
        self.session.cx.set_thoroughness(Thoroughness::Usual);
        if second
            .as_ref()
            .is_err_and(|fault| matches!(fault.cause, Cause::TooMuchWork | Cause::OutOfWork | Cause::Limit))
        {
            self.session.cx.accuracy = accuracy;
            return first;
        }
        second
    }

    pub fn compile<T>(&mut self, scope: &Scope, build: impl FnOnce(&mut Compiler) -> Result<T>) -> Result<T> {
        let last = self
            .session
            .last_answer
            .as_ref()
            .and_then(Value::given)
            .filter(|_| scope.file == Default::default() && !self.session.defines("ans"));
        let with_answer = last.map(|last| Scope {
            constants: [&[("ans".to_owned(), last.clone())], &scope.constants[..]].concat(),
            ..scope.clone()
        });
        let Session { linker, cx, sources, .. } = &mut *self.session;
        let mut compiler = Compiler::new(linker, with_answer.as_ref().unwrap_or(scope), cx, sources);
        let built = build(&mut compiler);
        std::mem::take(&mut compiler.warnings).iter().for_each(|warning| self.warn(warning));
        built
    }

    pub fn warn(&mut self, warning: &Fault) {
        if self.warned.insert((warning.span, warning.message.clone())) {
            (self.sink)(Event::Warning(self.session.sources.report(warning, Severity::Warning)));
        }
    }

    pub fn function(&mut self, variables: &[&Ident], body: &Expr, scope: &Scope) -> Result<Closure> {
        let function = self.compile(scope, |compiler| compiler.function(variables, body))?;
        self.note_set_names_read(&function).map(|()| function)
    }

    pub fn value(&mut self, expr: &Expr, scope: &Scope) -> Result<Value> {
        self.function(&[], expr, scope)?.call(&[], expr.span, &mut self.session.cx).at(expr.span)
    }

    pub fn items(&mut self, binder: &Binder, scope: &Scope) -> Result<Vec<Value>> {
        Ok(self.value(&binder.items, scope)?.items("what follows `in`").at(binder.items.span)?.to_vec())
    }

    /// The loop variables, outermost first.
    fn variables(scope: &Scope) -> Vec<(String, Datum)> {
        scope.constants.iter().map(|(name, value)| (name.clone(), value.labelled().datum())).collect()
    }

    /// Each time round is compiled anew in a scope of its own, so nothing that is worked out goes stale.
    fn repeat(&mut self, binders: &[Binder], body: &[Stmt], scope: &Scope) -> Result<()> {
        let Some((binder, inner)) = binders.split_first() else {
            let defined = |statement: &Stmt| {
                if let StmtKind::Define(definition) = &statement.kind {
                    Some(definition.name.name.clone())
                } else {
                    None
                }
            };
            let names: Vec<String> = body.iter().filter_map(defined).collect();
            let mut scope = scope.clone();
            scope.constants.retain(|(name, _)| !names.contains(name));
            scope.bodies.push((self.session.linker.new_scope(), names));
            return body.iter().try_for_each(|statement| self.statement(statement, &scope));
        };
        let items = self.settled(|this| this.items(binder, scope))?;
        let outer = std::mem::replace(&mut self.accuracy, self.session.cx.accuracy);
        let mut scope = scope.clone();
        for item in items {
            self.session.cx.budget.spend(1000 + 100 * u64::from(item.meta().size))?;
            scope.constants.push((binder.name.name.clone(), item.clone()));
            self.repeat(inner, body, &scope).map_err(|fault| fault.when(&binder.name.name, label_of(&item)))?;
            scope.constants.pop();
        }
        self.accuracy = outer;
        Ok(())
    }
}

/// What a message calls the item of a table or a loop.
pub(super) fn label_of(item: &Value) -> String {
    match item {
        Value::Record(record) if let Some(label) = record.label() => label.to_owned(),
        other => other.to_string(),
    }
}
