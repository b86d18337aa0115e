//! What each reading carries through a sweep, and how the dice at one face change it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::plain_pool::place_of;
use super::readings::score;
use super::selectors::{Registers, Selectors};
use crate::diagnostic::{Result, Span};
use crate::engine::chances::Measure;
use crate::model::{
    Closure, Context, Keep, Op, Question, Reading, Record, Selection, Value, Verdict, fold_step, values::ops,
};
use crate::prob::limits;

/// What all the readers of a sweep know so far.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::engine::enumerate) struct Progress {
    pub registers: Registers,
    pub values: SmallVec<[Value; 1]>,
}

/// A whole number to which each die and each pair adds its part.
#[derive(Default)]
pub(in crate::engine::enumerate) struct Tally {
    pub register: usize,
    /// Selectors, with what each of their dice adds at each face.
    pub dice: Vec<(usize, Vec<i64>)>,
    /// Places in [`Readers::pairings`], with what a win, a draw and a loss add.
    pub pairs: Vec<(usize, [i64; 3])>,
    /// Selectors, each with a face, and with what each number of their dice adds there.
    pub grades: Vec<(usize, usize, Vec<i64>)>,
}

pub(in crate::engine::enumerate) struct Pairing {
    pub sides: [usize; 2],
    /// The register for how many more dice the first side has placed.
    lead: usize,
}

/// Each names a selector, and then the register or the value that it keeps.
pub(in crate::engine::enumerate) enum Reader {
    /// By its place in [`Readers::tallies`].
    Tally(usize),
    /// The tallies of wins, draws and losses.
    Pairs([usize; 3]),
    /// A total that is not a small whole number, with what each face adds.
    Total(usize, usize, Vec<Value>),
    /// The one die of a selector: 1 more than the place of its face.
    Face(usize, usize),
    LargestSet(usize, usize),
    /// The next register holds the open run. With whether each face continues the one before.
    LongestRun(usize, usize, Vec<bool>),
    Dice(usize, usize),
    /// The sets in order, each as a number, down to the one wanted if there is one.
    Sets(usize, usize, Option<usize>),
    /// With whether it visits each face.
    Fold(Vec<usize>, usize, Arc<Closure>, Vec<bool>),
}

pub(in crate::engine::enumerate) struct Readers<'a, W> {
    pub selectors: Selectors<'a, W>,
    pub readers: Vec<Reader>,
    pub tallies: Vec<Tally>,
    pub pairings: Vec<Pairing>,
    pub first_values: SmallVec<[Value; 1]>,
}

fn one_die(of: &Selection, place: i64) -> Selection {
    let keep = |of: Selection, drop, count| Selection::Kept(Arc::new(of), Keep { highest: place > 0, drop, count });
    match place.unsigned_abs() {
        far @ 0..=1 => keep(of.clone(), false, far),
        far => keep(keep(of.clone(), true, far - 1), false, 1),
    }
}

fn overflow() -> crate::diagnostic::Fault {
    limits::too_many("9 × 10^18 for a sum of dice")
}

impl<'a, W: Measure> Readers<'a, W> {
    pub fn new(selectors: Selectors<'a, W>, readings: &[Reading], cx: &mut Context) -> Result<Self> {
        let (readers, tallies, pairings, first_values) = Default::default();
        let mut all = Self { selectors, readers, tallies, pairings, first_values };
        for reading in readings {
            let reader = all.reader(reading, cx)?;
            all.readers.push(reader);
        }
        Ok(all)
    }

    fn new_value(&mut self, first: Value) -> usize {
        self.first_values.push(first);
        self.first_values.len() - 1
    }

    fn reader(&mut self, reading: &Reading, cx: &mut Context) -> Result<Reader> {
        let (dice, question) = match reading {
            Reading::One(dice, Question::Nth(place)) => {
                let die = self.selectors.read(&one_die(dice, *place), cx)?;
                return Ok(Reader::Face(die, self.selectors.new_registers(1)));
            }
            Reading::One(dice, question) => (self.selectors.read(dice, cx)?, question),
            Reading::Pairs(sides, None) => {
                let [win, draw, loss] =
                    Verdict::ALL.map(|only| self.tally(&Reading::Pairs(sides.clone(), Some(only)), cx));
                return Ok(Reader::Pairs([win?, draw?, loss?]));
            }
            Reading::Pairs(..) | Reading::Graded(..) | Reading::Sum(_) => {
                return self.tally(reading, cx).map(Reader::Tally);
            }
            Reading::Fold { of, faces, start, step } => {
                let Value::Function(step) = step else { unreachable!("a fold's step is a function") };
                let pools = of.iter().map(|dice| self.selectors.read(dice, cx)).collect::<Result<_>>()?;
                let mut visited = vec![false; self.selectors.faces.len()];
                faces.parts().for_each(|face| visited[place_of(face, &self.selectors.faces)] = true);
                return Ok(Reader::Fold(pools, self.new_value(start.clone()), step.clone(), visited));
            }
        };
        Ok(match question {
            Question::Total | Question::Count(_) | Question::Size | Question::Nth(_) => {
                let scores = self.scores(dice, question, cx)?;
                if scores.iter().all(|score| matches!(score, Value::Int(n) if n.unsigned_abs() < 1 << 30)) {
                    Reader::Tally(self.tally(reading, cx)?)
                } else {
                    Reader::Total(dice, self.new_value(Value::Nothing), scores)
                }
            }
            Question::LargestSet => {
                ops::tell_apart(&self.selectors.faces, cx)?;
                Reader::LargestSet(dice, self.selectors.new_registers(1))
            }
            Question::LongestRun => {
                let numbers = self.selectors.faces.iter().map(|face| face.whole("each face in a run"));
                let numbers = numbers.collect::<Result<Vec<_>>>()?;
                let follows = (0..numbers.len()).map(|i| i > 0 && numbers[i].checked_add(1) == Some(numbers[i - 1]));
                Reader::LongestRun(dice, self.selectors.new_registers(2), follows.collect())
            }
            Question::Dice => Reader::Dice(dice, self.new_value(Value::list(Vec::new()))),
            Question::Sets | Question::NthSet(_) => {
                ops::tell_apart(&self.selectors.faces, cx)?;
                let wanted = if let Question::NthSet(place) = question { Some(*place as usize) } else { None };
                Reader::Sets(dice, self.new_value(Value::list(Vec::new())), wanted)
            }
        })
    }

