//! The rounds of a fight that may last any number of them, as a walk.
//!
//! Its states are the fight's own, one for each turn of a round, and the first turn adds 1. The only cycle is a round
//! in which nothing happens. Cost: the states × what a turn can do in each.

use super::by_rounds::standings;
use super::exchange::{Exchanges, eventful};
use super::force::{Standing, State};
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::engine::enumerate::chains::recursion::endless;
use crate::prob::Dist;
use crate::prob::chains::walk::{Builder, Step, Walk};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Moment {
    Start,
    Turn(usize, State),
    Over,
}

pub(super) fn walk<W: Measure>(start: &Dist<State, W>, exchanges: &mut Exchanges<W>) -> Result<Walk> {
    let step = |standings: [Standing; 2], turn: usize, add: i64, weight: &W| {
        let over = standings.iter().any(|(_, beaten)| *beaten);
        let to = if over { Moment::Over } else { Moment::Turn(turn, standings.map(|(left, _)| left)) };
        Ok(Step { to, add, ways: weight.ways().ok_or_else(endless)? })
    };
    let mut builder = Builder::new(Moment::Start);
    while let Some(moment) = builder.waiting() {
        let (mut row, mut noise) = (Vec::new(), 0.0);
        match moment {
            Moment::Over => {}
            Moment::Start => {
                noise = start.uncertainty.noise;
                let steps = start.iter().map(|(state, weight)| step(exchanges.standings(*state), 0, 0, weight));
                row = steps.collect::<Result<_>>()?;
            }
            Moment::Turn(0, state) if eventful(&exchanges.round(state)?).is_zero() => {
                row.push(Step::sure(Moment::Over, 0))
            }
            Moment::Turn(turn, state) => {
                let (exchange, next) = (exchanges.turn(turn, state)?, (turn + 1) % exchanges.strikers.len());
                noise = exchange.uncertainty().noise;
                for (ways, strikes) in exchange.branches() {
                    let [of_second, of_first] = [0, 1].map(|side| standings(strikes[side], state[1 - side], 0.0));
                    exchanges.budget().plan_work(200 * of_first.len() as u64 * of_second.len() as u64)?;
                    for (first, x) in &of_first {
                        let each = ways.map_or_else(|| x.clone(), |ways| x.times(ways));
                        for (second, y) in &of_second {
                            row.push(step([*first, *second], next, i64::from(turn == 0), &each.times(y))?);
                        }
                    }
                }
            }
        }
        if noise > 0.0 {
            return Err(endless());
        }
        builder.push(row, exchanges.budget())?;
    }
    Ok(builder.finish(exchanges.budget())?.0)
}
