//! Where a Markov chain ends, in floats, with the total that is added on the way. It holds the edges of one component at
//! a time, so a chain with no large cycle need store none.
//!
//! weight(t, n) = Σ visits(s, n) p(s, t), where visits = weight / P(leaving s) for a state that can only come back
//! straight away. A larger cycle is eliminated, and one that adds is gone round until next to nothing is left in it.
//!
//! Invariant: a component has all its weight before it hands any on, and nothing is subtracted. Cost: two passes over
//! the edges, the second with one product for each total.

use smallvec::{SmallVec, smallvec};

use super::chain::{Chain, Ending};
use crate::diagnostic::Result;
use crate::prob::game::{State, Step};
use crate::prob::{Budget, Fan, OrderedMap, OrderedSet, Weight, Wide, limits};
use crate::sorting::Sorting;

/// The end that takes the chance missing from a cut roll.
pub(crate) const LOST: State = 1;
/// The total while nothing has been added, which is not the same as 0: `0 + true` is a number.
pub(crate) const NO_TOTAL: i64 = i64::MIN;
/// A cycle of no more states than these is solved as a matrix. Its count of roundings grows quickly with its size.
const FEW_MEMBERS: usize = 4;
/// A cycle that adds is left when it holds less than this, and drops each weight below the second.
const LEFT_BEHIND: [f64; 2] = [1e-22, 1e-28];

/// A chain that starts in state 0. A [`Step::Add`] holds its amount, as an `i32`, and is all of its state's fan.
pub(crate) trait Steps {
    /// False for an end.
    fn fan(&mut self, state: State, fan: &mut Fan) -> Result<bool>;
    /// The chances of a throw's edges. One more than it has edges is that of [`LOST`].
    fn shares(&self, odds: u32) -> &[Wide];
    fn budget(&mut self) -> &mut Budget;
}

pub(crate) fn plus(total: i64, amount: u32) -> i64 {
    i64::from(amount as i32) + if total == NO_TOTAL { 0 } else { total }
}

/// The states that are not ends, with each strongly connected component after those that it leads to (Tarjan).
#[derive(Default)]
pub(crate) struct Order {
    members: Vec<State>,
    /// Where each component starts among them.
    starts: Vec<u32>,
    /// How many states were met, ends too.
    states: usize,
    pub adds_in_a_loop: bool,
}

impl Order {
    pub fn of(steps: &mut dyn Steps) -> Result<Self> {
        struct Frame {
            state: State,
            number: u32,
            /// How many targets and open states there were before its own.
            before: [usize; 2],
        }
        const DONE: u32 = u32::MAX;
        let (mut order, mut fan, mut lowest, mut count) = (Self::default(), Fan::default(), vec![0u32; 2], 0);
        let (mut frames, mut targets, mut open) = (Vec::<Frame>::new(), vec![0], Vec::<(State, bool)>::new());
        loop {
            let (own, mut low) =
                frames.last().map_or((0, DONE), |frame| (frame.before[0], lowest[frame.state as usize]));
            while let Some(met) = targets[own..].last().map(|&to| lowest[to as usize]).filter(|met| *met != 0) {
                low = low.min(met);
                targets.pop();
            }
            frames.last().inspect(|frame| lowest[frame.state as usize] = low);
            if let Some(&state) = targets[own..].last() {
                lowest[state as usize] = DONE;
                if !steps.fan(state, &mut fan)? {
                    continue;
                }
                steps.budget().spend(25 + 2 * fan.targets().len() as u64)?;
                count += 1;
                lowest[state as usize] = count;
                frames.push(Frame { state, number: count, before: [targets.len(), open.len()] });
                open.push((state, fan.parts().any(|(step, _)| matches!(step, Step::Add(_)))));
                for &to in fan.targets().iter().rev().filter(|&&to| Fan::inner(to).is_none()) {
                    if to as usize >= lowest.len() {
                        lowest.resize(to as usize + 1, 0);
                    }
                    targets.extend((lowest[to as usize] != DONE).then_some(to));
                }
                limits::steps(targets.len())?;
            } else if let Some(frame) = frames.pop() {
                if low == frame.number {
                    let members = &open[frame.before[1]..];
                    order.adds_in_a_loop |= members.len() > 1 && members.iter().any(|(_, adds)| *adds);
                    members.iter().for_each(|(state, _)| lowest[*state as usize] = DONE);
                    order.starts.push(order.members.len() as u32);
                    order.members.extend(open.drain(frame.before[1]..).map(|(state, _)| state));
                }
            } else {
                return Ok(Self { states: lowest.len(), ..order });
            }
        }
    }

