//! A fight with no limit on rounds. States only fall, so its one cycle is a round in which nothing happens.
//!
//! Let turn `i` of a state have total weight `Tᵢ`, of which `Nᵢ` changes nothing, and let `wᵢ` arrive before it. Summing
//! over the idle rounds, each unit of that turn's weight carries `Σⱼ wⱼ · Nⱼ⋯Nᵢ₋₁ · Tᵢ₊₁⋯Tⱼ₋₁ / E`, where the products go
//! round the turns and `E = ΠT − ΠN`. The weight starts as the product of every state's `E`, so each division is exact.
//! The cost is one multiplication for each state and each pair of losses in it.

use super::Ends;
use super::exchange::{Exchange, Exchanges, eventful};
use super::force::State;
use super::state_weights::StateWeights;
use super::strike::Strike;
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::prob::{Dist, Uncertainty, limits};

/// The chance below which floats skip a state or the tail of a volley, and count it as lost. It is none in a small fight.
fn negligible(steps: f64, takes_care: bool) -> f64 {
    match if takes_care { steps / 30.0 } else { steps } {
        ..3e7 => 0.0,
        ..1e9 => 1e-20,
        ..1e10 => 1e-16,
        _ => 1e-15,
    }
}

/// The weight that waits for one turn.
enum Waiting<W> {
    /// In every state.
    Anywhere(StateWeights<W>),
    /// After the first side has struck alone, which leaves its own state as it is: by the second side's.
    InRow(Vec<W>),
}

impl<W: Measure> Waiting<W> {
    #[inline]
    fn take(&mut self, state: State) -> W {
        match self {
            Self::Anywhere(weights) => weights.take(state),
            Self::InRow(row) => std::mem::take(&mut row[state[1]]),
        }
    }
}

pub(super) fn solve<W: Measure>(
    start: &Dist<State, W>,
    exchanges: &mut Exchanges<W>,
    ends: &mut Ends<W>,
) -> Result<(W, Uncertainty)> {
    let top @ [most_a, most_b] = exchanges.top();
    let turns = exchanges.strikers.len();
    let states = (most_a + 1).saturating_mul(most_b + 1);
    let cells = states.saturating_mul(exchanges.strikers.iter().filter(|[_, second]| *second).count());
    if cells > 4 * limits::MOST_STATES {
        return Err(limits::too_many("4,000,000 states in a fight"));
    }
    let whole = if W::EXACT { common_denominator(exchanges)? } else { W::one() };
    let total = whole.times(&start.total);
    exchanges.budget().spend(5 * cells as u64)?;
    let mut at_start = StateWeights::new(top, total.clone());
    for (&state @ [a, b], weight) in start.iter() {
        if exchanges.is_over(state) { ends.slot(exchanges.standings(state)) } else { &mut at_start.column(b)[a] }
            .add_product(&whole, weight);
    }
    let negligible = if W::EXACT || exchanges.is_over(top) {
        0.0
    } else {
        negligible(states as f64 * steps(&exchanges.round(top)?) as f64, exchanges.takes_care())
    };
    if turns == 1 && negligible > 0.0 && !exchanges.is_clash() {
        at_start.allow_shares();
    }
    let mut queues = vec![Waiting::Anywhere(at_start)];
    queues.extend(exchanges.strikers[..turns - 1].iter().map(|[_, second]| match second {
        true => Waiting::Anywhere(StateWeights::new(top, total.clone())),
        false => Waiting::InRow(vec![W::default(); most_b + 1]),
    }));

    let mut uncertainty = start.uncertainty;
    let (mut waiting, mut round) = (vec![W::default(); turns], Vec::with_capacity(turns));
    for a in (1..=most_a).rev() {
        exchanges.budget().set_done(1.0 - a as f64 / most_a as f64);
        for b in (1..=most_b).rev() {
            waiting.iter_mut().zip(&mut queues).for_each(|(weight, queue)| *weight = queue.take([a, b]));
            if waiting.iter().all(W::is_zero) {
                continue;
            }
            let reached = if W::EXACT { 1.0 } else { W::sum(&waiting).share(&total) };
            if reached < negligible {
                uncertainty.lost += reached * 1.001;
                continue;
            }
            round.clear();
            (0..turns).try_for_each(|turn| exchanges.turn(turn, [a, b]).map(|exchange| round.push(exchange)))?;
            let eventful = eventful(&round);
            if eventful.is_zero() {
                ends.slot([(a, false), (b, false)]).add(&W::sum(&waiting));
                continue;
            }
            // A chance of one in a round, over all the rounds spent here.
            let all = || round.iter().fold(W::one(), |all, turn| all.times(turn.total()));
            let reach = if W::EXACT { 1.0 } else { reached * all().share(&eventful) };
            let volleys = round.iter().fold(Uncertainty::default(), |all, turn| all.and(turn.uncertainty()));
            uncertainty = Uncertainty {
                lost: uncertainty.lost + reach * volleys.lost,
                noise: uncertainty.noise + volleys.noise,
                ..uncertainty.or(volleys)
            };
            let least = negligible / reach;
            // Each volley loses two tails, and perhaps its chance of ending the fight.
            let volleys: usize = round.iter_mut().map(|turn| turn.ignore_victories_below(least)).sum();
            uncertainty.lost += negligible * 3.005 * volleys as f64;

            let mut handover = Handover { state: [a, b], least, ends, done: 0 };
            for (turn, exchange) in round.iter().enumerate() {
                let each = carried(turn, &waiting, &round).over(&eventful);
                handover.turn(each, exchange, &mut queues[(turn + 1) % turns]);
            }
            let done = handover.done + overhead(&round);
            exchanges.budget().multiply::<W>(done, total.words(), eventful.words().div_ceil(2))?;
        }
        limits::outcomes(ends.weights.len())?;
    }
    if let Waiting::Anywhere(weights) = &queues[0] {
        // Each round that changes anything lowers a state.
        let forgotten = weights.roundings_of_a_step() * (most_a + most_b + 1) as u64;
        ends.weights.values_mut().for_each(|weight| weight.add_error(forgotten));
    }
    exchanges.budget().set_done(None);
    Ok((total, Uncertainty { lost: uncertainty.lost.min(1.0), ..uncertainty }))
}

