//! Tells which of a statement's rows or columns each label in a draft's table names.

use std::collections::HashMap;

use crate::render::words::picture;
use crate::sorting::Sorting;

const DASHES: [char; 6] = ['-', '−', '–', '—', '‐', '‑'];

/// A statement's rows, or its columns.
pub(super) struct Lines {
    /// For each line, the label that oddsmith would print, and then its other names.
    pub names: Vec<Vec<String>>,
    /// Whether they are the values of a variable. Authors put their own words for a record's fields.
    pub are_values: bool,
}

/// How the labels along one edge of a table fit the lines.
#[derive(Debug)]
pub(super) struct Fit {
    /// The lines that each label stands for, if every line has one label. Labels that name nothing take the lines
    /// that are left, in order.
    pub lines: Option<Vec<Vec<usize>>>,
    /// Whether each label names a line.
    pub named: Vec<bool>,
    /// Whether any of those only mentions it, as `2 hits` mentions 2.
    pub loose: bool,
    /// The first label that looks like a line's name, but is that of none.
    pub stranger: Option<usize>,
}

enum Meaning {
    Exactly(Vec<usize>),
    Loosely(Vec<usize>),
    Stranger,
    Unknown,
}

impl Lines {
    pub fn fit(&self, labels: &[&str]) -> Fit {
        let index = Index::of(self, labels.len());
        // Two labels that mention the same number are no guide.
        self.fit_with(&index, labels, true).or_else(|| self.fit_with(&index, labels, false)).unwrap_or(Fit {
            lines: None,
            named: vec![false; labels.len()],
            loose: false,
            stranger: None,
        })
    }

    fn fit_with(&self, index: &Index, labels: &[&str], loosely: bool) -> Option<Fit> {
        let mut taken = vec![false; self.names.len()];
        let mut fit = Fit { lines: None, named: Vec::new(), loose: false, stranger: None };
        let mut found = Vec::new();
        for (at, label) in labels.iter().enumerate() {
            let lines = match index.meaning(label, [at == 0, at + 1 == labels.len()], &taken) {
                Meaning::Loosely(lines) if loosely && lines.iter().any(|&line| taken[line]) => return None,
                Meaning::Loosely(lines) if loosely => {
                    fit.loose = true;
                    lines
                }
                Meaning::Exactly(lines) if lines.iter().all(|&line| !taken[line]) => lines,
                Meaning::Exactly(_) if loosely && fit.loose => return None,
                Meaning::Exactly(_) | Meaning::Stranger if self.are_values => {
                    fit.stranger.get_or_insert(at);
                    Vec::new()
                }
                _ => Vec::new(),
            };
            lines.iter().for_each(|&line| taken[line] = true);
            fit.named.push(!lines.is_empty());
            found.push(lines);
        }
        // Among texts that are spelt as in the list, one that is not has most likely left it.
        if self.are_values && fit.named.contains(&true) && !fit.loose && index.values.iter().all(Option::is_none) {
            fit.stranger = fit.stranger.or(found.iter().position(Vec::is_empty));
        }
        let mut left = (0..taken.len()).filter(|&line| !taken[line]);
        let completed = |lines: Vec<usize>| if lines.is_empty() { Some(vec![left.next()?]) } else { Some(lines) };
        fit.lines = found.into_iter().map(completed).collect();
        fit.lines = fit.lines.filter(|_| left.next().is_none());
        Some(fit)
    }
}

struct Index {
    /// Each line's printed label, in [`spelling`].
    printed: Vec<String>,
    by_name: HashMap<String, Vec<usize>>,
    /// The one number, target or die in each printed label.
    values: Vec<Option<String>>,
    by_value: HashMap<String, Vec<usize>>,
    /// Each line's names as words, if its label holds no value.
    phrases: Vec<(String, usize)>,
    /// Whether there are fewer labels than lines.
    are_joined: bool,
}

