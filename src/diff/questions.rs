//! The questions that files ask, known by what they say and not by where they stand.

use std::mem::{Discriminant, discriminant};

use crate::answer::{Answer, Body, Datum, Status};
use crate::diagnostic::Place;
use crate::draft::Draft;
use crate::eval::builtins;
use crate::number::Method;
use crate::prob::Lookup;
use crate::render::brief;
use crate::render::words::single_spaced;
use crate::syntax::{TokenKind, tokens};

/// Every question of one version of some scripts and drafts, with its answer.
#[derive(Debug, Default)]
pub struct Questions(pub(super) Vec<Question>);

#[derive(Debug)]
pub(super) struct Question {
    pub file: String,
    /// Its [`spelling`].
    pub code: String,
    /// Those of the loops round it, with their values.
    pub variables: String,
    /// The same however it is spaced, commented or capitalised.
    pub identity: String,
    /// What it keeps through an edit: a check its label, a table its cell.
    pub likeness: Option<String>,
    pub title: String,
    pub place: Place,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub(super) enum Outcome {
    Answer(Box<Answer>),
    /// Whether a draft's printed figure is right. The true one is a question of its own.
    Claim(Status),
}

/// Only answers of one sort are worth comparing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    PrintedFigure,
    Chance,
    Value(Discriminant<Datum>),
    Other(Discriminant<Body>),
}

impl Questions {
    /// Adds a script's answer. `file` is a name that both versions of the file go by. A throw is no question.
    pub fn add(&mut self, file: &str, answer: Answer) {
        if !matches!(answer.body, Body::Throw(_)) {
            self.0.push(Question::of(file, answer));
        }
    }

    /// Adds all that a draft works out, and whether each of its printed figures is right.
    pub fn add_draft(&mut self, file: &str, draft: &Draft) {
        let first = self.0.len();
        draft.answers().iter().for_each(|answer| self.add(file, answer.clone()));
        // A claim nearly always reads as its answer does, and spelling is a good part of the work.
        let spelt: Lookup<_, _> = self.0[first..].iter().map(|one| (one.place.text(), &one.code)).collect();
        let claims = draft.findings().filter(|finding| finding.is_claim()).map(|claim| {
            let title = claim.title();
            let code = spelt.get(&*title).map_or_else(|| spelling(&title), |code| (*code).clone());
            Question {
                file: file.to_owned(),
                identity: format!("claim {code}"),
                code,
                variables: String::new(),
                likeness: None,
                title: format!("the printed figure for {title}"),
                place: claim.place().clone(),
                outcome: Outcome::Claim(claim.status()),
            }
        });
        let claims: Vec<_> = claims.collect();
        self.0.extend(claims);
    }
}

impl Question {
    pub fn sort(&self) -> Sort {
        let Outcome::Answer(answer) = &self.outcome else { return Sort::PrintedFigure };
        match &answer.body {
            Body::Value(Datum::Number(number)) if number.percent => Sort::Chance,
            Body::Value(datum) => Sort::Value(discriminant(datum)),
            body => Sort::Other(discriminant(body)),
        }
    }

    pub fn of(file: &str, answer: Answer) -> Self {
        let code = spelling(answer.place.text());
        let (kind, likeness, label) = match &answer.body {
            Body::Check(check) => ("check", check.label.clone(), check.label.clone()),
            Body::Value(_) | Body::Design(..) => ("value", None, None),
            Body::Table(_) | Body::Curves(_) => ("table", cell_of(&code), None),
            Body::Bars(_) => ("plot", None, None),
            _ => ("explain", None, None),
        };
        let named = |(name, value): &(String, Datum)| format!("{name} = {}", value.literal());
        let variables = answer.variables.iter().map(named).collect::<Vec<_>>().join(", ");
        let when = if variables.is_empty() { variables } else { format!(" ({variables})") };
        let written = label.unwrap_or_else(|| without_comments(answer.place.text()));
        Self {
            file: file.to_owned(),
            identity: format!("{kind} {code}{when}"),
            code,
            likeness: likeness.map(|likeness| format!("{kind} {likeness}{when}")),
            title: format!("{}{written}{when}", if kind == "explain" { "explain " } else { "" }),
            variables: when,
            place: answer.place.clone(),
            outcome: Outcome::Answer(Box::new(answer)),
        }
    }
}

impl Outcome {
    pub fn brief(&self) -> Option<String> {
        if let Self::Answer(answer) = self { brief(answer, None) } else { None }
    }

    pub fn method(&self) -> Method {
        if let Self::Answer(answer) = self { answer.method } else { Method::Exact }
    }
}

/// One token a line.
fn spelling(code: &str) -> String {
    let words = tokens(code).into_iter().filter(|token| token.kind != TokenKind::Comment).map(|token| {
        let word = &code[token.range];
        let any_case = matches!(token.kind, TokenKind::Keyword | TokenKind::Die) || builtins::function(word).is_some();
        if any_case { word.to_lowercase() } else { word.to_owned() }
    });
    words.collect::<Vec<_>>().join("\n")
}

/// What follows the colon of a table, in its [`spelling`].
fn cell_of(spelling: &str) -> Option<String> {
    let mut depth = 0;
    let mut words = spelling.lines().skip_while(|word| {
        depth += i32::from(matches!(*word, "(" | "[" | "{")) - i32::from(matches!(*word, ")" | "]" | "}"));
        depth > 0 || *word != ":"
    });
    words.next().map(|_| words.collect::<Vec<_>>().join("\n"))
}

fn without_comments(code: &str) -> String {
    let mut code = code.to_owned();
    let tokens = if code.contains('#') { tokens(&code) } else { Vec::new() };
    for comment in tokens.into_iter().rev().filter(|token| token.kind == TokenKind::Comment) {
        code.replace_range(comment.range, "");
    }
    single_spaced(&code)
}
