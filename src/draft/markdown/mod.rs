//! Markdown, by itself and by way of mdBook and Pandoc: finds a draft's pieces, and writes the finished text.

mod code;
mod fill;
mod footnotes;
mod layout;
mod marks;
pub(super) mod mdbook;
mod obsidian;
mod page;
pub(super) mod pandoc;
mod plain;
mod scan;
mod tables;

pub use code::code_ranges;
pub(super) use page::{images, page};
pub(super) use scan::scan;
pub(super) use tables::MarkdownPen;
