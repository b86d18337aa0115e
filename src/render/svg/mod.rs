//! Plots as SVG. Each series has its own hatching, or dashes and marker, so that none is known by colour alone.

mod bars;
mod curves;
mod design;
mod frame;
mod heat_map;
mod lines;
mod table;
mod tornado;

pub(super) use lines::lines;
pub(super) use table::table;

use super::document::{Block, Document};
use super::words::{escaped as escape, one_line, shortened};
use super::{Charts, Style, kinds, phrases};
use crate::answer::{Answer, Body};

/// The room along an axis that one slanted or upright name takes.
const PIXELS_A_NAME: usize = 16;
/// The room for the upright axis and the margins.
const AXIS_PIXELS: usize = 120;
const MOST_PIXELS: usize = 4000;

/// One plot.
pub(super) struct Picture {
    title: String,
    shapes: String,
    width: u32,
    height: f64,
}

/// A whole SVG document, also fit to stand inside HTML. None if the answer is no plot and no roll.
pub(crate) fn plot(answer: &Answer, style: &Style) -> Option<String> {
    picture(&kinds::document(answer, style.digits), style).map(|picture| document(&[picture]))
}

pub(super) fn picture(document: &Document, style: &Style) -> Option<Picture> {
    let chart = picture_of(document.answer, &document.blocks, style);
    if matches!(document.answer.body, Body::Design(..)) { design::draw(document, chart, style) } else { chart }
}

pub(super) fn picture_of(answer: &Answer, blocks: &[Block], style: &Style) -> Option<Picture> {
    let style = &wide_enough(blocks, style);
    let frame = |block: &Block| match block {
        Block::Curves(points, _) => Some(curves::draw(answer, points, None, style)),
        Block::Fan(fan, grid) => Some(curves::draw(answer, &fan.medians, Some((&fan.bands, &grid.worst)), style)),
        Block::HeatMap(map, grid) => Some(heat_map::draw(map, phrases::method(answer, &grid.worst), style)),
        Block::Tornado(levers, grid) => Some(tornado::draw(levers, phrases::method(answer, &grid.worst), style)),
        Block::Chances(chances) => Some(bars::draw(answer, chances, style)),
        _ => None,
    };
    let frames: Vec<_> = blocks.iter().filter_map(frame).collect();
    if frames.is_empty() {
        return None;
    }
    let title = answer.look.title.as_deref();
    let heading = title.map(|title| frame::heading(title, style));
    let (shapes, height) = stacked(heading.iter().chain(&frames).map(|(shapes, height)| (shapes, *height)));
    Some(Picture {
        title: shortened(&one_line(title.unwrap_or(answer.place.text())), 200),
        shapes,
        width: style.pixels,
        height,
    })
}

/// A reader can fill in the numbers that an axis leaves out, but not the names. So a picture widens to hold them all,
/// unless it stands beside the source, where pointing reads them out.
fn wide_enough(blocks: &[Block], style: &Style) -> Style {
    let names = |labels: &[String]| if labels.iter().all(|label| phrases::is_figure(label)) { 0 } else { labels.len() };
    let needed = |block: &Block| match block {
        Block::Curves(_, grid) | Block::Fan(_, grid) => names(&grid.columns[0].cells) * PIXELS_A_NAME + AXIS_PIXELS,
        Block::HeatMap(map, _) if map.edges.iter().any(|(_, labels)| names(labels) > 0) => {
            map.edges[1].1.len() * PIXELS_A_NAME * 4 / 3 + 80
        }
        _ => 0,
    };
    let needed = blocks.iter().filter(|_| style.charts != Charts::Pictures).map(needed).max().unwrap_or(0);
    Style { pixels: style.pixels.max(needed.min(MOST_PIXELS) as u32), ..*style }
}

/// The pictures, one under another.
pub(super) fn document(pictures: &[Picture]) -> String {
    let (shapes, height) = stacked(pictures.iter().map(|picture| (&picture.shapes, picture.height)));
    let title = escape(&pictures.iter().map(|picture| &*picture.title).collect::<Vec<_>>().join("; "));
    let width = pictures.iter().map(|picture| picture.width).max().unwrap_or_default();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#222\">\n\
         <title>{title}</title>\n\
         <rect class=\"odds-paper\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
         {shapes}</svg>\n"
    )
}

fn stacked<'a>(parts: impl Iterator<Item = (&'a String, f64)>) -> (String, f64) {
    let (mut all, mut top) = (String::new(), 0.0);
    for (shapes, height) in parts {
        all +=
            &if top == 0.0 { shapes.clone() } else { format!("<g transform=\"translate(0 {top})\">\n{shapes}</g>\n") };
        top += height;
    }
    (all, top)
}

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
fn color(series: usize) -> &'static str {
    const COLORS: [&str; 7] = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#444444"];
    COLORS[series % COLORS.len()]
}
