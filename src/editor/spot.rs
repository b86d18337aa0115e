//! What an editor offers at its cursor, in a script or in the code of a draft.

use std::ops::Range;

use super::complete::{complete_at, starting_with};
use super::help::{Help, help, signature};
use super::locals::locals;
use crate::diagnostic::{Place, Source};
use crate::notebook::Notebook;
use crate::script::{Definition, Session};
use crate::sorting::Sorting;
use crate::syntax::{Token, TokenKind, tokens};

const MOST_SUGGESTIONS: usize = 50;

/// A cursor in some code. Each question reads the document's definitions, which the session's watcher may cut short.
///
/// ```
/// use oddsmith::editor::Spot;
/// use oddsmith::{Session, Settings, Source};
///
/// let script = Source::new("duel.odds", "# A seasoned fighter.\nveteran = d8\nveteran vs d6");
/// let whole = 0..script.text().len();
/// let spot = Spot::new(&script, &[whole], 38, Session::new(Settings::default())).unwrap();
/// assert_eq!(spot.suggestions(|_| Vec::new()).1[0].word, "veteran");
/// assert_eq!(spot.help().unwrap().1.about, "A seasoned fighter.");
/// assert_eq!(spot.definition().unwrap().line(), 2);
/// ```
pub struct Spot {
    /// The document with all but its code blanked out, so that every place stays where it is.
    script: Source,
    piece: Range<usize>,
    at: usize,
    session: Session,
}

/// A word that could be typed, or that is there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The word itself.
    pub word: String,
    /// Where its meaning comes from.
    pub origin: Origin,
    /// How it is written, or its definition if that is short. It may be empty.
    pub signature: String,
    /// A sentence or two, with code in backticks. It may be empty.
    pub about: String,
}

/// Where a word's meaning comes from, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Origin {
    /// A parameter, or a name of a block or a loop.
    Local,
    /// The document, or a file or library that it uses.
    Defined,
    /// The language.
    BuiltIn,
    /// A field of a record.
    Field,
    /// The path of a file.
    File,
}

impl Spot {
    /// `code` is the pieces of the document that are code, in order. None if byte `at` lies in none of them.
    pub fn new(document: &Source, code: &[Range<usize>], at: usize, session: Session) -> Option<Self> {
        let piece = code.iter().find(|piece| piece.start <= at && at <= piece.end)?.clone();
        let mut script = String::with_capacity(document.text().len());
        for piece in code {
            script.extend(std::iter::repeat_n('\n', piece.start.checked_sub(script.len())?));
            script += document.text().get(piece.clone())?;
        }
        script.is_char_boundary(at).then(|| Self { script: Source::new(document.name(), script), piece, at, session })
    }

    fn code(&self) -> &str {
        &self.script.text()[self.piece.clone()]
    }

    fn locals_at(&self, at: usize) -> Vec<String> {
        locals(self.code(), at - self.piece.start)
    }

    fn in_scope<T>(&self, script: &Source, work: impl FnOnce(&Session) -> T) -> T {
        work(Notebook::new(script, self.session.clone()).scope())
    }

    /// The bytes that would be replaced, and by what. `paths` is given the start of a path, and lists the files that
    /// it might name.
    pub fn suggestions(&self, paths: impl FnOnce(&str) -> Vec<String>) -> (Range<usize>, Vec<Suggestion>) {
        self.in_scope(&self.script, |session| {
            let found = complete_at(self.code(), self.at - self.piece.start, session);
            let range = self.piece.start + found.start..self.at;
            let (before, typed) = (&self.code()[..found.start], &self.script.text()[range.clone()]);
            let words = match found.is_path {
                true => starting_with(typed, paths(typed).iter().map(String::as_str)),
                false => found.words,
            };
            let locals = self.locals_at(self.at);
            let suggestion = |word: String| match () {
                () if found.is_path => Suggestion::bare(word, Origin::File),
                () if before.ends_with('.') && !before.ends_with("..") => Suggestion::bare(word, Origin::Field),
                () if locals.contains(&word) => Suggestion::bare(word, Origin::Local),
                () => match own_help(&word, session) {
                    Some(help) => Suggestion::of(word, &help),
                    None => Suggestion::bare(word, Origin::BuiltIn),
                },
            };
            let mut suggestions: Vec<_> = words.into_iter().take(MOST_SUGGESTIONS).map(suggestion).collect();
            suggestions.order_by_key(|suggestion| suggestion.origin);
            (range, suggestions)
        })
    }

