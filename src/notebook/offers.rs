//! Puts what a design tool found into the script that asked for it.

use std::ops::Range;

use crate::answer::{Answer, Body, Companion, Datum, Setting};
use crate::diagnostic::Span;
use crate::sorting::Sorting;
use crate::syntax::ast::{Arg, Definition, Expr, ExprKind, StmtKind, TextPart};
use crate::syntax::{TokenKind, parse_each, tokens};

/// One row of a design tool's answer, as changes to the script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// Its place among the rows, from 0. None if it is the whole table.
    pub row: Option<usize>,
    /// The row in words.
    pub label: String,
    /// Bytes of the script, none overlapping, each with what to write there.
    pub edits: Vec<(Range<usize>, String)>,
}

/// The rows of `rules_for` or `tune`, or the table of `lookup`, that the script can take over.
///
/// `tune` changes the definitions that it tried values for. The others add theirs below the question.
///
/// ```
/// let script = "n = 10; tune(mean(bucket n 4+), 3, n: 1..20)";
/// let offers = oddsmith::notebook::offers(&oddsmith::answer(script)?);
/// assert_eq!(offers[0].edits, [(4..6, "6".to_owned())]);
/// # Ok::<(), oddsmith::Diagnostic>(())
/// ```
pub fn offers(answer: &Answer) -> Vec<Offer> {
    let Body::Design(_, design) = &answer.body else { return Vec::new() };
    let text = answer.place.source.text();
    let statements = parse_each(text, Span::new(Default::default(), 0..text.len()), &mut || Ok(()));
    let statements: Vec<_> = statements.unwrap_or_default().into_iter().flatten().collect();
    let asked = statements.partition_point(|statement| statement.span.range().end < answer.place.range.end);
    let Some(question) = statements.get(asked) else { return Vec::new() };
    let definitions = statements.iter().map(|statement| match &statement.kind {
        StmtKind::Define(definition @ Definition { params: None, .. }) => Some(definition),
        _ => None,
    });
    let definitions: Vec<_> = definitions.collect();
    let end = question.span.range().end;
    let rest = text[end..].split(['\r', '\n']).next().unwrap_or_default();
    let script = Script {
        text,
        above: &definitions[..asked],
        below: &definitions[asked + 1..],
        end: if rest.trim_start().starts_with('#') { end + rest.len() } else { end },
    };
    let offer = |(row, offer): (usize, &crate::answer::Offer)| {
        let edits = if offer.values[0].is_new { script.adding(&offer.values) } else { script.changing(&offer.values) };
        let row = (!matches!(design.companion, Companion::Results(_))).then_some(row);
        Some(Offer { row, label: offer.label.clone(), edits: edits? })
    };
    design.offers.iter().enumerate().filter_map(offer).collect()
}

type Edits = Vec<(Range<usize>, String)>;

struct Script<'a> {
    text: &'a str,
    /// For each statement before and after the question, what it defines.
    above: &'a [Option<&'a Definition>],
    below: &'a [Option<&'a Definition>],
    /// Of the question, with any comment on its line.
    end: usize,
}

impl Script<'_> {
    /// What an earlier offer added is replaced.
    fn adding(&self, settings: &[Setting]) -> Option<Edits> {
        let earlier = |(setting, definition): (&Setting, &Option<&Definition>)| {
            let Definition { name, body, .. } = (*definition)?;
            let is_ours = name.name.trim_end_matches(|c: char| c.is_ascii_digit()) == setting.name;
            is_ours.then_some((body.span.range(), setting.written.clone()?))
        };
        let replaced = settings.iter().zip(self.below).map(earlier).collect::<Option<Edits>>();
        if let Some(edits) = replaced.filter(|edits| edits.len() == settings.len()) {
            return Some(edits);
        }
        let names = tokens(self.text).into_iter().filter(|token| token.kind == TokenKind::Name);
        let names: Vec<_> = names.map(|token| &self.text[token.range]).collect();
        let is_free = |suffix: &String| settings.iter().all(|it| !names.contains(&&*format!("{}{suffix}", it.name)));
        let suffix = [String::new()].into_iter().chain((2..).map(|count: u32| count.to_string())).find(is_free)?;
        let lines = settings.iter().map(|it| Some(format!("\n{}{suffix} = {}", it.name, it.written.as_ref()?)));
        Some(vec![(self.end..self.end, lines.collect::<Option<String>>()?)])
    }

    /// A place that is not written out, such as a cell of a sheet, is changed by a `with` round its definition.
    fn changing(&self, settings: &[Setting]) -> Option<Edits> {
        let (mut edits, mut wrapped) = (Edits::new(), Vec::<(Range<usize>, String)>::new());
        for Setting { name, keys, written, .. } in settings {
            let body = &self.above.iter().flatten().rfind(|definition| definition.name.name == *name)?.body;
            let (path, written) = (path(keys), written.clone()?);
            let is_changed = |argument: &&Arg| argument.name.as_ref().is_some_and(|it| it.name == path);
            let earlier =
                if let ExprKind::Call { args, .. } = &body.kind { args.iter().find(is_changed) } else { None };
            match earlier.map(|argument| &argument.value).or_else(|| keys.iter().try_fold(body, part)) {
                Some(value) => edits.push((value.span.range(), written)),
                None => match wrapped.iter_mut().find(|(range, _)| *range == body.span.range()) {
                    Some((_, changes)) => *changes += &format!(", {path}: {written}"),
                    None => wrapped.push((body.span.range(), format!(", {path}: {written}"))),
                },
            }
        }
        for (Range { start, end }, changes) in wrapped {
            edits.extend([(start..start, "with(".to_owned()), (end..end, changes + ")")]);
        }
        edits.order_by_key(|(range, _)| (range.start, range.end));
        edits.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start).then_some(edits)
    }
}

/// As an argument of `with` is named.
fn path(keys: &[Datum]) -> String {
    let key = |(place, key): (usize, &Datum)| match key {
        Datum::Text(word) if place > 0 && word.chars().all(char::is_alphabetic) && !word.is_empty() => {
            format!(".{word}")
        }
        _ => format!("[{}]", key.expression()),
    };
    keys.iter().enumerate().map(key).collect()
}

/// What a written list or record has for a key.
fn part<'a>(whole: &'a Expr, key: &Datum) -> Option<&'a Expr> {
    let field = |record: &'a Expr, name: &str| {
        let ExprKind::Record(fields) = &record.kind else { return None };
        let alike = || fields.iter().find(|(field, _)| field.name.eq_ignore_ascii_case(name));
        fields.iter().find(|(field, _)| field.name == name).or_else(alike).map(|(_, value)| value)
    };
    match (&whole.kind, key) {
        (ExprKind::List(items), Datum::Number(place)) => {
            items.get(usize::try_from(place.to_i64()?).ok()?.checked_sub(1)?)
        }
        (ExprKind::List(items), Datum::Text(label)) => items.iter().find(|item| {
            let Some(Expr { kind: ExprKind::Text(parts), .. }) = field(item, "name") else { return false };
            matches!(&parts[..], [TextPart::Literal(name)] if name == label)
        }),
        (_, Datum::Text(name)) => field(whole, name),
        _ => None,
    }
}
