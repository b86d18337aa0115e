//! The answers that are on the page, in the forms that can be copied or saved.

use std::cell::RefCell;
use std::collections::BTreeMap;

use oddsmith::Answer;
use oddsmith::render::{self, Charts, Format, Style};
use oddsmith_protocol::export::{self as wanted, ExportRequest};

use crate::shown::view_of;

type AnswersByCell = BTreeMap<Option<usize>, Vec<Answer>>;

thread_local! {
    static SHOWN: RefCell<(Style, AnswersByCell)> = RefCell::default();
}

pub fn begin(style: Style, cells: usize) {
    SHOWN.with_borrow_mut(|shown| {
        shown.0 = style;
        shown.1.retain(|cell, _| cell.is_none_or(|cell| cell < cells));
    });
}

pub fn keep(cell: Option<usize>, answers: Vec<Answer>) {
    SHOWN.with_borrow_mut(|shown| shown.1.insert(cell, answers));
}

pub fn write(request: &ExportRequest) -> Option<String> {
    SHOWN.with_borrow(|(style, shown)| {
        let mut style = *style;
        style.view = view_of(request.view);
        if let Some(place) = request.answer {
            return written(shown.get(&request.cell)?.get(place)?, request.format, style);
        }
        let gap = if request.format == wanted::Format::Json { "" } else { "\n" };
        let answers = shown.range(Some(0)..).flat_map(|(_, answers)| answers);
        let each = answers.filter_map(|answer| written(answer, request.format, style));
        Some(each.map(|text| format!("{}\n", text.trim_end())).collect::<Vec<_>>().join(gap))
    })
}

fn written(answer: &Answer, format: wanted::Format, mut style: Style) -> Option<String> {
    let format = match format {
        wanted::Format::Svg => return Some(render::picture(answer, &style)),
        wanted::Format::Csv => Format::Csv,
        wanted::Format::Excel => Format::Excel,
        wanted::Format::Tsv => Format::Tsv,
        wanted::Format::Html => Format::Html,
        wanted::Format::Json => Format::Json,
        wanted::Format::Markdown => Format::Markdown,
    };
    if format == Format::Html {
        style.charts = Charts::Tables;
    }
    // A check or an explanation has no rows, and one that passed has no text either.
    let written = |format| render::answer(answer, format, &style).filter(|text| !text.is_empty());
    written(format).or_else(|| written(Format::Text)).or_else(|| Some(answer.status()?.name().to_owned()))
}
