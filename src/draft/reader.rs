//! Reads a draft from top to bottom in one scope, whatever kind of document its pieces were found in.

use std::ops::Range;
use std::sync::Arc;

use super::doubts::Doubts;
use super::found::{Below, Found, Kind, NewTable, Pen, Piece, Prose, Row, Selection};
use super::includes::Assembled;
use super::judge::{
    Claim, Coverage, FigureSite, Finding, Grid, Verdict, is_dash, judge, leading_to_figure, place, starts_with_percent,
};
use super::reading::{Filling, Reading};
use crate::answer::{Answer, Body, Datum, Event, Look, Status};
use crate::diagnostic::{Cause, Diagnostic, Place, Source, Span};
use crate::number::Method;
use crate::render::wording::Wording;
use crate::render::words::single_spaced;
use crate::script::{Excerpt, Session, Thoroughness, with_room};
use crate::sorting::Sorting;
use crate::syntax::ast::{Binder, Expr, ExprKind, Format, Stmt, StmtKind};
use crate::syntax::{self, TokenKind};

impl Reading {
    /// `digits` fixes the decimal places of figures that the author gave no form for.
    pub fn of_draft(text: Assembled, found: Found, pen: &dyn Pen, session: &mut Session, digits: Option<u32>) -> Self {
        let Found { pieces, passages, tables } = found;
        let reading = Self { coverage: Coverage { passages, tables, ..Coverage::default() }, ..Self::default() };
        let doubts = Doubts::default();
        let mut reader = Reader { text: &text, draft: &text.whole, pen, session, digits, reading, doubts };
        let outcome = with_room(|| reader.read_all(&pieces));
        let Reader { mut reading, doubts, .. } = reader;
        doubts.cast(&text.whole, &reading.diagnostics, &mut reading.findings);
        reading.diagnostics.extend(outcome.err());
        reading.fillings.order_by_key(|(range, _)| range.start);
        reading.findings.iter_mut().for_each(|finding| finding.trace(&text));
        reading.answers.iter_mut().for_each(|answer| text.trace(&mut answer.place));
        reading.diagnostics.iter_mut().for_each(|diagnostic| text.trace_diagnostic(diagnostic));
        Self { text: Some(text), ..reading }
    }
}

/// Claims, and figures that could not be read. Those stop nothing, since no later line depends on them.
type Judged = Vec<Result<Claim, Diagnostic>>;

struct Reader<'a> {
    text: &'a Assembled,
    /// The whole of that text.
    draft: &'a Source,
    pen: &'a dyn Pen,
    session: &'a mut Session,
    digits: Option<u32>,
    reading: Reading,
    doubts: Doubts,
}

