//! The playtest report.

use super::{Kind, roll};
use crate::answer::{Answer, Datum, Distribution, Playtest, Worth};
use crate::number::Number;
use crate::render::document::{Block, Chances, Column, Content, Grid, Layout};
use crate::render::json_tree::{Node, Object};
use crate::render::phrases::{Worst, brief, full};
use crate::render::rows::Rows;

/// A state may have hundreds of fields.
const MOST_CHARTS: usize = 6;

impl<'a> Kind<'a> for &'a Playtest {
    fn blocks(&self, _: &Answer, digits: Option<u32>) -> Vec<Block<'a>> {
        let [ours, theirs] = &self.tactics;
        let sides = if self.decisions[1] > 0.0 {
            format!("ours plays {ours}, and theirs {theirs}")
        } else {
            format!("ours plays {ours}")
        };
        let score = match &self.score {
            Some(score) => {
                let (aim, figure) = (if self.aims_low { "low" } else { "high" }, shown(score, digits));
                format!("The mean score is {figure}, and ours wants it {aim}.")
            }
            None => "To see what each option is worth, give `play` a score with `by`.".to_owned(),
        };
        let mut blocks = vec![Block::Summary(format!("playtest: {sides}. {}", score.trim_end_matches('.')))];
        let parts = roll::parts(&self.result);
        let changing = parts.iter().filter(|(_, part)| part.outcomes.len() > 1 || parts.len() == 1).take(MOST_CHARTS);
        let results = changing.map(|(field, part)| (field.clone().unwrap_or("result".to_owned()), *part));
        let length = self.length.iter().map(|(item, roll)| (length_name(item), roll));
        for (name, roll) in results.chain(length) {
            let layout = Layout::Field { among_others: true };
            blocks.push(Block::Chances(Chances { rolls: vec![(name, roll)], layout }));
            blocks.extend(roll::summary(roll, digits).map(Block::Summary));
        }
        if !self.options.is_empty() {
            blocks.push(Block::Table(grid(self, digits)));
        }
        blocks.extend(notes(self).into_iter().map(Block::Summary));
        blocks
    }

    fn json(&self, answer: &'a Answer) -> Object<'a> {
        let roll = |roll: &'a Distribution| Node::Object(Object::default().distribution(roll, true));
        let figure = |object: Object<'a>, [name, exact, error]: [&'a str; 3], number: &Option<Number>| {
            let object = object.maybe(name, number.as_ref().map(Number::to_f64));
            object
                .maybe(exact, number.as_ref().and_then(Number::fraction))
                .maybe(error, number.as_ref().and_then(Number::error))
        };
        let option = |worth: &Worth| {
            let object = Object::default().with("side", worth.side()).with("option", worth.option.as_deref());
            let object = object.with("offered", rounded(worth.offered)).with("taken", rounded(worth.taken));
            let object = figure(object, ["without", "without_exact", "without_error"], &worth.without);
            Node::Object(figure(object, ["loss", "loss_exact", "loss_error"], &worth.loss))
        };
        let object =
            Object::reached("playtest", answer).with("ours", &*self.tactics[0]).with("theirs", &*self.tactics[1]);
        let mut object =
            figure(object, ["score", "score_exact", "score_error"], &self.score).node("result", roll(&self.result));
        if let Some((_, length)) = &self.length {
            object = object.node("length", roll(length));
        }
        let object = object.with("decisions", self.decisions.map(rounded).to_vec());
        object.node("options", Node::List(self.options.iter().map(option).collect())).closed(answer)
    }

    fn rows(&self, rows: &mut Rows) {
        rows.headings(["side", "figure", "option", "value"]);
        let mut row = |side: &str, figure: &str, option: &str, value: Datum| {
            let cells = vec![side.to_owned(), figure.to_owned(), rows.text(option), rows.cell(&value)];
            rows.row(cells, &Worst::of([&value]));
        };
        let times = |times: f64| Datum::Text(format!("{:?}", rounded(times)));
        self.score.iter().for_each(|score| row("", "mean score", "", Datum::Number(score.clone())));
        let result = self.score.iter().map(|_| ("chance of result", &self.result));
        for (figure, roll) in result.chain(self.length.iter().map(|(_, roll)| ("chance of length", roll))) {
            roll.iter().for_each(|(outcome, chance)| row("", figure, &outcome.cell(None), Datum::Number(chance)));
        }
        for worth in &self.options {
            let (side, option) = (worth.side(), worth.option.as_deref().unwrap_or_default());
            let names = if worth.option.is_some() {
                row(side, "offered per game", option, times(worth.offered));
                row(side, "taken per game", option, times(worth.taken));
                ["score without it", "loss without it"]
            } else {
                row(side, "decisions per game", option, times(worth.offered));
                ["score at random", "loss at random"]
            };
            for (figure, number) in names.into_iter().zip([&worth.without, &worth.loss]) {
                number.iter().for_each(|number| row(side, figure, option, Datum::Number(number.clone())));
            }
        }
    }

    fn stands_apart(&self) -> bool {
        true
    }
}

