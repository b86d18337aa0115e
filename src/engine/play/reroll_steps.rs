//! `may_reroll` spelled out as throws and plain choices, so that every tactic can make it.
//!
//! Best play has a smaller graph of its own for it, in `rerolls.rs`.

use std::sync::Arc;

use crate::diagnostic::{Result, Span};
use crate::model::{
    Choice, Closure, Code, Context, Detail, Fingerprint, Hand, Kind, Name, Options, Pool, Roll, Tag, Value, Wording,
    values::faces,
};
use crate::sorting::Sorting;

/// `rule` starts with a `may_reroll`. This is the same rule, with no choice in it but listed ones.
pub(in crate::engine) fn spelled_out(rule: &Value) -> Result<Value> {
    let (Some((roll, _, then)), Some(choice)) = (rule.as_bind(), Choice::at_start_of(rule)) else {
        unreachable!("called for a choice")
    };
    let rerolling = Rerolling { choice: choice.clone(), has_seen: false };
    let Options::Rerolls { dice, times, .. } = &choice.options else { unreachable!("called for re-rolls") };
    let none = Value::list(vec![Value::list(Vec::new()); dice.len()]);
    let source = rerolling.throw(&none, *times as i64, &Value::list(Vec::new()))?;
    Ok(Roll::value(Kind::Bind { source, then: then.clone() }, roll.span))
}

/// It holds the dice that lie on the table, as a list for each kind, the re-rolls left, and all the faces.
#[derive(Debug)]
struct Rerolling {
    choice: Choice,
    /// Whether it waits for the player's pick, and not for dice.
    has_seen: bool,
}

impl Rerolling {
    fn kinds(&self) -> (&[(Value, u32)], u64) {
        let Options::Rerolls { dice, up_to, .. } = &self.choice.options else { unreachable!("made for re-rolls") };
        (dice, *up_to)
    }

    fn waiting(&self, source: Value, has_seen: bool, held: [Value; 3]) -> Value {
        let then = Closure::new(Arc::new(Self { choice: self.choice.clone(), has_seen }), held.into());
        Roll::value(Kind::Bind { source, then }, self.choice.site)
    }

    fn rolled(&self, pool: Value) -> Value {
        Roll::value(Kind::Hands { pool, site: Fingerprint::of(Tag::Rethrow, self.choice.site) }, self.choice.site)
    }

    /// Throws the dice that are not kept.
    fn throw(&self, kept: &Value, times: i64, faces: &Value) -> Result<Value> {
        let thrown = self.kinds().0.iter().zip(kept.parts()).map(|((die, count), kept)| {
            Ok(match *count as usize - kept.parts().count() {
                0 => Value::list(Vec::new()),
                again => self.rolled(Pool::of(Value::count(again), die.clone(), self.choice.site)?),
            })
        });
        let source = Value::list(thrown.collect::<Result<_>>()?);
        Ok(self.waiting(source, false, [kept.clone(), Value::Int(times), faces.clone()]))
    }

    fn settled(&self, dice: &Value, faces: &Value) -> Value {
        self.rolled(Hand::whole(dice.parts().flat_map(Value::parts).cloned().collect(), faces.clone()))
    }

    /// The choice of what to keep, with fewer dice thrown again first.
    fn offer(&self, dice: &[Vec<Value>], cx: &mut Context) -> Result<Value> {
        let up_to = self.kinds().1 as usize;
        let mut ways: Vec<(Vec<Vec<Value>>, Vec<&Value>)> = vec![(vec![Vec::new(); dice.len()], Vec::new())];
        for (kind, alike) in
            dice.iter().enumerate().flat_map(|(kind, own)| own.chunk_by(|a, b| a == b).map(move |it| (kind, it)))
        {
            cx.budget.spend((ways.len() * alike.len()) as u64 * 300)?;
            let more = ways.iter().flat_map(|way| {
                (0..=alike.len().min(up_to - way.1.len())).map(move |again| {
                    let (mut kept, mut thrown) = way.clone();
                    kept[kind].extend_from_slice(&alike[again..]);
                    thrown.extend(&alike[..again]);
                    (kept, thrown)
                })
            });
            ways = more.collect();
        }
        ways.order_by_key(|(_, thrown)| thrown.len());
        let label = |(_, thrown): &(_, Vec<&Value>)| match &thrown[..] {
            [] => "keep all".to_owned(),
            _ => format!("re-roll {}", thrown.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")),
        };
        let labels = (cx.detail != Detail::Chances).then(|| ways.iter().map(label).collect());
        let wording = labels.map(|labels| Box::new(Wording { labels: Some(labels), known: Vec::new() }));
        let options = ways.into_iter().map(|(kept, _)| Value::list(kept.into_iter().map(Value::list).collect()));
        let choice =
            Choice { options: Options::Listed(Value::list(options.collect())), wording, ..self.choice.clone() };
        Ok(Roll::value(Kind::Choice(Box::new(choice)), self.choice.site))
    }
}

impl Code for Rerolling {
    fn id(&self) -> Fingerprint {
        let (dice, up_to) = self.kinds();
        let kinds = dice.iter().map(|(die, count)| die.id().then(Value::Int((*count).into()).id()));
        Fingerprint::of(Tag::Rethrow, (self.choice.site, up_to, self.has_seen)).then_all(kinds)
    }

    fn signature(&self) -> String {
        "may_reroll(…)".to_owned()
    }

    fn call(&self, held: &[Value], args: &[Value], _: &[Name], _: Span, cx: &mut Context) -> Result<Value> {
        let [lying, Value::Int(times), known] = held else { unreachable!("built by `waiting`") };
        if self.has_seen {
            return if args[0] == *lying {
                Ok(self.settled(lying, known))
            } else {
                self.throw(&args[0], times - 1, known)
            };
        }
        let (mut dice, mut possible) = (Vec::new(), known.parts().cloned().collect::<Vec<_>>());
        for (kept, thrown) in lying.parts().zip(args[0].parts()) {
            let mut own: Vec<Value> = kept.parts().cloned().collect();
            if let Value::Hand(hand) = thrown {
                let (shown, faces) = hand.dice(cx)?;
                own.extend_from_slice(shown);
                possible.extend(faces.parts().cloned());
            }
            own.order_by(|a, b| b.cmp(a));
            dice.push(own);
        }
        cx.budget.spend(300 + 60 * possible.len() as u64)?;
        let (lying, known) =
            (Value::list(dice.iter().cloned().map(Value::list).collect()), faces::all_of(possible.iter()));
        if *times == 0 {
            return Ok(self.settled(&lying, &known));
        }
        Ok(self.waiting(self.offer(&dice, cx)?, true, [lying, Value::Int(*times), known]))
    }
}
