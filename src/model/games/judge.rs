//! What `"search"` learns before it plays: how a game is likely to end, judged from its state between two steps.
//!
//! ```text
//! judgement = link(Σ weight[feature] · size)
//! ```
//!
//! The features are each number that changes in the state, as a size and as a grade, and the grades within one record
//! together. Each has a weight for the whole game, one for the turn, and one for the very step, since a unit that has
//! yet to act is worth more. They are fitted by TD(λ) with AdaGrad.

use crate::model::Value;
use crate::sorting::Sorting;

const WEIGHTS: usize = 1 << 18;
const GRADES: i64 = 12;
const MOST_JOINT_GRADES: i64 = 300;
/// The most kinds of item that are counted in a list whose length changes.
const MOST_KINDS: usize = 24;
/// How much of a later judgement's error is laid at the door of the one before it.
const LAMBDA: f32 = 0.85;

/// Which parts of a state change, as far as some games have shown.
#[derive(Clone, Debug)]
pub(crate) enum Layout {
    Fixed,
    /// A number between these, or a truth.
    Number(i64, i64),
    /// Each of these has a number of its own: how often it is the value, or is in the list that is.
    Kinds(Vec<Value>),
    Parts(Vec<Layout>),
}

fn number(value: &Value) -> Option<i64> {
    match value {
        Value::Number(number) => Some(number.to_f64().round() as i64),
        Value::Hand(hand) => hand.shown().iter().try_fold(0i64, |sum, die| sum.checked_add(die.to_i64()?)),
        other => other.to_i64(),
    }
}

/// A list's items, a hand's cards, or else the value itself.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::List(list) => &list.items,
        Value::Hand(hand) => hand.shown(),
        other => std::slice::from_ref(other),
    }
}

impl Layout {
    /// Of the states that are like the first.
    pub fn of(states: &[&Value]) -> Self {
        let (first, count) = (states[0], states[0].parts().count());
        let is_alike = |state: &&Value| state.parts().count() == count && !matches!(state, Value::Hand(_));
        if states.iter().all(|state| *state == first) {
            return Self::Fixed;
        } else if let Some(numbers) = states.iter().map(|state| number(state)).collect::<Option<Vec<_>>>() {
            return Self::Number(*numbers.iter().min().unwrap_or(&0), *numbers.iter().max().unwrap_or(&0));
        } else if count > 0 && states.iter().all(is_alike) {
            let part = |place| states.iter().filter_map(|state| state.parts().nth(place)).collect::<Vec<_>>();
            return Self::Parts((0..count).map(|place| Self::of(&part(place))).collect());
        }
        let mut kinds = Vec::new();
        for item in states.iter().flat_map(|state| items(state)) {
            if kinds.len() < MOST_KINDS && !kinds.contains(item) {
                kinds.push(item.clone());
            }
        }
        Self::Kinds(kinds)
    }

    /// Adds the numbers that stand for a state. False if it is a state of some other shape.
    pub fn read(&self, state: &Value, numbers: &mut Vec<i64>) -> bool {
        match self {
            Self::Fixed => true,
            Self::Number(..) => number(state).map(|number| numbers.push(number)).is_some(),
            Self::Kinds(kinds) => {
                numbers.extend(kinds.iter().map(|kind| items(state).iter().filter(|it| *it == kind).count() as i64));
                true
            }
            Self::Parts(parts) => {
                state.parts().count() == parts.len()
                    && parts.iter().zip(state.parts()).all(|(part, value)| part.read(value, numbers))
            }
        }
    }

    /// Adds the range of each number, and the places of the numbers that stand side by side in one record.
    fn survey(&self, ranges: &mut Vec<(i64, i64)>, groups: &mut Vec<Vec<usize>>) {
        match self {
            Self::Fixed => {}
            Self::Number(low, high) => ranges.push((*low, *high)),
            Self::Kinds(kinds) => ranges.extend(kinds.iter().map(|_| (0, 3))),
            Self::Parts(parts) => {
                let (mut group, mut joint) = (Vec::new(), 1);
                for part in parts {
                    if let Self::Number(low, high) = part
                        && joint * grades((*low, *high)) <= MOST_JOINT_GRADES
                    {
                        joint *= grades((*low, *high));
                        group.push(ranges.len());
                    }
                    part.survey(ranges, groups);
                }
                groups.extend((group.len() > 1).then_some(group));
            }
        }
    }
}

