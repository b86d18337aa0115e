//! Learns which values a site's lifted functions must do without.
//!
//! A function is first given all that its throws and conditions read, since the more it takes in, the more paths merge.
//! Where it is then asked something new in most states, the arguments that differ most are noted as wide, and the site
//! is rewritten to keep them outside. That is taken back if it proves worse, or once the edges that no longer merge have
//! cost more than listing the function for each value that the argument has had. It all goes by counted work.

use super::code::{Frame, Ordinary, Term};
use super::memory::Memory;
use super::terms::Work;
use super::word::Word;
use crate::eval::rewrite::Expr;
use crate::prob::OrderedSet;

/// A function is judged when it has been worked out this often, or its site has cost this much.
const MANY_RESULTS: usize = 48;
const MUCH_WORK: u64 = 1_000_000;
/// An argument with fewer values than these is never wide.
const MANY_VALUES: usize = 5;
const MOST_CHANGES: u32 = 8;
/// The work of following and weighing one edge.
const EDGE: u64 = 30;
/// An argument with more values than these is wide beyond doubt.
const MOST_WATCHED: usize = 1000;

#[derive(Default)]
pub(super) struct Tuning {
    pub wide: Vec<Expr>,
    /// Set once the code has failed, which is most often for dice that were not plain to see.
    pub hides_dice: bool,
    /// Those that were taken back.
    needed: Vec<Expr>,
    /// The lifted functions of the site's code, with what each is given.
    pub lifted: Vec<(Ordinary, Vec<Expr>)>,
    trial: Option<Trial>,
    /// Those that may yet prove narrow, each with the values that it has had.
    watched: Vec<(Expr, Term, OrderedSet<Word>)>,
    /// Those that once seemed to.
    pardoned: Vec<Expr>,
    /// How many results a function was then expected to have.
    expected: usize,
    changes: u32,
    /// Since the last change.
    tally: Tally,
    /// Whether the code must stay as it is.
    pub is_settled: bool,
}

/// The values that were last made wide, and what each state took before that.
struct Trial {
    widened: Vec<Expr>,
    work: u64,
    edges: u64,
}

#[derive(Default)]
struct Tally {
    states: u64,
    failures: u64,
    edges: u64,
    work: u64,
}

#[derive(PartialEq)]
pub(super) enum Verdict {
    Keep,
    Rewrite,
    /// The machine is of no use here.
    Leave,
}

impl Tuning {
    pub fn is_new(&self) -> bool {
        self.changes == 0 && self.tally.states == 0
    }

    pub fn is_tried(&self) -> bool {
        self.tally.states >= 64
    }

    /// The wide values that are worth watching.
    pub fn doubtful(&self) -> impl Iterator<Item = &Expr> {
        self.wide.iter().filter(|value| !self.pardoned.contains(value))
    }

    pub fn watch(&mut self, values: Vec<(Expr, Term)>) {
        self.watched = values.into_iter().map(|(value, term)| (value, term, OrderedSet::default())).collect();
    }

    /// Notes what they are in the state whose frame this is.
    #[inline]
    pub fn look(&mut self, work: &mut Work, frame: &mut Frame) {
        if !self.watched.is_empty() {
            self.watched.retain_mut(|(_, term, seen)| {
                work.term(term, frame).map(|word| seen.insert(word)).is_some() && seen.len() <= MOST_WATCHED
            });
        }
    }

    /// Takes in one state: its edges, unless the code failed, and the work that it took.
    #[inline]
    pub fn note(&mut self, edges: Option<usize>, work: u64, memory: &Memory) -> Verdict {
        let tally = &mut self.tally;
        (tally.states, tally.work) = (tally.states + 1, tally.work + work);
        match edges {
            _ if self.is_settled => return Verdict::Keep,
            Some(edges) => tally.edges += edges as u64,
            // A costly failure is not to be repeated.
            None => tally.failures += 1 + work / MUCH_WORK * 4,
        }
        if edges.is_some() && !tally.states.is_power_of_two() { Verdict::Keep } else { self.judge(memory) }
    }

    #[cold]
    fn judge(&mut self, memory: &Memory) -> Verdict {
        let Tally { states, failures, edges, work } = self.tally;
        let fails = failures >= 4 && 2 * failures > states;
        let is_worse = |trial: &mut Trial| fails || (states >= 4 && 2 * EDGE * edges > 3 * trial.work * states);
        match self.trial.take_if(is_worse) {
            Some(Trial { widened, .. }) => {
                self.wide.retain(|value| !widened.contains(value));
                self.needed.extend(widened);
            }
            _ if fails && (self.hides_dice || self.lifted.is_empty()) => return Verdict::Leave,
            _ if fails => self.hides_dice = true,
            _ if self.changes >= MOST_CHANGES => return Verdict::Keep,
            _ if self.pardon() => {}
            _ => {
                let before = self.wide.len();
                for (memo, args) in &self.lifted {
                    let memo = &memory.memos[*memo];
                    let results = memo.results.len();
                    let is_many = results > 4 * self.expected && (results >= MANY_RESULTS || work >= MUCH_WORK);
                    if is_many && 8 * results as u64 > memo.asked {
                        let is_open = |arg: &Expr| !self.wide.contains(arg) && !self.needed.contains(arg);
                        let open: Vec<_> = args.iter().zip(memo.widths()).filter(|(arg, _)| is_open(arg)).collect();
                        let least = open.iter().map(|(_, width)| width / 3).fold(MANY_VALUES, usize::max);
                        self.wide
                            .extend(open.into_iter().filter(|(_, width)| *width >= least).map(|(arg, _)| arg.clone()));
                    }
                }
                if self.wide.len() == before {
                    return Verdict::Keep;
                }
                let widened = self.wide[before..].to_vec();
                self.trial = Some(Trial { widened, work: work / states, edges: edges.div_ceil(states) });
                self.expected = 0;
            }
        }
        (self.changes, self.tally) = (self.changes + 1, Tally::default());
        Verdict::Rewrite
    }

    /// Takes back the narrowest of the wide values, if that would have paid by now.
    fn pardon(&mut self) -> bool {
        let Tally { states, edges, .. } = self.tally;
        let has_grown = |trial: &&mut Trial| states < 64 || edges >= 3 * trial.edges * states;
        // There must be room to change back.
        let Some(trial) = self.trial.as_mut().filter(has_grown).filter(|_| self.changes + 2 <= MOST_CHANGES) else {
            self.watched.clear();
            return false;
        };
        let Some((value, _, seen)) = self.watched.iter().min_by_key(|(.., seen)| seen.len()) else { return false };
        let results = seen.len() * self.expected.max(1);
        if states < 64 || results as u64 * trial.work > EDGE * (edges - trial.edges * states) {
            return false;
        }
        [&mut self.wide, &mut trial.widened].into_iter().for_each(|list| list.retain(|other| other != value));
        self.pardoned.push(value.clone());
        self.expected = results;
        true
    }
}
