//! Answers to copy or save.

use serde::Deserialize;
use ts_rs::TS;

use crate::script::View;

#[derive(Deserialize, TS)]
pub struct ExportRequest {
    /// Null for the overlay.
    pub cell: Option<usize>,
    /// Null for every answer of the cell.
    pub answer: Option<usize>,
    pub view: View,
    /// Whether a picture shows it as a table.
    pub figures: bool,
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Svg,
    Csv,
    Excel,
    Tsv,
    Markdown,
    Html,
    Json,
}
