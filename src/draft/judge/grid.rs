//! Holds a draft's table to a `table` statement, cell by cell.

use std::iter::once;
use std::ops::Range;

use super::arrangement::{Arrangement, Doubt, Position};
use super::claim::{Claim, place};
use super::figure::{certainty, is_dash};
use super::labels::Lines;
use super::value::{first_text, judge, numbers, percent_votes};
use super::verdict::{FigureSite, Unreadable, Verdict};
use super::wording::{is_dice, judge_words};
use crate::answer::{Answer, Datum, Status, Table};
use crate::diagnostic::{Diagnostic, Source};
use crate::draft::found::{Cell, NewTable, Pen, Piece, Prose, Row, spliced};
use crate::prob::OrderedMap;
use crate::render::wording::Wording;
use crate::render::words::{single_spaced, visible};

/// A `table` statement's result, in the draft that claims it.
pub(crate) struct Grid<'a> {
    pub draft: &'a Source,
    pub pen: &'a dyn Pen,
    pub answer: &'a Answer,
    pub table: &'a Table,
    /// What each cell works out.
    pub expression: &'a str,
    /// How the script writes each row, and each column, if it lists them.
    pub spellings: &'a [Vec<String>; 2],
    pub digits: Option<u32>,
    pub wording: &'a Wording<'a>,
    /// For each column, whether the statement leaves the form of its figures to the draft.
    pub plain: Vec<bool>,
    /// Whether some sheet has a blank cell whose row and column are both among these names.
    pub is_blank: &'a dyn Fn(&[String]) -> bool,
    /// The field that each column reads, where it is a field and no more.
    pub fields: &'a [Option<String>],
}

/// A draft's table, with each of its cells paired with the statement's.
struct Paired<'a> {
    rows: &'a [Row],
    arrangement: Arrangement<'a>,
    site: FigureSite,
    /// Whether any cell is filled in, so that a blank one can mean zero.
    has_figures: bool,
    /// What the table prints for zero, if not a figure.
    zero: Option<&'a str>,
}

fn cell_at(rows: &[Row], (row, column): Position) -> &Cell {
    &rows[row + 1].cells[column + 1]
}

/// A cell's words, unless it is blank or speaks for itself.
fn filled(cell: &Cell) -> Option<&Prose> {
    cell.prose.as_ref().filter(|prose| !prose.text().trim().is_empty())
}

fn is_zero(value: &Datum) -> bool {
    matches!(numbers(value).as_deref(), Some([only]) if only.to_i64() == Some(0))
}

