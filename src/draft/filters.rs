//! The mdBook preprocessor and the Pandoc filter. Each takes the JSON that its program sends, and gives what it expects.

use serde_json::{Deserializer, Value};

use super::Draft;
use super::markdown::mdbook::Book;
use super::markdown::pandoc::Document;
use crate::diagnostic::{Diagnostic, Source};
use crate::host::Files;
use crate::render::Style;
use crate::script::with_room;

type Check<'a> = &'a mut dyn FnMut(&Source) -> Result<Draft, Diagnostic>;

/// Fills in a book. `check` is given each chapter, and should report what is wrong with it.
pub fn mdbook(json: &str, style: &Style, files: &dyn Files, check: Check) -> Result<String, Diagnostic> {
    with_room(|| {
        let book = Book::new(parsed(json, "mdBook")?)?;
        let (write_plot, mut failure) = (book.plot_writer(), None);
        let book = book.filled(files, &mut |chapter| match check(chapter) {
            Ok(draft) => draft.reading.markdown(chapter, style, &mut |plot| write_plot(&plot)),
            Err(error) => {
                failure = Some(error);
                String::new()
            }
        });
        failure.map_or_else(|| Ok(format!("{book}\n")), Err)
    })
}

/// Fills in a document for output in `format`. `check` is given its text as a draft, and should report what is wrong.
pub fn pandoc(json: &str, format: &str, style: &Style, check: Check) -> Result<String, Diagnostic> {
    with_room(|| {
        let document = Document::new(parsed(json, "Pandoc")?)?;
        let draft = check(&document.draft)?;
        Ok(format!("{}\n", document.filled(&draft.reading, style, format)))
    })
}

fn parsed(text: &str, program: &str) -> Result<Value, Diagnostic> {
    /// A list inside a list takes four levels. The stack has room for far more.
    const DEEPEST: usize = 2000;
    let unreadable = |why: &dyn std::fmt::Display| Diagnostic::error(format!("cannot read {program}'s JSON: {why}"));
    if depth(text) > DEEPEST {
        return Err(unreadable(&format!("it is nested more than {DEEPEST} deep")));
    }
    let mut reader = Deserializer::from_str(text);
    reader.disable_recursion_limit();
    reader.into_iter().next().ok_or_else(|| unreadable(&"there is none"))?.map_err(|error| unreadable(&error))
}

/// How deep the brackets of a JSON text go.
fn depth(json: &str) -> usize {
    let (mut deepest, mut depth, mut in_text, mut bytes) = (0, 0usize, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_text = !in_text,
            b'[' | b'{' if !in_text => depth += 1,
            b']' | b'}' if !in_text => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
