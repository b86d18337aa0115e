//! What all the pools of a sweep can do at one face, and the numbering that keeps its look-ups free of hashing.

use smallvec::SmallVec;

use super::face_counts::{Choice, FaceCounts, SweptPool, choose};
use super::likely::{self, LeftOut, Likelihood};
use crate::diagnostic::Result;
use crate::prob::{Budget, Weight, limits};

pub(in crate::prob) const UNSET: u32 = u32::MAX;
/// Cells in one of the look-up tables: 200 MB.
const MOST_CELLS: usize = 50_000_000;

/// A table of numbers whose rows grow as they are used.
#[derive(Default)]
pub(in crate::prob) struct Table {
    rows: Vec<Vec<u32>>,
    pub cells: usize,
}

/// One row of a [`Table`].
pub(in crate::prob) struct TableRow<'a> {
    own: &'a mut Vec<u32>,
    cells: &'a mut usize,
}

impl Table {
    #[inline]
    pub fn row(&mut self, row: u32) -> TableRow<'_> {
        if self.rows.len() <= row as usize {
            self.rows.resize_with(row as usize + 1, Vec::new);
        }
        TableRow { own: &mut self.rows[row as usize], cells: &mut self.cells }
    }
}

impl TableRow<'_> {
    #[inline(always)]
    pub fn cell(&mut self, column: u32) -> Result<&mut u32> {
        if self.own.len() <= column as usize {
            self.grow(column as usize + 1)?;
        }
        Ok(&mut self.own[column as usize])
    }

    #[cold]
    fn grow(&mut self, len: usize) -> Result<()> {
        *self.cells += len - self.own.len();
        if *self.cells > MOST_CELLS {
            return Err(limits::too_many("1,000,000 states"));
        }
        self.own.resize(len, UNSET);
        Ok(())
    }
}

/// One number for each pool.
type PerPool = SmallVec<[u32; 4]>;

/// Numbers such tuples in the order met, by one look-up for each pool.
pub(in crate::prob) struct Numbering {
    pub tuples: Vec<PerPool>,
    /// For each pool, how many beginnings that end with it have been met.
    beginnings: Vec<u32>,
    tables: Vec<Table>,
}

impl Numbering {
    pub fn new(pools: usize) -> Self {
        Self { tuples: Vec::new(), beginnings: vec![0; pools], tables: (0..pools).map(|_| Table::default()).collect() }
    }

    /// The number of a tuple as far as this pool's part, from the number of what comes before it.
    #[inline(always)]
    fn go_on(&mut self, before: u32, pool: usize, part: u32) -> Result<u32> {
        let mut row = self.tables[pool].row(before);
        let cell = row.cell(part)?;
        if *cell == UNSET {
            *cell = self.beginnings[pool];
            self.beginnings[pool] += 1;
        }
        Ok(*cell)
    }

    /// Takes the number that a whole tuple has come to.
    #[inline(always)]
    fn finish(&mut self, number: u32, tuple: &[u32]) {
        if number as usize == self.tuples.len() {
            self.tuples.push(PerPool::from_slice(tuple));
        }
    }
}

/// The choices of one pool at a face, by the number of its unplaced dice.
struct Choices<W> {
    rows: Vec<Vec<Choice<W>>>,
    odds: Vec<Vec<Likelihood>>,
    /// As [`FaceCounts::rest`], once they are made.
    after: Vec<W>,
}

/// The choices at one face of every pool whose turn it is.
pub(in crate::prob) struct Turn<W> {
    choices: Vec<Option<Choices<W>>>,
    /// For each pool, as [`FaceCounts::rest`].
    before: Vec<Vec<W>>,
}

impl<W: Weight> Turn<W> {
    /// Moves on one pool, or all of them.
    pub fn take(pools: &mut [FaceCounts<W>], only: Option<usize>, budget: &mut Budget) -> Result<Self> {
        let rest = |pool: &FaceCounts<W>| if W::EXACT { Vec::new() } else { pool.rest() };
        let before = pools.iter().map(rest).collect();
        let advance = |(i, pool): (usize, &mut FaceCounts<W>)| {
            let rows = only.is_none_or(|only| only == i).then(|| pool.advance(budget)).transpose()?;
            Ok(rows.map(|rows| Choices { rows, odds: Vec::new(), after: rest(pool) }))
        };
        Ok(Self { choices: pools.iter_mut().enumerate().map(advance).collect::<Result<_>>()?, before })
    }

    /// Puts the likeliest choices first.
    pub fn rank(&mut self) {
        for (choices, before) in self.choices.iter_mut().zip(&self.before) {
            choices.iter_mut().for_each(|own| own.odds = likely::ranked_choices(&mut own.rows, before, &own.after));
        }
    }

    /// How many moves there are from a place.
    pub fn size(&self, place: &[u32]) -> usize {
        let rows = self.choices.iter().zip(place).filter_map(|(own, &at)| Some(&own.as_ref()?.rows[at as usize]));
        rows.fold(1, |size, row| size.saturating_mul(row.len()))
    }

