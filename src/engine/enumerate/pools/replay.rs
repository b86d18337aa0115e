//! Runs a rule once along one path of an open throw: with what that path knows of the pools, and its other dice.

use std::sync::Arc;

use super::hands::{dealt, hands_of};
use super::joint::Source;
use crate::diagnostic::Fault;
use crate::engine::chances::Measure;
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{
    Closure, Deferred, Fingerprint, Hand, Kind, Known, Origin, Part, Pool, Question, Record, Roll, Selection, Value,
};

/// A selection has a bit for each.
const MOST_POOLS: usize = 64;
/// A longer path is a loop, whose states had better merge.
const MOST_STEPS: usize = 100;

/// Why a run ended early.
pub(in crate::engine::enumerate) enum Stop<W> {
    /// A reading that the path does not know, or an error.
    Fault(Fault),
    /// Other dice, for which the path has no outcome yet.
    Branch(Shared<W>),
    /// The throw cannot stay open.
    Close,
}

impl<W> From<Fault> for Stop<W> {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

type Step<W, T = Value> = Result<T, Stop<W>>;

pub(in crate::engine::enumerate) struct Replay<'a, 'b, W> {
    pub engine: &'a mut Enumerator<'b, W>,
    pub known: Arc<Known>,
    /// Its bit among the unread pools that a value holds.
    pub mark: u8,
    /// Of the other dice that are still to come.
    pub outcomes: std::slice::Iter<'a, Value>,
    pub sources: Vec<Source>,
    /// How many hands the pools so far can show together, at most.
    pub hands: f64,
    pub steps: usize,
    /// The code that has gone on from each throw of a rule that is followed only for the pool that it ends in.
    pub followed: Vec<Fingerprint>,
}

/// Whether a pool has dice that are picked by their faces.
pub(in crate::engine::enumerate) fn is_picked(pool: &Value) -> bool {
    match pool.kind() {
        Some(Kind::Pool(Pool::Join(parts))) => parts.iter().any(is_picked),
        Some(Kind::Pool(Pool::Kept { pool, .. })) => is_picked(pool),
        kind => matches!(kind, Some(Kind::Pool(Pool::Picked { .. }))),
    }
}

/// Whether some outcome holds a pool whose dice are not listed.
pub(in crate::engine::enumerate) fn has_unread<W>(outcomes: &Shared<W>) -> bool {
    outcomes.outcomes.iter().any(|outcome| match outcome {
        Value::Hand(hand) => hand.part().is_some(),
        Value::List(_) | Value::Record(_) => outcome.meta().contents.unread & Origin::ANY_SITE != 0,
        _ => false,
    })
}

/// The pool and the question, for `roll s = sets(p)` and the like: a list that the block may read only in part.
pub(in crate::engine::enumerate) fn deferrable<'a>(
    source: &'a Value,
    then: &Closure,
) -> Option<(&'a Value, &'a Question)> {
    listing_read(source).filter(|_| then.is_script())
}

/// The pool and the question, if this lists a pool's dice or its sets.
pub(in crate::engine::enumerate) fn listing_read(source: &Value) -> Option<(&Value, &Question)> {
    match source.kind() {
        Some(Kind::Read { pool, question: question @ (Question::Dice | Question::Sets) }) => Some((pool, question)),
        _ => None,
    }
}

impl<W: Measure> Replay<'_, '_, W> {
    /// What `start` comes to, with none of the open pools left in it. None where its `given` fails.
    pub fn run(&mut self, start: &Value) -> Step<W, Option<Value>> {
        let value = match start.as_bind() {
            Some((roll, source, then)) if let Some(Kind::Given(steps)) = source.kind() => {
                // The steps are followed one by one until they come to a pool.
                let mut steps = steps.clone();
                while self.sources.is_empty() && steps.as_bind().is_some() {
                    steps = self.advance(&steps)?;
                }
                let rest = self.throw(&steps)?;
                if rest.is_nothing() {
                    return Ok(None);
                } else if self.sources.is_empty() {
                    return Err(Stop::Close);
                }
                then.call(&[rest], roll.span, self.engine.cx)?
            }
            Some(_) => self.advance(start)?,
            None => self.read(start)?.ok_or(Stop::Close)?,
        };
        self.release(value).map(Some)
    }

    /// Whether the path has gone round a rule that comes back to itself, of which there may be very many ways.
    pub fn has_looped(&self) -> bool {
        self.followed.iter().enumerate().any(|(place, code)| self.followed[..place].contains(code))
    }

    fn holds_open(&self, value: &Value) -> bool {
        match value {
            Value::Int(_) | Value::Truth(_) => false,
            Value::Hand(hand) if matches!(**hand, Hand::Whole { .. }) => false,
            _ => value.meta().contents.unread & self.mark != 0,
        }
    }

