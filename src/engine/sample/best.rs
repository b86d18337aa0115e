//! Plays one game that is solved.

use rand::RngExt;

use super::thrower::Thrower;
use crate::answer::Fate;
use crate::diagnostic::{Result, Span};
use crate::model::{Best, Decision, Goal, Hand, Listed, Move, Op, Options, Playbook, Rerolls, Value};
use crate::prob::game::{Game, State, Step};

impl Thrower {
    /// What the rule ends in, which may have dice still to be thrown.
    pub(super) fn best(&mut self, best: &Best, span: Span) -> Result<Value> {
        let Some(solved) = &best.solved else { return self.unsolved(best) };
        let playbook = solved.playbook.as_ref().filter(|_| self.log.is_some());
        let game = playbook.map_or(&solved.played, |playbook| &playbook.game);
        let (mut state, mut total) = (0, None);
        loop {
            self.go_round()?;
            state = match (
                game.graph.step(state),
                playbook.and_then(|playbook| Some((playbook, playbook.moves.get(&state)?))),
            ) {
                (_, Some((playbook, shown))) => self.shown_move(playbook, state, shown, &best.goal)?,
                (Step::Throw(odds), _) => game.graph.onward(state)[self.edge(game, odds)?],
                (step @ (Step::Add(amount) | Step::End(amount)), _) => {
                    let more = solved.values[amount as usize].clone();
                    let sum = total.map_or(Ok(more.clone()), |total| Op::Add.apply(total, more, span, &mut self.cx))?;
                    if matches!(step, Step::End(_)) {
                        return Ok(sum);
                    }
                    total = Some(sum);
                    game.graph.onward(state)[0]
                }
                (Step::Pick { .. } | Step::Secret(_), _) => unreachable!("a pick is either made or shown"),
            };
        }
    }

    fn edge(&mut self, game: &Game, odds: u32) -> Result<usize> {
        self.one_of(&game.odds[odds as usize].shares)
    }

    /// A place among chances.
    pub(super) fn one_of(&mut self, shares: &[f64]) -> Result<usize> {
        self.cx.budget.spend(shares.len() as u64)?;
        let mut left = self.rng.random::<f64>();
        let hit = shares.iter().position(|share| {
            left -= share;
            left < 0.0
        });
        Ok(hit.or_else(|| shares.iter().rposition(|share| *share > 0.0)).unwrap_or(0))
    }

    fn shown_move(&mut self, playbook: &Playbook, state: State, shown: &Move, goal: &Goal) -> Result<State> {
        let graph = &playbook.game.graph;
        match shown {
            Move::Throw(listed) => Ok(graph.onward(state)[self.shown_throw(&playbook.game, listed)?]),
            Move::Choose(decision, options) => {
                let edge = match graph.step(state) {
                    Step::Throw(odds) => self.edge(&playbook.game, odds)?,
                    _ => playbook.solution.picks[state as usize] as usize,
                };
                let choice = decision.choice();
                self.log.iter_mut().for_each(|log| log.choice(choice, choice.label(options[edge] as usize), goal));
                Ok(graph.target(state, edge as u32))
            }
            Move::Secret(decision, options) => {
                let (shares, mut edge) = (playbook.mixes(state, options).shares, 0);
                for (side, own) in decision.choice().sides().into_iter().flatten().enumerate() {
                    let place = self.one_of(&shares[side])?;
                    self.log
                        .iter_mut()
                        .for_each(|log| log.choice(&own, own.label(options[side][place] as usize), goal));
                    edge = edge * options[side].len() + place;
                }
                Ok(graph.unsolved(state).1[edge])
            }
            Move::Rerolls(decision, rerolls) => self.shown_rerolls(playbook, state, (decision, rerolls), goal),
            Move::Mark(mark, depth) => {
                self.log.iter_mut().for_each(|log| log.mark(mark, *depth));
                Ok(graph.onward(state)[0])
            }
        }
    }

