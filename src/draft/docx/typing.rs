//! Undoes what a word processor does to typing.

use std::collections::HashSet;
use std::ops::Range;

use super::xml::Element;
use crate::eval::builtins;
use crate::host::Files;
use crate::syntax::{TokenKind, tokens};

/// What was typed for a character that would otherwise spoil a figure.
pub(super) fn in_figure(c: char) -> Option<&'static str> {
    const FRACTIONS: [(char, &str); 18] = [
        ('½', "1/2"),
        ('⅓', "1/3"),
        ('⅔', "2/3"),
        ('¼', "1/4"),
        ('¾', "3/4"),
        ('⅕', "1/5"),
        ('⅖', "2/5"),
        ('⅗', "3/5"),
        ('⅘', "4/5"),
        ('⅙', "1/6"),
        ('⅚', "5/6"),
        ('⅐', "1/7"),
        ('⅛', "1/8"),
        ('⅜', "3/8"),
        ('⅝', "5/8"),
        ('⅞', "7/8"),
        ('⅑', "1/9"),
        ('⅒', "1/10"),
    ];
    match c {
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => Some(""),
        '\u{2011}' => Some("-"),
        '\n' | '\r' => Some(" "),
        _ => FRACTIONS.iter().find(|(sign, _)| *sign == c).map(|(_, typed)| *typed),
    }
}

/// A raised digit marks a note, and is no part of the figure before it.
pub(super) fn raised(c: char) -> Option<&'static str> {
    Some(["⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"][c.to_digit(10)? as usize])
}

/// Word writes some signs, and its arrows, as places in the fonts Symbol and Wingdings.
pub(super) fn symbol(element: Element) -> char {
    let code = element.attribute("char").and_then(|code| u32::from_str_radix(&code, 16).ok()).unwrap_or_default();
    in_font(&element.attribute("font").unwrap_or_default(), code)
}

fn in_font(font: &str, code: u32) -> char {
    match (font, code & 0xff) {
        ("Wingdings", 0xe0) => '→',
        ("Wingdings", 0xe8) => '⇒',
        ("Symbol", 0x2d) => '−',
        ("Symbol", 0xa3) => '≤',
        ("Symbol", 0xb1) => '±',
        ("Symbol", 0xb3) => '≥',
        ("Symbol", 0xb4) => '×',
        ("Symbol", 0xb9) => '≠',
        ("Symbol", 0xbb) => '≈',
        ("Symbol", 0xde) => '⇒',
        _ => char::REPLACEMENT_CHARACTER,
    }
}

/// A comment's code, with the signs that its author typed. Its capitals are seen to by [`Capitals`].
pub(super) fn as_typed(code: &str) -> String {
    let (mut typed, mut in_text) = (String::new(), false);
    for (at, c) in code.char_indices() {
        let is_spaced = typed.ends_with(' ') && code[at + c.len_utf8()..].starts_with(' ');
        let plain = match c {
            '"' | '“' | '”' | '„' | '«' | '»' => {
                // French has a space inside each of its quotes.
                typed.truncate(typed.trim_end_matches('\u{a0}').len());
                in_text ^= !typed.ends_with('\\');
                "\""
            }
            '\u{a0}' | '\u{202f}' if code[..at].ends_with('«') => "",
            '\u{a0}' | '\u{202f}' if in_text => "\u{a0}",
            '\u{a0}' | '\u{202f}' => " ",
            '\n' => {
                in_text = false;
                "\n"
            }
            '‘' | '’' | '‚' => "'",
            // Only a hyphen between spaces becomes a dash by itself.
            '–' | '—' if !in_text || is_spaced => "-",
            '…' if in_text => "...",
            '…' => "..",
            '⇒' | '⟹' | '➔' | '\u{f0e8}' if !in_text => "=>",
            '⇐' | '⟸' if !in_text => "<=",
            '©' => "(c)",
            '®' => "(r)",
            '€' if typed.ends_with(char::is_alphabetic) && !in_text => "(e)",
            _ => match in_figure(c) {
                // Nothing makes a fraction after a digit, so `1½` is left for the parser to refuse.
                Some(plain) if !(plain.contains('/') && typed.ends_with(|c: char| c.is_ascii_digit())) => plain,
                _ => &code[at..at + c.len_utf8()],
            },
        };
        typed += plain;
    }
    typed
}

