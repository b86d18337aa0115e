//! What a rule ends in under best play: the ends of a Markov chain, each with the total that was added on the way.

use super::recursion::{CUT, endless, for_ever};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::Enumerator;
use crate::model::{Best, Op, Solved, Value};
use crate::prob::chains::chain::{Chain, Ending};
use crate::prob::game::{Bounded, Game, State, Step};
use crate::prob::{Dist, OrderedMap, OrderedSet, Uncertainty, Weight, Wide, limits};
use crate::sorting::Sorting;

/// With no more ends than these, bounding each on its own is quicker than eliminating states.
const FEW_ENDS: usize = 4;
/// The widest error, as a share of a weight, that is carried as rounding.
const MOST_ROUNDING: f64 = 2e-8;

/// An end by its amount, and what was added on the way, if anything was.
type End = (u32, Value);

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn best(&mut self, best: &Best, span: Span) -> Result<Outcomes<W>> {
        let Some(best) = best.solved.as_ref().filter(|_| best.search.is_none()) else {
            let why = if best.search.is_some() {
                "`\"search\"` gives only samples"
            } else {
                "this game is too large to list"
            };
            return Err(Fault::because(Cause::Limit, why).help("let a sample answer it: --method auto"));
        };
        if W::EXACT && best.score.exact().is_none() {
            return Err(Fault::because(
                Cause::NotExact,
                "this game was solved in floats, so fractions cannot list its outcomes",
            )
            .help("let floats answer it: --method auto"));
        }
        let game = &best.played;
        let mut ends = if game.adds_in_a_loop(&mut self.cx.budget)? {
            if W::EXACT {
                return Err(endless());
            }
            self.running_totals(best, span)?
        } else {
            match self.few_ends(best)? {
                Some(ends) => ends,
                None => self.all_ends(best, span)?,
            }
        };
        if let Some(score) = best.score.estimate() {
            cover(&mut ends, game, score.likely.low, score.likely.high);
        }
        ends.map(|(end, total)| {
            let ending = best.values[*end as usize].clone();
            total.given().map_or(Ok(ending.clone()), |total| Op::Add.apply(total.clone(), ending, span, self.cx))
        })
    }

    fn few_ends(&mut self, best: &Solved) -> Result<Option<Dist<End, W>>> {
        let game = &best.played;
        if W::EXACT || game.odds.iter().any(|odds| odds.lost > 0.0) {
            return Ok(None);
        }
        let mut ends = Vec::new();
        for state in game.graph.states() {
            match game.graph.step(state) {
                Step::End(end) if ends.len() < FEW_ENDS => ends.push(end),
                Step::End(_) | Step::Add(_) => return Ok(None),
                _ => {}
            }
        }
        let weight = |chance: Bounded, most: f64| {
            let error = Some(chance.reach() / chance.low).filter(|error| (0.0..most).contains(error))?;
            W::of_wide(Wide::new(chance.value, roundings(error) as u32))
        };
        let weights = |chances: Vec<Bounded>, most| chances.into_iter().map(|chance| weight(chance, most)).collect();
        let score = best.score.near();
        let score = Bounded { value: score.value, low: score.sure.low, high: score.sure.high };
        // Taking the chance of losing from 1 costs its precision where it is small.
        let weights: Option<Vec<W>> = match game.chances_by_score(&ends, score).and_then(|all| weights(all, 1e-11)) {
            None => weights(game.chances_of(&ends, &mut self.cx.budget)?, MOST_ROUNDING),
            by_score => by_score,
        };
        let ends = ends.into_iter().map(|end| (end, Value::Nothing));
        Ok(weights.map(|weights| Dist::collect(ends.zip(weights), W::one(), Uncertainty::default())))
    }

    /// By the chain whose states also hold the total so far.
    fn all_ends(&mut self, best: &Solved, span: Span) -> Result<Dist<End, W>> {
        const LOST: State = State::MAX;
        let (game, mut chain) = (&best.played, Chain::<W>::default());
        let (weights, sure) = (weights::<W>(game)?, [W::one()]);
        let mut nodes = OrderedSet::from_iter([(0, Value::Nothing)]);
        let mut next = 0;
        while let Some((state, total)) = nodes.get_index(next).cloned() {
            let mut node = |state: State, total: &Value| nodes.insert_full((state, total.clone())).0 as u32;
            let row = match (state != LOST).then(|| game.graph.step(state)) {
                Some(Step::Throw(odds)) => {
                    let own = &weights[odds as usize];
                    let mut row: Vec<_> = game.graph.onward(state).iter().map(|&to| node(to, &total)).collect();
                    row.extend((own.len() > row.len()).then(|| node(LOST, &Value::Nothing)));
                    Some((row, &own[..], odds + 1))
                }
                Some(Step::Add(amount)) => {
                    let total = self.added(&total, &best.values[amount as usize], span)?;
                    Some((vec![node(game.graph.onward(state)[0], &total)], &sure[..], 0))
                }
                _ => None,
            };
            if let Some((row, weights, roll)) = row {
                self.cx.budget.spend(100 + 60 * row.len() as u64)?;
                chain.set_row(next as u32, &row, weights, Some(roll))?;
            }
            limits::states(nodes.len().saturating_sub(game.graph.len()))?;
            next += 1;
        }
        let end = |(state, total): &(State, Value)| match (*state != LOST).then(|| game.graph.step(*state)) {
            Some(Step::End(end)) => Some((end, total.clone())),
            _ => None,
        };
        if let Some(only) = end(&nodes[0]) {
            return Ok(Dist::certain(only));
        }
        let Ending::Reached { ends, total } = chain.solve(&mut self.cx.budget)? else { return Err(for_ever()) };
        let lost =
            ends.iter().filter(|(node, _)| nodes[*node as usize].0 == LOST).map(|(_, weight)| weight.share(&total));
        let uncertainty = Uncertainty::losing(lost.fold(0.0, |sum, share| sum + share));
        let ends = ends.into_iter().filter_map(|(node, weight)| Some((end(&nodes[node as usize])?, weight)));
        Ok(Dist::collect(ends, total, uncertainty))
    }

    /// Carries the chance of each total through the game, round after round, until what is left is negligible.
    /// What passes an addition waits for the next round, so that like totals travel together.
    fn running_totals(&mut self, best: &Solved, span: Span) -> Result<Dist<End, W>> {
        let (game, one, mut order) = (&best.played, W::one(), Vec::new());
        game.graph.components([0], &mut self.cx.budget, |members, _| {
            order.extend_from_slice(members);
            Ok(())
        })?;
        let weights = weights::<W>(game)?;
        let mut here = vec![OrderedMap::<Value, W>::default(); game.graph.len()];
        here[0].insert(Value::Nothing, one.clone());
        let (mut ends, mut lost) = (OrderedMap::<End, W>::default(), 0.0);
        loop {
            let (mut later, mut held) = (Vec::new(), 0);
            self.cx.budget.spend(10 * order.len() as u64)?;
            for &state in order.iter().rev() {
                for (total, chance) in std::mem::take(&mut here[state as usize]) {
                    let onward = game.graph.onward(state);
                    self.cx.budget.spend(40 + 30 * onward.len() as u64)?;
                    held += 1;
                    limits::steps(held)?;
                    match game.graph.step(state) {
                        _ if chance.share(&one) < 1e-28 => lost += chance.share(&one) * 1.001,
                        Step::End(end) => ends.entry((end, total)).or_default().add(&chance),
                        Step::Add(amount) => {
                            later.push((onward[0], self.added(&total, &best.values[amount as usize], span)?, chance));
                        }
                        Step::Throw(odds) => {
                            lost += game.odds[odds as usize].lost * chance.share(&one);
                            for (&to, share) in onward.iter().zip(&weights[odds as usize]) {
                                here[to as usize].entry(total.clone()).or_default().add_product(&chance, share);
                            }
                        }
                        Step::Pick { .. } | Step::Secret(_) => unreachable!("the picks are made"),
                    }
                }
            }
            later.into_iter().for_each(|(to, total, chance)| here[to as usize].entry(total).or_default().add(&chance));
            limits::outcomes(ends.len())?;
            let left: f64 = here.iter().flat_map(OrderedMap::values).map(|chance| chance.share(&one)).sum();
            if left < CUT {
                return Ok(Dist::collect(ends, one, Uncertainty::losing((lost + left * 1.001).max(1e-26))));
            }
        }
    }

    fn added(&mut self, total: &Value, more: &Value, span: Span) -> Result<Value> {
        total.given().map_or(Ok(more.clone()), |total| Op::Add.apply(total.clone(), more.clone(), span, self.cx))
    }
}

