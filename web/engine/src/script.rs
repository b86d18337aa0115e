//! Answers a script, and reports each cell as it is done.
//!
//! A cell that proves slow is put off until the others are done, so that it hides none of them.

use std::ops::Range;

use oddsmith::diff::{self, Questions};
use oddsmith::notebook::{Cell, Notebook, Outcome};
use oddsmith::render::words::escaped;
use oddsmith::{Answer, Severity, Source};
use oddsmith_protocol::script::{self as said, Aside, AsideKind, Report, ScriptRequest, Wishes};

use crate::places::Places;
use crate::shown::{self, Look};
use crate::world::World;
use crate::{design, export, host, pin};

const PATIENCE_MS: f64 = 120.0;
/// In pixels, with the button that closes it.
const ASIDE_MARGINS: u32 = 56;

struct Run<'a> {
    world: &'a mut World,
    request: &'a ScriptRequest,
    places: Places,
    statements: Vec<Statement>,
}

/// What is known of one statement so far.
#[derive(Default)]
struct Statement {
    range: Range<usize>,
    wishes: Wishes,
    /// None until it has been worked out with no error.
    answers: Option<Vec<Answer>>,
}

/// None if the page stopped it.
pub fn run(world: &mut World, request: &ScriptRequest) -> Option<()> {
    let script = Source::new(&request.name, &request.text);
    let mut notebook = Notebook::new(&script, world.session());
    let places = Places::new(&script, world.folder.clone());
    let mut statements: Vec<_> =
        notebook.ranges().into_iter().map(|range| Statement { range, ..Statement::default() }).collect();
    for wishes in &request.wishes {
        let index = statements.partition_point(|one| one.range.end < places.text.byte(wishes.at));
        statements.get_mut(index).into_iter().for_each(|statement| statement.wishes = wishes.clone());
    }
    host::report(
        &Report::Outline { statements: statements.iter().map(|one| places.open(&one.range)).collect() },
        false,
    );
    export::begin(world.style, statements.len());

    let (count, mut any_slow) = (statements.len(), false);
    let mut run = Run { world, request, places, statements };
    for index in 0..count {
        let cell = notebook.cell(index);
        let can_wait = cell.is_question() && (index + 1 < count || any_slow);
        any_slow |= !host::within(if can_wait { PATIENCE_MS } else { f64::INFINITY }, || run.answer(index, cell));
        (!host::is_stopped()).then_some(())?;
    }
    // From the top, so that throws are counted as the command counts them.
    for index in (0..count).filter(|_| any_slow) {
        run.answer(index, notebook.cell(index)).then_some(())?;
    }
    run.overlay();
    run.compare_with_pin()?;
    world.memo.age();
    world.drawings.age();
    Some(())
}

