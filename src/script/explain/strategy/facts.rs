//! What the chooser knows in each state, as columns, and what the rule itself works out from them.

use crate::answer::Fact;
use crate::diagnostic::Result;
use crate::model::{Context, Decision, Name, Question, Value};
use crate::prob::{Lookup, OrderedMap, OrderedSet};
use crate::sorting::{Sorting, distinct};

/// Longer lists are no help to a reader.
const LONGEST_LIST: usize = 12;
/// With more faces than these, their counts would be too many to try.
const MOST_FACES: usize = 12;

/// Marks a name that an inner one hides. It tells states apart in a list of them all, but no advice speaks of it.
const OUTER: &str = "outer ";

/// A name, whether it is held by an outer rule as well, and the fields that lead to the value.
type Path = (&'static str, u8, [Option<&'static str>; 2]);

#[derive(Default)]
pub(super) struct Facts {
    columns: OrderedMap<Path, Column>,
    states: usize,
}

#[derive(Clone, Default)]
struct Column {
    values: OrderedSet<Value>,
    places: Vec<u32>,
    /// Whether its lists are the dice of a pool.
    dice: bool,
}

/// Something that a rule may ask about.
pub(super) struct Feature {
    pub name: String,
    /// Lowest first.
    pub values: Vec<Value>,
    /// For each state, a place in `values`, or [`Fact::ABSENT`].
    pub places: Vec<u32>,
}

impl Facts {
    /// Starts a state, with all that is known at this decision.
    pub fn add_state(&mut self, decision: &Decision, cx: &mut Context) -> Result<()> {
        self.states += 1;
        if let Some(purpose) = decision.purpose {
            self.set("for", &Value::text(purpose.as_str(), 0));
        }
        let mut seen = smallvec::SmallVec::<[Name; 16]>::new();
        for (name, value) in decision.choice().wording.iter().flat_map(|wording| &wording.known).chain(&decision.held) {
            cx.budget.spend(60 + 20 * u64::from(value.meta().size.min(50)))?;
            let outer = seen.iter().filter(|other| *other == name).count().min(9) as u8;
            seen.push(*name);
            self.enter((name.as_str(), outer, [None; 2]), value);
        }
        Ok(())
    }

    /// Adds one more fact to the latest state.
    pub fn set(&mut self, name: &'static str, value: &Value) {
        self.enter((name, 0, [None; 2]), value);
    }

    fn enter(&mut self, path: Path, value: &Value) {
        let (shown, dice) = match value {
            Value::Function(_) | Value::Nothing => return,
            Value::Record(record) if let Some(level) = path.2.iter().position(Option::is_none) => {
                for (field, part) in &record.fields {
                    let mut path = path;
                    path.2[level] = Some(field.as_str());
                    self.enter(path, part);
                }
                return;
            }
            Value::List(list)
                if list.items.len() <= LONGEST_LIST
                    && path.2[0].is_none()
                    && list.items.iter().all(|item| matches!(item, Value::Record(_))) =>
            {
                for (place, item) in (1..).zip(&list.items) {
                    let key = if let label @ Value::Text(_) = item.labelled() { label } else { Value::Int(place) };
                    self.enter((path.0, path.1, [Some(Name::new(&format!("[{key}]")).as_str()), None]), item);
                }
                return;
            }
            Value::List(list)
                if list.items.len() > LONGEST_LIST || list.items.iter().any(|item| item.parts().next().is_some()) =>
            {
                return;
            }
            Value::Hand(hand) => match hand.shown() {
                [die] => return self.enter(path, die),
                [] => (value.to_string().parse().map_or_else(|_| value.clone(), Value::Int), false),
                dice => (Value::list(dice.to_vec()), true),
            },
            _ => (value.clone(), false),
        };
        let column = self.columns.entry(path).or_default();
        column.places.resize(self.states - 1, Fact::ABSENT);
        column.places.push(column.values.insert_full(shown).0 as u32);
        column.dice |= dice;
    }

    /// The facts that differ from state to state, and all that a rule may ask about: the author's own names, and
    /// the sums and readings of them that are written in `source`.
    pub fn finish(mut self, source: &str, cx: &mut Context) -> Result<(Vec<Fact>, Vec<Feature>)> {
        self.columns.values_mut().for_each(|column| column.places.resize(self.states, Fact::ABSENT));
        let (mut plain, mut derived, source) = (Vec::new(), Vec::new(), Written::new(source));
        for (&(name, outer, fields), column) in &self.columns {
            cx.budget.spend(40 * self.states as u64)?;
            let inner = (0..outer).filter_map(|level| self.columns.get(&(name, level, fields)));
            if column.places.iter().all(|place| *place == column.places[0])
                || inner.clone().any(|inner| column.follows_from(inner))
            {
                continue;
            }
            let fields = fields
                .iter()
                .flatten()
                .map(|field| format!("{}{field}", if field.starts_with('[') { "" } else { "." }));
            let name = format!("{}{name}{}", OUTER.repeat(inner.count()), fields.collect::<String>());
            let own =
                Feature::new(name, column.places.iter().map(|place| column.values.get_index(*place as usize).cloned()));
            if column.dice && !own.name.starts_with(OUTER) {
                derived.append(&mut own.readings(&source, cx)?);
            }
            plain.push(own);
        }
        let numbers: Vec<&Feature> =
            plain.iter().filter(|own| own.values.iter().all(|value| matches!(value, Value::Int(_)))).collect();
        let mut sums = Vec::new();
        for first in &numbers {
            for pair in source.sums(first, &numbers, cx)? {
                sums.extend(source.sums(&pair, &numbers, cx)?.into_iter().chain([pair]).rev());
            }
        }
        derived.append(&mut sums);
        let fact = |own: &Feature| Fact {
            name: own.name.clone(),
            values: own.values.iter().map(Value::datum).collect(),
            places: own.places.clone(),
        };
        let facts = plain.iter().map(fact).collect();
        // Whole hands come last, so that what can be read from them is preferred.
        let (hands, mut features): (Vec<_>, Vec<_>) =
            plain.into_iter().filter(|own| !own.name.starts_with(OUTER)).partition(Feature::is_a_hand);
        features.extend(derived.into_iter().chain(hands));
        Ok((facts, features))
    }
}

