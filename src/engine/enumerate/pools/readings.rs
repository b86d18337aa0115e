//! The questions that can be asked of a pool, each answered in the cheapest way that its dice allow.

use std::sync::Arc;

use super::plain_pool::{Choices, Dice, PlainPool, faces_of, place_of};
use super::totals::is_additive;
use crate::diagnostic::{Result, Span};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::values::dice::whole_numbers;
use crate::engine::enumerate::values::encoding::Encoding;
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Closure, Context, Question, Value, Verdict, fold_step, values::faces, values::ops};
use crate::prob::pools::sweep::{Fold, sweep};
use crate::prob::{Budget, Dist, Poly, pools::keep, pools::pairs, pools::patterns};
use crate::sorting::Sorting;

type ReadPlain<'a, E, W> = &'a mut dyn FnMut(&mut E, &[PlainPool<W>]) -> Result<Outcomes<W>>;

/// What a face adds to a total or a count.
pub(in crate::engine::enumerate) fn score(question: &Question, face: &Value, cx: &mut Context) -> Result<Value> {
    match (question, face) {
        (Question::Count(wanted), _) => Ok(Value::Int(faces::fits(face, wanted, cx)?.into())),
        (Question::Size, _) => Ok(Value::Int(1)),
        (_, Value::Truth(truth)) => Ok(Value::Int((*truth).into())),
        _ => Ok(face.clone()),
    }
}

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn read(&mut self, pool: &Value, question: &Question) -> Result<Outcomes<W>> {
        let adds = matches!(question, Question::Total | Question::Count(_));
        if adds && is_additive(pool) {
            return self.additive(pool, &|face, cx| score(question, face, cx));
        }
        let pools = self.plain_pools(pool)?;
        if let [only] = &pools.outcomes[..]
            && pools.uncertainty.lost == 0.0
            && pools.uncertainty.noise == 0.0
        {
            return self.read_plain(only, question);
        }
        self.then(&pools, |this, pool| this.read_plain(pool, question).map(Arc::new))
    }

    pub(in crate::engine::enumerate) fn read_plain(
        &mut self,
        pool: &PlainPool<W>,
        question: &Question,
    ) -> Result<Outcomes<W>> {
        let faces = faces_of([pool]);
        self.cx.budget.spend(200 + 40 * (faces.len() * (1 + pool.dice.len())) as u64)?;
        if matches!(question, Question::LargestSet) {
            ops::tell_apart(&faces, self.cx)?;
        }
        let shortcut = match question {
            _ if pool.kept.is_empty() => Some(Dist::certain(question.answer(&[], faces.first(), self.cx)?)),
            Question::Total | Question::Count(_) => self.kept_total(pool, &faces, question)?,
            Question::Nth(place) => {
                let place = pool.kept.start + Question::index(*place, pool.kept.len(), "this pool", "dice")?;
                let one = PlainPool { kept: place..place + 1, dice: pool.dice.clone() };
                let ranks: Vec<i64> = (0..faces.len() as i64).rev().collect();
                let ranked = keep::total(
                    one.swept_pool(faces.len(), |face| place_of(face, &faces)),
                    &ranks,
                    &mut self.cx.budget,
                )?;
                Some(
                    whole_numbers(ranked)
                        .map(|rank| Ok(faces[faces.len() - 1 - rank.to_i64().unwrap_or(0) as usize].clone()))?,
                )
            }
            Question::LargestSet | Question::LongestRun => self.pattern(pool, question)?,
            Question::Size => Some(Dist::certain(Value::count(pool.kept.len()))),
            Question::Dice => Some(self.whole_hands(pool)?),
            Question::Sets | Question::NthSet(_) => {
                let answer = |dice: &Value, cx: &mut Context| question.answer(dice.items("a hand")?, None, cx);
                Some(self.whole_hands(pool)?.map(|dice| answer(dice, self.cx))?)
            }
        };
        shortcut.map_or_else(|| self.swept_plain(pool, question), Ok)
    }

    fn kept_total(&mut self, pool: &PlainPool<W>, faces: &[Value], question: &Question) -> Result<Option<Outcomes<W>>> {
        let scores = faces.iter().map(|face| score(question, face, self.cx)).collect::<Result<Vec<_>>>()?;
        let all_kept = pool.kept.len() == pool.size();
        if all_kept && !pool.dice.iter().any(|dice| dice.dealt) {
            let term = |dice: &Dice<W>| {
                Ok((Arc::new(dice.faces.map(|face| Ok(scores[place_of(face, faces)].clone()))?), dice.count.into()))
            };
            return self
                .sum(&pool.dice.iter().filter(|dice| dice.count > 0).map(term).collect::<Result<Vec<_>>>()?)
                .map(Some);
        }
        let Some(encoding) = Encoding::through(&[(&scores, pool.kept.len() as u64)]) else { return Ok(None) };
        // Faces that add the same are one step: any such faces, unless their order decides which dice are kept.
        let places: Vec<i64> = scores.iter().map(|score| encoding.place(0, score)).collect();
        let mut steps = places.clone();
        if all_kept {
            steps.order_by(|a, b| b.cmp(a));
        }
        steps.dedup();
        let mut step = 0;
        let step_of: Vec<usize> = places
            .iter()
            .map(|place| {
                step = if all_kept {
                    steps.partition_point(|other| other > place)
                } else {
                    step + usize::from(steps[step] != *place)
                };
                step
            })
            .collect();
        let swept_pool = pool.swept_pool(steps.len(), |face| step_of[place_of(face, faces)]);
        Ok(Some(encoding.sums(keep::total(swept_pool, &steps, &mut self.cx.budget)?)))
    }

    /// For like dice whose faces are equally likely.
    fn pattern(&mut self, pool: &PlainPool<W>, question: &Question) -> Result<Option<Outcomes<W>>> {
        let [Dice { faces: die, count, dealt: false }] = &pool.dice[..] else { return Ok(None) };
        let even = die.uncertainty.lost == 0.0
            && die.uncertainty.noise == 0.0
            && die.weights.iter().all(|weight| weight.same(&die.weights[0]));
        if !even || pool.kept.len() != *count as usize {
            return Ok(None);
        }
        let weights = if matches!(question, Question::LargestSet) {
            patterns::largest_set(*count as usize, die.len(), &mut self.cx.budget)?
        } else {
            let numbers =
                die.outcomes.iter().map(|face| face.whole("each face in a run")).collect::<Result<Vec<_>>>()?;
            let follows: Vec<bool> =
                (0..numbers.len()).map(|i| i > 0 && numbers[i - 1].checked_add(1) == Some(numbers[i])).collect();
            patterns::longest_run(*count as usize, &follows, &mut self.cx.budget)?
        };
        Ok(Some(whole_numbers(Poly {
            low: 0,
            weights,
            total: W::of(die.len() as u64).power((*count).into()),
            uncertainty: die.uncertainty,
        })))
    }

    /// Goes on from each combination of the plain pools that some pools can be.
    fn with_plain(&mut self, pools: &[Value], read: ReadPlain<Self, W>) -> Result<Shared<W>> {
        let choices = pools.iter().map(|pool| self.plain_pools(pool)).collect::<Result<Vec<_>>>()?;
        self.with_choices(&choices, &mut Vec::new(), read)
    }

    /// As [`Self::with_plain`], for the pools after those that are `chosen`.
    pub(in crate::engine::enumerate) fn with_choices(
        &mut self,
        choices: &[Choices<W>],
        chosen: &mut Vec<PlainPool<W>>,
        read: ReadPlain<Self, W>,
    ) -> Result<Shared<W>> {
        let Some((first, rest)) = choices.split_first() else { return read(self, chosen).map(Arc::new) };
        let mixed = self.then(first, |this, pool| {
            chosen.push(pool.clone());
            let result = this.with_choices(rest, chosen, read);
            chosen.pop();
            result
        });
        mixed.map(Arc::new)
    }

    pub(in crate::engine::enumerate) fn pairs(
        &mut self,
        a: &Value,
        b: &Value,
        only: Option<Verdict>,
    ) -> Result<Outcomes<W>> {
        let result = self.with_plain(&[a.clone(), b.clone()], &mut |this, pools| {
            let paired = pools[0].kept.len().min(pools[1].kept.len());
            let faces = faces_of(pools);
            faces.iter().try_for_each(|face| face.number("each die that is paired").map(drop))?;
            let swept_pools = [&pools[0], &pools[1]].map(|pool| {
                let trimmed = PlainPool { kept: pool.kept.start..pool.kept.start + paired, dice: pool.dice.clone() };
                trimmed.swept_pool(faces.len(), |face| place_of(face, &faces))
            });
            // Wins and losses are the two digits of one score.
            let base = paired + 1;
            let scores = only.map_or([base, 0, 1], |only| Verdict::ALL.map(|verdict| usize::from(verdict == only)));
            let scores = whole_numbers(pairs::score(&swept_pools, faces.len(), scores, &mut this.cx.budget)?);
            if only.is_some() {
                return Ok(scores);
            }
            scores.map(|score| {
                let score = score.to_i64().unwrap_or(0) as usize;
                let (wins, losses) = (score / base, score % base);
                Ok(ops::pair_counts([wins, paired - wins - losses, losses].map(|count| count as u32)))
            })
        });
        result.map(Arc::unwrap_or_clone)
    }

    pub(in crate::engine::enumerate) fn fold_faces(
        &mut self,
        pools: &[Value],
        start: &Value,
        step: &Arc<Closure>,
        span: Span,
    ) -> Result<Outcomes<W>> {
        let result = self.with_plain(pools, &mut |this, pools| {
            let faces = faces_of(pools);
            let swept_pools: Vec<_> =
                pools.iter().map(|pool| pool.swept_pool(faces.len(), |face| place_of(face, &faces))).collect();
            sweep(
                &swept_pools,
                faces.len(),
                vec![start.clone()],
                &mut UsersFold { cx: this.cx, faces: &faces, step, span },
            )
        })?;
        // A step that throws dice leaves a roll as the state.
        if result.outcomes.iter().any(Value::has_dice) {
            self.then(&result, Self::dist)
        } else {
            Ok(Arc::unwrap_or_clone(result))
        }
    }
}

struct UsersFold<'a> {
    cx: &'a mut Context,
    faces: &'a [Value],
    step: &'a Arc<Closure>,
    span: Span,
}

impl Fold for UsersFold<'_> {
    type State = Value;

    fn budget(&mut self) -> &mut Budget {
        &mut self.cx.budget
    }

    fn step(&mut self, state: &Value, face: usize, counts: &[u32]) -> Result<(Value, i32)> {
        Ok((fold_step(self.step, state, &self.faces[face], counts, self.span, self.cx)?, 0))
    }

    fn ignores_face(&self) -> bool {
        self.step.ignores(1)
    }
}
