//! The states of an `in_secret`: each side's mix, a die on which to roll it, and whether the guess is real.

use super::Played;
use super::facts::Facts;
use super::wording::{LISTED, LONGEST_SOURCE, MOST_NAMED, any_of, figure, how_often, percent};
use crate::answer::{Datum, Fact, Plan, Position, Table, Usage};
use crate::diagnostic::{Place, Result, Span};
use crate::model::{Decision, Move};
use crate::number::Number;
use crate::number::format::thousands;
use crate::prob::OrderedMap;
use crate::prob::game::{Chart, Mixes, State, Step};
use crate::script::explain::explainer::Explainer;
use crate::script::explain::words::with_fraction;
use crate::sorting::Sorting;

const WHO: [&str; 2] = ["The player", "The enemy"];
/// In the order in which they are preferred.
const DICE: [usize; 7] = [6, 4, 8, 10, 12, 20, 100];
/// A die is good enough if it loses less than this share of what is at stake.
const FAIR_ROUNDING: f64 = 0.005;
const MOST_TOLD: usize = 3;
const MOST_CHARTED: usize = 16;

/// One state of the choice.
struct Guess<'a> {
    state: State,
    decision: &'a Decision,
    chart: Chart,
    mixes: &'a Mixes,
    labels: [Vec<String>; 2],
    /// Row by row.
    scores: Vec<f64>,
    value: f64,
    /// From the lowest score to the highest.
    stake: f64,
    visits: f64,
}

/// How one option fares, over all the states that offer it.
#[derive(Default)]
struct Standing {
    times: f64,
    /// Somewhere, it does as well as the best against the other side's mix.
    is_equal: bool,
    /// Where it is offered, and its place there.
    offers: Vec<(State, usize)>,
    /// Roughly what picking it every time loses.
    loss: f64,
}