    /// Throws the real dice, and finds their outcome in the list.
    fn shown_throw(&mut self, game: &Game, listed: &Listed) -> Result<usize> {
        if !listed.outcomes.iter().all(is_seen_whole) {
            let edge = self.edge(game, listed.odds)?;
            self.log.iter_mut().for_each(|log| log.note(&listed.roll, [&(listed.outcomes[edge].clone(), Fate::Kept)]));
            return Ok(edge);
        }
        // An endless roll may pass the place where it was cut.
        loop {
            self.go_round()?;
            let thrown = self.draw(&listed.roll)?;
            if let Some(edge) = listed.outcomes.iter().position(|outcome| alike(outcome, &thrown)) {
                return Ok(edge);
            }
        }
    }

    fn shown_rerolls(
        &mut self,
        playbook: &Playbook,
        state: State,
        (decision, rerolls): (&Decision, &Rerolls),
        goal: &Goal,
    ) -> Result<State> {
        let (game, Rerolls { hands, first, .. }) = (&playbook.game, rerolls);
        let (Step::Throw(odds), Options::Rerolls { pool, dice, .. }) =
            (game.graph.step(state), &decision.choice().options)
        else {
            unreachable!("re-rolls start with a throw of the pool")
        };
        let show = |this: &mut Self, name: String, faces: &[u32]| {
            let dice: Vec<_> = rerolls.dice(faces).into_iter().map(|die| (die, Fate::Kept)).collect();
            this.log.iter_mut().for_each(|log| log.note(&name, &dice));
        };
        let mut state = game.graph.onward(state)[self.edge(game, odds)?];
        let mut hand = hands.held(*first, state).to_vec();
        show(self, pool.to_string(), &hand);
        for _ in 0..rerolls.times {
            let stage;
            (stage, state) = game.graph.settles_on(state, &playbook.solution.picks);
            let kept = hands.held(*first, stage);
            self.log.iter_mut().for_each(|log| log.choice(decision.choice(), rerolls.action(&hand, kept, dice), goal));
            if kept.len() == hand.len() {
                break;
            }
            let mut again = Vec::new();
            for kind in hands.kinds() {
                for _ in kept.iter().filter(|face| kind.faces.contains(face)).count()..kind.count as usize {
                    let edge = self.edge(game, kind.odds)?;
                    again.push(kind.faces[edge]);
                    state = game.graph.onward(state)[edge];
                }
            }
            again.sort_unstable();
            show(self, "again".to_owned(), &again);
            hand = [kept, &again].concat();
            hand.sort_unstable();
        }
        Ok(state)
    }
}

/// Whether a throw can be told to be this outcome: it has no pool that is known only in part, and no dice.
fn is_seen_whole(outcome: &Value) -> bool {
    match outcome {
        Value::Hand(hand) => matches!(**hand, Hand::Whole { .. }),
        Value::Function(_) => false,
        _ => outcome.parts().all(is_seen_whole),
    }
}

fn alike(listed: &Value, thrown: &Value) -> bool {
    match (listed, thrown) {
        (Value::Hand(a), Value::Hand(b)) => {
            a.shown().len() == b.shown().len() && a.shown().iter().zip(b.shown()).all(|(a, b)| alike(a, b))
        }
        (Value::List(a), Value::List(b)) => {
            a.items.len() == b.items.len() && a.items.iter().zip(&b.items).all(|(a, b)| alike(a, b))
        }
        (Value::Record(a), Value::Record(b)) => {
            // The faces of a die are given the same fields, with 0 for those that they lack.
            let within = |a: &crate::model::Record, b: &crate::model::Record| {
                a.fields.iter().all(|(name, part)| alike(part, b.get(*name).unwrap_or(&Value::Int(0))))
            };
            listed == thrown || (within(a, b) && within(b, a))
        }
        _ => listed == thrown || listed.to_i64().is_some_and(|n| thrown.to_i64() == Some(n)),
    }
}
