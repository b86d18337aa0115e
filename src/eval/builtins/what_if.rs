//! The entry of `what_if`. A call that is well formed never gets here, since the compiler takes it apart.

use super::Entry;
use crate::diagnostic::Fault;
use crate::model::Native;
use crate::model::Takes::Any;

pub(super) static ENTRIES: &[Entry] = &[Entry {
    name: "what_if",
    group: "What if",
    signature: "what_if(expr, name: value, ...)",
    about: "The expression, as though those top-level names had these values in every rule that reads them. A name may go on with a path, such as units[\"Levy\"].Shoot.",
    examples: &[
        "armour = 4+; volley = bucket 10 3+ save armour; what_if(mean(volley), armour: 3+)",
        "n = 10; volley = bucket n 4+; what_if(P(volley >= 5), n: n + 2)",
        "marine = {shoot: d8}; hits = P(marine.shoot > 4); what_if(hits, marine.shoot: d10)",
    ],
    params: &["expr", "*"],
    run: Some(&Native::new("what_if", &[Any], |_, _| {
        Err(Fault::new("`what_if` needs an expression, and then each name to change with its value")
            .help("write it as: what_if(expr, name: value, ...)"))
    })),
}];
