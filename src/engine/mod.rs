//! Turns a roll into chances: by enumeration in fractions or floats, or by sampling.

mod chances;
mod endings;
mod enumerate;
mod explore;
mod fast_forms;
mod listing;
mod memo;
mod method;
mod moments;
mod outcome_errors;
mod parallel;
mod play;
mod playtest;
mod reroll_order;
mod sample;
mod size;
pub(crate) mod statistics;

pub(crate) use chances::{Chances, with_dist};
pub(crate) use endings::{Endings, endings};
pub(crate) use fast_forms::{FastForms, Guide, Halt, Machine, Spot, Traces, formula};
pub(crate) use listing::listed;
pub(crate) use memo::engines;
pub(crate) use method::{chances, chances_in_floats, chances_to_show, moments};
pub(crate) use parallel::map_in_parallel;
pub(crate) use play::{has_plain_order, is_one_throw};
pub(crate) use playtest::{playtest, settled, track};
pub(crate) use reroll_order::reroll_order;
pub(crate) use sample::{sampled_roll, throw};
