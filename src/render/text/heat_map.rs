//! Heat maps. Colour fills each cell where there is any, and otherwise a block of shading stands beside the figure.

use super::grid::{self, Column};
use super::spans::paragraph;
use crate::render::heat_map::{Cell, HeatMap};
use crate::render::words::{shortened, width};
use crate::render::{Paint, Style};

const SHADING: [&str; 5] = ["··", "░░", "▒▒", "▓▓", "██"];
/// The 256-colour palette's nearest to the two scales, since more terminals have it than have true colour.
const FROM_WHITE: [u8; 7] = [231, 195, 153, 111, 68, 25, 18];
const THROUGH_GREY: [u8; 7] = [229, 222, 180, 247, 67, 25, 18];

pub(super) fn heat_map(map: &HeatMap, style: &Style) -> String {
    let [(down, labels), (across, headings)] = &map.edges;
    let corner = if across.is_empty() { down.clone() } else { format!("{down} \\ {across}") };
    let side = Column::new(corner, labels.clone()).painted(Paint::Bold).within(style.width / 3);
    let figures = map.cells.iter().flatten().map(|cell| width(&cell.figure)).max().unwrap_or(0);
    let room = (figures + if style.color { 2 } else { 4 })
        .max(headings.iter().map(|h| width(h) + 2).max().unwrap_or(0).min(16));
    let at_once = (style.width.saturating_sub(side.width + grid::GAP) / room).max(1);
    let padded = |text: &str, room: usize| " ".repeat(room.saturating_sub(width(text))) + text;
    let label = |text: &str| {
        let text = shortened(text, side.width);
        let padding = " ".repeat(side.width.saturating_sub(width(&text)));
        if side.right { padding + &Paint::Bold.on(&text, style) } else { Paint::Bold.on(&text, style) + &padding }
    };
    let cell = |Cell { figure, share, .. }: &Cell| match share {
        None => " ".repeat(room),
        Some(share) if style.color => shaded(map, &(padded(figure, room - 1) + " "), *share),
        Some(share) => padded(&format!("{figure} {}", SHADING[step(*share, SHADING.len())]), room),
    };
    let mut text = String::new();
    for first in (0..headings.len()).step_by(at_once) {
        let shown = first..(first + at_once).min(headings.len());
        let heading = |heading: &String| {
            Paint::Bold.on(
                &(padded(&shortened(heading, room - 2), room - usize::from(style.color))
                    + if style.color { " " } else { "" }),
                style,
            )
        };
        text +=
            &format!("{} {}\n", label(&side.heading), headings[shown.clone()].iter().map(heading).collect::<String>());
        for (name, cells) in side.cells.iter().zip(&map.cells) {
            text +=
                &format!("{} {}\n", label(name), cells[shown.clone()].iter().map(cell).collect::<String>().trim_end());
        }
        text.push('\n');
    }
    text + &key(map, style)
}

fn step(share: f64, steps: usize) -> usize {
    ((share * steps as f64) as usize).min(steps - 1)
}

fn shaded(map: &HeatMap, text: &str, share: f64) -> String {
    let palette = if map.centred { THROUGH_GREY } else { FROM_WHITE };
    let step = step(share, palette.len());
    format!("\x1b[38;5;{};48;5;{}m{text}\x1b[0m", if step > 4 { 231 } else { 16 }, palette[step])
}

/// The scale from end to end, and its middle if it has one.
fn key(map: &HeatMap, style: &Style) -> String {
    let ticks = &map.scale.ticks;
    let (Some((_, low)), Some((_, high))) = (ticks.first(), ticks.last()) else { return String::new() };
    let swatch = |step: usize| shaded(map, "  ", (step as f64 + 0.5) / FROM_WHITE.len() as f64);
    let shades: String = if style.color { (0..FROM_WHITE.len()).map(swatch).collect() } else { SHADING.concat() };
    let middle = if map.centred { format!("  {} in the middle", ticks[ticks.len() / 2].1) } else { String::new() };
    let name =
        if map.scale_name.is_empty() { String::new() } else { paragraph(&map.scale_name, 0, Paint::Plain, style) };
    let fits = low.len() + 2 * FROM_WHITE.len() + high.len() + 2 + middle.len() <= style.width;
    let middle = if fits || middle.is_empty() { middle } else { format!("\n{}", middle.trim_start()) };
    format!("{name}{low} {shades} {high}{}\n", Paint::Dim.on(&middle, style))
}
