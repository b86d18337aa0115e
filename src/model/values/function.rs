//! Functions as values, and how a built-in operation waits for the rolls among its arguments.

mod stages;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::{Located, Result, Span};
use crate::model::{Context, Fingerprint, Key, Kind, Meta, Name, Op, Roll, Tag, Value};

pub(crate) type Args = SmallVec<[Value; 4]>;

/// The user's code. It is a trait so that the engines need not know the evaluator.
pub(crate) trait Code: Any + Debug + Send + Sync {
    /// A tag with its details, and no parts.
    fn id(&self) -> Fingerprint;

    /// Such as `advantage(x)`.
    fn signature(&self) -> String;

    /// The last arguments carry `names`, one each.
    fn call(&self, captured: &[Value], args: &[Value], names: &[Name], span: Span, cx: &mut Context) -> Result<Value>;

    /// The result for a rolled pool of these faces, highest first, if it can be had without making them a value.
    fn on_bare_dice(&self, _captured: &[Value], _dice: &[i16], _cx: &mut Context) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Constants between which all its results lie, if that is plain to see.
    fn extreme_endings(&self, _cx: &Context) -> Option<Vec<Value>> {
        None
    }

    /// The whole number that it always gives, if that is plain to see.
    fn constant(&self) -> Option<i64> {
        None
    }

    /// Whether it wants nothing of a rolled pool but the total, and wants that before it rolls another.
    fn only_totals(&self) -> bool {
        false
    }

    /// Whether the argument at this place can make no difference.
    fn ignores(&self, _place: usize) -> bool {
        false
    }

    /// What the author calls a captured value, and whether it is written when a roll in it is thrown.
    fn captured_name(&self, _place: usize) -> Option<(Name, bool)> {
        None
    }

    /// The `x`, if it is the rest of a block after `roll x =`.
    fn rolled_name(&self) -> Option<Name> {
        None
    }

    /// Whether it is the rest of `a < b < c`, after the middle is thrown.
    fn is_chain(&self) -> bool {
        false
    }
}

/// One of the things that a closure does in turn.
#[derive(Clone, Copy)]
pub(crate) enum Layer<'a> {
    /// With the values that it has captured.
    Script(&'a dyn Code, &'a [Value]),
    /// With its other arguments.
    Waiting(&'static Native, &'a [Value]),
}

/// Code with the values that it still needs, and no others, so that equal futures are equal closures.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Closure {
    body: Body,
    captured: SmallVec<[Value; 3]>,
    pub(in crate::model) meta: Meta,
}

#[derive(Clone, Debug)]
enum Body {
    Script(Arc<dyn Code>),
    /// An operation with all its arguments but the one at this place.
    Waiting(&'static Native, u32, Span),
    /// Calls the first captured function, and applies the second to whatever that ends in.
    Through,
}

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Script(a), Self::Script(b)) => a.id() == b.id(),
            (Self::Waiting(a, at, _), Self::Waiting(b, place, _)) => (a, at) == (b, place),
            (a, b) => matches!((a, b), (Self::Through, Self::Through)),
        }
    }
}

impl Closure {
    #[inline]
    pub fn new(code: Arc<dyn Code>, captured: SmallVec<[Value; 3]>) -> Self {
        Self::build(code.id(), Body::Script(code), captured)
    }

    /// `id` is the start of a chain, which stands for the body.
    #[inline]
    fn build(id: Fingerprint, body: Body, captured: SmallVec<[Value; 3]>) -> Self {
        let mut meta = Meta::new(id).with_all(&captured).sealed();
        meta.contents.questions = true;
        Self { body, captured, meta }
    }

    pub fn value(self) -> Value {
        Value::Function(Arc::new(self))
    }

    #[inline]
    pub fn id(&self) -> Fingerprint {
        self.meta.id
    }

    /// Visits what it does, in order.
    pub fn layers<'a>(&'a self, visit: &mut impl FnMut(Layer<'a>)) {
        let (mut next, mut later) = (Some(self), Vec::new());
        while let Some(closure) = next.take().or_else(|| later.pop()) {
            match (&closure.body, &closure.captured[..]) {
                (Body::Script(code), captured) => visit(Layer::Script(&**code, captured)),
                (Body::Waiting(native, ..), others) => visit(Layer::Waiting(native, others)),
                (Body::Through, [Value::Function(first), Value::Function(step)]) => {
                    next = Some(first);
                    later.push(&**step);
                }
                (Body::Through, _) => unreachable!("built with two functions"),
            }
        }
    }

    /// The same for all closures of the same code, whatever they hold.
    #[inline]
    pub fn code(&self) -> Fingerprint {
        if let Body::Script(code) = &self.body {
            return code.id();
        }
        let mut id = Fingerprint::of(Tag::Through, ());
        self.layers(&mut |layer| match layer {
            Layer::Script(code, _) => id = id.then(code.id()),
            Layer::Waiting(native, _) => id = id.then(Fingerprint::of(Tag::Waiting, (native.name, 0usize))),
        });
        id
    }

