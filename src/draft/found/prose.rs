//! Text as a reader sees it, with the way back to the bytes that the author typed.

use std::ops::Range;

/// How text has to be written at some place in a draft for it to stay text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Context {
    #[default]
    Markdown,
    Html,
    Code,
    /// There is no markup.
    Plain,
}

/// The words of a paragraph or a cell, without their markup.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prose {
    text: String,
    runs: Vec<Run>,
    /// How much markup has gone by. Text on either side of markup cannot be replaced as one.
    markup: usize,
    /// Where each emphasis that is still open began.
    open: Vec<usize>,
    emphasis: Range<usize>,
}

#[derive(Clone, Debug)]
struct Run {
    seen: Range<usize>,
    typed: Range<usize>,
    markup: usize,
    context: Context,
}

impl Prose {
    /// A stretch of a draft that has no markup.
    pub fn plain(draft: &str, range: Range<usize>) -> Self {
        let mut prose = Self::default();
        prose.push(&draft[range.clone()], range, Context::Plain);
        prose
    }

    pub fn with_emphasis(self, emphasis: Range<usize>) -> Self {
        Self { emphasis, ..self }
    }

    pub fn is_code(&self, seen: &Range<usize>) -> bool {
        self.ends(seen).is_some_and(|(first, _)| first.context == Context::Code)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the text stands, without the white space round it.
    pub fn trimmed(&self) -> Range<usize> {
        let end = self.text.trim_end().len();
        end - self.text.trim().len()..end
    }

    pub fn push(&mut self, text: &str, typed: Range<usize>, context: Context) {
        if !text.is_empty() {
            let seen = self.text.len()..self.text.len() + text.len();
            self.runs.push(Run { seen, typed, markup: self.markup, context });
            self.text += text;
        }
    }

    pub fn open_emphasis(&mut self) {
        self.markup += 1;
        self.open.push(self.text.len());
    }

    pub fn close_emphasis(&mut self) {
        self.markup += 1;
        if let Some(start) = self.open.pop() {
            self.emphasis = start..self.text.len();
        }
    }

    /// Takes in a tag such as `<b>` or `</td>`, which either decorates words or parts them.
    pub fn push_tag(&mut self, tag: &str, typed: Range<usize>) {
        const DECORATIONS: [&str; 10] = ["a", "b", "code", "em", "i", "kbd", "mark", "span", "strong", "u"];
        let name = tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric()).next();
        match name.is_some_and(|name| DECORATIONS.iter().any(|known| name.eq_ignore_ascii_case(known))) {
            true if tag.starts_with("</") => self.close_emphasis(),
            true => self.open_emphasis(),
            false if tag.starts_with("<!--") => self.markup += 1,
            false => self.push(" ", typed, Context::Markdown),
        }
    }

    /// The stretch in bold, italics or the like that was closed last, or else the one still open.
    pub fn emphasis(&self) -> Range<usize> {
        match self.open.last() {
            Some(&start) if self.emphasis.end <= start => start..self.text.len(),
            _ => self.emphasis.clone(),
        }
    }

    /// Where a stretch of the text stands in the draft.
    pub fn typed(&self, seen: &Range<usize>) -> Option<Range<usize>> {
        let (first, last) = self.ends(seen)?;
        let inside =
            |run: &Run, at: usize| (run.seen.len() == run.typed.len()).then(|| run.typed.start + at - run.seen.start);
        Some(inside(first, seen.start).unwrap_or(first.typed.start)..inside(last, seen.end).unwrap_or(last.typed.end))
    }

    /// As [`Self::typed`], unless replacing those bytes would take half of some markup with them.
    pub fn replaceable(&self, seen: &Range<usize>) -> Option<(Range<usize>, Context)> {
        let (first, _) = self.ends(seen).filter(|(first, last)| first.markup == last.markup)?;
        Some((self.typed(seen)?, first.context))
    }

    fn ends(&self, seen: &Range<usize>) -> Option<(&Run, &Run)> {
        let holding = |at: usize| self.runs.get(self.runs.partition_point(|run| run.seen.end <= at));
        Some((holding(seen.start)?, holding(seen.end.saturating_sub(1).max(seen.start))?))
    }
}
