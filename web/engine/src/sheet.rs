//! A sheet as scripts will read it.

use oddsmith::Diagnostic;
use oddsmith::sheet::{Cell, Row, Sheet};
use oddsmith_protocol::sheet::{SheetCell, Tab};

use crate::world::World;

const MOST_CELLS: usize = 10_000;
const MOST_FLAWS: usize = 3;

pub fn tabs(world: &World, name: &str) -> Vec<Tab> {
    let bytes = world.folder.files.get(name).cloned().unwrap_or_default();
    let read = |tab: Option<&str>| described(tab, Sheet::read(name, &bytes, tab));
    match Sheet::tabs(name, &bytes) {
        Ok(tabs) if tabs.len() > 1 => tabs.iter().take(20).map(|tab| read(Some(tab))).collect(),
        Ok(_) => vec![read(None)],
        Err(error) => vec![described(None, Err(error))],
    }
}

fn described(tab: Option<&str>, sheet: Result<Sheet, Diagnostic>) -> Tab {
    let name = tab.map(str::to_owned);
    let cell = |cell: &Option<Cell>| match cell {
        Some(cell) => SheetCell { text: cell.text().to_owned(), kind: format!("{:?}", cell.kind()).to_lowercase() },
        None => SheetCell { text: String::new(), kind: "blank".to_owned() },
    };
    match sheet {
        Ok(sheet) => {
            let most = MOST_CELLS / sheet.headings().len().max(1);
            let rows: Vec<_> =
                sheet.rows().iter().take(most).map(|row: &Row| row.cells().iter().map(cell).collect()).collect();
            let unshown = sheet.rows().len() - rows.len();
            let places = sheet.rows().iter().flat_map(|row| (0..row.cells().len()).map(move |column| (row, column)));
            let flaws =
                places.filter_map(|(row, column)| sheet.problem(row, column)).take(MOST_FLAWS).map(worded).collect();
            Tab { name, headings: sheet.headings().to_vec(), rows, unshown, problem: None, flaws }
        }
        Err(error) => Tab { name, problem: Some(worded(error)), ..Tab::default() },
    }
}

fn worded(error: Diagnostic) -> String {
    [error.message()].into_iter().chain(error.help()).collect::<Vec<_>>().join("\n")
}
