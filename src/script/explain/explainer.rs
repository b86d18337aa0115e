//! Walks a roll, and says a sentence about each part.

use super::words::{self, counted, with_fraction};
use crate::answer::{Plan, Remark, Table};
use crate::diagnostic::{Result, Sources};
use crate::engine;
use crate::model::{Context, Fingerprint, Kind, Mark, Op, Pool, Roll, Stage, Target, Value};
use crate::number::Number;
use crate::syntax::parse_formatted;

pub(super) const MOST_REMARKS: usize = 40;
const LONGEST_NAME: usize = 60;
const UNNAMED: &str = "a rule of several steps";

pub(super) struct Explainer<'a> {
    pub cx: &'a mut Context,
    pub sources: &'a Sources,
    pub told: &'a mut Told,
}

/// An explanation so far.
#[derive(Default)]
pub(super) struct Told {
    pub remarks: Vec<Remark>,
    /// For each choice that a `best` has settled.
    pub plans: Vec<Plan>,
    /// For each secret choice among them, its options against options if it has only one state.
    pub charts: Vec<Option<Table>>,
    /// The fingerprints of those games.
    pub games: Vec<Fingerprint>,
}

impl Explainer<'_> {
    pub fn say(&mut self, depth: usize, text: String) {
        self.told.remarks.push(Remark { depth, text });
    }

    /// A rule of several steps has no notation, so it goes by what was written, where that is short.
    pub fn name(&self, value: &Value) -> String {
        match value {
            _ if let Some(Kind::Throw(inner) | Kind::Hands { pool: inner, .. }) = value.kind() => self.name(inner),
            Value::Roll(roll) if roll.meta.contents.steps => self.written(roll).unwrap_or(UNNAMED).to_owned(),
            _ => value.to_string(),
        }
    }

    fn written(&self, roll: &Roll) -> Option<&str> {
        let text = self.sources.text(roll.span);
        (text.len() <= LONGEST_NAME && !text.contains('\n') && parse_formatted(text, roll.span).is_ok()).then_some(text)
    }

    pub fn chance(&mut self, test: &Value, wanted: bool) -> Result<Number> {
        engine::chances(&test.clone().thrown(Default::default()), self.cx)?
            .chance_that(|outcome| *outcome == Value::Truth(wanted), self.cx)
    }

    pub fn mean(&mut self, roll: &Value) -> Result<Number> {
        Ok(engine::moments(&roll.clone().thrown(Default::default()), false, self.cx)?.mean)
    }

    /// A part of something larger. A plain die needs no words there.
    fn part(&mut self, value: &Value, depth: usize) -> Result<()> {
        if matches!(value.kind(), Some(Kind::Die(_))) { Ok(()) } else { self.tell(value, depth) }
    }

    pub fn tell(&mut self, value: &Value, depth: usize) -> Result<()> {
        let roll = match value {
            _ if self.told.remarks.len() >= MOST_REMARKS || depth > 8 => return Ok(()),
            Value::Target(target) => return self.target(value, target, depth),
            Value::Unit(unit) => return self.unit("This unit", unit, true, depth),
            Value::Roll(roll) => roll,
            _ => return Ok(()),
        };
        let (words, parts): (String, Vec<&Value>) = match &roll.kind {
            Kind::Throw(inner) | Kind::Hands { pool: inner, .. } => return self.tell(inner, depth),
            Kind::Choice(choice) => return Err(choice.unsettled()),
            Kind::Best(best) => return self.best(best, value.id(), depth),
            Kind::Bind { source, .. } if matches!(source.kind(), Some(Kind::Best(_) | Kind::Choice(_))) => {
                return self.tell(source, depth);
            }
            _ if let Some(mark) = Mark::of(value) => {
                let steps = counted(mark.items().parts().count(), "step", "steps");
                self.say(depth, format!("It takes up to {steps} in turn, and the state is rolled after each."));
                return Ok(());
            }
            Kind::Fight(fight) => return self.fight(fight, depth),
            Kind::Total(pool) => match pool.kind() {
                Some(Kind::Pool(Pool::Dice { die, count })) if matches!(die.kind(), Some(Kind::Passes(_))) => {
                    return self.bucket(value, count, die, depth);
                }
                _ => return self.tell(pool, depth),
            },
            Kind::Die(die) => (words::die(die), vec![]),
            Kind::Chance(chance) => (format!("true with a chance of {chance}"), vec![]),
            Kind::Rerolled { die, faces: Value::List(none), .. } if none.items.is_empty() => {
                return self.part(die, depth);
            }
            Kind::Rerolled { die, faces, times } => {
                (format!("{}, thrown again while it shows {faces}{}", self.name(die), words::limit(*times)), vec![die])
            }
            Kind::Pool(pool) => words::pool(pool, &|part| self.name(part)),
            Kind::Read { pool, question } => (words::question(question), vec![pool]),
            Kind::Pairs { a, b, .. } => {
                ("both pools are sorted and paired from the top, and spare dice are ignored".into(), vec![a, b])
            }
            Kind::Fold { pools, .. } => (
                "`step` is run for every face, highest first, with how many dice show it".into(),
                pools.iter().collect(),
            ),
            Kind::Map { op, args } => return self.operation(value, roll, *op, args, depth),
            Kind::Versus { a, b, ties } => (
                format!(
                    "each side is thrown, and the higher wins; the result is for {}. {}",
                    self.name(a),
                    words::tie_rule(*ties)
                ),
                vec![a, b],
            ),
            Kind::Bind { source, .. } if self.name(source) == UNNAMED => {
                self.say(depth, "It has several throws, and each may depend on those before it.".into());
                return Ok(());
            }
            Kind::Bind { source, .. } => {
                let next = words::what_follows(self.sources, roll.span);
                self.say(depth, format!("First {} is thrown, once. {next}", self.name(source)));
                return self.part(source, depth + 1);
            }
            Kind::Given(inner) => {
                self.say(depth, "These dice are thrown again until `given` holds.".into());
                return self.tell(inner, depth + 1);
            }
            Kind::Wounds(volley) => {
                let model = counted(volley.ranks[0].defenders.wounds, "wound", "wounds");
                self.say(depth, format!("Hits go to one model at a time, and each model has {model}."));
                return volley.hit_groups.iter().take(MOST_REMARKS).try_for_each(|hit_group| {
                    let damage = words::damage(&hit_group.damage, hit_group.spill);
                    self.say(depth + 1, format!("The hits come from {}. Each {damage}.", self.name(&hit_group.hits)));
                    self.part(&hit_group.hits, depth + 2)
                });
            }
            Kind::Sampled { seed, .. } => (format!("what those throws gave, with seed {seed}"), vec![]),
            Kind::Unknown(_) => ("a total that is already thrown".into(), vec![]),
            Kind::Passes(_) => ("whether one die passes every stage".into(), vec![]),
        };
        self.say(depth, format!("{}: {words}.", self.name(value)));
        parts.into_iter().try_for_each(|part| self.part(part, depth + 1))
    }

    fn operation(&mut self, value: &Value, roll: &Roll, op: Op, args: &[Value], depth: usize) -> Result<()> {
        match (op, args[0].kind()) {
            (Op::FloorDivide, Some(Kind::Wounds(_))) => return self.tell(&args[0], depth),
            (Op::Field(name), Some(Kind::Fight(fight))) => return self.field_of_fight(fight, name.as_str(), depth),
            _ => {}
        }
        // The notation of these is not what the author wrote.
        let as_written = matches!((op, &args[0]), (Op::Native(_), _) | (Op::Subtract, Value::Int(0)));
        let heading = if as_written || roll.meta.contents.steps {
            self.written(roll).map(str::to_owned)
        } else {
            Some(value.to_string())
        };
        let words = words::operation(op, args);
        self.say(depth, heading.map_or_else(|| format!("It is {words}."), |heading| format!("{heading}: {words}.")));
        args.iter().filter(|arg| matches!(arg, Value::Roll(_))).try_for_each(|arg| self.part(arg, depth + 1))
    }

    fn target(&mut self, value: &Value, target: &Target, depth: usize) -> Result<()> {
        let chance = self.chance(value, true)?;
        self.say(
            depth,
            format!("{value}: {}, which is a chance of {}.", words::target(target), with_fraction(&chance)),
        );
        Ok(())
    }

    fn bucket(&mut self, value: &Value, count: &Value, die: &Value, depth: usize) -> Result<()> {
        let Some(Kind::Passes(stages)) = die.kind() else { return Ok(()) };
        let dice = if matches!(count, Value::Roll(_)) {
            format!("a random number of dice ({})", self.name(count))
        } else {
            counted(count, "die", "dice")
        };
        self.say(depth, format!("{}: throw {dice}, and count those that pass every stage in turn.", self.name(value)));
        let (mut reaching, mut through) = (self.mean(count)?, Number::from(1).with_percent(true));
        for (number, Stage { test, save }) in (1..).zip(stages).take(MOST_REMARKS) {
            let chance = self.chance(test, !save)?;
            let need = if let Some(Kind::Throw(Value::Target(target))) = test.kind() {
                words::target(target)
            } else {
                "a result of true".to_owned()
            };
            let (word, rule) = if *save {
                ("save ", format!("the enemy stops it with {need}"))
            } else {
                ("", format!("it needs {need}"))
            };
            self.say(
                depth + 1,
                format!(
                    "Stage {number}, {word}{}: {rule}. {} expected to reach it, and {} pass.",
                    self.name(test),
                    counted(&reaching, "die is", "dice are"),
                    with_fraction(&chance)
                ),
            );
            (reaching, through) = (reaching.times(&chance)?, through.times(&chance)?);
        }
        let left = counted(&reaching, "die", "dice");
        self.say(depth + 1, format!("In all, {} get through: {left} on average.", with_fraction(&through)));
        Ok(())
    }
}
