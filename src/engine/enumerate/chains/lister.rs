//! Says what a throw, an addition and an end are in a chain's terms, and lists the weights of the throws.

use crate::diagnostic::{Cause, Result};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::Enumerator;
use crate::engine::enumerate::pools::replay::{deferrable, listing_read};
use crate::engine::explore::rest::Rest;
use crate::engine::explore::{Opening, Purpose};
use crate::engine::fast_forms::Branch;
use crate::model::{Context, Die, Fingerprint, Kind, Op, Pool, Value};
use crate::prob::game::{State, Step};
use crate::prob::{OrderedMap, OrderedSet, Uncertainty, Weight, Wide, limits};

/// On the way from a call to the rule's own code: about one for each argument.
const MOST_TRIED_THROWS: usize = 6;

/// Lists what the states throw.
pub(in crate::engine::enumerate) struct Lister<'e, 'a, W> {
    pub engine: &'e mut Enumerator<'a, W>,
    start: &'e Value,
    /// By the number in [`Step::Throw`]: the weight of each edge, and then of what is lost, if anything is.
    pub odds: Vec<(Vec<W>, Uncertainty)>,
    /// What each is out of. Adding the weights up again would double a float's count of roundings at every rule that
    /// throws another's result.
    totals: Vec<Wide>,
    /// The same as shares of 1, as far as they have been needed.
    pub shares: Vec<Vec<Wide>>,
    words: usize,
    pub ends: OrderedMap<State, Value>,
    pub adds: bool,
    /// The code of which it has been asked whether it comes back.
    tried: OrderedSet<Fingerprint>,
    pub uncertainty: Uncertainty,
}

impl<'e, 'a, W: Measure> Lister<'e, 'a, W> {
    pub fn new(engine: &'e mut Enumerator<'a, W>, start: &'e Value) -> Self {
        let (odds, totals, shares, words, ends, adds, tried, uncertainty) = Default::default();
        Self { engine, start, odds, totals, shares, words, ends, adds, tried, uncertainty }
    }

    pub fn fill_shares(&mut self) -> Result<()> {
        for ((weights, _), total) in self.odds.iter().zip(&self.totals).skip(self.shares.len()) {
            self.engine.cx.budget.spend(50 + 20 * weights.len() as u64)?;
            self.shares.push(weights.iter().map(|weight| weight.rough().over(total)).collect());
        }
        Ok(())
    }

    fn listed(&mut self, thrown: Outcomes<W>) -> Result<Branch> {
        let (lost, words) = (thrown.lost_weight(), thrown.total.words());
        self.engine.cx.budget.spend(100 + (15 + 8 * words as u64) * thrown.len() as u64)?;
        self.words += words * thrown.len();
        limits::weights::<W>(self.words, 1)?;
        let mut weights = thrown.weights;
        weights.extend(lost);
        self.odds.push((weights, thrown.uncertainty));
        self.totals.push(thrown.total.rough());
        Ok(Branch { step: Step::Throw(self.odds.len() as u32 - 1), outcomes: thrown.outcomes })
    }

    /// For the user's own code, with no pool left open.
    fn plain_throw(&mut self, rule: &Value) -> Result<Option<Branch>> {
        let Some((_, source, then)) = rule.as_bind() else { return Ok(None) };
        let closed = rule.meta().contents.unread == 0 && deferrable(source, then).is_none();
        match then.script().filter(|_| closed && self.cx().settings.caches) {
            Some((code, _)) => {
                self.branch(pool_with_quick_total(source).filter(|_| code.only_totals()).unwrap_or(source))
            }
            None => Ok(None),
        }
    }