impl<'a> Guess<'a> {
    fn of((state, shown): (State, &'a Move), played: Played<'a>) -> Option<Self> {
        let (solution, graph) = (&played.playbook.solution, &played.playbook.game.graph);
        let (Move::Secret(decision, _), (Step::Secret(secret), onward)) = (shown, graph.unsolved(state)) else {
            return None;
        };
        let (mixes, sides) = (solution.mixes.get(&state)?, decision.choice().sides()?);
        let scores: Vec<f64> = onward.iter().map(|&to| solution.values[to as usize].value).collect();
        let stake = scores.iter().copied().fold(f64::MIN, f64::max) - scores.iter().copied().fold(f64::MAX, f64::min);
        let labels = sides.map(|own| (0..own.count()).map(|option| own.label(option)).collect());
        let (value, visits) = (solution.values[state as usize].value, played.visits[state as usize]);
        Some(Self { state, decision, chart: secret.chart(onward.len()), mixes, labels, scores, value, stake, visits })
    }

    fn unless_rounding(&self, loss: f64) -> f64 {
        if loss > 1e-9 * (self.stake + self.value.abs()) { loss } else { 0.0 }
    }

    /// What a side loses by another mix, once its opponent knows of it.
    fn loss(&self, side: usize, mix: &[f64]) -> f64 {
        let sign = self.chart.sign(side);
        self.unless_rounding(sign * self.value - self.chart.guarantee(side, mix, |edge| sign * self.scores[edge]))
    }

    /// What one option loses against the best reply to it, and against the other side's mix.
    fn losses(&self, side: usize, own: usize) -> [f64; 2] {
        let gain = |other: usize| self.chart.sign(side) * (self.scores[self.chart.pair(side, own, other)] - self.value);
        let worst = (0..self.chart.sizes[1 - side]).map(gain).fold(f64::MAX, f64::min);
        let mean: f64 = self.mixes.taken(1 - side).map(|(other, share)| share * gain(other)).sum();
        [worst, mean].map(|gain| self.unless_rounding(-gain))
    }

    /// None where it was found in floats, which bound what it guarantees and not the share itself.
    fn exact_share(&self, side: usize, option: usize) -> Option<Number> {
        Some(Number::from(self.mixes.exact.as_ref()?[side][option].clone()).with_percent(true))
    }

    fn mix(&self, side: usize) -> String {
        let share = |(option, share): (usize, f64)| {
            let rough = || format!("≈{}", percent(share)).replace("≈over", "over").replace("≈under", "under");
            let share = self.exact_share(side, option).map_or_else(rough, |exact| with_fraction(&exact));
            format!("{} at {share}", self.labels[side][option])
        };
        match &self.mixes.taken(side).collect::<Vec<_>>()[..] {
            [(only, _)] => format!("{} always picks {}.", WHO[side], self.labels[side][*only]),
            taken => format!("{} mixes: {}.", WHO[side], listed(taken.iter().copied().map(share).collect())),
        }
    }

    /// How many faces of a die each option gets, by the largest remainders.
    fn faces(&self, side: usize, sides: usize) -> Vec<usize> {
        let wanted: Vec<f64> = self.mixes.shares[side].iter().map(|share| share * sides as f64).collect();
        let mut faces: Vec<usize> = wanted.iter().map(|wanted| *wanted as usize).collect();
        for _ in faces.iter().sum()..sides {
            let lack = |option: usize| wanted[option] - faces[option] as f64;
            let most = (0..faces.len()).reduce(|best, next| if lack(next) > lack(best) { next } else { best });
            faces[most.unwrap_or(0)] += 1;
        }
        faces
    }

    fn die(&self, side: usize, is_chance: bool) -> String {
        let tried = DICE.map(|sides| {
            let faces = self.faces(side, sides);
            let mix: Vec<f64> = faces.iter().map(|faces| *faces as f64 / sides as f64).collect();
            (sides, faces, self.loss(side, &mix))
        });
        let within = |most: f64, dice: usize| tried[..dice].iter().find(|(.., loss)| *loss <= most);
        let fair = within(0.0, DICE.len() - 1).or_else(|| within(FAIR_ROUNDING * self.stake, DICE.len()));
        let (sides, faces, loss) = fair.unwrap_or(&tried[DICE.len() - 1]);
        let mut last = 0;
        let runs = faces.iter().zip(&self.labels[side]).filter(|(faces, _)| **faces > 0).map(|(faces, label)| {
            last += faces;
            if *faces == 1 {
                format!("{last} picks {label}")
            } else {
                format!("{}-{last} picks {label}", last + 1 - faces)
            }
        });
        format!("On a d{sides}, {}. That rounding costs {}.", listed(runs.collect()), cost(*loss, is_chance))
    }

    /// Options against options, each with its share. A long side shows only those that are taken most.
    fn table(&self, played: Played) -> Option<Table> {
        let shown = [0, 1].map(|side| {
            let shares = &self.mixes.shares[side];
            let rank = |own: usize| (0..shares.len()).filter(|&it| (shares[it], own) > (shares[own], it)).count();
            let is_shown =
                |&own: &usize| shares.len() <= MOST_CHARTED || (shares[own] > 0.0 && rank(own) < MOST_CHARTED);
            (0..shares.len()).filter(is_shown).collect::<Vec<_>>()
        });
        let (_, onward) = played.playbook.game.graph.unsolved(self.state);
        let cell = |row: usize, column: usize| {
            let score = played.playbook.solution.value(onward[self.chart.pair(0, row, column)])?;
            Some(Datum::Number(score.with_percent(played.counts_wins)))
        };
        let cells = shown[0].iter().map(|&row| shown[1].iter().map(|&column| cell(row, column)).collect());
        let [rows, columns] = [0, 1].map(|side| {
            let label =
                |&own: &usize| format!("{} ({})", self.labels[side][own], roughly(self.mixes.shares[side][own]));
            shown[side].iter().map(label).map(Datum::Text).collect()
        });
        let (row_name, column_name) = ("player".to_owned(), Some("enemy".to_owned()));
        Some(Table { row_name, column_name, rows, columns, cells: cells.collect::<Option<_>>()? })
    }
}

impl Explainer<'_> {
    pub(super) fn tell_secret(
        &mut self,
        site: Span,
        moves: &[(State, &Move)],
        played: Played,
        depth: usize,
    ) -> Result<()> {
        let pairs = moves.iter().map(|(state, _)| played.playbook.game.graph.unsolved(*state).1.len() as u64);
        self.cx.budget.spend(pairs.map(|pairs| 2000 + 30 * pairs).sum())?;
        let guesses: Vec<Guess> = moves.iter().filter_map(|&shown| Guess::of(shown, played)).collect();
        let place = self.sources.place(site);
        let is_brief = place.text().chars().count() <= LONGEST_SOURCE && !place.text().contains('\n');
        let source = if is_brief { place.text() } else { "The secret choice" };
        let times = guesses.iter().map(|guess| guess.visits).sum();
        self.say(depth, format!("{source}, on line {}, {}:", place.line(), how_often(times)));

        let mut facts = Facts::default();
        guesses.iter().try_for_each(|guess| facts.add_state(guess.decision, self.cx))?;
        let (facts, _) = facts.finish(place.source.text(), self.cx)?;
        let mut met: Vec<usize> = (0..guesses.len()).filter(|&it| guesses[it].visits > 0.0).collect();
        met.order_by(|&a, &b| guesses[b].visits.total_cmp(&guesses[a].visits));
        let is_one = guesses.len() == 1;
        for &told in met.iter().take(MOST_TOLD) {
            if !is_one {
                self.say(depth + 1, format!("{}:", circumstances(&facts, told)));
            }
            self.tell_guess(&guesses[told], played, depth + 1 + usize::from(!is_one))?;
        }
        if met.len() > MOST_TOLD {
            let listed = LISTED.replace("option", "mix");
            let more = thousands((met.len() - MOST_TOLD) as u64);
            self.say(depth + 1, format!("Those are the commonest states, and there are {more} more. {listed}"));
        }
        for side in 0..2 {
            let options = standings(&guesses, side);
            if times > 0.0 {
                self.tell_standings((side, &options), if is_one { MOST_NAMED } else { MOST_TOLD }, played, depth + 1)?;
            }
            self.told.plans.push(plan(&guesses, (side, &options), &facts, &place, played));
        }
        self.told.charts.push(guesses.first().filter(|_| is_one).and_then(|guess| guess.table(played)));
        Ok(())
    }

