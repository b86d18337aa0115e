//! `reroll(p, faces, up_to: n)`, any number of times over, and `explode` after it.
//!
//! A throw is known only by its number of dice in each class: a kind of die, of which some faces have been ruled out. A
//! re-roll visits the faces in their turn. At each, k of a class's n dice show it in C(n, k) wᵏ ways, and the others lose
//! that face. Once the re-rolls are spent, the dice that are left are never looked at, and equal throws are one.
//!
//! Invariant: a hand's chance is the sum, over the throws, of the throw's weight times the weights of its dice's faces,
//! over one total. Cost: faces × classes × throws × dice, for each re-roll.

use std::sync::Arc;

use smallvec::SmallVec;

use super::plain_pool::{Choices, PlainPool};
use super::totals::top_face;
use crate::diagnostic::{Result, Span};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Kind, Pool, Record, Value, dice_count, values::faces};
use crate::prob::{Dist, OrderedMap, Uncertainty, binomial_row, limits};
use crate::sorting::Sorting;

/// Dice of one kind, with the weights of the faces that they may still show.
struct Class<W> {
    kind: usize,
    faces: Shared<W>,
}

/// A class, and whether the step under way is done with those dice.
type Place = (u32, bool);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Throw {
    /// In order of place, with no count of 0.
    dice: SmallVec<[(Place, u32); 6]>,
    /// The re-rolls that are left in the step under way.
    rerolls: u32,
}

impl Throw {
    fn add(&mut self, place: Place, count: u32) {
        match self.dice.binary_search_by_key(&place, |(own, _)| *own) {
            _ if count == 0 => {}
            Ok(i) => self.dice[i].1 += count,
            Err(i) => self.dice.insert(i, (place, count)),
        }
    }

    fn take(&mut self, place: Place) -> u32 {
        self.dice.iter().position(|(own, _)| *own == place).map_or(0, |i| self.dice.remove(i).1)
    }
}

struct Throws<W> {
    /// The dice as they were written. Each is also the class of the same number.
    kinds: Vec<Value>,
    classes: Vec<Class<W>>,
    weights: OrderedMap<Throw, W>,
    total: W,
    uncertainty: Uncertainty,
    most_dice: u64,
}

impl<W: Measure> Throws<W> {
    /// The class of these faces, made if it is new.
    fn class<'a>(&mut self, kind: usize, faces: impl Iterator<Item = (&'a Value, &'a W)>) -> u32 {
        let (outcomes, weights): (Vec<_>, Vec<_>) = faces.map(|(face, weight)| (face.clone(), weight.clone())).unzip();
        let alike = |class: &Class<W>| {
            class.kind == kind
                && class.faces.outcomes == outcomes
                && class.faces.weights.iter().zip(&weights).all(|(a, b)| a.same(b))
        };
        self.classes.iter().position(alike).unwrap_or_else(|| {
            let faces = Dist { outcomes, total: W::sum(&weights), weights, uncertainty: Uncertainty::default() };
            self.classes.push(Class { kind, faces: Arc::new(faces) });
            self.classes.len() - 1
        }) as u32
    }

    fn is_empty(&self, class: u32) -> bool {
        self.classes[class as usize].faces.outcomes.is_empty()
    }

    /// The classes of a kind that some throw has yet to look at.
    fn waiting(&self, kind: usize) -> Vec<u32> {
        let places = self.weights.keys().flat_map(|throw| &throw.dice).map(|(place, _)| *place);
        let mut waiting = vec![false; self.classes.len()];
        places.filter(|(_, done)| !done).for_each(|(class, _)| waiting[class as usize] = true);
        (0..self.classes.len()).filter(|&i| waiting[i] && self.classes[i].kind == kind).map(|i| i as u32).collect()
    }

    /// A throw's dice as a plain pool, with the weight of all their hands.
    fn pool(&self, throw: &Throw) -> (PlainPool<W>, W) {
        let dice = throw.dice.iter().map(|((class, _), count)| (self.classes[*class as usize].faces.clone(), *count));
        let hands = dice.clone().fold(W::one(), |hands, (faces, count)| hands.times(&faces.total.power(count.into())));
        // Faces that no die shows are still visited by `fold_faces`.
        let unseen = self.classes[..self.kinds.len()].iter().map(|class| (class.faces.clone(), 0));
        (PlainPool::of(dice.chain(unseen)), hands)
    }
}

