//! What is proved of a throw without its outcome.

use crate::engine::size::{Size, Sort};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StandIn {
    Outcome(Size),
    Pool(Dice),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dice {
    pub count: Size,
    pub face: Size,
}

impl Dice {
    pub const UNPROVED: Self = Self { count: Size::between(Sort::Whole, 0.0, f64::INFINITY), face: Size::UNPROVED };

    /// At most `most` of them, picked by their faces. Where those have no range, each die that is thrown still counts.
    pub fn some(self, most: f64) -> Self {
        let high = if self.face.has_range() { self.count.high.min(most) } else { self.count.high };
        Self { count: self.count.within(0.0, high), ..self }
    }

    /// The largest of them.
    pub fn any_face(self) -> Size {
        if self.face.has_range() {
            self.face
        } else {
            self.count.times(self.face).within(self.face.low, self.face.high)
        }
    }
}