impl Index {
    fn of(lines: &Lines, labels: usize) -> Self {
        let printed: Vec<_> = lines.names.iter().map(|names| spelling(&names[0])).collect();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        printed.iter().enumerate().for_each(|(line, name)| by_name.entry(name.clone()).or_default().push(line));
        let (mut others, mut by_value) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let (mut values, mut phrases) = (Vec::new(), Vec::new());
        for (line, names) in lines.names.iter().enumerate() {
            names[1..].iter().for_each(|name| others.entry(spelling(name)).or_default().push(line));
            let value = match &mentions(&names[0])[..] {
                [(_, value)] if lines.are_values => Some(value.clone()),
                _ => None,
            };
            value.iter().for_each(|value| by_value.entry(value.clone()).or_default().push(line));
            phrases.extend(names.iter().filter(|name| mentions(name).is_empty()).map(|name| (words(name), line)));
            values.push(value);
        }
        others.into_iter().for_each(|(name, lines)| _ = by_name.entry(name).or_insert(lines));
        phrases.retain(|(phrase, _)| phrase.trim().chars().count() > 2);
        Self { printed, by_name, values, by_value, phrases, are_joined: labels < lines.names.len() }
    }

    /// `ends` tells whether it is the first label, and whether it is the last.
    fn meaning(&self, label: &str, ends: [bool; 2], taken: &[bool]) -> Meaning {
        let spelt = spelling(label);
        // A list may hold the same value twice.
        let free = |lines: &Vec<usize>| lines.iter().copied().find(|&line| !taken[line]).unwrap_or(lines[0]);
        if let Some(lines) = self.by_name.get(&spelt) {
            return Meaning::Exactly(vec![free(lines)]);
        }
        if let Some(lines) = label.contains(',').then(|| self.neighbours(&spelt, taken)).flatten() {
            return Meaning::Exactly(lines);
        }
        let mentioned = mentions(label);
        if let Some(lines) = self.ranges(&mentioned).or_else(|| self.reaching_an_end(&spelt, ends, taken)) {
            return Meaning::Exactly(lines);
        }
        let mut lines: Vec<_> = mentioned.iter().filter_map(|(_, value)| self.holding(value)).map(free).collect();
        if lines.is_empty() {
            let label = words(label);
            lines = self.phrases.iter().filter(|(phrase, _)| label.contains(phrase)).map(|(_, line)| *line).collect();
        }
        lines.dedup();
        let alike =
            |value: &str| self.values.iter().all(|own| own.as_ref().is_some_and(|o| is_die(o) == is_die(value)));
        match (lines.len(), &mentioned[..]) {
            (1, _) => Meaning::Loosely(lines),
            (0, [_, ..]) if mentioned.iter().all(|(_, value)| alike(value)) => Meaning::Stranger,
            _ => Meaning::Unknown,
        }
    }

    /// A first label such as `3 or less`, or a last such as `10+`, for all the lines on that side.
    fn reaching_an_end(&self, spelt: &str, [is_first, is_last]: [bool; 2], taken: &[bool]) -> Option<Vec<usize>> {
        let size = |value: Option<&Option<String>>| value?.as_ref()?.parse::<f64>().ok();
        (self.are_joined && size(self.values.first())? < size(self.values.last())?).then_some(())?;
        let bare = |marks: &[&str]| marks.iter().find_map(|mark| spelt.strip_suffix(mark).or(spelt.strip_prefix(mark)));
        let upward = bare(&["+", "ormore", "≥"]).filter(|_| is_last).map(|value| (value, self.values.len() - 1));
        let (value, end) = upward.or(bare(&["orless", "≤"]).filter(|_| is_first).map(|value| (value, 0)))?;
        Some(self.between(self.holding(value)?[0], end)).filter(|lines| lines.iter().all(|&line| !taken[line]))
    }

    /// `4+` may stand for a 4, and a 4 for `4+`. Percentile dice write 5 as `05`, and 100 as `00`.
    fn holding(&self, value: &str) -> Option<&Vec<usize>> {
        let other = value.strip_suffix('+').map_or_else(|| format!("{value}+"), str::to_owned);
        let unpadded = if value == "00" { "100" } else { value.trim_start_matches('0') };
        [value, other.as_str(), unpadded].into_iter().find_map(|value| self.by_value.get(value))
    }

