//! Game libraries written in oddsmith, which `use NAME` loads. Their names that start with `_` are not handed on.

/// A bundled library.
#[derive(Debug)]
#[non_exhaustive]
pub struct Library {
    /// What follows `use`.
    pub name: &'static str,
    /// What it covers, in a sentence.
    pub about: &'static str,
    /// Its source.
    pub text: &'static str,
}

/// Every bundled library.
pub const LIBRARIES: &[Library] = &[
    Library {
        name: "classic",
        about: "Stat lines, weapons and squads in a firefight or an assault, as in Warhammer 40,000's 5th edition.",
        text: include_str!("classic.odds"),
    },
    Library {
        name: "wh40k",
        about: "The attack sequence of Warhammer 40,000's 10th edition, from a weapon and a target to the models slain.",
        text: concat!(
            include_str!("wh40k/attacks.odds"),
            include_str!("wh40k/tenth.odds"),
            include_str!("wh40k/rosters.odds"),
            include_str!("wh40k/tenth_salvo.odds"),
            include_str!("wh40k/tenth_command.odds"),
        ),
    },
    Library {
        name: "wh40k11",
        about: "The attack sequence of Warhammer 40,000's 11th edition, under the same names as wh40k.",
        text: concat!(
            include_str!("wh40k/attacks.odds"),
            include_str!("wh40k/eleventh.odds"),
            include_str!("wh40k/rosters.odds"),
        ),
    },
];
