//! The edges out of one state.

use crate::prob::game::{State, Step};

/// Set on a target that is an earlier part of the same fan.
const INNER: State = 1 << 31;

/// One step with its edges, or a small tree of them where a state goes through several throws before it comes to
/// another. Each part stands after those that it leads to, so the last is where the state starts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fan {
    /// Each with where its targets end.
    parts: Vec<(Step, u32)>,
    targets: Vec<State>,
    /// The targets of the parts that are not yet closed.
    open: Vec<State>,
}

impl Fan {
    /// The place of the part that a target stands for, unless it is a state.
    #[inline(always)]
    pub fn inner(target: State) -> Option<usize> {
        (target & INNER != 0).then_some((target ^ INNER) as usize)
    }

    pub fn clear(&mut self) {
        self.parts.clear();
        self.targets.clear();
        self.open.clear();
    }

    /// Starts a part. Hand the result to [`Self::close`].
    #[inline]
    pub fn begin(&self) -> usize {
        self.open.len()
    }

    #[inline(always)]
    pub fn push(&mut self, target: State) {
        self.open.push(target);
    }

    /// Ends a part, and gives the target that stands for it.
    #[inline]
    pub fn close(&mut self, step: Step, begun: usize) -> State {
        self.targets.extend_from_slice(&self.open[begun..]);
        self.open.truncate(begun);
        self.parts.push((step, self.targets.len() as u32));
        INNER | (self.parts.len() - 1) as State
    }

    /// A whole part at once.
    pub fn part(&mut self, step: Step, targets: impl IntoIterator<Item = State>) -> State {
        let begun = self.begin();
        self.open.extend(targets);
        self.close(step, begun)
    }

    #[inline]
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = (Step, &[State])> + ExactSizeIterator {
        (0..self.parts.len()).map(|place| {
            let start = place.checked_sub(1).map_or(0, |before| self.parts[before].1);
            (self.parts[place].0, &self.targets[start as usize..self.parts[place].1 as usize])
        })
    }

    /// Leads each edge to a state that is `merged` to `one` instead.
    pub fn merge(&mut self, merged: &[bool], one: State) {
        self.targets.iter_mut().filter(|to| merged.get(**to as usize) == Some(&true)).for_each(|to| *to = one);
    }

    /// Of all its parts.
    #[inline]
    pub fn targets(&self) -> &[State] {
        &self.targets
    }
}

/// The fans of many states, end to end.
#[derive(Default)]
pub(crate) struct Fans {
    all: Fan,
    /// By state: its first part, how many it has, and its first target.
    places: Vec<[u32; 3]>,
}

impl Fans {
    pub fn edges(&self) -> usize {
        self.all.targets.len()
    }

    pub fn keep(&mut self, state: State, fan: &Fan) {
        self.places.resize(self.places.len().max(state as usize + 1), [0; 3]);
        self.places[state as usize] = [self.all.parts.len(), fan.parts.len(), self.edges()].map(|place| place as u32);
        self.all.parts.extend_from_slice(&fan.parts);
        self.all.targets.extend_from_slice(&fan.targets);
    }

    /// False if the state's fan was not kept.
    #[inline]
    pub fn fetch(&self, state: State, fan: &mut Fan) -> bool {
        fan.clear();
        let Some(place) = self.places.get(state as usize) else { return false };
        let [first, count, target] = place.map(|place| place as usize);
        fan.parts.extend_from_slice(&self.all.parts[first..first + count]);
        let edges = fan.parts.last().map_or(0, |(_, end)| *end as usize);
        fan.targets.extend_from_slice(&self.all.targets[target..target + edges]);
        count > 0
    }
}
