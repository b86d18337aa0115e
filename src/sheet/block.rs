//! A rectangle of cells: one that a script asks for, as `D2:H9`, or one that is merged.

use std::ops::RangeInclusive;

use crate::diagnostic::{Fault, Result};

#[derive(Clone, Debug)]
pub(super) struct Block {
    /// From 1.
    pub rows: RangeInclusive<usize>,
    /// From 0.
    pub columns: RangeInclusive<usize>,
}

impl Block {
    /// `D2:H9`, or `D2:H` and `D:H`, which run to the last row.
    pub fn named(text: &str) -> Result<Self> {
        let plain = text.replace(['$', ' '], "").to_ascii_uppercase();
        let block = || {
            let (first, last) = plain.split_once(':')?;
            let ((left, top), (right, bottom)) = (corner(first)?, corner(last)?);
            let block = Self { rows: top.unwrap_or(1)..=bottom.unwrap_or(usize::MAX), columns: left..=right };
            (!block.rows.is_empty() && !block.columns.is_empty()).then_some(block)
        };
        block().ok_or_else(|| {
            Fault::new(format!("{text:?} names no block of cells")).help(
                "write its top left and bottom right cells, as in cells: \"D2:H9\", or \"D2:H\" for all rows below",
            )
        })
    }

    pub fn top(&self) -> usize {
        *self.rows.start()
    }

    pub fn left(&self) -> usize {
        *self.columns.start()
    }
}

/// Its column, and its row if it has one.
fn corner(text: &str) -> Option<(usize, Option<usize>)> {
    let (letters, digits) = text.split_at(text.bytes().take_while(u8::is_ascii_uppercase).count());
    if !(1..=3).contains(&letters.len()) {
        return None;
    }
    let column = letters.bytes().fold(0, |column, letter| 26 * column + usize::from(letter - b'A') + 1);
    let row = if digits.is_empty() { None } else { Some(digits.parse().ok().filter(|&row| row > 0)?) };
    Some((column - 1, row))
}
