//! Pairs the cells of a draft's table with those of a statement. Labels decide where they can. Where they cannot,
//! position does, and figures that fit another order are then a reason to change nothing.

use super::labels::{Fit, Lines, is_value};
use crate::draft::found::{Cell, Row};
use crate::sorting::Sorting;

/// A row and a column, without the header and the first column.
pub(super) type Position = (usize, usize);

/// The most figures that are tried in other places. Past it, a table whose labels say nothing is not mended.
const MOST_TRIALS: usize = 250_000;

pub(super) struct Arrangement<'a> {
    /// Whether the draft's rows are the statement's columns.
    pub turned: bool,
    /// Down the draft's side, and then along its top.
    edges: [Edge<'a>; 2],
    /// Why a wrong figure may only be in the wrong place.
    pub doubt: Option<Doubt<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Doubt<'a> {
    /// This label names nothing that the statement gives.
    Stranger(&'a Cell),
    /// The figures are right in another order.
    Order,
}

#[derive(Clone)]
struct Edge<'a> {
    /// The statement's lines that each of the draft's stands for.
    lines: Vec<Vec<usize>>,
    /// How many of the draft's lines have a label that names nothing.
    unnamed: usize,
    /// The draft's lines that a stranger among the labels leaves in no doubt.
    certain: Vec<bool>,
    loose: bool,
    stranger: Option<&'a Cell>,
    /// Whether the draft has one line for each of the statement's.
    one_each: bool,
}

impl<'a> Edge<'a> {
    fn new(labels: &[&'a Cell], lines: &Lines) -> Option<Self> {
        let Fit { lines: found, named, loose, stranger } =
            lines.fit(&labels.iter().map(|cell| cell.label.as_str()).collect::<Vec<_>>());
        let one_each = labels.len() == lines.names.len();
        let stranger = stranger.map(|at| labels[at]);
        let edge = Self { lines: Vec::new(), unnamed: labels.len(), certain: Vec::new(), loose, stranger, one_each };
        // Numbers that fit out of order, but not all of them, may be counted from somewhere else.
        let is_alone =
            |cell: &Cell, lines: &[Vec<usize>]| !loose && (!is_value(&cell.label) || lines == in_order(lines.len()));
        match (found, stranger) {
            (Some(lines), None) => Some(Self { lines, unnamed: named.iter().filter(|named| !**named).count(), ..edge }),
            (Some(lines), Some(cell)) if one_each && is_alone(cell, &lines) => {
                Some(Self { lines, certain: named, ..edge })
            }
            _ => one_each.then(|| Self { lines: in_order(labels.len()), ..edge }),
        }
    }

    fn is_in_order(&self) -> bool {
        self.lines.iter().flatten().enumerate().all(|(at, &line)| at == line)
    }

    /// As it would be if labels that only mention a line were not heeded.
    fn by_position(&self) -> Self {
        let unheeded = self.loose && self.one_each;
        Self { lines: if unheeded { in_order(self.lines.len()) } else { self.lines.clone() }, ..self.clone() }
    }
}

fn in_order(count: usize) -> Vec<Vec<usize>> {
    (0..count).map(|line| vec![line]).collect()
}

impl<'a> Arrangement<'a> {
    /// `rows` starts with the header. `fits` tells whether a figure of the draft is right for a cell of the statement,
    /// and gives None for a cell that holds no figure. None if the table has another shape.
    pub fn of(
        rows: &'a [Row],
        lines: &[Lines; 2],
        turned: bool,
        fits: &dyn Fn(Position, Position) -> Option<bool>,
    ) -> Option<Self> {
        let side: Vec<_> = rows[1..].iter().map(|row| row.cells.first()).collect::<Option<_>>()?;
        let top: Vec<_> = rows[0].cells.iter().take(rows.get(1)?.cells.len()).skip(1).collect();
        if rows[1..].iter().any(|row| row.cells.len() != top.len() + 1) {
            return None;
        }
        let lying = |turned: bool| {
            let (down, across) = (&lines[usize::from(turned)], &lines[usize::from(!turned)]);
            Some(Self { turned, edges: [Edge::new(&side, down)?, Edge::new(&top, across)?], doubt: None })
        };
        let (mut chosen, mut other) = (lying(turned), lying(!turned));
        // A table lies otherwise than its statement says only on the word of all the labels along an edge.
        if other.as_ref().is_some_and(|other| {
            other.edges.iter().any(|edge| edge.unnamed == 0)
                && other.edges.iter().all(|edge| edge.stranger.is_none())
                && chosen.as_ref().is_none_or(|chosen| other.unnamed() < chosen.unnamed())
        }) {
            std::mem::swap(&mut chosen, &mut other);
        }
        Some(chosen?.weighed(other, fits))
    }

    /// The statement's cells that a cell of the draft stands for.
    pub fn cells(&self, (row, column): Position) -> impl Iterator<Item = Position> {
        let (down, across) = (&self.edges[0].lines[row], &self.edges[1].lines[column]);
        down.iter().flat_map(move |&a| across.iter().map(move |&b| if self.turned { (b, a) } else { (a, b) }))
    }

