//! The usual cases of common operations, on words. Each gives None for any other case, which the ordinary code then has.

use smallvec::SmallVec;

use super::code::{Quick, Reduce};
use super::store::{NOTHING, Store};
use super::word::{DICE, HANDS, TEXT, Word};
use crate::model::{Choice, Name, Op};
use crate::syntax::ast::Comparison;

type Parts = SmallVec<[Word; 8]>;

/// Longer lists of faces are looked up, and not searched.
const MOST_FACES: usize = 12;

impl Quick {
    #[inline]
    pub fn on(&self, args: &[Word], store: &mut Store) -> Option<Word> {
        match (self, args) {
            (Self::List(shape) | Self::Record(shape), _) => store.compound(*shape, args),
            (Self::Index, &[of, key]) => {
                let (_, names, parts) = store.parts(of)?;
                Some(parts[place(key, names, parts.len(), store)?])
            }
            (Self::With(changed), [record, values @ ..]) => {
                let (shape, names, parts) = store.parts(*record)?;
                let mut parts = Parts::from_slice(parts);
                for (name, value) in changed.iter().zip(values) {
                    parts[names?.iter().position(|own| own == name)?] = *value;
                }
                names?;
                store.compound(shape, &parts)
            }
            (Self::Put, [of, value, keys @ ..]) => put(*of, *value, keys, store),
            (Self::IfField, &[record, name, _]) => {
                let (_, names, parts) = store.parts(record)?;
                place(name, names, parts.len(), store).map(|_| record)
            }
            (Self::Values, &[record]) => {
                let (_, Some(_), parts) = store.parts(record)? else { return None };
                list(&Parts::from_slice(parts), store)
            }
            (Self::Join, _) => {
                let mut items = Parts::new();
                args.iter().try_for_each(|part| store.items(*part).map(|own| items.extend_from_slice(own)))?;
                list(&items, store)
            }
            // It looks among the keywords that the text lists.
            (Self::In, &[_, faces]) if faces.is(TEXT) => None,
            (Self::Fits | Self::In, &[outcome, faces]) => {
                let faces = store.items(faces).unwrap_or(std::slice::from_ref(&faces));
                let same = |face: &Word| match outcome.as_number() {
                    Some(number) => Some(face.as_number()? == number),
                    None => (outcome.is(TEXT) && face.is(TEXT)).then_some(outcome == *face),
                };
                let suits = (1..=MOST_FACES).contains(&faces.len());
                suits.then(|| faces.iter().try_fold(false, |fits, face| Some(fits | same(face)?)))?.map(Word::truth)
            }
            (Self::Truth, &[word]) => word.as_truth().map(Word::truth),
            (Self::Not, &[word]) => word.as_truth().map(|truth| Word::truth(!truth)),
            (Self::Total, &[word]) if word.is(HANDS) => Word::number(word.as_number()?),
            (Self::Total, &[word]) => Some(word),
            (Self::Number, &[word]) => Word::number(word.operand()?),
            (Self::Same, &[a, b]) => Some(Word::truth(a == b)),
            (Self::StandIns, &[items]) => {
                let stand_ins = (1..=store.items(items)?.len()).map(|place| Word::number(Choice::stand_in(place)));
                list(&stand_ins.collect::<Option<Parts>>()?, store)
            }
            (Self::LeftOut, &[word]) => Some(Word::truth(word == NOTHING)),
            (Self::Abs, &[word]) => Word::number(word.as_number()?.abs()),
            (Self::Clamp, &[word, low, high]) => {
                let (low, high) = (low.as_number()?, high.as_number()?);
                Word::number(word.as_number()?.max(low).min(high)).filter(|_| low <= high)
            }
            (Self::Floor, &[a, b]) => Word::number(Op::FloorDivide.on_integers(a.as_number()?, b.as_number()?)?),
            (Self::Ceil, &[a, b]) => Word::number(-Op::FloorDivide.on_integers(-a.as_number()?, b.as_number()?)?),
            (Self::Ratio(comparison), &[a, b, other]) => {
                let (a, b, (above, below)) =
                    (a.as_number()?, b.as_number().filter(|b| *b > 0)?, store.fraction(other)?);
                Some(Word::truth(comparison.holds(a.checked_mul(below)?.cmp(&above.checked_mul(b)?))))
            }
            _ => None,
        }
    }
}

fn list(items: &[Word], store: &mut Store) -> Option<Word> {
    let shape = store.list_shape(items.len());
    store.compound(shape, items)
}

/// Where a key leads among so many parts, which have these names unless they are a list.
#[inline]
fn place(key: Word, names: Option<&[Name]>, len: usize, store: &Store) -> Option<usize> {
    let Some(names) = names else {
        let place = key.as_number()?;
        return usize::try_from(if place > 0 { place - 1 } else { len as i64 + place })
            .ok()
            .filter(|&place| place < len);
    };
    let text = store.text(key)?;
    names.iter().position(|name| name.as_str() == text)
}

fn put(of: Word, value: Word, keys: &[Word], store: &mut Store) -> Option<Word> {
    let Some((key, deeper)) = keys.split_first() else { return Some(value) };
    let (shape, names, parts) = store.parts(of)?;
    let (place, mut parts) = (place(*key, names, parts.len(), store)?, Parts::from_slice(parts));
    parts[place] = put(parts[place], value, deeper, store)?;
    store.compound(shape, &parts)
}

/// On what is not two numbers.
pub(super) fn binary(op: Op, [a, b]: [Word; 2], store: &mut Store) -> Option<Word> {
    match op {
        Op::Compare(test @ (Comparison::Equal | Comparison::NotEqual)) if a.is(TEXT) && b.is(TEXT) => {
            Some(Word::truth((a == b) == (test == Comparison::Equal)))
        }
        Op::Add | Op::Subtract if !a.is(DICE | HANDS) => {
            let ((shape, Some(names), own), (_, Some(changed), more)) = (store.parts(a)?, store.parts(b)?) else {
                return None;
            };
            let mut parts = Parts::from_slice(own);
            for (name, more) in changed.iter().zip(more) {
                let part = &mut parts[names.iter().position(|own| own == name)?];
                *part = Word::number(op.on_integers(part.operand()?, more.operand()?)?)?;
            }
            store.compound(shape, &parts)
        }
        _ => None,
    }
}

impl Reduce {
    pub fn of(self, items: &[Word]) -> Option<Word> {
        let numbers = || items.iter().map(|item| item.as_number());
        let truths = || items.iter().try_fold(0, |count, item| Some(count + usize::from(item.as_truth()?)));
        match self {
            Self::Sum => Word::number(items.iter().map(|item| item.operand()).sum::<Option<i64>>()?),
            Self::Len => Word::number(items.len() as i64),
            Self::Min => Word::number(numbers().try_fold(i64::MAX, |least, n| Some(least.min(n?)))?),
            Self::Max => Word::number(numbers().try_fold(i64::MIN, |most, n| Some(most.max(n?)))?),
            Self::Any => truths().map(|count| Word::truth(count > 0)),
            Self::All => truths().map(|count| Word::truth(count == items.len())),
        }
    }
}
