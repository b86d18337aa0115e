//! What a front end can offer to do with an answer.

use super::document::{Block, Grid};
use super::{Charts, Style, kinds, phrases, svg, text};
use crate::answer::Answer;

/// The ways in which an answer can be shown.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shape {
    /// It is one value or one verdict.
    pub is_line: bool,
    /// It can be a picture or a table, as [`Style::charts`] says.
    pub is_chart: bool,
    /// It is one or more rolls, and their outcomes are words or records.
    pub has_named_outcomes: bool,
    /// It holds a roll of numbers, which [`Style::view`] changes.
    pub has_views: bool,
}

/// How `answer` can be shown.
pub fn shape(answer: &Answer) -> Shape {
    let blocks = kinds::document(answer, None).blocks;
    let of_numbers = |block: &Block| match block {
        Block::Chances(chances) => Some(chances.rolls.iter().all(|(_, roll)| roll.summary.is_some())),
        _ => None,
    };
    Shape {
        is_line: matches!(blocks[..], [Block::Value { .. } | Block::Report(_) | Block::Steps { .. }]),
        is_chart: blocks.iter().any(Block::is_chart),
        has_named_outcomes: blocks.iter().filter_map(of_numbers).any(|numbers| !numbers),
        has_views: blocks.iter().filter_map(of_numbers).any(|numbers| numbers),
    }
}

/// Any answer as an SVG document: its chart, unless [`Style::charts`] asks for tables; or else its tables, or its text.
pub fn picture(answer: &Answer, style: &Style) -> String {
    let chart = (style.charts != Charts::Tables).then(|| svg::plot(answer, style)).flatten();
    chart.or_else(|| tables(answer, style)).unwrap_or_else(|| {
        let text = text::answer(answer, &Style { width: 160, ..style.plain() });
        svg::document(&[svg::lines(answer.place.text(), if text.is_empty() { "✓ passed" } else { &text })])
    })
}

/// None unless the answer is all tables, with their headings and summaries.
fn tables(answer: &Answer, style: &Style) -> Option<String> {
    let blocks = kinds::document(answer, style.digits).blocks;
    let (mut title, mut pictures) = (answer.look.title.as_deref().unwrap_or(answer.place.text()), Vec::new());
    for (place, block) in blocks.iter().enumerate() {
        let draw = |grid: &Grid| {
            let summaries = blocks[place + 1..].iter().map_while(|next| match next {
                Block::Summary(text) => Some(text.clone()),
                _ => None,
            });
            let method = phrases::method(answer, &grid.worst).map(|note| format!("≈ {note}"));
            let notes: Vec<_> = grid.key.map(str::to_owned).into_iter().chain(summaries).chain(method).collect();
            svg::table(title, grid, &notes)
        };
        match block {
            Block::Table(grid)
            | Block::Listing(grid)
            | Block::Curves(_, grid)
            | Block::Fan(_, grid)
            | Block::HeatMap(_, grid)
            | Block::Tornado(_, grid) => {
                pictures.push(draw(grid));
            }
            Block::Chances(chances) => pictures.push(draw(&chances.grid(style))),
            Block::Heading(text) => title = text,
            Block::Summary(_) if place > 0 && !matches!(blocks[place - 1], Block::Heading(_)) => {}
            _ => return None,
        }
    }
    (!pictures.is_empty()).then(|| svg::document(&pictures))
}

impl Block<'_> {
    fn is_chart(&self) -> bool {
        matches!(self, Self::Chances(_) | Self::Curves(..) | Self::Fan(..) | Self::HeatMap(..) | Self::Tornado(..))
    }
}
