//! A question in plain English: `chance of 2d6 > 7`, `d8 beats d10`, `best 3 of 4d6`.

use super::{Line, operand};
use crate::diagnostic::{Fault, Span};
use crate::syntax::TokenKind::{Die, Name, Number, Target};
use crate::syntax::matching::is_expression;

/// Each spelling here, with its phrases. A longer phrase comes before one that it starts with.
type Phrases = &'static [(&'static str, &'static [&'static str])];

const QUERIES: Phrases = &[
    ("P", &["chance of", "chances of", "chance that", "chance to", "chance for", "likelihood of", "likelihood that"]),
    (
        "P",
        &["probability of", "probability that", "probability to", "prob of", "P of", "how often does", "how likely is"],
    ),
    ("odds", &["odds of", "odds that", "odds for"]),
    ("mean", &["average of", "mean of", "avg of", "expected value of", "expectation of"]),
    ("median", &["median of"]),
    ("variance", &["variance of"]),
    ("sd", &["standard deviation of", "sd of", "spread of"]),
];

const OPERATORS: Phrases = &[
    (">=", &["at least", "no less than", "greater than or equal to", "meets or beats", "equals or beats", "meets"]),
    ("<=", &["at most", "no more than", "less than or equal to"]),
    (">", &["greater than", "more than", "higher than", "bigger than", "exceeds", "over", "above"]),
    ("<", &["less than", "lower than", "fewer than", "smaller than", "loses to", "under", "below"]),
    ("==", &["equal to", "exactly", "ties with", "draws with"]),
    ("+", &["and add"]),
    ("-", &["and subtract"]),
];

const BEATS: &[&str] = &["beats", "beat", "beating", "wins against", "outrolls"];

const BOUNDS: Phrases = &[
    (">=", &["or more", "or higher", "or better", "or above", "or over", "or greater"]),
    ("<=", &["or less", "or lower", "or fewer", "or below", "or under"]),
];

const READERS: Phrases =
    &[("highest", &["highest", "best"]), ("lowest", &["lowest", "worst"]), ("sum", &["sum", "total"])];

const STAGES: Phrases = &[
    ("", &["hitting on", "hit on", "wounding on", "wound on", "needing"]),
    ("save ", &["saving on", "saved on", "save on"]),
];

/// One reading of a line's phrases.
struct Translation {
    /// What `beats` is taken for.
    beats: &'static str,
    phrases: Vec<Span>,
}

impl Line<'_, '_> {
    pub(super) fn english(&self) -> Option<Fault> {
        let at = self.words.iter().rposition(|word| word.span.start <= self.mistake.start)?;
        let mut first = (0..=at).rfind(|&place| self.starts_statement(place))?;
        let end = (at..self.words.len()).find(|&place| self.is(place, ";")).unwrap_or(self.words.len());
        first +=
            if self.is(first + 1, "=") { 2 } else { self.after(first, &["check", "explain", "roll"]).map_or(0, |_| 1) };
        self.text(first, end)?;
        let [plain, opposed] = [">", "vs"].map(|beats| {
            let mut translation = Translation { beats, phrases: Vec::new() };
            let spelling = self.translated(first, end - usize::from(self.is(end - 1, "?")), &mut translation);
            let is_cause = |phrase: &Span| {
                phrase.start < self.mistake.end.max(self.mistake.start + 1) && self.mistake.start < phrase.end
            };
            (translation.phrases.iter().any(is_cause) && is_expression(&spelling)).then_some(spelling)
        });
        const MESSAGE: &str = "this is in plain English, and has a spelling of its own here";
        let (plain, span) = (plain?, self.span(first, end - 1));
        Some(match opposed.filter(|opposed| *opposed != plain && !plain.starts_with("P(")) {
            Some(opposed) => {
                self.reader.choose(MESSAGE, span, [(&plain, "for yes or no"), (&opposed, "for win, draw or loss")])
            }
            None => self.reader.mend(MESSAGE, span, &plain),
        })
    }

