//! What moved: the checks, a line for each question, largest first, then the cells and rolls in detail.

use super::Kind;
use crate::answer::{Answer, Change, Datum, Difference, Move, Overlay, Status};
use crate::render::document::{Block, Chances, Column, Content, Grid, Layout};
use crate::render::json_tree::{Node, Object};
use crate::render::phrases::Worst;
use crate::render::words::{shortened, thousands};

/// JSON lists them all.
const MOST_CELLS: usize = 40;
const LONGEST_QUESTION: usize = 200;
const LONGEST_VALUE: usize = 24;

impl<'a> Kind<'a> for &'a [Change] {
    fn blocks(&self, _: &Answer, digits: Option<u32>) -> Vec<Block<'a>> {
        let figures = self.iter().filter_map(|change| match &change.what {
            Difference::Figures(moves, overlays) => Some((change, &moves[..], &overlays[..])),
            _ => None,
        });
        // The checks come first, and the detail last.
        let first_figure = self.iter().position(|change| !matches!(change.what, Difference::Verdict(..)));
        let (checks, others) = self.split_at(first_figure.unwrap_or(self.len()));
        let mut blocks = sections(checks);
        let headlines = figures.clone().map(|(change, moves, _)| {
            let more = if moves.len() > 1 {
                format!(", and {} more", thousands(moves.len() as u64 - 1))
            } else {
                String::new()
            };
            let part = if moves[0].part.is_empty() { String::new() } else { format!(": {}", moves[0].part.join(", ")) };
            (&moves[0], format!("{}{part}{more} ({})", question(change), place(change)))
        });
        blocks.extend(listing(headlines.collect(), "Question", digits));
        blocks.extend(sections(others));
        for (change, moves, overlays) in figures.filter(|(_, moves, overlays)| moves.len() > 1 || !overlays.is_empty())
        {
            blocks.push(Block::Heading(format!("{} ({})", question(change), place(change))));
            if moves.len() > 1 {
                let shown = moves.iter().take(MOST_CELLS).map(|one| (one, one.part.join(", ")));
                blocks.extend(listing(shown.collect(), "Figure", digits));
                let more = moves.len().saturating_sub(MOST_CELLS) as u64;
                blocks.extend((more > 0).then(|| Block::Summary(format!("and {} smaller changes", thousands(more)))));
            }
            blocks.extend(overlays.iter().filter(|one| one.after.odds().is_none() || moves.len() == 1).map(overlay));
        }
        blocks
    }

    fn json(&self, answer: &'a Answer) -> Object<'a> {
        Object::default()
            .with("kind", "diff")
            .with("method", answer.method.name())
            .any("changes", self.iter().map(change))
            .closed(answer)
    }

    fn brief(&self, _: &Answer, digits: Option<u32>) -> Option<String> {
        let [only] = self else { return Some(format!("{} changes", self.len())) };
        let Difference::Figures(moves, _) = &only.what else {
            return remark(only).map(|(heading, _)| heading.to_lowercase());
        };
        let [by, before, _] = cells(&moves[0], digits);
        let part: String = moves[0].part.iter().map(|part| format!("{part} ")).collect();
        let from = if moves[0].before.is_some() { format!(", from {before}") } else { String::new() };
        let more = if moves.len() > 1 { format!(", and {} more", moves.len() - 1) } else { String::new() };
        Some(format!("{part}{by}{from}{more}"))
    }
}

fn sections<'a>(changes: &[Change]) -> Vec<Block<'a>> {
    let mut sections: Vec<(&str, Vec<_>)> = Vec::new();
    for (heading, line) in changes.iter().filter_map(remark) {
        match sections.iter_mut().find(|(known, _)| *known == heading) {
            Some((_, lines)) => lines.push((0, line)),
            None => sections.push((heading, vec![(0, line)])),
        }
    }
    sections
        .into_iter()
        .flat_map(|(heading, lines)| [Block::Heading(heading.to_owned()), Block::Outline(lines)])
        .collect()
}

fn question(change: &Change) -> String {
    shortened(&change.question, LONGEST_QUESTION)
}

fn place(change: &Change) -> String {
    change.place.roughly()
}

