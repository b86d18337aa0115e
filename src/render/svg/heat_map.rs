//! Heat maps, each cell with its figure where there is room for one.

use super::escape;
use super::frame::{CHARACTER, LINE, MARGIN, length, note_lines};
use crate::render::Style;
use crate::render::heat_map::HeatMap;
use crate::render::words::{shortened, width, wrapped};

const WIDEST_CELL: f64 = 96.0;
const TALLEST_CELL: f64 = 30.0;
/// Rows grow lower, down to the height of their text, so that a long map fits on a page.
const USUAL_HEIGHT: f64 = 600.0;
const SMALLEST_FONT: f64 = 7.0;
/// The width of a digit, as a share of the font's size.
const DIGIT: f64 = 0.62;
const KEY_STEPS: usize = 40;

struct Drawing<'a> {
    map: &'a HeatMap,
    shapes: String,
    left: f64,
    cell: (f64, f64),
}

pub(super) fn draw(map: &HeatMap, note: Option<String>, style: &Style) -> (String, f64) {
    let [(down, labels), (_, headings)] = &map.edges;
    let full = f64::from(style.pixels);
    let label_room = labels.iter().map(|label| length(label)).fold(0.0, f64::max).min(full / 4.0);
    let side = label_room + 8.0 + if down.is_empty() { 0.0 } else { LINE };
    let cell_width = ((full - 2.0 * MARGIN - side) / headings.len() as f64).min(WIDEST_CELL);
    let cell = (cell_width, (USUAL_HEIGHT / labels.len() as f64).clamp(cell_width.clamp(1.0, 14.0), TALLEST_CELL));
    let left = (full + side - cell.0 * headings.len() as f64) / 2.0;
    let mut drawing = Drawing { map, shapes: String::new(), left, cell };
    let top = drawing.top_edge();
    let bottom = top + cell.1 * labels.len() as f64;
    drawing.side_edge(top, label_room);
    drawing.cells(top);
    let y = drawing.key(bottom + MARGIN, full);
    let (lines, y) = note_lines(note, MARGIN, y, full);
    (drawing.shapes + &lines, (y + MARGIN).ceil())
}

