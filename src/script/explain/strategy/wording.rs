//! The figures and lists in advice, as a player would say them.

use crate::number::format::thousands;

/// The options, or the states, that are named in one line.
pub(super) const MOST_NAMED: usize = 8;
pub(super) const LONGEST_SOURCE: usize = 60;
pub(super) const LISTED: &str = "The best option in every state is listed by --format csv.";

pub(super) fn how_often(times: f64) -> String {
    match figure(times).as_str() {
        "0" => "best play never comes to it".to_owned(),
        "1" => "made once a game".to_owned(),
        times => format!("made about {times} times a game"),
    }
}

/// What a short rule loses, unless that is nothing.
pub(super) fn caveat(score: f64, best: f64, is_chance: bool) -> Option<String> {
    let loss = Some((best - score).abs()).filter(|loss| *loss > 1e-9 * best.abs().max(1e-3))?;
    let (loss, score) = if is_chance {
        (format!("{} points", figure(100.0 * loss)), format!("{}%", figure(100.0 * score)))
    } else {
        (figure(loss), figure(score))
    };
    Some(format!("This short rule is not quite the best: it loses about {loss}, and scores about {score}. {LISTED}"))
}

/// To three figures.
pub(super) fn figure(x: f64) -> String {
    let rounded: f64 = format!("{x:.2e}").parse().unwrap_or(x);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// What is merely close never shows as 0% or 100%.
pub(super) fn percent(share: f64) -> String {
    match share * 100.0 {
        near if near > 99.9 && near < 100.0 - 1e-9 => "over 99.9%".to_owned(),
        near if near > 0.0 && near < 0.1 => "under 0.1%".to_owned(),
        other => format!("{}%", (other * 10.0).round() / 10.0),
    }
}

/// `a`, `a or b`, `a, b or c`.
pub(super) fn any_of(mut items: Vec<String>) -> String {
    if items.len() > MOST_NAMED {
        let others = items.split_off(MOST_NAMED - 1).len();
        items.push(format!("{} others", thousands(others as u64)));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}
