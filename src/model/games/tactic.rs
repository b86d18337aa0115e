//! How one side makes its choices under `play`.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::{Fault, Result, Span};
use crate::model::{Choice, Closure, Code, Context, Fingerprint, Name, Tag, Value};

/// Places among a choice's options.
pub(crate) type Places = SmallVec<[u32; 8]>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tactic {
    pub style: Style,
    /// Outermost first, which is the order in which they apply.
    pub limits: Vec<Limit>,
}

/// How a side picks among the options that its limits leave.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Style {
    #[default]
    Best,
    Random,
    /// A function that scores the state at the end of a step.
    Habit(Value),
    Search,
}

/// `never` or `always`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Limit {
    pub forced: bool,
    pub names: Vec<Value>,
}

impl Tactic {
    pub const RANDOM: Self = Self { style: Style::Random, limits: Vec::new() };

    /// `what` names its role, such as "`ours`".
    pub fn read(value: &Value, what: &str) -> Result<Self> {
        let style = match value {
            Value::Nothing => Style::Best,
            Value::Text(text) if text.text.eq_ignore_ascii_case("best") => Style::Best,
            Value::Text(text) if text.text.eq_ignore_ascii_case("random") => Style::Random,
            Value::Text(text) if text.text.eq_ignore_ascii_case("search") => Style::Search,
            Value::Function(function) => {
                let limited = function.script().and_then(|(code, _)| (code as &dyn Any).downcast_ref::<Limited>());
                match limited {
                    Some(Limited(tactic)) => return Ok(tactic.clone()),
                    None if function.signature().starts_with("best(rule, by") => Style::Best,
                    None => Style::Habit(value.clone()),
                }
            }
            _ => {
                return Err(value.unfit(what, "a tactic").help(
                    "a tactic is \"best\", \"random\" or \"search\",\na habit, which scores a state: g => g.ours - g.theirs\nor one of those with a limit: never(\"parry\"), always(\"fire\", \"random\")",
                ));
            }
        };
        Ok(Self { style, limits: Vec::new() })
    }

    /// What [`Self::read`] reads. It prints as it would be written.
    pub fn value(&self) -> Value {
        let habit = if let Style::Habit(habit) = &self.style { Some(habit.clone()) } else { None };
        Closure::new(Arc::new(Limited(self.clone())), habit.into_iter().collect()).value()
    }

    pub fn limited(mut self, limit: Limit) -> Self {
        self.limits.insert(0, limit);
        self
    }

    /// Whether it plays for the game's score.
    pub fn aims(&self) -> bool {
        matches!(self.style, Style::Best | Style::Search)
    }

    /// The options that it may take. A limit that would leave none is passed over.
    pub fn allowed(&self, choice: &Choice) -> Places {
        let mut allowed: Places = (0..choice.count() as u32).collect();
        for Limit { forced, names } in &self.limits {
            let is_named = |option: u32| names.iter().any(|name| choice.is_called(option as usize, name));
            let left: Places = allowed.iter().copied().filter(|option| is_named(*option) == *forced).collect();
            if !left.is_empty() {
                allowed = left;
            }
        }
        allowed
    }
}

impl Limit {
    pub fn word(&self) -> &'static str {
        if self.forced { "always" } else { "never" }
    }
}

impl fmt::Display for Tactic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((limit, inner)) = self.limits.split_first() else {
            return match &self.style {
                Style::Best => f.write_str("\"best\""),
                Style::Random => f.write_str("\"random\""),
                Style::Search => f.write_str("\"search\""),
                Style::Habit(_) => f.write_str("a habit"),
            };
        };
        let names = if let [only] = &limit.names[..] { only.clone() } else { Value::list(limit.names.clone()) };
        let (names, inner) = (names.datum().literal(), Self { style: self.style.clone(), limits: inner.to_vec() });
        if inner == Self::default() {
            write!(f, "{}({names})", limit.word())
        } else {
            write!(f, "{}({names}, {inner})", limit.word())
        }
    }
}

/// A tactic as a value.
#[derive(Debug)]
struct Limited(Tactic);

impl Code for Limited {
    fn id(&self) -> Fingerprint {
        Fingerprint::of(Tag::Tactic, self.signature())
    }

    fn signature(&self) -> String {
        self.0.to_string()
    }

    fn call(&self, _: &[Value], _: &[Value], _: &[Name], _: Span, _: &mut Context) -> Result<Value> {
        Err(Fault::new(format!("{} is a tactic, which cannot be called", self.0))
            .help(format!("give it to a side: play(…, ours: {})", self.0)))
    }
}