/// The heading under which it is listed, and its line there.
fn remark(change: &Change) -> Option<(&'static str, String)> {
    let (heading, brief) = match &change.what {
        Difference::Figures(..) => return None,
        Difference::Verdict(_, Status::Fail) => ("Began to fail", None),
        Difference::Verdict(_, Status::Pass) => ("Began to pass", None),
        Difference::Verdict(_, Status::Undecided) => ("Became undecided", None),
        Difference::Added(brief) => ("Added", brief.as_ref()),
        Difference::Removed(brief) => ("Removed", brief.as_ref()),
    };
    let brief = brief.map(|brief| format!(": {}", shortened(brief, LONGEST_QUESTION))).unwrap_or_default();
    Some((heading, format!("{}{brief} ({})", question(change), place(change))))
}

/// By how much, before and after, with as many places as tell them apart.
fn cells(one: &Move, digits: Option<u32>) -> [String; 3] {
    let written = |digits| [&one.before, &one.after].map(|side| side.as_ref().map(|datum| datum.cell(digits)));
    let telling = [4, 6, 9, 12, 20, 30].map(Some).into_iter().filter(|_| digits.is_none() && one.by.is_some());
    let places = [digits].into_iter().chain(telling).find(|&places| written(places)[0] != written(places)[1]);
    let [before, after] = written(places.unwrap_or(digits));
    let by = match (&one.by, &before, &after) {
        (Some(by), ..) => {
            let (size, sign) = (by.abs().cell(digits), if by.to_f64() < 0.0 { '-' } else { '+' });
            size.strip_prefix('≈').map_or_else(|| format!("{sign}{size}"), |size| format!("≈{sign}{size}"))
        }
        (_, None, _) => "added".to_owned(),
        (_, _, None) => "removed".to_owned(),
        _ => "changed".to_owned(),
    };
    // Figures that are cut short could not be told apart.
    let fitted =
        |text: Option<String>| text.map(|text| if one.by.is_some() { text } else { shortened(&text, LONGEST_VALUE) });
    [by, fitted(before).unwrap_or_default(), fitted(after).unwrap_or_default()]
}

fn listing<'a>(rows: Vec<(&Move, String)>, subject: &str, digits: Option<u32>) -> Option<Block<'a>> {
    let worst = Worst::of(rows.iter().flat_map(|(one, _)| one.before.iter().chain(&one.after)));
    let figures: Vec<_> = rows.iter().map(|(one, _)| cells(one, digits)).collect();
    let column = |(index, heading): (usize, &str)| {
        let cells = figures.iter().map(|row| row[index].clone()).collect();
        let content = if rows.iter().all(|(one, _)| one.by.is_some()) { Content::Numbers } else { Content::Words };
        Column { heading: heading.to_owned(), cells, content }
    };
    let mut columns: Vec<_> = ["Change", "Before", "After"].into_iter().enumerate().map(column).collect();
    let cells = rows.into_iter().map(|(_, text)| text).collect();
    columns.push(Column { heading: subject.to_owned(), cells, content: Content::Words });
    (!figures.is_empty()).then_some(Block::Listing(Grid { columns, key: None, worst }))
}

fn overlay(overlay: &Overlay) -> Block<'_> {
    let name = |when: &str| overlay.part.iter().map(String::as_str).chain([when]).collect::<Vec<_>>().join(" ");
    let rolls = vec![(name("before"), &overlay.before), (name("after"), &overlay.after)];
    Block::Chances(Chances { rolls, layout: Layout::SideBySide })
}

fn change(change: &Change) -> Object<'_> {
    let start = |what: &str| Object::default().with("change", what).with("source", &*change.question).at(&change.place);
    match &change.what {
        Difference::Verdict(before, after) => start("check").with("before", before.name()).with("after", after.name()),
        Difference::Added(brief) => start("added").maybe("text", brief.as_deref()),
        Difference::Removed(brief) => start("removed").maybe("text", brief.as_deref()),
        Difference::Figures(moves, overlays) => {
            start("moved").any("figures", moves.iter().map(figure)).any("rolls", overlays.iter().map(rolls))
        }
    }
}

fn figure(one: &Move) -> Object<'_> {
    fn side(datum: &Option<Datum>) -> Node<'_> {
        datum.as_ref().map_or(Node::Plain(().into()), |datum| Node::Object(Object::default().valued(datum, true)))
    }
    let object = Object::default().with("part", one.part.join(", ")).node("before", side(&one.before));
    object.node("after", side(&one.after)).with("by", serde_json::json!(one.by))
}

fn rolls(overlay: &Overlay) -> Object<'_> {
    let roll = |roll| Node::Object(Object::default().distribution(roll, true));
    Object::default()
        .with("part", overlay.part.join(", "))
        .node("before", roll(&overlay.before))
        .node("after", roll(&overlay.after))
}
