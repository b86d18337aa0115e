//! `best`, `play` with its tactics, and `track`.

use crate::diagnostic::{Fault, Result};
use crate::engine;
use crate::model::{Call, Context, Goal, Limit, Tactic, Value};

pub(super) fn best(call: Call, cx: &mut Context) -> Result<Value> {
    let [rule, by, aim] = call.args else { unreachable!("called with three arguments") };
    engine::settled(goal(rule, by, aim, call)?, cx)
}

pub(super) fn play(call: Call, cx: &mut Context) -> Result<Value> {
    let [rule, ours, theirs, by, aim] = call.args else { unreachable!("called with five arguments") };
    let tactics = [Tactic::read(ours, "`ours`")?, Tactic::read(theirs, "`theirs`")?];
    engine::settled(Goal { tactics, playtest: true, ..goal(rule, by, aim, call)? }, cx)
}

fn goal(rule: &Value, by: &Value, aim: &Value, call: Call) -> Result<Goal> {
    if !matches!(by, Value::Nothing | Value::Function(_)) {
        let is_aim = matches!(by, Value::Text(text) if matches!(&*text.text, "high" | "low"));
        let help = if is_aim { format!("write: aim: {by}") } else { "write, for example: by: x => x >= 10".to_owned() };
        return Err(by.unfit("`by`", "a function that scores an outcome").help(help));
    }
    let low = match aim {
        Value::Nothing => false,
        Value::Text(text) if matches!(&*text.text, "high" | "low") => text.text == "low",
        _ => return Err(aim.unfit("`aim`", "\"high\" or \"low\"")),
    };
    Ok(Goal { by: by.clone(), low, ..Goal::of(rule.clone(), call.span) })
}

/// `never` and `always`.
pub(super) fn limited(call: Call, forced: bool) -> Result<Value> {
    let [options, tactic] = call.args else { unreachable!("called with two arguments") };
    let names = match options.labelled() {
        Value::List(names) => names.items.clone(),
        name => vec![name],
    };
    let limit = Limit { forced, names };
    if let Some(function) = limit.names.iter().find(|name| matches!(name, Value::Function(_))) {
        let word = limit.word();
        return Err(Fault::new(format!("`{word}` takes the name of an option, but this is {}", function.described()))
            .help(format!("put the name in quotes: {word}(\"fire\")")));
    }
    Ok(Tactic::read(tactic, "`tactic`")?.limited(limit).value())
}

pub(super) fn track(call: Call, cx: &mut Context) -> Result<Value> {
    let [game, reading] = call.args else { unreachable!("called with two arguments") };
    if !matches!(reading, Value::Function(_)) {
        return Err(reading.unfit("`reading`", "a function").help("it takes the state: track(game, g => g.models)"));
    }
    engine::track(game, reading, call.span, cx)
}
