//! From the syntax tree to code: names are resolved, constants folded, and uses counted.

mod blocks;
mod dice;
mod doubts;
mod expressions;
mod hidden;
mod linker;
mod places;
mod totalled;
mod trials;
mod two_throws;
mod warnings;
mod what_if;

use std::sync::Arc;

pub(crate) use linker::{Linker, Scope, ScopeId};

use super::code::{Form, Guard, Node, Parameter, Routine, Slot};
use crate::diagnostic::{Fault, Result, Sources, Span};
use crate::model::{Closure, Context, Fingerprint, Global, Name, Tag};
use crate::sorting::Sorting;
use crate::syntax::ast::{Definition, Expr, Ident, Mode, Param};

pub(crate) struct Compiler<'a> {
    linker: &'a mut Linker,
    scope: &'a Scope,
    cx: &'a mut Context,
    /// For quoting what the author wrote.
    sources: &'a Sources,
    pub warnings: Vec<Fault>,
    /// By slot. None for a value that only the compiler can see.
    locals: Vec<Option<Name>>,
    /// By slot: the name, even of a parameter that is not yet in sight, and whether it is marked `roll` or `fresh`.
    marks: Vec<(Option<Name>, bool)>,
    /// The most slots in use at once, since the current routine began.
    frame: usize,
    /// Each use of a local name so far, in order.
    uses: Vec<Use>,
    /// Slots below these were bound outside the innermost query, and outside the innermost loop or function.
    outside_query: Slot,
    outside_loop: Slot,
    /// The slot of the innermost `roll`.
    last_roll: Option<Slot>,
    /// Each use of a top-level name so far, but for those inside a query that has ended.
    reached: Vec<(usize, Span)>,
    /// The variables in sight of tables, plots, lists and `find`.
    looping: Vec<Ident>,
    /// The names that the `what_if`s around this place change.
    supposed: Vec<Name>,
    /// The slots in sight that hold pools, and whether each is thrown.
    pools: Vec<(Slot, bool)>,
    /// How many queries lie around this place.
    queries: usize,
    /// The slot of the definition that is being compiled.
    defining: Option<usize>,
}

struct Use {
    slot: Slot,
    span: Span,
    /// 0 inside a query or on the shorter side of a branch, and 2 inside a loop.
    counts: u8,
    /// Whether it is an operand, and of the innermost `roll`.
    totalled: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(linker: &'a mut Linker, scope: &'a Scope, cx: &'a mut Context, sources: &'a Sources) -> Self {
        let (warnings, locals, marks, uses, reached) = Default::default();
        Self {
            linker,
            scope,
            cx,
            sources,
            warnings,
            locals,
            marks,
            frame: 0,
            uses,
            outside_query: 0,
            outside_loop: 0,
            last_roll: None,
            reached,
            looping: Vec::new(),
            supposed: Vec::new(),
            pools: Vec::new(),
            queries: 0,
            defining: None,
        }
    }

    /// An expression as a function of these variables, which roll afresh at each use.
    pub fn function(&mut self, variables: &[&Ident], body: &Expr) -> Result<Closure> {
        let params: Vec<_> =
            variables.iter().map(|&name| Param { name: name.clone(), mode: Mode::Fresh, default: None }).collect();
        self.looping = variables.iter().copied().cloned().collect();
        let routine = self.callable(None, &params, body)?;
        self.settle_doubts(&routine.body)?;
        Ok(routine.close(&[]))
    }

    /// What is to go into the definition's slot.
    pub fn definition(&mut self, definition: &Definition, slot: usize) -> Result<Global> {
        let name = Some(Name::new(&definition.name.name));
        self.linker.set_reach(slot, Vec::new());
        self.linker.doubts.swap_remove(&slot);
        self.defining = Some(slot);
        self.warn_of_unfinished(&definition.name, definition.body.span);
        let closure = Arc::new(
            self.callable(name, definition.params.as_deref().unwrap_or_default(), &definition.body)?.close(&[]),
        );
        if definition.params.is_some() {
            return Ok(Global::Function(closure));
        }
        self.linker.set_reach(slot, self.reached.iter().map(|(slot, _)| *slot).collect());
        Ok(Global::Rule(closure))
    }

