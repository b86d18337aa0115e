//! Draws a diagnostic with miette.

use std::fmt;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents, ThemeCharacters, ThemeStyles,
};
use oddsmith::render::Style;
use oddsmith::render::words::{one_line, picture, shortened, visible, width, wrapped, wrapped_around_code};
use oddsmith::{Diagnostic, Place, Severity};

/// The line number and the frame to the left of the code.
const GUTTER: usize = 10;
/// A place that spans more lines is shown by its first.
const MOST_LINES: usize = 5;
/// A message may quote a name or a value of any length.
const MOST_MESSAGE: usize = 2000;

/// The whole report, ending in a line end.
pub(crate) fn report(diagnostic: &Diagnostic, style: &Style) -> String {
    let room = style.width.saturating_sub(GUTTER).max(20);
    // Wrapped here, since miette would break a line in the middle of the code to type.
    let plain = |text: &str, room: usize| {
        let rows = text.lines().flat_map(|line| wrapped_around_code(&shortened(&visible(line), MOST_MESSAGE), room));
        rows.collect::<Vec<_>>().join("\n")
    };
    let prefix = if diagnostic.severity() == Severity::Warning { "warning: " } else { "" };
    let mut page = Page {
        severity: diagnostic.severity(),
        message: plain(&format!("{prefix}{}", diagnostic.message()), room + 4),
        help: diagnostic.help().map(|help| plain(help, room)),
        room,
        text: String::new(),
        snippets: Vec::new(),
        labels: Vec::new(),
    };
    if let Some(place) = diagnostic.place() {
        page.mark(place, diagnostic.label());
    }
    for (place, label) in diagnostic.related() {
        page.mark(place, Some(label));
    }
    let styles = if style.color { ThemeStyles::ansi() } else { ThemeStyles::none() };
    let theme = GraphicalTheme { characters: ThemeCharacters::unicode(), styles };
    let handler = GraphicalReportHandler::new_themed(theme).with_width(style.width).with_break_words(false);
    let mut drawn = String::new();
    match handler.render_report(&mut drawn, &page) {
        Ok(()) => page.with_landmarks(drawn, style).lines().map(|line| format!("{}\n", line.trim_end())).collect(),
        Err(fmt::Error) => one_line(&diagnostic.to_string()) + "\n",
    }
}

/// miette reads one source, counts bytes and prints lines of any length. So it is given one text, made of the
/// marked lines of every source, cleaned and cut to fit.
#[derive(Debug)]
struct Page {
    severity: Severity,
    message: String,
    help: Option<String>,
    room: usize,
    text: String,
    snippets: Vec<Snippet>,
    labels: Vec<LabeledSpan>,
}

#[derive(Debug)]
struct Snippet {
    /// The first place marked in it, which its heading names.
    place: Place,
    /// The bytes of the source that it shows.
    shows: Range<usize>,
    /// Where those start in the page's text.
    start: usize,
    /// All that it takes up in the page's text, with any `…`.
    extent: Range<usize>,
}

impl Page {
    /// A line's number means nothing to someone who works in a word processor.
    fn with_landmarks(&self, drawn: String, style: &Style) -> String {
        self.snippets.iter().filter(|one| one.place.landmark().is_some()).fold(drawn, |drawn, Snippet { place, .. }| {
            let numbered = format!("{}:{}:{}", one_line(place.file()), place.line(), place.column());
            let named = wrapped(&one_line(&place.to_string()), style.width.saturating_sub(GUTTER).max(20));
            let margin = drawn.find(&numbered).map_or("", |at| drawn[..at].rsplit('\n').next().unwrap_or_default());
            let margin = " ".repeat(margin.chars().take_while(|&c| c == ' ').count());
            drawn.replacen(&numbered, &named.join(&format!("\n{margin}│  ")), 1)
        })
    }

