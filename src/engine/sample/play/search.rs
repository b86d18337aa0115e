//! `"search"`: Monte Carlo tree search from one decision, with chance nodes.
//!
//! A play-out goes down the tree by UCB1. With a [`Judge`](crate::model::Judge) it stops a few steps on and is judged,
//! and with none it goes on at random to the end. Three things make a few play-outs go far:
//!
//! - A decision is worth its best option, and not the mean of those that were tried.
//! - An option that throws no dice is tried once.
//! - The n-th try of each option throws the same dice, and the first of them is spread evenly over the tries.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use smallvec::SmallVec;

use super::walk::{Position, Stop, asked};
use crate::diagnostic::Result;
use crate::engine::play::worth;
use crate::engine::sample::thrower::Thrower;
use crate::model::{Goal, Scene, Search, Style, Value};
use crate::prob::Lookup;

const EXPLORATION: f64 = 0.6;

struct Arm {
    option: u32,
    tries: u32,
    /// The score that it leads to, turned so that more is better for the side that decides.
    worth: f64,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// It, or a decision that follows it with no dice between, has an option that has not been tried.
    Untried,
    Uncertain,
    /// More tries could not change its worth.
    Settled,
}

struct Decision {
    /// 1 for the side that wants a high score, and -1 for the other.
    sign: f64,
    arms: SmallVec<[Arm; 4]>,
}

/// One decision on a play-out's way.
struct Visit {
    decision: usize,
    arm: usize,
    /// Whether dice were thrown between it and the next.
    is_chancy: bool,
}

struct Tree {
    seed: u64,
    decisions: Vec<Decision>,
    /// By the picks and outcomes on the way from the root.
    places: Lookup<u64, usize>,
    /// The lowest and the highest score so far.
    range: (f64, f64),
    line: Vec<Visit>,
    scene: Scene,
}

impl Decision {
    fn best(&self) -> &Arm {
        let tried = self.arms.iter().filter(|arm| arm.tries > 0);
        tried.reduce(|best, arm| if arm.worth > best.worth { arm } else { best }).unwrap_or(&self.arms[0])
    }

    fn standing(&self) -> Standing {
        let has = |standing: &Standing| self.arms.iter().any(|arm| arm.standing == *standing);
        [Standing::Untried, Standing::Uncertain].into_iter().find(has).unwrap_or(Standing::Settled)
    }

    fn next_to_try(&self, spread: f64) -> usize {
        if let Some(untried) = self.arms.iter().position(|arm| arm.standing == Standing::Untried) {
            return untried;
        }
        let doubt = libm::log(self.arms.iter().map(|arm| f64::from(arm.tries)).sum());
        let promise = |arm: &Arm| arm.worth + EXPLORATION * spread * (doubt / f64::from(arm.tries)).sqrt();
        let open = self.arms.iter().enumerate().filter(|(_, arm)| arm.standing != Standing::Settled);
        let best = open.map(|(place, arm)| (place, promise(arm))).reduce(|a, b| if b.1 > a.1 { b } else { a });
        best.map_or(0, |(place, _)| place)
    }
}

impl Tree {
    fn new(seed: u64) -> Self {
        let (decisions, places, line, scene) = Default::default();
        Self { seed, decisions, places, range: (f64::MAX, f64::MIN), line, scene }
    }

    /// `is_judged` unless the score is that of one game at random, whose noise would make the best option look too good.
    fn learn(&mut self, mut score: f64, is_judged: bool) {
        self.range = (self.range.0.min(score), self.range.1.max(score));
        let mut below = Standing::Settled;
        for Visit { decision, arm, is_chancy } in self.line.drain(..).rev() {
            let decision = &mut self.decisions[decision];
            let (worth, arm) = (score * decision.sign, &mut decision.arms[arm]);
            let is_sure = !is_chancy && (is_judged || below == Standing::Settled);
            arm.tries += 1;
            arm.worth += (worth - arm.worth) / if is_sure { 1.0 } else { f64::from(arm.tries) };
            arm.standing = if is_sure { below } else { Standing::Uncertain };
            below = decision.standing();
            if is_judged || below == Standing::Settled {
                score = decision.best().worth * decision.sign;
            }
        }
    }

    /// The dice for this try of any option at the present depth.
    fn dice_for(&self, tries: u32) -> Xoshiro256PlusPlus {
        let depth = (self.line.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ self.seed;
        let mut words = Xoshiro256PlusPlus::seed_from_u64(depth.wrapping_add(u64::from(tries) << 32));
        let first = u64::from(tries).reverse_bits().wrapping_add(depth.wrapping_mul(0xd134_2543_de82_ef95));
        // This generator's first word is (s₀ + s₃) <<< 23 + s₀.
        let [a, b, c]: [u64; 3] = words.random();
        let state = [a, b, c, first.wrapping_sub(a).rotate_right(23).wrapping_sub(a)].map(u64::to_le_bytes);
        Xoshiro256PlusPlus::from_seed(state.as_flattened().try_into().expect("four words are 32 bytes"))
    }
}

impl Thrower {
    /// The option to take at the choice where `root` has stopped.
    pub(super) fn search(&mut self, root: &Position, goal: &Goal, search: &Search) -> Result<u32> {
        let mut tree = Tree::new(self.rng.random());
        let (rng, log) = (self.rng.clone(), self.log.take());
        let (mut made, mut standing) = (0, Standing::Untried);
        while standing != Standing::Settled
            && made < if standing == Standing::Untried { 8 * search.playouts } else { search.playouts }
        {
            let score = self.play_out(root.clone(), &mut tree, goal, search)?;
            tree.learn(score, search.judge.is_some());
            (made, standing) = (made + 1, tree.decisions[0].standing());
        }
        (self.rng, self.log) = (rng, log);
        Ok(tree.decisions[0].best().option)
    }

