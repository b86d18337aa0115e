//! The outcomes of a roll that has an endless part but only a few results, such as `d6! > 9`.
//!
//! A rule may also wrap its own result, as in `0 + f` or `min(10, 1 + f)`. If such wrappers keep its outcomes within a
//! finite set, then any pile of them is a table from that set to itself, and a state with its table is a Markov state.
//!
//! Invariant: a state's result, looked up in its table, is the whole roll's. Cost: states × tables × outcomes.

use std::rc::Rc;

use dashu_int::UBig;

use super::cases::{Nest, ways_of};
use super::possible;
use crate::diagnostic::Result;
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::Enumerator;
use crate::engine::enumerate::chains::recursion::endless;
use crate::engine::enumerate::values::operators::compared;
use crate::model::{Kind, Op, Value, Verdict};
use crate::prob::chains::walk::{Partition, Step, Walk};
use crate::prob::{Dist, Exact, OrderedMap, OrderedSet, Uncertainty};

/// Outcomes that wrappers may add, past which they are taken to add them for ever.
const MOST_NEW_OUTCOMES: usize = 500;

#[derive(Clone, Copy)]
enum Next {
    /// A state, with the number of the wrapper round it.
    State(usize, Option<usize>),
    Outcome(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    /// With no table where nothing wraps it.
    State(usize, Option<Rc<[usize]>>),
    Outcome(usize),
}

#[derive(Default)]
struct Graph {
    states: OrderedSet<Value>,
    rows: Vec<Vec<(Next, UBig)>>,
    outcomes: OrderedSet<Value>,
    /// By what each is round nothing. Each is given as some roll that it is round.
    wrappers: OrderedMap<Value, Value>,
}

/// The operations on plain values that lie round a rule, and that rule.
fn unwrapped(mut value: &Value) -> Option<(Nest<'_>, &Value)> {
    let mut nest = Nest(Vec::new());
    while let Value::Roll(roll) = value {
        match &roll.kind {
            Kind::Bind { .. } => return Some((nest, value)),
            Kind::Total(inner) | Kind::Throw(inner) => value = inner,
            Kind::Map { op, args } if args.iter().filter(|arg| arg.has_dice()).count() == 1 => {
                let place = args.iter().position(Value::has_dice)?;
                nest.0.push((*op, args, place, roll.span));
                value = &args[place];
            }
            _ => break,
        }
    }
    None
}

fn weight<W: Measure>(weight: &Exact) -> W {
    W::of_big(&weight.to_big())
}

impl<W: Measure> Enumerator<'_, W> {
    pub(super) fn listed(&mut self, roll: &Value) -> Result<Outcomes<W>> {
        match roll.kind().ok_or_else(endless)? {
            Kind::Map { op: Op::Compare(comparison), args }
                if let Some([a, b]) = self.both_walks(&args[0], &args[1])? =>
            {
                let (weights, total) = a.against(&b, &mut self.cx.budget)?;
                Ok(compared(*comparison, &weights.each_ref().map(weight), weight(&total), Uncertainty::default()))
            }
            Kind::Versus { a, b, ties } => {
                let [a, b] = self.both_walks(a, b)?.ok_or_else(endless)?;
                let (weights, total) = a.against(&b, &mut self.cx.budget)?;
                let verdicts = Verdict::ALL.map(Verdict::value).into_iter().zip(weights.iter().map(weight));
                self.break_ties(Dist::collect(verdicts, weight(&total), Uncertainty::default()), *ties)
            }
            Kind::Map { op: Op::Max | Op::Min, args } if self.both_walks(&args[0], &args[1])?.is_some() => {
                self.list_walk(roll)
            }
            Kind::Pool(_) | Kind::Read { .. } if let Some(hands) = self.read_kept_hands(roll)? => Ok(hands),
            Kind::Pool(_) | Kind::Read { .. } | Kind::Fight(_) | Kind::Map { op: Op::Field(_), .. } => {
                self.list_walk(roll)
            }
            _ => self.list_cases(roll),
        }
    }

    fn list_walk(&mut self, roll: &Value) -> Result<Outcomes<W>> {
        let walk = self.endless_walk(roll)?;
        let (Some(least), Some(most)) = walk.range() else { return Err(endless()) };
        let split = walk.split(Partition { low: least - 1, high: most + 1, period: 1 }, &mut self.cx.budget)?;
        let pairs = split.cases.iter().map(|(progression, _, ways)| (Value::Int(progression.first), weight(ways)));
        Ok(Dist::collect(pairs, weight(&split.total), Uncertainty::default()))
    }

