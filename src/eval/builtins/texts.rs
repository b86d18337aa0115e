//! Reading what a cell's text holds.

use super::Entry;
use super::sheets::cell_value;
use crate::diagnostic::{Fault, Result};
use crate::model::Takes::{Ending, Outcome};
use crate::model::{Call, Context, Name, Native, Record, Value, values::notation};
use crate::sheet::{self, Keyword, folded};

const GROUP: &str = "Texts";

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "keywords",
        group: GROUP,
        signature: "keywords(text)",
        about: "A record of the keywords that a text lists, between commas, semicolons or line breaks. Each has its value, or else is true. To ask after just one, write: \"Burst\" in text.",
        examples: &[r#"keywords("Assault 2; Anti-Vehicle 4+, Burst")"#],
        params: &["text"],
        run: Some(&Native::new("keywords", &[Ending], |call, cx| with_text(call, cx, keywords))),
    },
    Entry {
        name: "split",
        group: GROUP,
        signature: "split(text, separator)",
        about: "The parts of a text, each read as a cell of a sheet is. A blank part keeps its place, as a text.",
        examples: &[r#"split("0/2R", "/")"#],
        params: &["text", "separator"],
        run: Some(&Native::new("split", &[Ending, Outcome], |call, cx| with_text(call, cx, split))),
    },
    Entry {
        name: "numbers",
        group: GROUP,
        signature: "numbers(text)",
        about: "The numbers in a text, in order. A dash is a minus sign unless it follows a letter or a number.",
        examples: &[r#"numbers("0/2R")"#, r#"numbers("3:2")"#],
        params: &["text"],
        run: Some(&Native::new("numbers", &[Ending], |call, cx| {
            with_text(call, cx, |text, call, _| match &call.args[0] {
                number @ (Value::Int(_) | Value::Number(_)) => Ok(Value::list(vec![number.clone()])),
                _ => Ok(Value::list(sheet::numbers(text)?.into_iter().map(Value::from).collect())),
            })
        })),
    },
    Entry {
        name: "contains",
        group: GROUP,
        signature: "contains(text, part)",
        about: "Whether the part occurs anywhere in the text, with the same letter case.",
        examples: &[r#"contains("0/2R", "R")"#],
        params: &["text", "part"],
        run: Some(&Native::new("contains", &[Ending, Outcome], |call, cx| {
            with_text(call, cx, |text, call, _| Ok(Value::Truth(text.contains(part(&call.args[1], "the part")?))))
        })),
    },
    Entry {
        name: "refuse",
        group: GROUP,
        signature: "refuse(message, help: none)",
        about: "Stops with an error of your own, for a rule that is given what it cannot answer.",
        examples: &[r#"armour(kind) = match kind { "light": 5+, "heavy": 3+, else: refuse("no armour is {kind}") }"#],
        params: &["message", "help?"],
        run: Some(&Native::new("refuse", &[Outcome], |call, _| {
            let fault = Fault::new(part(&call.args[0], "the message")?);
            let help = call.args[1].given().map(|help| part(help, "`help`")).transpose()?;
            Err(help.into_iter().fold(fault, Fault::help))
        })),
    },
];

fn part<'a>(value: &'a Value, what: &str) -> Result<&'a str> {
    match value {
        Value::Text(text) if !text.text.is_empty() => Ok(&text.text),
        other => Err(other.unfit(what, "a text with something in it")),
    }
}

/// A column of texts may have a cell that is a lone number or target, which is then read as it is written.
fn with_text(call: Call, cx: &mut Context, read: fn(&str, Call, &mut Context) -> Result<Value>) -> Result<Value> {
    let what = format!("what `{}` is given", call.native.name);
    let text = match &call.args[0] {
        Value::Text(text) => text.text.clone(),
        figure @ (Value::Int(_) | Value::Number(_) | Value::Target(_)) => figure.to_string(),
        dice @ Value::Roll(_) if notation::is_dice(dice) && !dice.to_string().contains('[') => {
            return Err(dice.unfit(&what, "a text").help(
                "a cell such as D2 is dice; to keep a sheet's cells as they are typed, write: sheet(file, as_text: true)",
            ));
        }
        Value::Roll(_) => return Ok(call.once_thrown(0)),
        Value::Hand(hand) => {
            let mut args = call.args.to_vec();
            args[0] = hand.total(cx)?;
            return call.native.call(&mut args, call.span, cx);
        }
        list @ Value::List(_) => return Err(list.unfit(&what, "a text").help("to look in a list, write: x in list")),
        other => return Err(other.unfit(&what, "a text")),
    };
    cx.budget.spend(200 + 100 * text.len() as u64)?;
    let value = read(&text, call, cx)?;
    value.within_limits().map(|()| value)
}

/// As a cell is read.
fn as_cell(text: &str, call: Call, cx: &mut Context) -> Result<Value> {
    let meaning = sheet::read(text);
    if let sheet::Meaning::Flawed(flaw) = meaning {
        return Err(flaw.fault(&format!("the text {}", call.args[0]), text));
    }
    cell_value(&meaning, text, 0, call.span, cx)
}

fn split(text: &str, call: Call, cx: &mut Context) -> Result<Value> {
    let separator = part(&call.args[1], "the separator")?;
    let parts = text.split(separator).map(str::trim).filter(|part| !(part.is_empty() && separator == " "));
    Ok(Value::list(parts.map(|part| as_cell(part, call, cx)).collect::<Result<_>>()?))
}

/// True, if it has none.
pub(super) fn keyword_value(keyword: &Keyword, call: Call, cx: &mut Context) -> Result<Value> {
    keyword.value.map_or(Ok(Value::Truth(true)), |value| as_cell(value, call, cx))
}

fn keywords(text: &str, call: Call, cx: &mut Context) -> Result<Value> {
    let mut fields: Vec<(Name, Value)> = Vec::new();
    for keyword in sheet::keywords(text) {
        cx.budget.spend(2000 + 30 * fields.len() as u64)?;
        let (name, value) = (keyword.field(), keyword_value(&keyword, call, cx)?);
        match fields.iter().find(|(known, _)| folded(known.as_str()).eq(folded(&name))) {
            None => fields.push((Name::new(&name), value)),
            Some((_, known)) if *known == value => {}
            Some((_, known)) => {
                return Err(Fault::new(format!("the text {text:?} has `{name}` twice, as {known} and as {value}"))
                    .help("list it once, or take the text apart with split(text, \",\")"));
            }
        }
    }
    Ok(Record::value(fields.into_iter().collect()))
}
