//! One field of many records: `hand.Ops` is the total of that field, whatever the others hold.
//!
//! Records of nothing but numbers add up whole, which the engines do quickly. This is for the rest, such as the rows of
//! a sheet, whose names cannot be added and whose other dice need not be thrown.

use crate::diagnostic::{Result, Span};
use crate::model::Takes::{Any, Ending};
use crate::model::{
    Call, Context, Deck, Die, Fingerprint, Hand, Kind, Layer, Name, Native, Op, Pool, Question, Record, Roll, Tag,
    Value, values::ops,
};
use crate::sorting::Sorting;

/// [`ops::field`], once the dice that choose its record or pool are thrown.
static FIELD: Native = Native::new("field of", &[Ending, Any], |call, cx| match call.args {
    [of, Value::Text(name)] => ops::field(of.clone(), Name::new(&name.text), call.span, cx),
    _ => unreachable!("called with a value and a name"),
});

/// None where the field of the whole total will do.
pub(in crate::model) fn total(of: &Value, name: Name, span: Span, cx: &mut Context) -> Result<Option<Value>> {
    let named = |of: Value| [of, Value::text(name.as_str(), 0)];
    let once_thrown = |of: Value| Call { native: &FIELD, args: &named(of), span }.once_thrown(0);
    match (of, of.kind()) {
        (Value::Hand(hand), _) => of_hand(hand, name, span, cx),
        (_, Some(Kind::Total(inner) | Kind::Throw(inner))) => total(inner, name, span, cx),
        (_, Some(Kind::Bind { then, .. })) => {
            let mut picks_a_row = true;
            then.layers(&mut |layer| {
                picks_a_row &= matches!(layer, Layer::Waiting(_, held) if held.iter().any(holds_rows));
            });
            picks_a_row.then(|| FIELD.on(named(of.clone()), span, cx)).transpose()
        }
        (_, Some(Kind::Pool(Pool::Dice { die, count }))) if matches!(die.kind(), Some(Kind::Throw(_))) => {
            total(die, name, span, cx)?.map(|die| summed(Pool::of(count.clone(), die, span)?, span)).transpose()
        }
        (_, Some(Kind::Pool(pool))) => {
            let mut faces = Vec::new();
            let shares = if gather_faces(of, &mut faces, cx)? { shares(&faces, name, cx)? } else { None };
            let Some(shares) = shares else { return Ok(None) };
            if let Some(narrow) = narrowed(pool, name, shares.iter().any(|share| share.has_dice()), span)? {
                return summed(narrow, span).map(Some);
            }
            let site = Fingerprint::of(Tag::Site, (span.source, span.start, span.end));
            Ok(Some(once_thrown(Roll::value(Kind::Hands { pool: of.clone(), site }, span))))
        }
        // One card of a deal still holds its dice.
        (_, Some(Kind::Read { pool, .. })) => {
            let mut faces = Vec::new();
            let holds_dice = gather_faces(pool, &mut faces, cx)? && faces.iter().any(|face| face.has_dice());
            Ok(holds_dice.then(|| once_thrown(of.clone())))
        }
        _ => Ok(None),
    }
}

fn summed(pool: Value, span: Span) -> Result<Value> {
    Ok(Roll::value(Kind::Total(pool), span))
}

fn holds_rows(list: &Value) -> bool {
    matches!(list.parts().next(), Some(Value::Record(first)) if first.origin.is_some())
}

/// False if they are not written out, or are not records.
fn gather_faces<'a>(pool: &'a Value, faces: &mut Vec<&'a Value>, cx: &mut Context) -> Result<bool> {
    cx.check_stack()?;
    cx.budget.spend(10)?;
    let parts = match pool.kind() {
        None => {
            faces.push(pool);
            return Ok(matches!(pool, Value::Record(_)));
        }
        Some(Kind::Die(Die::Faces(own, _))) => own.iter().map(|(face, _)| face).collect(),
        Some(Kind::Rerolled { die, .. } | Kind::Pool(Pool::Dice { die, .. } | Pool::Exploding { die, .. })) => {
            vec![die]
        }
        Some(Kind::Pool(
            Pool::SomeRerolled { pool, .. } | Pool::ThenExploded { pool, .. } | Pool::Kept { pool, .. },
        )) => {
            vec![pool]
        }
        Some(Kind::Pool(Pool::Picked { pools, .. })) => vec![&pools[0]],
        Some(Kind::Pool(Pool::Join(parts))) => parts.iter().collect(),
        Some(Kind::Pool(Pool::Deal { cards, .. })) => cards.kinds().collect(),
        _ => return Ok(false),
    };
    parts.into_iter().try_fold(true, |known, part| Ok(known && gather_faces(part, faces, cx)?))
}