fn grades((low, high): (i64, i64)) -> i64 {
    high.saturating_sub(low).saturating_add(1).min(GRADES)
}

/// A state between two steps, as a judge sees it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    pub numbers: Vec<i64>,
    /// The steps that the outermost `in_turn` has taken.
    pub turn: usize,
    /// Tells apart the places within a turn.
    pub step: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub layout: Layout,
    ranges: Vec<(i64, i64)>,
    groups: Vec<Vec<usize>>,
    /// The lowest score that was seen, and how far above it the highest was.
    scale: (f64, f64),
    /// Whether the game is only won, drawn or lost, so that a great lead is worth little more than a good one.
    saturates: bool,
    /// Each with the sum of its squared gradients.
    weights: Vec<[f32; 2]>,
}

impl Judge {
    /// `scores` are those of some games.
    pub fn new(layout: Layout, scores: &[f64]) -> Self {
        let (mut ranges, mut groups, mut scores) = (Vec::new(), Vec::new(), scores.to_vec());
        layout.survey(&mut ranges, &mut groups);
        scores.order_by(f64::total_cmp);
        scores.dedup();
        let (low, high) = (scores[0], scores[scores.len() - 1]);
        let (scale, saturates) = ((low, if high > low { high - low } else { 1.0 }), matches!(scores.len(), 2 | 3));
        Self { layout, ranges, groups, scale, saturates, weights: vec![[0.0, 10.0]; WEIGHTS] }
    }

    /// The work in one judgement.
    pub fn cost(&self) -> u64 {
        20 + 16 * (self.ranges.len() + self.groups.len()) as u64
    }

    #[inline]
    fn features(&self, scene: &Scene, mut visit: impl FnMut(usize, f32)) {
        let place = |kind: usize, turn: usize, grade: i64| {
            let key = (kind as u64) << 40 ^ (turn as u64) << 20 ^ grade as u64;
            (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 46) as usize % WEIGHTS
        };
        let mut thrice = |kind: usize, grade: i64, size: f32| {
            visit(place(kind, 0, grade), size);
            visit(place(kind, scene.turn + 1, grade), size);
            visit(place(kind, (scene.turn + 1) * 1000 + scene.step, grade), size);
        };
        let share = |at: usize| {
            let (low, high) = self.ranges[at];
            (scene.numbers[at] as f32 - low as f32 + 0.5) / (high as f32 - low as f32 + 1.0)
        };
        let grade = |at: usize| (share(at).clamp(0.0, 0.999) * grades(self.ranges[at]) as f32) as i64;
        thrice(0, scene.step as i64, 1.0);
        for at in 0..self.ranges.len() {
            thrice(1 + at, GRADES, 3.0 * (share(at).clamp(-1.0, 2.0) - 0.5));
            thrice(1 + at, grade(at), 0.5);
        }
        for (kind, group) in (1 + self.ranges.len()..).zip(&self.groups) {
            thrice(kind, group.iter().fold(0, |joint, &at| joint * grades(self.ranges[at]) + grade(at)), 1.0);
        }
    }

    /// From 0 for the lowest score to 1 for the highest.
    fn share(&self, scene: &Scene) -> f32 {
        let mut sum = 0.0;
        self.features(scene, |place, size| sum += self.weights[place][0] * size);
        // Unlike `exp`, a square root is the same on every machine.
        0.5 + if self.saturates { 0.5 * sum / (4.0 + sum * sum).sqrt() } else { 0.25 * sum }
    }

    /// The score that it expects.
    pub fn judge(&self, scene: &Scene) -> f64 {
        self.scale.0 + self.scale.1 * f64::from(self.share(scene))
    }

    /// Learns from the scenes of one game, and its score.
    pub fn learn(&mut self, scenes: &[Scene], score: f64) {
        const RATE: f32 = 0.1;
        let mut target = ((score - self.scale.0) / self.scale.1) as f32;
        if self.saturates {
            target = target.clamp(0.0, 1.0);
        }
        let mut features = Vec::new();
        for scene in scenes.iter().rev() {
            let share = self.share(scene);
            features.clear();
            self.features(scene, |place, size| features.push((place, size)));
            for &(place, size) in &features {
                let ([weight, squares], gradient) = (&mut self.weights[place], (target - share) * size);
                *squares += gradient * gradient;
                *weight += RATE * gradient / squares.sqrt();
            }
            target = LAMBDA * target + (1.0 - LAMBDA) * share;
        }
    }
}