    fn scores(&self, selector: usize, question: &Question, cx: &mut Context) -> Result<Vec<Value>> {
        cx.budget.spend(15 * self.selectors.faces.len() as u64)?;
        let faces = self.selectors.faces.iter().zip(&self.selectors.all[selector].possible);
        faces.map(|(face, &possible)| if possible { score(question, face, cx) } else { Ok(Value::Int(0)) }).collect()
    }

    fn tally(&mut self, reading: &Reading, cx: &mut Context) -> Result<usize> {
        let mut tally = Tally { register: self.selectors.new_registers(1), ..Tally::default() };
        self.add_term(&mut tally, 1, reading, cx)?;
        self.tallies.push(tally);
        Ok(self.tallies.len() - 1)
    }

    fn add_term(&mut self, tally: &mut Tally, times: i64, term: &Reading, cx: &mut Context) -> Result<()> {
        match term {
            Reading::Sum(terms) => terms.iter().try_for_each(|(times, term)| self.add_term(tally, *times, term, cx))?,
            Reading::One(dice, question) => {
                let one = if let Question::Nth(place) = question { Some(one_die(dice, *place)) } else { None };
                let selector = self.selectors.read(one.as_ref().unwrap_or(dice), cx)?;
                let place = tally.dice.iter().position(|(other, _)| *other == selector).unwrap_or(tally.dice.len());
                if place == tally.dice.len() {
                    tally.dice.push((selector, vec![0; self.selectors.faces.len()]));
                }
                for (sum, score) in tally.dice[place].1.iter_mut().zip(self.scores(selector, question, cx)?) {
                    *sum += times * score.whole("each face in a sum")?;
                }
            }
            Reading::Pairs(sides, only) => {
                let scores = Verdict::ALL.map(|verdict| if Some(verdict) == *only { times } else { 0 });
                tally.pairs.push((self.pairing(sides, cx)?, scores));
            }
            Reading::Graded(dice, wanted, grades) => {
                let (selector, grades) = (self.selectors.read(dice, cx)?, grades.iter().map(|grade| times * grade));
                let face = self.selectors.faces.iter().position(|face| face == wanted);
                tally.grades.extend(face.map(|face| (selector, face, grades.collect())));
            }
            Reading::Fold { .. } => unreachable!("a fold is never a term"),
        }
        Ok(())
    }

    fn pairing(&mut self, [a, b]: &[Selection; 2], cx: &mut Context) -> Result<usize> {
        let sides = [self.selectors.read(a, cx)?, self.selectors.read(b, cx)?];
        if let Some(known) = self.pairings.iter().position(|pairing| pairing.sides == sides) {
            return Ok(known);
        }
        let paired = |&face: &usize| sides.iter().any(|&side| self.selectors.all[side].possible[face]);
        let faces: Vec<_> = (0..self.selectors.faces.len()).filter(paired).map(|i| &self.selectors.faces[i]).collect();
        faces.iter().try_for_each(|face| face.number("each die that is paired").map(drop))?;
        for pair in faces.windows(2) {
            if ops::opposed(pair[0], pair[1])? != Verdict::Win {
                return Err(pair[1].unfit("each face that is paired", "a number of its own"));
            }
        }
        self.pairings.push(Pairing { sides, lead: self.selectors.new_registers(1) });
        Ok(self.pairings.len() - 1)
    }

