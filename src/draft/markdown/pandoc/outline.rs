//! Writes Pandoc's blocks as a flat draft, and marks each node that holds script text with its place there.

use serde_json::Value;

use super::PLACE;
use crate::draft::markdown::marks::{comment_code, shows_source, span_code};
use crate::render::markdown::escape;

pub(super) fn write(blocks: &mut Value) -> String {
    let mut outline = Outline { text: String::new(), in_cell: false, notes: 0, in_note: false };
    outline.walk(blocks);
    outline.text
}

struct Outline {
    text: String,
    in_cell: bool,
    /// How many footnotes have been written.
    notes: usize,
    in_note: bool,
}

fn items(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

/// More backticks than any that `code` holds in a row.
fn ticks(code: &str, least: usize) -> String {
    "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(least - 1) + 1)
}

impl Outline {
    fn walk(&mut self, value: &mut Value) {
        if let Value::Array(items) = value {
            return items.iter_mut().for_each(|item| self.walk(item));
        }
        let Some(kind) = value["t"].as_str().map(str::to_owned) else { return };
        let literal = value["c"][1].as_str().unwrap_or_default().to_owned();
        match kind.as_str() {
            "Str" => {
                // Obsidian's highlights stay what they are.
                self.text += &escape(value["c"].as_str().unwrap_or_default()).replace("\\==", "==");
            }
            "Space" => self.text.push(' '),
            "SoftBreak" | "LineBreak" => self.push(if self.in_cell { " " } else { "\n" }),
            "Math" => self.text += &escape(&literal.replace('\\', "")),
            "Code" if span_code(&literal).is_some() => {
                self.script(value, &format!("{0} {literal} {0} ", ticks(&literal, 1)))
            }
            "Code" => self.text += &format!("<b>{}</b>", escape(&literal)),
            "CodeBlock" => self.code_block(value, &literal),
            "RawInline" | "RawBlock" if value["c"][0] == "html" => {
                if comment_code(&literal).is_some()
                    && literal.trim_end().find("-->") == Some(literal.trim_end().len() - 3)
                {
                    self.script(value, literal.trim_end());
                } else if kind == "RawInline" || literal.contains("<!--") {
                    self.push(&literal);
                }
                if kind == "RawBlock" {
                    self.end_block();
                }
            }
            "Quoted" => {
                let single = value["c"][0]["t"] == "SingleQuote";
                self.text.push(if single { '‘' } else { '“' });
                self.walk(&mut value["c"]);
                self.text.push(if single { '’' } else { '”' });
            }
            "Strong" | "Emph" | "Underline" | "Strikeout" | "SmallCaps" | "Link" | "Image" | "Span" => {
                self.text += "<b>";
                self.walk(&mut value["c"]);
                self.text += "</b>";
            }
            "Para" | "Plain" | "Header" | "LineBlock" | "Table" => {
                if kind == "Table" && !self.in_cell {
                    self.table(&mut value["c"])
                } else {
                    self.walk(&mut value["c"])
                }
                self.end_block();
                if !self.in_cell {
                    self.notes(value);
                }
            }
            "DefinitionList" => {
                for part in items(value.get_mut("c")).flat_map(|entry| items(Some(entry))) {
                    self.walk(part);
                    self.end_block();
                }
            }
            "Note" => {}
            _ => value.get_mut("c").into_iter().for_each(|content| self.walk(content)),
        }
    }

    fn script(&mut self, node: &mut Value, text: &str) {
        node[PLACE] = self.text.len().into();
        // An include here would move every place after it.
        let text = text.replace("{{#", "\\{{#");
        self.push(&if self.in_cell { text.replace('|', "\\|").replace('\n', " ") } else { text });
    }

    /// Text that may hold line ends, after which a footnote is indented.
    fn push(&mut self, text: &str) {
        self.text += &text.replace('\n', if self.in_note { "\n    " } else { "\n" });
    }

    fn end_block(&mut self) {
        self.push(if self.in_cell { " " } else { "\n\n" });
    }

    fn code_block(&mut self, node: &mut Value, code: &str) {
        let mut classes = node["c"][0][1].as_array().into_iter().flatten().filter_map(Value::as_str);
        if let Some(class) = classes.find(|class| shows_source(class).is_some()).filter(|_| !self.in_cell) {
            let block = format!("{0}{class}\n{code}\n{0}", ticks(code, 3));
            self.script(node, &block);
            self.end_block();
        }
    }

    /// Footnotes follow their paragraph, so as not to break it.
    fn notes(&mut self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.notes(item)),
            Value::Object(_) if value["t"] == "Note" && !self.in_note => {
                self.notes += 1;
                self.in_note = true;
                self.push(&format!("[^{}]: Note\n\n", self.notes));
                self.walk(&mut value["c"]);
                self.in_note = false;
                self.text.push('\n');
            }
            Value::Object(node) => node.values_mut().for_each(|inner| self.notes(inner)),
            _ => {}
        }
    }

    /// A table is its attributes, caption, columns, head, bodies and foot. Before Pandoc 2.10 it was its caption,
    /// alignments, widths, header and rows.
    fn table(&mut self, table: &mut Value) {
        let columns = table[2].as_array().map_or(1, Vec::len);
        let (caption, rows): (_, Vec<&mut Value>) = match table.as_array_mut().map(Vec::as_mut_slice) {
            Some([_, caption, _, head, bodies, foot]) => {
                let bodies = items(Some(bodies)).flat_map(|body| items(Some(body)).skip(2));
                let parts = head.get_mut(1).into_iter().chain(bodies).chain(foot.get_mut(1));
                let mut parts =
                    parts.map(|rows| items(Some(rows)).filter_map(|row| row.get_mut(1)).collect::<Vec<_>>());
                let head = parts.next().unwrap_or_default();
                if head.is_empty() {
                    self.header(columns, &mut Value::Null);
                }
                let mut head = head.into_iter();
                head.next().into_iter().for_each(|header| self.header(columns, header));
                (caption, head.chain(parts.flatten()).collect())
            }
            Some([caption, _, _, header, rows]) => {
                self.header(columns, header);
                (caption, items(Some(rows)).collect())
            }
            _ => return,
        };
        rows.into_iter().for_each(|cells| self.row(cells, 0));
        self.push("\n");
        self.walk(caption);
    }

    fn header(&mut self, columns: usize, cells: &mut Value) {
        self.row(cells, columns);
        self.push(&format!("{}|\n", "|-".repeat(columns)));
    }

    /// With empty cells up to `least`.
    fn row(&mut self, cells: &mut Value, least: usize) {
        self.in_cell = true;
        let missing = least.saturating_sub(cells.as_array().map_or(0, Vec::len));
        for cell in items(Some(cells)) {
            self.text += "| ";
            self.walk(cell);
        }
        self.push(&format!("{}|\n", "| ".repeat(missing)));
        self.in_cell = false;
    }
}