    /// The signature of the call that is being typed.
    pub fn signature(&self) -> Option<String> {
        // A bracket left open on an earlier line is more likely a mistake than a call that is still being typed.
        let typed = &self.script.text()[self.piece.start..self.at];
        let line = typed.rsplit('\n').next().filter(|line| line.contains('('))?;
        self.in_scope(&self.script, |session| signature(line, session))
    }

    /// The token at the cursor, unless it is a local name or a field, which hide any top-level name like them.
    fn token(&self) -> Option<Token> {
        let (start, text) = (self.piece.start, self.script.text());
        let placed = |token: Token| Token { range: start + token.range.start..start + token.range.end, ..token };
        let touches = |token: &Token| token.range.start <= self.at && self.at <= token.range.end;
        let is_word = |token: &Token| !matches!(token.kind, TokenKind::Operator | TokenKind::Bracket);
        let token = tokens(self.code()).into_iter().map(placed).rfind(|token| touches(token) && is_word(token))?;
        let before = &text[..token.range.start];
        let is_field = before.ends_with('.') && !before.ends_with("..");
        let is_local = || self.locals_at(token.range.end).iter().any(|local| local == self.name_in(&token));
        (!is_field && !is_local()).then_some(token)
    }

    /// The `skill` of `skill+`.
    fn name_in(&self, token: &Token) -> &str {
        self.script.text()[token.range.clone()].trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_')
    }

    /// The word at the cursor, with its bytes.
    pub fn help(&self) -> Option<(Range<usize>, Suggestion)> {
        let token = self.token()?;
        let word = &self.script.text()[token.range.clone()];
        let help = match (token.kind, self.defined(&token)) {
            (_, Some(known)) => Help::Defined(known),
            (TokenKind::Name, _) => own_help(word, &self.session)?,
            (TokenKind::Keyword | TokenKind::Die | TokenKind::Target, _) => help(word, &self.session)?,
            _ => return None,
        };
        Some((token.range, Suggestion::of(word.to_owned(), &help)))
    }

    /// Where the top-level name at the cursor is defined. That may be in a used file or a bundled library. In a
    /// draft, only the place's bytes hold, and not its line.
    pub fn definition(&self) -> Option<Place> {
        Some(self.defined(&self.token()?)?.place)
    }

    /// A name may be defined twice, so the one above the cursor comes first.
    fn defined(&self, token: &Token) -> Option<Definition> {
        let name = Some(self.name_in(token)).filter(|_| matches!(token.kind, TokenKind::Name | TokenKind::Target))?;
        let line_end = self.script.text()[self.at..].find('\n').map_or(self.script.text().len(), |end| self.at + end);
        let above = Source::new(self.script.name(), &self.script.text()[..line_end]);
        let find = |session: &Session| session.names().into_iter().find(|known| known.name == name);
        self.in_scope(&above, find).or_else(|| self.in_scope(&self.script, find))
    }

    /// The text between the quotes at the cursor, which may name a file.
    pub fn quoted(&self) -> Option<&str> {
        let token = self.token().filter(|token| token.kind == TokenKind::Text)?;
        Some(self.script.text()[token.range].trim_matches(['"', '“', '”']))
    }
}

/// A page that merely mentions a name would mislead.
fn own_help(word: &str, session: &Session) -> Option<Help> {
    help(word, session).filter(|help| !matches!(help, Help::Covered(_)))
}

impl Suggestion {
    fn bare(word: String, origin: Origin) -> Self {
        Self { word, origin, signature: String::new(), about: String::new() }
    }

    fn of(word: String, help: &Help) -> Self {
        let defined = |known: &Definition, from: Option<&str>| {
            let is_short = known.params.is_none() && known.definition.len() < 80;
            let from = from.map(|from| format!(" From `{from}`.")).unwrap_or_default();
            let about = known.comment.replace('\n', " ") + &from;
            (if is_short { known.definition.clone() } else { known.signature() }, about.trim().to_owned())
        };
        let (signature, about) = match help {
            Help::Defined(known) => defined(known, known.from.as_deref()),
            Help::InLibrary(library, known) => defined(known, Some(&format!("use {}", library.name))),
            Help::BuiltIn(entry) | Help::Covered(entry) => (entry.signature.to_owned(), entry.about.to_owned()),
            Help::Library(library, _) => (format!("use {}", library.name), library.about.to_owned()),
        };
        let origin = if matches!(help, Help::Defined(_)) { Origin::Defined } else { Origin::BuiltIn };
        Self { word, origin, signature, about }
    }
}