impl Grid<'_> {
    /// `rows` starts with the header.
    pub fn judge(&self, rows: &[Row]) -> Vec<Result<Claim, Diagnostic>> {
        let Some(paired) = self.pair(rows) else { return vec![Err(self.misshapen(rows))] };
        // A merged cell stands in several places.
        let mut cells: OrderedMap<_, Vec<_>> = OrderedMap::default();
        paired.arrangement.positions().for_each(|at| cells.entry(&cell_at(rows, at).range).or_default().push(at));
        let mut claims: Vec<_> = cells.values().filter_map(|places| self.claim(&paired, places)).collect();
        if self.joins_otherwise(&paired)
            && let Some(at) = claims.iter().position(|claim| matches!(claim, Ok(claim) if claim.status == Status::Fail))
        {
            // A header that has nothing to do with the rows stays.
            let edit = self.pen.replace_rows(self.draft.text(), rows, &self.new_table(), !self.answer.look.sideways);
            let by_hand = if edit.is_some() { "" } else { ", so change them by hand" };
            let (edits, note) = (Vec::from_iter(edit), Some(format!("the table's ranges change too{by_hand}")));
            return vec![claims.swap_remove(at).map(|claim| Claim { edits, note, ..claim })];
        }
        claims.extend(self.warning(&paired.arrangement, rows[0].range.clone()).map(Err));
        claims
    }

    /// Holds the bold line above the table to the statement's title. None if that line is some other paragraph.
    pub fn judge_caption(&self, caption: &Cell) -> Option<Claim> {
        let (title, prose) = (Datum::Text(self.answer.look.title.clone()?), caption.prose.as_ref()?);
        let is_bold = prose.emphasis() == (0..prose.text().len());
        let verdict = judge_words(prose, &title, FigureSite::Cell { in_percent: false }).ok()?;
        let near = place(self.draft, caption.range.clone());
        (is_bold || verdict.status == Status::Pass)
            .then(|| Claim::judged(verdict, prose, near, "title", &title, self.answer.method))
    }

    /// Whether the statement joins rows, not as the draft does, and writing them anew would lose nothing.
    fn joins_otherwise(&self, paired: &Paired) -> bool {
        let (look, arrangement) = (&self.answer.look, &paired.arrangement);
        let is_ours = look.join && arrangement.doubt.is_none() && arrangement.turned == look.sideways;
        is_ours
            && arrangement.is_in_order()
            && paired.rows.iter().flat_map(|row| &row.cells).all(|cell| cell.prose.is_some())
            && {
                let runs = self.wording.runs(&|row, column| self.new_figure(row, column));
                !runs.iter().map(|(rows, _)| rows.len()).eq(arrangement.joined_rows())
            }
    }

    pub fn has_shape_of(&self, rows: &[Row]) -> bool {
        self.pair(rows).is_some()
    }

    fn value(&self, (row, column): Position) -> &Datum {
        &self.table.cells[row][column]
    }

    fn lines(&self) -> [Lines; 2] {
        let table = self.table;
        let lines = |labels: Vec<String>, values: &[Datum], spellings: &[String], are_values| {
            let names = |(at, value): (usize, &Datum)| {
                let fields = if let Datum::Record(fields) = value { &fields[..] } else { &[] };
                let texts = fields.iter().map(|(_, field)| field).filter(|field| matches!(field, Datum::Text(_)));
                let spelt = spellings.get(at).filter(|_| spellings.len() == values.len());
                let own = once(value).chain(texts.take(1)).map(Datum::to_string);
                once(labels[at].clone()).chain(own).chain(spelt.cloned()).collect()
            };
            Lines { names: values.iter().enumerate().map(names).collect(), are_values }
        };
        [
            lines(self.wording.row_labels(), &table.rows, &self.spellings[0], true),
            lines(self.wording.column_labels(true), &table.columns, &self.spellings[1], table.column_name.is_some()),
        ]
    }

    fn pair<'a>(&'a self, rows: &'a [Row]) -> Option<Paired<'a>> {
        let fits = |at: Position, cell: Position| {
            let verdict = self.verdict(filled(cell_at(rows, at))?, cell, FigureSite::Cell { in_percent: false });
            Some(verdict.is_ok_and(|verdict| verdict.status != Status::Fail))
        };
        let arrangement = Arrangement::of(rows, &self.lines(), self.answer.look.sideways, &fits)?;
        let figures = || {
            arrangement.positions().filter_map(|at| Some((filled(cell_at(rows, at))?, arrangement.cells(at).next()?)))
        };
        let in_percent = figures().map(|(prose, cell)| percent_votes(prose, self.value(cell))).sum::<i64>() > 0;
        let zero = figures().map(|(prose, _)| prose.text().trim()).find(|text| is_dash(text));
        let zero = self.answer.look.zero.as_deref().or(zero);
        let has_figures = figures().next().is_some();
        Some(Paired { rows, site: FigureSite::Cell { in_percent }, has_figures, zero, arrangement })
    }

    /// A cell in a joined row or column answers for each value that it stands for.
    fn claim(&self, paired: &Paired, places: &[Position]) -> Option<Result<Claim, Diagnostic>> {
        let at = places[0];
        let prose = cell_at(paired.rows, at).prose.as_ref()?;
        let cells = places.iter().flat_map(|&at| paired.arrangement.cells(at));
        let claims = cells.map(|cell| self.claim_for(paired, at, prose, cell));
        Some(claims.collect::<Result<Vec<_>, _>>().map(|mut claims| {
            let agree = claims.iter().all(|claim| claim.wanted == claims[0].wanted);
            let first = |status| claims.iter().position(|claim| claim.status == status);
            let claim = claims.swap_remove(first(Status::Fail).or(first(Status::Undecided)).unwrap_or(0));
            match paired.arrangement.doubts(at) {
                true => claim.unmended("it may be in another cell's place, so it is left as it is"),
                false if !agree => claim.unmended("the values that this cell stands for differ, so part them by hand"),
                false => claim,
            }
        }))
    }

    fn claim_for(&self, paired: &Paired, at: Position, prose: &Prose, cell: Position) -> Result<Claim, Diagnostic> {
        let (value, own) = (self.value(cell), cell_at(paired.rows, at));
        let near = place(self.draft, own.range.clone());
        let (text, whole) = (prose.text().trim(), prose.trimmed());
        let claim = if text.is_empty()
            && !self.new_figure(cell.0, cell.1).trim().is_empty()
            && !(paired.has_figures && (is_zero(value) || self.is_blank_in_sheet(cell)))
        {
            self.fill(own, value, self.text_for(paired, at, cell))
        } else {
            let verdict =
                if text.is_empty() { Ok(Verdict::on(0..0, None)) } else { self.verdict(prose, cell, paired.site) };
            let mut verdict = verdict.map_err(|why| why.diagnostic("in this cell", value).at(near.clone()))?;
            // A dash has no form that a figure could keep, nor a figure any that a dash could.
            let changes_form =
                certainty(text).is_some() || Some(text) == paired.zero || is_zero(value) && paired.zero.is_some();
            if changes_form && !verdict.edits.is_empty() && numbers(value).is_some() {
                verdict = Verdict::on(whole, Some(self.text_for(paired, at, cell)));
            }
            Claim::judged(verdict, prose, near, self.expression, value, self.answer.method)
        };
        Ok(Claim { variables: self.variables(cell.0, cell.1), ..claim })
    }

    /// Whether the value only fills a blank, as `defaults` does, which a printed roster shows as a dash.
    fn is_blank_in_sheet(&self, (row, column): Position) -> bool {
        let axes = [
            self.table.rows.get(row),
            self.table.columns.get(column).filter(|_| self.table.column_name.is_some() || self.fields.is_empty()),
        ];
        let names = axes.into_iter().flatten().filter_map(|value| match value {
            Datum::Record(fields) => {
                fields.iter().find(|(_, field)| matches!(field, Datum::Text(_))).map(|it| it.1.to_string())
            }
            other => Some(other.to_string()),
        });
        let field = self.fields.get(column).or(self.fields.first()).cloned().flatten();
        (self.is_blank)(&names.chain(field).collect::<Vec<_>>())
    }

    /// What a cell says when nothing in the draft gives it a form.
    fn new_figure(&self, row: usize, column: usize) -> String {
        match self.plain[column] {
            true => first_text(&self.table.cells[row][column], self.digits),
            false => self.wording.figure(row, column),
        }
    }

    pub fn new_table(&self) -> NewTable {
        let mut columns = self.wording.columns(true, &|row, column| self.new_figure(row, column));
        // A backslash would need an escape, which reads badly in a draft.
        if self.answer.look.headings.is_empty() {
            columns[0].0 = columns[0].0.replace('\\', "/");
        }
        NewTable { title: self.answer.look.title.clone(), columns }
    }

    fn fill(&self, cell: &Cell, value: &Datum, wanted: String) -> Claim {
        let edit = self.pen.fill(self.draft.text(), cell, &wanted);
        let claim = Claim::missing(place(self.draft, cell.range.clone()), self.expression, self.answer.method, edit);
        Claim { value: Some(value.clone()), wanted: Some(wanted), ..claim }
    }

    /// The claim that a table is missing below `comment`, with the edit that writes it.
    pub fn write_below(&self, comment: &Piece, table: &NewTable) -> Claim {
        let place = &self.answer.place;
        Claim::missing(
            place.clone(),
            place.text(),
            self.answer.method,
            self.pen.add_table(self.draft.text(), comment, table),
        )
    }

    fn has_format(&self, (_, column): Position) -> bool {
        !self.answer.look.formats.is_empty() && !self.plain[column]
    }

    /// What `render` would write is right. Where the statement gives a form, a wrong figure is mended in that.
    fn verdict(&self, prose: &Prose, cell: Position, site: FigureSite) -> Result<Verdict, Unreadable> {
        let (text, value) = (prose.text().trim(), self.value(cell));
        if is_dash(text) && self.is_blank_in_sheet(cell) {
            return Ok(Verdict::on(prose.trimmed(), None));
        }
        let verdict = judge(prose, value, site);
        if verdict.as_ref().is_ok_and(|verdict| verdict.status == Status::Pass) {
            return verdict;
        }
        let printed = self.wording.figure(cell.0, cell.1);
        let is_bare = text.split(|c: char| !c.is_alphabetic()).all(|word| ["", "in", "mean", "e"].contains(&word));
        let is_wrong = !verdict.as_ref().is_ok_and(|verdict| verdict.status == Status::Undecided);
        let is_ours = self.has_format(cell) && is_bare
            || self.answer.look.zero.as_deref() == Some(text)
            || !self.plain[cell.1] && (numbers(value).is_none() || is_dice(text, self.answer.look.dice.as_deref()));
        match text == visible(&single_spaced(&printed)) {
            true => Ok(Verdict::on(prose.trimmed(), None)),
            false if is_wrong && is_ours => Ok(Verdict::on(prose.trimmed(), Some(printed))),
            false => verdict,
        }
    }

    fn warning(&self, arrangement: &Arrangement, header: Range<usize>) -> Option<Diagnostic> {
        const SAY_WHICH: &str =
            "label the table as the statement does, or give your labels there: rows: [\"Levy\", \"Veteran\"]";
        let stranger = |cell: &Cell| {
            let typed = self.draft.text()[cell.range.clone()].trim_start();
            let start = cell.range.end - typed.len();
            Diagnostic::warning(format!("`{}` is not one of this table's rows or columns", cell.label))
                .at(place(self.draft, start..start + typed.trim_end().len()))
        };
        let warning = match arrangement.doubt {
            Some(Doubt::Stranger(cell)) => stranger(cell),
            Some(Doubt::Order) => {
                Diagnostic::warning("the table's figures fit these rows and columns in another order")
                    .at(place(self.draft, header))
            }
            None => stranger(arrangement.false_label()?),
        };
        Some(warning.with_help(SAY_WHICH))
    }

    fn misshapen(&self, rows: &[Row]) -> Diagnostic {
        let (height, width) = (self.table.rows.len(), self.table.columns.len() + 1);
        let counted = |n: usize, noun: &str| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        let rewrite =
            if self.pen.is_markdown() { ", or delete the table and let `oddsmith check --fix` write it" } else { "" };
        let Some(row) =
            rows[1..].iter().chain(rows).find(|row| row.cells.len() != width).filter(|_| rows.len() == height + 1)
        else {
            let (has, gives) = (counted(rows.len() - 1, "row"), counted(height, "row"));
            let error = Diagnostic::error(format!("the table has {has} below its header, but this gives {gives}"));
            return error.at(self.answer.place.clone()).with_help(format!("make the two agree{rewrite}"));
        };
        let (has, wanted) = (counted(row.cells.len(), "column"), counted(width - 1, "figure"));
        let line = row.range.start..row.range.start + self.draft.text()[row.range.clone()].trim_end().len();
        Diagnostic::error(format!("this row of the table has {has}, but needs {width}: a label and {wanted}"))
            .at(place(self.draft, line))
            .with_help(format!("give the header and every row {width} columns{rewrite}"))
    }

    fn variables(&self, row: usize, column: usize) -> Vec<(String, Datum)> {
        let table = self.table;
        let across = table.column_name.as_deref().or((table.columns.len() > 1).then_some("column"));
        let across = across.map(|name| (name.to_owned(), table.columns[column].clone()));
        once((table.row_name.clone(), table.rows[row].clone())).chain(across).collect()
    }

    /// A figure for a cell that has none, in the form of the first figure of its kind.
    fn text_for(&self, paired: &Paired, at: Position, cell: Position) -> String {
        let value = self.value(cell);
        if let Some(zero) = paired.zero.filter(|_| is_zero(value)) {
            return zero.to_owned();
        }
        if self.has_format(cell) {
            return self.new_figure(cell.0, cell.1);
        }
        let arrangement = &paired.arrangement;
        let column = |at: Position| arrangement.cells(at).next().map(|(_, column)| column);
        let in_column = || arrangement.positions().filter(|&other| column(other) == column(at));
        // The columns of two variables are alike, unless one is new and has yet to be given its form.
        let alike =
            self.table.column_name.is_some() && in_column().any(|at| filled(cell_at(paired.rows, at)).is_some());
        let models = in_column().chain(arrangement.positions().filter(|_| alike));
        let mut models = models.filter_map(|at| filled(cell_at(paired.rows, at)));
        let copied = models.find_map(|prose| {
            let is_figure = certainty(prose.text().trim()).is_none() && !prose.text().contains(['<', '>']);
            let verdict = judge(prose, value, paired.site).ok().filter(|_| is_figure)?;
            (!verdict.edits.is_empty() || verdict.status == Status::Pass).then(|| spliced(prose.text(), &verdict.edits))
        });
        copied.map_or_else(|| self.new_figure(cell.0, cell.1), |text| text.trim().to_owned())
    }
}
