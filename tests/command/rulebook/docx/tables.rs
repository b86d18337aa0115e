//! Tables as word processors lay them out.

use super::{Book, DUEL, paragraph, run};
use crate::rulebook::Desk;

/// Rows of cells between bars. `<` widens the cell to its left, `^` is merged with the one above, and `*` marks the
/// cell that has the comment.
fn table(comment: &str, rows: &[&str]) -> Desk {
    let (mut book, mut xml) = (Book::default(), String::new());
    for row in rows {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        xml += "<w:tr>";
        for merged in cells.chunk_by(|_, next| *next == "<") {
            let (merge, words) = match merged[0] {
                "^" => ("<w:vMerge/>", String::new()),
                "" => ("", String::new()),
                text if let Some(text) = text.strip_prefix('*') => ("", book.comment(comment, &run(text))),
                text if let Some(text) = text.strip_prefix('!') => ("", book.comment(DUEL, &run(text))),
                text => ("", run(text)),
            };
            xml += &format!(
                r#"<w:tc><w:tcPr><w:gridSpan w:val="{}"/>{merge}</w:tcPr>{}</w:tc>"#,
                merged.len(),
                paragraph(&[&words])
            );
        }
        xml += "</w:tr>";
    }
    book.on_desk(&format!("<w:tbl>{xml}</w:tbl>"))
}

const SUMS: &str = "odds: table a in [10, 20], b in [1, 2]: a + b";

#[test]
fn headings_may_take_two_rows_or_two_columns() {
    let layouts: [&[&str]; 5] = [
        &["*Sum | 2 | 1", "10 | 12 | 11", "20 | 22 | 99"],
        &["Base | Bonus | <", "^ | 2 | 1", "10 | *12 | 11", "20 | 22 | 99"],
        &[" | Bonus | ", "Base | 2 | 1", "*10 | 12 | 11", "20 | 22 | 99"],
        &["*All the sums | < | <", " | 2 | 1", "10 | 12 | 11", "Larger | < | <", "20 | 22 | 99"],
        &[" | < | *Bonus | <", "^ | < | 2 | 1", "Base | 10 | 12 | 11", "^ | 20 | 22 | 99"],
    ];
    for rows in layouts {
        let desk = table(SUMS, rows);
        let before = desk.marked_up(super::MAIN);
        assert_eq!(desk.run("check rules.docx").exits(1).summary(), "3 passed, 1 failed", "{rows:?}");
        desk.assert_mended_to(&before.replace("99", "[-99-]{+21+}"));
    }
}

#[test]
fn a_merged_cell_answers_for_every_place_that_it_covers() {
    let rows = ["*n | 1 | 2", "1 | 9 | <", "2 | 1 | 2"];
    table("odds: table a in 1..2, b in 1..2: min(a, b)", &rows).assert_mended_to("n|1|2|1|[-9-]{+1+}|2|1|2|");
    table("odds: table a in 1..2, b in 1..2: b", &rows).assert_left(1, "part them by hand");
}

#[test]
fn a_blank_cell_is_filled_and_one_with_a_claim_answers_to_that() {
    table(SUMS, &["*n | 1 | 2", "10 | 11 | ", "20 | !56% | 22"]).assert_mended_to("n|1|2|10|11|{+12+}|20|56%|22|");
}

#[test]
fn a_table_of_another_shape_or_none_is_an_error() {
    table(SUMS, &["*n | 1 | 2", "10 | 11 | 12"]).assert_left(2, "has 1 row below its header");
    super::sentence(SUMS, &run("here")).assert_left(2, "in no table");
}

#[test]
fn a_table_with_no_claim_is_untied_once() {
    let rows = ["*Need | Chance", "4+ | 50%", "5+ | 33%"];
    assert_eq!(table("A note", &rows).run("check --untied .").exits(0).summary(), "0 passed, 0 failed, 1 warning");
    for comment in ["odds: skip", "odds: table need in [4+, 5+]: P(need)"] {
        table(comment, &rows).run("check --untied --strict .").exits(0);
    }
}
