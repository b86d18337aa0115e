//! Deep calls on a stack that cannot be made larger, as in a browser that cannot lend another.
//!
//! A call gives the same result whenever it is made. So when `f(2000)` has come down to `f(1890)`, that work is
//! abandoned, and `f(1920)` is begun on the emptied stack. Once it has a result, its caller is begun again, and is given
//! that result in place of the call. Each call is thus made about three times.

use std::cell::RefCell;

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Accuracy, Closure, Context, Key, Meta, Name, Value};
use crate::prob::Lookup;

/// Shallower calls are made as they come.
const FIRST: usize = 40;
/// Work is abandoned at twice this depth. The call that is put off is half way, so that it has room for calls of its own.
const STAGE: usize = 30;

struct Call {
    function: Closure,
    args: Vec<Value>,
    names: Vec<Name>,
    span: Span,
    depth: usize,
}

struct Stages {
    /// Another context may give the same call another meaning.
    context: *const Context,
    /// The depth of the call that was begun on the emptied stack.
    base: usize,
    is_abandoned: bool,
    put_off: Option<Call>,
    results: Lookup<Key, (Value, Accuracy)>,
}

thread_local! {
    static STAGES: RefCell<Option<Stages>> = const { RefCell::new(None) };
}

fn stages<T>(work: impl FnOnce(&mut Stages) -> T) -> T {
    STAGES.with_borrow_mut(|stages| work(stages.as_mut().expect("a call is being made in stages")))
}

fn key(function: &Closure, args: &[Value], names: &[Name]) -> Key {
    Key::of_call(Meta::new(function.id().then_all(names.iter().map(|name| name.id()))), args)
}

#[inline(always)]
pub(super) fn are_needed(cx: &Context) -> bool {
    cfg!(target_arch = "wasm32") && cx.call_depth >= FIRST && !crate::stack::can_lend()
}

fn at_once(function: &Closure, args: &[Value], names: &[Name], span: Span, cx: &mut Context) -> Result<Value> {
    let (code, captured) = function.script().expect("only the user's code is called in stages");
    code.call(captured, args, names, span, cx)
}

#[inline(never)]
pub(super) fn call(function: &Closure, args: &[Value], names: &[Name], span: Span, cx: &mut Context) -> Result<Value> {
    let depth = cx.call_depth;
    let this = || Call { function: function.clone(), args: args.to_vec(), names: names.to_vec(), span, depth };
    let base = STAGES.with_borrow(|stages| stages.as_ref().filter(|it| std::ptr::eq(it.context, cx)).map(|it| it.base));
    let Some(base) = base else { return in_stages(this(), cx) };
    if let Some((value, accuracy)) = stages(|it| it.results.get(&key(function, args, names)).cloned()) {
        cx.accuracy.include(accuracy);
        return Ok(value);
    }
    let result = if depth < base + 2 * STAGE {
        at_once(function, args, names, span, cx)
    } else {
        stages(|it| it.is_abandoned = true);
        // Nothing catches or remembers an interruption.
        Err(Fault::because(Cause::Interrupted, "put off"))
    };
    if result.is_err() && depth >= base + STAGE {
        stages(|it| it.put_off = it.is_abandoned.then(this));
    }
    result
}

#[inline(never)]
fn in_stages(first: Call, cx: &mut Context) -> Result<Value> {
    let depth = first.depth;
    let own = Stages { context: cx, base: depth, is_abandoned: false, put_off: None, results: Lookup::default() };
    let outer = STAGES.replace(Some(own));
    let mut waiting = vec![first];
    let result = loop {
        let call = waiting.pop().expect("the first call ends the loop");
        cx.call_depth = call.depth;
        stages(|it| (it.base, it.is_abandoned) = (call.depth, false));
        let (result, accuracy) = cx.tracing(|cx| at_once(&call.function, &call.args, &call.names, call.span, cx));
        match (stages(|it| it.put_off.take()), result) {
            (Some(deeper), _) => waiting.extend([call, deeper]),
            (None, Ok(value)) if !waiting.is_empty() => {
                stages(|it| it.results.insert(key(&call.function, &call.args, &call.names), (value, accuracy)));
            }
            (None, result) => break result,
        }
    };
    cx.call_depth = depth;
    STAGES.set(outer);
    result
}
