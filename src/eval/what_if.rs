//! `what_if`: code is copied with the new values in place of their names.
//!
//! A roll runs its code long after it was made, so the change has to lie in the code. Each copy has a fingerprint of its
//! own. A definition that reads none of the names is not copied, and keeps all that was worked out for it.

use std::sync::Arc;

use super::builtins::ChoiceCall;
use super::code::{Binding, Form, Frame, GlobalName, Invocation, Loop, Node, Piece, Routine, Suppositions, WhatIf};
use super::places::{Place, replaced};
use super::reads::{Read, search};
use super::run::called_from;
use crate::diagnostic::{Cause, Fault, Located, Result, Span};
use crate::model::{Accuracy, Args, Context, Fingerprint, Global, Hand, Key, Meta, Name, Tag, Value};
use crate::sorting::Sorting;

impl Suppositions {
    fn new(mut values: Vec<(Place, Value)>) -> Self {
        values.order_by_key(|(place, _)| place.name.as_str());
        let meta = values.iter().fold(Meta::of(Tag::Supposed, ()), |meta, (Place { name, keys }, value)| {
            meta.with_id(name.id()).with_id(Value::count(keys.len()).id()).with_all(keys).with_all([value])
        });
        Self { id: Fingerprint::small(Tag::Layout, meta.layout.into()).then(meta.id), values: values.into() }
    }

    /// Those of `outer` that these do not replace, and then these.
    fn within(values: Vec<(Place, Value)>, outer: &Self) -> Self {
        let is_replaced = |name: Name| values.iter().any(|(own, _)| own.name == name && own.keys.is_empty());
        let kept: Vec<_> = outer.values.iter().filter(|(place, _)| !is_replaced(place.name)).cloned().collect();
        Self::new([kept, values].concat())
    }
}

impl WhatIf {
    pub(super) fn is_built_in(&self, cx: &Context) -> bool {
        matches!(&self.callee.form, Form::Global(name) if name.definition(cx).is_none())
    }

    pub(super) fn run(&self, frame: &mut Frame, span: Span, cx: &mut Context) -> Result<Value> {
        let changes = self.changes(frame, cx)?;
        if !self.is_built_in(cx)
            && self.paths.iter().all(Vec::is_empty)
            && let Value::Function(own) = self.callee.run(frame, cx)?
        {
            let mut values: Args = changes.into_iter().map(|(_, value)| value).collect();
            values.insert(0, Copier::new(&self.outer, cx).node(&self.subject)?.run(frame, cx)?);
            values.insert_many(1, self.wanted().map(|wanted| wanted.run(frame, cx)).transpose()?);
            return own.call_named(&values, &self.names, span, cx).map_err(|e| called_from(e, span, "in this call"));
        }
        match &self.trial {
            Some(trial) => trial.run(self, changes, frame, span, cx).at(span),
            None => self.supposing(changes, frame, span, cx),
        }
    }

    /// The second argument of `tune`.
    pub(super) fn wanted(&self) -> Option<&Node> {
        self.values.get(self.names.len())
    }

    /// The value of a top-level name where the call stands.
    pub(super) fn outside(&self, name: &Node, cx: &mut Context) -> Result<Value> {
        Copier::new(&self.outer, cx).node(name)?.run(&mut [], cx)
    }

    /// The named arguments as they are written: each place, with its value.
    pub(super) fn changes(&self, frame: &mut Frame, cx: &mut Context) -> Result<Vec<(Place, Value)>> {
        let mut changes = Vec::new();
        for ((name, path), value) in self.names.iter().zip(&self.paths).zip(&self.values) {
            let keys = path.iter().map(|key| match key.run(frame, cx)?.totalled(cx)? {
                roll if roll.has_dice() => Err(roll
                    .unfit("what picks a place to change", "a plain value")
                    .help("throw it first: { roll i = …; what_if(…) }")
                    .at(key.span)),
                plain => Ok(plain),
            });
            let place = Place { name: *name, keys: keys.collect::<Result<_>>()? };
            changes.push((place, value.run(frame, cx)?));
        }
        Ok(changes)
    }

    /// The subject's value with these changes, which need not be those that are written.
    pub(super) fn supposing(
        &self,
        changes: Vec<(Place, Value)>,
        frame: &mut Frame,
        span: Span,
        cx: &mut Context,
    ) -> Result<Value> {
        let changes = changes.into_iter().map(|(place, value)| Ok((place, standing_alone(value, cx)?)));
        let supposed = Suppositions::within(changes.collect::<Result<_>>().at(span)?, &self.outer);
        Copier::new(&supposed, cx).node(&self.subject).at(span)?.run(frame, cx)
    }
}

