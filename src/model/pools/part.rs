//! A rolled pool of which only the answers to some readings are known.
//!
//! Listing every hand of a large pool is out of reach, so the enumerator starts with hands that know nothing. A reading
//! that a hand cannot answer is noted in the context and stops the block, and the enumerator runs it again for each
//! answer. It has two ways to do so, which [`Origin`] tells apart.

use std::sync::Arc;

use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{
    Context, Fingerprint, Hand, Keep, Meta, Pick, Question, Reading, Selection, Tag, Value, values::faces,
};

/// Past this many, a view is no cheaper than listing the dice.
const MOST_READINGS: usize = 12;
/// Past this many steps, a selection is no cheaper than its dice.
const MOST_STEPS: u32 = 200;
/// Faces up to this size can be multiplied and added in a sweep with no fear of overflow.
const SMALL: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// One of the pools of a throw that is still open, and that will branch on each reading as it comes.
    Open {
        throw: Fingerprint,
        /// Its bit of [`crate::model::Contents::unread`].
        mark: u8,
    },
    /// The one pool of the `roll` at this site, thrown once and for all with the readings of its [`View`].
    Site(Fingerprint),
}

/// What is asked of the hands of one `roll`.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub readings: Vec<Reading>,
    pub whole: bool,
}

/// What is known of the pools of one throw.
#[derive(Debug, PartialEq)]
pub(crate) struct Known {
    pub origin: Origin,
    /// By the fingerprint of each reading.
    answers: Vec<(Fingerprint, Value)>,
    pub(in crate::model) meta: Meta,
}

/// What holds of a selection however the dice fall.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    /// The list of faces that its dice can show, highest first, if it is known.
    pub faces: Value,
    /// Whether they are all small whole numbers.
    pub small: bool,
    pub size: Option<u64>,
    steps: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub known: Arc<Known>,
    pub dice: Selection,
    pub outline: Outline,
}

impl Origin {
    /// The bit of [`crate::model::Contents::unread`] for every [`Self::Site`].
    pub const ANY_SITE: u8 = 0x80;
}

impl Known {
    pub fn new(origin: Origin, answers: Vec<(Fingerprint, Value)>) -> Arc<Self> {
        let (id, mark) = match origin {
            Origin::Open { throw, mark } => (throw, mark),
            Origin::Site(site) => (site, Origin::ANY_SITE),
        };
        let mut meta = Meta::new(Fingerprint::small(Tag::Known, mark.into()).then(id))
            .with_ids(answers.iter().map(|(reading, answer)| reading.then(answer.id())));
        meta.contents.unread = mark;
        Arc::new(Self { origin, answers, meta })
    }

    /// Whether it is the same throw as `earlier`, with all of its answers and perhaps more.
    pub fn extends(&self, earlier: &Self) -> bool {
        self.origin == earlier.origin && self.answers.starts_with(&earlier.answers)
    }

    pub(in crate::model) fn get(&self, reading: &Reading) -> Option<&Value> {
        let id = (!self.answers.is_empty()).then(|| reading.id())?;
        self.answers.iter().find(|(other, _)| *other == id).map(|(_, answer)| answer)
    }

    pub fn answer(&self, reading: Reading, cx: &mut Context) -> Result<&Value> {
        cx.budget.spend(60)?;
        self.get(&reading).ok_or_else(|| self.unread(Some(reading), cx))
    }

    /// Notes what is wanted. None stands for every die.
    #[cold]
    pub(in crate::model) fn unread(&self, reading: Option<Reading>, cx: &mut Context) -> Fault {
        match self.origin {
            Origin::Open { throw, .. } => cx.wanted = Some((throw, reading)),
            Origin::Site(site) => {
                let lists = |reading: &Reading| {
                    matches!(reading, Reading::One(Selection::Thrown(_), Question::Dice | Question::Sets))
                };
                let reading = reading.filter(|reading| !lists(reading));
                let view = cx.views.entry(site).or_default();
                if !view.whole && reading.as_ref().is_none_or(|reading| !view.readings.contains(reading)) {
                    view.whole = reading.is_none() || view.readings.len() == MOST_READINGS;
                    view.readings.extend(reading);
                    cx.views_changed();
                }
            }
        }
        Fault::because(Cause::Unread, "this pool's dice are read outside the roll that threw them")
    }
}

impl Outline {
    pub fn new(faces: Value, size: Option<u64>) -> Self {
        let small = |face: &Value| matches!(face, Value::Int(n) if n.unsigned_abs() <= SMALL);
        Self { small: !faces.is_nothing() && faces.parts().all(small), faces, size, steps: 1 }
    }
}

impl Part {
    pub fn value(self) -> Value {
        Hand::Part(self).value()
    }

    pub(in crate::model) fn meta(&self) -> Meta {
        let outline = Fingerprint::of(Tag::PartHand, (self.outline.size, self.outline.steps));
        let id = outline.then(self.outline.faces.id()).then(self.known.meta.id).then(self.dice.id());
        Meta { id, ..self.known.meta }
    }

    fn reading(&self, question: Question) -> Reading {
        Reading::One(self.dice.clone(), question)
    }

    /// The total, if it has been asked for.
    pub(in crate::model) fn known_total(&self) -> Option<&Value> {
        self.known.get(&self.reading(Question::Total))
    }

