//! A decision that is left to a player, until `best` settles it.
//!
//! A choice is always the source of a [`Kind::Bind`], and its outcome is the option as it is, not yet thrown. So an
//! operation reaches through it as it does through `if`, and a pool that is chosen stays a pool.

use std::sync::{Arc, LazyLock};

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Closure, Code, Context, Fingerprint, Kind, Meta, Name, Roll, Tag, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    pub options: Options,
    pub enemy: bool,
    /// Where it is written, which tells it from a like choice elsewhere.
    pub site: Span,
    /// Only when it is to be shown.
    pub wording: Option<Box<Wording>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Options {
    /// The items of a list, or the fields of a record.
    Listed(Value),
    /// The player's list and the enemy's, from which both pick at once. An option is a pair, row by row.
    Secret([Value; 2]),
    /// Which of a pool's dice to throw again.
    Rerolls {
        pool: Value,
        /// Each kind of die in it, and how many there are.
        dice: Vec<(Value, u32)>,
        up_to: u64,
        times: u64,
    },
}

/// What the author would call a choice's options and its circumstances.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wording {
    /// The items of the list as they are written, if it is written out.
    pub labels: Option<Arc<[String]>>,
    /// The names in sight where it is made.
    pub known: Vec<(Name, Value)>,
}

/// How much of a game is kept once it is solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Detail {
    #[default]
    Chances,
    /// What is thrown and chosen, to show one game.
    Moves,
    /// And what is known at each choice, to show the strategy.
    Strategy,
}

impl Choice {
    pub fn value(self) -> Value {
        let site = self.site;
        unthrown(Roll::value(Kind::Choice(Box::new(self)), site), site)
    }

    /// The choice that a rule starts with.
    pub fn at_start_of(rule: &Value) -> Option<&Self> {
        if let Some(Kind::Choice(choice)) = rule.as_bind()?.1.kind() { Some(choice) } else { None }
    }

    pub(in crate::model) fn meta(&self) -> Meta {
        let start = Meta::of(Tag::Choice, (self.site, self.enemy));
        let meta = match &self.options {
            Options::Listed(options) => start.with(options),
            Options::Secret(sides) => start.with_all(sides),
            Options::Rerolls { pool, up_to, times, .. } => {
                start.with_id(Fingerprint::of(Tag::Rerolls, (up_to, times))).with(pool)
            }
        };
        match &self.wording {
            Some(wording) => meta.with_all(wording.known.iter().map(|(_, value)| value)),
            None => meta,
        }
    }

    /// Each side's own part of a secret choice, the player's first.
    pub fn sides(&self) -> Option<[Self; 2]> {
        let Options::Secret(sides) = &self.options else { return None };
        let side = |enemy| Options::Listed(sides[usize::from(enemy)].clone());
        Some([false, true].map(|enemy| Self { options: side(enemy), enemy, site: self.site, wording: None }))
    }

    fn secret_lists(&self) -> Option<[&[Value]; 2]> {
        let Options::Secret([Value::List(ours), Value::List(theirs)]) = &self.options else { return None };
        Some([&ours.items, &theirs.items])
    }

    /// The option of a secret choice in which the sides take these.
    pub fn pair(&self, [ours, theirs]: [u32; 2]) -> usize {
        ours as usize * self.secret_lists().map_or(0, |[_, columns]| columns.len()) + theirs as usize
    }

    /// What the rule goes on with after a listed option or a pair.
    pub fn outcome(&self, option: usize) -> Value {
        let Some([ours, theirs]) = self.secret_lists() else { return self.option(option).clone() };
        Value::list(vec![ours[option / theirs.len()].clone(), theirs[option % theirs.len()].clone()])
    }

    /// How many options it lists.
    pub fn count(&self) -> usize {
        match &self.options {
            Options::Listed(Value::Record(named)) => named.fields.len(),
            Options::Listed(Value::List(list)) => list.items.len(),
            _ => 0,
        }
    }

    /// Whether its options are written with names.
    pub fn has_fields(&self) -> bool {
        matches!(self.options, Options::Listed(Value::Record(_)))
    }

