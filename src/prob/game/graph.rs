//! The states of a game and the edges between them, in two flat arrays: 16 bytes a state and 4 an edge.

use crate::diagnostic::Result;
use crate::prob::{Budget, Lookup};

pub(crate) type State = u32;

/// Set on the edge of an option that is not to be taken.
const BARRED: u32 = 1 << 31;

/// Which way a player pulls the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    High,
    Low,
}

impl Player {
    /// The enemy, or else the player, where the player wants a `low` score or else a high one.
    pub fn of(enemy: bool, low: bool) -> Self {
        if enemy == low { Self::High } else { Self::Low }
    }

    pub fn other(self) -> Self {
        if self == Self::High { Self::Low } else { Self::High }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    End(u32),
    /// Adds an amount to the score, and goes on along its one edge.
    Add(u32),
    Throw(u32),
    /// Of equal options, the first is taken.
    ///
    /// A `staged` pick is one of several that make one decision. Its first option settles the decision, and the others
    /// lead to further stages with higher numbers. Among those, a tie goes to the one that settles on the lowest state.
    Pick {
        player: Player,
        staged: bool,
    },
    /// Both sides pick at once.
    Secret(Secret),
}

/// The shape of a state whose edges are the pairs of picks, row by row. Side 0 picks the row, and side 1 the column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Secret {
    pub rows: u32,
    /// Who picks the row.
    pub player: Player,
    /// Whether a side takes each of its options equally often, whatever the other does.
    pub even: [bool; 2],
}

#[derive(Clone, Copy, Debug)]
struct Row {
    step: Step,
    first: u32,
    len: u32,
}

/// An edge to a state past the last leaves the graph.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    rows: Vec<Row>,
    edges: Vec<u32>,
    /// As they were, for the secret choices that have become throws of their mixes.
    secrets: Lookup<State, Row>,
}

/// For each state, the states with an open edge to it.
pub(super) struct WaysIn {
    starts: Vec<u32>,
    from: Vec<State>,
}

impl WaysIn {
    pub fn to(&self, state: State) -> &[State] {
        &self.from[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }
}

impl Graph {
    /// The most states, and the most edges, that the numbering has room for.
    pub const CAPACITY: u64 = BARRED as u64 / 2;

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub fn states(&self) -> std::ops::Range<State> {
        0..self.rows.len() as State
    }

    /// Numbers `count` new states, to be [set](Self::set) later, and gives the first.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> State {
        let first = self.rows.len();
        self.rows.resize(first + count, Row { step: Step::End(0), first: 0, len: 0 });
        first as State
    }

    #[inline]
    pub fn set(&mut self, state: State, step: Step, onward: impl IntoIterator<Item = State>) {
        let first = self.edges.len() as u32;
        self.edges.extend(onward);
        self.rows[state as usize] = Row { step, first, len: self.edges.len() as u32 - first };
    }

    pub(super) fn settle_secret(&mut self, state: State, throw: Step, onward: Vec<State>) {
        self.secrets.insert(state, self.rows[state as usize]);
        self.set(state, throw, onward);
    }

    /// The step and all the edges of a state that is no pick, before any mixes were thrown.
    pub fn unsolved(&self, state: State) -> (Step, &[State]) {
        let Row { step, first, len } = *self.secrets.get(&state).unwrap_or(&self.rows[state as usize]);
        (step, &self.edges[first as usize..(first + len) as usize])
    }

    pub(super) fn is_secret(&self, state: State) -> bool {
        matches!(self.step(state), Step::Secret(_))
    }

    #[inline]
    pub fn step(&self, state: State) -> Step {
        self.rows[state as usize].step
    }

    #[inline]
    pub fn player(&self, state: State) -> Option<Player> {
        if let Step::Pick { player, .. } = self.step(state) { Some(player) } else { None }
    }

    /// Where a throw or an addition leads. Their edges are never barred.
    #[inline]
    pub fn onward(&self, state: State) -> &[State] {
        let Row { first, len, .. } = self.rows[state as usize];
        &self.edges[first as usize..(first + len) as usize]
    }

    #[inline]
    pub fn target(&self, state: State, option: u32) -> State {
        self.onward(state)[option as usize] & !BARRED
    }

    /// Every edge, with whether it is open.
    #[inline]
    pub fn edges(&self, state: State) -> impl ExactSizeIterator<Item = (State, bool)> + Clone {
        self.onward(state).iter().map(|edge| (edge & !BARRED, edge & BARRED == 0))
    }

    /// The edges that are not barred, each with its place.
    #[inline]
    pub fn open(&self, state: State) -> impl Iterator<Item = (u32, State)> + Clone {
        (0..).zip(self.onward(state).iter().copied()).filter(|(_, edge)| edge & BARRED == 0)
    }

