//! Sources, places in them, and what can go wrong there.

mod fault;
mod landmarks;
mod report;
mod source;
mod suggest;

pub(crate) use fault::{Cause, Edit, Fault, Located, Result};
pub use landmarks::Landmark;
pub(crate) use landmarks::Landmarks;
pub use report::{Diagnostic, Fix, Place, Severity};
pub use source::Source;
pub(crate) use source::{SourceId, Sources, Span};
pub use suggest::nearest;
