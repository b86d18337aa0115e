//! The book that mdBook hands to a preprocessor.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::fill::Plot;
use crate::diagnostic::{Diagnostic, Source};
use crate::draft::includes::Assembled;
use crate::host::Files;

pub(crate) struct Book {
    book: Value,
    /// Where the chapters' files are.
    folder: PathBuf,
    for_html: bool,
}

impl Book {
    /// Takes `[context, book]`.
    pub fn new(mut input: Value) -> Result<Self, Diagnostic> {
        let Some([context, book @ Value::Object(_)]) = input.as_array_mut().map(Vec::as_mut_slice) else {
            return Err(Diagnostic::error("the input is not a book from mdBook"));
        };
        let root = Path::new(context["root"].as_str().unwrap_or_default());
        let folder = root.join(context["config"]["book"]["src"].as_str().unwrap_or("src"));
        Ok(Self { book: book.take(), folder, for_html: context["renderer"] == "html" })
    }

    /// How this book's renderer can show a plot.
    pub fn plot_writer(&self) -> fn(&Plot) -> String {
        if self.for_html { Plot::inline } else { Plot::embedded }
    }

    /// Gives each chapter the text that `fill` makes of it, and returns what mdBook expects back.
    pub fn filled(mut self, files: &dyn Files, fill: &mut dyn FnMut(&Source) -> String) -> Value {
        // mdBook 0.4 has sections, and 0.5 has items.
        for key in ["sections", "items"] {
            if let Some(items) = self.book.get_mut(key) {
                fill_chapters(items, &self.folder, &mut |chapter| as_written(chapter, files, fill));
            }
        }
        self.book
    }
}

/// Unless told otherwise, mdBook puts included files in place before we run. The chapter's own file is then read in
/// its stead, so that the build and `oddsmith check` see the same text and name the same lines.
fn as_written(chapter: &Source, files: &dyn Files, fill: &mut dyn FnMut(&Source) -> String) -> String {
    const START: &str = "{{#";
    const ESCAPED: &str = "\\{{#";
    let same = |a: &str, b: &str| a.trim_start_matches('\u{feff}').lines().eq(b.trim_start_matches('\u{feff}').lines());
    let name = Path::new(chapter.name()).file_name().unwrap_or_default().to_string_lossy();
    let Some(file) = files.read(&name, chapter.name()).ok().filter(|file| !same(file.text(), chapter.text())) else {
        return fill(chapter);
    };
    let assembled = Assembled::of(&file, Some(files)).map(|text| text.whole.text().replace(ESCAPED, START));
    // Where another preprocessor has been at work too, its text is taken, and nothing more is included.
    let text = match assembled.is_ok_and(|text| same(&text, chapter.text())) {
        true => file.text().to_owned(),
        false => chapter.text().replace(START, ESCAPED),
    };
    fill(&Source::new(chapter.name(), text)).replace(ESCAPED, START)
}

fn fill_chapters(items: &mut Value, folder: &Path, fill: &mut dyn FnMut(&Source) -> String) {
    for chapter in items.as_array_mut().into_iter().flatten().filter_map(|item| item.get_mut("Chapter")) {
        let path = chapter["source_path"].as_str().or(chapter["path"].as_str());
        if let (Some(path), Some(content)) = (path, chapter["content"].as_str()) {
            chapter["content"] = fill(&Source::new(folder.join(path).display().to_string(), content)).into();
        }
        if let Some(items) = chapter.get_mut("sub_items") {
            fill_chapters(items, folder, fill);
        }
    }
}
