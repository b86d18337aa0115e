//! Targets: `3+`, `4-`, `7+ on 2d6 reroll fails`.

use std::sync::Arc;

use crate::diagnostic::{Fault, Result, Span};
use crate::model::{Context, Die, Kind, Meta, Op, Pool, Roll, Tag, Value};
use crate::syntax::ast::Comparison;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    pub threshold: Value,
    pub at_least: bool,
    /// None for a d6.
    pub die: Option<Value>,
    pub reroll: Option<Reroll>,
    pub(in crate::model) meta: Meta,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reroll {
    Fails,
    Faces(Value),
}

impl Target {
    pub fn plain(threshold: Value, at_least: bool) -> Self {
        Self { threshold, at_least, die: None, reroll: None, meta: Meta::default() }
    }

    pub fn value(mut self) -> Value {
        self.die = self.die.filter(|die| !matches!(die.kind(), Some(Kind::Die(Die::Sides(6)))));
        let reroll = match &self.reroll {
            None => &Value::Nothing,
            Some(Reroll::Fails) => &Value::Truth(false),
            Some(Reroll::Faces(faces)) => faces,
        };
        let start = Meta::of(Tag::Target, (self.at_least, matches!(self.reroll, Some(Reroll::Fails))));
        self.meta = start.with(&self.threshold).with(reroll).with_all(&self.die).sealed();
        Value::Target(Arc::new(self))
    }

    /// With the same die and re-roll.
    pub fn needing(&self, threshold: Value) -> Value {
        Self { threshold, ..self.clone() }.value()
    }

    fn comparison(&self) -> Op {
        Op::Compare(if self.at_least { Comparison::AtLeast } else { Comparison::AtMost })
    }

    /// Whether an outcome is among the faces that this target stands for.
    #[inline]
    pub fn covers(&self, outcome: &Value, cx: &mut Context) -> Result<bool> {
        if self.die.is_some() || self.reroll.is_some() {
            let plain = Self::plain(self.threshold.clone(), self.at_least).value();
            return Err(Fault::new(format!(
                "`{}` is a throw of its own, so it cannot stand for faces",
                self.clone().value()
            ))
            .help(format!("write the faces as {plain}, and put the die or the re-roll on the pool: reroll(6d6, 1)")));
        }
        Ok(outcome.is_numeric() && self.comparison().plain(outcome, &self.threshold, cx)? == Value::Truth(true))
    }

    /// What is compared with the threshold.
    pub fn die_with_rerolled_faces(&self, span: Span) -> Value {
        let die = self.die.clone().unwrap_or_else(|| Roll::value(Kind::Die(Die::Sides(6)), span));
        match (&self.reroll, die.kind()) {
            (Some(Reroll::Faces(faces)), Some(Kind::Pool(Pool::Dice { die, count }))) => {
                Pool::Dice { die: rerolled_once(die.clone(), faces.clone(), span), count: count.clone() }.value(span)
            }
            (Some(Reroll::Faces(faces)), _) => rerolled_once(die, faces.clone(), span),
            _ => die,
        }
    }

    /// The roll of true or false that throwing it means.
    pub fn throw(&self, span: Span) -> Value {
        let args = [self.die_with_rerolled_faces(span), self.threshold.clone()].into();
        let test = Roll::value(Kind::Map { op: self.comparison(), args }, span);
        if matches!(self.reroll, Some(Reroll::Fails)) { rerolled_once(test, Value::Truth(false), span) } else { test }
    }
}

fn rerolled_once(die: Value, faces: Value, span: Span) -> Value {
    Roll::value(Kind::Rerolled { die, faces, times: Some(1) }, span)
}
