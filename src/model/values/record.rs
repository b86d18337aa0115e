//! Records: named fields in the author's order.

pub(in crate::model) mod totals;

use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::{Fault, Result, Span, nearest};
use crate::model::{Context, Meta, Name, Tag, Value};
use crate::sheet::{Origin, folded};

pub(crate) type Fields = SmallVec<[(Name, Value); 3]>;

/// Ends the name of a field that stands for a cell which cannot be read. No quick look-up finds it, and it goes with
/// the record through every change, so that the cell is never taken for a blank. Its value is the error's text.
const UNREADABLE: &str = " (unreadable)";

#[derive(Debug)]
pub(crate) struct Record {
    pub fields: Fields,
    /// The row of a sheet that it is, if any. It changes how the record is shown, and nothing else.
    pub origin: Option<Arc<Origin>>,
    pub(in crate::model) meta: Meta,
}

impl Record {
    #[inline]
    pub fn value(fields: Fields) -> Value {
        Self::row(fields, None)
    }

    #[inline]
    pub fn row(fields: Fields, origin: Option<Arc<Origin>>) -> Value {
        let mut meta = Meta::of(Tag::Record, ());
        let start = meta.id;
        let id = start.then_named(fields.iter().map(|(name, value)| {
            let part = value.meta();
            meta = meta.grown(&part);
            meta.layout = meta.layout.wrapping_add(name.id().bits() as u32);
            (name.id(), part.id)
        }));
        meta.id = id;
        if let Some(origin) = &origin {
            let place = Meta::of(Tag::Layout, (origin.sheet.name(), origin.row().number(), origin.row().label()));
            meta.layout = meta.layout.wrapping_add(place.id.bits() as u32);
            // A cell's dice count as one item, so that any sheet within its own limits fits in a list.
            meta.size = fields
                .iter()
                .fold(1, |size, (_, it)| size.saturating_add(it.parts().next().map_or(1, |_| it.meta().size)));
        }
        Value::Record(Arc::new(Self { fields, origin, meta }))
    }

    /// What answers call it, if it is a row of a sheet.
    pub fn label(&self) -> Option<&str> {
        self.origin.as_ref().map(|origin| origin.row().label())
    }

    #[inline]
    pub fn get(&self, name: Name) -> Option<&Value> {
        self.fields.iter().find(|(field, _)| *field == name).map(|(_, value)| value)
    }

    /// The place of the field that is spelt so, or else of the one that differs only in letter case or `_` for a space.
    pub fn place_of(&self, name: &str) -> Result<Option<usize>> {
        if let Some(place) = self.names().position(|field| field.as_str() == name) {
            return Ok(Some(place));
        }
        let mut alike = self.names().enumerate().filter(|(_, field)| folded(field.as_str()).eq(folded(name)));
        match (alike.next(), alike.next()) {
            (Some((_, first)), Some((_, second))) => {
                Err(Fault::new(format!("`{name}` could be this record's field `{first}`, or `{second}`"))
                    .help("spell it just as the record does"))
            }
            (only, _) => Ok(only.map(|(place, _)| place)),
        }
    }

    /// A field that is this error where it is read.
    pub fn unreadable(name: &str, fault: &Fault) -> (Name, Value) {
        let text = format!("{}\n{}", fault.message, fault.help.as_deref().unwrap_or_default());
        (Name::new(&format!("{name}{UNREADABLE}")), Value::text(text, 0))
    }

    /// Each field by its name, with the error for one that cannot be read.
    pub fn cells(&self) -> impl Iterator<Item = (&'static str, Result<&Value>)> {
        self.fields.iter().filter_map(|(name, value)| match (name.as_str().strip_suffix(UNREADABLE), value) {
            (Some(name), _) if self.names().any(|given| given.as_str() == name) => None,
            (Some(name), Value::Text(text)) => {
                let (message, help) = text.text.split_once('\n').unwrap_or((&text.text, ""));
                Some((name, Err(Fault::new(message).help(help))))
            }
            _ => Some((name.as_str(), Ok(value))),
        })
    }

    /// As [`Self::field`], with None where there is no such field.
    pub fn find(&self, name: &str) -> Result<Option<&Value>> {
        let place = self.place_of(name)?;
        if !self.names().any(|field| field.as_str().ends_with(UNREADABLE)) {
            return Ok(place.map(|place| &self.fields[place].1));
        }
        let is_it =
            |own: &str| place.map_or_else(|| folded(own).eq(folded(name)), |at| own == self.fields[at].0.as_str());
        self.cells().find(|(own, _)| is_it(own)).map(|(_, value)| value).transpose()
    }

