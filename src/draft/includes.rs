//! mdBook's `{{#include FILE}}`, which puts a file's text in its place before the Markdown is read.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Place, Source};
use crate::host::Files;

/// As deep as mdBook follows them.
const DEEPEST: usize = 10;
const MOST_BYTES: usize = 32 << 20;

/// A draft with what it includes, and the way back to each file.
#[derive(Debug)]
pub(crate) struct Assembled {
    /// Named as the draft is.
    pub whole: Source,
    /// In order. There are none if nothing is included.
    parts: Vec<Part>,
    /// The files that are included from end to end.
    pub entire: Vec<Source>,
}

#[derive(Debug)]
struct Part {
    /// Where it starts in the whole.
    at: usize,
    place: Place,
}

struct Assembler<'a> {
    files: &'a dyn Files,
    text: String,
    parts: Vec<Part>,
    entire: Vec<Source>,
}

impl Assembled {
    pub fn alone(draft: &Source) -> Self {
        Self { whole: draft.clone(), parts: Vec::new(), entire: Vec::new() }
    }

    /// A file that cannot be read leaves its directive as it stands, as mdBook does.
    pub fn of(draft: &Source, files: Option<&dyn Files>) -> Result<Self, Diagnostic> {
        let alone = Self::alone(draft);
        let Some(files) = files else { return Ok(alone) };
        let mut assembler = Assembler { files, text: String::new(), parts: Vec::new(), entire: Vec::new() };
        assembler.add(draft, 0..draft.text().len(), 0)?;
        let Assembler { text, parts, entire, .. } = assembler;
        Ok(if text == draft.text() { alone } else { Self { whole: Source::new(draft.name(), text), parts, entire } })
    }

    /// Where a stretch of the whole was written. It is cut short if it runs on into another file.
    pub fn origin(&self, range: &Range<usize>) -> Option<Place> {
        // What is added between two parts goes on the end of the first.
        let first = if range.is_empty() { range.start.saturating_sub(1) } else { range.start };
        let Part { at, place } = self.parts[..self.parts.partition_point(|part| part.at <= first)].last()?;
        let moved = |offset: usize| (place.range.start + offset - at).min(place.range.end);
        Some(Place { source: place.source.clone(), range: moved(range.start)..moved(range.end) })
    }

    pub fn trace_diagnostic(&self, diagnostic: &mut Diagnostic) {
        let report = &mut *diagnostic.0;
        let related = report.related.iter_mut().map(|(place, _)| place);
        report.place.iter_mut().chain(related).for_each(|place| self.trace(place));
        // An editor must not make these in a text that no file holds. The help still says what to write.
        report.fixes.retain(|fix| self.parts.is_empty() || !std::ptr::eq(fix.place().source.text(), self.whole.text()));
        report.others.iter_mut().for_each(|other| self.trace_diagnostic(other));
    }

    /// Points a place in the whole at its own file, and leaves any other alone.
    pub fn trace(&self, place: &mut Place) {
        if std::ptr::eq(place.source.text(), self.whole.text())
            && let Some(origin) = self.origin(&place.range)
        {
            *place = origin;
        }
    }
}

impl Assembler<'_> {
    fn add(&mut self, source: &Source, range: Range<usize>, depth: usize) -> Result<(), Diagnostic> {
        let mut done = range.start;
        for (directive, target) in directives(source.text(), range.clone()) {
            let (path, choice) = target.split_once(':').unwrap_or((target, ""));
            let Ok(file) = self.files.read(path, source.name()) else { continue };
            let refusal = |message| {
                Err(Diagnostic::error(message).at(Place { source: source.clone(), range: directive.clone() }))
            };
            if depth == DEEPEST {
                return refusal("these files include one another, or are nested more than 10 deep");
            }
            // An empty file takes time too.
            if self.text.len() + 64 * self.parts.len() > MOST_BYTES {
                return refusal("with what it includes, this draft would pass the limit of 32 MB");
            }
            self.copy(source, done..directive.start);
            done = directive.end;
            self.entire.extend(choice.is_empty().then(|| file.clone()));
            chosen(file.text(), choice).into_iter().try_for_each(|lines| self.add(&file, lines, depth + 1))?;
        }
        self.copy(source, done..range.end);
        Ok(())
    }

    fn copy(&mut self, source: &Source, range: Range<usize>) {
        let at = self.text.len();
        self.text += &source.text()[range.clone()];
        self.parts.push(Part { at, place: Place { source: source.clone(), range } });
    }
}

/// Each directive that no backslash escapes, and the `FILE:CHOICE` in it.
fn directives(text: &str, range: Range<usize>) -> Vec<(Range<usize>, &str)> {
    let (mut found, mut done) = (Vec::new(), range.start);
    for start in text[range.clone()].match_indices("{{").map(|(at, _)| range.start + at) {
        let after = text[start + 2..range.end].trim_start().strip_prefix("#include");
        let Some(rest) = after.filter(|rest| rest.starts_with(char::is_whitespace)) else { continue };
        let (inside, after) = rest.split_at(rest.find(['{', '}']).unwrap_or(rest.len()));
        if start >= done && after.starts_with("}}") && !text[..start].ends_with('\\') {
            done = range.end - after.len() + 2;
            found.extend(inside.split_whitespace().next().map(|target| (start..done, target)));
        }
    }
    found
}

/// The stretches that `2`, `2:`, `:9`, `2:9` or an anchor's name chooses, without the last line's ending.
fn chosen(text: &str, choice: &str) -> Vec<Range<usize>> {
    let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
    let lines = text[at..].split_inclusive('\n').map(|line| {
        at += line.len();
        (at - line.len()..at, line)
    });
    let (first, last) = choice.split_once(':').unwrap_or((choice, choice));
    let lines: Vec<_> = match first.parse::<usize>() {
        Err(_) if !first.is_empty() => {
            let inside = lines.skip_while(|(_, line)| anchor(line, "ANCHOR:") != Some(first));
            let inside = inside.take_while(|(_, line)| anchor(line, "ANCHOR_END:") != Some(first));
            inside.filter(|(_, line)| anchor(line, "ANCHOR:").or(anchor(line, "ANCHOR_END:")).is_none()).collect()
        }
        first => lines.take(last.parse().unwrap_or(usize::MAX)).skip(first.unwrap_or(0).saturating_sub(1)).collect(),
    };
    let runs = lines.chunk_by(|a, b| a.0.end == b.0.start);
    let mut stretches: Vec<_> = runs.map(|run| run[0].0.start..run[run.len() - 1].0.end).collect();
    if let (Some(stretch), Some((_, line))) = (stretches.last_mut(), lines.last()) {
        stretch.end -= line.len() - line.lines().next().unwrap_or_default().len();
    }
    stretches
}

fn anchor<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    let rest = line.split_once(mark)?.1.trim_start();
    rest.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next().filter(|name| !name.is_empty())
}