impl Run<'_> {
    fn look(&self, index: usize) -> Look {
        let said::Look { view, figures, .. } = self.statements[index].wishes.look;
        Look { view, figures, pixels: self.request.width }
    }

    /// False if it was interrupted.
    fn answer(&mut self, index: usize, mut cell: Cell) -> bool {
        let (id, wishes) = (shown::id_of(&cell), &self.statements[index].wishes);
        let has_work = !cell.is_known() || !wishes.look.asides.is_empty();
        let is_held = id.as_ref().is_some_and(|id| self.request.held.contains(id) || (wishes.stopped && has_work));
        if let Some(id) = id.clone().filter(|_| !is_held) {
            // The page must know what was running, should it bring the worker down.
            host::report(&Report::Working { index: Some(index), id }, has_work);
        }
        let outcome = if is_held { Outcome::default() } else { cell.run() };
        let aside_kinds = design::aside_kinds(&outcome.answers);
        let wanted = wishes.look.asides.iter().filter(|kind| aside_kinds.contains(kind));
        let asides = wanted.map(|&kind| self.aside(kind, &mut cell, wishes.look.seed)).collect::<Option<_>>();
        let Some(asides) = asides.filter(|_| !outcome.is_interrupted()) else { return false };

        let (look, style) = (self.look(index), self.world.style);
        let row = self.world.drawings.row(cell.key(), &outcome.answers, look, style);
        let problem = |diagnostic| self.places.problem(diagnostic, Some(&self.statements[index].range));
        let cell = said::Cell {
            id,
            is_held,
            waits_for: outcome.waits_for.map(|broken| self.places.open(&self.statements[broken].range)),
            answers: row.drawn,
            unshown: row.unshown,
            problems: outcome.diagnostics.iter().map(problem).collect(),
            asides,
            aside_kinds,
            offers: design::offers(&outcome.answers, &self.places),
        };
        host::report(&Report::Cell { index, cell }, false);
        let has_error = outcome.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error);
        self.statements[index].answers =
            (!is_held && !has_error && outcome.waits_for.is_none()).then(|| outcome.answers.clone());
        export::keep(Some(index), outcome.answers);
        true
    }

    /// None if it was interrupted.
    fn aside(&self, kind: AsideKind, cell: &mut Cell, seed: u32) -> Option<Aside> {
        let outcome = match kind {
            AsideKind::Explanation => cell.explain(),
            AsideKind::Throw => cell.roll(seed.into()),
            AsideKind::Levers => cell.levers(),
            AsideKind::Lookup => cell.lookup(),
        };
        let (mut style, is_levers) = (self.world.style, kind == AsideKind::Levers);
        if is_levers {
            let pixels = self.request.width.saturating_sub(ASIDE_MARGINS);
            style = Look { view: Default::default(), figures: None, pixels }.applied_to(style);
        }
        let note =
            (cell.has_cases() && !is_levers).then(|| "<p class=\"hint\">For the first of its cases:</p>".to_owned());
        let answers = outcome.answers.iter().map(|answer| shown::html(answer, &style));
        let errors = outcome.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
        let errors = errors.map(|error| format!("<p class=\"bad\">{}</p>", escaped(error.message())));
        (!outcome.is_interrupted())
            .then(|| Aside { kind, html: note.into_iter().chain(answers).chain(errors).collect() })
    }

    fn overlay(&self) {
        let overlaid = self.statements.iter().filter(|one| one.wishes.look.overlaid);
        let all = Answer::side_by_side(overlaid.filter_map(|one| one.answers.as_ref()?.first()));
        let look = Look { view: self.request.overlay_view, figures: Some(false), pixels: self.request.width };
        let shown = all.as_ref().map(|all| shown::draw(all, look, self.world.style));
        export::keep(None, all.into_iter().collect());
        host::report(&Report::Overlay { shown }, false);
    }

    fn compare_with_pin(&mut self) -> Option<()> {
        let name = &self.request.name;
        let Some(old) = pin::of_script(self.world, name, &self.request.held) else {
            return (!host::is_stopped()).then(|| host::report(&Report::Pin { each: Vec::new(), all: None }, false));
        };
        let mut new = Questions::default();
        let answers = self.statements.iter().flat_map(|one| one.answers.iter().flatten());
        answers.for_each(|answer| new.add(name, answer.clone()));
        let mut followed = diff::follow(&old.questions, &new);
        // A question that is half typed, or stopped, has not been removed.
        let is_whole = self.statements.iter().all(|one| one.answers.is_some());
        followed.retain(|one| is_whole || one.place.is_some());

        let mut own = vec![Vec::new(); self.statements.len()];
        for (one, place) in followed.iter().filter_map(|one| Some((one, one.place.as_ref()?))) {
            let index = self.statements.partition_point(|statement| statement.range.end <= place.range().start);
            own.get_mut(index).into_iter().for_each(|own| own.push(one));
        }
        let beside = |(index, own): (usize, &Vec<_>)| {
            let look = Look { figures: Some(false), pixels: self.request.width.saturating_sub(24), ..self.look(index) };
            pin::beside(own, &look.applied_to(self.world.style))
        };
        let all = Some(pin::summary(&followed, &self.places, &self.world.style, false));
        host::report(&Report::Pin { each: own.iter().enumerate().map(beside).collect(), all }, false);
        Some(())
    }
}
