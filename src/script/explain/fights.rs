//! Says how a fight was read: its units, the order in which they strike, and how it ends.

use super::explainer::{Explainer, MOST_REMARKS};
use super::words::{self, counted, with_fraction};
use crate::diagnostic::Result;
use crate::model::{Fight, Unit, Value};

const SIDES: [&str; 2] = ["a", "b"];

impl Explainer<'_> {
    pub(super) fn field_of_fight(&mut self, fight: &Fight, name: &str, depth: usize) -> Result<()> {
        self.fight(fight, depth)?;
        let meaning = match name.strip_suffix("_units") {
            Some(side) => format!("`.{name}` is the models left in each unit of side {side}."),
            None if name == "result" => "`.result` is win, draw or loss.".to_owned(),
            None => {
                format!("`.{name}` is the models that {} {name} has left.", if fight.listed { "side" } else { "unit" })
            }
        };
        self.say(depth + 1, meaning);
        Ok(())
    }

    pub(super) fn fight(&mut self, fight: &Fight, depth: usize) -> Result<()> {
        let gives = if fight.counts_rounds { "the number of rounds begun" } else { "for a" };
        let side = if fight.listed { "side" } else { "unit" };
        self.say(depth, format!("A fight between {side} a and {side} b. The result is {gives}."));
        for (side, units) in fight.sides.iter().enumerate() {
            for (place, unit) in units.iter().enumerate().take(MOST_REMARKS / 4) {
                self.unit(&format!("Unit {}", label(fight, side, place)), unit, fight.clash.is_none(), depth + 1)?;
            }
        }
        if fight.sides.iter().any(|units| units.len() > 1) {
            self.say(depth + 1, "Each hit goes to the first unit of its side that still has models.".into());
        }
        self.say(depth + 1, order(fight));
        let morale = fight.sides.iter().flatten().any(|unit| unit.morale.is_some());
        let end = match (fight.listed, morale) {
            (false, false) => "It ends when a side has no models.",
            (false, true) => "It ends when a side has no models or fails morale.",
            (true, false) => "It ends when a side has no unit left.",
            (true, true) => "A unit that fails morale leaves, and it ends when a side has no unit left.",
        };
        let rounds =
            fight.rounds.map_or(String::new(), |rounds| format!(" So is a fight that outlasts round {rounds}."));
        let draw = "It is a draw if both are beaten at once, or if neither can hurt the other.";
        self.say(depth + 1, format!("{end} {draw}{rounds}"));
        Ok(())
    }

    pub(super) fn unit(&mut self, name: &str, unit: &Unit, attacks: bool, depth: usize) -> Result<()> {
        let attack = match &unit.attack {
            _ if !attacks => String::new(),
            Value::Nothing => " It has no attack, so it needs a clash.".to_owned(),
            Value::Function(_) => " Its volley depends on the models left.".to_owned(),
            attack => {
                let hits = counted(self.mean(attack)?, "hit", "hits");
                format!(" Each attacks with {}, for {hits} a turn on average.", self.name(attack))
            }
        };
        let save = match &unit.save {
            Value::Nothing => String::new(),
            save => {
                let chance = with_fraction(&self.chance(save, true)?);
                format!(" Its save of {} stops {chance} of the hits on it.", self.name(save))
            }
        };
        let (models, wounds) = (counted(&unit.models, "model", "models"), counted(unit.wounds, "wound", "wounds"));
        let damage = words::damage(&unit.damage, unit.spill);
        self.say(depth, format!("{name}: {models} of {wounds}.{attack} A hit {damage}.{save}"));
        Ok(())
    }
}

/// Such as `a`, or `a2` in a list.
fn label(fight: &Fight, side: usize, place: usize) -> String {
    if fight.sides[side].len() > 1 { format!("{}{}", SIDES[side], place + 1) } else { SIDES[side].to_owned() }
}

fn order(fight: &Fight) -> String {
    let strikers = fight.strikers();
    match strikers[..] {
        _ if fight.clash.is_some() => {
            "Each round one roll, the clash, gives the hits that both sides score, from the models that they have left."
                .to_owned()
        }
        [_] => "Both strike at once, with the models that they had at the start of the round.".to_owned(),
        [[a_first, _], _] if fight.is_duel() => {
            let [first, second] = if a_first { SIDES } else { [SIDES[1], SIDES[0]] };
            format!("Unit {first} strikes first each round, and {second} strikes back with the models that are left.")
        }
        _ => {
            let turn = |turn: usize| {
                let places = |side: usize| (0..fight.turns[side].len()).map(move |place| (side, place));
                let due = (0..2).flat_map(places).filter(|&(side, place)| fight.turns[side][place] == turn);
                let labels: Vec<_> = due.map(|(side, place)| label(fight, side, place)).collect();
                if labels.len() > 1 { format!("{} at once", labels.join(" and ")) } else { labels.concat() }
            };
            let turns: Vec<_> = (0..strikers.len()).map(turn).collect();
            format!("Each round they strike with the models that they have by then: {}.", turns.join("; then "))
        }
    }
}
