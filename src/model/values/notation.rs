//! Values as a designer would write them: `4d6kh3`, `3+ reroll 1`, `bucket 12 3+ save 5+`.

use std::fmt::{self, Write};

use crate::answer::Datum;
use crate::model::{Die, Hand, Keep, Kind, Native, Op, Options, Pool, Question, Reroll, Target, Value};
use crate::syntax::ast::Ties;

/// Characters of a roll's notation, past which it is cut short.
const LONGEST: usize = 200;

impl Value {
    /// With any dice in it left as notation.
    pub fn datum(&self) -> Datum {
        match self {
            Self::Int(n) => Datum::Number((*n).into()),
            Self::Number(number) => Datum::Number((**number).clone()),
            Self::Truth(truth) => Datum::Truth(*truth),
            Self::Text(text) => Datum::Text(text.text.clone()),
            Self::List(list) => Datum::List(list.items.iter().map(Self::datum).collect()),
            Self::Record(record) => {
                Datum::Record(record.fields.iter().map(|(name, part)| (name.to_string(), part.datum())).collect())
            }
            other => Datum::Notation(other.to_string()),
        }
    }
}

/// For messages, so it is never long.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut page = Page(String::new());
        let ending = if page.value(self).is_ok() { "" } else { "…" };
        write!(f, "{}{ending}", page.0)
    }
}

/// Stops taking text when it is full, which also ends the walk over a large roll.
struct Page(String);

impl Write for Page {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = LONGEST.saturating_sub(self.0.chars().count());
        self.0.extend(text.chars().take(room));
        if text.chars().nth(room).is_some() { Err(fmt::Error) } else { Ok(()) }
    }
}

/// Whether it is written as one word, such as `3d6ro1`.
pub(crate) fn is_dice(value: &Value) -> bool {
    match value.kind() {
        Some(Kind::Pool(Pool::Kept { pool, .. })) => is_dice(pool),
        Some(Kind::Pool(Pool::Dice { die, .. })) => is_one_die(die) || compounds(die).is_some(),
        Some(Kind::Pool(Pool::Exploding { die, faces: None, times: None, .. })) => is_one_die(die),
        _ => is_one_die(value),
    }
}

fn is_one_die(value: &Value) -> bool {
    match value.kind() {
        Some(Kind::Die(_)) => true,
        Some(Kind::Rerolled { die, faces: Value::Int(0..), times: None | Some(1) }) => {
            matches!(die.kind(), Some(Kind::Die(_)))
        }
        _ => false,
    }
}

/// The die of `d6!!`.
fn compounds(value: &Value) -> Option<&Value> {
    match value.kind() {
        Some(Kind::Pool(Pool::Exploding { die, count: Value::Int(1), faces: None, times: None }))
            if is_one_die(die) =>
        {
            Some(die)
        }
        _ => None,
    }
}

