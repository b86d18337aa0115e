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
        style.charts = if request.figures { Charts::Tables } else { Charts::Usual };
        let answers = shown.get(&request.cell)?;
        if let Some(place) = request.answer {
            return written(answers.get(place)?, request.format, &style);
        }
        let gap = if request.format == wanted::Format::Json { "" } else { "\n" };
        let each = answers.iter().filter_map(|answer| written(answer, request.format, &style));
        Some(each.map(|text| format!("{}\n", text.trim_end())).collect::<Vec<_>>().join(gap))
    })
}

fn written(answer: &Answer, format: wanted::Format, style: &Style) -> Option<String> {
    let written = |format| render::answer(answer, format, style).filter(|text| !text.is_empty());
    let wanted = match format {
        wanted::Format::Svg => Some(render::picture(answer, style)),
        wanted::Format::Csv => written(Format::Csv),
        wanted::Format::Excel => written(Format::Excel),
        wanted::Format::Tsv => written(Format::Tsv),
        wanted::Format::Html => render::cells(answer, style).or_else(|| written(Format::Html)),
        wanted::Format::Json => written(Format::Json),
        wanted::Format::Markdown => written(Format::Markdown),
    };
    // A check or an explanation has no rows, and one that passed has no text either.
    wanted.or_else(|| written(Format::Text)).or_else(|| Some(answer.status()?.name().to_owned()))
}
