//! 128 bits that stand for a whole structure. Equal rolls share them, which is how caches hit and cycles close.
//!
//! A fingerprint is a chain: `H(… H(H(start, part₁), part₂) …)`, where `H` is XXH3-128 and `start` holds a [`Tag`].
//! Every chain begins at a tag, and every run of parts carries its length, so a chain can be read back in only one way.
//! Two structures then share a fingerprint only if `H` collides. Each part costs one hash of 32 bytes.

use std::hash::{Hash, Hasher};

use dashu_int::{IBig, UBig};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// What a fingerprint is of. Each tag has one use, with one type of details.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tag {
    // Values.
    Nothing,
    Int,
    Truth,
    Fraction,
    Estimate,
    Text,
    Target,
    List,
    Record,
    // Rolls.
    Die,
    ListedDie,
    Chance,
    Rerolled,
    Total,
    Read,
    Pairs,
    Fold,
    Hands,
    Throw,
    Passes,
    Map,
    Versus,
    Bind,
    Given,
    Sampled,
    // Pools.
    Dice,
    Exploding,
    Join,
    Deal,
    SomeRerolled,
    ThenExploded,
    Kept,
    Picked,
    Deals,
    // Rolled pools.
    WholeHand,
    PartHand,
    Question,
    Reading,
    PairsReading,
    FoldReading,
    SumReading,
    ThrownPool,
    ShownDice,
    Selection,
    KeptSelection,
    PickedSelection,
    Known,
    Deferred,
    Joint,
    Site,
    // Fights.
    Unit,
    Volley,
    Fight,
    // Code.
    Routine,
    BuiltIn,
    Waiting,
    Through,
    Operator,
    Supposed,
    Reads,
    // Parts of the above, and keys.
    Name,
    Digits,
    NoParts,
    Call,
    CallOnIntegers,
    Layout,
    Unknown,
    // Best play.
    Choice,
    Rerolls,
    Same,
    Best,
    Goal,
    Frame,
    Scored,
    Odds,
    // Whole games.
    Turn,
    Tactic,
    Rethrow,
    Trace,
    Spot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fingerprint(u64, u64);

impl Fingerprint {
    /// The start of a chain. `details` is plain data: `()`, numbers, truths, texts, and enums, options and tuples of
    /// them. A slice of `usize` would hash differently on a 32-bit machine, so give its items one by one.
    #[inline]
    pub fn of<T: Hash>(tag: Tag, details: T) -> Self {
        if size_of::<T>() == 0 {
            return Self::small(tag, 0);
        }
        let mut bytes = Bytes::default();
        details.hash(&mut bytes);
        Self::hashed(&bytes.0, u64::MAX - tag as u64)
    }

    /// As [`Self::of`], for details that are whole words.
    #[inline]
    pub fn of_words(tag: Tag, words: &[[u8; 8]]) -> Self {
        Self::hashed(words.as_flattened(), u64::MAX - tag as u64)
    }

    #[inline]
    pub fn words(self) -> [[u8; 8]; 2] {
        [self.0, self.1].map(u64::to_le_bytes)
    }

    /// What fits beside its tag needs no hashing.
    #[inline(always)]
    pub const fn small(tag: Tag, detail: u64) -> Self {
        Self(detail, tag as u64 + 1)
    }

    pub fn of_natural(n: &UBig) -> Self {
        u64::try_from(n).map_or_else(|_| Self::of(Tag::Digits, n.to_le_bytes()), |n| Self::small(Tag::Digits, n))
    }

    pub fn of_integer(n: &IBig) -> Self {
        i64::try_from(n).map_or_else(|_| Self::of(Tag::Digits, n.to_le_bytes()), |n| Self::small(Tag::Int, n as u64))
    }

    #[inline]
    pub fn then(self, part: Self) -> Self {
        self.then_among(part, 0)
    }

    /// A run of parts whose length may vary.
    #[inline]
    pub fn then_all(self, parts: impl IntoIterator<Item = Self, IntoIter: ExactSizeIterator>) -> Self {
        let parts = parts.into_iter();
        if parts.len() == 0 {
            return self.then(Self::small(Tag::NoParts, 0));
        }
        let lengths = (1..parts.len() + 1).rev();
        parts.zip(lengths).fold(self, |chain, (part, left)| chain.then_among(part, left))
    }

    /// Parts whose order does not matter, each with its name.
    #[inline]
    pub fn then_named(self, fields: impl Iterator<Item = (Self, Self)>) -> Self {
        let sum = fields.fold(0u128, |sum, (name, part)| {
            let Self(low, high) = name.then(part);
            sum.wrapping_add(u128::from(high) << 64 | u128::from(low))
        });
        self.then(Self(sum as u64, (sum >> 64) as u64))
    }

    /// `left` counts the parts of a run from this one on, and is 0 outside a run.
    #[inline]
    fn then_among(self, part: Self, left: usize) -> Self {
        Self::hashed([self.0, self.1, part.0, part.1].map(u64::to_le_bytes).as_flattened(), left as u64)
    }

    #[inline(always)]
    fn hashed(bytes: &[u8], seed: u64) -> Self {
        let hash = xxh3_128_with_seed(bytes, seed);
        Self(hash as u64, (hash >> 64) as u64)
    }

    pub fn bits(self) -> u64 {
        self.0 ^ self.1.rotate_left(32)
    }
}

impl Hash for Fingerprint {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.bits());
    }
}

/// Details as the same bytes on every machine: each number as eight, and anything else after its length.
#[derive(Default)]
struct Bytes(SmallVec<[u8; 64]>);

impl Hasher for Bytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.write_usize(bytes.len());
        self.0.extend_from_slice(bytes);
    }

    #[inline]
    fn write_u64(&mut self, n: u64) {
        self.0.extend_from_slice(&n.to_le_bytes());
    }

    fn write_u8(&mut self, n: u8) {
        self.write_u64(n.into());
    }

    fn write_u16(&mut self, n: u16) {
        self.write_u64(n.into());
    }

    fn write_u32(&mut self, n: u32) {
        self.write_u64(n.into());
    }

    fn write_usize(&mut self, n: usize) {
        self.write_u64(n as u64);
    }

    fn write_isize(&mut self, n: isize) {
        self.write_i64(n as i64);
    }

    fn finish(&self) -> u64 {
        Fingerprint::hashed(&self.0, 0).0
    }
}
