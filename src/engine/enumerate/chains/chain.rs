//! A rule with no choices, explored as a Markov chain. Its edges are kept while they are few, and otherwise worked out
//! again when they are weighed.

use super::lister::Lister;
use super::recursion::{CUT, endless, for_ever};
use crate::diagnostic::{Cause, Result};
use crate::engine::chances::Measure;
use crate::engine::enumerate::Enumerator;
use crate::engine::explore::{Explorer, Manner, Purpose};
use crate::model::Value;
use crate::prob::chains::chain::{Chain, Ending};
use crate::prob::chains::forward::{self, LOST, NO_TOTAL, Order, Steps};
use crate::prob::game::{State, Step};
use crate::prob::{Budget, Fan, Fans, Lookup, Uncertainty, Weight, Wide, limits};
use crate::settings::MethodChoice;

/// Past these, only the edges that cannot be worked out again are kept.
const MOST_KEPT: usize = limits::MOST_STEPS / 8 * 7;
/// With more edges than these, fractions are first sized up.
const MANY_EDGES: usize = 200_000;

/// Each end with the total that was added on the way and their weight, and what the weights are out of.
pub(in crate::engine::enumerate) type Weighed<W> = (Vec<(State, i64, W)>, W);

pub(in crate::engine::enumerate) struct Explored<'e, 'a, W> {
    explorer: Explorer,
    pub lister: Lister<'e, 'a, W>,
    fans: Fans,
    /// The states before this one have been expanded.
    next: usize,
    /// Whether the others are left as they are, because play next to never comes to them.
    pub cut: bool,
    /// Whether they are still to be expanded, as they are needed.
    unfinished: bool,
    order: Option<Order>,
    /// By state, while it is only asked how much is unexplored: the ends, which then count as one.
    merged: Vec<bool>,
}

impl<'e, 'a, W: Measure> Explored<'e, 'a, W> {
    /// Finds the states, the nearest first, until there are no more, or the rest do not matter, or their edges are too
    /// many to keep.
    pub fn new(engine: &'e mut Enumerator<'a, W>, start: &'e Value) -> Result<Self> {
        let mut explorer = Explorer::new(start, Manner::Chain(engine.live_rolls), engine.cx)?;
        explorer.spare(LOST as usize + 1);
        let lister = Lister::new(engine, start);
        let mut this = Self {
            explorer,
            lister,
            fans: Fans::default(),
            next: 0,
            cut: false,
            unfinished: false,
            order: None,
            merged: Vec::new(),
        };
        let (mut fan, mut next_look) = (Fan::default(), 16_384);
        while this.next < this.explorer.len() && !this.cut && !this.unfinished {
            let expanded = this.expand(this.next as State, &mut fan);
            this.next += usize::from(expanded.is_ok());
            let is_full = this.fans.edges() > MOST_KEPT;
            let stuck = is_full || (expanded.as_ref().is_err_and(|fault| fault.cause == Cause::Limit) && this.next > 0);
            if (stuck || this.fans.edges() >= next_look) && this.next < this.explorer.len() {
                // The sooner a rule is cut, the less chance it may leave, so that finite ones are seldom cut at all.
                let negligible = match next_look {
                    _ if stuck => 1e-13,
                    ..100_000 => 1e-40,
                    _ => CUT,
                };
                let chance = this.unexplored_chance()?;
                (this.cut, next_look) = (chance < negligible, this.fans.edges() * if chance < 0.5 { 4 } else { 16 });
            }
            if this.cut && W::EXACT {
                return Err(endless());
            } else if !this.cut {
                expanded?;
                this.unfinished = is_full;
            }
        }
        Ok(this)
    }

    fn expand(&mut self, state: State, fan: &mut Fan) -> Result<()> {
        self.explorer.expand(state, fan, &mut self.lister)?;
        limits::states(self.explorer.len())?;
        let Lister { engine, odds, uncertainty, .. } = &mut self.lister;
        for (step, _) in fan.parts() {
            if let Step::Throw(thrown) = step
                && let own = odds[thrown as usize].1
                && own.noise > 0.0
            {
                *uncertainty = Uncertainty { noise: uncertainty.noise + own.noise, ..uncertainty.or(own) };
            }
        }
        if !(self.unfinished && self.explorer.settle(state)) {
            engine.cx.budget.spend(20 + fan.targets().len() as u64)?;
            limits::steps(self.fans.edges() + fan.targets().len())?;
            self.fans.keep(state, fan);
        }
        Ok(())
    }

    /// Whether exploring it again would be a waste.
    pub fn is_large(&self) -> bool {
        self.fans.edges() > 2000
    }

    /// None for what is lost, and for a state that was left as it is.
    pub fn end(&self, state: State) -> Option<&Value> {
        let waiting = || self.explorer.waiting(state).filter(|value| !value.meta().contents.steps);
        self.lister.ends.get(&state).or_else(waiting)
    }

