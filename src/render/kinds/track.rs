//! What `track` gives, as a fan chart: the median after each step, and a band from 10% to 90%.

use super::{Kind, roll};
use crate::answer::{Answer, Datum, Distribution, Table, Track};
use crate::number::{Method, Number, fraction};
use crate::render::chart::{Fan, drawable};
use crate::render::document::{Block, Column, Content, Grid};
use crate::render::json_tree::{Node, Object};
use crate::render::phrases::{Worst, brief, chance};
use crate::render::rows::Rows;

const PERCENTILES: [&str; 3] = ["10%", "median", "90%"];

/// The reading, or one of its fields, after one step.
struct Point<'a> {
    roll: &'a Distribution,
    /// The chance of true stands for a truth.
    mean: Option<Number>,
    /// For a roll of numbers.
    percentiles: Option<[&'a Datum; 3]>,
}

impl<'a> Point<'a> {
    fn of(roll: &'a Distribution) -> Self {
        let is_numbers = roll.outcomes.iter().all(|outcome| matches!(outcome, Datum::Number(_)));
        let percentiles = is_numbers.then(|| {
            let at_least = roll.scale.at_least();
            [9, 5, 1].map(|tenths| {
                let above = Number::from(fraction::whole(tenths) / fraction::whole(10));
                let is_short = |more: &Number| match more.exact() {
                    Some(_) => more.orderings(&above).0.is_gt(),
                    None => more.to_f64() > above.to_f64() + 1e-12,
                };
                &roll.outcomes[at_least[1..].partition_point(is_short)]
            })
        });
        Self {
            roll,
            mean: roll.summary.as_ref().map(|it| it.mean.clone()).or_else(|| roll.chance_of_true()),
            percentiles,
        }
    }
}

/// Each field's name, which is empty for a reading that is no record, with its point for each step.
fn curves<'a>(track: &Track<'a>) -> Vec<(String, Vec<Option<Point<'a>>>)> {
    let steps: Vec<_> = track.0.iter().map(|(.., value)| roll::parts(value)).collect();
    let curve = |(name, _): &(Option<String>, _)| {
        let point = |parts: &Vec<(_, &'a Distribution)>| {
            parts.iter().find(|(own, _)| own == name).map(|(_, roll)| Point::of(roll))
        };
        (name.clone().unwrap_or_default(), steps.iter().map(point).collect())
    };
    steps[0].iter().map(curve).collect()
}