fn shown(number: &Number, digits: Option<u32>) -> String {
    if number.error().is_some() { number.cell(digits) } else { full(number, digits) }
}

/// `turns played`, if the step calls its item `turn`.
fn length_name(item: &str) -> String {
    let is_word = item.len() > 3 && item.chars().all(char::is_alphabetic) && !item.ends_with('s');
    format!("{}s played", if is_word { item } else { "step" })
}

/// A count of visits has no bound of its own, so it shows no more digits than are sure to be worth reading.
fn rounded(times: f64) -> f64 {
    format!("{times:.5e}").parse().unwrap_or(times)
}

fn grid(report: &Playtest, digits: Option<u32>) -> Grid {
    let column = |heading: &str, content, cell: &dyn Fn(&Worth) -> String| Column {
        heading: heading.to_owned(),
        cells: report.options.iter().map(cell).collect(),
        content,
    };
    let share = |worth: &Worth| match 100.0 * worth.taken / worth.offered {
        _ if worth.option.is_none() => String::new(),
        0.0 => "never".to_owned(),
        share if share < 0.5 => "<1%".to_owned(),
        share if (99.5..100.0 - 1e-9).contains(&share) => ">99%".to_owned(),
        share => format!("≈{share:.0}%"),
    };
    let figure = |number: &Option<Number>| number.as_ref().map_or("?".to_owned(), |number| brief(number, digits));
    let mut columns = vec![
        column("side", Content::Words, &|worth| worth.side().to_owned()),
        column("option", Content::Words, &|worth| worth.option.clone().unwrap_or("(all skill)".to_owned())),
        column("taken", Content::Numbers, &share),
        column("a game", Content::Numbers, &|worth| format!("≈{:.1}", worth.taken)),
    ];
    if report.score.is_some() {
        columns.push(column("score without", Content::Numbers, &|worth| figure(&worth.without)));
        columns.push(column("side loses", Content::Numbers, &|worth| figure(&worth.loss)));
    }
    let mut worst = Worst::default();
    report.options.iter().filter_map(|worth| worth.loss.as_ref()).for_each(|loss| worst.see(loss));
    Grid { columns, key: None, worst }
}

/// What a designer should take from the table.
fn notes(report: &Playtest) -> Vec<String> {
    let mut notes = Vec::new();
    if report.options.iter().any(|worth| worth.option.is_some()) {
        notes.push("taken is the share of the times that it is offered".to_owned());
    }
    if report.options.iter().any(|worth| worth.option.is_none()) {
        notes.push("without its skill, a side picks at random".to_owned());
    }
    let is_idle = |worth: &&Worth| {
        let sure = |loss: &Number| loss.to_f64() + loss.error().unwrap_or(0.0) <= 1e-9;
        worth.option.is_some() && worth.loss.as_ref().is_some_and(sure)
    };
    let idle = report.options.iter().filter(is_idle);
    let idle: Vec<_> =
        idle.map(|worth| format!("{} ({})", worth.option.as_deref().unwrap_or_default(), worth.side())).collect();
    if !idle.is_empty() {
        notes.push(format!("nothing is lost without {}", idle.join(", ")));
    }
    if report.score.is_some() && report.options.iter().any(|worth| worth.loss.is_none()) {
        notes.push("a game marked ? may never end, or needs more work than the limit allows: --effort 10".to_owned());
    }
    notes
}
