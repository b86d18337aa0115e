//! How large a game may grow, and what to say of one that grows too large.

use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Context, Goal, Name, Value};
use crate::number::format::thousands;
use crate::prob::game::Graph;
use crate::prob::{Budget, OrderedMap};
use crate::sorting::Sorting;

const MOST_STATES: u64 = 1_000_000;
const MOST_EDGES: u64 = 20_000_000;

/// The work after which it is worth asking how large a game will grow.
const WORTH_A_LOOK: u64 = 60_000_000;
/// What is left of a whole budget for finding the states, once they have been solved too.
const MOST_WORK: u64 = 6_000_000_000;

/// The work that a game may take, and what refuses one that seems to have more marks than so many.
pub(in crate::engine) type Foresight = (u64, fn(&Goal, f64, &mut Context) -> Result<()>);

/// The limits at the user's effort.
pub(super) struct Room {
    states: u64,
    edges: u64,
    /// The lowest and highest value of each name that holds a number, over a share of the states.
    ranges: OrderedMap<String, (i64, i64)>,
    /// Until it has been used.
    pub foresight: Option<Foresight>,
    /// Those of `in_turn` that have been followed.
    pub marks: u64,
    began: u64,
}

impl Room {
    pub fn new(budget: &Budget) -> Self {
        let [states, edges] = [MOST_STATES, MOST_EDGES].map(|most| budget.scaled(most).min(Graph::CAPACITY));
        Self { states, edges, ranges: OrderedMap::default(), foresight: None, marks: 0, began: budget.spent() }
    }

    /// Refuses early a game of steps that will not fit, going by what so many `followed` states have cost.
    #[inline]
    pub fn look_ahead(&mut self, followed: u32, goal: &Goal, cx: &mut Context) -> Result<()> {
        let spent = cx.budget.spent() - self.began;
        let Some((work, refuse)) = self.foresight.take_if(|_| self.marks > 0 && spent > WORTH_A_LOOK) else {
            return Ok(());
        };
        let by_work = work.min(cx.budget.scaled(MOST_WORK)) as f64 / spent as f64;
        refuse(goal, self.marks as f64 * by_work.min(self.states as f64 / f64::from(followed)), cx)
    }

    pub fn note(&mut self, name: Name, value: &Value) {
        let mut note = |name: String, value: &Value| {
            let die = if let Value::Hand(hand) = value { hand.shown() } else { std::slice::from_ref(value) };
            if let [Value::Int(n)] = *die {
                let range = self.ranges.entry(name).or_insert((n, n));
                *range = (range.0.min(n), range.1.max(n));
            }
        };
        match value {
            Value::Record(record) => {
                record.fields.iter().for_each(|(field, part)| note(format!("{name}.{field}"), part))
            }
            _ => note(name.to_string(), value),
        }
    }

    #[inline]
    pub fn check(&self, graph: &Graph) -> Result<()> {
        if graph.len() as u64 > self.states || graph.edge_count() as u64 > self.edges {
            Err(self.too_large(graph))
        } else {
            Ok(())
        }
    }

    /// Refuses at once an `in_secret` that would not fit.
    pub fn plan_chart(&self, rows: usize, columns: usize) -> Result<()> {
        let Some(pairs) = Some(rows as u64 * columns as u64).filter(|pairs| *pairs > self.states) else {
            return Ok(());
        };
        let [rows, columns, pairs, most] = [rows as u64, columns as u64, pairs, self.states].map(thousands);
        let message = format!(
            "this game is too large to solve: its {rows} options against {columns} make {pairs} pairs, and the limit is {most}"
        );
        Err(Fault::because(Cause::Limit, message).help("offer fewer options, or raise the limit: --effort 10"))
    }

    /// Refuses at once a `may_reroll` that would not fit in the room that is left.
    pub fn plan(&self, graph: &Graph, hands: f64, states: f64, edges: f64) -> Result<()> {
        if states <= self.states as f64 && edges <= self.edges as f64 {
            let fits = graph.len() as f64 + states <= self.states as f64
                && graph.edge_count() as f64 + edges <= self.edges as f64;
            return if fits { Ok(()) } else { Err(self.too_large(graph)) };
        }
        let count = |n: f64| if n < 1e15 { thousands(n.round() as u64) } else { "more than 10^15".to_owned() };
        let (size, most, what) =
            if states > self.states as f64 { (states, self.states, "states") } else { (edges, self.edges, "steps") };
        let message = format!(
            "this game is too large to solve: its {} hands make {} {what}, and the limit is {}",
            count(hands),
            count(size),
            thousands(most)
        );
        Err(Fault::because(Cause::Limit, message).help(
            "use fewer dice, a lower `up_to` or `times`, or dice with fewer faces, as in may_reroll(20 of 4+);\nor raise the limit: --effort 10",
        ))
    }

    #[cold]
    fn too_large(&self, graph: &Graph) -> Fault {
        let size = if graph.edge_count() as u64 > self.edges / 2 && (graph.len() as u64) < self.states / 2 {
            format!("{} steps between its states", thousands(self.edges))
        } else {
            format!("{} states", thousands(self.states))
        };
        let mut ranges: Vec<_> = self.ranges.iter().filter(|(_, (low, high))| low < high).collect();
        ranges.order_by_key(|(_, (low, high))| std::cmp::Reverse(high.abs_diff(*low)));
        let widest: Vec<_> =
            ranges.iter().take(4).map(|(name, (low, high))| format!("`{name}` from {low} to {high}")).collect();
        let seen =
            if widest.is_empty() { String::new() } else { format!("so far its states have {};\n", widest.join(", ")) };
        Fault::because(Cause::Limit, format!("this game is too large to solve: it has more than the limit of {size}")).help(format!(
            "{seen}stop at a goal or cap what can grow, as in min(total, 50), and keep only what later play needs;\nor raise the limit: --effort 10"
        ))
    }
}
