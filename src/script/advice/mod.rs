//! Help in the author's own words, for mistakes that are found where only values are known.

mod library;

use std::sync::atomic::Ordering;

use super::Session;
use crate::diagnostic::{Cause, Fault, Span, nearest};
use crate::eval::builtins;
use crate::library::LIBRARIES;
use crate::syntax::ast::{Arg, Comparison, Expr, ExprKind};
use crate::syntax::{self, RESERVED};

/// Advice reads the whole script, so after this much work the further mistakes of one run go without.
const ADVICE_WORK: u64 = 200_000_000;

/// What rulebooks, spreadsheets and other tools call things, each with its spelling here.
const OTHER_WORDS: &[(&[&str], &str)] = &[
    (&["avg", "average", "expected", "ev"], "mean"),
    (&["pr", "prob", "probability"], "P"),
    (&["std", "stdev", "stddev", "spread"], "sd"),
    (&["var"], "variance"),
    (&["length", "size"], "len"),
    (&["total"], "sum"),
    (&["maximum"], "max"),
    (&["minimum"], "min"),
    (&["sorted"], "sort"),
    (&["whatif"], "what_if"),
    (&["sv"], "save"),
    (&["ones"], "1"),
    (&["sixes"], "6"),
    (&["misses", "failures", "failed"], "fails"),
    (&["rr1", "ro1"], "reroll 1"),
    (&["lose"], "loss"),
    (&["tie"], "draw"),
    (&["_", "default", "otherwise"], "else"),
];

impl Session {
    pub(super) fn with_advice(&self, fault: Fault) -> Fault {
        let fault = fault.seen_from_outside(|span| self.definitions.bundled.contains(&span.source), "in the library");
        let Some(span) = fault.span else { return fault };
        let cost = 5 * self.sources.get(span.source).text().len() + 300 * self.cx.globals.len();
        if self.advice_given.fetch_add(cost as u64, Ordering::Relaxed) > ADVICE_WORK {
            return fault;
        }
        let advised = match fault.cause {
            Cause::Mistake
                if fault.message.contains("number of dice")
                    && let Some(habit) = self.habit_at(span) =>
            {
                Some(habit)
            }
            Cause::UnknownName if fault.help.is_none() => self.unknown_name(&fault, span),
            Cause::Mistake if fault.fixes.is_empty() => {
                self.respelt(&fault, span).or_else(|| self.rewritten(&fault, span))
            }
            _ => None,
        };
        advised.unwrap_or(fault)
    }

    fn habit_at(&self, span: Span) -> Option<Fault> {
        syntax::habit_at(self.sources.get(span.source).text(), span)
    }

    fn unknown_name(&self, fault: &Fault, span: Span) -> Option<Fault> {
        let (typed, source) = (self.sources.text(span), self.sources.get(span.source).text());
        let (before, after) = (source.get(..span.start as usize)?, source.get(span.end as usize..)?);
        let defines_it = |text: &str| {
            text.lines().any(|line| line.strip_prefix(typed).is_some_and(|rest| rest.starts_with(['(', ' '])))
        };
        let fault = fault.clone();
        Some(if defines_it(after.split_once('\n').unwrap_or_default().1) {
            fault.help("define it above the statement that first needs it")
        } else if let Some(habit) = self.habit_at(span) {
            habit
        } else if typed.eq_ignore_ascii_case("d") {
            fault.help("a die needs its number of sides, as in d6")
        } else if let Some((purpose, dice)) = misspelt_dice(typed) {
            fault.help(format!("{purpose}, write: {dice}")).fix(span, dice)
        } else if let Some(code) = before.trim_end().strip_suffix("//") {
            let slashes = Span::new(span.source, code.len()..code.len() + 2);
            fault.help("`//` divides; a comment starts with #").fix(slashes, "#")
        } else if typed == "ans" && self.last_answer.is_some() {
            fault.help("`ans` is the last result, and there has been none yet")
        } else if typed == "ans" {
            fault.help("only the REPL has `ans`; in a script, give the result a name")
        } else if defined_in_a_block(typed, before) {
            fault.help(
                "a block's names see only what stands before them; to let it use itself, define it outside the block",
            )
        } else if let Some(library) = LIBRARIES.iter().find(|library| defines_it(library.text)) {
            fault.help(format!("a bundled library has it: use {}", library.name))
        } else if is_dice_label(before, after) {
            let label = Span { start: span.start - 1, end: span.end + 1, ..span };
            fault.help("dice take no label; a comment starts with #").fix(label, "")
        } else if let Some(near) = self.known_word_for(typed) {
            fault.help(format!("did you mean `{near}`?")).fix(span, near)
        } else if matches!(typed, "print" | "output" | "show") {
            fault.help(format!("a value prints itself, so leave out `{typed}`")).fix(span, "")
        } else if after.starts_with('(') {
            fault.help(format!("define it first, as in {typed}(n) = bucket n 4+"))
        } else {
            fault.help(format!("define it first, as in {typed} = 4, or for a text write \"{typed}\""))
        })
    }

    fn known_word_for(&self, typed: &str) -> Option<&str> {
        let own = || self.definitions.all_names().filter(|name| *name != typed);
        let other = OTHER_WORDS.iter().find(|(words, _)| words.iter().any(|word| word.eq_ignore_ascii_case(typed)));
        // Any short word is one letter from `for`, `if` or `of`.
        let built_in =
            builtins::entries().map(|entry| entry.name).filter(|name| name.len() > 3 || !RESERVED.contains(name));
        match other {
            Some((_, word)) => nearest(typed, own()).or(Some(word)),
            None => nearest(typed, own().chain(built_in.chain(["win", "draw", "loss"]).map(|name| name as &str))),
        }
    }