    /// The place after one of these phrases, if it starts at `place`.
    fn after(&self, place: usize, phrases: &[&str]) -> Option<usize> {
        let fits = |phrase: &&&str| phrase.split(' ').zip(place..).all(|(word, place)| self.is(place, word));
        phrases.iter().find(fits).map(|phrase| place + phrase.split(' ').count())
    }

    fn spelt(&self, place: usize, phrases: Phrases) -> Option<(&'static str, usize)> {
        phrases.iter().find_map(|(spelling, phrases)| Some((*spelling, self.after(place, phrases)?)))
    }

    fn number_at(&self, place: usize) -> Option<&str> {
        self.words.get(place).filter(|word| word.kind == Number).map(|word| word.text)
    }

    fn translated(&self, mut place: usize, end: usize, translation: &mut Translation) -> String {
        let (first, mut text) = (place, String::new());
        while place < end {
            let is_spaced = place > first && self.words[place - 1].span.end < self.words[place].span.start;
            let clause_end = self.outermost(place..end).find(|&later| self.is(later, ",")).unwrap_or(end);
            let (spelling, next) = match self.phrase(place, clause_end, text.is_empty(), translation) {
                Some((spelling, next)) if next <= end => {
                    translation.phrases.push(self.span(place, next - 1));
                    (spelling, next)
                }
                _ => match self.closer(place).filter(|&close| close < end) {
                    Some(close) => {
                        let inside = self.translated(place + 1, close, translation);
                        (format!("{}{inside}{}", self.words[place].text, self.words[close].text), close + 1)
                    }
                    None => (self.words[place].text.to_owned(), place + 1),
                },
            };
            if is_spaced && !text.is_empty() && !spelling.is_empty() {
                text.push(' ');
            }
            (text, place) = (text + &spelling, next);
        }
        text
    }

    /// The spelling of a phrase that starts at `place`, and the place after it. Its clause stops at `end`.
    fn phrase(&self, place: usize, end: usize, leads: bool, translation: &mut Translation) -> Option<(String, usize)> {
        let is_operand = |place: usize| place < end && self.words[place].kind != crate::syntax::TokenKind::Operator;
        if leads
            && let Some(next) =
                self.after(place, &["what is", "what are", "the", "rolling", "getting", "roll", "a", "an"])
        {
            return is_operand(next).then(|| (String::new(), next));
        } else if let Some((query, next)) = self.spelt(place, QUERIES).filter(|(_, next)| *next < end) {
            let asked = self.translated(next, end, translation);
            let query = if query == "odds" && !asked.contains(" vs") { "P" } else { query };
            translation.phrases.push(self.span(place, next - 1));
            return self.is_about_a_phrase(next, end, translation).then(|| (format!("{query}({asked})"), end));
        } else if leads && let Some(test) = self.test_on_a_roll(place, end, translation) {
            return Some((test, end));
        }
        let found = self.reading(place, end).or_else(|| self.edge(place, end)).or_else(|| self.volley(place));
        found.or_else(|| self.link(place, end, translation.beats).filter(|_| !leads))
    }

    /// Whether the mistake lies in no unknown name among these words.
    fn is_about_a_phrase(&self, first: usize, end: usize, translation: &Translation) -> bool {
        let is_mistake = |place: usize| self.words[place].kind == Name && self.words[place].span == self.mistake;
        !(first..end).any(is_mistake) || translation.phrases.iter().any(|it| self.holds_mistake(*it))
    }

    /// `at least 8 on 2d6`, `8 or more on 2d6`
    fn test_on_a_roll(&self, place: usize, end: usize, translation: &mut Translation) -> Option<String> {
        let (before, place) = self.spelt(place, OPERATORS).unwrap_or(("==", place));
        let number = self.number_at(place)?;
        let (comparison, place) = self.spelt(place + 1, BOUNDS).unwrap_or((before, place + 1));
        let roll = self.after(place, &["on", "with"]).filter(|&roll| roll < end)?;
        Some(format!("{} {comparison} {number}", self.translated(roll, end, translation)))
    }

