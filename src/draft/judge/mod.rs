//! Reads a figure or a table, holds it to the truth, and says what would mend it. It knows no kind of document.

mod arrangement;
mod claim;
mod compare;
mod figure;
mod grid;
mod labels;
mod numeral;
mod selection;
mod show;
mod untied;
mod value;
mod verdict;
mod wording;

pub(crate) use claim::{Claim, Finding, place};
pub(super) use figure::{is_dash, starts_with_percent};
pub(super) use grid::Grid;
pub(super) use selection::leading_to_figure;
pub(super) use untied::Coverage;
pub(super) use value::judge;
pub(super) use verdict::{FigureSite, Verdict};
