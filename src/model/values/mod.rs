//! The values themselves: their kinds, operators, fingerprints and notation, and the graph of rolls.

pub(super) mod expect;
pub(crate) mod faces;
pub(super) mod fingerprint;
pub(super) mod function;
pub(super) mod key;
pub(super) mod meta;
pub(super) mod name;
pub(crate) mod notation;
pub(crate) mod ops;
pub(super) mod order;
pub(super) mod record;
pub(super) mod roll;
pub(super) mod target;
pub(super) mod unknown;
pub(super) mod value;
