//! The operators: on plain values at once, and on rolls by adding to the graph.

use std::cmp::Ordering;
use std::sync::LazyLock;

use crate::diagnostic::{Fault, Located, Result, Span};
use crate::model::{Context, Fingerprint, Kind, Name, Native, Record, Roll, Tag, Value, Verdict};
use crate::number::{Number, fraction};
use crate::prob::{Exact, Weight};
use crate::syntax::ast::Comparison;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Compare(Comparison),
    Max,
    Min,
    /// Of one record.
    Field(Name),
    Native(&'static Native),
}

impl Comparison {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

impl Op {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Modulo => "mod",
            Self::Power => "^",
            Self::Compare(comparison) => ["==", "!=", "<", "<=", ">", ">="][comparison as usize],
            Self::Max => "max",
            Self::Min => "min",
            Self::Field(name) => name.as_str(),
            Self::Native(native) => native.name,
        }
    }

    pub(in crate::model) fn id(self) -> Fingerprint {
        Fingerprint::of(Tag::Operator, (std::mem::discriminant(&self), self.symbol()))
    }

    /// The answer for two small whole numbers, where it is as simple.
    #[inline(always)]
    pub fn on_whole(self, a: i64, b: i64) -> Option<Value> {
        let n = self.on_integers(a, b)?;
        Some(if matches!(self, Self::Compare(_)) { Value::Truth(n != 0) } else { Value::Int(n) })
    }

    /// As [`Self::on_whole`], with a truth as 1 or 0.
    #[inline(always)]
    pub fn on_integers(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Add => a.checked_add(b)?,
            Self::Subtract => a.checked_sub(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::Compare(comparison) => comparison.holds(a.cmp(&b)).into(),
            Self::Max => a.max(b),
            Self::Min => a.min(b),
            Self::FloorDivide if b > 0 => a.div_euclid(b),
            Self::Modulo if b > 0 => a.rem_euclid(b),
            Self::Divide if b > 0 && a % b == 0 => a / b,
            Self::Power => a.checked_pow(b.try_into().ok()?)?,
            _ => return None,
        })
    }

    /// On two values of any kind.
    pub fn apply(self, a: Value, b: Value, span: Span, cx: &mut Context) -> Result<Value> {
        let (a, b) = (a.totalled(cx).at(span)?, b.totalled(cx).at(span)?);
        // Records add field by field, so their dice can stay unthrown.
        let waits = |value: &Value| {
            if matches!(self, Self::Add | Self::Subtract) { matches!(value, Value::Roll(_)) } else { value.has_dice() }
        };
        if !(waits(&a) || waits(&b)) {
            return self.combine(&a, &b, span, cx).at(span);
        }
        cx.budget.spend(100)?;
        // Whether two rows are the same row does not depend on how their dice fall.
        let is_row = |value: &Value| matches!(value, Value::Record(record) if record.origin.is_some());
        if let (Self::Compare(test @ (Comparison::Equal | Comparison::NotEqual)), true) =
            (self, is_row(&a) && is_row(&b))
        {
            return Ok(Value::Truth((a == b) == (test == Comparison::Equal)));
        }
        // A roll is only worked out when asked about, but a mistake in kinds is plain already.
        if let (Value::Target(_), Some(Kind::Die(_) | Kind::Pool(_))) | (Value::Target(_), Some(Kind::Total(_))) =
            (&b, a.kind())
        {
            return Err(self.mismatch(&a, &b).at(span));
        }
        Ok(Roll::value(Kind::Map { op: self, args: [a, b].into() }, span))
    }

    /// On outcomes.
    #[inline]
    pub fn run(self, args: &[Value], span: Span, cx: &mut Context) -> Result<Value> {
        match self {
            Self::Field(name) => field(args[0].clone(), name, span, cx),
            Self::Native(native) => native.call(&mut args.iter().cloned().collect::<crate::model::Args>(), span, cx),
            _ => self.plain(&args[0], &args[1], cx),
        }
    }

    /// On two values with no dice in them.
    #[inline]
    pub fn plain(self, a: &Value, b: &Value, cx: &mut Context) -> Result<Value> {
        if let (Value::Int(a), Value::Int(b)) = (a, b)
            && let Some(value) = self.on_whole(*a, *b)
        {
            return Ok(value);
        }
        self.combine(a, b, Span::default(), cx)
    }

    fn combine(self, a: &Value, b: &Value, span: Span, cx: &mut Context) -> Result<Value> {
        if let (Value::Int(_) | Value::Truth(_), Value::Int(_) | Value::Truth(_)) = (a, b)
            && let Some(value) = a.to_i64().zip(b.to_i64()).and_then(|(a, b)| self.on_whole(a, b))
        {
            return Ok(value);
        }
        match (self, a, b) {
            _ if a.is_numeric() && b.is_numeric() => self.on_numbers(&a.number("it")?, &b.number("it")?, cx),
            (Self::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)), ..)
                if std::mem::discriminant(a) == std::mem::discriminant(b) =>
            {
                Ok(Value::Truth(equal(a, b, cx)? == (comparison == Comparison::Equal)))
            }
            (Self::Add | Self::Subtract, Value::Record(a), Value::Record(b)) => {
                cx.budget
                    .spend(60 + (a.fields.len() * b.fields.len() + 15 * (a.fields.len() + b.fields.len())) as u64)?;
                let mut fields = a.fields.clone();
                for (name, more) in &b.fields {
                    match fields.iter_mut().find(|(field, _)| field == name) {
                        Some((_, sum)) => *sum = self.apply(std::mem::take(sum), more.clone(), span, cx)?,
                        None if self == Self::Add => fields.push((*name, more.clone())),
                        None => {
                            fields.push((*name, self.apply(Record::zero_like(Some(more)), more.clone(), span, cx)?))
                        }
                    }
                }
                Ok(Record::value(fields))
            }
            (Self::Max | Self::Min, Value::Target(x), Value::Target(y)) if x.at_least == y.at_least => {
                // The first keeps its die and re-roll, so that clamp(t, 2+, 6+) changes only the number.
                let threshold = self.plain(&x.threshold, &y.threshold, cx)?;
                let plain = |target: &crate::model::Target| target.die.is_none() && target.reroll.is_none();
                let kept = if plain(y) || (!plain(x) && threshold == x.threshold) { x } else { y };
                Ok(kept.needing(threshold))
            }
            _ => Err(self.mismatch(a, b)),
        }
    }

    fn on_numbers(self, a: &Number, b: &Number, cx: &mut Context) -> Result<Value> {
        let (short, long) = (a.words().min(b.words()), a.words().max(b.words()));
        let reduces = [a, b].iter().any(|n| n.exact().is_some_and(|exact| !exact.denom().is_one()))
            || matches!(self, Self::Divide | Self::FloorDivide | Self::Modulo);
        let reducing = if reduces && !matches!(self, Self::Compare(_) | Self::Max | Self::Min | Self::Power) {
            Exact::factor_cost(long)
        } else {
            0
        };
        let inexact = if a.exact().and(b.exact()).is_some() { 0 } else { 1500 };
        cx.budget.plan_work(reducing)?;
        cx.budget.spend(200 + inexact + reducing + 4 * Exact::cost(short, long))?;
        let quotient = || a.divided_by(b)?.rounded(fraction::floor).map(|whole| Number::from(fraction::whole(whole)));
        Ok(Value::from(match self {
            Self::Add => a.plus(b)?,
            Self::Subtract => a.minus(b)?,
            Self::Multiply => a.times(b)?,
            Self::Divide => a.divided_by(b)?,
            Self::FloorDivide => quotient()?,
            Self::Modulo => a.minus(&b.times(&quotient()?)?)?,
            Self::Power => {
                let power = if b.exact().is_some_and(|exact| exact.denom().is_one()) {
                    a.power(Value::from(b.clone()).whole("an exponent")?)?
                } else {
                    cx.budget.spend(3000 + 500 * long as u64).and_then(|()| a.fractional_power(b))?
                };
                cx.budget.spend(2 * Exact::cost(power.words(), power.words()))?;
                power
            }
            Self::Compare(comparison) => return Ok(Value::Truth(a.decide(b, |order| comparison.holds(order))?)),
            Self::Max => a.extreme(b, Ordering::Greater),
            Self::Min => a.extreme(b, Ordering::Less),
            Self::Field(_) | Self::Native(_) => unreachable!("not an operator on two numbers"),
        }))
    }

    #[cold]
    fn mismatch(self, a: &Value, b: &Value) -> Fault {
        let (left, right) = (a.described(), b.described());
        let either = |test: fn(&Value) -> bool| test(a) || test(b);
        let (target, other) = if matches!(a, Value::Target(_)) { (a, b) } else { (b, a) };
        if let Self::Compare(comparison) = self {
            let fault = Fault::new(format!("{left} cannot be compared with {right}"));
            let subject = if matches!(other, Value::Roll(_)) { other.to_string() } else { "x".to_owned() };
            return match (comparison, target) {
                (Comparison::NotEqual, Value::Target(_) | Value::List(_)) => {
                    fault.help(format!("write: not ({subject} in {target})"))
                }
                (Comparison::Equal, Value::Target(_) | Value::List(_)) => {
                    fault.help(format!("to ask whether it is one of those faces, write: {subject} in {target}"))
                }
                (_, Value::Text(_) | Value::Int(_)) if let Value::Record(record) = other => fault
                    .help(format!("pick a field, as in (…).{}", record.names().next().map_or("result", Name::as_str))),
                (Comparison::Equal | Comparison::NotEqual, _) => {
                    fault.help(format!("where outcomes are of mixed kinds, ask with `in`: x in {b}"))
                }
                (_, Value::Target(_)) if matches!(other, Value::Target(_)) => {
                    fault.help(format!("compare their numbers, threshold({a}), or their chances, P({a})"))
                }
                (_, Value::Target(_)) => fault.help(format!("write: {subject} in {target}")),
                _ if either(|value| matches!(value, Value::Text(_))) => fault.help("texts have == and != only"),
                _ => fault,
            };
        }
        let fault = Fault::new(format!("`{}` cannot combine {left} and {right}", self.symbol()));
        match self {
            Self::Max | Self::Min => fault.help("it takes numbers, or targets that point the same way"),
            Self::Subtract
                if *a == Value::Int(0)
                    && let Value::Target(target) = b =>
            {
                fault.help(format!(
                    "for a number below zero, write: {}",
                    target.needing(
                        target
                            .threshold
                            .to_i64()
                            .map_or_else(|| target.threshold.clone(), |n| Value::Int(n.saturating_neg()))
                    )
                ))
            }
            _ if matches!(target, Value::Target(_)) => {
                let sign = if matches!(self, Self::Subtract) { '-' } else { '+' };
                let bonus = if matches!(other, Value::Int(1..)) { other.to_string() } else { "1".to_owned() };
                fault.help(format!("targets have no arithmetic: modify({target}, {sign}{bonus}) changes the number needed, and `2 of {target}` counts successes"))
            }
            Self::Add if either(|value| matches!(value, Value::List(_))) => {
                fault.help("join(a, b) puts two lists together, and sum(list) adds up one")
            }
            Self::Add if either(|value| matches!(value, Value::Text(_))) => {
                fault.help("texts cannot be added: count(pool, \"hit\") counts faces, and \"{a} {b}\" joins texts")
            }
            _ if either(|value| matches!(value, Value::Function(_))) => {
                fault.help("a function needs its arguments in brackets: f(3)")
            }
            _ => fault,
        }
    }
}

