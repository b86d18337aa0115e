//! A pool that `roll` has thrown.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::{Result, Span};
use crate::model::{
    Closure, Contents, Context, Deferred, Keep, Kind, Meta, Part, Pick, Question, Reading, Tag, Value, Verdict,
    fold_step, values::faces, values::ops,
};
use crate::sorting::Sorting;

#[derive(Debug, PartialEq)]
pub(crate) enum Hand {
    Whole {
        /// Highest first.
        dice: Vec<Value>,
        /// The list of faces that the dice could have shown, if it is known.
        faces: Value,
        /// Whether it is a bare die that shows a list, so that `[1]` means the first item, and not the highest die.
        is_a_list: bool,
    },
    Part(Part),
    /// Not a pool, but a reading of some. Only the evaluator's frames hold one.
    Deferred(Box<Deferred>),
}

impl Hand {
    /// From dice in any order.
    pub fn whole(mut dice: Vec<Value>, faces: Value) -> Value {
        dice.sort_unstable_by(|a, b| b.cmp(a));
        Self::of_sorted(dice, faces).value()
    }

    /// From dice that are highest first.
    #[inline]
    pub fn of_sorted(dice: Vec<Value>, faces: Value) -> Self {
        Self::Whole { dice, faces, is_a_list: false }
    }

    /// As the outcome of `roll` on this pool.
    #[inline]
    pub fn thrown_from(mut self, pool: &Value) -> Value {
        if let Self::Whole { dice, is_a_list, .. } = &mut self {
            *is_a_list =
                matches!((&dice[..], pool.kind()), ([Value::List(_)], Some(Kind::Die(_) | Kind::Rerolled { .. })));
        }
        self.value()
    }

    #[inline]
    pub fn value(self) -> Value {
        Value::Hand(Arc::new(self))
    }

    /// The pools, if every one is rolled.
    pub fn all(pools: &[Value]) -> Option<Vec<&Self>> {
        pools.iter().map(|pool| if let Value::Hand(hand) = pool { Some(&**hand) } else { None }).collect()
    }

    #[inline]
    pub fn part(&self) -> Option<&Part> {
        if let Self::Part(part) = self { Some(part) } else { None }
    }

    /// Worked out when asked for, since the sampler makes millions of hands and looks up few.
    pub(in crate::model) fn meta(&self) -> Meta {
        let meta = match self {
            Self::Whole { dice, faces, is_a_list } => {
                Meta::of(Tag::WholeHand, u8::from(*is_a_list)).with_id(faces.id()).with_all(dice)
            }
            Self::Part(part) => part.meta(),
            Self::Deferred(deferred) => deferred.meta(),
        };
        let contents = Contents { hands: true, questions: true, unread: meta.contents.unread, ..Contents::default() };
        Meta { nesting: 0, contents, ..meta }
    }

    #[inline]
    pub fn total(&self, cx: &mut Context) -> Result<Value> {
        match self {
            Self::Whole { dice, .. } if dice.len() == 1 => Ok(dice[0].clone()),
            _ => self.ask(Question::Total, cx),
        }
    }

    pub fn ask(&self, question: Question, cx: &mut Context) -> Result<Value> {
        match self {
            Self::Whole { dice, faces, .. } => {
                question.answer(dice, if dice.is_empty() { faces.parts().next() } else { None }, cx)
            }
            Self::Part(part) => part.ask(question, cx),
            Self::Deferred(_) => unreachable!("{SETTLED}"),
        }
    }

    /// Every die, highest first, and the list of faces that they could have shown.
    pub fn dice(&self, cx: &mut Context) -> Result<(&[Value], &Value)> {
        match self {
            Self::Whole { dice, faces, .. } => Ok((dice, faces)),
            Self::Part(part) => Ok((part.listed(cx)?, &part.outline.faces)),
            Self::Deferred(_) => unreachable!("{SETTLED}"),
        }
    }

    /// The dice that it lists.
    #[inline]
    pub fn shown(&self) -> &[Value] {
        if let Self::Whole { dice, .. } = self { dice } else { &[] }
    }

    pub fn keep(&self, keep: Keep) -> Value {
        match self {
            Self::Whole { dice, faces, .. } => {
                Self::of_sorted(dice[keep.narrow(0..dice.len())].to_vec(), faces.clone()).value()
            }
            Self::Part(part) => part.keep(keep).value(),
            Self::Deferred(_) => unreachable!("{SETTLED}"),
        }
    }

