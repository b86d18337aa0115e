//! One side of a fight, with its states numbered so that every hit and every flight leads to a lower number.
//!
//! Hits go to the first unit that has models, so only that unit is ever hurt, and the wounds left on the whole side say
//! all that matters to the fight. They are the state, unless the outcome must tell how many models a unit fled with.
//! Then each later unit has a block of states for each such history, the last unit's blocks lowest.

use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::model::{Field, Fight, Rank, Unit, Value};
use crate::prob::{Budget, OrderedSet, limits};

/// Of the two sides, in the order in which they are deployed.
pub(super) type State = [usize; 2];

/// A side's state, and whether it is beaten.
pub(super) type Standing = (usize, bool);

/// A unit that starts with models.
pub(super) struct Member<'a> {
    pub unit: &'a Unit,
    /// In the side's list.
    place: usize,
    pub turn: usize,
    pub capacity: usize,
    /// The wounds of the members after it.
    behind: usize,
}

/// The states in which one member is in front, after one history: `base` plus its wounds. Only the last can have none.
struct Block {
    member: usize,
    base: usize,
    top: usize,
    /// The models that each earlier unit fled with, or only their sum.
    fled: Vec<usize>,
    /// The next member's block, by the models that this one flees with. There is one entry if that makes no difference.
    onward: Vec<usize>,
}

pub(super) struct Force<'a> {
    pub members: Vec<Member<'a>>,
    /// From the highest states down.
    blocks: Vec<Block>,
    units: usize,
    /// Whether any member tests morale.
    pub can_flee: bool,
}

/// Who is in front in a state, with what.
#[derive(Clone, Copy)]
pub(super) struct Front {
    pub member: usize,
    pub wounds: usize,
}

impl<'a> Force<'a> {
    /// The first unit has at most `first` wounds, and the others have `sizes` models.
    pub fn new(fight: &'a Fight, side: usize, first: usize, sizes: &[Value], budget: &mut Budget) -> Result<Self> {
        let (units, mut members, mut behind) = (&fight.sides[side], Vec::new(), 0);
        for (place, unit) in units.iter().enumerate().rev() {
            let models = place.checked_sub(1).map_or(Value::count(first / unit.wounds), |at| sizes[at].clone());
            let capacity = unit.capacity(&models, behind)?;
            if capacity > 0 || (place == 0 && members.is_empty()) {
                members.push(Member { unit, place, turn: fight.turns[side][place], capacity, behind });
                behind += capacity;
            }
        }
        members.reverse();
        let can_flee = members.iter().any(|member| member.unit.morale.is_some());
        let mut force = Self { members, blocks: Vec::new(), units: units.len(), can_flee };
        let wanted = fight.only.unwrap_or(if fight.counts_rounds { Field::Result } else { Field::Units(side) });
        force.lay_out(wanted == Field::Units(side), wanted == Field::Total(side), budget)?;
        Ok(force)
    }

    fn lay_out(&mut self, by_unit: bool, in_total: bool, budget: &mut Budget) -> Result<()> {
        let mut histories = OrderedSet::from_iter([vec![0; self.units]]);
        for (at, member) in self.members.iter().enumerate() {
            let remembered = (by_unit || in_total) && member.unit.morale.is_some() && member.behind > 0;
            let endings = if remembered { member.unit.models_with(member.capacity) } else { 1 };
            let next_blocks = self.blocks.len() + histories.len();
            limits::states(histories.len().saturating_mul(endings).saturating_mul(self.units.div_ceil(4)))?;
            budget.spend(((100 + 4 * self.units) * histories.len() * endings) as u64)?;
            for fled in std::mem::take(&mut histories) {
                let onward = (0..endings).map(|models| {
                    let mut fled = fled.clone();
                    fled[if by_unit { member.place } else { 0 }] += models;
                    next_blocks + histories.insert_full(fled).0
                });
                self.blocks.push(Block { member: at, base: 0, top: 0, onward: onward.collect(), fled });
            }
        }
        let mut next = 0u64;
        for block in self.blocks.iter_mut().rev() {
            let member = &self.members[block.member];
            let base = next - u64::from(member.behind > 0);
            next = base + member.capacity as u64 + 1;
            if next > 2_000_000_000 {
                return Err(limits::too_many("4,000,000 states in a fight"));
            }
            (block.base, block.top) = (base as usize, next as usize - 1);
        }
        Ok(())
    }

    /// The state in which nothing is lost.
    pub fn top(&self) -> usize {
        self.blocks[0].top
    }

    #[inline]
    fn block(&self, state: usize) -> &Block {
        match &self.blocks[..] {
            [only] => only,
            blocks => &blocks[blocks.partition_point(|block| block.top >= state) - 1],
        }
    }

    #[inline]
    pub fn front(&self, state: usize) -> Front {
        let block = self.block(state);
        Front { member: block.member, wounds: state - block.base }
    }

    /// Who is in front when the whole side has this many wounds, which is not none.
    #[inline]
    pub fn front_with(&self, left: usize) -> Front {
        let member = self.members.partition_point(|member| member.behind >= left);
        Front { member, wounds: left - self.members[member].behind }
    }

    /// On the whole side.
    #[inline]
    pub fn wounds_left(&self, state: usize) -> usize {
        let front = self.front(state);
        front.wounds + self.members[front.member].behind
    }

    /// Still in the fight.
    pub fn models_left(&self, state: usize) -> usize {
        self.standing_members(self.front(state)).map(|(member, wounds)| member.unit.models_with(wounds)).sum()
    }

    /// Each with its wounds.
    fn standing_members(&self, front: Front) -> impl Iterator<Item = (&Member<'a>, usize)> {
        let rest = self.members[front.member + 1..].iter().map(|member| (member, member.capacity));
        std::iter::once((&self.members[front.member], front.wounds)).chain(rest)
    }

    /// As a target, with the wounds that its first model has taken.
    pub fn ranks(&self, left: usize) -> (Vec<Rank>, usize) {
        let front = self.front_with(left);
        let taken = self.members[front.member].unit.hurt(front.wounds);
        let rank = |(member, wounds): (&Member, usize)| member.unit.rank(wounds + member.unit.hurt(wounds));
        (self.standing_members(front).map(rank).collect(), taken)
    }

    /// Without regard to morale.
    pub fn after(&self, state: usize, mut loss: usize) -> usize {
        let mut block = self.block(state);
        let mut wounds = state - block.base;
        while loss >= wounds && self.members[block.member].behind > 0 {
            loss -= wounds;
            block = &self.blocks[block.onward[0]];
            wounds = block.top - block.base;
        }
        block.base + wounds.saturating_sub(loss)
    }

    /// After the unit in front fails morale.
    pub fn after_flight(&self, state: usize) -> Standing {
        let block = self.block(state);
        let member = &self.members[block.member];
        if member.behind == 0 {
            return (state, true);
        }
        let next = block.onward.get(member.unit.models_with(state - block.base)).unwrap_or(&block.onward[0]);
        (self.blocks[*next].top, false)
    }

    /// The state with the same models and no wounds on them, which stands for all such in an outcome.
    #[inline]
    pub fn healed(&self, state: usize) -> usize {
        let front = self.front(state);
        state + self.members[front.member].unit.hurt(front.wounds)
    }

    /// With those that fled, as far as they are remembered.
    pub fn models_by_unit(&self, state: usize) -> SmallVec<[usize; 4]> {
        let mut models = SmallVec::from_slice(&self.block(state).fled);
        for (member, wounds) in self.standing_members(self.front(state)) {
            models[member.place] += member.unit.models_with(wounds);
        }
        models
    }
}