/// The language's `==` on values with no dice in them. Different kinds are unequal.
pub(crate) fn equal(a: &Value, b: &Value, cx: &mut Context) -> Result<bool> {
    let mut all = |pairs: &mut dyn Iterator<Item = (&Value, Option<&Value>)>| {
        let mut open = None;
        for (a, b) in pairs {
            cx.budget.spend(5)?;
            match b.map_or(Ok(false), |b| equal(a, b, cx)) {
                Ok(false) => return Ok(false),
                Ok(true) => {}
                // A sure difference further on still settles it.
                Err(fault) => open = open.or(Some(fault)),
            }
        }
        open.map_or(Ok(true), Err)
    };
    match (a, b) {
        (Value::List(a), Value::List(b)) => {
            Ok(a.items.len() == b.items.len() && all(&mut a.items.iter().zip(b.items.iter().map(Some)))?)
        }
        (Value::Record(a), Value::Record(b)) => {
            Ok(a.fields.len() == b.fields.len() && all(&mut a.fields.iter().map(|(name, part)| (part, b.get(*name))))?)
        }
        _ if a.is_numeric() && b.is_numeric() => {
            Ok(Op::Compare(Comparison::Equal).plain(a, b, cx)? == Value::Truth(true))
        }
        (Value::Target(_) | Value::Function(_) | Value::Unit(_), _) => Ok(a.known()? == b.known()?),
        _ => Ok(a == b),
    }
}