impl<'a> Kind<'a> for Track<'a> {
    fn blocks(&self, answer: &Answer, digits: Option<u32>) -> Vec<Block<'a>> {
        let (curves, mut worst) = (curves(self), Worst::default());
        let column = |heading: &str, content, cells| Column { heading: heading.to_owned(), cells, content };
        self.0.iter().for_each(|(_, played, _)| worst.see(played));
        let mut columns = vec![
            column("step", Content::Words, self.0.iter().map(|(item, ..)| label(item).cell(digits)).collect()),
            column("played", Content::Numbers, self.0.iter().map(|(_, played, _)| chance(played, digits)).collect()),
        ];
        let about = if matches!(answer.method, Method::Sample { .. }) { "≈" } else { "" };
        for (name, points) in &curves {
            let cells = |cell: &dyn Fn(&Point) -> Option<String>| {
                points.iter().map(|point| point.as_ref().and_then(cell).unwrap_or_default()).collect::<Vec<_>>()
            };
            points.iter().flatten().filter_map(|point| point.mean.as_ref()).for_each(|mean| worst.see(mean));
            let mean =
                |point: &Point| {
                    Some(point.mean.as_ref().map_or_else(
                        || Datum::Distribution(point.roll.clone()).cell(digits),
                        |mean| brief(mean, digits),
                    ))
                };
            let has_band = points.iter().flatten().any(|point| point.percentiles.is_some());
            let heading = [
                name.as_str(),
                if has_band {
                    "mean"
                } else if name.is_empty() {
                    "value"
                } else {
                    ""
                },
            ]
            .join(" ");
            columns.push(column(heading.trim(), Content::Words, cells(&mean)));
            if has_band {
                let at = |point: &Point, place: usize| Some(point.percentiles?[place].cell(digits));
                columns.push(column(
                    "median",
                    Content::Words,
                    cells(&|point| Some(format!("{about}{}", at(point, 1)?))),
                ));
                columns.push(column(
                    "10% to 90%",
                    Content::Words,
                    cells(&|point| Some(format!("{about}{} to {}", at(point, 0)?, at(point, 2)?))),
                ));
            }
        }
        let grid = Grid { columns, key: None, worst };
        vec![match fan(self, &curves) {
            Some(fan) => Block::Fan(Box::new(fan), grid),
            None => Block::Table(grid),
        }]
    }

    fn json(&self, answer: &'a Answer) -> Object<'a> {
        let curves = curves(self);
        let step = |(place, (item, played, value)): (usize, &(&'a Datum, &'a Number, &'a Distribution))| {
            let band = |(name, points): &(String, Vec<Option<Point<'a>>>)| {
                let [low, median, high] = points[place].as_ref()?.percentiles?.map(Node::of);
                let object = Object::default().maybe("field", Some(name.clone()).filter(|name| !name.is_empty()));
                Some(object.node("low", low).node("median", median).node("high", high))
            };
            let object = Object::default().node("item", Node::of(item)).with("played", played.to_f64());
            let object = object.maybe("played_exact", played.fraction()).maybe("played_error", played.error());
            let value = Object::default().with("kind", "distribution").distribution(value, true);
            Node::Object(object.node("value", Node::Object(value)).any("bands", curves.iter().filter_map(band)))
        };
        Object::reached("track", answer)
            .node("value", Node::List(self.0.iter().enumerate().map(step).collect()))
            .closed(answer)
    }

    fn rows(&self, rows: &mut Rows) {
        let curves = curves(self);
        let named = |name: &str, figure: &str| format!("{name} {figure}").trim().to_owned();
        let figures =
            curves.iter().flat_map(|(name, _)| ["mean"].into_iter().chain(PERCENTILES).map(move |it| named(name, it)));
        let headings: Vec<String> = ["item", "played"].map(str::to_owned).into_iter().chain(figures).collect();
        rows.headings(headings.iter().map(String::as_str));
        for (place, (item, played, _)) in self.0.iter().enumerate() {
            let (mut cells, mut worst) = (vec![rows.cell(&label(item)), rows.number(played)], Worst::default());
            worst.see(played);
            for point in curves.iter().map(|(_, points)| points[place].as_ref()) {
                let mean = point.and_then(|point| point.mean.as_ref());
                mean.into_iter().for_each(|mean| worst.see(mean));
                cells.push(mean.map(|mean| rows.number(mean)).unwrap_or_default());
                let percentiles = point.and_then(|point| point.percentiles);
                cells.extend(percentiles.map(|all| all.map(|outcome| rows.cell(outcome))).unwrap_or_default());
            }
            rows.row(cells, &worst);
        }
    }

    fn stands_apart(&self) -> bool {
        true
    }
}

/// A row of a sheet goes by its first field, which is its name.
fn label(item: &Datum) -> Datum {
    match item {
        Datum::Record(fields) if let Some((_, name @ Datum::Text(_))) = fields.first() => name.clone(),
        _ => item.clone(),
    }
}

/// None unless some curve can be drawn.
fn fan(track: &Track, curves: &[(String, Vec<Option<Point>>)]) -> Option<Fan> {
    let middle = |point: &Option<Point>| {
        let point = point.as_ref()?;
        point.percentiles.map(|all| all[1].clone()).or_else(|| point.mean.clone().map(Datum::Number))
    };
    let drawn: Vec<_> =
        curves.iter().filter(|(_, points)| points.iter().all(|point| middle(point).is_some())).collect();
    let band = |point: &Option<Point>| {
        point.as_ref()?.percentiles.and_then(|[low, _, high]| drawable(low).zip(drawable(high)))
    };
    let name = |name: &str| Datum::Text(if name.is_empty() { "value" } else { name }.to_owned());
    let rows: Vec<Datum> = track.0.iter().map(|(item, ..)| label(item)).collect();
    // Steps lie in their own order, whatever numbers they are for.
    let rises = rows.windows(2).all(|pair| drawable(&pair[0]).zip(drawable(&pair[1])).is_some_and(|(a, b)| a < b));
    let medians = Table {
        row_name: "step".to_owned(),
        column_name: None,
        rows: rows.into_iter().map(|row| if rises { row } else { Datum::Text(row.cell(None)) }).collect(),
        columns: drawn.iter().map(|(own, _)| name(own)).collect(),
        cells: (0..track.0.len())
            .map(|step| drawn.iter().filter_map(|(_, points)| middle(&points[step])).collect())
            .collect(),
    };
    (!drawn.is_empty())
        .then(|| Fan { medians, bands: drawn.iter().map(|(_, points)| points.iter().map(band).collect()).collect() })
}
