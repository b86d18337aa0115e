//! Traces an error inside a bundled library back to the argument that the author gave it.
//!
//! A value may lie in a record for a long while before a rule trips over it. So the work that failed is done once
//! more, with the author's calls into libraries watched for the value that the error names.

use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Closure, Code, Context, Fingerprint, Global, Name, Value};
use crate::script::statements::Runner;
use crate::sorting::Sorting;
use crate::syntax;
use crate::syntax::ast::{Expr, ExprKind, Param, Stmt, StmtKind};

/// An argument whose value the error names.
#[derive(Debug)]
struct Suspect {
    call: Span,
    /// Among the arguments as they are written.
    place: usize,
    parameter: String,
    value: Value,
    /// What its default shows that it should be, if it is something else.
    wanted: Option<&'static str>,
}

#[derive(Debug)]
struct Watched {
    function: Arc<Closure>,
    params: Vec<Param>,
    message: String,
    suspects: Arc<Mutex<Vec<Suspect>>>,
}

impl Code for Watched {
    fn id(&self) -> Fingerprint {
        Value::Function(self.function.clone()).id()
    }

    fn signature(&self) -> String {
        self.function.signature()
    }

    fn call(&self, _: &[Value], args: &[Value], names: &[Name], call: Span, cx: &mut Context) -> Result<Value> {
        for (place, value) in args.iter().enumerate().filter(|(_, value)| is_named_in(&self.message, value)) {
            let param = match (place + names.len()).checked_sub(args.len()) {
                Some(named) => self.params.iter().find(|param| param.name.name == names[named].as_str()),
                None => self.params.get(place),
            };
            let mut suspects = self.suspects.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(param) = param
                && !suspects.iter().any(|known| (known.call, known.place) == (call, place))
            {
                let wanted = param.default.as_ref().and_then(|default| wanted(default, value));
                // A value of the usual kind is named by chance, unless it is a word that the library does not know.
                if wanted.is_some() || param.default.is_none() || matches!(value, Value::Text(_)) {
                    suspects.push(Suspect {
                        call,
                        place,
                        parameter: param.name.name.clone(),
                        value: value.clone(),
                        wanted,
                    });
                }
            }
        }
        self.function.call_named(args, names, call, cx)
    }
}

fn is_named_in(message: &str, value: &Value) -> bool {
    let name = match value {
        Value::Text(_) => value.to_string(),
        Value::Int(_) | Value::Number(_) | Value::Truth(_) | Value::Target(_) | Value::Roll(_) => value.described(),
        _ => return false,
    };
    let goes_on = |rest: &str| rest.starts_with(|next: char| next.is_ascii_digit() || matches!(next, '.' | '/'));
    message.match_indices(&name).any(|(start, _)| !goes_on(&message[start + name.len()..]))
}

fn wanted(default: &Expr, value: &Value) -> Option<&'static str> {
    match (&default.kind, value) {
        (ExprKind::Target { .. }, Value::Target(_) | Value::Roll(_)) => None,
        (ExprKind::Target { .. }, _) => Some("a target"),
        (ExprKind::Number(_), Value::Target(_) | Value::Text(_)) => Some("a number"),
        (ExprKind::Truth(_), Value::Int(_) | Value::Number(_) | Value::Text(_)) => Some("true or false"),
        _ => None,
    }
}

impl Runner<'_> {
    /// The same fault, told of the author's own argument. `work` is what failed.
    pub(in crate::script) fn traced<T>(&mut self, fault: Fault, work: &mut dyn FnMut(&mut Self) -> Result<T>) -> Fault {
        let bundled = &self.session.definitions.bundled;
        let Some(inside) = fault.span.filter(|span| fault.cause == Cause::Mistake && bundled.contains(&span.source))
        else {
            return fault;
        };
        let suspects = Arc::default();
        let watched = Arc::new(self.watched_globals(&fault.message, &suspects));
        let usual = std::mem::replace(&mut self.session.cx.globals, watched);
        self.session.cx.forget();
        let again = work(self).err();
        self.session.cx.globals = usual;
        self.session.cx.forget();
        let mut suspects = std::mem::take(&mut *suspects.lock().unwrap_or_else(PoisonError::into_inner));
        // Threads find them in any order.
        suspects.order_by_key(|suspect| (suspect.wanted.is_none(), suspect.call.start, suspect.place));
        let culprit = suspects.first().filter(|first| first.wanted.is_some() || suspects.len() == 1);
        match culprit.and_then(|culprit| self.blamed(culprit, &fault)) {
            Some(blamed) if again.is_some_and(|again| again.message == fault.message) => {
                blamed.related(inside, "in the library")
            }
            _ => fault,
        }
    }

    fn watched_globals(&self, message: &str, suspects: &Arc<Mutex<Vec<Suspect>>>) -> Vec<Option<Global>> {
        let (definitions, mut globals) = (&self.session.definitions, self.session.cx.globals.to_vec());
        let authors = definitions.scopes.iter().filter(|(scope, _)| !definitions.libraries.contains(scope));
        for defined in authors.flat_map(|(_, names)| names.values()) {
            if definitions.bundled.contains(&defined.span.source)
                && let Some(Global::Function(function)) = &mut globals[defined.slot]
                && let Ok(statements) = syntax::parse(self.session.sources.text(defined.span), defined.span)
                && let [Stmt { kind: StmtKind::Define(definition), .. }] = &statements[..]
            {
                let (params, message) = (definition.params.clone().unwrap_or_default(), message.to_owned());
                let watched = Watched { function: function.clone(), params, message, suspects: suspects.clone() };
                *function = Arc::new(Closure::new(Arc::new(watched), Default::default()));
            }
        }
        globals
    }

    fn blamed(&self, culprit: &Suspect, fault: &Fault) -> Option<Fault> {
        let Suspect { call, place, parameter, value, wanted } = culprit;
        let (call, _) = syntax::parse_formatted(self.session.sources.text(*call), *call).ok()?;
        let ExprKind::Call { args, .. } = &call.kind else { return None };
        let argument = &args.get(*place)?.value;
        let Some(wanted) = wanted else {
            let blamed = Fault::new(format!("`{parameter}` cannot be {value}: {}", fault.message)).at(argument.span);
            // The library's advice on its own `match` is for its author.
            return Some(
                fault.help.iter().fold(blamed, |blamed, help| blamed.help(help.split(";\n").next().unwrap_or(help))),
            );
        };
        let blamed = value.unfit(&format!("`{parameter}`"), wanted).at(argument.span);
        let written = self.session.sources.text(argument.span);
        let is_term = matches!(argument.kind, ExprKind::Number(_) | ExprKind::Name(_) | ExprKind::Field { .. });
        let spelling = match (*wanted, value, &argument.kind) {
            ("a target", _, _) if value.is_numeric() && is_term => format!("{written}+"),
            ("a target", _, _) if value.is_numeric() => format!("({written})+"),
            ("a number", _, ExprKind::Target { threshold, .. }) => self.session.sources.text(threshold.span).to_owned(),
            ("true or false", Value::Int(flag @ (0 | 1)), ExprKind::Number(_)) => (*flag == 1).to_string(),
            _ => return Some(blamed),
        };
        Some(blamed.help(format!("write `{parameter}: {spelling}`")).fix(argument.span, spelling))
    }
}