/// Leaves it undecided if errors hide whether two neighbours among these sorted values are one value.
pub(crate) fn tell_apart(sorted: &[Value], cx: &mut Context) -> Result<()> {
    let mut doubtful = sorted.windows(2).filter(|pair| pair.iter().any(Value::is_inexact) && pair[0] != pair[1]);
    doubtful.try_for_each(|pair| equal(&pair[0], &pair[1], cx).map(drop))
}

/// How two outcomes compare in an opposed roll.
#[inline]
pub(crate) fn opposed(a: &Value, b: &Value) -> Result<Verdict> {
    let order = match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        _ => {
            let side = |value: &Value| value.number("each side of an opposed roll");
            side(a)?.compare(&side(b)?)?
        }
    };
    Ok(Verdict::ALL[(1 - order as i8) as usize])
}

/// `{win, draw, loss}`
pub(crate) fn pair_counts(counts: [u32; 3]) -> Value {
    static NAMES: LazyLock<[Name; 3]> = LazyLock::new(|| Verdict::ALL.map(|verdict| Name::new(verdict.name())));
    Record::value(NAMES.iter().copied().zip(counts.map(|count| Value::Int(count.into()))).collect())
}

/// `value.name`
pub(crate) fn field(value: Value, name: Name, span: Span, cx: &mut Context) -> Result<Value> {
    let verdict = || Verdict::ALL.into_iter().find(|verdict| verdict.name() == name.as_str());
    if matches!(value, Value::Hand(_) | Value::Roll(_))
        && let Some(total) = crate::model::values::record::totals::total(&value, name, span, cx).at(span)?
    {
        return Ok(total);
    }
    match (&value, value.kind()) {
        (Value::Record(record), _) => record.get(name).map_or_else(|| record.field(name.as_str()), Ok).cloned(),
        (Value::Hand(hand), _) => field(hand.total(cx)?, name, span, cx),
        // The sweep is much shorter when it need not tell the other counts apart.
        (_, Some(Kind::Pairs { a, b, only: None })) if verdict().is_some() => {
            Ok(Roll::value(Kind::Pairs { a: a.clone(), b: b.clone(), only: verdict() }, span))
        }
        (Value::Roll(roll), Some(Kind::Fight(fight))) if let Some(narrower) = fight.narrowed_to(name) => {
            let args = [Roll::value(Kind::Fight(Box::new(narrower)), roll.span)].into_iter().collect();
            Ok(Roll::value(Kind::Map { op: Op::Field(name), args }, span))
        }
        (Value::Roll(_), _) => {
            Ok(Roll::value(Kind::Map { op: Op::Field(name), args: [value].into_iter().collect() }, span))
        }
        (Value::Unit(unit), _) => match name.as_str() {
            "models" => Ok(unit.models.clone()),
            "wounds" => Ok(Value::count(unit.wounds)),
            "initiative" => Ok(unit.initiative.clone()),
            _ => Err(Fault::new(format!("a unit has no field `{name}`"))
                .help("its fields are models, wounds and initiative")),
        },
        _ => Err(Fault::new(format!("only a record has fields, but `.{name}` is asked of {}", value.described()))),
    }
    .at(span)
}
