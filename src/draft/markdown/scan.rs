//! Finds the blocks, spans and comments of a draft that are meant for oddsmith.

use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::footnotes::put_in_reading_order;
use super::layout::{DIALECT, line_at, next_line, unquoted};
use super::marks::{OPEN, closer, comment_code, is_garbled_comment, shows_source, span_code};
use super::plain::Plain;
use crate::draft::found::{Below, Cell, Context, Found, Kind, Piece, Prose, Row};

const UNCLOSED: Kind = Kind::Flawed(
    "this comment is never closed",
    "end it with --> in the same paragraph or cell, where a | must be written \\|",
);
const GARBLED: Kind = Kind::Flawed(
    "this is not quite an odds comment",
    "start it with <!-- odds: and end it with -->, each with two plain hyphens",
);
const HTML_TABLE: Below = Below::Unfit(
    "the table below this comment is in HTML",
    "write it in Markdown, or give each figure a claim of its own",
);
const MORE_HTML: Below = Below::Unfit(
    "Markdown sees no table below this comment",
    "give the comment a line of its own, with a blank line above it",
);

pub(crate) fn scan(draft: &str) -> Found {
    let Plain { text, start, asides } = Plain::of(draft);
    let mut scanner = Scanner { text: &text, ..Scanner::default() };
    for (event, range) in Parser::new_ext(&text[start..], DIALECT).into_offset_iter() {
        scanner.take_in(event, range.start + start..range.end + start);
    }
    let aside = |range: Range<usize>| Piece::new(range.clone(), range.start, "", Kind::Aside);
    scanner.pieces.extend(asides.into_iter().map(aside));
    put_in_reading_order(&mut scanner.pieces, &text, start);
    scanner.take_prose();
    Found { pieces: scanner.pieces, passages: scanner.passages, tables: scanner.tables }
}

struct OpenTable {
    /// The comment above it.
    comment: Option<usize>,
    caption: Option<Cell>,
    rows: Vec<Row>,
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    pieces: Vec<Piece>,
    prose: Prose,
    passages: Vec<Prose>,
    tables: Vec<Range<usize>>,
    /// Where the last text ended, to tell an escape from a backslash that is itself text.
    read_to: usize,
    quotes: usize,
    in_code: bool,
    /// The `odds` block being read.
    block: Option<Piece>,
    /// The comment that the next block stands below.
    above: Option<usize>,
    /// The comment above the paragraph that came last.
    above_caption: Option<usize>,
    /// That paragraph.
    paragraph: Option<Cell>,
    table: Option<OpenTable>,
    pieces_before_cell: usize,
}

