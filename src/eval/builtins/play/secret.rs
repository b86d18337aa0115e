//! `in_secret`.

use crate::diagnostic::{Fault, Result};
use crate::model::{Call, Choice, Context, Options, Value};

pub(super) fn in_secret(call: Call, cx: &mut Context) -> Result<Value> {
    let [ours, theirs] = call.args else { unreachable!("called with two arguments") };
    let sides = [options(ours, "`ours`", cx)?, options(theirs, "`theirs`", cx)?];
    Ok(Choice { options: Options::Secret(sides), enemy: false, site: call.span, wording: None }.value())
}

fn options(given: &Value, what: &str, cx: &mut Context) -> Result<Value> {
    let options = match given {
        Value::List(_) => given.clone(),
        Value::Hand(hand) => Value::list(hand.dice(cx)?.0.to_vec()),
        Value::Record(_) => return Err(given.unfit(what, "a list of options").help("to pick a name, write: keys(…)")),
        _ => return Err(given.unfit(what, "a list of options")),
    };
    cx.budget.spend(100 + 10 * options.parts().count() as u64)?;
    if options.parts().next().is_none() {
        Err(Fault::new(format!("{what} has nothing to pick in secret, since its list of options is empty"))
            .help("give it an option that is always there, such as \"pass\""))
    } else if let Some(roll) = options.parts().find(|option| option.has_dice()) {
        Err(Fault::new(format!("an option of `in_secret` must be a plain value, but {roll} has dice to throw")).help(
            "pick a name, and look its dice up afterwards: { roll picks = in_secret(keys(dice), …); dice[picks[1]] }",
        ))
    } else {
        Ok(options)
    }
}
