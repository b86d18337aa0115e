//! Solves a game one strongly connected component at a time, from its ends back to its start.

use std::ops::Range;

use super::component::Component;
use super::real::Real;
use super::{Bounded, Game, Mixes, State, Step};
use crate::diagnostic::{Cause, Fault, Result};
use crate::number::{Estimate, Fraction, Interval, Number};
use crate::prob::{Budget, Exact, Lookup};

#[derive(Debug)]
pub(crate) struct Solution {
    /// For each state that is a pick, the place of the option to take.
    pub picks: Vec<u32>,
    /// For each state, the mean of what it goes on to score.
    pub values: Vec<Bounded>,
    /// The same in fractions, for the states to which best play can lead. Empty unless they were worked out.
    pub exact: Lookup<State, Fraction>,
    /// For each secret choice.
    pub mixes: Lookup<State, Mixes>,
    has_cycles: bool,
}

impl Solution {
    /// For a game of so many states in which nobody picks and nothing is scored.
    pub fn of_no_picks(states: usize) -> Self {
        Self { exact: Lookup::from_iter([(0, Fraction::of(0))]), ..Self::blank(states) }
    }

    fn blank(states: usize) -> Self {
        let (exact, mixes) = Default::default();
        Self { picks: vec![0; states], values: vec![Bounded::NONE; states], exact, mixes, has_cycles: false }
    }

    /// None where play cannot end, or where floats found no bound.
    pub fn value(&self, state: State) -> Option<Number> {
        let Bounded { value, low, high } = self.values[state as usize];
        let float = || Estimate::bounded(value, Interval { low, high }).into();
        self.exact.get(&state).map(|exact| exact.clone().into()).or_else(|| (high - low).is_finite().then(float))
    }
}

impl Game {
    /// Bounds every value in floats, and bars each option that is certainly worse than another.
    pub fn solve_in_floats(&mut self, budget: &mut Budget) -> Result<Solution> {
        if self.span() > 1e290 {
            return Err(
                Fault::because(Cause::Limit, "a score here passes the limit of 1e290").help("use smaller scores")
            );
        }
        let solution = loop {
            match self.bound_values(budget)? {
                Some(solution) => break solution,
                None => self.bar_dead_ends(budget)?,
            }
        };
        for state in self.graph.states() {
            if let Some(player) = self.graph.player(state) {
                let (values, pick) = (&solution.values, solution.picks[state as usize]);
                let best = values[state as usize];
                self.graph.bar(state, |option, to| option != pick && values[to as usize].loses_to(best, player));
            }
        }
        Ok(solution)
    }

    /// None if some component has no way out.
    pub(super) fn bound_values(&self, budget: &mut Budget) -> Result<Option<Solution>> {
        self.bound_values_from(0..1, budget)
    }

    pub(super) fn bound_values_from(&self, roots: Range<State>, budget: &mut Budget) -> Result<Option<Solution>> {
        let (graph, span, mut solution) = (&self.graph, self.span(), Solution::blank(self.graph.len()));
        let (mut places, mut done, mut closed) = (Vec::new(), 0, false);
        let solved = graph.components(roots, budget, |members, budget| {
            let Solution { values, picks, .. } = &mut solution;
            done += members.len();
            budget.set_done(done as f64 / graph.len() as f64);
            if closed {
                return Ok(());
            } else if !graph.loops(members) {
                let state = members[0];
                if let (Step::Secret(secret), onward) = (graph.step(state), graph.onward(state)) {
                    let chart = secret.chart(onward.len());
                    let mixes = chart.mixes(onward.iter().map(|&to| values[to as usize].value), budget)?;
                    values[state as usize] = chart.bounded(&mixes, onward, values);
                    solution.mixes.insert(state, mixes);
                    return Ok(());
                }
                let own = self.bounded(graph, state, None, span, values);
                if graph.player(state).is_some() {
                    let best = graph.open(state).find(|(_, to)| values[*to as usize].value == own.value);
                    picks[state as usize] = best.or(graph.open(state).next()).map_or(0, |(option, _)| option);
                }
                values[state as usize] = own;
                return Ok(());
            }
            places.resize(graph.len(), 0);
            if members.iter().any(|&state| graph.is_secret(state)) {
                return self.bound_secret_loop(members, (&mut places, span), &mut solution, budget);
            }
            for &state in members {
                picks[state as usize] = graph.open(state).next().map_or(0, |(option, _)| option);
            }
            let mut part = Component::<f64>::new(self, graph, members, picks, &mut places);
            budget.spend(500 + 10 * part.graph.edge_count() as u64)?;
            let leaves = |state| part.graph.open(state).find(|(_, to)| *to as usize >= members.len());
            let Some((_, way_out)) = part.graph.states().find_map(leaves) else {
                closed = true;
                return Ok(());
            };
            let start = values[part.exits[way_out as usize - members.len()] as usize];
            let exits = part.exits.iter().map(|&exit| values[exit as usize]);
            let mut bounds: Vec<Bounded> = std::iter::repeat_n(start, members.len()).chain(exits).collect();
            let mut own: Vec<f64> = bounds.iter().map(|bound| bound.value).collect();
            part.optimise(&mut own, budget)?;
            part.bound(&own, &mut bounds, span, budget)?;
            for ((&state, bound), pick) in members.iter().zip(bounds).zip(part.picks) {
                (values[state as usize], picks[state as usize]) = (bound, pick);
            }
            Ok(())
        });
        budget.set_done(None);
        solved?;
        Ok((!closed).then(|| Solution { has_cycles: !places.is_empty(), ..solution }))
    }

