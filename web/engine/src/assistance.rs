//! Colours, steppers, completion and help, in a script or in the code of a draft.

use std::ops::Range;

use oddsmith::draft::code_ranges;
use oddsmith::editor::{self, Help, Origin, Spot, Suggestion, TokenKind};
use oddsmith::notebook;
use oddsmith::{Session, Source};
use oddsmith_protocol::assistance::{
    Colouring, Colours, Completion, CompletionKind, Completions, Cursor, Entry, Explained, Stepper, Token,
};

use crate::files::is_script;
use crate::host;
use crate::places::Text;
use crate::world::World;

/// Definitions that take longer than this to read go without completion.
const PATIENCE_MS: f64 = 300.0;

fn code_in(name: &str, text: &str) -> Vec<Range<usize>> {
    if is_script(name) { std::iter::once(0..text.len()).collect() } else { code_ranges(text) }
}

fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

pub fn colour(request: &Colouring) -> Colours {
    let text = Text::new(Source::new(&request.name, &request.text));
    let (from, to) = (text.byte(request.from), text.byte(request.to));
    let in_sight = |range: &Range<usize>| range.start < to && from < range.end && !range.is_empty();
    let (mut tokens, mut steppers) = (Vec::new(), Vec::new());
    for piece in code_in(&request.name, &request.text) {
        let code = &request.text[piece.clone()];
        for token in
            if in_sight(&piece) { editor::tokens(&code[..code.len().min(to - piece.start)]) } else { Vec::new() }
        {
            let is_call = token.kind == TokenKind::Name && code[token.range.end..].starts_with('(');
            let kind = if is_call { "call".to_owned() } else { format!("{:?}", token.kind).to_lowercase() };
            let range = shifted(&token.range, piece.start);
            tokens.extend(in_sight(&range).then(|| Token { place: text.place(&range), kind }));
        }
        for one in if code.contains('=') { notebook::steppers(code) } else { Vec::new() } {
            let place = text.place(&shifted(&one.range, piece.start));
            steppers.push(Stepper { place, name: one.name, down: one.down, up: one.up });
        }
    }
    Colours { tokens, steppers }
}

fn at_cursor<T>(world: &World, cursor: &Cursor, ask: impl FnOnce(&Spot, &Text) -> Option<T>) -> Option<T> {
    let text = Text::new(Source::new(&cursor.name, &cursor.text));
    let (code, session) = (code_in(&cursor.name, &cursor.text), world.session_in(world.folder.clone()));
    let spot = Spot::new(&text.source, &code, text.byte(cursor.at), session)?;
    host::within(PATIENCE_MS, || ask(&spot, &text))
}

pub fn complete(world: &World, cursor: &Cursor) -> Option<Completions> {
    let folder = &cursor.name[..cursor.name.rfind('/').map_or(0, |slash| slash + 1)];
    let others = world.folder.files.keys().filter(|name| **name != cursor.name);
    let paths = |_: &str| others.filter_map(|name| Some(name.strip_prefix(folder)?.to_owned())).collect();
    let option = |one: Suggestion| Completion {
        kind: match one.origin {
            Origin::Local => CompletionKind::Local,
            Origin::Defined => CompletionKind::Defined,
            _ => CompletionKind::BuiltIn,
        },
        detail: one.signature.strip_prefix(&*one.word).unwrap_or_default().to_owned(),
        label: one.word,
        about: one.about,
    };
    at_cursor(world, cursor, |spot, text| {
        let (range, suggestions) = spot.suggestions(paths);
        let options: Vec<_> = suggestions.into_iter().map(option).collect();
        (!options.is_empty()).then(|| Completions { place: text.place(&range), options })
    })
}

pub fn signature(world: &World, cursor: &Cursor) -> Option<String> {
    at_cursor(world, cursor, |spot, _| spot.signature())
}

pub fn help(world: &World, cursor: &Cursor) -> Option<Explained> {
    at_cursor(world, cursor, |spot, text| {
        let (range, help) = spot.help()?;
        Some(Explained { place: text.place(&range), signature: help.signature, about: help.about })
    })
}

pub fn reference() -> Vec<Entry> {
    let entry = |name: &str, group: &str, signature: &str, about: &str, examples: &[&str]| Entry {
        name: name.to_owned(),
        group: group.to_owned(),
        signature: signature.to_owned(),
        about: about.to_owned(),
        examples: examples.iter().map(|&example| example.to_owned()).collect(),
    };
    let mut entries: Vec<_> =
        editor::built_ins().map(|one| entry(one.name, one.group, one.signature, one.about, one.examples)).collect();
    let session = Session::new(Default::default());
    for library in editor::LIBRARIES {
        let Some(Help::Library(_, names)) = editor::help(library.name, &session) else { continue };
        let group = format!("use {}", library.name);
        let documented = names.iter().filter(|known| !known.comment.is_empty());
        entries.extend(documented.map(|known| {
            let about = format!("{} Needs `{group}`.", known.comment.replace('\n', " "));
            entry(&known.name, &group, &known.signature(), &about, &[])
        }));
    }
    entries
}
