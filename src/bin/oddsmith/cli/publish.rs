//! `oddsmith render`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oddsmith::draft::{Draft, refusal};
use oddsmith::render::{Format, Style};
use oddsmith::{Diagnostic, Files, Severity};

use super::inputs::Inputs;
use super::{Context, Exit};
use crate::terminal::document::Document;
use crate::terminal::files::{has_extension, in_plain_words, is_docx, is_markdown, is_script};
use crate::terminal::saving::write_files;

pub(super) fn run(draft: &Path, output: Option<&Path>, watch: bool, context: &mut Context) -> Result<Exit, Diagnostic> {
    let output = output.filter(|path| *path != Path::new("-"));
    if !matches!(context.setup.format, Format::Text | Format::Markdown) {
        return Err(
            Diagnostic::error("`render` writes Markdown or HTML").with_help("choose with -o OUT.md or -o OUT.html")
        );
    }
    if is_script(draft) {
        let help = format!("to run it: oddsmith run {} --format markdown", draft.display());
        return Err(Diagnostic::error(format!("{} is a script, not a draft", draft.display())).with_help(help));
    }
    refusal(&draft.to_string_lossy(), &[]).map_or(Ok(()), Err)?;
    if is_docx(draft) && !output.is_some_and(is_docx) {
        let help = format!("name it: oddsmith render {} -o players.docx", draft.display());
        return Err(Diagnostic::error("the players' copy of a .docx is another .docx").with_help(help));
    }
    if let Some(path) = output.filter(|path| !is_page(path) && !is_markdown(path) && !is_docx(draft)) {
        let help =
            format!("for Word, LaTeX and others: pandoc {} --filter oddsmith -o {}", draft.display(), path.display());
        return Err(Diagnostic::error("`render` writes .md and .html files").with_help(help));
    }
    if !watch {
        return render(draft, output, &Arc::default(), context);
    }
    if draft == Path::new("-") {
        return Err(Diagnostic::error("standard input cannot be watched").with_help("name the draft's file"));
    }
    loop {
        let inputs = Arc::new(Inputs::watched()?);
        context.watch.restart();
        let exit = render(draft, output, &inputs, context).unwrap_or_else(|error| {
            context.printer.diagnostic(&error);
            Exit::Error
        });
        let exit = context.refuse_idle_names(exit);
        let done = if exit == Exit::Error { "Could not render" } else { "Rendered" };
        context.printer.err(&format!("{done} {}. Watching for changes; Ctrl-C stops.\n", draft.display()));
        inputs.wait_for_change()?;
    }
}

fn is_page(path: &Path) -> bool {
    has_extension(path, &["html", "htm"])
}

/// How answers look in a rulebook, whatever the terminal is like.
pub(super) fn style(context: &Context) -> Style {
    let mut style = Style::default();
    style.digits = context.setup.digits;
    style
}

/// Reads a draft for publishing. Whatever is wrong with it goes to standard error.
pub(super) fn read(
    draft: &Document,
    files: Arc<dyn Files>,
    context: &mut Context,
) -> Result<(Draft, Exit), Diagnostic> {
    let mut session = context.setup.session(&context.watch)?.with_files(files);
    let reading = draft.check(&mut session, context.setup.digits);
    let (style, mut exit) = (context.printer.error_style(), Exit::Success);
    for failure in reading.failures() {
        context.printer.err(&failure.text(&style));
        exit = Exit::CheckFailed;
    }
    reading.diagnostics().iter().for_each(|diagnostic| context.printer.diagnostic(diagnostic));
    if reading.diagnostics().iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
        exit = Exit::Error;
    }
    Ok((reading, exit))
}

fn render(path: &Path, output: Option<&Path>, inputs: &Arc<Inputs>, context: &mut Context) -> Result<Exit, Diagnostic> {
    inputs.add(path);
    let draft = match Document::read(path)? {
        Document::Script(source) => Document::Markdown(source),
        draft => draft,
    };
    let (reading, exit) = read(&draft, inputs.clone(), context)?;
    let exit = context.refuse_idle_names(exit);
    if exit == Exit::Error {
        return Ok(exit);
    }
    let style = style(context);
    let Some(output) = output else {
        context.printer.out(&reading.markdown(&style));
        return Ok(exit);
    };
    if let Document::Docx(docx) = &draft {
        return save(&[(output.to_owned(), docx.for_players()?)], &inputs.paths()).map(|()| exit);
    }
    let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    let text = if is_page(output) {
        reading.html(&style, &stem(path), &mut |image| read_image(&path.with_file_name(image), inputs, context))
    } else {
        reading.markdown_with_files(&style, &mut |svg| {
            let name = format!("{}-plot-{}.svg", stem(output), files.len() + 1);
            files.push((output.with_file_name(&name), svg.into()));
            name
        })
    };
    files.push((output.to_owned(), text.into()));
    // The output shows the same paths, from its own folder.
    let images = reading.images().into_iter().flat_map(|image| [path, output].map(|file| file.with_file_name(&image)));
    save(&files, &inputs.paths().into_iter().chain(images).chain([path.to_owned()]).collect::<Vec<_>>()).map(|()| exit)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_image(path: &Path, inputs: &Inputs, context: &mut Context) -> Option<Vec<u8>> {
    inputs.add(path);
    let warning = |error| Diagnostic::warning(format!("the page will lack the image {}: {error}", path.display()));
    fs::read(path).map_err(|error| context.printer.diagnostic(&warning(in_plain_words(error)))).ok()
}

fn save(files: &[(PathBuf, Vec<u8>)], inputs: &[PathBuf]) -> Result<(), Diagnostic> {
    // The folders come first, since a path through one that is missing cannot be compared.
    for folder in files.iter().filter_map(|(path, _)| path.parent()) {
        fs::create_dir_all(folder)
            .map_err(|error| Diagnostic::error(format!("cannot make {}: {error}", folder.display())))?;
    }
    write_files(&files.iter().map(|(path, bytes)| (path.as_path(), &bytes[..])).collect::<Vec<_>>(), inputs)
}
