//! Cells that cannot be read as they stand. Each is an error where a script reads it, and nowhere else.

use crate::diagnostic::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Date,
    /// A formula with no stored value.
    Uncalculated,
    /// Such as `#REF!`.
    Failed,
    TooLarge,
    /// `1,200`
    Thousands,
    /// `3,4` among ranges.
    Listed,
    /// `D2` among results such as `A1` and `DE`.
    ResultOrDie,
    RepeatedHeading,
    DatedHeading,
}

impl Flaw {
    /// Whether the text is still what the author typed, and only its meaning is in doubt.
    pub fn is_as_typed(self) -> bool {
        matches!(self, Self::Thousands | Self::Listed | Self::ResultOrDie)
    }

    /// `place` names the cell.
    pub fn fault(self, place: &str, text: &str) -> Fault {
        const RETYPE: &str = "it does that to entries such as 1-3, 1/2 and 3:1; format it as text, and type it again";
        let (message, help) = match self {
            Self::Date => (format!("the spreadsheet has turned this cell into a date or a time, {text}"), RETYPE.into()),
            Self::DatedHeading => ("the spreadsheet has turned this heading into a date or a time".into(), RETYPE.into()),
            Self::Uncalculated => (
                "this formula has never been calculated".into(),
                "open the workbook in a spreadsheet program, recalculate it (Ctrl+Shift+F9 in LibreOffice), and save it"
                    .into(),
            ),
            Self::Failed => (format!("this formula gave the error {text}"), "mend it in the spreadsheet".into()),
            Self::TooLarge => ("this number is too large".into(), "a spreadsheet's numbers end at 1e308".into()),
            Self::Thousands => {
                let (mark, name) = if text.contains(',') { (',', "comma") } else { ('.', "point") };
                let [thousands, decimal] = ["", "."].map(|other| text.replace(mark, other));
                let decimal = match decimal.strip_suffix('0') {
                    Some(_) => decimal.trim_end_matches('0').trim_end_matches('.').to_owned(),
                    None => decimal.replace(|c: char| !c.is_ascii_digit() && !"-.".contains(c), "") + "0",
                };
                let message = format!("the {name} in {text} could be a decimal {name} or part thousands");
                (message, format!("write it as {thousands} or as {decimal}"))
            }
            Self::Listed => (
                format!("{text} stands among ranges, and could be two numbers or one with a decimal comma"),
                format!("write it as {} or as {}", text.replace(',', "-"), text.replace(',', ".")),
            ),
            Self::ResultOrDie => (
                format!("{text} stands among results, and could be one of them or a die"),
                format!("for a result, write: sheet(file, as_text: true)\nfor a die, type it as 1{text}"),
            ),
            Self::RepeatedHeading => (
                "two columns have this heading".into(),
                "give each a heading of its own, or read one block: sheet(file, cells: \"A1:D9\")".into(),
            ),
        };
        Fault::new(format!("{place}: {message}")).help(help)
    }

    /// Those that a text shows by itself.
    pub(super) fn of_text(text: &str) -> Option<Self> {
        const ERRORS: [&str; 8] = ["#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#N/A", "#NUM!", "#NULL!", "#SPILL!"];
        if ERRORS.contains(&text) || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok()) {
            return Some(Self::Failed);
        }
        let is_infinite = text.ends_with(|c: char| c.is_ascii_digit()) && text.parse().is_ok_and(f64::is_infinite);
        is_infinite.then_some(Self::TooLarge)
    }
}
