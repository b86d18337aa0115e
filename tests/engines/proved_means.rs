//! The error of a mean that is cut or sampled covers what the unseen outcomes add, or else no error is claimed.

use oddsmith::{MethodChoice, Status};

use crate::ask::{answer, number, using};

const RULES: &str = "
wait = if 4+ then 1 else 1 + wait
jackpot(n, prize) = if n == 200 then prize else if d2 == 1 then 0 else jackpot(n + 1, prize)
deep(n) = if n == 10000 then 2^10000 else if d2 == 1 then 0 else deep(n + 1)
brood = if 6+ then brood + brood else 1
rare = chance(1/10^7)
";

fn status(claim: &str, method: MethodChoice) -> Option<Status> {
    answer(&format!("{RULES}check {claim}"), using(method)).status()
}

#[test]
fn a_rare_jackpot_is_never_left_out_of_a_bound() {
    use MethodChoice::{Auto, Float, Sample};
    // Each mean is at least 1, nearly all of it from outcomes that no cut or sample meets.
    for (roll, methods) in [
        ("deep(0)", &[Auto][..]),
        ("d[0: 10^7, 10^9: 1]", &[Sample]),
        ("sample(d[0: 10^7, 10^9: 1], 1000)", &[Auto]),
        ("if rare then 10^9 else 0", &[Sample]),
        ("{ roll hit = rare; {damage: hit * 10^9} }.damage", &[Sample]),
        ("match 20d6 { 120: 10^16, else: 0 }", &[Sample]),
        ("jackpot(0, 2^200)", &[Sample]),
        ("if d6! > 600 then 10^80 else 0", &[Float, Sample]),
        ("{ roll n = wait; if n > 300 then 2^n else 0 }", &[Auto, Float, Sample]),
        ("max(0, wait - 300) * 2^300", &[Float, Sample]),
        ("2^wait / 10^6", &[Sample]),
    ] {
        for &method in methods {
            let claim = format!("mean({roll}) < 0.5");
            assert_ne!(status(&claim, method), Some(Status::Pass), "{method:?}: {claim}");
            let mean = number(&format!("{RULES}mean({roll})"), using(method));
            assert!(mean.to_f64() + mean.error().unwrap_or(0.0) >= 0.5, "{method:?}: {roll} gives {mean:?}");
        }
    }
}

#[test]
fn ordinary_means_are_proved() {
    for (roll, mean) in [
        ("3d6!", "63/5"),
        ("d6! * d6!", "441/25"),
        ("wait * wait", "4"),
        ("{ roll n = wait; n * n }", "6"),
        ("{ roll n = wait; bucket n 4+ }", "1"),
        ("{ roll r = 2d6!; count(r, 6) }", "2/5"),
        // m = 5/6 + 2m/6
        ("brood", "5/4"),
        ("casualties(d6!, wounds: 1)", "21/5"),
        ("clamp(2^wait, 0, 4)", "3"),
        ("fight_rounds(unit(1, attack: 5+), unit(3, attack: 0))", "9"),
        ("{ roll r = 30d6; if r > 104 then r[1] - r[1] + 1 else 1 }", "1"),
    ] {
        for (method, within) in [(MethodChoice::Float, "0.000001"), (MethodChoice::Sample, "1000")] {
            let claim = format!("mean({roll}) ~ {mean} within {within}");
            assert_eq!(status(&claim, method), Some(Status::Pass), "{method:?}: {claim}");
        }
    }
}

#[test]
fn a_mean_with_no_bound_says_so() {
    let mean = number(&format!("{RULES}mean((3/2)^wait)"), using(MethodChoice::Auto));
    assert!(mean.to_string().ends_with("± ?") && mean.error() == Some(f64::INFINITY), "{mean}");
    assert_eq!(status("mean((3/2)^wait) < 10^400", MethodChoice::Auto), Some(Status::Undecided));
}
