//! Rolls of whole numbers as polynomials, and their sums.

mod convolve;
pub(crate) mod damage;
mod horner;
pub(super) mod poly;
mod recurrence;
mod summable;