    pub fn ask(&self, question: Question, cx: &mut Context) -> Result<Value> {
        if let Some(Value::List(dice)) = self.known.get(&self.reading(Question::Dice)) {
            return question.answer(&dice.items, self.outline.faces.parts().next(), cx);
        }
        let question = match (question, self.outline.size) {
            (Question::Size, Some(size)) => return Ok(Value::Int(size as i64)),
            (Question::Count(faces), _) => Question::Count(self.plain_faces(faces, cx)?),
            (other, _) => other,
        };
        let answer = self.known.answer(self.reading(question.clone()), cx)?.clone();
        // A sweep gives Nothing for a place that a hand does not have.
        let (place, dice, items) = match question {
            Question::Nth(place) if answer.is_nothing() => (place, self.dice.clone(), "dice"),
            Question::NthSet(place) if answer.is_nothing() => (place.into(), self.unique(), "sets"),
            _ => return Ok(answer),
        };
        let size = self.known.answer(Reading::One(dice, Question::Size), cx)?.whole("a pool's size")?;
        Question::index(place, size as usize, "this pool", items).map(|_| answer)
    }

    pub fn unique(&self) -> Selection {
        Selection::Picked(Pick::Unique, [self.dice.clone()].into())
    }

    /// Every die, highest first.
    pub(in crate::model) fn listed(&self, cx: &mut Context) -> Result<&[Value]> {
        if self.outline.faces.is_nothing() {
            return Err(self.known.unread(None, cx));
        }
        self.known.answer(self.reading(Question::Dice), cx)?.items("a pool's dice")
    }

    /// The same faces, in a form that reads no rolled pool: a sweep must know them before it starts.
    pub fn plain_faces(&self, wanted: Value, cx: &mut Context) -> Result<Value> {
        if wanted.meta().contents.unread == 0 {
            return Ok(wanted);
        }
        // As a pattern, a record or a list would fit more faces than itself.
        let simple = |face: &Value| matches!(face, Value::Int(_) | Value::Text(_));
        if self.outline.faces.is_nothing() || !self.outline.faces.parts().all(simple) {
            return Err(self.known.unread(None, cx));
        }
        if let Some((passed, accuracy)) = cx.engines.passed(&wanted, &self.outline.faces).filter(|_| cx.settings.caches)
        {
            cx.accuracy.include(accuracy);
            return Ok(passed);
        }
        let (passed, accuracy) = cx.tracing(|cx| {
            let mut fitting = Vec::new();
            for face in self.outline.faces.parts() {
                match faces::fits(face, &wanted, cx) {
                    Ok(fits) => fitting.extend(fits.then(|| face.clone())),
                    // The test may never be put to that face.
                    Err(fault) if fault.cause == Cause::Mistake => return Err(self.known.unread(None, cx)),
                    Err(fault) => return Err(fault),
                }
            }
            fitting.reverse();
            Ok(Value::list(fitting))
        });
        passed.inspect(|passed| cx.engines.note_passed(&wanted, &self.outline.faces, (passed.clone(), accuracy)))
    }

    pub(in crate::model) fn keep(&self, keep: Keep) -> Self {
        let size = self.outline.size.map(|size| keep.narrow(0..size as usize).len() as u64);
        let outline = Outline { size, steps: self.outline.steps.saturating_add(1), ..self.outline.clone() };
        Self { known: self.known.clone(), dice: Selection::Kept(Arc::new(self.dice.clone()), keep), outline }
    }

    /// The hands as parts of one throw, if some are such parts and the others are whole.
    pub fn together(hands: &[&Hand]) -> Option<Vec<Self>> {
        let mut parts = hands.iter().filter_map(|hand| hand.part());
        let known = &parts.next()?.known;
        // Two hands of one site may be alike and yet come from different throws.
        if !parts.all(|other| matches!(known.origin, Origin::Open { .. }) && other.known.meta.id == known.meta.id) {
            return None;
        }
        let as_part = |hand: &&Hand| match hand {
            Hand::Whole { dice, faces, .. } => {
                let faces = faces::all_of(dice.iter().chain(faces.parts()));
                let outline = Outline::new(faces, Some(dice.len() as u64));
                Some(Self { known: known.clone(), dice: Selection::Shown(Value::list(dice.clone())), outline })
            }
            _ => hand.part().filter(|part| part.outline.steps < MOST_STEPS).cloned(),
        };
        hands.iter().map(as_part).collect()
    }

    /// The list of faces that any of them can show, or Nothing.
    pub fn faces_of(parts: &[Self]) -> Value {
        match parts {
            _ if parts.iter().any(|part| part.outline.faces.is_nothing()) => Value::Nothing,
            [first, rest @ ..] if rest.iter().all(|part| part.outline.faces == first.outline.faces) => {
                first.outline.faces.clone()
            }
            _ => faces::all_of(parts.iter().flat_map(|part| part.outline.faces.parts())),
        }
    }

    /// For some parts that are [`Self::together`].
    pub(in crate::model) fn join(parts: &[Self]) -> Self {
        let outline = Outline {
            faces: Self::faces_of(parts),
            small: parts.iter().all(|part| part.outline.small),
            size: parts.iter().map(|part| part.outline.size).sum(),
            steps: steps(parts),
        };
        let dice = Selection::Join(parts.iter().map(|part| part.dice.clone()).collect());
        Self { known: parts[0].known.clone(), dice, outline }
    }

    /// Likewise.
    pub(in crate::model) fn picked(pick: &Pick, parts: &[Self], cx: &mut Context) -> Result<Self> {
        let first = &parts[0];
        let pick = match pick {
            Pick::Showing(faces) => Pick::Showing(first.plain_faces(faces.clone(), cx)?),
            other => other.clone(),
        };
        let dice = Selection::Picked(pick, parts.iter().map(|part| part.dice.clone()).collect());
        let outline = Outline { size: None, steps: steps(parts), ..first.outline.clone() };
        Ok(Self { known: first.known.clone(), dice, outline })
    }
}

fn steps(parts: &[Part]) -> u32 {
    parts.iter().fold(1, |steps, part| steps.saturating_add(part.outline.steps))
}