    /// Visits the values that it holds under the author's names.
    pub fn names<'a>(&'a self, visit: &mut impl FnMut(Name, &'a Value)) {
        self.layers(&mut |layer| {
            if let Layer::Script(code, captured) = layer {
                let named = captured
                    .iter()
                    .enumerate()
                    .filter_map(|(place, value)| Some((code.captured_name(place)?.0, value)));
                named.for_each(|(name, value)| visit(name, value));
            }
        });
    }

    /// What it does first, and the operation that looks through to where that ends, if that holds no dice of its own.
    pub fn looked_through(&self) -> Option<(&Self, &Arc<Self>)> {
        let (Body::Through, [Value::Function(first), Value::Function(step)]) = (&self.body, &self.captured[..]) else {
            return None;
        };
        (!step.captured.iter().any(Value::has_dice)).then_some((first, step))
    }

    /// The operation that it is, if it waits for an argument.
    pub fn waiting(&self) -> Option<&'static Native> {
        if let Body::Waiting(native, ..) = self.body { Some(native) } else { None }
    }

    /// Whether it is an operation that changes nothing the second time.
    pub fn once_is_enough(&self) -> bool {
        self.waiting().is_some_and(|native| native.once_is_enough)
    }

    /// Applies a waiting operation to whatever a rule ends in.
    pub fn on_ending(self: &Arc<Self>, rule: Value, cx: &mut Context) -> Result<Value> {
        through(rule, self, Span::default(), cx)
    }

    /// As [`Code::is_chain`].
    pub fn is_chain(&self) -> bool {
        matches!(&self.body, Body::Script(code) if code.is_chain())
    }

    /// For what it makes of these arguments.
    #[inline]
    pub fn key(&self, args: &[Value]) -> Key {
        Key::of_call(self.meta, args)
    }

    pub fn signature(&self) -> String {
        if let Body::Script(code) = &self.body { code.signature() } else { "a function".to_owned() }
    }

    /// Whether it is the user's own code, which can take a deferred reading.
    pub fn is_script(&self) -> bool {
        matches!(self.body, Body::Script(_))
    }

    /// The same user's code, with another value captured at this place.
    pub fn recapturing(&self, place: usize, value: Value) -> Self {
        let mut captured = self.captured.clone();
        captured[place] = value;
        self.capturing(captured)
    }

    /// Likewise for all that it has captured.
    pub fn capturing(&self, captured: impl IntoIterator<Item = Value>) -> Self {
        let Body::Script(code) = &self.body else { unreachable!("only a script's captured values are seen") };
        Self::new(code.clone(), captured.into_iter().collect())
    }

    pub fn ignores(&self, place: usize) -> bool {
        matches!(&self.body, Body::Script(code) if code.ignores(place))
    }

    /// The user's code and what it has captured, unless it is an operation of ours.
    #[inline]
    pub fn script(&self) -> Option<(&dyn Code, &[Value])> {
        if let Body::Script(code) = &self.body { Some((&**code, &self.captured)) } else { None }
    }

    /// As [`Code::on_bare_dice`].
    #[inline]
    pub fn on_bare_dice(&self, dice: &[i16], cx: &mut Context) -> Result<Option<Value>> {
        if let Body::Script(code) = &self.body { code.on_bare_dice(&self.captured, dice, cx) } else { Ok(None) }
    }

    #[inline]
    pub fn call(&self, args: &[Value], span: Span, cx: &mut Context) -> Result<Value> {
        self.call_named(args, &[], span, cx)
    }

    #[inline]
    pub fn call_named(&self, args: &[Value], names: &[Name], span: Span, cx: &mut Context) -> Result<Value> {
        match (&self.body, &self.captured[..]) {
            (Body::Script(_), _) if stages::are_needed(cx) => stages::call(self, args, names, span, cx),
            (Body::Script(code), captured) => code.call(captured, args, names, span, cx),
            (Body::Through, [Value::Function(first), Value::Function(step)]) => {
                cx.check_stack()?;
                let value = first.call(args, span, cx)?;
                through(value, step, span, cx)
            }
            (Body::Waiting(native, place, written), captured) => {
                let mut all: Args = captured.iter().cloned().collect();
                all[*place as usize] = args[0].clone();
                native.call(&mut all, *written, cx)
            }
            (Body::Through, _) => unreachable!("built with two functions"),
        }
    }
}

/// Applies `step` to the unthrown value that `value` ends in, after any rolls that choose it. This is how a pool stays a pool.
fn through(value: Value, step: &Arc<Closure>, span: Span, cx: &mut Context) -> Result<Value> {
    let Some((roll, source, then)) = value.as_bind() else { return step.call(&[value], span, cx) };
    let (once_is_enough, step) = (step.once_is_enough(), Value::Function(step.clone()));
    // Doing it twice over would keep a rule that comes back to itself from looking the same.
    if matches!(then.body, Body::Through) && then.captured[1] == step && once_is_enough {
        return Ok(value);
    }
    let then = Closure::build(
        Fingerprint::of(Tag::Through, ()),
        Body::Through,
        [then.clone().value(), step].into_iter().collect(),
    );
    let bound = Roll::value(Kind::Bind { source: source.clone(), then }, roll.span);
    bound.within_limits()?;
    Ok(bound)
}