    /// Takes in a face, at which each selector has `shown` dice.
    #[inline]
    pub fn run(&self, face: usize, shown: &[u32], progress: &mut Progress, cx: &mut Context) -> Result<()> {
        let Progress { registers, values } = progress;
        let mut verdicts = SmallVec::<[[i64; 3]; 1]>::new();
        for Pairing { sides, lead } in &self.pairings {
            // The dice that wait for a partner showed a higher face, and so beat the ones that come now.
            let ([a, b], waiting) = (sides.map(|side| i64::from(shown[side])), registers[*lead]);
            let (wins, losses) = (b.min(waiting.max(0)), a.min((-waiting).max(0)));
            verdicts.push([wins, (a - losses).min(b - wins), losses]);
            registers[*lead] += a - b;
        }
        for tally in &self.tallies {
            let dice = tally.dice.iter().map(|(selector, scores)| (scores[face], i64::from(shown[*selector])));
            let pairs = tally.pairs.iter().flat_map(|(pairing, scores)| scores.iter().copied().zip(verdicts[*pairing]));
            let add = |sum: i64, (score, count): (i64, i64)| sum.checked_add(score.checked_mul(count)?);
            let graded = tally.grades.iter().filter(|(_, own, _)| *own == face);
            let grades = graded.map(|(selector, _, grades)| (grades[shown[*selector] as usize], 1));
            registers[tally.register] =
                dice.chain(pairs).chain(grades).try_fold(registers[tally.register], add).ok_or_else(overflow)?;
        }
        let faces = &self.selectors.faces;
        for reader in &self.readers {
            match reader {
                Reader::Tally(_) | Reader::Pairs(_) => {}
                Reader::LongestRun(of, best, follows) => {
                    let open =
                        if shown[*of] == 0 { 0 } else { 1 + if follows[face] { registers[best + 1] } else { 0 } };
                    (registers[*best], registers[best + 1]) = (registers[*best].max(open), open);
                }
                Reader::LargestSet(of, best) => registers[*best] = registers[*best].max(shown[*of].into()),
                Reader::Fold(pools, state, step, visited) if visited[face] => {
                    let counts: SmallVec<[u32; 4]> = pools.iter().map(|&pool| shown[pool]).collect();
                    values[*state] = fold_step(step, &values[*state], &faces[face], &counts, Span::default(), cx)?;
                }
                Reader::Fold(..) => {}
                Reader::Face(of, _) | Reader::Total(of, ..) | Reader::Dice(of, _) | Reader::Sets(of, ..)
                    if shown[*of] == 0 => {}
                Reader::Face(_, register) => registers[*register] = face as i64 + 1,
                Reader::Total(of, total, scores) => {
                    for _ in 0..shown[*of] {
                        cx.budget.spend(20)?;
                        let sum = values[*total].given().map(|sum| Op::Add.plain(sum, &scores[face], cx));
                        values[*total] = sum.unwrap_or_else(|| Ok(scores[face].clone()))?;
                    }
                }
                Reader::Dice(of, list) => {
                    cx.budget.spend(100 + 30 * u64::from(values[*list].meta().size + shown[*of]))?;
                    let more = std::iter::repeat_n(faces[face].clone(), shown[*of] as usize);
                    values[*list] = Value::list(values[*list].parts().cloned().chain(more).collect());
                }
                Reader::Sets(of, list, wanted) => {
                    cx.budget.spend(100 + 30 * u64::from(values[*list].meta().size))?;
                    let set = Value::Int(i64::from(shown[*of]) * faces.len() as i64 + (faces.len() - 1 - face) as i64);
                    let mut sets: Vec<Value> = values[*list].parts().cloned().collect();
                    sets.insert(sets.partition_point(|other| *other > set), set);
                    sets.truncate(wanted.unwrap_or(usize::MAX));
                    values[*list] = Value::list(sets);
                }
            }
        }
        Ok(())
    }

    /// Nothing, for a place that the hand does not have.
    pub fn answer(&self, reader: &Reader, Progress { registers, values }: &Progress) -> Value {
        let faces = &self.selectors.faces;
        let tally = |tally: usize| registers[self.tallies[tally].register];
        let set = |number: &Value| {
            let (number, count) = (number.to_i64().unwrap_or(0), faces.len() as i64);
            Question::set((number / count) as usize, &faces[(count - 1 - number % count) as usize])
        };
        match reader {
            Reader::Tally(own) => Value::Int(tally(*own)),
            Reader::Pairs(tallies) => ops::pair_counts(tallies.map(|own| tally(own) as u32)),
            Reader::Total(of, total, _) => values[*total].given().cloned().unwrap_or_else(|| {
                let possible = faces.iter().zip(&self.selectors.all[*of].possible).find(|(_, possible)| **possible);
                Record::zero_like(possible.map(|(face, _)| face))
            }),
            Reader::Face(_, register) => {
                (registers[*register] as usize).checked_sub(1).map(|face| faces[face].clone()).unwrap_or_default()
            }
            Reader::LargestSet(_, best) | Reader::LongestRun(_, best, _) => Value::Int(registers[*best]),
            Reader::Dice(_, value) | Reader::Fold(_, value, ..) => values[*value].clone(),
            Reader::Sets(_, list, None) => Value::list(values[*list].parts().map(set).collect()),
            Reader::Sets(_, list, Some(place)) => values[*list].parts().nth(place - 1).map(set).unwrap_or_default(),
        }
    }
}
