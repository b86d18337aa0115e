//! Room for deep recursion: a larger stack where there is address space for one, and further stacks in a browser,
//! whose own is about a megabyte and cannot be made larger.

use std::cell::Cell;
use std::sync::OnceLock;

use crate::diagnostic::{Cause, Fault};

/// Only the part of the stack that lies in linear memory can be measured. The browser's part grows with it, and at
/// this point is still well inside a megabyte.
const BYTES_A_STACK: usize = 128 << 10;

static LENDER: OnceLock<fn(&mut dyn FnMut())> = OnceLock::new();

thread_local! {
    static REFUSED: Cell<bool> = const { Cell::new(false) };
    /// The room that was left when the present stack was begun.
    static BEGAN: Cell<usize> = const { Cell::new(0) };
}

/// Runs `work` with at least `needed` bytes of stack, on a new one of `size` bytes if need be. It is handed back if a cap
/// on address space forbids that.
pub(crate) fn grown<T, F: FnOnce() -> T>(needed: usize, size: usize, work: F) -> Result<T, F> {
    if stacker::remaining_stack().is_some_and(|left| left >= needed) {
        return Ok(work());
    }
    // `stacker` would panic. The spare is for its guard pages, and for the heap that the work will want.
    #[cfg(unix)]
    if memmap2::MmapOptions::new().len(size + (16 << 20)).no_reserve_swap().map_anon().is_err() {
        REFUSED.set(true);
        return Err(work);
    }
    Ok(stacker::grow(size, work))
}

/// Whether this thread has been left with its own small stack.
pub(crate) fn was_refused() -> bool {
    REFUSED.get()
}

pub(crate) fn no_room() -> Fault {
    Fault::because(Cause::Limit, "the limit on this program's address space leaves no room for its stack")
        .help("allow it 1 GB or more, as with `ulimit -v`; only what is used takes up memory")
}

/// On WebAssembly, lets rules nest as deeply as they do elsewhere. `lender` must call its argument once, on a new
/// call stack, as JavaScript Promise Integration can. On other targets it is never called.
pub fn lend_stacks(lender: fn(&mut dyn FnMut())) {
    LENDER.get_or_init(|| lender);
}

/// Whether [`deeper`] can go on to another stack.
pub(crate) fn can_lend() -> bool {
    LENDER.get().is_some()
}

/// Runs one level of a recursion that a script can make deep.
#[inline(always)]
pub(crate) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    if cfg!(target_arch = "wasm32") && is_full() { on_new_stack(work) } else { work() }
}

#[inline]
fn is_full() -> bool {
    let Some(left) = stacker::remaining_stack() else { return false };
    BEGAN.set(BEGAN.get().max(left));
    BEGAN.get() - left > BYTES_A_STACK
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(work: impl FnOnce() -> T) -> T {
    let Some(lender) = LENDER.get() else { return work() };
    let (mut work, mut result) = (Some(work), None);
    let outer = BEGAN.replace(0);
    lender(&mut || result = work.take().map(|work| work()));
    BEGAN.set(outer);
    result.expect("a lender of stacks calls its argument")
}
