//! `explain best(...)`: for each choice in the source, a rule that a player could follow, and how each option fares.

mod cases;
mod facts;
mod listed;
mod rerolls;
mod rule;
mod secret;
mod short;
mod wording;

use super::explainer::Explainer;
use super::words::with_fraction;
use crate::answer::{Plan, Position, Usage};
use crate::diagnostic::{Cause, Result, Span};
use crate::model::{Best, Fingerprint, Move, Playbook};
use crate::number::format::thousands;
use crate::prob::OrderedMap;
use crate::prob::game::{Game, Player, State};
use crate::sorting::Sorting;
use cases::Case;
use facts::{Facts, Feature};
use wording::{LISTED, LONGEST_SOURCE, MOST_NAMED, caveat, how_often, percent};

/// A heading, and lines with their depths.
type Rule = (String, Vec<(usize, String)>);

/// All the states of one choice in the source.
struct Sheet<'a> {
    /// What to call it, where its source is too long for that.
    title: String,
    /// For one of `states` and one of `words`: the state's number in the game, and where that action leads from it.
    leads: Box<dyn Fn(u32, u32) -> (State, State) + 'a>,
    enemy: bool,
    facts: Facts,
    states: Vec<Position>,
    options: Vec<Usage>,
    /// The states that share a rule, under what sets them apart. Each has the words for what to do in it.
    groups: Vec<(String, Vec<Case>)>,
    words: Vec<String>,
    /// How often each kind of option is taken.
    shares: Vec<(String, f64)>,
    /// What is never worth doing.
    verdicts: Vec<String>,
}

/// A solved game, and how often best play comes to each state.
#[derive(Clone, Copy)]
struct Played<'a> {
    playbook: &'a Playbook,
    visits: &'a [f64],
    /// Whether the score is a chance.
    counts_wins: bool,
}

impl Played<'_> {
    fn position(self, state: State, take: usize) -> Position {
        let (visits, score) = (self.visits[state as usize], self.playbook.solution.value(state));
        Position { take: take as u32, share: None, visits, score }
    }

    /// Whether every option of some state here leads straight to a pick of the other side.
    fn is_answered_at_once(self, moves: &[(State, &Move)]) -> bool {
        let graph = &self.playbook.game.graph;
        moves.iter().any(|&(state, _)| {
            let other = graph.player(state).map(Player::other);
            other.is_some()
                && graph.edges(state).len() > 1
                && graph.edges(state).all(|(to, _)| graph.player(to) == other)
        })
    }
}

