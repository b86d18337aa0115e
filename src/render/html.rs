//! Answers as HTML. It holds no script and loads nothing, and [`STYLE_SHEET`] draws its bars.

use std::fmt::Write;

use super::document::{Block, Content, Grid, Report, Span};
use super::phrases::{self, Worst};
use super::words::{escaped, one_line};
use super::{Charts, Paint, Style, kinds, svg};
use crate::answer::Answer;
use crate::number::Number;

/// The CSS that HTML answers need. Set the `--odds-…` variables to change its colours.
pub const STYLE_SHEET: &str = include_str!("answers.css");

/// As many as the style sheet has colours for.
const SERIES: usize = 7;

pub(super) fn answer(answer: &Answer, style: &Style) -> String {
    let (document, mut worst) = (kinds::document(answer, style.digits), Worst::default());
    let mut html = String::from("<div class=\"odds\">\n");
    let (title, mut drawn) = (answer.look.title.as_deref(), false);
    for block in &document.blocks {
        if style.charts == Charts::Pictures
            && let Some(picture) = svg::picture_of(answer, std::slice::from_ref(block), style)
        {
            html += &format!("<figure>{}</figure>\n", svg::document(&[picture]));
            drawn = true;
            continue;
        }
        html += &match block {
            Block::Value { text, note } => {
                let note = note.as_ref().map(|note| format!(" {}", span(&(format!("({note})"), Paint::Dim))));
                let lines: Vec<_> = text.lines().map(escaped).collect();
                format!("<p class=\"odds-value\">{}{}</p>\n", lines.join("<br>"), note.unwrap_or_default())
            }
            Block::Summary(text) => format!("<p class=\"odds-summary\">{}</p>\n", escaped(text)),
            Block::Outline(lines) => outline(lines),
            Block::Report(report) => verdict(report),
            Block::Steps { groups, result } => {
                let group = |spans: &Vec<Span>| spans.iter().map(span).collect::<Vec<_>>().join(" ");
                let steps = groups.iter().map(group).collect::<Vec<_>>().join("; ");
                let arrow = if steps.is_empty() { "" } else { " → " };
                format!("<p class=\"odds-steps\">{steps}{arrow}<strong>{}</strong></p>\n", escaped(result))
            }
            Block::Heading(text) => format!("<p class=\"odds-strong\">{}</p>\n", escaped(text)),
            Block::Table(grid) | Block::Listing(grid) => table(grid, "odds-table", title, &mut worst),
            Block::Chances(chances) => table(&chances.grid(style), "odds-table odds-chances", title, &mut worst),
            Block::Curves(_, grid) | Block::Fan(_, grid) | Block::HeatMap(_, grid) | Block::Tornado(_, grid)
                if style.charts == Charts::Tables =>
            {
                table(grid, "odds-table", title, &mut worst)
            }
            Block::Curves(_, grid) | Block::Fan(_, grid) | Block::HeatMap(_, grid) | Block::Tornado(_, grid) => {
                let picture = svg::picture_of(answer, std::slice::from_ref(block), style);
                let figures = table(grid, "odds-table", None, &mut worst);
                let picture = picture.map(|picture| svg::document(&[picture])).unwrap_or_default();
                format!("<figure>{picture}</figure>\n<details><summary>Figures</summary>\n{figures}</details>\n")
            }
        };
    }
    // A picture holds its own note.
    html.extend(
        document
            .method(&worst)
            .filter(|_| !drawn)
            .map(|note| format!("<p class=\"odds-note\">≈ {}</p>\n", escaped(&note))),
    );
    html + "</div>\n"
}

fn span((text, paint): &Span) -> String {
    let class = match paint {
        Paint::Bold => "odds-strong",
        Paint::Dim => "odds-note",
        Paint::Good => "odds-good",
        Paint::Bad => "odds-bad",
        Paint::Doubtful => "odds-doubtful",
        _ => return escaped(text),
    };
    format!("<span class=\"{class}\">{}</span>", escaped(text))
}

fn outline(lines: &[(usize, String)]) -> String {
    let (mut html, mut open) = (String::new(), 0);
    for (depth, text) in lines {
        // A list can only open inside an item.
        let level = (depth + 1).min(open + 1);
        html += &if level > open { "<ul>".to_owned() } else { "</li></ul>".repeat(open - level) + "</li>" };
        html += &format!("\n<li>{}", escaped(text));
        open = level;
    }
    html + &"</li></ul>".repeat(open) + "\n"
}

fn verdict(report: &Report) -> String {
    let (word, paint) = &report.verdict;
    let mark = match paint {
        Paint::Good => "✓",
        Paint::Bad => "✗",
        _ => "?",
    };
    let label = report.label.as_ref().map(|label| format!(": {}", escaped(label))).unwrap_or_default();
    let mut html = format!("<p class=\"odds-verdict\">{}{label}</p>\n", span(&(format!("{mark} {word}"), *paint)));
    for (depth, line) in report.lines.iter().filter(|_| !report.quiet) {
        html += &format!("<p class=\"odds-depth-{depth}\">{}</p>\n", span(line));
    }
    html
}

fn table(grid: &Grid, class: &str, title: Option<&str>, worst: &mut Worst) -> String {
    worst.include(&grid.worst);
    let drawn = grid.columns.iter().filter_map(|column| match &column.content {
        Content::Chances(chances) => Some(chances),
        _ => None,
    });
    let tallest = drawn.flatten().flatten().map(Number::to_f64).fold(f64::MIN_POSITIVE, f64::max);
    let side = |right: bool| if right { " class=\"odds-figure\"" } else { "" };
    let sides: Vec<_> = grid.columns.iter().map(|column| side(column.is_figures())).collect();
    let caption = title.map(|title| format!("<caption>{}</caption>\n", escaped(title))).unwrap_or_default();
    let mut html = format!("<div class=\"odds-scroll\"><table class=\"{class}\">\n{caption}<thead><tr>");
    for (column, side) in grid.columns.iter().zip(&sides) {
        let side = if matches!(column.content, Content::Chances(_)) { "" } else { side };
        let _ = write!(html, "<th scope=\"col\"{side}>{}</th>", escaped(&column.heading));
    }
    html += "</tr></thead>\n<tbody>\n";
    for row in 0..grid.columns[0].cells.len() {
        let _ = write!(html, "<tr><th scope=\"row\"{}>{}</th>", sides[0], escaped(&grid.columns[0].cells[row]));
        for (series, (column, side)) in grid.columns.iter().zip(&sides).skip(1).enumerate() {
            let text = escaped(&column.cells[row]);
            let _ = match &column.content {
                Content::Chances(chances) if let Some(chance) = &chances[row] => write!(
                    html,
                    "<td class=\"odds-chance\" title=\"{}\"><span class=\"odds-figure\">{text}</span>\
                     <span class=\"odds-track\"><span class=\"odds-bar odds-series-{}\" style=\"width:{:.1}%\"></span></span></td>",
                    escaped(&phrases::in_full(chance)),
                    series % SERIES,
                    100.0 * chance.to_f64() / tallest,
                ),
                _ => write!(html, "<td{side}>{text}</td>"),
            };
        }
        html += "</tr>\n";
    }
    html += "</tbody>\n</table></div>\n";
    html + &grid.key.map(|key| format!("<p class=\"odds-note\">{}</p>\n", one_line(key))).unwrap_or_default()
}
