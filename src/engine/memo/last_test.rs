//! The faces that last passed a test which reads rolled pools, such as `x => x > b[1]`.
//!
//! A block runs again for each further answer about its pools. What a test made of the earlier answers still holds.

use std::sync::Arc;

use crate::model::{Accuracy, Fingerprint, Known, Tag, Value};

pub(super) struct LastTest {
    /// Of the test and the faces, without what is known of the pools.
    id: Fingerprint,
    known: Arc<Known>,
    passed: (Value, Accuracy),
}

impl LastTest {
    pub fn of(test: &Value, faces: &Value, passed: (Value, Accuracy)) -> Option<Self> {
        identify(test, faces).map(|(id, known)| Self { id, known: known.clone(), passed })
    }

    /// None unless it is the same test, with as much known of its pools or more.
    pub fn passed(&self, test: &Value, faces: &Value) -> Option<(Value, Accuracy)> {
        let (id, known) = identify(test, faces)?;
        (self.id == id && known.extends(&self.known)).then(|| self.passed.clone())
    }
}

/// None unless the test is the user's code, and holds its pools straight and from one throw.
fn identify<'a>(test: &'a Value, faces: &Value) -> Option<(Fingerprint, &'a Arc<Known>)> {
    let Value::Function(test) = test else { return None };
    let (code, captured) = test.script()?;
    let (mut id, mut known) = (code.id().then(faces.id()), None);
    for value in captured {
        id = match value.open_part() {
            Some(part) if Arc::ptr_eq(known.get_or_insert(&part.known), &part.known) => id.then(
                Fingerprint::of(Tag::PartHand, part.outline.size).then(part.outline.faces.id()).then(part.dice.id()),
            ),
            _ if value.meta().contents.unread == 0 && value.meta().layout == 0 => id.then(value.id()),
            _ => return None,
        };
    }
    Some((id, known?))
}
