//! What an answer shows, in no format yet. Text, Markdown, HTML and SVG only style it.

use super::bins::{Bins, Limits};
use super::chart::Fan;
use super::heat_map::HeatMap;
use super::phrases::{self, Worst};
use super::{Paint, Style, View};
use crate::answer::{Answer, Distribution, Table, Tornado};
use crate::number::Number;

pub(super) struct Document<'a> {
    pub answer: &'a Answer,
    pub blocks: Vec<Block<'a>>,
}

pub(super) enum Block<'a> {
    /// A value that stands alone, with any note on its method.
    Value {
        text: String,
        note: Option<String>,
    },
    /// A sentence on the chart above, with no capital and no full stop.
    Summary(String),
    /// Lines, each with its depth.
    Outline(Vec<(usize, String)>),
    Report(Report),
    /// Groups of spans that lead to a result.
    Steps {
        groups: Vec<Vec<Span>>,
        result: String,
    },
    /// Names the blocks below it.
    Heading(String),
    Table(Grid),
    /// A table whose last column says what each row is about, at any length.
    Listing(Grid),
    Chances(Chances<'a>),
    /// Points, and the same as figures.
    Curves(&'a Table, Grid),
    /// Medians with their bands, and the same as figures.
    Fan(Box<Fan>, Grid),
    /// Shades, and the same as figures.
    HeatMap(Box<HeatMap>, Grid),
    /// Bars to either side of a figure, and the same as figures.
    Tornado(&'a Tornado, Grid),
}

pub(super) type Span = (String, Paint);

/// A verdict, and the lines that explain it.
pub(super) struct Report {
    /// `rules.odds:3`.
    pub place: String,
    pub verdict: Span,
    pub label: Option<String>,
    /// Each with its depth, from 1.
    pub lines: Vec<(usize, Span)>,
    /// Whether it is left out where answers run on, as a check that passed is.
    pub quiet: bool,
}

/// A table whose cells are already worded. The first column names the rows.
pub(super) struct Grid {
    pub columns: Vec<Column>,
    /// How to read the cells, such as `win / draw / loss`.
    pub key: Option<&'static str>,
    pub worst: Worst,
}

pub(super) struct Column {
    pub heading: String,
    pub cells: Vec<String>,
    pub content: Content,
}

/// What a column holds, for a format that lines its cells up or draws them.
pub(super) enum Content {
    Words,
    Numbers,
    /// The figures of `mean 3.5`.
    Means(Vec<String>),
    /// Win, draw and loss.
    Odds(Vec<[Number; 3]>),
    /// None where the outcome cannot come up.
    Chances(Vec<Option<Number>>),
}

/// Rolls as bars. Each format groups the outcomes into as many as it has room for.
pub(super) struct Chances<'a> {
    pub rolls: Vec<(String, &'a Distribution)>,
    pub layout: Layout,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// One roll, which needs no name.
    Whole,
    /// One field of a roll of records. `among_others` if it shares the page.
    Field {
        among_others: bool,
    },
    SideBySide,
}

impl Document<'_> {
    /// The note that closes tables and charts, given the least sure of the figures that were drawn.
    pub fn method(&self, worst: &Worst) -> Option<String> {
        let has_figures = |block: &Block| {
            matches!(
                block,
                Block::Table(_)
                    | Block::Listing(_)
                    | Block::Chances(_)
                    | Block::Curves(..)
                    | Block::Fan(..)
                    | Block::HeatMap(..)
                    | Block::Tornado(..)
            )
        };
        self.blocks.iter().any(has_figures).then(|| phrases::method(self.answer, worst)).flatten()
    }
}

impl Report {
    pub fn heading(&self, style: &Style) -> String {
        let label = self.label.as_ref().map(|label| format!(": {label}")).unwrap_or_default();
        format!("{}: {}{label}", self.place, self.verdict.1.on(&self.verdict.0, style))
    }
}

impl Column {
    /// Whether it lines up on the right.
    pub fn is_figures(&self) -> bool {
        self.cells.iter().all(|cell| phrases::is_figure(cell))
    }
}

impl<'a> Chances<'a> {
    pub fn bins(&self, limits: Limits) -> Bins<'a> {
        Bins::new(self.rolls.iter().map(|(_, roll)| *roll).collect(), limits)
    }

    /// The name of the field that it shows.
    pub fn field(&self) -> Option<&str> {
        matches!(self.layout, Layout::Field { .. }).then(|| &*self.rolls[0].0)
    }

    /// The same figures as a table.
    pub fn grid(&self, style: &Style) -> Grid {
        let (bins, mut worst) = (self.bins(Limits::SCREEN), Worst::default());
        let view = if bins.numeric { style.view } else { View::Exactly };
        let (heading, cells) =
            (self.field().unwrap_or("Outcome"), (0..bins.len()).map(|bin| bins.label(bin, style.digits)));
        let mut columns = vec![Column { heading: heading.to_owned(), cells: cells.collect(), content: Content::Words }];
        for (roll, (name, _)) in self.rolls.iter().enumerate() {
            let chances: Vec<_> = (0..bins.len()).map(|bin| bins.viewed(roll, bin, view)).collect();
            chances.iter().flatten().for_each(|chance| worst.see(chance));
            let figure = |chance: &Option<_>| chance.as_ref().map(|chance| phrases::chance(chance, style.digits));
            let cells = chances.iter().map(figure).map(Option::unwrap_or_default).collect();
            let heading = match self.layout {
                Layout::SideBySide if view == View::Exactly => name.clone(),
                Layout::SideBySide => format!("{name}, {}", view.heading().to_lowercase()),
                _ => view.heading().to_owned(),
            };
            columns.push(Column { heading, cells, content: Content::Chances(chances) });
        }
        if bins.numeric && self.layout != Layout::SideBySide && view == View::Exactly {
            let (heading, cells) = (View::AtLeast.heading().to_owned(), phrases::at_least(&bins, style.digits));
            columns.push(Column { heading, cells, content: Content::Numbers });
        }
        Grid { columns, key: None, worst }
    }
}
