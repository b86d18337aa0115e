//! A fight played round by round, for when the rounds are limited or counted.

use super::Ends;
use super::exchange::{Exchanges, eventful};
use super::force::{Standing, State};
use super::strike::Strike;
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::engine::enumerate::chains::recursion::endless;
use crate::prob::{Dist, OrderedMap, Uncertainty, limits};

/// Floats drop a state with less chance than this, and count it as lost.
const NEGLIGIBLE: f64 = 1e-24;

struct Play<'a, 'b, 'c, 'e, W> {
    live: OrderedMap<State, W>,
    /// The weight that has ended in each round, from round 0.
    lengths: Vec<W>,
    total: W,
    uncertainty: Uncertainty,
    exchanges: &'a mut Exchanges<'b, 'e, W>,
    ends: &'a mut Ends<'c, W>,
}

/// Gives the number of rounds begun. `ends` comes out over the same total.
pub(super) fn play<W: Measure>(
    start: &Dist<State, W>,
    limit: Option<u64>,
    exchanges: &mut Exchanges<W>,
    ends: &mut Ends<W>,
) -> Result<Dist<u64, W>> {
    let mut play = Play {
        live: OrderedMap::default(),
        lengths: vec![W::default()],
        total: start.total.clone(),
        uncertainty: start.uncertainty,
        exchanges,
        ends,
    };
    for (state, weight) in start.iter() {
        play.arrive(play.exchanges.standings(*state), weight, &W::one());
    }
    loop {
        let over = limit == Some(play.lengths.len() as u64 - 1);
        for (state, weight) in std::mem::take(&mut play.live) {
            let round = if over { None } else { Some(play.exchanges.round(state)?) };
            let Some(round) = round.filter(|round| !eventful(round).is_zero()) else {
                play.end(state.map(|left| (left, false)), &weight);
                continue;
            };
            if W::EXACT && limit.is_none() && round.iter().all(|turn| !turn.nothing().is_zero()) {
                return Err(endless());
            }
            play.live.insert(state, weight);
        }
        if play.live.is_empty() {
            return Ok(Dist::collect((0..).zip(play.lengths), play.total, play.uncertainty));
        }
        play.lengths.push(W::default());
        limits::outcomes(play.lengths.len())?;
        (0..play.exchanges.strikers.len()).try_for_each(|turn| play.turn(turn))?;
    }
}

impl<W: Measure> Play<'_, '_, '_, '_, W> {
    fn end(&mut self, standings: [Standing; 2], weight: &W) {
        self.ends.slot(standings).add(weight);
        self.lengths.last_mut().into_iter().for_each(|length| length.add(weight));
    }

    #[inline]
    fn arrive(&mut self, standings: [Standing; 2], each: &W, weight: &W) {
        if standings.iter().any(|(_, beaten)| *beaten) {
            self.end(standings, &each.times(weight));
        } else {
            self.live.entry(standings.map(|(left, _)| left)).or_default().add_product(each, weight);
        }
    }

    fn turn(&mut self, turn: usize) -> Result<()> {
        let mut states = Vec::with_capacity(self.live.len());
        let (mut common, mut held) = (W::one(), 0);
        for (state, weight) in std::mem::take(&mut self.live) {
            let reached = if W::EXACT { 1.0 } else { weight.share(&self.total) };
            if reached < NEGLIGIBLE {
                self.uncertainty.lost += NEGLIGIBLE;
                continue;
            }
            let exchange = self.exchanges.turn(turn, state)?;
            self.exchanges.budget().spend_on::<W>(W::factor_cost(exchange.total().words()) + 100)?;
            common = common.common_multiple(exchange.total());
            held += exchange.branches().count();
            limits::states(held)?;
            states.push((state, weight, reached, exchange));
        }
        if W::EXACT {
            self.exchanges.budget().multiply::<W>(
                self.lengths.len() + self.ends.weights.len(),
                self.total.words(),
                common.words(),
            )?;
            self.lengths
                .iter_mut()
                .chain(self.ends.weights.values_mut())
                .chain([&mut self.total])
                .for_each(|weight| weight.scale(&common));
        }
        for (state, weight, reached, exchange) in states {
            let (total, volleys) = (exchange.total(), exchange.uncertainty());
            let least = if W::EXACT { 0.0 } else { NEGLIGIBLE / reached };
            let (each, mut skipped) = (weight.times(&common.clone().over(total)), false);
            for (ways, strikes) in exchange.branches() {
                let [of_second, of_first] = [0, 1].map(|side| standings(strikes[side], state[1 - side], least));
                let all: usize = strikes.into_iter().flatten().map(Strike::len).product();
                let steps = of_first.len() * of_second.len();
                skipped |= steps < all;
                self.exchanges.budget().spend(150 + 12 * steps as u64 + 2 * all.min(2 * steps + 1000) as u64)?;
                self.exchanges.budget().multiply::<W>(steps, self.total.words(), total.words())?;
                let each = ways.map_or_else(|| each.clone(), |ways| each.times(ways));
                for (first, x) in &of_first {
                    let each = each.times(x);
                    of_second.iter().for_each(|(second, y)| self.arrive([*first, *second], &each, y));
                }
            }
            let lost = self.uncertainty.lost + reached * volleys.lost + if skipped { 4.1 * NEGLIGIBLE } else { 0.0 };
            self.uncertainty =
                Uncertainty { lost, noise: self.uncertainty.noise + volleys.noise, ..self.uncertainty.or(volleys) };
            limits::states(self.live.len() + self.ends.weights.len())?;
            limits::weights::<W>(self.live.len(), self.total.words())?;
        }
        Ok(())
    }
}

/// Where a defender in the state `left` can stand after a volley, if there is one.
pub(super) fn standings<W: Measure>(strike: Option<&Strike<W>>, left: usize, least: f64) -> Vec<(Standing, W)> {
    let Some(strike) = strike else { return vec![((left, false), W::one())] };
    let standing =
        strike.losses()[strike.likely(least)].iter().map(|(loss, weight)| ((left - loss, false), weight.clone()));
    standing.chain(strike.beaten.iter().map(|(left, weight)| ((*left, true), weight.clone()))).collect()
}
