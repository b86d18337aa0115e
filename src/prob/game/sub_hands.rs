//! The states of "throw a pool, then throw any of its dice again", on multisets.
//!
//! A decision puts dice aside one at a time, and the new dice are thrown one at a time. So a round has two states for
//! each part of a hand, with an edge for each face: `C(n + f, n)` parts for `n` dice of `f` faces, where listing every
//! choice of dice and every throw would take their square.

use dashu_int::UBig;
use smallvec::SmallVec;

use super::{Graph, Odds, Player, State, Step};
use crate::diagnostic::Result;
use crate::prob::{Budget, Exact, Lookup, Weight, Wide};
use crate::sorting::Sorting;

/// Faces by number, lowest first.
type Faces = SmallVec<[u32; 10]>;

/// Like dice.
#[derive(Debug)]
pub(crate) struct DiceKind {
    pub count: u32,
    pub odds: u32,
    /// For each edge of a throw, the number of its face. Faces of different kinds have different numbers.
    pub faces: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct SubHands {
    kinds: Vec<DiceKind>,
    /// For each face.
    kind_of: Vec<usize>,
    /// Whole hands first, and then in the order in which keeping them is preferred: more dice, and then higher ones.
    parts: Vec<Faces>,
    whole: usize,
    /// One round, whose states are the picks and then the throws. An edge past those leads to a whole hand.
    round: Graph,
}

impl SubHands {
    /// The whole hands, and the states of one round, for kinds of `(dice, faces)`.
    pub fn size(kinds: impl Iterator<Item = (u32, usize)>, up_to: u64) -> (f64, f64) {
        // By the number of dice that are missing.
        let mut ways = vec![1.0];
        for (dice, faces) in kinds {
            let hands = |dice: usize| {
                let (few, many) = (dice.min(faces - 1), dice.max(faces - 1));
                (1..=few.min(200)).fold(1.0, |ways, i| ways * (many + i) as f64 / i as f64)
            };
            let most = up_to.min(dice.into()).min(5000) as usize;
            let mut both = vec![0.0; (ways.len() + most).min(up_to.min(5000) as usize + 1)];
            for missing in 0..=most {
                let own = hands(dice as usize - missing);
                both.iter_mut().skip(missing).zip(&ways).for_each(|(sum, before)| *sum += before * own);
            }
            ways = both;
        }
        (ways[0], 2.0 * ways.iter().sum::<f64>() - ways[0])
    }

    pub fn new(kinds: Vec<DiceKind>, up_to: u64, player: Player, budget: &mut Budget) -> Result<Self> {
        let dice: u64 = kinds.iter().map(|kind| u64::from(kind.count)).sum();
        let mut parts = whole_hands(&kinds, budget)?;
        let (whole, mut start) = (parts.len(), 0);
        for _ in 0..up_to.min(dice) {
            budget.spend((parts.len() - start) as u64 * (100 + 60 * dice))?;
            let mut fewer: Vec<Faces> = parts[start..].iter().flat_map(less_one).collect();
            fewer.sort_unstable_by(|a, b| b.cmp(a));
            fewer.dedup();
            start = parts.len();
            parts.append(&mut fewer);
        }
        let places: Lookup<&[u32], State> = parts.iter().map(|part| &part[..]).zip(0..).collect();
        let mut kind_of = vec![0; kinds.iter().map(|kind| kind.faces.len()).sum()];
        (0..).zip(&kinds).for_each(|(place, kind)| kind.faces.iter().for_each(|&face| kind_of[face as usize] = place));
        let (mut round, count) = (Graph::default(), parts.len() as State);
        round.reserve(2 * parts.len() - whole);
        // A whole hand has no throw: keeping it, or throwing the last die of it, leaves the round.
        let throw = |part: State| {
            if (part as usize) < whole { 2 * count - whole as State + part } else { count + part - whole as State }
        };
        for (place, part) in (0..).zip(&parts) {
            let fewer = less_one(part).filter_map(|fewer| places.get(&fewer[..]).copied());
            round.set(place, Step::Pick { player, staged: true }, std::iter::once(throw(place)).chain(fewer));
            let shown = |kind: usize| part.iter().filter(|&&face| kind_of[face as usize] == kind).count();
            let Some((_, kind)) = kinds.iter().enumerate().find(|(place, kind)| shown(*place) < kind.count as usize)
            else {
                continue;
            };
            budget.spend(kind.faces.len() as u64 * (60 + 4 * dice))?;
            let more = kind.faces.iter().map(|&face| {
                let mut more = part.clone();
                more.insert(part.partition_point(|&other| other < face), face);
                throw(places[&more[..]])
            });
            round.set(throw(place), Step::Throw(kind.odds), more);
        }
        drop(places);
        Ok(Self { kinds, kind_of, parts, whole, round })
    }

