//! Rolls of whole numbers as polynomials, and their sums.

pub(super) mod convolve;
pub(crate) mod damage;
pub(crate) mod horner;
pub(super) mod poly;
pub(super) mod recurrence;
