//! No player sees the future, so the order of a choice and the dice around it must be written. These are the refusals.

use crate::diagnostic::Fault;
use crate::engine::explore::rest::{already_rolled, beside};
use crate::model::{Closure, Kind, Layer, Name, Pool, Roll, Value};

/// Why a rule of several steps may hold no choice, or none in some part.
pub(in crate::engine) enum Doubt<'a> {
    Given,
    /// An operation waits for it, and has other dice.
    Beside,
    InPool,
    /// The middle of `a < b < c` is thrown first, though it is not written first.
    Chain,
    /// A name keeps a roll for later, and does not say when it is to be thrown.
    Kept(Name, &'a Value),
}

/// Calls `doubt` with whatever leaves the order open in "throw `source`, then go on".
pub(in crate::engine) fn doubts<'a>(source: &Value, then: &'a Closure, doubt: &mut impl FnMut(Doubt<'a>)) {
    if matches!(source.kind(), Some(Kind::Given(_))) {
        doubt(Doubt::Given);
    }
    then.layers(&mut |layer| match layer {
        Layer::Script(code, captured) => {
            if code.is_chain() {
                doubt(Doubt::Chain);
            }
            for (place, value) in captured.iter().enumerate() {
                if matches!(value, Value::Roll(roll) if roll.meta.contents.steps)
                    && let Some((name, false)) = code.captured_name(place)
                {
                    doubt(Doubt::Kept(name, value));
                }
            }
        }
        Layer::Waiting(native, others) => match native.name {
            "pool" => doubt(Doubt::InPool),
            // These throw nothing until they know which dice are wanted.
            "may_reroll" | "best" | "play" | "in_turn" | "track" => {}
            "[]" if !others.iter().any(|other| matches!(other, Value::Roll(_))) => {}
            _ if others.iter().any(Value::has_dice) => doubt(Doubt::Beside),
            _ => {}
        },
    });
}

impl Doubt<'_> {
    #[cold]
    pub fn refusal(&self, roll: &Roll) -> Fault {
        roll.blame(match self {
            Self::Given => given(),
            Self::Beside | Self::Chain => beside(&[]),
            Self::InPool => many("in a pool"),
            Self::Kept(name, _) => Fault::new(format!(
                "`{name}` holds a choice and is used only after this, so it is not written what the player knows"
            ))
            .label(format!("is `{name}` chosen before this, or after?"))
            .help(format!(
                "to choose first, not knowing this, write where `{name}` is named: roll {name}\nto choose where it is used, knowing this, write: fresh {name}"
            )),
        })
    }
}

/// The place of the only part with dice in it.
pub(super) fn only_thrown<'a>(parts: impl Iterator<Item = &'a Value>) -> Option<(usize, &'a Value)> {
    let mut thrown = parts.enumerate().filter(|(_, part)| part.has_dice() && already_rolled(part).is_none());
    thrown.next().filter(|_| thrown.next().is_none())
}

/// For a value that holds a choice where none may stand.
#[cold]
pub(in crate::engine) fn misplaced(value: &Value) -> Fault {
    let Value::Roll(roll) = value else { return beside(&value.parts().collect::<Vec<_>>()) };
    roll.blame(match &roll.kind {
        Kind::Map { args, .. } => beside(&args.iter().collect::<Vec<_>>()),
        Kind::Versus { a, b, .. } => beside(&[a, b]),
        Kind::Given(_) => given(),
        Kind::Hands { pool, .. } | Kind::Read { pool, .. } | Kind::Pool(Pool::Kept { pool, .. }) => {
            return misplaced(pool);
        }
        Kind::Pool(Pool::Dice { die, .. }) if matches!(die.kind(), Some(Kind::Passes(_))) => many("in a bucket"),
        Kind::Pool(Pool::Dice { .. }) => many("under `of`, or in a pool"),
        Kind::Fight(_) | Kind::Wounds(_) => many("in a unit or a volley"),
        Kind::Die(_) => Fault::new("a choice cannot be the face of a die")
            .help("throw the die first, so that the order is written: if d6 > 3 then choose(…) else …\nor settle the choice on its own: best(…)"),
        Kind::Rerolled { .. } => many("in dice that are thrown again"),
        _ => many("in a pool"),
    })
}

fn given() -> Fault {
    Fault::new("a block that has `given` cannot hold a choice, since the block is thrown again until `given` holds").help(
        "give the dice and their `given` a block of their own: roll r = { roll x = d6; given x > 1; x }\nor say with `if` what happens when it fails",
    )
}

#[cold]
pub(super) fn many(place: &str) -> Fault {
    Fault::new(format!("a choice cannot stand {place}, where it is not written what the player has seen")).help(
        "to make each choice on its own, write `best` round it first: 3 of best(…)\nto choose once for all the dice, name it first: { roll n = choose(…); … }",
    )
}