    /// The whole hands, in the order of the edges of the first throw.
    pub fn hands(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.parts[..self.whole].iter().map(|hand| &hand[..])
    }

    /// The states and the edges of one round.
    pub fn round_size(&self) -> (usize, usize) {
        (self.round.len(), self.round.edge_count())
    }

    /// The chances of the whole hands. `all` is by the kinds' own numbers.
    pub fn first_throw(&self, all: &[Odds], budget: &mut Budget) -> Result<Odds> {
        let lost = self.kinds.iter().map(|kind| f64::from(kind.count) * all[kind.odds as usize].lost).sum();
        Ok(match self.weights::<Exact>(all, budget)? {
            Some(weights) => Odds::exact(&weights, &Exact::sum(&weights)),
            None => {
                let weights = self.weights::<Wide>(all, budget)?.unwrap_or_default();
                Odds::float(&weights, &Wide::sum(&weights), lost)
            }
        })
    }

    fn weights<W: Weight>(&self, all: &[Odds], budget: &mut Budget) -> Result<Option<Vec<W>>> {
        let mut faces = vec![(0, W::default()); self.kinds.iter().map(|kind| kind.faces.len()).sum()];
        for (place, kind) in self.kinds.iter().enumerate() {
            let Some(weights) = all[kind.odds as usize].weights::<W>() else { return Ok(None) };
            kind.faces.iter().zip(weights).for_each(|(&face, weight)| faces[face as usize] = (place, weight));
        }
        let weight = |hand: &[u32]| {
            budget.spend(hand.len() as u64 * (60 + hand.len() as u64 / 4))?;
            let (mut orders, mut weight, mut placed) = (UBig::ONE, W::one(), vec![0u32; self.kinds.len()]);
            for same in hand.chunk_by(|a, b| a == b) {
                let (kind, face) = &faces[same[0] as usize];
                for die in 1..=same.len() {
                    placed[*kind] += 1;
                    orders = orders * placed[*kind] / die;
                    weight.scale(face);
                }
            }
            Ok(weight.times(&W::of_big(&orders)))
        };
        self.hands().map(weight).collect::<Result<_>>().map(Some)
    }

    /// Adds `times` rounds, and gives their first state. `ends` has the state that follows each whole hand.
    pub fn add_to(&self, graph: &mut Graph, times: u32, ends: &[State]) -> State {
        let size = self.round.len() as State;
        let first = graph.reserve(self.round.len() * times as usize);
        for round in 0..times {
            let base = first + round * size;
            for state in self.round.states() {
                let last = round + 1 == times || self.round.player(state).is_some();
                let onward = self.round.onward(state).iter().map(|&to| match to.checked_sub(size) {
                    Some(hand) if last => ends[hand as usize],
                    _ => base + to,
                });
                graph.set(base + state, self.round.step(state), onward);
            }
        }
        first
    }

    /// The state in which the player looks at a whole hand, after `round` re-rolls.
    pub fn decision(&self, first: State, round: u32, hand: usize) -> State {
        first + round * self.round.len() as State + hand as State
    }

    /// The dice that are still held at a stage of a decision.
    pub fn held(&self, first: State, stage: State) -> &[u32] {
        &self.parts[(stage - first) as usize % self.round.len()]
    }

    pub fn kind_of(&self, face: u32) -> usize {
        self.kind_of[face as usize]
    }

    pub fn kinds(&self) -> &[DiceKind] {
        &self.kinds
    }
}

/// Highest first.
fn whole_hands(kinds: &[DiceKind], budget: &mut Budget) -> Result<Vec<Faces>> {
    let mut hands = vec![Faces::new()];
    for kind in kinds {
        let (mut edges, before) = (vec![0; kind.count as usize], std::mem::take(&mut hands));
        loop {
            budget.spend(before.len() as u64 * (100 + 20 * edges.len() as u64))?;
            let own = edges.iter().map(|&edge| kind.faces[edge]);
            hands.extend(before.iter().map(|hand| hand.iter().copied().chain(own.clone()).collect::<Faces>()));
            let Some(turning) = edges.iter().rposition(|edge| edge + 1 < kind.faces.len()) else { break };
            let next = edges[turning] + 1;
            edges[turning..].fill(next);
        }
    }
    hands.iter_mut().for_each(|hand| hand.sort_unstable());
    hands.order_by(|a, b| b.cmp(a));
    Ok(hands)
}

/// The dice less one of each face in turn.
fn less_one(dice: &Faces) -> impl Iterator<Item = Faces> {
    (0..dice.len()).filter(|&place| place == 0 || dice[place] != dice[place - 1]).map(|place| {
        let mut fewer = dice.clone();
        fewer.remove(place);
        fewer
    })
}