impl Explainer<'_> {
    pub(super) fn best(&mut self, best: &Best, id: Fingerprint, depth: usize) -> Result<()> {
        if self.told.games.contains(&id) {
            return Ok(());
        }
        self.told.games.push(id);
        let Some(solved) = best.solved.as_ref().filter(|_| !best.goal.playtest) else {
            let [ours, theirs] = &best.goal.tactics;
            self.say(
                depth,
                format!("A game that ours plays by {ours}, and theirs by {theirs}. `explain play(…)` reports on it."),
            );
            return Ok(());
        };
        let (aim, counts_wins) = (if best.goal.low { "lowest" } else { "highest" }, best.counts_wins());
        let what = if best.goal.by.is_nothing() { "mean outcome" } else { "mean score under `by`" };
        let what = if counts_wins { "chance of success" } else { what };
        let score = with_fraction(&solved.score.clone().with_percent(counts_wins));
        self.say(depth, format!("Best play: every choice is made for the {aim} {what}, which is {score}."));
        let Some(playbook) = &solved.playbook else { return Ok(()) };
        let visits = playbook.game.visits(&playbook.solution.picks, &mut self.cx.budget)?;
        let played = Played { playbook, visits: &visits, counts_wins };
        let mut sites = OrderedMap::<(Span, bool), Vec<(State, &Move)>>::default();
        for (state, shown) in &playbook.moves {
            if let Move::Choose(decision, _) | Move::Secret(decision, _) | Move::Rerolls(decision, _) = shown {
                sites.entry((decision.choice().site, decision.choice().enemy)).or_default().push((*state, shown));
            }
        }
        if sites.is_empty() {
            self.say(depth + 1, "This rule has no choice to make.".into());
        }
        sites.sort_by_key(|(site, enemy), _| (site.start, *enemy));
        for (&(site, enemy), moves) in &sites {
            let sheet = match moves[0].1 {
                Move::Secret(..) => {
                    self.tell_secret(site, moves, played, depth)?;
                    continue;
                }
                Move::Rerolls(..) => rerolls::sheet(moves, played, self.cx)?,
                _ => listed::sheet(moves, played, self.cx)?,
            };
            self.tell_sheet((site, sites.contains_key(&(site, !enemy))), sheet, played, depth)?;
            if played.is_answered_at_once(moves) {
                let who = if enemy { "player" } else { "enemy" };
                self.say(
                    depth + 1,
                    format!("The {who} sees this pick before choosing. For picks made at once, use `in_secret`."),
                );
            }
        }
        Ok(())
    }

    /// A site `is_shared` if both sides choose there.
    fn tell_sheet(
        &mut self,
        (site, is_shared): (Span, bool),
        mut sheet: Sheet,
        played: Played,
        depth: usize,
    ) -> Result<()> {
        let place = self.sources.place(site);
        let is_brief = place.text().chars().count() <= LONGEST_SOURCE && !place.text().contains('\n') && !is_shared;
        let source = if is_brief { place.text() } else { &sheet.title };
        let times: f64 = sheet.states.iter().map(|state| state.visits).sum();
        self.say(depth, format!("{source}, on line {}, {}:", place.line(), how_often(times)));
        let (facts, features) = std::mem::take(&mut sheet.facts).finish(place.source.text(), self.cx)?;
        let (mut rules, caveat) = self.rules(&sheet, &features, played)?;
        if rules.windows(2).all(|pair| pair[0].1 == pair[1].1) {
            rules.truncate(1);
        }
        let headed = usize::from(rules.len() > 1);
        for (heading, lines) in rules {
            match &lines[..] {
                [(_, only)] if headed == 1 => self.say(depth + 1, format!("{heading}: {only}")),
                _ => {
                    (headed == 1).then(|| self.say(depth + 1, format!("{heading}:")));
                    lines.into_iter().for_each(|(own, line)| self.say(depth + 1 + headed + own, line));
                }
            }
        }
        caveat.into_iter().for_each(|caveat| self.say(depth + 1, caveat));
        if times > 0.0 {
            let mut shares = sheet.shares;
            let others = shares.len().saturating_sub(MOST_NAMED);
            if others > 0 {
                shares.order_by(|a, b| b.1.total_cmp(&a.1));
            }
            let named = shares.iter().take(MOST_NAMED).map(|(name, own)| format!("{name} {}", percent(own / times)));
            let others = (others > 0).then(|| format!("and {} more", thousands(others as u64)));
            self.say(depth + 1, format!("How often, roughly: {}.", named.chain(others).collect::<Vec<_>>().join("; ")));
        }
        sheet.verdicts.into_iter().for_each(|verdict| self.say(depth + 1, verdict));
        self.told.plans.push(Plan { place, enemy: sheet.enemy, facts, options: sheet.options, states: sheet.states });
        Ok(())
    }

    /// A rule for each group, and what they lose if any of them is only nearly best.
    fn rules(&mut self, sheet: &Sheet, features: &[Feature], played: Played) -> Result<(Vec<Rule>, Option<String>)> {
        let values = &played.playbook.solution.values;
        let loss = |state: u32, action: u32| {
            let (from, to) = (sheet.leads)(state, action);
            Some((values[from as usize].value - values[to as usize].value).abs())
                .filter(|it| it.is_finite())
                .unwrap_or(1e30)
        };
        let (mut trees, mut moves) = (Vec::new(), Vec::new());
        for (heading, cases) in &sheet.groups {
            let met: Vec<Case> = cases.iter().copied().filter(|case| case.weight > 0.0).collect();
            if met.is_empty() {
                continue;
            }
            let exact = rule::exact(&met, features, &mut self.cx.budget)?;
            let size = exact.as_ref().map_or(usize::MAX, rule::Tree::size);
            let short = (size > 2).then(|| rule::short(&met, features, &loss, &mut self.cx.budget)).transpose()?;
            let is_right =
                |tree: &rule::Tree| met.iter().all(|case| loss(case.state, tree.action_in(case.state)) < 1e-12);
            // One more group is a small price for being always right.
            let short = short.filter(|short| short.size() + usize::from(!is_right(short)) < size);
            if let Some(short) = &short {
                self.cx.budget.spend(150 * cases.len() as u64)?;
                moves.extend(cases.iter().map(|case| (sheet.leads)(case.state, short.action_in(case.state))));
            }
            trees.push((heading, exact, short));
        }
        let forced = (!moves.is_empty()).then(|| played.playbook.game.forcing(&moves, &mut self.cx.budget));
        let score = forced.map_or(Ok(None), |game| self.score_of(game?))?;
        let rules = trees.iter().map(|(heading, exact, short)| {
            let tree = short.as_ref().filter(|_| score.is_some()).or(exact.as_ref());
            let none = || vec![(0, format!("No short rule fits. {LISTED}"))];
            ((*heading).clone(), tree.map_or_else(none, |tree| tree.lines(&sheet.words)))
        });
        Ok((rules.collect(), score.and_then(|score| caveat(score, values[0].value, played.counts_wins))))
    }

    /// The mean score of a game in which some picks are forced, and the others made well. None if play might not end.
    fn score_of(&mut self, mut game: Game) -> Result<Option<f64>> {
        match game.solve_in_floats(&mut self.cx.budget) {
            Err(fault) if matches!(fault.cause, Cause::Mistake | Cause::Limit) => Ok(None),
            solution => Ok(Some(solution?.values[0].value).filter(|score| score.is_finite())),
        }
    }
}
