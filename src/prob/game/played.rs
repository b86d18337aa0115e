//! A game with its picks made, which is a Markov chain.

use super::component::Component;
use super::{Amount, Bounded, Game, Graph, State, Step};
use crate::diagnostic::Result;
use crate::prob::{Budget, Lookup, OrderedSet};

impl Game {
    /// The states to which these picks can lead, less the picks themselves. They must let play end.
    pub fn played(&self, picks: &[u32], budget: &mut Budget) -> Result<Self> {
        const UNSEEN: State = State::MAX;
        let (mut numbers, mut order) = (vec![UNSEEN; self.graph.len()], Vec::new());
        let mut number = |mut state: State, order: &mut Vec<State>| {
            while self.graph.player(state).is_some() {
                state = self.graph.target(state, picks[state as usize]);
            }
            if numbers[state as usize] == UNSEEN {
                numbers[state as usize] = order.len() as State;
                order.push(state);
            }
            numbers[state as usize]
        };
        number(0, &mut order);
        let mut graph = Graph::default();
        while let Some(&state) = order.get(graph.len()) {
            budget.spend(20 + 15 * self.graph.onward(state).len() as u64)?;
            let own = graph.reserve(1);
            graph.set(own, self.graph.step(state), self.graph.onward(state).iter().map(|&to| number(to, &mut order)));
        }
        Ok(Self { graph, odds: self.odds.clone(), amounts: self.amounts.clone() })
    }

    /// As [`Self::played`], up to the states in `ends`, each with the number of its end. Nothing is added or scored.
    pub fn stopped(&self, picks: &[u32], ends: &Lookup<State, u32>, count: usize, budget: &mut Budget) -> Result<Self> {
        // An end, or a state whose edges are not all one.
        let past = |mut state: State| {
            for _ in 0..self.graph.len() {
                match (ends.get(&state), self.graph.followed(state, picks)) {
                    (Some(end), _) => return Err(*end),
                    (None, [only]) => state = *only,
                    _ => break,
                }
            }
            Ok(state)
        };
        let (mut states, mut graph) = (OrderedSet::from_iter([past(0)]), Graph::default());
        while let Some(&state) = states.get_index(graph.len()) {
            let own = graph.reserve(1);
            match state {
                Err(end) => graph.set(own, Step::End(end), []),
                Ok(state) => {
                    let onward = self.graph.followed(state, picks);
                    budget.spend(30 + 60 * onward.len() as u64)?;
                    graph.set(
                        own,
                        self.graph.step(state),
                        onward.iter().map(|&to| states.insert_full(past(to)).0 as State),
                    );
                }
            }
        }
        Ok(Self { graph, odds: self.odds.clone(), amounts: vec![Amount::whole(0); count] })
    }

    /// The same game with every end worth nothing.
    pub fn without_scores(&self) -> Self {
        Self { amounts: vec![Amount::whole(0); self.amounts.len()], graph: self.graph.clone(), odds: self.odds.clone() }
    }

    /// The game before it was solved, in which each of these picks has only the one option.
    pub fn forcing(&self, moves: &[(State, State)], budget: &mut Budget) -> Result<Self> {
        budget.spend(5 * (self.graph.len() + self.graph.edge_count()) as u64)?;
        let mut graph = Graph::default();
        graph.reserve(self.graph.len());
        self.graph.states().for_each(|it| graph.set(it, self.graph.step(it), self.graph.edges(it).map(|(to, _)| to)));
        for state in self.graph.states() {
            if let (step @ Step::Secret(_), onward) = self.graph.unsolved(state) {
                graph.set(state, step, onward.iter().copied());
            }
        }
        moves.iter().for_each(|&(state, to)| graph.set(state, self.graph.step(state), [to]));
        Ok(Self { graph, odds: self.odds.clone(), amounts: self.amounts.clone() })
    }

    /// Tells one game from another.
    pub fn digest(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        let mut row = Vec::new();
        for state in self.graph.states() {
            let (Step::End(number) | Step::Add(number) | Step::Throw(number)) = self.graph.step(state) else {
                continue;
            };
            let start =
                [number, self.graph.onward(state).len() as u32, matches!(self.graph.step(state), Step::Add(_)).into()];
            row.clear();
            row.extend(start.iter().chain(self.graph.onward(state)).flat_map(|word| word.to_le_bytes()));
            hasher.update(&row);
        }
        self.odds.iter().flat_map(|odds| &odds.shares).for_each(|share| hasher.update(&share.to_le_bytes()));
        hasher.digest()
    }

