//! Built-ins that pick some of a pool's dice by their faces, and that deal cards.

use super::Entry;
use super::readers::pools;
use crate::diagnostic::{Fault, Result};
use crate::model::Takes::{Any, Ending, Outcome};
use crate::model::{
    Call, Context, Deck, Fingerprint, Hand, Kind, MOST_ITEMS, Native, Pick, Pool, Record, Roll, Tag, Value, dice_count,
    values::faces,
};

const MOST_HANDS: usize = 50;

pub(super) static DEAL: Native = Native::new("deal", &[Outcome], deal);

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "keep",
        group: super::pools::GROUP,
        signature: "keep(p, faces)",
        about: "The dice that show these faces, as a pool. It may be empty.",
        examples: &["mean(keep(5d6, 4+))", "mean(highest(keep(6d10, 7-), 2))"],
        params: &["p", "faces"],
        run: Some(&Native::new("keep", &[Ending, Any], |call, cx| {
            faces::refuse_words(&call.args[0], &call.args[1], call.span)?;
            pick(call, Pick::Showing(faces::checked(call.args[1].clone(), cx)?), 1, cx)
        })),
    },
    Entry {
        name: "unique",
        group: super::pools::GROUP,
        signature: "unique(p)",
        about: "A pool with one die for each face shown.",
        examples: &["mean(unique(5d6))"],
        params: &["p"],
        run: Some(&Native::new("unique", &[Ending], |call, cx| pick(call, Pick::Unique, 1, cx))),
    },
    Entry {
        name: "cancel",
        group: super::pools::GROUP,
        signature: "cancel(a, b)",
        about: "The pool a, less one die for each die of b that shows the same face.",
        examples: &["P(highest(cancel(4d6, 2d6)) == 6)"],
        params: &["a", "b"],
        run: Some(&Native::new("cancel", &[Ending], |call, cx| pick(call, Pick::Cancel, 2, cx))),
    },
    Entry {
        name: "common",
        group: super::pools::GROUP,
        signature: "common(a, b)",
        about: "The dice of a that `cancel` takes away: those that a die of b matches, one for one.",
        examples: &["P(count(common(4d6, 4d6), 1+) >= 2)"],
        params: &["a", "b"],
        run: Some(&Native::new("common", &[Ending], |call, cx| pick(call, Pick::Common, 2, cx))),
    },
];

/// From the first `count` arguments.
fn pick(call: Call, pick: Pick, count: usize, cx: &mut Context) -> Result<Value> {
    let pools = match pools(call, count, cx)? {
        Ok(pools) => pools,
        Err(later) => return Ok(later),
    };
    match Hand::all(&pools) {
        Some(hands) => Hand::picked(&pick, &hands, cx),
        None => Ok(Pool::Picked { pick, pools }.value(call.span)),
    }
}

fn deal(call: Call, cx: &mut Context) -> Result<Value> {
    static AS_DEALT: Native = Native::new("as dealt", &[Any], |call, _| Ok(call.args[0].clone()));
    let (cards, sizes) = (cards(call, cx)?, call.args[1].clone().totalled(cx)?);
    let several = matches!(sizes, Value::List(_));
    if several && sizes.has_dice() {
        return Ok(call.once_thrown(1));
    }
    let counts: Vec<u32> =
        if several { sizes.parts().map(dice_count).collect::<Result<_>>()? } else { vec![dice_count(&sizes)?] };
    let wanted: u64 = counts.iter().map(|&count| u64::from(count)).sum();
    if wanted > cards.size() {
        let deck = if matches!(call.args[0], Value::Record(_)) { "deck" } else { "list" };
        return Err(Fault::new(format!("{wanted} items cannot be dealt from a {deck} of {}", cards.size())));
    } else if counts.len() > MOST_HANDS {
        return Err(Fault::because(crate::diagnostic::Cause::Limit, "this deal passes the limit of 50 hands")
            .help("deal only the hands that are read: the others change no chance"));
    }
    if !several {
        return Ok(Pool::Deal { cards, count: counts[0] }.value(call.span));
    }
    // The hands depend on each other, so they are thrown together, as `roll` would throw them.
    let (pool, site) = (Pool::Deals { cards, counts }.value(call.span), Fingerprint::of(Tag::Site, Some(-1i64)));
    let hands = Roll::value(Kind::Hands { pool, site }, call.span);
    Ok(Call { native: &AS_DEALT, args: &[hands], ..call }.once_thrown(0))
}

fn cards(call: Call, cx: &mut Context) -> Result<Deck> {
    let deck = call.args[0].clone().totalled(cx)?;
    if let Value::Record(counts) = &deck {
        let (mut stacks, mut room) = (Vec::new(), MOST_ITEMS as u64);
        for (rank, (name, count)) in (call.span.start..).zip(&counts.fields) {
            // The words are put together only for a mistake.
            let count = count.natural("").or_else(|_| count.natural(&format!("the number of `{name}` in a deck")))?;
            room = room.checked_sub(count).ok_or_else(|| Value::too_long().help("give the deck fewer cards"))?;
            cx.budget.spend(200)?;
            stacks.push((Value::text(name.as_str(), rank), count as u32));
        }
        return Ok(Deck::new(stacks));
    }
    let listed = deck.items("what is dealt from")?;
    let deck = Deck::of(listed);
    cx.budget.spend((10 * listed.len() + 90 * deck.stacks().len()) as u64)?;
    // A row of a sheet is never added up whole, so its dice can wait until their field is read.
    let is_row = |card: &Value| matches!(card, Value::Record(card) if card.origin.is_some());
    if deck.kinds().any(|card| (card.has_dice() && !is_row(card)) || matches!(card, Value::Target(_))) {
        return Err(Fault::new("what is dealt must be plain values, not dice or targets")
            .help("deal their places instead: { roll i = deal(1..len(bag), 2); bag[i[1]] + bag[i[2]] }"));
    }
    let Some(names) = Record::padding(deck.kinds()) else { return Ok(deck) };
    Ok(Deck::new(deck.stacks().iter().map(|(card, copies)| (Record::padded(card, &names), *copies))))
}