    /// What is written there, on one line, or `…` if that is too long for a message.
    fn quoted(&self, span: Span) -> String {
        const LONGEST: usize = 200;
        let written = self.sources.text(span);
        if written.len() > LONGEST {
            return "…".to_owned();
        }
        written
            .lines()
            .enumerate()
            .map(|(i, line)| if i == 0 { line } else { line.trim_start() })
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// `whole` with `replacement` in place of `part`, in backticks.
    fn corrected(&self, whole: Span, part: Span, replacement: &str) -> String {
        let (before, after) = (Span { end: part.start, ..whole }, Span { start: part.end, ..whole });
        format!("`{}{replacement}{}`", self.quoted(before), self.quoted(after))
    }

    fn bind(&mut self, name: Option<&Ident>) -> Slot {
        self.locals.push(name.map(|name| Name::new(&name.name)));
        self.marks.truncate(self.locals.len() - 1);
        self.marks.extend(self.locals.last().map(|name| (*name, true)));
        self.frame = self.frame.max(self.locals.len());
        self.locals.len() - 1
    }

    fn read(&mut self, slot: Slot, span: Span) -> Node {
        let counts = if slot < self.outside_query { 0 } else { 1 + u8::from(slot < self.outside_loop) };
        self.uses.push(Use { slot, span, counts, totalled: false });
        Node { form: Form::Local(slot), span }
    }

    /// For a node just compiled, of which a rolled pool gives only its total.
    fn note_operand(&mut self, node: &Node) {
        if let Form::Local(slot) = node.form
            && self.last_roll == Some(slot)
            && let Some(used) =
                self.uses.iter_mut().rev().take(50).find(|used| (used.slot, used.span) == (slot, node.span))
        {
            used.totalled = true;
        }
    }

    /// Ends the life of the slots from `first` up. Their uses since `mark` must not be taken for those of later names.
    fn release(&mut self, first: Slot, mark: usize) {
        self.locals.truncate(first);
        self.pools.retain(|(slot, _)| *slot < first);
        let later = self.uses.split_off(mark);
        self.uses.extend(later.into_iter().filter(|used| used.slot < first));
    }

    /// For a name that does not say what to do with a roll, if it has been used more than once since `mark`.
    fn guard(&self, name: &Ident, slot: Slot, mark: usize, parameter: bool) -> Option<Box<Guard>> {
        let uses = self.uses[mark..].iter().filter(|used| used.slot == slot && used.counts > 0);
        let repeated = uses.clone().map(|used| usize::from(used.counts)).sum::<usize>() > 1;
        repeated.then(|| {
            Box::new(Guard {
                name: Name::new(&name.name),
                span: name.span,
                uses: uses.map(|used| used.span).take(3).collect(),
                parameter,
            })
        })
    }

    /// Code that can run later. `build` binds its parameters and compiles its body.
    fn routine(
        &mut self,
        name: Option<Name>,
        build: impl FnOnce(&mut Self) -> Result<(Vec<Parameter>, Node)>,
    ) -> Result<Arc<Routine>> {
        let (first, mark) = (self.locals.len(), self.uses.len());
        let outer_frame = std::mem::replace(&mut self.frame, first);
        let (params, body) = build(self)?;
        self.cx.budget.spend(300 + 4 * (self.uses.len() - mark) as u64)?;
        self.release(first, mark);
        let mut slots: Vec<Slot> = self.uses[mark..].iter().map(|used| used.slot).collect();
        slots.order();
        slots.dedup();
        let holds = slots.iter().map(|&slot| self.marks[slot]).collect();
        let captured = slots.into_iter().map(|slot| (slot, self.locals[slot])).collect();
        let (number, frame) = (self.linker.next_routine(), self.frame);
        self.frame = frame.max(outer_frame);
        Ok(Arc::new(Routine {
            number,
            id: Fingerprint::small(Tag::Routine, number as u64),
            name,
            params,
            captured,
            holds,
            is_chain: false,
            frame,
            body,
        }))
    }

    /// The node's value, if its parts are all constants and it can be worked out now. An error is left for when it runs.
    fn folded(&mut self, form: Form, span: Span) -> Node {
        if let Form::Binary(_, sides) = &form {
            sides.iter().for_each(|side| self.note_operand(side));
        }
        let constant = |node: &Node| matches!(node.form, Form::Constant(_));
        let ready = match &form {
            Form::Binary(_, sides) | Form::Versus(_, sides) => sides.iter().all(constant),
            Form::Native(_, parts) | Form::List(parts) => parts.iter().all(constant),
            Form::Record(fields) => fields.iter().all(|(_, field)| constant(field)),
            _ => false,
        };
        let node = Node { form, span };
        match ready.then(|| node.run(&mut [], self.cx)) {
            Some(Ok(value)) => Node::constant(value, span),
            _ => node.with_shortcut(),
        }
    }
}
