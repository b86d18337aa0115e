//! Dice as chat rollers write them: `3d6!>5`, `4d6min3`, `{d8, d6}kh1`.

use super::Line;
use super::dialects::{DIALECTS, MODIFIERS, Modifier, Spelling};
use crate::diagnostic::{Edit, Fault, Span};
use crate::syntax::matching::is_expression;
use crate::syntax::{TokenKind, tokens};

impl Line<'_, '_> {
    pub(super) fn roller_dice(&self) -> Option<Fault> {
        (0..self.words.len()).find_map(|first| {
            let start = self.words[first].span;
            let onward = self.reader.after(Span { end: start.start, ..start });
            let (dice, length) = if self.is(first, "{") { self.group(first)? } else { plain_dice(onward)? };
            let (modifiers, more) = modifiers(&onward[length..], self.is(first, "{"))?;
            let span = Span { end: start.start + (length + more) as u32, ..start };
            self.holds_mistake(span).then(|| self.readings(span, &dice, &modifiers))?
        })
    }

    /// `{4d6, d8}` lists totals, and `{4d6 + d8}` pools the dice. The number is its length.
    fn group(&self, open: usize) -> Option<(Spelling, usize)> {
        let is_dice = |part: &&str| matches!(&tokens(part)[..], [only] if only.kind == TokenKind::Die);
        let totals = self.parts(open, &[","])?;
        let (parts, count): (Vec<String>, _) = if totals.len() > 1 {
            let is_one_die = |part: &str| {
                plain_dice(part)
                    .is_some_and(|(dice, length)| length == part.len() && dice.count.as_deref() == Some("1"))
            };
            let total = |part: &&str| {
                if is_dice(part) && !is_one_die(part) { format!("sum({part})") } else { (*part).to_owned() }
            };
            (totals.iter().map(total).collect(), Some(totals.len().to_string()))
        } else {
            let pools = self.parts(open, &["+"]).filter(|pools| pools.iter().all(is_dice))?;
            (pools.into_iter().map(str::to_owned).collect(), None)
        };
        let spelling = Spelling { pool: format!("pool({})", parts.join(", ")), count, die: None, sides: None };
        Some((spelling, self.span(open, self.closer(open)?).range().len()))
    }

    fn readings(&self, span: Span, dice: &Spelling, modifiers: &[Modifier<'_>]) -> Option<Fault> {
        let written = self.reader.written(span);
        let is_group = written.starts_with('{');
        // `d6x` would do for a name, and is here only because it is none.
        let is_name = matches!(&tokens(written)[0], first if first.kind == TokenKind::Name);
        // The reader has more to say of `d6r1`, `d6x10` and suffixes that are only out of order.
        let is_known = |modifier: &Modifier<'_>| match modifier.name {
            "r" | "x" | "e" | "d" | "!" if modifier.number.is_some() => modifiers.len() == 1,
            "r" => modifiers.len() == 1,
            "!!" => modifier.number.is_none(),
            name => ["!", "!!", "k", "kh", "kl", "dh", "dl", "ro", "rr"].contains(&name),
        };
        if !is_group && modifiers.iter().all(|modifier| modifier.relation.is_empty() && is_known(modifier))
            || is_expression(written) && !is_name
        {
            return None;
        }
        let mut readings: Vec<(String, String)> = Vec::new();
        for dialect in DIALECTS {
            let spelling = dialect.translate(dice.clone(), modifiers).map(|spelling| self.fitted(span, &spelling));
            if let Some(spelling) = spelling.filter(|new| readings.iter().all(|(known, _)| known != new)) {
                readings.push((spelling, format!("as {} reads it", dialect.name)));
            }
        }
        if let [Modifier { name: name @ ("!" | "!!"), relation, number: Some(number) }] = modifiers
            && relation.starts_with(['<', '>', '≤', '≥'])
        {
            readings.push((format!("{}{name} {relation} {number}", dice.pool), "to compare the total".to_owned()));
        }
        let message = match &readings[..] {
            [] => return None,
            _ if modifiers.iter().any(|modifier| modifier.name == "!p") => {
                "there is no suffix for penetrating dice, whose extra throws each count one less".to_owned()
            }
            [_] => format!("`{written}` is another dice tool's notation"),
            _ => format!("dice tools disagree on what `{written}` means"),
        };
        if let [(only, _)] = &readings[..] {
            return Some(self.reader.mend(message, span, only));
        }
        let fix = |(replacement, purpose)| Edit { span, replacement, purpose: Some(purpose) };
        Some(self.reader.offer(Fault::new(message).at(span), readings.into_iter().map(fix).collect()))
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The `4d6` that `text` starts with, and its length.
fn plain_dice(text: &str) -> Option<(Spelling, usize)> {
    let (count, rest) = split_digits(text);
    let (sides, rest) = match split_digits(rest.strip_prefix(['d', 'D'])?) {
        ("", rest) => (None, rest.strip_prefix(['%', 'f', 'F'])?),
        (sides, rest) => (sides.parse().ok(), rest),
    };
    let pool = &text[..text.len() - rest.len()];
    let die = Some(pool[count.len()..].to_owned());
    let count = Some(if count.is_empty() { "1" } else { count }.to_owned());
    Some((Spelling { pool: pool.to_owned(), count, die, sides }, pool.len()))
}

/// The modifiers that `text` starts with, if there are any and they end a word, and their length.
fn modifiers(text: &str, after_group: bool) -> Option<(Vec<Modifier<'_>>, usize)> {
    let (mut found, mut rest) = (Vec::<Modifier<'_>>::new(), text);
    loop {
        let starts_with = |name: &&&str| rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
        let name = MODIFIERS.iter().find(starts_with).copied().unwrap_or_default();
        let compared = &rest[name.len()..];
        // `4d6kh>9` compares the total, here as there.
        let takes_relation = !matches!(name, "k" | "kh" | "kl" | "d" | "dh" | "dl" | "u");
        let figure = compared.trim_start_matches(|sign| takes_relation && "<>=≤≥".contains(sign));
        let relation = &compared[..compared.len() - figure.len()];
        let (digits, after) = split_digits(if relation.is_empty() { figure } else { figure.trim_start_matches(' ') });
        let number = digits.parse::<u32>().ok().map(i64::from);
        let counts_successes = !relation.is_empty()
            && (after_group
                || after.starts_with(['f', 'F'])
                || found.last().is_some_and(|last| !last.relation.is_empty()));
        if name.is_empty() && !counts_successes || number.is_none() && !(digits.is_empty() && relation.is_empty()) {
            break;
        }
        found.push(Modifier { name, relation, number });
        rest = after;
    }
    (!found.is_empty() && !rest.starts_with(char::is_alphanumeric)).then_some((found, text.len() - rest.len()))
}
