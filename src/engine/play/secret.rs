//! What `in_secret` is in a game, under each side's tactic.

use super::builder::Builder;
use super::situation::Habits;
use crate::diagnostic::Result;
use crate::engine::explore::rest::Then;
use crate::engine::fast_forms::Branch;
use crate::model::{Choice, Context, Goal, Kind, Options, Places, Roll, Style, Value};
use crate::prob::game::{Secret, Step};

impl Builder<'_> {
    /// A secret choice as one step, with each side's options. A habit must have made its pick.
    pub(super) fn secret(&mut self, choice: &Choice, picks: [Option<u32>; 2]) -> Result<(Branch, [Places; 2])> {
        let (mut places, goal) = ([Places::new(), Places::new()], self.goal);
        for (side, own) in choice.sides().into_iter().flatten().enumerate() {
            places[side] = self.options(&own, picks[side])?;
        }
        self.room.plan_chart(places[0].len(), places[1].len())?;
        self.cx.budget.spend(60 * (places[0].len() * places[1].len()) as u64)?;
        let pairs = places[0].iter().flat_map(|&ours| places[1].iter().map(move |&theirs| [ours, theirs]));
        let outcomes: Vec<Value> = pairs.map(|picks| choice.outcome(choice.pair(picks))).collect();
        let step = match goal.tactics.each_ref().map(|tactic| !tactic.aims()) {
            [true, true] => Step::Throw(self.throws.even(outcomes.len(), self.cx)?),
            even => Step::Secret(Secret { rows: places[0].len() as u32, player: self.player(false), even }),
        };
        Ok((Branch { step, outcomes }, places))
    }
}

impl Habits {
    /// The pick of each side that has a habit, where `rule` starts with a secret choice. It cannot see the other's pick,
    /// so it supposes the worst reply to its own.
    pub fn picks_in_secret<'a>(
        &mut self,
        rule: &Value,
        waiting: impl Iterator<Item = &'a Then> + Clone,
        goal: &Goal,
        cx: &mut Context,
    ) -> Result<[Option<u32>; 2]> {
        let (Some((roll, _, then)), Some(choice)) = (rule.as_bind(), Choice::at_start_of(rule)) else {
            unreachable!("called for a choice")
        };
        let (mut picks, sides) = ([None; 2], choice.sides().expect("called for a secret choice"));
        for (side, own) in sides.iter().enumerate() {
            let tactic = goal.tactic(own.enemy);
            if !matches!(tactic.style, Style::Habit(_)) {
                continue;
            }
            let (allowed, other) = (tactic.allowed(own), &sides[1 - side]);
            cx.budget.spend(100 * (allowed.len() * other.count()) as u64)?;
            let among =
                |like: &Choice, options| Choice { options: Options::Listed(Value::list(options)), ..like.clone() };
            let replies = |&pick: &u32| {
                let pairs =
                    (0..other.count() as u32).map(|reply| if side == 0 { [pick, reply] } else { [reply, pick] });
                among(other, pairs.map(|picks| choice.outcome(choice.pair(picks))).collect()).value()
            };
            let source = among(own, allowed.iter().map(replies).collect()).value();
            let in_order = Roll::value(Kind::Bind { source: source.clone(), then: then.clone() }, roll.span);
            let first = Choice::at_start_of(&source).expect("it was made so");
            picks[side] = Some(allowed[self.pick((&in_order, first), waiting.clone(), tactic, cx)? as usize]);
        }
        Ok(picks)
    }
}
