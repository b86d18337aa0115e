//! Turns values into words, and back. A list or a record is a row of words, stored once however often it is made, so a
//! part of a state that does not change is never copied or compared.

use std::sync::Arc;

use super::table::Table;
use super::word::{DICE, HANDS, ROLL, STEPS, TARGET, TEXT, Word};
use crate::model::{Hand, Key, MOST_ITEMS, Name, Record, Value};
use crate::prob::{Lookup, OrderedMap};

/// The shape, the fields' names unless it is a list, and the parts.
type Parts<'a> = (usize, Option<&'a [Name]>, &'a [Word]);

/// A longer list is stored whole.
const LONGEST: usize = 256;
/// Words of rows, or their like in values: about 400 MB in all.
const MOST_HELD: usize = 40_000_000;
/// Well inside the limit on nesting, which the ordinary code then reports.
const MOST_NESTING: u32 = 100;

/// An argument that was left out.
pub(super) const NOTHING: Word = Word::stored(0, 0, 0);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Layout {
    List(usize),
    Record(Vec<&'static str>),
}

struct Shape {
    /// None for a list.
    names: Option<Arc<[Name]>>,
    /// Each leads to its number of items, times 256, plus its levels of nesting.
    rows: Table,
}

pub(super) struct Store {
    shapes: OrderedMap<Layout, Shape>,
    /// The rows of shape 0.
    whole: Vec<Value>,
    words: Lookup<Key, Word>,
    /// The lists and records that have been needed as values.
    values: Lookup<Word, Value>,
    held: usize,
    /// Work that is still to be paid for.
    pub cost: u64,
}

impl Store {
    pub fn new() -> Self {
        let (shapes, words, values) = Default::default();
        let mut store = Self { shapes, whole: vec![Value::Nothing], words, values, held: 0, cost: 0 };
        store.shapes.insert(Layout::List(usize::MAX), Shape { names: None, rows: Table::new(0) });
        store
    }

    pub fn list_shape(&mut self, len: usize) -> usize {
        let entry = self.shapes.entry(Layout::List(len));
        let shape = entry.index();
        entry.or_insert_with(|| Shape { names: None, rows: Table::new(len) });
        shape
    }

    pub fn record_shape(&mut self, names: &[Name]) -> usize {
        let entry = self.shapes.entry(Layout::Record(names.iter().map(|name| name.as_str()).collect()));
        let shape = entry.index();
        entry.or_insert_with(|| Shape { names: Some(names.into()), rows: Table::new(names.len()) });
        shape
    }

    /// The list or record with these parts. None where there is no room for it.
    #[inline]
    pub fn compound(&mut self, shape: usize, parts: &[Word]) -> Option<Word> {
        let flags = parts.iter().fold(0, |flags, part| flags | part.flags()) & (DICE | HANDS);
        self.cost += 8 + 2 * parts.len() as u64;
        let row = match self.shapes[shape].rows.row(parts) {
            Some(row) => row,
            None => self.new_row(shape, parts)?,
        };
        Some(Word::stored(shape, row, flags))
    }

    fn new_row(&mut self, shape: usize, parts: &[Word]) -> Option<u32> {
        let (mut size, mut nesting) = (1u32, 0u32);
        for part in parts {
            let own = match part.place() {
                Some((0, row)) => {
                    let meta = self.whole[row as usize].meta();
                    meta.size.min(1 << 22) << 8 | u32::from(meta.nesting)
                }
                Some((shape, row)) => self.shapes[shape].rows.value(row).as_count(),
                None => 1 << 8,
            };
            (size, nesting) = (size.saturating_add(own >> 8), nesting.max(1 + own % 256));
        }
        (self.held, self.cost) = (self.held + parts.len() + 3, self.cost + 30 + 5 * parts.len() as u64);
        let fits = size as usize <= MOST_ITEMS && nesting <= MOST_NESTING && self.held <= MOST_HELD && shape < 1 << 24;
        fits.then(|| self.shapes[shape].rows.insert(parts, Word::count(size << 8 | nesting)))
    }

    #[inline(always)]
    pub fn parts(&self, word: Word) -> Option<Parts<'_>> {
        let (shape, row) = word.place().filter(|(shape, _)| *shape != 0)?;
        let own = &self.shapes[shape];
        Some((shape, own.names.as_deref(), own.rows.key(row)))
    }

    #[inline(always)]
    pub fn items(&self, word: Word) -> Option<&[Word]> {
        if let (_, None, items) = self.parts(word)? { Some(items) } else { None }
    }

    #[inline]
    pub fn text(&self, word: Word) -> Option<&str> {
        let (_, row) = word.place().filter(|_| word.is(TEXT))?;
        if let Value::Text(text) = &self.whole[row as usize] { Some(&text.text) } else { None }
    }

    /// Of an exact number: its numerator, and its denominator, which is positive.
    pub fn fraction(&self, word: Word) -> Option<(i64, i64)> {
        let Some((0, row)) = word.place().filter(|_| word.as_number().is_none()) else {
            return Some((word.as_number()?, 1));
        };
        let Value::Number(number) = &self.whole[row as usize] else { return None };
        let exact = number.exact()?;
        Some((exact.numer().try_into().ok()?, exact.denom().try_into().ok()?))
    }

    /// None for what holds a rolled pool that is still being read, or a total that stands for many.
    pub fn word(&mut self, value: &Value) -> Option<Word> {
        match value {
            Value::Nothing => return Some(NOTHING),
            Value::Truth(truth) => return Some(Word::truth(*truth)),
            Value::Int(n) if let Some(word) = Word::number(*n) => return Some(word),
            _ => {}
        }
        let (contents, key) = (value.meta().contents, Key::of(value));
        self.cost += 40;
        if contents.unread != 0 || contents.unknown || value.is_open() || self.held > MOST_HELD {
            return None;
        } else if let Some(known) = self.words.get(&key) {
            return Some(*known);
        }
        let shape = match value {
            Value::List(list) if list.items.len() <= LONGEST => self.list_shape(list.items.len()),
            // A sheet's row is more than its fields.
            Value::Record(record) if record.origin.is_none() && record.cells().all(|(_, cell)| cell.is_ok()) => {
                self.record_shape(&record.names().collect::<Vec<_>>())
            }
            _ => 0,
        };
        let word = if shape == 0 {
            self.kept_whole(value)
        } else {
            let parts = value.parts().map(|part| self.word(part)).collect::<Option<smallvec::SmallVec<[_; 8]>>>()?;
            self.compound(shape, &parts)?
        };
        (self.held, self.cost) = (self.held + 4, self.cost + 60);
        self.words.insert(key, word);
        Some(word)
    }

    fn kept_whole(&mut self, value: &Value) -> Word {
        let (row, meta) = (self.whole.len(), value.meta());
        self.whole.push(value.clone());
        self.held += 30 + 3 * meta.size.min(200) as usize;
        let own = match value {
            Value::Hand(hand) if let Some(word) = total(hand).and_then(|total| Word::hand(total, row)) => return word,
            Value::Roll(_) => ROLL | if meta.contents.steps { STEPS } else { 0 },
            Value::Target(_) => TARGET,
            Value::Text(_) => TEXT,
            _ => 0,
        };
        Word::stored(
            0,
            row as u32,
            own | if value.has_dice() { DICE } else { 0 } | if meta.contents.hands { HANDS } else { 0 },
        )
    }

    pub fn value(&mut self, word: Word) -> Value {
        match word.place() {
            None => word.as_truth().map_or_else(|| Value::Int(word.operand().unwrap_or(0)), Value::Truth),
            Some((0, row)) => self.whole[row as usize].clone(),
            Some(_) if let Some(known) = self.values.get(&word) => known.clone(),
            Some((shape, row)) => {
                let Shape { names, rows } = &self.shapes[shape];
                let (names, parts) = (names.clone(), rows.key(row).to_vec());
                self.cost += 100 + 30 * parts.len() as u64;
                let parts: Vec<_> = parts.into_iter().map(|part| self.value(part)).collect();
                let value = match names {
                    Some(names) => Record::value(names.iter().copied().zip(parts).collect()),
                    None => Value::list(parts),
                };
                if self.values.len() > 100_000 {
                    self.values.clear();
                }
                self.values.insert(word, value.clone());
                value
            }
        }
    }
}

/// If it has dice, and they are whole numbers.
fn total(hand: &Hand) -> Option<i64> {
    let add = |sum: i64, die: &Value| if let Value::Int(face) = die { sum.checked_add(*face) } else { None };
    hand.shown().iter().try_fold(0, add).filter(|_| !hand.shown().is_empty())
}