    /// Each before those that it leads to.
    fn components(&self) -> impl Iterator<Item = &[State]> {
        let mut end = self.members.len();
        self.starts
            .iter()
            .rev()
            .map(move |&start| &self.members[start as usize..std::mem::replace(&mut end, start as usize)])
    }

    /// The length in bits that fractions are sure to reach, given that of each throw's total, and the products that
    /// they would take. Cycles are left out of both.
    pub fn size_of_fractions(&self, steps: &mut dyn Steps, bits: &[usize]) -> Result<(usize, usize)> {
        let (mut reached, mut fan, mut products) = (vec![0; self.states], Fan::default(), 0);
        let mut by_part = Vec::new();
        for &state in self.components().filter_map(<[State]>::first) {
            steps.fan(state, &mut fan)?;
            steps.budget().spend(10 + 2 * fan.targets().len() as u64)?;
            by_part.clear();
            by_part.resize(fan.parts().len(), reached[state as usize]);
            for (place, (step, targets)) in fan.parts().enumerate().rev() {
                let changes = targets.windows(2).filter(|pair| pair[0] != pair[1]).count();
                let own = if let (Step::Throw(odds), 1..) = (step, changes) { bits[odds as usize] } else { 0 };
                let after = by_part[place] + own;
                for &to in targets {
                    let before = Fan::inner(to).map_or_else(|| &mut reached[to as usize], |inner| &mut by_part[inner]);
                    *before = after.max(*before);
                }
                products += changes;
            }
        }
        Ok((reached.into_iter().max().unwrap_or(0), products))
    }
}

/// The weight of each total, from the lowest.
#[derive(Clone, Default)]
struct Totals(SmallVec<[(i64, Wide); 1]>);

impl Totals {
    fn times(&self, factor: &Wide) -> Self {
        Self(self.0.iter().map(|(total, weight)| (*total, weight.times(factor))).collect())
    }

    #[inline(always)]
    fn add_product(&mut self, more: &Self, share: &Wide) {
        match (&mut self.0[..], &more.0[..]) {
            ([(own, sum)], [(total, weight)]) if own == total => sum.add_product(weight, share),
            _ => self.merge(more, share),
        }
    }

    /// Totals come in runs, which both have or only one does.
    fn merge(&mut self, more: &Self, share: &Wide) {
        let (mut place, mut rest) = (0, &more.0[..]);
        while let [(first, _), ..] = rest {
            place += self.0[place..].partition_point(|(own, _)| own < first);
            let shared = self.0[place..].iter_mut().zip(rest).take_while(|((own, _), (total, _))| own == total);
            let mut run = shared.map(|((_, sum), (_, weight))| sum.add_product(weight, share)).count();
            if run == 0 {
                run = self.0.get(place).map_or(rest.len(), |(own, _)| rest.partition_point(|(total, _)| total < own));
                self.0.insert_many(place, rest[..run].iter().map(|(total, weight)| (*total, weight.times(share))));
            }
            (place, rest) = (place + run, &rest[run..]);
        }
    }

    fn plus(mut self, amount: u32) -> Self {
        let unset = self.0.first().is_some_and(|(total, _)| *total == NO_TOTAL).then(|| self.0.remove(0).1);
        self.0.iter_mut().for_each(|(total, _)| *total = plus(*total, amount));
        unset.inspect(|weight| self.merge(&Self(smallvec![(plus(0, amount), *weight)]), &Wide::one()));
        self
    }
}

/// Each end that is reached, with a total and their chance together.
pub(crate) type Reached = Vec<(State, i64, Wide)>;

/// None if some state can be reached from which no end can. Without `totals`, what is added is passed over.
pub(crate) fn ends(steps: &mut dyn Steps, order: &Order, totals: bool) -> Result<Option<Reached>> {
    let mut weights = vec![Totals::default(); order.states];
    weights[0].0.push((NO_TOTAL, Wide::one()));
    let mut flow = Flow { steps, weights, totals, fans: Vec::new(), reach: Vec::new() };
    for members in order.components() {
        if !flow.component(members)? {
            return Ok(None);
        }
    }
    let ends = (0..)
        .zip(flow.weights)
        .flat_map(|(end, own)| own.0.into_iter().map(move |(total, weight)| (end, total, weight)));
    Ok(Some(ends.collect()))
}

struct Flow<'a> {
    steps: &'a mut dyn Steps,
    /// By state: what has come to it, and is not yet handed on.
    weights: Vec<Totals>,
    totals: bool,
    /// Of the component in hand.
    fans: Vec<Fan>,
    /// Scratch space, for the chance of each part of a fan.
    reach: Vec<Wide>,
}

