//! The states of a `choose` or an `enemy_chooses`.

use smallvec::SmallVec;

use super::cases::Case;
use super::facts::Facts;
use super::wording::any_of;
use super::{Played, Sheet};
use crate::answer::Usage;
use crate::diagnostic::Result;
use crate::model::{Choice, Context, Move, Options, Record, Value};
use crate::prob::OrderedMap;
use crate::prob::game::State;

/// How an option fares, over all the states that offer it.
#[derive(Default)]
struct Standing {
    times: f64,
    /// Somewhere, nothing else is as good.
    needed: bool,
    /// Somewhere, nothing else is better.
    equal: bool,
    /// Somewhere, something else is better.
    beaten: bool,
}

pub(super) fn sheet<'a>(moves: &[(State, &Move)], played: Played<'a>, cx: &mut Context) -> Result<Sheet<'a>> {
    let (graph, picks) = (&played.playbook.game.graph, &played.playbook.solution.picks);
    let (mut facts, mut states, mut enemy) = (Facts::default(), Vec::new(), false);
    let mut options = OrderedMap::<String, Standing>::default();
    // For each state, its number in the game and the action that each of its edges is.
    let mut edges = Vec::<(State, SmallVec<[u32; 4]>)>::new();
    let mut groups = OrderedMap::<Option<&str>, Vec<Case>>::default();
    for &(state, shown) in moves {
        let Move::Choose(decision, _) = shown else { continue };
        if played.playbook.solution.values[state as usize].value.is_nan() {
            continue;
        }
        facts.add_state(decision, cx)?;
        enemy = decision.choice().enemy;
        cx.budget.spend(300 * graph.edges(state).len() as u64)?;
        let mut offered = Vec::new();
        for (place, (_, open)) in graph.edges(state).enumerate() {
            let entry = options.entry(label(decision.choice(), place));
            offered.push((entry.index(), open));
            entry.or_default();
        }
        let take = offered[picks[state as usize] as usize].0;
        for &(option, open) in &offered {
            options[option].equal |= open;
            options[option].beaten |= !open;
        }
        options[take].needed |= offered.iter().all(|&(option, open)| option == take || !open);
        let position = played.position(state, take);
        options[take].times += position.visits;
        let case = Case { state: states.len() as u32, action: take as u32, weight: position.visits };
        groups.entry(decision.purpose.map(|name| name.as_str())).or_default().push(case);
        states.push(position);
        edges.push((state, offered.iter().map(|(option, _)| *option as u32).collect()));
    }
    let heading = |purpose: Option<&str>| purpose.map_or("Otherwise".to_owned(), |name| format!("For `{name}`"));
    let leads = move |state: u32, action: u32| {
        let (from, actions) = &edges[state as usize];
        // Where a rule names an option that is not offered, its follower takes the first.
        (*from, graph.target(*from, actions.iter().position(|own| *own == action).unwrap_or(0) as u32))
    };
    let names = || options.keys().cloned();
    let is_brief = options.len() > 1 && options.len() <= 6 && names().all(|name| name.len() <= 20);
    let between = if is_brief { format!(" of {}", any_of(names().collect())) } else { String::new() };
    Ok(Sheet {
        title: format!("The {}choice{between}", if enemy { "enemy's " } else { "" }),
        leads: Box::new(leads),
        enemy,
        facts,
        states,
        groups: groups.into_iter().map(|(purpose, cases)| (heading(purpose), cases)).collect(),
        words: options.keys().cloned().collect(),
        shares: options.iter().map(|(name, standing)| (name.clone(), standing.times)).collect(),
        verdicts: verdicts(&options),
        options: options.into_iter().map(|(name, own)| Usage { name, times: own.times, needed: own.needed }).collect(),
    })
}

/// An option that is worked out, and that is a known record with some numbers changed, goes by the change.
fn label(choice: &Choice, place: usize) -> String {
    let (Options::Listed(Value::List(options)), Some(wording)) = (&choice.options, &choice.wording) else {
        return choice.label(place);
    };
    let change = |(name, known): &(crate::model::Name, Value)| {
        let (Value::Record(option), Value::Record(known)) = (&options.items[place], known) else { return None };
        let mut changes = SmallVec::new();
        for (field, value) in &option.fields {
            match (value, known.get(*field)?) {
                (new, old) if new == old => {}
                (Value::Int(new), Value::Int(old)) => changes.push((*field, Value::Int(new.checked_sub(*old)?))),
                _ => return None,
            }
        }
        let same_fields = option.fields.len() == known.fields.len();
        same_fields
            .then(|| if changes.is_empty() { name.to_string() } else { format!("{name} + {}", Record::value(changes)) })
    };
    wording.known.iter().filter(|_| wording.labels.is_none()).find_map(change).unwrap_or_else(|| choice.label(place))
}

fn verdicts(options: &OrderedMap<String, Standing>) -> Vec<String> {
    if options.len() > 1 && options.values().all(|own| !own.beaten) {
        return vec!["It makes no difference: the options are always equally good.".to_owned()];
    }
    type Test = fn(&Standing) -> bool;
    let kinds: [(Test, &str, &str); 3] = [
        (|own| !own.equal, "Never worth taking", "Another option is always better."),
        (
            |own| own.equal && own.beaten && !own.needed,
            "Never worth taking",
            "Another option is always as good or better.",
        ),
        (
            |own| own.needed && own.times == 0.0,
            "Worth taking only after a mistake",
            "Best play never comes to need it.",
        ),
    ];
    let verdict = |(fits, heading, reason): (fn(&Standing) -> bool, &str, &str)| {
        let names: Vec<String> = options.iter().filter(|(_, own)| fits(own)).map(|(name, _)| name.clone()).collect();
        (!names.is_empty()).then(|| format!("{heading}: {}. {reason}", any_of(names)))
    };
    let verdicts: Vec<String> = kinds.into_iter().filter_map(verdict).collect();
    if verdicts.is_empty() && options.len() > 1 {
        vec!["Every option is sometimes worth taking.".to_owned()]
    } else {
        verdicts
    }
}