    fn unexplored_chance(&mut self) -> Result<f64> {
        self.merged.resize(self.next + 1, false);
        self.lister.ends.keys().for_each(|&end| self.merged[end as usize] = true);
        let order = Order::of(self)?;
        self.lister.fill_shares()?;
        let ends = forward::ends(self, &order, false)?;
        self.merged.clear();
        let Some(ends) = ends else { return Ok(1.0) };
        let open = ends.iter().filter(|(end, ..)| *end != LOST && self.end(*end).is_none());
        Ok(open.map(|(.., weight)| weight.to_f64()).sum())
    }

    fn take_order(&mut self) -> Result<Order> {
        self.order.take().map_or_else(|| Order::of(self), Ok)
    }

    pub fn in_floats(&mut self) -> Result<Weighed<Wide>> {
        let order = self.take_order()?;
        self.lister.fill_shares()?;
        Ok((forward::ends(self, &order, true)?.ok_or_else(for_ever)?, Wide::one()))
    }

    /// By the chain whose nodes are the parts of the fans, each with the total so far.
    pub fn in_fractions(&mut self) -> Result<Weighed<W>> {
        self.plan_fractions()?;
        let (mut chain, mut fan, adds) = (Chain::<W>::default(), Fan::default(), self.lister.adds);
        // Where nothing is added, a state is the node of its own number.
        let states = 0..if adds { 1 } else { self.explorer.len() as State };
        let (plain, mut nodes, mut numbers) = (states.len(), Vec::<(State, i64)>::new(), Lookup::default());
        let new_node = |at, nodes: &mut Vec<_>| {
            nodes.push(at);
            (plain + nodes.len() - 1) as u32
        };
        let at =
            |node: usize, nodes: &[_]| node.checked_sub(plain).map_or((node as State, NO_TOTAL), |place| nodes[place]);
        let (mut node, mut parts, mut row) = (0, Vec::new(), Vec::new());
        while node < plain + nodes.len() {
            let (state, mut total) = at(node, &nodes);
            if Fan::inner(state).is_some() || !self.fan(state, &mut fan)? {
                node += 1;
                continue;
            }
            parts.clear();
            for (place, (step, targets)) in fan.parts().enumerate() {
                let (weights, roll) = match step {
                    Step::Throw(odds) => (&self.lister.odds[odds as usize].0[..], odds + 1),
                    Step::Add(amount) => {
                        total = forward::plus(total, amount);
                        (&[W::one()][..], 0)
                    }
                    _ => unreachable!("a chain only throws and adds"),
                };
                let budget = &mut self.lister.engine.cx.budget;
                budget.spend(60 + (20 + weights[0].words() as u64 * 8) * targets.len() as u64)?;
                budget.spend_on::<W>(if adds { 100 * targets.len() as u64 } else { 0 })?;
                let onward = |&to: &State| match Fan::inner(to) {
                    Some(inner) => parts[inner],
                    None if (to as usize) < plain && total == NO_TOTAL => to,
                    None => *numbers.entry((to, total)).or_insert_with(|| new_node((to, total), &mut nodes)),
                };
                row.clear();
                row.extend(targets.iter().map(onward));
                // No state has such a number, so an inner part is never expanded.
                let is_inner = place + 1 < fan.parts().len();
                parts.push(if is_inner { new_node((State::MAX, 0), &mut nodes) } else { node as u32 });
                chain.set_row(parts[place], &row, weights, Some(roll))?;
            }
            limits::states(nodes.len())?;
            node += 1;
        }
        let Ending::Reached { ends, total } = chain.solve(self.budget())? else { return Err(for_ever()) };
        let ends = ends.into_iter().map(|(node, weight)| (at(node as usize, &nodes), weight));
        Ok((ends.map(|((end, added), weight)| (end, added, weight)).collect(), total))
    }

    /// Refuses at once a chain that has no list in fractions, or whose fractions are sure to cost too much.
    fn plan_fractions(&mut self) -> Result<()> {
        if self.unfinished {
            limits::steps(usize::MAX)?;
        } else if !self.lister.adds && self.fans.edges() < MANY_EDGES {
            return Ok(());
        }
        let order = self.take_order()?;
        if order.adds_in_a_loop {
            return Err(endless());
        }
        let bits: Vec<_> =
            self.lister.odds.iter().map(|(weights, _)| W::sum(weights).bits().saturating_sub(1)).collect();
        let (bits, products) = order.size_of_fractions(self, &bits)?;
        self.order = Some(order);
        let optional = self.lister.cx().settings.method != MethodChoice::Exact;
        self.budget().plan::<W>(if optional { products as f64 * W::cost(bits / 64 + 1, 1) as f64 } else { 0.0 })
    }
}

impl<W: Measure> Steps for Explored<'_, '_, W> {
    fn fan(&mut self, state: State, fan: &mut Fan) -> Result<bool> {
        if !self.fans.fetch(state, fan) && self.unfinished {
            self.expand(state, fan)?;
            self.lister.fill_shares()?;
        }
        if !self.merged.is_empty() {
            fan.merge(&self.merged, LOST);
        }
        Ok(!fan.targets().is_empty() || matches!(fan.parts().next(), Some((Step::Throw(_), _))))
    }

    fn shares(&self, odds: u32) -> &[Wide] {
        &self.lister.shares[odds as usize]
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.lister.engine.cx.budget
    }
}
