//! The document that Pandoc hands to a filter. It is written out as a plain draft, so that one reader serves both.

mod nodes;
mod outline;
mod percent_comments;
mod tex;

use std::path::Path;

use serde_json::Value;

use super::fill::{Plot, printed};
use super::tables::markdown_of;
use crate::diagnostic::{Diagnostic, Source};
use crate::draft::reading::{Filling, Reading};
use crate::render::Style;
use nodes::Writer;

/// The key under which a node carries its place in the outline, until it is filled in.
const PLACE: &str = "oddsmith";

pub(crate) struct Document {
    tree: Value,
    /// The document's words, tables and script text.
    pub draft: Source,
}

impl Document {
    pub fn new(mut tree: Value) -> Result<Self, Diagnostic> {
        if !tree["blocks"].is_array() {
            return Err(Diagnostic::error("the input is not a document from Pandoc"));
        }
        // Pandoc does not tell a filter which file it read, so `use` needs to be told.
        let folder = metadata_text(&tree["meta"]["odds-dir"]);
        let name = Path::new(&folder).join("<pandoc>").display().to_string();
        percent_comments::restore(&mut tree["blocks"])?;
        let draft = Source::new(name, outline::write(&mut tree["blocks"]));
        Ok(Self { tree, draft })
    }

    /// What Pandoc expects back, for output in `format`.
    pub fn filled(mut self, reading: &Reading, style: &Style, format: &str) -> Value {
        // Version 1.21 came with Pandoc 2.10.
        let version = [0, 1].map(|part| self.tree["pandoc-api-version"][part].as_u64());
        let writer = Writer { simple_tables: version[0].is_some() && version < [Some(1), Some(21)] };
        fill(&mut self.tree["blocks"], reading, style, &writer);
        if ["latex", "beamer", "pdf"].contains(&format) {
            tex::make_safe(&mut self.tree);
        }
        self.tree
    }
}

fn metadata_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(metadata_text).collect(),
        Value::Object(node) if node.get("t").is_some_and(|kind| kind == "Space") => " ".to_owned(),
        Value::Object(_) => metadata_text(&value["c"]),
        _ => String::new(),
    }
}

fn fill(value: &mut Value, reading: &Reading, style: &Style, writer: &Writer) {
    match value {
        Value::Object(node) => node.values_mut().for_each(|inner| fill(inner, reading, style, writer)),
        Value::Array(items) => {
            for mut item in std::mem::take(items) {
                let place = item.as_object_mut().and_then(|node| node.shift_remove(PLACE));
                let found = place.and_then(|at| {
                    reading.fillings.binary_search_by_key(&at.as_u64()?, |(range, _)| range.start as u64).ok()
                });
                match found.map(|index| &reading.fillings[index].1) {
                    Some(Filling::Block { shown, answers }) => {
                        items.extend(shown.then(|| nodes::code_block("oddsmith", item["c"][1].take())));
                        items.extend(writer.blocks(&printed(answers, style, &mut |plot| Plot::embedded(&plot))));
                    }
                    Some(Filling::Span(text)) => items.extend(nodes::words(text)),
                    Some(Filling::Statements { table: Some(table) }) if item["t"] == "RawBlock" => {
                        items.extend(writer.blocks(&markdown_of(table)));
                    }
                    Some(Filling::Claim | Filling::Statements { .. }) => {}
                    None => {
                        fill(&mut item, reading, style, writer);
                        items.push(item);
                    }
                }
            }
        }
        _ => {}
    }
}
