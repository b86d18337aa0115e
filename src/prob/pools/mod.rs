//! Questions about pools, answered face by face.

pub(crate) mod face_counts;
pub(crate) mod keep;
pub(super) mod kept_alike;
pub(super) mod likely;
pub(super) mod likely_pairs;
pub(super) mod moves;
pub(crate) mod pairs;
pub(super) mod partial_totals;
pub(crate) mod patterns;
pub(crate) mod sweep;
