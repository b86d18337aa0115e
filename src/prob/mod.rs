//! The mathematics of weights: sums, pools and chains. It knows nothing of the language.

mod budget;
pub(crate) mod chains;
pub(crate) mod game;
pub(crate) mod limits;
pub(crate) mod pools;
pub(crate) mod sums;
mod weights;

pub(crate) use budget::Budget;
pub(crate) use chains::components::Components;
pub(crate) use chains::fan::{Fan, Fans};
pub(crate) use sums::poly::{Poly, Summable, binomial_row};
pub(crate) use weights::dist::{Dist, Tally, Uncertainty};
pub(crate) use weights::exact::Exact;
pub(crate) use weights::weight::Weight;
pub(crate) use weights::wide::Wide;

/// Keeps insertion order, so that no result depends on a hash.
pub(crate) type OrderedMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;
pub(crate) type OrderedSet<K> = indexmap::IndexSet<K, foldhash::fast::FixedState>;
/// For look-ups only, never iterated.
pub(crate) type Lookup<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;