    pub fn join(hands: &[&Self], cx: &mut Context) -> Result<Value> {
        if let Some(parts) = Part::together(hands) {
            cx.budget.spend(parts.iter().map(|part| 100 + 10 * u64::from(part.outline.faces.meta().size)).sum())?;
            return Ok(Part::join(&parts).value());
        }
        let hands = hands.iter().map(|hand| hand.dice(cx)).collect::<Result<Vec<_>>>()?;
        let dice: Vec<Value> = hands.iter().flat_map(|(dice, _)| *dice).cloned().collect();
        let possible = || hands.iter().flat_map(|(_, faces)| faces.parts());
        cx.budget.spend(100 * (dice.len() + possible().count()) as u64)?;
        Ok(Self::whole(dice, faces::all_of(possible())))
    }

    /// Some of the dice of the first hand. The pick may look at a second.
    pub fn picked(pick: &Pick, hands: &[&Self], cx: &mut Context) -> Result<Value> {
        if let Some(parts) = Part::together(hands) {
            return Part::picked(pick, &parts, cx).map(Part::value);
        }
        let (dice, faces) = hands[0].dice(cx)?;
        let others = hands.get(1).map(|other| other.dice(cx)).transpose()?.map_or(&[][..], |(dice, _)| dice);
        Ok(Self::of_sorted(pick.apply(dice, others, cx)?, faces.clone()).value())
    }

    /// `{win, draw, loss}` for `a`.
    pub fn pairs(a: &Self, b: &Self, cx: &mut Context) -> Result<Value> {
        if let Some([a, b]) = Part::together(&[a, b]).as_deref() {
            return a.known.answer(Reading::Pairs([a.dice.clone(), b.dice.clone()], None), cx).cloned();
        }
        Self::pair_counts(a, b, cx).map(ops::pair_counts)
    }

    /// One field of [`Self::pairs`].
    pub fn pairs_that(verdict: Verdict, a: &Self, b: &Self, cx: &mut Context) -> Result<Value> {
        if let Some([a, b]) = Part::together(&[a, b]).as_deref() {
            return a.known.answer(Reading::Pairs([a.dice.clone(), b.dice.clone()], Some(verdict)), cx).cloned();
        }
        Self::pair_counts(a, b, cx).map(|counts| Value::Int(counts[verdict as usize].into()))
    }

    /// The wins, draws and losses of `a`, with both hands paired from the top.
    pub fn pair_counts(a: &Self, b: &Self, cx: &mut Context) -> Result<[u32; 3]> {
        let mut counts = [0; 3];
        for (a, b) in a.dice(cx)?.0.iter().zip(b.dice(cx)?.0) {
            cx.budget.spend(4)?;
            counts[ops::opposed(a, b)? as usize] += 1;
        }
        Ok(counts)
    }

    /// `fold_faces`
    pub fn fold(hands: &[&Self], start: Value, step: &Arc<Closure>, span: Span, cx: &mut Context) -> Result<Value> {
        if let Some(parts) = Part::together(hands).filter(|_| step.meta.contents.unread == 0)
            && let faces @ Value::List(_) = Part::faces_of(&parts)
            && start.meta().contents.unread == 0
        {
            let (of, step) = (parts.iter().map(|part| part.dice.clone()).collect(), Value::Function(step.clone()));
            return parts[0].known.answer(Reading::Fold { of, faces, start, step }, cx).cloned();
        }
        let mut faces = Self::by_face(hands, cx)?.into_iter();
        faces.try_fold(start, |state, (face, counts)| fold_step(step, &state, &face, &counts, span, cx))
    }

    /// Every face that any of the hands could have shown, highest first, with how many dice of each hand show it.
    pub fn by_face(hands: &[&Self], cx: &mut Context) -> Result<Vec<(Value, SmallVec<[u32; 4]>)>> {
        let hands = hands.iter().map(|hand| hand.dice(cx)).collect::<Result<Vec<_>>>()?;
        let mut faces: Vec<&Value> = hands.iter().flat_map(|(dice, faces)| dice.iter().chain(faces.parts())).collect();
        cx.budget.spend((faces.len() * (20 + 15 * hands.len())) as u64)?;
        faces.order_by(|a, b| b.cmp(a));
        faces.dedup();
        let shown = |dice: &[Value], face: &Value| {
            (dice.partition_point(|die| die >= face) - dice.partition_point(|die| die > face)) as u32
        };
        Ok(faces
            .into_iter()
            .map(|face| (face.clone(), hands.iter().map(|(dice, _)| shown(dice, face)).collect()))
            .collect())
    }
}

const SETTLED: &str = "the evaluator settles a deferred reading before it hands it on";

impl Drop for Hand {
    fn drop(&mut self) {
        if let Self::Whole { dice, .. } = self {
            dice.drain(..).for_each(Value::quick_drop);
        }
    }
}
