//! The library's advice names the command's options. The page has settings and buttons for them.

/// The longer of two that overlap comes first.
const PHRASES: [(&str, &str); 7] = [
    ("try --threads 1, ", ""),
    ("--samples, --effort", "raise Throws or Effort in Settings"),
    ("`oddsmith check --fix`", "Mend"),
    ("--fix", "Mend"),
    ("`oddsmith render`", "the page"),
    ("by --format csv and --format json", "when it is saved as CSV or JSON"),
    ("--samples", "Throws in Settings"),
];

const SETTINGS: [(&str, &str); 2] = [("--effort", "Effort"), ("--method", "Method")];

pub fn for_the_page(advice: &str) -> String {
    let advice = PHRASES.iter().fold(advice.to_owned(), |text, (command, page)| text.replace(command, page));
    SETTINGS.iter().fold(advice, |text, (option, setting)| {
        let mut parts = text.split(option);
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |said, rest| {
            let word = rest.strip_prefix(' ').and_then(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
            let is_value =
                |word: &&str| ["auto", "exact", "float", "sample"].contains(word) || word.parse::<u32>().is_ok();
            match word.filter(is_value) {
                Some(value) => format!("{said}{setting} “{value}” in Settings{}", &rest[1 + value.len()..]),
                None => format!("{said}more {setting}{rest}"),
            }
        })
    })
}