    fn tell_guess(&mut self, guess: &Guess, played: Played, depth: usize) -> Result<()> {
        let has_others = guess.chart.has_other_mixes(&guess.scores, &mut self.cx.budget)?;
        for (side, has_others) in has_others.into_iter().enumerate() {
            self.say(depth, guess.mix(side));
            if guess.mixes.taken(side).nth(1).is_some() {
                self.say(depth + 1, guess.die(side, played.counts_wins));
            }
            if has_others {
                self.say(depth + 1, "This is not the only best way to pick: another mix does as well.".to_owned());
            }
        }
        Ok(())
    }

    /// The game is solved again for the `most` options that seem cheapest to pick every time.
    fn tell_standings(
        &mut self,
        (side, options): (usize, &OrderedMap<&str, Standing>),
        most: usize,
        played: Played,
        depth: usize,
    ) -> Result<()> {
        let who = WHO[side].to_lowercase();
        let named = |fits: fn(&Standing) -> bool| {
            let names = options.iter().filter(|(_, own)| fits(own)).map(|(name, _)| name.to_string());
            Some(names.collect::<Vec<_>>()).filter(|names| !names.is_empty()).map(any_of)
        };
        if let Some(names) = named(|own| !own.is_equal) {
            self.say(depth, format!("Never worth picking for {who}: {names}."));
        }
        if let Some(names) = named(|own| own.is_equal && own.times == 0.0) {
            self.say(depth, format!("Not needed by {who}: {names}."));
        }
        let mut cheapest: Vec<_> = options.iter().collect();
        cheapest.order_by(|a, b| a.1.loss.total_cmp(&b.1.loss));
        let (game, best) = (&played.playbook.game, played.playbook.solution.values[0].value);
        let mut costs = Vec::new();
        for (name, own) in cheapest.into_iter().take(most) {
            let forced = game.forcing_secrets(side, &own.offers, &mut self.cx.budget)?;
            let Some(score) = self.score_of(forced)? else { continue };
            let loss = Some((score - best).abs()).filter(|loss| *loss > 1e-9 * best.abs().max(1e-3)).unwrap_or(0.0);
            costs.push(format!("{name}, {}", cost(loss, played.counts_wins)));
        }
        if options.len() > 1 && !costs.is_empty() {
            self.say(depth, format!("What always picking the same would cost {who}: {}.", costs.join("; ")));
        }
        Ok(())
    }
}