    /// The neighbouring lines whose labels, one after another, spell this one.
    fn neighbours(&self, spelt: &str, taken: &[bool]) -> Option<Vec<usize>> {
        (0..self.printed.len()).filter(|&first| !taken[first]).find_map(|first| {
            let mut rest = spelt;
            for line in first..self.printed.len() {
                rest = rest.strip_prefix(&self.printed[line])?;
                if rest.is_empty() {
                    return Some((first..=line).collect());
                }
                rest = rest.strip_prefix(',')?;
            }
            None
        })
    }

    /// `2–5`, `2+ to 4+`, `D4 or D6`, `1–3, 7`
    fn ranges(&self, mentioned: &[(String, String)]) -> Option<Vec<usize>> {
        let (mut lines, mut last) = (Vec::new(), None);
        for (before, value) in mentioned {
            let line = self.holding(value)?[0];
            match (last.replace(line), before.as_str()) {
                (Some(_), _) if before.contains(',') => lines.push(line),
                (None, _) | (_, "or" | "and" | "/") => lines.push(line),
                (Some(from), _) if before.starts_with(['-', '.', '…']) || words(before).contains(" to ") => {
                    lines.extend(self.between(from, line));
                }
                _ => return None,
            }
        }
        lines.order();
        lines.dedup();
        (mentioned.len() > 1).then_some(lines)
    }

    /// By size where the lines are numbers, and otherwise by their order.
    fn between(&self, from: usize, to: usize) -> Vec<usize> {
        let size = |line: usize| self.values[line].as_ref()?.trim_end_matches(['+', '%']).parse::<f64>().ok();
        let Some((a, b)) = size(from).zip(size(to)) else { return (from.min(to)..=from.max(to)).collect() };
        (0..self.values.len()).filter(|&line| size(line).is_some_and(|x| a.min(b) <= x && x <= a.max(b))).collect()
    }
}

/// Whether a label is a number, a target or a die, and nothing more.
pub(super) fn is_value(label: &str) -> bool {
    matches!(&mentions(label)[..], [(_, value)] if *value == spelling(label))
}

/// Without what is the author's to choose: letter case, spacing, the kind of dash, and the 1 of `1d6` or the plus of `+1`.
fn spelling(label: &str) -> String {
    let kept = label.chars().filter(|c| !c.is_whitespace() && !"_\"“”".contains(*c)).map(picture);
    let text: String = kept.map(|c| if DASHES.contains(&c) { '-' } else { c }).flat_map(char::to_lowercase).collect();
    let idle = ["+", "1d"].iter().any(|start| text.strip_prefix(start).is_some_and(starts_with_digit));
    text[usize::from(idle)..].trim_end_matches(':').to_owned()
}

/// With a space on either side of each word.
fn words(label: &str) -> String {
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn is_die(value: &str) -> bool {
    value.contains('d')
}

/// The numbers, targets and dice in a label, each after the text that parts it from the one before.
fn mentions(label: &str) -> Vec<(String, String)> {
    let text = label.to_lowercase().replace(DASHES, "-").replace(" + ", "+");
    let (mut found, mut before, mut rest) = (Vec::new(), String::new(), text.as_str());
    while let Some(next) = rest.chars().next() {
        // Straight after a value, a dash makes a range.
        let signed = found.is_empty() || !before.is_empty();
        let length = value_length(rest, signed, before.ends_with(char::is_alphabetic));
        if length > 0 {
            found.push((std::mem::take(&mut before).trim().to_owned(), spelling(&rest[..length])));
        } else {
            before.push(next);
        }
        rest = &rest[length.max(next.len_utf8())..];
    }
    found
}

/// How much of the text's start is a value such as `-1`, `2.5`, `50%`, `4+` or `2d6+1`.
fn value_length(text: &str, signed: bool, in_word: bool) -> usize {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let after = |at: usize, marks: &[char]| text[at..].strip_prefix(marks).is_some_and(starts_with_digit);
    let start = usize::from(signed && !in_word && after(0, &['-', '+']));
    let mut end = digits(start);
    if after(end, &['d']) && (end > start || !in_word) {
        end = digits(end + 1);
        return if after(end, &['+', '-']) && !after(digits(end + 1), &['d']) { digits(end + 1) } else { end };
    }
    if end > start && after(end, &['.']) {
        end = digits(end + 1);
    }
    if end == start { 0 } else { end + usize::from(text[end..].starts_with(['+', '%'])) }
}