impl Reader<'_> {
    /// A footnote that cannot be read where it is cited may use a rule from further down, so it waits until the end.
    fn read_all(&mut self, pieces: &[Piece]) -> Result<(), Diagnostic> {
        let mut waiting = Vec::new();
        for piece in pieces {
            let (findings, answers) = (self.reading.findings.len(), self.reading.answers.len());
            match self.read(piece) {
                Err(error) if piece.in_footnote && error.0.cause != Cause::Interrupted => {
                    self.reading.findings.truncate(findings);
                    self.reading.answers.truncate(answers);
                    self.doubts.forget_from(findings);
                    waiting.push(piece);
                }
                outcome => outcome?,
            }
        }
        waiting.into_iter().try_for_each(|piece| self.read(piece))?;
        let source = self.session.span_at(&place(self.draft, 0..0)).source;
        self.reading.diagnostics.extend(self.session.unknown_names_in(source));
        Ok(())
    }

    fn read(&mut self, piece: &Piece) -> Result<(), Diagnostic> {
        let filling = match &piece.kind {
            Kind::Block { show } => {
                let statements = self.parse(piece)?;
                Filling::Block { shown: *show, answers: self.execute(&statements, Thoroughness::Usual)? }
            }
            Kind::Span => {
                let (value, _, format) = self.evaluate(piece, Thoroughness::Usual)?;
                Filling::Span(format.map_or_else(|| value.in_text(self.digits), |format| value.formatted(format)))
            }
            Kind::Claim(before) if self.is_skip(piece) => {
                self.reading.coverage.skip_last_in(before);
                Filling::Claim
            }
            Kind::Claim(before) => {
                self.settle(&self.code(piece), |reader, thoroughness| reader.claim(piece, before, thoroughness))?;
                Filling::Claim
            }
            Kind::Selection(selection) if self.is_skip(piece) => {
                self.reading.coverage.covered.push(selection.range.clone());
                self.reading.coverage.skipped_tables.extend(selection.table.clone());
                Filling::Claim
            }
            Kind::Selection(selection) => {
                self.settle(&self.code(piece), |reader, thoroughness| {
                    reader.selection(piece, selection, thoroughness)
                })?;
                Filling::Claim
            }
            Kind::Statements(below) => Filling::Statements { table: self.statements(piece, below)? },
            Kind::Aside => Filling::Statements { table: None },
            Kind::Flawed(message, help) => {
                return Err(Diagnostic::error(*message).at(self.place(piece)).with_help(*help));
            }
        };
        self.reading.fillings.push((piece.range.clone(), filling));
        Ok(())
    }

    /// Unless the author has given that name a meaning.
    fn is_skip(&self, piece: &Piece) -> bool {
        piece.code.trim().eq_ignore_ascii_case("skip") && !self.session.defines(piece.code.trim())
    }

    fn code(&self, piece: &Piece) -> Place {
        place(self.draft, piece.code_start..piece.code_start + piece.code.len())
    }

    fn place(&self, piece: &Piece) -> Place {
        place(self.draft, piece.range.clone())
    }

    fn parse(&mut self, piece: &Piece) -> Result<Vec<Stmt>, Diagnostic> {
        self.session.parse(Excerpt { source: self.draft, start: piece.code_start, text: &piece.code })
    }

    fn execute(&mut self, statements: &[Stmt], thoroughness: Thoroughness) -> Result<Vec<Answer>, Diagnostic> {
        let mut answers = Vec::new();
        for statement in statements {
            if matches!(statement.kind, StmtKind::UseFile(_) | StmtKind::UseLibrary(_)) {
                self.doubts.note_use(self.session.sources().place(statement.span));
            }
            let moved = self.used_from_its_own_file(statement);
            self.session.execute(moved.as_ref().unwrap_or(statement), thoroughness, &mut |mut event| {
                if let Event::Answer(answer) = &mut event {
                    answer.look = Arc::new(Look { for_readers: true, ..Look::clone(&answer.look) });
                    self.reading.keep(answer, thoroughness);
                }
                answers.extend(self.reading.sort(event));
            })?;
        }
        Ok(answers)
    }

    /// A `use` in an included file is relative to the draft, as all of its text is, or failing that to its own file.
    fn used_from_its_own_file(&mut self, statement: &Stmt) -> Option<Stmt> {
        let StmtKind::UseFile(path) = &statement.kind else { return None };
        let origin = self.text.origin(&statement.span.range())?;
        self.session.files()?.read(path, self.draft.name()).err()?;
        let span = self.session.span_at(&origin);
        Some(Stmt { span, ..statement.clone() })
    }

    fn evaluate(
        &mut self,
        piece: &Piece,
        thoroughness: Thoroughness,
    ) -> Result<(Datum, Method, Option<Format>), Diagnostic> {
        let excerpt = Excerpt { source: self.draft, start: piece.code_start, text: &piece.code };
        let (answer, format) =
            self.session.evaluate(excerpt, thoroughness, &mut |event| drop(self.reading.sort(event)))?;
        self.reading.keep(&answer, thoroughness);
        match (answer, format) {
            (Answer { body: Body::Value(value), method, .. }, format) => Ok((value, method, format)),
            _ => Err(Diagnostic::error("only an expression can stand inside a sentence").at(self.place(piece))),
        }
    }

    /// Judges once, and again with the utmost care if an error left something open.
    fn settle(
        &mut self,
        code: &Place,
        mut judge: impl FnMut(&mut Self, Thoroughness) -> Result<Judged, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut judged = judge(self, Thoroughness::Usual)?;
        if judged.iter().flatten().any(Claim::is_unsettled) {
            let warned = self.reading.diagnostics.len();
            match judge(self, Thoroughness::Utmost) {
                Ok(better) => judged = better,
                Err(stop) if stop.0.cause == Cause::Interrupted => return Err(stop),
                Err(_) => {}
            }
            self.reading.diagnostics.truncate(warned);
        }
        let first = self.reading.findings.len();
        let is_stale = judged.iter().flatten().any(|claim| claim.status == Status::Fail);
        for result in judged {
            match result {
                Ok(claim) => {
                    self.reading.coverage.covered.push(claim.figure.clone());
                    self.reading.findings.push(Finding::Claim(claim.within_reach_of(self.pen)));
                }
                Err(unreadable) => self.reading.diagnostics.push(unreadable),
            }
        }
        if is_stale {
            self.doubts.note_stale(first..self.reading.findings.len(), self.session.grounds(code));
        }
        Ok(())
    }

    fn claim(&mut self, piece: &Piece, before: &Prose, thoroughness: Thoroughness) -> Result<Judged, Diagnostic> {
        let (value, method, _) = self.evaluate(piece, thoroughness)?;
        Ok(vec![self.sentence(piece, (before, piece.range.end), &value, method)])
    }

    fn selection(&mut self, piece: &Piece, on: &Selection, thoroughness: Thoroughness) -> Result<Judged, Diagnostic> {
        let (value, method, _) = self.evaluate(piece, thoroughness)?;
        let refusal = |message| {
            let help = "select the figure and add the comment there, or delete the comment";
            Diagnostic::error(message).at(self.place(piece)).with_help(help)
        };
        if on.range.is_empty() {
            return Ok(vec![Err(refusal("this comment's figure has been deleted, or none was selected"))]);
        }
        let (before, end) = leading_to_figure(self.draft.text(), on, &value);
        let claim = self.sentence(piece, (&before, end), &value, method);
        let is_selected = |claim: &Claim| claim.figure.end > on.range.start;
        Ok(vec![
            claim.and_then(|claim| {
                Some(claim).filter(is_selected).ok_or_else(|| refusal("this comment is on no figure"))
            }),
        ])
    }

    /// Judges the figure with which some words end. The draft goes on at `next`.
    fn sentence(
        &self,
        piece: &Piece,
        (before, next): (&Prose, usize),
        value: &Datum,
        method: Method,
    ) -> Result<Claim, Diagnostic> {
        let percent_follows = starts_with_percent(&self.draft.text()[next..]);
        let verdict = match is_dash(before.text()) && self.session.has_blank_cell(&cell_named_by(&piece.code)) {
            true => Ok(Verdict::on(before.trimmed(), None)),
            false => judge(before, value, FigureSite::Sentence { percent_follows }),
        };
        let site = if self.pen.is_markdown() {
            "straight before this comment"
        } else {
            "in the words that this comment is on"
        };
        let verdict = verdict.map_err(|why| why.diagnostic(site, value).at(self.place(piece)))?;
        Ok(Claim::judged(verdict, before, self.place(piece), &single_spaced(&piece.code), value, method))
    }

    /// Gives the table, if the comment asks for one that the draft lacks.
    fn statements(&mut self, piece: &Piece, below: &Below) -> Result<Option<NewTable>, Diagnostic> {
        if let (true, Below::Table(rows) | Below::Captioned(_, rows)) = (self.is_skip(piece), below) {
            self.reading.coverage.covered.push(extent(rows));
            return Ok(None);
        }
        let mut statements = self.parse(piece)?;
        let table = statements.pop_if(|last| matches!(last.kind, StmtKind::Table { .. } | StmtKind::Print(_)));
        self.refuse_printing(&statements)?;
        self.execute(&statements, Thoroughness::Usual)?;
        let (statement, binders, cell) = match &table {
            Some(statement @ Stmt { kind: StmtKind::Table { rows, columns, cell, .. }, .. }) => {
                (statement, [Some(rows), columns.as_ref()], cell)
            }
            // What a design tool gives prints as a table.
            Some(statement @ Stmt { kind: StmtKind::Print(whole), .. }) => (statement, [None, None], whole),
            _ => return Ok(None),
        };
        if let Below::Table(rows) | Below::Captioned(_, rows) = below {
            self.reading.coverage.covered.push(extent(rows));
        }
        let spellings = binders.map(|binder| self.spellings(binder).unwrap_or_default());
        let start = cell.span.range().start.saturating_sub(piece.code_start);
        let expression = single_spaced(piece.code.get(start..start + cell.span.range().len()).unwrap_or_default());
        let mut missing = None;
        let (code, fields) = (self.session.sources().place(statement.span), &fields_read(cell));
        self.settle(&code, |reader, thoroughness| {
            let answer =
                reader.execute(std::slice::from_ref(statement), thoroughness)?.pop().and_then(Answer::into_table);
            let Some(answer @ Answer { body: Body::Table(table), .. }) = &answer else {
                return reader.refuse_printing(std::slice::from_ref(statement)).map(|()| Vec::new());
            };
            let (draft, digits) = (reader.draft, reader.digits);
            let wording = &Wording::new(table, &answer.look, digits);
            let plain = (0..table.columns.len()).map(|column| wording.is_plain(column)).collect();
            let is_blank = &|names: &[String]| reader.session.has_blank_cell(names);
            let (pen, expression, spellings) = (reader.pen, &expression, &spellings);
            let grid =
                Grid { draft, pen, answer, table, expression, spellings, digits, wording, plain, is_blank, fields };
            let refusal =
                |message: &str, at: Place, help: &str| vec![Err(Diagnostic::error(message).at(at).with_help(help))];
            Ok(match below {
                Below::Table(rows) => grid.judge(rows),
                Below::Captioned(caption, rows) if let Some(title) = grid.judge_caption(caption) => {
                    [Ok(title)].into_iter().chain(grid.judge(rows)).collect()
                }
                // Writing a second table would leave the author's own to go stale.
                Below::Captioned(_, rows) if grid.has_shape_of(rows) => refusal(
                    "a paragraph parts this comment from its table",
                    reader.place(piece),
                    "move the comment down, to the line above the table",
                ),
                Below::Captioned(..) | Below::Other => {
                    vec![Ok(grid.write_below(piece, missing.insert(grid.new_table())))]
                }
                Below::Unfit(message, help) => refusal(message, reader.place(piece), help),
                Below::BrokenTable(line) => refusal(
                    "Markdown does not read this as a table",
                    place(reader.draft, line.clone()),
                    "below its header, a table needs a line such as |---|---| with as many columns",
                ),
            })
        })?;
        Ok(missing)
    }

    /// How the items of a table's list are written, where it is `[levy, veteran]` or the name of such a list.
    fn spellings(&self, binder: Option<&Binder>) -> Option<Vec<String>> {
        let mut list = self.session.sources().text(binder?.items.span).to_owned();
        if let ExprKind::Name(name) = &binder?.items.kind {
            let known = self.session.names().into_iter().find(|known| known.name == *name)?;
            list = known.definition.split_once('=')?.1.to_owned();
        }
        let (list_expr, _) = syntax::parse_formatted(&list, Span::new(Default::default(), 0..list.len())).ok()?;
        let ExprKind::List(items) = &list_expr.kind else { return None };
        let spelling = |item: &Expr| match &item.kind {
            ExprKind::Field { .. } => list[item.span.range()].rsplit('.').next().unwrap_or_default().to_owned(),
            _ => list[item.span.range()].to_owned(),
        };
        Some(items.iter().map(spelling).collect())
    }

    /// A reader never sees a comment, so whatever it printed would be lost.
    fn refuse_printing(&self, statements: &[Stmt]) -> Result<(), Diagnostic> {
        const IN_A_BLOCK: &str = "put it in an ```odds block, which `oddsmith render` fills in";
        for statement in statements {
            let (message, help) = match &statement.kind {
                StmtKind::Define(_) | StmtKind::UseFile(_) | StmtKind::UseLibrary(_) | StmtKind::Check { .. } => {
                    continue;
                }
                StmtKind::For { body, .. } => {
                    self.refuse_printing(body)?;
                    continue;
                }
                StmtKind::Print(_) => (
                    "this claim has no figure",
                    match self.pen.is_markdown() {
                        true => {
                            "a claim's comment follows its figure in the same paragraph, as in 50%<!-- odds: P(d6 > 3) -->"
                        }
                        false => {
                            "give the expression a comment of its own, on its figure, and keep definitions in another"
                        }
                    },
                ),
                StmtKind::Table { .. } => {
                    ("a `table` in a comment must be its last statement", "give each table a comment of its own")
                }
                _ if self.pen.is_markdown() => ("a comment cannot show what this prints", IN_A_BLOCK),
                _ => ("a comment cannot show what this prints", "ask it in a script, or at the prompt"),
            };
            return Err(Diagnostic::error(message).at(self.session.sources().place(statement.span)).with_help(help));
        }
        Ok(())
    }
}

/// For each column, the field that it shows, if it shows one as it is. None are listed where the columns' own names tell.
fn fields_read(cell: &Expr) -> Vec<Option<String>> {
    let field =
        |expr: &Expr| if let ExprKind::Field { field, .. } = &expr.kind { Some(field.name.clone()) } else { None };
    match &cell.kind {
        ExprKind::Record(columns) => columns.iter().map(|(_, column)| field(column)).collect(),
        ExprKind::Name(_) | ExprKind::Index { .. } => Vec::new(),
        _ => vec![field(cell)],
    }
}

/// The row and the column in `units["Levy"].Save`.
fn cell_named_by(code: &str) -> Vec<String> {
    let tokens = syntax::tokens(code);
    let names = tokens.iter().filter(|token| token.kind == TokenKind::Text).chain(tokens.last());
    names.map(|token| code[token.range.clone()].trim_matches('"').to_owned()).collect()
}

fn extent(rows: &[Row]) -> Range<usize> {
    rows[0].range.start..rows[rows.len() - 1].range.end
}