/// A word processor gives a capital to the first word of each line, and to `i`. A name keeps its capital only if it
/// has one somewhere else too: in the middle of a line, or in a file that the comments use.
pub(super) struct Capitals(HashSet<String>);

/// Each name, and whether a word processor may have given it its capital.
fn names(code: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    let mut in_call = Vec::new();
    tokens(code).into_iter().filter_map(move |token| {
        match &code[token.range.clone()] {
            bracket @ ("(" | "[" | "{") if token.kind == TokenKind::Bracket => in_call.push(bracket == "("),
            _ if token.kind == TokenKind::Bracket => _ = in_call.pop(),
            _ => {}
        }
        matches!(token.kind, TokenKind::Name | TokenKind::Target).then_some(())?;
        let word = code[token.range.clone()].trim_end_matches(['+', '-']);
        let (before, after) = (code[..token.range.start].trim_end_matches([' ', '\t']), &code[token.range.end..]);
        let starts_line = before.is_empty() || before.ends_with(['\n', '!']);
        // A record's field is a label, which authors do capitalise.
        let is_field = after.starts_with(':') && in_call.last() == Some(&false);
        Some((token.range.start..token.range.start + word.len(), word == "I" || starts_line && !is_field))
    })
}

fn used_files(code: &str) -> Vec<String> {
    let tokens = tokens(code);
    let uses = tokens.windows(2).filter(|pair| code[pair[0].range.clone()].eq_ignore_ascii_case("use"));
    uses.filter(|pair| pair[1].kind == TokenKind::Text)
        .map(|pair| code[pair[1].range.clone()].replace('"', ""))
        .collect()
}

impl Capitals {
    pub fn of<'a>(codes: impl Iterator<Item = &'a str>, document: &str, files: Option<&dyn Files>) -> Self {
        let (mut certain, mut uses, mut read) = (HashSet::new(), Vec::new(), HashSet::new());
        for code in codes {
            certain.extend(names(code).filter(|(_, doubtful)| !doubtful).map(|(name, _)| code[name].to_owned()));
            let may_use = code.as_bytes().windows(3).any(|word| word.eq_ignore_ascii_case(b"use"));
            uses.extend(
                may_use.then(|| used_files(code)).into_iter().flatten().map(|path| (path, document.to_owned())),
            );
        }
        while let (Some((path, from)), Some(files)) = (uses.pop(), files) {
            let Some(file) = files.read(&path, &from).ok().filter(|file| read.insert(file.name().to_owned())) else {
                continue;
            };
            certain.extend(names(file.text()).map(|(name, _)| file.text()[name].to_owned()));
            uses.extend(used_files(file.text()).into_iter().map(|path| (path, file.name().to_owned())));
        }
        Self(certain)
    }

    pub fn undone(&self, code: &str) -> String {
        let (mut undone, mut done) = (String::new(), 0);
        for (range, _) in names(code).filter(|(_, doubtful)| *doubtful) {
            let (name, mut letters) = (&code[range.clone()], code[range.clone()].chars());
            let small: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
            // A built-in has any letter case, unless the author has taken its name.
            let is_built_in = name == "P" || builtins::function(name).is_some() && !self.0.contains(&small);
            let is_in_capitals = name.len() > 1 && !name.contains(char::is_lowercase) && !self.0.contains(&small);
            if !self.0.contains(name) && !is_built_in && !is_in_capitals {
                undone += &code[done..range.start];
                undone += &small;
                done = range.end;
            }
        }
        undone + &code[done..]
    }
}
