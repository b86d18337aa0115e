//! Literals, names, operators and calls.

use std::sync::Arc;

use dashu_int::IBig;

use super::Compiler;
use super::blocks::Build;
use super::trials::TrialCall;
use crate::diagnostic::{Fault, Result, Span, nearest};
use crate::eval::builtins::{self, ChoiceCall, Plan};
use crate::eval::code::{Form, GlobalName, Invocation, Node, Piece, Throwing};
use crate::eval::forms;
use crate::model::{Global, Name, Native, Op, Value};
use crate::number::{Number, fraction};
use crate::syntax::ast::{Arg, BinaryOp, Comparison, Decimal, Expr, ExprKind, TextPart, UnaryOp};

impl<'a> Compiler<'a> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Result<Node> {
        crate::stack::deeper(|| self.expr_here(expr))
    }

    fn expr_here(&mut self, expr: &Expr) -> Result<Node> {
        let span = expr.span;
        self.cx.budget.spend(250).and_then(|()| self.cx.check_stack()).map_err(|fault| fault.at(span))?;
        let constant = |value: Value| Ok(Node::constant(value, span));
        let form = match &expr.kind {
            ExprKind::Number(decimal) => return constant(number(decimal)),
            ExprKind::Truth(truth) => return constant(Value::Truth(*truth)),
            ExprKind::Text(parts) => match &parts[..] {
                [] => return constant(Value::text("", span.start)),
                [TextPart::Literal(text)] => return constant(Value::text(text, span.start)),
                _ => Form::Text(parts.iter().map(|part| self.piece(part)).collect::<Result<_>>()?),
            },
            ExprKind::Name(name) => {
                let node = self.name(name, span);
                return self.refuse_hidden_names(&node, None, span).map(|()| node);
            }
            ExprKind::Parenthesised(inner) => return self.expr(inner),
            ExprKind::List(items) => Form::List(items.iter().map(|item| self.expr(item)).collect::<Result<_>>()?),
            ExprKind::Comprehension { item, binders, filter } => {
                return self.repeat(binders, filter.as_deref(), Some(item), span);
            }
            ExprKind::Find { binder, condition } => {
                return self.repeat(std::slice::from_ref(binder), Some(condition), None, span);
            }
            ExprKind::Record(fields) => Form::Record(
                fields
                    .iter()
                    .map(|(name, value)| Ok((self.linker.field(&name.name), self.expr(value)?)))
                    .collect::<Result<_>>()?,
            ),
            ExprKind::KeyedRecord(fields) => self.keyed_record(fields)?,
            ExprKind::Range { from, to, by } => {
                return self.native(&forms::RANGE, [Some(from), Some(to), by.as_deref()], span);
            }
            ExprKind::Dice(dice) => return self.dice(dice, span),
            ExprKind::Target { threshold, at_least } => {
                Form::Native(&forms::TARGET, vec![self.expr(threshold)?, Node::constant(Value::Truth(*at_least), span)])
            }
            ExprKind::On { target, die } => return self.native(&forms::ON, [Some(target), Some(die)], span),
            ExprKind::Reroll { target, faces } => return self.target_reroll(target, faces.as_deref(), span),
            ExprKind::Bucket { count, stages, commas } => return self.bucket(count, stages, *commas, span),
            ExprKind::Unary(UnaryOp::Not, operand) => return self.native(&forms::NOT, [Some(operand)], span),
            ExprKind::Unary(sign, operand) => {
                let op = if *sign == UnaryOp::Negate { Op::Subtract } else { Op::Add };
                return self.signed(op, operand, span);
            }
            ExprKind::Binary(op, left, right) => return self.binary(*op, left, right, span),
            ExprKind::Compare { first, links } => {
                self.warn_of_successes(first, links, span);
                return self.comparisons(&mut |this| this.compared(first, span), links, span);
            }
            ExprKind::About { value, figure, within: Some(tolerance) } => {
                return self.native(&forms::WITHIN, [Some(value), Some(figure), Some(tolerance)], span);
            }
            ExprKind::About { value, figure, within: None } => Form::Native(
                &forms::ROUNDS_TO,
                vec![self.expr(value)?, self.expr(figure)?, Node::constant(written_scale(figure)?, span)],
            ),
            ExprKind::Versus { a, b, ties } => Form::Versus(*ties, Box::new([self.expr(a)?, self.expr(b)?])),
            ExprKind::If { condition, then, otherwise } => {
                let start = self.reached.len();
                let condition = self.expr(condition)?;
                let middle = self.reached.len();
                let node =
                    self.choose(condition, span, &mut |this| this.expr(then), &mut |this| this.expr(otherwise))?;
                self.refuse_two_throws(start, middle, span)?;
                return Ok(node);
            }
            ExprKind::Match { subject, arms } => return self.match_arms(subject, arms, span),
            ExprKind::Block { steps, value } => return self.block(steps, value),
            ExprKind::Lambda { params, body } => Form::Lambda(self.callable(None, params, body)?),
            ExprKind::Call { callee, args } => self.call(callee, args, span)?,
            ExprKind::Index { of, index } if let ExprKind::Range { from, to, by: None } = &index.kind => {
                return self.native(&builtins::lists::SLICE, [Some(of), Some(from), Some(to)], span);
            }
            ExprKind::Index { of, index } => return self.native(&forms::INDEX, [Some(of), Some(index)], span),
            ExprKind::Field { of, field } => Form::Field(Box::new(self.expr(of)?), Name::new(&field.name)),
        };
        Ok(self.folded(form, span))
    }

    /// An argument that is not there is Nothing.
    pub(super) fn native<const N: usize>(
        &mut self,
        native: &'static Native,
        args: [Option<&Expr>; N],
        span: Span,
    ) -> Result<Node> {
        let args = args
            .iter()
            .map(|arg| arg.map_or(Ok(Node::constant(Value::Nothing, span)), |arg| self.expr(arg)))
            .collect::<Result<_>>()?;
        Ok(self.folded(Form::Native(native, args), span))
    }

    fn signed(&mut self, op: Op, operand: &Expr, span: Span) -> Result<Node> {
        let operand = self.expr(operand)?;
        if let (Op::Subtract, Some(Value::Number(number))) = (op, operand.as_constant()) {
            return Ok(Node::constant(number.negated().into(), span));
        }
        Ok(self.folded(Form::Binary(op, Box::new([Node::constant(Value::Int(0), span), operand])), span))
    }

    fn piece(&mut self, part: &TextPart) -> Result<Piece> {
        Ok(match part {
            TextPart::Literal(text) => Piece::Literal(text.clone()),
            TextPart::Value(value, format) => Piece::Value(self.in_query(|this| this.expr(value))?, *format),
        })
    }

    pub(super) fn in_query<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, reached) = (self.outside_query, self.reached.len());
        self.outside_query = self.locals.len();
        self.queries += 1;
        let result = compile(self);
        self.queries -= 1;
        self.outside_query = outer;
        self.reached.truncate(reached);
        result
    }

    pub(super) fn definition_of(&mut self, name: &str) -> Option<&Global> {
        let slot = self.linker.slot(self.scope.owner(name), name);
        self.cx.globals.get(slot).and_then(Option::as_ref)
    }

    pub(super) fn exists(&mut self, name: &str) -> bool {
        self.locals.contains(&Some(Name::new(name)))
            || self.scope.constants.iter().any(|(own, _)| own == name)
            || self.definition_of(name).is_some()
    }

    fn name(&mut self, text: &str, span: Span) -> Node {
        let name = Name::new(text);
        if let Some(slot) = self.locals.iter().rposition(|local| *local == Some(name)) {
            return self.read(slot, span);
        }
        if let Some((_, value)) = self.scope.constants.iter().rfind(|(own, _)| own == text) {
            return Node::constant(value.clone(), span);
        }
        let (slot, builtin) = (self.linker.slot(self.scope.owner(text), text), builtins::function(text));
        self.reached.push((slot, span));
        let unknown = builtin.is_none() && self.definition_of(text).is_none();
        let nearby = self.locals.iter().rev().flatten().take(50).map(|local| local.as_str());
        let near = unknown
            .then(|| nearest(text, nearby.chain(self.scope.constants.iter().map(|(own, _)| own.as_str()))))
            .flatten()
            .map(Name::new);
        Node {
            form: Form::Global(Box::new(GlobalName { slot, name, builtin, near, bundled: self.scope.bundled })),
            span,
        }
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, span: Span) -> Result<Node> {
        let op = match op {
            BinaryOp::And | BinaryOp::Or => {
                let start = self.reached.len();
                let first = self.expr(left)?;
                let middle = self.reached.len();
                let second = &mut |this: &mut Self| this.native(&forms::TRUTH, [Some(right)], right.span);
                let settled = &mut |_: &mut Self| Ok(Node::constant(Value::Truth(op == BinaryOp::Or), span));
                let node = if op == BinaryOp::And {
                    self.choose(first, span, second, settled)
                } else {
                    self.choose(first, span, settled, second)
                };
                self.refuse_two_throws(start, middle, span)?;
                return node;
            }
            BinaryOp::In => {
                let sides = vec![self.expr(left)?, self.expr(right)?];
                self.warn_of_looking_in_a_total(&sides[1], [left.span, right.span], span);
                return Ok(self.folded(Form::Native(&forms::IN, sides), span));
            }
            BinaryOp::Of => {
                let count = self.expr(left)?;
                // `of` says that the rule is thrown again and again.
                let reached = self.reached.len();
                let die = self.expr(right)?;
                self.reached.truncate(reached);
                return Ok(self.folded(Form::Native(&forms::OF, vec![count, die]), span));
            }
            BinaryOp::Add => Op::Add,
            BinaryOp::Subtract => Op::Subtract,
            BinaryOp::Multiply => Op::Multiply,
            BinaryOp::Divide => Op::Divide,
            BinaryOp::FloorDivide => Op::FloorDivide,
            BinaryOp::Modulo => Op::Modulo,
            BinaryOp::Power => Op::Power,
        };
        let sides = Box::new([self.expr(left)?, self.expr(right)?]);
        Ok(self.folded(Form::Binary(op, sides), span))
    }

    /// One side of the comparison at `whole`.
    fn compared(&mut self, side: &Expr, whole: Span) -> Result<Node> {
        let start = self.reached.len();
        let node = self.expr(side)?;
        self.refuse_two_terms(side, start, whole)?;
        Ok(node)
    }

    /// `left < a <= b`, with each operand in the middle thrown once.
    fn comparisons(&mut self, left: Build<'_, 'a>, links: &[(Comparison, Expr)], span: Span) -> Result<Node> {
        let ((comparison, operand), later) = (&links[0], &links[1..]);
        let compared = |left: Node, right: Node| Form::Binary(Op::Compare(*comparison), Box::new([left, right]));
        let start = self.reached.len();
        if later.is_empty() {
            let left = left(self)?;
            let middle = self.reached.len();
            let right = self.compared(operand, span)?;
            self.refuse_two_throws(start, middle, span)?;
            return Ok(self.folded(compared(left, right), span));
        }
        let thrown = self.expr(operand)?;
        let middle = self.reached.len();
        let mut node = self.with(Throwing::Plain, thrown, None, span, |this, slot| {
            let link = Node { form: compared(left(this)?, this.read(slot, operand.span)), span };
            let rest =
                &mut |this: &mut Self| this.comparisons(&mut |this| Ok(this.read(slot, operand.span)), later, span);
            this.choose(link, span, rest, &mut |_| Ok(Node::constant(Value::Truth(false), span)))
        });
        if let Ok(Node { form: Form::With(.., rest), .. }) = &mut node {
            Arc::get_mut(rest).into_iter().for_each(|rest| rest.is_chain = true);
        }
        self.refuse_two_throws(start, middle, span)?;
        node
    }

    fn call(&mut self, callee: &Expr, args: &[Arg], span: Span) -> Result<Form> {
        let callee =
            if let ExprKind::Name(name) = &callee.kind { self.name(name, callee.span) } else { self.expr(callee)? };
        let names: Vec<Name> =
            args.iter().filter_map(|arg| arg.name.as_ref()).map(|name| Name::new(&name.name)).collect();
        let (builtin, replaced) = match &callee.form {
            Form::Global(global) => {
                (global.builtin, matches!(self.cx.globals.get(global.slot), Some(Some(Global::Function(_)))))
            }
            _ => (None, false),
        };
        let compile = |this: &mut Self| args.iter().map(|arg| this.expr(&arg.value)).collect::<Result<Vec<_>>>();
        let meant = builtin.filter(|_| !replaced);
        let changes = !names.is_empty() && args.len() == names.len() + 1;
        let changing = meant.filter(|_| changes).map(|entry| entry.name);
        if changing == Some("what_if") {
            return Ok(Form::WhatIf(Box::new(self.what_if(callee, &args[0].value, &args[1..])?)));
        } else if changing == Some("with") && args.iter().any(|arg| !arg.path.is_empty()) {
            return self.with_paths(&args[0].value, &args[1..], span);
        } else if let Some(call) = meant.and_then(|entry| TrialCall::of(entry.name, args)) {
            return Ok(Form::WhatIf(Box::new(self.trial(callee, call)?)));
        }
        self.refuse_paths(args)?;
        self.refuse_hidden_names(&callee, Some((args.len(), &names)), span)?;
        let mut nodes =
            if meant.is_some_and(|entry| entry.throws_nothing()) { self.in_query(compile) } else { compile(self) }?;
        if changing == Some("with") {
            let of = self.guarded_against_names_by_value(nodes.remove(0), &args[1..]);
            nodes.insert(0, of);
        }
        if let (Some(entry), [pool, ..], [_, faces, ..]) = (meant, &nodes[..], args)
            && entry.params.get(1).is_some_and(|param| param.starts_with("faces"))
            && faces.name.as_ref().is_none_or(|name| name.name == "faces")
        {
            self.refuse_subtraction_as_faces(&faces.value)?;
            self.warn_of_total_as_faces(&nodes[1], faces.value.span, span);
            if matches!(entry.name, "reroll" | "without") {
                self.warn_of_missing_faces(pool.as_constant(), &faces.value, &nodes[1]);
                self.warn_of_rerolled_count(entry.name, &args[0].value, &faces.value, span);
            }
        }
        let plan = builtin.map(|entry| Plan::new(entry, args.len(), &names));
        let choice = builtin.filter(|entry| entry.makes_a_choice()).map(|_| Box::new(self.choice_call(args, &nodes)));
        Ok(Form::Call(Box::new(Invocation { callee, args: nodes, names, plan, choice })))
    }

    fn choice_call(&self, args: &[Arg], nodes: &[Node]) -> ChoiceCall {
        let mut names: Vec<(usize, Name)> = Vec::new();
        for (slot, name) in self.locals.iter().enumerate().filter_map(|(slot, name)| Some((slot, (*name)?))) {
            names.retain(|(_, other)| *other != name);
            names.push((slot, name));
        }
        let labels = match args.first().map(|arg| &arg.value.kind) {
            Some(ExprKind::List(items)) => Some(items.iter().map(|item| self.quoted(item.span)).collect()),
            _ => None,
        };
        let constant = nodes.iter().all(|node| node.as_constant().is_some_and(|value| !value.meta().contents.steps));
        ChoiceCall { names, labels, constant: constant.then(Default::default) }
    }

    fn refuse_subtraction_as_faces(&self, faces: &Expr) -> Result<()> {
        match &faces.kind {
            ExprKind::List(items) => items.iter().try_for_each(|item| self.refuse_subtraction_as_faces(item)),
            ExprKind::Binary(BinaryOp::Subtract, a, b) => match (&a.kind, &b.kind) {
                (ExprKind::Number(a), ExprKind::Number(b)) => {
                    let (a, b) = (number(a), number(b));
                    Err(Fault::new(format!("`{a}-{b}` is a subtraction here, not a range of faces"))
                        .at(faces.span)
                        .help(format!("write `{a}..{b}`")))
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }
}

fn number(decimal: &Decimal) -> Value {
    if let (0, false, Ok(whole)) = (decimal.places, decimal.percent, decimal.digits.parse()) {
        return Value::Int(whole);
    }
    let exact = fraction::decimal(decimal.digits.parse::<IBig>().unwrap_or_default(), places(decimal));
    Number::from(exact).with_percent(decimal.percent).into()
}

fn places(decimal: &Decimal) -> u32 {
    decimal.places + if decimal.percent { 2 } else { 0 }
}

/// How many steps of its last digit make 1, for a written figure or each in a list of them.
fn written_scale(figure: &Expr) -> Result<Value> {
    match &figure.kind {
        ExprKind::Number(decimal) => Ok(Number::from(fraction::whole(fraction::ten_to(places(decimal)))).into()),
        ExprKind::Parenthesised(inner) | ExprKind::Unary(UnaryOp::Negate | UnaryOp::Plus, inner) => {
            written_scale(inner)
        }
        ExprKind::List(figures) => figures.iter().map(written_scale).collect::<Result<_>>().map(Value::list),
        _ => Err(Fault::new("`~` goes by the precision of a written figure, and this is not one")
            .at(figure.span)
            .help("state a tolerance, as in x ~ y within 1%, or ask for equality with ==")),
    }
}
