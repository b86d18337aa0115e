//! Tornado charts. A lowered lever's bar is hollow and a raised one's is solid, so neither is known by colour alone.

use super::frame::{CHARACTER, LINE, MARGIN, length, note_lines};
use super::{color, escape};
use crate::answer::Tornado;
use crate::render::Style;
use crate::render::tornado::{Bars, End};
use crate::render::words::shortened;

const BAR: f64 = 16.0;
const GAP: f64 = 6.0;
/// With less room than this for the bars, each label stands above its own.
const LEAST_ROOM: f64 = 140.0;

pub(super) fn draw(tornado: &Tornado, method: Option<String>, style: &Style) -> (String, f64) {
    let (Bars { rows, reach, note }, full) = (Bars::new(tornado, style.digits), f64::from(style.pixels));
    let words = |end: &End| format!("{}: {}", shortened(&end.setting, 12), end.figure);
    let widest =
        |side: usize| rows.iter().flat_map(|row| &row.ends[side]).map(|end| length(&words(end))).fold(0.0, f64::max);
    let inner = full - 2.0 * (MARGIN + GAP) - widest(0) - widest(1);
    let labels = rows.iter().map(|row| length(&row.label)).fold(0.0, f64::max) + MARGIN;
    let (beside, pitch) = if inner - labels >= LEAST_ROOM { (labels, BAR + 8.0) } else { (0.0, BAR + LINE + 4.0) };
    let room = (inner - beside).max(20.0);
    let middle = MARGIN + beside + widest(0) + GAP + reach[0] * room;
    let text = |x: f64, y: f64, look: &str, words: &str| {
        format!("<text x=\"{x:.1}\" y=\"{:.1}\"{look}>{}</text>\n", y + 12.0, escape(words))
    };
    let bar = |x: f64, y: f64, width: f64, is_raised: bool, tip: &str| {
        let (ink, look) = if is_raised { (color(0), "") } else { (color(1), " fill-opacity=\"0.3\"") };
        format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{BAR}\" fill=\"{ink}\" stroke=\"{ink}\"{look}>\
             <title>{}</title></rect>\n",
            escape(tip)
        )
    };
    let (mut shapes, mut y) = (String::new(), MARGIN / 2.0);
    for row in &rows {
        let label = shortened(&row.label, ((full - 2.0 * MARGIN) / CHARACTER) as usize);
        shapes += &text(MARGIN, y + 4.0, " font-weight=\"bold\"", &label);
        y += pitch;
        let (top, mut left, mut right) = (y - BAR - 4.0, middle, middle);
        for end in row.bars() {
            let tip = middle + end.length * room;
            (left, right) = (left.min(tip), right.max(tip));
            shapes +=
                &bar(tip.min(middle), top, (tip - middle).abs(), end.is_raised, &format!("{label}, at {}", words(end)));
        }
        shapes.extend(row.ends[0].iter().map(|end| text(left - GAP, top, " text-anchor=\"end\"", &words(end))));
        shapes.extend(row.ends[1].iter().map(|end| text(right + GAP, top, "", &words(end))));
        shapes += &format!("<path class=\"odds-axis\" d=\"M{middle:.1} {:.1}V{y:.1}\" stroke=\"#222\"/>\n", top - 4.0);
    }
    y += 10.0;
    for (x, is_raised, name) in [(MARGIN, false, "lowered"), (MARGIN + 90.0, true, "raised")] {
        shapes += &(bar(x, y, BAR, is_raised, name) + &text(x + BAR + GAP, y, "", name));
    }
    if let Some(note) = note {
        y += LINE;
        shapes += &text(MARGIN, y, "", &note);
    }
    let (lines, y) = note_lines(method, MARGIN, y + BAR, full);
    (shapes + &lines, y + MARGIN / 2.0)
}