impl<W: Measure> Enumerator<'_, W> {
    /// For a [`Pool::SomeRerolled`].
    pub(in crate::engine::enumerate) fn some_rerolled(&mut self, pool: &Value) -> Result<Choices<W>> {
        let throws = self.throws(pool)?;
        let weigh = |(throw, ways): (&Throw, &W)| {
            let (pool, hands) = throws.pool(throw);
            (pool, hands.times(ways))
        };
        let (outcomes, weights) = throws.weights.iter().map(weigh).filter(|(_, ways)| !ways.is_zero()).unzip();
        Ok(Dist { outcomes, weights, total: throws.total, uncertainty: throws.uncertainty })
    }

    /// For a [`Pool::ThenExploded`]. Each die that explodes adds a new one of its kind, which may explode in turn.
    pub(in crate::engine::enumerate) fn then_exploded(
        &mut self,
        pool: &Value,
        on: Option<&Value>,
        times: Option<u64>,
    ) -> Result<Choices<W>> {
        let mut throws = self.throws(pool)?;
        for kind in 0..throws.kinds.len() {
            let wanted =
                on.map_or_else(|| top_face(&*self.faces(&throws.kinds[kind])?).cloned(), |on| Ok(on.clone()))?;
            for class in throws.waiting(kind) {
                let faces = throws.classes[class as usize].faces.clone();
                let marks = self.marks(&faces, &wanted)?;
                let part = |wanted: bool| faces.iter().zip(&marks).filter(move |(_, mark)| **mark == wanted);
                let [calm, exploding] = [false, true].map(|mark| throws.class(kind, part(mark).map(|(face, _)| face)));
                let ways = W::of(u64::from(!throws.is_empty(exploding)));
                self.split(&mut throws, class, (calm, &ways), false, |throw, shown| {
                    throw.add((exploding, true), shown);
                    W::one()
                })?;
            }
        }
        let (outcomes, weights) =
            throws.weights.iter().map(|(throw, ways)| (throw, throws.pool(throw).1.times(ways))).unzip();
        let first = Dist { outcomes, weights, total: throws.total.clone(), uncertainty: throws.uncertainty };
        self.choose_then(&first, |this, throw| {
            let added = |(kind, die): (usize, &Value)| {
                let of_kind =
                    |((class, done), _): &&(Place, u32)| *done && throws.classes[*class as usize].kind == kind;
                let count = Value::Int(throw.dice.iter().filter(of_kind).map(|(_, count)| i64::from(*count)).sum());
                let times = times.map(|times| times - 1);
                Pool::Exploding { die: die.clone(), count, faces: on.cloned(), times }.value(Span::default())
            };
            let added = Pool::Join(throws.kinds.iter().enumerate().map(added).collect()).value(Span::default());
            let (mut added, shown) = (this.plain_pools(&added)?, throws.pool(throw).0);
            for pool in &mut added.outcomes {
                *pool = PlainPool::new([&shown.dice[..], &pool.dice[..]].concat());
            }
            Ok(added)
        })
    }

    fn throws(&mut self, pool: &Value) -> Result<Throws<W>> {
        self.cx.check_stack()?;
        let Some(Kind::Pool(Pool::SomeRerolled { pool, faces, times, up_to, order })) = pool.kind() else {
            return self.first_throw(pool);
        };
        let mut throws = self.throws(pool)?;
        self.reroll_some(&mut throws, faces, *times, *up_to, order)?;
        Ok(throws)
    }

    fn first_throw(&mut self, pool: &Value) -> Result<Throws<W>> {
        let (kinds, counts): (Vec<_>, Vec<_>) = Pool::like_dice(pool).into_iter().unzip();
        let mut dice = kinds.iter().map(|die| self.faces(die)).collect::<Result<Vec<_>>>()?;
        if let Some(names) = Record::padding(dice.iter().flat_map(|die| &die.outcomes)) {
            for die in &mut dice {
                *die = Arc::new(die.map(|face| Ok(Record::padded(face, &names)))?);
            }
        }
        let mut weights = OrderedMap::from_iter([(Throw::default(), W::one())]);
        let (mut total, mut uncertainty, mut most_dice) = (W::one(), Uncertainty::default(), 0);
        for (kind, (die, counts)) in (0..).zip(dice.iter().zip(&counts)) {
            let counts = self.dist(counts)?.map(dice_count)?;
            let most = u64::from(counts.outcomes.last().copied().unwrap_or(0));
            let words = total.words() + die.total.power_words(most);
            limits::states(weights.len() * counts.len())?;
            self.cx.budget.multiply::<W>(weights.len() * counts.len(), words, words)?;
            for (throw, ways) in std::mem::take(&mut weights) {
                for (count, weight) in counts.iter() {
                    let mut throw = throw.clone();
                    throw.add((kind, false), *count);
                    weights.insert(throw, ways.times(weight).times(&die.total.power(most - u64::from(*count))));
                }
            }
            total.scale(&counts.total.times(&die.total.power(most)));
            uncertainty = uncertainty.and(counts.uncertainty).and(die.uncertainty.times(most));
            most_dice += most;
        }
        dice_count(&Value::Int(most_dice as i64))?;
        let whole = |die: &Outcomes<W>| Dist { uncertainty: Uncertainty::default(), ..die.clone() };
        let classes = dice.iter().enumerate().map(|(kind, die)| Class { kind, faces: Arc::new(whole(die)) }).collect();
        Ok(Throws { kinds, classes, weights, total, uncertainty, most_dice })
    }

    fn reroll_some(
        &mut self,
        throws: &mut Throws<W>,
        again: &Value,
        times: Option<u64>,
        up_to: u64,
        order: &[usize],
    ) -> Result<()> {
        let rerolls = up_to.min(throws.most_dice);
        let (mut turns, mut fresh, mut each, mut worst) = (Vec::new(), Vec::new(), W::one(), Uncertainty::default());
        for kind in 0..throws.kinds.len() {
            let uncertainty = self.faces(&throws.kinds[kind])?.uncertainty;
            let die = Dist { uncertainty, ..Outcomes::clone(&throws.classes[kind].faces) };
            let mut marks = Vec::new();
            for face in &die.outcomes {
                let place = faces::place(face, again, self.cx)?;
                turns.extend(place.map(|place| (place, face.clone(), kind)));
                marks.push(place.is_some());
            }
            let thrown = self.reroll_marked(&die, &marks, times.map(|times| times - 1))?;
            (each, worst) = (each.common_multiple(&thrown.total), worst.or(thrown.uncertainty));
            let class = if times == Some(1) { kind as u32 } else { throws.class(kind, thrown.iter()) };
            fresh.push((class, thrown.total));
        }
        turns.order_by_key(|(place, face, kind)| (*place, face.clone(), order.iter().position(|own| own == kind)));
        // Every re-roll, used or not, multiplies the total by `each`.
        limits::weights::<W>(throws.weights.len(), each.power_words(rerolls))?;
        throws.total.scale(&each.power(rerolls));
        throws.uncertainty = throws.uncertainty.and(worst.times(rerolls));
        throws.weights = std::mem::take(&mut throws.weights)
            .into_iter()
            .map(|(throw, ways)| (Throw { rerolls: rerolls as u32, ..throw }, ways))
            .collect();

        for (_, face, kind) in &turns {
            let (fresh, factor) = (fresh[*kind].0, each.clone().over(&fresh[*kind].1));
            let showing = throws.class(*kind, std::iter::once((face, &W::one())));
            for class in throws.waiting(*kind) {
                let faces = throws.classes[class as usize].faces.clone();
                let Ok(place) = faces.outcomes.binary_search(face) else { continue };
                self.cx.budget.spend(40 * (faces.len() + throws.classes.len()) as u64)?;
                let rest = throws.class(*kind, faces.iter().filter(|(other, _)| *other != face));
                self.split(throws, class, (rest, &faces.weights[place]), true, |throw, shown| {
                    let thrown = shown.min(throw.rerolls);
                    throw.rerolls -= thrown;
                    throw.add((fresh, true), thrown);
                    throw.add((showing, true), shown - thrown);
                    factor.power(thrown.into())
                })?;
            }
        }
        for (throw, ways) in std::mem::take(&mut throws.weights) {
            self.cx.budget.spend(300 + 20 * ways.words() as u64)?;
            let mut settled = Throw::default();
            throw.dice.iter().for_each(|((class, _), count)| settled.add((*class, false), *count));
            throws.weights.entry(settled).or_default().add_product(&ways, &each.power(throw.rerolls.into()));
        }
        Ok(())
    }

    /// Settles how many waiting dice of a class show some faces, each in `ways` ways. The others join the class `rest`.
    fn split(
        &mut self,
        throws: &mut Throws<W>,
        class: u32,
        (rest, ways): (u32, &W),
        needs_rerolls: bool,
        put_shown: impl Fn(&mut Throw, u32) -> W,
    ) -> Result<()> {
        let miss = W::of(u64::from(!throws.is_empty(rest)));
        for (mut throw, weight) in std::mem::take(&mut throws.weights) {
            self.cx.budget.spend(100)?;
            let count = if needs_rerolls && throw.rerolls == 0 { 0 } else { throw.take((class, false)) };
            if count == 0 || ways.is_zero() {
                throw.add((rest, false), count);
                throws.weights.entry(throw).or_default().add(&weight);
                continue;
            }
            let row = binomial_row(count.into(), ways, &miss, &mut self.cx.budget)?;
            for (shown, factor) in (0..).zip(row).filter(|(_, factor)| !factor.is_zero()) {
                self.cx.budget.spend(400)?;
                self.cx.budget.multiply::<W>(2, weight.words(), factor.words())?;
                let mut next = throw.clone();
                next.add((rest, false), count - shown);
                let factor = factor.times(&put_shown(&mut next, shown));
                throws.weights.entry(next).or_default().add_product(&weight, &factor);
            }
            limits::states(throws.weights.len())?;
        }
        Ok(())
    }
}
