//! The states that a rule must cover, and a way to part them.

/// The most groups in one line.
pub(super) const MOST_RUNS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Case {
    pub state: u32,
    pub action: u32,
    /// How often it comes up.
    pub weight: f64,
}

/// A feature, and the place among its values at which each group but the first starts.
pub(super) struct Split {
    pub feature: usize,
    pub starts: Vec<u32>,
    pub gain: f64,
}
