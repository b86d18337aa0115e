//! A `never` or an `always` that names no option would change nothing, so it is refused.

use crate::diagnostic::{Cause, Fault, Result, Span, nearest};
use crate::engine::sample::play::offers;
use crate::model::{Choice, Context, Goal, Value};
use crate::prob::OrderedMap;

const MOST_NAMED: usize = 12;

/// `offered` are the names that each side is known to have been offered, with true for the enemy's.
pub(super) fn check(goal: &Goal, offered: &[(bool, Value)], cx: &mut Context) -> Result<()> {
    let mut missing = Vec::new();
    for enemy in [false, true] {
        for limit in &goal.tactic(enemy).limits {
            let names = limit.names.iter().filter(|name| !offered.contains(&(enemy, (*name).clone())));
            missing.extend(names.map(|name| (enemy, limit.word(), name)));
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    // One side's limits may keep the game from the choice that the other's are for, so these games have none.
    let mut seen = OrderedMap::<(bool, String), Span>::default();
    let mut note = |choice: &Choice| {
        let options = 0..choice.count();
        missing
            .retain(|(enemy, _, name)| *enemy != choice.enemy || !options.clone().any(|it| choice.is_called(it, name)));
        for name in options.filter_map(|option| choice.name(option)) {
            seen.entry((choice.enemy, name.to_owned())).or_insert(choice.site);
        }
        missing.is_empty()
    };
    match offers(&goal.rule, (goal.span, 5000), &mut note, cx) {
        Err(fault) if fault.cause != Cause::Limit => return Err(fault),
        _ => {}
    }
    let Some(&(enemy, word, name)) = missing.first() else { return Ok(()) };
    let [side, other] = if enemy { ["theirs", "ours"] } else { ["ours", "theirs"] };
    let name = name.datum().cell(None);
    let fault = Fault::new(format!("`{word}` names `{name}`, but no choice of `{side}` offers that")).at(goal.span);
    if let Some(site) = seen.get(&(!enemy, name.clone())) {
        return Err(fault
            .related(*site, format!("`{other}` makes this choice"))
            .help(format!("write: {other}: {word}(…)")));
    }
    let own = || seen.iter().filter(|((its, _), _)| *its == enemy).map(|((_, name), site)| (name.as_str(), *site));
    let near = nearest(&name, own().map(|(name, _)| name));
    let Some((_, site)) = own().find(|(name, _)| near.is_none_or(|near| near == *name)) else {
        return Err(
            fault.help("no option of that side has a name. Name them where they are offered: choose(move: …, fire: …)")
        );
    };
    let names = own().map(|(name, _)| name).take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    let fault = fault.related(site, format!("a choice of `{side}`"));
    Err(match near {
        Some(near) => fault.misspelt(&name, near),
        None => fault.help(format!("the options of `{side}` are: {names}")),
    })
}
