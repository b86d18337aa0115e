//! How far answers have moved since they were pinned.
//!
//! A pin holds the files as they were, and its answers are worked out from those, so that it outlives the worker.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use oddsmith::diff::{self, Followed, Questions};
use oddsmith::draft::Draft;
use oddsmith::notebook::Notebook;
use oddsmith::render::words::{escaped, shortened};
use oddsmith::render::{self, Style};
use oddsmith::{Session, Source};
use oddsmith_protocol::pin::{Moved, Movement, SincePin};
use oddsmith_protocol::script::Report;

use crate::files::Folder;
use crate::places::Places;
use crate::world::World;
use crate::{host, shown};

const MOST_LISTED: usize = 40;
const LONGEST_QUESTION: usize = 80;

pub struct Pin {
    folder: Arc<Folder>,
    /// By document.
    known: BTreeMap<String, Rc<Baseline>>,
}

/// A document's answers as they were.
#[derive(Default)]
pub struct Baseline {
    pub questions: Questions,
    /// The ids of those that were not worked out.
    held: Vec<String>,
}

impl Pin {
    pub fn new(folder: Folder) -> Self {
        Self { folder: Arc::new(folder), known: BTreeMap::new() }
    }

    pub fn forget_answers(&mut self) {
        self.known.clear();
    }

    /// The document as it was, and a session to run it in. If nothing else has changed, that has the present memo.
    fn as_it_was(&self, name: &str, world: &World) -> Option<(Source, Session)> {
        let is_same = |other: &String| world.folder.files.get(other) == self.folder.files.get(other);
        let mut others = self.folder.files.keys().filter(|other| *other != name);
        let is_unchanged = others.all(is_same) && world.folder.wanted().keys().all(is_same);
        Some((
            self.folder.source(name)?,
            if is_unchanged { world.session() } else { world.session_in(self.folder.clone()) },
        ))
    }
}

/// None if the document is not pinned, or if the page stopped the work.
fn baseline(
    world: &mut World,
    name: &str,
    held: &[String],
    work_out: impl FnOnce(&Source, Session) -> Baseline,
) -> Option<Rc<Baseline>> {
    let pin = world.pin.as_ref()?;
    if let Some(known) = pin.known.get(name).filter(|known| known.held.iter().all(|id| held.contains(id))) {
        return Some(known.clone());
    }
    let (source, session) = pin.as_it_was(name, world)?;
    let baseline = Rc::new(work_out(&source, session));
    (!host::is_stopped()).then_some(())?;
    world.pin.as_mut()?.known.insert(name.to_owned(), baseline.clone());
    Some(baseline)
}

pub fn of_script(world: &mut World, name: &str, held: &[String]) -> Option<Rc<Baseline>> {
    baseline(world, name, held, |script, session| {
        let (mut notebook, mut baseline) = (Notebook::new(script, session), Baseline::default());
        for index in (0..notebook.ranges().len()).take_while(|_| !host::is_stopped()) {
            let mut cell = notebook.cell(index);
            match shown::id_of(&cell).filter(|_| !cell.is_known()) {
                Some(id) if held.contains(&id) => {
                    baseline.held.push(id);
                    continue;
                }
                Some(id) => host::report(&Report::Working { index: None, id }, true),
                None => {}
            }
            cell.run().answers.into_iter().for_each(|answer| baseline.questions.add(name, answer));
        }
        baseline
    })
}

pub fn of_draft(world: &mut World, name: &str, draft: &Draft, places: &Places) -> Option<SincePin> {
    let questions = |draft: &Draft| {
        let mut questions = Questions::default();
        questions.add_draft(name, draft);
        questions
    };
    let style = world.style;
    let old = baseline(world, name, &[], |source, mut session| Baseline {
        questions: questions(&Draft::check(source, &mut session, style.digits)),
        held: Vec::new(),
    })?;
    // The figures that have gone stale are listed already.
    let mut followed = diff::follow(&old.questions, &questions(draft));
    followed.retain(|one| !one.is_printed_figure);
    Some(summary(&followed, places, &style, true))
}

fn brief(one: &Followed, style: &Style) -> String {
    one.change.as_ref().and_then(|change| render::brief(change, style.digits)).unwrap_or_default()
}

pub fn summary(followed: &[Followed], places: &Places, style: &Style, with_details: bool) -> SincePin {
    let moved = followed.iter().filter(|one| one.change.is_some());
    let movement = |one: &Followed| Movement {
        place: one.place.as_ref().and_then(|place| places.of(place)),
        question: shortened(&one.question, LONGEST_QUESTION),
        was: one.was.as_deref().map(|was| shortened(was, LONGEST_QUESTION)),
        brief: brief(one, style),
        details: one.change.as_ref().filter(|_| with_details && one.has_details).map(|it| shown::html(it, style)),
    };
    SincePin { listed: moved.clone().take(MOST_LISTED).map(movement).collect(), count: moved.count() }
}

/// What to say beside the statement that asks these questions.
pub fn beside(own: &[&Followed], style: &Style) -> Option<Moved> {
    let code = |text: &str| format!("<code>{}</code>", escaped(&shortened(text, LONGEST_QUESTION)));
    let strong = |one: &Followed| format!("<strong>{}</strong>", escaped(&brief(one, style)));
    let folded = |heading: &str, body: &str| format!("<details open><summary>{heading}</summary>{body}</details>");
    let moved: Vec<_> = own.iter().filter(|one| one.change.is_some()).collect();
    let (changed, html) = match (own, &moved[..]) {
        ([], _) => return None,
        _ if own.iter().all(|one| one.is_new) => (false, "New since the pin".to_owned()),
        (_, []) => (false, "Unmoved since the pin".to_owned()),
        ([only], _) => {
            let was = only.was.as_deref().map(|was| format!(", when it was {}", code(was))).unwrap_or_default();
            let heading = format!("Since the pin{was}: {}", strong(only));
            let details = only.change.as_ref().filter(|_| only.has_details).map(|change| shown::html(change, style));
            (true, details.map_or_else(|| heading.clone(), |details| folded(&heading, &details)))
        }
        _ => {
            let item = |one: &&&Followed| format!("<li>{} {}</li>", strong(one), code(&one.question));
            let items: String = moved.iter().take(MOST_LISTED).map(item).collect();
            (
                true,
                folded(&format!("Since the pin, {} of {} moved", moved.len(), own.len()), &format!("<ul>{items}</ul>")),
            )
        }
    };
    Some(Moved { changed, html })
}
