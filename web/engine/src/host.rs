//! The module's imports and exports. `web/src/engine/worker.ts` is their other side.

#![allow(unsafe_code, reason = "WebAssembly's imports and exports cannot be declared without it")]

use std::cell::Cell;

use oddsmith::{Progress, Watcher};
use oddsmith_protocol::script::Report;
use serde::Serialize;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Writes as many bytes as `serve` was told of.
    unsafe fn take_request(start: *mut u8);
    #[link_name = "reply"]
    safe fn send_reply(start: *const u8, length: usize);
    #[link_name = "report"]
    safe fn send_report(start: *const u8, length: usize, urgent: bool);
    safe fn panicked(start: *const u8, length: usize);
    /// In milliseconds.
    safe fn now() -> f64;
    /// Gives `STOP`, `PAUSE`, or 0 to carry on. `done` is NaN where it is not known.
    safe fn poll(done: f64, budget_used: f64) -> u32;
    /// Lets the worker hear its messages.
    safe fn pause();
    safe fn can_switch_stacks() -> bool;
    /// Calls `resume` with its argument.
    unsafe fn on_new_stack(work: *mut ());
}

const STOP: u32 = 1;
const PAUSE: u32 = 2;

#[unsafe(no_mangle)]
extern "C" fn serve(length: usize) {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
    if can_switch_stacks() {
        // SAFETY: the pointer goes only to `resume`, which returns before `on_new_stack` does.
        oddsmith::lend_stacks(|mut work| unsafe { on_new_stack((&raw mut work).cast()) });
    }
    let mut message = vec![0; length];
    // SAFETY: there is room for `length` bytes.
    unsafe { take_request(message.as_mut_ptr()) };
    let reply = json(&crate::reply_to(serde_json::from_slice(&message).expect("the page follows the protocol")));
    send_reply(reply.as_ptr(), reply.len());
}

fn json(said: &impl Serialize) -> String {
    serde_json::to_string(said).expect("every key of the protocol is a text")
}

#[unsafe(no_mangle)]
extern "C" fn resume(work: &mut &mut dyn FnMut()) {
    work();
}

/// Tells the page of something before the reply. Unless it is `urgent`, it may wait a few milliseconds for others.
pub fn report(event: &Report, urgent: bool) {
    let text = json(event);
    send_report(text.as_ptr(), text.len(), urgent);
}

/// Whether the page has asked for the work to stop.
pub fn is_stopped() -> bool {
    stops(f64::NAN, 0.0)
}

fn stops(done: f64, budget_used: f64) -> bool {
    match poll(done, budget_used) {
        PAUSE => {
            pause();
            poll(done, budget_used) == STOP
        }
        verdict => verdict == STOP,
    }
}

thread_local! {
    static DEADLINE: Cell<f64> = const { Cell::new(f64::INFINITY) };
}

/// Runs `work`, in which a [`Page`] stops any session after so many milliseconds.
pub fn within<T>(milliseconds: f64, work: impl FnOnce() -> T) -> T {
    let outer = DEADLINE.replace(now() + milliseconds);
    let result = work();
    DEADLINE.set(outer);
    result
}

/// Shows the page the progress of work, and stops it when the page asks.
pub struct Page;

impl Watcher for Page {
    fn carry_on(&self, progress: Progress) -> bool {
        !stops(progress.done.unwrap_or(f64::NAN), progress.budget_used) && now() < DEADLINE.get()
    }
}