    /// Settles in fractions what floats left open, and bars the options that then prove worse. A failure changes nothing.
    pub fn solve_in_fractions(&mut self, solution: &mut Solution, budget: &mut Budget) -> Result<()> {
        self.plan_fractions(budget)?;
        let (graph, mut picks) = (&self.graph, solution.picks.clone());
        let (mut exact, mut places) = (Lookup::<State, Fraction>::default(), Vec::new());
        let mut mixes = Vec::new();
        graph.components([0], budget, |members, budget| {
            if graph.loops(members) {
                if members.iter().any(|&state| graph.is_secret(state)) {
                    return Err(Fault::because(Cause::NotExact, "a loop through `in_secret` is solved only in floats")
                        .help("count the rounds and stop at a limit, or let floats answer it: --method auto"));
                }
                places.resize(graph.len(), 0);
                let mut part = Component::<Fraction>::new(self, graph, members, &picks, &mut places);
                let exits = part.exits.iter().map(|exit| exact.get(exit).cloned().unwrap_or_else(|| Fraction::of(0)));
                let mut own: Vec<Fraction> = members.iter().map(|_| Fraction::of(0)).chain(exits).collect();
                part.optimise(&mut own, budget)?;
                members.iter().zip(part.picks).for_each(|(&state, pick)| picks[state as usize] = pick);
                exact.extend(members.iter().copied().zip(own));
                return Ok(());
            }
            let state = members[0];
            let mut next = graph.open(state).map(|(_, to)| &exact[&to]);
            let amount = |amount: u32| Fraction::amount(&self.amounts[amount as usize]);
            let value = match graph.step(state) {
                Step::End(score) => amount(score),
                Step::Add(added) => next.fold(amount(added), |sum, next| sum.plus(next)),
                Step::Throw(odds) => Fraction::mean(&self.odds[odds as usize], next),
                Step::Secret(secret) => {
                    let scores: Vec<_> = next.collect();
                    let (value, own) = secret.chart(scores.len()).exactly(&scores, &solution.mixes[&state], budget)?;
                    mixes.push((state, own));
                    exact.insert(state, value);
                    return Ok(());
                }
                Step::Pick { player, .. } => {
                    let first = next.next().expect("the best option is never barred");
                    next.fold(first, |best, next| if next.beats(best, player) { next } else { best }).clone()
                }
            };
            value.pay(graph.open(state).count() / 2, budget)?;
            exact.insert(state, value);
            Ok(())
        })?;
        for state in self.graph.states() {
            if let Some((player, best)) = self.graph.player(state).and_then(|player| Some((player, exact.get(&state)?)))
            {
                self.graph.bar(state, |_, to| best.beats(&exact[&to], player));
            }
        }
        (solution.picks, solution.exact) = (picks, exact);
        solution.mixes.extend(mixes);
        Ok(())
    }

    /// Refuses at once a game whose numbers are inexact, or that has too many steps in reach for fractions.
    fn plan_fractions(&self, budget: &mut Budget) -> Result<()> {
        // Some odds were listed only to look ahead, and no state throws them.
        let is_inexact =
            |state| matches!(self.graph.step(state), Step::Throw(odds) if self.odds[odds as usize].ways.is_none());
        if self.graph.states().any(is_inexact) || self.amounts.iter().any(|amount| amount.exact.is_none()) {
            return Err(Fault::because(
                Cause::NotExact,
                "this game has an endless roll or an inexact number, so fractions cannot solve it",
            )
            .help("let floats answer it: --method auto"));
        }
        let (mut seen, mut waiting, mut edges) = (vec![false; self.graph.len()], vec![0], 0.0);
        while let Some(state) = waiting.pop() {
            for (_, to) in self.graph.open(state) {
                edges += 1.0;
                waiting.extend((!std::mem::replace(&mut seen[to as usize], true)).then_some(to));
            }
            budget.plan::<Exact>(150.0 * edges)?;
        }
        Ok(())
    }

    /// The last step: of the options that are left open, takes the first that lets play end.
    pub fn break_ties(&self, solution: &mut Solution, budget: &mut Budget) -> Result<()> {
        self.graph.break_ties(&mut solution.picks, solution.has_cycles, budget)
    }
}
