//! Learns which values a site's lifted functions must do without.
//!
//! A function is first given all that its throws and conditions read, since the more it takes in, the more paths merge.
//! Where it is then asked something new in most states, the arguments that differ most are noted as wide, and the site
//! is rewritten to keep them outside. That is taken back if it proves worse. It all goes by counted work.

use super::code::Ordinary;
use super::memory::Memory;
use crate::eval::rewrite::Expr;

/// A function is judged when it has been worked out this often, or its site has cost this much.
const MANY_RESULTS: usize = 48;
const MUCH_WORK: u64 = 1_000_000;
/// An argument with fewer values than these is never wide.
const MANY_VALUES: usize = 5;
const MOST_CHANGES: u32 = 8;
/// The work of following and weighing one edge.
const EDGE: u64 = 30;

#[derive(Default)]
pub(super) struct Tuning {
    pub wide: Vec<Expr>,
    /// Set once the code has failed, which is most often for dice that were not plain to see.
    pub hides_dice: bool,
    /// Those that were taken back.
    needed: Vec<Expr>,
    /// The lifted functions of the site's code, with what each is given.
    pub lifted: Vec<(Ordinary, Vec<Expr>)>,
    /// While a change is on trial: how many were wide before it, and the work for each state.
    trial: Option<(usize, u64)>,
    changes: u32,
    /// Since the last change.
    tally: Tally,
    /// Whether the code must stay as it is.
    pub is_settled: bool,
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
        match self.trial {
            Some((before, cost)) if fails || (states >= 4 && 2 * EDGE * edges > 3 * cost * states) => {
                self.needed.extend(self.wide.drain(before..));
                self.trial = None;
            }
            _ if fails && (self.hides_dice || self.lifted.is_empty()) => return Verdict::Leave,
            _ if fails => self.hides_dice = true,
            _ if self.changes >= MOST_CHANGES => return Verdict::Keep,
            _ => {
                let before = self.wide.len();
                for (memo, args) in &self.lifted {
                    let memo = &memory.memos[*memo];
                    let results = memo.results.len();
                    if 8 * results as u64 > memo.asked && (results >= MANY_RESULTS || work >= MUCH_WORK) {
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
                self.trial = Some((before, work / states));
            }
        }
        (self.changes, self.tally) = (self.changes + 1, Tally::default());
        Verdict::Rewrite
    }
}
