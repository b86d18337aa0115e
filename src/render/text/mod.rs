//! Answers as a terminal shows them.

mod bars;
mod curves;
mod grid;
mod heat_map;
mod spans;
mod table;
mod tornado;

use super::document::{Block, Layout, Report, Span};
use super::phrases::Worst;
use super::words::{one_line, shortened, visible, width};
use super::{Paint, Style, kinds};
use crate::answer::Answer;
use spans::{filled, paragraph};

pub(crate) fn answer(answer: &Answer, style: &Style) -> String {
    let (document, mut worst) = (kinds::document(answer, style.digits), Worst::default());
    let mut text = String::new();
    for (index, block) in document.blocks.iter().enumerate() {
        if index > 0 && !matches!(block, Block::Summary(_)) && !matches!(document.blocks[index - 1], Block::Heading(_))
        {
            text.push('\n');
        }
        text += &match block {
            Block::Value { text, note } => value(text, note.as_deref(), style),
            Block::Summary(line) => paragraph(line, 0, Paint::Plain, style),
            Block::Outline(lines) => outline(lines, style),
            Block::Report(Report { quiet: true, .. }) => String::new(),
            Block::Report(verdict) => report(verdict, style),
            Block::Steps { groups, result } => steps(groups, result, style),
            Block::Heading(line) => paragraph(line, 0, Paint::Bold, style),
            Block::Listing(grid) => {
                worst.include(&grid.worst);
                table::listing(grid, style)
            }
            Block::Table(grid) => {
                worst.include(&grid.worst);
                table::table(grid, style)
            }
            Block::Chances(chances) if chances.layout == Layout::SideBySide => {
                bars::side_by_side(chances, &mut worst, style)
            }
            Block::Chances(chances) => bars::one(chances, &mut worst, style),
            Block::Curves(points, grid) => {
                worst.include(&grid.worst);
                curves::curves(points, &Vec::new(), &answer.look, grid, style)
            }
            Block::Fan(fan, grid) => {
                worst.include(&grid.worst);
                curves::curves(&fan.medians, &fan.bands, &answer.look, grid, style)
            }
            Block::Tornado(levers, grid) => {
                worst.include(&grid.worst);
                tornado::tornado(levers, style)
            }
            Block::HeatMap(map, grid) => {
                worst.include(&grid.worst);
                heat_map::heat_map(map, style)
            }
        };
    }
    // Straight under a list, the note would pass for one of its items.
    let gap = if matches!(document.blocks.last(), Some(Block::Outline(_))) { "\n" } else { "" };
    text.extend(document.method(&worst).map(|note| gap.to_owned() + &paragraph(&note, 0, Paint::Dim, style)));
    answer.look.title.iter().map(|title| paragraph(title, 0, Paint::Bold, style)).chain([text]).collect()
}

/// The statement, on one line.
pub(super) fn title(answer: &Answer, style: &Style) -> String {
    Paint::Dim.on(&shortened(&one_line(answer.place.text()), style.width), style) + "\n"
}

fn value(text: &str, note: Option<&str>, style: &Style) -> String {
    let text = visible(text);
    match note.map(|note| format!("({note})")) {
        None => format!("{text}\n"),
        Some(note) if width(&text) + 2 + width(&note) <= style.width => {
            format!("{text}  {}\n", Paint::Dim.on(&note, style))
        }
        Some(note) => format!("{text}\n{}", paragraph(&note, 0, Paint::Dim, style)),
    }
}

fn outline(lines: &[(usize, String)], style: &Style) -> String {
    lines.iter().map(|(depth, text)| paragraph(text, (2 * depth).min(style.width / 2), Paint::Plain, style)).collect()
}

pub(super) fn report(report: &Report, style: &Style) -> String {
    let lines = report.lines.iter().map(|(depth, (text, paint))| paragraph(text, 2 * depth, *paint, style));
    report.heading(style) + "\n" + &lines.collect::<String>()
}

/// On one line if they fit, and otherwise a line for each group.
fn steps(groups: &[Vec<Span>], result: &str, style: &Style) -> String {
    let (mut lines, result) = (groups.to_vec(), one_line(result));
    lines.push(vec![(if lines.is_empty() { result } else { format!("→ {result}") }, Paint::Bold)]);
    let length: usize = lines.iter().flatten().map(|(text, _)| width(text) + 1).sum();
    let between = if length + lines.len() <= style.width { "  " } else { "\n" };
    lines.iter().map(|pieces| filled(pieces, style)).collect::<Vec<_>>().join(between) + "\n"
}
