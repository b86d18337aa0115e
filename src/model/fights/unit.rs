//! Units: like models that strike and take hits together.

use std::sync::Arc;

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Closure, Context, HitGroup, Meta, Pool, Rank, Tag, Value, Volley};
use crate::prob::sums::damage::Defenders;

const MOST_WOUNDS: usize = 1_000_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub models: Value,
    /// One model's hits, or a function from the models left to the whole unit's. It is left out for a clash.
    pub attack: Value,
    pub damage: Value,
    pub spill: bool,
    pub wounds: usize,
    /// The roll of whether a hit on it is stopped, unless it is left out.
    pub save: Value,
    pub morale: Option<Arc<Closure>>,
    pub initiative: Value,
    pub span: Span,
    pub meta: Meta,
}

/// Where it was written makes no difference.
impl PartialEq for Unit {
    fn eq(&self, other: &Self) -> bool {
        let Self { models, attack, damage, spill, wounds, save, morale, initiative, span: _, meta: _ } = self;
        [models, attack, damage, save, initiative]
            == [&other.models, &other.attack, &other.damage, &other.save, &other.initiative]
            && (spill, wounds, morale) == (&other.spill, &other.wounds, &other.morale)
    }
}

impl Unit {
    /// The wounds of this many models, on a side whose other units have `others`.
    #[inline]
    pub fn capacity(&self, models: &Value, others: usize) -> Result<usize> {
        let wounds = models.natural("the number of models")?.saturating_mul(self.wounds as u64);
        if wounds > (MOST_WOUNDS - others) as u64 {
            let whole = if others == 0 { "unit" } else { "side" };
            let message = format!("this {whole} would pass the limit of 1,000,000,000 wounds");
            return Err(Fault::because(Cause::Limit, message).help("use fewer models"));
        }
        Ok(wounds as usize)
    }

    pub fn value(mut self) -> Value {
        let morale = self.morale.clone().map_or(Value::Nothing, Value::Function);
        let parts = [&self.models, &self.attack, &self.damage, &self.save, &morale, &self.initiative];
        self.meta = Meta::of(Tag::Unit, (self.spill, self.wounds)).with_all(parts).sealed();
        Value::Unit(Arc::new(self))
    }

    /// The models that have these wounds left between them.
    #[inline]
    pub fn models_with(&self, wounds: usize) -> usize {
        if self.wounds == 1 { wounds } else { wounds.div_ceil(self.wounds) }
    }

    /// The wounds that its first model has taken, when it has `left` in all.
    #[inline]
    pub fn hurt(&self, left: usize) -> usize {
        self.models_with(left) * self.wounds - left
    }

    /// Whether its hits are those of each model added up.
    #[inline]
    pub fn attacks_by_model(&self) -> bool {
        !matches!(self.attack, Value::Function(_))
    }

    /// Whether it takes the same wounds off a unit, however hurt that unit's first model is.
    #[inline]
    pub fn wastes_nothing(&self) -> bool {
        self.attacks_by_model() && (self.spill || matches!(self.damage, Value::Int(1)))
    }

    /// As a target with room for this many wounds.
    pub fn rank(&self, capacity: usize) -> Rank {
        Rank { defenders: Defenders { wounds: self.wounds, capacity }, save: self.save.clone() }
    }

    /// The roll of the wounds that this many models take off the enemy, whose first model has `taken` some.
    pub fn strike(&self, models: usize, enemy: &[Rank], taken: usize, cx: &mut Context) -> Result<Value> {
        let hits = match &self.attack {
            Value::Function(volley) => volley.call(&[Value::count(models)], self.span, cx)?,
            attack => Pool::of(Value::count(models), attack.clone(), self.span)?,
        };
        self.score(hits, enemy, taken, cx)
    }

    /// As [`Self::strike`], for hits that are already settled.
    pub fn score(&self, hits: Value, enemy: &[Rank], taken: usize, cx: &mut Context) -> Result<Value> {
        Volley::roll(HitGroup { hits, damage: self.damage.clone(), spill: self.spill }, enemy, taken, self.span, cx)
    }

    /// The roll of whether it holds after losing some models.
    pub fn holds(&self, left: usize, lost: usize, cx: &mut Context) -> Result<Value> {
        let Some(morale) = &self.morale else { return Ok(Value::Truth(true)) };
        Ok(morale.call(&[Value::count(left), Value::count(lost)], self.span, cx)?.totalled(cx)?.thrown(self.span))
    }
}