    fn list_cases(&mut self, start: &Value) -> Result<Outcomes<W>> {
        let mut graph = self.graph(start)?;
        let tables = self.tables(&mut graph)?;
        let steps = |place: &Place| {
            let Place::State(state, table) = place else { return Vec::new() };
            let result = |outcome: usize| table.as_ref().map_or(outcome, |table| table[outcome]);
            let step = |(next, ways): &(Next, UBig)| {
                let to = match *next {
                    Next::Outcome(outcome) => Place::Outcome(result(outcome)),
                    Next::State(state, None) => Place::State(state, table.clone()),
                    Next::State(state, Some(wrapper)) => {
                        Place::State(state, Some(tables[wrapper].iter().map(|&outcome| result(outcome)).collect()))
                    }
                };
                Step { to, add: 0, ways: ways.clone() }
            };
            graph.rows[*state].iter().map(step).collect()
        };
        let mut builder = crate::prob::chains::walk::Builder::new(Place::State(0, None));
        while let Some(place) = builder.waiting() {
            let row: Vec<_> = steps(&place);
            self.cx.budget.spend((3 * row.len() * tables.first().map_or(0, Vec::len)) as u64)?;
            builder.push(row, &mut self.cx.budget)?;
        }
        let (walk, places): (Walk, _) = builder.finish(&mut self.cx.budget)?;
        let (ends, total) = walk.ends(&mut self.cx.budget)?;
        let pairs = ends.iter().filter_map(|(end, ways)| match places[*end as usize] {
            Place::Outcome(outcome) => Some((graph.outcomes[outcome].clone(), weight(ways))),
            Place::State(..) => None,
        });
        Dist::collect(pairs, weight(&total), Uncertainty::default()).reduced(&mut self.cx.budget)
    }

    fn graph(&mut self, start: &Value) -> Result<Graph> {
        self.find_running_total(start)?;
        let mut graph = Graph { states: OrderedSet::from_iter([start.clone()]), ..Graph::default() };
        while let Some(state) = graph.states.get_index(graph.rows.len()).cloned() {
            self.cx.budget.spend(1000)?;
            if !graph.rows.is_empty() && state.as_bind().is_none() {
                let outcomes = self.counted(&state)?.0.into_iter();
                let row = outcomes.map(|(outcome, ways)| (Next::Outcome(graph.outcomes.insert_full(outcome).0), ways));
                graph.rows.push(row.collect());
                continue;
            }
            let (cases, mut row) = (self.cases(&state)?, Vec::new());
            for (case, ways) in cases.iter().zip(ways_of(&cases, &mut self.cx.budget)?) {
                let rest = &case.rest;
                let next = match unwrapped(rest) {
                    _ if case.far.is_some() => return Err(endless()),
                    _ if !rest.has_dice() => Next::Outcome(graph.outcomes.insert_full(rest.clone()).0),
                    Some((nest, rule)) if rest != rule && possible(self.dist(rest))?.is_none() => {
                        let wrapper = graph.wrappers.insert_full(nest.around(Value::Nothing), rest.clone()).0;
                        Next::State(graph.states.insert_full(rule.clone()).0, Some(wrapper))
                    }
                    _ => Next::State(graph.states.insert_full(rest.clone()).0, None),
                };
                row.push((next, ways));
            }
            graph.rows.push(row);
        }
        Ok(graph)
    }

    /// What each wrapper makes of each outcome, once the outcomes include all that the wrappers make.
    fn tables(&mut self, graph: &mut Graph) -> Result<Vec<Vec<usize>>> {
        let nests: Vec<_> = graph.wrappers.values().filter_map(unwrapped).collect();
        let (mut tables, most) = (vec![Vec::new(); nests.len()], graph.outcomes.len() + MOST_NEW_OUTCOMES);
        for i in 0.. {
            let Some(outcome) = graph.outcomes.get_index(i).filter(|_| !nests.is_empty()).cloned() else { break };
            for ((nest, _), table) in nests.iter().zip(&mut tables) {
                let mut result = outcome.clone();
                for (op, args, place, span) in nest.0.iter().rev() {
                    self.cx.budget.spend(150)?;
                    let mut args = args.to_vec();
                    args[*place] = result;
                    result = op.run(&args, *span, self.cx)?;
                }
                // A wrapper may throw a target, which no table can do.
                let throws = result.has_dice() || [&outcome, &result].iter().any(|x| matches!(x, Value::Target(_)));
                if throws || graph.outcomes.len() > most || result.meta().size > 20 + outcome.meta().size {
                    return Err(endless());
                }
                table.push(graph.outcomes.insert_full(result).0);
            }
        }
        Ok(tables)
    }
}
