//! One real throw, die by die.

use serde_json::{Value, json};

use super::Kind;
use crate::answer::{Answer, Beat, Datum, DiceGroup, Fate, Throw, ThrownDie};
use crate::render::Paint;
use crate::render::document::{Block, Span};
use crate::render::json_tree::{Node, Object};
use crate::render::phrases::in_words;
use crate::render::rows::Rows;
use crate::render::words::{one_line, thousands};

impl<'a> Kind<'a> for &'a Throw {
    fn blocks(&self, _: &Answer, digits: Option<u32>) -> Vec<Block<'a>> {
        if !self.story.is_empty() {
            return vec![Block::Outline(story(self, digits))];
        }
        vec![Block::Steps { groups: steps(self), result: self.result.cell(digits) }]
    }

    fn json(&self, answer: &'a Answer) -> Object<'a> {
        let fate = |fate| match fate {
            Fate::Kept => "kept",
            Fate::Exploded => "exploded",
            Fate::Dropped => "dropped",
            Fate::Chosen => "chosen",
            Fate::Rerolled => "rerolled",
        };
        let dice_groups = self.dice_groups.iter().map(|dice_group| {
            let dice = dice_group.dice.iter().map(|die| json!({"face": Node::of(&die.face), "fate": fate(die.fate)}));
            json!({"notation": dice_group.notation, "dice": dice.collect::<Value>()})
        });
        Object::start("roll", answer)
            .node("value", Node::of(&self.result))
            .with("handfuls", dice_groups.collect::<Value>())
            .any("story", self.story.iter().map(beat))
            .maybe("unlisted", Some(self.unlisted).filter(|&more| more > 0))
            .with("seed", self.seed)
    }

    fn rows(&self, rows: &mut Rows) {
        if !self.story.is_empty() {
            rows.write(["depth", "what happens"]);
            return story(self, rows.digits)
                .iter()
                .for_each(|(depth, line)| rows.write([depth.to_string(), rows.text(line)]));
        }
        let row = [rows.expression(), rows.cell(&self.result), rows.text(&in_words(&steps(self)))];
        rows.write(["expression", "result", "dice"]);
        rows.write(row);
    }
}

fn beat((groups, beat): &(usize, Beat)) -> Object<'_> {
    let object = Object::default().with("after_handfuls", *groups);
    match beat {
        Beat::Step { depth, name, item } => {
            object.with("event", "step").with("depth", *depth).with("name", &**name).node("item", Node::of(item))
        }
        Beat::Change { place, before, after } => object
            .with("event", "change")
            .with("place", &**place)
            .node("before", Node::of(before))
            .node("after", Node::of(after)),
        Beat::Over => object.with("event", "over"),
    }
}

/// A game, with a line for each step: who decided what, the dice, and what changed.
fn story(throw: &Throw, digits: Option<u32>) -> Vec<(usize, String)> {
    let (mut lines, mut told, mut depth_now) = (Vec::<(usize, String, Vec<String>)>::new(), 0, 0);
    let end = (throw.dice_groups.len(), Beat::Over);
    for (groups, beat) in throw.story.iter().chain([&end]) {
        let mut events = events(&throw.dice_groups[std::mem::replace(&mut told, *groups)..*groups]);
        if let Beat::Change { place, before, after } = beat {
            events.push(format!("{place} {} → {}", before.cell(digits), after.cell(digits)));
        }
        match lines.last_mut() {
            _ if events.is_empty() => {}
            Some((depth, _, own)) if *depth + 1 == depth_now || (*depth == 0 && depth_now == 0 && own.is_empty()) => {
                own.extend(events)
            }
            _ => lines.push((depth_now, String::new(), events)),
        }
        match beat {
            Beat::Step { depth, name, item } => {
                let name = if matches!(item, Datum::Number(_)) { name.as_str() } else { "" };
                lines.push((*depth, format!("{name} {}", item.cell(digits)).trim().to_owned(), Vec::new()));
                depth_now = depth + 1;
            }
            Beat::Over => {
                lines.push((0, String::new(), Vec::new()));
                depth_now = 0;
            }
            Beat::Change { .. } => {}
        }
    }
    // An inner step in which nothing happens, such as that of a unit that is gone, is left out.
    let is_idle = |place: usize| {
        let (depth, name, events) = &lines[place];
        events.is_empty()
            && (name.is_empty() || (*depth > 0 && lines.get(place + 1).is_none_or(|next| next.0 <= *depth)))
    };
    let line = |(depth, name, events): &(usize, String, Vec<String>)| {
        let joint = if name.is_empty() || events.is_empty() { "" } else { " — " };
        (*depth, one_line(&format!("{name}{joint}{}", events.join("; "))))
    };
    let more = (throw.unlisted > 0).then(|| (0, format!("and {} more throws", thousands(throw.unlisted))));
    let result = (0, format!("Result: {}", one_line(&throw.result.cell(digits))));
    (0..lines.len())
        .filter(|place| !is_idle(*place))
        .map(|place| line(&lines[place]))
        .chain(more)
        .chain([result])
        .collect()
}

