//! Names, and places inside them, that are set from outside a script.

use super::mentions::top_level_name;
use super::statements::Runner;
use super::{Excerpt, Session, Thoroughness};
use crate::diagnostic::{Diagnostic, Result, Severity, Source, Span};
use crate::eval::{Scope, ScopeId, reads_name};
use crate::model::Closure;
use crate::syntax;
use crate::syntax::ast::{Definition, Expr, ExprKind, Ident, Stmt, StmtKind, TextPart};

impl Session {
    /// Defines `name` as `expression`, in place of any definition that a script, or a file that it uses, gives it.
    ///
    /// `name` may go on with a path, such as `units["Levy"].Shoot`. That one place is then changed in what the script
    /// defines.
    pub fn set(&mut self, name: &str, expression: &str) -> Result<(), Diagnostic> {
        let source = Source::new("--set", format!("{name} = {expression}"));
        let excerpt = Excerpt { source: &source, start: 0, text: source.text() };
        let is_path = name.split('(').next().is_some_and(|start| start.contains(['[', '.']));
        let read = if is_path { self.place_set(excerpt, name.len()) } else { self.name_set(excerpt) };
        let Some((definition, root)) = read.map_err(|fault| self.sources.report(&fault, Severity::Error))? else {
            return Err(Diagnostic::error(format!("`{}` must be one name and one expression", source.text()))
                .with_help("write, for example: --set models=10"));
        };
        self.definitions.note_mentions(expression);
        let (name, span) = (definition.name.name.clone(), self.span_of(excerpt));
        self.definitions.overrides.retain(|other| *other != name);
        self.execute(&Stmt { kind: StmtKind::Define(definition), span }, Thoroughness::Usual, &mut |_| {})?;
        self.definitions.overrides.push(name.clone());
        let Some(root) = root else { return Ok(()) };
        self.definitions.places.push((root.clone(), name));
        if !self.defines(&root) {
            return Ok(());
        }
        let slot = self.linker.slot(ScopeId::default(), &root);
        let set = Runner::new(self, &mut |_| {}).set_places_in(&root, slot);
        set.map_err(|fault| self.report(fault.at(span)))
    }

    fn name_set(&mut self, excerpt: Excerpt) -> Result<Option<(Definition, Option<String>)>> {
        Ok(match &self.statements(excerpt)?[..] {
            [Stmt { kind: StmtKind::Define(definition), .. }] => Some((definition.clone(), None)),
            _ => None,
        })
    }

    /// A rule that is named as the place is written, and lists the new value and the keys; and the name that it is in.
    fn place_set(&mut self, excerpt: Excerpt, length: usize) -> Result<Option<(Definition, Option<String>)>> {
        let span = self.span_of(excerpt);
        let read = |range: std::ops::Range<usize>| {
            let (expr, format) = syntax::parse_formatted(&excerpt.text[range.clone()], Span::new(span.source, range))?;
            Ok(format.is_none().then_some(expr))
        };
        let sides: [Result<_>; 2] = [0..length, length + " = ".len()..excerpt.text.len()].map(read);
        let [place, value] = sides;
        let Some((mut place, value)) = place?.zip(value?) else { return Ok(None) };
        let name = Ident { name: excerpt.text[..length].to_owned(), span: place.span };
        let mut listed = Vec::new();
        let root = loop {
            let (of, key) = match place.kind {
                ExprKind::Name(root) => break root,
                ExprKind::Index { of, index } => (of, *index),
                ExprKind::Field { of, field } => {
                    (of, Expr { kind: ExprKind::Text(vec![TextPart::Literal(field.name)]), span: field.span })
                }
                _ => return Ok(None),
            };
            listed.push(key);
            place = *of;
        };
        listed.push(value);
        listed.reverse();
        Ok(Some((Definition { name, params: None, body: Expr { kind: ExprKind::List(listed), span } }, Some(root))))
    }
}

impl Runner<'_> {
    /// Notes which of the names that were set from outside this question reads.
    pub(super) fn note_set_names_read(&mut self, question: &Closure) -> Result<()> {
        let Session { definitions, cx, .. } = &mut *self.session;
        let Some(mentions) = &definitions.mentions else { return Ok(()) };
        for name in definitions.overrides.iter().map(|set| top_level_name(set)) {
            if !mentions.is_read(name) && reads_name(question, name, cx)? {
                mentions.note_read(name);
            }
        }
        Ok(())
    }

    /// Makes the rule in `slot` give its value with each place that was set in `name` changed.
    pub(super) fn set_places_in(&mut self, name: &str, slot: usize) -> Result<()> {
        for (_, place) in self.session.definitions.places.clone().into_iter().filter(|(root, _)| root == name) {
            let change = &self.session.definitions.scopes[&ScopeId::default()][&place];
            let (change, span) = (change.slot, change.span);
            let aside = self.session.linker.new_scope();
            let written = self.session.linker.slot(aside, name);
            self.store(name, written, self.session.cx.globals[slot].clone());
            let changed =
                self.compile(&Scope::default(), |compiler| compiler.with_place_set([written, change], span))?;
            self.store(name, slot, Some(changed));
        }
        Ok(())
    }
}
