//! The graph of rolls. The evaluator builds it without throwing a die, and every engine reads it.

use std::sync::Arc;

use dashu_int::UBig;
use smallvec::SmallVec;

use crate::diagnostic::{Fault, Span};
use crate::model::live_rolls::Counted;
use crate::model::{
    Best, Choice, Closure, Fight, Fingerprint, Meta, Op, Pool, Question, Tag, Unknown, Value, Verdict, Volley,
};
use crate::syntax::ast::Ties;

/// Dice not yet thrown. Each use of a roll is independent of every other.
#[derive(Clone, Debug)]
pub(crate) struct Roll(Arc<Node>);

#[derive(Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    pub span: Span,
    /// The first and the last call that handed this roll back, since its errors surface only later.
    calls: [Option<Span>; 2],
    pub(crate) meta: Meta,
    _counted: Counted,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    Die(Die),
    /// True with this chance.
    Chance(Value),
    /// One die, thrown again while it shows `faces`: at most `times` times, if there is a limit.
    Rerolled {
        die: Value,
        faces: Value,
        times: Option<u64>,
    },
    Pool(Pool),
    /// A pool's total, which is no longer a pool.
    Total(Value),
    /// A question about a pool's dice, other than its total.
    Read {
        pool: Value,
        question: Question,
    },
    /// `pairs(a, b)`, or only one of its counts.
    Pairs {
        a: Value,
        b: Value,
        only: Option<Verdict>,
    },
    Fold {
        pools: Vec<Value>,
        start: Value,
        step: Arc<Closure>,
    },
    /// A pool thrown by the `roll` at `site`, whose outcomes are hands.
    Hands {
        pool: Value,
        site: Fingerprint,
    },
    /// A target, or a roll whose outcomes that are targets are then thrown.
    Throw(Value),
    /// Whether one die passes every stage of a bucket.
    Passes(Vec<Stage>),
    /// An operation on independent rolls.
    Map {
        op: Op,
        args: SmallVec<[Value; 2]>,
    },
    Versus {
        a: Value,
        b: Value,
        ties: Ties,
    },
    /// Throw `source`, then go on with its outcome.
    Bind {
        source: Value,
        then: Closure,
    },
    /// Thrown again until its outcome is something other than [`Value::Nothing`].
    Given(Value),
    /// The wounds that a volley takes off a unit.
    Wounds(Box<Volley>),
    Fight(Box<Fight>),
    /// What a player picks. It has no chances until `best` settles it.
    Choice(Box<Choice>),
    /// What a rule with choices ends in under best play, perhaps with dice still to be thrown.
    Best(Box<Best>),
    /// What some throws of another roll gave.
    Sampled {
        counts: Vec<(Value, u64)>,
        seed: u64,
        /// That roll, which bounds what the throws may have missed.
        of: Value,
    },
    /// Stands for many totals of an endless roll at once. No engine can throw it.
    Unknown(Box<Unknown>),
}

#[derive(Debug, PartialEq)]
pub(crate) enum Die {
    /// 1 up to this many.
    Sides(i64),
    /// Faces with their weights, and the die's own name if it has one.
    Faces(Vec<(Value, UBig)>, Option<&'static str>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stage {
    pub test: Value,
    /// Whether it is passed when the test fails.
    pub save: bool,
}

impl Roll {
    #[inline]
    pub fn value(kind: Kind, span: Span) -> Value {
        let mut meta = kind.meta().sealed();
        meta.contents.dice = true;
        meta.contents.steps |=
            matches!(kind, Kind::Bind { .. } | Kind::Fight(_) | Kind::Fold { .. } | Kind::Choice(_) | Kind::Best(_));
        Value::Roll(Self(Arc::new(Node { kind, span, calls: [None; 2], meta, _counted: Counted::new() })))
    }

    /// Notes a call that gave this roll, unless the roll is shared with other uses.
    #[inline]
    pub fn returned_by(&mut self, call: Span) {
        if let Some(node) = Arc::get_mut(&mut self.0) {
            node.calls[usize::from(node.calls[0].is_some())] = Some(call);
        }
    }

    /// Points a fault at this roll, and at the calls that led to it.
    #[cold]
    pub fn blame(&self, fault: Fault) -> Fault {
        self.calls.iter().flatten().fold(fault.at(self.span), |fault, call| fault.related(*call, "in this call"))
    }
}

impl std::ops::Deref for Roll {
    type Target = Node;