fn standings<'a>(guesses: &'a [Guess], side: usize) -> OrderedMap<&'a str, Standing> {
    let mut options = OrderedMap::<&str, Standing>::default();
    for guess in guesses {
        for (place, label) in guess.labels[side].iter().enumerate() {
            let (own, [worst, mean]) = (options.entry(label).or_default(), guess.losses(side, place));
            own.times += guess.visits * guess.mixes.shares[side][place];
            own.is_equal |= mean == 0.0 || guess.mixes.shares[side][place] > 0.0;
            if own.offers.last().is_none_or(|(state, _)| *state != guess.state) {
                own.offers.push((guess.state, place));
                own.loss += guess.visits * worst;
            }
        }
    }
    options
}

/// One position for each option that is taken in each state.
fn plan(
    guesses: &[Guess],
    (side, options): (usize, &OrderedMap<&str, Standing>),
    facts: &[Fact],
    place: &Place,
    played: Played,
) -> Plan {
    let (mut states, mut origins) = (Vec::new(), Vec::new());
    for (origin, guess) in guesses.iter().enumerate() {
        for (option, share) in guess.mixes.taken(side) {
            let take = options.get_index_of(&*guess.labels[side][option]).unwrap_or(0);
            let share = Some((share, guess.exact_share(side, option)));
            states.push(Position { share, ..played.position(guess.state, take) });
            origins.push(origin);
        }
    }
    let spread = |fact: &Fact| Fact { places: origins.iter().map(|&it| fact.places[it]).collect(), ..fact.clone() };
    let usage =
        |(name, own): (&&str, &Standing)| Usage { name: name.to_string(), times: own.times, needed: own.times > 0.0 };
    let (facts, options) = (facts.iter().map(spread).collect(), options.iter().map(usage).collect());
    Plan { place: place.clone(), enemy: side == 1, facts, options, states }
}

fn circumstances(facts: &[Fact], state: usize) -> String {
    let known = facts.iter().filter_map(|fact| Some(format!("{} is {}", fact.name, fact.of(state)?.cell(None))));
    let known: Vec<String> = known.take(MOST_NAMED).collect();
    if known.is_empty() { "In one state".to_owned() } else { format!("When {}", known.join(", ")) }
}

/// Short enough for the margin of a chart.
fn roughly(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1%".to_owned(),
        100.0 if share < 1.0 => ">99%".to_owned(),
        whole => format!("{whole}%"),
    }
}

fn listed(mut items: Vec<String>) -> String {
    let others = items.split_off(items.len().min(MOST_CHARTED)).len();
    items.extend((others > 0).then(|| format!("and {} more", thousands(others as u64))));
    items.join("; ")
}

fn cost(loss: f64, is_chance: bool) -> String {
    match loss {
        0.0 => "nothing".to_owned(),
        _ if is_chance => format!("about {} points", figure(100.0 * loss)),
        _ => format!("about {}", figure(loss)),
    }
}
