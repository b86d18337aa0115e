//! Rewrites what editors and formatters add to a draft as plain CommonMark, which the parser then reads as the author
//! meant it. Every byte keeps its offset, so a place in the result is a place in the draft.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::layout::{DIALECT, body_start, is_blank, line_at, line_start, unquoted, with_line_feeds};
use super::marks::{INSTRUCTION, closer, comment_code};
use super::obsidian;
use crate::diagnostic::Span;
use crate::draft::found::{Edit, labelled_code, spliced};
use crate::eval::builtins;
use crate::syntax;
use crate::syntax::ast::{Expr, ExprKind};

pub(super) struct Plain {
    pub text: String,
    /// Where the Markdown starts.
    pub start: usize,
    /// The author's own `%% comments %%`, which are blanked out.
    pub asides: Vec<Range<usize>>,
}

impl Plain {
    pub fn of(draft: &str) -> Self {
        let mut text = with_line_feeds(draft);
        let start = body_start(&text);
        let body = text.split_off(start);
        let is_ours = |comment: &Range<usize>| labelled_code(&body[comment.start + 2..comment.end - 2]).is_some();
        let (ours, asides): (Vec<_>, Vec<_>) = obsidian::comments(&body).into_iter().partition(is_ours);
        let edits = ours.into_iter().flat_map(|comment| with_marks(comment, INSTRUCTION));
        let edits: Vec<_> = edits.chain(asides.iter().flat_map(|aside| blanked(&body, aside.clone()))).collect();
        let body = spliced(&body, &edits);
        let body = spliced(&body, &unwrapped(&body));
        let edits: Vec<_> = obsidian::highlights(&body).into_iter().flat_map(|h| with_marks(h, ["~~"; 2])).collect();
        let asides = asides.into_iter().map(|aside| start + aside.start..start + aside.end).collect();
        Self { text: text + &spliced(&body, &edits), start, asides }
    }
}

fn with_marks(range: Range<usize>, [open, close]: [&str; 2]) -> [Edit; 2] {
    [
        Edit { range: range.start..range.start + open.len(), text: open.to_owned() },
        Edit { range: range.end - close.len()..range.end, text: close.to_owned() },
    ]
}

fn spaces(range: Range<usize>) -> Edit {
    Edit { text: " ".repeat(range.len()), range }
}

/// Line by line, keeping the margins of quotes.
fn blanked(text: &str, aside: Range<usize>) -> Vec<Edit> {
    let (mut edits, mut at) = (Vec::new(), aside.start);
    for line in text[aside].split_inclusive('\n') {
        let margin = line.len() - line.trim_start_matches([' ', '\t', '>']).len();
        let range = at + margin..at + line.trim_end_matches(['\r', '\n']).len();
        let leads = !text[line_start(text, range.start)..range.start].contains(char::is_alphabetic);
        // Four spaces would turn the words after it into code, where an empty tag does not.
        edits.push(match leads && range.len() > 3 && !is_blank(line_at(text, range.end)) {
            true => Edit { text: format!("<x{}>", " ".repeat(range.len() - 3)), range },
            false => spaces(range),
        });
        at += line.len();
    }
    edits
}

/// A formatter may wrap a line just before a claim's comment. Markdown then ends the paragraph there, takes the rest
/// of that line for raw HTML, and starts a new paragraph below it. These edits join the three again.
fn unwrapped(text: &str) -> Vec<Edit> {
    let (mut edits, mut quotes) = (Vec::new(), 0);
    // Where the last words ended, and whether that was on a wrapped line.
    let (mut words_end, mut wrapped) = (None, false);
    let runs_on = |end: usize| !text[..end].trim_end().ends_with(['.', '!', '?', ':']);
    for (event, range) in Parser::new_ext(text, DIALECT).into_offset_iter() {
        match event {
            Event::Start(Tag::HtmlBlock) => {
                let claim = leading_claim(&text[range.clone()], quotes);
                let follows = |&end: &usize| {
                    text[end..range.start].matches('\n').count() < 2
                        || runs_on(end) && !claim.as_ref().is_some_and(is_table)
                };
                let gap = words_end.filter(follows).filter(|_| claim.is_some());
                // `odds: skip` reads as an expression, but may speak of the table below.
                let gap = gap.filter(|_| {
                    !(text[range.clone()].contains("skip") && text[range.end..].trim_start().starts_with('|'))
                });
                edits.extend(gap.map(|end| spaces(end..range.start)));
                words_end = gap.map(|_| range.start + text[range].trim_end().len());
                wrapped = true;
            }
            Event::Start(Tag::Paragraph) => {
                edits.extend(words_end.take().filter(|&end| wrapped && runs_on(end)).map(|e| spaces(e..range.start)));
            }
            Event::Text(_)
            | Event::Code(_)
            | Event::InlineHtml(_)
            | Event::FootnoteReference(_)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {
                (words_end, wrapped) = (Some(range.end), false);
            }
            Event::Start(Tag::BlockQuote(_)) => (quotes, words_end) = (quotes + 1, None),
            Event::End(TagEnd::BlockQuote(_)) => (quotes, wrapped) = (quotes - 1, false),
            Event::End(TagEnd::Item | TagEnd::List(_)) => wrapped = false,
            Event::Html(_) | Event::End(TagEnd::HtmlBlock | TagEnd::Paragraph) => {}
            _ => words_end = None,
        }
    }
    // A link's definition leaves no event, and may stand in the gap.
    edits.retain(|edit| is_blank(&text[edit.range.clone()]));
    edits
}

/// The expression of a comment that holds nothing else.
fn leading_claim(html: &str, quotes: usize) -> Option<Expr> {
    let html = unquoted(html.trim_start(), quotes);
    let (code, _) = comment_code(&html)?.split_once(closer(&html))?;
    Some(syntax::parse_formatted(code, Span::new(Default::default(), 0..code.len())).ok()?.0)
}

/// A call of a design tool stands for a table, so the words above it are a caption and no figure.
fn is_table(claim: &Expr) -> bool {
    let ExprKind::Call { callee, .. } = &claim.kind else { return false };
    matches!(&callee.kind, ExprKind::Name(name) if builtins::function(name).is_some_and(|entry| entry.is_design_tool()))
}
