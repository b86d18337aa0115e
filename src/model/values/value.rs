//! The language's values.

use std::sync::{Arc, LazyLock, OnceLock};

use crate::answer::Design;
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Closure, Contents, Context, Fingerprint, Hand, Meta, Record, Roll, Tag, Target, Unit};
use crate::number::{Amount, Estimate, Number};

/// In a list, counting the items of the lists and records inside it.
pub(crate) const MOST_ITEMS: usize = 1_000_000;
const MOST_NESTING: u8 = 200;
const MOST_DEPTH: u16 = 60_000;

/// Equality, order and hash go by structure, for use as an outcome or a key. The language's own `==` is in `ops`.
#[derive(Clone, Debug, Default)]
// A whole word for the tag lets a value move as two words, and never byte by byte.
#[repr(u64)]
pub(crate) enum Value {
    /// An argument left out, or a throw that `given` turned down. Scripts never see it.
    #[default]
    Nothing,
    /// Small whole numbers stay unboxed.
    Int(i64),
    Truth(bool),
    Number(Arc<Number>),
    Text(Arc<Text>),
    Target(Arc<Target>),
    List(Arc<List>),
    Record(Arc<Record>),
    Function(Arc<Closure>),
    Unit(Arc<Unit>),
    /// Dice not yet thrown.
    Roll(Roll),
    /// A pool that `roll` has thrown.
    Hand(Arc<Hand>),
}

#[derive(Debug)]
pub(crate) struct Text {
    pub text: String,
    /// Where the author wrote it, which decides the order in which outcomes print.
    pub rank: u32,
    id: Fingerprint,
}

#[derive(Debug)]
pub(crate) struct List {
    pub items: Vec<Value>,
    /// Whether the items are all the whole numbers from the first to the last.
    pub unbroken: bool,
    /// How it prints when it stands alone, if a design tool gave it.
    pub design: Option<Arc<Design>>,
    /// The places of the items in the order of their labels, once one has been looked up.
    pub by_label: OnceLock<Box<[u32]>>,
    meta: Meta,
}

/// How an opposed roll or a fight went for the first side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Verdict {
    Win,
    Draw,
    Loss,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Win, Self::Draw, Self::Loss];

    pub fn name(self) -> &'static str {
        ["win", "draw", "loss"][self as usize]
    }

    pub fn value(self) -> Value {
        static TEXTS: LazyLock<[Value; 3]> =
            LazyLock::new(|| Verdict::ALL.map(|verdict| Value::text(verdict.name(), 0)));
        TEXTS[self as usize].clone()
    }

    pub fn of(value: &Value) -> Option<Self> {
        let Value::Text(text) = value else { return None };
        Self::ALL.into_iter().find(|verdict| verdict.name() == text.text)
    }

    pub fn flipped(self) -> Self {
        Self::ALL[2 - self as usize]
    }
}

impl Value {
    pub fn text(text: impl Into<String>, rank: u32) -> Self {
        let text = text.into();
        Self::Text(Arc::new(Text { id: Fingerprint::of(Tag::Text, &text), text, rank }))
    }

    pub fn list(items: Vec<Self>) -> Self {
        let meta = Meta::of(Tag::List, ()).with_all(&items);
        let follows = |pair: &[Self]| matches!(pair, [Self::Int(a), Self::Int(b)] if a.checked_add(1) == Some(*b));
        let unbroken = items.len() > 1 && items.windows(2).all(follows);
        Self::List(Arc::new(List { items, unbroken, design: None, by_label: OnceLock::new(), meta }))
    }

    /// A list that prints as what a design tool found. Caches tell it from an equal list that prints otherwise.
    pub fn designed(items: Vec<Self>, design: Design) -> Self {
        let mut meta = Meta::of(Tag::List, ()).with_all(&items);
        let headings: Vec<_> = design.table.columns.iter().map(ToString::to_string).collect();
        meta.layout ^= Fingerprint::of(Tag::Layout, (&design.headline, headings, &design.notes)).bits() as u32;
        Self::List(Arc::new(List {
            items,
            unbroken: false,
            design: Some(Arc::new(design)),
            by_label: OnceLock::new(),
            meta,
        }))
    }

    /// As `clone`, with no call for a small whole number.
    #[inline(always)]
    pub fn quick_clone(&self) -> Self {
        if let Self::Int(n) = self { Self::Int(*n) } else { self.clone() }
    }

    /// As `drop`, with no call for a value that owns nothing.
    #[inline(always)]
    pub fn quick_drop(self) {
        if matches!(self, Self::Nothing | Self::Int(_) | Self::Truth(_)) {
            std::mem::forget(self);
        }
    }

    #[inline(always)]
    pub fn quick_set(&mut self, value: Self) {
        std::mem::replace(self, value).quick_drop();
    }

    pub fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    #[inline]
    pub fn meta(&self) -> Meta {
        match self {
            Self::Int(_) => Meta::new(self.id()),
            Self::List(list) => list.meta,
            Self::Record(record) => record.meta,
            Self::Roll(roll) => roll.meta,
            other => other.rarer_meta(),
        }
    }