impl Scanner<'_> {
    fn take_in(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }) => {
                self.prose.open_emphasis();
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image) => {
                self.prose.close_emphasis();
            }
            Event::Start(tag) => self.start(&tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(_) if self.in_code => {
                if let Some(block) = &mut self.block {
                    block.range.end = block.range.end.max(range.end);
                }
            }
            Event::Text(text) => self.words(&text, range),
            Event::Code(code) => self.code_span(&code, range),
            Event::InlineHtml(_) => self.inline_html(range),
            Event::SoftBreak | Event::HardBreak => self.prose.push(" ", range, Context::Markdown),
            Event::Rule => self.above = None,
            _ => {}
        }
    }

    fn take_prose(&mut self) -> Prose {
        let prose = take(&mut self.prose);
        self.passages.extend(prose.text().contains(|c: char| c.is_ascii_digit()).then(|| prose.clone()));
        prose
    }

    fn start(&mut self, tag: &Tag, range: Range<usize>) {
        self.take_prose();
        let above_caption = self.above_caption.take();
        if matches!(tag, Tag::HtmlBlock) {
            return self.html_block(range);
        }
        let above = self.above.take();
        match tag {
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::CodeBlock(kind) => {
                self.in_code = true;
                let CodeBlockKind::Fenced(info) = kind else { return };
                let class = info.trim_start_matches(['{', '.']).split([' ', '\t', ',', '}']).next();
                let code_start = range.start + line_at(self.text, range.start).len();
                self.block = class
                    .and_then(shows_source)
                    .map(|show| Piece::new(range.start..code_start, code_start, "", Kind::Block { show }));
            }
            Tag::Table(_) => {
                self.tables.push(range);
                let caption = self.paragraph.take().filter(|_| above.is_none());
                self.table = Some(OpenTable { comment: above.or(above_caption), caption, rows: Vec::new() });
            }
            Tag::TableHead | Tag::TableRow => {
                if let Some(OpenTable { comment: Some(_), rows, .. }) = &mut self.table {
                    rows.push(Row { range, cells: Vec::new() });
                }
            }
            Tag::TableCell => self.pieces_before_cell = self.pieces.len(),
            Tag::Paragraph if line_at(self.text, range.start).matches('|').count() > 1 => {
                self.set_below(above, Below::BrokenTable(range.start..next_line(self.text, range.start)));
            }
            Tag::Paragraph => self.above_caption = above,
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        let prose = self.take_prose();
        if !matches!(tag, TagEnd::HtmlBlock) {
            self.above = None;
        }
        let row = self.table.as_mut().and_then(|table| table.rows.last_mut());
        match (tag, row) {
            (TagEnd::BlockQuote(_), _) => self.quotes -= 1,
            (TagEnd::Paragraph, _) if self.above_caption.is_some() => {
                self.paragraph = Some(Cell { range, label: String::new(), prose: Some(prose) });
            }
            (TagEnd::CodeBlock, _) => {
                self.in_code = false;
                if let Some(block) = self.block.take() {
                    let code = unquoted(&self.text[block.code_start..block.range.end], self.quotes);
                    let end = self.text[..range.end].trim_end().len();
                    self.pieces.push(Piece { range: range.start..end, code, ..block });
                }
            }
            (TagEnd::TableCell, Some(row)) => {
                let padding = range.is_empty() && !self.text[range.end..].starts_with('|');
                if !padding && range.start < row.range.end {
                    let own = &self.pieces[self.pieces_before_cell..];
                    let claimed = own.iter().filter_map(|piece| match &piece.kind {
                        Kind::Claim(before) => Some(before.text()),
                        _ => None,
                    });
                    let label = claimed.chain([prose.text()]).collect::<String>().trim().to_owned();
                    row.cells.push(Cell { range, label, prose: own.is_empty().then_some(prose) });
                }
            }
            (TagEnd::TableRow, Some(row)) => {
                let read = row.cells.last().map_or(range.start, |cell| cell.range.end).min(range.end);
                let rest = self.text[read..range.end].trim_matches(|c: char| c == '|' || c.is_whitespace());
                let surplus = rest.split_terminator('|').map(|_| Cell {
                    range: read..range.end,
                    label: String::new(),
                    prose: None,
                });
                row.cells.extend(surplus);
            }
            (TagEnd::Table, _) => {
                if let Some(OpenTable { comment, caption, rows }) = self.table.take() {
                    let below = match caption {
                        Some(caption) => Below::Captioned(caption, rows),
                        None => Below::Table(rows),
                    };
                    self.set_below(comment, below);
                }
            }
            _ => {}
        }
    }

    fn set_below(&mut self, above: Option<usize>, below: Below) {
        if let Some(index) = above {
            self.pieces[index].kind = Kind::Statements(below);
        }
    }

    fn words(&mut self, mut text: &str, mut range: Range<usize>) {
        let escaped = range.start > self.read_to && self.text[..range.start].ends_with('\\');
        self.read_to = range.end;
        if escaped && text.starts_with(|c: char| c.is_ascii_punctuation()) {
            self.prose.push(&text[..1], range.start - 1..range.start + 1, Context::Markdown);
            (text, range) = (&text[1..], range.start + 1..range.end);
        }
        for (at, _) in self.text[range.clone()].match_indices('<') {
            if comment_code(&self.text[range.start + at..]).is_some() {
                self.flawed(range.start + at, UNCLOSED);
            }
            self.note_if_garbled(range.start + at);
        }
        self.prose.push(text, range, Context::Markdown);
    }

    fn note_if_garbled(&mut self, at: usize) {
        if is_garbled_comment(&self.text[at..]) {
            self.flawed(at, GARBLED);
        }
    }

    fn flawed(&mut self, at: usize, kind: Kind) {
        let range = at..self.text.ceil_char_boundary(at + OPEN.len());
        self.pieces.push(Piece::new(range, at, "", kind));
    }

    fn code_span(&mut self, seen: &str, range: Range<usize>) {
        let typed = unquoted(&self.text[range.clone()], self.quotes);
        let ticks = typed.len() - typed.trim_start_matches('`').len();
        if let Some(code) = span_code(&typed[ticks..typed.len() - ticks]) {
            self.take_prose();
            return self.push_inline(range.clone(), range.end - ticks - code.len(), code, Kind::Span);
        }
        let start = range.start + typed[ticks..].find(seen).map_or(ticks, |at| ticks + at);
        let end = if typed.contains(seen) { start + seen.len() } else { range.end - ticks };
        self.prose.open_emphasis();
        self.prose.push(seen, start..end, Context::Code);
        self.prose.close_emphasis();
    }

    fn inline_html(&mut self, range: Range<usize>) {
        let html = unquoted(&self.text[range.clone()], self.quotes);
        match html.strip_suffix(closer(&html)).and_then(comment_code) {
            Some(code) => {
                let kind = Kind::Claim(self.take_prose());
                self.push_inline(range.clone(), range.end - closer(&html).len() - code.len(), code, kind);
            }
            None => self.tag(&html, range),
        }
    }

    fn tag(&mut self, tag: &str, range: Range<usize>) {
        self.note_if_garbled(range.start);
        if tag.get(.."<table".len()).is_some_and(|start| start.eq_ignore_ascii_case("<table")) {
            self.set_below(self.above, HTML_TABLE);
        }
        self.prose.push_tag(tag, range);
    }

    /// Editors wrap a paragraph anywhere, so a line break in one means nothing.
    fn push_inline(&mut self, range: Range<usize>, code_start: usize, code: &str, kind: Kind) {
        let mut plain = code.replace(['\r', '\n'], " ");
        if self.table.is_some() {
            plain = plain.replace("\\|", "|");
            plain += &" ".repeat(code.len() - plain.len());
        }
        self.pieces.push(Piece::new(range, code_start, plain, kind));
    }

    /// The parser gives raw HTML in one lump, which may hold several comments, and claims in its own cells.
    fn html_block(&mut self, range: Range<usize>) {
        let html = unquoted(&self.text[range.clone()], self.quotes);
        let (mut rest, mut alone) = (html.as_str(), true);
        let is_program = html.contains("<style") || html.contains("<script");
        while !rest.is_empty() {
            let at = range.end - rest.len();
            let close = closer(rest);
            let length = if rest.starts_with(OPEN) || comment_code(rest).is_some() {
                rest.find(close).map_or(rest.len(), |end| end + close.len())
            } else if let Some(tag) = rest.strip_prefix('<') {
                let inside = tag.find(['<', '>']).unwrap_or(tag.len());
                1 + inside + usize::from(tag[inside..].starts_with('>'))
            } else {
                rest.find('<').unwrap_or(rest.len())
            };
            let (part, range) = (&rest[..length], at..at + length);
            rest = &rest[length..];
            match comment_code(part).map(|code| code.strip_suffix(close)) {
                Some(Some(code)) => {
                    let (code_start, prose) = (range.end - close.len() - code.len(), self.take_prose());
                    if alone {
                        self.above = Some(self.pieces.len());
                        let whole_block =
                            (html.trim_start().starts_with(OPEN) || html.trim() == part) && rest.trim().is_empty();
                        let kind = Kind::Statements(if whole_block { Below::Other } else { MORE_HTML });
                        self.pieces.push(Piece::new(range, code_start, code, kind));
                    } else {
                        self.push_inline(range, code_start, code, Kind::Claim(prose));
                    }
                }
                Some(None) => self.flawed(at, UNCLOSED),
                None if part.starts_with('<') => self.tag(part, range),
                None => {
                    self.above = self.above.filter(|_| part.trim().is_empty());
                    let last_line = part.rsplit('\n').next().unwrap_or_default();
                    alone = last_line.trim().is_empty() && (alone || part.contains('\n'));
                    self.prose.push(part, range, if is_program { Context::Code } else { Context::Html });
                }
            }
        }
    }
}