/// A script's text, with no spaces round its signs.
struct Written(String);

impl Written {
    fn new(source: &str) -> Self {
        let words = source.split_whitespace().collect::<Vec<_>>().join(" ");
        Self(words.replace(" +", "+").replace("+ ", "+").replace(" -", "-").replace("- ", "-"))
    }

    fn has(&self, phrase: &str) -> bool {
        let is_part = |c: char| c.is_alphanumeric() || "_.".contains(c);
        let stands_alone =
            |(at, _)| !self.0[..at].ends_with(is_part) && !self.0[at + phrase.len()..].starts_with(is_part);
        self.0.match_indices(phrase).any(stands_alone)
    }

    /// Those that it writes of `first` and one of `others`.
    fn sums(&self, first: &Feature, others: &[&Feature], cx: &mut Context) -> Result<Vec<Feature>> {
        let mut sums = Vec::new();
        cx.budget.spend((others.len() * (100 + self.0.len() / 4)) as u64)?;
        for other in others {
            for (sign, op) in [("+", i64::checked_add as fn(i64, i64) -> Option<i64>), ("-", i64::checked_sub)] {
                if self.has(&Self::new(&format!("{}{sign}{}", first.name, other.name)).0) {
                    cx.budget.spend(40 * first.places.len() as u64)?;
                    sums.push(first.combined(sign, other, op));
                }
            }
        }
        Ok(sums)
    }
}

impl Column {
    fn follows_from(&self, other: &Self) -> bool {
        let mut seen = Lookup::default();
        let mut pairs = other.places.iter().zip(&self.places).filter(|(_, own)| **own != Fact::ABSENT);
        pairs.all(|(its, own)| *its != Fact::ABSENT && *seen.entry(*its).or_insert(*own) == *own)
    }
}

impl Feature {
    fn new(name: String, states: impl Iterator<Item = Option<Value>>) -> Self {
        let mut found = OrderedSet::default();
        let places: Vec<u32> =
            states.map(|value| value.map_or(Fact::ABSENT, |value| found.insert_full(value).0 as u32)).collect();
        let mut order: Vec<usize> = (0..found.len()).collect();
        order.order_by(|&a, &b| found[a].cmp(&found[b]));
        let mut ranks = vec![0; order.len()];
        (0..).zip(&order).for_each(|(rank, &place)| ranks[place] = rank);
        let places =
            places.into_iter().map(|place| ranks.get(place as usize).copied().unwrap_or(Fact::ABSENT)).collect();
        Self { name, values: order.into_iter().map(|place| found[place].clone()).collect(), places }
    }

    pub fn is_a_hand(&self) -> bool {
        matches!(self.values[0], Value::List(_))
    }

    fn of(&self, state: usize) -> Option<&Value> {
        self.values.get(self.places[state] as usize)
    }

    fn combined(&self, sign: &str, other: &Self, op: fn(i64, i64) -> Option<i64>) -> Self {
        let both = |state| op(self.of(state)?.to_i64()?, other.of(state)?.to_i64()?).map(Value::Int);
        Self::new(format!("{} {sign} {}", self.name, other.name), (0..self.places.len()).map(both))
    }

    /// What can be read from a pool, named as the language would ask it.
    fn readings(&self, source: &Written, cx: &mut Context) -> Result<Vec<Self>> {
        let name = &self.name;
        let mut questions = vec![
            (format!("sum({name})"), Question::Total),
            (format!("lowest({name})"), Question::Nth(-1)),
            (format!("highest({name})"), Question::Nth(1)),
        ];
        let patterns = [("largest_set", Question::LargestSet), ("longest_run", Question::LongestRun)];
        let written = patterns.into_iter().filter(|(reader, _)| source.has(reader));
        questions.extend(written.map(|(reader, question)| (format!("{reader}({name})"), question)));
        let faces = distinct(self.values.iter().flat_map(Value::parts));
        let counts = faces.iter().filter(|_| faces.len() <= MOST_FACES);
        questions.extend(counts.map(|&face| (format!("count({name}, {face})"), Question::Count(face.clone()))));
        let mut readings = Vec::new();
        for (name, question) in questions {
            cx.budget.spend(30 * self.places.len() as u64)?;
            // Not every question suits every kind of face.
            let answer =
                |hand: &Value| question.answer(hand.items("a hand").ok()?, None, cx).ok().filter(Value::is_numeric);
            let answers: Vec<Option<Value>> = self.values.iter().map(answer).collect();
            readings.push(Self::new(name, self.places.iter().map(|&place| answers.get(place as usize)?.clone())));
        }
        Ok(readings)
    }
}