/// Visits each part of a fan with its chance, and its edges to states with their shares of that.
#[inline(always)]
fn each_part(fan: &Fan, steps: &dyn Steps, reach: &mut Vec<Wide>, mut visit: impl FnMut(&Wide, Edges)) {
    let sure = [Wide::one()];
    reach.clear();
    reach.resize(fan.parts().len(), sure[0]);
    for (place, (step, targets)) in fan.parts().enumerate().rev() {
        let (chance, shares) = (reach[place], if let Step::Throw(odds) = step { steps.shares(odds) } else { &sure });
        for (&to, share) in targets.iter().zip(shares).take(if place == 0 { 0 } else { usize::MAX }) {
            Fan::inner(to).inspect(|&inner| reach[inner] = chance.times(share));
        }
        visit(&chance, Edges { targets, shares });
    }
}

struct Edges<'a> {
    targets: &'a [State],
    shares: &'a [Wide],
}

impl Edges<'_> {
    #[inline(always)]
    fn each(&self, mut visit: impl FnMut(State, &Wide)) {
        for (&to, share) in self.targets.iter().zip(self.shares) {
            if Fan::inner(to).is_none() {
                visit(to, share);
            }
        }
        self.shares.get(self.targets.len()).inspect(|lost| visit(LOST, lost));
    }
}

fn amount(fan: &Fan) -> Option<u32> {
    if let Some((Step::Add(amount), _)) = fan.parts().next() { Some(amount) } else { None }
}

