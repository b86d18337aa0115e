//! The names that hold only inside one statement: parameters, a block's names, and the variables of loops and tables.
//!
//! They are read from tokens, since a statement that is being typed seldom parses.

use crate::syntax::{TokenKind, tokens};

struct Word<'a> {
    text: &'a str,
    kind: TokenKind,
    end: usize,
    /// Whether it starts a statement, or a step of a block.
    is_first: bool,
}

/// What one pair of brackets, or the top level, has bound so far.
#[derive(Default)]
struct Level<'a> {
    bracket: &'a str,
    /// Those that last until it closes.
    lasting: Vec<&'a str>,
    /// Those that last until its next statement.
    passing: Vec<&'a str>,
    /// The first name of each item. They are parameters if `=` or `=>` follows.
    heads: Vec<&'a str>,
    /// Whether `name in` binds the name here.
    has_binders: bool,
}

/// The local names that have a meaning at byte `at` of a script, outermost first. The script may be unfinished.
pub(super) fn locals(script: &str, at: usize) -> Vec<String> {
    let words = words(script);
    let passed = words.partition_point(|word| word.end < at);
    let mut levels = vec![Level::default()];
    for index in 0..words.len().min(passed + 1) {
        if let Some(level) =
            levels.last_mut().filter(|level| words[index].is_first && ["", "{"].contains(&level.bracket))
        {
            (level.passing, level.has_binders) = (Vec::new(), false);
        }
        if index < passed || (words[index].end == at && words[index].kind == TokenKind::Bracket) {
            read(&words, index, &mut levels);
        }
    }
    let bound = levels.iter().flat_map(|level| level.lasting.iter().chain(&level.passing)).copied();
    bound.chain(bound_later(&words[passed..], &levels)).map(str::to_owned).collect()
}

fn words(script: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word> = Vec::new();
    let mut indent = 0;
    for token in tokens(script).into_iter().filter(|token| token.kind != TokenKind::Comment) {
        let (text, last) = (&script[token.range.clone()], words.last());
        let margin =
            script[last.map_or(0, |last| last.end)..token.range.start].rsplit_once('\n').map(|(_, it)| it.len());
        let runs_on = |kind| matches!(kind, TokenKind::Operator | TokenKind::Keyword);
        let is_first = last.is_none_or(|last| {
            let goes_on = runs_on(last.kind) || token.kind == TokenKind::Operator || ["then", "else"].contains(&text);
            [";", "{"].contains(&last.text) || margin.is_some_and(|margin| margin <= indent && !goes_on)
        });
        if let Some(margin) = margin.filter(|&margin| is_first || margin < indent) {
            indent = margin;
        }
        words.push(Word { text, kind: token.kind, end: token.range.end, is_first });
    }
    words
}

fn read<'a>(words: &[Word<'a>], index: usize, levels: &mut Vec<Level<'a>>) {
    let word = &words[index];
    let text = |index: Option<usize>| index.and_then(|index| words.get(index)).map_or("", |word| word.text);
    let (before, after) = (text(index.checked_sub(1)), text(Some(index + 1)));
    let is_any = |text: &str, all: &[&str]| all.iter().any(|one| one.eq_ignore_ascii_case(text));
    match (word.kind, word.text) {
        (TokenKind::Bracket, bracket @ ("(" | "[" | "{")) => levels.push(Level { bracket, ..Level::default() }),
        (TokenKind::Bracket, _) if levels.len() > 1 => {
            let heads =
                levels.pop().into_iter().flat_map(|closed| closed.heads).filter(|_| is_any(after, &["=", "=>"]));
            levels.last_mut().expect("the top level stays").passing.extend(heads);
        }
        (kind, name) => {
            let level = levels.last_mut().expect("the top level stays");
            level.has_binders |= is_any(name, &BINDING_WORDS);
            if kind != TokenKind::Name {
                return;
            }
            if is_any(before, &["(", ",", "roll", "fresh"]) {
                level.heads.push(name);
            }
            let may_bind = is_any(before, &BINDING_WORDS) || (before == "," && level.has_binders);
            if after == "=>" || (may_bind && is_any(after, &["in"])) {
                level.passing.push(name);
            } else if level.bracket == "{" && (word.is_first || is_any(before, &["roll", "fresh"])) {
                level.lasting.extend(is_defined(&words[index + 1..]).then_some(name));
            }
        }
    }
}

const BINDING_WORDS: [&str; 4] = ["for", "table", "plot", "find"];

/// Whether these words follow the name of a definition.
fn is_defined(rest: &[Word]) -> bool {
    let params = if rest.first().is_some_and(|word| word.text == "(") {
        rest.iter().position(|word| word.text == ")").map_or(rest.len(), |close| close + 1)
    } else {
        0
    };
    rest.get(params).is_some_and(|word| word.text == "=")
}

/// A comprehension's item comes before its variables, as in `[n * 2 for n in 1..6]`.
fn bound_later<'a>(rest: &[Word<'a>], levels: &[Level]) -> Vec<&'a str> {
    let (mut names, mut open, mut inner, mut has_binders) = (Vec::new(), levels.len(), 0, false);
    for (index, word) in rest.iter().enumerate() {
        match (word.kind, word.text) {
            _ if open == 1 || (index > 0 && word.is_first && inner == 0 && levels[open - 1].bracket != "{") => break,
            (TokenKind::Bracket, "(" | "[" | "{") => inner += 1,
            (TokenKind::Bracket, _) if inner > 0 => inner -= 1,
            (TokenKind::Bracket, _) => (open, has_binders) = (open - 1, false),
            _ if inner > 0 || levels[open - 1].bracket != "[" => {}
            (_, text) => {
                has_binders |= text.eq_ignore_ascii_case("for");
                if let [_, name, Word { text: "in", .. }, ..] = &rest[index..]
                    && has_binders
                    && (text == "," || text.eq_ignore_ascii_case("for"))
                {
                    names.push(name.text);
                }
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    /// `|` is the cursor.
    fn at(script: &str) -> String {
        super::locals(&script.replace('|', ""), script.find('|').unwrap()).join(" ")
    }

    #[test]
    fn each_form_binds_its_names() {
        for (script, names) in [
            ("hit(bonus, roll n = 2) = d6 + bonus|", "bonus n"),
            ("hit(bonus) =\n  if d6 > 3\n  then b|", "bonus"),
            ("f(a) = {\n  roll r = d6\n  g(x) = x\n  y = r|\n}", "a r g y"),
            ("table a in [1, 2], b in 1..3: max(a, b|)", "a b"),
            ("for n in 1..3 {\n  m = n\n  m|\n}", "n m"),
            ("map(xs, (a, b) => a + b|)", "a b"),
            ("map(xs, x => |", "x"),
            ("sum([mean(n|) for n in 1..3, m in ys if k in zs])", "n m"),
            ("find n in 1..9 where n|", "n"),
        ] {
            assert_eq!(at(script), names, "{script}");
        }
    }

    #[test]
    fn a_name_ends_with_its_statement_or_its_brackets() {
        for script in [
            "hit(bonus) = d6 + bonus\nb|",
            "hit(bonus) = bonus; b|",
            "x = { y = 1; y } + y|",
            "[n for n in 1..3][n|]",
            "max(a, b) == a|",
            "P(a in [1]) + a|",
            "f(n|\n[n for n in 1..3]",
        ] {
            assert_eq!(at(script), "", "{script}");
        }
    }
}
