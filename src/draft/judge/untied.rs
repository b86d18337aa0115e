//! Finds the chances that a draft prints with nothing behind them.

use std::ops::Range;

use super::figure::PERCENT;
use super::numeral::Numeral;
use crate::draft::found::Prose;
use crate::sorting::Sorting;

/// What a draft says, and how much of it is spoken for.
#[derive(Debug, Default)]
pub(crate) struct Coverage {
    pub passages: Vec<Prose>,
    /// In the order in which they start.
    pub tables: Vec<Range<usize>>,
    /// Figures and tables that have a claim, or that their author has said to skip.
    pub covered: Vec<Range<usize>>,
    /// Tables whose figures are to be skipped, but not any sentences in them.
    pub skipped_tables: Vec<Range<usize>>,
}

/// Each percentage and each "1 in 8" or "3 out of 10" in some words.
fn chances(text: &str) -> Vec<Range<usize>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let number_end = |from: usize| {
        let rest = &text[from..];
        from + rest[..rest.find(|c| !is_digit(c) && c != '.' && c != ',').unwrap_or(rest.len())]
            .trim_end_matches(['.', ','])
            .len()
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].find(is_digit).map(|offset| at + offset) {
        at = number_end(first);
        let Some(numeral) = Numeral::ending(&text[..at]) else { continue };
        let rest = text[at..].trim_start();
        let signed = PERCENT
            .iter()
            .find_map(|sign| rest.strip_prefix(sign))
            .filter(|after| !after.starts_with(char::is_alphanumeric));
        let total =
            ["in every", "in", "-in-", "out of"].iter().find_map(|words| rest.strip_prefix(words)).map(str::trim_start);
        let end = signed.map(|after| text.len() - after.len()).or_else(|| {
            let end = number_end(text.len() - total.filter(|total| total.starts_with(is_digit))?.len());
            let is_share = Numeral::ending(&text[..end])?.read_near(f64::INFINITY).to_f64() > numeral.to_f64();
            (is_share && !text[end..].starts_with(char::is_alphabetic)).then_some(end)
        });
        if let Some(end) = end {
            found.push(numeral.range.start..end);
            at = end;
        }
    }
    found
}

impl Coverage {
    /// For an `odds: skip` that follows these words.
    pub fn skip_last_in(&mut self, before: &Prose) {
        self.covered.extend(chances(before.text()).last().and_then(|figure| before.typed(figure)));
    }

    /// In order, each with its words. A table that has several and no claim is listed once, by its first figure and their number.
    pub fn untied(&self) -> Vec<(Range<usize>, &str, Option<usize>)> {
        /// A cell with more words than this beside its figures is a paragraph.
        const MOST_WORDS_IN_A_CELL: usize = 3;
        let mut covered = self.covered.clone();
        covered.order_by_key(|range| range.start);
        covered.iter_mut().fold(0, |reach, range| {
            range.end = range.end.max(reach);
            range.end
        });
        let is_covered = |range: &Range<usize>| {
            covered[..covered.partition_point(|one| one.start < range.end)]
                .last()
                .is_some_and(|one| one.end > range.start)
        };
        let mut figures = Vec::new();
        for prose in &self.passages {
            let words = prose.text().split_whitespace().filter(|word| word.chars().all(char::is_alphabetic));
            let is_short = words.count() <= MOST_WORDS_IN_A_CELL;
            let own = chances(prose.text())
                .into_iter()
                .filter(|seen| !prose.is_code(seen))
                .filter_map(|seen| Some((prose.typed(&seen)?, &prose.text()[seen])));
            for (figure, words) in own.filter(|(figure, _)| !is_covered(figure)) {
                let table = self.tables[..self.tables.partition_point(|table| table.start <= figure.start)].last();
                let table = table.filter(|table| is_short && table.contains(&figure.start));
                if table.is_none_or(|table| !self.skipped_tables.contains(table)) {
                    figures.push((figure, table.filter(|table| !is_covered(table)), words));
                }
            }
        }
        figures.order_by_key(|(figure, ..)| figure.start);
        let groups = figures.chunk_by(|a, b| a.1.is_some() && a.1 == b.1);
        groups.map(|group| (group[0].0.clone(), group[0].2, Some(group.len()).filter(|&count| count > 1))).collect()
    }
}
