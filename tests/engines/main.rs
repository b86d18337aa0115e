//! Every shortcut of the engines, held to plain enumeration, and every inexact answer, held to its stated error.
//!
//! The cases are seeded. `ODDSMITH_CASES=20 cargo test --test engines` tries twenty times as many.

mod armies;
mod ask;
mod best_play;
mod bulk;
mod cases;
mod compact_rules;
mod endless;
mod endless_exact;
mod endless_forms;
mod fights;
mod generated;
mod long_rules;
mod odds;
mod passes;
mod playtests;
mod pools;
mod programs;
mod proved_means;
mod regressions;
mod rerolls;
mod rolled_pools;
mod rounds;
mod rules;
mod secret;
mod spellings;
mod sums;
mod throws;
mod twins;