    /// Row by row.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        (0..self.edges[0].lines.len()).flat_map(|row| (0..self.edges[1].lines.len()).map(move |column| (row, column)))
    }

    /// Whether a wrong figure here may only be in the wrong place.
    pub fn doubts(&self, (row, column): Position) -> bool {
        let is_certain = |edge: &Edge, line: usize| edge.stranger.is_none() || edge.certain.get(line) == Some(&true);
        match self.doubt {
            Some(Doubt::Stranger(_)) => !is_certain(&self.edges[0], row) || !is_certain(&self.edges[1], column),
            other => other.is_some(),
        }
    }

    pub fn is_in_order(&self) -> bool {
        self.edges.iter().all(Edge::is_in_order)
    }

    /// How many of the statement's rows each line of the draft stands for.
    pub fn joined_rows(&self) -> impl Iterator<Item = usize> {
        self.edges[usize::from(self.turned)].lines.iter().map(Vec::len)
    }

    /// A label that is a value, but not one of the statement's. Its figures mislead even where they pass.
    pub fn false_label(&self) -> Option<&'a Cell> {
        self.edges.iter().filter_map(|edge| edge.stranger).find(|cell| is_value(&cell.label))
    }

    fn unnamed(&self) -> usize {
        self.edges.iter().map(|edge| edge.unnamed).sum()
    }

    fn wrong(&self, fits: &dyn Fn(Position, Position) -> Option<bool>) -> Vec<Position> {
        self.positions().filter(|&at| self.cells(at).any(|cell| fits(at, cell) == Some(false))).collect()
    }

    /// Lets the figures have their say.
    fn weighed(mut self, other: Option<Self>, fits: &dyn Fn(Position, Position) -> Option<bool>) -> Self {
        let wrong = self.wrong(fits);
        if wrong.is_empty() {
            return self;
        }
        if let Some(label) = self.edges.iter().find_map(|edge| edge.stranger) {
            if self.have_changed_places(&wrong, fits) {
                self.edges.iter_mut().for_each(|edge| edge.certain.clear());
            }
            return Self { doubt: Some(Doubt::Stranger(label)), ..self };
        }
        let by_position = Self { edges: self.edges.each_ref().map(Edge::by_position), ..self };
        let right_by_position = !self.is_in_order() && by_position.wrong(fits).is_empty();
        // A number in one label among several may be there by chance.
        if right_by_position && self.edges.iter().all(|edge| !edge.loose || edge.unnamed > 0 || edge.is_in_order()) {
            return by_position;
        }
        let right_if_turned =
            other.is_some_and(|other| other.unnamed() <= self.unnamed() && other.wrong(fits).is_empty());
        let doubtful = right_by_position || right_if_turned || self.have_changed_places(&wrong, fits);
        Self { doubt: doubtful.then_some(Doubt::Order), ..self }
    }

    /// Whether half of the wrong figures would be right if they changed places, along edges whose labels name nothing.
    /// A new order makes cycles of figures that fit one another's cells. A change of rules makes chains at most.
    fn have_changed_places(&self, wrong: &[Position], fits: &dyn Fn(Position, Position) -> Option<bool>) -> bool {
        let [rows_move, columns_move] = self.edges.each_ref().map(|edge| edge.unnamed > 1);
        let region = |&(row, column): &Position| ((!rows_move).then_some(row), (!columns_move).then_some(column));
        let mut wrong = wrong.to_vec();
        wrong.order_by_key(region);
        let regions = || wrong.chunk_by(|a, b| region(a) == region(b)).filter(|cells| cells.len() > 1);
        if regions().fold(0usize, |sum, cells| sum.saturating_add(cells.len().saturating_pow(2))) > MOST_TRIALS {
            return true;
        }
        let belongs =
            |figure: Position, place: Position| self.cells(place).all(|cell| fits(figure, cell) == Some(true));
        let in_cycles = regions().map(|cells| {
            let places = |&figure: &Position| (0..cells.len()).filter(|&to| belongs(figure, cells[to])).collect();
            on_cycles(&cells.iter().map(places).collect::<Vec<_>>())
        });
        2 * in_cycles.sum::<usize>() >= wrong.len()
    }
}

/// How many nodes of a graph are left when those with no way in or no way out have been taken away.
fn on_cycles(edges: &[Vec<usize>]) -> usize {
    let mut left = vec![true; edges.len()];
    loop {
        let mut entered = vec![false; edges.len()];
        (0..edges.len()).filter(|&from| left[from]).flat_map(|from| &edges[from]).for_each(|&to| entered[to] = true);
        let stays = |node: usize| left[node] && entered[node] && edges[node].iter().any(|&to| left[to]);
        let next: Vec<_> = (0..edges.len()).map(stays).collect();
        if next == left {
            return left.iter().filter(|&&stays| stays).count();
        }
        left = next;
    }
}