    #[inline]
    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Kind {
    fn meta(&self) -> Meta {
        match self {
            Self::Die(Die::Sides(sides)) => Meta::new(Fingerprint::small(Tag::Die, *sides as u64)),
            Self::Die(Die::Faces(faces, name)) => Meta::of(Tag::ListedDie, name)
                .with_all(faces.iter().map(|(face, _)| face))
                .with_ids(faces.iter().map(|(_, weight)| Fingerprint::of_natural(weight))),
            Self::Chance(chance) => Meta::of(Tag::Chance, ()).with(chance),
            Self::Rerolled { die, faces, times } => Meta::of(Tag::Rerolled, times).with(die).with(faces),
            Self::Pool(pool) => pool.meta(),
            Self::Total(pool) => Meta::of(Tag::Total, ()).with(pool),
            Self::Read { pool, question } => Meta::of(Tag::Read, ()).with_meta(&question.meta()).with(pool),
            Self::Pairs { a, b, only } => Meta::of(Tag::Pairs, only).with(a).with(b),
            Self::Fold { pools, start, step } => {
                Meta::of(Tag::Fold, ()).with_meta(&step.meta).with(start).with_all(pools)
            }
            Self::Hands { pool, site } => Meta::of(Tag::Hands, ()).with_id(*site).with(pool),
            Self::Throw(test) => Meta::of(Tag::Throw, ()).with(test),
            Self::Passes(stages) => Meta::of(Tag::Passes, ())
                .with_all(stages.iter().map(|stage| &stage.test))
                .with_ids(stages.iter().map(|stage| Value::Truth(stage.save).id())),
            Self::Map { op, args } => Meta::of(Tag::Map, ()).with_id(op.id()).with_all(args),
            Self::Versus { a, b, ties } => Meta::of(Tag::Versus, *ties as u8).with(a).with(b),
            Self::Bind { source, then } => Meta::of(Tag::Bind, ()).with_meta(&then.meta).with(source),
            Self::Given(roll) => Meta::of(Tag::Given, ()).with(roll),
            Self::Wounds(volley) => volley.meta(),
            Self::Fight(fight) => fight.meta(),
            Self::Unknown(unknown) => unknown.meta(),
            Self::Choice(choice) => choice.meta(),
            Self::Best(best) => best.meta(),
            Self::Sampled { counts, seed, of } => Meta::of(Tag::Sampled, seed)
                .with_id(of.id())
                .with_all(counts.iter().map(|(outcome, _)| outcome))
                .with_ids(counts.iter().map(|(_, count)| Fingerprint::small(Tag::Digits, *count))),
        }
    }
}

impl Value {
    #[inline]
    pub fn kind(&self) -> Option<&Kind> {
        if let Self::Roll(roll) = self { Some(&roll.kind) } else { None }
    }

    #[inline]
    pub fn as_bind(&self) -> Option<(&Roll, &Self, &Closure)> {
        let Self::Roll(roll) = self else { return None };
        if let Kind::Bind { source, then } = &roll.kind { Some((roll, source, then)) } else { None }
    }

    /// Whether it is unthrown dice that can be read one by one. A lone die is a pool of one.
    #[inline]
    pub fn is_pool(&self) -> bool {
        match self.kind() {
            Some(Kind::Die(_) | Kind::Rerolled { .. } | Kind::Pool(_)) => true,
            Some(Kind::Unknown(unknown)) => unknown.pool,
            _ => false,
        }
    }

    /// With a target thrown, as it is wherever a truth is needed.
    #[inline]
    pub fn thrown(self, span: Span) -> Self {
        if self.may_be_target() { Roll::value(Kind::Throw(self), span) } else { self }
    }

    fn may_be_target(&self) -> bool {
        match self.kind() {
            None => matches!(self, Self::Target(_)),
            Some(Kind::Die(Die::Faces(faces, _))) => {
                faces.iter().any(|(face, _)| matches!(face, Self::Target(_) | Self::Roll(_)))
            }
            Some(Kind::Map { op, .. }) => matches!(op, Op::Native(_) | Op::Field(_) | Op::Max | Op::Min),
            Some(Kind::Bind { .. } | Kind::Fold { .. }) => true,
            Some(_) => false,
        }
    }
}