/// The sum over `j` in the formula above, by Horner's rule.
#[inline]
fn carried<W: Measure>(turn: usize, waiting: &[W], round: &[Exchange<W>]) -> W {
    let mut others = (turn + 1..round.len()).chain(0..turn);
    let Some(next) = others.next() else { return waiting[turn].clone() };
    let (mut sum, mut totals) = (waiting[next].times(round[next].nothing()), round[next].total().clone());
    for other in others {
        sum.add_product(&waiting[other], &totals);
        sum.scale(round[other].nothing());
        totals.scale(round[other].total());
    }
    sum.add_product(&waiting[turn], &totals);
    sum
}

fn steps<W: Measure>(round: &[Exchange<W>]) -> usize {
    let branches = round.iter().flat_map(Exchange::branches);
    branches.map(|(_, strikes)| strikes.into_iter().flatten().map(Strike::len).product::<usize>()).sum()
}

/// The multiplications for a state, beyond its steps.
fn overhead<W>(round: &[Exchange<W>]) -> usize {
    (3 * round.len() * round.len()).max(12)
}

/// Refuses as soon as the fractions are seen to be too long, so that a table of large fights wastes little on each.
fn common_denominator<W: Measure>(exchanges: &mut Exchanges<W>) -> Result<W> {
    /// A table may hold dozens of fights, so `auto` leaves fractions sooner here than elsewhere.
    const RELUCTANCE: f64 = 3.0;
    let [most_a, most_b] = exchanges.top();
    let (mut factors, mut bits, mut products) = (Vec::new(), 0, 0.0);
    for state in (1..=most_a).rev().flat_map(|a| (1..=most_b).rev().map(move |b| [a, b])) {
        if exchanges.is_over(state) {
            continue;
        }
        let round = exchanges.round(state)?;
        let eventful = eventful(&round);
        bits += eventful.bits();
        products += (steps(&round) + overhead(&round)) as f64 * (eventful.words().div_ceil(2) + 1) as f64;
        exchanges.budget().spend(100)?;
        exchanges.budget().plan_within_fractions(products * (bits / 64) as f64, RELUCTANCE)?;
        limits::weights::<W>(factors.len(), bits / 64)?;
        factors.extend((!eventful.is_zero()).then_some(eventful));
    }
    // In pairs, which lets the fast multiplications work on equal halves.
    while factors.len() > 1 {
        factors =
            factors.chunks(2).map(|pair| pair.iter().fold(W::one(), |product, factor| product.times(factor))).collect();
    }
    Ok(factors.pop().unwrap_or_else(W::one))
}