/// For each of a game's odds, the weight of each edge, and then of what is lost, if anything is. Floats are shares of 1.
fn weights<W: Weight>(game: &Game) -> Result<Vec<Vec<W>>> {
    let mut all = Vec::with_capacity(game.odds.len());
    for odds in &game.odds {
        let mut weights = odds.weights().ok_or_else(endless)?;
        weights.extend(W::of_wide(Wide::new(odds.lost, 0)).filter(|lost| !lost.is_zero()));
        all.push(weights);
    }
    Ok(all)
}

fn roundings(error: f64) -> u64 {
    (2.0 * error / f64::EPSILON).ceil() as u64
}

/// These are the chances of one way of playing. Widens their errors until the mean score covers that of the very best.
fn cover<W: Weight>(ends: &mut Dist<End, W>, game: &Game, low: f64, high: f64) {
    let score =
        |(end, total): &End| game.amounts[*end as usize].value() + total.to_number().map_or(0.0, |n| n.to_f64());
    let mut scores: Vec<(f64, f64)> =
        ends.iter().map(|(end, weight)| (score(end), weight.share(&ends.total))).collect();
    scores.order_by(|a, b| a.0.total_cmp(&b.0));
    let mean: f64 = scores.iter().map(|(score, chance)| score * chance).sum();
    let gap = (high - mean).max(mean - low);
    if gap <= 0.0 {
        return;
    }
    // An error in every weight moves a mean by its share of the distances from wherever the mean is taken.
    let mut passed = 0.0;
    let median = scores.iter().find(|(_, chance)| {
        passed += chance;
        passed >= 0.5
    });
    let distance = |from: f64| scores.iter().map(|(score, chance)| (score - from).abs() * chance).sum::<f64>();
    let (least, ample) = (gap / distance(0.0), gap / distance(median.map_or(mean, |(score, _)| *score)));
    if least < MOST_ROUNDING {
        let error = roundings(ample.min(MOST_ROUNDING / 100.0).max(least));
        ends.weights.iter_mut().for_each(|weight| weight.add_error(error));
    } else if ends.uncertainty.lost == 0.0 {
        ends.uncertainty.lost = gap.min(1.0);
    }
}
