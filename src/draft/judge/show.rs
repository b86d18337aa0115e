//! Findings in words and in JSON.

use serde_json::{Value, json};

use super::claim::{Claim, Finding};
use crate::answer::{Body, Datum, Status};
use crate::number::Method;
use crate::render::words::{one_line, visible};
use crate::render::{self, Paint, Style};

impl Finding {
    /// What is being checked, with the variables that tell it from its neighbours.
    pub fn title(&self) -> String {
        let (name, variables) = match self {
            Self::Check(answer) => match &answer.body {
                Body::Check(check) => (check.label.as_deref().unwrap_or(answer.place.text()), &*answer.variables),
                _ => (answer.place.text(), &[][..]),
            },
            Self::Claim(claim) => (&*claim.expression, &*claim.variables),
        };
        let variables: Vec<_> = variables.iter().map(|(name, value)| format!("{name} = {}", value.literal())).collect();
        one_line(&if variables.is_empty() { name.to_owned() } else { format!("{name} ({})", variables.join(", ")) })
    }

    /// Whole lines, for a finding that did not pass. With `fixed`, its edits have been made.
    pub fn text(&self, style: &Style, fixed: bool) -> String {
        let claim = match self {
            Self::Check(answer) => return render::text::answer(answer, style),
            Self::Claim(claim) => claim,
        };
        let word = match claim.status {
            _ if fixed => Paint::Good.on("fixed", style),
            Status::Undecided => Paint::Doubtful.on("claim undecided", style),
            _ => Paint::Bad.on("claim failed", style),
        };
        let place = one_line(&claim.place.to_string());
        let details = claim.details(style, fixed).into_iter().map(|detail| format!("  {}\n", one_line(&detail)));
        format!("{place}: {word}: {}\n{}", self.title(), details.collect::<String>())
    }

    pub fn json(&self, fixed: bool) -> Value {
        match self {
            Self::Check(answer) => json!(answer),
            Self::Claim(claim) => claim.json(fixed),
        }
    }
}

impl Claim {
    fn details(&self, style: &Style, fixed: bool) -> Vec<String> {
        let Some(value) = &self.value else {
            let said = match self.edits.is_empty() {
                _ if fixed => "wrote the missing table",
                true => "there is no table below it",
                false => "there is no table below it; --fix writes one",
            };
            return [said.to_owned()].into_iter().chain(self.note.clone()).collect();
        };
        let printed = if self.printed.is_empty() { "nothing" } else { &self.printed };
        let truth = value.cell(style.digits);
        let beside = |wanted: &str| match wanted.ends_with(')') {
            _ if wanted == visible(&truth) => String::new(),
            true => format!("; it is {truth}"),
            false => format!(" ({truth})"),
        };
        let change = match &self.wanted {
            Some(wanted) if fixed => format!("{printed} → {wanted}{}", beside(wanted)),
            Some(wanted) => format!("printed {printed}, should be {wanted}{}", beside(wanted)),
            None => format!("printed {printed}, but it is {}", in_detail(value, truth)),
        };
        [change].into_iter().chain(self.note.clone()).collect()
    }

    fn json(&self, fixed: bool) -> Value {
        let status = self.status.name();
        let (file, line, column) = (self.place.file(), self.place.line(), self.place.column());
        let mut object = json!({
            "kind": "check", "source": self.expression, "status": status,
            "file": file, "line": line, "column": column, "method": self.method.name(), "printed": self.printed,
        });
        let numbers = self.value.as_ref().and_then(super::value::numbers).unwrap_or_default();
        let value = match (&self.value, &numbers[..]) {
            (Some(Datum::Distribution(_)), [one]) => Some(Datum::Number(one.clone())),
            (Some(Datum::Distribution(_)), [_, ..]) => {
                Some(Datum::List(numbers.iter().cloned().map(Datum::Number).collect()))
            }
            (value, _) => value.clone(),
        };
        let exact =
            if let [one] = &numbers[..] { one.fraction().filter(|_| self.method == Method::Exact) } else { None };
        let variables = (!self.variables.is_empty()).then(|| Datum::Record(self.variables.clone()));
        let sample = if let Method::Sample { samples, seed } = self.method { Some((samples, seed)) } else { None };
        let (heading, near) = self.place.landmark().map(|landmark| (landmark.heading, landmark.words)).unzip();
        let optional = [
            ("heading", heading.flatten().map(Value::from)),
            ("near", near.map(Value::from)),
            ("expected", self.wanted.clone().map(Value::from)),
            ("value", value.as_ref().map(|datum| json!(datum))),
            ("exact", exact.map(Value::from)),
            ("error", numbers.iter().filter_map(|number| number.error()).reduce(f64::max).map(Value::from)),
            ("samples", sample.map(|(samples, _)| samples.into())),
            ("seed", sample.map(|(_, seed)| seed.into())),
            ("variables", variables.as_ref().map(|datum| json!(datum))),
            ("note", self.note.as_deref().or(self.value.is_none().then_some("the table is missing")).map(Value::from)),
            ("fixed", fixed.then_some(true.into())),
        ];
        for (name, value) in optional {
            if let Some(value) = value {
                object[name] = value;
            }
        }
        object
    }
}

/// The value in enough detail to show why no figure could be chosen.
fn in_detail(value: &Datum, cell: String) -> String {
    match value {
        Datum::Number(number) if number.method() == Method::Float => number.with_error(),
        _ => cell,
    }
}