/// The engines do not look inside code, so a value that goes there must be past asking them anything.
fn standing_alone(value: Value, cx: &mut Context) -> Result<Value> {
    value.known()?;
    match &value {
        _ if value.meta().contents.unread == 0 => Ok(value),
        Value::Hand(hand) => hand.dice(cx).map(|(dice, faces)| Hand::whole(dice.to_vec(), faces.clone())),
        _ => Err(Fault::because(Cause::Unread, "`what_if` needs every die of a rolled pool")),
    }
}

/// What a definition comes to, where it reads a name that has been changed.
pub(super) fn supposed(name: &GlobalName, supposed: &Suppositions, span: Span, cx: &mut Context) -> Result<Value> {
    let definition = name.definition(cx).cloned();
    let Some(routine) = definition.as_ref().and_then(Global::routine) else { return name.value(span, cx) };
    let key = Key::of_call(Meta::of(Tag::Supposed, ()).with_id(routine.id).with_id(supposed.id), &[]);
    let copy = match cx.memos().calls.get(&key) {
        Some((copy, _)) => copy.clone(),
        None => {
            let mut copier = Copier::new(supposed, cx);
            let body = copier.node(&routine.body)?;
            let (copy, bytes) = (copier.around(routine, body).close(&[]).value(), 100 * copier.nodes);
            cx.memos().calls.insert(key, copy.clone(), Accuracy::default(), bytes);
            copy
        }
    };
    match (&definition, &copy) {
        (Some(Global::Rule(_)), Value::Function(rule)) => {
            rule.call(&[], span, cx).map_err(|fault| called_from(fault, span, "used here"))
        }
        _ => Ok(copy),
    }
}

struct Copier<'a> {
    supposed: &'a Suppositions,
    cx: &'a mut Context,
    /// How many have been copied, and how many of those differ from their originals.
    nodes: usize,
    changes: usize,
}

impl<'a> Copier<'a> {
    fn new(supposed: &'a Suppositions, cx: &'a mut Context) -> Self {
        Self { supposed, cx, nodes: 0, changes: 0 }
    }

    fn node(&mut self, node: &Node) -> Result<Node> {
        self.cx.budget.spend(60)?;
        self.cx.check_stack()?;
        self.nodes += 1;
        if let Form::Shortcut(shortcut) = &node.form {
            return self.node(&shortcut.ordinary).map(Node::with_shortcut);
        }
        crate::stack::deeper(|| self.form(node)).map(|form| Node { form, span: node.span })
    }

    fn boxed(&mut self, node: &Node) -> Result<Box<Node>> {
        self.node(node).map(Box::new)
    }

    fn two(&mut self, [a, b]: &[Node; 2]) -> Result<Box<[Node; 2]>> {
        Ok(Box::new([self.node(a)?, self.node(b)?]))
    }

    fn all(&mut self, nodes: &[Node]) -> Result<Vec<Node>> {
        nodes.iter().map(|node| self.node(node)).collect()
    }

    fn any(&mut self, node: &Option<Node>) -> Result<Option<Node>> {
        node.as_ref().map(|node| self.node(node)).transpose()
    }

    fn form(&mut self, node: &Node) -> Result<Form> {
        Ok(match &node.form {
            Form::Constant(value) => Form::Constant(value.clone()),
            Form::Local(slot) => Form::Local(*slot),
            Form::Global(name) => self.global(name, node)?,
            Form::Binary(op, sides) => Form::Binary(*op, self.two(sides)?),
            Form::Versus(ties, sides) => Form::Versus(*ties, self.two(sides)?),
            Form::Choose(slot, branches) => Form::Choose(*slot, self.two(branches)?),
            Form::Native(native, args) => Form::Native(native, self.all(args)?),
            Form::List(items) => Form::List(self.all(items)?),
            Form::Record(fields) => {
                Form::Record(fields.iter().map(|(name, field)| Ok((*name, self.node(field)?))).collect::<Result<_>>()?)
            }
            Form::Text(pieces) => Form::Text(pieces.iter().map(|piece| self.piece(piece)).collect::<Result<_>>()?),
            Form::Field(of, name) => Form::Field(self.boxed(of)?, *name),
            Form::OrElse(slot, default) => Form::OrElse(*slot, self.boxed(default)?),
            Form::Given(steps) => Form::Given(self.boxed(steps)?),
            Form::Lambda(routine) => Form::Lambda(self.routine(routine)?),
            Form::With(throwing, thrown, then) => {
                // What is thrown is remembered under the name of what follows it.
                let changes = self.changes;
                let (thrown, body) = (self.boxed(thrown)?, self.node(&then.body)?);
                Form::With(
                    *throwing,
                    thrown,
                    if self.changes == changes { then.clone() } else { self.around(then, body) },
                )
            }
            Form::Let(binding) => Form::Let(Box::new(Binding {
                slot: binding.slot,
                value: self.node(&binding.value)?,
                guard: binding.guard.clone(),
                rest: self.node(&binding.rest)?,
            })),
            Form::Match(slot, arms) => {
                let arms = arms.iter().map(|(pattern, value)| Ok((self.any(pattern)?, self.node(value)?)));
                Form::Match(*slot, arms.collect::<Result<_>>()?)
            }
            Form::Loop(repeat) => {
                let binders = repeat.binders.iter().map(|(slot, name, items)| Ok((*slot, *name, self.node(items)?)));
                let binders = binders.collect::<Result<_>>()?;
                Form::Loop(Box::new(Loop { binders, filter: self.any(&repeat.filter)?, item: self.any(&repeat.item)? }))
            }
            Form::Call(call) => Form::Call(Box::new(Invocation {
                callee: self.node(&call.callee)?,
                args: self.all(&call.args)?,
                names: call.names.clone(),
                plan: call.plan.clone(),
                choice: call.choice.as_ref().map(|choice| Box::new(ChoiceCall::clone(choice))),
            })),
            Form::WhatIf(call) => {
                self.changes += 1;
                Form::WhatIf(Box::new(WhatIf {
                    callee: self.node(&call.callee)?,
                    subject: call.subject.clone(),
                    names: call.names.clone(),
                    paths: call.paths.iter().map(|path| self.all(path)).collect::<Result<_>>()?,
                    values: self.all(&call.values)?,
                    outer: self.supposed.clone(),
                    trial: call.trial.clone(),
                }))
            }
            Form::Supposed(_) | Form::Shortcut(_) => unreachable!("only what the compiler wrote is copied"),
        })
    }

