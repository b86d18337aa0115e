//! A value as the kind that its place needs, or an error that says what it is instead.

use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Kind, Native, Op, Value, Verdict};
use crate::number::Number;

impl Value {
    /// `what` names the role that it must fill, such as "a threshold".
    pub fn number(&self, what: &str) -> Result<Number> {
        self.to_number().ok_or_else(|| self.unfit(what, "a number"))
    }

    pub fn whole(&self, what: &str) -> Result<i64> {
        self.to_i64().ok_or_else(|| match self {
            Self::Number(number) if number.exact().is_some_and(|exact| exact.denom().is_one()) => {
                Fault::because(Cause::Limit, format!("{what} is past the limit of 9 * 10^18"))
                    .help("use a smaller number")
            }
            Self::Number(_) => self.unfit(what, "a whole number").help("round it first, with floor, ceil or round"),
            _ => self.unfit(what, "a whole number"),
        })
    }

    /// A whole number from 0 up.
    pub fn natural(&self, what: &str) -> Result<u64> {
        let negative =
            || Fault::new(format!("{what} cannot be negative, but it is {self}")).help("max(0, ...) stops it at 0");
        self.whole(what)?.try_into().map_err(|_| negative())
    }

    pub fn truth(&self, what: &str) -> Result<bool> {
        match self {
            Self::Truth(truth) => Ok(*truth),
            Self::Int(_) | Self::Number(_) => Err(self
                .unfit(what, "true or false")
                .help("compare the number with something, as in x >= 4, or write a target: 4+")),
            _ if Verdict::of(self).is_some() => {
                Err(self.unfit(what, "true or false").help("compare the result: (a vs b) == win"))
            }
            _ => Err(self.unfit(what, "true or false")),
        }
    }

    pub fn items(&self, what: &str) -> Result<&[Self]> {
        match self {
            Self::List(list) => Ok(&list.items),
            Self::Roll(roll) if matches!(roll.kind, Kind::Map { op: Op::Native(Native { name: "..", .. }), .. }) => {
                Err(self.unfit(what, "a list").help("to go through dice, list them: [d4, d6, d8, d10, d12]"))
            }
            _ => Err(self
                .unfit(what, "a list")
                .help("write a list as [1, 2, 3], a range as 1..6, or a pool's dice as dice(3d6)")),
        }
    }

    #[cold]
    pub fn unfit(&self, what: &str, wanted: &str) -> Fault {
        Fault::new(format!("{what} must be {wanted}, but it is {}", self.described()))
    }

    /// Such as `the number 3`.
    pub fn described(&self) -> String {
        let kind = match self {
            Self::Nothing => return "missing".to_owned(),
            Self::Truth(_) => return self.to_string(),
            Self::Function(_) => return "a function".to_owned(),
            Self::Unit(_) => return "a unit".to_owned(),
            Self::Hand(_) => return "a rolled pool".to_owned(),
            Self::Int(_) | Self::Number(_) => "number",
            Self::Text(_) => "text",
            Self::Target(_) => "target",
            Self::List(_) => "list",
            Self::Record(_) => "record",
            Self::Roll(_) => "roll",
        };
        format!("the {kind} {self}")
    }
}
