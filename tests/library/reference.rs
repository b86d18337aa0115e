//! Holds docs/reference.md to the table of built-ins. `UPDATE_DOCS=1` rewrites it.

use std::fs;

use oddsmith::editor::{BuiltIn, built_ins};
use oddsmith::render::{Flow, Format, Style};
use oddsmith::{Event, Session, Settings, Source};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");

const OPENING: &str = "\
# Reference

<!-- Made from the table in src/eval/builtins. After a change there, run: UPDATE_DOCS=1 cargo test -->

Every form, statement and built-in function. `:help NAME` shows the same at the prompt, and
[the language](language.md) says how they fit together. Built-in names ignore letter case.

| Group | Names |
|---|---|
";

fn page() -> String {
    let entries: Vec<_> = built_ins().collect();
    let (mut index, mut sections) = (String::new(), String::new());
    for group in entries.chunk_by(|a, b| a.group == b.group) {
        let link = |entry: &BuiltIn| format!("[`{}`](#{})", entry.name, entry.name.to_lowercase());
        index += &format!("| {} | {} |\n", group[0].group, group.iter().map(link).collect::<Vec<_>>().join(" "));
        sections += &format!("\n## {}\n", group[0].group);
        sections.extend(group.iter().map(section));
    }
    format!("{OPENING}{index}{sections}")
}

fn section(entry: &BuiltIn) -> String {
    let text = format!("\n### {}\n\n`{}`\n\n{}\n", entry.name, entry.signature, entry.about);
    let examples: String = entry.examples.iter().copied().map(exchange).collect();
    if examples.is_empty() { text } else { format!("{text}\n```oddsmith\n{examples}```\n") }
}

fn exchange(example: &str) -> String {
    let (mut flow, mut reply) = (Flow::default(), String::new());
    let ran = Session::new(Settings::default()).run(&Source::new("<input>", example), &mut |event| match event {
        Event::Answer(answer) => reply.extend(flow.next(&answer, Format::Text, &Style::default())),
        other => panic!("`{example}` is warned of: {other:?}"),
    });
    ran.unwrap_or_else(|error| panic!("`{example}` fails: {error}"));
    format!("> {example}\n{reply}")
}

#[test]
fn the_reference_matches_the_built_ins() {
    let page = page();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, &page).unwrap();
    }
    let saved = fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    let difference = saved.lines().zip(page.lines()).find(|(saved, made)| saved != made);
    assert!(saved == page, "docs/reference.md is stale (saved, made: {difference:?}). Run: UPDATE_DOCS=1 cargo test");
}