    fn rarer_meta(&self) -> Meta {
        match self {
            Self::Truth(truth) => Meta::new(Fingerprint::small(Tag::Truth, (*truth).into())),
            Self::Number(number) => {
                let id = match &number.amount {
                    Amount::Exact(exact) => Fingerprint::small(Tag::Fraction, number.percent.into())
                        .then(Fingerprint::of_integer(exact.numer()))
                        .then(Fingerprint::of_integer(exact.denom())),
                    Amount::Near(Estimate { value, likely, sure, method }) => {
                        let [value, low, high, least, most] =
                            [*value, likely.low, likely.high, sure.low, sure.high].map(f64::to_bits);
                        Fingerprint::of(Tag::Estimate, (value, low, high, least, most, method, number.percent))
                    }
                };
                let contents = Contents { inexact: number.exact().is_none(), ..Contents::default() };
                Meta { size: 1 + number.words() as u32 / 2, contents, ..Meta::new(id) }
            }
            Self::Text(text) => Meta { size: 1 + (text.text.len() / 16) as u32, ..Meta::new(text.id) },
            Self::Target(target) => target.meta,
            Self::Function(closure) => closure.meta,
            Self::Unit(unit) => unit.meta,
            Self::Hand(hand) => hand.meta(),
            _ => Meta::of(Tag::Nothing, ()),
        }
    }

    #[inline(always)]
    pub fn id(&self) -> Fingerprint {
        match self {
            Self::Int(n) => Fingerprint::small(Tag::Int, *n as u64),
            Self::Roll(roll) => roll.meta.id,
            other => other.meta().id,
        }
    }

    /// Whether it is a roll, or a list or record with one inside.
    #[inline]
    pub fn has_dice(&self) -> bool {
        match self {
            Self::Roll(_) => true,
            Self::List(list) => list.meta.contents.dice,
            Self::Record(record) => record.meta.contents.dice,
            _ => false,
        }
    }

    #[inline]
    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Nothing)
    }

    /// None for an argument that was left out.
    pub fn given(&self) -> Option<&Self> {
        (!self.is_nothing()).then_some(self)
    }

    /// Whether it is a number that carries an error, or a list or record with one inside.
    #[inline]
    pub fn is_inexact(&self) -> bool {
        matches!(self, Self::Number(_) | Self::List(_) | Self::Record(_)) && self.meta().contents.inexact
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Truth(_) | Self::Number(_))
    }

    /// Refuses a value that has grown past a limit.
    #[inline]
    pub fn within_limits(&self) -> Result<()> {
        if !matches!(
            self,
            Self::List(_) | Self::Record(_) | Self::Roll(_) | Self::Function(_) | Self::Target(_) | Self::Unit(_)
        ) {
            return Ok(());
        }
        let meta = self.meta();
        if meta.size as usize > MOST_ITEMS + 1 {
            Err(Self::too_long())
        } else if meta.nesting > MOST_NESTING {
            Err(Fault::because(Cause::Limit, "lists and records here nest deeper than the limit of 200")
                .help("keep a count or a flat list instead"))
        } else if meta.depth > MOST_DEPTH {
            Err(Fault::because(Cause::Limit, "this roll is built from more steps than the limit of 60,000")
                .help("write repeated dice as a pool: n of x"))
        } else {
            Ok(())
        }
    }

    pub fn too_long() -> Fault {
        Fault::because(Cause::Limit, "this list would pass the limit of 1,000,000 items")
            .help("use a shorter range, or a step: 1..1000000 by 1000")
    }

    /// With every rolled pool in it taken as its total.
    #[inline]
    pub fn totalled(self, cx: &mut Context) -> Result<Self> {
        match &self {
            Self::Hand(hand) => hand.total(cx),
            Self::List(list) if list.meta.contents.hands => self.map_parts(|part| part.clone().totalled(cx)),
            Self::Record(record) if record.meta.contents.hands => self.map_parts(|part| part.clone().totalled(cx)),
            _ => Ok(self),
        }
    }

    /// The items of a list, or the fields' values of a record.
    pub fn parts(&self) -> impl Iterator<Item = &Self> + Clone {
        let (items, fields) = match self {
            Self::List(list) => (&list.items[..], &[][..]),
            Self::Record(record) => (&[][..], &record.fields[..]),
            _ => (&[][..], &[][..]),
        };
        items.iter().chain(fields.iter().map(|(_, value)| value))
    }

    /// A list or record of the same shape. Anything else stays as it is.
    pub fn map_parts(&self, mut change: impl FnMut(&Self) -> Result<Self>) -> Result<Self> {
        Ok(match self {
            Self::List(list) => Self::list(list.items.iter().map(change).collect::<Result<_>>()?),
            Self::Record(record) => Record::value(
                record.fields.iter().map(|(name, part)| Ok((*name, change(part)?))).collect::<Result<_>>()?,
            ),
            other => other.clone(),
        })
    }

    /// The whole number that it is, if it is one that fits. Truths count as 1 and 0.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self {
            Self::Int(n) => Some(*n),
            Self::Truth(truth) => Some(i64::from(*truth)),
            Self::Number(number) => number.to_i64(),
            _ => None,
        }
    }

    pub fn to_number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(Number::clone(number)),
            other => other.to_i64().map(Number::from),
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number.to_i64() {
            Some(whole) if !number.percent => Self::Int(whole),
            _ => Self::Number(Arc::new(number)),
        }
    }
}