impl Page {
    fn value(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::Roll(roll) => self.roll(value, &roll.kind),
            Value::Target(target) => self.target(target),
            Value::List(list) if list.unbroken && list.items.len() > 2 => {
                write!(self, "{}..{}", list.items[0], list.items[list.items.len() - 1])
            }
            Value::List(list) => self.around("[", &list.items, "]"),
            Value::Record(record) => {
                self.write_str("{")?;
                for (i, (name, part)) in record.fields.iter().enumerate() {
                    write!(self, "{}{name}: ", if i > 0 { ", " } else { "" })?;
                    self.value(part)?;
                }
                self.write_str("}")
            }
            Value::Function(closure) => self.write_str(&closure.signature()),
            Value::Unit(unit) if unit.attack.is_nothing() => self.around("unit(", [&unit.models], ")"),
            Value::Unit(unit) => {
                self.around(
                    "unit(",
                    [&unit.models],
                    if matches!(unit.attack, Value::Function(_)) { ", volley: " } else { ", attack: " },
                )?;
                self.around("", [&unit.attack], ")")
            }
            Value::Hand(hand) => match &**hand {
                Hand::Whole { dice, .. } if dice.len() == 1 => self.value(&dice[0]),
                Hand::Whole { dice, .. } => self.around("[", dice, "]"),
                Hand::Part(part) if let Some(total) = part.known_total() => self.value(total),
                Hand::Part(_) | Hand::Deferred(_) => self.write_str("some dice"),
            },
            Value::Nothing => self.write_str("nothing"),
            plain => self.write_str(&plain.datum().literal()),
        }
    }

    fn around<'a>(&mut self, open: &str, parts: impl IntoIterator<Item = &'a Value>, close: &str) -> fmt::Result {
        self.write_str(open)?;
        for (i, part) in parts.into_iter().enumerate() {
            self.write_str(if i > 0 { ", " } else { "" })?;
            self.value(part)?;
        }
        self.write_str(close)
    }

    /// In parentheses, unless it could not be misread beside an operator.
    fn term(&mut self, value: &Value) -> fmt::Result {
        let loose = match value.kind() {
            Some(Kind::Map { op, .. }) => !matches!(op, Op::Max | Op::Min | Op::Field(_) | Op::Native(_)),
            Some(Kind::Pool(Pool::Dice { .. })) => !is_dice(value),
            Some(Kind::Versus { .. } | Kind::Bind { .. }) => true,
            Some(Kind::Total(pool)) => {
                matches!(pool.kind(), Some(Kind::Pool(Pool::Dice { die, .. })) if matches!(die.kind(), Some(Kind::Passes(_))))
            }
            Some(_) => false,
            None => matches!(value, Value::Number(_) | Value::Int(..0)),
        };
        if loose { self.around("(", [value], ")") } else { self.value(value) }
    }

    fn target(&mut self, target: &Target) -> fmt::Result {
        self.term(&target.threshold)?;
        self.write_str(if target.at_least { "+" } else { "-" })?;
        if let Some(die) = &target.die {
            self.write_str(" on ")?;
            self.term(die)?;
        }
        match &target.reroll {
            None => Ok(()),
            Some(Reroll::Fails) => self.write_str(" reroll fails"),
            Some(Reroll::Faces(faces @ Value::List(list))) if list.unbroken && list.items.len() > 2 => {
                self.around(" reroll (", [faces], ")")
            }
            Some(Reroll::Faces(faces)) => self.around(" reroll ", [faces], ""),
        }
    }

    fn roll(&mut self, value: &Value, kind: &Kind) -> fmt::Result {
        match kind {
            Kind::Die(Die::Sides(66)) => self.write_str("d(66)"),
            Kind::Die(Die::Sides(sides)) => write!(self, "d{sides}"),
            Kind::Die(Die::Faces(_, Some(name))) => self.write_str(name),
            Kind::Die(Die::Faces(faces, None)) => {
                let weighted = faces.iter().any(|(_, weight)| !weight.is_one());
                for (i, (face, weight)) in faces.iter().enumerate() {
                    self.around(
                        if i > 0 { ", " } else { "d[" },
                        [face],
                        &if weighted { format!(": {weight}") } else { String::new() },
                    )?;
                }
                self.write_str("]")
            }
            Kind::Chance(chance) => self.around("chance(", [chance], ")"),
            Kind::Rerolled { die, faces, times } if is_one_die(value) => {
                self.around("", [die], &format!("{}{faces}", if times.is_some() { "ro" } else { "rr" }))
            }
            Kind::Rerolled { die, faces, times: None } => self.around("without(", [die, faces], ")"),
            Kind::Rerolled { die, faces, times: Some(1) } => self.around("reroll(", [die, faces], ")"),
            Kind::Rerolled { die, faces, times: Some(times) } => {
                self.around("reroll(", [die, faces], &format!(", times: {times})"))
            }
            Kind::Pool(pool) => self.pool(value, pool),
            Kind::Total(pool) => match pool.kind() {
                Some(Kind::Pool(Pool::Dice { die, count })) if matches!(die.kind(), Some(Kind::Passes(_))) => {
                    self.write_str("bucket ")?;
                    if matches!(count, Value::Int(_)) {
                        self.around("", [count], " ")?
                    } else {
                        self.around("(", [count], ") ")?
                    }
                    self.value(die)
                }
                _ => self.around("sum(", [pool], ")"),
            },
            Kind::Read { pool, question } => match question {
                Question::Total => self.around("sum(", [pool], ")"),
                Question::Count(faces) => self.around("count(", [pool, faces], ")"),
                Question::LargestSet => self.around("largest_set(", [pool], ")"),
                Question::LongestRun => self.around("longest_run(", [pool], ")"),
                Question::Nth(place) => self.around("(", [pool], &format!(")[{place}]")),
                Question::Dice => self.around("dice(", [pool], ")"),
                Question::Size => self.around("len(dice(", [pool], "))"),
                Question::Sets => self.around("sets(", [pool], ")"),
                Question::NthSet(place) => self.around("sets(", [pool], &format!(")[{place}]")),
            },
            Kind::Pairs { a, b, only } => {
                self.around("pairs(", [a, b], &only.map_or(")".to_owned(), |only| format!(").{}", only.name())))
            }
            Kind::Fold { pools, .. } => self.around("fold_faces(", pools, ", …)"),
            Kind::Hands { pool: inner, .. } | Kind::Throw(inner) | Kind::Given(inner) => self.value(inner),
            Kind::Passes(stages) => stages.iter().enumerate().try_for_each(|(i, stage)| {
                write!(self, "{}{}", if i > 0 { " " } else { "" }, if stage.save { "save " } else { "" })?;
                self.term(&stage.test)
            }),
            Kind::Map { op, args } => self.operation(value, *op, args),
            Kind::Versus { a, b, ties } => {
                self.around("", [a], " vs ")?;
                self.around(
                    "",
                    [b],
                    match ties {
                        Ties::Draw => "",
                        Ties::Reroll => " ties reroll",
                        Ties::Win => " ties win",
                        Ties::Lose => " ties lose",
                        Ties::Split => " ties split",
                    },
                )
            }
            Kind::Choice(choice) => match &choice.options {
                Options::Listed(options) => {
                    self.around(if choice.enemy { "enemy_chooses(" } else { "choose(" }, [options], ")")
                }
                Options::Secret(sides) => self.around("in_secret(", sides, ")"),
                Options::Rerolls { pool, .. } => self.around("may_reroll(", [pool], ")"),
            },
            Kind::Best(best) => self.around(&format!("{}(", best.goal.name()), [&best.goal.rule], ")"),
            Kind::Bind { then, .. } if crate::model::Phase::of(then).is_some() => self.write_str("in_turn(…)"),
            Kind::Bind { source, then } if then.only_hands_on() => self.value(source),
            Kind::Bind { source, .. } if source.as_bind().is_some() && value.meta().depth < 100 => self.value(source),
            Kind::Bind { source, .. } if value.meta().depth < 100 => self.around("a rule that throws ", [source], ""),
            Kind::Bind { .. } => self.write_str("a rule"),
            Kind::Unknown(_) => self.write_str("a total"),
            Kind::Wounds(volley) => {
                self.around("wounds(", volley.hit_groups.iter().map(|hit_group| &hit_group.hits), ")")
            }
            Kind::Fight(fight) => {
                let sides = fight.sides.each_ref().map(|units| match &units[..] {
                    [only] => Value::Unit(only.clone()),
                    _ => Value::list(units.iter().cloned().map(Value::Unit).collect()),
                });
                self.around(if fight.counts_rounds { "fight_rounds(" } else { "fight(" }, &sides, ")")
            }
            Kind::Sampled { counts, .. } => {
                write!(self, "sample(…, {})", counts.iter().map(|(_, count)| count).sum::<u64>())
            }
        }
    }

    fn operation(&mut self, value: &Value, op: Op, args: &[Value]) -> fmt::Result {
        match op {
            // The left side is walked before anything is written, so its depth needs a bound of its own.
            _ if value.meta().depth > 100 => Err(fmt::Error),
            Op::Field(name) => self.term(&args[0]).and_then(|()| write!(self, ".{name}")),
            Op::Native(Native { name: "target", .. }) => {
                self.around("(", [&args[0]], if args[1] == Value::Truth(true) { ")+" } else { ")-" })
            }
            Op::Native(Native { name: "..", .. }) => {
                self.term(&args[0]).and_then(|()| self.around("..", [&args[1]], ""))
            }
            Op::Max | Op::Min | Op::Native(_) => {
                self.around(&format!("{}(", op.symbol()), args.iter().filter_map(Value::given), ")")
            }
            _ => {
                let chained =
                    matches!(args[0].kind(), Some(Kind::Map { op: Op::Add | Op::Subtract | Op::Multiply, .. }));
                if chained && matches!(op, Op::Add | Op::Subtract | Op::Compare(_)) {
                    self.value(&args[0])?
                } else {
                    self.term(&args[0])?
                }
                write!(self, " {} ", op.symbol())?;
                self.term(&args[1])
            }
        }
    }

    fn count(&mut self, count: &Value) -> fmt::Result {
        match count {
            Value::Int(1) => Ok(()),
            Value::Int(_) => self.value(count),
            _ => self.around("(", [count], ")"),
        }
    }

    fn pool(&mut self, value: &Value, pool: &Pool) -> fmt::Result {
        match pool {
            Pool::Dice { die, count } if is_dice(value) => {
                self.count(count)?;
                compounds(die).map_or(Ok(()), |die| self.around("", [die], "!!"))?;
                if is_one_die(die) { self.value(die) } else { Ok(()) }
            }
            Pool::Dice { die, count } => {
                self.term(count)?;
                self.write_str(" of ")?;
                self.term(die)
            }
            Pool::Exploding { die, count, .. } if is_dice(value) => {
                self.count(count).and_then(|()| self.around("", [die], "!"))
            }
            Pool::Exploding { die, count, faces, times } => {
                let dice = Pool::Dice { die: die.clone(), count: count.clone() }.value(Default::default());
                self.around(
                    "explode(",
                    std::iter::once(&dice).chain(faces),
                    &times.map_or(")".to_owned(), |times| format!(", times: {times})")),
                )
            }
            Pool::Join(parts) => self.around("pool(", parts, ")"),
            Pool::Picked { pick, pools } => {
                self.around(&format!("{}(", pick.name()), pools.iter().chain(pick.faces()), ")")
            }
            Pool::Deals { cards, counts } => self.around("deal(", [&cards.value()], &format!(", {counts:?})")),
            Pool::Deal { cards, count } => self.around("deal(", [&cards.value()], &format!(", {count})")),
            Pool::SomeRerolled { pool, faces, times, up_to, .. } => {
                let name = if times.is_some() { "reroll(" } else { "without(" };
                let times = times.filter(|times| *times > 1).map_or(String::new(), |times| format!(", times: {times}"));
                let up_to = if *up_to == u64::MAX { String::new() } else { format!(", up_to: {up_to}") };
                self.around(name, [pool, faces], &format!("{times}{up_to})"))
            }
            Pool::ThenExploded { pool, faces, times } => self.around(
                "explode(",
                std::iter::once(pool).chain(faces),
                &times.map_or(")".to_owned(), |times| format!(", times: {times})")),
            ),
            Pool::Kept { pool, keep: Keep { highest, drop, count } } => {
                let suffix = format!("{}{}{count}", if *drop { 'd' } else { 'k' }, if *highest { 'h' } else { 'l' });
                match (is_dice(pool), drop) {
                    (true, _) => self.around("", [pool], &suffix),
                    (false, true) => self.around("(", [pool], &format!("){suffix}")),
                    (false, false) => {
                        self.around(if *highest { "highest(" } else { "lowest(" }, [pool], &format!(", {count})"))
                    }
                }
            }
        }
    }
}
