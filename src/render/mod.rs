//! Answers as text, Markdown, HTML, SVG, CSV and JSON.
//!
//! ```
//! use oddsmith::render::{self, Format, Style};
//!
//! let table = oddsmith::answer("table n in 1..2: P((n)d6 >= 6)")?;
//! let csv = render::answer(&table, Format::Csv, &Style::default());
//! assert_eq!(csv.unwrap().lines().next(), Some("n,P((n)d6 >= 6)"));
//!
//! // A table is no picture.
//! assert_eq!(render::answer(&table, Format::Svg, &Style::default()), None);
//! # Ok::<(), oddsmith::Diagnostic>(())
//! ```

mod bins;
mod cells;
mod chart;
mod document;
mod flow;
mod heat_map;
mod html;
pub(crate) mod json;
mod json_tree;
mod kinds;
pub(crate) mod markdown;
mod paint;
mod phrases;
mod rows;
mod shape;
mod style;
pub(crate) mod svg;
pub(crate) mod text;
mod tornado;
pub(crate) mod wording;
pub mod words;

pub use cells::cells;
pub use flow::{Flow, answer, brief};
pub use html::STYLE_SHEET;
pub use json::line as json_line;
pub use paint::Paint;
pub use shape::{Shape, picture, shape};
pub use style::{Charts, Format, Style, View};
