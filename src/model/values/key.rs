//! The key of every cache of values, and the check, in test builds, that a hit is what it seems.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::model::{Fingerprint, Meta, Tag, Value};

/// Tells apart all that a script can: even equal records, if their fields are written in another order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Key {
    id: Fingerprint,
    #[cfg(checks_keys)]
    parts: smallvec::SmallVec<[Value; 1]>,
}

impl Key {
    #[inline]
    pub fn of(value: &Value) -> Self {
        let meta = value.meta();
        Self::new(meta.id, meta.layout, std::slice::from_ref(value))
    }

    /// For what some code makes of these arguments.
    #[inline]
    pub fn of_call(code: Meta, args: &[Value]) -> Self {
        // The usual call, on a few whole numbers, takes one hash.
        let mut words = [[0; 8]; 8];
        words[..2].copy_from_slice(&code.id.words());
        let integers = words[2..].iter_mut().zip(args).map_while(|(word, arg)| match arg {
            Value::Int(n) => Some(std::mem::replace(word, n.to_le_bytes())),
            _ => None,
        });
        if integers.count() == args.len() {
            return Self::new(Fingerprint::of_words(Tag::CallOnIntegers, &words[..2 + args.len()]), code.layout, args);
        }
        let meta = Meta::of(Tag::Call, ()).with_meta(&code).with_all(args);
        Self::new(meta.id, meta.layout, args)
    }

    #[inline]
    fn new(id: Fingerprint, layout: u32, _parts: &[Value]) -> Self {
        Self {
            id: if layout == 0 { id } else { Fingerprint::small(Tag::Layout, layout.into()).then(id) },
            #[cfg(checks_keys)]
            parts: _parts.iter().cloned().collect(),
        }
    }
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        #[cfg(checks_keys)]
        assert!(self.id != other.id || self.parts == other.parts, "different values share a key");
        self.id == other.id
    }
}

impl Eq for Key {}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Rolls share their parts, so a full walk could take for ever. The deeper parts are hits of their own.
const MOST_COMPARED: u32 = 40;

thread_local! {
    /// How many more parts the comparison under way may look at.
    static LEFT: Cell<Option<u32>> = const { Cell::new(None) };
}

/// Compares two values field by field. Their parts are compared with `==`, which comes back here.
pub(in crate::model) fn same_structure(a: &Value, b: &Value) -> bool {
    let outer = LEFT.get();
    let Some(left) = outer.unwrap_or(MOST_COMPARED).checked_sub(1) else { return true };
    LEFT.set(Some(left));
    let same = match (a, b) {
        (Value::Nothing, Value::Nothing) => true,
        (Value::Number(a), Value::Number(b)) => {
            let terms = |n: &crate::number::Number| n.exact().map(|exact| exact.clone().into_raw());
            (terms(a), a.estimate(), a.percent) == (terms(b), b.estimate(), b.percent)
        }
        (Value::Text(a), Value::Text(b)) => a.text == b.text,
        (Value::List(a), Value::List(b)) => Arc::ptr_eq(a, b) || a.items == b.items,
        (Value::Record(a), Value::Record(b)) => Arc::ptr_eq(a, b) || a.by_name() == b.by_name(),
        (Value::Target(a), Value::Target(b)) => a == b,
        (Value::Function(a), Value::Function(b)) => Arc::ptr_eq(a, b) || a == b,
        (Value::Unit(a), Value::Unit(b)) => Arc::ptr_eq(a, b) || a == b,
        (Value::Hand(a), Value::Hand(b)) => Arc::ptr_eq(a, b) || a == b,
        (Value::Roll(a), Value::Roll(b)) => std::ptr::eq(&a.kind, &b.kind) || a.kind == b.kind,
        _ => false,
    };
    if outer.is_none() {
        LEFT.set(None);
    }
    same
}
