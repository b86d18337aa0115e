//! The mdBook preprocessor and the Pandoc filter. Each reads JSON, and writes it back unless a figure is wrong.

use std::io::{IsTerminal, stdin};
use std::sync::Arc;

use oddsmith::draft::{self, Draft};
use oddsmith::{Diagnostic, Source};

use super::publish::{read, style};
use super::{Context, Exit};
use crate::terminal::document::Document;
use crate::terminal::files::DiskFiles;

/// mdBook first asks whether its renderer is supported, and every one is.
pub(super) fn asks_for_support(arguments: &[String]) -> bool {
    matches!(arguments, [question, _renderer] if question == "supports")
}

pub(super) fn mdbook(arguments: &[String], context: &mut Context) -> Result<Exit, Diagnostic> {
    if !arguments.is_empty() || stdin().is_terminal() {
        let help = "add this to book.toml:\n[preprocessor.odds]\ncommand = \"oddsmith mdbook\"";
        return Err(Diagnostic::error("this subcommand is for mdBook to run").with_help(help));
    }
    let (style, mut exit) = (style(context), Exit::Success);
    let book = draft::mdbook(&input("mdBook")?, &style, &DiskFiles::default(), &mut |chapter| {
        check(chapter, &mut exit, context)
    })?;
    Ok(output(&book, exit, context))
}

/// Pandoc sets `PANDOC_VERSION`, and passes the output format alone. A program that it runs may call us too.
pub(super) fn is_pandoc(arguments: &[String]) -> bool {
    let is_format = |word: &str| {
        let name = word.starts_with(|c: char| c.is_ascii_lowercase()) && word.chars().take(2).all(char::is_alphabetic);
        (name && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')) || word.ends_with(".lua")
    };
    matches!(arguments, [word] if is_format(word))
        && std::env::var_os("PANDOC_VERSION").is_some()
        && !stdin().is_terminal()
}

pub(super) fn pandoc(format: &str, context: &mut Context) -> Result<Exit, Diagnostic> {
    let (style, mut exit) = (style(context), Exit::Success);
    let document = draft::pandoc(&input("Pandoc")?, format, &style, &mut |text| check(text, &mut exit, context))?;
    if exit != Exit::Success {
        context.printer.err("For the lines in your own file, run `oddsmith check` on it.\n");
    }
    Ok(output(&document, exit, context))
}

fn input(program: &str) -> Result<String, Diagnostic> {
    std::io::read_to_string(stdin())
        .map_err(|error| Diagnostic::error(format!("cannot read {program}'s JSON: {error}")))
}

/// Reports what is wrong with a draft, and keeps the worst status in `exit`.
fn check(source: &Source, exit: &mut Exit, context: &mut Context) -> Result<Draft, Diagnostic> {
    let (draft, outcome) = read(&Document::Markdown(source.clone()), Arc::new(DiskFiles::default()), context)?;
    *exit = outcome.max(*exit);
    Ok(draft)
}

fn output(json: &str, exit: Exit, context: &mut Context) -> Exit {
    if exit == Exit::Success {
        context.printer.out(json);
    }
    exit
}