/// Hands on the weight of one state. `each` is what one unit of a volley's weight carries.
struct Handover<'a, 'b, W> {
    state: State,
    least: f64,
    ends: &'a mut Ends<'b, W>,
    /// Multiplications so far.
    done: usize,
}

impl<W: Measure> Handover<'_, '_, W> {
    #[inline]
    fn turn(&mut self, each: W, exchange: &Exchange<W>, next: &mut Waiting<W>) {
        match (exchange, next) {
            (Exchange::Alone(side, strike), Waiting::InRow(row)) => self.alone(each, *side, strike, row),
            (Exchange::Alone(side, strike), Waiting::Anywhere(next)) => {
                self.alone(each, *side, strike, next.column(self.state[1]));
            }
            (Exchange::Together([first, second], _), Waiting::Anywhere(next)) => {
                self.together(each, [first, second], next);
            }
            (Exchange::Clash(branches, _), Waiting::Anywhere(next)) => {
                for (ways, [first, second]) in branches {
                    self.together(each.times(ways), [first, second], next);
                }
            }
            (_, Waiting::InRow(_)) => unreachable!("a row follows only a turn of the first side alone"),
        }
    }

    /// Takes a volley's losses, other than none at all, off the defender's state `left`.
    #[inline]
    fn spread(losses: &[(usize, W)], each: &W, left: usize, line: &mut [W]) {
        losses
            .iter()
            .filter(|(loss, _)| *loss > 0)
            .for_each(|(loss, weight)| line[left - loss].add_product(each, weight));
    }

    /// `line` is by the defender's state.
    #[inline]
    fn alone(&mut self, each: W, attacker: usize, strike: &Strike<W>, line: &mut [W]) {
        let losses = &strike.losses()[strike.likely(self.least)];
        Self::spread(losses, &each, self.state[1 - attacker], line);
        for (left, weight) in &strike.beaten {
            let mut standings = self.state.map(|state| (state, false));
            standings[1 - attacker] = (*left, true);
            self.ends.slot(standings).add_product(&each, weight);
        }
        self.done += losses.len() + 4 * strike.beaten.len();
    }

    fn together(&mut self, each: W, [first, second]: [&Strike<W>; 2], next: &mut StateWeights<W>) {
        let [a, b] = self.state;
        let replies = second.likely(self.least);
        let strikes = first.likely(self.least);
        // What a chance of one for both volleys would carry, as a share of the whole.
        let share = next.has_shares().then(|| {
            let mut share = each.times(&first.row.total).times(&second.row.total).over(&next.total);
            let roundings = share.take_error() + first.row.roundings + second.row.roundings + 4;
            let most = |strike: &Strike<W>, end: usize| strike.losses()[..end].last().map_or(0, |(loss, _)| *loss);
            next.note_shares(roundings, [most(first, strikes.end), most(second, replies.end)]);
            share.share(&W::one())
        });
        let shares = share.zip(second.falling(replies.clone()));
        let replies = &second.losses()[replies];
        for ((loss, weight), chance) in first.losses()[strikes.clone()].iter().zip(&first.chances()[strikes]) {
            let each = each.times(weight);
            if let (Some((share, falling)), 1..) = (shares, loss) {
                next.add_shares([a - replies[replies.len() - 1].0, b - loss], share * chance, falling);
                self.done += replies.len() / 12;
            } else {
                let column = next.column(b - loss);
                Self::spread(replies, &each, a, column);
                if let Some((0, harmless)) = replies.first().filter(|_| *loss > 0) {
                    column[a].add_product(&each, harmless);
                }
                self.done += replies.len();
            }
            second.beaten.iter().for_each(|(left, weight)| {
                self.ends.slot([(*left, true), (b - loss, false)]).add_product(&each, weight)
            });
            self.done += 3 + 4 * second.beaten.len();
        }
        for (b_left, weight) in &first.beaten {
            let each = each.times(weight);
            let standing = replies.iter().map(|(loss, weight)| ((a - loss, false), weight));
            for (standing, weight) in standing.chain(second.beaten.iter().map(|(left, weight)| ((*left, true), weight)))
            {
                self.ends.slot([standing, (*b_left, true)]).add_product(&each, weight);
                self.done += 4;
            }
        }
    }
}
