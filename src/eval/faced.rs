//! Dice whose faces are written out.

use dashu_int::UBig;

use crate::diagnostic::{Fault, Result, Span};
use crate::model::{Context, Die, Kind, Record, Roll, Value};

pub(super) fn die_of(
    mut faces: Vec<(Value, UBig)>,
    name: Option<&'static str>,
    span: Span,
    cx: &mut Context,
) -> Result<Value> {
    cx.budget.spend(200 * faces.len() as u64)?;
    faces.retain(|(_, weight)| !weight.is_zero());
    if faces.is_empty() {
        return Err(Fault::new("a die needs at least one side that can come up"));
    }
    let names = Record::padding(faces.iter().map(|(face, _)| face)).unwrap_or_default();
    cx.budget.spend((faces.len() * names.len() * (100 + names.len())) as u64)?;
    for (face, _) in &mut faces {
        *face = if names.is_empty() { std::mem::take(face) } else { Record::padded(face, &names) }.totalled(cx)?;
    }
    Ok(Roll::value(Kind::Die(Die::Faces(faces, name)), span))
}

/// Tens and units.
pub(super) fn d66(span: Span, cx: &mut Context) -> Result<Value> {
    let faces = (1..=6).flat_map(|tens| (1..=6).map(move |units| (Value::Int(10 * tens + units), UBig::ONE)));
    die_of(faces.collect(), Some("d66"), span, cx)
}