    /// Throws the source of a rule, and goes on with its outcome.
    fn advance(&mut self, rule: &Value) -> Step<W> {
        let Some((roll, source, then)) = rule.as_bind() else { return Ok(rule.clone()) };
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(Stop::Close);
        }
        let outcome = match deferrable(source, then) {
            Some((pool, question)) => {
                let hand = self.open(pool)?;
                match hand.open_part() {
                    Some(part) => Deferred::List(part.clone(), question.clone()).value(),
                    None => self.ask(&hand, question.clone())?,
                }
            }
            None => self.throw(source)?,
        };
        Ok(then.call(&[outcome], roll.span, self.engine.cx).map_err(|fault| roll.blame(fault))?)
    }

    /// One outcome, in which the pools of a `roll` stay open.
    fn throw(&mut self, value: &Value) -> Step<W> {
        match value.kind() {
            None if value.has_dice() => self.each_part(value, Self::throw),
            None => Ok(value.clone().totalled(self.engine.cx)?),
            Some(Kind::Hands { pool: hand @ Value::Hand(_), .. }) => Ok(hand.clone()),
            Some(Kind::Hands { pool, site }) => {
                let whole = self.engine.cx.views.get(site).is_some_and(|view| view.whole);
                if matches!(pool.kind(), Some(Kind::Pool(_))) && !whole { self.open(pool) } else { self.branch(value) }
            }
            Some(Kind::Bind { then, .. }) if self.holds_open(value) || has_unread(&self.engine.dist(value)?) => {
                if !self.holds_open(value) {
                    self.followed.push(then.code());
                }
                let next = self.advance(value)?;
                self.throw(&next)
            }
            Some(_) => match self.release(value.clone())? {
                roll if roll.has_dice() => self.branch(&roll),
                plain => Ok(plain),
            },
        }
    }

    /// A value with the same chances on this path, and none of the open pools in it.
    fn release(&mut self, mut value: Value) -> Step<W> {
        loop {
            value = value.totalled(self.engine.cx)?;
            if !self.holds_open(&value) {
                return Ok(value);
            }
            let Value::Roll(roll) = &value else {
                let is_holder = matches!(value, Value::List(_) | Value::Record(_));
                return if is_holder {
                    self.each_part(&value, |this, part| this.release(part.clone()))
                } else {
                    Err(Stop::Close)
                };
            };
            let is_data = |arg: &Value| !matches!(arg, Value::Function(_) | Value::Unit(_) | Value::Target(_));
            value = match &roll.kind {
                Kind::Bind { .. } => self.advance(&value)?,
                Kind::Hands { .. } => return Err(Stop::Close),
                Kind::Map { op, args } if args.iter().all(|arg| is_data(arg) || !self.holds_open(arg)) => {
                    let args = args.iter().map(|arg| self.release(arg.clone())).collect::<Step<W, _>>()?;
                    Roll::value(Kind::Map { op: *op, args }, roll.span)
                }
                Kind::Versus { a, b, ties } if *ties != crate::syntax::ast::Ties::Reroll => {
                    let (a, b) = (self.release(a.clone())?, self.release(b.clone())?);
                    Roll::value(Kind::Versus { a, b, ties: *ties }, roll.span)
                }
                _ => match self.read(&value)? {
                    Some(answer) => answer,
                    None => self.branch(&value)?,
                },
            };
        }
    }

    fn each_part(&mut self, holder: &Value, mut change: impl FnMut(&mut Self, &Value) -> Step<W>) -> Step<W> {
        let mut parts = holder.parts().map(|part| change(self, part)).collect::<Step<W, Vec<_>>>()?.into_iter();
        Ok(holder.map_parts(|_| Ok(parts.next().unwrap_or_default()))?)
    }

    fn branch(&mut self, roll: &Value) -> Step<W> {
        if let Some(outcome) = self.outcomes.next() {
            return Ok(outcome.clone());
        }
        let outcomes = self.engine.dist(roll)?;
        // An outcome that held an open pool would not learn what the path learns later.
        let keeps_open = self.holds_open(roll) && outcomes.outcomes.iter().any(|outcome| self.holds_open(outcome));
        Err(if keeps_open { Stop::Close } else { Stop::Branch(outcomes) })
    }

    /// The answer, for a question of pools that are open or picked, or that stand beside such.
    fn read(&mut self, roll: &Value) -> Step<W, Option<Value>> {
        let Value::Roll(node) = roll else { return Ok(None) };
        let (pools, asked): (Vec<&Value>, _) = match &node.kind {
            Kind::Pool(_) => (vec![roll], &node.kind),
            Kind::Total(pool) if pool.is_pool() => return self.read(pool),
            Kind::Read { pool, .. } => (vec![pool], &node.kind),
            Kind::Pairs { a, b, .. } => (vec![a, b], &node.kind),
            Kind::Fold { pools, .. } => (pools.iter().collect(), &node.kind),
            _ => return Ok(None),
        };
        let is_first = self.sources.is_empty() && self.steps == 0;
        if !is_first && !pools.iter().any(|pool| self.is_built_on_open(pool)) {
            return Ok(None);
        }
        let pools = pools.into_iter().map(|pool| self.open(pool)).collect::<Step<W, Vec<_>>>()?;
        let hands = Hand::all(&pools).ok_or(Stop::Close)?;
        let cx = &mut *self.engine.cx;
        let answer = match asked {
            Kind::Read { question, .. } => hands[0].ask(question.clone(), cx),
            Kind::Pairs { only: None, .. } => Hand::pairs(hands[0], hands[1], cx),
            Kind::Pairs { only: Some(verdict), .. } => Hand::pairs_that(*verdict, hands[0], hands[1], cx),
            Kind::Fold { start, step, .. } => Hand::fold(&hands, start.clone(), step, node.span, cx),
            _ => {
                hands[0].total(cx).map(|sum| if let Value::Truth(truth) = sum { Value::Int(truth.into()) } else { sum })
            }
        };
        Ok(Some(answer.map_err(|fault| node.blame(fault))?))
    }

    fn is_built_on_open(&self, pool: &Value) -> bool {
        match pool.kind() {
            Some(Kind::Pool(Pool::Join(parts))) => parts.iter().any(|part| self.is_built_on_open(part)),
            Some(Kind::Pool(Pool::Kept { pool, .. })) => self.is_built_on_open(pool),
            Some(Kind::Pool(Pool::Picked { .. })) | None => self.holds_open(pool),
            Some(_) => false,
        }
    }

    fn ask(&mut self, hand: &Value, question: Question) -> Step<W> {
        let Value::Hand(hand) = hand else { return Err(Stop::Close) };
        Ok(hand.ask(question, self.engine.cx)?)
    }

    /// A pool as a hand of this throw, or hands from one deck as a list of such.
    fn open(&mut self, pool: &Value) -> Step<W> {
        let is_plain = |part: &Value| {
            !matches!(part.kind(), None | Some(Kind::Pool(Pool::Kept { .. } | Pool::Picked { .. } | Pool::Join(_))))
        };
        let mut open_all = |parts: &[Value]| parts.iter().map(|part| self.open(part)).collect::<Step<W, Vec<_>>>();
        match pool.kind() {
            None => Ok(pool.clone()),
            Some(Kind::Pool(Pool::Kept { pool, keep })) => match self.open(pool)? {
                Value::Hand(hand) => Ok(hand.keep(*keep)),
                _ => Err(Stop::Close),
            },
            Some(Kind::Pool(Pool::Picked { pick, pools })) => {
                let pools = open_all(pools)?;
                Ok(Hand::picked(pick, &Hand::all(&pools).ok_or(Stop::Close)?, self.engine.cx)?)
            }
            Some(Kind::Pool(Pool::Join(parts))) if !parts.iter().all(is_plain) => {
                let parts = open_all(parts)?;
                let joined = Hand::join(&Hand::all(&parts).ok_or(Stop::Close)?, self.engine.cx)?;
                // Unrolled records are padded to the same fields, which a join of hands does not do.
                let faces =
                    joined.open_part().map(|part| &part.outline.faces).and_then(Value::given).ok_or(Stop::Close)?;
                if Record::padding(faces.items("faces")?.iter()).is_some() { Err(Stop::Close) } else { Ok(joined) }
            }
            Some(Kind::Pool(Pool::Deals { cards, counts })) => {
                self.engine.cx.budget.spend(30 * (cards.stacks().len() * counts.len()) as u64)?;
                let hands = dealt(cards, counts, self.sources.len() as u32).into_iter().map(|hand| self.add(hand));
                hands.collect::<Step<W, _>>().map(Value::list)
            }
            // Its dice depend on an open pool, so they are not independent of it.
            Some(_) if self.holds_open(pool) => {
                let site = crate::model::Fingerprint::of(crate::model::Tag::Site, None::<i64>);
                self.branch(&Roll::value(Kind::Hands { pool: pool.clone(), site }, Default::default()))
            }
            Some(_) => self.add(Source { pool: pool.clone(), deck: None }),
        }
    }

    fn add(&mut self, source: Source) -> Step<W> {
        if self.sources.len() == MOST_POOLS {
            return Err(Stop::Close);
        }
        self.engine.cx.budget.spend(150)?;
        let outline = self.engine.outline(&source.pool)?;
        self.hands *= match (&outline.faces, outline.size) {
            (Value::List(faces), Some(size)) => hands_of(faces.items.len(), size as usize),
            _ => f64::INFINITY,
        };
        let dice = Selection::Thrown(self.sources.len() as u32);
        self.sources.push(source);
        Ok(Part { known: self.known.clone(), dice, outline }.value())
    }
}