/// What an operation needs of one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Takes {
    /// Anything, as it is.
    Any,
    /// Anything but a rolled pool, which gives its total.
    Total,
    /// One outcome. A roll is thrown first, and the result may still be a pool. Dice in a list or record stay unthrown.
    Outcome,
    /// One outcome with no dice left in it. The result is never a pool.
    Plain,
    /// What a rule ends in, so that a pool chosen by dice is still a pool.
    Ending,
}

/// An operation written in Rust.
#[derive(Debug)]
pub(crate) struct Native {
    /// Distinct from every other's.
    pub name: &'static str,
    /// For each argument. The last one stands for any more.
    pub takes: &'static [Takes],
    pub run: fn(Call, &mut Context) -> Result<Value>,
    /// Whether applying it to its own result changes nothing.
    pub once_is_enough: bool,
}

impl PartialEq for Native {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.takes) == (other.name, other.takes)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub native: &'static Native,
    pub args: &'a [Value],
    pub span: Span,
}

impl Call<'_> {
    /// Runs the operation again for each ending of the argument at `place`.
    pub fn through(self, place: usize, cx: &mut Context) -> Result<Value> {
        let mut args: Args = self.args.iter().cloned().collect();
        let value = std::mem::take(&mut args[place]);
        through(value, &Arc::new(self.native.waiting(args, place, self.span)), self.span, cx)
    }

    /// Runs the operation again for each outcome of the argument at `place`.
    pub fn once_thrown(self, place: usize) -> Value {
        let mut args: Args = self.args.iter().cloned().collect();
        let source = std::mem::take(&mut args[place]);
        Roll::value(Kind::Bind { source, then: self.native.waiting(args, place, self.span) }, self.span)
    }
}

impl Native {
    pub const fn new(
        name: &'static str,
        takes: &'static [Takes],
        run: fn(Call, &mut Context) -> Result<Value>,
    ) -> Self {
        Self { name, takes, run, once_is_enough: false }
    }

    /// As a function of its one argument.
    pub fn awaiting(&'static self, span: Span) -> Arc<Closure> {
        Arc::new(self.waiting([Value::Nothing].into_iter().collect(), 0, span))
    }

    fn waiting(&'static self, args: Args, place: usize, span: Span) -> Closure {
        Closure::build(
            Fingerprint::of(Tag::Waiting, (self.name, place)),
            Body::Waiting(self, place as u32, span),
            args.into_iter().collect(),
        )
    }

    /// Runs it now, or gives a roll that will run it once its arguments are thrown.
    #[inline]
    pub fn call(&'static self, args: &mut [Value], span: Span, cx: &mut Context) -> Result<Value> {
        let mut thrown = false;
        for place in 0..args.len() {
            if matches!(args[place], Value::Int(_)) {
                continue;
            }
            let takes = self.takes[place.min(self.takes.len() - 1)];
            if takes == Takes::Plain
                || (matches!(takes, Takes::Total | Takes::Outcome) && matches!(args[place], Value::Hand(_)))
            {
                args[place] = std::mem::take(&mut args[place]).totalled(cx).at(span)?;
            }
            match takes {
                Takes::Plain => thrown |= args[place].has_dice(),
                Takes::Outcome if matches!(args[place], Value::Roll(_)) => {
                    return Ok(Call { native: self, args, span }.once_thrown(place));
                }
                Takes::Ending if args[place].as_bind().is_some() => {
                    return Call { native: self, args, span }.through(place, cx);
                }
                _ => {}
            }
        }
        if thrown {
            return Ok(Roll::value(
                Kind::Map { op: Op::Native(self), args: args.iter_mut().map(std::mem::take).collect() },
                span,
            ));
        }
        (self.run)(Call { native: self, args, span }, cx).at(span)
    }

    /// As [`Self::call`].
    pub fn on<const N: usize>(&'static self, mut args: [Value; N], span: Span, cx: &mut Context) -> Result<Value> {
        self.call(&mut args, span, cx)
    }
}

/// One step of `fold_faces`. If earlier steps threw dice, the state is thrown once before this one reads it.
#[inline]
pub(crate) fn fold_step(
    step: &Arc<Closure>,
    state: &Value,
    face: &Value,
    counts: &[u32],
    span: Span,
    cx: &mut Context,
) -> Result<Value> {
    static LATER: Native = Native::new("fold step", &[Takes::Any, Takes::Plain], |call, cx| match &call.args[0] {
        Value::Function(step) => step.call(&call.args[1..], call.span, cx),
        _ => unreachable!("the step comes first"),
    });
    let args = [state.clone(), face.clone()].into_iter().chain(counts.iter().map(|&count| Value::Int(count.into())));
    if state.has_dice() {
        return LATER.call(&mut std::iter::once(Value::Function(step.clone())).chain(args).collect::<Args>(), span, cx);
    }
    step.call(&args.collect::<Args>(), span, cx)?.totalled(cx)
}
