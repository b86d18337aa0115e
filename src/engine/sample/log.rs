//! The dice of one throw, noted down for `roll` to show, and the story of the game that they are thrown in.

use crate::answer::{Beat, DiceGroup, Fate, ThrownDie};
use crate::model::{Choice, Goal, Mark, Value};

const MOST_HANDFULS: usize = 200;
const MOST_IN_A_GAME: usize = 3000;

#[derive(Default)]
pub(super) struct Log {
    pub dice_groups: Vec<DiceGroup>,
    pub unlisted: u64,
    /// Each beat with the number of groups before it.
    pub story: Vec<(usize, Beat)>,
    /// For each `in_turn` under way, its state as the story last told it.
    states: Vec<Value>,
}

impl Log {
    fn is_full(&self) -> bool {
        self.dice_groups.len().max(self.story.len())
            >= if self.story.is_empty() { MOST_HANDFULS } else { MOST_IN_A_GAME }
    }

    pub fn is_in_a_game(&self) -> bool {
        !self.states.is_empty()
    }

    pub fn note<'a>(&mut self, notation: impl ToString, dice: impl IntoIterator<Item = &'a (Value, Fate)>) {
        if self.is_full() {
            self.unlisted += 1;
            return;
        }
        let dice = dice.into_iter().map(|(face, fate)| ThrownDie { face: face.datum(), fate: *fate }).collect();
        self.dice_groups.push(DiceGroup { notation: notation.to_string(), dice });
    }

    pub fn choice(&mut self, choice: &Choice, option: String, goal: &Goal) {
        let who =
            [["choose", "enemy chooses"], ["ours", "theirs"]][usize::from(goal.playtest)][usize::from(choice.enemy)];
        self.note(who, [&(Value::text(option, 0), Fate::Chosen)]);
    }

    pub fn mark(&mut self, mark: &Mark, depth: usize) {
        if self.is_full() {
            return;
        }
        let groups = self.dice_groups.len();
        // `until` has ended the game before the step that was about to begin.
        if mark.over && mark.taken < mark.items().parts().count() {
            self.story.pop_if(|(_, beat)| matches!(beat, Beat::Step { depth: its, .. } if *its == depth));
        }
        // An inner `in_turn` mostly goes on with the same state, whose changes are then told once.
        let told = self.states.iter().rev().find(|told| is_alike(told, &mark.state)).cloned();
        self.states.truncate(depth);
        self.states.iter_mut().filter(|told| is_alike(told, &mark.state)).for_each(|told| *told = mark.state.clone());
        self.states.push(mark.state.clone());
        if let Some(told) = told {
            let name = Mark::names(&mark.plan).map(|[state, _]| state).unwrap_or_default();
            changes(String::new(), &told, &mark.state, &mut |place, before, after| {
                let place = if place.is_empty() { name.clone() } else { place.trim_start_matches('.').to_owned() };
                self.story.push((
                    groups,
                    Beat::Change { place, before: before.labelled().datum(), after: after.labelled().datum() },
                ));
            });
        }
        match mark.items().parts().nth(mark.taken).filter(|_| !mark.over) {
            Some(item) => {
                self.story.push((groups, Beat::Step { depth, name: mark.item_name(), item: item.labelled().datum() }))
            }
            None if depth == 0 => {
                self.states.clear();
                self.story.push((groups, Beat::Over));
            }
            None => {}
        }
    }
}

fn is_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Record(a), Value::Record(b)) => a.names().next() == b.names().next(),
        _ => {
            matches!(a, Value::List(_)) == matches!(b, Value::List(_))
                && !matches!((a, b), (Value::Record(_), _) | (_, Value::Record(_)))
        }
    }
}

/// Visits each smallest place that differs, with its path.
fn changes(path: String, before: &Value, after: &Value, visit: &mut impl FnMut(&str, &Value, &Value)) {
    match (before, after) {
        _ if before == after => {}
        (Value::Record(old), Value::Record(new)) if old.names().eq(new.names()) => {
            for ((name, before), after) in old.fields.iter().zip(after.parts()) {
                changes(format!("{path}.{name}"), before, after, visit);
            }
        }
        (Value::List(old), Value::List(new))
            if old.items.len() == new.items.len() && old.items.iter().all(|item| matches!(item, Value::Record(_))) =>
        {
            for (place, (before, after)) in (1..).zip(old.items.iter().zip(&new.items)) {
                let label = if let Value::Record(row) = before { row.label() } else { None };
                changes(
                    label.map_or(format!("{path}[{place}]"), |label| format!("{path}.{label}")),
                    before,
                    after,
                    visit,
                );
            }
        }
        _ => visit(&path, before, after),
    }
}
