//! Best play: a short rule for readers, and every state for programs and spreadsheets.

use serde_json::{Value, json};

use super::{Kind, table};
use crate::answer::{Answer, Datum, Plan, Strategy};
use crate::render::document::Block;
use crate::render::heat_map::HeatMap;
use crate::render::json_tree::{Node, Object};
use crate::render::phrases::Worst;
use crate::render::rows::Rows;

impl<'a> Kind<'a> for &'a Strategy {
    fn blocks(&self, answer: &Answer, digits: Option<u32>) -> Vec<Block<'a>> {
        let chart = |chart| {
            let look = &*answer.look;
            Block::HeatMap(HeatMap::new(chart, look, digits).into(), table::grid(chart, look, false, digits))
        };
        let mut blocks = (&self.remarks[..]).blocks(answer, digits);
        blocks.extend(self.chart.as_ref().map(chart));
        blocks
    }

    fn json(&self, answer: &'a Answer) -> Object<'a> {
        let choices = Node::List(self.plans.iter().map(choice).collect());
        let object = (&self.remarks[..]).json(answer).node("choices", choices);
        let Some(chart) = &self.chart else { return object };
        object.node("chart", Node::Object(table::fields(Object::default(), chart, &answer.look)))
    }

    fn rows(&self, rows: &mut Rows) {
        let mut names: Vec<&str> = Vec::new();
        for fact in self.plans.iter().flat_map(|plan| &plan.facts) {
            names.extend((!names.contains(&&*fact.name)).then_some(&*fact.name));
        }
        let own = ["take", "visits per game", "mean score from here"];
        let has_mixes = self.plans.iter().flat_map(|plan| &plan.states).any(|state| state.share.is_some());
        let own = own.into_iter().chain(has_mixes.then_some("share of picks"));
        rows.headings(["choice", "line", "chooser"].into_iter().chain(names.iter().copied()).chain(own));
        for plan in &self.plans {
            let facts: Vec<_> = names.iter().map(|name| plan.facts.iter().find(|fact| fact.name == *name)).collect();
            let start = [rows.text(plan.place.text()), plan.place.line().to_string(), plan.chooser().to_owned()];
            for (place, state) in plan.states.iter().enumerate() {
                let known = facts.iter().map(|fact| fact.and_then(|fact| fact.of(place)));
                let mut cells = start.to_vec();
                cells.extend(known.map(|value| value.map(|value| rows.cell(value)).unwrap_or_default()));
                cells.push(rows.text(&plan.options[state.take as usize].name));
                cells.push(format!("{:?}", rounded(state.visits)));
                cells.push(state.score.as_ref().map(|score| rows.number(score)).unwrap_or_default());
                let share = state.share.as_ref().map_or(1.0, |(share, _)| rounded(*share));
                cells.extend(has_mixes.then(|| format!("{share:?}")));
                rows.row(cells, &Worst::of(&state.score.clone().map(Datum::Number)));
            }
        }
    }
}

/// A count of visits has no bound of its own, so it shows no more digits than are sure to be worth reading.
fn rounded(visits: f64) -> f64 {
    format!("{visits:.8e}").parse().unwrap_or(visits)
}

fn choice(plan: &Plan) -> Node<'_> {
    let options = plan
        .options
        .iter()
        .map(|option| json!({"name": option.name, "times": rounded(option.times), "needed": option.needed}));
    let state = move |place: usize| {
        let state = &plan.states[place];
        let known = plan.facts.iter().filter_map(|fact| Some((&*fact.name, Node::of(fact.of(place)?))));
        let score = state.score.as_ref();
        Object::default()
            .node(
                "known",
                Node::Object(known.fold(Object::default(), |object, (name, value)| object.node(name, value))),
            )
            .with("take", &*plan.options[state.take as usize].name)
            .maybe("share", state.share.as_ref().map(|(share, _)| rounded(*share)))
            .maybe("share_exact", state.share.as_ref().and_then(|(_, exact)| exact.as_ref()?.fraction()))
            .with("visits", rounded(state.visits))
            .maybe("score", score.map(|score| score.to_f64()))
            .maybe("score_exact", score.and_then(|score| score.fraction()))
            .maybe("score_error", score.and_then(|score| score.error()))
    };
    let object = Object::default().with("source", plan.place.text()).at(&plan.place).with("chooser", plan.chooser());
    Node::Object(
        object
            .with("options", options.collect::<Value>())
            .node("states", Node::Many(plan.states.len(), Box::new(state))),
    )
}