impl Flow<'_> {
    /// False if it has no way out.
    fn component(&mut self, members: &[State]) -> Result<bool> {
        self.fans.resize_with(self.fans.len().max(members.len()), Fan::default);
        let mut edges = 0;
        for (&state, fan) in members.iter().zip(&mut self.fans) {
            self.steps.fan(state, fan)?;
            // A fan that is worked out again may have been handed to the ordinary code this time, for want of room.
            let is_new = |to: &State| Fan::inner(*to).is_none() && *to as usize >= self.weights.len();
            edges = if fan.targets().first().is_some_and(is_new) { usize::MAX } else { edges + fan.targets().len() };
            limits::steps(edges)?;
        }
        match *members {
            [only] if !self.fans[0].targets().contains(&only) => {
                let weight = std::mem::take(&mut self.weights[only as usize]);
                self.hand_on(0, weight, |_| true).map(|()| true)
            }
            _ if self.totals && self.fans[..members.len()].iter().any(|fan| amount(fan).is_some()) => {
                self.go_round(members)
            }
            _ if members.len() <= FEW_MEMBERS => self.as_matrix(members),
            _ => self.as_chain(members),
        }
    }

    /// Along the edges of the member at this place, to the states that are `wanted`.
    fn hand_on(&mut self, member: usize, mut weight: Totals, wanted: impl Fn(State) -> bool) -> Result<()> {
        let Self { steps, weights, fans, reach, .. } = self;
        if let Some(amount) = amount(&fans[member]).filter(|_| self.totals) {
            weight = weight.plus(amount);
        }
        let (lone, mut taken) = (fans[member].parts().len() == 1, 0);
        each_part(&fans[member], *steps, reach, |chance, edges| {
            edges.each(|to, share| {
                if wanted(to) {
                    taken += 1;
                    weights[to as usize].add_product(&weight, &if lone { *share } else { share.times(chance) });
                }
            });
        });
        steps.budget().spend(30 + 2 * fans[member].targets().len() as u64 + 3 * weight.0.len() as u64 * taken)
    }

    /// Counts the visits to each member by elimination (Grassmann, Taksar and Heyman).
    fn as_matrix(&mut self, members: &[State]) -> Result<bool> {
        let count = members.len();
        // The last column is the way out.
        let mut rows = [[Wide::default(); FEW_MEMBERS + 1]; FEW_MEMBERS];
        for (fan, row) in self.fans[..count].iter().zip(&mut rows) {
            self.steps.budget().spend(60 + 3 * fan.targets().len() as u64)?;
            each_part(fan, self.steps, &mut self.reach, |chance, edges| {
                let mut own = [Wide::default(); FEW_MEMBERS + 1];
                edges
                    .each(|to, share| own[members.iter().position(|member| *member == to).unwrap_or(count)].add(share));
                row.iter_mut().zip(own).for_each(|(sum, share)| sum.add_product(&share, chance));
            });
        }
        let mut visits: SmallVec<[_; FEW_MEMBERS]> =
            members.iter().map(|&state| std::mem::take(&mut self.weights[state as usize])).collect();
        let mut stays = [Wide::default(); FEW_MEMBERS];
        for own in 0..count {
            let (row, leaves) = (rows[own], Wide::sum(&rows[own][own + 1..]));
            if leaves.is_zero() {
                return Ok(false);
            }
            stays[own] = Wide::one().over(&leaves);
            let passing = visits[own].times(&stays[own]);
            for later in own + 1..count {
                let share = rows[later][own].times(&stays[own]);
                (own + 1..=count).for_each(|to| rows[later][to].add_product(&share, &row[to]));
                visits[later].add_product(&passing, &row[later]);
            }
        }
        for own in (0..count).rev() {
            let mut weight = std::mem::take(&mut visits[own]);
            (own + 1..count).for_each(|later| weight.add_product(&visits[later], &rows[later][own]));
            visits[own] = weight.times(&stays[own]);
            visits[own].0.retain(|(_, weight)| !weight.is_zero());
        }
        visits
            .into_iter()
            .enumerate()
            .try_for_each(|(member, weight)| self.hand_on(member, weight, |to| !members.contains(&to)))?;
        Ok(true)
    }

    /// Solves it once for each total that comes to it.
    fn as_chain(&mut self, members: &[State]) -> Result<bool> {
        // Elimination stays sparse in the order in which the states were found. Node 0 leads to the members.
        let mut sorted = members.to_vec();
        sorted.order();
        let mut nodes: OrderedSet<State> = std::iter::once(State::MAX).chain(sorted).collect();
        let (mut chain, mut arrivals) = (Chain::<Wide>::default(), OrderedMap::<i64, (Vec<_>, Vec<_>)>::default());
        for (&state, fan) in members.iter().zip(&self.fans) {
            self.steps.budget().spend(100 + 25 * fan.targets().len() as u64)?;
            let (node, mut row) = (nodes.insert_full(state).0 as u32, (Vec::new(), Vec::new()));
            each_part(fan, self.steps, &mut self.reach, |chance, edges| {
                edges.each(|to, share| row.extend([(nodes.insert_full(to).0 as u32, chance.times(share))]));
            });
            chain.set_row(node, &row.0, &row.1, None)?;
            for (total, weight) in std::mem::take(&mut self.weights[state as usize]).0 {
                arrivals.entry(total).or_default().extend([(node, weight)]);
            }
        }
        self.fans.truncate(FEW_MEMBERS);
        while let Some((added, (targets, weights))) = arrivals.pop() {
            let mut chain = if arrivals.is_empty() { std::mem::take(&mut chain) } else { chain.clone() };
            let arrived = Totals(smallvec![(added, Wide::sum(&weights))]);
            chain.set_row(0, &targets, &weights, None)?;
            let Ending::Reached { ends, total } = chain.solve(self.steps.budget())? else { return Ok(false) };
            for (node, weight) in ends {
                self.weights[nodes[node as usize] as usize].add_product(&arrived, &weight.over(&total));
            }
        }
        Ok(true)
    }

    /// Hands the weight on from member to member until what is left is negligible, and then all that each has had to the
    /// states outside.
    fn go_round(&mut self, members: &[State]) -> Result<bool> {
        let (inside, fans): (OrderedSet<_>, _) = (members.iter().copied().collect(), &self.fans[..members.len()]);
        // For each member that has a way out.
        let mut visits = vec![None; members.len()];
        for (fan, own) in fans.iter().zip(&mut visits) {
            let mut leaves = false;
            each_part(fan, self.steps, &mut self.reach, |_, edges| edges.each(|to, _| leaves |= !inside.contains(&to)));
            *own = leaves.then(Totals::default);
        }
        if visits.iter().all(Option::is_none) {
            return Ok(false);
        }
        // States that were found later tend to come later, so most weight goes all the way round in one pass.
        let mut places: Vec<usize> = (0..members.len()).collect();
        places.order_by_key(|&place| members[place]);
        let mut lost = 0.0;
        loop {
            for &place in &places {
                let mut weight = std::mem::take(&mut self.weights[members[place] as usize]);
                weight.0.retain(|(_, weight)| {
                    let chance = weight.to_f64();
                    lost += if chance < LEFT_BEHIND[1] { chance } else { 0.0 };
                    chance >= LEFT_BEHIND[1]
                });
                visits[place].iter_mut().for_each(|visits| visits.add_product(&weight, &Wide::one()));
                self.hand_on(place, weight, |to| inside.contains(&to))?;
            }
            let held = members.iter().flat_map(|&state| &self.weights[state as usize].0);
            let left: f64 = held.map(|(_, weight)| weight.to_f64()).sum();
            if left < LEFT_BEHIND[0] {
                members.iter().for_each(|&state| self.weights[state as usize] = Totals::default());
                for (place, weight) in visits.into_iter().enumerate() {
                    weight.map_or(Ok(()), |weight| self.hand_on(place, weight, |to| !inside.contains(&to)))?;
                }
                let lost = Wide::new(((lost + left) * 1.001).max(1e-26), 0);
                self.weights[LOST as usize].add_product(&Totals(smallvec![(NO_TOTAL, lost)]), &Wide::one());
                return Ok(true);
            }
        }
    }
}
