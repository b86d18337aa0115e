//! Rewrites a rule's code for the [machine](super::machine), in small passes from tree to tree.
//!
//! 1. [`resolve`] turns names into constants and operations, and inlines helpers.
//! 2. [`flatten`] brings the throws that are nested in an expression out into the open.
//! 3. [`gather`] brings together the steps that follow from one throw.
//! 4. [`regroup`] does the same for the terms of a sum.
//! 5. [`lift`] makes each run of throws a function of the few values that it reads.
//! 6. [`totals`] finds an argument that is only a running total.
//!
//! [`raise`] turns any part of the result back into ordinary code, which is how the machine runs what it has no quick
//! way for. The ordinary evaluator is the definition: where rewritten code fails in any way, the code as written runs.

mod expr;
mod flatten;
mod gather;
mod lift;
mod operation;
mod print;
mod raise;
mod regroup;
mod resolve;
mod shape;
#[cfg(feature = "rewriting")]
pub mod shown;
mod sites;
mod totals;
mod turns;
mod uses;

pub(super) use expr::{Expr, Form, Function, Var};
pub(super) use operation::{FITS, LEFT_OUT, NUMBER, Operation, SAME, STAND_INS, TOTAL};
pub(super) use raise::raised;
pub(super) use resolve::Resolver;
pub(super) use shape::Variant;
pub(super) use sites::Sites;
pub(super) use totals::running_total;

/// What a rule is rewritten for.
#[derive(Clone, Copy, Default)]
pub(super) struct Aim<'a> {
    /// Whether it may hold choices.
    pub game: bool,
    /// Whether the pools that it ends in stay pools, as they do in a game and for `roll x = rule`.
    pub keeps_pools: bool,
    /// Whether it is the code of a state, which may throw dice there and then, and not that of a function.
    pub is_state: bool,
    /// Whether the code starts with the throw of a state, which is followed there and then.
    pub throws_first: bool,
    /// The values that have proved to differ too often from state to state for a function of them to be remembered.
    pub wide: &'a [Expr],
    /// Whether dice have turned up where none were plain to see, as in a table of them, or from a rule that is handed in.
    pub hides_dice: bool,
}

/// The passes that follow [`resolve`].
pub(super) fn rewritten(function: &Function, aim: Aim) -> Function {
    // A first throw that is plain to see needs no telling, and may not be first for long.
    let aim = Aim { throws_first: aim.throws_first && !function.body.throws(), ..aim };
    [flatten::flattened, gather::gathered, regroup::regrouped, lift::lifted]
        .iter()
        .fold(function.clone(), |function, pass| pass(function, aim))
}
