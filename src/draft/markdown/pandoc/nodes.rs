//! Pandoc's nodes for the Markdown that answers are printed in.

use pulldown_cmark::{Alignment, Event, Parser, Tag};
use serde_json::{Value, json};

use crate::draft::markdown::layout::DIALECT;

pub(super) struct Writer {
    /// Whether tables have the form that they had before Pandoc 2.10.
    pub simple_tables: bool,
}

fn node(kind: &str, content: impl Into<Value>) -> Value {
    json!({"t": kind, "c": content.into()})
}

fn no_attributes() -> Value {
    json!(["", [], []])
}

pub(super) fn code_block(class: &str, code: Value) -> Value {
    node("CodeBlock", json!([["", [class], []], code]))
}

pub(super) fn words(text: &str) -> Vec<Value> {
    let mut inlines = Vec::new();
    for part in text.split_inclusive(|c: char| c.is_ascii_whitespace()) {
        let word = part.trim_ascii_end();
        inlines.extend((!word.is_empty()).then(|| node("Str", word)));
        inlines.extend((word != part).then(|| json!({"t": "Space"})));
    }
    inlines
}

impl Writer {
    pub fn blocks(&self, markdown: &str) -> Vec<Value> {
        self.children(&mut Parser::new_ext(markdown, DIALECT))
    }

    /// The nodes up to the end of the element that is open.
    fn children<'a>(&self, events: &mut impl Iterator<Item = Event<'a>>) -> Vec<Value> {
        let mut nodes = Vec::new();
        while let Some(event) = events.next() {
            match event {
                Event::End(_) => break,
                Event::Start(Tag::Table(alignments)) => {
                    let bold = nodes.pop_if(|last: &mut Value| {
                        last["t"] == "Para" && last["c"][0]["t"] == "Strong" && last["c"][1].is_null()
                    });
                    let caption = bold.map_or(json!([]), |mut line| line["c"][0]["c"].take());
                    nodes.push(self.table(&alignments, caption, self.children(events)));
                }
                Event::Start(tag) => nodes.push(element(tag, self.children(events))),
                Event::Text(text) => nodes.extend(words(&text)),
                Event::Code(code) => nodes.push(node("Code", json!([no_attributes(), &*code]))),
                Event::SoftBreak => nodes.push(json!({"t": "Space"})),
                Event::HardBreak | Event::InlineHtml(_) => nodes.push(json!({"t": "LineBreak"})),
                _ => {}
            }
        }
        nodes
    }

    /// `rows` starts with the header. A row is a list of cells, and a cell a list of blocks.
    fn table(&self, alignments: &[Alignment], caption: Value, mut rows: Vec<Value>) -> Value {
        let alignments = alignments.iter().map(|alignment| match alignment {
            Alignment::None => json!({"t": "AlignDefault"}),
            Alignment::Left => json!({"t": "AlignLeft"}),
            Alignment::Center => json!({"t": "AlignCenter"}),
            Alignment::Right => json!({"t": "AlignRight"}),
        });
        if self.simple_tables {
            let (widths, header) = (vec![0; alignments.len()], rows.remove(0));
            return node("Table", json!([caption, alignments.collect::<Vec<_>>(), widths, header, rows]));
        }
        let cell = |blocks: &Value| json!([no_attributes(), {"t": "AlignDefault"}, 1, 1, blocks]);
        let row = |cells: &Value| {
            json!([no_attributes(), cells.as_array().into_iter().flatten().map(cell).collect::<Vec<_>>()])
        };
        let columns: Vec<_> = alignments.map(|alignment| json!([alignment, {"t": "ColWidthDefault"}])).collect();
        let caption = if caption[0].is_null() { json!([]) } else { json!([node("Plain", caption)]) };
        let head = json!([no_attributes(), [row(&rows[0])]]);
        let body = json!([no_attributes(), 0, [], rows[1..].iter().map(row).collect::<Vec<_>>()]);
        node("Table", json!([no_attributes(), [null, caption], columns, head, [body], [no_attributes(), []]]))
    }
}

fn element(tag: Tag, mut children: Vec<Value>) -> Value {
    match tag {
        Tag::Strong => node("Strong", children),
        Tag::Emphasis => node("Emph", children),
        Tag::Image { dest_url, .. } => node("Image", json!([no_attributes(), children, [&*dest_url, ""]])),
        Tag::List(_) => node("BulletList", children),
        Tag::Item => {
            let words = children.iter().take_while(|child| child["t"] != "BulletList" && child["t"] != "Para").count();
            let blocks = children.split_off(words);
            [node("Plain", children)].into_iter().filter(|_| words > 0).chain(blocks).collect()
        }
        Tag::TableCell => json!([node("Plain", children)]),
        Tag::TableHead | Tag::TableRow => children.into(),
        _ => node("Para", children),
    }
}
