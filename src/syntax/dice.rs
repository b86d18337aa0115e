//! Die notation and its suffixes.

use super::ast::{Decimal, Dice, Die, Expr, ExprKind, Suffix};
use super::grammar::{Children, Pair, Pairs, Rule};
use super::limits::CHAIN;
use super::reader::Reader;
use crate::diagnostic::{Fault, Result, Span};
use crate::sorting::Sorting;

impl Reader<'_> {
    pub fn dice(&self, count: Option<Expr>, pair: Pair<'_>) -> Result<ExprKind> {
        let span = self.span(&pair);
        count.iter().try_for_each(|count| self.check_count(count, span))?;
        let whole = count.as_ref().map_or(span, |count| count.span.to(span));
        let mut parts = pair.into_inner();
        CHAIN.check(parts.len(), span)?;
        self.deeper(1, span, || {
            let die = self.die(parts.required())?;
            Ok(ExprKind::Dice(Box::new(Dice { count, die, suffixes: self.suffixes(parts, whole)? })))
        })
    }

    fn check_count(&self, count: &Expr, die: Span) -> Result<()> {
        if matches!(count.kind, ExprKind::Number(_) | ExprKind::Parenthesised(_)) {
            return Ok(());
        }
        let (span, first, second) = (count.span.to(die), self.quoted(count.span), self.quoted(die));
        let rolled = format!("({first}){second}");
        Err(match count.kind {
            ExprKind::Dice(_) if second[1..].starts_with(|next: char| next.is_ascii_digit()) => self.choose(
                format!("dice tools disagree on what `{first}{second}` means"),
                span,
                [
                    (&rolled, "to roll for the number of dice"),
                    (&format!("{first}dl{}", &second[1..]), "to drop the lowest"),
                ],
            ),
            _ => self.mend("a number of dice that is worked out goes in parentheses", span, &rolled),
        })
    }

    fn die(&self, sides: Pair<'_>) -> Result<Die> {
        Ok(match sides.as_rule() {
            Rule::fudge => Die::Fudge,
            Rule::digits if sides.as_str() == "66" => Die::D66,
            Rule::percentile => {
                let hundred = Decimal { digits: "100".to_owned(), places: 0, percent: false };
                Die::Sides(Expr { kind: ExprKind::Number(hundred), span: self.span(&sides) })
            }
            Rule::list if sides.clone().into_inner().all(|part| part.as_rule() != Rule::clauses) => {
                self.faces(sides)?
            }
            _ => Die::Sides(self.atom(sides)?),
        })
    }

    fn faces(&self, list: Pair<'_>) -> Result<Die> {
        let span = self.span(&list);
        let mut parts = list.into_inner();
        let mut faces = Vec::new();
        while let Some(face) = parts.next() {
            let face = self.expr(face)?;
            let weight = parts.optional(Rule::weight).map(|weight| self.expr(weight.into_inner().required()));
            faces.push((face, weight.transpose()?));
        }
        match faces.as_slice() {
            [] => Err(self.mend("a die needs at least one face", span, "[1, 2, 3]")),
            // Nobody means a die whose only face is a list.
            [(Expr { kind: ExprKind::Range { .. }, .. }, None)] => Ok(Die::Sides(faces.remove(0).0)),
            _ => Ok(Die::Faces(faces)),
        }
    }

    fn suffixes(&self, pairs: Pairs<'_>, whole: Span) -> Result<Vec<Suffix>> {
        let read = |pair: Pair<'_>| Ok((self.span(&pair), self.suffix(pair, whole)?));
        let mut suffixes: Vec<(Span, Suffix)> = pairs.map(read).collect::<Result<_>>()?;
        let mut explosions = suffixes.iter().filter(|(_, suffix)| phase(suffix) == Phase::Explode);
        if let Some((again, _)) = explosions.nth(1) {
            return Err(self.mend("dice can explode in only one way, `!` or `!!`", *again, ""));
        }
        if !suffixes.is_sorted_by_key(|(_, suffix)| phase(suffix)) {
            let span = suffixes[0].0.to(whole);
            suffixes.order_by_key(|(_, suffix)| phase(suffix));
            let sorted: String = suffixes.iter().map(|(span, _)| self.quoted(*span)).collect();
            return Err(self.mend("a die's suffixes go in the order re-roll, explode, keep or drop", span, &sorted));
        }
        Ok(suffixes.into_iter().map(|(_, suffix)| suffix).collect())
    }

    fn suffix(&self, pair: Pair<'_>, whole: Span) -> Result<Suffix> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let name = parts.required().as_str().to_ascii_lowercase();
        let number = parts.next().map(|number| self.atom(number)).transpose()?;
        let compared = self.after(span).starts_with(['<', '>', '≤', '≥']);
        Ok(match (name.as_str(), number) {
            ("k" | "kh" | "kl", count) => Suffix::Keep { highest: name != "kl", count },
            ("dh" | "dl", count) => Suffix::Drop { highest: name == "dh", count },
            ("ro", Some(face)) => Suffix::RerollOnce(face),
            ("rr", Some(face)) => Suffix::RerollAlways(face),
            ("!", None) if !compared => Suffix::Explode,
            ("!!", None) if !compared => Suffix::Compound,
            (name, number) => return Err(self.foreign_suffix(name, number.map(|number| number.span), span, whole)),
        })
    }

    /// A suffix that other tools take, each in its own way.
    fn foreign_suffix(&self, name: &str, number: Option<Span>, span: Span, whole: Span) -> Fault {
        let dice = self.quoted(Span { end: span.start, ..whole });
        let disagree = |span| format!("dice tools disagree on what `{}` means", self.quoted(span));
        if let Some(number) = number {
            let (number, span) = (self.quoted(number), whole.to(span));
            let [first, second] =
                match name {
                    "r" => [
                        (format!("{dice}ro{number}"), "to re-roll once"),
                        (format!("{dice}rr{number}"), "to re-roll until it shows something else"),
                    ],
                    "x" => [
                        (format!("{dice} * {number}"), "to multiply"),
                        (format!("explode({dice}, {number})"), "to explode on that face"),
                    ],
                    "!!" => return Fault::new(disagree(span)).at(span).help(format!(
                        "for dice that add to themselves on that face, write `3 of explode(d6, {number})` or the like"
                    )),
                    _ => [
                        (format!("explode({dice}, {number})"), "to explode on that face"),
                        (format!("explode({dice}, times: {number})"), "to limit the extra dice"),
                    ],
                };
            return self.choose(disagree(span), span, [(&first.0, first.1), (&second.0, second.1)]);
        }
        match name {
            "!" | "!!" => {
                self.mend("a comparison that touches `!` could be the faces that explode", span, &format!("{name} "))
            }
            "r" => self.choose(
                "a re-roll is `ro` or `rr`, and then the face",
                span,
                [("ro1", "to re-roll once"), ("rr1", "to re-roll until it shows something else")],
            ),
            _ => self.mend(format!("`{name}` needs the face to re-roll"), span, &format!("{name}1")),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Reroll,
    Explode,
    Select,
}

fn phase(suffix: &Suffix) -> Phase {
    match suffix {
        Suffix::RerollOnce(_) | Suffix::RerollAlways(_) => Phase::Reroll,
        Suffix::Explode | Suffix::Compound => Phase::Explode,
        Suffix::Keep { .. } | Suffix::Drop { .. } => Phase::Select,
    }
}
