//! ods, read as a stream. A small file can stand for a huge sheet by its counts of repeated rows, cells and spaces, and
//! `calamine` would lay out every blank of them in memory. It also tells nothing of merged cells.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::MOST_BYTES;
use super::block::Block;
use super::flaws::Flaw;
use super::grid::{Grid, Stored, too_large};
use super::unpacking::damaged;
use crate::diagnostic::Result;

pub(super) struct Tab {
    pub name: String,
    pub visible: bool,
    pub holds_data: bool,
}

/// A cell, or a run of like ones.
struct Run {
    column: usize,
    repeats: usize,
    /// The rows and columns that it is merged over.
    span: [usize; 2],
    text: String,
    stored: Stored,
    /// Whether its paragraphs are its value, and how many have begun.
    paragraphs: Option<usize>,
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let attribute = element.try_get_attribute(name).ok()??;
    attribute.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
}

/// An odd spelling of a count is taken at its worst.
fn count(element: &BytesStart, name: &str) -> usize {
    attribute(element, name).map_or(1, |count| count.parse().unwrap_or(u32::MAX).max(1) as usize)
}

impl Run {
    fn new(element: &BytesStart, column: usize) -> Self {
        let value = |name| attribute(element, name);
        let kind = value("office:value-type");
        let is_error = [&kind, &value("calcext:value-type")].iter().any(|kind| kind.as_deref() == Some("error"));
        let (text, stored) = match kind {
            _ if is_error => (None, Stored::Flawed(Flaw::Failed)),
            _ if let Some(number) = value("office:value").and_then(|number| number.parse().ok()) => {
                let (text, stored) = Stored::float(number);
                (Some(text), stored)
            }
            _ if value("office:date-value").or_else(|| value("office:time-value")).is_some() => {
                (value("office:date-value"), Stored::Flawed(Flaw::Date))
            }
            None if value("table:formula").is_some() => (Some("=".to_owned()), Stored::Flawed(Flaw::Uncalculated)),
            _ => {
                let truth = value("office:boolean-value").map(|truth| truth.to_uppercase());
                (truth.or_else(|| value("office:string-value")), Stored::Text)
            }
        };
        Self {
            column,
            repeats: count(element, "table:number-columns-repeated"),
            span: ["table:number-rows-spanned", "table:number-columns-spanned"].map(|name| count(element, name)),
            paragraphs: text.is_none().then_some(0),
            text: text.unwrap_or_default(),
            stored,
        }
    }
}

/// Lists the tabs, and puts the cells of the one that is wanted in its grid.
pub(super) fn read(name: &str, bytes: &[u8], mut wanted: Option<(&str, &mut Grid)>) -> Result<Vec<Tab>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    let content = archive.by_name("content.xml").map_err(|error| damaged(name, error))?;
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(content)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut tabs, mut style, mut hidden_styles) = (Vec::<Tab>::new(), None, std::collections::BTreeSet::new());
    let (mut rows, mut column, mut runs, mut open) = (1..1, 0usize, Vec::<Run>::new(), None::<Run>);
    // Of the spaces that counts stand for.
    let mut room = MOST_BYTES;
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer).map_err(|error| damaged(name, error))?;
        let mut write = |text: &str| {
            open.iter_mut().filter(|run| run.paragraphs > Some(0)).for_each(|run| run.text.push_str(text));
        };
        match event {
            Event::Start(element) => match element.name().0 {
                "style:style" => style = attribute(&element, "style:name"),
                "style:table-properties" if attribute(&element, "table:display").as_deref() == Some("false") => {
                    hidden_styles.extend(style.take());
                }
                "table:table" => {
                    let visible = attribute(&element, "table:style-name").is_none_or(|it| !hidden_styles.contains(&it));
                    let name = attribute(&element, "table:name").unwrap_or_default();
                    tabs.push(Tab { name, visible, holds_data: false });
                    rows = 1..1;
                }
                "table:table-row" => {
                    rows = rows.end..usize::saturating_add(rows.end, count(&element, "table:number-rows-repeated"));
                    column = 0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let run = open.insert(Run::new(&element, column));
                    column = column.saturating_add(run.repeats);
                }
                // Comments and drawings have paragraphs too.
                tag if tag == "office:annotation" || tag.starts_with("draw:") => {
                    reader.read_to_end_into(element.name(), &mut Vec::new()).map_err(|error| damaged(name, error))?;
                }
                "text:p" => {
                    write("\n");
                    open.iter_mut().flat_map(|run| &mut run.paragraphs).for_each(|begun| *begun += 1);
                }
                "text:line-break" => write("\n"),
                "text:tab" => write("\t"),
                "text:s" => {
                    let spaces = count(&element, "text:c");
                    room = room.checked_sub(spaces).ok_or_else(|| too_large(name, "20 MB of text"))?;
                    write(&" ".repeat(spaces));
                }
                _ => {}
            },
            Event::Text(text) => write(&text.xml10_content()),
            Event::CData(text) => write(&text.xml10_content()),
            Event::GeneralRef(entity) => {
                write(&quick_xml::escape::unescape(&format!("&{};", &*entity)).map_err(|error| damaged(name, error))?);
            }
            Event::End(element) => match (element.name().0, tabs.last_mut()) {
                ("table:table-cell" | "table:covered-table-cell", Some(tab)) => {
                    let run = open.take().filter(|run| !run.text.trim().is_empty());
                    tab.holds_data |= run.is_some();
                    runs.extend(run.filter(|_| wanted.as_ref().is_some_and(|(wanted, _)| *wanted == tab.name)));
                }
                ("table:table-row", _) if let Some((_, grid)) = wanted.as_mut().filter(|_| !runs.is_empty()) => {
                    rows.clone().try_for_each(|row| add(grid, row, &runs))?;
                    runs.clear();
                }
                _ => {}
            },
            Event::Eof => return Ok(tabs),
            _ => {}
        }
    }
}

fn add(grid: &mut Grid, row: usize, runs: &[Run]) -> Result<()> {
    for run in runs {
        for column in run.column..run.column.saturating_add(run.repeats) {
            grid.add(row, column, &run.text, run.stored)?;
        }
        if run.span != [1, 1] {
            let [rows, columns] = [(row, run.span[0]), (run.column, run.span[1])]
                .map(|(first, length)| first..=first.saturating_add(length - 1));
            grid.merges.push(Block { rows, columns });
        }
    }
    Ok(())
}
