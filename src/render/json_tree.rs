//! JSON under construction. A roll's outcomes are made only as they are written, since there may be a million.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::phrases::Worst;
use crate::answer::{Answer, Datum, Distribution};
use crate::diagnostic::Place;
use crate::number::{Method, Number};

pub(super) enum Node<'a> {
    Plain(Value),
    List(Vec<Node<'a>>),
    Object(Object<'a>),
    /// A list of so many items, each made from its place.
    Many(usize, Box<dyn Fn(usize) -> Object<'a> + 'a>),
    Outcomes {
        roll: &'a Distribution,
        with_fractions: bool,
    },
}

/// Its fields keep the order in which they are added.
#[derive(Default)]
pub(super) struct Object<'a> {
    fields: Vec<(&'a str, Node<'a>)>,
    /// The largest error so far, which is written last.
    pub error: Option<f64>,
}

impl<'a> Object<'a> {
    /// How every answer opens.
    pub fn start(kind: &str, answer: &Answer) -> Self {
        Self::default().with("kind", kind).with("source", answer.place.text())
    }

    /// [`Self::start`], and then the method.
    pub fn reached(kind: &str, answer: &Answer) -> Self {
        Self::start(kind, answer).with("method", answer.method.name())
    }

    /// Ends with what an inexact answer rests on.
    pub fn closed(mut self, answer: &Answer) -> Self {
        if answer.method != Method::Exact {
            self.error = self.error.or(answer.error);
        }
        match answer.method {
            Method::Sample { samples, seed } => {
                self.with("samples", samples).with("seed", seed).maybe("playouts", answer.search)
            }
            _ => self,
        }
    }

    /// Adds `value`, and its fraction or its largest error.
    pub fn valued(self, datum: &'a Datum, with_fraction: bool) -> Self {
        let exact = if let Datum::Number(number) = datum { fraction(number, with_fraction) } else { None };
        self.node("value", Node::of(datum)).maybe("exact", exact).erring(Worst::of([datum]).error())
    }

    pub fn distribution(self, roll: &'a Distribution, with_fractions: bool) -> Self {
        let mut object = self.node("outcomes", Node::Outcomes { roll, with_fractions });
        object = object.maybe("unlisted", Some(roll.unlisted).filter(|&cut| cut > 0.0));
        if let Some(summary) = &roll.summary {
            for ([name, exact, error], n) in [
                (["mean", "mean_exact", "mean_error"], &summary.mean),
                (["sd", "sd_exact", "sd_error"], &summary.spread),
            ] {
                object = object.with(name, number(n)).maybe(exact, fraction(n, with_fractions)).maybe(error, n.error());
            }
            object = object.node("modes", Node::list(summary.modes.iter().map(|&index| &roll.outcomes[index])));
        }
        // The first exact chance shows that none has an error.
        object.erring(roll.iter().map_while(|(_, chance)| chance.error()))
    }

    pub fn node(mut self, name: &'a str, node: Node<'a>) -> Self {
        self.fields.push((name, node));
        self
    }

    pub fn with(self, name: &'a str, value: impl Into<Value>) -> Self {
        self.node(name, Node::Plain(value.into()))
    }

    pub fn maybe(self, name: &'a str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }

    /// A list of objects, unless there are none.
    pub fn any(self, name: &'a str, objects: impl Iterator<Item = Self>) -> Self {
        let list: Vec<_> = objects.map(Node::Object).collect();
        if list.is_empty() { self } else { self.node(name, Node::List(list)) }
    }

    pub fn at(self, place: &Place) -> Self {
        let (heading, near) = place.landmark().map(|landmark| (landmark.heading, landmark.words)).unzip();
        let object = self.with("file", place.file()).with("line", place.line()).with("column", place.column());
        object.maybe("heading", heading.flatten()).maybe("near", near)
    }

    pub fn erring(self, errors: impl IntoIterator<Item = f64>) -> Self {
        Self { error: errors.into_iter().chain(self.error).reduce(f64::max), ..self }
    }
}

impl<'a> Node<'a> {
    /// A value as its JSON self.
    pub fn of(datum: &'a Datum) -> Self {
        match datum {
            Datum::Number(n) => Self::Plain(number(n)),
            Datum::Truth(truth) => Self::Plain((*truth).into()),
            Datum::Text(text) | Datum::Notation(text) => Self::Plain(text.as_str().into()),
            Datum::List(items) => Self::list(items),
            Datum::Record(fields) => Self::record(fields),
            Datum::Distribution(roll) => {
                Self::Object(Object::default().with("kind", "distribution").distribution(roll, true))
            }
        }
    }

    pub fn list(items: impl IntoIterator<Item = &'a Datum>) -> Self {
        Self::List(items.into_iter().map(Self::of).collect())
    }

    pub fn record(fields: &'a [(String, Datum)]) -> Self {
        Self::Object(fields.iter().fold(Object::default(), |object, (name, item)| object.node(name, Self::of(item))))
    }
}

/// A number too large for a float becomes `null`.
fn number(n: &Number) -> Value {
    n.to_i64().map_or_else(|| n.to_f64().into(), Value::from)
}

fn fraction(n: &Number, wanted: bool) -> Option<String> {
    wanted.then(|| n.fraction()).flatten()
}

fn outcome<'a>((outcome, chance): (&'a Datum, Number), with_fraction: bool) -> Object<'a> {
    let exact = match outcome {
        Datum::Number(n) if n.to_i64().is_none() => n.fraction(),
        _ => None,
    };
    let object = Object::default().node("value", Node::of(outcome)).maybe("exact", exact);
    object
        .with("p", chance.to_f64())
        .maybe("p_exact", fraction(&chance, with_fraction))
        .maybe("p_error", chance.error())
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => value.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(object) => object.serialize(serializer),
            Self::Many(count, item) => serializer.collect_seq((0..*count).map(item)),
            Self::Outcomes { roll, with_fractions } => {
                serializer.collect_seq(roll.iter().map(|one| outcome(one, *with_fractions)))
            }
        }
    }
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let error = self.error.map(|error| ("error", Node::Plain(error.into())));
        serializer.collect_map(self.fields.iter().chain(&error).map(|(name, node)| (name, node)))
    }
}