    /// The ways to place all the dice that are unplaced there.
    pub fn rest(&self, place: &[u32]) -> W {
        self.before.iter().zip(place).fold(W::one(), |ways, (rest, &at)| ways.times(&rest[at as usize]))
    }
}

/// A choice for every pool at once.
pub(in crate::prob) struct Move<W> {
    pub counts: u32,
    pub next: u32,
    pub ways: W,
}

/// Goes through every combination of the pools' own choices.
pub(in crate::prob) struct Moves<'a, W> {
    pools: &'a [SweptPool<W>],
    turn: &'a Turn<W>,
    face: usize,
    place: &'a [u32],
    /// Of the counts, and of the next places.
    numbers: [&'a mut Numbering; 2],
    /// With the chance of the place.
    cut: Option<(&'a mut LeftOut, f64)>,
    shown: PerPool,
    next: PerPool,
    moves: Vec<Move<W>>,
    chances: Vec<f64>,
}

impl<'a, W: Weight> Moves<'a, W> {
    /// The number of all throws and deals of the pools together.
    pub fn all_throws(pools: &[SweptPool<W>]) -> W {
        pools.iter().enumerate().fold(W::one(), |total, (i, pool)| {
            total.times(&match pool.copies().filter(|_| pool.deck.is_some()) {
                Some(copies) => {
                    let earlier = pools[..i].iter().filter(|other| other.deck == pool.deck);
                    choose(copies.iter().sum::<u32>() - earlier.map(SweptPool::size).sum::<u32>(), pool.size())
                }
                None => pool.total(),
            })
        })
    }

    /// The moves from a place, and with a `cut`, their chances.
    pub fn list(
        pools: &'a [SweptPool<W>],
        turn: &'a Turn<W>,
        face: usize,
        place: &'a [u32],
        numbers: [&'a mut Numbering; 2],
        cut: Option<(&'a mut LeftOut, f64)>,
        budget: &mut Budget,
    ) -> Result<(Vec<Move<W>>, Vec<f64>)> {
        let (shown, next) = (PerPool::from_elem(0, pools.len()), PerPool::from_slice(place));
        let (moves, chances) = (Vec::with_capacity(turn.size(place).min(1024)), Vec::new());
        let mut all = Self { pools, turn, face, place, numbers, cut, shown, next, moves, chances };
        all.extend(0, Move { counts: 0, next: 0, ways: W::one() }, 1.0, budget)?;
        limits::states(all.numbers[1].tuples.len())?;
        Ok((all.moves, all.chances))
    }

    /// Chooses for the pools from this one on. `so_far` is the move of the earlier ones, which has this `chance`.
    #[inline(always)]
    fn extend(&mut self, pool: usize, so_far: Move<W>, chance: f64, budget: &mut Budget) -> Result<()> {
        if pool < self.pools.len() {
            return self.choose(pool, so_far, chance, budget);
        }
        self.numbers[0].finish(so_far.counts, &self.shown);
        self.numbers[1].finish(so_far.next, &self.next);
        self.moves.push(so_far);
        if self.cut.is_some() {
            self.chances.push(chance);
        }
        Ok(())
    }

    fn choose(&mut self, pool: usize, so_far: Move<W>, chance: f64, budget: &mut Budget) -> Result<()> {
        let (turn, at) = (self.turn, self.place[pool]);
        let Some(own) = &turn.choices[pool] else {
            let counts = self.numbers[0].go_on(so_far.counts, pool, 0)?;
            let next = self.numbers[1].go_on(so_far.next, pool, at)?;
            return self.extend(pool + 1, Move { counts, next, ..so_far }, chance, budget);
        };
        let (row, odds) = (&own.rows[at as usize], own.odds.get(at as usize));
        let cut = self.cut.as_mut().zip(odds);
        let worth = cut.map_or(row.len(), |((left_out, all), odds)| left_out.cut(odds, *all * chance));
        budget.spend((worth * (30 + 15 * self.pools.len())) as u64)?;
        let left = self.cards_left(pool);
        let is_first = turn.choices[..pool].iter().all(Option::is_none);
        for (i, choice) in row[..worth].iter().enumerate() {
            let factor = match left {
                Some(left) if choice.shown > left => continue,
                Some(left) => &choose(left, choice.shown),
                None => &choice.ways,
            };
            (self.shown[pool], self.next[pool]) = (choice.shown, choice.next);
            let counts = self.numbers[0].go_on(so_far.counts, pool, choice.shown)?;
            let next = self.numbers[1].go_on(so_far.next, pool, choice.next)?;
            let ways = if is_first { factor.clone() } else { so_far.ways.times(factor) };
            self.extend(pool + 1, Move { counts, next, ways }, odds.map_or(1.0, |odds| chance * odds[i].own), budget)?;
        }
        limits::states(self.moves.len())
    }

    /// For a hand that shares its deck: the copies of this face that the earlier hands have left.
    fn cards_left(&self, pool: usize) -> Option<u32> {
        let deck = self.pools[pool].deck?;
        let taken = (0..pool).filter(|&other| self.pools[other].deck == Some(deck)).map(|other| self.shown[other]);
        Some(self.pools[pool].copies()?[self.face] - taken.sum::<u32>())
    }
}
