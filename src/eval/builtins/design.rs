//! The entries of the design tools. A well-formed call of `tune` or `levers` never gets here: the compiler takes it apart.

use super::Entry;
use crate::design;
use crate::diagnostic::Fault;
use crate::model::Native;
use crate::model::Takes::{Any, Total};

pub(super) const GROUP: &str = "Design";

impl Entry {
    pub(crate) fn is_design_tool(&self) -> bool {
        self.group == GROUP
    }
}

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "rules_for",
        group: GROUP,
        signature: "rules_for(wanted, among: common_rolls(), even: false)",
        about: "The ten rolls that come nearest to a list of chances, each with a target for every chance; or to another roll, each with a number added. With `even`, the targets go in equal steps.",
        examples: &["rules_for([30%, 60%, 85%], among: [d6, 2d6, d10])", "rules_for(bucket 12 4+)[1].rule"],
        params: &["wanted", "among?", "even?"],
        run: Some(&Native::new("rules_for", &[Total], |call, cx| {
            design::rules_for(&call.args[0], &call.args[1], &call.args[2], call.span, cx)
        })),
    },
    Entry {
        name: "common_rolls",
        group: GROUP,
        signature: "common_rolls(dice: [d4, d6, d8, d10, d12, d20], most: 3)",
        about: "The sums, differences, kept dice and buckets that up to `most` of these dice make, simplest first.",
        examples: &["common_rolls([d4], most: 2)"],
        params: &["dice?", "most?"],
        run: Some(&Native::new("common_rolls", &[Total], |call, cx| {
            design::common_rolls(&call.args[0], &call.args[1], call.span, cx)
        })),
    },
    Entry {
        name: "lookup",
        group: GROUP,
        signature: "lookup(x, on: d100)",
        about: "A roll that throws `on` once and reads a table, with chances as near to those of x as a table can have. It prints as that table.",
        examples: &["lookup(bucket 10 3+ save 5+, on: 2d6)"],
        params: &["x", "on?"],
        run: Some(&Native::new("lookup", &[Total], |call, cx| {
            design::lookup(&call.args[0], &call.args[1], call.span, cx)
        })),
    },
    Entry {
        name: "tune",
        group: GROUP,
        signature: "tune(figures, wanted, name: values, ...)",
        about: "The ten combinations of those values that bring the figures nearest to what is wanted: a number, a roll, or a band such as {from: 40%, to: 60%}. Names and places change as in `what_if`.",
        examples: &["n = 10; armour = 4+; tune(mean(bucket n 3+ save armour), 4, n: 1..20, armour: 2+..6+)"],
        params: &["figures", "wanted", "*"],
        run: Some(&Native::new("tune", &[Any], |_, _| {
            Err(Fault::new("`tune` needs figures, what is wanted of them, and then each name with the values to try")
                .help("write, for example: tune(mean(volley), 4, shooters: 1..20)"))
        })),
    },
    Entry {
        name: "levers",
        group: GROUP,
        signature: "levers(figure, name: value, ...)",
        about: "What matters most: the figure with each number, truth, target and die that it reads one step lower and higher. Each named argument is one more lever, changed as in `what_if`.",
        examples: &["n = 10; skill = 3+; armour = 4+; levers(mean(bucket n skill save armour))"],
        params: &["figure", "*"],
        run: Some(&Native::new("levers", &[Any], |_, _| {
            Err(Fault::new("`levers` needs a figure written inside it")
                .help("write, for example: levers(mean(volley))"))
        })),
    },
    Entry {
        name: "fair_points",
        group: GROUP,
        signature: "fair_points(units, duel, size: 10, base: 10, now: none)",
        about: "The points of one model of each unit, from how many it takes to break even with each other unit. duel(a, n, b, m) is win, draw or loss for n of a against m of b. `size` and `now`, the present cost, may be functions of the unit.",
        examples: &["fair_points([d6, d8, d10], (a, n, b, m) => (n of a) vs (m of b))"],
        params: &["units", "duel", "size?", "base?", "now?"],
        run: Some(&Native::new("fair_points", &[Total], |call, cx| design::fair_points(call.args, call.span, cx))),
    },
];