    fn piece(&mut self, piece: &Piece) -> Result<Piece> {
        Ok(match piece {
            Piece::Literal(text) => Piece::Literal(text.clone()),
            Piece::Value(value, format) => Piece::Value(self.node(value)?, *format),
        })
    }

    fn routine(&mut self, routine: &Arc<Routine>) -> Result<Arc<Routine>> {
        let changes = self.changes;
        let body = self.node(&routine.body)?;
        Ok(if self.changes == changes { routine.clone() } else { self.around(routine, body) })
    }

    fn around(&self, original: &Routine, body: Node) -> Arc<Routine> {
        let id = Fingerprint::of(Tag::Supposed, ()).then(original.id).then(self.supposed.id);
        let (params, captured, holds) = (original.params.clone(), original.captured.clone(), original.holds.clone());
        Arc::new(Routine { number: id.bits() as i64, id, params, captured, holds, body, ..*original })
    }

    fn global(&mut self, name: &GlobalName, node: &Node) -> Result<Form> {
        let definition = name.definition(self.cx).cloned();
        if definition.is_none() && name.builtin.is_some() {
            return Ok(Form::Global(Box::new(name.clone())));
        }
        // An author's `target` or `weapon` is not the library's function of that name.
        let is_spared = |(place, value): &(Place, Value)| {
            name.is_library_function(definition.as_ref())
                && !(place.keys.is_empty() && matches!(value, Value::Function(_)))
        };
        let (own, others): (Vec<_>, Vec<_>) =
            self.supposed.values.iter().partition(|change| change.0.name == name.name && !is_spared(change));
        let mut form = match own.first() {
            Some((whole, value)) if whole.keys.is_empty() => Form::Constant(value.clone()),
            _ => self.reading(name, node, definition.as_ref(), &others)?,
        };
        self.changes += own.len();
        for (place, value) in own.into_iter().filter(|(place, _)| !place.keys.is_empty()) {
            let old = Node { form, span: node.span }.run(&mut [], self.cx)?;
            let new = replaced(old, &place.keys, value, node.span, self.cx);
            form = Form::Constant(new.map_err(|fault| fault.followed_by(&format!(", so {place} cannot be changed")))?);
        }
        Ok(form)
    }

    /// A definition, under those of `changes` that it may read.
    fn reading(
        &mut self,
        name: &GlobalName,
        node: &Node,
        definition: Option<&Global>,
        changes: &[&(Place, Value)],
    ) -> Result<Form> {
        let mut read = Vec::new();
        for &change in changes {
            if self.may_read(node, definition, change.0.name)? {
                read.push(change.clone());
            }
        }
        if read.is_empty() {
            return Ok(Form::Global(Box::new(name.clone())));
        }
        self.changes += 1;
        Ok(Form::Supposed(Box::new((name.clone(), Suppositions::new(read)))))
    }

    fn may_read(&mut self, node: &Node, definition: Option<&Global>, changed: Name) -> Result<bool> {
        let Some(routine) = definition.and_then(Global::routine) else { return Ok(true) };
        let key = Key::of_call(Meta::of(Tag::Reads, ()).with_id(routine.id).with_id(changed.id()), &[]);
        if let Some((Value::Truth(reads), _)) = self.cx.memos().calls.get(&key) {
            return Ok(*reads);
        }
        let reads = search(node, None, changed, &|_, _| true, self.cx)? != Read::Never;
        self.cx.memos().calls.insert(key, Value::Truth(reads), Accuracy::default(), 100);
        Ok(reads)
    }
}
