//! Turns a question into the `explain`, the `roll`, the `levers` or the `lookup` of what it asks about.

use crate::eval::builtins;
use crate::script::Session;
use crate::syntax::ast::{Arg, Binder, Decimal, Expr, ExprKind, Stmt, StmtKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aside {
    Explain,
    Roll,
    Levers,
    Lookup,
}

impl Aside {
    pub fn name(self) -> &'static str {
        ["explain", "roll", "levers", "lookup"][self as usize]
    }

    /// A call of the built-in, in capitals if the script has a name of its own that is spelt the same.
    fn call(self, value: Expr, session: &Session) -> StmtKind {
        let name = if session.defines(self.name()) { self.name().to_uppercase() } else { self.name().to_owned() };
        let (span, args) = (value.span, vec![Arg { name: None, path: Vec::new(), value }]);
        let callee = Box::new(Expr { kind: ExprKind::Name(name), span });
        StmtKind::Print(Expr { kind: ExprKind::Call { callee, args }, span })
    }

    /// At most one statement, which stands where the question does.
    pub fn of(self, question: &Stmt, session: &Session) -> Vec<Stmt> {
        let one = |kind| Stmt { kind, span: question.span };
        let about = |expr: &Expr| match self {
            Self::Explain => vec![one(StmtKind::Explain(expr.clone()))],
            Self::Levers | Self::Lookup => vec![one(self.call(expr.clone(), session))],
            Self::Roll => {
                let rolls = queried(expr, session);
                let rolls = if rolls.is_empty() { vec![expr] } else { rolls };
                rolls.into_iter().map(|roll| one(StmtKind::Roll(roll.clone()))).collect()
            }
        };
        let (binders, body): (Vec<&Binder>, _) = match &question.kind {
            StmtKind::Print(expr) | StmtKind::Explain(expr) | StmtKind::Roll(expr) => (Vec::new(), about(expr)),
            StmtKind::Check { claim, .. } => (Vec::new(), about(claim)),
            StmtKind::Plot(rolls, ..) => (Vec::new(), rolls.iter().flat_map(parts).flat_map(about).collect()),
            StmtKind::Table { rows: first, columns: second, cell: expr, .. }
            | StmtKind::Curve { axis: first, series: second, point: expr, .. }
                if self == Self::Levers =>
            {
                let (item, binders) = (Box::new(expr.clone()), std::iter::once(first).chain(second).cloned().collect());
                return about(&Expr { kind: ExprKind::Comprehension { item, binders, filter: None }, span: expr.span });
            }
            StmtKind::Table { rows: first, columns: second, cell: expr, .. }
            | StmtKind::Curve { axis: first, series: second, point: expr, .. } => {
                (std::iter::once(first).chain(second).collect(), parts(expr).into_iter().flat_map(about).collect())
            }
            StmtKind::For { binders, body } => {
                let definitions = body.iter().take_while(|statement| statement.kind.defines());
                let first = body.iter().find(|statement| !statement.kind.defines());
                let asides = first.into_iter().flat_map(|first| self.of(first, session));
                (binders.iter().collect(), definitions.cloned().chain(asides).collect())
            }
            StmtKind::Define(_) | StmtKind::UseFile(_) | StmtKind::UseLibrary(_) => return Vec::new(),
        };
        vec![one(StmtKind::For { binders: binders.into_iter().map(first_only).collect(), body })]
    }
}

/// `n in xs` as `n in [xs[1]]`.
fn first_only(binder: &Binder) -> Binder {
    let at = |kind| Expr { kind, span: binder.items.span };
    let one = at(ExprKind::Number(Decimal { digits: "1".to_owned(), places: 0, percent: false }));
    let first = at(ExprKind::Index { of: Box::new(binder.items.clone()), index: Box::new(one) });
    Binder { name: binder.name.clone(), items: at(ExprKind::List(vec![first])) }
}

/// The series or columns that a written record or list stands for.
fn parts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Record(fields) => fields.iter().map(|(_, field)| field).collect(),
        ExprKind::List(items) => items.iter().collect(),
        _ => vec![expr],
    }
}

/// The rolls inside `P(…)`, `mean(…)` and other queries, which have no dice left to throw themselves.
fn queried<'a>(expr: &'a Expr, session: &Session) -> Vec<&'a Expr> {
    let inner: Vec<&Expr> = match &expr.kind {
        ExprKind::Call { callee, args } => {
            if let ExprKind::Name(name) = &callee.kind
                && builtins::function(name).is_some_and(|entry| entry.is_query())
                && !session.defines(name)
            {
                return args.iter().take(1).map(|arg| &arg.value).collect();
            }
            return Vec::new();
        }
        ExprKind::Parenthesised(inner) | ExprKind::Unary(_, inner) => vec![inner],
        ExprKind::Binary(_, a, b) | ExprKind::About { value: a, figure: b, .. } => vec![a, b],
        ExprKind::Compare { first, links } => {
            std::iter::once(&**first).chain(links.iter().map(|(_, operand)| operand)).collect()
        }
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|part| queried(part, session)).collect()
}