    fn mark(&mut self, place: &Place, label: Option<&str>) {
        let source = place.source().text();
        let (shows, marked) = window(source, place.range(), self.room);
        let holds = |snippet: &Snippet| {
            std::ptr::eq(snippet.place.source().text(), source)
                && snippet.shows.start <= marked.start
                && marked.end <= snippet.shows.end
        };
        let index = self.snippets.iter().position(holds).unwrap_or_else(|| self.add(place, shows));
        let snippet = &self.snippets[index];
        let before = cleaned(&source[snippet.shows.start..marked.start]);
        let inside = cleaned(&source[marked]);
        let indent = width(before.rsplit('\n').next().unwrap_or_default()) + width(&inside).min(self.room) / 2;
        let room = self.room.saturating_sub(indent + 2).max(16);
        let label = label.map(|label| wrapped(&shortened(&one_line(label), MOST_MESSAGE), room).join("\n"));
        self.labels.push(LabeledSpan::new(label, snippet.start + before.len(), inside.len().max(1)));
    }

    fn add(&mut self, place: &Place, shows: Range<usize>) -> usize {
        let source = place.source().text();
        let from = self.text.len();
        if shows.start > line_around(source, shows.start).start {
            self.text.push('…');
        }
        let start = self.text.len();
        self.text += &cleaned(&source[shows.clone()]);
        // The space gives a place at the very end of a line something to underline.
        self.text += if shows.end < line_around(source, shows.end).end { "…\n" } else { " \n" };
        self.snippets.push(Snippet { place: place.clone(), shows, start, extent: from..self.text.len() });
        self.snippets.len() - 1
    }
}

fn cleaned(code: &str) -> String {
    let lines = code.replace("\r\n", "\n");
    lines.chars().map(|c| if matches!(c, '\n' | '\r') { '\n' } else { picture(c) }).collect()
}

fn line_around(text: &str, at: usize) -> Range<usize> {
    let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8().min(at) } else { 0 };
    let start = text[..at].rfind(['\n', '\r']).map_or(first, |end| end + 1);
    start..text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length)
}

/// The bytes to show, and the part of `marked` that lies among them.
fn window(text: &str, marked: Range<usize>, room: usize) -> (Range<usize>, Range<usize>) {
    let start = text.floor_char_boundary(marked.start);
    let end = start + text[start..text.floor_char_boundary(marked.end).max(start)].trim_end_matches(['\n', '\r']).len();
    let first = line_around(text, start);
    let all = first.start..line_around(text, end).end;
    let fits = |line: &str| line.len() <= 4 * room && width(&cleaned(line)) <= room;
    if all.len() <= MOST_LINES * 4 * room
        && cleaned(&text[all.clone()]).lines().enumerate().all(|(i, line)| i < MOST_LINES && fits(line))
    {
        return (all, start..end);
    }
    let end = end.min(first.end);
    let after = bytes_within(text[start..first.end].chars(), room * 2 / 3);
    let before = bytes_within(text[first.start..start].chars().rev(), room - 2 - width(&text[start..start + after]));
    let from = start - before;
    let to = from + bytes_within(text[from..first.end].chars(), room - 2);
    (from..to.max(start), start..end.min(to).max(start))
}

/// The bytes of as many characters as fit in `room` columns. Each counts as one column at least.
fn bytes_within(chars: impl Iterator<Item = char>, room: usize) -> usize {
    let mut used = 0;
    let fits = |&c: &char| {
        used += width(picture(c).encode_utf8(&mut [0; 4])).max(1);
        used <= room
    };
    chars.take_while(fits).map(char::len_utf8).sum()
}

impl SourceCode for Page {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // Refusing a span that reaches across two snippets keeps miette from joining them.
        let holds =
            |one: &&Snippet| one.extent.contains(&span.offset()) && span.offset() + span.len() <= one.extent.end;
        let Snippet { place, extent, .. } = self.snippets.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let text = &self.text[extent.clone()];
        let (name, line, column) = (one_line(place.file()), place.line() - 1, place.column() - 1);
        let lines = text.lines().count();
        Ok(Box::new(MietteSpanContents::new_named(name, text.as_bytes(), extent.clone().into(), line, column, lines)))
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Page {}

impl miette::Diagnostic for Page {
    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.severity == Severity::Warning { miette::Severity::Warning } else { miette::Severity::Error })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
