//! `less`: a deck without some of its cards.

use crate::diagnostic::{Fault, Result};
use crate::model::Takes::Any;
use crate::model::{Call, Context, Native, Op, Record, Value};
use crate::prob::OrderedMap;

pub(super) static LESS: Native = Native::new("less", &[Any], less);

fn less(call: Call, cx: &mut Context) -> Result<Value> {
    if let Some(place) = call.args.iter().position(|arg| matches!(arg, Value::Roll(_))) {
        return thrown(call, place, cx);
    } else if call.args[1].has_dice() && !call.args[0].has_dice() {
        return Ok(call.once_thrown(1));
    }
    let [deck, taken] = call.args else { unreachable!("it has two parameters") };
    deck.known().and(taken.known())?;
    cx.budget.spend(100 + 40 * u64::from(deck.meta().size + taken.meta().size))?;
    match deck {
        Value::Record(counts) => from_counts(counts, taken, cx),
        Value::List(list) => from_list(&list.items, taken, cx),
        Value::Hand(hand) => from_list(hand.dice(cx)?.0, taken, cx),
        _ => Err(deck.unfit("a deck", "a list, or a record of counts")),
    }
}

/// Throws the roll at `place`. A pool gives its cards, and not their total.
fn thrown(call: Call, place: usize, cx: &mut Context) -> Result<Value> {
    if call.args[place].as_bind().is_some() {
        return call.through(place, cx);
    }
    let mut args = call.args.to_vec();
    args[place] = crate::eval::forms::as_hands(args[place].clone(), -2, call.span, cx)?;
    Ok(Call { args: &args, ..call }.once_thrown(place))
}

/// One card, or those of a hand, or of a list of cards and hands.
fn cards(taken: &Value, cx: &mut Context) -> Result<Vec<Value>> {
    let mut cards = Vec::new();
    for item in if let Value::List(list) = taken { &list.items[..] } else { std::slice::from_ref(taken) } {
        match item {
            Value::Hand(hand) => cards.extend_from_slice(hand.dice(cx)?.0),
            card => cards.push(card.clone().totalled(cx)?),
        }
    }
    Ok(cards)
}

fn from_list(deck: &[Value], taken: &Value, cx: &mut Context) -> Result<Value> {
    let mut held = Vec::with_capacity(deck.len());
    for card in deck {
        held.push(card.clone().totalled(cx)?);
    }
    let mut cards = cards(taken, cx)?;
    if matches!(taken, Value::List(_)) && held.contains(taken) {
        if !cards.is_empty() && cards.iter().all(|card| held.contains(card)) {
            return Err(Fault::new(format!("{taken} could be one card of this deck, or several"))
                .help(format!("for the one card, write: less(…, [{taken}])")));
        }
        cards = vec![taken.clone()];
    }
    // `deal` pads records to the same fields.
    let names = Record::padding(held.iter()).unwrap_or_default();
    cx.budget.spend((held.len() * names.len() * (40 + names.len())) as u64)?;
    let as_dealt = |card: &Value| match card {
        Value::Record(record) if !names.is_empty() && record.names().all(|name| names.contains(&name)) => {
            Record::padded(card, &names)
        }
        _ => card.clone(),
    };
    let mut wanted = OrderedMap::<Value, usize>::default();
    cards.iter().for_each(|card| *wanted.entry(as_dealt(card)).or_default() += 1);
    let (mut left, mut missing) = (Vec::with_capacity(held.len()), cards.len());
    for card in &held {
        match (missing > 0).then(|| wanted.get_mut(&as_dealt(card))).flatten() {
            Some(count @ 1..) => (*count, missing) = (*count - 1, missing - 1),
            _ => left.push(card.clone()),
        }
    }
    match wanted.iter().find(|(_, count)| **count > 0) {
        Some((card, _)) => Err(lacking(&card.labelled(), held.iter().any(|own| as_dealt(own) == *card))),
        None => Ok(Value::list(left)),
    }
}

fn from_counts(deck: &Record, taken: &Value, cx: &mut Context) -> Result<Value> {
    let taken: Vec<(Value, Value)> = match taken {
        Value::Record(counts) => counts.fields.iter().map(|(it, n)| (Value::text(it.as_str(), 0), n.clone())).collect(),
        _ => cards(taken, cx)?.into_iter().map(|card| (card, Value::Int(1))).collect(),
    };
    cx.budget.spend((taken.len() * (60 + deck.fields.len())) as u64)?;
    let mut fields = deck.fields.clone();
    for (card, count) in taken {
        let Value::Text(name) = &card else { return Err(card.unfit("a card of a deck given by counts", "a text")) };
        let Some(place) = deck.place_of(&name.text)? else { return Err(lacking(&card, false)) };
        let [held, count] = [fields[place].1.clone().totalled(cx)?, count.totalled(cx)?];
        let what = "the number of a card in a deck";
        if held.natural(what)? < count.natural(what)? {
            return Err(lacking(&card, deck.fields[place].1 != Value::Int(0)));
        }
        fields[place].1 = Op::Subtract.plain(&held, &count, cx)?;
    }
    Ok(Record::row(fields, deck.origin.clone()))
}

fn lacking(card: &Value, has_some: bool) -> Fault {
    let message = if has_some { format!("has too few of {card}") } else { format!("has no {card}") };
    Fault::new(format!("this deck {message} to take out")).help("`less` takes out only cards that are there")
}
