//! The lines of a draft: front matter, line endings, and the margins of lists and quotes.

use pulldown_cmark::Options;

/// The Markdown that drafts are written in.
pub(super) const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Where the Markdown starts, after any byte-order mark and front matter. The parser's own option for front matter
/// would also swallow whatever stands between two rules further down.
pub(super) fn body_start(text: &str) -> usize {
    let start = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
    let closers: &[&str] = match line_at(text, start).trim_end() {
        "---" => &["---", "..."],
        "+++" => &["+++"],
        _ => return start,
    };
    let mut at = next_line(text, start);
    if line_at(text, at).trim().is_empty() {
        return start;
    }
    while at < text.len() {
        if closers.contains(&line_at(text, at).trim_end()) {
            return next_line(text, at);
        }
        at = next_line(text, at);
    }
    start
}

/// The same bytes, with every line ending in a line feed, since the parser misreads a lone carriage return.
pub(super) fn with_line_feeds(text: &str) -> String {
    let lone = |at: usize| !text[at + 1..].starts_with('\n');
    text.char_indices().map(|(at, c)| if c == '\r' && lone(at) { '\n' } else { c }).collect()
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    let first = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
    text[..at].rfind(['\n', '\r']).map_or(first.min(at), |end| end + 1)
}

/// From `at` to the end of its line, without the line ending.
pub(super) fn line_at(text: &str, at: usize) -> &str {
    text[at..].split(['\n', '\r']).next().unwrap_or_default()
}

/// The line above the one that starts at `start`.
pub(super) fn line_above(text: &str, start: usize) -> &str {
    let before = text[..start].strip_suffix("\r\n").or_else(|| text[..start].strip_suffix(['\n', '\r']));
    before.map_or("", |before| &before[line_start(before, before.len())..])
}

pub(super) fn next_line(text: &str, at: usize) -> usize {
    let end = at + line_at(text, at).len();
    (end + if text[end..].starts_with("\r\n") { 2 } else { 1 }).min(text.len())
}

/// What starts a new line in the same list item or quote as the block at `at`, with the line ending used there.
pub(super) fn line_break(text: &str, at: usize) -> String {
    let start = line_start(text, at);
    let (before, after) = (&text[..start], &text[at + line_at(text, at).len()..]);
    let used = |ending: &&str| if after.is_empty() { before.ends_with(ending) } else { after.starts_with(ending) };
    let ending = ["\r\n", "\r"].into_iter().find(used).unwrap_or("\n");
    let margin = text[start..at].split('<').next().unwrap_or_default();
    ending.chars().chain(margin.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' })).collect()
}

/// Whether a line holds nothing but the margin of a quote.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c == '>' || c.is_whitespace())
}

/// The same bytes, with the marks of `depth` quotes blanked out on every line but the first.
pub(super) fn unquoted(text: &str, depth: usize) -> String {
    let mut marks = 0;
    let blanked = |c: char| {
        match c {
            '\n' => marks = depth,
            '>' if marks > 0 => {
                marks -= 1;
                return ' ';
            }
            ' ' | '\t' => {}
            _ => marks = 0,
        }
        c
    };
    text.chars().map(blanked).collect()
}
