//! The banner and `:help`.

use crate::repl::terminal::{Terminal, folder, lacks, oddsmith, shows};

fn wraps(terminal: &Terminal) -> bool {
    (0..terminal.row() as u16).any(|row| terminal.screen().row_wrapped(row))
}

#[test]
fn the_tour_fits_one_screen_and_its_answers_are_real() {
    let mut terminal = Terminal::fresh();
    let tour = terminal.enter(":help");
    assert!(tour.lines().count() <= 22 && !wraps(&terminal), "{tour}");
    // 15 of 36 throws; and 12 dice, each with 2/3 of 2/3.
    shows(&tour, "41.67%");
    shows(&tour, "0 to 12, mean 5.33");
    assert_eq!(terminal.enter("help"), tour);
}

#[test]
fn the_banners_examples_work() {
    let home = folder();
    let mut terminal = Terminal::running(oddsmith(home.path()).env("NO_COLOR", "1"), 80);
    let banner = terminal.text();
    let examples: Vec<_> = banner.split('`').skip(1).step_by(2).filter(|code| !code.starts_with(':')).collect();
    assert!(!examples.is_empty());
    for example in examples {
        shows(&terminal.enter(example), "%");
    }
}

#[test]
fn every_word_in_the_index_has_a_page_that_fits_40_columns() {
    let home = folder();
    let start = || Terminal::running(oddsmith(home.path()), 40);
    let mut terminal = start();
    terminal.enter(":help");
    let index = terminal.enter(":help index");
    assert!(!wraps(&terminal), "{}", terminal.text());
    let words: Vec<_> = index.lines().filter(|line| line.starts_with(' ')).flat_map(str::split_whitespace).collect();
    assert!(words.contains(&"bucket") && words.contains(&"percentile"));
    for word in words {
        let mut terminal = start();
        let page = terminal.enter(&format!(":help {word}"));
        assert!(page.lines().count() >= 4 && !page.contains('×') && !wraps(&terminal), "{word}:\n{page}");
    }
}

#[test]
fn a_users_name_shows_its_definition_and_comment() {
    let mut terminal = Terminal::fresh();
    terminal.paste("# Our own average.\nmean(a, b) = (a + b) / 2");
    let page = terminal.enter(":help mean");
    shows(&page, "Our own average.");
    shows(&page, "mean(a, b) = (a + b) / 2");
}

#[test]
fn a_misspelt_word_gets_a_suggestion() {
    let mut terminal = Terminal::fresh();
    shows(&terminal.enter(":help bukcet"), ":help bucket");
    lacks(&terminal.enter("help ties"), "no help");
}

#[test]
fn dice_and_plain_words_lead_to_their_pages() {
    let mut terminal = Terminal::fresh();
    let dice = terminal.enter(":help d");
    for topic in ["d6", "5d10kl2", "kh"] {
        assert_eq!(terminal.enter(&format!(":help {topic}")), dice, "{topic}");
    }
}

#[test]
fn a_library_says_what_each_name_is_for() {
    let home = folder();
    for columns in [80, 40] {
        let mut terminal = Terminal::running(oddsmith(home.path()), columns);
        shows(&terminal.enter(":help wh40k"), "Like models under attack");
        shows(&terminal.enter(":help classic"), "The shooting chart");
        assert!(!wraps(&terminal), "{}", terminal.text());
    }
}