/// Picks by one side in a row are one event.
fn events(groups: &[DiceGroup]) -> Vec<String> {
    let is_pick = |group: &DiceGroup| group.dice.iter().all(|die| die.fate == Fate::Chosen);
    let event = |run: &[DiceGroup]| {
        let dice: Vec<String> = run.iter().flat_map(|group| &group.dice).map(|own| die(own).0).collect();
        format!("{}: {}", run[0].notation, dice.join(if is_pick(&run[0]) { ", " } else { " " }))
    };
    dice_groups(groups).chunk_by(|a, b| is_pick(a) && a.notation == b.notation).map(event).collect()
}

fn steps(throw: &Throw) -> Vec<Vec<Span>> {
    let spans = |group: DiceGroup| {
        [(one_line(&group.notation) + ":", Paint::Dim)].into_iter().chain(group.dice.iter().map(die)).collect()
    };
    let more =
        (throw.unlisted > 0).then(|| vec![(format!("and {} more throws", thousands(throw.unlisted)), Paint::Dim)]);
    dice_groups(&throw.dice_groups).into_iter().map(spans).chain(more).collect()
}

/// The groups as they would lie on a table: dice that were thrown one by one for a pool lie together.
fn dice_groups(groups: &[DiceGroup]) -> Vec<DiceGroup> {
    let results = |dice_group: &DiceGroup| {
        dice_group.dice.iter().filter(|die| matches!(die.fate, Fate::Kept | Fate::Dropped)).count()
    };
    let mut shown: Vec<DiceGroup> = Vec::new();
    for dice_group in groups.iter().filter(|dice_group| !dice_group.dice.is_empty()) {
        if let Some(start) = shown.len().checked_sub(results(dice_group)).filter(|start| start + 1 < shown.len())
            && shown[start..].iter().all(|one| results(one) == 1 && one.notation == shown[start].notation)
            && is_gathering(&dice_group.notation)
        {
            let dice: Vec<_> = shown.drain(start + 1..).flat_map(|one| one.dice).collect();
            shown[start].dice.extend(dice);
        }
        shown.push(dice_group.clone());
    }
    shown
}

/// Whether the pool's dice are themselves rolls, which the groups before it show.
fn is_gathering(notation: &str) -> bool {
    notation.contains(" of ") || notation.contains("!!")
}

/// A die as it fell: `4`, `6!` or `(1 dropped)`.
fn die(die: &ThrownDie) -> Span {
    let face = one_line(&die.face.cell(None));
    match die.fate {
        Fate::Kept => (face, Paint::Plain),
        Fate::Exploded => (face + "!", Paint::Plain),
        Fate::Chosen => (face, Paint::Bold),
        Fate::Dropped => (format!("({face} dropped)"), Paint::Dim),
        Fate::Rerolled => (format!("({face} re-rolled)"), Paint::Dim),
    }
}