impl Drawing<'_> {
    fn text(&mut self, (x, y): (f64, f64), anchor: &str, attributes: &str, text: &str) {
        let text = escape(text);
        self.shapes += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\"{attributes}>{text}</text>\n");
    }

    fn middle(&self) -> f64 {
        self.left + self.cell.0 * self.map.edges[1].1.len() as f64 / 2.0
    }

    /// Gives the height at which the cells start. Labels too long for their columns are wrapped, or else stand upright.
    fn top_edge(&mut self) -> f64 {
        let (name, headings) = &self.map.edges[1];
        let mut y = MARGIN / 2.0;
        if !name.is_empty() {
            y += LINE;
            self.text((self.middle(), y - 6.0), "middle", " font-style=\"italic\"", &shortened(name, 80));
        }
        let room = (self.cell.0 / CHARACTER) as usize;
        let lines: Vec<_> = headings.iter().map(|heading| wrapped(heading, room)).collect();
        let level = lines.iter().all(|lines| lines.len() <= 3 && lines.iter().all(|line| width(line) <= room));
        let longest = headings.iter().map(|heading| length(&shortened(heading, 20))).fold(0.0, f64::max);
        y += 6.0 + if level { 14.0 * lines.iter().map(Vec::len).max().unwrap_or(1) as f64 } else { longest };
        for column in (0..headings.len()).step_by(if level { 1 } else { (13.0 / self.cell.0).ceil() as usize }) {
            let x = self.left + self.cell.0 * (column as f64 + 0.5);
            if level {
                for (up, line) in lines[column].iter().rev().enumerate() {
                    self.text((x, y - 6.0 - 14.0 * up as f64), "middle", "", line);
                }
            } else {
                let turned = format!(" transform=\"rotate(-90 {:.1} {:.1})\"", x + 4.0, y - 4.0);
                self.text((x + 4.0, y - 4.0), "start", &turned, &shortened(&headings[column], 20));
            }
        }
        y
    }

    fn side_edge(&mut self, top: f64, room: f64) {
        let (name, labels) = &self.map.edges[0];
        for (row, label) in labels.iter().enumerate().step_by((13.0 / self.cell.1).ceil() as usize) {
            let y = top + self.cell.1 * (row as f64 + 0.5) + 4.0;
            self.text((self.left - 8.0, y), "end", "", &shortened(label, (room / CHARACTER) as usize));
        }
        if !name.is_empty() {
            let (x, y) = (self.left - room - 16.0, top + self.cell.1 * labels.len() as f64 / 2.0);
            let turned = format!(" font-style=\"italic\" transform=\"rotate(-90 {x:.1} {y:.1})\"");
            self.text((x, y), "middle", &turned, &shortened(name, (2.0 * y / (CHARACTER - 1.0)) as usize));
        }
    }

    fn shade(&mut self, [x, y, width, height]: [f64; 4], share: f64, inside: &str) {
        let [red, green, blue] = self.map.color(share);
        self.shapes += &format!(
            "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"#{red:02x}{green:02x}{blue:02x}\">{inside}</rect>\n"
        );
    }

    /// Where figures are tight, their percent signs go first, since the key has one.
    fn cells(&mut self, top: f64) {
        let (map, (cell_width, cell_height)) = (self.map, self.cell);
        let widest = map.cells.iter().flatten().map(|cell| width(&cell.figure)).max().unwrap_or(0) as f64;
        let font_for = |characters: f64| ((cell_width - 3.0) / (characters * DIGIT)).min(12.0).min(cell_height - 2.0);
        let all_percent = map.cells.iter().flatten().any(|cell| cell.figure.ends_with('%'));
        let bare = all_percent && font_for(widest + 0.4) < 9.0;
        let font = font_for(widest + if bare { -1.0 } else { 0.4 });
        let gap = if cell_width.min(cell_height) > 10.0 { 1.0 } else { 0.0 };
        for (row, cells) in map.cells.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                let Some(share) = cell.share else { continue };
                let (x, y) = (self.left + cell_width * column as f64, top + cell_height * row as f64);
                let tip = escape(&format!("{}, {}: {}", map.edges[0].1[row], map.edges[1].1[column], cell.in_full));
                self.shade([x, y, cell_width - gap, cell_height - gap], share, &format!("<title>{tip}</title>"));
                if font >= SMALLEST_FONT {
                    let ink = if map.is_dark(share) { "#fff" } else { "#000" };
                    let look = format!(" font-size=\"{font:.1}\" fill=\"{ink}\" pointer-events=\"none\"");
                    let figure = if bare { cell.figure.trim_end_matches('%') } else { &cell.figure };
                    self.text(
                        (x + (cell_width - gap) / 2.0, y + cell_height / 2.0 + font * 0.32),
                        "middle",
                        &look,
                        figure,
                    );
                }
            }
        }
    }

    /// Gives the height of its last line.
    fn key(&mut self, top: f64, full: f64) -> f64 {
        let (map, span) = (self.map, (full / 2.0).min(280.0));
        let left = (self.middle() - span / 2.0).min(full - span - 2.0 * MARGIN);
        let step = span / KEY_STEPS as f64;
        for at in 0..KEY_STEPS {
            self.shade([left + step * at as f64, top, step + 0.5, 10.0], (at as f64 + 0.5) / KEY_STEPS as f64, "");
        }
        for (share, label) in &map.scale.ticks {
            let x = left + span * share;
            self.shapes += &format!("<path class=\"odds-axis\" d=\"M{x:.1} {:.1}v4\" stroke=\"#222\"/>\n", top + 10.0);
            self.text((x, top + 26.0), "middle", " font-size=\"11\"", label);
        }
        if map.scale_name.is_empty() {
            return top + 26.0;
        }
        self.text((left + span / 2.0, top + 44.0), "middle", " font-style=\"italic\"", &shortened(&map.scale_name, 80));
        top + 44.0
    }
}