    /// Places a misspelt field or argument, if it is written just once in what failed.
    fn respelt(&self, fault: &Fault, span: Span) -> Option<Fault> {
        let ((typed, meant), text) = (fault.respelling.as_ref()?, self.sources.text(span));
        let mut places = text.match_indices(typed.as_str()).filter_map(|(start, _)| {
            let (before, after) = (&text[..start], &text[start + typed.len()..]);
            let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
            let is_quoted = before.ends_with(['"', '“']) && after.starts_with(['"', '”']);
            let is_named = before.ends_with('.') || after.trim_start().starts_with(':');
            let place = span.start as usize + start..span.start as usize + start + typed.len();
            (is_quoted || is_named && !before.ends_with(is_word) && !after.starts_with(is_word)).then(|| {
                (Span::new(span.source, place), if is_quoted { meant.clone() } else { meant.replace(' ', "_") })
            })
        });
        let (Some((place, spelling)), None) = (places.next(), places.next()) else { return None };
        Some(fault.clone().fix(place, spelling))
    }

    /// Reads what failed again, to give its advice in the words that the author used.
    fn rewritten(&self, fault: &Fault, span: Span) -> Option<Fault> {
        let (failed, _) = syntax::parse_formatted(self.sources.text(span), span).ok()?;
        let text = |expr: &Expr| self.sources.text(expr.span);
        let says = |words: &str| fault.message.contains(words);
        let offer = |purpose: &str, spelling: String| {
            Some(fault.clone().help(format!("write `{spelling}` {purpose}")).fix(span, spelling))
        };
        match &failed.kind {
            ExprKind::Compare { first, links } if says("cannot be compared with") => {
                let [(comparison, second)] = &links[..] else { return None };
                let (subject, faces) = match (is_faces(first), is_faces(second)) {
                    (false, true) => (&**first, second),
                    (true, false) => (second, &**first),
                    _ => return None,
                };
                let test = format!("{} in {}", text(subject), text(faces));
                match (comparison, &second.kind) {
                    (Comparison::Equal, _) => offer("to ask whether it is one of those", test),
                    (Comparison::NotEqual, _) => offer("to ask whether it is none of those", format!("not ({test})")),
                    (Comparison::AtLeast, ExprKind::Target { at_least: true, .. })
                    | (Comparison::AtMost, ExprKind::Target { at_least: false, .. }) => {
                        offer("to ask whether it meets that target", test)
                    }
                    _ => None,
                }
            }
            ExprKind::Reroll { target, faces: Some(faces) } if says("must be a target, but it is the roll") => {
                offer("to re-roll dice", format!("reroll({}, {})", text(target), text(faces)))
            }
            ExprKind::Call { callee, args } if args.iter().all(|arg| arg.name.is_none()) => {
                let name = text(callee).to_lowercase();
                match (name.as_str(), &args[..]) {
                    ("min" | "max", [Arg { value: pool, .. }]) if says("of one pool") => {
                        let (keep, pool) = (if name == "max" { "highest" } else { "lowest" }, text(pool));
                        let die = fault.clone().fix_for(span, format!("{keep}({pool})"), "for the die");
                        Some(die.fix_for(span, format!("{name}(outcomes({pool}))"), "for the possible total"))
                    }
                    ("highest" | "lowest" | "count", [first, second])
                        if matches!(second.value.kind, ExprKind::Dice(_))
                            && (is_faces(&first.value) || matches!(first.value.kind, ExprKind::Number(_))) =>
                    {
                        offer("with the dice first", format!("{name}({}, {})", text(&second.value), text(&first.value)))
                    }
                    ("sum", [_, _, ..]) if says("takes 1 argument") => self.habit_at(span),
                    _ => None,
                }
            }
            ExprKind::Binary(_, first, _) if matches!(text(first), "highest" | "lowest" | "maximum" | "minimum") => {
                self.habit_at(span)
            }
            _ => None,
        }
    }
}

fn is_faces(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Target { .. } | ExprKind::List(_) | ExprKind::Range { .. })
}

/// Whether the name between these is the `fire` of a chat roller's `2d6[fire]`.
fn is_dice_label(before: &str, after: &str) -> bool {
    before.strip_suffix('[').is_some_and(|dice| {
        dice.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(['d', 'D'])
            && dice.ends_with(|c: char| c.is_ascii_digit())
    }) && after.starts_with(']')
}

/// Whether the step of a block that `before` stops in is the definition of `name`.
fn defined_in_a_block(name: &str, before: &str) -> bool {
    let step = before.rsplit([';', '\n', '{']).next().unwrap_or_default().trim_start();
    before.contains('{')
        && step.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(['(', '=']) && rest.contains('='))
}

/// What `nd6`, or the `W6` of German rulebooks, is for, and its spelling.
fn misspelt_dice(typed: &str) -> Option<(&'static str, String)> {
    let (count, sides) = typed.rsplit_once(['d', 'D']).or_else(|| Some(("", typed.strip_prefix(['w', 'W'])?)))?;
    match (count, sides.parse::<u32>()) {
        ("", Ok(4 | 6 | 8 | 10 | 12 | 20 | 100)) => Some(("for a die", format!("d{sides}"))),
        ("", _) | (_, Err(_)) => None,
        _ => Some(("for that many dice", format!("({count})d{sides}"))),
    }
}