    /// The edges that play follows, given each state's pick.
    #[inline(always)]
    pub fn followed(&self, state: State, picks: &[u32]) -> &[State] {
        let onward = self.onward(state);
        if self.player(state).is_some() { &onward[picks[state as usize] as usize..][..1] } else { onward }
    }

    /// Bars the options of a pick that `unwanted` marks, by their place and where they lead.
    #[inline]
    pub(super) fn bar(&mut self, state: State, mut unwanted: impl FnMut(u32, State) -> bool) {
        let Row { first, len, .. } = self.rows[state as usize];
        for (option, edge) in (0..).zip(&mut self.edges[first as usize..(first + len) as usize]) {
            if *edge & BARRED == 0 && unwanted(option, *edge) {
                *edge |= BARRED;
            }
        }
    }

    /// Whether a component, as [`Self::components`] gives it, has a cycle.
    #[inline]
    pub fn loops(&self, members: &[State]) -> bool {
        members.len() > 1 || self.onward(members[0]).contains(&members[0])
    }

    /// The members as a graph of their own, and the states outside to which its edges lead, one for each such edge.
    /// `places` is scratch space with an entry for every state.
    pub(super) fn part(&self, members: &[State], places: &mut [u32]) -> (Self, Vec<State>) {
        (0..).zip(members).for_each(|(place, &state)| places[state as usize] = place);
        let edges = Vec::with_capacity(members.iter().map(|&state| self.onward(state).len()).sum());
        let (mut part, mut exits) = (Self { edges, ..Self::default() }, Vec::new());
        part.reserve(members.len());
        for (place, &state) in (0..).zip(members) {
            let onward = self.onward(state).iter().map(|&edge| {
                let to = edge & !BARRED;
                let inside = places.get(to as usize).filter(|&&place| members.get(place as usize) == Some(&to));
                let place = inside.copied().unwrap_or_else(|| {
                    exits.push(to);
                    (members.len() + exits.len() - 1) as u32
                });
                place | edge & BARRED
            });
            part.set(place, self.step(state), onward);
        }
        (part, exits)
    }

    pub(super) fn ways_in(&self) -> WaysIn {
        let inner = |state| self.open(state).map(|(_, to)| to as usize).filter(|&to| to < self.len());
        let mut starts = vec![0u32; self.len() + 1];
        self.states().flat_map(inner).for_each(|to| starts[to] += 1);
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let mut from = vec![0; starts[self.len()] as usize];
        for state in self.states() {
            for to in inner(state) {
                starts[to] -= 1;
                from[starts[to] as usize] = state;
            }
        }
        WaysIn { starts, from }
    }

    /// Visits each strongly connected component that the roots lead to, after all those that it leads to (Tarjan).
    ///
    /// Members come in the order in which the search finished them, so only an edge that closes a cycle leads to a
    /// later member.
    pub fn components(
        &self,
        roots: impl IntoIterator<Item = State>,
        budget: &mut Budget,
        mut visit: impl FnMut(&[State], &mut Budget) -> Result<()>,
    ) -> Result<()> {
        struct Frame {
            state: State,
            edges: std::ops::Range<u32>,
            number: u32,
            finished_before: u32,
        }
        const DONE: u32 = u32::MAX;
        let (mut lowest, mut count) = (vec![0u32; self.len()], 0);
        let (mut frames, mut finished) = (Vec::<Frame>::new(), Vec::new());
        for root in roots {
            let mut entering = (lowest[root as usize] == 0).then_some(root);
            loop {
                if let Some(state) = entering.take() {
                    let Row { first, len, .. } = self.rows[state as usize];
                    budget.spend(15 + 4 * u64::from(len))?;
                    count += 1;
                    lowest[state as usize] = count;
                    let finished_before = finished.len() as u32;
                    frames.push(Frame { state, edges: first..first + len, number: count, finished_before });
                }
                let Some(frame) = frames.last_mut() else { break };
                let mut low = lowest[frame.state as usize];
                while !frame.edges.is_empty() {
                    let to = self.edges[frame.edges.start as usize];
                    match lowest.get(to as usize) {
                        Some(0) => {
                            entering = Some(to);
                            break;
                        }
                        other => low = low.min(other.copied().unwrap_or(DONE)),
                    }
                    frame.edges.start += 1;
                }
                lowest[frame.state as usize] = low;
                if entering.is_some() {
                    continue;
                }
                finished.push(frame.state);
                if low == frame.number {
                    let members = &finished[frame.finished_before as usize..];
                    members.iter().for_each(|&state| lowest[state as usize] = DONE);
                    visit(members, budget)?;
                    finished.truncate(frame.finished_before as usize);
                }
                frames.pop();
            }
        }
        Ok(())
    }
}