    /// What rewritten code offers in place of the option with this number, where that is the rest of a rule.
    pub fn stand_in(number: usize) -> i64 {
        number as i64 - (1 << 38)
    }

    /// Whether its options have neither names nor their own values, so that a tactic could not tell them.
    pub fn hides_its_options(&self) -> bool {
        matches!(&self.options, Options::Listed(Value::List(list)) if list.items.first() == Some(&Value::Int(Self::stand_in(1))))
    }

    /// One of its listed options.
    pub fn option(&self, option: usize) -> &Value {
        match &self.options {
            Options::Listed(Value::Record(named)) => &named.fields[option].1,
            Options::Listed(Value::List(list)) => &list.items[option],
            _ => unreachable!("only listed options have places"),
        }
    }

    /// The name that an option is given, or the text or the row of a sheet that it is.
    pub fn name(&self, option: usize) -> Option<&str> {
        match (&self.options, self.option(option)) {
            (Options::Listed(Value::Record(named)), _) => Some(named.fields[option].0.as_str()),
            (_, Value::Text(text)) => Some(&text.text),
            (_, Value::Record(row)) => row.label(),
            _ => None,
        }
    }

    /// Whether `never` or `always` means this option by `name`. One with no name goes by its value.
    pub fn is_called(&self, option: usize, name: &Value) -> bool {
        match (self.name(option), name) {
            (Some(own), Value::Text(name)) => own == name.text,
            (own, _) => own.is_none() && self.option(option) == name,
        }
    }

    /// Such as "the choice between move and fire".
    pub fn described(&self) -> String {
        const MOST: usize = 5;
        let mut labels: Vec<String> = (0..self.count().min(MOST)).map(|option| self.label(option)).collect();
        let last = if self.count() > MOST { Some("others".to_owned()) } else { labels.pop() };
        match last.filter(|_| labels.iter().all(|label| label.len() <= 30) && !labels.is_empty()) {
            Some(last) => format!("the choice between {} and {last}", labels.join(", ")),
            None => "this choice".to_owned(),
        }
    }

    /// What to call one of its listed options.
    pub fn label(&self, option: usize) -> String {
        let written = self.wording.as_ref().and_then(|wording| wording.labels.as_ref()?.get(option));
        match (&self.options, written) {
            (Options::Listed(Value::Record(named)), _) => named.fields[option].0.to_string(),
            (Options::Listed(Value::List(list)), written) => match &list.items[option] {
                Value::Text(text) if written.is_none_or(|written| written.starts_with('"')) => text.text.clone(),
                Value::Record(row) if let (Some(label), None) = (row.label(), written) => label.to_owned(),
                other => written.cloned().unwrap_or_else(|| other.to_string()),
            },
            _ => String::new(),
        }
    }

    /// The error for a question about a rule that still holds a choice.
    #[cold]
    pub fn unsettled(&self) -> Fault {
        let who = if self.enemy { "the enemy" } else { "the player" };
        let who = if matches!(self.options, Options::Secret(_)) { "each side" } else { who };
        Fault::because(Cause::Unsettled, format!("this has no chances yet, because they depend on what {who} chooses"))
            .at(self.site)
            .label("no `best` settles this choice")
            .help("put `best` round the whole rule, as in P(best(…)) or mean(best(…))")
    }
}

/// A rule that ends in whatever `source` gives, with any dice in that still to be thrown.
pub(in crate::model) fn unthrown(source: Value, span: Span) -> Value {
    Roll::value(Kind::Bind { source, then: SAME.clone() }, span)
}

impl Closure {
    /// Whether it is the end of [`unthrown`], with nothing done after it.
    pub fn only_hands_on(&self) -> bool {
        self.id() == SAME.id()
    }
}

static SAME: LazyLock<Closure> = LazyLock::new(|| Closure::new(Arc::new(Same), Default::default()));

#[derive(Debug)]
struct Same;

impl Code for Same {
    fn id(&self) -> Fingerprint {
        Fingerprint::of(Tag::Same, ())
    }

    fn signature(&self) -> String {
        "(x) => x".to_owned()
    }

    fn call(&self, _: &[Value], args: &[Value], _: &[Name], _: Span, _: &mut Context) -> Result<Value> {
        Ok(args[0].clone())
    }
}
