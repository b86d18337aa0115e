//! Rules written as a rulebook words them: `4d6 drop lowest`, `3+ then 4+`.

use super::error_site::{ErrorSite, Word, until};
use crate::diagnostic::{Fault, Span};
use crate::syntax::TokenKind::{Die, Number, Target};
use crate::syntax::grammar::Rule;
use crate::syntax::tokens;

impl ErrorSite<'_, '_> {
    pub fn rulebook_phrase(&self, term: Span, next: Word<'_>) -> Option<Fault> {
        let written = self.reader.written(term);
        match tokens(written).last()?.kind {
            Die => self.kept_dice(term).or_else(|| self.exploding(term, next)),
            Target if next.is("then") && self.within(Rule::if_).is_none() && self.follows_bucket(term) => {
                let stage = self.ahead.get(1)?.span;
                Some(self.reader.mend("only spaces part a bucket's stages", until(next.span, stage), ""))
            }
            _ => None,
        }
    }

    /// A stage on the line after its bucket, inside brackets.
    pub fn stage_on_a_new_line(&self, term: Span, next: Word<'_>) -> Option<Fault> {
        let is_stage = next.kind == Target || next.is("save");
        (is_stage && self.beside().is_none() && self.follows_bucket(term)).then(|| {
            Fault::new("a bucket ends with its line")
                .at(next.span)
                .help("keep its stages on one line, or part them with commas: bucket(10, 3+, save 4+)")
        })
    }

    fn follows_bucket(&self, term: Span) -> bool {
        self.reader.written(self.inside[0].1.to(term)).to_lowercase().contains("bucket")
    }

    /// `4d6 drop the lowest`, `5d10 keep 3`, `4d6 kh3`
    fn kept_dice(&self, dice: Span) -> Option<Fault> {
        const MESSAGE: &str = "keeping or dropping dice is written straight after them";
        let mut words = self.ahead.iter().filter(|word| !word.is("the"));
        let verb = words.next()?;
        let letters = verb.text.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
        if ["kh", "kl", "dh", "dl"].contains(&letters.as_str()) {
            return Some(self.reader.mend(MESSAGE, Span { start: dice.end, ..verb.span }, verb.text));
        }
        let keeps = [("keep", true), ("drop", false)].into_iter().find(|(word, _)| verb.is(word))?.1;
        let (mut highest, mut count, mut last) = (keeps, "1", verb.span);
        for word in words.take(2) {
            match word.text.to_lowercase().as_str() {
                "highest" | "best" => highest = true,
                "lowest" | "worst" => highest = false,
                _ if word.kind == Number => count = word.text,
                _ => break,
            }
            last = word.span;
        }
        let suffix = format!("{}{}{count}", if keeps { 'k' } else { 'd' }, if highest { 'h' } else { 'l' });
        Some(self.reader.mend(MESSAGE, Span { start: dice.end, ..last }, &suffix))
    }

    fn exploding(&self, dice: Span, next: Word<'_>) -> Option<Fault> {
        let span = Span { start: dice.end, ..next.span };
        (next.is("explode") || next.is("exploding")).then(|| self.reader.mend("exploding dice take a `!`", span, "!"))
    }
}