/// What a record adds to the total: nothing, if it has no such field or the cell is blank.
fn share(face: &Value, name: Name) -> Result<Option<&Value>> {
    let Value::Record(record) = face else { return Ok(None) };
    record.get(name).map_or_else(|| record.find(name.as_str()), |value| Ok(Some(value)))
}

/// Each different share, if they can be added and the whole records cannot.
fn shares<'a>(faces: &[&'a Value], name: Name, cx: &mut Context) -> Result<Option<Vec<&'a Value>>> {
    let Some(Value::Record(first)) = faces.first() else { return Ok(None) };
    cx.budget.spend((faces.len() * (2 + first.fields.len())) as u64)?;
    let adds_whole = |face: &&Value| !matches!(face, Value::Record(_)) || face.parts().all(Value::is_numeric);
    if faces.iter().all(adds_whole) {
        return Ok(None);
    }
    cx.budget.spend(200 * faces.len() as u64)?;
    let mut shares = faces.iter().filter_map(|face| share(face, name).transpose()).collect::<Result<Vec<_>>>()?;
    if shares.is_empty() {
        first.field(name.as_str())?;
    }
    shares.order();
    shares.dedup();
    Ok(shares.iter().all(|share| share.is_numeric() || matches!(share, Value::Roll(_))).then_some(shares))
}

/// The same pool of just that field, where which dice it holds does not depend on the others.
fn narrowed(pool: &Pool, name: Name, is_dice: bool, span: Span) -> Result<Option<Value>> {
    let narrow = |face: &Value| Ok(share(face, name)?.cloned().unwrap_or(Value::Int(0)));
    Ok(match pool {
        Pool::Deal { cards, count } if !is_dice => {
            let mut cards = cards.cards().map(narrow).collect::<Result<Vec<_>>>()?;
            cards.order();
            Some(Pool::Deal { cards: Deck::of(&cards), count: *count }.value(span))
        }
        Pool::Dice { die, count }
            if let Some(Kind::Die(Die::Faces(faces, _))) = die.kind()
                && faces.iter().all(|(face, _)| matches!(face, Value::Record(_))) =>
        {
            let faces = faces.iter().map(|(face, weight)| Ok((narrow(face)?, weight.clone())));
            let die = Roll::value(Kind::Die(Die::Faces(faces.collect::<Result<_>>()?, None)), span);
            Some(Pool::Dice { die, count: count.clone() }.value(span))
        }
        _ => None,
    })
}

fn of_hand(hand: &Hand, name: Name, span: Span, cx: &mut Context) -> Result<Option<Value>> {
    let mut sum = Value::Int(0);
    if let Hand::Part(part) = hand {
        if part.outline.size == Some(1) {
            return Ok(None);
        }
        let Some(shares) = shares(&part.outline.faces.parts().collect::<Vec<_>>(), name, cx)? else { return Ok(None) };
        // Counting the cards of each worth keeps a hand from being listed card by card.
        if shares.iter().all(|worth| matches!(worth, Value::Int(_))) {
            for worth in shares.into_iter().filter(|worth| **worth != Value::Int(0)) {
                let cards = Record::value([(name, worth.clone())].into_iter().collect());
                let more = Op::Multiply.plain(worth, &hand.ask(Question::Count(cards), cx)?, cx)?;
                sum = Op::Add.plain(&sum, &more, cx)?;
            }
            return Ok(Some(sum));
        }
    }
    let (dice, faces) = hand.dice(cx)?;
    if dice.is_empty() || !dice.iter().all(|die| matches!(die, Value::Record(_))) {
        return Ok(None);
    }
    cx.budget.spend(10 * dice.len() as u64)?;
    let mut shares = dice.iter().filter_map(|die| share(die, name).transpose());
    let Some(first) = shares.next() else {
        let adds = |face| share(face, name).is_ok_and(|it| it.is_some_and(|it| it.is_numeric() || it.has_dice()));
        return Ok(faces.parts().any(adds).then_some(sum));
    };
    shares.try_fold(first?.clone(), |sum, share| Op::Add.apply(sum, share?.clone(), span, cx)).map(Some)
}