    pub fn is_unreadable(&self, name: &str) -> bool {
        self.names().filter_map(|field| field.as_str().strip_suffix(UNREADABLE)).any(|own| folded(own).eq(folded(name)))
    }

    /// A cell that cannot be read is not blank.
    pub fn has(&self, name: &str) -> Result<bool> {
        Ok(self.place_of(name)?.is_some() || self.is_unreadable(name))
    }

    /// For a name that is only known as text, or that [`Self::get`] did not find.
    pub fn field(&self, name: &str) -> Result<&Value> {
        self.find(name)?.ok_or_else(|| {
            if let Some(origin) = &self.origin {
                return origin.lacks(name);
            }
            let names: Vec<_> = self.names().map(Name::as_str).collect();
            let fault = Fault::new(format!("this record has no field `{name}`"));
            match nearest(name, names.iter().copied()) {
                Some(near) => fault.misspelt(name, near),
                None if names.is_empty() => fault.help("it has no fields at all"),
                None => fault.help(format!("its fields are {}", names.join(", "))),
            }
        })
    }

    /// `pool["Ops"]`, where the total of the whole records will not do.
    pub fn total(pool: &Value, field: &str, span: Span, cx: &mut Context) -> Result<Option<Value>> {
        totals::total(pool, Name::new(field), span, cx)
    }

    pub fn names(&self) -> impl Iterator<Item = Name> + Clone {
        self.fields.iter().map(|(name, _)| *name)
    }

    /// The order of [`Self::by_name`]. Where both have the same fields, the first name at which they differ decides.
    pub(in crate::model) fn cmp_by_name(&self, other: &Self) -> std::cmp::Ordering {
        if !self.names().eq(other.names()) {
            return self.by_name().cmp(&other.by_name());
        }
        let differing = self.fields.iter().zip(&other.fields).filter(|((_, a), (_, b))| a != b);
        differing
            .min_by_key(|((name, _), _)| name.as_str())
            .map_or(std::cmp::Ordering::Equal, |((_, a), (_, b))| a.cmp(b))
    }

    pub(in crate::model) fn by_name(&self) -> SmallVec<[(&'static str, &Value); 4]> {
        let mut fields: SmallVec<[_; 4]> = self.fields.iter().map(|(name, value)| (name.as_str(), value)).collect();
        fields.sort_unstable_by_key(|(name, _)| *name);
        fields
    }

    /// Every field that any record among `values` has, if some record lacks one of them.
    pub fn padding<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> Option<Vec<Name>> {
        let records = values.filter_map(|value| if let Value::Record(record) = value { Some(record) } else { None });
        let mut names = Vec::new();
        for name in records.clone().flat_map(|record| record.names()) {
            if !names.contains(&name) && !name.as_str().ends_with(UNREADABLE) {
                names.push(name);
            }
        }
        let lacks_one = |record: &Arc<Self>| {
            record.fields.len() < names.len()
                || (record.origin.is_some() && names.iter().any(|&name| record.is_without(name)))
        };
        records.into_iter().any(lacks_one).then_some(names)
    }

    /// A 0 must not hide a cell that cannot be read.
    fn is_without(&self, name: Name) -> bool {
        self.get(name).is_none() && !self.is_unreadable(name.as_str())
    }

    /// A record with 0 for each of `names` that it lacks. Anything else stays as it is.
    pub fn padded(value: &Value, names: &[Name]) -> Value {
        let Value::Record(record) = value else { return value.clone() };
        let field = |&name: &Name| {
            Some((name, if record.is_without(name) { Value::Int(0) } else { record.get(name)?.clone() }))
        };
        let unreadable = record.fields.iter().filter(|(name, _)| name.as_str().ends_with(UNREADABLE)).cloned();
        Self::row(names.iter().filter_map(field).chain(unreadable).collect(), record.origin.clone())
    }

    /// The total of no dice with faces like this one.
    pub fn zero_like(face: Option<&Value>) -> Value {
        match face {
            Some(Value::Record(record)) => {
                Self::value(record.fields.iter().map(|(name, part)| (*name, Self::zero_like(Some(part)))).collect())
            }
            _ => Value::Int(0),
        }
    }
}

impl Value {
    /// With each row of a sheet in it as its label, which is how tables, plots and checks show one.
    pub fn labelled(&self) -> Self {
        match self {
            Self::Record(record) if let Some(label) = record.label() => Self::text(label, 0),
            _ if self.meta().layout == 0 => self.clone(),
            _ => self.map_parts(|part| Ok(part.labelled())).unwrap_or_else(|_| self.clone()),
        }
    }
}