    /// The mean score of a game that has been [played](Self::played).
    pub fn mean_score(&self, budget: &mut Budget) -> Result<Bounded> {
        Ok(self.bound_values(budget)?.map_or(Bounded::NONE, |solution| solution.values[0]))
    }

    /// The chance of each of these ends, in a game that has been [played](Self::played). Each takes a pass of its own.
    pub fn chances_of(&self, ends: &[u32], budget: &mut Budget) -> Result<Vec<Bounded>> {
        let mut scored = self.clone();
        let chance = |&end: &u32| {
            (0..).zip(&mut scored.amounts).for_each(|(own, amount)| *amount = Amount::whole((own == end).into()));
            scored.mean_score(budget)
        };
        ends.iter().map(chance).collect()
    }

    /// As [`Self::chances_of`] with no pass at all, where the game can only be won or lost and has this mean score.
    pub fn chances_by_score(&self, ends: &[u32], won: Bounded) -> Option<Vec<Bounded>> {
        let is = |amount: &Amount, score: f64| amount.low == score && amount.high == score;
        let [a, b] = &self.amounts[..] else { return None };
        let lost =
            Bounded { value: 1.0 - won.value, low: (1.0 - won.high).next_down(), high: (1.0 - won.low).next_up() };
        let chance = |&end: &u32| if is(&self.amounts[end as usize], 1.0) { won } else { lost };
        ((is(a, 0.0) && is(b, 1.0)) || (is(a, 1.0) && is(b, 0.0))).then(|| ends.iter().map(chance).collect())
    }

    /// How many times, on average, play with these picks comes to each state. It is as good as floats make it, with no bound.
    pub fn visits(&self, picks: &[u32], budget: &mut Budget) -> Result<Vec<f64>> {
        let mut graph = self.graph.clone();
        for state in self.graph.states().filter(|&state| self.graph.player(state).is_some()) {
            graph.bar(state, |option, _| option != picks[state as usize]);
        }
        let (mut order, mut starts) = (Vec::new(), Vec::new());
        graph.components([0], budget, |members, _| {
            starts.push(order.len());
            order.extend_from_slice(members);
            Ok(())
        })?;
        let (mut visits, mut places) = (vec![0.0; graph.len()], vec![0; graph.len()]);
        visits[0] = 1.0;
        for start in starts.into_iter().rev() {
            let members = order.split_off(start);
            if !graph.loops(&members) {
                let state = members[0];
                self.spread(graph.step(state), graph.followed(state, picks), visits[state as usize], &mut visits);
                continue;
            }
            let mut part = Component::<f64>::new(self, &graph, &members, picks, &mut places);
            part.fix_picks(budget)?;
            let arrivals = members.iter().map(|&state| visits[state as usize]);
            let mut own: Vec<f64> = arrivals.chain(part.exits.iter().map(|_| 0.0)).collect();
            part.count_visits(&mut own, budget)?;
            members.iter().zip(&own).for_each(|(&state, count)| visits[state as usize] = *count);
            part.exits.iter().zip(&own[members.len()..]).for_each(|(&exit, count)| visits[exit as usize] += count);
        }
        Ok(visits)
    }

    /// Whether anything is added to the score on the way to an end.
    pub fn adds(&self) -> bool {
        self.graph.states().any(|state| matches!(self.graph.step(state), Step::Add(_)))
    }

    pub fn has_cut_throws(&self) -> bool {
        let is_cut = |state| matches!(self.graph.step(state), Step::Throw(odds) if self.odds[odds as usize].lost > 0.0);
        self.odds.iter().any(|odds| odds.lost > 0.0) && self.graph.states().any(is_cut)
    }

    /// Whether something is added to the score on a cycle, so that the totals have no end.
    pub fn adds_in_a_loop(&self, budget: &mut Budget) -> Result<bool> {
        let (graph, mut found) = (&self.graph, false);
        let adds = |&state: &State| matches!(graph.step(state), Step::Add(_));
        graph.components(graph.states().filter(adds), budget, |members, _| {
            found |= graph.loops(members) && members.iter().any(adds);
            Ok(())
        })?;
        Ok(found)
    }
}