    /// `best 3 of 4d6`, `sum of 3d6`
    fn reading(&self, place: usize, end: usize) -> Option<(String, usize)> {
        let (function, next) = self.spelt(place, READERS)?;
        let count = self.number_at(next).filter(|_| function != "sum");
        let pool = self.after(next + usize::from(count.is_some()), &["of"]).filter(|&pool| pool < end)?;
        let count = count.map_or_else(String::new, |count| format!(", {count}"));
        (self.words[pool].kind == Die).then(|| (format!("{function}({}{count})", self.words[pool].text), pool + 1))
    }

    /// `d20 + 5 with advantage`, `advantage(d20)`
    fn edge(&self, place: usize, end: usize) -> Option<(String, usize)> {
        const EDGES: Phrases = &[("kh1", &["advantage", "adv"]), ("kl1", &["disadvantage", "disadv"])];
        let doubled = |die: usize, suffix: &str| {
            let written = self.words.get(die)?.text;
            // People count both dice in `2d20 disadvantage`. Any other pair is a sum.
            let count = if written.eq_ignore_ascii_case("2d20") { '2' } else { '1' };
            let sides = written.strip_prefix(count).unwrap_or(written).strip_prefix(['d', 'D'])?;
            sides.parse::<u32>().is_ok().then(|| format!("2d{sides}{suffix}"))
        };
        if let Some((suffix, next)) = self.spelt(place, EDGES) {
            let is_call = self.is(next, "(") && self.is(next + 2, ")");
            let die = self.after(next, &["(", "on", "of"]).unwrap_or(next);
            return Some((
                doubled(die, suffix).filter(|_| is_call || !self.is(next, "("))?,
                die + 1 + usize::from(is_call),
            ));
        }
        let bonus = (place + 1..end)
            .find(|&later| !(self.number_at(later).is_some() || self.after(later, &["+", "-"]).is_some()))?;
        let (suffix, next) = self.spelt(self.after(bonus, &["with", "at"]).unwrap_or(bonus), EDGES)?;
        let added = self.reader.written(Span { start: self.words[place].span.end, ..self.words[bonus - 1].span });
        Some((doubled(place, suffix)? + added, next))
    }

    /// `10 dice hitting on 4+, wounding on 3+`
    fn volley(&self, place: usize) -> Option<(String, usize)> {
        let mut bucket = format!("bucket {}", self.number_at(place)?);
        let (mut next, mut stages) = (self.after(place + 1, &["dice", "shots", "attacks"])?, 0);
        while let Some((save, target)) = self.spelt(self.after(next, &[",", "and", "then"]).unwrap_or(next), STAGES) {
            bucket += &format!(" {save}{}", self.words.get(target).filter(|word| word.kind == Target)?.text);
            (next, stages) = (target + 1, stages + 1);
        }
        let is_last = self.words.get(next).is_none_or(|word| matches!(word.text, ")" | ";" | "?"));
        (stages > 0).then(|| (if is_last { bucket } else { operand(&bucket) }, next))
    }

    /// What joins two values: `is at least`, `beats`, `between 5 and 8`, `is 4 or more`.
    fn link(&self, place: usize, end: usize, beats: &str) -> Option<(String, usize)> {
        let verb = self.after(place, &["is", "being", "rolls", "rolling", "shows", "scores", "comes up"]);
        let start = verb.unwrap_or(place);
        let bound = self.after(start, &["between", "from"]).and_then(|low| {
            let high = self.after(low + 1, &["and", "to"])?;
            Some((format!("in {}..{}", self.number_at(low)?, self.number_at(high)?), high + 1))
        });
        let bound = bound.or_else(|| {
            let (comparison, next) = self.spelt(start + 1, BOUNDS).filter(|_| verb.is_some())?;
            Some((format!("{comparison} {}", self.number_at(start)?), next))
        });
        bound.or_else(|| {
            let (operator, next) = self.spelt(start, OPERATORS).or_else(|| Some((beats, self.after(start, BEATS)?)))?;
            // A name such as `over` may stand where a value does.
            let before = self.words[place - 1];
            let follows_value = matches!(before.kind, Die | Name | Number) || matches!(before.text, ")" | "]");
            let next = self.after(next, &["a", "an"]).filter(|&next| next < end).unwrap_or(next);
            (follows_value && next < end).then(|| (operator.to_owned(), next))
        })
    }
}