    /// What a position scores over so many play-outs. The same seed throws the same dice.
    pub(super) fn mean_of_playouts(
        &mut self,
        from: &Position,
        (seed, playouts): (u64, u32),
        goal: &Goal,
        search: &Search,
    ) -> Result<f64> {
        let (rng, log, mut tree, mut sum) = (self.rng.clone(), self.log.take(), Tree::new(seed), 0.0);
        for tries in 0..playouts {
            self.rng = Tree::new(!seed).dice_for(tries);
            let score = self.play_out(from.clone(), &mut tree, goal, search)?;
            tree.learn(score, search.judge.is_some());
            sum += score;
        }
        (self.rng, self.log) = (rng, log);
        Ok(sum / f64::from(playouts))
    }

    fn play_out(&mut self, mut at: Position, tree: &mut Tree, goal: &Goal, search: &Search) -> Result<f64> {
        self.cx.budget.spend(250)?;
        at.path = Some(0);
        let (mut fresh, mut steps, mut judged) = (self.rng.clone(), 0, None);
        loop {
            let stop = self.advance(&mut at)?;
            let threw = self.rng != fresh;
            let option = match (stop, judged.take()) {
                // A game that `until` ends here needs no judging.
                (Stop::Mark(moment), _) if moment.over => 0,
                (_, Some(score)) => return Ok(score),
                (Stop::Mark(moment), None) => {
                    let judge = search.judge.as_ref();
                    if let Some(judge) = judge.filter(|it| self.survey(&at, moment, &it.layout, &mut tree.scene)) {
                        steps += 1;
                        if steps >= search.horizon {
                            self.cx.budget.spend(judge.cost())?;
                            judged = Some(judge.judge(&tree.scene));
                        }
                    }
                    0
                }
                (Stop::End, None) => {
                    let score = self.score(&at.value, goal)?;
                    tree.line.last_mut().into_iter().for_each(|visit| visit.is_chancy |= self.rng != fresh);
                    return Ok(score);
                }
                (Stop::Choice(choice), None) if let Some(both) = asked(&choice).sides() => {
                    let option = self.any_pair(asked(&choice), &both, goal);
                    tree.line.last_mut().into_iter().for_each(|visit| visit.is_chancy = true);
                    option
                }
                (Stop::Choice(choice), None) => {
                    let (choice, depth) = (asked(&choice), tree.line.len());
                    let tactic = goal.tactic(choice.enemy);
                    let allowed = tactic.allowed(choice);
                    match at.path.filter(|_| tactic.style != Style::Random) {
                        _ if allowed.len() == 1 => allowed[0],
                        None => self.any_of(&allowed),
                        Some(path) => {
                            self.cx.budget.spend(120 + 15 * allowed.len() as u64)?;
                            let decision = *tree.places.entry(path).or_insert(tree.decisions.len());
                            if decision == tree.decisions.len() {
                                let arm = |&option| Arm { option, tries: 0, worth: 0.0, standing: Standing::Untried };
                                let sign = if choice.enemy == goal.low { 1.0 } else { -1.0 };
                                tree.decisions.push(Decision { sign, arms: allowed.iter().map(arm).collect() });
                            }
                            let arm = tree.decisions[decision].next_to_try((tree.range.1 - tree.range.0).max(1e-9));
                            let Arm { option, tries, .. } = tree.decisions[decision].arms[arm];
                            tree.line.last_mut().into_iter().for_each(|visit| visit.is_chancy |= threw);
                            self.rng = tree.dice_for(tries);
                            fresh = self.rng.clone();
                            tree.line.push(Visit { decision, arm, is_chancy: false });
                            // The tree grows by one decision a play-out, unless the judge is near.
                            if tries == 0 && (search.judge.is_none() || depth > 8) {
                                at.path = None;
                            }
                            self.pass(&mut at, option)?;
                            continue;
                        }
                    }
                }
            };
            tree.line.last_mut().into_iter().for_each(|visit| visit.is_chancy |= threw);
            self.pass(&mut at, option)?;
        }
    }

    /// What one game's ending is worth.
    pub(super) fn score(&mut self, ending: &Value, goal: &Goal) -> Result<f64> {
        let scored = goal.scored(ending, &mut self.cx)?.thrown(goal.span);
        Ok(worth(&self.draw(&scored)?, goal)?.number("a score")?.to_f64())
    }
}
