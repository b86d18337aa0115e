//! Colours, steppers, completion and help, in a script or in the code of a draft.

use std::ops::Range;

use oddsmith::draft::code_ranges;
use oddsmith::editor::{self, Help, TokenKind};
use oddsmith::notebook::{self, Notebook};
use oddsmith::{Definition, Session, Source};
use oddsmith_protocol::assistance::{
    Colouring, Colours, Completion, CompletionKind, Completions, Cursor, Entry, Explained, Stepper, Token,
};

use crate::files::is_script;
use crate::host;
use crate::places::Text;
use crate::world::World;

/// Definitions that take longer than this to read go without completion.
const PATIENCE_MS: f64 = 300.0;
const MOST_OPTIONS: usize = 50;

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

/// The piece of code that the cursor is in.
struct Spot<'a> {
    text: Text,
    code: &'a str,
    start: usize,
    /// The cursor, within `code`.
    at: usize,
    /// The whole document's code.
    script: String,
}

impl<'a> Spot<'a> {
    fn of(cursor: &'a Cursor) -> Option<Self> {
        let text = Text::new(Source::new(&cursor.name, &cursor.text));
        let (at, pieces) = (text.byte(cursor.at), code_in(&cursor.name, &cursor.text));
        let piece = pieces.iter().find(|piece| piece.start <= at && at <= piece.end)?.clone();
        let script = pieces.into_iter().map(|piece| &cursor.text[piece]).collect::<Vec<_>>().join("\n");
        Some(Self { text, code: &cursor.text[piece.clone()], start: piece.start, at: at - piece.start, script })
    }

    fn in_scope<T>(&self, world: &World, work: impl FnOnce(&Session) -> T) -> T {
        let script = Source::new(self.text.source.name(), &*self.script);
        host::within(PATIENCE_MS, || work(Notebook::new(&script, world.session_in(world.folder.clone())).scope()))
    }
}

fn described(help: &Help) -> Option<(String, String)> {
    let defined = |known: &Definition, from: Option<&str>| {
        let is_short = known.params.is_none() && known.definition.len() < 80;
        let from = from.map(|from| format!("From `{from}`."));
        let about = [Some(known.comment.replace('\n', " ")), from].into_iter().flatten().collect::<Vec<_>>().join(" ");
        (if is_short { known.definition.clone() } else { known.signature() }, about.trim().to_owned())
    };
    Some(match help {
        Help::Defined(known) => defined(known, known.from.as_deref()),
        Help::InLibrary(library, known) => defined(known, Some(&format!("use {}", library.name))),
        Help::BuiltIn(entry) | Help::Covered(entry) => (entry.signature.to_owned(), entry.about.to_owned()),
        Help::Library(library, _) => (format!("use {}", library.name), library.about.to_owned()),
        _ => return None,
    })
}

pub fn complete(world: &World, cursor: &Cursor) -> Option<Completions> {
    let spot = Spot::of(cursor)?;
    let typed = &spot.code[..spot.at];
    spot.in_scope(world, |session| {
        let mut found = editor::complete_at(spot.code, spot.at, session);
        if found.is_path {
            let folder = &cursor.name[..cursor.name.rfind('/').map_or(0, |slash| slash + 1)];
            let others = world.folder.files.keys().filter(|name| **name != cursor.name);
            found.words =
                editor::starting_with(&typed[found.start..], others.filter_map(|name| name.strip_prefix(folder)));
        }
        let is_name = !found.is_path && !typed[..found.start].ends_with('.');
        let locals = if is_name { editor::locals(spot.code, spot.at) } else { Vec::new() };
        let option = |word: &String| {
            let help = (is_name && !locals.contains(word)).then(|| editor::help(word, session)).flatten();
            let help = help.filter(|help| !matches!(help, Help::Covered(_)));
            let (signature, about) = help.as_ref().and_then(described).unwrap_or_default();
            let kind = match help {
                Some(Help::Defined(_)) => CompletionKind::Defined,
                _ if locals.contains(word) => CompletionKind::Local,
                _ => CompletionKind::BuiltIn,
            };
            let detail = signature.strip_prefix(&**word).unwrap_or_default().to_owned();
            Completion { label: word.clone(), kind, detail, about }
        };
        let mut options: Vec<_> = found.words.iter().take(MOST_OPTIONS).map(option).collect();
        options.sort_by_key(|option| option.kind);
        let place = spot.text.place(&shifted(&(found.start..spot.at), spot.start));
        (!options.is_empty()).then_some(Completions { place, options })
    })
}

pub fn signature(world: &World, cursor: &Cursor) -> Option<String> {
    let spot = Spot::of(cursor)?;
    // A bracket left open on an earlier line is more likely a mistake than a call that is still being typed.
    let line = spot.code[..spot.at].rsplit('\n').next().filter(|line| line.contains('('))?;
    spot.in_scope(world, |session| editor::signature(line, session))
}

pub fn help(world: &World, cursor: &Cursor) -> Option<Explained> {
    let spot = Spot::of(cursor)?;
    let token = editor::tokens(spot.code).into_iter().find(|token| token.range.contains(&spot.at))?;
    let word = &spot.code[token.range.clone()];
    let help = spot.in_scope(world, |session| match token.kind {
        TokenKind::Name if editor::locals(spot.code, token.range.end).iter().any(|local| local == word) => None,
        // A name with no page is a field, and a page that merely mentions the word would mislead.
        TokenKind::Name => editor::help(word, session).filter(|help| !matches!(help, Help::Covered(_))),
        TokenKind::Keyword | TokenKind::Die | TokenKind::Target => editor::help(word, session),
        _ => None,
    });
    let (signature, about) = described(&help?)?;
    Some(Explained { place: spot.text.place(&shifted(&token.range, spot.start)), signature, about })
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
