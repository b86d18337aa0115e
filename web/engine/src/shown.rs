//! Answers as the page shows them.

use std::collections::HashMap;

use oddsmith::notebook::Cell;
use oddsmith::render::{self, Charts, Format, Style};
use oddsmith::{Answer, Status};
use oddsmith_protocol::script::{Shown, ShownKind, View};

use crate::wording::for_the_page;

/// More would keep the page from answering keys while it is laid out.
const MOST_HTML_BYTES: usize = 400_000;
const MOST_ANSWERS: usize = 40;

pub fn view_of(view: View) -> render::View {
    match view {
        View::Exactly => render::View::Exactly,
        View::AtLeast => render::View::AtLeast,
        View::AtMost => render::View::AtMost,
    }
}

/// What the page knows a question's work by.
pub fn id_of(cell: &Cell) -> Option<String> {
    cell.is_question().then(|| format!("{:032x}", cell.key()))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    pub view: View,
    pub figures: Option<bool>,
    pub pixels: u32,
}

impl Look {
    pub fn applied_to(self, mut style: Style) -> Style {
        (style.view, style.pixels) = (view_of(self.view), self.pixels);
        style.charts = if self.figures == Some(true) { Charts::Tables } else { Charts::Pictures };
        style
    }
}

pub fn html(answer: &Answer, style: &Style) -> String {
    match render::answer(answer, Format::Html, style).filter(|html| html.len() <= MOST_HTML_BYTES) {
        // Only an undecided check and a long strategy give advice. Any other such words are the user's own.
        Some(html) if answer.status() == Some(Status::Undecided) || html.contains(" by --format ") => {
            for_the_page(&html)
        }
        Some(html) => html,
        None => "<p class=\"hint\">This is too large to show here. Save it as CSV to see all of it.</p>".to_owned(),
    }
}

pub fn draw(answer: &Answer, look: Look, style: Style) -> Shown {
    let shape = render::shape(answer);
    // Words read better down a table than along an axis.
    let figures = look.figures.unwrap_or(shape.has_named_outcomes);
    Shown {
        kind: match answer.status() {
            Some(Status::Pass) => ShownKind::Pass,
            Some(Status::Fail) => ShownKind::Fail,
            Some(_) => ShownKind::Undecided,
            None if shape.is_line => ShownKind::Line,
            None => ShownKind::Block,
        },
        html: html(answer, &Look { figures: Some(figures), ..look }.applied_to(style)),
        chart: shape.is_chart,
        figures,
        cumulative: shape.has_views,
        roll: shape.has_views || shape.has_named_outcomes,
    }
}

/// The charts and tables of this run and the last, by their cell's key.
#[derive(Default)]
pub struct Drawings {
    earlier: HashMap<(u128, Look), Shown>,
    latest: HashMap<(u128, Look), Shown>,
}

/// What stands beside one statement.
pub struct Row {
    pub drawn: Vec<Shown>,
    pub unshown: usize,
}

impl Drawings {
    pub fn age(&mut self) {
        self.earlier = std::mem::take(&mut self.latest);
    }

    /// The checks of a loop that pass are counted in one line.
    pub fn row(&mut self, key: u128, answers: &[Answer], look: Look, style: Style) -> Row {
        if let [only] = answers {
            let known = self.latest.remove(&(key, look)).or_else(|| self.earlier.remove(&(key, look)));
            let drawn = known.unwrap_or_else(|| draw(only, look, style));
            // Two throws can share a key and differ.
            if drawn.chart || only.value().is_some() {
                self.latest.insert((key, look), drawn.clone());
            }
            return Row { drawn: vec![drawn], unshown: 0 };
        }
        let (passed, others): (Vec<_>, Vec<_>) = answers.iter().partition(|one| one.status() == Some(Status::Pass));
        let mut row = Row { drawn: Vec::new(), unshown: others.len() };
        let mut bytes = 0;
        for (index, &answer) in others.iter().enumerate() {
            // A check that fails is never lost among answers that are left out.
            let room = if answer.status().is_some() {
                row.drawn.len() < 2 * MOST_ANSWERS
            } else {
                index < MOST_ANSWERS && bytes < MOST_HTML_BYTES
            };
            if room {
                let drawn = draw(answer, look, style);
                bytes += drawn.html.len();
                row.drawn.push(drawn);
                row.unshown -= 1;
            }
        }
        if let Some(&first) = passed.first() {
            let mut drawn = draw(first, look, style);
            if let count @ 2.. = passed.len() {
                let tick = format!("<span class=\"odds-good\">✓ {count} checks passed</span>");
                drawn.html = format!("<div class=\"odds\"><p class=\"odds-verdict\">{tick}</p></div>");
            }
            row.drawn.push(drawn);
        }
        row
    }
}
