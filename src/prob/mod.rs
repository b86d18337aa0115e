//! The mathematics of weights: sums, pools and chains. It knows nothing of the language.

mod budget;
pub(crate) mod chain;
mod components;
mod convolve;
pub(crate) mod damage;
mod dist;
mod exact;
pub(crate) mod face_counts;
mod fan;
pub(crate) mod forward;
pub(crate) mod game;
mod horner;
pub(crate) mod keep;
mod kept_alike;
mod likely;
mod likely_pairs;
pub(crate) mod limits;
mod moves;
mod onward;
pub(crate) mod pairs;
mod partial_totals;
pub(crate) mod patterns;
mod poly;
mod recurrence;
pub(crate) mod sweep;
pub(crate) mod walk;
mod weight;
mod wide;
mod words;

pub(crate) use budget::Budget;
pub(crate) use components::Components;
pub(crate) use dist::{Dist, Tally, Uncertainty};
pub(crate) use exact::Exact;
pub(crate) use fan::{Fan, Fans};
pub(crate) use poly::{Poly, binomial_row};
pub(crate) use weight::Weight;
pub(crate) use wide::Wide;

/// Keeps insertion order, so that no result depends on a hash.
pub(crate) type OrderedMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;
pub(crate) type OrderedSet<K> = indexmap::IndexSet<K, foldhash::fast::FixedState>;
/// For look-ups only, never iterated.
pub(crate) type Lookup<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;