    /// The number and the rule, in a sum of the two where the rule is part of a recursion.
    fn running_total<'v>(&mut self, sum: &'v Value) -> Option<(i64, &'v Value)> {
        let Some(Kind::Map { op, args }) = sum.kind().filter(|_| sum.meta().contents.steps) else { return None };
        let (amount, part) = match (op, &args[..]) {
            (Op::Add, [Value::Int(amount), part] | [part, Value::Int(amount)]) => (*amount, part),
            (Op::Subtract, [part, Value::Int(amount)]) => (amount.checked_neg()?, part),
            _ => return None,
        };
        let goes_on = match part.as_bind() {
            // One that only starts again is summed more quickly by doubling.
            Some((.., then)) => part != self.start && self.comes_back(part, then.code()),
            None => sum.meta().size < 200 && self.running_total(part).is_some(),
        };
        goes_on.then_some((amount, part))
    }

    /// Whether a rule with this code is being followed, or soon leads to one that is, as `go(a - d3)` does once its die is
    /// thrown. Each code is tried once, on its middle outcomes.
    fn comes_back(&mut self, rule: &Value, code: Fingerprint) -> bool {
        let is_new = !self.engine.followed.contains(&code) && self.tried.insert(code);
        let mut rule = rule.clone();
        for _ in 0..MOST_TRIED_THROWS {
            let Some((roll, source, then)) = rule.as_bind() else { break };
            if self.engine.followed.contains(&then.code()) {
                self.engine.followed.insert(code);
                return true;
            } else if !is_new || source.meta().contents.steps || source.meta().contents.questions {
                break;
            }
            // Any fault will come up again, when the rule is followed in earnest.
            let Ok(thrown) = self.engine.dist(source) else { break };
            let Some(outcome @ Value::Int(_)) = thrown.outcomes.get(thrown.len() / 2) else { break };
            rule = then.call(std::slice::from_ref(outcome), roll.span, self.engine.cx).unwrap_or_default();
        }
        false
    }
}

impl<W: Measure> Purpose for Lister<'_, '_, W> {
    fn cx(&mut self) -> &mut Context {
        self.engine.cx
    }

    fn open(&mut self, state: State, value: &Value, rest: &Rest) -> Result<Opening> {
        let Some((roll, source, then)) = value.as_bind() else {
            if let Some((amount, part)) = self.running_total(value)
                && let Some(step) = self.addition(&Value::Int(amount), rest)?
            {
                return Ok(Opening::Add(step, part.clone()));
            }
            self.ends.insert(state, value.clone());
            return Ok(Opening::End(Step::End(0)));
        };
        self.engine.followed.insert(then.code());
        if let Some(branch) = self.plain_throw(value).map_err(|fault| roll.blame(fault))? {
            return Ok(Opening::Bind(branch, roll.clone()));
        }
        let mut thrown = loop {
            let version = self.cx().views_version;
            match self.engine.onward(value) {
                // If the hand came from this very throw, there is no need to start everything over.
                Err(fault) if fault.cause == Cause::Unread && self.cx().views_version != version => {}
                other => break other.map_err(|fault| roll.blame(fault))?,
            }
        };
        // The throws in which a `given` fails are left out.
        if matches!(source.kind(), Some(Kind::Given(_))) {
            let lost = thrown.lost_weight();
            thrown.total = W::sum(thrown.weights.iter().chain(&lost));
            thrown.uncertainty.lost = lost.map_or(0.0, |lost| lost.share(&thrown.total));
        }
        self.listed(thrown).map(Opening::Onward)
    }

    fn branch(&mut self, source: &Value) -> Result<Option<Branch>> {
        // These are best read only as far as the rule needs.
        if matches!(source.kind(), Some(Kind::Given(_))) || listing_read(source).is_some() {
            return Ok(None);
        }
        let thrown = self.engine.dist(source)?;
        if thrown.outcomes.iter().any(|outcome| outcome.meta().contents.unread != 0) {
            return Ok(None);
        }
        self.listed(std::sync::Arc::unwrap_or_clone(thrown)).map(Some)
    }

    fn follows(&mut self, _: &Value) -> Result<bool> {
        Ok(true)
    }

    fn addition(&mut self, amount: &Value, _: &Rest) -> Result<Option<Step>> {
        let amount = amount.to_i64().and_then(|amount| i32::try_from(amount).ok());
        self.adds |= amount.is_some();
        Ok(amount.map(|amount| Step::Add(amount as u32)))
    }
}

/// The pool that this `roll` throws, if its total costs too little to be worth putting off.
fn pool_with_quick_total(source: &Value) -> Option<&Value> {
    fn is_quick(pool: &Value) -> bool {
        match pool.kind() {
            Some(Kind::Die(Die::Sides(..=100))) => true,
            Some(Kind::Pool(Pool::Dice { die, count: Value::Int(..=30) })) => {
                matches!(die.kind(), Some(Kind::Die(Die::Sides(..=100))))
            }
            Some(Kind::Pool(Pool::Kept { pool, .. })) => is_quick(pool),
            _ => false,
        }
    }
    if let Some(Kind::Hands { pool, .. }) = source.kind() { Some(pool).filter(|pool| is_quick(pool)) } else { None }
}
